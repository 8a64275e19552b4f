/* Takes a round of rules, sorts it into groups that can share a batch, and runs those: one after
 * another on the GPU, or a small one on each thread. */
#include "survey/work.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/pool.h"
#include "survey/group.h"
#include "survey/jobs.h"

enum {
    MAX_ROUND = 1 << 15,
    CPU_GROUP = 16, /* fills a vector, and stays in the cache */
};

/* Rough cell updates a second. A round takes about half of one. */
static const double CORE_RATE = 4e10, CUDA_RATE = 2e12, CUDA_START_SECONDS = 1;
static const double GPU_BYTES = 0x1p31;

typedef struct surveyor {
    job_worker *worker;
    const survey_plan *plan;
    pool *pool;
    survey_gpu gpu;
    uint64_t host_room, gpu_room;
    double done;
    atomic_bool is_cancelled;

    survey_jobs jobs; /* the round */
    survey_trial trials[MAX_ROUND], *sorted[MAX_ROUND];
    survey_group groups[MAX_ROUND]; /* those for the CPU */
    size_t group_count;
    double largest; /* of those, in bytes */
} surveyor;

static int compare_jobs(const survey_job *a, const survey_job *b) {
    return a->dimensions - b->dimensions ?: a->states - b->states ?: a->family - b->family;
}

static int compare_trials(const void *first, const void *second) {
    const survey_trial *a = *(survey_trial *const *)first, *b = *(survey_trial *const *)second;
    return compare_jobs(a->job, b->job) ?: (a > b) - (a < b);
}

/* Only the calling thread may reach the user. */
static bool poll_user(void *user, const cw_progress *progress) {
    (void)progress;
    surveyor *self = user;
    if (!self->is_cancelled && progress_poll(&self->worker->progress, NULL) != CW_OK)
        self->is_cancelled = true;
    return !self->is_cancelled;
}

static bool poll_flag(void *user, const cw_progress *progress) {
    (void)progress;
    return !((surveyor *)user)->is_cancelled;
}

static cw_status run_on_cpu(void *context, int64_t index, int thread, cw_error *error) {
    survey_group group = ((surveyor *)context)->groups[index];
    group.poll = thread ? poll_flag : poll_user;
    return survey_group_run(&group, error);
}

static cw_status run_cpu_groups(surveyor *self, cw_error *error) {
    if (!self->group_count)
        return CW_OK;
    const int threads = pool_threads(self->pool);
    const int at_once = (int)MAX(
        MIN(MIN(threads, (double)self->group_count), (double)self->host_room / self->largest), 1);
    for (size_t i = 0; i < self->group_count; i++)
        self->groups[i].threads = threads / at_once;
    const pool_job job = {run_on_cpu, self, (int64_t)self->group_count, .max_threads = at_once};
    return pool_run(self->pool, &job, error);
}

static cw_status check_memory(const surveyor *self, double bytes, bool on_gpu, cw_error *error) {
    return memory_check("a world with its window", bytes, on_gpu ? "the GPU" : "this machine",
                        on_gpu ? self->gpu_room : self->host_room, self->plan->max_memory, error);
}

/* Runs like rules on the GPU, as far as that suits them, and leaves the rest in `like`. */
static cw_status run_on_gpu(surveyor *self, survey_group *like, cw_error *error) {
    const survey_job *job = like->trials[0]->job;
    const double bytes = survey_rule_bytes(self->plan, job, true);
    const double updates = survey_updates(self->plan, job) * (double)like->count;
    const bool is_forced = self->plan->device == CW_DEVICE_CUDA;
    /* Each kind of rule needs a kernel, which a few rules do not pay for. */
    if (!is_forced && (updates < CORE_RATE || bytes > (double)self->gpu_room))
        return CW_OK;
    TRY(check_memory(self, bytes, true, error));
    const size_t most = (size_t)MAX(MIN((double)self->gpu_room, GPU_BYTES) / bytes, 1);
    while (like->count) {
        survey_group group = *like;
        group.count = MIN(like->count, most);
        group.gpu = &self->gpu;
        const cw_status status = survey_group_run(&group, error);
        if (status != CW_OK)
            return status == CW_ERROR_UNSUPPORTED && !is_forced ? CW_OK : status;
        self->worker->summary.words[0] += group.count;
        like->trials += group.count;
        like->count -= group.count;
    }
    return CW_OK;
}

static cw_status deal_to_threads(surveyor *self, survey_group like, cw_error *error) {
    const double bytes = survey_rule_bytes(self->plan, like.trials[0]->job, false);
    const int threads = pool_threads(self->pool);
    TRY(check_memory(self, bytes, false, error));
    const size_t most = (size_t)MAX(MIN((double)self->host_room / threads / bytes, CPU_GROUP), 1);
    for (size_t first = 0; first < like.count; first += most) {
        survey_group *group = &self->groups[self->group_count++];
        *group = like;
        group->trials += first;
        group->count = MIN(like.count - first, most);
        self->largest = MAX(self->largest, bytes * (double)group->count);
    }
    return CW_OK;
}

