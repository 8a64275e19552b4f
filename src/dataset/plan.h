/* cw_dataset_write for long runs and job arrays, as docs/resuming.md describes them. */
#ifndef DATASET_PLAN_H
#define DATASET_PLAN_H

#include <cellwarp/dataset.h>

#include "jobs/runner.h"
#include "jobs/share.h"

/* All zero writes a whole dataset in one go. */
typedef struct dataset_plan {
    /* Whatever is in the folder must be of this run, in any version. If it is finished, it is only
     * verified. */
    bool resume;
    const char *from; /* a manifest that has the parameters; a join takes its first part's */
    share share;      /* of the shards or tasks */
    const char *const *parts; /* the folders of all shares, to take the files from */
    size_t part_count;
    job_runner *runner; /* of shards; NULL for this process's threads */
} dataset_plan;

/* After a failure, `*kept` says whether finished files wait for this run to go on. */
cw_status dataset_write_planned(const cw_dataset_options *options, const dataset_plan *plan,
                                const char *folder, bool *kept, cw_error *error);

#endif
