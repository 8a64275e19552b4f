/* Fails each allocation in turn. This program stands in for the allocator, so the allocations of
 * the C library, libtommath, zlib and libpng fail too. */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "base/numbers.h"
#include "support/errands.h"
#include "support/hashlife_team.h"
#include "support/testing.h"

#ifdef __SANITIZE_ADDRESS__
#define REAL(name) "__interceptor_" #name
#define COUNTS_BLOCKS false /* ASan allocates some itself, and finds the leaks at the end */
#else
#define REAL(name) "__libc_" #name
#define COUNTS_BLOCKS true
#endif
/* These are called before ASan has started. */
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))
#define STAND_IN UNCHECKED __attribute__((visibility("default")))

void *real_malloc(size_t) __asm__(REAL(malloc));
void *real_calloc(size_t, size_t) __asm__(REAL(calloc));
void *real_realloc(void *, size_t) __asm__(REAL(realloc));
void *real_memalign(size_t, size_t) __asm__(REAL(memalign));
void real_free(void *) __asm__(REAL(free));

static atomic_long countdown, live_blocks, mapped_bytes, most_mapped_bytes;

/* libcgif and Jansson's lexer do not check their allocations, so they are spared. */
UNCHECKED static bool is_due(const void *caller) {
    if (countdown <= 0 || --countdown != 0)
        return false;
    Dl_info place;
    if (dladdr(caller, &place) &&
        (strstr(place.dli_fname, "libcgif") || strstr(place.dli_fname, "libjansson")))
        return false;
    /* Nor can ASan start a thread if the C library fails it there. */
    if (!COUNTS_BLOCKS && gettid() != getpid())
        return false;
    errno = ENOMEM;
    return true;
}
#define FAILS() is_due(__builtin_return_address(0))

UNCHECKED static void *counted(void *block) {
    live_blocks += block != NULL;
    return block;
}

static void *measured(void *block, size_t old_size, size_t size) {
    if (block != MAP_FAILED)
        mapped_bytes += (long)size - (long)old_size;
    if (mapped_bytes > most_mapped_bytes)
        most_mapped_bytes = mapped_bytes;
    return block;
}

/* NOLINTBEGIN: the C library and the linker choose these names. */
STAND_IN void *malloc(size_t size) {
    return FAILS() ? NULL : counted(real_malloc(size));
}

STAND_IN void *calloc(size_t count, size_t size) {
    return FAILS() ? NULL : counted(real_calloc(count, size));
}

STAND_IN void *realloc(void *block, size_t size) {
    if (FAILS())
        return NULL;
    return block ? real_realloc(block, size) : counted(real_malloc(size));
}

STAND_IN void *aligned_alloc(size_t alignment, size_t size) {
    return FAILS() ? NULL : counted(real_memalign(alignment, size));
}

STAND_IN int posix_memalign(void **block, size_t alignment, size_t size) {
    *block = FAILS() ? NULL : counted(real_memalign(alignment, size));
    return *block ? 0 : ENOMEM;
}

STAND_IN void free(void *block) {
    live_blocks -= block != NULL;
    real_free(block);
}

__typeof__(mmap) __real_mmap;
__typeof__(mremap) __real_mremap;
__typeof__(munmap) __real_munmap;
__typeof__(pthread_create) __real_pthread_create;

void *__wrap_mmap(void *at, size_t size, int access, int flags, int file, off_t offset) {
    void *block = FAILS() ? MAP_FAILED : __real_mmap(at, size, access, flags, file, offset);
    live_blocks += block != MAP_FAILED;
    return measured(block, 0, size);
}

void *__wrap_mremap(void *block, size_t size, size_t new_size, int flags) {
    block = FAILS() ? MAP_FAILED : __real_mremap(block, size, new_size, flags);
    return measured(block, size, new_size);
}

int __wrap_munmap(void *block, size_t size) {
    live_blocks--;
    mapped_bytes -= (long)size;
    return __real_munmap(block, size);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *settings, void *(*run)(void *),
                          void *user) {
    return FAILS() ? EAGAIN : __real_pthread_create(thread, settings, run, user);
}

/* Thousands of files are written here, and none needs to reach the disk. */
int __wrap_fsync(int file) {
    (void)file;
    return 0;
}
/* NOLINTEND */

