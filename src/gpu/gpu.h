/* One CUDA device and a stream of work on it. It shares the device's primary context with other
 * CUDA users in the process, and leaves the calling thread's current context as it found it. */
#ifndef GPU_GPU_H
#define GPU_GPU_H

#include <cellwarp/common.h>

/* What kernels are sized from. */
typedef struct gpu_limits {
    char name[128];
    int architecture; /* compute capability, as 10 * major + minor */
    int multiprocessors;
    int threads_per_multiprocessor;
    int shared_per_block; /* bytes */
    double clock_hz;
    bool cooperative_launch; /* supports launches whose blocks all run at once */
    uint64_t memory;
} gpu_limits;

typedef struct gpu gpu;
typedef uint64_t gpu_address;

cw_status gpu_count(int *count, cw_error *error);
/* Cheap: it creates no context. */
cw_status gpu_get_limits(int index, gpu_limits *limits, cw_error *error);
/* Fails if no NVRTC here can compile for the device, as gpu_open does. It creates no context. */
cw_status gpu_check(int index, cw_error *error);

cw_status gpu_open(int index, gpu **gpu, cw_error *error);
/* Accepts NULL. Kernels and memory must be freed first. */
void gpu_close(gpu *gpu);
const gpu_limits *gpu_limits_of(const gpu *gpu);

/* Work goes to `stream` from now on. Returns the stream before, to be put back before closing. */
void *gpu_swap_stream(gpu *gpu, void *stream);
/* True if the byte at `address` is in this device's memory. */
bool gpu_holds(gpu *gpu, gpu_address address);

/* True if the stream's work is being recorded in a CUDA graph, and not run. */
bool gpu_is_capturing(gpu *gpu);
/* While any stream is captured, CUDA lets a thread allocate and wait only in the relaxed mode. This
 * sets the calling thread's, and returns the one before, to be put back. */
enum {
    GPU_CAPTURE_RELAXED = 2
};
int gpu_swap_capture_mode(int mode);

/* A point in the work, which later work can follow on any stream. It starts as NULL. */
typedef void *gpu_mark;
cw_status gpu_set_mark(gpu *gpu, gpu_mark *mark, cw_error *error);
/* Both accept a mark that was never set. */
cw_status gpu_follow_mark(gpu *gpu, gpu_mark mark, cw_error *error);
void gpu_free_mark(gpu *gpu, gpu_mark mark);

cw_status gpu_free_memory(gpu *gpu, uint64_t *bytes, cw_error *error);
/* The memory is zeroed. */
cw_status gpu_allocate(gpu *gpu, size_t bytes, gpu_address *address, cw_error *error);
cw_status gpu_allocate_uncleared(gpu *gpu, size_t bytes, gpu_address *address, cw_error *error);
/* Waits for the queued work first. Accepts 0. */
void gpu_release(gpu *gpu, gpu_address address);
/* Queues the zeroing. */
cw_status gpu_clear(gpu *gpu, gpu_address address, size_t bytes, cw_error *error);

/* Copies follow the work queued so far, and are complete on return. Any thread may copy. */
cw_status gpu_upload(gpu *gpu, gpu_address to, const void *from, size_t bytes, cw_error *error);
cw_status gpu_download(gpu *gpu, void *to, gpu_address from, size_t bytes, cw_error *error);
/* Queues a copy within the device. */
cw_status gpu_copy(gpu *gpu, gpu_address to, gpu_address from, size_t bytes, cw_error *error);

/* Host memory that copies reach at the full speed of the bus. */
cw_status gpu_allocate_pinned(gpu *gpu, size_t bytes, void **memory, cw_error *error);
/* Accepts NULL. */
void gpu_release_pinned(gpu *gpu, void *memory);

/* A staging buffer: device memory with a pinned twin on the host. It is downloaded on a second
 * stream, beside the work. */
typedef struct gpu_staging {
    size_t bytes;
    gpu_address on_device;
    void *on_host;
    gpu_mark filled, arrived;
} gpu_staging;

/* On failure the buffer is zeroed. */
cw_status gpu_staging_create(gpu *gpu, size_t bytes, gpu_staging *buffer, cw_error *error);
/* Accepts a zeroed buffer. */
void gpu_staging_free(gpu *gpu, gpu_staging *buffer);
/* Queues the copy of some of its bytes to the device, ahead of the work that follows. */
cw_status gpu_staging_upload(gpu *gpu, gpu_staging *buffer, size_t offset, size_t bytes,
                             cw_error *error);
/* Its first `bytes`, perhaps 0, leave for the host once the work queued so far is done. */
cw_status gpu_staging_download(gpu *gpu, gpu_staging *buffer, size_t bytes, cw_error *error);
/* Returns at once if it was never downloaded. */
cw_status gpu_staging_wait(gpu *gpu, gpu_staging *buffer, cw_error *error);

typedef struct gpu_kernel {
    void *module;
    void *function;
    int threads;         /* per block */
    int shared_bytes;    /* per block */
    int resident_blocks; /* how many the whole device runs at once */
} gpu_kernel;

/* Compiles `source`, or takes it from the cache, and readies its function `name`. */
cw_status gpu_load_kernel(gpu *gpu, const char *source, const char *name, int threads,
                          int shared_bytes, gpu_kernel *kernel, cw_error *error);
/* Readies another function of the same source. It lasts as long as `loaded`. */
cw_status gpu_find_kernel(gpu *gpu, const gpu_kernel *loaded, const char *name, int threads,
                          int shared_bytes, gpu_kernel *kernel, cw_error *error);
/* Accepts a zeroed kernel. */
void gpu_unload_kernel(gpu *gpu, gpu_kernel *kernel);

/* Queues a kernel whose one parameter is the struct `*argument`. With `cooperative`, all blocks
 * are resident together, so they may wait for each other. */
cw_status gpu_launch(gpu *gpu, const gpu_kernel *kernel, int blocks, bool cooperative,
                     void *argument, cw_error *error);
cw_status gpu_wait(gpu *gpu, cw_error *error);
/* Waits for every stream of the device, those of other CUDA users too. */
void gpu_wait_for_all(gpu *gpu);

#endif
