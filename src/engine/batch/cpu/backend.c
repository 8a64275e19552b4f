/* The CPU back end of batches: shares groups of worlds, or the bands of a large one, among threads,
 * in tasks short enough for a call to be cancelled. */
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "engine/batch/batch.h"
#include "engine/batch/cpu/group.h"

/* Work is counted in cells that go through a generation of Life. */
static const double TASK_WORK = 0x1p22, SLICE_WORK = 0x1p28, WORK_OF_FLIP = 500;
/* Tables do this much work in about the time that compiling a circuit takes. */
static const double COMPILING_WORK = 0x1p28;
/* Threads share a group from the first size if some would else idle, and always from the second. */
static const double LARGE_GROUP_CELLS = 0x1p20, HUGE_GROUP_CELLS = 0x1p24;
/* Asking the system what is free takes longer than a small job. */
static const double UNCHECKED_BYTES = 0x1p24;

typedef struct cpu_engine {
    batch_engine base;
    group_plan plan;
    batch_codes codes;
    char *scratch; /* the codes', for each thread */
    gate_code circuit;
    double table_work; /* so far */
    group *groups;     /* one for each thread, made on first need */
    int group_count;
} cpu_engine;

typedef struct cpu_call {
    cpu_engine *engine;
    const cw_batch_job *job;
    progress *progress;
    int64_t groups;
    int threads;
    uint64_t last_generation;
    batch_flips flips;
    double generation_work; /* of a group, with its share of loading and storing */
    /* What the tasks are at. */
    int64_t first_group, per_task;
    uint64_t from, to; /* generations */
} cpu_call;

static size_t scratch_bytes(const cpu_engine *engine) {
    return engine->codes.scratch_bytes * (size_t)pool_threads(engine->base.setup->pool);
}

static double shared_bytes(const cpu_engine *engine) {
    return engine->codes.bytes + (double)scratch_bytes(engine);
}

static cw_status make_groups(cpu_engine *engine, int count, cw_error *error) {
    if (count <= engine->group_count)
        return CW_OK;
    const double bytes =
        group_bytes(&engine->plan) * (count - engine->group_count) + shared_bytes(engine);
    TRY(memory_check("stepping these worlds", bytes, "this machine",
                     bytes > UNCHECKED_BYTES ? memory_available() : UINT64_MAX,
                     engine->base.setup->max_memory, error));
    for (; engine->group_count < count; engine->group_count++)
        TRY(group_create(&engine->plan, &engine->groups[engine->group_count], error));
    return CW_OK;
}

static cw_status create(batch_engine *base, cw_error *error) {
    cpu_engine *engine = (cpu_engine *)base;
    bool needs_codes = false;
    for (size_t i = 0; i < base->setup->rule_count; i++)
        needs_codes |= !life_of(base->setup->rules[i]);
    if (needs_codes)
        TRY(batch_codes_make(base->setup, &engine->codes, error));
    if (scratch_bytes(engine) && !(engine->scratch = memory_map(scratch_bytes(engine))))
        return FAIL_MEMORY(error);
    engine->plan = group_plan_make(base->setup, needs_codes ? &engine->codes : NULL);
    engine->groups = calloc((size_t)pool_threads(base->setup->pool), sizeof *engine->groups);
    return engine->groups ? make_groups(engine, 1, error) : FAIL_MEMORY(error);
}

static void destroy(batch_engine *base) {
    cpu_engine *engine = (cpu_engine *)base;
    for (int i = 0; i < engine->group_count; i++)
        group_destroy(&engine->groups[i]);
    free(engine->groups);
    memory_unmap(engine->scratch, scratch_bytes(engine));
    batch_codes_free(&engine->codes);
    gate_code_free(&engine->circuit);
}

static void *scratch_of(const cpu_engine *engine, int worker) {
    return engine->scratch ? engine->scratch + engine->codes.scratch_bytes * (size_t)worker : NULL;
}

/* Stores the band if this generation is a frame, and steps it unless it is the last. */
static inline void visit_band(const cpu_call *call, const group *group, int64_t band,
                              uint64_t generation, int worker) {
    const cw_batch_job *job = call->job;
    if (generation >= job->generations && (generation - job->generations) % job->every == 0)
        group_store_band(group, job, band, generation,
                         (generation - job->generations) / job->every);
    if (generation == call->last_generation)
        return;
    group_step_band(group, band, generation, scratch_of(call->engine, worker));
    if (batch_has_flips(&call->flips))
        group_flip_band(group, &call->flips, band, generation);
}

