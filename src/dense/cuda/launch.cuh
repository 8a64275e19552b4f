/* What the host tells the dense kernels. Compiled as C and as CUDA, so it uses no headers.
 *
 * On the device a row is a list of groups of 128 cells. Cell i of a group is bit i / 4 of its word
 * i % 4, so three of the four words have their neighbours simply in the word beside them. */
#ifndef DENSE_CUDA_LAUNCH_CUH
#define DENSE_CUDA_LAUNCH_CUH

enum {
    GROUP_WORDS = 4,
    GROUP_CELLS = 128,
    WARP = 32,
};

typedef struct dense_launch {
    unsigned long long from, to; /* the buffers; they change places after each pass */
    unsigned long long arrivals; /* a counter at which the blocks meet between passes */
    unsigned arrivals_before;
    int width, height, groups;
    int wraps;
    int generations;

    int depth; /* generations in a pass */
    int halo;  /* rows that a tile gives up, above and below */
    int lanes; /* a tile's width in threads: a power of two, up to a warp */
    int tiles_across;
    long long first_tile, end_tile;
} dense_launch;

#endif
