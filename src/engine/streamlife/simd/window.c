#include "engine/streamlife/window.h"

#include <string.h>

#include "engine/simd/tile_rows.h"

static void follow(const tile_stepper *stepper, window_history history) {
    vector tile[TILE_VECTORS];
    uint32_t *const words = (uint32_t *)tile;
    for (int y = 0; y < WINDOW_SIDE; y++)
        memcpy(words + stepper_word(LANES, y), &history[0][y], sizeof *words);
    for (int generation = 1; generation <= WINDOW_GENERATIONS; generation++) {
        PER_ISA(step_tiles)(stepper, false, 1, 1, tile);
        _Pragma("GCC unroll 32") for (int y = 0; y < WINDOW_SIDE; y++)
            memcpy(&history[generation][y], words + stepper_word(LANES, y), sizeof *words);
    }
}

const window_kernel PER_ISA(window_kernel) = follow;
