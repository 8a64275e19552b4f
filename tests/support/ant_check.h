/* Seeded sweeps on a device, held against the reference walker. Each is a cmocka test whose state
 * points to the cw_device. */
#ifndef SUPPORT_ANT_CHECK_H
#define SUPPORT_ANT_CHECK_H

#include "ants/plain.h"
#include "ants/walker.h"
#include "ants/walkers.h"
#include "support/ant_jobs.h"
#include "support/ant_rules.h"

enum {
    MAX_JOBS = 200
};

typedef struct ant_case {
    cw_ant_options options;
    cw_ant_stats stats;
    cw_ant_job jobs[MAX_JOBS];
    cw_ant_result results[MAX_JOBS];
    char rules[MAX_JOBS][ANT_RULE_TEXT_SIZE];
    size_t count;
} ant_case;

static inline void begin_case(ant_case *test, void **state, int64_t grid) {
    test->count = 0;
    test->options = ant_options_for(state, grid, &test->stats);
}

static inline cw_ant_job *add_job(ant_case *test, const char *rule, uint64_t max_steps) {
    const char *kept = strcpy(test->rules[test->count], rule);
    return set_ant_job(&test->jobs[test->count++], kept, max_steps);
}

static inline void add_random_job(ant_case *test, dice *dice, int64_t most_steps) {
    static const int lengths[] = {1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 9, 12, 63, 64, 65, 127, 128};
    char rule[129] = "";
    for (int i = PICK(dice, lengths) - 1; i >= 0; i--)
        rule[i] = roll(dice, 0, 1) ? 'R' : 'L';
    cw_ant_job *job = add_job(test, rule, (uint64_t)roll(dice, 0, most_steps));
    job->seeded = roll(dice, 0, 2) == 0;
    job->seed = roll_bits(dice);
}

/* A classic ant, or any on any lattice, with or without a patch and noise. */
static inline void add_any_job(ant_case *test, dice *dice, int64_t most_steps) {
    static const double noises[] = {0, 0, 0, 0, 0, 1e-12, 1e-4, 0.03, 0.5, 1};
    static const int64_t patches[] = {-1, -1, 0, 1, 7, 40};
    add_random_job(test, dice, most_steps);
    cw_ant_job *job = &test->jobs[test->count - 1];
    if (roll(dice, 0, 3)) {
        job->lattice = (cw_ant_lattice)roll(dice, 0, LATTICE_COUNT - 1);
        roll_lattice_rule(dice, job->lattice, test->rules[test->count - 1]);
    }
    job->patch = PICK(dice, patches);
    job->turn_noise = PICK(dice, noises);
    job->noise_seed = roll_bits(dice);
}

static inline void spell_result(const cw_ant_result *result, char text[200]) {
    snprintf(text, 200,
             "%d colours, escaped %d, %lu steps, %ldx%ld, tail %ld, %ld (%ld, %ld) from %ld",
             result->colours, result->escaped, result->steps, result->width, result->height,
             result->tail_period, result->period, result->dx, result->dy, result->onset);
}

static inline void check_case(ant_case *test) {
    cw_ant_result expected[MAX_JOBS];
    cw_ant_result_init(expected, sizeof *expected);
    cw_ant_result_init(test->results, sizeof *test->results);
    cw_ant_options plain;
    cw_ant_options_init(&plain, sizeof plain);
    plain.grid = test->options.grid;
    plain.reference = true;
    plain.heuristic = test->options.heuristic;
    assert_ok(cw_ants_sweep(test->jobs, test->count, &plain, expected, &error));
    assert_ok(cw_ants_sweep(test->jobs, test->count, &test->options, test->results, &error));
    for (size_t i = 0; i < test->count; i++) {
        char got[200], wanted[200];
        spell_result(&test->results[i], got);
        spell_result(&expected[i], wanted);
        if (strcmp(got, wanted) != 0)
            fail_msg("%.200s (lattice %d, noise %g, seeded %d), grid %ld, slice %lu: %s, not %s",
                     test->jobs[i].rule, test->jobs[i].lattice, test->jobs[i].turn_noise,
                     test->jobs[i].seeded, plain.grid, test->options.slice, got, wanted);
    }
}

