/* Batches of 1D rules, of many tables and with noise on a GPU, against the reference. */
#include "support/flat_batches.h"
#include "support/gpu_batches.h"
#include "support/shards.h"

static void check_both_ways(seeded_check *check, int cases) {
    static int turn;
    for (int seed = 0; seed < case_count(cases); seed++) {
        if (turn++ % shards != shard)
            continue;
        check((uint64_t)seed, CW_DEVICE_CUDA, NULL);
        check((uint64_t)seed, CW_DEVICE_CUDA, step_on_device);
    }
}

/* All in one batch, and then a few that have a kernel of their own. */
static void check_next_elementary(uint64_t seed, cw_device device, batch_stepper *step) {
    static const int rules[] = {-1, 30, 110, 0, 255, 1, 184, 45};
    check_elementary(rules[seed], device, step);
}

static void every_elementary_rule(void **state) {
    (void)state;
    check_both_ways(check_next_elementary, 8);
}

static void random_lines(void **state) {
    (void)state;
    check_both_ways(check_random_lines, 64);
}

static void lines_in_tiles(void **state) {
    (void)state;
    check_both_ways(check_long_lines, 12);
}

static void a_table_for_each_world(void **state) {
    (void)state;
    check_both_ways(check_random_tables, 8);
}

static void noise_in_other_families(void **state) {
    (void)state;
    check_both_ways(check_noise_of_tables, 4);
}

/* A rule's number and all cells are as high as they can be. */
static void check_unchecked_rubbish(uint64_t seed, cw_device device, batch_stepper *step) {
    (void)step;
    enum {
        WORLDS = 9,
        WIDTH = 40,
        BYTES = WORLDS * WIDTH * WIDTH
    };
    static const char *const lists[][5] = {
        {"Rule1,K3,R2", "Code1,K3,R1", "Rule2,K3,R1", "Rule3,K3,R1", "Code9,K3,R32"},
        {"Random1,K3,NM", "Random2,K3,NM", "Random3,K3,NN", "Random4,K3,NN", "Random5,K3,NH"},
        {"Rule1", "Rule2", "Rule3", "Rule4", "Rule5"}};
    const batch_case test = {
        .rule_count = 5, .width = WIDTH, .height = seed == 1 ? WIDTH : 1, .rules = lists[seed]};
    cw_batch *batch = create_case_batch(&test, device, false);
    static uint8_t rubbish[BYTES];
    memset(rubbish, UINT8_MAX, BYTES);
    void *cells = copy_to_device(rubbish, BYTES), *rules = copy_to_device(rubbish, BYTES);
    cw_batch_job job = {sizeof job,
                        WORLDS,
                        cells,
                        cells,
                        .generations = 2,
                        .frames = 1,
                        .every = 1,
                        .rule_of_world = rules,
                        .on_device = true,
                        .stream = stream_of(card),
                        .unchecked = true};
    assert_ok(cw_batch_step(batch, &job, &error));
    assert_ok(gpu_wait(card, &error));
    job.unchecked = false;
    assert_fails(cw_batch_step(batch, &job, &error), CW_ERROR_INPUT, "rules are 0 to 4");
    cw_cuda_free(0, cells, job.stream);
    cw_cuda_free(0, rules, job.stream);
    cw_batch_free(batch);
}

static void unchecked_rubbish_does_no_harm(void **state) {
    (void)state;
    check_both_ways(check_unchecked_rubbish, 3);
}

/* The host's arrays go in pieces of a few worlds, or of a few frames. */
static void check_noise_in_pieces(uint64_t seed, cw_device device, batch_stepper *step) {
    const batch_case test = {seed,        .rule_count = 3,     .width = 100,
                             .count = 21, .generations = 2,    .frames = seed ? 30 : 2,
                             .every = 3,  .max_memory = 10000, .noise = 0.1};
    check_line_case(test, ELEMENTARY, device, step);
}

static void noise_within_little_memory(void **state) {
    (void)state;
    check_both_ways(check_noise_in_pieces, 2);
}

int main(int count, char **words) {
    if (gpu_missing())
        return EXIT_SKIPPED;
    read_shard(count, words);
    if (gpu_open(0, &card, NULL) != CW_OK)
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_elementary_rule),
        cmocka_unit_test(random_lines),
        cmocka_unit_test(lines_in_tiles),
        cmocka_unit_test(noise_in_other_families),
        cmocka_unit_test(noise_within_little_memory),
        cmocka_unit_test(a_table_for_each_world),
        cmocka_unit_test(unchecked_rubbish_does_no_harm),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    gpu_close(card);
    return failures != 0;
}
