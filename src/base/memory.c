#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/numbers.h"

/* The number after `key` at the start of a line of a system file, or `missing`. */
static uint64_t system_number(const char *path, const char *key, uint64_t missing) {
    FILE *file = fopen(path, "re");
    if (!file)
        return missing;
    uint64_t number = missing;
    char line[256];
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, key, strlen(key)) != 0)
            continue;
        char *start = line + strlen(key), *end;
        uint64_t value = strtoull(start, &end, 10);
        if (end != start)
            number = value;
        break;
    }
    fclose(file);
    return number;
}

/* The least limit in the file `name` of a control group and of those above it. */
static uint64_t least_limit(const char *root, char *group, const char *name) {
    uint64_t least = UINT64_MAX;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        char path[1024];
        snprintf(path, sizeof path, "%s%s/%s", root, group, name);
        uint64_t limit = system_number(path, "", UINT64_MAX);
        least = MIN(least, limit);
    }
    return least;
}

/* What a container, systemd or Slurm allows this process. */
static uint64_t cgroup_cap(void) {
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file)
        return UINT64_MAX;
    uint64_t cap = UINT64_MAX;
    char line[600], group[512];
    while (fgets(line, sizeof line, file)) {
        uint64_t limit = UINT64_MAX;
        if (sscanf(line, "0::%511[^\n]", group) == 1)
            limit = least_limit("/sys/fs/cgroup", group, "memory.max");
        else if (sscanf(line, "%*[0-9]:memory:%511[^\n]", group) == 1)
            limit = least_limit("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes");
        cap = MIN(cap, limit);
    }
    fclose(file);
    return cap;
}

uint64_t memory_installed(void) {
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

uint64_t memory_available(void) {
    uint64_t bytes =
        1024 * system_number("/proc/meminfo", "MemAvailable:", memory_installed() / 1024);
    uint64_t cap = cgroup_cap();
    bytes = MIN(bytes, cap);
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0)
        bytes = MIN(bytes, limit.rlim_cur);
    return bytes;
}

void *memory_map(size_t bytes) {
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

void *memory_remap(void *memory, size_t bytes, size_t new_bytes) {
#ifdef __SANITIZE_THREAD__
    /* ThreadSanitizer does not see mremap, and would take a reused address for a shared one. */
    void *moved = memory_map(new_bytes);
    if (moved) {
        memcpy(moved, memory, MIN(bytes, new_bytes));
        memory_unmap(memory, bytes);
    }
    return moved;
#else
    void *moved = mremap(memory, bytes, new_bytes, MREMAP_MAYMOVE);
    return moved == MAP_FAILED ? NULL : moved;
#endif
}

void memory_populate(void *memory, size_t bytes) {
#ifdef MADV_POPULATE_WRITE
    madvise(memory, bytes, MADV_POPULATE_WRITE);
#else
    (void)memory, (void)bytes;
#endif
}

void memory_unmap(void *memory, size_t bytes) {
    if (memory)
        munmap(memory, bytes);
}
