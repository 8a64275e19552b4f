/* The trial of prove: proves a job that settles early from the log of one short walk.
 *
 * At growing times it tries each period with which the log ends twice over, shortest first, on the
 * steps already taken. It gives the very result that the filter and a prover would. */
#ifndef ANTS_PROVE_SHORT_PROOF_H
#define ANTS_PROVE_SHORT_PROOF_H

#include "ants/prove/short_walk.h"
#include "ants/queue.h"

typedef struct short_prover {
    short_walk walk;
    uint8_t before[SHORT_CELLS]; /* during a check: the first colour read in each cell, plus 1 */
    uint64_t misses;             /* trials of this rule since its last proof */
} short_prover;

/* A trial_fn (trials.h), whose space is a short_prover. A job that it leaves as JOB_JUDGED has
 * passed the filter. */
job_state short_prove(void *space, queued_job *job, const cw_ant_options *options);

#endif
