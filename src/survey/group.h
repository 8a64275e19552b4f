/* Runs a group of like rules as one batch, a soup at a time. Each world's last generations stay on
 * the device that stepped them, and only their counts leave it. */
#ifndef SURVEY_GROUP_H
#define SURVEY_GROUP_H

#include "gpu/gpu.h"
#include "survey/plan.h"
#include "survey/rows.h"

typedef struct survey_trial {
    const survey_job *job;
    uint64_t sums[SURVEY_COLUMNS]; /* over the soups so far; they start at 0 */
    unsigned values[SURVEY_COLUMNS];
} survey_trial;

/* It starts as {0}, with an index. */
typedef struct survey_gpu {
    int index;
    gpu *gpu;
    gpu_kernel kernel;
    gpu_address memory;
    size_t bytes;
} survey_gpu;

typedef struct survey_group {
    const survey_plan *plan;
    survey_trial *const *trials;
    size_t count;
    survey_gpu *gpu; /* NULL on the CPU */
    int threads;
    cw_progress_fn poll;
    void *poll_user;
} survey_group;

/* What a rule adds to a group's memory. */
double survey_rule_bytes(const survey_plan *plan, const survey_job *job, bool on_gpu);
/* Fills in the trials' values. */
cw_status survey_group_run(const survey_group *group, cw_error *error);

cw_status survey_cuda_source(char **source, cw_error *error);
/* Call survey_gpu_close even if it fails. */
cw_status survey_gpu_open(survey_gpu *gpu, cw_error *error);
void survey_gpu_close(survey_gpu *gpu);

#endif
