/* The machine as a page has it: one thread, one instruction set, and a heap of under 2 GiB. */
#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/pool.h"

enum {
    ALIGNMENT = 64,
    /* Half of the heap, since a world is copied when its settings change. */
    MOST_FOR_ONE_THING = 1 << 30,
};

int64_t cpu_cache_bytes(int level) {
    return level == 1 ? 32 << 10 : 512 << 10;
}

uint64_t memory_available(void) {
    return MOST_FOR_ONE_THING;
}

void *memory_map(size_t bytes) {
    void *memory;
    return posix_memalign(&memory, ALIGNMENT, MAX(bytes, 1)) == 0 ? memset(memory, 0, bytes) : NULL;
}

void memory_unmap(void *memory, size_t bytes) {
    (void)bytes;
    free(memory);
}

/* One thread needs no state, so every pool is NULL. */
int pool_threads(const pool *pool) {
    (void)pool;
    return 1;
}

int pool_threads_at_once(const pool *pool) {
    return pool_threads(pool);
}

cw_status pool_run(pool *pool, const pool_job *job, cw_error *error) {
    (void)pool;
    for (int64_t index = 0; index < job->count; index++)
        TRY(job->task(job->context, index, 0, error));
    return CW_OK;
}

/* Tasks run in order, so what one waits for has happened. */
void pool_await(const atomic_int *count, int least) {
    (void)count, (void)least;
}
