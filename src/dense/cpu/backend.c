/* The CPU back end: two buffers of dealt rows (kernel/kernel.h), cut into bands that the threads
 * take through the pipeline. */
#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "dense/cpu/pipeline.h"
#include "dense/grid.h"

/* With less than this each, threads spend more time meeting than they save. */
static const int64_t MIN_CELLS_PER_THREAD = 1 << 17;
static const int64_t MIN_ROWS_PER_THREAD = 16;
/* Keeps a task to a fraction of a second, so that a cancellation is soon noticed. */
static const int64_t MAX_UPDATES_PER_TASK = INT64_C(1) << 32;
/* A band computes `depth` extra rows a generation on average, so it should be much taller. */
static const int64_t BAND_ROWS_PER_DEPTH = 32;

typedef struct cpu_grid {
    dense_grid base;
    pipeline pipeline;
    int threads;
    int64_t depth, bands;

    uint64_t *cells, *next;
    size_t buffer_bytes;
    char *rings; /* one per thread */
    size_t ring_bytes;
} cpu_grid;

/* Fits a chunk in the first-level cache and the ring in the second. */
static void plan(cpu_grid *grid) {
    const dense_setup *setup = &grid->base.setup;
    int64_t height = grid->pipeline.height;
    int64_t row_bytes = (int64_t)pipeline_row_bytes(&grid->pipeline), row_cells = 8 * row_bytes;
    int64_t chunk = cpu_cache_bytes(1) * 3 / 4 / row_bytes - 2;
    grid->pipeline.chunk = MAX(2, MIN(chunk, PIPELINE_MAX_CHUNK)) & ~1;

    int64_t threads = MIN(height * row_cells / MIN_CELLS_PER_THREAD, height / MIN_ROWS_PER_THREAD);
    threads = MAX(1, MIN(setup->band_rows ? height : threads, pool_threads(setup->pool)));
    grid->threads = (int)threads;

    int64_t depth = MAX(4, height / threads / BAND_ROWS_PER_DEPTH);
    if (threads == 1 && !grid->pipeline.layout.wraps)
        depth = PIPELINE_MAX_DEPTH; /* a lone band has no extra rows */
    depth = MIN(depth, MAX(cpu_cache_bytes(2) / 2 / row_bytes / 2, 4));
    while (depth > 1 && BAND_ROWS_PER_DEPTH * depth * depth * row_cells > 4 * MAX_UPDATES_PER_TASK)
        depth /= 2;
    grid->depth = MIN(setup->depth ? setup->depth : depth, PIPELINE_MAX_DEPTH);

    int64_t band_rows = MAX(MAX_UPDATES_PER_TASK / (row_cells * grid->depth), 2);
    grid->bands = setup->band_rows ? ceil_div(height, setup->band_rows)
                                   : MIN(round_up(ceil_div(height, band_rows), threads), height);
}

static cw_status create(dense_grid *base, cw_error *error) {
    cpu_grid *grid = (cpu_grid *)base;
    const dense_setup *setup = &base->setup;
    const kernels *kernels = kernels_for(setup->isa);
    grid->pipeline = (pipeline){
        .kernels = kernels,
        .step_rows = kernels_choose_step(kernels, &setup->rule),
        .rule = &setup->rule,
        .layout = row_layout_make(base->extent.width, kernels->lanes,
                                  setup->topology.kind == TOPOLOGY_TORUS),
        .height = base->extent.height,
    };
    plan(grid);
    grid->buffer_bytes = pipeline_row_bytes(&grid->pipeline) * (size_t)base->extent.height;
    grid->ring_bytes =
        (size_t)round_up((int64_t)pipeline_ring_bytes(&grid->pipeline, grid->depth), 4096);
    double bytes = 2 * (double)grid->buffer_bytes + (double)grid->ring_bytes * grid->threads;
    TRY(dense_check_memory(base, bytes, "this machine", memory_available(), error));
    grid->cells = memory_map(grid->buffer_bytes);
    grid->next = memory_map(grid->buffer_bytes);
    grid->rings = memory_map(grid->ring_bytes * (size_t)grid->threads);
    return grid->cells && grid->next && grid->rings ? CW_OK : FAIL_MEMORY(error);
}

static void destroy(dense_grid *base) {
    cpu_grid *grid = (cpu_grid *)base;
    memory_unmap(grid->cells, grid->buffer_bytes);
    memory_unmap(grid->next, grid->buffer_bytes);
    memory_unmap(grid->rings, grid->ring_bytes * (size_t)grid->threads);
}

static uint64_t *row_at(const cpu_grid *grid, int64_t y) {
    return grid->cells + y * grid->pipeline.layout.vectors * grid->pipeline.layout.lanes;
}

static cw_status read_rows(dense_grid *base, int64_t first, int64_t count, uint64_t *rows,
                           cw_error *error) {
    (void)error;
    const cpu_grid *grid = (cpu_grid *)base;
    for (int64_t i = 0; i < count; i++)
        row_gather(&grid->pipeline.layout, row_at(grid, first + i), rows + i * base->row_words);
    return CW_OK;
}

static cw_status write_rows(dense_grid *base, int64_t first, int64_t count, const uint64_t *rows,
                            cw_error *error) {
    (void)error;
    const cpu_grid *grid = (cpu_grid *)base;
    for (int64_t i = 0; i < count; i++)
        row_deal(&grid->pipeline.layout, rows + i * base->row_words, row_at(grid, first + i));
    return CW_OK;
}

typedef struct pass {
    const cpu_grid *grid;
    int64_t depth;
} pass;

static cw_status step_band(void *context, int64_t band, int worker, cw_error *error) {
    (void)error;
    const pass *pass = context;
    const cpu_grid *grid = pass->grid;
    int64_t height = grid->pipeline.height;
    pipeline_run(&grid->pipeline, pass->depth, height * band / grid->bands,
                 height * (band + 1) / grid->bands, grid->cells, grid->next,
                 (uint64_t *)(grid->rings + grid->ring_bytes * (size_t)worker));
    return CW_OK;
}

static cw_status advance(dense_grid *base, uint64_t wanted, uint64_t *taken, progress *progress,
                         double done, cw_error *error) {
    cpu_grid *grid = (cpu_grid *)base;
    *taken = MIN(wanted, (uint64_t)grid->depth);
    pool_job job = {
        .task = step_band,
        .context = &(pass){grid, (int64_t)*taken},
        .count = grid->bands,
        .max_threads = grid->threads,
        .progress = grid->bands > grid->threads ? progress : NULL,
        .done_before = done,
        .done_by_job = (double)*taken,
    };
    TRY(pool_run(base->setup.pool, &job, error));
    uint64_t *old = grid->cells;
    grid->cells = grid->next;
    grid->next = old;
    return CW_OK;
}

const dense_backend dense_cpu = {
    sizeof(cpu_grid), create, destroy, read_rows, write_rows, advance,
};
