/* Counting within the step on the CPU, and skipping ahead to a repeat. */
#include "support/counting_check.h"
#include "support/families.h"
#include "support/worlds.h"
#include "world/world.h"

static pool *threads;

static void every_generation_of_every_kind_of_world(void **state) {
    (void)state;
    static const int64_t widths[] = {1, 64, 128, 256, 512, 1024};
    dice dice = {.seed = 1};
    for (int i = 0; i < case_count(192); i++) {
        static family_case test;
        const int64_t width = PICK(&dice, widths) + (i % 3 ? roll(&dice, 0, 70) - 3 : 0);
        random_family_case(&dice, i % FEATURE_COMBINATIONS, MAX(width, 1),
                           roll(&dice, 1, width > 300 ? 24 : 70), &test);
        engine_setup *setup = &test.dense.setup;
        setup->pool = threads;
        do
            setup->isa = (cpu_isa)roll(&dice, 0, CPU_ISA_COUNT - 1);
        while (!cpu_supports(setup->isa));
        setup->depth = (int)roll(&dice, 0, 5);
        setup->band_rows = roll(&dice, 0, 2) ? (int)roll(&dice, 1, 24) : 0;
        test.dense.calls[1] = (uint64_t)roll(&dice, 1, 9);
        check_counting(&dense_cpu, &test.dense, &dice, roll(&dice, 0, 1));
    }
}

static void of_a_rule_table(void **state) {
    (void)state;
    for (int i = 0; i < case_count(8); i++) {
        dice dice = {.seed = (uint64_t)i};
        const dense_case test = {
            .setup = {.rule = parsed_rule(i < 4 ? "WireWorld" : "LifeHistory"),
                      .topology = {i % 2 ? TOPOLOGY_TORUS : TOPOLOGY_DEAD_EDGES,
                                   roll(&dice, 33, 300), .height = roll(&dice, 33, 80)},
                      .pool = threads,
                      .depth = 3},
            .soup = soup_make(0.5, roll_bits(&dice)),
            .calls = {0, 7},
        };
        check_counting(&dense_cpu, &test, &dice, i / 2 % 2);
    }
}

static bool add_frame(void *user, const cw_frame *frame) {
    uint64_t *digest = user;
    const char *const texts[] = {frame->generation_text, frame->census->population_text,
                                 frame->census->bounds_text ?: ""};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        for (const char *at = texts[i]; *at; at++)
            digest[0] = 131 * digest[0] + (uint64_t)*at;
    digest[1] |= frame->census->hash;
    return true;
}

static void a_stream_without_hashes_has_the_same_rows(void **state) {
    (void)state;
    static const uint64_t intervals[] = {1, 7, 33};
    for (size_t i = 0; i < COUNT_OF(intervals); i++) {
        uint64_t digests[2][2] = {{0}}, hashes[2];
        for (int skips = 0; skips < 2; skips++) {
            cw_world *world = parsed_world("b2o$2o$bo!", "Life:T150,90", CW_ENGINE_DENSE);
            cw_stream_options options;
            cw_stream_options_init(&options, sizeof options);
            options.generations = 2500;
            options.every = intervals[i];
            options.take_frame = add_frame;
            options.user = digests[skips];
            options.skips_hash = skips;
            const cw_view view = {.struct_size = sizeof view, .census = true};
            assert_ok(cw_world_stream_frames(world, &view, &options, &error));
            assert_int_equal(info_of(world).generation, 2500);
            hashes[skips] = census_of(world).hash;
            cw_world_free(world);
        }
        assert_int_equal(digests[1][0], digests[0][0]);
        assert_int_equal(hashes[1], hashes[0]);
        assert_true(digests[0][1] && !digests[1][1]);
    }
}

static void skipping_ahead_finds_the_first_repeat(void **state) {
    (void)state;
    for (int seed = 0; seed < case_count(160); seed++)
        check_until_stable(CW_DEVICE_CPU, seed);
}

static bool count_down(void *user, const cw_progress *progress) {
    (void)progress;
    return --*(int *)user > 0;
}

/* It goes past the limit and back again, but is never left there, or half restored. */
static void a_search_can_be_cancelled_anywhere(void **state) {
    (void)state;
    cw_stable_options options;
    cw_stable_options_init(&options, sizeof options);
    options.max_generations = 40;
    for (int calls = 1, left = 0; left <= 0; calls++) {
        cw_world *world = parsed_world("b2o$2o$bo!", "Life:P40,30", CW_ENGINE_DENSE);
        cw_world *plain = parsed_world("b2o$2o$bo!", "Life:P40,30", CW_ENGINE_DENSE);
        left = calls;
        world->progress = (progress){.callback = count_down, .user = &left};
        cw_stability found = {.struct_size = sizeof found};
        const cw_status status = cw_world_step_until_stable(world, &options, &found, NULL);
        world->progress.callback = NULL;
        assert_true(status == CW_CANCELLED || (status == CW_OK && found.generations == 40));
        assert_true(found.generations <= 40);
        assert_int_equal(info_of(world).generation, found.generations);
        assert_ok(cw_world_step(plain, found.generations, &error));
        assert_int_equal(census_of(world).hash, census_of(plain).hash);
        cw_world_free(world);
        cw_world_free(plain);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_generation_of_every_kind_of_world),
        cmocka_unit_test(of_a_rule_table),
        cmocka_unit_test(a_stream_without_hashes_has_the_same_rows),
        cmocka_unit_test(skipping_ahead_finds_the_first_repeat),
        cmocka_unit_test(a_search_can_be_cancelled_anywhere),
    };
    pool_create(3, &threads, NULL);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    pool_destroy(threads);
    return failures != 0;
}
