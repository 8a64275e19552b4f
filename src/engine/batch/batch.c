/* The public calls of a batch: its options and rules, and the choice of a device for each job. */
#include "engine/batch/batch.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/sized.h"
#include "engine/batch/job.h"
#include "engine/rule_code.h"
#include "rule/family.h"
#include "rule/ltl/from_life.h"
#include "rule/topology.h"

enum {
    MAX_RULES = 1 << 24,
    RULES_PER_TASK = 1024,
    TABLES_PER_TASK = 8,
};

static const double MAX_CELLS = 0x1p40;

/* Rough figures for CW_DEVICE_AUTO. The rates are those of Life, in cells or bytes a second. */
static const double CUDA_START_SECONDS = 1, CUDA_CALL_SECONDS = 100e-6;
static const double CUDA_RATE = 2e12, COPY_RATE = 8e9, CORE_RATE = 2e10;

struct cw_batch {
    batch_setup setup;
    const rule **rules;
    bool needs_reference, has_ltl;
    double flat_seconds;    /* left until the tables are compiled; 0 unless they are looked up */
    double cost, cuda_cost; /* of a cell's generation, in those of Life */
    cw_device device;
    progress progress;
    batch_engine *cpu, *cuda;
    pid_t cuda_process;     /* the one that tried to start CUDA, if any did */
    double seconds_forgone; /* what a running GPU would have saved so far */
};

void cw_batch_options_init(cw_batch_options *options, size_t struct_size) {
    sized_init(options, struct_size, &(cw_batch_options){0}, sizeof *options);
}

static cw_status check_options(const cw_batch_options *options, cw_error *error) {
    if ((unsigned)options->edges > CW_EDGES_WRAP || (unsigned)options->device > CW_DEVICE_CUDA)
        return FAIL(error, CW_ERROR_ARGUMENT, "unknown edges or device in the options");
    if (options->reference && options->device == CW_DEVICE_CUDA)
        return FAIL(error, CW_ERROR_ARGUMENT, "the reference engine runs on the CPU only");
    if (options->width < 1 || options->height < 1 || options->depth < 0)
        return FAIL(error, CW_ERROR_ARGUMENT, "each side of a batch's worlds must be at least 1");
    if (MAX(MAX(options->width, options->height), options->depth) > TOPOLOGY_MAX_SIDE ||
        (double)options->width * (double)options->height * (double)MAX(options->depth, 1) >
            MAX_CELLS)
        return FAIL(error, CW_ERROR_MEMORY,
                    "the worlds are too large: the limits are %d cells a side and 2^40 in all",
                    TOPOLOGY_MAX_SIDE);
    if (!options->rules != !options->rule_count)
        return FAIL(error, CW_ERROR_ARGUMENT, "%s",
                    options->rules ? "the list of rules is empty"
                                   : "rule_count is set, but rules is NULL");
    if (options->rule_count > MAX_RULES)
        return FAIL(error, CW_ERROR_MEMORY, "%zu rules: the limit is %d", options->rule_count,
                    MAX_RULES);
    return CW_OK;
}

typedef struct rule_reading {
    const char *const *texts;
    cw_batch *batch;
    rule_places places;
    size_t first, end, per_task;
} rule_reading;

static cw_status read_some_rules(void *context, int64_t task, int worker, cw_error *error) {
    (void)worker;
    const rule_reading *reading = context;
    const size_t first = reading->first + (size_t)task * reading->per_task;
    for (size_t i = first; i < MIN(first + reading->per_task, reading->end); i++) {
        const char *text = reading->texts[i];
        if (!text)
            return FAIL(error, CW_ERROR_ARGUMENT, "rule %zu of the list is NULL", i);
        const size_t length = rule_length(text);
        TRY(rule_parse_in(&reading->places, text, length, &reading->batch->rules[i], error));
        if (text[length])
            return FAIL(error, CW_ERROR_ARGUMENT,
                        "a batch has its own size and edges, so leave \"%.40s\" off rule %s",
                        text + length, reading->batch->rules[i]->name);
    }
    return CW_OK;
}