static void boards_slots_and_slices_of_any_size(void **state) {
    static const int64_t grids[] = {1,  2,  3,  15,  17,  32,  33,  63,
                                    64, 65, 96, 127, 128, 129, 200, 257};
    static const uint64_t slices[] = {0, 0, 1, 7, 8, 15, 16, 17, 100, 1000, 4097};
    static const int lanes[] = {0, 1, 2, 5, 64};
    static ant_case test;
    dice dice = {.seed = 1};
    for (int i = 0; i < case_count(144); i++) {
        begin_case(&test, state, grids[(size_t)i * 7 % COUNT_OF(grids)]);
        test.options.slice = PICK(&dice, slices);
        test.options.lanes = PICK(&dice, lanes);
        test.options.threads = (int)roll(&dice, 1, 3);
        int64_t most_steps = test.options.slice ? 20 * (int64_t)test.options.slice : 100000;
        for (int64_t left = test.options.lanes == 64 ? 90 : roll(&dice, 1, 12); left; left--)
            (i % 3 ? add_any_job : add_random_job)(&test, &dice, most_steps);
        check_case(&test);
    }
}

static void escapes_over_each_edge_and_on_the_last_step(void **state) {
    static const char *const highways[] = {"RL",   "LR",   "RRL",         "LLR",
                                           "RRRL", "LLLR", "RRRLLL",      "LLLRRR",
                                           "RRLR", "LLRL", "LLRRRLRLRLLR"};
    static ant_case test;
    unsigned edges = 0;
    for (int64_t grid = 600; grid < 604; grid++) {
        begin_case(&test, state, grid);
        for (size_t i = 0; i < COUNT_OF(highways); i++)
            add_job(&test, highways[i], 1000000);
        check_case(&test);
        for (size_t i = 0; i < COUNT_OF(highways); i++) {
            const cw_ant_result *result = &test.results[i];
            assert_true(result->escaped && result->period && result->onset >= 0);
            bool sideways = result->steps % 2;
            edges |= 1U << (2 * sideways + ((sideways ? result->dx : result->dy) < 0));
            add_job(&test, highways[i], result->steps);
            add_job(&test, highways[i], result->steps - 1);
        }
        check_case(&test);
        assert_true(test.results[test.count - 2].escaped);
        assert_false(test.results[test.count - 1].escaped);
    }
    assert_int_equal(edges, 0xf);
}

/* These highways are longer than a slot's log, so their ants walk back to the onset. */
static void onsets_long_before_the_exit(void **state) {
    static const uint64_t slices[] = {0, 99991, 4099};
    static ant_case test;
    for (int i = 0; i < case_count(6); i++) {
        begin_case(&test, state, 10400 + i);
        test.options.slice = slices[i % 3];
        test.options.lanes = i % 2 ? 2 : 0;
        add_job(&test, "RL", 1000000);
        add_job(&test, "RRLR", 1000000);
        add_job(&test, "RLL", 700000);
        add_job(&test, "LLRRRLRLRLLR", 1000000);
        add_job(&test, "LLRL", 1000000);
        check_case(&test);
        assert_int_equal(test.results[0].onset, 9976);
        assert_int_equal(test.results[1].onset, 256240);
        assert_int_equal(test.results[3].onset, 29890);
    }
}

/* Langton's ant in two states that it swaps at each step, which a general slot has to walk. */
#define RL_WITH_STATES "{{{1,2,1},{0,8,1}},{{1,2,0},{0,8,0}}}"
#define RRLR_WITH_STATES "{{{1,2,1},{2,2,1},{3,8,1},{0,2,1}},{{1,2,0},{2,2,0},{3,8,0},{0,2,0}}}"

