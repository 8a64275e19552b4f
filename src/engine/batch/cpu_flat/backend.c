/* Makes the tables, and shares bundles among threads in tasks short enough for a call to be
 * cancelled. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/intern_table.h"
#include "base/memory.h"
#include "engine/batch/cpu_flat/engine.h"

static const double SHORTEST_TASK_SECONDS = 100e-6, LONGEST_TASK_SECONDS = 0.02;
static const double SECONDS_PER_BYTE_MOVED = 0.2e-9, SECONDS_PER_FLIP = 20e-9;
static const double SECONDS_PER_WORLD = 1e-9;  /* in each generation, however small it is */
static const double SECONDS_TO_COMPILE = 0.03; /* a table */
/* Asking the system what is free takes longer than a small job. */
static const double UNCHECKED_BYTES = 0x1p24;
/* Threads should share a larger 2D world. */
static const int64_t MOST_CELLS_IN_2D = 1 << 22;
/* From this many rules on, even tables with small circuits are not worth compiling. */
static const size_t MANY_RULES = 256;
/* Fewer worlds leave too much of a vector idle, and wider ones take too much of the cache. */
static const int64_t FEWEST_SLICED_WORLDS = 16, MOST_SLICED_WIDTH = 1 << 16;

/* Stops at MANY_RULES. */
static cw_status count_different(const batch_setup *setup, size_t *count, cw_error *error) {
    intern_table known = {.key_size = sizeof setup->rules[0]->digest};
    cw_status status = CW_OK;
    *count = 0;
    for (size_t i = 0; status == CW_OK && i < setup->rule_count && *count < MANY_RULES; i++) {
        uint32_t *number;
        status = intern_table_find(&known, &setup->rules[i]->digest, &number, error);
        if (status == CW_OK && !*number)
            *number = (uint32_t)++ * count;
    }
    intern_table_free(&known);
    return status;
}

cw_status batch_cpu_flat_budget(const batch_setup *setup, double *seconds, cw_error *error) {
    *seconds = setup->rules[0]->dimensions == 1 ? INFINITY : 0;
    if (*seconds > 0 || setup->width * setup->height > MOST_CELLS_IN_2D)
        return CW_OK;
    bool is_random = true;
    size_t bytes =
        LOOKUP_SLACK + bundle_of_bytes(&(flat_engine){.base.setup = setup, .range = 1}).bytes;
    for (size_t i = 0; i < setup->rule_count; i++) {
        const rule_tree *tree;
        TRY(rule_get_tree(setup->rules[i], &tree, error));
        if (!tree || !tree->depth || !flat_size(tree))
            return CW_OK;
        /* A random table's tree shares little but its lowest nodes. */
        is_random &= (size_t)tree->entry_count * (size_t)tree->states >= flat_size(tree);
        bytes += sizeof(flat_rule) + flat_size(tree);
    }
    size_t different;
    TRY(count_different(setup, &different, error));
    if (bytes <= (setup->max_memory ?: UINT64_MAX))
        *seconds = (is_random ? different > FEW_RULES : different >= MANY_RULES)
                       ? INFINITY
                       : SECONDS_TO_COMPILE * (double)different;
    return CW_OK;
}

/* Writes the entries too, unless `entries` is NULL. */
static cw_status flatten_rule(const rule *rule, uint8_t *entries, flat_rule *flat,
                              cw_error *error) {
    const line_rule *line = line_rule_of(rule);
    const rule_tree *tree = NULL;
    if (!line)
        TRY(rule_get_tree(rule, &tree, error));
    *flat =
        (flat_rule){{entries, (uint32_t)(line ? (size_t)line_entry_count(line) : flat_size(tree)),
                     (uint16_t)(line && line->is_totalistic ? 1 : rule->states),
                     .cells = (uint8_t)(line ? 2 * line->range + 1 : tree->depth)},
                    line ? NULL : tree->cells,
                    elementary_number(rule)};
    flat_table *table = &flat->table;
    for (int most = rule->states - 1; most <= UINT8_MAX && table->cells_per_byte < table->cells;
         most = most * table->radix + rule->states - 1)
        table->cells_per_byte++;
    if (entries && line)
        memcpy(entries, line->entries, table->size);
    else if (entries)
        flatten_tree(tree, entries);
    return CW_OK;
}

