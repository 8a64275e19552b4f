#include "engine/dense/cuda/query.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "cells/hash.h"
#include "engine/dense/cuda/launch.cuh"
#include "gpu/background.h"

extern const char cells_hash_cuh[], engine_dense_cuda_launch_cuh[], engine_dense_cuda_gates_cuh[],
    rule_seams_cuh[], engine_dense_cuda_query_launch_cuh[], engine_dense_cuda_stats_cu[],
    engine_dense_cuda_capture_cu[];

/* Enough that the powers which place a thread's hash cost little beside its rows. */
static const int64_t MOST_ROWS_PER_THREAD = 128;
static const int64_t MOST_ROWS_PER_LAUNCH = 1 << 16;
/* A piece of a spot is at most a group wide, 16 rows high and a layer deep. */
static const int MOST_PIECE_ZOOM[3] = {7, 4, 0};

const char *const query_kernel_names[QUERY_KERNELS] = {
    [TAKE_STATS] = "take_stats",   [CAPTURE_CELLS] = "capture_cells", [COUNT_SPOTS] = "count_spots",
    [WEIGH_SPOTS] = "weigh_spots", [SUM_ROWS] = "sum_rows",
};

cw_status query_source(char **finished, cw_error *error) {
    text source = {0};
    text_append(&source, "%s%s%s%s%s%s%s", cells_hash_cuh, rule_seams_cuh,
                engine_dense_cuda_launch_cuh, engine_dense_cuda_gates_cuh,
                engine_dense_cuda_query_launch_cuh, engine_dense_cuda_stats_cu,
                engine_dense_cuda_capture_cu);
    return text_finish(&source, finished, error);
}

void query_begin_compiling(cuda_store *store) {
    gpu_limits limits;
    char *source;
    if (gpu_get_limits(store->base.setup.device_index, &limits, NULL) != CW_OK ||
        query_source(&source, NULL) != CW_OK)
        return;
    store->compiles_queries = gpu_compile_in_background(&limits, source) == KERNEL_COMPILING;
    free(source);
}

bool query_is_compiling(dense_grid *grid) {
    cuda_store *store = (cuda_store *)grid;
    char *source;
    if (!store->compiles_queries || query_source(&source, NULL) != CW_OK)
        return false;
    store->compiles_queries =
        gpu_kernel_state(gpu_limits_of(store->gpu), source) == KERNEL_COMPILING;
    free(source);
    return store->compiles_queries;
}

static cw_status prepare(cuda_store *store, cw_error *error) {
    if (store->tally)
        return CW_OK;
    char *source;
    TRY(query_source(&source, error));
    gpu_kernel *kernels = store->query_kernels;
    gpu_unload_kernel(store->gpu, kernels);
    cw_status status = gpu_load_kernel(store->gpu, source, query_kernel_names[0], QUERY_THREADS, 0,
                                       kernels, error);
    free(source);
    for (int i = 1; i < QUERY_KERNELS && status == CW_OK; i++)
        status = gpu_find_kernel(store->gpu, kernels, query_kernel_names[i], QUERY_THREADS, 0,
                                 &kernels[i], error);
    return status ?: gpu_allocate(store->gpu, sizeof(device_tally), &store->tally, error);
}

static grid_view describe(const cuda_store *store) {
    const cw_box *extent = &store->base.extent;
    return (grid_view){store->cells,       (int)extent->width, (int)extent->height,
                       (int)extent->depth, store->groups,      store->base.planes};
}

static cw_status launch(cuda_store *store, int kernel, int64_t threads, void *argument,
                        cw_error *error) {
    return gpu_launch(store->gpu, &store->query_kernels[kernel],
                      (int)ceil_div(threads, QUERY_THREADS), false, argument, error);
}

cw_status query_queue_stats(cuda_store *store, gpu_address tally, cw_error *error) {
    TRY(prepare(store, error));
    const dense_grid *grid = &store->base;
    int64_t resident = (int64_t)store->query_kernels[TAKE_STATS].resident_blocks * QUERY_THREADS;
    int64_t rows = MIN(ceil_div(grid->rows * store->groups, resident), MOST_ROWS_PER_THREAD);
    int64_t threads = ceil_div(grid->extent.height, rows) * grid->extent.depth * store->groups;
    stats_launch job = {describe(store), tally, (int)rows};
    return launch(store, TAKE_STATS, MIN(threads, resident), &job, error);
}

static cw_status queue_cells(cuda_store *store, const window *window, gpu_address capture,
                             cw_error *error) {
    const dense_grid *grid = &store->base;
    const cw_box *box = &window->box, *extent = &grid->extent;
    cells_launch job = {
        .grid = describe(store),
        .capture = capture,
        .corner = {box->x - extent->x, box->y - extent->y, box->z - extent->z},
        .size = {box->width, box->height, box->depth},
        .across_seams = window->across_seams && grid->setup.topology.kind != TOPOLOGY_DEAD_EDGES,
        .topology = grid->setup.topology,
    };
    int64_t words = (int64_t)(window_bytes(window, grid->planes) / sizeof(uint32_t));
    return launch(store, CAPTURE_CELLS, words, &job, error);
}

