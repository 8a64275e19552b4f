/* The CPU back end: two buffers of interleaved rows (engine/dense/cpu/kernels.h), cut into bands
 * that the threads take through the pipeline. */
#include <stdatomic.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "engine/dense/cells.h"
#include "engine/dense/cost.h"
#include "engine/dense/cpu/pipeline.h"
#include "engine/dense/cpu/store.h"

/* With less than this each, threads spend more time meeting than they save. */
static const int64_t MIN_CELLS_PER_THREAD = 1 << 17;
static const int64_t MIN_ROWS_PER_THREAD = 16;
/* Keeps a task to a fraction of a second, so that a cancellation is soon noticed. */
static const int64_t MAX_UPDATES_PER_TASK = INT64_C(1) << 32;
static const int64_t MAX_PASSES_PER_JOB = 256;
/* Keeps the rows that a band computes twice to a small part. */
static const int64_t BAND_ROWS_PER_DEPTH = 20;
/* Spare bands let a fast thread go on while a slow one finishes. */
static const int64_t BANDS_PER_THREAD = 2;

/* Counts of this job's passes. */
typedef struct band_state {
    atomic_int done, handed_over;
} band_state;

typedef struct cpu_grid {
    cpu_store store;
    stepper stepper;
    pipeline pipeline;
    int threads;
    int64_t depth, bands;
    int64_t passes_per_job;
    band_state *states;

    char *rings; /* one per thread */
    size_t ring_bytes;
} cpu_grid;

/* Fits a chunk in the first-level cache and the ring in the second. */
static void plan(cpu_grid *grid) {
    const engine_setup *setup = &grid->store.base.setup;
    int64_t height = grid->store.base.rows;
    int64_t row_bytes = 8 * grid->stepper.row_words;
    /* In cell updates of Life. */
    int64_t row_work = 64 * grid->store.plane_words * grid->stepper.cost;
    int64_t chunk = cpu_cache_bytes(1) * 3 / 4 / row_bytes - 2;
    grid->pipeline.chunk = MAX(2, MIN(chunk, PIPELINE_MAX_CHUNK)) & ~1;
    grid->pipeline.prefetches = 2 * height * row_bytes > cpu_cache_bytes(2);

    int64_t threads =
        MIN(MIN(height, 1 << 20) * MIN(row_work, MIN_CELLS_PER_THREAD << 10) / MIN_CELLS_PER_THREAD,
            height / MIN_ROWS_PER_THREAD);
    /* A thread without a core would hold up its neighbours, so there are no more than cores. */
    threads = setup->band_rows ? MIN(height, pool_threads(setup->pool))
                               : MAX(1, MIN(threads, pool_threads_at_once(setup->pool)));
    grid->threads = (int)threads;

    int64_t fewest_bands = threads > 1 ? BANDS_PER_THREAD * threads : 1;
    int64_t depth = MAX(4, height / fewest_bands / PIPELINE_HANDOVER_ROWS_PER_DEPTH);
    if (threads == 1) /* one band, which computes `depth` more rows a generation if it wraps */
        depth =
            grid->store.layout.wraps ? MAX(4, height / BAND_ROWS_PER_DEPTH) : PIPELINE_MAX_DEPTH;
    depth = MIN(depth, MAX(cpu_cache_bytes(2) / 2 / row_bytes / 2, 4));
    while (depth > 1 && BAND_ROWS_PER_DEPTH * depth * depth * row_work > 4 * MAX_UPDATES_PER_TASK)
        depth /= 2;
    grid->depth =
        MIN(setup->depth ?: depth, topology_is_twisted(&setup->topology) ? 1 : PIPELINE_MAX_DEPTH);

    int64_t band_rows = MAX(MAX_UPDATES_PER_TASK / (row_work * grid->depth), 2);
    grid->bands = setup->band_rows ? ceil_div(height, setup->band_rows)
                                   : MIN(MAX(ceil_div(height, band_rows), fewest_bands), height);
    int64_t passes = 4 * MAX_UPDATES_PER_TASK * threads / grid->depth / row_work / height;
    grid->passes_per_job = MAX(1, MIN(passes, MAX_PASSES_PER_JOB));
}

static cw_status create(dense_grid *base, cw_error *error) {
    cpu_grid *grid = (cpu_grid *)base;
    cpu_store_plan(&grid->store);
    TRY(stepper_plan(&grid->stepper, &grid->store, error));
    grid->pipeline = (pipeline){.store = &grid->store, .stepper = &grid->stepper};
    plan(grid);
    grid->ring_bytes =
        (size_t)round_up((int64_t)pipeline_ring_bytes(&grid->pipeline, grid->depth), 4096);
    double other_bytes =
        (double)grid->ring_bytes * grid->threads +
        (double)(grid->stepper.mask_bytes + grid->stepper.table_bytes + grid->stepper.code_bytes);
    TRY(cpu_store_allocate(&grid->store, other_bytes, error));
    TRY(stepper_prepare(&grid->stepper, error));
    grid->rings = memory_map(grid->ring_bytes * (size_t)grid->threads);
    grid->states = calloc((size_t)grid->bands, sizeof *grid->states);
    return grid->rings && grid->states ? CW_OK : FAIL_MEMORY(error);
}

static void destroy(dense_grid *base) {
    cpu_grid *grid = (cpu_grid *)base;
    stepper_free(&grid->stepper);
    cpu_store_free(&grid->store);
    memory_unmap(grid->rings, grid->ring_bytes * (size_t)grid->threads);
    free(grid->states);
}

