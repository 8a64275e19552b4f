/* What the host tells the 2D kernels. Compiled as C and as CUDA, after rule/seams.cuh. */
#ifndef ENGINE_DENSE_CUDA_TILE_LAUNCH_CUH
#define ENGINE_DENSE_CUDA_TILE_LAUNCH_CUH

enum {
    NOISE_PLAN_BYTES = 1024 /* of shared memory */
};

/* Counters: of blocks that have come to the end of a pass, and of tiles taken. */
enum {
    ARRIVALS,
    TICKETS,
    COUNTERS,
};

enum {
    MOST_TALLIES = 64 /* generations in a pass that counts */
};

/* Of a generation, from the grid's corner. It starts as zeros, and only rises. */
typedef struct step_tally {
    unsigned long long population;
    unsigned limits[4]; /* the least x and y, inverted; the ends of x and y */
} step_tally;

typedef struct dense_launch {
    unsigned long long from, to; /* the buffers; they change places after each pass */
    unsigned long long counters; /* they only rise, so a launch is told where they stand */
    unsigned arrivals_before, tickets_before;
    int width, height, groups;
    int wraps; /* as a plain torus */
    int generations;
    unsigned long long first_generation;
    unsigned long long frames; /* where the warp kernel records; 0 for nowhere */
    int frame_every;

    int depth; /* generations in a pass */
    int halo;  /* rows that a tile gives up, above and below */
    int lanes; /* a tile's width in threads: a power of two, up to a warp */
    int tiles_across;
    long long first_tile, end_tile; /* if skewed, these count stretches, */
    int stretch_tiles;              /* each of so many tiles, */
    int spoilt_rows;                /* whose first rows go wrong */
    int column_rows;                /* of the chain, for each column of tiles */

    unsigned long long zones, noises; /* engine/dense/zones.h's arrays */
    int zone_count;
    topology topology;
    unsigned long long tallies; /* of a kernel that counts: one for each generation */
} dense_launch;

#endif