/* The window has `spots` from `spot`, and the grid has `cells` from `cell`. */
static spot_axis cut_axis(int64_t spot, int64_t spots, int64_t cell, int64_t cells, int zoom,
                          int most_piece_zoom) {
    spot_axis axis = {.spots = spots, .zoom = zoom, .piece_zoom = MIN(zoom, most_piece_zoom)};
    const int64_t side = INT64_C(1) << zoom, piece = INT64_C(1) << axis.piece_zoom;
    const int64_t first = MAX(spot, floor_div(cell, side));
    const int64_t end = MIN(spot + spots, ceil_div(cell + cells, side));
    if (first >= end)
        return axis;
    axis.first_spot = first - spot;
    axis.first_cell = first * side - cell;
    axis.first_offset = MAX(-axis.first_cell, 0) / piece * piece;
    const int64_t length = MIN((end - first) * side, cells - axis.first_cell);
    axis.pieces = ceil_div(length - axis.first_offset, piece);
    return axis;
}

static cw_status queue_spots(cuda_store *store, const window *window, gpu_address capture,
                             cw_error *error) {
    const cw_box *box = &window->box, *extent = &store->base.extent;
    const int zoom = window->zoom, dimensions = store->base.setup.rule->dimensions;
    spots_launch job = {
        describe(store),
        capture,
        {cut_axis(box->x, box->width, extent->x, extent->width, zoom, MOST_PIECE_ZOOM[0]),
         cut_axis(box->y, box->height, extent->y, extent->height, zoom, MOST_PIECE_ZOOM[1]),
         cut_axis(box->z, box->depth, extent->z, extent->depth, dimensions == 3 ? zoom : 0,
                  MOST_PIECE_ZOOM[2])},
        window_density(1, zoom, dimensions),
    };
    const int64_t pieces = job.axes[0].pieces * job.axes[1].pieces * job.axes[2].pieces;
    if (pieces == 0)
        return CW_OK;
    TRY(launch(store, COUNT_SPOTS, pieces, &job, error));
    return launch(store, WEIGH_SPOTS, box->width * box->height * box->depth, &job, error);
}

bool query_can_capture(const dense_grid *grid, const window *window) {
    return window->zoom * grid->setup.rule->dimensions < 32;
}

cw_status query_queue_capture(cuda_store *store, const window *window, gpu_address capture,
                              cw_error *error) {
    if (window_bytes(window, store->base.planes) == 0)
        return CW_OK;
    TRY(prepare(store, error));
    return (window->zoom ? queue_spots : queue_cells)(store, window, capture, error);
}

cell_stats query_read_stats(const dense_grid *grid, const device_tally *found) {
    if (!found->population)
        return (cell_stats){0};
    const uint64_t high = hash_multiply(hash_reduce(found->hash_high), UINT64_C(1) << 32);
    const unsigned *inverted = found->inverted_least, *end = found->end;
    const int64_t x = ~inverted[0], y = ~inverted[1], z = ~inverted[2];
    const cw_box *extent = &grid->extent;
    return (cell_stats){
        found->population,
        {extent->x + x, extent->y + y, extent->z + z, end[0] - x, end[1] - y, end[2] - z},
        hash_multiply(hash_add(hash_reduce(found->hash_low), high), grid->corner_hash)};
}

cw_status query_take_stats(dense_grid *grid, cell_stats *stats, progress *progress,
                           cw_error *error) {
    (void)progress;
    cuda_store *store = (cuda_store *)grid;
    device_tally found;
    TRY(prepare(store, error));
    TRY(gpu_clear(store->gpu, store->tally, sizeof found, error));
    TRY(query_queue_stats(store, store->tally, error));
    TRY(gpu_download(store->gpu, &found, store->tally, sizeof found, error));
    *stats = query_read_stats(grid, &found);
    return CW_OK;
}

/* Fills `sums` for the job's rows, as many at a time as the device's buffer holds. */
static cw_status sum_rows(cuda_store *store, rows_launch job, uint64_t *sums, cw_error *error) {
    const int64_t most = MIN(store->base.rows, MOST_ROWS_PER_LAUNCH), end = job.first + job.count;
    TRY(prepare(store, error));
    if (!store->row_sums)
        TRY(gpu_allocate(store->gpu, (size_t)most * sizeof *sums, &store->row_sums, error));
    const int64_t resident =
        (int64_t)store->query_kernels[SUM_ROWS].resident_blocks * QUERY_THREADS;
    job.grid = describe(store);
    job.sums = store->row_sums;
    for (; job.first < end; job.first += most) {
        job.count = MIN(end - job.first, most);
        TRY(launch(store, SUM_ROWS, MIN(job.count * WARP, resident), &job, error));
        TRY(gpu_download(store->gpu, sums + job.first, job.sums, (size_t)job.count * sizeof *sums,
                         error));
    }
    return CW_OK;
}

cw_status query_count_rows(dense_grid *grid, uint64_t *counts, cw_error *error) {
    return sum_rows((cuda_store *)grid, (rows_launch){.count = grid->rows}, counts, error);
}

cw_status query_hash_rows(dense_grid *grid, int64_t first, int64_t count, const row_cut *cut,
                          uint64_t *hashes, cw_error *error) {
    const rows_launch job = {.first = first,
                             .count = count,
                             .hashes = true,
                             .column = (int)cut->column,
                             .left_factor = cut->left_factor,
                             .right_factor = cut->right_factor};
    return sum_rows((cuda_store *)grid, job, hashes, error);
}
