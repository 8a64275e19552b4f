/* Decides where a world runs. CW_DEVICE_AUTO compares rough times to finish, and does not touch the
 * CUDA driver, which is slow to start, unless the GPU could win. */
#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "dense/cells.h"
#include "world/world.h"

static const double CUDA_START_SECONDS = 0.5;
/* A modest desktop card's, so that the GPU is chosen only where it clearly pays. */
static const double CUDA_UPDATES_PER_SECOND = 5e12;
static const double CUDA_SECONDS_PER_GENERATION = 0.2e-6;
static const double CPU_UPDATES_PER_THREAD_SECOND[CPU_ISA_COUNT] = {5e10, 1.2e11, 2e11};
static const double CPU_MIN_CELLS_PER_THREAD = 1 << 20;
static const double CELLS_MOVED_PER_SECOND = 1e10;

static double cell_count(const cw_world *world) {
    return (double)world->setup.topology.width * (double)world->setup.topology.height;
}

static bool cuda_would_win(const cw_world *world, uint64_t generations, double cells_to_move) {
    double cells = cell_count(world);
    double threads = MAX(1, MIN(pool_threads(world->pool), cells / CPU_MIN_CELLS_PER_THREAD));
    double on_cpu = cells / (threads * CPU_UPDATES_PER_THREAD_SECOND[world->setup.isa]);
    double on_gpu = cells / CUDA_UPDATES_PER_SECOND + CUDA_SECONDS_PER_GENERATION;
    return (double)generations * (on_cpu - on_gpu) >
           CUDA_START_SECONDS + cells_to_move / CELLS_MOVED_PER_SECOND;
}

static bool try_cuda(cw_world *world, dense_grid **grid) {
    if (!world->cuda_failed)
        world->cuda_failed = dense_create(&dense_cuda, &world->setup, grid, NULL) != CW_OK;
    return !world->cuda_failed;
}

cw_status world_start_grid(cw_world *world, cw_error *error) {
    const cw_world_options *options = &world->options;
    if (options->engine == CW_ENGINE_REFERENCE)
        return dense_create(&dense_reference, &world->setup, &world->grid, error);
    if (options->device == CW_DEVICE_CUDA)
        return dense_create(&dense_cuda, &world->setup, &world->grid, error);
    bool free_to_choose = options->device == CW_DEVICE_AUTO;
    if (free_to_choose && cuda_would_win(world, options->planned_generations, 0) &&
        try_cuda(world, &world->grid))
        return CW_OK;
    cw_status status = dense_create(&dense_cpu, &world->setup, &world->grid, error);
    if (status == CW_ERROR_MEMORY && free_to_choose && try_cuda(world, &world->grid))
        return CW_OK;
    return status;
}

cw_status world_reconsider_device(cw_world *world, uint64_t generations, cw_error *error) {
    dense_grid *on_gpu;
    if (world->options.device != CW_DEVICE_AUTO || world->grid->backend != &dense_cpu ||
        !cuda_would_win(world, generations, cell_count(world)) || !try_cuda(world, &on_gpu))
        return CW_OK;
    cw_status status = dense_copy(on_gpu, world->grid, &world->progress, error);
    dense_destroy(status == CW_OK ? world->grid : on_gpu);
    if (status == CW_OK)
        world->grid = on_gpu;
    return status;
}
