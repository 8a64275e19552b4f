/* A grid that hurries begins with a kernel that is quick to compile, and takes the best one for its
 * size once that has been compiled in the background. */
#ifndef ENGINE_DENSE_CUDA_TILE_KERNEL_H
#define ENGINE_DENSE_CUDA_TILE_KERNEL_H

#include "engine/dense/cuda/plan.h"

/* Starts as {0}, and its holder frees `source`. */
typedef struct tile_upgrade {
    char *source; /* of the best kernel; NULL if none is awaited */
    tile_plan plan;
    int shared_bytes;
    bool has_begun;
    double next_look; /* by clock_seconds */
} tile_upgrade;

/* Gives the plan to begin with, and starts the compile of its kernel if it can. */
cw_status tile_kernel_begin(const engine_setup *setup, const kernel_variant *variant,
                            const gpu_limits *limits, tile_plan *plan, tile_upgrade *upgrade,
                            cw_error *error);
/* Between launches: replaces the plan and the kernel if the best are ready, and can be loaded. */
void tile_kernel_upgrade(gpu *gpu, tile_upgrade *upgrade, tile_plan *plan, gpu_kernel *kernel);

#endif
