/* The rules of a survey, read and checked before any is run. */
#ifndef SURVEY_JOBS_H
#define SURVEY_JOBS_H

#include "base/progress.h"
#include "survey/plan.h"

/* It starts as {0}, and owns its jobs. */
typedef struct survey_jobs {
    survey_job **at;
    size_t count, capacity;
} survey_jobs;

bool survey_source_is_file(const char *source);
cw_status survey_jobs_read(const cw_survey_options *options, const survey_plan *plan,
                           progress *progress, survey_jobs *jobs, cw_error *error);
cw_status survey_jobs_add_copy(survey_jobs *jobs, const survey_job *job, cw_error *error);
void survey_jobs_free(survey_jobs *jobs);

#endif
