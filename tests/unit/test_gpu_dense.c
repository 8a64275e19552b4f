/* The CUDA back end against the reference. Needs a GPU. */
#include "engine/dense/cuda/plan.h"
#include "support/dense_check.h"
#include "support/testing.h"

static pool *threads;

static dense_case life_case(dice *dice, int64_t width, int64_t height) {
    dense_case test = {
        .setup = {.rule = parsed_rule("B3/S23"), .pool = threads},
        .soup = soup_make(0.4, roll_bits(dice)),
        .calls = {(uint64_t)roll(dice, 0, 2), (uint64_t)roll(dice, 1, 11), 1},
    };
    test.setup.topology =
        (topology){.kind = roll(dice, 0, 1) ? TOPOLOGY_TORUS : TOPOLOGY_DEAD_EDGES,
                   .width = width,
                   .height = height};
    return test;
}

static void check(const dense_case *test) {
    assert_ok(check_whole_world(&dense_cuda, test, &error));
}

static void tiny_worlds_in_a_warp_and_in_tiles(void **state) {
    (void)state;
    static const int sides[] = {1, 2, 3, 5, 31, 32, 33};
    dice dice = {.seed = 1};
    for (int i = 0; i < case_count(4 * 49); i++) {
        dense_case test = life_case(&dice, sides[i / 4 % 7], sides[i / 4 / 7]);
        test.setup.topology.kind = i & 1 ? TOPOLOGY_TORUS : TOPOLOGY_DEAD_EDGES;
        test.setup.rule = parsed_rule(i % 3 ? "B3/S23" : "B1357/S02468");
        test.calls[2] = 131;
        if (i & 2)
            test.setup.tile = plan_shapes[0];
        check(&test);
    }
}

static void widths_around_groups_and_tiles(void **state) {
    (void)state;
    dice dice = {.seed = 2};
    for (int i = 0; i < case_count(400); i++) {
        int lanes = 2 << roll(&dice, 0, 4);
        const int64_t boundaries[] = {64,
                                      128,
                                      192,
                                      256,
                                      128L * (lanes - 1),
                                      128L * (lanes - 1) + 64,
                                      128L * lanes,
                                      256L * (lanes - 1)};
        int64_t width = PICK(&dice, boundaries) + (i % 3 ? roll(&dice, -4, 4) : 0);
        dense_case test = life_case(&dice, width, roll(&dice, 1, 12));
        test.setup.tile = plan_shapes[plan_shape_count / 2];
        test.setup.tile.lanes = lanes;
        test.setup.tile.skewed = i % 5 < 2;
        test.setup.depth = i % 4 ? (int)roll(&dice, 1, 9) : PLAN_MAX_DEPTH;
        test.calls[1] = (uint64_t)(test.setup.depth + roll(&dice, 0, 5));
        check(&test);
    }
}

static void heights_around_tiles_of_every_shape(void **state) {
    (void)state;
    dice dice = {.seed = 3};
    for (int i = 0; i < MAX(case_count(300), plan_shape_count); i++) {
        tile_shape shape = plan_shapes[i % plan_shape_count];
        shape.lanes = 4 << roll(&dice, 0, 3);
        int64_t rows = (int64_t)shape.threads / shape.lanes * shape.rows_per_thread;
        int64_t depth = roll(&dice, 1, MIN(12, rows / 2 - 1)), kept = rows - 2 * depth;
        const int64_t boundaries[] = {kept, rows, 2 * kept, rows + kept, rows + 2 * kept};
        int64_t height = PICK(&dice, boundaries) + roll(&dice, -1, 1);
        dense_case test = life_case(&dice, roll(&dice, 1, 1 + 40000 / rows), height);
        test.setup.tile = shape;
        test.setup.depth = (int)depth;
        test.calls[1] = (uint64_t)roll(&dice, depth, 3 * depth);
        check(&test);
    }
}

/* Few multiprocessors make long stretches, which pass from one column to the next. */
static void skewed_tiles_of_every_shape(void **state) {
    (void)state;
    dice dice = {.seed = 7};
    for (int i = 0; i < MAX(case_count(200), plan_shape_count); i++) {
        const gpu_limits card = {.multiprocessors = (int)roll(&dice, 1, 5),
                                 .shared_per_block = 64 << 10,
                                 .clock_hz = i % 7 ? 1e9 : 1e6,
                                 .cooperative_launch = i % 5};
        tile_shape shape = plan_shapes[i % plan_shape_count];
        shape.lanes = 2 << roll(&dice, 0, 4);
        shape.skewed = true;
        int64_t width = roll(&dice, 1, 128L * 3 * MIN(shape.lanes - 1, 3));
        int64_t rows = (int64_t)shape.threads / shape.lanes * shape.rows_per_thread;
        dense_case test = life_case(&dice, i % 3 ? width : round_up(width, 128),
                                    roll(&dice, 1, MIN(5 * rows, 80000 / width)));
        test.setup.pretended_gpu = &card;
        test.setup.tile = shape;
        test.setup.depth = (int)roll(&dice, 1, i % 8 ? 9 : PLAN_MAX_DEPTH);
        test.calls[1] = (uint64_t)roll(&dice, test.setup.depth, 2L * test.setup.depth + 1);
        check(&test);
    }
}