static cw_status run_round(surveyor *self, cw_error *error) {
    const size_t count = self->jobs.count;
    for (size_t i = 0; i < count; i++) {
        self->trials[i] = (survey_trial){.job = self->jobs.at[i]};
        self->sorted[i] = &self->trials[i];
    }
    qsort((void *)self->sorted, count, sizeof(survey_trial *), compare_trials);
    self->group_count = 0;
    self->largest = 0;
    for (size_t first = 0, end = 1; first < count; first = end++) {
        const survey_job *job = self->sorted[first]->job;
        while (end < count && job->dimensions < 3 && !compare_jobs(job, self->sorted[end]->job))
            end++;
        survey_group like = {self->plan,  self->sorted + first,
                             end - first, .threads = self->worker->threads,
                             poll_user,   self};
        if (self->gpu.gpu)
            TRY(run_on_gpu(self, &like, error));
        if (like.count)
            TRY(deal_to_threads(self, like, error));
    }
    return run_cpu_groups(self, error);
}

static cw_status give_round(surveyor *self, cw_error *error) {
    text line = {0};
    cw_status status = CW_OK;
    for (size_t i = 0; status == CW_OK && i < self->jobs.count; i++) {
        line.length = 0;
        survey_write_row(self->trials[i].job->name, self->trials[i].values, &line);
        if (line.failed)
            status = FAIL_MEMORY(error);
        else if (!self->worker->give(self->worker, line.characters, line.length + 1))
            status = CW_CANCELLED;
    }
    free(line.characters);
    self->done += (double)self->jobs.count;
    return status ?: progress_report(&self->worker->progress, self->done, error);
}

/* It leaves no jobs at the end of the list. */
static cw_status take_round(surveyor *self, cw_error *error) {
    job_worker *worker = self->worker;
    const int threads = pool_threads_at_once(self->pool);
    const double budget = (self->gpu.gpu ? CUDA_RATE : CORE_RATE * threads) / 2;
    const int64_t even = ceil_div((int64_t)self->plan->rules, worker->count);
    int64_t wanted = 1;
    survey_jobs_free(&self->jobs);
    for (int64_t count = 0; count < wanted; count++) {
        if (count && worker->is_ready && !worker->is_ready(worker, wanted - count, false))
            break;
        const survey_job *job = worker->take(worker);
        if (!job)
            break;
        TRY(survey_jobs_add_copy(&self->jobs, job, error));
        const double fit = MAX(budget / survey_updates(self->plan, job), threads * CPU_GROUP);
        wanted = (int64_t)MIN(fit, (double)MIN(even, MAX_ROUND));
    }
    return CW_OK;
}

static cw_status open_gpu(surveyor *self, cw_error *error) {
    uint64_t free_bytes;
    TRY(survey_gpu_open(&self->gpu, error));
    TRY(gpu_free_memory(self->gpu.gpu, &free_bytes, error));
    self->gpu_room = MIN(free_bytes / 2 / (uint64_t)MAX(self->worker->gpu_sharers, 1),
                         self->plan->max_memory ?: UINT64_MAX);
    return CW_OK;
}

static cw_status run_all(surveyor *self, cw_error *error) {
    const survey_plan *plan = self->plan;
    TRY(pool_create(self->worker->threads, &self->pool, error));
    self->host_room = MIN(memory_available() / (uint64_t)MAX(self->worker->host_sharers, 1),
                          plan->max_memory ?: UINT64_MAX);
    const double cpu_rate = CORE_RATE * pool_threads_at_once(self->pool) * self->worker->count;
    if (plan->device == CW_DEVICE_CUDA)
        TRY(open_gpu(self, error));
    else if (plan->device == CW_DEVICE_AUTO && plan->updates / cpu_rate > CUDA_START_SECONDS &&
             open_gpu(self, NULL) != CW_OK)
        survey_gpu_close(&self->gpu);
    for (;;) {
        TRY(take_round(self, error));
        if (!self->jobs.count)
            return CW_OK;
        TRY(run_round(self, error) ?: give_round(self, error));
    }
}

cw_status survey_work(job_worker *worker, const void *setup, cw_error *error) {
    surveyor *self = calloc(1, sizeof *self);
    if (!self)
        return FAIL_MEMORY(error);
    self->worker = worker;
    self->plan = setup;
    self->gpu.index = worker->device_index;
    const cw_status status = run_all(self, error);
    survey_gpu_close(&self->gpu);
    if (self->pool)
        pool_destroy(self->pool);
    survey_jobs_free(&self->jobs);
    free(self);
    return status;
}
