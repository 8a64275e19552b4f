/* What a survey does with each rule: its worlds and their soups. Plans and jobs are plain bytes, as
 * they cross processes. */
#ifndef SURVEY_PLAN_H
#define SURVEY_PLAN_H

#include <cellwarp/batch.h>
#include <cellwarp/survey.h>

#include "measure/complexity.cuh"
#include "survey/counts.cuh"

typedef struct survey_plan {
    int64_t sides[3];
    cw_edges edges;
    uint64_t generations, window, soups, seed;
    double density;
    cw_device device;
    uint64_t max_memory;
    uint64_t rules; /* that are still to do, */
    double updates; /* and their cell updates */
} survey_plan;

typedef struct survey_job {
    uint32_t size; /* with its strings */
    uint32_t text_offset;
    int states, dimensions;
    int family;  /* rules of one family and range run well together */
    char name[]; /* and then, if that differs, the text that the rule is read from */
} survey_job;

static inline const char *survey_job_text(const survey_job *job) {
    return job->name + job->text_offset;
}

cw_status survey_plan_make(const cw_survey_options *options, survey_plan *plan, cw_error *error);
/* Whether the rule's worlds can be made. The calls below take only such rules. */
cw_status survey_plan_check(const survey_plan *plan, const survey_job *job, cw_error *error);

survey_shape survey_shape_of(const survey_plan *plan, const survey_job *job);
/* Of all soups, with their twins. */
double survey_updates(const survey_plan *plan, const survey_job *job);
/* All but the rules, and where they run. */
cw_batch_options survey_batch_options(const survey_plan *plan, const survey_job *job);
/* A step of `count` worlds from one start, which `strides` makes them share. */
cw_batch_job survey_batch_job(const survey_plan *plan, const survey_job *job, size_t count,
                              int64_t strides[4]);

/* Writes two frames: a soup, and its twin, in which one cell differs. */
void survey_draw_soup(const survey_plan *plan, const survey_job *job, uint64_t index,
                      uint8_t *frames);

#endif
