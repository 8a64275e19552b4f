/* Compiled kernels on disk, and what is remembered of the cards. The cache is only ever a shortcut:
 * whatever goes wrong with it costs a compile, or a guess. */
#ifndef GPU_CACHE_H
#define GPU_CACHE_H

#include <limits.h>

#include "gpu/nvrtc.h"

typedef struct cache_entry {
    uint64_t seed;       /* of its checksum, so that an entry under another name fails */
    char path[PATH_MAX]; /* empty if there is no place for a cache */
} cache_entry;

/* Its name is a hash of `text` and `number`, and then the ending. */
void cache_locate(const char *text, uint64_t number, const char *ending, cache_entry *entry);
/* From all that a compiled kernel depends on. */
void cache_locate_kernel(const char *source, int architecture, const nvrtc_build *compiler,
                         cache_entry *entry);
void cache_make_folders(const cache_entry *entry);

/* False if there is no such entry, or a damaged one. */
bool cache_read(const cache_entry *entry, gpu_image *image);
void cache_write(const cache_entry *entry, const gpu_image *image);

#endif
