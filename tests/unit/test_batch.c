#include <sys/wait.h>
#include <unistd.h>

#include "support/batch_check.h"

static void step_as_world(const batch_case *test, uint8_t *cells) {
    char rule[RULE_NAME_SIZE];
    random_batch_rule(&(dice){test->seed, 0}, test, rule);
    cw_world_options options;
    cw_world_options_init(&options, sizeof options);
    options.rule = rule;
    options.width = test->width;
    options.height = test->height;
    options.depth = test->depth;
    options.edges = test->wraps ? CW_EDGES_WRAP : CW_EDGES_DEAD;
    options.engine = CW_ENGINE_REFERENCE;
    cw_world *world;
    assert_ok(cw_world_create(&options, &world, &error));
    cw_world_info info;
    cw_world_info_init(&info, sizeof info);
    cw_world_describe(world, &info);
    assert_ok(cw_world_write_cells(world, &info.extent, cells, &error));
    assert_ok(cw_world_step(world, test->generations, &error));
    assert_ok(cw_world_read_cells(world, &info.extent, cells, &error));
    cw_world_free(world);
}

static void the_reference_agrees_with_worlds(void **state) {
    (void)state;
    dice dice = {1, 0};
    for (int i = case_count(200); i > 0; i--) {
        batch_case test = random_batch_case(&dice, 1000);
        test.without_b0 = true;
        test.spoilt = false;
        test.noise = 0;
        test.count = 1;
        test.frames = test.rule_count = 1;
        test.type = CW_CELL_UINT8;
        test.layout = LAYOUT_PACKED;
        batch_arrays arrays;
        make_case_arrays(&test, &arrays);
        cw_batch *batch = create_case_batch(&test, CW_DEVICE_CPU, true);
        assert_ok(cw_batch_step(batch, &arrays.job, &error));
        step_as_world(&test, arrays.cells);
        if (memcmp(arrays.cells, arrays.result, arrays.result_bytes) != 0)
            fail_batch_case(&test, "the world differs");
        cw_batch_free(batch);
        free_case_arrays(&arrays);
    }
}

static void every_instruction_set_agrees_with_the_reference(void **state) {
    (void)state;
    for (cpu_isa isa = CPU_BASELINE; isa < CPU_ISA_COUNT; isa++) {
        if (!cpu_supports(isa))
            continue;
        setenv("CELLWARP_ISA", cpu_isa_name(isa), 1);
        check_random_batches(10 + isa, case_count(500), 3000, CW_DEVICE_CPU, NULL);
        check_random_batches(20 + isa, case_count(30), 100000, CW_DEVICE_CPU, NULL);
    }
    unsetenv("CELLWARP_ISA");
}

static void tiny_packed_worlds_agree_with_the_reference(void **state) {
    (void)state;
    dice dice = {4, 0};
    for (int i = case_count(100); i > 0; i--) {
        batch_case test = random_batch_case(&dice, 100);
        test.width = 8 * roll(&dice, 1, 3);
        test.height = roll(&dice, 1, 22);
        test.depth = MIN(test.depth, 2);
        test.count = roll(&dice, 1, 70);
        test.layout = (batch_layout)roll(&dice, LAYOUT_PACKED, LAYOUT_IN_PLACE);
        test.generations %= 3;
        test.frames = 1;
        check_batch_case(&test, CW_DEVICE_CPU, NULL);
    }
}

static void large_worlds_agree_with_the_reference(void **state) {
    (void)state;
    static const int64_t sizes[][3] = {{8200, 130}, {4097, 3}, {3, 4200}, {700, 30, 50}};
    dice dice = {2, 0};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const batch_case test = {
            roll_bits(&dice),        sizes[i][2] ? FAMILY_FACES : FAMILY_LIFE_LIKE,
            .states = i % 2 ? 2 : 3, .rule_count = i == 2 ? 2 : 1,
            .width = sizes[i][0],    .height = sizes[i][1],
            .depth = sizes[i][2],    .count = i % 3 ? 2 : 1,
            .wraps = i != 2,         .type = i == 1 ? CW_CELL_BIT : CW_CELL_UINT8,
            .layout = LAYOUT_PADDED, .frames = 2,
            .every = i ? 1 : 2,      .threads = 3};
        check_batch_case(&test, CW_DEVICE_CPU, NULL);
    }
}

/* Much work makes the engine compile the rule, and go in slices. */
static cw_status step_after_much_work(cw_batch *batch, const batch_arrays *arrays,
                                      cw_error *error) {
    cw_batch_job long_job = arrays->job;
    long_job.generations = (uint64_t)case_count(50000);
    return cw_batch_step(batch, &long_job, error) ?: cw_batch_step(batch, &arrays->job, error);
}

static void compiled_rules_agree_with_the_reference(void **state) {
    (void)state;
    for (batch_family family = FAMILY_HEXAGONAL; family < FAMILY_COUNT; family++) {
        const batch_case test = {family,
                                 family,
                                 .states = 2,
                                 .rule_count = 1,
                                 .width = 9,
                                 .height = 8,
                                 .depth = family >= FAMILY_CUBE ? 3 : 0,
                                 .count = 5,
                                 .wraps = true,
                                 .generations = 1,
                                 .frames = 2,
                                 .every = 1};
        check_batch_case(&test, CW_DEVICE_CPU, step_after_much_work);
    }
}

