/* The random numbers of one attempt at a task. */
#ifndef DATASET_ARC_DRAWS_H
#define DATASET_ARC_DRAWS_H

#include <stdint.h>

#include "base/philox.cuh"

typedef struct arc_draws {
    uint64_t seed;
    philox_block counter, numbers;
    int numbers_left;
} arc_draws;

static inline arc_draws arc_draws_for(uint64_t seed, uint64_t index, uint32_t attempt) {
    const unsigned stream = 0xA2C00000U; /* far from those of soups and of recipe_random */
    return (arc_draws){
        .seed = seed, .counter = {{0, (unsigned)index, (unsigned)(index >> 32), stream + attempt}}};
}

static inline uint32_t arc_draw(arc_draws *draws) {
    if (!draws->numbers_left) {
        draws->numbers = philox(draws->counter, draws->seed);
        draws->counter.word[0]++;
        draws->numbers_left = 4;
    }
    return draws->numbers.word[--draws->numbers_left];
}

static inline int arc_draw_below(arc_draws *draws, int limit) {
    return (int)((uint64_t)arc_draw(draws) * (uint64_t)limit >> 32);
}

#endif
