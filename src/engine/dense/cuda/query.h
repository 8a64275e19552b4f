/* Queries of a grid: kernels that count, hash, crop and downsample its cells where they lie, so
 * that only the answer crosses the bus. */
#ifndef ENGINE_DENSE_CUDA_QUERY_H
#define ENGINE_DENSE_CUDA_QUERY_H

#include "cells/window.h"
#include "engine/dense/cuda/store.h"

#include "engine/dense/cuda/query_launch.cuh"

extern const char *const query_kernel_names[QUERY_KERNELS];

/* The CUDA text of the kernels. The caller frees it. */
cw_status query_source(char **source, cw_error *error);

/* For a grid that hurries: starts their compile in the background, and says if that goes on. */
void query_begin_compiling(cuda_store *store);
bool query_is_compiling(dense_grid *grid);

/* Both queue their work, and write to device memory that is zeroed. */
cw_status query_queue_stats(cuda_store *store, gpu_address tally, cw_error *error);
cw_status query_queue_capture(cuda_store *store, const window *window, gpu_address capture,
                              cw_error *error);

/* False if a spot has more cells than the kernels can count. */
bool query_can_capture(const dense_grid *grid, const window *window);
cell_stats query_read_stats(const dense_grid *grid, const device_tally *found);

cw_status query_take_stats(dense_grid *grid, cell_stats *stats, progress *progress,
                           cw_error *error);
cw_status query_count_rows(dense_grid *grid, uint64_t *counts, cw_error *error);
cw_status query_hash_rows(dense_grid *grid, int64_t first, int64_t count, const row_cut *cut,
                          uint64_t *hashes, cw_error *error);

#endif
