/* Compiled kernels on disk, found by a hash of their source and architecture. The cache is only
 * ever a shortcut: whatever goes wrong with it costs a compile. */
#ifndef CUDA_CACHE_H
#define CUDA_CACHE_H

#include "cuda/nvrtc.h"

/* False if there is no such entry, or a damaged one. */
bool kernel_cache_read(const char *source, int architecture, gpu_image *image);
void kernel_cache_write(const char *source, int architecture, const gpu_image *image);

#endif
