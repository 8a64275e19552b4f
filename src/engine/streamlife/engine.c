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
static const double LEAST_PASSING = 0.002; /* of all pairs */

typedef struct streamlife {
    hashlife base;
    engine_ops ops;
    /* The rest is for choosing between the two. */
    double seconds, lost_seconds, last_lost_seconds;
    double seconds_per_generation; /* in the last step */
    bool has_streams;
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

/* The seconds that StreamLife may take for a step that should take HashLife so long; 0 for none. */
static double trial_budget(const streamlife *self, double expected) {
    const double share = self->has_streams ? SHARE_WITH_STREAMS : SHARE;
    const double foreseen = self->seconds + MIN(expected, 4 * self->seconds);
    const double budget = MIN(share * foreseen - self->lost_seconds, expected);
    return budget >= MAX(LEAST_TRIAL_SECONDS, 2 * self->last_lost_seconds) ? budget : 0;
}

/* A trial is a step with a deadline, so it needs no copy. HashLife takes any step that fails. */
static cw_status race(streamlife *self, const mp_int *wanted, mp_int *taken, progress *whole,
                      cw_error *error) {
    universe *universe = &self->base.base;
    const bool is_trial = universe->id != CW_ENGINE_STREAMLIFE;
    while (has_layers(&self->base, wanted, LEAST_TRIED_EXPONENT)) {
        const double start = clock_seconds(),
                     expected = ldexp(self->seconds_per_generation, mp_cnt_lsb(wanted));
        const double budget = trial_budget(self, expected);
        if (is_trial && budget == 0)
            break;
        progress part = progress_part(whole, 0, 0);
        part.deadline = is_trial ? start + budget : 0;
        pair_counts pairs = {0};
        const cw_status status = step_in_layers(&self->base, wanted, taken, &pairs, &part, error);
        if (part.was_cancelled)
            return status;
        /* Where all was remembered, there is nothing to judge by. */
        if (pairs.all * LEAST_PASSING >= 1)
            self->has_streams = pairs.passing >= pairs.all * LEAST_PASSING;
        universe->id =
            status == CW_OK && self->has_streams ? CW_ENGINE_STREAMLIFE : CW_ENGINE_HASHLIFE;
        if (universe->id == CW_ENGINE_HASHLIFE) {
            self->last_lost_seconds = clock_seconds() - start;
            self->lost_seconds += self->last_lost_seconds;
        }
        if (status == CW_OK)
            return CW_OK;
        if (!is_trial || status != CW_CANCELLED)
            break;
    }
    return hashlife_ops.advance(universe, wanted, taken, whole, error);
}

static cw_status advance_with_either(universe *universe, const mp_int *wanted, mp_int *taken,
                                     progress *progress, cw_error *error) {
    streamlife *self = (streamlife *)universe;
    const double start = clock_seconds(), lost_before = self->lost_seconds;
    TRY(race(self, wanted, taken, progress, error));
    const double seconds = MAX(clock_seconds() - start - (self->lost_seconds - lost_before), 0);
    self->seconds += seconds;
    self->seconds_per_generation = seconds / big_roughly(taken);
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
