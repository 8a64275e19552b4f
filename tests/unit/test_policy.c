/* The choice of engine, driven with made-up engines on a made-up clock. */
#include <math.h>

#include "base/numbers.h"
#include "engine/selector/policy.h"
#include "support/testing.h"

/* Generations a second; HashLife's doubles each time that it has run for `doubling` seconds. */
typedef struct scene {
    double generations;
    double rates[KIND_COUNT];
    double doubling;
} scene;

typedef struct runner {
    engine_kind kind;
    double age, remaining;
} runner;

static const double MOVE_SECONDS = 1e-3, ADVANCE_SECONDS = 0.02;

static double advance(const scene *scene, runner *runner, double stride, double *seconds) {
    double rate = scene->rates[runner->kind];
    if (runner->kind == KIND_HASHLIFE)
        rate *= exp2(runner->age / scene->doubling);
    double taken =
        MIN(MIN(stride, runner->remaining), rate * MIN(ADVANCE_SECONDS, runner->age + 1e-4));
    *seconds = taken / rate;
    runner->age += *seconds;
    runner->remaining -= taken;
    return taken;
}

static bool try_engine(const scene *scene, policy *policy, engine_kind kind, runner *current) {
    prospect prospect = {MOVE_SECONDS, kind <= KIND_HASHLIFE ? INFINITY : scene->rates[kind]};
    trial_record trial = {kind, policy_trial_budget(policy, kind, prospect, current->remaining),
                          .seconds = MOVE_SECONDS};
    if (trial.budget == 0)
        return false;
    runner runner = {kind, 0, current->remaining};
    verdict verdict = VERDICT_OPEN;
    while (verdict == VERDICT_OPEN) {
        double stride = policy_trial_stride(policy, &trial);
        trial.last_generations = advance(scene, &runner, stride, &trial.last_seconds);
        trial.generations += trial.last_generations;
        trial.seconds += trial.last_seconds;
        trial.advances++;
        trial.finished = runner.remaining == 0;
        verdict = policy_judge(policy, &trial);
    }
    policy_note_trial(policy, &trial, verdict == VERDICT_WON);
    if (verdict == VERDICT_WON)
        *current = runner;
    return verdict == VERDICT_WON;
}

static policy play(const scene *scene, engine_kind first, bool alone) {
    policy policy = {.current = first};
    for (runner runner = {first, 0, scene->generations}; runner.remaining > 0;) {
        double seconds, taken = advance(scene, &runner, policy_stride(&policy), &seconds);
        policy_note_advance(&policy, taken, seconds);
        if (alone || runner.remaining == 0 || !policy_begin_review(&policy, runner.remaining))
            continue;
        for (int kind = KIND_DENSE_DEVICE; kind >= 0; kind--)
            if (try_engine(scene, &policy, (engine_kind)kind, &runner))
                break;
    }
    return policy;
}

static void expect(const scene *scene, engine_kind first, engine_kind best) {
    policy policy = play(scene, first, false);
    assert_int_equal(policy.current, best);
    assert_true(policy.seconds < 1.5 * play(scene, best, true).seconds);
}

static void lost_trials_cost_little(void **state) {
    (void)state;
    expect(&(scene){1e5, {1e5, 1e3, 1e4, 1e4}, INFINITY}, KIND_SPARSE, KIND_SPARSE);
}

static void a_busy_pattern_reaches_the_dense_engines(void **state) {
    (void)state;
    expect(&(scene){1e4, {1e3, 10, 5e3, 0}, INFINITY}, KIND_SPARSE, KIND_DENSE_HOST);
    expect(&(scene){1e6, {1e3, 10, 5e3, 5e5}, INFINITY}, KIND_SPARSE, KIND_DENSE_DEVICE);
}

static void a_slow_census_does_not_end_the_reviews(void **state) {
    (void)state;
    policy policy = {.current = KIND_DENSE_HOST, .has_opened = true, .longest_advance = 8};
    policy_note_stats(&policy, 0.6);
    policy_note_advance(&policy, 500, 1);
    assert_true(policy_begin_review(&policy, 4500));
    assert_false(policy_affords_stats(&policy, 4500));
    const prospect cpu = {0.2, 600}, cuda = {0.7, 5000};
    assert_true(policy_trial_budget(&policy, KIND_DENSE_DEVICE, cuda, 4500) > 0);
    assert_int_equal(policy_better_dense(cpu, cuda, 4500), KIND_DENSE_DEVICE);
    assert_int_equal(policy_better_dense(cpu, cuda, 100), KIND_DENSE_HOST);
}

static void a_regular_pattern_reaches_hashlife_and_stays(void **state) {
    (void)state;
    const scene scene = {1e15, {1e4, 1e3, 1e2, 1e2}, 0.02};
    expect(&scene, KIND_SPARSE, KIND_HASHLIFE);
    expect(&scene, KIND_HASHLIFE, KIND_HASHLIFE);
}

static void a_chaotic_pattern_leaves_hashlife(void **state) {
    (void)state;
    expect(&(scene){1e5, {1e5, 1e3, 1e4, 1e4}, INFINITY}, KIND_HASHLIFE, KIND_SPARSE);
}

static void the_opening_is_resumed_when_the_run_is_slower_than_it_was(void **state) {
    (void)state;
    const policy policy = {.current = KIND_SPARSE, .rate = 1e5};
    assert_true(policy_resumed_budget(&policy, 5e4, 1e4) == 0);
    assert_true(policy_resumed_budget(&policy, 2e5, 100) == 0);
    const double budget = policy_resumed_budget(&policy, 2e5, 1e9);
    assert_true(budget > 0 && budget < 0.1);
}

static void a_resumed_trial_must_catch_up_to_win(void **state) {
    (void)state;
    const policy policy = {.current = KIND_SPARSE, .rate = 1e5};
    trial_record trial = {KIND_HASHLIFE,           0.04,        .seconds = 1e-3,
                          .generations = 1024,     .lag = 3000, .last_seconds = 1e-3,
                          .last_generations = 1024};
    assert_int_equal(policy_judge(&policy, &trial), VERDICT_OPEN);
    trial.generations += trial.last_generations = 2048;
    trial.seconds += trial.last_seconds;
    assert_int_equal(policy_judge(&policy, &trial), VERDICT_WON);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lost_trials_cost_little),
        cmocka_unit_test(a_busy_pattern_reaches_the_dense_engines),
        cmocka_unit_test(a_slow_census_does_not_end_the_reviews),
        cmocka_unit_test(a_regular_pattern_reaches_hashlife_and_stays),
        cmocka_unit_test(a_chaotic_pattern_leaves_hashlife),
        cmocka_unit_test(the_opening_is_resumed_when_the_run_is_slower_than_it_was),
        cmocka_unit_test(a_resumed_trial_must_catch_up_to_win),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
