#include "engine/dense/cuda/plan.h"

#include <math.h>

#include "base/numbers.h"
#include "engine/dense/cuda/launch.cuh"
#include "engine/dense/cuda/tile_launch.cuh"

/* The largest hold as many cells as fit in a block's 65,536 registers without spilling. */
#define SHAPE(rows, threads)                                                                       \
    { rows, threads, 0, false, false }
const tile_shape plan_shapes[] = {SHAPE(2, 128),  SHAPE(4, 128),  SHAPE(4, 256),  SHAPE(6, 256),
                                  SHAPE(4, 384),  SHAPE(8, 256),  SHAPE(8, 384),  SHAPE(12, 256),
                                  SHAPE(16, 256), SHAPE(12, 384), SHAPE(14, 384), SHAPE(18, 384),
                                  SHAPE(24, 384), SHAPE(40, 256)};
const int plan_shape_count = (int)COUNT_OF(plan_shapes);

/* The cost model, in clock cycles of one multiprocessor. */
static const double CYCLES_PER_WARP_GATE = 0.5;
static const double CYCLES_PER_BARRIER = 150;
static const double CYCLES_PER_TILE = 1500;
static const double CYCLES_PER_GROUP_MOVED = 1.2;
static const double CYCLES_PER_GRID_BARRIER = 2000;
static const double CYCLES_PER_DRAW = 2000, CYCLES_PER_FLIP = 2;
/* With under three warps for each scheduler. Skewed tiles have no waits for more to cover. */
static const double SLOWDOWN_WITH_FEW_WARPS = 1.04, SLOWDOWN_WITH_FEW_WARPS_ZONED = 1.2;

/* What a thread needs besides its cells. */
static const int WORKING_REGISTERS = 72, WORKING_REGISTERS_NOISY = 16, WORKING_REGISTERS_ZONED = 46;
static const int REGISTERS_PER_SIGNAL = 4 * GROUP_WORDS; /* past the two of Life */
static const int STATIC_SHARED_BYTES = 16;
/* What counting adds. */
static const int WORKING_REGISTERS_COUNTING = 16, MOST_ROWS_COUNTED = 32;
static const int TALLY_SHARED_BYTES = MOST_TALLIES * 5 * sizeof(unsigned);
static const double GATES_TO_COUNT = 3, CYCLES_PER_WARP_TALLY = 30;
/* A tile's draws cost the same at any size, so with noise a larger one is worth some misses. */
static const double MOST_GATES_UNROLLED = 1400, MOST_GATES_UNROLLED_NOISY = 2400;
/* The time to compile grows with them: 0.5 s for Life in 8 rows, and 2 s in 24 that are skewed. */
static const double MOST_GATES_QUICK = 400;
/* About 20 Life-like rules, which take some seconds to compile. */
static const double MOST_GATES_COPIED = 200;
static const double LEAST_SHARE_WITHIN_A_ZONE = 0.4;
/* Keeps a stretch within the time of a launch. */
static const int64_t MOST_STRETCH_TILES = 64;

static int tile_rows(const tile_shape *shape) {
    return shape->threads / shape->lanes * shape->rows_per_thread;
}

int plan_shared_bytes(const kernel_variant *variant, const tile_shape *shape, int depth) {
    const int turns = 2, outer_rows = 2, group_bytes = GROUP_CELLS / 8;
    if (shape->skewed)
        return (turns * (shape->threads - shape->lanes) + (depth + 2) * shape->lanes) *
               (outer_rows * variant->signals + variant->planes) * group_bytes;
    int flips = shape->threads * (shape->rows_per_thread * group_bytes + (int)sizeof(unsigned)) +
                NOISE_PLAN_BYTES;
    return turns * outer_rows * variant->signals * (shape->threads + 2 * WARP) * group_bytes +
           (variant->zones.noise_count ? flips : 0);
}

static double gates_per_word(const kernel_variant *variant) {
    return variant->gates + (variant->planes > 1 && !variant->netlist ? 2 * variant->planes : 0) +
           (variant->zones.noise_count ? variant->planes : 0) + variant->zoned +
           (variant->counts ? GATES_TO_COUNT : 0);
}

