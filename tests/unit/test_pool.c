/* How many threads a pool has, and how many of them can run at once. */
#include "base/cpu.h"
#include "base/numbers.h"
#include "base/pool.h"
#include "support/testing.h"

static void threads_beyond_the_cores_do_not_run_at_once(void **state) {
    (void)state;
    const int cores = MIN(cpu_count(), POOL_MAX_THREADS);
    const int asked[] = {0, 1, cores, POOL_MAX_THREADS}, at_once[] = {cores, 1, cores, cores};
    for (size_t i = 0; i < COUNT_OF(asked); i++) {
        pool *threads;
        assert_ok(pool_create(asked[i], &threads, &error));
        assert_int_equal(pool_threads(threads), asked[i] ?: cores);
        assert_int_equal(pool_threads_at_once(threads), at_once[i]);
        pool_destroy(threads);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_beyond_the_cores_do_not_run_at_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
