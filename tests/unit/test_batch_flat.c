/* Batches of 1D rules, of many tables and with noise on the CPU, against the reference. */
#include "support/flat_batches.h"

static void for_each_isa(seeded_check *check, int cases) {
    uint64_t seed = 0;
    for (cpu_isa isa = CPU_BASELINE; isa < CPU_ISA_COUNT && cpu_supports(isa); isa++) {
        setenv("CELLWARP_ISA", cpu_isa_name(isa), true);
        for (int i = 0; i < case_count(cases); i++)
            check(seed++, CW_DEVICE_CPU, NULL);
    }
    unsetenv("CELLWARP_ISA");
}

static void check_next_elementary(uint64_t seed, cw_device device, batch_stepper *step) {
    check_elementary((int)(seed % 257) - 1, device, step);
}

static void every_elementary_rule(void **state) {
    (void)state;
    for_each_isa(check_next_elementary, 257);
}

static void random_lines(void **state) {
    (void)state;
    for_each_isa(check_random_lines, 100);
}

static void long_lines(void **state) {
    (void)state;
    for_each_isa(check_long_lines, 2);
}

static void a_table_for_each_world(void **state) {
    (void)state;
    for_each_isa(check_random_tables, 16);
}

static void noise_in_other_families(void **state) {
    (void)state;
    for_each_isa(check_noise_of_tables, 4);
}

static cw_batch *batch_of(const char *rule, int64_t width, int64_t height) {
    const batch_case test = {
        .rule_count = 1, .width = width, .height = height, .wraps = true, .rules = &rule};
    return create_case_batch(&test, CW_DEVICE_CPU, false);
}

/* Rule 170 moves the cells one to the left. */
static void more_generations_than_a_task_has(void **state) {
    (void)state;
    enum {
        WIDTH = 61,
        WORLDS = 20,
        START = 150000,
        EVERY = 70001
    };
    static uint8_t cells[WORLDS][WIDTH], frames[WORLDS][2][WIDTH];
    dice dice = {.seed = 1};
    for (int i = 0; i < WORLDS * WIDTH; i++)
        cells[i / WIDTH][i % WIDTH] = (uint8_t)roll(&dice, 0, 1);
    cw_batch *batch = batch_of("Rule170", WIDTH, 1);
    for (int count = 1; count <= WORLDS; count += WORLDS - 1) {
        const cw_batch_job job = {sizeof job,           (uint64_t)count, cells,         frames,
                                  .generations = START, .frames = 2,     .every = EVERY};
        assert_ok(cw_batch_step(batch, &job, &error));
        for (int i = 0; i < count * 2 * WIDTH; i++) {
            const int world = i / (2 * WIDTH), frame = i / WIDTH % 2, x = i % WIDTH;
            assert_int_equal(frames[world][frame][x],
                             cells[world][(x + START + frame * EVERY) % WIDTH]);
        }
    }
    cw_batch_free(batch);
}

/* Under a rule that keeps all cells, only the noise shows. */
static void noise_has_its_chance_and_may_come_in_parts(void **state) {
    (void)state;
    enum {
        SIDE = 100,
        CELLS = SIDE * SIDE
    };
    static uint8_t empty[2][CELLS], whole[2][2][CELLS], part[CELLS];
    cw_batch *batch = batch_of("B/S012345678", SIDE, SIDE);
    cw_batch_job job = {sizeof job,  2,          empty,        whole,          .generations = 1,
                        .frames = 2, .every = 1, .noise = 0.2, .noise_seed = 7};
    assert_ok(cw_batch_step(batch, &job, &error));
    int flipped = 0, in_both_worlds = 0, twice = 0;
    for (int i = 0; i < CELLS; i++) {
        flipped += whole[0][0][i];
        in_both_worlds += whole[0][0][i] & whole[1][0][i];
        twice += whole[0][0][i] & !whole[0][1][i];
    }
    assert_in_range(flipped, 1850, 2150);
    assert_in_range(in_both_worlds, 320, 480);
    assert_in_range(twice, 320, 480);

    job.count = job.frames = job.noise_first_world = job.noise_first_generation = 1;
    job.cells = whole[1][0];
    job.result = part;
    job.noise_seed = 3;
    job.noise_seed_offset = &(uint64_t){4};
    assert_ok(cw_batch_step(batch, &job, &error));
    assert_memory_equal(part, whole[1][1], CELLS);
    job.noise = NAN;
    assert_int_equal(cw_batch_step(batch, &job, NULL), CW_ERROR_ARGUMENT);
    cw_batch_free(batch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_elementary_rule),
        cmocka_unit_test(random_lines),
        cmocka_unit_test(long_lines),
        cmocka_unit_test(more_generations_than_a_task_has),
        cmocka_unit_test(noise_in_other_families),
        cmocka_unit_test(noise_has_its_chance_and_may_come_in_parts),
        cmocka_unit_test(a_table_for_each_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