/* Whether the cells fit in the registers, and the code in the instruction cache. */
static bool suits(const kernel_variant *variant, const tile_shape *shape) {
    int rows = shape->rows_per_thread, words = rows * GROUP_WORDS;
    int registers = words * variant->planes + WORKING_REGISTERS +
                    REGISTERS_PER_SIGNAL * MAX(variant->signals - 2, 0);
    double most_gates = MOST_GATES_UNROLLED;
    if (variant->zoned) {
        registers = words * (variant->planes + (variant->planes > 1)) +
                    2 * GROUP_WORDS * (rows + 2) + WORKING_REGISTERS_ZONED;
    } else if (variant->zones.noise_count) {
        registers += WORKING_REGISTERS_NOISY;
        most_gates = MOST_GATES_UNROLLED_NOISY;
    }
    if (variant->counts && rows > MOST_ROWS_COUNTED)
        return false;
    registers += variant->counts ? WORKING_REGISTERS_COUNTING : 0;
    return registers <= MIN(255, 65536 / shape->threads) &&
           words * gates_per_word(variant) <= most_gates;
}

bool plan_suits_netlist(const kernel_variant *variant, const gpu_limits *limits) {
    const tile_shape least = SHAPE(4, 256); /* smaller ones are mostly halo */
    return variant->netlist && !variant->twisted && suits(variant, &least) &&
           plan_shared_bytes(variant, plan_shapes, 1) < limits->shared_per_block;
}

/* The shortest stretches that fill whole waves of multiprocessors. */
static tiling cut_skewed(const topology *topology, const tile_shape *shape, int depth,
                         int64_t across, int64_t multiprocessors) {
    const int64_t spoilt = round_up(2L * depth, shape->rows_per_thread), tile = tile_rows(shape);
    const int64_t column = round_up(topology->height + 2L * depth, shape->rows_per_thread);
    const int64_t rows = MAX(1, across * column - spoilt);
    const int64_t waves = ceil_div(rows, multiprocessors * (MOST_STRETCH_TILES * tile - spoilt));
    const int64_t tiles = ceil_div(ceil_div(rows, multiprocessors * waves) + spoilt, tile);
    return (tiling){depth,      across,      ceil_div(rows, tiles * tile - spoilt),
                    (int)tiles, (int)spoilt, (int)column};
}

tiling plan_tiling(const topology *topology, const tile_shape *shape, int depth,
                   const gpu_limits *limits) {
    int64_t across = ceil_div(ceil_div(topology->width, GROUP_CELLS), shape->lanes - 1);
    if (shape->skewed)
        return cut_skewed(topology, shape, depth, across, limits->multiprocessors);
    tiling tiling = {depth, across, across, .stretch_tiles = 1};
    int64_t kept_rows = tile_rows(shape) - 2 * depth;
    if (topology->kind != TOPOLOGY_DEAD_EDGES)
        tiling.count *= ceil_div(topology->height, kept_rows);
    else if (topology->height > tile_rows(shape))
        tiling.count *= ceil_div(topology->height - 2L * depth, kept_rows);
    else if (across == 1)
        tiling.halo = 0;
    return tiling;
}

static double generation_cycles(const tile_shape *shape, const kernel_variant *variant) {
    double words = (double)shape->threads * shape->rows_per_thread * GROUP_WORDS;
    double cycles = words / WARP * gates_per_word(variant) * CYCLES_PER_WARP_GATE;
    if (variant->zoned) /* a warp applies the rule of each zone that it meets */
        cycles *=
            MIN(variant->zones_across, 1 + 0.25 * shape->lanes * GROUP_CELLS / variant->zone_width);
    if (variant->zones.noise_count)
        cycles += CYCLES_PER_DRAW + CYCLES_PER_FLIP * variant->zones.most_noise * words * WARP;
    if (variant->counts)
        cycles += CYCLES_PER_WARP_TALLY * shape->threads / WARP;
    if (shape->threads < 384 && !shape->skewed)
        cycles *= variant->zoned ? SLOWDOWN_WITH_FEW_WARPS_ZONED : SLOWDOWN_WITH_FEW_WARPS;
    return cycles + CYCLES_PER_BARRIER;
}

