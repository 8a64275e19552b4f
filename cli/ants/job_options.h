/* The options that every command with ant jobs reads in the same way. */
#ifndef CLI_ANTS_JOB_OPTIONS_H
#define CLI_ANTS_JOB_OPTIONS_H

#include <cellwarp/ants.h>

#include "options.h"

#define ANY_SEED "a whole number from 0 to 2^64 - 1"

extern const option_type option_seed;    /* uint64_t */
extern const option_type option_patch;   /* int64_t */
extern const option_type option_lattice; /* cw_ant_lattice */

void job_add_lattice_option(options *options, cw_ant_lattice *lattice);
/* --turn-noise and --noise-seed. */
void job_add_noise_options(options *options, double *turn_noise, uint64_t *noise_seed);

#endif
