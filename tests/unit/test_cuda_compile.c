/* Every kernel compiles, for desktop and data-centre cards. Needs NVRTC, but no GPU. */
#include "ants/probe/replay.h"
#include "ants/walkers.h"
#include "engine/batch/cuda/plan.h"
#include "engine/dense/cuda/ltl/source.h"
#include "engine/dense/cuda/plan.h"
#include "engine/dense/cuda/query.h"
#include "engine/dense/cuda/strips.h"
#include "engine/dense/cuda/volume.h"
#include "gpu/nvrtc.h"
#include "search/cuda/search_cuda.h"
#include "support/families.h"
#include "support/tables.h"
#include "support/testing.h"
#include "survey/group.h"

static void compile_and_free(char *source, int architecture) {
    gpu_image image;
    assert_ok(nvrtc_compile(source, architecture, &image, &error));
    assert_memory_equal(image.bytes, "\177ELF", 4);
    free(image.bytes);
    free(source);
}

static int third_of(int architecture) {
    return (architecture > 75) + (architecture > 89);
}

static void dense_kernels(void **state) {
    int architecture = *(int *)*state;
    static kernel_variant life;
    engine_setup setup = {.rule = parsed_rule("B3/S23"),
                          .topology = {.kind = TOPOLOGY_DEAD_EDGES, .width = 32, .height = 32}};
    assert_ok(variant_make(&setup, &life, &error));
    char *source;
    assert_ok(variant_warp_source(&life, &source, &error));
    compile_and_free(source, architecture);
    /* Each shape for one architecture, as they differ only in their sizes. */
    for (int shape = third_of(architecture); shape < case_count(plan_shape_count); shape += 3) {
        tile_shape tile = plan_shapes[shape];
        tile.skewed = shape % 2 == 0;
        assert_ok(variant_tiles_source(&life, &tile, &source, &error));
        compile_and_free(source, architecture);
    }
    life.counts = true;
    tile_shape tile = plan_shapes[0];
    tile.skewed = third_of(architecture) != 1;
    assert_ok(variant_tiles_source(&life, &tile, &source, &error));
    compile_and_free(source, architecture);
    variant_free(&life);
}

static void dense_kernels_of_each_feature(void **state) {
    for (int features = 0; features < case_count(FEATURE_COMBINATIONS); features++) {
        /* Each architecture gets a third of the mixes of an odd number of features. Those hold
         * every setting of all features but any one. */
        bool drawn = __builtin_parity((unsigned)features) || features == 0;
        bool ours = drawn && features % 3 == third_of(*(int *)*state);
        if (!ours)
            continue;
        static family_case test;
        static kernel_variant variant;
        random_family_case(&(dice){.seed = 1}, features, 100, 100, &test);
        char *source;
        assert_ok(variant_make(&test.dense.setup, &variant, &error));
        tile_shape tile = plan_shapes[0];
        tile.skips_masks = features % 2;
        assert_ok(variant_tiles_source(&variant, &tile, &source, &error));
        compile_and_free(source, *(int *)*state);
        variant_free(&variant);
    }
}

static void volume_kernels(void **state) {
    static const char *const rules[] = {"3D4,5/5", "0-6/1,3/3/N", "4/4/256/M"};
    int count = case_count(sizeof rules / sizeof *rules);
    for (int i = third_of(*(int *)*state); i < count; i += 3) {
        const rule *rule = parsed_rule(rules[i]);
        char *source;
        assert_ok(dense_volume_source(life_of(rule), i < 2 ? 2 : 1, i % 2, &source, &error));
        compile_and_free(source, *(int *)*state);
    }
}

static void batch_kernels(void **state) {
    static const struct {
        const char *rule;
        size_t rule_count;
        int64_t width, depth;
        cw_cell_type type;
    } cases[] = {
        {"B3/S23", 1, 32, 1, CW_CELL_UINT8},        {"B2a/S12", 1, 77, 1, CW_CELL_BIT},
        {"B3/S23", 2, 32, 1, CW_CELL_FLOAT32},      {"B2/S34H", 2, 99, 1, CW_CELL_INT64},
        {"3D4,5/5", 1, 64, 64, CW_CELL_FLOAT16},    {"0-6/1,3/3/N", 1, 9, 9, CW_CELL_FLOAT64},
        {"Rule30", 1, 77, 1, CW_CELL_UINT8},        {"Rule110", 2, 32, 1, CW_CELL_BIT},
        {"Code777,K3,R1", 1, 99, 1, CW_CELL_UINT8},
    };
    const gpu_limits limits = {.multiprocessors = 1, .shared_per_block = 65536, .clock_hz = 1e9};
    for (int i = third_of(*(int *)*state); i < case_count(sizeof cases / sizeof *cases); i += 3) {
        const rule *rules[] = {parsed_rule(cases[i].rule), parsed_rule(cases[i].rule)};
        batch_setup setup = {rules, cases[i].rule_count, cases[i].width,
                             .height = rules[0]->dimensions == 1 ? 1 : 32, .depth = cases[i].depth};
        batch_plan plan;
        char *source;
        assert_ok(batch_plan_make(&setup, &limits, &plan, &error));
        assert_ok(batch_plan_source(&plan, cases[i].type, i % 2, &source, &error));
        compile_and_free(source, *(int *)*state);
        batch_plan_free(&plan);
    }
}

