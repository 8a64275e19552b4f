#include "ants/sweep/sweep.h"

#include <stdlib.h>

#include "ants/prove/provers.h"
#include "ants/sweep/check.h"
#include "ants/sweep/head_start.h"
#include "ants/sweep/logs.h"
#include "base/error.h"

/* Of a slice on a GPU. The rest is a margin, so that the GPU never waits for the checks. */
static const double CHECKING_PART = 0.6;
static const size_t TOUCHED_AT_A_TIME = 1 << 25, PAGE_ENTRIES = 2048; /* of the logs */

typedef enum slot_use {
    USE_WALKING,
    USE_HELD, /* escaped, and being judged */
    USE_REWINDING,
    USE_REPLAYING,
    USE_RETURNING, /* rewinding further, to give the check a head start */
} slot_use;

typedef struct assignment {
    slot_use use;
    uint64_t searched; /* a rewinding or replaying slot's steps that have been read */
    onset_search search;
} assignment;

/* A log to read, with its slot as it then stood. */
typedef struct reading {
    int slot;
    slot_use use;
    ant_slot state;
    queued_job *job;
    uint64_t from;
    bool was_last; /* the job needs its slot no more */
} reading;

typedef struct sweep {
    scheduler base;
    assignment *assignments; /* one per slot */
    reading *readings;       /* at most one per slot, in the slots' order */
    int reading_count;
    size_t entries_touched;
    provers checkers;
    memory_budget head_starts;
} sweep;

static void give_up(queued_job *job) {
    *(cw_ant_result *)job->result = (cw_ant_result){sizeof(cw_ant_result), job->job.rule.colours,
                                                    .onset = -1, .out_of_memory = true};
}

static cw_status create(scheduler *base, cw_error *error) {
    sweep *self = (sweep *)base;
    self->assignments = calloc((size_t)base->walkers->slot_count, sizeof(assignment));
    self->readings = calloc((size_t)base->walkers->slot_count, sizeof(reading));
    if (!self->assignments || !self->readings)
        return FAIL_MEMORY(error);
    TRY(provers_open(&self->checkers, &guess_checker, base, error));
    /* They only save time, so they take nothing from a cap that the user set. */
    self->head_starts.cap = base->options->max_memory ? 0 : self->checkers.memory.cap / 8;
    return CW_OK;
}

static void destroy(scheduler *base) {
    for (int64_t number = base->queue.delivered; number < base->queue.read; number++)
        head_start_free(queue_at(&base->queue, number)->head_start);
    provers_close(&((sweep *)base)->checkers);
    free(((sweep *)base)->assignments);
    free(((sweep *)base)->readings);
}

static void start(scheduler *base, int slot) {
    ((sweep *)base)->assignments[slot].use = USE_WALKING;
    cw_ant_result_init(scheduler_job(base, slot)->result, sizeof(cw_ant_result));
}

static uint64_t steps_allowed(const scheduler *base, int slot) {
    const assignment *assignment = &((const sweep *)base)->assignments[slot];
    const ant_slot *state = &base->walkers->slots[slot];
    if (assignment->use == USE_WALKING)
        return scheduler_job(base, slot)->job.max_steps - state->steps;
    if (assignment->use == USE_REPLAYING)
        return slot_steps_again(state, &assignment->search);
    if (assignment->use == USE_RETURNING) {
        const queued_job *job = scheduler_job(base, slot);
        const uint64_t reached = slot_step_reached(state, job->steps);
        return reached - MIN(reached, guess_head_start_steps(job));
    }
    return assignment->use == USE_REWINDING ? slot_steps_back(state, &assignment->search) : 0;
}

static cw_status read_log(void *context, int64_t index, int worker, cw_error *error) {
    (void)worker, (void)error;
    const sweep *self = context;
    reading *reading = &self->readings[index];
    const uint16_t *log = walkers_log(self->base.walkers, reading->slot, reading->state.general);
    onset_search *search = &self->assignments[reading->slot].search;
    cw_ant_result *result = reading->job->result;
    const bool has_onset = job_has_onset(&reading->job->job);
    if (reading->use == USE_WALKING) {
        log_judge(log, &reading->state, self->base.walkers->grid, result,
                  has_onset ? search : NULL);
    } else {
        if (reading->use == USE_REWINDING)
            log_search_onset(log, reading->from, reading->state.steps, search);
        else
            log_compare_replay(log, &reading->state, reading->from, search);
        result->onset = search->onset;
    }
    reading->job->steps = result->steps;
    reading->was_last = !result->period || !has_onset || result->onset >= 0;
    if (reading->was_last && (self->base.options->heuristic || !guess_can_be_checked(reading->job)))
        reading->job->state = JOB_DONE;
    return CW_OK;
}

/* The system provides their pages while a GPU is busy, and not later, while it waits. */
static void touch_logs(sweep *self) {
    const walkers *walkers = self->base.walkers;
    const size_t end =
        MIN(self->entries_touched + TOUCHED_AT_A_TIME, (size_t)walkers->slot_count * LOG_RUNS);
    /* A write that changes nothing, as some logs may have come already. */
    for (; walkers->backend->fetch_logs && self->entries_touched < end;
         self->entries_touched += PAGE_ENTRIES)
        __atomic_fetch_or((volatile uint16_t *)&walkers->logs[self->entries_touched], 0,
                          __ATOMIC_RELAXED);
}