static cw_status check_rules(cw_batch *batch, bool has_depth, cw_error *error) {
    const rule *first = batch->rules[0];
    const size_t count = batch->setup.rule_count;
    const topology size = {batch->setup.wraps ? TOPOLOGY_TORUS : TOPOLOGY_DEAD_EDGES,
                           .width = batch->setup.width, batch->setup.height};
    bool lacks_ltl_form = false;
    for (size_t i = 0; i < count; i++) {
        const rule *rule = batch->rules[i];
        const life_rule *life = life_of(rule);
        TRY(topology_check_rule(&size, rule, error));
        batch->needs_reference |=
            rule->dimensions > 1 && !life && !rule_code_runs(rule) && !ltl_rule_of(rule);
        batch->has_ltl |= ltl_rule_of(rule) != NULL;
        lacks_ltl_form |= !has_ltl_form(rule);
        if (rule->dimensions == 3 && count > 1)
            return FAIL(error, CW_ERROR_UNSUPPORTED,
                        "rule %s is 3D, and 3D worlds of a batch all have one rule", rule->name);
        if (rule->dimensions != first->dimensions)
            return FAIL(
                error, CW_ERROR_ARGUMENT,
                "a batch's rules must have the same dimensions, but %s is %dD and %s is %dD",
                BRIEF(first->name), first->dimensions, BRIEF(rule->name), rule->dimensions);
        if (rule->states != first->states)
            return FAIL(
                error, CW_ERROR_ARGUMENT,
                "a batch's rules must have the same number of states, but %s has %d and %s has %d",
                first->name, first->states, rule->name, rule->states);
        const double cost =
            (life && life->totalistic ? 2 : 8) * (count > 1 ? 2 : 1) + rule_planes(rule) - 2;
        batch->cost = MAX(batch->cost, cost);
    }
    batch->needs_reference |= batch->has_ltl && lacks_ltl_form;
    if (first->dimensions == 3 && !has_depth)
        return FAIL(error, CW_ERROR_ARGUMENT, "rule %s is 3D, so the worlds need a depth too",
                    first->name);
    if (first->dimensions == 1 && (has_depth || batch->setup.height != 1))
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "rule %s is 1D, so the worlds have a height of 1 and no depth",
                    BRIEF(first->name));
    if (first->dimensions == 2 && has_depth)
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "worlds with a depth need a 3D rule, such as 3D4,5/5, but %s is 2D",
                    first->name);
    return CW_OK;
}

static cw_status read_rules(cw_batch *batch, const cw_batch_options *options, cw_error *error) {
    const size_t count = batch->setup.rule_count;
    if (count > RULES_PER_TASK)
        TRY(memory_check("the list of rules", (double)(count * RULE_BYTES), "this machine",
                         memory_available(), options->max_memory, error));
    batch->setup.rules = batch->rules = (const rule **)calloc(count, sizeof(rule *));
    if (!batch->rules)
        return FAIL_MEMORY(error);
    rule_reading reading = {options->rules ?: (const char *const[]){"B3/S23"},
                            batch,
                            {.path = options->rule_path, .is_literal = true},
                            .end = 1,
                            .per_task = 1};
    /* The first rule tells whether the others are likely to be slow to read. */
    TRY(read_some_rules(&reading, 0, 0, error));
    reading.first = 1;
    reading.end = count;
    reading.per_task = batch->rules[0]->family->get_tree ? TABLES_PER_TASK : RULES_PER_TASK;
    progress_begin(&batch->progress, "reading rules", "rules", (double)count);
    const pool_job job = {read_some_rules, &reading,
                          ceil_div((int64_t)count - 1, (int64_t)reading.per_task),
                          .progress = count > reading.per_task ? &batch->progress : NULL,
                          .done_by_job = (double)count};
    TRY(pool_run(batch->setup.pool, &job, error));
    return check_rules(batch, options->depth, error);
}

static void stop_engine(batch_engine *engine) {
    if (engine)
        engine->backend->destroy(engine);
    free(engine);
}

