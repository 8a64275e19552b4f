#include "ants/prove/prover.h"

#include <inttypes.h>

#include "ants/prove/lookout.h"
#include "base/error.h"
#include "base/memory.h"

enum {
    FIRST_LOOK = 1 << 8,
    LEAST_LAST_WATCH = 1 << 9,
    /* A board is copied from this step on, if it takes at most one part in so many of the memory.
     */
    FIRST_COPY = 1 << 16,
    COPIED_SHARE = 16,
    /* Comparing a tile takes as long as so many steps. */
    STEPS_PER_TILE = 2 * QUICK_CELLS,
};

static const uint64_t MOST_STEPS = UINT64_C(1) << 62;

typedef struct prover {
    queued_job *job;
    memory_budget *memory;
    uint64_t budget;
    quick_rule rule;
    double reach;
    quick_ant ant;
    cw_ant_proof proof; /* its period is 0 until the replay */
    bool done;

    lookout lookout; /* its steps are 0 before the first look */
    uint64_t next_look;
    /* The ant at this look and at the one before. They only save time, so either may be ended. */
    quick_ant copy, earlier_copy;

    quick_ant ahead;
    ant_box retreats; /* of the ant that found the period */
    uint64_t replay_from, replay_to, next_comparison;
    quick_differences differences;
} prover;

static void destroy(void *context) {
    prover *self = context;
    quick_end(&self->ant);
    quick_end(&self->copy);
    quick_end(&self->earlier_copy);
    quick_end(&self->ahead);
    budget_free(self->memory, self, sizeof *self);
}

static bool search_from_start(prover *self) {
    quick_end(&self->copy);
    quick_end(&self->earlier_copy);
    self->lookout.steps = 0;
    self->next_look = FIRST_LOOK;
    return quick_begin(&self->ant, &self->rule, self->reach, self->memory);
}

void *period_finder_from(queued_job *job, const ant_start *start, memory_budget *memory) {
    prover *self = budget_allocate(memory, sizeof *self);
    if (!self)
        return NULL;
    self->memory = memory;
    self->job = job;
    self->budget = job->job.max_steps;
    self->reach = QUICK_FIRST_REACH;
    cw_ant_proof_init(&self->proof, sizeof self->proof);
    quick_rule_init(&self->rule, &job->job.rule, start);
    if (search_from_start(self))
        return self;
    destroy(self);
    return NULL;
}

static void *create(queued_job *job, memory_budget *memory) {
    const ant_start start = ant_start_of_job(&job->job);
    return period_finder_from(job, &start, memory);
}

/* Sets two ants going that will be a period apart. Each is a copy, unless that is NULL or ended. */
static bool begin_replay(prover *self, const quick_ant *first, const quick_ant *second) {
    quick_ant *ants[] = {&self->ant, &self->ahead};
    const quick_ant *copies[] = {first, second};
    const ant_box *back = &self->retreats;
    quick_end(&self->ant);
    for (int i = 0; i < 2; i++) {
        if (!(copies[i] && copies[i]->tile
                  ? quick_copy(ants[i], copies[i])
                  : quick_begin(ants[i], &self->rule, self->reach, self->memory)))
            return false;
        ants[i]->board.least_far =
            2 * MIN(MIN(back->left, back->right), MIN(back->top, back->bottom));
    }
    quick_end(&self->earlier_copy);
    self->replay_from = self->next_comparison = self->ant.steps;
    return true;
}

static bool take_period(prover *self) {
    quick_ant *ant = &self->ant;
    lookout *lookout = &self->lookout;
    cw_ant_proof *proof = &self->proof;
    const uint64_t holds_at = lookout->steps;
    /* A hash that took in steps from before the repetition may have hidden a short period. */
    if (ant->steps - holds_at < 2 * (uint64_t)QUICK_HASHED_STEPS &&
        (!quick_walk(ant, QUICK_HASHED_STEPS) || !lookout_begin(lookout, ant) ||
         lookout_walk(lookout, ant, 2 * (uint64_t)QUICK_HASHED_STEPS) != CHECK_HOLDS))
        return false;
    proof->period = ant->steps - lookout->steps;
    proof->dx = lookout->dx;
    proof->dy = lookout->dy;
    proof->outcome = proof->dx || proof->dy ? CW_ANT_HIGHWAY : CW_ANT_CYCLE;
    proof->onset = proof->proved_at = self->replay_to = holds_at;
    self->retreats = ant->board.retreats;
    quick_end(&self->copy);
    /* If the look before had the time to find this period, it began too soon. */
    const quick_ant *earlier = &self->earlier_copy;
    if (proof->period <= holds_at - earlier->steps)
        return begin_replay(self, earlier, earlier);
    return begin_replay(self, NULL, earlier->steps <= proof->period ? earlier : NULL);
}

static void keep_copy(prover *self) {
    quick_end(&self->earlier_copy);
    self->earlier_copy = self->copy;
    self->copy = (quick_ant){0};
    const size_t bytes = self->ant.board.tiles.count * sizeof(quick_tile);
    if (self->ant.steps >= FIRST_COPY && bytes < self->memory->cap / COPIED_SHARE &&
        !quick_copy(&self->copy, &self->ant))
        quick_end(&self->copy);
}

