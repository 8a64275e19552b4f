/* The CUDA back end. The cells stay on the device, in two buffers of groups (launch.cuh). */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "engine/dense/cost.h"
#include "engine/dense/cuda/launch.cuh"
#include "engine/dense/cuda/plan.h"
#include "engine/dense/cuda/ring.h"
#include "engine/dense/cuda/strips.h"
#include "engine/dense/cuda/tile_kernel.h"
#include "gpu/background.h"

static const int WARP_GENERATIONS_PER_LAUNCH = 1 << 18;
/* The pace of counting apart from the step, and the wait for a kernel that does both. */
static const double CELLS_COUNTED_PER_SECOND = 2.5e12, SECONDS_PER_COUNT = 2e-5;
static const double SECONDS_TO_COMPILE = 2;

typedef struct cuda_grid {
    cuda_store store;
    gpu_address tables;
    gpu_kernel kernel;
    bool fits_a_warp;
    tile_plan plan;
    tile_upgrade upgrade;
    strips strips; /* in place of `kernel`, if it has one */
    dense_launch launch;
    gpu_kernel counting_kernel; /* made at the first need */
    tile_plan counting_plan;
    gpu_address tallies;
} cuda_grid;

static bool needs_strips(const engine_setup *setup, const kernel_variant *variant,
                         const gpu_limits *limits) {
    return variant->zones.has_other_rules &&
           (setup->band_rows || !plan_suits_netlist(variant, limits));
}

static bool fits_a_warp(const dense_grid *grid, const kernel_variant *variant) {
    return grid->extent.width <= WARP && grid->extent.height <= WARP &&
           variant_suits_a_warp(variant) && !grid->setup.tile.threads;
}

/* Before the device is opened, so that the two waits overlap. */
static cw_status begin_compiling(cuda_grid *grid, const kernel_variant *variant, cw_error *error) {
    const dense_grid *base = &grid->store.base;
    if (!base->setup.hurries)
        return CW_OK;
    gpu_limits limits;
    TRY(gpu_get_limits(base->setup.device_index, &limits, error));
    if (needs_strips(&base->setup, variant, &limits) || fits_a_warp(base, variant))
        return CW_OK;
    return tile_kernel_begin(&base->setup, variant, &limits, &grid->plan, &grid->upgrade, error);
}

static cw_status load_kernel(cuda_grid *grid, const kernel_variant *variant, cw_error *error) {
    const engine_setup *setup = &grid->store.base.setup;
    gpu *gpu = grid->store.gpu;
    if (needs_strips(setup, variant, &grid->store.limits))
        return strips_create(&grid->store, variant, &grid->strips, error);
    grid->fits_a_warp = fits_a_warp(&grid->store.base, variant);
    char *source;
    cw_status status;
    if (grid->fits_a_warp) {
        grid->store.recordable_generations = (uint64_t)WARP_GENERATIONS_PER_LAUNCH;
        TRY(variant_warp_source(variant, &source, error));
        status = gpu_load_kernel(gpu, source, "step_warp", WARP, 0, &grid->kernel, error);
    } else {
        if (!grid->plan.depth)
            grid->plan = plan_tiles(setup, variant, &grid->store.limits);
        const tile_shape *shape = &grid->plan.shape;
        TRY(variant_tiles_source(variant, shape, &source, error));
        status = gpu_load_kernel(gpu, source, "step_tiles", shape->threads,
                                 plan_shared_bytes(variant, shape, grid->plan.depth), &grid->kernel,
                                 error);
    }
    free(source);
    return status;
}

/* One allocation holds the noises, the zones and the counters. */
static cw_status upload_tables(cuda_grid *grid, const zones *zones, cw_error *error) {
    gpu *gpu = grid->store.gpu;
    dense_launch *launch = &grid->launch;
    size_t zone_bytes = (size_t)zones->zone_count * sizeof(zone);
    TRY(gpu_allocate(gpu, sizeof zones->noises + zone_bytes + COUNTERS * sizeof(unsigned),
                     &grid->tables, error));
    launch->noises = grid->tables;
    launch->zones = launch->noises + sizeof zones->noises;
    launch->counters = launch->zones + zone_bytes;
    launch->zone_count = zones->zone_count;
    TRY(gpu_upload(gpu, launch->noises, zones->noises, sizeof zones->noises, error));
    return gpu_upload(gpu, launch->zones, zones->zones, zone_bytes, error);
}

