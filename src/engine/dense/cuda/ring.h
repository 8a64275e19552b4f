/* Frames on their way from the GPU, by double buffering. Snapshots collect in a ring of two staging
 * buffers: while the kernels fill one, the other is copied to pinned memory on a second stream and
 * handed over. On the plane the grid is replaced from time to time, so there frames go one by one.
 */
#ifndef ENGINE_DENSE_CUDA_RING_H
#define ENGINE_DENSE_CUDA_RING_H

#include "engine/dense/cuda/query.h"

/* As in dense_backend. */
cw_status ring_capture(dense_grid *grid, const window *window, void *capture, cw_error *error);
cw_status ring_stream(dense_grid *grid, const capture_stream *capture_stream, progress *progress,
                      cw_error *error);

/* The entries of dense_backend that all CUDA back ends share. */
#define CUDA_STORE_CALLS                                                                           \
    .read_rows = cuda_store_read_rows, .write_rows = cuda_store_write_rows,                        \
    .queue = &cuda_store_queue, .move_stored_rows = cuda_store_move_rows,                          \
    .take_stats = query_take_stats, .count_rows = query_count_rows, .hash_rows = query_hash_rows,  \
    .capture = ring_capture, .stream = ring_stream, .is_compiling = query_is_compiling

#endif
