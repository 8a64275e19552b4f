/* A batch's job on copies of its arrays on a GPU. */
#ifndef SUPPORT_GPU_BATCHES_H
#define SUPPORT_GPU_BATCHES_H

#include "gpu/gpu.h"
#include "support/batch_check.h"

static gpu *card; /* the test opens it */

static inline void *stream_of(gpu *gpu) {
    void *stream = gpu_swap_stream(gpu, NULL);
    gpu_swap_stream(gpu, stream);
    return stream;
}

static inline uint8_t *copy_to_device(const void *bytes, size_t count) {
    void *copy;
    assert_ok(cw_cuda_allocate(0, count, stream_of(card), &copy, &error));
    assert_ok(gpu_upload(card, (uintptr_t)copy, bytes, count, &error));
    return copy;
}

static inline cw_status step_on_device(cw_batch *batch, const batch_arrays *arrays,
                                       cw_error *problem) {
    cw_batch_job job = arrays->job;
    uint8_t *cells = copy_to_device(arrays->cells, arrays->cell_bytes);
    job.cells = cells + ((const uint8_t *)job.cells - arrays->cells);
    job.result = arrays->result == arrays->cells
                     ? cells
                     : copy_to_device(arrays->result, arrays->result_bytes);
    void *rules =
        job.rule_of_world ? copy_to_device(job.rule_of_world, job.count * sizeof(uint32_t)) : NULL;
    job.rule_of_world = rules;
    void *seed_offset = copy_to_device(&(uint64_t){UINT64_MAX / 3}, sizeof(uint64_t));
    job.noise_seed_offset = seed_offset;
    job.noise_seed -= UINT64_MAX / 3;
    job.on_device = true;
    job.stream = stream_of(card);
    cw_status status = cw_batch_step(batch, &job, problem);
    assert_ok(
        gpu_download(card, arrays->result, (uintptr_t)job.result, arrays->result_bytes, &error));
    if (job.result != cells)
        cw_cuda_free(0, job.result, job.stream);
    cw_cuda_free(0, cells, job.stream);
    cw_cuda_free(0, rules, job.stream);
    cw_cuda_free(0, seed_offset, job.stream);
    return status;
}

#endif
