#ifndef PATTERN_NOISE_H
#define PATTERN_NOISE_H

#include <cellwarp/world.h>

#include "base/philox.cuh"
#include "pattern/noise.cuh"

/* `chance` is from 0 to 1. */
noise noise_make(double chance, uint64_t seed);

bool noise_equals(const noise *a, const noise *b);

/* Sets the bits of the cells of `box` that flip after `generation`, in zeroed plain rows
 * that are `row_words` apart. The box is one layer deep. */
void noise_draw_rows(const noise *noise, uint64_t generation, const cw_box *box, uint64_t *rows,
                     int64_t row_words);

#endif