static cw_status read_logs_and_check(scheduler *base, cw_error *error) {
    const double begun = clock_seconds();
    touch_logs((sweep *)base);
    pool_job readings = {
        .task = read_log, .context = base, .count = ((sweep *)base)->reading_count};
    TRY(pool_run(base->walkers->threads, &readings, error));
    return provers_take_turn(&((sweep *)base)->checkers, CHECKING_PART, begun, error);
}

static void go_for_onset(sweep *self, int slot) {
    walkers *walkers = self->base.walkers;
    assignment *assignment = &self->assignments[slot];
    if (walkers->slots[slot].general) {
        walkers_release(walkers, slot);
        walkers_start(walkers, slot, &scheduler_job(&self->base, slot)->job);
        assignment->use = USE_REPLAYING;
    } else {
        slot_turn_back(&walkers->slots[slot]);
        assignment->use = USE_REWINDING;
    }
    assignment->searched = walkers->slots[slot].steps;
}

static void go_for_check(sweep *self, int slot) {
    walkers *walkers = self->base.walkers;
    ant_slot *state = &walkers->slots[slot];
    if (!state->general && self->head_starts.cap &&
        guess_head_start_steps(scheduler_job(&self->base, slot)) >
            walkers_directory_bytes(walkers)) {
        if (!state->backward)
            slot_turn_back(state);
        self->assignments[slot].use = USE_RETURNING;
        return;
    }
    provers_add(&self->checkers, self->base.jobs[slot]);
    scheduler_release(&self->base, slot);
}

static cw_status give_head_start(sweep *self, int slot, cw_error *error) {
    walkers *walkers = self->base.walkers;
    queued_job *job = scheduler_job(&self->base, slot);
    TRY(head_start_copy(walkers, slot, slot_step_reached(&walkers->slots[slot], job->steps),
                        &self->head_starts, &job->head_start, error));
    provers_add(&self->checkers, self->base.jobs[slot]);
    scheduler_release(&self->base, slot);
    return CW_OK;
}

/* Frees the slots that were kept for a job now read to its end, and sends the others for their
 * onsets. */
static void act_on_readings(sweep *self) {
    for (int i = 0; i < self->reading_count; i++) {
        const reading *reading = &self->readings[i];
        if (reading->use == USE_WALKING && reading->state.status != SLOT_ESCAPED)
            continue;
        if (reading->was_last && reading->job->state != JOB_DONE)
            go_for_check(self, reading->slot);
        else if (reading->was_last)
            scheduler_release(&self->base, reading->slot);
        else if (reading->use == USE_WALKING)
            go_for_onset(self, reading->slot);
    }
    self->reading_count = 0;
}

static void collect_reading(sweep *self, int slot) {
    assignment *assignment = &self->assignments[slot];
    const ant_slot *state = &self->base.walkers->slots[slot];
    bool stopped = assignment->use == USE_WALKING &&
                   (state->status == SLOT_ESCAPED || steps_allowed(&self->base, slot) == 0);
    bool searching = assignment->use == USE_REWINDING || assignment->use == USE_REPLAYING;
    if (!stopped && !(searching && state->steps > assignment->searched))
        return;
    self->readings[self->reading_count++] = (reading){
        slot, assignment->use, *state, scheduler_job(&self->base, slot), assignment->searched,
        false};
    assignment->searched = state->steps;
    if (state->status == SLOT_ESCAPED)
        assignment->use = USE_HELD;
    else if (stopped)
        scheduler_release(&self->base, slot);
}

/* Slots that are close together share one copy. */
static cw_status fetch_logs(const sweep *self, cw_error *error) {
    const int worth_skipping = 6;
    walkers *walkers = self->base.walkers;
    const reading *at = self->readings, *end = at + self->reading_count;
    for (; at < end && walkers->backend->fetch_logs; at++) {
        int first = at->slot;
        while (at + 1 < end && at[1].slot - at->slot < worth_skipping)
            at++;
        TRY(walkers->backend->fetch_logs(walkers, first, at->slot - first + 1, error));
    }
    return CW_OK;
}

static cw_status review(scheduler *base, cw_error *error) {
    sweep *self = (sweep *)base;
    act_on_readings(self);
    for (int slot = 0; slot < base->walkers->slot_count; slot++) {
        if (base->jobs[slot] == NO_JOB)
            continue;
        if (self->assignments[slot].use != USE_RETURNING)
            collect_reading(self, slot);
        else if (steps_allowed(base, slot) == 0)
            TRY(give_head_start(self, slot, error));
    }
    return fetch_logs(self, error);
}

static bool is_judging(const scheduler *base) {
    return ((const sweep *)base)->reading_count > 0;
}

const workload sweep_workload = {
    .activity = "sweeping",
    .size = sizeof(sweep),
    .result_size = sizeof(cw_ant_result),
    .extra_slot_bytes = sizeof(assignment) + sizeof(reading),
    .by_reference = sweep_by_reference,
    .give_up = give_up,
    .create = create,
    .destroy = destroy,
    .start = start,
    .steps_allowed = steps_allowed,
    .meanwhile = read_logs_and_check,
    .review = review,
    .is_judging = is_judging,
};
