/* The workload whose results are cw_ant_proofs.
 *
 * A job that settles early ends in its trial (short_proof.h). For the others
 * the slots are a filter (filter.h). A job that passes it, or leaves the slots' board, is a
 * suspect, and starts again in a prover on the CPU. Both are functions of the job and the board's
 * size. */
#ifndef ANTS_PROVE_PROVE_H
#define ANTS_PROVE_PROVE_H

#include <cellwarp/ant_proofs.h>

#include "ants/scheduler.h"

/* Refuses a job that no proof can be about. */
cw_status prove_admit(ant_job *job, cw_error *error);

/* The filter with the plain walker, and a prover whose proof is then verified. */
cw_status prove_by_reference(queued_job *job, const cw_ant_options *options, progress *progress,
                             cw_error *error);

/* `progress` stays where it is. */
cw_status verify_proof(const ant_job *job, const cw_ant_proof *proof, uint64_t max_memory,
                       progress *progress, cw_error *error);

#endif
