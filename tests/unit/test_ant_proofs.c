#include "support/proof_check.h"

#include "ants/prove/lookout.h"
#include "ants/prove/plain_walk.h"
#include "ants/prove/prove.h"
#include "ants/prove/prover.h"

enum {
    BUDGET = 20000,
    LONG_WALK = 5 * BUDGET,
};

typedef struct sight {
    plain_ant ant;
    int colour;
} sight;

static void record_walk(const cw_ant_job *given, sight *sights) {
    ant_job job;
    memory_budget memory = {.cap = UINT64_MAX};
    assert_ok(ant_job_read(given, &job, &error));
    plain_walk walk = plain_walk_begin(&job, &memory, &(progress){0});
    for (int t = 0; t < LONG_WALK; t++) {
        sights[t].ant = walk.ant;
        assert_ok(plain_walk_step(&walk, &error));
        sights[t].colour = walk.colour_read;
    }
    tile_map_free(&walk.board.tiles);
    assert_int_equal(memory.used, 0);
}

static bool alike(const sight *a, const sight *b) {
    return a->colour == b->colour && a->ant.state == b->ant.state &&
           a->ant.heading == b->ant.heading;
}

/* What a long walk looks like, if it ends with a period of at most `longest`. */
static cw_ant_proof proof_by_eye(const sight *sights, int longest) {
    for (int period = 1; period <= longest; period++) {
        const sight *later = sights + period;
        int from = LONG_WALK - period;
        while (from && alike(&sights[from - 1], &later[from - 1]))
            from--;
        if (from > BUDGET)
            continue;
        int64_t dx = later[from].ant.x - sights[from].ant.x;
        int64_t dy = later[from].ant.y - sights[from].ant.y;
        int onset = from;
        while (onset && later[onset - 1].ant.x - sights[onset - 1].ant.x == dx &&
               later[onset - 1].ant.y - sights[onset - 1].ant.y == dy)
            onset--;
        return (cw_ant_proof){0,
                              dx || dy ? CW_ANT_HIGHWAY : CW_ANT_CYCLE,
                              (uint64_t)period,
                              dx,
                              dy,
                              (uint64_t)onset,
                              (uint64_t)from,
                              false};
    }
    return (cw_ant_proof){0};
}

static void proved_jobs_stay_periodic_and_periodic_jobs_are_proved(void **state) {
    static proof_case test;
    static sight sights[LONG_WALK];
    dice dice = {.seed = 3};
    int outcomes[3] = {0};
    for (int i = 0; i < case_count(6); i++) {
        begin_proofs(&test, state, 4096);
        while (test.count < MAX_PROOFS)
            add_random_proof_job(&test, &dice, BUDGET);
        assert_ok(run_proofs(&test, &error));
        for (size_t job = 0; job < test.count; job++) {
            const cw_ant_proof *proof = &test.proofs[job];
            record_walk(&test.jobs[job], sights);
            cw_ant_proof seen = proof_by_eye(sights, (int)proof->period ?: 200);
            if (proof->period || seen.proved_at + 4 * seen.period <= BUDGET / 2)
                assert_same_proof(&test.jobs[job], proof, &seen);
            assert_true(proof->proved_at + proof->period <= BUDGET);
            outcomes[proof->outcome]++;
        }
    }
    assert_true(outcomes[0] && outcomes[1] && outcomes[2]);
}

/* Budgets so small that many jobs lie between the two bounds, and runs of one rule. */
static void trials_give_the_rows_of_the_reference(void **state) {
    static const char *const rules[][3] = {
        {"LLLR", "RRL", "RL"}, {"L1R1", "NR2", "L2NNL1L2L1"}, {"RL", "RRL", "RUL"}};
    static proof_case test;
    dice dice = {.seed = 6};
    for (int i = 0; i < case_count(60); i++) {
        begin_proofs(&test, state, i % 2 ? 1024 : roll(&dice, 1, 300));
        test.options.device = CW_DEVICE_AUTO;
        test.options.threads = (int)roll(&dice, 1, 3);
        while (test.count < MAX_PROOFS / 2)
            add_random_proof_job(&test, &dice, (uint64_t)roll(&dice, 0, 600));
        while (test.count < MAX_PROOFS) {
            cw_ant_job *job =
                add_proof_job(&test, rules[i % 3][i / 3 % 3], (uint64_t)roll(&dice, 0, 2500));
            job->lattice = (cw_ant_lattice)(i % 3);
            job->seeded = true;
            job->seed = roll_bits(&dice);
            job->patch = test.count % 16 ? roll(&dice, 0, 5) : roll(&dice, 125, 128);
        }
        check_against_reference(&test);
    }
}

