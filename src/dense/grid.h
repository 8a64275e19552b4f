/* A bounded grid of cells, and the table of functions that each of its back ends fills in.
 *
 * Back ends keep cells in any layout they like. Cells go in and out as plain rows of bits, and all
 * that is not stepping (cells.h) is written once, on top of those. */
#ifndef DENSE_GRID_H
#define DENSE_GRID_H

#include "base/cpu.h"
#include "base/pool.h"
#include "rule/rule.h"
#include "rule/topology.h"

/* How the CUDA back end cuts up a world; see cuda/plan.h. */
typedef struct tile_shape {
    int rows_per_thread;
    int threads;
    int lanes; /* threads side by side */
} tile_shape;

typedef struct dense_setup {
    rule rule;
    topology topology;
    pool *pool;          /* must outlive the grid */
    uint64_t max_memory; /* 0: what is free */
    cpu_isa isa;
    int device_index;
    /* Tests and benchmarks may fix these. At 0, the back end chooses. */
    int depth; /* generations per trip to memory */
    int band_rows;
    tile_shape tile;
    const struct gpu_limits *pretended_gpu; /* a smaller card, to plan for */
} dense_setup;

typedef struct dense_grid {
    const struct dense_backend *backend;
    dense_setup setup;
    cw_box extent;
    int64_t row_words; /* in a plain row */
} dense_grid;

typedef struct dense_backend {
    size_t grid_size; /* of its own struct, which begins with a dense_grid and starts zeroed */
    cw_status (*create)(dense_grid *grid, cw_error *error);
    /* Also called after a failed create. */
    void (*destroy)(dense_grid *grid);
    /* Rows count from 0, and their last word ends in zeros. Threads may use different rows at
     * once. */
    cw_status (*read_rows)(dense_grid *grid, int64_t first, int64_t count, uint64_t *rows,
                           cw_error *error);
    cw_status (*write_rows)(dense_grid *grid, int64_t first, int64_t count, const uint64_t *rows,
                            cw_error *error);
    /* Takes from 1 to `wanted` generations, as many as suit it, and says how many. A long wait
     * reports progress, counting from `done`. If it fails, the cells are as they were. */
    cw_status (*advance)(dense_grid *grid, uint64_t wanted, uint64_t *taken, progress *progress,
                         double done, cw_error *error);
} dense_backend;

extern const dense_backend dense_reference, dense_cpu, dense_cuda;

cw_status dense_create(const dense_backend *backend, const dense_setup *setup, dense_grid **grid,
                       cw_error *error);
/* Accepts NULL. */
void dense_destroy(dense_grid *grid);

/* `*done` says how many generations were taken, also after a cancellation. */
cw_status dense_step(dense_grid *grid, uint64_t generations, uint64_t *done, progress *progress,
                     cw_error *error);

/* For back ends: refuses a grid that needs more than is available in `where`, or than the cap. */
cw_status dense_check_memory(const dense_grid *grid, double bytes, const char *where,
                             uint64_t available, cw_error *error);

#endif
