/* The options of every command that computes: --device, --threads and --max-memory. */
#ifndef CLI_COMPUTE_H
#define CLI_COMPUTE_H

#include <cellwarp/cellwarp.h>

#include "options.h"

/* All zero is the library's default for each. */
typedef struct compute {
    cw_device device;
    int device_index;
    int threads;
    uint64_t max_memory;
} compute;

extern const option_type option_memory; /* uint64_t */

void compute_add_options(options *options, compute *compute);

#endif
