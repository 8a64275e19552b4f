/* The CUDA back end. The cells stay on the device, in two buffers of groups (launch.cuh). */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "dense/cuda/launch.cuh"
#include "dense/cuda/plan.h"
#include "dense/cuda/source.h"

/* Desktop cards end a launch after a second or two, and freeze the screen during one. */
static const double LAUNCH_SECONDS = 0.025;
static const int WARP_GENERATIONS_PER_LAUNCH = 1 << 18;

typedef struct cuda_grid {
    dense_grid base;
    gpu *gpu;
    gpu_limits limits;
    gpu_kernel kernel;
    bool fits_a_warp;
    tile_plan plan;
    dense_launch launch; /* its `from` holds the cells */
} cuda_grid;

static size_t row_bytes(const cuda_grid *grid) {
    return (size_t)grid->launch.groups * GROUP_CELLS / 8;
}

static cw_status load_kernel(cuda_grid *grid, cw_error *error) {
    const dense_setup *setup = &grid->base.setup;
    circuit circuit;
    circuit_compile(&setup->rule, &circuit);
    grid->fits_a_warp =
        grid->launch.width <= WARP && grid->launch.height <= WARP && !setup->tile.threads;
    char *source;
    cw_status status;
    if (grid->fits_a_warp) {
        TRY(dense_warp_source(&circuit, &source, error));
        status = gpu_load_kernel(grid->gpu, source, "step_warp", WARP, 0, &grid->kernel, error);
    } else {
        grid->plan = plan_tiles(setup, &circuit, &grid->limits);
        const tile_shape *shape = &grid->plan.shape;
        TRY(dense_tiles_source(&circuit, shape, &source, error));
        status = gpu_load_kernel(grid->gpu, source, "step_tiles", shape->threads,
                                 plan_shared_bytes(shape), &grid->kernel, error);
    }
    free(source);
    return status;
}

static cw_status create(dense_grid *base, cw_error *error) {
    cuda_grid *grid = (cuda_grid *)base;
    grid->launch = (dense_launch){
        .width = (int)base->extent.width,
        .height = (int)base->extent.height,
        .groups = (int)ceil_div(base->extent.width, GROUP_CELLS),
        .wraps = base->setup.topology.kind == TOPOLOGY_TORUS,
    };
    TRY(gpu_open(base->setup.device_index, &grid->gpu, error));
    grid->limits = *(base->setup.pretended_gpu ?: gpu_limits_of(grid->gpu));
    size_t bytes = row_bytes(grid) * (size_t)base->extent.height;
    uint64_t available;
    TRY(gpu_free_memory(grid->gpu, &available, error));
    TRY(dense_check_memory(base, 2 * (double)bytes, "the GPU", available, error));
    TRY(load_kernel(grid, error));

    gpu_address from = 0, to = 0, arrivals = 0;
    cw_status status = gpu_allocate(grid->gpu, bytes, &from, error)
                           ?: gpu_allocate(grid->gpu, bytes, &to, error)
                              ?: gpu_allocate(grid->gpu, sizeof(unsigned), &arrivals, error);
    grid->launch.from = from;
    grid->launch.to = to;
    grid->launch.arrivals = arrivals;
    return status ?: gpu_wait(grid->gpu, error);
}

static void destroy(dense_grid *base) {
    cuda_grid *grid = (cuda_grid *)base;
    gpu_release(grid->gpu, grid->launch.from);
    gpu_release(grid->gpu, grid->launch.to);
    gpu_release(grid->gpu, grid->launch.arrivals);
    gpu_unload_kernel(grid->gpu, &grid->kernel);
    gpu_close(grid->gpu);
}

/* Exchanges the bits under `mask` with those `distance` above them. */
static uint64_t swap_bits(uint64_t value, uint64_t mask, int distance) {
    uint64_t differing = (value >> distance ^ value) & mask;
    return value ^ differing ^ differing << distance;
}

/* Moves the even bits to the low half and the odd bits to the high half. */
static uint64_t unzip(uint64_t value) {
    value = swap_bits(value, UINT64_C(0x2222222222222222), 1);
    value = swap_bits(value, UINT64_C(0x0c0c0c0c0c0c0c0c), 2);
    value = swap_bits(value, UINT64_C(0x00f000f000f000f0), 4);
    value = swap_bits(value, UINT64_C(0x0000ff000000ff00), 8);
    return swap_bits(value, UINT64_C(0x00000000ffff0000), 16);
}

static uint64_t zip(uint64_t value) {
    value = swap_bits(value, UINT64_C(0x00000000ffff0000), 16);
    value = swap_bits(value, UINT64_C(0x0000ff000000ff00), 8);
    value = swap_bits(value, UINT64_C(0x00f000f000f000f0), 4);
    value = swap_bits(value, UINT64_C(0x0c0c0c0c0c0c0c0c), 2);
    return swap_bits(value, UINT64_C(0x2222222222222222), 1);
}

/* Plain word i of a row is the low (even i) or high (odd i) halves of the words of group i / 2. */
static int64_t half_word_index(int64_t plain_word, int64_t group_word) {
    return plain_word / 2 * 2 * GROUP_WORDS + 2 * group_word + plain_word % 2;
}