static cw_status create(dense_grid *base, cw_error *error) {
    cuda_grid *grid = (cuda_grid *)base;
    kernel_variant variant = {0};
    cw_status status = variant_make(&base->setup, &variant, error)
                           ?: begin_compiling(grid, &variant, error) ?: cuda_store_create(&grid->store, error);
    grid->launch = (dense_launch){
        .width = (int)base->extent.width,
        .height = (int)base->extent.height,
        .groups = grid->store.groups,
        .wraps = base->setup.topology.kind == TOPOLOGY_TORUS,
        .topology = base->setup.topology,
    };
    status = status ?: load_kernel(grid, &variant, error) ?: upload_tables(grid, &variant.zones, error);
    variant_free(&variant);
    return status;
}

static void destroy(dense_grid *base) {
    cuda_grid *grid = (cuda_grid *)base;
    gpu_release(grid->store.gpu, grid->tables);
    gpu_release(grid->store.gpu, grid->tallies);
    gpu_unload_kernel(grid->store.gpu, &grid->kernel);
    free(grid->upgrade.source);
    gpu_unload_kernel(grid->store.gpu, &grid->counting_kernel);
    strips_free(&grid->store, &grid->strips);
    cuda_store_free(&grid->store);
}

/* One launch takes as many passes as fit in its time; if not even one does, a part of a pass. */
static cw_status advance_tiles(cuda_grid *grid, bool counts, uint64_t wanted, progress *progress,
                               cw_error *error) {
    const tile_plan *plan = counts ? &grid->counting_plan : &grid->plan;
    const gpu_kernel *kernel = counts ? &grid->counting_kernel : &grid->kernel;
    gpu_limits *limits = &grid->store.limits;
    dense_launch *launch = &grid->launch;
    int depth = (int)MIN(wanted, (uint64_t)plan->depth);
    tiling tiling = plan_tiling(&grid->store.base.setup.topology, &plan->shape, depth, limits);
    int64_t generations_in_time =
        (int64_t)(CUDA_LAUNCH_SECONDS / plan->seconds_per_tile_generation);
    if (tiling.halo == 0 && !counts)
        depth = (int)MIN(wanted, (uint64_t)MAX(generations_in_time, 1));
    int64_t waves_in_time = MAX(1, generations_in_time / depth / tiling.stretch_tiles);
    int64_t passes = waves_in_time / ceil_div(tiling.count, limits->multiprocessors);
    if (!limits->cooperative_launch && tiling.count > 1)
        passes = 1;

    launch->generations = (int)MIN(wanted, (uint64_t)(MAX(1, passes) * depth));
    launch->depth = depth;
    launch->halo = tiling.halo;
    launch->lanes = plan->shape.lanes;
    launch->tiles_across = (int)tiling.across;
    launch->stretch_tiles = tiling.stretch_tiles;
    launch->spoilt_rows = tiling.spoilt_rows;
    launch->column_rows = tiling.column_rows;
    passes = ceil_div(launch->generations, depth);

    int64_t tiles_in_time = waves_in_time * limits->multiprocessors;
    for (int64_t tile = 0; tile < tiling.count; tile += tiles_in_time) {
        if (tile)
            TRY(progress_report(progress, depth * (double)tile / (double)tiling.count, error));
        launch->first_tile = tile;
        launch->end_tile = MIN(tile + tiles_in_time, tiling.count);
        int blocks = (int)MIN(launch->end_tile - tile, kernel->resident_blocks);
        bool cooperative = passes > 1 && blocks > 1;
        cw_status status = gpu_launch(grid->store.gpu, kernel, blocks, cooperative, launch, error);
        if (status != CW_OK && cooperative) { /* a card that is shared may refuse */
            limits->cooperative_launch = false;
            return advance_tiles(grid, counts, wanted, progress, error);
        }
        TRY(status);
        TRY(launch->end_tile < tiling.count ? gpu_wait(grid->store.gpu, error)
                                            : cuda_store_settle(&grid->store, error));
        launch->arrivals_before += (unsigned)((passes - 1) * blocks);
        launch->tickets_before += (unsigned)(passes * (launch->end_tile - tile));
    }
    if (passes % 2)
        cuda_store_swap(&grid->store);
    return CW_OK;
}

static void aim_launch(cuda_grid *grid) {
    grid->launch.from = grid->store.cells;
    grid->launch.to = grid->store.next;
    grid->launch.tallies = grid->tallies;
    grid->launch.first_generation = grid->store.base.generation;
}