static cw_status check_memory(const flat_engine *engine, double bytes, cw_error *error) {
    bytes += (double)engine->rule_bytes;
    return memory_check("stepping these worlds", bytes, "this machine",
                        bytes > UNCHECKED_BYTES ? memory_available() : UINT64_MAX,
                        engine->base.setup->max_memory, error);
}

static cw_status create(batch_engine *base, cw_error *error) {
    flat_engine *engine = (flat_engine *)base;
    const batch_setup *setup = base->setup;
    engine->kernels = FOR_ISA(batch_kernels, setup->isa);
    engine->range = batch_range(setup);
    engine->is_elementary = batch_is_elementary(setup);
    engine->rule_bytes = LOOKUP_SLACK;
    for (size_t i = 0; i < setup->rule_count; i++) {
        flat_rule flat;
        TRY(flatten_rule(setup->rules[i], NULL, &flat, error));
        engine->rule_bytes += sizeof flat + flat.table.size;
        engine->most_cells = MAX(engine->most_cells, flat.table.cells);
    }
    TRY(check_memory(engine, (double)bundle_of_bytes(engine).bytes, error));
    if (!(engine->rules = calloc(1, engine->rule_bytes)))
        return FAIL_MEMORY(error);
    uint8_t *entries = (uint8_t *)(engine->rules + setup->rule_count);
    for (size_t i = 0; i < setup->rule_count; entries += engine->rules[i++].table.size)
        TRY(flatten_rule(setup->rules[i], entries, &engine->rules[i], error));
    return CW_OK;
}

static void destroy(batch_engine *base) {
    flat_engine *engine = (flat_engine *)base;
    memory_unmap(engine->memory, engine->bytes);
    free(engine->rules);
}

static cw_status reserve(flat_engine *engine, size_t bytes, cw_error *error) {
    if (bytes <= engine->bytes)
        return CW_OK;
    memory_unmap(engine->memory, engine->bytes);
    engine->memory = NULL;
    engine->bytes = 0;
    TRY(check_memory(engine, (double)bytes, error));
    if (!(engine->memory = memory_map(bytes)))
        return FAIL_MEMORY(error);
    engine->bytes = bytes;
    return CW_OK;
}

typedef struct flat_call {
    const flat_engine *engine;
    const cw_batch_job *job;
    bundle_form form;
    batch_flips flips;
    int64_t bundles;
    uint64_t last_generation;
    /* What the tasks are at. They visit the generations from `from` to before `to`. */
    int64_t first_bundle, per_task;
    uint64_t from, to;
} flat_call;

static cw_status visit_bundle(const flat_call *call, int64_t number, int64_t slot,
                              cw_error *error) {
    const cw_batch_job *job = call->job;
    const bundle_form *form = &call->form;
    const int64_t first = number * form->worlds;
    const bundle bundle = {call->engine,
                           job,
                           &call->flips,
                           (uint64_t)first,
                           MIN(form->worlds, (int64_t)job->count - first),
                           call->engine->memory + (size_t)slot * form->bytes};
    if (call->from == 0)
        TRY(form->load(&bundle, error));
    uint64_t now = call->from;
    uint64_t frame = now > job->generations ? (now - job->generations - 1) / job->every + 1 : 0;
    for (; frame < job->frames; frame++) {
        const uint64_t wanted = job->generations + frame * job->every;
        form->advance(&bundle, now, MIN(wanted, call->to));
        if (wanted >= call->to)
            break;
        form->store(&bundle, now = wanted, frame);
    }
    return CW_OK;
}

static cw_status run_whole_bundles(void *context, int64_t task, int worker, cw_error *error) {
    const flat_call *call = context;
    for (int64_t i = task * call->per_task; i < MIN((task + 1) * call->per_task, call->bundles);
         i++)
        TRY(visit_bundle(call, i, worker, error));
    return CW_OK;
}

