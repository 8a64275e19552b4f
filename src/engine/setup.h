/* What an engine is to run, and what it may use for that. */
#ifndef ENGINE_SETUP_H
#define ENGINE_SETUP_H

#include "base/cpu.h"
#include "base/pool.h"
#include "rule/rule.h"
#include "rule/topology.h"

/* A rectangle of a 2D world, in world coordinates, with a rule of the same states. */
typedef struct engine_region {
    cw_box box;
    const rule *rule;
    double noise;
    double density; /* of a soup; negative for the soup's own */
} engine_region;

/* How the CUDA back end cuts up a world; see dense/cuda/plan.h. */
typedef struct tile_shape {
    int rows_per_thread;
    int threads;
    int lanes;        /* threads side by side */
    bool skewed;      /* the tiles follow each other with no halo between them */
    bool skips_masks; /* a tile that has one rule, in a world of several, has code of its own */
} tile_shape;

/* The rules, the regions and the pool outlive the engine. */
typedef struct engine_setup {
    const rule *rule;
    topology topology;
    double noise;
    uint64_t noise_seed;
    const engine_region *regions; /* the later one wins */
    int region_count;
    pool *pool;
    /* In a bounded world, 0 is what is free. On the plane it is never 0, and the owner may change
     * it between calls. */
    uint64_t max_memory;
    cpu_isa isa;
    int device_index;
    bool hurries; /* a device may begin with slower kernels, while the best are compiled */
    /* Tests and benchmarks may fix these. At 0, the back end chooses. */
    int depth; /* generations per trip to memory */
    int band_rows;
    tile_shape tile;
    const struct gpu_limits *pretended_gpu; /* a smaller card, to plan for */
} engine_setup;

static inline bool setup_is_bounded(const engine_setup *setup) {
    return setup->topology.kind != TOPOLOGY_UNBOUNDED;
}

/* The largest chance of a flip anywhere. */
static inline double setup_most_noise(const engine_setup *setup) {
    double most = setup->noise;
    for (int i = 0; i < setup->region_count; i++)
        most = setup->regions[i].noise > most ? setup->regions[i].noise : most;
    return most;
}

#endif
