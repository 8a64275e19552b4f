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
static const double CUDA_SECONDS_PER_PASS = 3e-6;
/* What else takes time, in updates of a Life cell. */
static const double UPDATES_PER_FLIP = 1000, UPDATES_PER_TRIP_TO_MEMORY = 3;
static const double CELLS_MOVED_PER_SECOND = 1e10;

static double cell_count(const cw_world *world) {
    cw_box extent = topology_extent(&world->setup.topology);
    return (double)extent.width * (double)extent.height * (double)extent.depth;
}

/* The time of a cell update on each device, with Life's as 1. */
typedef struct effort {
    double cpu, cuda;
} effort;

static effort effort_of_rule(const rule *rule) {
    effort effort = rule_is_life(rule)                       ? (struct effort){1, 1}
                    : rule->neighbourhood == NEIGHBOURS_CUBE ? (struct effort){8, 8}
                    : rule->totalistic                       ? (struct effort){2, 1.5}
                                                             : (struct effort){20, 8};
    double more_planes = rule_planes(rule) - 1;
    effort.cpu += 2 * more_planes;
    effort.cuda += 2 * more_planes;
    return effort;
}

static effort effort_of_world(const dense_setup *setup) {
    effort most = effort_of_rule(&setup->rule);
    double noise = setup->noise;
    for (int i = 0; i < setup->region_count; i++) {
        effort region = effort_of_rule(&setup->regions[i].rule);
        most = (effort){MAX(most.cpu, region.cpu), MAX(most.cuda, region.cuda)};
        noise = MAX(noise, setup->regions[i].noise);
    }
    most.cpu += noise * UPDATES_PER_FLIP;
    most.cuda += noise * UPDATES_PER_FLIP;
    if (topology_is_twisted(&setup->topology)) {
        most.cpu += UPDATES_PER_TRIP_TO_MEMORY;
        most.cuda += UPDATES_PER_TRIP_TO_MEMORY;
    }
    return most;
}

static bool cuda_would_win(const cw_world *world, uint64_t generations, double cells_to_move) {
    double cells = cell_count(world);
    effort effort = effort_of_world(&world->setup);
    double threads = MAX(1, MIN(pool_threads(world->pool), cells / CPU_MIN_CELLS_PER_THREAD));
    double on_cpu =
        cells * effort.cpu / (threads * CPU_UPDATES_PER_THREAD_SECOND[world->setup.isa]);
    const topology *topology = &world->setup.topology;
    bool pass_per_generation = topology->depth || topology_is_twisted(topology);
    double on_gpu = cells * effort.cuda / CUDA_UPDATES_PER_SECOND +
                    (pass_per_generation ? CUDA_SECONDS_PER_PASS : CUDA_SECONDS_PER_GENERATION);
    return (double)generations * (on_cpu - on_gpu) >
           CUDA_START_SECONDS +
               cells_to_move * rule_planes(&world->setup.rule) / CELLS_MOVED_PER_SECOND;
}

static bool try_cuda(cw_world *world, dense_grid **grid) {
    if (!world->cuda_failed)
        world->cuda_failed = dense_create(&dense_cuda, &world->setup, grid, NULL) != CW_OK;
    return !world->cuda_failed;
}

static cw_status choose_grid(cw_world *world, cw_error *error) {
    world->on_gpu = cuda_would_win(world, world->options.planned_generations, 0) &&
                    try_cuda(world, &world->grid);
    if (world->on_gpu)
        return CW_OK;
    cw_status status = dense_create(&dense_cpu, &world->setup, &world->grid, error);
    world->on_gpu = status == CW_ERROR_MEMORY && try_cuda(world, &world->grid);
    return world->on_gpu ? CW_OK : status;
}

cw_status world_start_grid(cw_world *world, cw_error *error) {
    const cw_world_options *options = &world->options;
    if (options->engine == CW_ENGINE_REFERENCE)
        return dense_create(&dense_reference, &world->setup, &world->grid, error);
    if (options->device == CW_DEVICE_AUTO)
        return choose_grid(world, error);
    world->on_gpu = options->device == CW_DEVICE_CUDA;
    return dense_create(world->on_gpu ? &dense_cuda : &dense_cpu, &world->setup, &world->grid,
                        error);
}

cw_status world_reconsider_device(cw_world *world, uint64_t generations, cw_error *error) {
    dense_grid *moved;
    if (world->options.device != CW_DEVICE_AUTO || world->options.engine == CW_ENGINE_REFERENCE ||
        world->on_gpu || !cuda_would_win(world, generations, cell_count(world)) ||
        !try_cuda(world, &moved))
        return CW_OK;
    cw_status status = dense_copy(moved, world->grid, &world->progress, error);
    world->on_gpu = status == CW_OK;
    dense_destroy(world->on_gpu ? world->grid : moved);
    if (world->on_gpu)
        world->grid = moved;
    return status;
}