static void one_long_call_equals_many_short_ones(void **state) {
    (void)state;
    const batch_case test = {3,
                             FAMILY_LIFE_LIKE,
                             .states = 2,
                             .rule_count = 9,
                             .width = 64,
                             .height = 64,
                             .count = case_count(19),
                             .wraps = true,
                             .layout = LAYOUT_IN_PLACE,
                             .generations = 20001,
                             .frames = 1,
                             .every = 1,
                             .threads = 2};
    batch_arrays whole, pieces;
    make_case_arrays(&test, &whole);
    make_case_arrays(&test, &pieces);
    cw_batch *batch = create_case_batch(&test, CW_DEVICE_CPU, false);
    assert_ok(cw_batch_step(batch, &whole.job, &error));
    pieces.job.generations /= 59;
    for (int i = 0; i < 59; i++)
        assert_ok(cw_batch_step(batch, &pieces.job, &error));
    assert_memory_equal(whole.result, pieces.result, whole.result_bytes);
    cw_batch_free(batch);
    free_case_arrays(&whole);
    free_case_arrays(&pieces);
}

static cw_batch_options options_for(const char *const *rules, size_t count, int64_t width,
                                    int64_t height) {
    return (cw_batch_options){sizeof(cw_batch_options), rules, count, width, height,
                              .device = CW_DEVICE_CPU};
}

static cw_batch_job job_for(uint64_t count, const void *cells, void *result) {
    return (cw_batch_job){sizeof(cw_batch_job), count,       cells,     result,
                          .generations = 1,     .frames = 1, .every = 1};
}

static void b0_is_taken_literally(void **state) {
    (void)state;
    cw_batch_options options = options_for((const char *[]){"B0/S/3"}, 1, 2, 1);
    for (int reference = 0; reference < 2; reference++) {
        options.reference = reference;
        cw_batch *batch;
        assert_ok(cw_batch_create(&options, &batch, &error));
        float frames[8];
        cw_batch_job job = job_for(1, (float[]){-0.0F, 2}, frames);
        job.type = CW_CELL_FLOAT32;
        job.generations = 0;
        job.frames = 4;
        assert_ok(cw_batch_step(batch, &job, &error));
        assert_memory_equal(frames, ((float[]){0, 2, 1, 0, 2, 0, 0, 1}), sizeof frames);
        cw_batch_free(batch);
    }
}

static void assert_refused(cw_batch_options options, cw_status status, const char *words) {
    cw_batch *batch;
    assert_fails(cw_batch_create(&options, &batch, &error), status, words);
    assert_null(batch);
}

static void bad_options_are_refused(void **state) {
    (void)state;
    const char *const rules[] = {"Life", "B2/S/3", "3D4,5/5", "Life:T8,8", "B9/S"};
    assert_refused(options_for(NULL, 0, 0, 8), CW_ERROR_ARGUMENT, "at least 1");
    assert_refused(options_for(NULL, 0, 1 << 30, 1 << 30), CW_ERROR_MEMORY, "too large");
    assert_refused(options_for(rules, 0, 8, 8), CW_ERROR_ARGUMENT, "empty");
    assert_refused(options_for(rules, (1 << 24) + 1, 8, 8), CW_ERROR_MEMORY, "is 16777216");
    assert_refused(options_for(rules, 2, 8, 8), CW_ERROR_ARGUMENT, "same number of states");
    assert_refused(options_for(rules + 1, 2, 8, 8), CW_ERROR_UNSUPPORTED, "one rule");
    assert_refused(options_for(rules + 2, 1, 8, 8), CW_ERROR_ARGUMENT, "need a depth");
    assert_refused(options_for(rules + 3, 1, 8, 8), CW_ERROR_ARGUMENT, ":T8,8");
    assert_refused(options_for(rules + 4, 1, 8, 8), CW_ERROR_INPUT, "B9/S");
    cw_batch_options capped = options_for(NULL, 0, 4096, 4096);
    capped.max_memory = 1 << 20;
    assert_refused(capped, CW_ERROR_MEMORY, "cap");
}

