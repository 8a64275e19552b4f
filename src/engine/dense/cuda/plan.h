/* The dense CUDA engine, and how it cuts a world into tiles.
 *
 * Cells are bit-sliced, and the rule is compiled in as lop3 gates. That leaves memory as the limit,
 * so the kernel (tiles.cu) uses temporal blocking by overlapped tiling (Krishnamoorthy et al.,
 * "Effective Automatic Parallelization of Stencil Computations", 2007). A thread block loads a tile
 * of up to 1.3 million cells into its registers, steps it for a pass of up to 64 generations, and
 * stores the middle. The rim goes wrong by a cell a generation, so tiles overlap by a halo as deep
 * as the pass. Skewed tiling (tile_skewed.cuh) spares large worlds most of that.
 *
 * Tiles let one kernel serve every size: a warp that streamed down a strip would spend most of a
 * small world filling its pipeline. A cost model picks the tile's shape and depth, so that the
 * tiles fill whole waves of multiprocessors. */
#ifndef ENGINE_DENSE_CUDA_PLAN_H
#define ENGINE_DENSE_CUDA_PLAN_H

#include "engine/dense/cuda/variant.h"
#include "gpu/gpu.h"

enum {
    PLAN_MAX_DEPTH = 64 /* what the side halos allow */
};

typedef struct tiling {
    int halo; /* 0 if one tile holds a whole world with dead edges: it can step for ever */
    int64_t across, count;                       /* if skewed, the count is of stretches */
    int stretch_tiles, spoilt_rows, column_rows; /* see tile_launch.cuh */
} tiling;

typedef struct tile_plan {
    tile_shape shape;
    int depth;
    double seconds_per_tile_generation; /* an estimate, with the device full */
} tile_plan;

/* The rows per thread and threads per block that plans choose from; the rest is left 0. */
extern const tile_shape plan_shapes[];
extern const int plan_shape_count;

/* Keeps the shape and depth that `setup` fixes, where they are possible. */
tile_plan plan_tiles(const engine_setup *setup, const kernel_variant *variant,
                     const gpu_limits *limits);

/* A plan whose kernel compiles in a fraction of the time, and serves worlds of every size. Its
 * depth is 0 if there is none. */
tile_plan plan_quick_tiles(const engine_setup *setup, const kernel_variant *variant,
                           const gpu_limits *limits);

/* Whether a rule outside Life's families is quicker in tiles than in strips (strips.h). */
bool plan_suits_netlist(const kernel_variant *variant, const gpu_limits *limits);

tiling plan_tiling(const topology *topology, const tile_shape *shape, int depth,
                   const gpu_limits *limits);
int plan_shared_bytes(const kernel_variant *variant, const tile_shape *shape, int depth);

#endif
