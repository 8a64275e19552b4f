#include <math.h>

#include "base/numbers.h"
#include "engine/streamlife/state.h"
#include "engine/streamlife/streamlife.h"

enum {
    LEAST_EXPONENT = 3,
    /* In a shorter step, streams hardly pass each other. */
    LEAST_TRIED_EXPONENT = 8,
};

/* Lost trials get a share of the time, and a larger one if streams passed in the last. */
static const double SHARE = 0.03, SHARE_WITH_STREAMS = 0.4, LEAST_TRIAL_SECONDS = 1e-3;
/* Of all pairs. Fewer pass early in a step, while the streams are being separated. */
static const double LEAST_PASSING = 0.002, LEAST_PASSING_EARLY = 0.001;
/* How far ahead HashLife's pace is believed, in steps of the present length. */
static const double MOST_FORESEEN_STEPS = 16;

typedef struct streamlife {
    hashlife base;
    engine_ops ops;
    /* The rest is for choosing between the two. */
    double seconds, lost_seconds, last_lost_seconds;
    double pace, earlier_pace; /* seconds a generation, in HashLife's last two long steps */
    bool has_streams, has_separated;
} streamlife;

static bool has_layers(const hashlife *self, const mp_int *wanted, int least_exponent) {
    return self->cells.root && self->base.planes == 1 && self->store.leaf_level == LEAF_LEVEL &&
           !self->stepper.alternates && mp_cnt_lsb(wanted) >= least_exponent;
}

static cw_status step_in_layers(hashlife *self, const mp_int *wanted, mp_int *taken,
                                pair_counts *pairs, progress *progress, cw_error *error) {
    const int exponent = mp_cnt_lsb(wanted);
    TRY(big_check(mp_2expt(taken, exponent), error));
    return streamlife_step(self, exponent, pairs, progress, error);
}

static cw_status advance(universe *universe, const mp_int *wanted, mp_int *taken,
                         progress *progress, cw_error *error) {
    hashlife *self = (hashlife *)universe;
    return has_layers(self, wanted, LEAST_EXPONENT)
               ? step_in_layers(self, wanted, taken, &(pair_counts){0}, progress, error)
               : hashlife_ops.advance(universe, wanted, taken, progress, error);
}

/* The seconds that HashLife should need for a step, if it goes on speeding up as it has.
 * Streams that pass each other keep it from that. */
static double expected_seconds(const streamlife *self, int exponent) {
    const bool speeds_up = self->pace < self->earlier_pace && !self->has_streams;
    const double trend = speeds_up ? self->pace / self->earlier_pace : 1;
    return ldexp(self->pace * trend, exponent);
}

/* 0 for no trial. Separating streams may take longer than a step, but later steps gain by it. */
static double trial_budget(const streamlife *self, int exponent) {
    const double share = self->has_streams ? SHARE_WITH_STREAMS : SHARE;
    const double expected = expected_seconds(self, exponent);
    const double steps = ldexp(self->base.base.later_generations, -exponent);
    const double later = self->has_streams ? expected * MIN(steps, MOST_FORESEEN_STEPS) : 0;
    const double foreseen = self->seconds + MIN(expected, 4 * self->seconds) + later;
    const double budget = MIN(share * foreseen - self->lost_seconds, expected + share * later);
    return budget >= MAX(LEAST_TRIAL_SECONDS, 2 * self->last_lost_seconds) ? budget : 0;
}

/* A trial is a step with a deadline, so it needs no copy. If the step fails, or is not tried,
 * `has_stepped` stays false. Only the caller's cancelling is an error. */
static cw_status try_layers(streamlife *self, const mp_int *wanted, mp_int *taken, progress *whole,
                            bool *has_stepped, cw_error *error) {
    cw_engine *id = &self->base.base.id;
    const double start = clock_seconds();
    const int exponent = mp_cnt_lsb(wanted);
    const double budget = *id == CW_ENGINE_STREAMLIFE ? INFINITY : trial_budget(self, exponent);
    if (budget == 0)
        return CW_OK;
    progress part = progress_part(whole, 0, 0);
    part.deadline = start + budget;
    pair_counts pairs = {0};
    const cw_status status = step_in_layers(&self->base, wanted, taken, &pairs, &part, error);
    if (part.was_cancelled)
        return status;
    *has_stepped = status == CW_OK;
    const double seconds = clock_seconds() - start;
    /* Where nearly all was remembered, there is nothing to judge by. */
    const double least = pairs.all * (*has_stepped ? LEAST_PASSING : LEAST_PASSING_EARLY);
    if (least >= 1)
        self->has_streams = pairs.passing >= least;
    /* The first step with streams pays for separating them, so the next is the one to judge. */
    const bool is_separating = *has_stepped && self->has_streams && !self->has_separated;
    self->has_separated |= is_separating;
    const bool has_won = is_separating || (*has_stepped && self->has_streams &&
                                           seconds < ldexp(self->pace, exponent));
    *id = has_won ? CW_ENGINE_STREAMLIFE : CW_ENGINE_HASHLIFE;
    if (has_won) {
        self->seconds += seconds;
    } else {
        self->lost_seconds += seconds;
        self->last_lost_seconds = MIN(seconds, budget);
    }
    return CW_OK;
}

static cw_status advance_with_either(universe *universe, const mp_int *wanted, mp_int *taken,
                                     progress *progress, cw_error *error) {
    streamlife *self = (streamlife *)universe;
    const bool is_long = has_layers(&self->base, wanted, LEAST_TRIED_EXPONENT);
    const bool had_streams = self->has_streams;
    bool has_stepped = false;
    if (is_long)
        TRY(try_layers(self, wanted, taken, progress, &has_stepped, error));
    /* A trial that has found streams goes on from its memos, with the larger share. */
    if (!has_stepped && self->has_streams && !had_streams)
        TRY(try_layers(self, wanted, taken, progress, &has_stepped, error));
    if (has_stepped)
        return CW_OK;
    const double start = clock_seconds();
    TRY(hashlife_ops.advance(universe, wanted, taken, progress, error));
    const double seconds = clock_seconds() - start;
    self->seconds += seconds;
    if (is_long) {
        self->earlier_pace = self->pace;
        self->pace = seconds / big_roughly(taken);
    }
    return CW_OK;
}

/* All but `advance` is HashLife's own. */
static cw_status create(universe *universe, cw_error *error) {
    streamlife *self = (streamlife *)universe;
    self->ops = hashlife_ops;
    self->ops.advance = universe->ops->advance;
    universe->ops = &self->ops;
    return hashlife_ops.create(universe, error);
}

static engine_cost cost(const engine *engine, const engine_setup *setup, double width,
                        double height) {
    return hashlife_ops.cost(engine, setup, width, height);
}

const engine_ops streamlife_ops = {sizeof(streamlife), engine_supports_tiles, cost, create,
                                   .advance = advance};
const engine_ops hashlife_or_streamlife_ops = {sizeof(streamlife), engine_supports_tiles, cost,
                                               create, .advance = advance_with_either};