typedef struct passes {
    cpu_grid *grid;
    int64_t generations;
    cell_stats *stats; /* NULL, or for each thread those of all generations */
} passes;

/* Waits for the bands that this one reads, which are also those that read what it overwrites. */
static void await_neighbours(const cpu_grid *grid, int64_t band, int64_t pass) {
    int64_t reach = ceil_div(grid->depth, grid->store.base.rows / grid->bands);
    if (topology_is_twisted(&grid->store.base.setup.topology))
        reach = grid->bands / 2; /* its edges join anywhere */
    for (int64_t other = band - reach; other <= band + reach; other++)
        pool_await(&grid->states[floor_mod(other, grid->bands)].done, (int)pass);
}

/* A band takes rows only from one that was handed out before it, so nobody waits in a circle. */
static pipeline_band describe_band(const cpu_grid *grid, int64_t band, int64_t turn, int64_t pass) {
    const int64_t height = grid->store.base.rows, last = grid->bands - 1;
    pipeline_band made = {height * band / grid->bands, height * (band + 1) / grid->bands,
                          .stamp = (int)pass + 1};
    if (grid->depth == 1 || height / grid->bands < PIPELINE_HANDOVER_ROWS_PER_DEPTH * grid->depth)
        return made;
    const bool wraps = grid->store.layout.wraps;
    if (turn < last && (wraps || band > 0))
        made.gives_up = &grid->states[band].handed_over;
    if (turn > 0 && (wraps || band < last))
        made.takes_from_below = &grid->states[(band + 1) % grid->bands].handed_over;
    return made;
}

/* There is no barrier between passes, so one slow core does not hold up the rest. Each pass goes
 * upwards, and starts one band higher than the one before, so the bands that a task waits for are
 * those that were handed out longest ago. */
static cw_status step_band(void *context, int64_t task, int worker, cw_error *error) {
    (void)error;
    const passes *passes = context;
    cpu_grid *grid = passes->grid;
    int64_t pass = task / grid->bands, band = floor_mod(-1 - task - pass, grid->bands);
    if (grid->threads > 1)
        await_neighbours(grid, band, pass);
    const cpu_store *store = &grid->store;
    const struct pass step = {
        .generation = store->base.generation + (uint64_t)(pass * grid->depth),
        .depth = MIN(grid->depth, passes->generations - pass * grid->depth),
        .from = pass % 2 ? store->next : store->cells,
        .to = pass % 2 ? store->cells : store->next,
        .stats = passes->stats ? passes->stats + worker * passes->generations + pass * grid->depth
                               : NULL,
    };
    const pipeline_band rows = describe_band(grid, band, task % grid->bands, pass);
    pipeline_run(&grid->pipeline, &step, &rows,
                 (uint64_t *)(grid->rings + grid->ring_bytes * (size_t)worker));
    atomic_store_explicit(&grid->states[band].done, (int)pass + 1, memory_order_release);
    return CW_OK;
}

static cw_status run_passes(passes *passes, progress *progress, cw_error *error) {
    cpu_grid *grid = passes->grid;
    int64_t count = ceil_div(passes->generations, grid->depth);
    for (int64_t band = 0; band < grid->bands; band++)
        grid->states[band] = (band_state){0};
    pool_job job = {
        .task = step_band,
        .context = passes,
        .count = count * grid->bands,
        .max_threads = grid->threads,
        /* Only a lone pass can be abandoned: a second one overwrites the cells. */
        .progress = count == 1 ? progress : NULL,
        .done_by_job = (double)passes->generations,
    };
    TRY(pool_run(grid->store.base.setup.pool, &job, error));
    if (count % 2)
        cpu_store_swap(&grid->store);
    return CW_OK;
}

static cw_status advance(dense_grid *base, uint64_t wanted, uint64_t *taken, progress *progress,
                         cw_error *error) {
    cpu_grid *grid = (cpu_grid *)base;
    *taken = MIN(wanted, (uint64_t)(grid->depth * grid->passes_per_job));
    return run_passes(&(passes){grid, (int64_t)*taken, NULL}, progress, error);
}

static cw_status advance_counting(dense_grid *base, uint64_t wanted, uint64_t *taken,
                                  cell_stats *stats, progress *progress, cw_error *error) {
    cpu_grid *grid = (cpu_grid *)base;
    const int64_t most = MIN(grid->passes_per_job, DENSE_MOST_COUNTED / grid->depth);
    *taken = MIN(wanted, (uint64_t)(grid->depth * most));
    const size_t count = (size_t)*taken, threads = (size_t)grid->threads;
    cell_stats *parts = calloc(count * threads, sizeof *parts);
    if (!parts)
        return FAIL_MEMORY(error);
    const cw_status status = run_passes(&(passes){grid, (int64_t)count, parts}, progress, error);
    for (size_t i = 0; i < count; i++) {
        stats[i] = parts[i];
        for (size_t thread = 1; thread < threads; thread++)
            dense_add_stats(&stats[i], &parts[thread * count + i]);
    }
    free(parts);
    return status;
}

const dense_backend dense_cpu = {
    .grid_size = sizeof(cpu_grid),
    .runs = rule_code_runs,
    .create = create,
    .destroy = destroy,
    .advance = advance,
    .advance_counting = advance_counting,
    CPU_STORE_CALLS,
};