static cw_status start_engine(const batch_backend *backend, const batch_setup *setup,
                              batch_engine **started, cw_error *error) {
    batch_engine *engine = calloc(1, backend->size);
    if (!engine)
        return FAIL_MEMORY(error);
    *engine = (batch_engine){backend, setup};
    const cw_status status = backend->create(engine, error);
    if (status == CW_OK)
        *started = engine;
    else
        stop_engine(engine);
    return status;
}

static cw_status start_cuda(cw_batch *batch, cw_error *error) {
    batch->cuda_process = getpid();
    return start_engine(&batch_cuda, &batch->setup, &batch->cuda, error);
}

/* Netlists and trees differ in cost by far more than Life's families, and from device to device. */
static cw_status weigh_tables(cw_batch *batch, cw_error *error) {
    bool has_table = false;
    for (size_t i = 0; i < batch->setup.rule_count; i++)
        has_table |= !life_of(batch->rules[i]);
    batch->cuda_cost = batch->cost;
    if (!has_table)
        return CW_OK;
    batch->cost = 0;
    for (size_t i = 0; i < batch->setup.rule_count && !batch->has_ltl && batch->flat_seconds == 0;
         i++)
        batch->cost = fmax(batch->cost, rule_code_cost(batch->rules[i], batch->setup.isa));
    if (batch->has_ltl)
        batch->cost = CORE_RATE * batch_cpu_ltl_seconds(batch->cpu);
    if (batch->flat_seconds > 0)
        batch->cost = CORE_RATE * batch_cpu_flat_seconds(batch->cpu);
    return batch_cuda_cost(&batch->setup, &batch->cuda_cost, error);
}

static bool will_compile(const cw_batch *batch) {
    return batch->flat_seconds > 0 && isfinite(batch->flat_seconds);
}

cw_status batch_compile(cw_batch *batch, cw_error *error) {
    if (!will_compile(batch))
        return CW_OK;
    batch_engine *flat = batch->cpu;
    const cw_status status = start_engine(&batch_cpu, &batch->setup, &batch->cpu, error);
    batch->flat_seconds = status == CW_OK ? 0 : INFINITY;
    TRY(status);
    stop_engine(flat);
    return batch->device == CW_DEVICE_AUTO ? weigh_tables(batch, error) : CW_OK;
}

static cw_status set_up(cw_batch *batch, const cw_batch_options *options, cw_error *error) {
    batch->needs_reference = options->reference;
    batch->progress = (progress){.callback = options->progress, .user = options->progress_user};
    batch->setup = (batch_setup){
        .rule_count = MAX(options->rule_count, 1),
        .width = options->width,
        .height = options->height,
        .depth = MAX(options->depth, 1),
        .wraps = options->edges == CW_EDGES_WRAP,
        .device_index = options->device_index,
        .max_memory = options->max_memory,
    };
    TRY(cpu_choose_isa(&batch->setup.isa, error));
    TRY(pool_create(options->threads, &batch->setup.pool, error));
    TRY(read_rules(batch, options, error));
    if (batch->needs_reference && options->device == CW_DEVICE_CUDA)
        return FAIL(error, CW_ERROR_UNSUPPORTED, "no GPU kernel runs these rules");
    batch->device = batch->needs_reference ? CW_DEVICE_CPU : options->device;
    if (batch->device == CW_DEVICE_CUDA)
        return start_cuda(batch, error);
    if (!batch->needs_reference)
        TRY(batch_cpu_flat_budget(&batch->setup, &batch->flat_seconds, error));
    const batch_backend *fast = batch->has_ltl            ? &batch_cpu_ltl
                                : batch->flat_seconds > 0 ? &batch_cpu_flat
                                                          : &batch_cpu;
    TRY(start_engine(batch->needs_reference ? &batch_reference : fast, &batch->setup, &batch->cpu,
                     error));
    return batch->device == CW_DEVICE_AUTO && !will_compile(batch) ? weigh_tables(batch, error)
                                                                   : CW_OK;
}