static void netlists_in_tiles(void **state) {
    static kernel_variant variant;
    const engine_setup setup = {parsed_rule("WireWorld"),
                                .topology = {TOPOLOGY_TORUS, .width = 100, .height = 100}};
    assert_ok(variant_make(&setup, &variant, &error));
    char *source;
    assert_ok(variant_tiles_source(&variant, plan_shapes, &source, &error));
    compile_and_free(source, *(int *)*state);
    variant_free(&variant);
}

/* A netlist and a tree in one kernel, with noise and a twist. */
static void forms_in_strips(void **state) {
    const rule *table =
        random_table(&(dice){.seed = 5}, (table_wishes){"Moore", "none", 26, .lines = 30});
    const engine_region region = {{0, 0, 0, 9, 9, 1}, table, .noise = 0.1};
    const engine_setup setup = {parsed_rule("LifeSuper"),
                                .topology = {TOPOLOGY_KLEIN, .width = 100, .height = 100},
                                .regions = &region, .region_count = 1};
    static kernel_variant variant;
    rule_forms forms = {0};
    assert_ok(variant_make(&setup, &variant, &error));
    assert_ok(forms_choose(variant.zones.other_rules, NULL, 2, 65536, &forms, &error));
    assert_true(forms.each[0].netlist && forms.has_tree);
    char *source;
    assert_ok(strips_source(&variant, &forms, &source, &error));
    compile_and_free(source, *(int *)*state);
    forms_free(&forms);
    variant_free(&variant);
    rule_free(table);
}

/* WireWorld is compiled in, and the tables are walked. */
static void forms_in_a_batch(void **state) {
    const rule *rules[5] = {parsed_rule("WireWorld")};
    for (size_t i = 1; i < COUNT_OF(rules); i++)
        rules[i] = random_table(&(dice){.seed = i}, (table_wishes){.states = 4, .lines = 2});
    const batch_setup setup = {rules, COUNT_OF(rules), .width = 40, .height = 40, .depth = 1};
    const gpu_limits limits = {.multiprocessors = 1, .shared_per_block = 65536, .clock_hz = 1e9};
    batch_plan plan = {0};
    char *source;
    assert_ok(batch_plan_make(&setup, &limits, &plan, &error));
    assert_true(plan.tables.walks && plan.tables.forms.count == 1);
    assert_ok(batch_plan_source(&plan, CW_CELL_UINT8, false, &source, &error));
    compile_and_free(source, *(int *)*state);
    batch_plan_free(&plan);
    for (size_t i = 1; i < COUNT_OF(rules); i++)
        rule_free(rules[i]);
}

/* Listed taps with B0; triangles with decay; and doubling. */
static void larger_than_life(void **state) {
    const int architecture = *(int *)*state, i = third_of(architecture);
    static const char *const rules[] = {"R40,C2,S9000-20000,B0-7000,NG", "R2,C3,S9-15,B10-13,NL",
                                        "R40,C2,S2000-3300,B2100-2600"};
    const rule *rule = parsed_rule(rules[i]);
    ltl_plan plan;
    ltl_program program;
    assert_ok(ltl_plan_make(rule, rule, 0, &plan, &error));
    assert_int_equal(plan.sums[0].is_listed, i == 0);
    assert_ok(ltl_write_program(&plan, (ltl_features){i == 1, i == 1}, &program, &error));
    compile_and_free(program.source, architecture);
    free(program.lists);
    ltl_plan_free(&plan);
}

static void larger_than_life_in_a_batch_and_its_extras(void **state) {
    const rule *rule = parsed_rule("R2,C3,S5-9,B7-8");
    const batch_setup setup = {&rule, 1, .width = 40, .height = 40, .depth = 1};
    const gpu_limits limits = {.multiprocessors = 1, .shared_per_block = 65536, .clock_hz = 1e9};
    batch_plan plan = {0};
    char *source;
    assert_ok(batch_plan_make(&setup, &limits, &plan, &error));
    assert_ok(batch_plan_source(&plan, CW_CELL_UINT8, false, &source, &error));
    compile_and_free(source, *(int *)*state);
    batch_plan_free(&plan);
    assert_ok(ltl_write_extras(rule->states, &source, &error));
    compile_and_free(source, *(int *)*state);
}

