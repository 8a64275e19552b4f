/* The public sweep calls: options, and the choice of who walks. */
#include <inttypes.h>
#include <stdio.h>

#include "ants/reference.h"
#include "ants/scheduler.h"
#include "base/error.h"
#include "base/numbers.h"
#include "base/sized.h"

enum {
    MAX_GRID = 1 << 17,
    MAX_LANES = 1 << 20,
    MAX_SLICE = 1 << 30,
    /* Enough for short jobs to keep a GPU's lanes full while a long one holds up the results. */
    QUEUED_JOBS = 1 << 16,
};

/* Rough rates, for CW_DEVICE_AUTO. A GPU has many lanes, but each is slow. */
static const double CPU_STEPS_PER_THREAD_SECOND = 6e8;
static const double CUDA_STEPS_PER_LANE_SECOND = 3e7;
static const double CUDA_LANES = 1000;
static const double CUDA_START_SECONDS = 0.5;

void cw_ant_options_init(cw_ant_options *options, size_t struct_size) {
    sized_init(options, struct_size, &(cw_ant_options){.grid = 8192}, sizeof *options);
}

void cw_ant_stats_init(cw_ant_stats *stats, size_t struct_size) {
    sized_init(stats, struct_size, &(cw_ant_stats){0}, sizeof *stats);
}

static cw_status read_options(const cw_ant_options *given, cw_ant_options *options,
                              cw_error *error) {
    cw_ant_options_init(options, sizeof *options);
    TRY(sized_read(options, given, error));
    if (options->grid < 1 || options->grid > MAX_GRID)
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "a board of %" PRId64 " cells a side: it must be from 1 to %d", options->grid,
                    MAX_GRID);
    if (options->lanes < 0 || options->lanes > MAX_LANES || options->slice > MAX_SLICE)
        return FAIL(error, CW_ERROR_ARGUMENT, "the limits are 2^20 lanes and 2^30 steps a slice");
    if ((unsigned)options->device > CW_DEVICE_CUDA)
        return FAIL(error, CW_ERROR_ARGUMENT, "unknown device in the options");
    if (options->reference && options->device == CW_DEVICE_CUDA)
        return FAIL(error, CW_ERROR_ARGUMENT, "the reference walker runs on the CPU only");
    return CW_OK;
}

static cw_status sweep_by_reference(job_queue *queue, const cw_ant_options *options,
                                    progress *progress, cw_error *error) {
    for (int64_t number; (number = queue_take(queue)) >= 0;) {
        queued_job *queued = queue_at(queue, number);
        TRY(ant_walk_reference(&queued->job, options, &queued->result, progress, (double)number,
                               error));
        queued->state = JOB_DONE;
        TRY(queue_advance(queue, error));
    }
    return CW_OK;
}

/* Judges from the jobs that the queue has read so far. */
static cw_status create_walkers(const job_queue *queue, const cw_ant_options *options,
                                pool *threads, walkers **walkers, cw_error *error) {
    double steps = 0;
    uint64_t longest = 0;
    for (int64_t number = 0; number < queue->read; number++) {
        steps += (double)queue_at(queue, number)->job.max_steps;
        longest = MAX(longest, queue_at(queue, number)->job.max_steps);
    }
    if ((double)options->planned_jobs > (double)queue->read && queue->read)
        steps *= (double)options->planned_jobs / (double)queue->read;
    walkers_setup setup = {options, threads, queue->read, queue->exhausted ? longest : UINT64_MAX};

    double on_cpu = steps / CPU_STEPS_PER_THREAD_SECOND / pool_threads(threads);
    double on_gpu =
        CUDA_START_SECONDS + MAX(steps / CUDA_LANES, (double)longest) / CUDA_STEPS_PER_LANE_SECOND;
    if (options->device == CW_DEVICE_CUDA)
        return walkers_create(&walkers_cuda, &setup, walkers, error);
    if (options->device == CW_DEVICE_AUTO && on_gpu < on_cpu &&
        walkers_create(&walkers_cuda, &setup, walkers, NULL) == CW_OK)
        return CW_OK;
    return walkers_create(&walkers_cpu, &setup, walkers, error);
}

