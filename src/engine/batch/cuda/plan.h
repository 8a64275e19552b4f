/* The kernel that a batch needs, and how its worlds are cut into tiles. */
#ifndef ENGINE_BATCH_CUDA_PLAN_H
#define ENGINE_BATCH_CUDA_PLAN_H

#include "engine/batch/backend.h"
#include "engine/batch/cuda/launch.cuh"
#include "engine/batch/cuda/tables.h"
#include "gpu/gpu.h"
#include "rule/circuit/circuit.h"

enum {
    CELL_TYPES = CW_CELL_BIT + 1,
    MAX_LAUNCH_TILES = 1 << 30,
};

typedef struct batch_plan {
    rule_method method;
    circuit circuit;     /* of the methods that have one */
    batch_tables tables; /* from BY_FORMS on */
    int states, planes;
    int stack;                 /* the worlds that count as one below: STRIP_ROWS in 1D, else 1 */
    int range, only_rule;      /* in 1D; the number of the only rule if it is elementary, or -1 */
    int threads, shared_bytes; /* of a block */
    batch_tiling tiling;
    int64_t tiles_per_world;
    int halo_generations;   /* the most that one launch can step; 0 if tiles are whole worlds */
    int64_t packed_bytes;   /* of a world between launches */
    double strip_seconds;   /* that a generation of a strip takes the whole device */
    double draw_seconds;    /* likewise, a draw of noise for each of its rows */
    int64_t strips_to_fill; /* the device */
} batch_plan;

/* Call batch_plan_free even if it fails. */
cw_status batch_plan_make(const batch_setup *setup, const gpu_limits *limits, batch_plan *plan,
                          cw_error *error);
void batch_plan_free(batch_plan *plan);

/* The caller frees the source, whose kernel is step_batch. */
cw_status batch_plan_source(const batch_plan *plan, cw_cell_type type, bool noisy, char **source,
                            cw_error *error);

#endif
