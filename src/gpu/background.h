/* Compiling kernels into the cache in the background.
 *
 * NVRTC cannot be stopped, and crashes a process that exits while it runs. So each compile has a
 * process of its own, which nobody need wait for, and which fills the cache also if the run ends
 * first. While it works it holds a lock file beside the entry; nothing else is kept of it. */
#ifndef GPU_BACKGROUND_H
#define GPU_BACKGROUND_H

#include "gpu/gpu.h"

typedef enum kernel_state {
    KERNEL_MISSING,
    KERNEL_COMPILING,
    KERNEL_CACHED,
} kernel_state;

kernel_state gpu_kernel_state(const gpu_limits *card, const char *source);
/* Starts a compile if the kernel is missing. It stays so if there is no program for that, or no
 * cache that can be written. gpu_load_kernel waits for a compile that has begun. */
kernel_state gpu_compile_in_background(const gpu_limits *card, const char *source);
/* True if so many compiles are running, for any process, that only those needed should start. */
bool gpu_background_is_busy(void);

/* The program that compiles, or NULL. The library's own definition is weak and gives none; the
 * `cellwarp` program and the Python package replace it. */
const char *gpu_compiler_program(void);
/* That program calls this, and exits, if its first argument is GPU_COMPILER_ARGUMENT. */
#define GPU_COMPILER_ARGUMENT "--compile-kernel"
bool gpu_compiler_main(int argc, char **argv);

#endif
