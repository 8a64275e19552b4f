/* Jobs on the host's arrays. They go through two pinned staging buffers in turn, so the host fills
 * and empties one while the device works on the other. */
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "engine/batch/cuda/engine.h"

static const int64_t STAGING_BYTES = 32 << 20, TASK_BYTES = 512 << 10, ALIGNMENT = 16;

/* Some worlds with all their frames, or some frames of one world. */
typedef struct piece {
    int64_t first_world, worlds, first_frame, frames;
} piece;

/* A staging buffer holds results, then cells, then rules. */
typedef struct transfer {
    cuda_batch *batch;
    const cw_batch_job *job;
    int64_t world_bytes, packed_strides[AXIS_COUNT];
    int64_t worlds, frames; /* of a full piece */
    int64_t cells_offset, rules_offset;
    device_job on_device;
} transfer;

typedef struct copying {
    const transfer *transfer;
    char *to;
    const char *from;
    int64_t count, per_task; /* bytes or rows */
} copying;

static cw_status copy_bytes(void *context, int64_t task, int worker, cw_error *error) {
    (void)worker, (void)error;
    const copying *copy = context;
    int64_t first = task * copy->per_task;
    memcpy(copy->to + first, copy->from + first, (size_t)MIN(copy->per_task, copy->count - first));
    return CW_OK;
}

static cw_status gather_rows(void *context, int64_t task, int worker, cw_error *error) {
    (void)worker, (void)error;
    const copying *copy = context;
    const batch_setup *setup = copy->transfer->batch->base.setup;
    const int64_t *strides = copy->transfer->job->strides;
    int64_t size = batch_item_bytes(copy->transfer->job->type);
    int64_t items = copy->transfer->packed_strides[AXIS_ROW], first = task * copy->per_task;
    for (int64_t row = first; row < MIN(first + copy->per_task, copy->count); row++) {
        int64_t layer = row / setup->height;
        const char *from = copy->from + size * (layer / setup->depth * strides[AXIS_WORLD] +
                                                layer % setup->depth * strides[AXIS_LAYER] +
                                                row % setup->height * strides[AXIS_ROW]);
        char *to = copy->to + row * items * size;
        if (strides[AXIS_ITEM] == 1)
            memcpy(to, from, (size_t)(items * size));
        else
            for (int64_t i = 0; i < items; i++)
                memcpy(to + i * size, from + i * strides[AXIS_ITEM] * size, (size_t)size);
    }
    return CW_OK;
}

static cw_status share_out(pool_task task, copying copy, cw_error *error) {
    pool_job job = {.task = task, .context = &copy, .count = ceil_div(copy.count, copy.per_task)};
    return pool_run(copy.transfer->batch->base.setup->pool, &job, error);
}

static cw_status copy_packed(const transfer *transfer, void *to, const void *from, int64_t worlds,
                             cw_error *error) {
    return share_out(copy_bytes,
                     (copying){transfer, to, from, worlds * transfer->world_bytes, TASK_BYTES},
                     error);
}

static char *result_of(const transfer *transfer, const piece *piece) {
    int64_t frame = piece->first_world * (int64_t)transfer->job->frames + piece->first_frame;
    return (char *)transfer->job->result + frame * transfer->world_bytes;
}

static cw_status fill(const transfer *transfer, const piece *piece, char *to, cw_error *error) {
    const cw_batch_job *job = transfer->job;
    if (piece->first_frame)
        return copy_packed(transfer, to, result_of(transfer, piece) - transfer->world_bytes, 1,
                           error);
    int64_t size = batch_item_bytes(job->type);
    const char *from =
        (const char *)job->cells + piece->first_world * job->strides[AXIS_WORLD] * size;
    if (memcmp(job->strides, transfer->packed_strides, sizeof transfer->packed_strides) == 0)
        return copy_packed(transfer, to, from, piece->worlds, error);
    int64_t row_bytes = transfer->packed_strides[AXIS_ROW] * size;
    int64_t rows = piece->worlds * transfer->world_bytes / row_bytes;
    return share_out(gather_rows,
                     (copying){transfer, to, from, rows, ceil_div(TASK_BYTES, row_bytes)}, error);
}

static cw_status send(const transfer *transfer, const piece *piece, gpu_staging *buffer,
                      cw_error *error) {
    const cw_batch_job *job = transfer->job;
    gpu *gpu = transfer->batch->gpu;
    char *pinned = buffer->on_host;
    device_job part = transfer->on_device;
    part.result = buffer->on_device;
    part.cells = buffer->on_device + (uint64_t)transfer->cells_offset;
    part.first_world = piece->first_world;
    part.count = piece->worlds;
    part.generations = piece->first_frame ? job->every : job->generations;
    part.frames = (uint64_t)piece->frames;
    if (piece->first_frame)
        part.flips.first_generation +=
            job->generations + (uint64_t)(piece->first_frame - 1) * job->every;

    TRY(fill(transfer, piece, pinned + transfer->cells_offset, error));
    size_t bytes = (size_t)(piece->worlds * transfer->world_bytes);
    TRY(gpu_staging_upload(gpu, buffer, (size_t)transfer->cells_offset, bytes, error));
    if (job->rule_of_world) {
        size_t rule_bytes = (size_t)piece->worlds * sizeof(uint32_t);
        memcpy(pinned + transfer->rules_offset, job->rule_of_world + piece->first_world,
               rule_bytes);
        TRY(gpu_staging_upload(gpu, buffer, (size_t)transfer->rules_offset, rule_bytes, error));
        part.rule_of_world = buffer->on_device + (uint64_t)transfer->rules_offset;
    }
    TRY(cuda_batch_queue(transfer->batch, &part, error));
    return gpu_staging_download(gpu, buffer, bytes * part.frames, error);
}

