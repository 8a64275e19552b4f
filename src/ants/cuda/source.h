#ifndef ANTS_CUDA_SOURCE_H
#define ANTS_CUDA_SOURCE_H

#include <cellwarp/common.h>

/* The CUDA text of the ant kernels. The caller frees it. */
cw_status ant_kernel_source(char **source, cw_error *error);

#endif
