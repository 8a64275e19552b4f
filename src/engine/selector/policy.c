#include "engine/selector/policy.h"

#include <math.h>

#include "base/numbers.h"

static const double FIRST_REVIEW_SECONDS = 0.3e-3;
/* Reviews come each time that the run has grown by this part. */
static const double REVIEW_SPACING = 0.4;
static const double HASHLIFE_SHARE = 0.12, STEADY_SHARE = 0.05, STATS_SHARE = 0.03;
/* The costliest move, as a multiple of the time that the run has been watched. */
static const double MOST_STAKE = 8;
/* A shorter time says more about the clock and the caches than about the engine. */
static const double LEAST_MEASURE_SECONDS = 0.2e-3;
static const double LEAST_HASHLIFE_BUDGET = 1e-3;
/* How much faster an engine must be. Leaving HashLife throws away all that it has learnt. */
static const double LEAD_TO_WIN = 1.2, LEAD_TO_LEAVE_HASHLIFE = 2;
static const double FIRST_STRIDE = 8, FIRST_HASHLIFE_STRIDE = 64, HASHLIFE_STRIDE_GROWTH = 4;

/* A long run of a small pattern opens with a trial: HashLife may be done before any rate is known.
 */
static const double OPENING_SECONDS = 5e-3, OPENING_GENERATIONS = 2048,
                    OPENING_MOVE_SECONDS = 0.35e-3;
static const double LEAST_RESUMED_SECONDS = 10e-3, MOST_RESUMED_SECONDS = 40e-3;

void policy_note_advance(policy *policy, double generations, double seconds) {
    bool cold = policy->longest_advance == 0;
    policy->seconds += seconds;
    policy->longest_advance = MAX(policy->longest_advance, generations);
    if (cold)
        return;
    policy->period_generations += generations;
    policy->period_seconds += seconds;
}

void policy_note_switch(policy *policy, engine_kind kind, double rate) {
    policy->current = kind;
    policy->rate = rate;
    policy->reviewed_at = policy->seconds;
    policy->period_generations = policy->period_seconds = 0;
}

static double period_length(const policy *policy) {
    return MAX(FIRST_REVIEW_SECONDS, REVIEW_SPACING * policy->reviewed_at);
}

/* One step of any length would tell nothing until it ends. */
static double hashlife_stride(double longest_advance) {
    return MAX(FIRST_HASHLIFE_STRIDE, HASHLIFE_STRIDE_GROWTH * longest_advance);
}

double policy_stride(const policy *policy) {
    if (policy->current == KIND_HASHLIFE)
        return hashlife_stride(policy->longest_advance);
    double rate = policy->period_seconds > 0 ? policy->period_generations / policy->period_seconds
                                             : policy->rate;
    return MAX(FIRST_STRIDE, rate * period_length(policy) / 2);
}

/* HashLife's rate says nothing of the time that it still needs. That of the others flatters it too,
 * as patterns settle: the further ahead, the less it is believed. */
static double foreseen_seconds(const policy *policy, double remaining) {
    double left = policy->current == KIND_HASHLIFE ? 0 : remaining / policy->rate;
    return policy->seconds + MIN(left, sqrt(left * policy->seconds));
}

bool policy_begin_review(policy *policy, double remaining) {
    if (!policy->has_opened) {
        policy->has_opened = true;
        return policy->current == KIND_SPARSE && remaining >= OPENING_GENERATIONS;
    }
    if (policy->period_seconds < period_length(policy))
        return false;
    double rate = policy->period_generations / policy->period_seconds;
    bool speeding_up = rate > 1.5 * policy->rate;
    policy_note_switch(policy, policy->current, rate);
    return !(policy->current == KIND_HASHLIFE && speeding_up);
}

bool policy_affords_stats(const policy *policy, double remaining) {
    return policy->stats_seconds == 0 ||
           policy->stats_seconds <= STATS_SHARE * foreseen_seconds(policy, remaining);
}

void policy_note_stats(policy *policy, double seconds) {
    policy->stats_seconds += seconds;
}

engine_kind policy_better_dense(prospect cpu, prospect cuda, double remaining) {
    return cuda.move_seconds + remaining / cuda.rate < cpu.move_seconds + remaining / cpu.rate
               ? KIND_DENSE_DEVICE
               : KIND_DENSE_HOST;
}

