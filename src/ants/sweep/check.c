#include "ants/sweep/check.h"

#include "ants/prove/lookout.h"
#include "ants/sweep/head_start.h"
#include "ants/sweep/highway.h"
#include "base/numbers.h"

enum {
    LEAST_GAP = 1 << 10 /* between looks */
};

typedef struct checker {
    cw_ant_result *guess;
    memory_budget *memory;
    head_start *head_start; /* may be NULL */
    quick_rule rule;
    quick_ant ant;
    lookout lookout;
    uint64_t period;
    uint64_t end;     /* the last step on the board */
    uint64_t longest; /* the steps up to it that are known to repeat */
    uint64_t onset, gap, next_look;
    uint64_t watch_to; /* 0 between looks */
} checker;

bool guess_can_be_checked(const queued_job *job) {
    const cw_ant_result *result = job->result;
    return result->period && job->job.turn_noise == 0 && (!job->job.seeded || job->job.patch >= 0);
}

/* An earlier highway is checked while the other ants walk. */
uint64_t guess_head_start_steps(const queued_job *job) {
    const cw_ant_result *guess = job->result;
    const int64_t latest =
        MIN(guess->onset, (int64_t)guess->steps - 1 - guess->period) - QUICK_HASHED_STEPS;
    return latest > (int64_t)(job->job.max_steps / 2) ? (uint64_t)latest : 0;
}

static void destroy(void *context) {
    checker *self = context;
    quick_end(&self->ant);
    head_start_free(self->head_start);
    budget_free(self->memory, self, sizeof *self);
}

static uint64_t last_look(const checker *self) {
    return self->end - self->period;
}

static bool begin(checker *self, double reach) {
    self->gap = MAX(self->period, LEAST_GAP);
    self->next_look = MIN(self->onset + self->gap, last_look(self));
    self->watch_to = 0;
    if (!quick_begin(&self->ant, &self->rule, reach, self->memory))
        return false;
    self->ant.steps = self->head_start ? self->head_start->steps : 0;
    return true;
}

static void *create(queued_job *job, memory_budget *memory) {
    checker *self = budget_allocate(memory, sizeof *self);
    head_start *given = job->head_start;
    job->head_start = NULL;
    if (!self) {
        head_start_free(given);
        return NULL;
    }
    self->head_start = given;
    self->guess = job->result;
    self->memory = memory;
    self->period = (uint64_t)self->guess->period;
    self->end = self->guess->steps - 1;
    self->onset = MIN((uint64_t)MAX(self->guess->onset, 0), self->end);
    self->longest = job_has_onset(&job->job)
                        ? self->end - self->onset
                        : (uint64_t)highway_span(self->guess->period, SHORT_FLOOR);
    const ant_start start = given ? given->start : ant_start_of_job(&job->job);
    quick_rule_init(&self->rule, &job->job.rule, &start);
    if (begin(self, QUICK_FIRST_REACH))
        return self;
    destroy(self);
    return NULL;
}

/* Tries the period, and then what the hash suggests: hidden states may repeat later than moves. */
static check_verdict watch(checker *self) {
    quick_ant *ant = &self->ant;
    lookout *lookout = &self->lookout;
    const uint64_t first = lookout->steps + self->period;
    if (ant->steps < first) {
        if (!quick_walk(ant, MIN(first - ant->steps, QUICK_STEPS_AT_A_TIME)))
            return CHECK_STUCK;
        return ant->steps == first ? lookout_check(lookout, ant) : CHECK_FAILS;
    }
    const check_verdict verdict =
        lookout_walk(lookout, ant, MIN(self->watch_to - ant->steps, QUICK_STEPS_AT_A_TIME));
    return verdict == CHECK_HOLDS && (ant->steps - lookout->steps) % self->period ? CHECK_FAILS
                                                                                  : verdict;
}

static check_verdict walk_to_look(checker *self) {
    quick_ant *ant = &self->ant;
    if (!quick_walk(ant, MIN(self->next_look - ant->steps, QUICK_STEPS_AT_A_TIME)))
        return CHECK_STUCK;
    if (ant->steps < self->next_look)
        return CHECK_FAILS;
    /* This leaves room for the last look, where there is any. */
    const uint64_t latest = MAX(last_look(self), ant->steps + self->period);
    self->watch_to = MIN(ant->steps + MIN(self->gap, self->longest), latest);
    return lookout_begin(&self->lookout, ant) ? CHECK_FAILS : CHECK_STUCK;
}

static prover_state reject(checker *self) {
    self->guess->period = self->guess->dx = self->guess->dy = 0;
    self->guess->onset = -1;
    return PROVER_DONE;
}

static prover_state advance(void *context) {
    checker *self = context;
    const quick_ant *ant = &self->ant;
    if (self->period > MIN(self->longest, self->end))
        return reject(self);
    const check_verdict verdict = self->watch_to ? watch(self) : walk_to_look(self);
    if (verdict == CHECK_HOLDS)
        return PROVER_DONE;
    if (verdict == CHECK_STUCK)
        return ant->board.lost && begin(self, 4 * ant->board.reach) ? PROVER_WORKING
                                                                    : PROVER_OUT_OF_MEMORY;
    if (!self->watch_to || ant->steps < self->watch_to)
        return PROVER_WORKING;
    if (self->next_look == last_look(self))
        return reject(self);
    self->gap *= 2;
    self->next_look = MIN(self->next_look + self->gap, last_look(self));
    self->watch_to = 0;
    return ant->steps <= self->next_look ? PROVER_WORKING : reject(self);
}

const prover_kind guess_checker = {create, advance, destroy};
