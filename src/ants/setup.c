/* Starting a workload: its options, its queue, and the choice of a device. */
#include "ants/scheduler.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/sized.h"
#include "gpu/card.h"

enum {
    MAX_GRID = 1 << 17,
    MAX_SLOTS = 1 << 20,
    MAX_SLICE = 1 << 30,
    /* Enough for short jobs to keep a GPU's slots full while a long one holds up the results. */
    QUEUED_JOBS = 1 << 16,
    LEAST_QUEUED_JOBS = 16,
    MOST_FIRST_TRIALS = 1000, /* so many failures are work enough for any GPU */
};

static const double QUEUE_SHARE = 1.0 / 16; /* of max_memory */

/* Rough rates, for CW_DEVICE_AUTO. A GPU has many slots, but each is slow. */
static const double CPU_STEPS_PER_THREAD_SECOND = 6e8;
static const double CYCLES_PER_STEP_ALONE = 60, CYCLES_PER_STEP_CROWDED = 130;
/* Shared memory sets how many it holds: 6,336 on an H200, and 360 on an RTX 2060. */
static const int SLOTS_PER_BLOCK = 4, SHARED_BYTES_PER_BLOCK = 19000;

static double slots_of(const gpu_card *card) {
    const int blocks = MAX(1, card->limits.shared_per_block / SHARED_BYTES_PER_BLOCK);
    return card->limits.multiprocessors * blocks * SLOTS_PER_BLOCK;
}

static double seconds_on_gpu(int index, double steps, double longest) {
    const gpu_card card = gpu_card_recall(index);
    const double cycles =
        MAX(steps / slots_of(&card) * CYCLES_PER_STEP_CROWDED, longest * CYCLES_PER_STEP_ALONE);
    return card.start_seconds + cycles / card.limits.clock_hz;
}

/* A card that has not been seen is taken to be fast, so it is judged again once it has. */
static bool gpu_would_win(int index, double steps, double longest, double on_cpu) {
    return seconds_on_gpu(index, steps, longest) < on_cpu && gpu_check(index, NULL) == CW_OK &&
           seconds_on_gpu(index, steps, longest) < on_cpu;
}

void cw_ant_options_init(cw_ant_options *options, size_t struct_size) {
    sized_init(options, struct_size, &(cw_ant_options){.grid = 8192}, sizeof *options);
}

void cw_ant_stats_init(cw_ant_stats *stats, size_t struct_size) {
    sized_init(stats, struct_size, &(cw_ant_stats){0}, sizeof *stats);
}

cw_status ant_options_read(const cw_ant_options *given, cw_ant_options *options, cw_error *error) {
    cw_ant_options_init(options, sizeof *options);
    TRY(sized_read(options, given, error));
    if (options->grid < 1 || options->grid > MAX_GRID)
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "a board of %" PRId64 " cells a side: it must be from 1 to %d", options->grid,
                    MAX_GRID);
    if (options->lanes < 0 || options->lanes > MAX_SLOTS || options->slice > MAX_SLICE)
        return FAIL(error, CW_ERROR_ARGUMENT, "the limits are 2^20 lanes and 2^30 steps a slice");
    if ((unsigned)options->device > CW_DEVICE_CUDA)
        return FAIL(error, CW_ERROR_ARGUMENT, "unknown device in the options");
    if (options->reference && options->device == CW_DEVICE_CUDA)
        return FAIL(error, CW_ERROR_ARGUMENT, "the reference walker runs on the CPU only");
    return CW_OK;
}

void scheduler_give_up(scheduler *self, int64_t number, const cw_error *cause) {
    queued_job *job = queue_at(&self->queue, number);
    self->workload->give_up(job);
    job->steps = 0;
    job->state = JOB_DONE;
    if (self->given_up++ && self->oldest_given_up < number)
        return;
    char name[ANT_JOB_NAME_SIZE];
    self->oldest_given_up = number;
    error_set(&self->cause, "%s: %s", ant_job_name(&job->job, job->number, name), cause->message);
}

static cw_status run_by_reference(scheduler *self, cw_error *error) {
    for (int64_t number; (number = queue_take(&self->queue)) >= 0;) {
        queued_job *queued = queue_at(&self->queue, number);
        TRY(progress_report(&self->progress, (double)number, error));
        cw_error cause;
        cw_status status =
            self->workload->by_reference(queued, self->options, &self->progress, &cause);
        if (status == CW_ERROR_MEMORY)
            scheduler_give_up(self, number, &cause);
        else if (status != CW_OK)
            return FAIL(error, status, "%s", cause.message);
        queued->state = JOB_DONE;
        TRY(queue_advance(&self->queue, error));
    }
    return CW_OK;
}

/* Puts off the choice of a device while trials end every job, and then until they have sifted the
 * queue or left enough to fill a GPU. */
static cw_status run_first_trials(scheduler *self, pool *threads, cw_error *error) {
    job_queue *queue = &self->queue;
    trials *trials = &self->trials;
    const gpu_card card = gpu_card_recall(self->options->device_index);
    const int64_t enough = (int64_t)MIN(slots_of(&card), MOST_FIRST_TRIALS);
    while (trials->threads && !queue_is_finished(queue) &&
           (!trials->failed || (queue->untried && trials->failed < enough))) {
        TRY(trials_take_turn(trials, queue, enough, threads, self->options, error));
        TRY(queue_advance(queue, error));
        TRY(progress_report(&self->progress, (double)queue->delivered, error));
    }
    return CW_OK;
}