static cw_status visit_group(const cpu_call *call, group *group, int64_t number, int worker,
                             cw_error *error) {
    const group_plan *plan = group->plan;
    if (call->from == 0) {
        group_assign(group, call->job, (uint64_t)(number * plan->worlds));
        for (int64_t band = 0; band < plan->bands; band++)
            TRY(group_load_band(group, call->job, band, error));
    }
    for (uint64_t generation = call->from; generation < call->to; generation++)
        for (int64_t band = 0; band < plan->bands; band++)
            visit_band(call, group, band, generation, worker);
    return CW_OK;
}

static cw_status run_whole_groups(void *context, int64_t task, int worker, cw_error *error) {
    const cpu_call *call = context;
    group group = call->engine->groups[worker]; /* a copy, as neighbours share a cache line */
    for (int64_t i = task * call->per_task; i < MIN((task + 1) * call->per_task, call->groups); i++)
        TRY(visit_group(call, &group, i, worker, error));
    return CW_OK;
}

static cw_status run_slice(void *context, int64_t task, int worker, cw_error *error) {
    const cpu_call *call = context;
    return visit_group(call, &call->engine->groups[task], call->first_group + task, worker, error);
}

/* Loads the bands if `to` is 0. */
static cw_status run_bands(void *context, int64_t task, int worker, cw_error *error) {
    const cpu_call *call = context;
    const group *group = call->engine->groups;
    const int64_t end = MIN((task + 1) * call->per_task, group->plan->bands);
    for (int64_t band = task * call->per_task; band < end; band++) {
        if (call->to)
            visit_band(call, group, band, call->from, worker);
        else
            TRY(group_load_band(group, call->job, band, error));
    }
    return CW_OK;
}

/* The tasks take `groups` groups, from the call's first, through its generations. */
static cw_status run_tasks(cpu_call *call, pool_task task, int64_t tasks, int64_t groups,
                           cw_error *error) {
    const double worlds_per_group = (double)call->job->count / (double)call->groups;
    const double per_generation =
        (double)groups * worlds_per_group / ((double)call->last_generation + 1);
    const pool_job job = {task,
                          call,
                          tasks,
                          call->threads,
                          call->progress,
                          (double)call->first_group * worlds_per_group +
                              (double)call->from * per_generation,
                          (double)(call->to - call->from) * per_generation};
    TRY(pool_run(call->engine->base.setup->pool, &job, error));
    /* The calling thread may have got no task, and so no turn to ask. */
    return tasks > 1 ? progress_report(call->progress, job.done_before + job.done_by_job, error)
                     : CW_OK;
}

static cw_status step_by_bands(cpu_call *call, cw_error *error) {
    const group_plan *plan = &call->engine->plan;
    call->per_task = 1 + (int64_t)(TASK_WORK / 8 / call->generation_work * (double)plan->bands);
    const int64_t tasks = ceil_div(plan->bands, call->per_task);
    for (; call->first_group < call->groups; call->first_group++) {
        group_assign(call->engine->groups, call->job, (uint64_t)(call->first_group * plan->worlds));
        call->from = 0;
        for (call->to = 0; call->from <= call->last_generation; call->from = call->to++)
            TRY(run_tasks(call, run_bands, tasks, 1, error));
    }
    return CW_OK;
}

static cw_status step_by_slices(cpu_call *call, cw_error *error) {
    const uint64_t slice = 1 + (uint64_t)(SLICE_WORK / call->generation_work);
    TRY(make_groups(call->engine, (int)MIN(call->threads, call->groups), error));
    for (; call->first_group < call->groups; call->first_group += call->threads) {
        const int64_t tasks = MIN(call->threads, call->groups - call->first_group);
        for (call->from = 0; call->from <= call->last_generation; call->from = call->to) {
            call->to = MIN(call->from + slice, call->last_generation + 1);
            TRY(run_tasks(call, run_slice, tasks, tasks, error));
        }
    }
    return CW_OK;
}

static cw_status step_whole_groups(cpu_call *call, double group_work, cw_error *error) {
    call->per_task = 1 + (int64_t)(TASK_WORK / group_work);
    call->to = call->last_generation + 1;
    const int64_t tasks = ceil_div(call->groups, call->per_task);
    TRY(make_groups(call->engine, (int)MIN(call->threads, tasks), error));
    return run_tasks(call, run_whole_groups, tasks, call->groups, error);
}

