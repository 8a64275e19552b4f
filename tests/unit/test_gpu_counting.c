/* Counting within the step on a GPU, against the reference. */
#include "engine/dense/cuda/plan.h"
#include "support/counting_check.h"
#include "support/families.h"
#include "support/shards.h"
#include "support/testing.h"

static pool *threads;

/* Few multiprocessors make long stretches, and a slow clock several launches for a pass. */
static void in_overlapped_and_skewed_tiles(void **state) {
    (void)state;
    static const int shapes[] = {0, 3, 11};
    for (int i = shard; i < case_count(120); i += shards) {
        dice dice = {.seed = (uint64_t)i};
        const gpu_limits card = {.multiprocessors = (int)roll(&dice, 1, 4),
                                 .shared_per_block = 64 << 10,
                                 .clock_hz = i % 7 ? 1e9 : 1e6,
                                 .cooperative_launch = i % 5};
        tile_shape shape = plan_shapes[shapes[i / 2 % 3]];
        shape.lanes = 2 << roll(&dice, 0, 4);
        shape.skewed = i % 2;
        const int64_t width = roll(&dice, 1, 128L * 3 * MIN(shape.lanes - 1, 2));
        const int64_t rows = (int64_t)shape.threads / shape.lanes * shape.rows_per_thread;
        const int depth = (int)roll(&dice, 1, i % 11 ? 6 : PLAN_MAX_DEPTH);
        const dense_case test = {
            .setup = {.rule = parsed_rule("B3/S23"),
                      .topology = {roll(&dice, 0, 1) ? TOPOLOGY_TORUS : TOPOLOGY_DEAD_EDGES,
                                   roll(&dice, 0, 2) ? width : round_up(width, 128),
                                   .height = roll(&dice, 1, MIN(4 * rows, 60000 / width))},
                      .pool = threads,
                      .depth = depth,
                      .tile = shape,
                      .pretended_gpu = &card},
            .soup = soup_make(0.4, roll_bits(&dice)),
            .calls = {0, (uint64_t)roll(&dice, depth, 2L * depth + 1)},
        };
        check_counting(&dense_cuda, &test, &dice, roll(&dice, 0, 1));
    }
}

static void with_each_feature(void **state) {
    (void)state;
    for (int i = shard; i < case_count(12); i += shards) {
        dice dice = {.seed = (uint64_t)i};
        static family_case test;
        random_family_case(&dice, 5 * i % FEATURE_COMBINATIONS, roll(&dice, 33, 300),
                           roll(&dice, 33, 150), &test);
        test.dense.setup.pool = threads;
        test.dense.setup.depth = 3;
        test.dense.setup.tile = plan_shapes[0];
        test.dense.setup.tile.skewed = i % 3;
        test.dense.calls[1] = 7;
        check_counting(&dense_cuda, &test.dense, &dice, i % 3 == 1);
    }
}

static void of_a_rule_table(void **state) {
    (void)state;
    for (int i = shard; i < case_count(4); i += shards) {
        dice dice = {.seed = (uint64_t)i};
        const dense_case test = {
            .setup = {.rule = parsed_rule("WireWorld"),
                      .topology = {i % 2 ? TOPOLOGY_TORUS : TOPOLOGY_DEAD_EDGES,
                                   roll(&dice, 33, 300), .height = roll(&dice, 33, 80)},
                      .pool = threads,
                      .depth = 3},
            .soup = soup_make(0.5, roll_bits(&dice)),
            .calls = {0, 7},
        };
        check_counting(&dense_cuda, &test, &dice, i / 2 % 2);
    }
}

static void skipping_ahead_finds_the_first_repeat(void **state) {
    (void)state;
    for (int seed = shard; seed < case_count(8); seed += shards)
        check_until_stable(CW_DEVICE_CUDA, seed);
}

int main(int count, char **words) {
    if (gpu_missing())
        return EXIT_SKIPPED;
    read_shard(count, words);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_overlapped_and_skewed_tiles),
        cmocka_unit_test(with_each_feature),
        cmocka_unit_test(of_a_rule_table),
        cmocka_unit_test(skipping_ahead_finds_the_first_repeat),
    };
    pool_create(1, &threads, NULL);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    pool_destroy(threads);
    return failures != 0;
}
