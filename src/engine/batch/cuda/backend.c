/* The CUDA back end for batches: its life, and jobs on the caller's device memory. */
#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "engine/batch/cuda/engine.h"

static cw_status upload(cuda_batch *batch, const uint32_t *words, size_t count, cw_error *error) {
    batch->rule_bytes = count * sizeof *words;
    TRY(cuda_batch_check_memory(batch, 0, error));
    TRY(gpu_allocate(batch->gpu, batch->rule_bytes, &batch->rules, error));
    return gpu_upload(batch->gpu, batch->rules, words, batch->rule_bytes, error);
}

static cw_status upload_rules(cuda_batch *batch, cw_error *error) {
    const batch_setup *setup = batch->base.setup;
    size_t words = batch->plan.method == BY_TABLE ? TABLE_WORDS : 1;
    uint32_t *all = calloc(setup->rule_count * words, sizeof *all);
    if (!all)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < setup->rule_count; i++) {
        const life_rule *rule = life_of(setup->rules[i]);
        for (size_t k = 0; k < words; k++)
            all[i * words + k] = batch->plan.method == BY_TABLE
                                     ? (uint32_t)(rule->table[k / 2] >> k % 2 * 32)
                                     : rule->birth | rule->survival << SURVIVAL_SHIFT;
    }
    cw_status status = upload(batch, all, setup->rule_count * words, error);
    free(all);
    return status;
}

static cw_status set_up(batch_engine *engine, cw_error *error) {
    cuda_batch *batch = (cuda_batch *)engine;
    TRY(gpu_open(engine->setup->device_index, &batch->gpu, error));
    TRY(batch_plan_make(engine->setup, gpu_limits_of(batch->gpu), &batch->plan, error));
    TRY(gpu_staging_create(batch->gpu, sizeof(bad_numbers), &batch->bad, error));
    if (batch->plan.method >= BY_FORMS)
        return upload(batch, batch->plan.tables.words, batch->plan.tables.word_count, error);
    return batch->plan.method >= BY_MASKS ? upload_rules(batch, error) : CW_OK;
}

static cw_status create(batch_engine *engine, cw_error *error) {
    const int mode = gpu_swap_capture_mode(GPU_CAPTURE_RELAXED);
    const cw_status status = set_up(engine, error);
    gpu_swap_capture_mode(mode);
    return status;
}

static void destroy(batch_engine *engine) {
    cuda_batch *batch = (cuda_batch *)engine;
    if (!batch->gpu)
        return;
    /* The caller's streams may be gone by now, but not their work. */
    if (batch->left_work_queued)
        gpu_wait_for_all(batch->gpu);
    cuda_batch_free_scratch(batch);
    (void)gpu_wait(batch->gpu, NULL);
    cuda_batch_free_staging(batch);
    gpu_free_mark(batch->gpu, batch->scratch_used);
    gpu_staging_free(batch->gpu, &batch->bad);
    gpu_release(batch->gpu, batch->rules);
    for (int type = 0; type < CELL_TYPES; type++)
        for (int noisy = 0; noisy < 2; noisy++)
            gpu_unload_kernel(batch->gpu, &batch->kernels[type][noisy]);
    batch_plan_free(&batch->plan);
    gpu_close(batch->gpu);
}

/* The array has items of `size` bytes, from index `lowest` to `highest`. */
static cw_status check_array(cuda_batch *batch, const char *name, gpu_address address, int64_t size,
                             int64_t lowest, int64_t highest, cw_error *error) {
    if (!gpu_holds(batch->gpu, address + (uint64_t)(lowest * size)) ||
        !gpu_holds(batch->gpu, address + (uint64_t)((highest + 1) * size - 1)))
        return FAIL(error, CW_ERROR_ARGUMENT, "`%s` does not lie in the memory of device cuda:%d",
                    name, batch->base.setup->device_index);
    return CW_OK;
}