/* Empties the piece. Accepts an empty one. */
static cw_status receive(const transfer *transfer, piece *piece, gpu_staging *buffer,
                         cw_error *error) {
    if (!piece->worlds)
        return CW_OK;
    cuda_batch *batch = transfer->batch;
    TRY(gpu_staging_wait(batch->gpu, buffer, error));
    /* The bad number is in this piece or the next, and neither is overwritten yet. */
    if (((volatile bad_numbers *)batch->bad.on_host)->state)
        for (uint64_t world = (uint64_t)piece->first_world; world < transfer->job->count; world++)
            TRY(batch_read_world(batch->base.setup, transfer->job, world, NULL, error));
    TRY(copy_packed(transfer, result_of(transfer, piece), buffer->on_host,
                    piece->worlds * piece->frames, error));
    bool whole = piece->first_frame + piece->frames == (int64_t)transfer->job->frames;
    int64_t done = piece->first_world + (whole ? piece->worlds : 0);
    piece->worlds = 0;
    return progress_report(transfer->on_device.progress, (double)done, error);
}

void cuda_batch_free_staging(cuda_batch *batch) {
    for (int i = 0; i < STAGING_BUFFERS; i++)
        gpu_staging_free(batch->gpu, &batch->buffers[i]);
}

/* Chooses the size of a piece, and readies buffers for it. */
static cw_status prepare(transfer *transfer, cw_error *error) {
    cuda_batch *batch = transfer->batch;
    const int64_t copies = 2 * (int64_t)STAGING_BUFFERS, padding = 2 * ALIGNMENT;
    const int64_t world = transfer->world_bytes, rule = sizeof(uint32_t);
    /* A piece never needs more scratch for a world than the whole job would. */
    int64_t scratch = cuda_batch_scratch_bytes(batch, &transfer->on_device);
    int64_t least = 2 * world + rule + padding;
    TRY(cuda_batch_check_memory(batch, (double)(copies * least + scratch), error));
    uint64_t cap = batch->base.setup->max_memory;
    int64_t budget = cap ? (int64_t)MIN(cap - batch->rule_bytes, INT64_MAX) : INT64_MAX;
    int64_t room = MIN((budget - scratch) / copies, MAX(STAGING_BYTES, least)) - padding;

    transfer->frames = MIN((int64_t)transfer->job->frames, (room - rule) / world - 1);
    transfer->worlds = 1;
    if (transfer->frames == (int64_t)transfer->job->frames)
        transfer->worlds =
            MIN((int64_t)transfer->job->count, room / ((transfer->frames + 1) * world + rule));
    transfer->cells_offset = round_up(transfer->worlds * transfer->frames * world, ALIGNMENT);
    transfer->rules_offset = round_up(transfer->cells_offset + transfer->worlds * world, ALIGNMENT);
    size_t bytes = (size_t)(transfer->rules_offset + transfer->worlds * rule);
    transfer->on_device.scratch_limit = budget - copies * (int64_t)bytes;

    if (batch->scratch_bytes > transfer->on_device.scratch_limit)
        cuda_batch_free_scratch(batch);
    size_t held = batch->buffers[STAGING_BUFFERS - 1].bytes;
    if (cap ? held == bytes : held >= bytes)
        return CW_OK;
    cuda_batch_free_staging(batch);
    for (int i = 0; i < STAGING_BUFFERS; i++)
        TRY(gpu_staging_create(batch->gpu, bytes, &batch->buffers[i], error));
    return CW_OK;
}

static cw_status step_pieces(const transfer *transfer, cw_error *error) {
    gpu_staging *buffers = transfer->batch->buffers;
    int64_t count = (int64_t)transfer->job->count, frames = (int64_t)transfer->job->frames;
    piece pieces[STAGING_BUFFERS] = {0};
    int turn = 0;
    for (int64_t world = 0; world < count; world += transfer->worlds) {
        for (int64_t frame = 0; frame < frames; frame += transfer->frames, turn = !turn) {
            /* Later frames start from the last one before them. */
            if (frame)
                TRY(receive(transfer, &pieces[!turn], &buffers[!turn], error));
            pieces[turn] = (piece){world, MIN(transfer->worlds, count - world), frame,
                                   MIN(transfer->frames, frames - frame)};
            TRY(send(transfer, &pieces[turn], &buffers[turn], error));
            TRY(receive(transfer, &pieces[!turn], &buffers[!turn], error));
        }
    }
    return receive(transfer, &pieces[!turn], &buffers[!turn], error);
}

cw_status cuda_batch_step_host(cuda_batch *batch, const cw_batch_job *job, progress *progress,
                               cw_error *error) {
    const batch_setup *setup = batch->base.setup;
    int64_t row = batch_row_items(job->type, setup->width), layer = row * setup->height;
    transfer transfer = {
        .batch = batch,
        .job = job,
        .world_bytes = batch_world_bytes(setup, job->type),
        .packed_strides = {layer * setup->depth, layer, row, 1},
        .on_device = {.result = 1, /* which is apart from the cells */
                      .type = job->type,
                      .generations = job->generations,
                      .frames = job->frames,
                      .every = job->every,
                      .flips = batch_flips_of(setup, job),
                      .progress = progress},
    };
    transfer.on_device.strides = transfer.packed_strides;
    TRY(prepare(&transfer, error));
    cw_status status = step_pieces(&transfer, error);
    if (status != CW_OK) {
        (void)gpu_wait(batch->gpu, NULL);
        for (int i = 0; i < STAGING_BUFFERS; i++)
            (void)gpu_staging_wait(batch->gpu, &batch->buffers[i], NULL);
    }
    return status;
}
