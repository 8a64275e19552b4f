/* Frames that are captured on a GPU, against the reference. */
#include "support/frame_cases.h"
#include "support/shards.h"

static void of_bounded_worlds(void **state) {
    (void)state;
    for (int seed = shard; seed < case_count(96); seed += shards)
        check_random_frames(CW_ENGINE_DENSE, CW_DEVICE_CUDA, true, seed);
}

static void of_the_plane(void **state) {
    (void)state;
    for (int seed = shard; seed < case_count(24); seed += shards)
        check_random_frames(CW_ENGINE_DENSE, CW_DEVICE_CUDA, false, seed);
}

static void of_small_worlds_round_the_ring_many_times(void **state) {
    (void)state;
    for (int seed = shard; seed < case_count(10); seed += shards)
        check_long_stream(CW_ENGINE_DENSE, CW_DEVICE_CUDA, seed, seed ? 2000 : 20000);
}

static void of_large_worlds(void **state) {
    (void)state;
    for (int seed = shard; seed < case_count(6); seed += shards)
        check_large_frames(CW_ENGINE_DENSE, CW_DEVICE_CUDA, seed);
}

int main(int count, char **words) {
    if (gpu_missing())
        return EXIT_SKIPPED;
    read_shard(count, words);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(of_bounded_worlds),
        cmocka_unit_test(of_the_plane),
        cmocka_unit_test(of_small_worlds_round_the_ring_many_times),
        cmocka_unit_test(of_large_worlds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
