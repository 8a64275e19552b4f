/* Philox4x32-10 (Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3",
 * 2011). It maps a counter to random bits with no state, so any thread or device can draw the
 * numbers of any cell. Compiled as C and as CUDA, so it uses no headers. */
#ifndef BASE_PHILOX_CUH
#define BASE_PHILOX_CUH

typedef struct philox_block {
    unsigned word[4];
} philox_block;

static inline philox_block philox(philox_block counter, unsigned long long seed) {
    unsigned key_low = (unsigned)seed, key_high = (unsigned)(seed >> 32);
    for (int round = 0; round < 10; round++) {
        unsigned long long first = (unsigned long long)0xD2511F53U * counter.word[0];
        unsigned long long second = (unsigned long long)0xCD9E8D57U * counter.word[2];
        counter.word[0] = (unsigned)(second >> 32) ^ counter.word[1] ^ key_low;
        counter.word[1] = (unsigned)second;
        counter.word[2] = (unsigned)(first >> 32) ^ counter.word[3] ^ key_high;
        counter.word[3] = (unsigned)first;
        key_low += 0x9E3779B9U;
        key_high += 0xBB67AE85U;
    }
    return counter;
}

#endif
