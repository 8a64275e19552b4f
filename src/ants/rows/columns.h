/* The columns that name a job, and those of a proof, as every result spells them. */
#ifndef ANTS_ROWS_COLUMNS_H
#define ANTS_ROWS_COLUMNS_H

#include <cellwarp/ant_proofs.h>

#include "base/text.h"

#define PROOF_COLUMNS "outcome,period,dx,dy,onset,proved_at"

/* Those that follow the rule. */
typedef struct job_columns {
    bool lattice, bg_seed, patch, noise_seed;
} job_columns;

void columns_put_names(text *header, job_columns columns);
void columns_put_job(text *row, job_columns columns, const cw_ant_job *job);
/* Each with a comma before it. */
void columns_put_proof(text *row, const cw_ant_proof *proof);

#endif
