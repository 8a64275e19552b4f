/* Cuts a job on the device into launches: by groups of worlds, and those by generations. */
#include <cellwarp/cuda.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "engine/batch/cuda/engine.h"

static const double LAUNCH_SECONDS = 0.025;
static const double MEMORY_BYTES_PER_SECOND = 500e9; /* of a modest card */
static const int64_t MAX_SCRATCH_BYTES = 256 << 20, VECTOR_BYTES = 16;

static uint64_t last_generation(const device_job *job) {
    return job->generations + (job->frames - 1) * job->every;
}

static double frame_seconds(const device_job *job) {
    double bytes = (double)batch_item_bytes(job->type) / (job->type == CW_CELL_BIT ? 8 : 1);
    return STRIP_ROWS * STRIP_CELLS * bytes / MEMORY_BYTES_PER_SECOND;
}

/* Of a strip, with its share of the frames. */
static double generation_seconds(const cuda_batch *batch, const device_job *job) {
    const double draws = (double)MAX(STRIP_CELLS >> job->flips.noise.width_log2, 1);
    return batch->plan.strip_seconds +
           (batch_has_flips(&job->flips) ? draws * batch->plan.draw_seconds : 0) +
           (job->frames > 1 ? frame_seconds(job) / (double)job->every : 0);
}

static uint64_t generations_per_launch(const cuda_batch *batch, const device_job *job) {
    const batch_plan *plan = &batch->plan;
    if (plan->halo_generations)
        return (uint64_t)plan->halo_generations;
    double seconds = generation_seconds(batch, job) * (double)plan->strips_to_fill;
    return (uint64_t)MAX(LAUNCH_SECONDS / seconds, 1);
}

/* Tiles read each other's cells, so none may be overwritten in the launch that reads them. */
static bool writes_later(const cuda_batch *batch, const device_job *job) {
    return batch->plan.halo_generations && job->cells == job->result;
}

/* Its first launch takes no generation. */
static bool packs_first(const cuda_batch *batch) {
    return batch->plan.method == BY_COUNTS;
}

int64_t cuda_batch_scratch_bytes(const cuda_batch *batch, const device_job *job) {
    uint64_t stride = generations_per_launch(batch, job), last = last_generation(job);
    if (packs_first(batch) && last)
        return 2 * batch->plan.packed_bytes;
    if (last <= stride && !writes_later(batch, job))
        return 0;
    bool alternates = batch->plan.halo_generations && last > 2 * stride;
    return batch->plan.packed_bytes * (alternates ? 2 : 1);
}

cw_status cuda_batch_check_memory(const cuda_batch *batch, double bytes, cw_error *error) {
    return memory_check("the batch", bytes + (double)batch->rule_bytes, "the GPU", UINT64_MAX,
                        batch->base.setup->max_memory, error);
}

static void *current_stream(cuda_batch *batch) {
    void *stream = gpu_swap_stream(batch->gpu, NULL);
    gpu_swap_stream(batch->gpu, stream);
    return stream;
}

void cuda_batch_free_scratch(cuda_batch *batch) {
    if (!batch->scratch)
        return;
    (void)gpu_follow_mark(batch->gpu, batch->scratch_used, NULL);
    cw_cuda_free(batch->base.setup->device_index, batch->scratch, current_stream(batch));
    batch->scratch = NULL;
    batch->scratch_bytes = 0;
}

static cw_status take_scratch(cuda_batch *batch, int64_t bytes, cw_error *error) {
    if (bytes <= batch->scratch_bytes)
        return gpu_follow_mark(batch->gpu, batch->scratch_used, error);
    TRY(cuda_batch_check_memory(batch, (double)bytes, error));
    cuda_batch_free_scratch(batch);
    TRY(cw_cuda_allocate(batch->base.setup->device_index, (size_t)bytes, current_stream(batch),
                         &batch->scratch, error));
    batch->scratch_bytes = bytes;
    return CW_OK;
}

static gpu_kernel *kernel_of(cuda_batch *batch, const device_job *job) {
    return &batch->kernels[job->type][batch_has_flips(&job->flips)];
}

