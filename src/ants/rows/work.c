#include "ants/rows/work.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ants/paced.h"
#include "ants/rows/outcomes.h"
#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"

_Static_assert(sizeof(cw_ant_stats) <= sizeof(job_summary), "the statistics are the summary");

typedef struct working {
    job_worker *worker;
    const ant_setup *setup;
    const ant_task *task; /* the last one taken; NULL at the end */
    uint64_t under_way, misfits;
    text rows;
} working;

static bool is_ready(void *user, int64_t wanted, bool idle, int64_t *number) {
    working *self = user;
    if (!self->worker->is_ready(self->worker, wanted, idle))
        return false;
    self->task = self->worker->take(self->worker);
    *number = self->task ? self->task->number - 1 : 0;
    return true;
}

static bool next_job(void *user, cw_ant_job *job) {
    working *self = user;
    if (!self->worker->is_ready)
        self->task = self->worker->take(self->worker);
    if (!self->task)
        return false;
    *job = self->task->job;
    job->rule = self->task->rule;
    self->under_way++;
    return true;
}

static text *begin_row(working *self, const cw_ant_job *job) {
    columns_put_job(&self->rows, self->setup->columns, job);
    return &self->rows;
}

static bool give(working *self, const cw_ant_job *job, bool is_misfit) {
    text *rows = &self->rows;
    text_add(rows, ""); /* a probe may have no rows */
    rows->length++;
    text_add(rows, "");
    if (is_misfit)
        text_append(rows, job->seeded ? "%.200s with seed %" PRIu64 : "%.200s", job->rule,
                    job->seed);
    self->under_way--;
    self->misfits += is_misfit;
    const size_t size = rows->length + 1;
    rows->length = 0;
    return !rows->failed && self->worker->give(self->worker, rows->characters, size);
}

static bool give_result(void *user, const cw_ant_job *job, const cw_ant_result *result) {
    text *row = begin_row(user, job);
    if (result->out_of_memory) {
        text_append(row, ",%d," OUT_OF_MEMORY ",,,,,,,,\n", result->colours);
        return give(user, job, true);
    }
    char columns[256], *at = columns;
    at += sprintf(at, ",%d,%s,%" PRIu64, result->colours, result->escaped ? "escaped" : "budget",
                  result->steps);
    at += sprintf(at, result->period ? ",%" PRId64 ",%" PRId64 ",%" PRId64 : ",,,", result->period,
                  result->dx, result->dy);
    at += sprintf(at, result->onset >= 0 ? ",%" PRId64 : ",", result->onset);
    at += sprintf(at, ",%" PRId64 ",%" PRId64, result->width, result->height);
    sprintf(at, result->tail_period ? ",%" PRId64 : ",", result->tail_period);
    text_append(row, "%s\n", columns);
    return give(user, job, false);
}

static bool give_proof(void *user, const cw_ant_job *job, const cw_ant_proof *proof) {
    text *row = begin_row(user, job);
    columns_put_proof(row, proof);
    text_add(row, "\n");
    return give(user, job, proof->out_of_memory);
}

static bool give_growth(void *user, const cw_ant_job *job, const cw_ant_growth *growth) {
    if (growth->out_of_memory)
        text_append(begin_row(user, job), ",,,,,,,," OUT_OF_MEMORY ",,,,,\n");
    for (size_t i = 0; !growth->out_of_memory && i < growth->window_count; i++) {
        const cw_ant_window *window = growth->windows[i];
        text_append(begin_row(user, job),
                    ",%d,%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64
                    ",%s,%.3f,%.3f,%.3f,%" PRId64 ",%" PRId64 "\n",
                    window->k, UINT64_C(1) << window->k, window->area, window->perimeter,
                    window->new_cells, window->boundary_steps, window->fresh_nbrs,
                    growth->escaped ? "true" : "false", window->rg2, window->ant_r2,
                    window->ant_var, window->width, window->height);
    }
    return give(user, job, growth->out_of_memory);
}

cw_status ant_rows_work(job_worker *worker, const void *given, cw_error *error) {
    const ant_setup *setup = given;
    cw_ant_stats stats;
    cw_ant_stats_init(&stats, sizeof stats);
    cw_ant_options options = setup->options;
    options.device_index = worker->device_index;
    options.threads = worker->threads;
    if (options.planned_jobs)
        options.planned_jobs = (options.planned_jobs - 1) / (uint64_t)worker->count + 1;
    if (worker->is_ready)
        options.max_memory -= options.max_memory / ANT_WAITING_SHARE;
    options.progress = worker->progress.callback;
    options.progress_user = worker->progress.user;
    options.stats = &stats;

    const pacer shared = {is_ready, worker->host_sharers, MAX(1, worker->gpu_sharers)};
    const pacer *pacer = worker->is_ready ? &shared : NULL;
    working self = {worker, setup, .task = NULL};
    cw_status status;
    if (setup->question == ANT_SWEEP)
        status = sweep_paced(pacer, next_job, give_result, &self, &options, error);
    else if (setup->question == ANT_PROVE)
        status = prove_paced(pacer, next_job, give_proof, &self, &options, error);
    else
        status = probe_paced(pacer, next_job, give_growth, &self, &options, error);
    memcpy(&worker->summary, &stats, sizeof stats);
    free(self.rows.characters);
    if (self.rows.failed)
        return FAIL_MEMORY(error);
    const bool all_have_rows = !self.task && !self.under_way;
    return status == CW_ERROR_MEMORY && self.misfits && all_have_rows ? CW_OK : status;
}