static void each_failure_is_reported_or_harmless(void **state) {
    const errand_case *task = *state;
    errand self;
    assert_true(errand_begin(&self, 2, 1));
    if (task->run(&self, task->variant))
        fail_msg("%s", self.error.message);
    const uint64_t expected = self.digest;
    int refusals = 0, faults = 0;
    for (long turn = 1, unspent = 0, repeated = 0; unspent <= 0; turn++) {
        const long before = live_blocks;
        self.digest = 0;
        self.world_broken = false;
        self.error.message[0] = '\0';
        countdown = turn;
        cw_status status = task->run(&self, task->variant);
        unspent = atomic_exchange(&countdown, 0);
        const long leaked = COUNTS_BLOCKS ? live_blocks - before : 0;
        /* The C library keeps blocks with its spare thread stacks; a true leak comes again. */
        if (leaked > 0 && repeated != turn) {
            repeated = turn--;
            unspent = 0;
            continue;
        }
        refusals += status != CW_OK;
        bool sound = status ? self.error.message[0] != '\0' : self.digest == expected;
        if (!sound || leaked > 0 || self.world_broken) {
            print_error("allocation %ld: status %d, %ld leaked: %s\n", turn, status, leaked,
                        self.error.message);
            faults++;
        }
    }
    errand_end(&self);
    assert_int_equal(faults, 0);
    assert_true(refusals > 0);
}

/* Near the cap, nodes and leaves take room from each other. */
static void hashlife_never_maps_more_than_its_cap(void **state) {
    (void)state;
    const long rounding = 64;
    for (long cap = 80 << 10; cap < 200 << 10; cap += cap / 8) {
        cw_world_options options;
        cw_world_options_init(&options, sizeof options);
        options.engine = CW_ENGINE_HASHLIFE;
        options.max_memory = (uint64_t)cap;
        const long before = mapped_bytes;
        static const char r_pentomino[] = "b2o$2o$bo!";
        cw_world *world;
        assert_ok(cw_world_parse(r_pentomino, strlen(r_pentomino), &options, &world, &error));
        most_mapped_bytes = 0;
        assert_ok(cw_world_step(world, 1024, &error));
        assert_in_range(most_mapped_bytes - before, cap / 2, cap + rounding);
        cw_world_free(world);
    }
}

int main(void) {
    errand_case cases[] = {
        ERRAND(step_soup, CW_ENGINE_AUTO),
        ERRAND(step_soup, CW_ENGINE_DENSE),
        ERRAND(step_soup, CW_ENGINE_REFERENCE),
        ERRAND(step_soup, CW_ENGINE_SPARSE),
        ERRAND(step_soup, CW_ENGINE_HASHLIFE),
        ERRAND(step_soup, CW_ENGINE_STREAMLIFE),
        ERRAND(step_as_team, 0),
        ERRAND(step_soup, TORUS),
        ERRAND(step_soup, VOLUME),
        ERRAND(save_and_load, 0),
        ERRAND(save_and_load, 1),
        ERRAND(save_and_load, 2),
        ERRAND(save_and_load, 3),
        ERRAND(save_and_load, 4),
        ERRAND(find_period, CW_ENGINE_DENSE),
        ERRAND(find_period, CW_ENGINE_HASHLIFE),
        ERRAND(stream_frames, TORUS),
        ERRAND(stream_frames, CW_ENGINE_SPARSE),
        ERRAND(draw_pictures, TORUS),
        ERRAND(draw_pictures, VOLUME),
        ERRAND(save_and_resume, CW_ENGINE_DENSE),
        ERRAND(save_and_resume, CW_ENGINE_HASHLIFE),
        ERRAND(record_and_resume, CW_ENGINE_HASHLIFE),
        ERRAND(build_patterns, 0),
        ERRAND(step_batch, false),
        ERRAND(step_batch, true),
        ERRAND(make_dataset, CW_DATASET_NPY),
        ERRAND(study_ants, 0),
        ERRAND(study_ants, 1),
        ERRAND(study_ants, 2),
        ERRAND(watch_ant, false),
        ERRAND(watch_ant, true),
    };
    struct CMUnitTest tests[COUNT_OF(cases) + 1] = {
        [COUNT_OF(cases)] = cmocka_unit_test(hashlife_never_maps_more_than_its_cap)};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        tests[i] = (struct CMUnitTest){cases[i].name, each_failure_is_reported_or_harmless, NULL,
                                       NULL, &cases[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