/* The same for ants that cannot walk back, and so walk again. A tight pool makes them starve. */
static void onsets_of_turmites_long_before_the_exit(void **state) {
    static const uint64_t slices[] = {0, 99991, 4099};
    static ant_case test;
    for (int i = 0; i < case_count(6); i++) {
        begin_case(&test, state, (i % 2 ? 20000 : 10400) + i);
        test.options.slice = slices[i % 3];
        test.options.lanes = i % 2 ? 0 : 2;
        test.options.pool_tiles = i < 3 ? 0 : 700;
        add_job(&test, RL_WITH_STATES, 1000000);
        add_job(&test, RRLR_WITH_STATES, 3000000);
        add_job(&test, "RL", 1000000);
        add_job(&test, "RL", 1000000)->turn_noise = 1;
        add_job(&test, "N", 1000000);
        check_case(&test);
        assert_int_equal(test.results[0].onset, 9976);
        assert_int_equal(test.results[1].onset, 256240);
        assert_int_equal(test.results[3].period, 104);
        assert_int_equal(test.results[3].dx, -test.results[2].dx);
        assert_int_equal(test.results[3].onset, -1);
        assert_int_equal(test.results[4].period, 1);
        assert_int_equal(test.results[4].onset, 0);
    }
}

/* Highways longer than the log, whose onsets take a second walk. */
static void onsets_on_hexagons_and_triangles(void **state) {
    static ant_case test;
    for (int i = 0; i < case_count(2); i++) {
        begin_case(&test, state, 20000 + i);
        test.options.slice = i ? 4099 : 0;
        add_job(&test, "{{{1,8,1},{1,1,0}},{{1,8,0},{1,2,0}}}", 2000000)->lattice = CW_ANT_HEX;
        add_job(&test, "{{{1,1,1},{1,2,0},{2,1,1}},{{2,2,1},{2,2,1},{1,4,0}}}", 2000000)->lattice =
            CW_ANT_TRIANGULAR;
        check_case(&test);
        assert_int_equal(test.results[0].onset, 41884);
        assert_int_equal(test.results[1].onset, 15684);
        assert_true(test.results[0].steps > 41884 + LOG_MOVES);
    }
}

/* It moves right at each step, but only two steps make a shift of the triangles. */
static void a_period_is_a_translation_of_the_lattice(void **state) {
    static ant_case test;
    begin_case(&test, state, 6000);
    add_job(&test, "{{{0,2,1}},{{0,2,2}},{{0,1,1}}}", 10000)->lattice = CW_ANT_TRIANGULAR;
    check_case(&test);
    const cw_ant_result *result = test.results;
    assert_true(result->period == 2 && result->dx == 2 && result->dy == 0);
}

static void an_ant_that_fills_a_square_has_no_highway(void **state) {
    static ant_case test;
    for (int heuristic = 0; heuristic < 2; heuristic++) {
        begin_case(&test, state, 256);
        test.options.heuristic = heuristic;
        add_job(&test, "RRRRRLRR", 20000000);
        add_job(&test, "RL", 20000000);
        check_case(&test);
        assert_int_equal(test.results[0].period, heuristic ? 48 : 0);
        assert_int_equal(test.results[0].dy, heuristic ? 4 : 0);
        assert_int_equal(test.results[0].onset, heuristic ? 748814 : -1);
        assert_int_equal(test.results[1].period, 104);
    }
}

/* With budgets that end at the exit, these checks start on a copy of the slot's board. */
static void late_highways_get_the_same_verdicts(void **state) {
    static const char *const rules[] = {"RL",           "RRLR",     "LRLL",
                                        "LLRRRLRLRLLR", "RRRRRLRR", "RRLLLRLLLRRR"};
    static ant_case test;
    for (int i = 0; i < case_count(8); i++) {
        begin_case(&test, state, 201 + 13 * i);
        test.options.slice = i % 2 ? 4099 : 0;
        for (size_t rule = 0; rule < sizeof rules / sizeof *rules; rule++)
            add_job(&test, rules[rule], 1500000);
        cw_ant_result_init(test.results, sizeof *test.results);
        assert_ok(cw_ants_sweep(test.jobs, test.count, &test.options, test.results, &error));
        for (size_t job = 0; job < test.count; job++)
            test.jobs[job].max_steps = test.results[job].steps;
        check_case(&test);
        assert_int_equal(test.results[0].onset, 9976);
        assert_int_equal(test.results[4].period, 0);
    }
}