/* The looks depend only on the budget, and so does what is found. */
static bool search(prover *self) {
    quick_ant *ant = &self->ant;
    const uint64_t steps = MIN(QUICK_STEPS_AT_A_TIME, self->next_look - ant->steps);
    const check_verdict verdict = self->lookout.steps ? lookout_walk(&self->lookout, ant, steps)
                                  : quick_walk(ant, steps) ? CHECK_FAILS
                                                           : CHECK_STUCK;
    if (verdict != CHECK_FAILS)
        return verdict == CHECK_HOLDS && take_period(self);
    if (ant->steps < self->next_look)
        return true;
    const uint64_t last_look = MIN(self->budget, MOST_STEPS) + QUICK_HASHED_STEPS;
    self->done = self->lookout.steps >= last_look;
    if (self->done)
        return true;
    self->next_look = ant->steps < last_look ? MIN(2 * ant->steps, last_look)
                                             : ant->steps + MAX(last_look / 4, LEAST_LAST_WATCH);
    keep_copy(self);
    return lookout_begin(&self->lookout, ant);
}

/* The ant that found the period shows where the first can go before `replay_to`. If the second has
 * the same cells there, the two will not differ again. */
static bool will_stay_alike(prover *self) {
    const quick_ant *ant = &self->ant, *ahead = &self->ahead;
    const uint64_t cost = ant->board.tiles.count * STEPS_PER_TILE;
    const uint64_t alike = ant->steps - MAX(self->differences.in_anything, self->replay_from);
    if (ant->steps < self->next_comparison || MIN(alike, self->replay_to - ant->steps) < cost ||
        ant->at.row != ahead->at.row)
        return false;
    self->next_comparison = ant->steps + MAX(cost, alike / 2);
    int64_t x, y, ahead_x, ahead_y;
    quick_place(ant->tile, ant->at.cell, &x, &y);
    quick_place(ahead->tile, ahead->at.cell, &ahead_x, &ahead_y);
    const ant_box *written = &ant->board.written, *back = &self->retreats;
    const ant_box future = {written->right - back->right, written->bottom - back->bottom,
                            written->left + back->left, written->top + back->top};
    return quick_boards_agree(&ant->board, &ahead->board, future, ahead_x - x, ahead_y - y);
}

static bool replay(prover *self) {
    const uint64_t behind = self->ant.steps + self->proof.period - self->ahead.steps;
    if (behind)
        return quick_walk(&self->ahead, MIN(QUICK_STEPS_AT_A_TIME, behind));
    const uint64_t steps = MIN(QUICK_STEPS_AT_A_TIME, self->replay_to - self->ant.steps);
    if (!quick_walk_both(&self->ant, &self->ahead, steps, &self->differences))
        return false;
    if (self->ant.steps < self->replay_to && !will_stay_alike(self))
        return true;
    if (self->replay_from && !self->differences.in_direction) {
        self->replay_to = self->replay_from;
        return begin_replay(self, NULL, NULL);
    }
    self->proof.proved_at = self->differences.in_anything;
    self->proof.onset = self->differences.in_direction;
    self->done = true;
    return true;
}

/* False if memory runs out. */
static bool work(prover *self) {
    if (self->proof.period ? replay(self) : search(self))
        return true;
    if (!self->ant.board.lost && !self->ahead.board.lost)
        return false;
    self->reach *= 4;
    return self->proof.period ? begin_replay(self, NULL, NULL) : search_from_start(self);
}

/* Outside the bound within which the filter passes every job, only the filter can tell the row. */
static bool needed_the_filter(const prover *self) {
    const cw_ant_proof *proof = &self->proof;
    const uint64_t half = self->job->job.max_steps / 2;
    return self->job->outgrew_slot && proof->period &&
           (proof->proved_at > half || proof->period > (half - proof->proved_at) / 4);
}

static prover_state advance(void *context) {
    prover *self = context;
    if (!work(self))
        return PROVER_OUT_OF_MEMORY;
    if (!self->done)
        return PROVER_WORKING;
    cw_ant_proof *proof = &self->proof;
    const uint64_t needed = proof->proved_at + proof->period;
    if (needed > self->budget)
        cw_ant_proof_init(proof, sizeof *proof);
    *(cw_ant_proof *)self->job->result = *proof;
    self->job->steps = proof->period ? needed : self->budget;
    return needed_the_filter(self) ? PROVER_OUT_OF_MEMORY : PROVER_DONE;
}

const prover_kind period_finder = {create, advance, destroy};

uint64_t prover_memory_cap(uint64_t max_memory) {
    const uint64_t available = memory_available();
    return max_memory ? MIN(max_memory, available / 10 * 9) : available / 5 * 2;
}

cw_status prover_run(const prover_kind *kind, queued_job *job, memory_budget *memory,
                     progress *progress, cw_error *error) {
    void *self = kind->create(job, memory);
    prover_state state = self ? PROVER_WORKING : PROVER_OUT_OF_MEMORY;
    cw_status status = CW_OK;
    while (state == PROVER_WORKING && status == CW_OK) {
        state = kind->advance(self);
        status = progress_poll(progress, error);
    }
    if (self)
        kind->destroy(self);
    return status ?: state == PROVER_OUT_OF_MEMORY ? prover_fail_to_fit(memory, error) : CW_OK;
}

cw_status prover_fail_to_fit(const memory_budget *memory, cw_error *error) {
    return FAIL(error, CW_ERROR_MEMORY,
                "needs more than the provers' share of the memory, %" PRIu64
                " bytes; allow more memory, or fewer steps",
                memory->cap);
}
