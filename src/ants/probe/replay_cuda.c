/* Replays on the GPU, queued behind the slice. Only the records of finished jobs come back. */
#include "ants/probe/replay.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/text.h"
#include "gpu/gpu.h"

extern const char ants_lattice_cuh[], ants_slot_cuh[], ants_probe_sums_cuh[],
    ants_probe_replay_cuh[], ants_probe_replay_cu[];

typedef struct cuda_replayer {
    replayer base;
    gpu_kernel replay, forget;
    gpu_address memory;
    replay_launch launch;
} cuda_replayer;

cw_status replay_kernel_source(char **finished, cw_error *error) {
    text source = {0};
    text_append(&source, "%s%s%s%s%s", ants_lattice_cuh, ants_slot_cuh, ants_probe_sums_cuh,
                ants_probe_replay_cuh, ants_probe_replay_cu);
    return text_finish(&source, finished, error);
}

static cw_status load_kernels(cuda_replayer *self, gpu *gpu, cw_error *error) {
    char *source;
    TRY(replay_kernel_source(&source, error));
    cw_status status =
        gpu_load_kernel(gpu, source, "replay_slots", BATCH_STRIDES, 0, &self->replay, error);
    free(source);
    return status
               ?: gpu_find_kernel(gpu, &self->replay, "forget_boards", BATCH_STRIDES, 0,
                                  &self->forget, error);
}

static cw_status create(replayer *base, cw_error *error) {
    cuda_replayer *self = (cuda_replayer *)base;
    const walkers *walkers = base->walkers;
    TRY(load_kernels(self, walkers->gpu, error));
    const size_t slots = (size_t)walkers->slot_count, tables = replayer_visited_bytes(base);
    const size_t records = tables + sizeof base->tables;
    const size_t tasks = records + slots * sizeof(slot_record);
    const size_t spent = tasks + slots * sizeof(replay_task);
    TRY(gpu_allocate(walkers->gpu, spent + slots * sizeof(spent_board), &self->memory, error));
    self->launch = (replay_launch){.visited = self->memory,
                                   .tables = self->memory + tables,
                                   .records = self->memory + records,
                                   .tasks = self->memory + tasks,
                                   .spent = self->memory + spent,
                                   .logs = walkers->device_logs,
                                   .directories = walkers->device_directories,
                                   .slot_count = walkers->slot_count,
                                   .grid = walkers->grid,
                                   .tiles_across = walkers->tiles_across};
    return gpu_upload(walkers->gpu, self->launch.tables, base->tables, sizeof base->tables, error);
}

static void destroy(replayer *base) {
    cuda_replayer *self = (cuda_replayer *)base;
    gpu_wait(base->walkers->gpu, NULL);
    gpu_release(base->walkers->gpu, self->memory);
    gpu_unload_kernel(base->walkers->gpu, &self->replay);
}

static cw_status replay(replayer *base, const replay_task *tasks, int count, cw_error *error) {
    cuda_replayer *self = (cuda_replayer *)base;
    gpu *gpu = base->walkers->gpu;
    TRY(gpu_upload(gpu, self->launch.tasks, tasks, (size_t)count * sizeof *tasks, error));
    return gpu_launch(gpu, &self->replay, count, false, &self->launch, error);
}

static cw_status forget_spent(replayer *base, cw_error *error) {
    cuda_replayer *self = (cuda_replayer *)base;
    const walkers *walkers = base->walkers;
    TRY(gpu_upload(walkers->gpu, self->launch.spent, walkers->spent,
                   (size_t)walkers->spent_count * sizeof(spent_board), error));
    return gpu_launch(walkers->gpu, &self->forget, walkers->spent_count, false, &self->launch,
                      error);
}

static cw_status fetch_records(replayer *base, int first, int count, cw_error *error) {
    const cuda_replayer *self = (cuda_replayer *)base;
    return gpu_download(base->walkers->gpu, base->records + first,
                        self->launch.records + (size_t)first * sizeof(slot_record),
                        (size_t)count * sizeof(slot_record), error);
}

const replayer_backend replayer_cuda = {
    sizeof(cuda_replayer), create, destroy, replay, forget_spent, fetch_records,
};
