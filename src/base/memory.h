#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <cellwarp/common.h>

/* Bytes that this process can still take: free memory, within its cgroup's and ulimit's caps. */
uint64_t memory_available(void);
uint64_t memory_installed(void);

/* Refuses `what` if it needs more than is `available` in `where`, or than `cap` (0: none). Bytes
 * are a double because they come from sizes that have not been checked yet. */
cw_status memory_check(const char *what, double bytes, const char *where, uint64_t available,
                       uint64_t cap, cw_error *error);

/* Zeroed, page-aligned memory for big arrays, on huge pages where the system has them. NULL if
 * there is none. Untouched pages cost nothing. */
void *memory_map(size_t bytes);
/* Resizes a mapping without copying it; it moves only to grow. NULL leaves it as it was. */
void *memory_remap(void *memory, size_t bytes, size_t new_bytes);
/* Has the system make these pages of a mapping now, if it can. */
void memory_populate(void *memory, size_t bytes);
void memory_unmap(void *memory, size_t bytes);

#endif
