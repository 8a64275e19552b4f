/* The machine as a page has it: one thread, one instruction set, and a heap of 3 GiB. */
#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/pool.h"
#include "base/task.h"

enum {
    ALIGNMENT = 64,
    PAGE_BYTES = 1 << 16,
    /* A third of the heap, since a world is copied when its settings change, and a block that
     * grows may have to move. */
    MOST_FOR_ONE_THING = 1 << 30,
};

/* The C library's would ask the browser for an environment, and exit when it gets none. */
char *getenv(const char *name) {
    return NULL;
}

cw_status cpu_choose_isa(cpu_isa *isa, cw_error *error) {
    *isa = CPU_BASELINE;
    return CW_OK;
}

task *task_start(void work(void *context), void *context) {
    return NULL;
}

task_state task_look(const task *task) {
    return TASK_DONE;
}

task_state task_end(task *task) {
    return TASK_DONE;
}

int64_t cpu_cache_bytes(int level) {
    return level == 1 ? 32 << 10 : 512 << 10;
}

uint64_t memory_available(void) {
    return MOST_FOR_ONE_THING;
}

/* A mapping is the aligned part of a block of the heap, so that realloc can resize it in place. The
 * byte before it says how far into the block it lies. */
static size_t offset_of(const uint8_t *memory) {
    return memory ? memory[-1] : 0;
}

void *memory_remap(void *memory, size_t bytes, size_t new_bytes) {
    const size_t old_offset = offset_of(memory);
    const uintptr_t heap_end = __builtin_wasm_memory_size(0) * PAGE_BYTES;
    uint8_t *block = new_bytes <= SIZE_MAX - ALIGNMENT
                         ? realloc((uint8_t *)memory - old_offset, new_bytes + ALIGNMENT)
                         : NULL;
    if (!block)
        return NULL;
    const size_t offset = ALIGNMENT - (uintptr_t)block % ALIGNMENT, kept = MIN(bytes, new_bytes);
    if (offset != old_offset)
        memmove(block + offset, block + old_offset, kept);
    block[offset - 1] = (uint8_t)offset;
    /* Pages that the heap has only now gained are zero, but for what realloc copied there, and to
     * touch them all at once would take long. */
    const uintptr_t start = (uintptr_t)block + offset;
    const size_t used = MAX(heap_end > start ? heap_end - start : 0, kept + 2 * ALIGNMENT);
    memset(block + offset + kept, 0, MIN(used, new_bytes) - kept);
    return block + offset;
}

void *memory_map(size_t bytes) {
    return memory_remap(NULL, 0, bytes);
}

void memory_populate(void *memory, size_t bytes) {
}

void memory_unmap(void *memory, size_t bytes) {
    free((uint8_t *)memory - offset_of(memory));
}

/* One thread needs no state, so every pool is NULL. */
cw_status pool_create(int threads, pool **pool, cw_error *error) {
    *pool = NULL;
    return CW_OK;
}

void pool_destroy(pool *pool) {
}

int pool_threads(const pool *pool) {
    return 1;
}

int pool_threads_at_once(const pool *pool) {
    return pool_threads(pool);
}

cw_status pool_run(pool *pool, const pool_job *job, cw_error *error) {
    for (int64_t index = 0; index < job->count; index++)
        TRY(job->task(job->context, index, 0, error));
    return CW_OK;
}

/* Tasks run in order, so what one waits for has happened. */
void pool_await(const atomic_int *count, int least) {
}

/* Debian builds clang's 128-bit division with a stack guard, which its C library lacks. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__attribute__((weak)) uintptr_t __stack_chk_guard = 0xaff;
__attribute__((weak)) void __stack_chk_fail(void) {
    __builtin_trap();
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
