/* The part of the CUDA driver API that cellwarp uses, loaded at run time so that one binary runs
 * with or without a GPU and builds without the toolkit. Only src/gpu includes this. */
#ifndef GPU_DRIVER_H
#define GPU_DRIVER_H

#include <cellwarp/common.h>

enum {
    DRIVER_OUT_OF_MEMORY = 2,
    DRIVER_NOT_STARTED = 3,
    DRIVER_STREAM_NON_BLOCKING = 1,
    DRIVER_EVENT_WITHOUT_TIMING = 2,
    DRIVER_FUNCTION_MAX_DYNAMIC_SHARED = 8,

    DRIVER_POINTER_MEMORY_TYPE = 2,
    DRIVER_POINTER_DEVICE = 9,
    DRIVER_MEMORY_ON_DEVICE = 2,

    DRIVER_CLOCK_KHZ = 13,
    DRIVER_MULTIPROCESSORS = 16,
    DRIVER_THREADS_PER_MULTIPROCESSOR = 39,
    DRIVER_CAPABILITY_MAJOR = 75,
    DRIVER_CAPABILITY_MINOR = 76,
    DRIVER_COOPERATIVE_LAUNCH = 95,
    DRIVER_SHARED_PER_BLOCK_OPT_IN = 97,
    DRIVER_HAS_MEMORY_POOLS = 115,
};

/* Our name, the driver's versioned symbol, and the parameters. Each returns 0 for success. */
// clang-format off
#define DRIVER_FUNCTIONS(X)                                                                        \
    X(init, cuInit, (unsigned flags))                                                              \
    X(version, cuDriverGetVersion, (int *version))                                                 \
    X(error_text, cuGetErrorString, (int code, const char **text))                                 \
    X(device_count, cuDeviceGetCount, (int *count))                                                \
    X(device_get, cuDeviceGet, (int *device, int index))                                           \
    X(device_name, cuDeviceGetName, (char *name, int size, int device))                            \
    X(device_attribute, cuDeviceGetAttribute, (int *value, int attribute, int device))             \
    X(device_memory, cuDeviceTotalMem_v2, (size_t *bytes, int device))                             \
    X(context_retain, cuDevicePrimaryCtxRetain, (void **context, int device))                      \
    X(context_push, cuCtxPushCurrent_v2, (void *context))                                          \
    X(context_pop, cuCtxPopCurrent_v2, (void **context))                                           \
    X(context_wait, cuCtxSynchronize, (void))                                                      \
    X(stream_create, cuStreamCreate, (void **stream, unsigned flags))                              \
    X(stream_destroy, cuStreamDestroy_v2, (void *stream))                                          \
    X(stream_wait, cuStreamSynchronize, (void *stream))                                            \
    X(stream_follow, cuStreamWaitEvent, (void *stream, void *event, unsigned flags))               \
    X(stream_capture, cuStreamIsCapturing, (void *stream, int *status))                            \
    X(swap_capture_mode, cuThreadExchangeStreamCaptureMode, (int *mode))                           \
    X(event_create, cuEventCreate, (void **event, unsigned flags))                                 \
    X(event_destroy, cuEventDestroy_v2, (void *event))                                             \
    X(event_record, cuEventRecord, (void *event, void *stream))                                    \
    X(event_wait, cuEventSynchronize, (void *event))                                               \
    X(allocate_pinned, cuMemHostAlloc, (void **memory, size_t bytes, unsigned flags))              \
    X(release_pinned, cuMemFreeHost, (void *memory))                                               \
    X(memory_info, cuMemGetInfo_v2, (size_t *free, size_t *total))                                 \
    X(allocate, cuMemAlloc_v2, (uint64_t *address, size_t bytes))                                  \
    X(release, cuMemFree_v2, (uint64_t address))                                                   \
    X(allocate_in_order, cuMemAllocAsync, (uint64_t *address, size_t bytes, void *stream))         \
    X(release_in_order, cuMemFreeAsync, (uint64_t address, void *stream))                          \
    X(pointer_attribute, cuPointerGetAttribute, (void *value, int attribute, uint64_t address))    \
    X(fill, cuMemsetD8Async, (uint64_t address, unsigned char value, size_t bytes, void *stream))  \
    X(upload, cuMemcpyHtoDAsync_v2, (uint64_t to, const void *from, size_t bytes, void *stream))   \
    X(download, cuMemcpyDtoHAsync_v2, (void *to, uint64_t from, size_t bytes, void *stream))       \
    X(copy, cuMemcpyDtoDAsync_v2, (uint64_t to, uint64_t from, size_t bytes, void *stream))        \
    X(module_load, cuModuleLoadData, (void **module, const void *image))                           \
    X(module_unload, cuModuleUnload, (void *module))                                               \
    X(module_function, cuModuleGetFunction, (void **function, void *module, const char *name))     \
    X(function_set, cuFuncSetAttribute, (void *function, int attribute, int value))                \
    X(occupancy, cuOccupancyMaxActiveBlocksPerMultiprocessor,                                      \
      (int *blocks, void *function, int threads, size_t shared))                                   \
    X(launch, cuLaunchKernel,                                                                      \
      (void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,        \
       unsigned block_y, unsigned block_z, unsigned shared, void *stream, void **arguments,        \
       void **extra))                                                                              \
    X(launch_together, cuLaunchCooperativeKernel,                                                  \
      (void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,        \
       unsigned block_y, unsigned block_z, unsigned shared, void *stream, void **arguments))
// clang-format on

typedef struct driver {
#define DECLARE(name, symbol, parameters) int(*name) parameters;
    DRIVER_FUNCTIONS(DECLARE)
#undef DECLARE
} driver;

/* Loads and starts the driver, once per process. */
cw_status driver_get(const driver **driver, cw_error *error);
/* How long that took, once it has succeeded. */
double driver_start_seconds(void);

/* dlopen, with fork() held off meanwhile: a child would find its loader's lists half changed. */
void *driver_open_library(const char *path);

/* Turns a driver call's result into ours. `doing` completes "CUDA failed to ...". */
cw_status driver_check(int result, const char *doing, cw_error *error);

#endif