static cw_status sweep_in_lanes(job_queue *queue, const cw_ant_options *options,
                                cw_ant_stats *stats, progress *progress, cw_error *error) {
    double start = clock_seconds();
    pool *threads;
    TRY(pool_create(options->threads, &threads, error));
    walkers *walkers;
    cw_status status = create_walkers(queue, options, threads, &walkers, error);
    stats->start_seconds = clock_seconds() - start;
    if (status == CW_OK) {
        if (walkers->backend == &walkers_cuda)
            snprintf(stats->device, sizeof stats->device, "cuda:%d", options->device_index);
        stats->lanes = walkers->lane_count;
        stats->pool_tiles = walkers->pool_tiles;
        status = scheduler_run(queue, walkers, stats, progress, error);
    }
    walkers_destroy(walkers);
    pool_destroy(threads);
    return status;
}

cw_status cw_ants_sweep_stream(cw_ant_job_fn next_job, cw_ant_result_fn take_result, void *user,
                               const cw_ant_options *given, cw_error *error) {
    double start = clock_seconds();
    cw_ant_options options;
    TRY(read_options(given, &options, error));
    progress progress = {.callback = options.progress, .user = options.progress_user};
    progress_begin(&progress, "sweeping", "jobs", (double)options.planned_jobs);
    cw_ant_stats stats = {.struct_size = sizeof stats, .device = "cpu", .lanes = 1};

    job_queue queue = {.next_job = next_job, .take_result = take_result, .user = user};
    cw_status status = queue_open(&queue, MAX(QUEUED_JOBS, INT64_C(2) * options.lanes), error);
    if (status == CW_OK)
        status = options.reference ? sweep_by_reference(&queue, &options, &progress, error)
                                   : sweep_in_lanes(&queue, &options, &stats, &progress, error);
    queue_close(&queue);

    stats.jobs = (uint64_t)queue.delivered;
    stats.steps = queue.steps_delivered;
    stats.total_seconds = clock_seconds() - start;
    if (options.stats)
        sized_copy(options.stats, &stats);
    return status;
}

/* The callers' arrays, whose elements are as large as their first says. */
typedef struct arrays {
    const cw_ant_job *jobs;
    cw_ant_result *results;
    size_t count, jobs_read, results_written;
} arrays;

static const cw_ant_job *job_at(const arrays *arrays, size_t index) {
    return (const cw_ant_job *)((const char *)arrays->jobs + index * arrays->jobs->struct_size);
}

static bool next_of_array(void *user, cw_ant_job *job) {
    arrays *arrays = user;
    if (arrays->jobs_read == arrays->count)
        return false;
    sized_copy(job, job_at(arrays, arrays->jobs_read++));
    return true;
}

static bool store_in_array(void *user, const cw_ant_job *job, const cw_ant_result *result) {
    (void)job;
    arrays *arrays = user;
    size_t size = arrays->results->struct_size;
    sized_init((char *)arrays->results + size * arrays->results_written++, size, result,
               sizeof *result);
    return true;
}

cw_status cw_ants_sweep(const cw_ant_job *jobs, size_t count, const cw_ant_options *given,
                        cw_ant_result *results, cw_error *error) {
    cw_ant_options options;
    TRY(read_options(given, &options, error));
    options.planned_jobs = count;
    if (count && !results->struct_size)
        return FAIL(error, CW_ERROR_ARGUMENT, "the first result needs its _init call");
    arrays arrays = {.jobs = jobs, .results = results, .count = count};
    for (size_t i = 0; i < count; i++) {
        cw_status status = cw_ant_job_check(job_at(&arrays, i), error);
        if (status != CW_OK) {
            error_prefix(error, "job %zu: ", i + 1);
            return status;
        }
    }
    return cw_ants_sweep_stream(next_of_array, store_in_array, &arrays, &options, error);
}
