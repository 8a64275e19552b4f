/* The cells of a grid on a GPU: two buffers of groups (launch.cuh). A row is its planes, one after
 * the other, each of `groups` groups whose bits past the width are 0. */
#ifndef ENGINE_DENSE_CUDA_STORE_H
#define ENGINE_DENSE_CUDA_STORE_H

#include "engine/dense/grid.h"
#include "gpu/gpu.h"

/* Desktop cards end a launch after a second or two, and freeze the screen during one. */
#define CUDA_LAUNCH_SECONDS 0.025

enum {
    TAKE_STATS,
    CAPTURE_CELLS,
    COUNT_SPOTS,
    WEIGH_SPOTS,
    SUM_ROWS,
    QUERY_KERNELS,
};

/* Asks a stepping kernel to write the whole grid, as plain rows, after each `every` generations. */
typedef struct recording {
    gpu_address frames;
    int every;
} recording;

/* The start of each CUDA back end's own struct. */
typedef struct cuda_store {
    dense_grid base;
    gpu *gpu;
    gpu_limits limits; /* to plan from */
    int groups;
    gpu_address cells, next;

    /* Made at the first need, by query.c and ring.c. */
    gpu_kernel query_kernels[QUERY_KERNELS];
    gpu_address tally, row_sums;
    gpu_staging ring[2];
    bool compiles_queries; /* in the background, as far as is known */

    gpu_mark mark; /* for another grid's work to follow */
    bool only_queues;
    uint64_t recordable_generations; /* in one advance; 0 if the kernel cannot record */
    recording recording;
} cuda_store;

/* Opens the device, checks its memory and allocates. */
cw_status cuda_store_create(cuda_store *store, cw_error *error);
/* Closes the device too, so a back end frees its own things first. */
void cuda_store_free(cuda_store *store);
void cuda_store_swap(cuda_store *store);
uint64_t cuda_store_bytes(const cuda_store *store);
/* Ends an advance: waits for it, unless `only_queues`. */
cw_status cuda_store_settle(cuda_store *store, cw_error *error);

cw_status cuda_store_read_rows(dense_grid *grid, int64_t first, int64_t count, uint64_t *rows,
                               cw_error *error);
cw_status cuda_store_write_rows(dense_grid *grid, int64_t first, int64_t count,
                                const uint64_t *rows, cw_error *error);
cw_status cuda_store_move_rows(dense_grid *grid, int64_t first, int64_t count, uint64_t *rows,
                               bool into_grid, cw_error *error);
extern const dense_queue_calls cuda_store_queue;

#endif
