/* Takes one job to a proof or to its budget, a little at a time.
 *
 * At doubling times it takes a look: it walks on until the check holds from there, or the next look
 * is due. Then two ants a period apart walk from the look before, or if need be from the start, to
 * find where the repetition begins. */
#ifndef ANTS_PROVE_PROVER_H
#define ANTS_PROVE_PROVER_H

#include <cellwarp/ant_proofs.h>

#include "ants/prove/quick_board.h"
#include "ants/queue.h"
#include "base/memory_budget.h"
#include "base/progress.h"

typedef enum prover_state {
    PROVER_WORKING,
    PROVER_DONE, /* the job has its result and its steps */
    PROVER_OUT_OF_MEMORY,
} prover_state;

typedef struct prover_kind {
    /* NULL if there is no memory. */
    void *(*create)(queued_job *job, memory_budget *memory);
    /* Works for a fraction of a millisecond, or for longer when it checks a large board. */
    prover_state (*advance)(void *prover);
    void (*destroy)(void *prover);
} prover_kind;

/* Its result is a cw_ant_proof. */
extern const prover_kind period_finder;
/* Its `create`, on any board in place of the job's. */
void *period_finder_from(queued_job *job, const ant_start *start, memory_budget *memory);

/* What provers may take of a `max_memory` as in cw_ant_options. */
uint64_t prover_memory_cap(uint64_t max_memory);

/* Takes a job to its end on this thread. Progress stays where it is. */
cw_status prover_run(const prover_kind *kind, queued_job *job, memory_budget *memory,
                     progress *progress, cw_error *error);

/* The error for a job that ran out of memory with no other beside it. */
cw_status prover_fail_to_fit(const memory_budget *memory, cw_error *error);

#endif
