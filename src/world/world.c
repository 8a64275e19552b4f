/* A world's life: making, stepping and describing it. */
#include "world/world.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/sized.h"
#include "engine/registry.h"

enum {
    MAX_STEP_DIGITS = 1000
};

cw_status world_spell_numbers(const mp_int *const *numbers, int count, char **text,
                              cw_error *error) {
    size_t size = 1;
    for (int i = 0; i < count; i++)
        size += (size_t)mp_count_bits(numbers[i]) / 3 + sizeof "-0, ";
    char *spelt = malloc(size), *end = spelt;
    mp_err result = spelt ? MP_OKAY : MP_MEM;
    for (int i = 0; i < count && result == MP_OKAY; i++) {
        end = stpcpy(i ? strchr(end, '\0') : end, i ? ", " : "");
        result = mp_to_radix(numbers[i], end, size - (size_t)(end - spelt), NULL, 10);
    }
    free(result == MP_OKAY ? *text : spelt);
    if (result == MP_OKAY)
        *text = spelt;
    return big_check(result, error);
}

static cw_status note_generation(cw_world *world, cw_error *error) {
    world->selector.universe->generation = mp_get_mag_u64(&world->generation);
    return world_spell_numbers((const mp_int *[]){&world->generation}, 1, &world->generation_text,
                               error);
}

cw_status world_count_generations(cw_world *world, const mp_int *taken, cw_error *error) {
    return big_check(mp_add(&world->generation, taken, &world->generation), error)
               ?: note_generation(world, error);
}

cw_status world_give_engine(cw_world *world, const cw_world_options *options,
                            const engine *preferred, cw_error *error) {
    engine_setup *setup = &world->setup;
    char suffix[TOPOLOGY_NAME_SIZE], *name;
    topology_name(&setup->topology, suffix);
    if (setup->rule->dimensions == 1 && !setup_is_bounded(setup))
        *suffix = '\0'; /* the line is that strip anyway */
    if (asprintf(&name, "%s%s", setup->rule->name, suffix) < 0)
        return FAIL_MEMORY(error);
    world->rule_text = name;
    world->options = (cw_world_options){.struct_size = sizeof *options,
                                        .engine = options->engine,
                                        .device = options->device,
                                        .device_index = options->device_index,
                                        .threads = options->threads,
                                        .max_memory = options->max_memory,
                                        .progress = options->progress,
                                        .progress_user = options->progress_user};
    setup->max_memory = options->max_memory;
    setup->device_index = options->device_index;
    TRY(pool_create(options->threads, &setup->pool, error) ?: cpu_choose_isa(&setup->isa, error));
    TRY(selector_start(&world->selector, setup, options, preferred, &world->progress, error));
    TRY(big_check(mp_init(&world->generation)
                      ?: mp_read_radix(&world->generation, options->generation ?: "0", 10),
                  error));
    return note_generation(world, error);
}

void cw_world_free(cw_world *world) {
    if (!world)
        return;
    camera_free(&world->camera);
    selector_stop(&world->selector);
    pool_destroy(world->setup.pool);
    mp_clear(&world->generation);
    free(world->generation_text);
    free(world->population_text);
    free(world->bounds_text);
    free(world->rule_text);
    world_regions_free(&world->regions);
    rule_free(world->setup.rule);
    free(world->notes);
    free(world->tables.characters);
    free(world);
}

cw_status world_check_count(const cw_world *world, const mp_int *generations, cw_error *error) {
    if (setup_is_bounded(&world->setup) && mp_count_bits(generations) > 64)
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "a bounded world takes at most 2^64 - 1 generations at a time");
    return CW_OK;
}

/* The count goes up by all and comes back by what is left, so it needs no more memory then. */
cw_status world_step(cw_world *world, mp_int *remaining, cw_error *error) {
    TRY(world_check_count(world, remaining, error));
    TRY(big_check(mp_add(&world->generation, remaining, &world->generation), error));
    const double start = clock_seconds();
    cw_status status = selector_step(&world->selector, remaining, error);
    world->step_seconds += clock_seconds() - start;
    TRY(big_check(mp_sub(&world->generation, remaining, &world->generation), error));
    return note_generation(world, error) ?: status;
}

cw_status cw_world_step(cw_world *world, uint64_t generations, cw_error *error) {
    mp_int count;
    TRY(big_check(mp_init_u64(&count, generations), error));
    cw_status status = world_step(world, &count, error);
    mp_clear(&count);
    return status;
}

cw_status world_read_count(const char *generations, mp_int *count, cw_error *error) {
    size_t digits = strspn(generations, "0123456789");
    if (digits == 0 || digits > MAX_STEP_DIGITS || generations[digits])
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "a count of generations is from 1 to %d decimal digits, not \"%.40s\"",
                    MAX_STEP_DIGITS, generations);
    return big_check(mp_read_radix(count, generations, 10), error);
}

cw_status cw_world_step_text(cw_world *world, const char *generations, cw_error *error) {
    mp_int count;
    TRY(big_check(mp_init(&count), error));
    cw_status status =
        world_read_count(generations, &count, error) ?: world_step(world, &count, error);
    mp_clear(&count);
    return status;
}

void cw_world_info_init(cw_world_info *info, size_t struct_size) {
    sized_init(info, struct_size, &(cw_world_info){0}, sizeof *info);
}

void cw_world_describe(cw_world *world, cw_world_info *info) {
    const engine *engine = world->selector.universe->engine;
    snprintf(world->device_text, sizeof world->device_text, "%s:%d", engine->device->name,
             world->setup.device_index);
    const pattern_settings settings = world_get_settings(&world->setup, &world->regions);
    cw_world_info ours = {
        .struct_size = sizeof ours,
        .rule = world->rule_text,
        .states = world->setup.rule->states,
        .dimensions = world->setup.rule->dimensions,
        .bounded = setup_is_bounded(&world->setup),
        .extent = topology_is_plane(&world->setup.topology)
                      ? (cw_box){0}
                      : topology_extent(&world->setup.topology),
        .engine = engine_name(world->selector.universe->id),
        .device = engine->device->is_host ? engine->device->name : world->device_text,
        .generation = big_capped(&world->generation),
        .generation_text = world->generation_text,
        .step_seconds = world->step_seconds,
        .noise = settings.noise,
        .noise_seed = settings.noise_seed,
        .regions = settings.regions,
        .region_count = settings.region_count,
        .tables = world->tables.characters,
    };
    sized_copy(info, &ours);
}
