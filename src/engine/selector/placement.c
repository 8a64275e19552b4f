/* Finds the engines that can run a world, and the one to start in. A device is slow to start, so it
 * is not touched unless it could win. A bounded world moves there once it is ready. */
#include <stdio.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "engine/dense/grid.h"
#include "engine/registry.h"
#include "engine/selector/parts.h"
#include "engine/tile_stepper.h"

static const double CELLS_MOVED_PER_SECOND = 1e10;
/* What each step costs on a device, however short it is: a launch, and a trip to memory. */
static const double SECONDS_PER_DEVICE_STEP = 10e-6, CELLS_LOADED_PER_SECOND = 4e12;
/* A shorter time says less about the host's pace than its cost does. */
static const double LEAST_MEASURE_SECONDS = 0.03;
/* A world that takes longer to move does better to wait for the device, and be made there. */
static const double MOST_MOVE_SECONDS = 0.3;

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

static double bits_of(const selector *selector) {
    const topology *size = &selector->setup.topology;
    return (double)size->width * (double)size->height * (double)MAX(size->depth, 1) *
           rule_planes(selector->setup.rule);
}

bool selector_may_move(const selector *selector) {
    return setup_is_bounded(&selector->setup) && selector->policy.current == KIND_DENSE_HOST &&
           selector_allows(selector, KIND_DENSE_DEVICE);
}

static double host_pace(selector *selector) {
    const policy *policy = &selector->policy;
    device_standing *known = &selector->device;
    if (policy->period_seconds >= LEAST_MEASURE_SECONDS)
        return policy->period_seconds / policy->period_generations;
    if (!known->has_host_cost)
        known->host_pace = cost_of(selector, KIND_DENSE_HOST).seconds_per_generation;
    known->has_host_cost = true;
    return known->host_pace;
}

/* What the device would save, if the host went on for the time that it takes to start. */
static double seconds_saved(selector *selector, double generations, double every) {
    device_standing *known = &selector->device;
    const double host = host_pace(selector);
    if (!known->is_ready && generations * host < LEAST_SECONDS_FOR_A_DEVICE)
        return 0;
    if (!known->has_device_cost) {
        known->device_pace = cost_of(selector, KIND_DENSE_DEVICE).seconds_per_generation;
        known->start_seconds = selector_device_start_seconds(selector);
    }
    known->has_device_cost = true;
    const double device =
        known->device_pace +
        (SECONDS_PER_DEVICE_STEP + bits_of(selector) / CELLS_LOADED_PER_SECOND) / MAX(every, 1);
    return host > device ? (generations - known->start_seconds / host) * (host - device) : 0;
}

/* For a caller that will wait for the device, so a guess at its kind will not do. */
static bool is_worth_waiting(selector *selector, double generations, double every,
                             double move_seconds) {
    if (!selector_may_move(selector) || seconds_saved(selector, generations, every) <= move_seconds)
        return false;
    const device *device = selector->engines[KIND_DENSE_DEVICE]->device;
    if (device->describe)
        device->describe(selector->setup.device_index, &(cw_device_info){0}, NULL);
    selector->device.has_device_cost = false;
    return seconds_saved(selector, generations, every) > move_seconds;
}

/* Other processes are spoken to only from the caller's thread. */
static bool starts_in_background(const selector *selector) {
    return !selector->engines[KIND_DENSE_DEVICE]->backend->is_distributed;
}

void selector_drop_device(selector *selector) {
    const engine *failed = selector->engines[KIND_DENSE_DEVICE], *row = failed;
    if (!selector_allows(selector, KIND_DENSE_DEVICE))
        return;
    selector_stop_device(selector);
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
static universe *try_winners(selector *selector, double generations, double every,
                             double move_seconds) {
    universe *made = NULL;
    while (!made && is_worth_waiting(selector, generations, every, move_seconds))
        made = try_device(selector);
    return made;
}

static cw_status place(selector *selector, cw_error *error) {
    engine_kind kind = selector->policy.current = selector_first_kind(selector);
    const double generations = selector->planned_generations;
    const bool would_wait = selector_may_move(selector) &&
                            (!starts_in_background(selector) ||
                             bits_of(selector) / CELLS_MOVED_PER_SECOND > MOST_MOVE_SECONDS);
    universe *made = would_wait ? try_winners(selector, generations, generations, 0) : NULL;
    cw_status status =
        made ? CW_OK : selector_create(selector, kind, selector->setup.max_memory, &made, error);
    while (!made && status == CW_ERROR_MEMORY && kind == KIND_DENSE_HOST &&
           selector_allows(selector, KIND_DENSE_DEVICE))
        made = try_device(selector);
    if (!made)
        return status;
    selector_adopt(selector, kind_of(made->engine), made);
    return would_wait ? CW_OK : selector_plan(selector, generations, generations, error);
}

/* If the device fails, the world goes on where it is. */
static cw_status move_to(selector *selector, universe *moved, cw_error *error) {
    progress standing = progress_part(selector->progress, 0, 0);
    pattern cells = universe_export(selector->universe, 0);
    cells.progress = &standing;
    moved->generation = selector->universe->generation;
    moved->progress = selector->progress;
    cw_error why;
    const cw_status status = moved->ops->import(moved, &cells, &why);
    selector->device.spare = status == CW_OK ? NULL : moved;
    if (status == CW_CANCELLED)
        return FAIL(error, status, "%s", why.message);
    if (status == CW_OK)
        selector_adopt(selector, KIND_DENSE_DEVICE, moved);
    else
        selector_drop_device(selector);
    return CW_OK;
}

cw_status selector_plan(selector *selector, double generations, double every, cw_error *error) {
    if (!selector_may_move(selector))
        return CW_OK;
    selector_hear_from_device(selector);
    if (!selector_may_move(selector) || selector->device.start)
        return CW_OK;
    generations = MAX(generations + selector->later_generations, selector->planned_generations);
    const double move_seconds = bits_of(selector) / CELLS_MOVED_PER_SECOND;
    if (seconds_saved(selector, generations, every) <= move_seconds)
        return CW_OK;
    universe *moved = selector->device.spare;
    if (!moved && starts_in_background(selector))
        selector_start_device(selector);
    else if (!moved)
        moved = try_winners(selector, generations, every, move_seconds);
    return moved ? move_to(selector, moved, error) : CW_OK;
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
    selector->setup.hurries = options->device == CW_DEVICE_AUTO;
    selector->planned_generations = (double)options->planned_generations;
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
        return place(selector, error);
    /* The engines grow until they meet the cap, so the rest of the machine is left a part. */
    const uint64_t free = MAX(memory_available() / 8 * 7, 1);
    selector->whole_cap = selector->setup.max_memory = MIN(setup->max_memory ?: free, free);
    selector->spares_netlist = topology_is_plane(&setup->topology) &&
                               selector_allows(selector, KIND_HASHLIFE) &&
                               tile_stepper_is_slow_to_make(setup->rule);
    return selector_clear(selector, error);
}

void selector_stop(selector *selector) {
    selector_stop_device(selector);
    universe_destroy(selector->universe);
    selector->universe = NULL;
}