static cw_status read_rows(dense_grid *base, int64_t first, int64_t count, uint64_t *rows,
                           cw_error *error) {
    cuda_grid *grid = (cuda_grid *)base;
    size_t bytes = row_bytes(grid) * (size_t)count;
    uint16_t *halves = malloc(bytes);
    if (!halves)
        return FAIL_MEMORY(error);
    gpu_address from = grid->launch.from + row_bytes(grid) * (size_t)first;
    cw_status status = gpu_download(grid->gpu, halves, from, bytes, error);
    for (int64_t y = 0; status == CW_OK && y < count; y++) {
        const uint16_t *row = halves + row_bytes(grid) / sizeof *halves * (size_t)y;
        for (int64_t i = 0; i < base->row_words; i++) {
            uint64_t dealt = 0;
            for (int w = 0; w < GROUP_WORDS; w++)
                dealt |= (uint64_t)row[half_word_index(i, w)] << 16 * w;
            *rows++ = zip(zip(dealt));
        }
    }
    free(halves);
    return status;
}

static cw_status write_rows(dense_grid *base, int64_t first, int64_t count, const uint64_t *rows,
                            cw_error *error) {
    cuda_grid *grid = (cuda_grid *)base;
    size_t bytes = row_bytes(grid) * (size_t)count;
    uint16_t *halves = calloc(1, bytes);
    if (!halves)
        return FAIL_MEMORY(error);
    for (int64_t y = 0; y < count; y++) {
        uint16_t *row = halves + row_bytes(grid) / sizeof *halves * (size_t)y;
        for (int64_t i = 0; i < base->row_words; i++) {
            uint64_t dealt = unzip(unzip(*rows++));
            for (int w = 0; w < GROUP_WORDS; w++)
                row[half_word_index(i, w)] = (uint16_t)(dealt >> 16 * w);
        }
    }
    gpu_address to = grid->launch.from + row_bytes(grid) * (size_t)first;
    cw_status status = gpu_upload(grid->gpu, to, halves, bytes, error);
    free(halves);
    return status;
}

static void finish_passes(cuda_grid *grid, int passes) {
    if (passes % 2) {
        gpu_address old = grid->launch.from;
        grid->launch.from = grid->launch.to;
        grid->launch.to = old;
    }
}

/* One launch takes as many passes as fit in its time; if not even one does, a part of a pass. */
static cw_status advance_tiles(cuda_grid *grid, uint64_t wanted, progress *progress, double done,
                               cw_error *error) {
    gpu_limits *limits = &grid->limits;
    dense_launch *launch = &grid->launch;
    int depth = (int)MIN(wanted, (uint64_t)grid->plan.depth);
    tiling tiling = plan_tiling(&grid->base.setup.topology, &grid->plan.shape, depth);
    int64_t generations_in_time =
        (int64_t)(LAUNCH_SECONDS / grid->plan.seconds_per_tile_generation);
    if (tiling.halo == 0)
        depth = (int)MIN(wanted, (uint64_t)MAX(generations_in_time, 1));
    int64_t waves_in_time = MAX(1, generations_in_time / depth);
    int64_t passes = waves_in_time / ceil_div(tiling.count, limits->multiprocessors);
    if (!limits->blocks_can_meet && tiling.count > 1)
        passes = 1;

    launch->generations = (int)MIN(wanted, (uint64_t)(MAX(1, passes) * depth));
    launch->depth = depth;
    launch->halo = tiling.halo;
    launch->lanes = grid->plan.shape.lanes;
    launch->tiles_across = (int)tiling.across;
    passes = ceil_div(launch->generations, depth);

    int64_t tiles_in_time = waves_in_time * limits->multiprocessors;
    for (int64_t tile = 0; tile < tiling.count; tile += tiles_in_time) {
        if (tile)
            TRY(progress_report(progress, done + depth * (double)tile / (double)tiling.count,
                                error));
        launch->first_tile = tile;
        launch->end_tile = MIN(tile + tiles_in_time, tiling.count);
        int blocks = (int)MIN(launch->end_tile - tile, grid->kernel.resident_blocks);
        bool blocks_meet = passes > 1 && blocks > 1;
        cw_status status = gpu_launch(grid->gpu, &grid->kernel, blocks, blocks_meet, launch, error);
        if (status != CW_OK && blocks_meet) { /* a card that is shared may refuse */
            limits->blocks_can_meet = false;
            return advance_tiles(grid, wanted, progress, done, error);
        }
        TRY(status ?: gpu_wait(grid->gpu, error));
        launch->arrivals_before += (unsigned)((passes - 1) * blocks);
    }
    finish_passes(grid, (int)passes);
    return CW_OK;
}

static cw_status advance(dense_grid *base, uint64_t wanted, uint64_t *taken, progress *progress,
                         double done, cw_error *error) {
    cuda_grid *grid = (cuda_grid *)base;
    if (grid->fits_a_warp) {
        grid->launch.generations = (int)MIN(wanted, (uint64_t)WARP_GENERATIONS_PER_LAUNCH);
        TRY(gpu_launch(grid->gpu, &grid->kernel, 1, false, &grid->launch, error));
        TRY(gpu_wait(grid->gpu, error));
        finish_passes(grid, 1);
    } else {
        TRY(advance_tiles(grid, wanted, progress, done, error));
    }
    *taken = (uint64_t)grid->launch.generations;
    return CW_OK;
}

const dense_backend dense_cuda = {
    sizeof(cuda_grid), create, destroy, read_rows, write_rows, advance,
};