static void highways_of_random_turmites(void **state) {
    static ant_case test;
    dice dice = {.seed = 3};
    int odd_periods = 0;
    for (int i = 0; i < case_count(4); i++) {
        begin_case(&test, state, roll(&dice, 2000, 3000));
        test.options.slice = i % 2 ? 3001 : 0;
        for (int job = 0; job < MAX_JOBS; job++)
            add_any_job(&test, &dice, 60000);
        check_case(&test);
        for (int job = 0; job < MAX_JOBS; job++)
            odd_periods += test.results[job].period % 2 == 1;
    }
    assert_true(odd_periods > 0);
}

/* Turn noise is API, so these must never change. */
static void golden_walks_with_noise(void **state) {
    static ant_case test;
    begin_case(&test, state, 60);
    add_job(&test, "RL", 50000)->turn_noise = 0.01;
    add_job(&test, "RLNU", 50000)->turn_noise = 0.25;
    test.jobs[0].noise_seed = 1;
    test.jobs[1].noise_seed = (UINT64_C(1) << 63) + 5;
    check_case(&test);
    static const int64_t golden[][3] = {{12095, 50, 50}, {3662, 41, 49}};
    for (size_t i = 0; i < COUNT_OF(golden); i++) {
        assert_int_equal(test.results[i].steps, golden[i][0]);
        assert_int_equal(test.results[i].width, golden[i][1]);
        assert_int_equal(test.results[i].height, golden[i][2]);
    }
}

enum {
    FOLLOWED_GRID = 1024,
    FOLLOWED_STEPS = FOLLOWED_GRID / 2 - 1,
};

static inline void follow_slot(const walkers *walkers, int index, const ant_job *job,
                               uint64_t jump) {
    static uint8_t board[FOLLOWED_GRID][FOLLOWED_GRID]; /* each colour plus 1 */
    memset(board, 0, sizeof board);
    const ant_slot *slot = &walkers->slots[index];
    const uint16_t *log = walkers_log(walkers, index, slot->general);
    const int64_t middle = FOLLOWED_GRID / 2;
    plain_ant ant = {0};
    while (ant.steps < jump + FOLLOWED_STEPS) {
        const plain_ant before = ant;
        uint8_t *cell = &board[middle + ant.y][middle + ant.x];
        const int colour = *cell ? *cell - 1 : plain_background(job, ant.x, ant.y);
        *cell = (uint8_t)(plain_step(job, &ant, colour) + 1);
        ant.steps += before.steps ? 0 : jump;
        const unsigned move = logged_move(log, slot_log_kind(slot), ant.steps - 1);
        assert_int_equal(logged_dx(slot->lattice, move), ant.x - before.x);
        assert_int_equal(logged_dy(slot->lattice, move), ant.y - before.y);
    }
    assert_int_equal(slot->steps, ant.steps);
    assert_int_equal(slot->x, middle + ant.x);
    assert_int_equal(slot->y, middle + ant.y);
    assert_int_equal(slot->row, slot->general ? ant_row(&job->rule, ant.state, ant.heading) : 0);
}

/* No test can walk that far, so after one step the slots' counts are put forward: to just before
 * they pass 32 bits, or the noise's counter does. The ring wraps there too. */
