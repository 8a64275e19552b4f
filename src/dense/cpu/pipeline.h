/* Takes a band of rows through several generations on one trip from memory.
 *
 * The generations follow each other down the band, each one row behind the one before, in a ring of
 * working rows that stays in the core's cache. Row y of generation g is in slot y - g, where it
 * replaces row y - 1 of generation g - 1, which has just had its last use. Bands are independent:
 * each computes again the few rows that it needs from the bands beside it. */
#ifndef DENSE_CPU_PIPELINE_H
#define DENSE_CPU_PIPELINE_H

#include "dense/cpu/stepper.h"

enum {
    PIPELINE_MAX_DEPTH = 64,
    PIPELINE_MAX_CHUNK = 64,
};

typedef struct pipeline {
    const cpu_store *store;
    const stepper *stepper;
    int64_t chunk;   /* rows that a generation takes at a time; even */
    bool prefetches; /* worth it once the world outgrows the core's cache */
} pipeline;

size_t pipeline_ring_bytes(const pipeline *pipeline, int64_t depth);

/* `depth` generations from one buffer to the other; only one in a twisted world. */
typedef struct pass {
    uint64_t generation; /* of `from` */
    int64_t depth;
    const uint64_t *from;
    uint64_t *to;
} pass;

/* Writes rows `top` to `bottom` - 1. */
void pipeline_run(const pipeline *pipeline, const pass *pass, int64_t top, int64_t bottom,
                  uint64_t *ring);

#endif