/* A slow clock makes passes too long for a launch. */
static void as_planned_for_small_cards(void **state) {
    (void)state;
    static const double clocks[] = {1e5, 1e7, 1e9};
    dice dice = {.seed = 6};
    for (int i = 0; i < case_count(24); i++) {
        const gpu_limits card = {.multiprocessors = (int)roll(&dice, 1, 6),
                                 .shared_per_block = 48 << 10,
                                 .clock_hz = clocks[i % 3],
                                 .cooperative_launch = i % 2};
        dense_case test = life_case(&dice, roll(&dice, 900, 1200), roll(&dice, 300, 500));
        test.setup.pretended_gpu = &card;
        test.setup.depth = 3;
        test.setup.tile.lanes = i % 4 < 2 ? 2 : 0;
        check(&test);
    }
}

static void random_rules(void **state) {
    (void)state;
    dice dice = {.seed = 4};
    for (int i = 0; i < case_count(16); i++) {
        int64_t limit = i % 2 ? 32 : 200;
        dense_case test = life_case(&dice, roll(&dice, 20, limit), roll(&dice, 20, limit));
        test.setup.rule = random_rule(&dice);
        check(&test);
    }
}

/* Too large for the reference: every cell is compared with the CPU's, through the hash. */
static void large_worlds_as_planned(void **state) {
    (void)state;
    static const int64_t sizes[][2] = {{4096, 4096},   {1000, 999},   {16385, 9001},
                                       {300007, 1500}, {130, 500000}, {20480, 20480}};
    dice dice = {.seed = 5};
    for (size_t i = 0; i < (size_t)case_count(2 * COUNT_OF(sizes)); i++) {
        dense_case test = life_case(&dice, sizes[i / 2][0], sizes[i / 2][1]);
        test.setup.topology.kind = i % 2 ? TOPOLOGY_TORUS : TOPOLOGY_DEAD_EDGES;
        assert_ok(cpu_choose_isa(&test.setup.isa, &error));
        cell_stats stats[2];
        for (int on_gpu = 0; on_gpu < 2; on_gpu++) {
            dense_grid *grid;
            assert_ok(dense_create(on_gpu ? &dense_cuda : &dense_cpu, &test.setup, &grid, &error));
            assert_ok(dense_fill_soup(grid, &test.soup, NULL, &error));
            assert_ok(dense_step(grid, 333, NULL, &error));
            assert_ok(dense_take_stats(grid, &stats[on_gpu], NULL, &error));
            dense_destroy(grid);
        }
        assert_memory_equal(&stats[0], &stats[1], sizeof stats[0]);
    }
}

static void an_automatic_world_moves_to_the_gpu(void **state) {
    (void)state;
    if (case_count(2) < 2)
        skip();
    cw_census stats[2];
    uint64_t steps = 0;
    for (int automatic = 1; automatic >= 0; automatic--) {
        cw_world_options options;
        cw_world_options_init(&options, sizeof options);
        options.rule = "B3/S23:T4000,3000";
        options.threads = 1;
        options.device = automatic ? CW_DEVICE_AUTO : CW_DEVICE_CUDA;
        cw_world *world;
        cw_world_info info;
        cw_world_info_init(&info, sizeof info);
        assert_ok(cw_world_create(&options, &world, &error));
        assert_ok(cw_world_fill_soup(world, NULL, &error));
        assert_ok(cw_world_step(world, 5, &error));
        cw_world_describe(world, &info);
        assert_string_equal(info.device, automatic ? "cpu" : "cuda:0");
        if (automatic) /* it moves once the GPU is ready, however long that takes */
            for (; strcmp(info.device, "cpu") == 0 && steps < 100; steps++) {
                assert_ok(cw_world_step(world, 100000, &error));
                cw_world_describe(world, &info);
            }
        else
            assert_ok(cw_world_step(world, steps * 100000, &error));
        cw_world_describe(world, &info);
        assert_string_equal(info.device, "cuda:0");
        cw_census_init(&stats[automatic], sizeof stats[0]);
        assert_ok(cw_world_take_census(world, &stats[automatic], &error));
        cw_world_free(world);
    }
    assert_int_equal(stats[0].hash, stats[1].hash);
}

int main(void) {
    if (gpu_missing())
        return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiny_worlds_in_a_warp_and_in_tiles),
        cmocka_unit_test(widths_around_groups_and_tiles),
        cmocka_unit_test(heights_around_tiles_of_every_shape),
        cmocka_unit_test(skewed_tiles_of_every_shape),
        cmocka_unit_test(as_planned_for_small_cards),
        cmocka_unit_test(random_rules),
        cmocka_unit_test(large_worlds_as_planned),
        cmocka_unit_test(an_automatic_world_moves_to_the_gpu),
    };
    pool_create(0, &threads, NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    pool_destroy(threads);
    return failures != 0;
}