static cw_status advance(dense_grid *base, uint64_t wanted, uint64_t *taken, progress *progress,
                         cw_error *error) {
    cuda_grid *grid = (cuda_grid *)base;
    aim_launch(grid);
    if (grid->fits_a_warp) {
        grid->launch.generations = (int)MIN(wanted, (uint64_t)WARP_GENERATIONS_PER_LAUNCH);
        grid->launch.frames = grid->store.recording.frames;
        grid->launch.frame_every = grid->store.recording.every;
        TRY(gpu_launch(grid->store.gpu, &grid->kernel, 1, false, &grid->launch, error));
        TRY(cuda_store_settle(&grid->store, error));
        cuda_store_swap(&grid->store);
    } else if (grid->strips.kernel.module) {
        TRY(strips_advance(&grid->store, &grid->strips, &grid->launch, wanted, progress, error));
    } else {
        tile_kernel_upgrade(grid->store.gpu, &grid->upgrade, &grid->plan, &grid->kernel);
        TRY(advance_tiles(grid, false, wanted, progress, error));
    }
    *taken = (uint64_t)grid->launch.generations;
    return CW_OK;
}

static cw_status load_counting_kernel(cuda_grid *grid, const kernel_variant *variant,
                                      uint64_t generations, cw_error *error) {
    const dense_grid *base = &grid->store.base;
    gpu *gpu = grid->store.gpu;
    const tile_plan plan = grid->counting_plan =
        plan_tiles(&base->setup, variant, &grid->store.limits);
    char *source;
    TRY(variant_tiles_source(variant, &plan.shape, &source, error));
    const double cells = (double)base->extent.width * (double)base->rows;
    const double seconds =
        (double)generations * (SECONDS_PER_COUNT + cells / CELLS_COUNTED_PER_SECOND);
    cw_status status = CW_ERROR_UNSUPPORTED;
    if (seconds > SECONDS_TO_COMPILE || base->setup.depth ||
        gpu_kernel_state(gpu_limits_of(gpu), source) == KERNEL_CACHED)
        status = gpu_load_kernel(gpu, source, "step_tiles", plan.shape.threads,
                                 plan_shared_bytes(variant, &plan.shape, plan.depth),
                                 &grid->counting_kernel, error);
    free(source);
    return status;
}

static cw_status prepare_counting(cuda_grid *grid, uint64_t generations, cw_error *error) {
    if (!grid->plan.depth) /* it has no tiles */
        return CW_ERROR_UNSUPPORTED;
    gpu_unload_kernel(grid->store.gpu, &grid->counting_kernel);
    kernel_variant variant;
    cw_status status = variant_make(&grid->store.base.setup, &variant, error);
    variant.counts = true;
    status = status ?: load_counting_kernel(grid, &variant, generations, error);
    variant_free(&variant);
    return status
               ?: gpu_allocate(grid->store.gpu, DENSE_MOST_COUNTED * sizeof(step_tally),
                               &grid->tallies, error);
}

static cw_status advance_counting(dense_grid *base, uint64_t wanted, uint64_t *taken,
                                  cell_stats *stats, progress *progress, cw_error *error) {
    cuda_grid *grid = (cuda_grid *)base;
    gpu *gpu = grid->store.gpu;
    if (!grid->tallies)
        TRY(prepare_counting(grid, wanted, error));
    step_tally tallies[DENSE_MOST_COUNTED];
    TRY(gpu_clear(gpu, grid->tallies, sizeof tallies, error));
    aim_launch(grid);
    const int most = DENSE_MOST_COUNTED - DENSE_MOST_COUNTED % grid->counting_plan.depth;
    TRY(advance_tiles(grid, true, MIN(wanted, (uint64_t)most), progress, error));
    *taken = (uint64_t)grid->launch.generations;
    TRY(gpu_download(gpu, tallies, grid->tallies, *taken * sizeof *tallies, error));
    for (uint64_t i = 0; i < *taken; i++) {
        const unsigned *limits = tallies[i].limits;
        stats[i] =
            query_read_stats(base, &(device_tally){tallies[i].population,
                                                   .inverted_least = {limits[0], limits[1], ~0U},
                                                   .end = {limits[2], limits[3], 1}});
    }
    return CW_OK;
}

static bool runs(const rule *rule) {
    return dense_runs_life(rule) || rule_has_compiled_form(rule);
}

const dense_backend dense_cuda = {
    .grid_size = sizeof(cuda_grid),
    .runs = runs,
    .seconds_per_generation = dense_cuda_seconds,
    .create = create,
    .destroy = destroy,
    .advance = advance,
    .advance_counting = advance_counting,
    CUDA_STORE_CALLS,
};
