/* A world's life: making, stepping and describing it. */
#include "world/world.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/sized.h"

cw_status world_create(const cw_world_options *options, const rule *rule, const topology *topology,
                       cw_world **created, cw_error *error) {
    cw_world *world = calloc(1, sizeof *world);
    if (!world)
        return FAIL_MEMORY(error);
    world->options = *options;
    world->options.rule = NULL;
    world->options.regions = NULL;
    world->progress = (progress){.callback = options->progress, .user = options->progress_user};
    cw_status status = pool_create(options->threads, &world->pool, error);
    world->setup = (dense_setup){
        .rule = *rule,
        .topology = *topology,
        .noise = options->noise,
        .noise_seed = options->noise_seed,
        .pool = world->pool,
        .max_memory = options->max_memory,
        .device_index = options->device_index,
    };
    status = status ?: world_take_regions(world, options->regions, options->region_count, error);
    status = status ?: cpu_choose_isa(&world->setup.isa, error) ?: world_start_grid(world, error);
    if (status == CW_OK)
        *created = world;
    else
        cw_world_free(world);
    return status;
}

cw_status cw_world_create(const cw_world_options *given, cw_world **world, cw_error *error) {
    *world = NULL;
    cw_world_options options;
    rule rule;
    topology topology;
    bool blames_file;
    TRY(world_read_options(given, &options, error));
    TRY(world_settle_rule(&options, NULL, &rule, &topology, &blames_file, error));
    return world_create(&options, &rule, &topology, world, error);
}

void cw_world_free(cw_world *world) {
    if (!world)
        return;
    dense_destroy(world->grid);
    pool_destroy(world->pool);
    free(world->regions);
    free(world);
}

cw_status cw_world_step(cw_world *world, uint64_t generations, cw_error *error) {
    if (generations > UINT64_MAX - world->grid->generation)
        return FAIL(error, CW_ERROR_ARGUMENT, "a dense world counts at most 2^64 - 1 generations");
    TRY(world_reconsider_device(world, generations, error));
    double start = clock_seconds();
    cw_status status = dense_step(world->grid, generations, &world->progress, error);
    world->step_seconds += clock_seconds() - start;
    return status;
}

void cw_world_info_init(cw_world_info *info, size_t struct_size) {
    sized_init(info, struct_size, &(cw_world_info){0}, sizeof *info);
}

void cw_world_describe(cw_world *world, cw_world_info *info) {
    char suffix[TOPOLOGY_NAME_SIZE];
    topology_name(&world->setup.topology, suffix);
    snprintf(world->rule_text, sizeof world->rule_text, "%s%s", world->setup.rule.name, suffix);
    snprintf(world->generation_text, sizeof world->generation_text, "%" PRIu64,
             world->grid->generation);
    snprintf(world->device_text, sizeof world->device_text, "cuda:%d", world->setup.device_index);
    cw_world_info ours = {
        .struct_size = sizeof ours,
        .rule = world->rule_text,
        .states = world->setup.rule.states,
        .dimensions = rule_dimensions(&world->setup.rule),
        .bounded = true,
        .extent = world->grid->extent,
        .generation = world->grid->generation,
        .generation_text = world->generation_text,
        .engine = world->grid->backend == &dense_reference ? "reference" : "dense",
        .device = world->on_gpu ? world->device_text : "cpu",
        .step_seconds = world->step_seconds,
    };
    sized_copy(info, &ours);
}