/* Judges from the jobs that are in the queue. */
static cw_status create_walkers(const scheduler *self, pool *threads, walkers **walkers,
                                cw_error *error) {
    const job_queue *queue = &self->queue;
    const cw_ant_options *options = self->options;
    double steps = 0;
    uint64_t longest = 0;
    for (int64_t number = queue->delivered; number < queue->read; number++) {
        if (queue_at(queue, number)->state != JOB_WAITING)
            continue;
        steps += (double)queue_at(queue, number)->job.max_steps;
        longest = MAX(longest, queue_at(queue, number)->job.max_steps);
    }
    /* Jobs too many to count would have filled a queue that is not paced. */
    uint64_t planned = options->planned_jobs ?: queue->exhausted ? 0 : (uint64_t)queue->capacity;
    const double held = (double)(queue->read - queue->delivered);
    if ((double)planned > (double)queue->read && held > 0)
        steps *= ((double)planned - (double)queue->delivered) / held;
    walkers_setup setup = {options,
                           threads,
                           queue->read,
                           queue->exhausted ? longest : UINT64_MAX,
                           self->workload->extra_slot_bytes,
                           self->workload->extra_tile_bytes,
                           .host_sharers = 1,
                           .gpu_sharers = 1,
                           .others_share = 1 - self->slots_share};
    if (queue->client.pacer && !queue->exhausted)
        setup.most_jobs =
            (int64_t)MIN(options->planned_jobs ?: UINT64_MAX, (uint64_t)queue->capacity);
    if (queue->client.pacer && !options->max_memory) {
        setup.host_sharers = queue->client.pacer->host_sharers;
        setup.gpu_sharers = queue->client.pacer->gpu_sharers;
    }

    double on_cpu = steps / CPU_STEPS_PER_THREAD_SECOND / pool_threads_at_once(threads);
    if (options->device == CW_DEVICE_CUDA)
        return walkers_create(&walkers_cuda, &setup, walkers, error);
    if (options->device == CW_DEVICE_AUTO &&
        gpu_would_win(options->device_index, steps, (double)longest, on_cpu) &&
        walkers_create(&walkers_cuda, &setup, walkers, NULL) == CW_OK)
        return CW_OK;
    return walkers_create(&walkers_cpu, &setup, walkers, error);
}

static cw_status run_in_slots(scheduler *self, pool *threads, cw_error *error) {
    const cw_ant_options *options = self->options;
    cw_ant_stats *stats = &self->stats;
    double start = clock_seconds();
    cw_status status = create_walkers(self, threads, &self->walkers, error);
    stats->start_seconds = clock_seconds() - start;
    if (status == CW_OK) {
        if (self->walkers->backend == &walkers_cuda)
            snprintf(stats->device, sizeof stats->device, "cuda:%d", options->device_index);
        stats->lanes = self->walkers->slot_count;
        stats->pool_tiles = self->walkers->pool_tiles;
        status = scheduler_run(self, error);
    }
    walkers_destroy(self->walkers);
    return status;
}

static cw_status run_on_threads(scheduler *self, cw_error *error) {
    pool *threads;
    TRY(pool_create(self->options->threads, &threads, error));
    self->trials = (trials){self->workload->trial, self->workload->trial_bytes, .threads = 0};
    self->slots_share *=
        1 - trials_open(&self->trials, &self->queue, threads, self->options) / (1 - QUEUE_SHARE);
    cw_status status =
        self->options->device == CW_DEVICE_AUTO ? run_first_trials(self, threads, error) : CW_OK;
    if (status == CW_OK && !(self->queue.delivered && queue_is_finished(&self->queue)))
        status = run_in_slots(self, threads, error);
    free(self->trials.spaces);
    pool_destroy(threads);
    return status;
}

static int64_t queue_capacity(const workload *workload, const cw_ant_options *options) {
    if (options->reference)
        return LEAST_QUEUED_JOBS;
    const size_t job_bytes =
        sizeof(queued_job) + workload->result_size + workload->extra_job_bytes + sizeof(int64_t);
    const double affordable =
        QUEUE_SHARE * (double)(options->max_memory ?: UINT64_MAX) / (double)job_bytes;
    const int64_t least = MAX(LEAST_QUEUED_JOBS, INT64_C(2) * options->lanes);
    return MAX((int64_t)MIN(affordable, QUEUED_JOBS), least);
}

static cw_status fail_for_given_up(const scheduler *self, cw_error *error) {
    if (self->given_up == 1)
        return FAIL(error, CW_ERROR_MEMORY, "%s", self->cause.message);
    return FAIL(error, CW_ERROR_MEMORY, "%" PRId64 " jobs did not fit; the first is %s",
                self->given_up, self->cause.message);
}

cw_status workload_run(const workload *workload, ant_client client, bool with_provers,
                       const cw_ant_options *options, cw_error *error) {
    double start = clock_seconds();
    scheduler *self = calloc(1, workload->size);
    if (!self)
        return FAIL_MEMORY(error);
    *self = (scheduler){
        workload,
        options,
        .queue = {client, workload->admit, workload->result_size},
        .stats = {sizeof self->stats, .device = "cpu", .lanes = 1},
        .progress = {.callback = options->progress, .user = options->progress_user},
        .slots_share = (1 - QUEUE_SHARE) / (with_provers ? 2 : 1),
    };
    progress_begin(&self->progress, workload->activity, "jobs", (double)options->planned_jobs);
    cw_status status = queue_open(&self->queue, queue_capacity(workload, options), error)
        ?: (options->reference ? run_by_reference : run_on_threads)(self, error)
        ?: self->given_up ? fail_for_given_up(self, error) : CW_OK;
    queue_close(&self->queue);

    self->stats.jobs = (uint64_t)self->queue.delivered;
    self->stats.steps = self->queue.steps_delivered;
    self->stats.total_seconds = clock_seconds() - start;
    if (options->stats)
        sized_copy(options->stats, &self->stats);
    free(self);
    return status;
}
