/* The cells of a job that its noise flips. */
#ifndef ENGINE_BATCH_FLIPS_H
#define ENGINE_BATCH_FLIPS_H

#include "engine/batch/backend.h"
#include "engine/batch/flips.cuh"
#include "generate/noise.h"

typedef struct batch_flips {
    noise noise;
    const batch_setup *setup;
    uint64_t first_world, first_generation;
} batch_flips;

batch_flips batch_flips_of(const batch_setup *setup, const cw_batch_job *job);

static inline bool batch_has_flips(const batch_flips *flips) {
    return flips->noise.most_hits > 0;
}

/* Rows count through all layers. */
typedef void batch_flip_fn(void *context, int64_t x, int64_t row);

/* Calls `flip` once for each cell in these rows of a world of the job that flips on the way from
 * `generation` to the next. */
void batch_visit_flips(const batch_flips *flips, uint64_t world, uint64_t generation,
                       int64_t first_row, int64_t rows, batch_flip_fn *flip, void *context);

/* Flips cell x of a row of bit planes, `stride` words apart. True if it is then in state 1. */
static inline bool batch_flip_planes(uint64_t *row, int planes, int64_t stride, int64_t x) {
    const uint64_t cell = UINT64_C(1) << x % 64;
    uint64_t born = cell;
    for (int plane = 0; plane < planes; plane++) {
        born &= ~row[plane * stride + x / 64];
        row[plane * stride + x / 64] &= ~cell;
    }
    row[x / 64] |= born;
    return born;
}

/* Flips a whole world that has a byte for each cell. */
void batch_flip_bytes(const batch_flips *flips, uint64_t world, uint64_t generation,
                      uint8_t *states, int64_t row_stride);

#endif
