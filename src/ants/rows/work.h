/* A worker's part in the ants' job stream: it walks jobs, and gives their rows. A result is two
 * strings: the rows, and the job's name if it did not fit. The summary is a cw_ant_stats. */
#ifndef ANTS_ROWS_WORK_H
#define ANTS_ROWS_WORK_H

#include "ants/rows/columns.h"
#include "ants/rows/source.h"
#include "jobs/runner.h"

typedef enum ant_question {
    ANT_SWEEP,
    ANT_PROVE,
    ANT_PROBE,
} ant_question;

enum {
    ANT_WAITING_SHARE = 16 /* of max_memory, one part in so many is left to a coordinator */
};

typedef struct ant_setup {
    ant_question question;
    cw_ant_options options; /* its pointers are not used */
    job_columns columns;
} ant_setup;

/* A job. It ends with its rule's text. */
typedef struct ant_task {
    int64_t number; /* from 1 */
    cw_ant_job job;
    char rule[MAX_LISTED_BYTES + 1];
} ant_task;

job_work ant_rows_work;

#endif
