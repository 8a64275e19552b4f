#ifndef SURVEY_WORK_H
#define SURVEY_WORK_H

#include "jobs/runner.h"

/* Its setup is a survey_plan, a job is a survey_job, and a result is a line of CSV. The first word
 * of its summary counts the rules that ran on a GPU. */
job_work survey_work;

#endif