static void every_logged_move_late_in_a_walk(void **state) {
    static ant_case test;
    static ant_job jobs[24];
    const int count = (int)COUNT_OF(jobs);
    dice dice = {.seed = 4};
    begin_case(&test, state, FOLLOWED_GRID);
    test.options.lanes = count;
    walkers_setup setup = {.options = &test.options,
                           .most_jobs = count,
                           .most_steps = FOLLOWED_STEPS,
                           .host_sharers = 1,
                           .gpu_sharers = 1};
    assert_ok(pool_create(2, &setup.threads, &error));
    const walkers_backend *backend =
        test.options.device == CW_DEVICE_CUDA ? &walkers_cuda : &walkers_cpu;
    walkers *walkers;
    assert_ok(walkers_create(backend, &setup, &walkers, &error));
    uint64_t jumps[COUNT_OF(jobs)];
    for (int i = 0; i < count; i++) {
        add_any_job(&test, &dice, FOLLOWED_STEPS);
        assert_ok(ant_job_read(&test.jobs[i], &jobs[i], &error));
        walkers_start(walkers, i, &jobs[i]);
        jumps[i] = (UINT64_C(1) << (i % 2 ? 32 : 34)) - 16 * (uint64_t)roll(&dice, 1, 20);
    }
    for (int round = 0, busy = count; busy; round++) {
        busy = 0;
        for (int i = 0; i < count; i++) {
            ant_slot *slot = &walkers->slots[i];
            slot->steps += round == 1 ? jumps[i] : 0;
            const uint64_t left = jumps[i] + FOLLOWED_STEPS - slot->steps,
                           slice = (uint64_t)roll(&dice, 1, 300);
            slot->steps_wanted = round ? (unsigned)MIN(left, slice) : 1;
            busy += left > 0;
        }
        assert_ok(backend->begin_slice(walkers, &error));
        assert_ok(backend->finish_slice(walkers, &error));
    }
    if (backend->fetch_logs)
        assert_ok(backend->fetch_logs(walkers, 0, count, &error));
    for (int i = 0; i < count; i++)
        follow_slot(walkers, i, &jobs[i], jumps[i]);
    walkers_destroy(walkers);
    pool_destroy(setup.threads);
}

static void a_small_pool_forces_requeues(void **state) {
    static ant_case test;
    dice dice = {.seed = 2};
    uint64_t requeues = 0;
    for (int i = 0; i < case_count(10); i++) {
        begin_case(&test, state, roll(&dice, 193, 256));
        test.options.pool_tiles = 16;
        test.options.lanes = i % 2 ? 6 : 64;
        test.options.slice = i % 3 ? 0 : 5000;
        /* Threads end each other's slices, so only a lone one is sure to meet a dry pool. */
        test.options.threads = i % 2 ? 0 : 1;
        for (int job = 0; job < 70; job++)
            (i % 4 < 2 ? add_any_job : add_random_job)(&test, &dice, 60000);
        check_case(&test);
        requeues += test.stats.requeues;
        assert_int_equal(test.stats.jobs, 70);
    }
    assert_true(requeues > 0);
}

static void a_job_too_large_for_the_pool_is_named(void **state) {
    static ant_case test;
    begin_case(&test, state, 8192);
    test.options.pool_tiles = 16;
    add_job(&test, "RRLLL", 100000);
    add_job(&test, "rl", 100000);
    add_job(&test, "RRLL", 100000);
    cw_ant_result_init(test.results, sizeof *test.results);
    assert_fails(cw_ants_sweep(test.jobs, test.count, &test.options, test.results, &error),
                 CW_ERROR_MEMORY, "job 2 (RL)");
    assert_int_equal(test.stats.jobs, 3);
    for (size_t i = 0; i < test.count; i++) {
        assert_int_equal(test.results[i].out_of_memory, i == 1);
        assert_int_equal(test.results[i].steps, i == 1 ? 0 : 100000);
    }
}

static inline int run_ant_tests(cw_device device) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(boards_slots_and_slices_of_any_size, &device),
        cmocka_unit_test_prestate(escapes_over_each_edge_and_on_the_last_step, &device),
        cmocka_unit_test_prestate(onsets_long_before_the_exit, &device),
        cmocka_unit_test_prestate(onsets_of_turmites_long_before_the_exit, &device),
        cmocka_unit_test_prestate(onsets_on_hexagons_and_triangles, &device),
        cmocka_unit_test_prestate(a_period_is_a_translation_of_the_lattice, &device),
        cmocka_unit_test_prestate(an_ant_that_fills_a_square_has_no_highway, &device),
        cmocka_unit_test_prestate(late_highways_get_the_same_verdicts, &device),
        cmocka_unit_test_prestate(highways_of_random_turmites, &device),
        cmocka_unit_test_prestate(golden_walks_with_noise, &device),
        cmocka_unit_test_prestate(every_logged_move_late_in_a_walk, &device),
        cmocka_unit_test_prestate(a_small_pool_forces_requeues, &device),
        cmocka_unit_test_prestate(a_job_too_large_for_the_pool_is_named, &device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}

#endif
