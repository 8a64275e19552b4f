/* Puts a sweep's guess at a highway to the proof's check (docs/ant-proofs.md).
 *
 * A quick ant walks to the onset, or starts from step 0 where that is not known. At growing times
 * it tries the period, and each multiple of it at which its last states and colours recur. A
 * check counts only if it ends before the exit, and is no longer than the moves were seen to repeat
 * for: they then repeat for ever. So the verdict depends only on the job and the board's size. */
#ifndef ANTS_SWEEP_CHECK_H
#define ANTS_SWEEP_CHECK_H

#include "ants/prove/prover.h"

/* On a board that is random everywhere, or with turn noise, nothing can be proved. */
bool guess_can_be_checked(const queued_job *job);

/* The most steps that the job's head start may have, for the verdict to be the same; 0 if one is
 * not worth making. */
uint64_t guess_head_start_steps(const queued_job *job);

/* For a job whose cw_ant_result is complete. It takes the highway out unless the check holds. */
extern const prover_kind guess_checker;

#endif
