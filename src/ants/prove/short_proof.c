#include "ants/prove/short_proof.h"

#include <string.h>

#include "ants/prove/filter.h"
#include "ants/prove/lookout.h"

enum {
    FIRST_LOOK = 128,
    LEAST_MATCH = 8, /* moves, which one comparison covers */
    /* A brief trial takes one part in so many of the budget, within these limits. */
    BRIEF_SHARE = 64,
    LEAST_BRIEF = 1 << 11,
    MOST_BRIEF = 1 << 14,
    PATIENCE = 8,     /* long trials in vain, after a rule's last proof */
    RETRY_EVERY = 64, /* of its jobs, from then on */
};

static inline int read_cell(void *context, int64_t x, int64_t y) {
    const short_prover *self = context;
    if (x <= 0 || x >= SHORT_SIDE - 1 || y <= 0 || y >= SHORT_SIDE - 1)
        return RAY_OUTSIDE;
    const int64_t place = y * SHORT_SIDE + x;
    return self->walk.board[place] | (self->before[place] ? QUICK_READ : 0);
}

/* The part of the check that is about the board, for the steps from `start` on. */
static bool rays_hold(short_prover *self, int start, int dx, int dy) {
    const short_walk *walk = &self->walk;
    for (int step = walk->steps; step-- > start;)
        self->before[walk->places[step]] = walk->colours[walk->made[step]] + 1;
    bool holds = true;
    for (int step = start; holds && step < walk->steps; step++) {
        const int place = walk->places[step];
        ray ray = {place % SHORT_SIDE, place / SHORT_SIDE, .colour = self->before[place] - 1};
        if (ray.colour == walk->colours[walk->made[step]])
            holds = ray_follow(&ray, dx, dy, INT64_MAX, read_cell, self) == CHECK_HOLDS;
    }
    for (int step = start; step < walk->steps; step++)
        self->before[walk->places[step]] = 0;
    return holds;
}

static bool find_period(short_prover *self, cw_ant_proof *proof) {
    const short_walk *walk = &self->walk;
    const int end = walk->steps;
    const uint16_t *made = walk->made;
    for (int period = 1; period <= MIN(end / 2, end - LEAST_MATCH); period++) {
        const int start = end - period;
        if (memcmp(&made[start - LEAST_MATCH], &made[end - LEAST_MATCH],
                   LEAST_MATCH * sizeof *made) != 0)
            continue;
        int from = start - LEAST_MATCH;
        while (from && made[from - 1] == made[from - 1 + period])
            from--;
        if (start - from < period)
            continue;
        const int dx = short_walk_x(walk, end) - short_walk_x(walk, start);
        const int dy = short_walk_y(walk, end) - short_walk_y(walk, start);
        if (!rays_hold(self, start, dx, dy)) {
            /* By Fine and Wilf, one up to there could hold only along with a divisor of this. */
            period = start - from;
            continue;
        }
        int onset = from;
        while (onset && walk->moves[made[onset - 1]].heading ==
                            walk->moves[made[onset - 1 + period]].heading)
            onset--;
        proof->outcome = dx || dy ? CW_ANT_HIGHWAY : CW_ANT_CYCLE;
        proof->period = (uint64_t)period;
        proof->dx = dx;
        proof->dy = dy;
        proof->onset = (uint64_t)onset;
        proof->proved_at = (uint64_t)from;
        return true;
    }
    return false;
}

static void walk_and_look(short_prover *self, int most_steps, cw_ant_proof *proof) {
    for (int look = FIRST_LOOK;; look += look / 3) {
        const bool on_board = short_walk_to(&self->walk, MIN(look, most_steps));
        if (find_period(self, proof) || !on_board || look >= most_steps)
            return;
    }
}

/* Past the end of the log, the proof tells where the ant goes. */
static bool passes_filter(const short_walk *walk, const cw_ant_proof *proof, uint64_t budget,
                          int grid) {
    filter filter = filter_begin(budget);
    filter_verdict verdict = FILTER_UNDECIDED;
    int x = grid / 2, y = x, logged = 0;
    for (uint64_t steps = 0; verdict == FILTER_UNDECIDED;) {
        slot_box box = {x, y, x, y};
        for (const uint64_t stop = filter_next_stop(&filter); steps < stop; steps++, logged++) {
            if (logged == walk->steps)
                logged -= (int)proof->period;
            x += short_walk_x(walk, logged + 1) - short_walk_x(walk, logged);
            y += short_walk_y(walk, logged + 1) - short_walk_y(walk, logged);
            if (x < 0 || x >= grid || y < 0 || y >= grid)
                return true;
            box = box_around(box, (slot_box){x, y, x, y});
        }
        verdict = filter_take_box(&filter, box);
    }
    return verdict == FILTER_SUSPECT;
}

/* Trials are long only while they pay, so they add little to jobs that need a slot. */
static int steps_allowed(uint64_t misses, uint64_t budget, uint64_t slice) {
    const uint64_t steps = misses < PATIENCE || misses % RETRY_EVERY == 0
                               ? SHORT_MOST_STEPS
                               : MIN(MAX(budget / BRIEF_SHARE, LEAST_BRIEF), MOST_BRIEF);
    return (int)MIN(MIN(steps, budget), slice ?: steps);
}

job_state short_prove(void *space, queued_job *job, const cw_ant_options *options) {
    short_prover *self = space;
    const uint64_t budget = job->job.max_steps;
    if (!ant_rules_agree(&self->walk.rule, &job->job.rule))
        self->misses = PATIENCE;
    if (!short_walk_begin(&self->walk, &job->job))
        return JOB_WAITING;
    cw_ant_proof proof = {.struct_size = sizeof proof};
    walk_and_look(self, steps_allowed(self->misses, budget, options->slice), &proof);
    self->misses = proof.period ? 0 : self->misses + 1;
    if (!proof.period && (uint64_t)self->walk.steps < budget)
        return JOB_WAITING;

    /* Within this bound the filter passes every job, and a prover proves it. */
    if (!proof.period || proof.proved_at + FILTER_INTERVALS * proof.period > budget / 2) {
        if (passes_filter(&self->walk, &proof, budget, (int)options->grid))
            return JOB_JUDGED;
        proof = (cw_ant_proof){.struct_size = sizeof proof};
    }
    *(cw_ant_proof *)job->result = proof;
    job->steps = proof.period ? proof.proved_at + proof.period : budget;
    return JOB_DONE;
}
