/* NVRTC, NVIDIA's run-time compiler, version 12 or 13. It needs no GPU. */
#ifndef GPU_NVRTC_H
#define GPU_NVRTC_H

#include <cellwarp/common.h>

/* Code that the driver can load. The holder frees `bytes`. */
typedef struct gpu_image {
    char *bytes;
    size_t size;
} gpu_image;

/* Loads NVRTC, once per process, and gives its version as 10 * major + minor. */
cw_status nvrtc_version(int *version, cw_error *error);

/* Tells one NVRTC from another. */
typedef struct nvrtc_build {
    int version;
    uint64_t bytes; /* of its file, as patch releases report one version */
} nvrtc_build;

/* Loads NVRTC too, and fails unless it can compile for a card of this compute capability. */
cw_status nvrtc_find_for(int architecture, nvrtc_build *build, cw_error *error);

/* The file of the NVRTC that has been loaded, and how another process gets the same one: before
 * any other call here, and without starting the driver. */
const char *nvrtc_path(void);
void nvrtc_load_from(const char *path);

/* More folders to look in, each ending in a slash and the list in NULL, or NULL for none. The
 * library's own definition is weak and gives none; the Python package replaces it. */
const char *const *nvrtc_more_folders(void);

/* `architecture` is the compute capability as 10 * major + minor. */
cw_status nvrtc_compile(const char *source, int architecture, gpu_image *image, cw_error *error);

#endif
