/* What a 2D world's kernel is specialised for: its rules, states, noise and edges. So a world pays
 * only for what it has. */
#ifndef ENGINE_DENSE_CUDA_VARIANT_H
#define ENGINE_DENSE_CUDA_VARIANT_H

#include "engine/dense/zones.h"
#include "rule/circuit/circuit.h"
#include "rule/circuit/netlist.h"

typedef struct kernel_variant {
    zones zones;
    circuit *circuits; /* one for each of the zones' rules, all of one form */
    circuit_form form;
    const netlist *netlist; /* in their place, outside Life's families, if one serves all zones */
    int states, planes;
    int signals;                     /* words of a summary, for each word of cells */
    double gates;                    /* per word, in the costliest rule, with the row sums */
    bool zoned;                      /* the rule differs from place to place */
    double zones_across, zone_width; /* in the row that has the most */
    bool twisted, fills_space;
    bool counts; /* each generation, as it steps (tile_tally.cuh) */
} kernel_variant;

/* Call variant_free even if it fails. */
cw_status variant_make(const engine_setup *setup, kernel_variant *variant, cw_error *error);
void variant_free(kernel_variant *variant);

/* True if it needs nothing that the kernel for the smallest worlds lacks. */
bool variant_suits_a_warp(const kernel_variant *variant);
bool variant_can_skew(const kernel_variant *variant);

/* The CUDA text of the kernels. The caller frees it. */
cw_status variant_warp_source(const kernel_variant *variant, char **source, cw_error *error);
cw_status variant_tiles_source(const kernel_variant *variant, const tile_shape *shape,
                               char **source, cw_error *error);

#endif