static void reject_alterations(const cw_ant_job *job, const cw_ant_proof *proof) {
    for (int field = 0; field < 5; field++) {
        for (int change = -1; change <= 1; change += 2) {
            cw_ant_proof wrong = *proof;
            uint64_t *fields[] = {&wrong.period, (uint64_t *)&wrong.dx, (uint64_t *)&wrong.dy,
                                  &wrong.onset, &wrong.proved_at};
            *fields[field] += (uint64_t)change;
            assert_int_equal(cw_ant_verify(job, &wrong, NULL, NULL), CW_ERROR_INPUT);
        }
    }
    cw_ant_proof wrong = *proof;
    wrong.outcome = proof->outcome == CW_ANT_CYCLE ? CW_ANT_HIGHWAY : CW_ANT_CYCLE;
    assert_fails(cw_ant_verify(job, &wrong, NULL, &error), CW_ERROR_INPUT, "the outcome is");
    wrong.outcome = CW_ANT_UNRESOLVED;
    assert_fails(cw_ant_verify(job, &wrong, NULL, &error), CW_ERROR_INPUT, "has no numbers");
    for (int times = 2; times <= 3; times++) {
        wrong = *proof;
        wrong.period *= (uint64_t)times;
        wrong.dx *= times;
        wrong.dy *= times;
        assert_int_equal(cw_ant_verify(job, &wrong, NULL, NULL), CW_ERROR_INPUT);
    }
}

static void verify_accepts_proofs_and_rejects_each_altered_field(void **state) {
    static proof_case test;
    dice dice = {.seed = 4};
    for (int i = 0; i < case_count(3); i++) {
        begin_proofs(&test, state, 64);
        while (test.count < MAX_PROOFS)
            add_random_proof_job(&test, &dice, BUDGET);
        assert_ok(run_proofs(&test, &error));
        for (size_t job = 0; job < test.count; job++) {
            assert_ok(cw_ant_verify(&test.jobs[job], &test.proofs[job], NULL, &error));
            if (test.proofs[job].period)
                reject_alterations(&test.jobs[job], &test.proofs[job]);
        }
    }
}

static bool cancel_soon(void *user, const cw_progress *progress) {
    (void)progress;
    return ++*(int *)user < 3;
}

static void endless_jobs_can_be_cancelled(void **state) {
    static proof_case test;
    for (int reference = 0; reference < 2; reference++) {
        int calls = 0;
        begin_proofs(&test, state, 1);
        test.options.reference = reference;
        test.options.progress = cancel_soon;
        test.options.progress_user = &calls;
        add_proof_job(&test, "RLR", UINT64_C(1) << 62);
        assert_fails(run_proofs(&test, &error), CW_CANCELLED, "proving");
    }
    cw_ant_proof far = {sizeof far, CW_ANT_HIGHWAY, 4, 2, 2, 0, UINT64_C(1) << 60, false};
    test.options.progress_user = &(int){0};
    assert_fails(cw_ant_verify(test.jobs, &far, &test.options, &error), CW_CANCELLED, "verifying");
}

static void noise_and_endless_seeds_are_refused(void **state) {
    static proof_case test;
    begin_proofs(&test, state, 64);
    add_proof_job(&test, "RL", 100)->seeded = true;
    assert_fails(run_proofs(&test, &error), CW_ERROR_ARGUMENT, "job 1: a proof needs a patch");
    test.jobs->patch = 3;
    test.jobs->turn_noise = 0.5;
    assert_fails(run_proofs(&test, &error), CW_ERROR_ARGUMENT, "turn noise");
}