static double world_generation_cycles(const topology *topology, const tile_shape *shape, int depth,
                                      const kernel_variant *variant, const gpu_limits *limits) {
    tiling tiling = plan_tiling(topology, shape, depth, limits);
    if (tiling.halo == 0 && !variant->counts)
        return generation_cycles(shape, variant);
    double moving =
        CYCLES_PER_TILE + CYCLES_PER_GROUP_MOVED * shape->threads * shape->rows_per_thread;
    double waves = (double)ceil_div(tiling.count, limits->multiprocessors);
    if (variant->zoned) /* tiles differ in cost, and the last to start may be the slowest */
        waves = MAX(1, (double)tiling.count / limits->multiprocessors) + 1;
    return waves * tiling.stretch_tiles * (generation_cycles(shape, variant) + moving / depth) +
           CYCLES_PER_GRID_BARRIER / depth;
}

typedef struct search {
    const engine_setup *setup;
    const kernel_variant *variant;
    const gpu_limits *limits;
    tile_plan best;
    double least_cycles;
} search;

static void try_depths(search *search, const tile_shape *shape) {
    const engine_setup *setup = search->setup;
    const kernel_variant *variant = search->variant;
    int deepest = variant->twisted ? 1 : PLAN_MAX_DEPTH;
    if (!shape->skewed)
        deepest = MIN(deepest, (tile_rows(shape) - 1) / 2);
    while (deepest && plan_shared_bytes(variant, shape, deepest) + STATIC_SHARED_BYTES +
                              (variant->counts ? TALLY_SHARED_BYTES : 0) >
                          search->limits->shared_per_block)
        deepest--;
    deepest = MIN(deepest, setup->depth ?: deepest);
    for (int depth = setup->depth ? MAX(deepest, 1) : 1; depth <= deepest; depth++) {
        double cycles =
            world_generation_cycles(&setup->topology, shape, depth, variant, search->limits);
        if (cycles < search->least_cycles) {
            search->least_cycles = cycles;
            search->best = (tile_plan){
                *shape, depth, generation_cycles(shape, variant) / search->limits->clock_hz};
        }
    }
}

static void try_widths(search *search, tile_shape shape, bool skewed) {
    shape.skewed = skewed && variant_can_skew(search->variant);
    for (shape.lanes = 2; shape.lanes <= WARP; shape.lanes *= 2)
        if (!search->setup->tile.lanes || shape.lanes == search->setup->tile.lanes)
            try_depths(search, &shape);
}

/* A second copy of each rule more than doubles the time to compile, so many tiles must gain. */
static bool pays_to_skip_masks(const kernel_variant *variant, const tile_shape *shape) {
    const zones *zones = &variant->zones;
    if (!variant->zoned || zones->rule_count * variant->gates > MOST_GATES_COPIED)
        return false;
    double within = 0, all = 0;
    for (const zone *zone = zones->zones; zone < zones->zones + zones->zone_count; zone++) {
        const double width = zone->right - zone->left, height = zone->bottom - zone->top;
        within += MAX(0, width - shape->lanes * GROUP_CELLS) * MAX(0, height - tile_rows(shape));
        all += width * height;
    }
    return within >= LEAST_SHARE_WITHIN_A_ZONE * all;
}

tile_plan plan_tiles(const engine_setup *setup, const kernel_variant *variant,
                     const gpu_limits *limits) {
    search search = {setup, variant, limits, .least_cycles = INFINITY};
    if (setup->tile.threads &&
        (!variant->counts || setup->tile.rows_per_thread <= MOST_ROWS_COUNTED))
        try_widths(&search, setup->tile, setup->tile.skewed);
    if (search.best.depth)
        return search.best;
    for (int i = 0; i < plan_shape_count; i++) {
        if (i > 0 && !suits(variant, &plan_shapes[i]))
            continue;
        try_widths(&search, plan_shapes[i], false);
        try_widths(&search, plan_shapes[i], true);
    }
    search.best.shape.skips_masks = pays_to_skip_masks(variant, &search.best.shape);
    return search.best;
}

tile_plan plan_quick_tiles(const engine_setup *setup, const kernel_variant *variant,
                           const gpu_limits *limits) {
    static const tile_shape shapes[] = {SHAPE(8, 384), SHAPE(4, 384), SHAPE(4, 256)};
    search search = {setup, variant, limits, .least_cycles = INFINITY};
    const bool is_large = 8 * GROUP_WORDS * gates_per_word(variant) > MOST_GATES_QUICK;
    for (size_t i = is_large; i < COUNT_OF(shapes) && !search.best.depth; i++)
        if (suits(variant, &shapes[i]))
            try_widths(&search, shapes[i], false);
    return search.best;
}