static cw_status load_kernel(cuda_batch *batch, const device_job *job, cw_error *error) {
    gpu_kernel *kernel = kernel_of(batch, job);
    if (kernel->module)
        return CW_OK;
    char *source;
    TRY(batch_plan_source(&batch->plan, job->type, batch_has_flips(&job->flips), &source, error));
    cw_status status = gpu_load_kernel(batch->gpu, source, "step_batch", batch->plan.threads,
                                       batch->plan.shared_bytes, kernel, error);
    free(source);
    if (status != CW_OK)
        gpu_unload_kernel(batch->gpu, kernel);
    return status;
}

/* All that is the same in every launch of the job. */
static batch_launch describe(const cuda_batch *batch, const device_job *job) {
    const batch_setup *setup = batch->base.setup;
    int64_t size = batch_item_bytes(job->type), row = batch_row_items(job->type, setup->width);
    int64_t frame = row * setup->height * setup->depth;
    bool rows_are_vectors = row * size % VECTOR_BYTES == 0;
    batch_launch launch = {
        .tiling = batch->plan.tiling,
        .tiles_per_world = (unsigned)batch->plan.tiles_per_world,
        .rules = batch->rules,
        .rule_count = (unsigned)setup->rule_count,
        .bad = job->unchecked ? 0 : (uintptr_t)batch->bad.on_host,
        .result_row = row,
        .result_frame = frame,
        .result_world = frame * (int64_t)job->frames,
        .reads_vectors = rows_are_vectors && job->cells % (uint64_t)VECTOR_BYTES == 0,
        .writes_vectors = rows_are_vectors && job->result % (uint64_t)VECTOR_BYTES == 0,
        .flips = job->flips.noise,
        .seed_offset = job->seed_offset,
    };
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        int64_t stride = launch.strides[axis] = job->strides[axis];
        launch.reads_vectors &= axis == AXIS_ITEM ? stride == 1 : stride * size % VECTOR_BYTES == 0;
    }
    if (batch->plan.stack > 1) {
        launch.strides[AXIS_ROW] = launch.strides[AXIS_WORLD];
        launch.strides[AXIS_WORLD] *= batch->plan.stack;
        launch.result_row = launch.result_world;
        launch.result_world *= batch->plan.stack;
    }
    return launch;
}

/* Lets the device catch up now and then, so that a cancellation leaves little behind. */
static cw_status pace(cuda_batch *batch, const device_job *job, double seconds, double worlds_done,
                      cw_error *error) {
    batch->queued_seconds += seconds;
    if (batch->queued_seconds < 2 * LAUNCH_SECONDS || !job->progress || !job->progress->callback)
        return CW_OK;
    batch->queued_seconds = 0;
    if (!job->unchecked)
        TRY(gpu_wait(batch->gpu, error));
    return progress_report(job->progress, (double)job->first_world + worlds_done, error);
}

