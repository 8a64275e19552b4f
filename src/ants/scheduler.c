#include "ants/scheduler.h"

#include <inttypes.h>
#include <stdlib.h>

#include "ants/logs.h"
#include "base/error.h"
#include "base/numbers.h"

typedef enum lane_use {
    USE_IDLE,
    USE_WALKING,
    USE_HELD, /* escaped, and being judged */
    USE_REWINDING,
} lane_use;

typedef struct assignment {
    lane_use use;
    int64_t job;
    uint64_t searched; /* a rewinding lane's steps that have been read */
    onset_search search;
} assignment;

/* A log to read, with its lane as it then stood. */
typedef struct reading {
    int lane;
    ant_lane state;
    queued_job *job;
    uint64_t from;
} reading;

typedef struct scheduler {
    job_queue *queue;
    walkers *walkers;
    cw_ant_stats *stats;
    assignment *assignments; /* one per lane */
    reading *readings;       /* at most one per lane, in the lanes' order */
    int reading_count;
    int busy, allowed; /* lanes that have a job, and that may */
} scheduler;

static void start_job(scheduler *self, int lane, int64_t number) {
    const ant_job *job = &queue_at(self->queue, number)->job;
    int middle = self->walkers->grid / 2;
    self->walkers->lanes[lane] = (ant_lane){
        .turns_right = {job->turns_right[0], job->turns_right[1]},
        .seed = job->seed,
        .colours = job->colours,
        .seeded = job->seeded,
        .recent_moves = 1, /* north */
        .x = middle,
        .y = middle,
        .box = {middle, middle, middle, middle},
    };
    self->assignments[lane].use = USE_WALKING;
    self->assignments[lane].job = number;
    self->busy++;
}

static void release(scheduler *self, int lane) {
    walkers_release(self->walkers, lane);
    self->assignments[lane].use = USE_IDLE;
    self->busy--;
}

static uint64_t steps_left(const scheduler *self, int lane) {
    const assignment *assignment = &self->assignments[lane];
    const ant_lane *state = &self->walkers->lanes[lane];
    if (assignment->use == USE_WALKING)
        return queue_at(self->queue, assignment->job)->job.max_steps - state->steps;
    return assignment->use == USE_REWINDING ? lane_steps_back(state, &assignment->search) : 0;
}

static void prepare_slice(scheduler *self) {
    for (int lane = 0; lane < self->walkers->lane_count; lane++) {
        if (self->assignments[lane].use == USE_IDLE && self->busy < self->allowed) {
            int64_t number = queue_take(self->queue);
            if (number >= 0)
                start_job(self, lane, number);
        }
        uint64_t left = steps_left(self, lane);
        ant_lane *state = &self->walkers->lanes[lane];
        state->steps_wanted = (unsigned)MIN(left, self->walkers->slice);
        if (state->status == LANE_STARVED)
            state->status = LANE_WALKING;
    }
}

static cw_status read_log(void *context, int64_t index, int worker, cw_error *error) {
    (void)worker, (void)error;
    const scheduler *self = context;
    const reading *reading = &self->readings[index];
    const uint16_t *log = self->walkers->logs + (size_t)reading->lane * LOG_RUNS;
    onset_search *search = &self->assignments[reading->lane].search;
    cw_ant_result *result = &reading->job->result;
    if (reading->state.backward) {
        log_search_onset(log, reading->from, reading->state.steps, search);
        result->onset = search->onset;
    } else {
        log_judge(log, &reading->state, result, search);
    }
    if (!result->period || reading->state.seeded || result->onset >= 0)
        reading->job->state = JOB_DONE;
    return CW_OK;
}

/* Frees the lanes that were kept for a job now done, and turns the others round. */
static void act_on_readings(scheduler *self) {
    for (int i = 0; i < self->reading_count; i++) {
        const reading *reading = &self->readings[i];
        assignment *assignment = &self->assignments[reading->lane];
        if (reading->state.status != LANE_ESCAPED && !reading->state.backward)
            continue;
        if (reading->job->state == JOB_DONE) {
            release(self, reading->lane);
        } else if (assignment->use == USE_HELD) {
            ant_lane *lane = &self->walkers->lanes[reading->lane];
            lane_turn_back(lane);
            assignment->use = USE_REWINDING;
            assignment->searched = lane->steps;
        }
    }
    self->reading_count = 0;
}

static void collect_reading(scheduler *self, int lane) {
    assignment *assignment = &self->assignments[lane];
    const ant_lane *state = &self->walkers->lanes[lane];
    bool stopped = assignment->use == USE_WALKING &&
                   (state->status == LANE_ESCAPED || steps_left(self, lane) == 0);
    if (!stopped && !(assignment->use == USE_REWINDING && state->steps > assignment->searched))
        return;
    self->readings[self->reading_count++] =
        (reading){lane, *state, queue_at(self->queue, assignment->job), assignment->searched};
    assignment->searched = state->steps;
    if (state->status == LANE_ESCAPED)
        assignment->use = USE_HELD;
    else if (stopped)
        release(self, lane);
}

