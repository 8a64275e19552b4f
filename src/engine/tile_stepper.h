/* Steps a batch of tiles of 32x32 cells, under any rule of range 1. The sparse engine and HashLife
 * are both built on it.
 *
 * A tile brings its halo: each generation spoils a ring of cells further in from its edge, and the
 * caller keeps what is left. Life and its relatives run as a bit-sliced circuit. Any other rule
 * runs as its netlist, or cell by cell where that costs less or it has none. Conway's Life is short
 * enough that each engine keeps it in registers instead, and it has no circuit here. */
#ifndef ENGINE_TILE_STEPPER_H
#define ENGINE_TILE_STEPPER_H

#include "engine/gates/stages.h"
#include "rule/tree/tree.h"

enum {
    STEPPER_SIDE = 32,
    STEPPER_MAX_VECTORS = 64, /* in a bit plane of a batch */
    STEPPER_STRETCH = 16,     /* of those, whose inputs to a circuit fit the first-level cache */
};

typedef enum stepper_form {
    STEPPER_CIRCUITS,
    STEPPER_NETLIST,
    STEPPER_CELLS,
} stepper_form;

/* With B0, it steps the cells that differ from the background. */
typedef struct tile_stepper {
    const rule *rule;
    int planes;
    stepper_form form;
    bool is_conway;  /* with two states */
    bool alternates; /* odd generations differ from even ones */
    int cost;        /* of a tile; roughly, in tiles of Life */

    circuit_form forms[2];     /* from even and from odd generations */
    const gate_code *circuits; /* likewise; base 0 has STEPPER_STRETCH vectors of each input */

    stages stages;
    int stage_tiles; /* that go through the stages together */

    const rule_tree *tree; /* NULL if the rule has none */
} tile_stepper;

/* True for a 2D rule of range 1 under which empty space stays empty. */
bool tile_stepper_supports(const rule *rule);

enum {
    STEPPER_SMALL_TREE = 2048 /* entries; a larger one takes about 0.1 s to factor into a netlist */
};
bool tile_stepper_is_slow_to_make(const rule *rule);

/* Call tile_stepper_free even if it fails. That also takes a stepper of zeros. A rule whose
 * tree has more entries than `largest_tree_to_factor` is spared the making of its netlist. */
cw_status tile_stepper_make(const rule *rule, cpu_isa isa, uint32_t largest_tree_to_factor,
                            tile_stepper *stepper, cw_error *error);
void tile_stepper_free(tile_stepper *stepper);

/* A bit plane of a tile is 32 words of 32 bits. Its rows are interleaved over vectors of `lanes`
 * 64-bit lanes, so the rows beside a vector's are in the vectors beside it. This is a row's word.
 */
static inline int stepper_word(int lanes, int row) {
    const int vectors = STEPPER_SIDE / (2 * lanes);
    return row % vectors * 2 * lanes + row / vectors;
}

/* The rest is cell by cell, and serves any form but the circuits. */

/* The next states of the cells at `places`, in rows of `width` bytes. None is at an edge. */
void stepper_next_states(const tile_stepper *stepper, bool odd, const uint8_t *cells, int width,
                         int count, const uint16_t *places, uint8_t *states);

typedef struct tile_words {
    uint32_t *words;
    int lanes, stride; /* the words from one bit plane to the next */
} tile_words;

void tile_step_cells(const tile_stepper *stepper, bool odd, int generations,
                     const tile_words *tile);

#endif