static cw_status run_some_generations(void *context, int64_t task, int worker, cw_error *error) {
    (void)worker;
    const flat_call *call = context;
    return visit_bundle(call, call->first_bundle + task, task, error);
}

/* The tasks take `bundles` bundles, from the call's first, through its generations. */
static cw_status run_tasks(flat_call *call, pool_task task, int64_t tasks, int64_t bundles,
                           int threads, progress *progress, cw_error *error) {
    const double per_bundle = (double)call->job->count / (double)call->bundles;
    const double per_visit = (double)bundles * per_bundle / ((double)call->last_generation + 1);
    const pool_job job = {task,
                          call,
                          tasks,
                          threads,
                          progress,
                          (double)call->first_bundle * per_bundle + (double)call->from * per_visit,
                          (double)(call->to - call->from) * per_visit};
    TRY(pool_run(call->engine->base.setup->pool, &job, error));
    /* The calling thread may have got no task, and so no turn to ask. */
    return tasks > 1 ? progress_report(progress, job.done_before + job.done_by_job, error) : CW_OK;
}

static uint64_t room_for_bundles(const flat_engine *engine) {
    return (engine->base.setup->max_memory ?: UINT64_MAX) - engine->rule_bytes;
}

static bundle_form choose_form(const flat_engine *engine, uint64_t count) {
    const bundle_form slices = bundle_of_slices(engine);
    return engine->is_elementary && count >= (uint64_t)FEWEST_SLICED_WORLDS &&
                   engine->base.setup->width <= MOST_SLICED_WIDTH &&
                   slices.bytes <= room_for_bundles(engine)
               ? slices
               : bundle_of_bytes(engine);
}

/* Of a bundle, with its share of the frames. */
static double generation_seconds(const flat_call *call) {
    const cw_batch_job *job = call->job;
    const batch_setup *setup = call->engine->base.setup;
    const double moved = ((double)job->frames + 1) * (double)batch_item_bytes(job->type) /
                         ((double)call->last_generation + 1);
    const double per_cell =
        call->form.seconds + SECONDS_PER_BYTE_MOVED * moved + SECONDS_PER_FLIP * job->noise;
    return (double)call->form.worlds *
           (per_cell * (double)(setup->width * setup->height) +
            (job->noise > 0 ? 4 * SECONDS_PER_FLIP : SECONDS_PER_WORLD));
}

static cw_status step(batch_engine *base, const cw_batch_job *job, progress *progress,
                      cw_error *error) {
    flat_engine *engine = (flat_engine *)base;
    flat_call call = {engine, job, choose_form(engine, job->count),
                      batch_flips_of(base->setup, job),
                      .last_generation = job->generations + (job->frames - 1) * job->every};
    call.bundles = ceil_div((int64_t)job->count, call.form.worlds);
    const int threads = (int)MIN((uint64_t)MIN(pool_threads(base->setup->pool), call.bundles),
                                 room_for_bundles(engine) / call.form.bytes);
    TRY(reserve(engine, (size_t)threads * call.form.bytes, error));

    const double seconds = generation_seconds(&call);
    const uint64_t visits = call.last_generation + 1;
    const uint64_t at_once = 1 + (uint64_t)(LONGEST_TASK_SECONDS / seconds);
    if (at_once >= visits) {
        call.per_task = 1 + (int64_t)(SHORTEST_TASK_SECONDS / (seconds * (double)visits));
        call.to = visits;
        return run_tasks(&call, run_whole_bundles, ceil_div(call.bundles, call.per_task),
                         call.bundles, threads, progress, error);
    }
    for (; call.first_bundle < call.bundles; call.first_bundle += threads) {
        const int64_t tasks = MIN(threads, call.bundles - call.first_bundle);
        for (call.from = 0; call.from < visits; call.from = call.to) {
            call.to = MIN(call.from + at_once, visits);
            TRY(run_tasks(&call, run_some_generations, tasks, tasks, threads, progress, error));
        }
    }
    return CW_OK;
}

double batch_cpu_flat_seconds(const batch_engine *engine) {
    return choose_form((const flat_engine *)engine, UINT64_MAX).seconds;
}

const batch_backend batch_cpu_flat = {sizeof(flat_engine), create, destroy, step};