static void spell_random_word(dice *dice, cw_ant_lattice lattice, char *at) {
    static const char *const square[] = {"L", "R", "N", "U"}, *const triangular[] = {"L", "R", "U"};
    static const char *const hex[] = {"L1", "L2", "R1", "R2", "N", "U"};
    static const int64_t lengths[] = {2, 3, 3, 4, 4, 5, 6, 7, 64, 65, 128};
    const int64_t last = roll(dice, 0, 1) ? 1 : 3;
    for (int64_t left = PICK(dice, lengths); left; left--)
        at += sprintf(at, "%s",
                      lattice == CW_ANT_SQUARE ? square[roll(dice, 0, last)]
                      : lattice == CW_ANT_HEX  ? PICK(dice, hex)
                                               : PICK(dice, triangular));
}

static ant_job random_job_on_any_lattice(dice *dice, uint64_t max_steps) {
    char word[300];
    const cw_ant_lattice lattice = (cw_ant_lattice)roll(dice, 0, 2);
    ant_job job = {.max_steps = max_steps, .seed = roll_bits(dice), .seeded = roll(dice, 0, 1)};
    job.patch = roll(dice, 0, 3) ? roll(dice, 0, 4) : roll(dice, 60, 70);
    spell_random_word(dice, lattice, word);
    assert_ok(ant_rule_parse(word, lattice, &job.rule, &error));
    return job;
}

static void quick_ants_walk_like_plain_ones(void **state) {
    (void)state;
    static quick_rule rule;
    dice dice = {.seed = 5};
    memory_budget memory = {.cap = UINT64_MAX};
    for (int i = 0; i < case_count(150); i++) {
        const ant_job job = random_job_on_any_lattice(&dice, 0);
        const ant_start start = ant_start_of_job(&job);
        plain_walk plain = plain_walk_begin(&job, &memory, &(progress){0});
        quick_ant ant = {0};
        quick_rule_init(&rule, &job.rule, &start);
        assert_true(quick_begin(&ant, &rule, QUICK_FIRST_REACH, &memory));
        while (ant.steps < BUDGET) {
            assert_true(quick_walk(&ant, (uint64_t)roll(&dice, 1, 999)));
            while (plain.ant.steps < ant.steps)
                assert_ok(plain_walk_step(&plain, &error));
            int64_t x, y;
            quick_place(ant.tile, ant.at.cell, &x, &y);
            assert_true(x == plain.ant.x && y == plain.ant.y);
            assert_int_equal(quick_row(&ant),
                             ant_row(&job.rule, plain.ant.state, plain.ant.heading));
        }
        quick_end(&ant);
        tile_map_free(&plain.board.tiles);
        assert_int_equal(memory.used, 0);
    }
}

static cw_ant_proof prove_and_verify(const ant_job *job) {
    cw_ant_proof proof;
    memory_budget memory = {.cap = UINT64_MAX};
    queued_job queued = {.job = *job, .result = &proof};
    assert_ok(prover_run(&period_finder, &queued, &memory, &(progress){0}, &error));
    assert_int_equal(memory.used, 0);
    assert_ok(verify_proof(job, &proof, 0, &(progress){0}, &error));
    return proof;
}

static void proofs_on_each_lattice_are_verified(void **state) {
    (void)state;
    dice dice = {.seed = 6};
    int highways[LATTICE_COUNT] = {0};
    for (int i = 0; i < 400; i++) {
        const ant_job job = random_job_on_any_lattice(&dice, BUDGET);
        highways[job.rule.lattice] += prove_and_verify(&job).outcome == CW_ANT_HIGHWAY;
    }
    assert_true(highways[0] && highways[1] && highways[2]);
}

/* Long enough for copies at the looks, and for the two ants to stop early. */
static void a_long_period_gets_its_least_onset(void **state) {
    (void)state;
    ant_job job = {.max_steps = 100000000};
    assert_ok(ant_rule_parse("RRLRLLRRLRRRRRRRLRLRR", CW_ANT_SQUARE, &job.rule, &error));
    const cw_ant_proof proof = prove_and_verify(&job);
    assert_int_equal(proof.period, 10749868);
    assert_int_equal(proof.proved_at, 9146208);
}

