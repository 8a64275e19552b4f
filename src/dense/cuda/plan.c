#include "dense/cuda/plan.h"

#include <math.h>

#include "base/numbers.h"
#include "dense/cuda/launch.cuh"
#include "dense/cuda/tile_launch.cuh"

/* The largest hold as many cells as fit in a block's 65,536 registers without spilling. */
const tile_shape plan_shapes[] = {{2, 128, 0},  {4, 128, 0},  {4, 256, 0},  {6, 256, 0},
                                  {4, 384, 0},  {8, 256, 0},  {8, 384, 0},  {12, 256, 0},
                                  {16, 256, 0}, {12, 384, 0}, {14, 384, 0}, {18, 384, 0},
                                  {24, 384, 0}, {40, 256, 0}};
const int plan_shape_count = (int)COUNT_OF(plan_shapes);

/* The cost model, in clock cycles of one multiprocessor. */
static const double CYCLES_PER_WARP_GATE = 0.5;
static const double CYCLES_PER_BARRIER = 150;
static const double CYCLES_PER_TILE = 1500;
static const double CYCLES_PER_GROUP_MOVED = 1.2;
static const double CYCLES_PER_MEETING = 2000;
static const double CYCLES_PER_DRAW = 2000, CYCLES_PER_FLIP = 2;
static const double SLOWDOWN_WITH_FEW_WARPS = 1.04; /* under three per scheduler */

/* What a thread needs besides its cells. */
static const int WORKING_REGISTERS = 72, WORKING_REGISTERS_NOISY = 16, WORKING_REGISTERS_ZONED = 46;
static const int STATIC_SHARED_BYTES = 16;
static const double MOST_GATES_UNROLLED = 2400;

static int tile_rows(const tile_shape *shape) {
    return shape->threads / shape->lanes * shape->rows_per_thread;
}

int plan_shared_bytes(const kernel_variant *variant, const tile_shape *shape) {
    const int turns = 2, outer_rows = 2, halves = 2, group_bytes = GROUP_CELLS / 8;
    int flips = shape->threads * (shape->rows_per_thread * group_bytes + (int)sizeof(unsigned)) +
                NOISE_PLAN_BYTES;
    return turns * outer_rows * halves * (shape->threads + 2 * WARP) * group_bytes +
           (variant->zones.noise_count ? flips : 0);
}

static double gates_per_word(const kernel_variant *variant) {
    return variant->gates + (variant->planes > 1 ? 2 * variant->planes : 0) +
           (variant->zones.noise_count ? variant->planes : 0) + variant->zoned;
}

/* Whether the cells fit in the registers, and the code in the instruction cache. */
static bool suits(const kernel_variant *variant, const tile_shape *shape,
                  const gpu_limits *limits) {
    int rows = shape->rows_per_thread, words = rows * GROUP_WORDS;
    int registers = words * variant->planes + WORKING_REGISTERS;
    if (variant->zoned)
        registers = words * (variant->planes + (variant->planes > 1)) +
                    2 * GROUP_WORDS * (rows + 2) + WORKING_REGISTERS_ZONED;
    else if (variant->zones.noise_count)
        registers += WORKING_REGISTERS_NOISY;
    return registers <= MIN(255, 65536 / shape->threads) &&
           words * gates_per_word(variant) <= MOST_GATES_UNROLLED &&
           plan_shared_bytes(variant, shape) + STATIC_SHARED_BYTES <= limits->shared_per_block;
}

tiling plan_tiling(const topology *topology, const tile_shape *shape, int depth) {
    int64_t across = ceil_div(ceil_div(topology->width, GROUP_CELLS), shape->lanes - 1);
    int64_t kept_rows = tile_rows(shape) - 2 * depth;
    if (topology->kind != TOPOLOGY_PLANE)
        return (tiling){depth, across, across * ceil_div(topology->height, kept_rows)};
    if (topology->height <= tile_rows(shape))
        return (tiling){across > 1 ? depth : 0, across, across};
    return (tiling){depth, across, across * ceil_div(topology->height - 2L * depth, kept_rows)};
}

static double generation_cycles(const tile_shape *shape, const kernel_variant *variant) {
    double words = (double)shape->threads * shape->rows_per_thread * GROUP_WORDS;
    double cycles = words / WARP * gates_per_word(variant) * CYCLES_PER_WARP_GATE;
    if (variant->zoned) /* a warp applies the rule of each zone that it meets */
        cycles *=
            MIN(variant->zones_across, 1 + 0.5 * shape->lanes * GROUP_CELLS / variant->zone_width);
    if (variant->zones.noise_count)
        cycles += CYCLES_PER_DRAW + CYCLES_PER_FLIP * variant->zones.most_noise * words * WARP;
    return cycles * (shape->threads < 384 ? SLOWDOWN_WITH_FEW_WARPS : 1) + CYCLES_PER_BARRIER;
}

static double world_generation_cycles(const topology *topology, const tile_shape *shape, int depth,
                                      const kernel_variant *variant, const gpu_limits *limits) {
    tiling tiling = plan_tiling(topology, shape, depth);
    if (tiling.halo == 0)
        return generation_cycles(shape, variant);
    double moving =
        CYCLES_PER_TILE + CYCLES_PER_GROUP_MOVED * shape->threads * shape->rows_per_thread;
    double waves = (double)ceil_div(tiling.count, limits->multiprocessors);
    return waves * (generation_cycles(shape, variant) + moving / depth) +
           CYCLES_PER_MEETING / depth;
}

tile_plan plan_tiles(const dense_setup *setup, const kernel_variant *variant,
                     const gpu_limits *limits) {
    const bool fixed = setup->tile.threads;
    tile_plan best = {0};
    double least_cycles = INFINITY;
    for (int i = 0; i < (fixed ? 1 : plan_shape_count); i++) {
        tile_shape shape = fixed ? setup->tile : plan_shapes[i];
        if (!fixed && i > 0 && !suits(variant, &shape, limits))
            continue;
        for (shape.lanes = 2; shape.lanes <= WARP; shape.lanes *= 2) {
            if (setup->tile.lanes && shape.lanes != setup->tile.lanes)
                continue;
            int deepest = MIN(variant->twisted ? 1 : PLAN_MAX_DEPTH, (tile_rows(&shape) - 1) / 2);
            int first = setup->depth ? MIN(setup->depth, deepest) : 1;
            for (int depth = first; depth <= (setup->depth ? first : deepest); depth++) {
                double cycles =
                    world_generation_cycles(&setup->topology, &shape, depth, variant, limits);
                if (cycles < least_cycles) {
                    least_cycles = cycles;
                    best = (tile_plan){shape, depth,
                                       generation_cycles(&shape, variant) / limits->clock_hz};
                }
            }
        }
    }
    return best;
}
