#include "survey/group.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"

extern const char measure_complexity_cuh[], survey_counts_cuh[], survey_count_cu[];

enum {
    BLOCK_THREADS = 64,
    ALIGNMENT = 256,
};

typedef struct group_run {
    const survey_group *group;
    const survey_job *first;
    cw_batch *batch;
    uint8_t *starts; /* these three are the host's */
    survey_counts *counts;
    uint8_t *frames;
    uint64_t device_starts;
    survey_launch launch;
} group_run;

cw_status survey_cuda_source(char **source, cw_error *error) {
    text all = {0};
    text_append(&all, "%s%s%s", measure_complexity_cuh, survey_counts_cuh, survey_count_cu);
    return text_finish(&all, source, error);
}

cw_status survey_gpu_open(survey_gpu *self, cw_error *error) {
    TRY(gpu_open(self->index, &self->gpu, error));
    char *source;
    TRY(survey_cuda_source(&source, error));
    const cw_status status =
        gpu_load_kernel(self->gpu, source, "count_worlds", BLOCK_THREADS, 0, &self->kernel, error);
    free(source);
    return status;
}

void survey_gpu_close(survey_gpu *self) {
    if (self->gpu) {
        gpu_release(self->gpu, self->memory);
        gpu_unload_kernel(self->gpu, &self->kernel);
        gpu_close(self->gpu);
    }
    *self = (survey_gpu){.index = self->index};
}

static cw_status reserve(survey_gpu *self, size_t bytes, cw_error *error) {
    if (bytes <= self->bytes)
        return CW_OK;
    gpu_release(self->gpu, self->memory);
    self->memory = self->bytes = 0;
    TRY(gpu_allocate(self->gpu, bytes, &self->memory, error));
    self->bytes = bytes;
    return CW_OK;
}

double survey_rule_bytes(const survey_plan *plan, const survey_job *job, bool on_gpu) {
    const survey_shape shape = survey_shape_of(plan, job);
    return (shape.window + 4.0) * shape.frame_bytes + sizeof(survey_counts) +
           (on_gpu ? sizeof(complexity_scratch) : 0);
}

static size_t aligned(size_t bytes) {
    return (size_t)round_up((int64_t)bytes, ALIGNMENT);
}

static cw_status allocate(group_run *run, cw_error *error) {
    survey_launch *launch = &run->launch;
    survey_gpu *gpu = run->group->gpu;
    const size_t count = run->group->count, frame = (size_t)launch->shape.frame_bytes;
    const size_t twins = aligned(count * frame * ((size_t)launch->shape.window + 1));
    const size_t starts = twins + aligned(count * frame), counts = starts + aligned(2 * frame);
    const size_t scratch = counts + aligned(count * sizeof *run->counts);
    run->starts = malloc(2 * frame);
    run->counts = calloc(count, sizeof *run->counts);
    run->frames = gpu ? NULL : malloc(starts);
    if (!run->starts || !run->counts || (!gpu && !run->frames))
        return FAIL_MEMORY(error);
    if (gpu)
        TRY(reserve(gpu, scratch + count * sizeof(complexity_scratch), error));
    launch->frames = gpu ? gpu->memory : (uintptr_t)run->frames;
    launch->twins = launch->frames + twins;
    launch->counts = launch->frames + counts;
    launch->scratch = launch->frames + scratch;
    run->device_starts = gpu ? gpu->memory + starts : (uintptr_t)run->starts;
    return CW_OK;
}

static cw_status make_batch(group_run *run, cw_error *error) {
    const survey_group *group = run->group;
    const char **texts = (const char **)calloc(group->count, sizeof *texts);
    if (!texts)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < group->count; i++)
        texts[i] = survey_job_text(group->trials[i]->job);
    cw_batch_options options = survey_batch_options(group->plan, run->first);
    options.rules = texts;
    options.rule_count = group->count;
    options.device = group->gpu ? CW_DEVICE_CUDA : CW_DEVICE_CPU;
    options.device_index = group->gpu ? group->gpu->index : 0;
    options.threads = group->threads;
    options.progress = group->poll;
    options.progress_user = group->poll_user;
    const cw_status status = cw_batch_create(&options, &run->batch, error);
    free((void *)texts);
    return status;
}

