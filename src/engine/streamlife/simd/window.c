#include "engine/streamlife/window.h"

#include <string.h>

#include "engine/simd/life_cell.h"
#include "engine/simd/tile_rows.h"

INLINE column_sum move_sum(vector move(vector), column_sum sum) {
    vector parts[2];
    memcpy(parts, &sum, sizeof parts);
    return (column_sum){move(parts[0]), move(parts[1])};
}

INLINE void step_life(vector tile[TILE_VECTORS]) {
    column_sum sums[TILE_VECTORS + 2];
    UNROLLED for (int k = 0; k < TILE_VECTORS; k++) {
        const vector own = tile[k], west = west_of(own);
        sums[k + 1] = sum_column(own, west, own ^ west, east_of(own));
    }
    sums[0] = move_sum(rows_above, sums[TILE_VECTORS]);
    sums[TILE_VECTORS + 1] = move_sum(rows_below, sums[1]);
    UNROLLED for (int k = 0; k < TILE_VECTORS; k++) tile[k] =
        step_cell(sums[k + 1], sums[k + 2], sums[k], tile[k]);
}

static void follow(const tile_stepper *stepper, int stride, window_history history) {
    vector tile[TILE_VECTORS];
    uint32_t *const words = (uint32_t *)tile;
    for (int y = 0; y < WINDOW_SIDE; y++)
        memcpy(words + stepper_word(LANES, y), &history[0][y], sizeof *words);
    for (int generation = stride; generation <= WINDOW_GENERATIONS; generation += stride) {
        if (stepper->is_conway)
            for (int i = 0; i < stride; i++)
                step_life(tile);
        else
            PER_ISA(step_tiles)(stepper, false, stride, 1, tile);
        _Pragma("GCC unroll 32") for (int y = 0; y < WINDOW_SIDE; y++)
            memcpy(&history[generation][y], words + stepper_word(LANES, y), sizeof *words);
    }
}

const window_kernel PER_ISA(window_kernel) = follow;
