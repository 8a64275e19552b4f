/* Temporal blocking by time skewing (Wonnacott, "Achieving Scalable Locality with Time Skewing",
 * 2002): takes a band of rows through several generations on one trip from memory.
 *
 * The generations follow each other down the band, each one row behind the one before, in a ring of
 * working rows that stays in the core's cache. Row y of generation g is in slot y - g, where it
 * replaces row y - 1 of generation g - 1, which has just had its last use.
 *
 * At each end a band needs a triangle of rows and generations, which the band beside it needs too.
 * Either both compute it (overlapped tiling), or the lower one does so first and hands over its
 * upper side: two rows of each generation, left in the last rows that the upper band has yet to
 * write. */
#ifndef ENGINE_DENSE_CPU_PIPELINE_H
#define ENGINE_DENSE_CPU_PIPELINE_H

#include <stdatomic.h>

#include "engine/dense/cpu/stepper.h"

enum {
    PIPELINE_MAX_DEPTH = 64,
    PIPELINE_MAX_CHUNK = 64,
    /* Two for the rows handed over, and one that a third band may still be reading. */
    PIPELINE_HANDOVER_ROWS_PER_DEPTH = 3,
};

typedef struct pipeline {
    const cpu_store *store;
    const stepper *stepper;
    int64_t chunk;   /* rows that a generation takes at a time; even */
    bool prefetches; /* worth it once the world outgrows the core's cache */
} pipeline;

size_t pipeline_ring_bytes(const pipeline *pipeline, int64_t depth);

/* `depth` generations from one buffer to the other; only one in a twisted world, whose edges
 * join far apart (rule/seams.cuh). */
typedef struct pass {
    uint64_t generation; /* of `from` */
    int64_t depth;
    const uint64_t *from;
    uint64_t *to;
    cell_stats *stats; /* NULL, or one for each generation, to which a band adds its cells */
} pass;

typedef struct pipeline_band {
    int64_t top, bottom; /* it writes rows `top` to `bottom` - 1 */
    /* Each is NULL, or becomes `stamp` once the rows for that end have been handed over. */
    atomic_int *gives_up, *takes_from_below;
    int stamp;
} pipeline_band;

void pipeline_run(const pipeline *pipeline, const pass *pass, const pipeline_band *band,
                  uint64_t *ring);

#endif
