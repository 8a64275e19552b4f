/* What the program needs of a survey, beyond the public calls. */
#ifndef SURVEY_RUN_H
#define SURVEY_RUN_H

#include <cellwarp/survey.h>

#include "jobs/runner.h"

/* Set the first fields, each of which may be NULL; the rest start at 0. */
typedef struct survey_session {
    job_runner *runner;
    /* These get the progress's `user`. */
    void (*before_output)(void *user);
    void (*going_on)(void *user, uint64_t kept);

    uint64_t kept, finished, on_gpu; /* rules: of earlier runs, of this one, and of those */
} survey_session;

cw_status survey_run(const cw_survey_options *options, survey_session *session, cw_survey **survey,
                     cw_error *error);

#endif