static cw_status check_arrays(cuda_batch *batch, const device_job *job, cw_error *error) {
    const batch_setup *setup = batch->base.setup;
    const int64_t lengths[AXIS_COUNT] = {job->count, setup->depth, setup->height,
                                         batch_row_items(job->type, setup->width)};
    int64_t size = batch_item_bytes(job->type), lowest = 0, highest = 0;
    int64_t results = (int64_t)job->frames;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        int64_t span = (lengths[axis] - 1) * job->strides[axis];
        lowest += MIN(span, 0);
        highest += MAX(span, 0);
        results *= lengths[axis];
    }
    TRY(check_array(batch, "cells", job->cells, size, lowest, highest, error));
    TRY(check_array(batch, "result", job->result, size, 0, results - 1, error));
    if (job->rule_of_world)
        TRY(check_array(batch, "rule_of_world", job->rule_of_world, sizeof(uint32_t), 0,
                        job->count - 1, error));
    if (job->seed_offset)
        TRY(check_array(batch, "noise_seed_offset", job->seed_offset, sizeof(uint64_t), 0, 0,
                        error));
    return CW_OK;
}

static cw_status step_on_device(cuda_batch *batch, const cw_batch_job *given, progress *progress,
                                cw_error *error) {
    const batch_setup *setup = batch->base.setup;
    device_job job = {
        .cells = (uintptr_t)given->cells,
        .result = (uintptr_t)given->result,
        .rule_of_world = (uintptr_t)given->rule_of_world,
        .type = given->type,
        .strides = given->strides,
        .count = (int64_t)given->count,
        .generations = given->generations,
        .frames = given->frames,
        .every = given->every,
        .flips = batch_flips_of(setup, given),
        .seed_offset = (uintptr_t)given->noise_seed_offset,
        .unchecked = given->unchecked,
        .scratch_limit = INT64_MAX,
        .progress = progress,
    };
    TRY(check_arrays(batch, &job, error));
    void *own_stream = gpu_swap_stream(batch->gpu, given->stream);
    job.is_captured = gpu_is_capturing(batch->gpu);
    gpu_swap_stream(batch->gpu, own_stream);
    if (job.is_captured && !job.unchecked)
        return FAIL(
            error, CW_ERROR_ARGUMENT,
            "a CUDA graph cannot wait for the check of the cells, so it needs an unchecked job");
    if (setup->max_memory)
        job.scratch_limit = (int64_t)MIN(setup->max_memory - batch->rule_bytes, INT64_MAX);
    if (setup->max_memory && !job.is_captured)
        cuda_batch_free_staging(batch);
    gpu_swap_stream(batch->gpu, given->stream);
    const int mode = gpu_swap_capture_mode(GPU_CAPTURE_RELAXED);
    cw_status status = cuda_batch_queue(batch, &job, error);
    gpu_swap_capture_mode(mode);
    cw_status waited = job.unchecked ? CW_OK : gpu_wait(batch->gpu, status ? NULL : error);
    gpu_swap_stream(batch->gpu, own_stream);
    batch->left_work_queued |= job.unchecked;
    TRY(status ?: waited);

    const volatile bad_numbers *bad = batch->bad.on_host;
    if (bad->rule)
        return FAIL(error, CW_ERROR_INPUT,
                    "a world has a rule that is not in the batch, whose rules are 0 to %zu",
                    setup->rule_count - 1);
    if (bad->state)
        return FAIL(error, CW_ERROR_INPUT,
                    "a cell holds a number that is no state of the rule, whose states are 0 to %d",
                    batch->plan.states - 1);
    return CW_OK;
}

static cw_status step(batch_engine *engine, const cw_batch_job *job, progress *progress,
                      cw_error *error) {
    cuda_batch *batch = (cuda_batch *)engine;
    *(bad_numbers *)batch->bad.on_host = (bad_numbers){0};
    batch->queued_seconds = 0;
    return job->on_device ? step_on_device(batch, job, progress, error)
                          : cuda_batch_step_host(batch, job, progress, error);
}

const batch_backend batch_cuda = {sizeof(cuda_batch), create, destroy, step};