static double rate_to_beat(const policy *policy) {
    return policy->rate * (policy->current == KIND_HASHLIFE ? LEAD_TO_LEAVE_HASHLIFE : LEAD_TO_WIN);
}

double policy_trial_budget(const policy *policy, engine_kind kind, prospect prospect,
                           double remaining) {
    if (kind == policy->current || prospect.rate < rate_to_beat(policy))
        return 0;
    if (policy->rate == 0)
        return kind == KIND_HASHLIFE && prospect.move_seconds <= OPENING_MOVE_SECONDS
                   ? OPENING_SECONDS
                   : 0;
    double left = remaining / policy->rate;
    double share = kind == KIND_HASHLIFE ? HASHLIFE_SHARE : STEADY_SHARE;
    double credit = share * foreseen_seconds(policy, remaining) - policy->lost_seconds[kind];
    if (kind == KIND_HASHLIFE) {
        double budget = MIN(MIN(credit, left / 2), MAX(2 * policy->seconds, LEAST_HASHLIFE_BUDGET));
        double least = MAX(2 * policy->last_lost_budget[kind], 2 * prospect.move_seconds);
        return budget >= MAX(least, LEAST_HASHLIFE_BUDGET) ? budget : 0;
    }
    double cost = prospect.move_seconds + 2 * LEAST_MEASURE_SECONDS;
    /* A dense engine's rate is known well enough to stake more than the share on it. */
    if (kind != KIND_SPARSE && policy->current != KIND_HASHLIFE) {
        bool pays = LEAD_TO_WIN * (cost + remaining / prospect.rate) < left;
        return pays && credit > 0 && cost < MOST_STAKE * policy->seconds ? 8 * cost : 0;
    }
    return credit > 2 * cost ? credit : 0;
}

double policy_resumed_budget(const policy *policy, double opening_rate, double remaining) {
    if (policy->current == KIND_HASHLIFE || policy->rate == 0 || opening_rate < policy->rate)
        return 0;
    const double budget = MIN(remaining / policy->rate / 2, MOST_RESUMED_SECONDS);
    return budget >= LEAST_RESUMED_SECONDS ? budget : 0;
}

double policy_trial_stride(const policy *policy, const trial_record *trial) {
    if (trial->kind != KIND_HASHLIFE)
        return MAX(4, 3 * trial->last_generations);
    return policy->rate == 0 || trial->lag > 0 ? INFINITY : hashlife_stride(trial->generations);
}

verdict policy_judge(const policy *policy, const trial_record *trial) {
    double rate = trial->last_generations / trial->last_seconds;
    if (trial->kind == KIND_HASHLIFE) {
        bool telling = trial->last_seconds >= MAX(LEAST_MEASURE_SECONDS, trial->seconds / 4);
        bool ahead = trial->generations >= trial->lag &&
                     (trial->generations / trial->seconds > policy->rate ||
                      (telling && rate > policy->rate));
        if (policy->rate == 0 ? trial->finished : ahead)
            return VERDICT_WON;
        return trial->finished || trial->seconds >= trial->budget ? VERDICT_LOST : VERDICT_OPEN;
    }
    /* The first generations wake every tile, or make the grid; the dense engines need dozens of
     * generations at a time to reach their pace. */
    bool ahead = rate > rate_to_beat(policy);
    bool telling = trial->advances > 1 && trial->last_seconds >= LEAST_MEASURE_SECONDS;
    if (trial->finished || (telling && ahead))
        return ahead ? VERDICT_WON : VERDICT_LOST;
    bool had_its_chance =
        trial->last_generations >= 32 || trial->seconds >= trial->budget || 8 * rate < policy->rate;
    return telling && had_its_chance ? VERDICT_LOST : VERDICT_OPEN;
}

void policy_note_trial(policy *policy, const trial_record *trial, bool won) {
    policy->seconds += trial->seconds;
    if (won) {
        policy->last_lost_budget[trial->kind] = 0;
        policy->longest_advance = trial->last_generations;
        policy_note_switch(policy, trial->kind, trial->last_generations / trial->last_seconds);
    } else {
        policy->lost_seconds[trial->kind] += trial->seconds;
        if (trial->lag == 0)
            policy->last_lost_budget[trial->kind] = policy->rate == 0 ? 0 : trial->budget;
    }
}
