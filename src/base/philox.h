/* Philox4x32-10 (Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3",
 * 2011). It maps a counter to random bits with no state, so any thread or device can draw the
 * numbers of any cell. */
#ifndef BASE_PHILOX_H
#define BASE_PHILOX_H

#include <stdint.h>

typedef struct philox_block {
    uint32_t word[4];
} philox_block;

static inline philox_block philox(philox_block counter, uint64_t seed) {
    uint32_t key_low = (uint32_t)seed, key_high = (uint32_t)(seed >> 32);
    for (int round = 0; round < 10; round++) {
        uint64_t first = (uint64_t)0xD2511F53U * counter.word[0];
        uint64_t second = (uint64_t)0xCD9E8D57U * counter.word[2];
        counter.word[0] = (uint32_t)(second >> 32) ^ counter.word[1] ^ key_low;
        counter.word[1] = (uint32_t)second;
        counter.word[2] = (uint32_t)(first >> 32) ^ counter.word[3] ^ key_high;
        counter.word[3] = (uint32_t)first;
        key_low += 0x9E3779B9U;
        key_high += 0xBB67AE85U;
    }
    return counter;
}

#endif