/* Lanes that are close together share one copy. */
static cw_status fetch_logs(const scheduler *self, cw_error *error) {
    const int worth_skipping = 6;
    walkers *walkers = self->walkers;
    const reading *at = self->readings, *end = at + self->reading_count;
    for (; at < end && walkers->backend->fetch_logs; at++) {
        int first = at->lane;
        while (at + 1 < end && at[1].lane - at->lane < worth_skipping)
            at++;
        TRY(walkers->backend->fetch_logs(walkers, first, at->lane - first + 1, error));
    }
    return CW_OK;
}

static cw_status fail_to_fit(const scheduler *self, int64_t number, cw_error *error) {
    const ant_job *job = &queue_at(self->queue, number)->job;
    char rule[ANT_MAX_COLOURS + 1];
    ant_job_spell_rule(job, rule);
    return FAIL(error, CW_ERROR_MEMORY,
                "job %" PRId64 " (%s) needs more than the whole pool of %" PRIu32
                " tiles; allow more tiles or memory, or use a smaller board",
                number + 1, rule, self->walkers->pool_tiles);
}

/* Sends the newest jobs back to the queue. The oldest always keeps its board, so the sweep gets on.
 */
static void requeue_newest(scheduler *self) {
    int wanted = MAX(1, self->busy / 8);
    for (int64_t number = self->queue->read - 1; wanted; number--) {
        if (queue_at(self->queue, number)->state == JOB_RUNNING) {
            queue_put_back(self->queue, number);
            wanted--;
        }
    }
    for (int lane = 0; lane < self->walkers->lane_count; lane++) {
        const assignment *assignment = &self->assignments[lane];
        if (assignment->use != USE_IDLE &&
            queue_at(self->queue, assignment->job)->state == JOB_WAITING) {
            release(self, lane);
            self->stats->requeues++;
        }
    }
}

static cw_status share_out_pool(scheduler *self, cw_error *error) {
    const walkers *walkers = self->walkers;
    int starved = -1;
    for (int lane = 0; lane < walkers->lane_count; lane++)
        if (self->assignments[lane].use == USE_WALKING &&
            walkers->lanes[lane].status == LANE_STARVED)
            starved = lane;
    bool tiles_will_return = walkers->spent_count || self->reading_count;
    if (starved < 0) {
        if (tiles_will_return && walkers->tiles_in_use < walkers->pool_tiles / 2)
            self->allowed = MIN(self->allowed + self->allowed / 8 + 1, walkers->lane_count);
        return CW_OK;
    }
    if (!tiles_will_return && self->busy == 1)
        return fail_to_fit(self, self->assignments[starved].job, error);
    if (!tiles_will_return)
        requeue_newest(self);
    self->allowed = self->busy;
    return CW_OK;
}

static cw_status run_slice(scheduler *self, cw_error *error) {
    walkers *walkers = self->walkers;
    double start = clock_seconds();
    TRY(walkers->backend->begin_slice(walkers, error));
    double begun = clock_seconds();
    pool_job readings = {.task = read_log, .context = self, .count = self->reading_count};
    TRY(pool_run(walkers->threads, &readings, error));
    double detecting = clock_seconds() - begun;
    TRY(walkers->backend->finish_slice(walkers, error));
    walkers->spent_count = 0;

    bool overlapped = walkers->backend->fetch_logs != NULL;
    self->stats->walk_seconds += clock_seconds() - start - (overlapped ? 0 : detecting);
    self->stats->detect_seconds += detecting;
    self->stats->peak_memory = MAX(self->stats->peak_memory, walkers_memory_in_use(walkers));
    return CW_OK;
}

/* In jobs, with the part of each running one that is done. */
static double work_done(const scheduler *self) {
    double done = (double)self->queue->delivered;
    for (int lane = 0; lane < self->walkers->lane_count; lane++) {
        double steps = (double)self->walkers->lanes[lane].steps;
        if (self->assignments[lane].use == USE_WALKING && steps > 0)
            done += steps / (steps + (double)steps_left(self, lane));
    }
    return done;
}

static cw_status run(scheduler *self, progress *progress, cw_error *error) {
    while (!queue_is_finished(self->queue)) {
        prepare_slice(self);
        TRY(run_slice(self, error));
        act_on_readings(self);
        TRY(queue_advance(self->queue, error));
        for (int lane = 0; lane < self->walkers->lane_count; lane++)
            collect_reading(self, lane);
        TRY(fetch_logs(self, error));
        TRY(share_out_pool(self, error));
        TRY(progress_report(progress, work_done(self), error));
    }
    return CW_OK;
}

cw_status scheduler_run(job_queue *queue, walkers *walkers, cw_ant_stats *stats, progress *progress,
                        cw_error *error) {
    scheduler self = {
        .queue = queue,
        .walkers = walkers,
        .stats = stats,
        .assignments = calloc((size_t)walkers->lane_count, sizeof(assignment)),
        .readings = calloc((size_t)walkers->lane_count, sizeof(reading)),
        .allowed = walkers->lane_count,
    };
    cw_status status =
        self.assignments && self.readings ? run(&self, progress, error) : FAIL_MEMORY(error);
    free(self.assignments);
    free(self.readings);
    return status;
}
