/* NVRTC, NVIDIA's run-time compiler, version 12 or 13. It needs no GPU. */
#ifndef CUDA_NVRTC_H
#define CUDA_NVRTC_H

#include <cellwarp/common.h>

/* Code that the driver can load. The holder frees `bytes`. */
typedef struct gpu_image {
    char *bytes;
    size_t size;
} gpu_image;

/* Loads NVRTC, once per process, and gives its version as 10 * major + minor. */
cw_status nvrtc_version(int *version, cw_error *error);

/* `architecture` is the compute capability as 10 * major + minor. */
cw_status nvrtc_compile(const char *source, int architecture, gpu_image *image, cw_error *error);

#endif
