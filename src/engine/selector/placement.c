/* Finds the engines that can run a world, and the one to start in. A device is slow to start, so it
 * is not touched unless it could win. */
#include <stdio.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "engine/registry.h"
#include "engine/selector/parts.h"
#include "engine/tile_stepper.h"

static const double CELLS_MOVED_PER_SECOND = 1e10;

static engine_kind kind_of(const engine *engine) {
    return engine->id == CW_ENGINE_SPARSE       ? KIND_SPARSE
           : engine->id == CW_ENGINE_HASHLIFE   ? KIND_HASHLIFE
           : engine->id == CW_ENGINE_STREAMLIFE ? KIND_HASHLIFE
           : engine->id == CW_ENGINE_REFERENCE  ? KIND_REFERENCE
           : engine->device->is_host            ? KIND_DENSE_HOST
                                                : KIND_DENSE_DEVICE;
}

static void find_engines(selector *selector, const engine *row, const cw_world_options *options) {
    for (; row && row->device; row++) {
        const engine_kind kind = kind_of(row);
        if (selector_allows(selector, kind) || !engine_ops_for(row, &selector->setup))
            continue;
        const bool is_wanted = (options->engine ? options->engine == row->id : !row->is_by_name) &&
                               (!options->device || options->device == row->device->id);
        selector->allowed |= (unsigned)is_wanted << kind;
        if (is_wanted || !selector->engines[kind])
            selector->engines[kind] = row;
    }
}

static cw_status refuse(const selector *selector, const cw_world_options *options,
                        cw_error *error) {
    char able[160] = "", *end = able;
    for (engine_kind kind = 0; kind < KIND_COUNT; kind++) {
        const engine *engine = selector->engines[kind];
        if (engine)
            end += sprintf(end, "%s%s on %s", end > able ? ", " : "", engine_name(engine->id),
                           engine->device->name);
    }
    return FAIL(error, CW_ERROR_UNSUPPORTED,
                "--engine %s with --device %s cannot run rule %s in this world; these can: %s",
                engine_name(options->engine), cw_device_name(options->device),
                BRIEF(selector->setup.rule->name), *able ? able : "none");
}

static engine_cost cost_of(const selector *selector, engine_kind kind) {
    const engine *engine = selector->engines[kind];
    const topology *size = &selector->setup.topology;
    return engine->bounded->cost(engine, &selector->setup, (double)size->width,
                                 (double)size->height);
}

static bool device_would_win(const selector *selector, uint64_t generations, double move_seconds) {
    if (selector->policy.current != KIND_DENSE_HOST ||
        !selector_allows(selector, KIND_DENSE_DEVICE))
        return false;
    const engine_cost host = cost_of(selector, KIND_DENSE_HOST),
                      device = cost_of(selector, KIND_DENSE_DEVICE);
    return (double)generations * (host.seconds_per_generation - device.seconds_per_generation) >
           device.start_seconds + move_seconds;
}

void selector_drop_device(selector *selector) {
    const engine *failed = selector->engines[KIND_DENSE_DEVICE], *row = failed;
    if (!selector_allows(selector, KIND_DENSE_DEVICE))
        return;
    while (row->device && (row->device == failed->device || kind_of(row) != KIND_DENSE_DEVICE ||
                           !engine_ops_for(row, &selector->setup)))
        row++;
    if (row->device)
        selector->engines[KIND_DENSE_DEVICE] = row;
    else
        selector->allowed &= ~(1U << KIND_DENSE_DEVICE);
}

static universe *try_device(selector *selector) {
    universe *made = NULL;
    if (selector_create(selector, KIND_DENSE_DEVICE, selector->setup.max_memory, &made, NULL) !=
        CW_OK)
        selector_drop_device(selector);
    return made;
}

/* NULL if no device that works would win. */
static universe *try_winners(selector *selector, uint64_t generations, double move_seconds) {
    universe *made = NULL;
    while (!made && device_would_win(selector, generations, move_seconds))
        made = try_device(selector);
    return made;
}

static cw_status place(selector *selector, uint64_t generations, cw_error *error) {
    engine_kind kind = selector->policy.current = selector_first_kind(selector);
    universe *made = try_winners(selector, generations, 0);
    cw_status status =
        made ? CW_OK : selector_create(selector, kind, selector->setup.max_memory, &made, error);
    while (!made && status == CW_ERROR_MEMORY && kind == KIND_DENSE_HOST &&
           selector_allows(selector, KIND_DENSE_DEVICE))
        made = try_device(selector);
    if (!made)
        return status;
    selector_adopt(selector, kind_of(made->engine), made);
    return CW_OK;
}

cw_status selector_plan(selector *selector, uint64_t generations, cw_error *error) {
    const topology *size = &selector->setup.topology;
    const double bits = (double)size->width * (double)size->height * (double)MAX(size->depth, 1) *
                        selector->universe->planes;
    universe *moved = setup_is_bounded(&selector->setup)
                          ? try_winners(selector, generations, bits / CELLS_MOVED_PER_SECOND)
                          : NULL;
    if (!moved)
        return CW_OK;
    const pattern cells = universe_export(selector->universe, 0);
    cw_status status = moved->ops->import(moved, &cells, error);
    if (status == CW_OK)
        selector_adopt(selector, KIND_DENSE_DEVICE, moved);
    else
        universe_destroy(moved);
    return status;
}

static bool device_is_missing(const selector *selector) {
    const device *device = selector->engines[KIND_DENSE_DEVICE]->device;
    return device->check && device->check(selector->setup.device_index, NULL) != CW_OK;
}

cw_status selector_start(selector *selector, const engine_setup *setup,
                         const cw_world_options *options, const engine *preferred,
                         progress *progress, cw_error *error) {
    *selector =
        (struct selector){.setup = *setup, .users_cap = setup->max_memory, .progress = progress};
    find_engines(selector, preferred, options);
    find_engines(selector, engine_registry, options);
    if (!selector->allowed)
        return refuse(selector, options, error);
    /* Where only a device is faster than the reference, it is no error to have none. */
    while (selector_first_kind(selector) == KIND_DENSE_DEVICE &&
           selector_allows(selector, KIND_REFERENCE) && device_is_missing(selector))
        selector_drop_device(selector);
    if (selector_first_kind(selector) != KIND_REFERENCE)
        selector->allowed &= ~(1U << KIND_REFERENCE);
    if (setup_is_bounded(setup))
        return place(selector, options->planned_generations, error);
    /* The engines grow until they meet the cap, so the rest of the machine is left a part. */
    const uint64_t free = MAX(memory_available() / 8 * 7, 1);
    selector->whole_cap = selector->setup.max_memory = MIN(setup->max_memory ?: free, free);
    selector->spares_netlist = topology_is_plane(&setup->topology) &&
                               selector_allows(selector, KIND_HASHLIFE) &&
                               tile_stepper_is_slow_to_make(setup->rule);
    return selector_clear(selector, error);
}

void selector_stop(selector *selector) {
    universe_destroy(selector->universe);
    selector->universe = NULL;
}
