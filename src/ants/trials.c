#include "ants/trials.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"

enum {
    JOBS_AT_A_TIME = 16,
    MOST_SPARE_JOBS = 128, /* for each thread */
    MEMORY_SHARE = 16,     /* they take at most one part in so many of max_memory */
};

static const double TURN_SECONDS = 0.05;

typedef struct turn {
    const trials *trials;
    const job_queue *queue;
    const cw_ant_options *options;
    double ends;
    atomic_int_fast64_t next, wanted, done, judged;
} turn;

double trials_open(trials *self, job_queue *queue, const pool *threads,
                   const cw_ant_options *options) {
    if (!self->trial)
        return 0;
    const uint64_t cap = options->max_memory ?: UINT64_MAX;
    const size_t count =
        MIN((uint64_t)pool_threads(threads), cap / MEMORY_SHARE / self->space_bytes);
    if (!count || !(self->spaces = calloc(count, self->space_bytes)))
        return 0;
    self->threads = (int)count;
    queue->untried = queue->read;
    queue->has_trials = true;
    return (double)(count * self->space_bytes) / (double)cap;
}

static cw_status try_jobs(void *context, int64_t index, int worker, cw_error *error) {
    (void)worker, (void)error;
    turn *self = context;
    void *space = self->trials->spaces + (size_t)index * self->trials->space_bytes;
    const int64_t end = self->queue->read;
    do {
        const int64_t first = atomic_fetch_add(&self->next, JOBS_AT_A_TIME);
        int64_t counts[JOB_DONE + 1] = {0};
        for (int64_t number = first; number < MIN(first + JOBS_AT_A_TIME, end); number++) {
            queued_job *job = queue_at(self->queue, number);
            job->state = self->trials->trial(space, job, self->options);
            job->skips_slots = job->state == JOB_JUDGED;
            counts[job->state]++;
        }
        self->wanted -= counts[JOB_WAITING];
        self->judged += counts[JOB_JUDGED];
        self->done += counts[JOB_DONE];
    } while (self->next < end && self->wanted > 0 && clock_seconds() < self->ends);
    return CW_OK;
}

cw_status trials_take_turn(trials *self, job_queue *queue, int64_t wanted, pool *threads,
                           const cw_ant_options *options, cw_error *error) {
    const int64_t first = queue->read - queue->untried, ready = queue->waiting - queue->untried;
    queue->spare = 0;
    if (!queue->untried || ready >= wanted)
        return CW_OK;
    turn turn = {self, queue, options, clock_seconds() + TURN_SECONDS, first, wanted - ready, 0, 0};
    pool_job job = {.task = try_jobs,
                    .context = &turn,
                    .count = MIN(self->threads, ceil_div(queue->untried, JOBS_AT_A_TIME))};
    TRY(pool_run(threads, &job, error));
    const int64_t tried = MIN(turn.next - first, queue->untried);
    queue->untried -= tried;
    queue->waiting -= turn.done + turn.judged;
    self->failed += tried - turn.done;
    /* A paced queue reads ahead only while its jobs are short, so that it hoards few long ones. */
    if (turn.done + turn.judged == tried)
        queue->spare = MIN(2 * tried - 1, (int64_t)MOST_SPARE_JOBS * self->threads);
    return CW_OK;
}
