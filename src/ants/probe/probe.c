/* The probe as a workload: slots walk no further than their logs hold, and a replay follows. */
#include <inttypes.h>
#include <stdlib.h>

#include "ants/probe/growth.h"
#include "ants/probe/replay.h"
#include "ants/scheduler.h"
#include "base/error.h"
#include "base/numbers.h"

enum {
    /* An ant escapes this far inside the grid's edge. */
    ESCAPE_MARGIN = 2,
    LEAST_GRID = 2 * (ESCAPE_MARGIN + 1),
};

typedef struct probe {
    scheduler base;
    replayer *replayer;
    uint64_t *replayed; /* steps of each slot */
    replay_task *tasks;
} probe;

static cw_status admit(ant_job *job, cw_error *error) {
    if (job->rule.lattice != CW_ANT_SQUARE)
        return FAIL(error, CW_ERROR_ARGUMENT, "a probe measures only on the square lattice");
    if (job->max_steps >= window_end(1) && (job->max_steps & (job->max_steps - 1)) == 0)
        return CW_OK;
    return FAIL(error, CW_ERROR_ARGUMENT,
                "a probe's steps must be a power of two from 512 up, not %" PRIu64, job->max_steps);
}

static cw_status create(scheduler *base, cw_error *error) {
    probe *self = (probe *)base;
    self->replayed = calloc((size_t)base->walkers->slot_count, sizeof *self->replayed);
    self->tasks = calloc((size_t)base->walkers->slot_count, sizeof *self->tasks);
    if (!self->replayed || !self->tasks)
        return FAIL_MEMORY(error);
    return replayer_create(base->walkers, &self->replayer, error);
}

static void destroy(scheduler *base) {
    probe *self = (probe *)base;
    for (int64_t number = base->queue.delivered; number < base->queue.read; number++)
        if (queue_at(&base->queue, number)->state == JOB_DONE)
            growth_free(queue_at(&base->queue, number)->result);
    replayer_destroy(self->replayer);
    free(self->replayed);
    free(self->tasks);
}

static void start(scheduler *base, int slot) {
    ((probe *)base)->replayed[slot] = 0;
}

static uint64_t steps_allowed(const scheduler *base, int slot) {
    uint64_t log_is_full = ((const probe *)base)->replayed[slot] + LOG_MOVES;
    return MIN(scheduler_job(base, slot)->job.max_steps, log_is_full) -
           base->walkers->slots[slot].steps;
}

static cw_status forget_boards(scheduler *base, cw_error *error) {
    replayer *replayer = ((probe *)base)->replayer;
    return replayer->backend->forget_spent(replayer, error);
}

static cw_status replay_slots(probe *self, cw_error *error) {
    const walkers *walkers = self->base.walkers;
    int count = 0;
    for (int slot = 0; slot < walkers->slot_count; slot++) {
        const ant_slot *state = &walkers->slots[slot];
        uint64_t to = steps_on_board(state->steps, state->status == SLOT_ESCAPED);
        to -= to % REPLAY_UNIT;
        if (self->base.jobs[slot] == NO_JOB || to <= self->replayed[slot])
            continue;
        self->tasks[count++] =
            (replay_task){self->replayed[slot], to, slot, state->general != 0, state->box};
        self->replayed[slot] = to;
    }
    replayer *replayer = self->replayer;
    return count ? replayer->backend->replay(replayer, self->tasks, count, error) : CW_OK;
}

static bool has_ended(const scheduler *base, int slot) {
    const ant_slot *state = &base->walkers->slots[slot];
    return base->jobs[slot] != NO_JOB && (state->status == SLOT_ESCAPED ||
                                          state->steps == scheduler_job(base, slot)->job.max_steps);
}

static cw_status finish_slots(probe *self, int first, int count, cw_error *error) {
    scheduler *base = &self->base;
    replayer *replayer = self->replayer;
    if (replayer->backend->fetch_records)
        TRY(replayer->backend->fetch_records(replayer, first, count, error));
    for (int slot = first; slot < first + count; slot++) {
        const ant_slot *state = &base->walkers->slots[slot];
        queued_job *job = scheduler_job(base, slot);
        TRY(growth_make(job, replayer->records[slot].windows, state->steps,
                        state->status == SLOT_ESCAPED, error));
        scheduler_release(base, slot);
        job->state = JOB_DONE;
    }
    return CW_OK;
}

static cw_status review(scheduler *base, cw_error *error) {
    probe *self = (probe *)base;
    double begun = clock_seconds();
    TRY(replay_slots(self, error));
    for (int first = 0, end; first < base->walkers->slot_count; first = end + 1) {
        for (end = first; end < base->walkers->slot_count && has_ended(base, end);)
            end++;
        if (end > first)
            TRY(finish_slots(self, first, end - first, error));
    }
    base->stats.detect_seconds += clock_seconds() - begun;
    return CW_OK;
}

static void give_up(queued_job *job) {
    *(cw_ant_growth *)job->result = (cw_ant_growth){sizeof(cw_ant_growth), .out_of_memory = true};
}

static const workload probe_workload = {
    .activity = "probing",
    .size = sizeof(probe),
    .result_size = sizeof(cw_ant_growth),
    .extra_job_bytes = MOST_WINDOWS * (sizeof(cw_ant_window) + sizeof(cw_ant_window *)),
    .extra_slot_bytes = sizeof(slot_record) + sizeof(replay_task) + sizeof(spent_board),
    .extra_tile_bytes = TILE_BITBOARDS * sizeof(bitboard),
    .admit = admit,
    .by_reference = probe_by_reference,
    .give_up = give_up,
    .create = create,
    .destroy = destroy,
    .start = start,
    .steps_allowed = steps_allowed,
    .forget_boards = forget_boards,
    .review = review,
};

cw_status probe_paced(const pacer *pacer, cw_ant_job_fn next_job, cw_ant_growth_fn take_growth,
                      void *user, const cw_ant_options *given, cw_error *error) {
    cw_ant_options options;
    TRY(ant_options_read(given, &options, error));
    if (options.grid < LEAST_GRID)
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "a board of %" PRId64 " cells a side: a probe needs at least %d", options.grid,
                    LEAST_GRID);
    /* The board that the ant escapes by leaving. */
    options.grid = 2 * (options.grid / 2 - ESCAPE_MARGIN) - 1;
    const ant_client client = {pacer, next_job, user, .take_growth = take_growth};
    return workload_run(&probe_workload, client, false, &options, error);
}

cw_status cw_ants_probe_stream(cw_ant_job_fn next_job, cw_ant_growth_fn take_growth, void *user,
                               const cw_ant_options *given, cw_error *error) {
    return probe_paced(NULL, next_job, take_growth, user, given, error);
}
