/* Takes a band of rows through several generations on one trip from memory.
 *
 * The generations follow each other down the band, each one row behind the one before, in a ring of
 * working rows that stays in the core's cache. Row y of generation g is in slot y - g, where it
 * replaces row y - 1 of generation g - 1, which has just had its last use. Bands are independent:
 * each computes again the few rows that it needs from the bands beside it. */
#ifndef DENSE_CPU_PIPELINE_H
#define DENSE_CPU_PIPELINE_H

#include "kernel/kernel.h"

enum {
    PIPELINE_MAX_DEPTH = 64,
    PIPELINE_MAX_CHUNK = 32,
};

typedef struct pipeline {
    const kernels *kernels;
    const row_rule *rule;
    row_layout layout;
    int64_t height;
    int64_t chunk;   /* rows that a generation takes at a time; even */
    bool prefetches; /* worth it once the world outgrows the core's cache */
} pipeline;

size_t pipeline_row_bytes(const pipeline *pipeline);
size_t pipeline_ring_bytes(const pipeline *pipeline, int64_t depth);

/* Writes rows `top` to `bottom` - 1 of `to`, `depth` generations after `from`. */
void pipeline_run(const pipeline *pipeline, int64_t depth, int64_t top, int64_t bottom,
                  const uint64_t *from, uint64_t *to, uint64_t *ring);

#endif
