/* The cells of a grid on the CPU: two buffers of interleaved rows (engine/dense/cpu/kernels.h). */
#ifndef ENGINE_DENSE_CPU_STORE_H
#define ENGINE_DENSE_CPU_STORE_H

#include "engine/dense/cpu/kernels.h"
#include "engine/dense/grid.h"

/* The start of each CPU back end's own struct. */
typedef struct cpu_store {
    dense_grid base;
    const kernels *kernels;
    row_layout layout;
    int64_t plane_words, row_words; /* a row is its planes, one after the other */
    uint64_t *cells, *next;
} cpu_store;

/* Sets all but the buffers. */
void cpu_store_plan(cpu_store *store);
/* `other_bytes` is what the back end needs besides; it counts against the cap. */
cw_status cpu_store_allocate(cpu_store *store, double other_bytes, cw_error *error);
void cpu_store_free(cpu_store *store);
void cpu_store_swap(cpu_store *store);

cw_status cpu_store_read_rows(dense_grid *grid, int64_t first, int64_t count, uint64_t *rows,
                              cw_error *error);
cw_status cpu_store_write_rows(dense_grid *grid, int64_t first, int64_t count, const uint64_t *rows,
                               cw_error *error);
cw_status cpu_store_move_rows(dense_grid *grid, int64_t first, int64_t count, uint64_t *rows,
                              bool into_grid, cw_error *error);

/* store_stats.c */
cw_status cpu_store_take_stats(dense_grid *grid, cell_stats *stats, progress *progress,
                               cw_error *error);
cw_status cpu_store_count_rows(dense_grid *grid, uint64_t *counts, cw_error *error);
cw_status cpu_store_hash_rows(dense_grid *grid, int64_t first, int64_t count, const row_cut *cut,
                              uint64_t *hashes, cw_error *error);
/* Adds rows of one layer, from the grid's row `first` on, to all of `stats` but the hash. */
void cpu_store_tally(const cpu_store *store, const row_list *list, int64_t first,
                     cell_stats *stats);

/* The entries of dense_backend that 2D and 3D share. */
#define CPU_STORE_CALLS                                                                            \
    .seconds_per_generation = dense_cpu_seconds, .read_rows = cpu_store_read_rows,                 \
    .write_rows = cpu_store_write_rows, .move_stored_rows = cpu_store_move_rows,                   \
    .take_stats = cpu_store_take_stats, .count_rows = cpu_store_count_rows,                        \
    .hash_rows = cpu_store_hash_rows

#endif
