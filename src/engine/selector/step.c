/* Steps the selector's engine in strides, with reviews between them. */
#include <math.h>

#include "engine/selector/parts.h"

/* Only HashLife can yield within an advance, so the others are asked for this much at a time. */
static const double SHORT_STRIDE_SECONDS = 0.01, SHORT_STRIDE_GROWTH = 4;

static bool has_choice(const selector *selector) {
    return !setup_is_bounded(&selector->setup) && selector->allowed & (selector->allowed - 1);
}

cw_status selector_portion(engine_kind kind, const mp_int *remaining, double stride, mp_int *wanted,
                           cw_error *error) {
    if (big_roughly(remaining) <= stride)
        return big_check(mp_copy(remaining, wanted), error);
    if (kind != KIND_HASHLIFE)
        return big_check(mp_set_double(wanted, stride), error);
    /* Its steps are powers of two. The odd ones cost least while the pattern is young. */
    TRY(big_check(mp_mod_2d(remaining, ilogb(stride), wanted), error));
    return mp_iszero(wanted) ? big_check(mp_2expt(wanted, ilogb(stride)), error) : CW_OK;
}

typedef struct counts {
    mp_int total, wanted, taken;
} counts;

static bool has_yielded(const selector *selector, cw_status status, const progress *progress) {
    return selector->yield_at > 0 && status == CW_CANCELLED && !progress->was_cancelled;
}

static void fit_short_stride(selector *selector, double generations, double seconds) {
    const double fitting =
        generations * MIN(SHORT_STRIDE_SECONDS / MAX(seconds, 1e-9), SHORT_STRIDE_GROWTH);
    if (seconds > SHORT_STRIDE_SECONDS || fitting > selector->short_stride)
        selector->short_stride = fitting;
}

void selector_note_advance(selector *selector, double generations, double seconds) {
    policy_note_advance(&selector->policy, generations, seconds);
    selector->planned_generations = MAX(selector->planned_generations - generations, 0);
}

/* A stride of at least half the length that leaves a round number. Otherwise a trial of HashLife
 * would spend its time on steps of 1, 2 and 4 generations. */
static double aligned_stride(double stride, double remaining) {
    if (stride >= remaining)
        return stride;
    const double unit = ldexp(1, ilogb(stride) - 1), odd = fmod(remaining, unit);
    return floor((stride - odd) / unit) * unit + odd;
}

static cw_status advance(selector *selector, mp_int *remaining, counts *counts, progress *progress,
                         cw_error *error) {
    bool is_paced =
        has_choice(selector) || (selector->may_pause && selector->policy.current == KIND_HASHLIFE);
    double stride = is_paced ? policy_stride(&selector->policy) : INFINITY;
    if (is_paced && selector->policy.current != KIND_HASHLIFE)
        stride = aligned_stride(stride, big_roughly(remaining));
    if (selector->policy.current == KIND_HASHLIFE)
        progress->deadline = selector->yield_at;
    else if (selector->yield_at > 0)
        stride = MIN(stride, MAX(selector->short_stride, 1));
    TRY(selector_portion(selector->policy.current, remaining, stride, &counts->wanted, error));
    selector->universe->later_generations =
        big_roughly(remaining) - big_roughly(&counts->wanted) + selector->later_generations;
    double start = clock_seconds();
    cw_status status =
        universe_advance(selector->universe, &counts->wanted, &counts->taken, progress, error);
    const double seconds = clock_seconds() - start + selector->yielded_seconds;
    selector->yielded_seconds = has_yielded(selector, status, progress) ? seconds : 0;
    TRY(status);
    fit_short_stride(selector, big_roughly(&counts->taken), seconds);
    selector_note_advance(selector, big_roughly(&counts->taken),
                          seconds + selector->routine.stats_seconds);
    selector->routine.stats_seconds = 0;
    return big_check(mp_sub(remaining, &counts->taken, remaining), error);
}

static cw_status step(selector *selector, mp_int *remaining, counts *counts, cw_error *error) {
    TRY(big_check(mp_copy(remaining, &counts->total), error));
    progress_begin(selector->progress, "stepping", "generations", big_roughly(remaining));
    for (unsigned tried = 0;;) {
        TRY(big_check(mp_sub(&counts->total, remaining, &counts->taken), error));
        double done = big_roughly(&counts->taken);
        if (!mp_iszero(&counts->taken))
            TRY(progress_report(selector->progress, done, error));
        if (mp_iszero(remaining) ||
            (done > 0 && selector->yield_at > 0 && clock_seconds() >= selector->yield_at))
            return CW_OK;
        progress part = progress_part(selector->progress, done, 1);
        TRY(selector_plan(selector, big_roughly(remaining), selector->routine.generations, error));
        if (has_choice(selector) && selector_hear_from_device(selector)) {
            TRY(selector_welcome_device(selector, remaining, &part, error));
            continue;
        }
        if (has_choice(selector) &&
            policy_begin_review(&selector->policy, big_roughly(remaining))) {
            TRY(selector_review(selector, remaining, &part, error));
            continue;
        }
        cw_status status = advance(selector, remaining, counts, &part, error);
        if (has_yielded(selector, status, &part))
            return CW_OK;
        if (status == CW_OK) {
            tried = 0;
            continue;
        }
        selector_drop_opening(selector);
        TRY(selector_rescue(selector, status, &tried, error));
    }
}

cw_status selector_take_stats(selector *selector, big_stats *stats, cw_error *error) {
    const double start = clock_seconds();
    TRY(selector->universe->ops->take_stats(selector->universe, stats, error));
    selector->routine.stats_seconds = MAX(clock_seconds() - start, 1e-9);
    return CW_OK;
}

static void note_step(routine *routine, double generations) {
    if (generations == routine->generations)
        routine->repeats++;
    else if (generations > 0)
        *routine = (struct routine){.generations = generations};
    routine->has_stats = routine->stats_seconds > 0;
}

cw_status selector_step(selector *selector, mp_int *remaining, cw_error *error) {
    note_step(&selector->routine, big_roughly(remaining));
    counts counts;
    TRY(big_check(mp_init_multi(&counts.total, &counts.wanted, &counts.taken, NULL), error));
    cw_status status = step(selector, remaining, &counts, error);
    selector_drop_opening(selector);
    mp_clear_multi(&counts.total, &counts.wanted, &counts.taken, NULL);
    return status;
}
