#ifndef CLI_ANTS_PROOF_FILE_H
#define CLI_ANTS_PROOF_FILE_H

#include <cellwarp/ant_proofs.h>

#include "ants/job_file.h"

/* Reads the proof in the file's present row. Returns an exit status. */
int proof_file_read(const job_file *file, cw_ant_proof *proof);

#endif