static cw_status queue_group(cuda_batch *batch, const device_job *job, int64_t first, int64_t count,
                             const void *scratch, cw_error *error) {
    const batch_plan *plan = &batch->plan;
    int64_t size = batch_item_bytes(job->type), stacks = ceil_div(count, plan->stack);
    int64_t tiles = stacks * plan->tiles_per_world;
    batch_launch launch = describe(batch, job);
    launch.tile_count = (unsigned)tiles;
    launch.world_count = count;
    launch.first_world = job->flips.first_world + (uint64_t)(job->first_world + first);
    launch.cells = job->cells + (uint64_t)(first * job->strides[AXIS_WORLD] * size);
    launch.result = job->result + (uint64_t)(first / plan->stack * launch.result_world * size);
    launch.first_rule = (unsigned)((job->first_world + first) % launch.rule_count);
    if (job->rule_of_world)
        launch.rule_of_world = job->rule_of_world + (uint64_t)first * sizeof(uint32_t);

    uint64_t stride = generations_per_launch(batch, job), last = last_generation(job);
    uint64_t other_half = plan->halo_generations ? (uint64_t)(stacks * plan->packed_bytes) : 0;
    for (uint64_t done = 0, written = 0, turn = 0; written < job->frames; turn++) {
        uint64_t generations = !turn && packs_first(batch) ? 0 : MIN(stride, last - done),
                 frames = 0;
        uint64_t until_frame = job->generations + written * job->every - done;
        if (until_frame <= generations && (turn || !writes_later(batch, job)))
            frames = (generations - until_frame) / job->every + 1;
        launch.generations = (int)generations;
        launch.frames = (int)frames;
        launch.until_frame = frames ? (int)until_frame : 0;
        launch.every = frames > 1 ? (int)job->every : 0;
        launch.first_generation = job->flips.first_generation + done;
        done += generations;
        written += frames;
        launch.packed_from = launch.packed_to;
        launch.packed_to = written < job->frames ? (uintptr_t)scratch + turn % 2 * other_half : 0;
        TRY(gpu_launch(batch->gpu, kernel_of(batch, job),
                       (int)ceil_div(tiles, plan->tiling.tiles_per_block), false, &launch, error));
        launch.result += frames * (uint64_t)(launch.result_frame * size);

        int64_t strips = MAX(tiles * plan->tiling.strips_per_tile, plan->strips_to_fill / 8);
        TRY(pace(batch, job, (double)strips * (double)generations * generation_seconds(batch, job),
                 (double)first + (double)count * (double)done / (double)MAX(last, 1), error));
    }
    return CW_OK;
}

static int64_t stacks_per_group(const cuda_batch *batch, const device_job *job, int64_t scratch) {
    const batch_plan *plan = &batch->plan;
    const int64_t all = ceil_div(job->count, plan->stack);
    double generations = (double)MIN(generations_per_launch(batch, job), last_generation(job));
    double seconds = (generations * generation_seconds(batch, job) + 2 * frame_seconds(job)) *
                     (double)(plan->tiles_per_world * plan->tiling.strips_per_tile);
    int64_t stacks = MIN((int64_t)(LAUNCH_SECONDS / seconds), all);
    stacks = MIN(stacks, MAX_LAUNCH_TILES / plan->stack / plan->tiles_per_world);
    if (scratch)
        stacks = MIN(stacks, MIN(job->scratch_limit, MAX_SCRATCH_BYTES) / scratch);
    /* Even groups, as a small last one would leave most of the device idle. */
    return ceil_div(all, ceil_div(all, MAX(stacks, 1)));
}

static cw_status queue_groups(cuda_batch *batch, const device_job *job, int64_t stacks,
                              const void *scratch, cw_error *error) {
    const int64_t group = stacks * batch->plan.stack;
    for (int64_t first = 0; first < job->count; first += group)
        TRY(queue_group(batch, job, first, MIN(group, job->count - first), scratch, error));
    return CW_OK;
}

/* A graph may be replayed at any time and on any stream, so it allocates scratch of its own. */
static cw_status capture_groups(cuda_batch *batch, const device_job *job, int64_t stacks,
                                int64_t bytes, cw_error *error) {
    const int device = batch->base.setup->device_index;
    void *scratch;
    TRY(cuda_batch_check_memory(batch, (double)bytes, error));
    TRY(cw_cuda_allocate(device, (size_t)bytes, current_stream(batch), &scratch, error));
    const cw_status status = queue_groups(batch, job, stacks, scratch, error);
    cw_cuda_free(device, scratch, current_stream(batch));
    return status;
}

cw_status cuda_batch_queue(cuda_batch *batch, const device_job *job, cw_error *error) {
    TRY(load_kernel(batch, job, error));
    int64_t scratch = cuda_batch_scratch_bytes(batch, job);
    int64_t stacks = stacks_per_group(batch, job, scratch);
    if (!scratch)
        return queue_groups(batch, job, stacks, NULL, error);
    if (job->is_captured)
        return capture_groups(batch, job, stacks, stacks * scratch, error);
    TRY(take_scratch(batch, stacks * scratch, error));
    cw_status status = queue_groups(batch, job, stacks, batch->scratch, error);
    cw_status marked = gpu_set_mark(batch->gpu, &batch->scratch_used, status ? NULL : error);
    return status ?: marked;
}