static void query_kernels(void **state) {
    char *source;
    assert_ok(query_source(&source, &error));
    for (int i = 0; i < QUERY_KERNELS; i++) {
        char definition[64];
        snprintf(definition, sizeof definition, ") %s(const ", query_kernel_names[i]);
        assert_non_null(strstr(source, definition));
    }
    compile_and_free(source, *(int *)*state);
}

static void ant_kernels(void **state) {
    if (case_count(2) == 1 && third_of(*(int *)*state) == 0)
        skip(); /* a quick run takes one architecture */
    char *source;
    assert_ok(ant_kernel_source(&source, &error));
    compile_and_free(source, *(int *)*state);
    assert_ok(replay_kernel_source(&source, &error));
    compile_and_free(source, *(int *)*state);
}

static void search_kernels(void **state) {
    const int architecture = *(int *)*state;
    char *source;
    assert_ok(search_cuda_source(parsed_rule(architecture < 80 ? "B02a/S12" : "B3/S23"), &source,
                                 &error));
    compile_and_free(source, architecture);
}

static void survey_kernel(void **state) {
    char *source;
    assert_ok(survey_cuda_source(&source, &error));
    compile_and_free(source, *(int *)*state);
}

static void a_card_newer_than_the_compiler_gets_ptx(void **state) {
    (void)state;
    gpu_image image;
    assert_ok(nvrtc_compile("extern \"C\" __global__ void nothing() {}", 990, &image, &error));
    assert_non_null(strstr(image.bytes, ".entry nothing"));
    free(image.bytes);
}

static void failures_say_why(void **state) {
    (void)state;
    gpu_image image;
    assert_fails(nvrtc_compile("nonsense", 90, &image, &error), CW_ERROR_DEVICE, "error");
    assert_fails(nvrtc_compile("", 20, &image, &error), CW_ERROR_DEVICE, "capability 2.0");
}

int main(void) {
    int version;
    cw_error error;
    if (nvrtc_version(&version, &error) != CW_OK) {
        /* One that was asked for by name must load. */
        const char *named = getenv("CELLWARP_NVRTC");
        bool required = named && *named;
        printf("%s: %s\n", required ? "failed" : "skipped", error.message);
        return required ? EXIT_FAILURE : EXIT_SKIPPED;
    }
    printf("NVRTC %d.%d\n", version / 10, version % 10);
    int turing = 75, ada = 89, hopper = 90;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(dense_kernels, &turing),
        cmocka_unit_test_prestate(dense_kernels, &ada),
        cmocka_unit_test_prestate(dense_kernels, &hopper),
        cmocka_unit_test_prestate(dense_kernels_of_each_feature, &turing),
        cmocka_unit_test_prestate(dense_kernels_of_each_feature, &ada),
        cmocka_unit_test_prestate(dense_kernels_of_each_feature, &hopper),
        cmocka_unit_test_prestate(volume_kernels, &turing),
        cmocka_unit_test_prestate(volume_kernels, &ada),
        cmocka_unit_test_prestate(volume_kernels, &hopper),
        cmocka_unit_test_prestate(batch_kernels, &turing),
        cmocka_unit_test_prestate(batch_kernels, &ada),
        cmocka_unit_test_prestate(batch_kernels, &hopper),
        cmocka_unit_test_prestate(netlists_in_tiles, &hopper),
        cmocka_unit_test_prestate(forms_in_strips, &turing),
        cmocka_unit_test_prestate(forms_in_a_batch, &ada),
        cmocka_unit_test_prestate(larger_than_life, &turing),
        cmocka_unit_test_prestate(larger_than_life, &ada),
        cmocka_unit_test_prestate(larger_than_life, &hopper),
        cmocka_unit_test_prestate(larger_than_life_in_a_batch_and_its_extras, &hopper),
        cmocka_unit_test_prestate(query_kernels, &turing),
        cmocka_unit_test_prestate(ant_kernels, &turing),
        cmocka_unit_test_prestate(ant_kernels, &hopper),
        cmocka_unit_test_prestate(search_kernels, &turing),
        cmocka_unit_test_prestate(search_kernels, &hopper),
        cmocka_unit_test_prestate(survey_kernel, &hopper),
        cmocka_unit_test(a_card_newer_than_the_compiler_gets_ptx),
        cmocka_unit_test(failures_say_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
