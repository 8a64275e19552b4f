/* The kind of a proved walk: a hash of the canonical form of the turns of one period.
 *
 * Turns say nothing of place or rotation. The canonical form is the least of the word's cyclic
 * shifts and those of its mirror image, which leaves out phase and reflection too. */
#ifndef ANTS_TALLY_KIND_H
#define ANTS_TALLY_KIND_H

#include <cellwarp/ant_proofs.h>

#include "ants/prove/short_walk.h"
#include "base/memory_budget.h"
#include "base/progress.h"

/* A thread's room for short walks. It starts zeroed. */
typedef struct kind_space {
    short_walk walk;
    uint8_t turns[SHORT_MOST_STEPS];
} kind_space;

/* Walks the job again. Without a `space`, or if the walk is long, it takes the plain walker.
 * Progress stays where it is. */
cw_status kind_of_proof(const ant_job *job, const cw_ant_proof *proof, kind_space *space,
                        memory_budget *memory, progress *progress, uint64_t *kind, cw_error *error);

#endif