static void *pointer_to(uint64_t address) {
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

static cw_status count_soup(group_run *run, uint64_t soup, cw_error *error) {
    const survey_group *group = run->group;
    survey_launch *launch = &run->launch;
    const size_t frame = (size_t)launch->shape.frame_bytes;
    gpu *gpu = group->gpu ? group->gpu->gpu : NULL;
    survey_draw_soup(group->plan, run->first, soup, run->starts);
    if (gpu)
        TRY(gpu_upload(gpu, run->device_starts, run->starts, 2 * frame, error));

    int64_t strides[4];
    cw_batch_job step = survey_batch_job(group->plan, run->first, group->count, strides);
    step.on_device = gpu;
    step.cells = pointer_to(run->device_starts + frame);
    step.result = pointer_to(launch->twins);
    TRY(cw_batch_step(run->batch, &step, error));
    step.cells = pointer_to(run->device_starts);
    step.result = pointer_to(launch->frames);
    step.generations -= (uint64_t)launch->shape.window;
    step.frames += (uint64_t)launch->shape.window;
    TRY(cw_batch_step(run->batch, &step, error));

    if (!gpu) {
        for (int i = 0; i < launch->worlds; i++)
            run->counts[i] = survey_count(&launch->shape, run->frames, pointer_to(launch->twins), i,
                                          &(complexity_scratch){0});
        return CW_OK;
    }
    const int blocks = (int)ceil_div(launch->worlds, BLOCK_THREADS);
    TRY(gpu_clear(gpu, launch->scratch, group->count * sizeof(complexity_scratch), error));
    TRY(gpu_launch(gpu, &group->gpu->kernel, blocks, false, launch, error));
    return gpu_download(gpu, run->counts, launch->counts, group->count * sizeof *run->counts,
                        error);
}

static void add_counts(uint64_t sums[SURVEY_COLUMNS], const survey_counts *counts) {
    sums[SURVEY_DENSITY] += counts->live;
    sums[SURVEY_ACTIVITY] += counts->changed;
    sums[SURVEY_ENTROPY] += counts->complexity.entropy;
    sums[SURVEY_COMPRESSION] += counts->complexity.compression;
    sums[SURVEY_DAMAGE] += counts->damaged;
    sums[SURVEY_PERIOD] = MAX(sums[SURVEY_PERIOD], counts->period ?: UINT64_MAX);
}

static void take_means(survey_trial *trial, const survey_shape *shape, uint64_t soups) {
    const uint64_t cells = (uint64_t)shape->width * (uint64_t)shape->rows;
    const uint64_t picture = cells * (uint64_t)shape->shown, period = trial->sums[SURVEY_PERIOD];
    const uint64_t wholes[SURVEY_PERIOD] = {picture, picture, MEASURE_ONE, MEASURE_ONE, cells};
    for (int i = 0; i < SURVEY_PERIOD; i++)
        trial->values[i] = millionths(trial->sums[i], wholes[i] * soups);
    trial->values[SURVEY_PERIOD] = period == UINT64_MAX ? 0 : (unsigned)period;
}

cw_status survey_group_run(const survey_group *group, cw_error *error) {
    const survey_job *first = group->trials[0]->job;
    group_run run = {
        group, first,
        .launch = {.worlds = (int)group->count, .shape = survey_shape_of(group->plan, first)}};
    cw_status status = make_batch(&run, error) ?: allocate(&run, error);
    for (uint64_t soup = 0; status == CW_OK && soup < group->plan->soups; soup++) {
        status = count_soup(&run, soup, error);
        for (size_t i = 0; status == CW_OK && i < group->count; i++)
            add_counts(group->trials[i]->sums, &run.counts[i]);
    }
    for (size_t i = 0; i < group->count; i++)
        take_means(group->trials[i], &run.launch.shape, group->plan->soups);
    cw_batch_free(run.batch);
    free(run.starts);
    free(run.counts);
    free(run.frames);
    return status;
}