static void bad_jobs_are_refused(void **state) {
    (void)state;
    const cw_batch_options options = options_for((const char *[]){"B2/S/3"}, 1, 2, 2);
    cw_batch *batch;
    assert_ok(cw_batch_create(&options, &batch, &error));
    uint8_t cells[16] = {[6] = 3}, result[16];
    cw_batch_job job = job_for(0, NULL, NULL);
    assert_ok(cw_batch_step(batch, &job, &error));
    job = job_for(2, cells, result);
    assert_fails(cw_batch_step(batch, &job, &error), CW_ERROR_INPUT,
                 "world 1 has 3 at row 1, column 0");
    job.on_device = true;
    assert_fails(cw_batch_step(batch, &job, &error), CW_ERROR_ARGUMENT, "CW_DEVICE_CUDA");
    job = job_for(1, cells, result);
    job.rule_of_world = (uint32_t[]){1};
    assert_fails(cw_batch_step(batch, &job, &error), CW_ERROR_INPUT, "has rule 1");
    job.result = cells + 3;
    assert_fails(cw_batch_step(batch, &job, &error), CW_ERROR_ARGUMENT, "overlaps");
    job.strides = (int64_t[]){0, 0, INT64_MIN, 1};
    assert_fails(cw_batch_step(batch, &job, &error), CW_ERROR_ARGUMENT, "strides");
    job.count = UINT64_MAX;
    assert_fails(cw_batch_step(batch, &job, &error), CW_ERROR_MEMORY, "too large");
    job.generations = UINT64_MAX;
    assert_fails(cw_batch_step(batch, &job, &error), CW_ERROR_ARGUMENT, "generations");
    job.type = CW_CELL_BIT;
    assert_fails(cw_batch_step(batch, &job, &error), CW_ERROR_ARGUMENT, "3 states");
    cw_batch_free(batch);
}

static bool stop_at_third_report(void *user, const cw_progress *progress) {
    (void)progress;
    return ++*(int *)user < 3;
}

static void an_endless_job_can_be_cancelled(void **state) {
    (void)state;
    static uint8_t cells[1 << 20];
    static const int64_t sides[] = {8, 1024};
    for (size_t i = 0; i < 2 * COUNT_OF(sides); i++) {
        int reports = 0;
        const int64_t side = sides[i / 2];
        cw_batch_options options = options_for(NULL, 0, side, side);
        options.reference = i % 2;
        options.threads = 3;
        options.progress = stop_at_third_report;
        options.progress_user = &reports;
        cw_batch *batch;
        assert_ok(cw_batch_create(&options, &batch, &error));
        cw_batch_job job = job_for(sizeof cells / (uint64_t)(side * side), cells, cells);
        job.generations = UINT64_C(1) << 60;
        assert_fails(cw_batch_step(batch, &job, &error), CW_CANCELLED, "stepping");
        cw_batch_free(batch);
    }
}

static void a_forked_child_can_use_its_parents_batch(void **state) {
    (void)state;
    const batch_case test = {.states = 2,
                             .rule_count = 1,
                             .width = 32,
                             .height = 32,
                             .count = 1100,
                             .generations = 64,
                             .frames = 1,
                             .every = 1,
                             .type = CW_CELL_BIT,
                             .threads = 3};
    batch_arrays parents, childs;
    make_case_arrays(&test, &parents);
    make_case_arrays(&test, &childs);
    cw_batch *batch = create_case_batch(&test, CW_DEVICE_CPU, false);
    assert_ok(cw_batch_step(batch, &parents.job, &error));
    if (getenv("CELLWARP_TEST_QUICK"))
        childs.job.count = 1; /* emulators cannot start threads after a fork */
    const pid_t child = fork();
    if (child == 0)
        _exit(cw_batch_step(batch, &childs.job, NULL) != CW_OK ||
              memcmp(parents.result, childs.result, childs.job.count * 32 * 32 / 8) != 0);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    cw_batch_free(batch);
    free_case_arrays(&parents);
    free_case_arrays(&childs);
}

static void rules_are_described(void **state) {
    (void)state;
    cw_rule_info info;
    cw_rule_info_init(&info, sizeof info);
    assert_ok(cw_rule_describe("highlife:T8,9", &info, &error));
    assert_string_equal(info.name, "B36/S23:T8,9");
    assert_true(info.states == 2 && info.dimensions == 2);
    char wide[400] = "R9,C2,S9,B2,NW", whole[sizeof wide];
    for (int i = 0; i < 19 * 19; i++)
        wide[strlen(wide)] = (char)('1' + i % 7);
    assert_ok(cw_rule_describe(wide, &info, &error));
    assert_non_null(strstr(info.name, "..."));
    assert_fails(cw_rule_get_name(wide, NULL, whole, info.name_length, &error), CW_ERROR_ARGUMENT,
                 "needs 376 bytes");
    assert_ok(cw_rule_get_name(wide, NULL, whole, info.name_length + 1, &error));
    assert_string_equal(whole, wide);
    assert_ok(cw_rule_describe("4/4/5/M", &info, &error));
    assert_true(info.states == 5 && info.dimensions == 3);
    assert_fails(cw_rule_describe("nothing", &info, &error), CW_ERROR_INPUT, "unknown rule");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_agrees_with_worlds),
        cmocka_unit_test(every_instruction_set_agrees_with_the_reference),
        cmocka_unit_test(tiny_packed_worlds_agree_with_the_reference),
        cmocka_unit_test(large_worlds_agree_with_the_reference),
        cmocka_unit_test(compiled_rules_agree_with_the_reference),
        cmocka_unit_test(one_long_call_equals_many_short_ones),
        cmocka_unit_test(b0_is_taken_literally),
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(bad_jobs_are_refused),
        cmocka_unit_test(an_endless_job_can_be_cancelled),
        cmocka_unit_test(a_forked_child_can_use_its_parents_batch),
        cmocka_unit_test(rules_are_described),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