static cw_status create(const cw_batch_options *given, bool checks_height, cw_batch **created,
                        cw_error *error) {
    *created = NULL;
    cw_batch_options options;
    cw_batch_options_init(&options, sizeof options);
    TRY(sized_read(&options, given, error));
    TRY(check_options(&options, error));
    cw_batch *batch = calloc(1, sizeof *batch);
    if (!batch)
        return FAIL_MEMORY(error);
    cw_status status = set_up(batch, &options, error);
    for (size_t i = 0; checks_height && status == CW_OK && i < batch->setup.rule_count; i++)
        status = life_check_height(batch->rules[i], options.height, error);
    if (status == CW_OK)
        *created = batch;
    else
        cw_batch_free(batch);
    return status;
}

cw_status cw_batch_create(const cw_batch_options *options, cw_batch **created, cw_error *error) {
    return create(options, true, created, error);
}

cw_status batch_create_at_any_height(const cw_batch_options *options, cw_batch **created,
                                     cw_error *error) {
    return create(options, false, created, error);
}

void cw_batch_free(cw_batch *batch) {
    if (!batch)
        return;
    stop_engine(batch->cpu);
    /* CUDA does not survive fork(), and its handles are the parent's to free. */
    if (batch->cuda && batch->cuda_process == getpid())
        stop_engine(batch->cuda);
    pool_destroy(batch->setup.pool);
    for (size_t i = 0; batch->rules && i < batch->setup.rule_count; i++)
        rule_free(batch->rules[i]);
    free((void *)batch->rules);
    free(batch);
}

static double updates_of(const batch_setup *setup, const cw_batch_job *job) {
    return (double)job->count * (double)(setup->width * setup->height * setup->depth) *
           (double)(job->generations + (job->frames - 1) * job->every);
}

/* Tables are compiled once the jobs so far would have paid for that. Look-ups go on if it fails. */
static void compile_if_due(cw_batch *batch, const cw_batch_job *job) {
    const double seconds = updates_of(&batch->setup, job) * batch_cpu_flat_seconds(batch->cpu);
    if (seconds < batch->flat_seconds)
        batch->flat_seconds -= seconds;
    else
        batch_compile(batch, NULL);
}

/* How much sooner a running GPU would finish, copies included. */
static double seconds_saved_by_cuda(const cw_batch *batch, const cw_batch_job *job) {
    const batch_setup *setup = &batch->setup;
    const double work = updates_of(setup, job);
    const double bytes = (double)job->count * (double)(job->frames + 1) *
                         (double)batch_world_bytes(setup, job->type);
    return work * batch->cost / (CORE_RATE * pool_threads_at_once(setup->pool)) -
           (CUDA_CALL_SECONDS + work * batch->cuda_cost / CUDA_RATE + bytes / COPY_RATE);
}

/* CUDA is started once the jobs so far would have paid for that. */
static bool suits_cuda(cw_batch *batch, const cw_batch_job *job) {
    const double saved = seconds_saved_by_cuda(batch, job);
    if (saved <= 0)
        return false;
    batch->seconds_forgone += saved;
    if (!batch->cuda_process && batch->seconds_forgone > CUDA_START_SECONDS)
        start_cuda(batch, NULL);
    return batch->cuda && batch->cuda_process == getpid();
}

cw_status cw_batch_step(cw_batch *batch, const cw_batch_job *given, cw_error *error) {
    cw_batch_job job;
    int64_t strides[AXIS_COUNT];
    TRY(batch_read_job(&batch->setup, given, &job, strides, error));
    if (job.on_device && batch->device != CW_DEVICE_CUDA)
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "cells on a device need a batch whose options name CW_DEVICE_CUDA");
    if (!job.count || !job.frames)
        return CW_OK;
    if (batch->device == CW_DEVICE_CUDA && batch->cuda_process != getpid())
        return FAIL(error, CW_ERROR_DEVICE,
                    "CUDA cannot be used after a fork; use the CPU, or spawn the process instead");
    if (will_compile(batch))
        compile_if_due(batch, &job);
    const bool on_gpu =
        batch->device == CW_DEVICE_CUDA ||
        (batch->device == CW_DEVICE_AUTO && !will_compile(batch) && suits_cuda(batch, &job));
    batch_engine *engine = on_gpu ? batch->cuda : batch->cpu;
    progress_begin(&batch->progress, "stepping", "worlds", (double)job.count);
    return engine->backend->step(engine, &job, &batch->progress, error);
}
