/* The noise of a batch. Compiled as C and as CUDA, after generate/noise.cuh. */
#ifndef ENGINE_BATCH_FLIPS_CUH
#define ENGINE_BATCH_FLIPS_CUH

/* Each world has a seed of its own, and its corner at the origin. The step, 2^64 over the golden
 * ratio, keeps the worlds of nearby seeds apart. */
static inline unsigned long long seed_of_world(unsigned long long seed, unsigned long long world) {
    return seed + world * 0x9E3779B97F4A7C15ULL;
}

#endif