/* All the tiles would take over 50 MB. */
static void a_long_stretch_of_highway_is_checked_in_the_memory_of_its_width(void **state) {
    (void)state;
    static quick_rule rule;
    ant_job job = {0};
    assert_ok(ant_rule_parse("RL", CW_ANT_SQUARE, &job.rule, &error));
    const ant_start start = ant_start_of_job(&job);
    memory_budget memory = {.cap = 16 << 20};
    quick_ant ant = {0};
    lookout lookout;
    quick_rule_init(&rule, &job.rule, &start);
    assert_true(quick_begin(&ant, &rule, QUICK_FIRST_REACH, &memory));
    assert_true(quick_walk(&ant, 9977) && lookout_begin(&lookout, &ant));
    for (int i = 0; i < 1040; i++)
        assert_true(quick_walk(&ant, 10000));
    assert_int_equal(lookout_check(&lookout, &ant), CHECK_HOLDS);
    assert_true(lookout.dx == -200000 && lookout.dy == 200000);
    quick_end(&ant);
}

/* Cells of colour 2 in the ant's column, at the two ends of the box. */
static void two_walls(const void *start, ant_box part, uint8_t *colours) {
    const ant_box *box = &((const ant_start *)start)->box;
    for (int64_t y = part.top; y <= part.bottom; y++)
        colours[(y - part.top) * QUICK_STRIDE] = y && (y == box->top || y == box->bottom) ? 2 : 0;
}

static void dropped_cells_never_pass_for_blank(void **state) {
    (void)state;
    static const struct {
        const char *rule;
        int64_t top, bottom, period, dx, dy;
    } cases[] = {
        /* It lays a trail, turns back at the wall, and rubs the trail out. */
        {"{{{1,1,0},{0,1,0},{2,4,0}}}", -30000, 0, 1, 0, 1},
        /* Between two walls, the trail comes and goes. */
        {"{{{1,1,0},{0,1,0},{2,4,0}}}", -30000, 7, 60014, 0, 0},
        /* It turns left at the wall, which only a ray of the check meets in time. */
        {"{{{1,1,0},{0,1,0},{2,8,0}}}", -30000, 0, 1, -1, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cw_ant_proof proof;
        queued_job job = {.job.max_steps = 10000000, .result = &proof};
        memory_budget memory = {.cap = UINT64_MAX};
        ant_start start = {0, 0, {0, cases[i].top, 0, cases[i].bottom}, two_walls, &start, 0, 0};
        assert_ok(ant_rule_parse(cases[i].rule, CW_ANT_SQUARE, &job.job.rule, &error));
        void *prover = period_finder_from(&job, &start, &memory);
        assert_non_null(prover);
        prover_state reached = PROVER_WORKING;
        while (reached == PROVER_WORKING)
            reached = period_finder.advance(prover);
        period_finder.destroy(prover);
        assert_int_equal(reached, PROVER_DONE);
        assert_int_equal(proof.period, cases[i].period);
        assert_true(proof.dx == cases[i].dx && proof.dy == cases[i].dy);
        assert_int_equal(memory.used, 0);
    }
}

int main(void) {
    cw_device device = CW_DEVICE_CPU;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(proved_jobs_stay_periodic_and_periodic_jobs_are_proved, &device),
        cmocka_unit_test_prestate(trials_give_the_rows_of_the_reference, &device),
        cmocka_unit_test_prestate(verify_accepts_proofs_and_rejects_each_altered_field, &device),
        cmocka_unit_test_prestate(endless_jobs_can_be_cancelled, &device),
        cmocka_unit_test_prestate(noise_and_endless_seeds_are_refused, &device),
        cmocka_unit_test(quick_ants_walk_like_plain_ones),
        cmocka_unit_test(proofs_on_each_lattice_are_verified),
        cmocka_unit_test(a_long_period_gets_its_least_onset),
        cmocka_unit_test(a_long_stretch_of_highway_is_checked_in_the_memory_of_its_width),
        cmocka_unit_test(dropped_cells_never_pass_for_blank),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    return run_proof_checks(device) || failed;
}
