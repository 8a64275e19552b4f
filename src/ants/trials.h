/* Trials: every thread takes jobs straight from the queue, and ends those that are soon over. A
 * slot and a time slice would cost such a job a thousand times what it needs. The others go on to
 * the slots. A trial never changes a result. */
#ifndef ANTS_TRIALS_H
#define ANTS_TRIALS_H

#include "ants/queue.h"
#include "base/pool.h"

/* Returns the job's new state: JOB_DONE, JOB_WAITING if it needs a slot, or JOB_JUDGED if the
 * workload will see to it. `space` is the thread's own, and starts zeroed. */
typedef job_state trial_fn(void *space, queued_job *job, const cw_ant_options *options);

typedef struct trials {
    trial_fn *trial;
    size_t space_bytes;

    char *spaces;
    int threads;    /* 0 if there are no trials */
    int64_t failed; /* jobs so far that a trial did not end */
} trials;

/* Set the first two fields. There are no trials if `trial` is NULL, or memory is short. Returns
 * the share of max_memory taken. Free `spaces`. */
double trials_open(trials *trials, job_queue *queue, const pool *threads,
                   const cw_ant_options *options);

/* Tries jobs for a moment, or until `wanted` are ready for slots. */
cw_status trials_take_turn(trials *trials, job_queue *queue, int64_t wanted, pool *threads,
                           const cw_ant_options *options, cw_error *error);

#endif
