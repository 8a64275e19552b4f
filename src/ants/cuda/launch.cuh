/* What the host tells the ant kernels. Compiled as C and as CUDA. */
#ifndef ANTS_CUDA_LAUNCH_CUH
#define ANTS_CUDA_LAUNCH_CUH

enum {
    WARP = 32,
    /* Fewer would spend the multiprocessor's issue slots; more would wait on each other's scrolls.
     */
    ANTS_PER_WARP = 4,
    NO_SLOT = -1,
    GATHERED_TILES = 512, /* at a time */
};

/* Device addresses, and the board's size. */
typedef struct ant_launch {
    unsigned long long slots, rules, logs, directories;
    unsigned long long warp_slots; /* ANTS_PER_WARP slot numbers for each warp, all of one mode */
    unsigned long long spent;      /* a board for each block of the release kernel */
    unsigned long long tiles;      /* a spare one for quadrants that a board lacks, then the pool */
    unsigned long long free_list;  /* entry i is a tile's number xor i: zeros list all in order */
    unsigned long long tiles_taken;
    unsigned long long listed, gathered; /* an entry and its tile for each block that gathers */
    unsigned pool_tiles;
    unsigned slice_cycles; /* after which a warp stops at its next scroll */
    int grid, tiles_across, slot_count;
    int table_size; /* the moves that each general ant has room for in shared memory */
} ant_launch;

#endif
