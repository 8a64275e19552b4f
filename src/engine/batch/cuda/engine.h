/* What the parts of the CUDA back end for batches share. */
#ifndef ENGINE_BATCH_CUDA_ENGINE_H
#define ENGINE_BATCH_CUDA_ENGINE_H

#include "engine/batch/cuda/plan.h"
#include "engine/batch/flips.h"
#include "engine/batch/items.h"

enum {
    STAGING_BUFFERS = 2
};

typedef struct cuda_batch {
    batch_engine base;
    gpu *gpu;
    batch_plan plan;
    gpu_kernel kernels[CELL_TYPES][2]; /* without and with noise; each compiled on first need */
    gpu_address rules;
    uint64_t rule_bytes;
    gpu_staging bad; /* kernels write a bad_numbers straight to its host side */

    void *scratch; /* worlds between launches */
    int64_t scratch_bytes;
    gpu_mark scratch_used;

    gpu_staging buffers[STAGING_BUFFERS]; /* for the host's arrays */
    double queued_seconds;                /* since the last report of progress */
    bool left_work_queued;
} cuda_batch;

/* A job whose arrays are on the device, and its place in the caller's. */
typedef struct device_job {
    gpu_address cells, result, rule_of_world;
    cw_cell_type type;
    const int64_t *strides;
    int64_t first_world, count;
    uint64_t generations, frames, every;
    batch_flips flips;
    gpu_address seed_offset;
    bool unchecked, is_captured; /* in a CUDA graph */
    int64_t scratch_limit;       /* bytes; one world gets what it needs regardless */
    progress *progress;
} device_job;

/* The scratch that each world of a job needs, or each stack in 1D; often 0. */
int64_t cuda_batch_scratch_bytes(const cuda_batch *batch, const device_job *job);
/* Refuses `bytes` besides the rules if they exceed max_memory. */
cw_status cuda_batch_check_memory(const cuda_batch *batch, double bytes, cw_error *error);
/* Queues the job's launches on the current stream. */
cw_status cuda_batch_queue(cuda_batch *batch, const device_job *job, cw_error *error);
/* In the order of the current stream. */
void cuda_batch_free_scratch(cuda_batch *batch);

cw_status cuda_batch_step_host(cuda_batch *batch, const cw_batch_job *job, progress *progress,
                               cw_error *error);
void cuda_batch_free_staging(cuda_batch *batch);

#endif