/* In generations of Life. */
static double cost_of_cell(const group_plan *plan) {
    if (plan->codes)
        return plan->codes->cost * (double)MIN(plan->worlds, (int64_t)plan->codes->count);
    return plan->planes + (plan->circuit ? 4 : plan->table_size / 16.0);
}

/* A batch's only rule gets a circuit once its tables have cost as much as compiling one does. */
static cw_status consider_compiling(cpu_engine *engine, double updates, cw_error *error) {
    const batch_setup *setup = engine->base.setup;
    if (engine->plan.codes || engine->plan.life_like || engine->plan.circuit ||
        setup->rule_count > 1)
        return CW_OK;
    engine->table_work += updates * cost_of_cell(&engine->plan);
    if (engine->table_work < COMPILING_WORK)
        return CW_OK;
    const bool is_3d = setup->rules[0]->dimensions == 3;
    gate_place inputs[CIRCUIT_MAX_INPUTS];
    for (int i = 0; i < CIRCUIT_MAX_INPUTS; i++)
        inputs[i] =
            is_3d ? (gate_place){0, (int64_t)i * STRIP_MAX_LINES} : (gate_place){i % 3, 2 - i / 3};
    gate_code_free(&engine->circuit); /* of a try that failed */
    TRY(gate_code_of_rule(life_of(setup->rules[0]), is_3d ? CIRCUIT_OF_COUNT : CIRCUIT_OF_CELLS,
                          inputs, setup->isa, &engine->circuit, error));
    engine->plan.circuit = &engine->circuit;
    return CW_OK;
}

static cw_status step(batch_engine *base, const cw_batch_job *job, progress *progress,
                      cw_error *error) {
    cpu_engine *engine = (cpu_engine *)base;
    const group_plan *plan = &engine->plan;
    cpu_call call = {engine,
                     job,
                     progress,
                     ceil_div((int64_t)job->count, plan->worlds),
                     pool_threads(base->setup->pool),
                     .last_generation = job->generations + (job->frames - 1) * job->every,
                     .flips = batch_flips_of(base->setup, job)};
    const double cells = 64 * (double)plan->stride * (double)plan->lines;
    const double visits = (double)call.last_generation + 1;
    TRY(consider_compiling(engine, cells * (double)call.groups * (double)call.last_generation,
                           error));
    const double transfers = 4 * ((double)job->frames + 1) * (double)batch_item_bytes(job->type);
    call.generation_work =
        cells * (cost_of_cell(plan) + WORK_OF_FLIP * job->noise + transfers / visits);
    if (cells >= (call.groups < call.threads ? LARGE_GROUP_CELLS : HUGE_GROUP_CELLS))
        return step_by_bands(&call, error);
    if (base->setup->max_memory)
        call.threads =
            (int)MIN(call.threads,
                     ((double)base->setup->max_memory - shared_bytes(engine)) / group_bytes(plan));
    const double group_work = call.generation_work * visits;
    return group_work > SLICE_WORK ? step_by_slices(&call, error)
                                   : step_whole_groups(&call, group_work, error);
}

double batch_most_cpu_bytes(int64_t width, int64_t rows, int states, size_t rule_count) {
    /* Rules that are only tables take the most. */
    const rule table = {&life_family, .states = states, .dimensions = 2,
                        .definition = &(life_rule){.totalistic = false}};
    const rule *const tables[] = {&table, &table};
    batch_setup setup = {tables, MIN(rule_count, 2), width, rows, .depth = 1, .isa = CPU_BASELINE};
    cpu_choose_isa(&setup.isa, NULL); /* making the batch reports a failure */
    const batch_codes codes = {.count = (uint32_t)MIN(rule_count, GROUP_MAX_WORLDS)};
    const group_plan plan = group_plan_make(&setup, NULL), coded = group_plan_make(&setup, &codes);
    const double line_bytes = rows == 1 ? 2 * (double)(width + RUN_MAX_CELLS) : 0; /* in 1D */
    return MAX(MAX(group_bytes(&plan), group_bytes(&coded)), line_bytes) +
           (double)(sizeof(cpu_engine) + rule_count * RULE_BYTES);
}

const batch_backend batch_cpu = {sizeof(cpu_engine), create, destroy, step};
