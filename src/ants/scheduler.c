#include "ants/scheduler.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"

void scheduler_release(scheduler *self, int slot) {
    queued_job *job = scheduler_job(self, slot);
    if (job->state == JOB_RUNNING)
        job->state = JOB_JUDGED;
    if (self->workload->stop)
        self->workload->stop(self, slot);
    walkers_release(self->walkers, slot);
    self->jobs[slot] = NO_JOB;
    self->busy--;
}

static void prepare_slice(scheduler *self) {
    walkers *walkers = self->walkers;
    for (int slot = 0; slot < walkers->slot_count; slot++) {
        if (self->jobs[slot] == NO_JOB && self->busy < self->allowed &&
            (self->jobs[slot] = queue_take(&self->queue)) != NO_JOB) {
            walkers_start(walkers, slot, &scheduler_job(self, slot)->job);
            self->workload->start(self, slot);
            self->busy++;
        }
        uint64_t steps = self->jobs[slot] == NO_JOB ? 0 : self->workload->steps_allowed(self, slot);
        ant_slot *state = &walkers->slots[slot];
        state->steps_wanted = (unsigned)MIN(steps, walkers->slice);
        if (state->status == SLOT_STARVED)
            state->status = SLOT_WALKING;
    }
}

static void fail_to_fit(scheduler *self, int slot) {
    if (self->workload->take_over) {
        self->workload->take_over(self, slot);
    } else {
        cw_error cause;
        error_set(&cause,
                  "needs more than the whole pool of %" PRIu32
                  " tiles; allow more tiles or memory, or use a smaller board",
                  self->walkers->pool_tiles);
        scheduler_give_up(self, self->jobs[slot], &cause);
    }
    scheduler_release(self, slot);
}

/* Sends the newest jobs back to the queue. The oldest always keeps its board, so work gets on. */
static void requeue_newest(scheduler *self) {
    int wanted = MAX(1, self->busy / 8);
    for (int64_t number = self->queue.read - 1; wanted; number--) {
        if (queue_at(&self->queue, number)->state == JOB_RUNNING) {
            queue_put_back(&self->queue, number);
            wanted--;
        }
    }
    for (int slot = 0; slot < self->walkers->slot_count; slot++) {
        if (self->jobs[slot] != NO_JOB && scheduler_job(self, slot)->state == JOB_WAITING) {
            scheduler_release(self, slot);
            self->stats.requeues++;
        }
    }
}

static void share_out_pool(scheduler *self) {
    const walkers *walkers = self->walkers;
    int starved = -1;
    for (int slot = 0; slot < walkers->slot_count; slot++)
        if (self->jobs[slot] != NO_JOB && walkers->slots[slot].status == SLOT_STARVED)
            starved = slot;
    bool tiles_will_return =
        walkers->spent_count || (self->workload->is_judging && self->workload->is_judging(self));
    if (starved < 0) {
        if (tiles_will_return && walkers->tiles_in_use < walkers->pool_tiles / 2)
            self->allowed = MIN(self->allowed + self->allowed / 8 + 1, walkers->slot_count);
        return;
    }
    if (!tiles_will_return && self->busy == 1)
        fail_to_fit(self, starved);
    else if (!tiles_will_return)
        requeue_newest(self);
    self->allowed = MAX(1, self->busy);
}

static cw_status run_slice(scheduler *self, cw_error *error) {
    walkers *walkers = self->walkers;
    cw_ant_stats *stats = &self->stats;
    double start = clock_seconds();
    if (walkers->spent_count && self->workload->forget_boards)
        TRY(self->workload->forget_boards(self, error));
    TRY(walkers->backend->begin_slice(walkers, error));
    double begun = clock_seconds();
    if (self->workload->meanwhile)
        TRY(self->workload->meanwhile(self, error));
    double detecting = clock_seconds() - begun;
    TRY(walkers->backend->finish_slice(walkers, error));
    walkers->spent_count = 0;

    bool overlapped = walkers->backend->fetch_logs != NULL;
    stats->walk_seconds += clock_seconds() - start - (overlapped ? 0 : detecting);
    stats->detect_seconds += detecting;
    stats->peak_memory = MAX(stats->peak_memory, walkers_memory_in_use(walkers));
    return CW_OK;
}

/* In jobs, with the part of each running one that is done. */
static double work_done(const scheduler *self) {
    double done = (double)self->queue.delivered;
    for (int slot = 0; slot < self->walkers->slot_count; slot++) {
        const ant_slot *state = &self->walkers->slots[slot];
        if (self->jobs[slot] != NO_JOB && state->steps && !state->backward)
            done += (double)state->steps / (double)scheduler_job(self, slot)->job.max_steps;
    }
    return done;
}

static cw_status advance_queue(scheduler *self, cw_error *error) {
    self->queue.free_slots = self->allowed - self->busy;
    return queue_advance(&self->queue, error);
}

static cw_status run(scheduler *self, cw_error *error) {
    TRY(advance_queue(self, error));
    while (!queue_is_finished(&self->queue)) {
        TRY(trials_take_turn(&self->trials, &self->queue, self->allowed - self->busy,
                             self->walkers->threads, self->options, error));
        prepare_slice(self);
        TRY(run_slice(self, error));
        TRY(self->workload->review(self, error));
        TRY(advance_queue(self, error));
        share_out_pool(self);
        TRY(progress_report(&self->progress, work_done(self), error));
    }
    return CW_OK;
}

cw_status scheduler_run(scheduler *self, cw_error *error) {
    self->allowed = self->walkers->slot_count;
    if (!(self->jobs = malloc((size_t)self->allowed * sizeof *self->jobs)))
        return FAIL_MEMORY(error);
    for (int slot = 0; slot < self->allowed; slot++)
        self->jobs[slot] = NO_JOB;
    cw_status status = self->workload->create(self, error) ?: run(self, error);
    self->workload->destroy(self);
    free(self->jobs);
    return status;
}
