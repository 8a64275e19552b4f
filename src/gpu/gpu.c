#include "gpu/gpu.h"

#include <cellwarp/cuda.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/progress.h"
#include "base/task.h"
#include "gpu/background.h"
#include "gpu/cache.h"
#include "gpu/card.h"
#include "gpu/driver.h"

/* For another process's compile, which may have been suspended. */
static const double MOST_WAITING_SECONDS = 60;

struct gpu {
    const driver *driver;
    gpu_limits limits;
    nvrtc_build compiler;
    int device;
    void *context;
    void *stream;
    void *copy_stream; /* made with the first staging buffer */
};

static int leave_context(const gpu *gpu, int result) {
    void *ours;
    gpu->driver->context_pop(&ours);
    return result;
}

/* Makes one driver call inside the device's context. */
#define CALL(gpu, function, ...)                                                                   \
    ((gpu)->driver->context_push((gpu)->context)                                                   \
         ?: leave_context(gpu, (gpu)->driver->function(__VA_ARGS__)))

cw_status gpu_count(int *count, cw_error *error) {
    *count = 0;
    const driver *driver;
    TRY(driver_get(&driver, error));
    return driver_check(driver->device_count(count), "count the devices", error);
}

static cw_status find_device(int index, const driver **driver, int *device, cw_error *error) {
    int count;
    TRY(gpu_count(&count, error));
    if (index < 0 || index >= count)
        return FAIL(error, CW_ERROR_DEVICE, "there is no device cuda:%d; this machine has %d",
                    index, count);
    TRY(driver_get(driver, error));
    return driver_check((*driver)->device_get(device, index), "find the device", error);
}

static int attribute(const driver *driver, int device, int which) {
    int value = 0;
    driver->device_attribute(&value, which, device);
    return value;
}

cw_status gpu_get_limits(int index, gpu_limits *limits, cw_error *error) {
    const driver *driver;
    int device;
    TRY(find_device(index, &driver, &device, error));
    *limits = (gpu_limits){
        .architecture = 10 * attribute(driver, device, DRIVER_CAPABILITY_MAJOR) +
                        attribute(driver, device, DRIVER_CAPABILITY_MINOR),
        .multiprocessors = attribute(driver, device, DRIVER_MULTIPROCESSORS),
        .threads_per_multiprocessor = attribute(driver, device, DRIVER_THREADS_PER_MULTIPROCESSOR),
        .shared_per_block = attribute(driver, device, DRIVER_SHARED_PER_BLOCK_OPT_IN),
        .clock_hz = 1e3 * attribute(driver, device, DRIVER_CLOCK_KHZ),
        .cooperative_launch = attribute(driver, device, DRIVER_COOPERATIVE_LAUNCH),
    };
    size_t memory = 0;
    int result = driver->device_memory(&memory, device)
                     ?: driver->device_name(limits->name, sizeof limits->name, device);
    limits->memory = memory;
    return driver_check(result, "describe the device", error);
}

static cw_status find_compiler(int index, gpu_limits *limits, nvrtc_build *compiler,
                               cw_error *error) {
    TRY(gpu_get_limits(index, limits, error));
    cw_status status = nvrtc_find_for(limits->architecture, compiler, error);
    if (status != CW_OK)
        error_prefix(error, "GPU %d (%s): ", index, limits->name);
    return status;
}

cw_status gpu_check(int index, cw_error *error) {
    gpu_limits limits;
    TRY(find_compiler(index, &limits, &(nvrtc_build){0}, error));
    gpu_card_note(index, &limits, 0);
    return CW_OK;
}

static cw_status check_wanted(cw_error *error) {
    return task_should_stop() ? FAIL(error, CW_CANCELLED, "the GPU is no longer wanted") : CW_OK;
}

/* A device on somebody else's stream, without its limits. It needs no closing. */
static cw_status borrow(int index, void *stream, gpu *gpu, cw_error *error) {
    *gpu = (struct gpu){.stream = stream};
    TRY(find_device(index, &gpu->driver, &gpu->device, error));
    /* The context is never released: starting it again would cost the next world 0.3 s. */
    return driver_check(gpu->driver->context_retain(&gpu->context, gpu->device), "open the device",
                        error);
}

cw_status gpu_open(int index, gpu **opened, cw_error *error) {
    *opened = NULL;
    gpu_limits limits;
    nvrtc_build compiler;
    TRY(find_compiler(index, &limits, &compiler, error) ?: check_wanted(error));
    const double began = clock_seconds();
    gpu made;
    TRY(borrow(index, NULL, &made, error));
    gpu_card_note(index, &limits, driver_start_seconds() + clock_seconds() - began);
    made.limits = limits;
    made.compiler = compiler;
    TRY(driver_check(CALL(&made, stream_create, &made.stream, DRIVER_STREAM_NON_BLOCKING),
                     "create a stream", error));
    *opened = malloc(sizeof made);
    if (!*opened) {
        (void)CALL(&made, stream_destroy, made.stream);
        return FAIL_MEMORY(error);
    }
    **opened = made;
    return CW_OK;
}

void gpu_close(gpu *gpu) {
    if (gpu && gpu->copy_stream)
        (void)CALL(gpu, stream_destroy, gpu->copy_stream);
    if (gpu)
        (void)CALL(gpu, stream_destroy, gpu->stream);
    free(gpu);
}

const gpu_limits *gpu_limits_of(const gpu *gpu) {
    return &gpu->limits;
}

void *gpu_swap_stream(gpu *gpu, void *stream) {
    void *before = gpu->stream;
    gpu->stream = stream;
    return before;
}

bool gpu_holds(gpu *gpu, gpu_address address) {
    int type = 0, device = -1;
    return !CALL(gpu, pointer_attribute, &type, DRIVER_POINTER_MEMORY_TYPE, address) &&
           !CALL(gpu, pointer_attribute, &device, DRIVER_POINTER_DEVICE, address) &&
           type == DRIVER_MEMORY_ON_DEVICE && device == gpu->device;
}

bool gpu_is_capturing(gpu *gpu) {
    int status = 0;
    return !CALL(gpu, stream_capture, gpu->stream, &status) && status;
}

int gpu_swap_capture_mode(int mode) {
    const driver *driver;
    if (driver_get(&driver, NULL) == CW_OK)
        driver->swap_capture_mode(&mode);
    return mode;
}

cw_status gpu_set_mark(gpu *gpu, gpu_mark *mark, cw_error *error) {
    int result = *mark ? 0 : CALL(gpu, event_create, mark, DRIVER_EVENT_WITHOUT_TIMING);
    return driver_check(result ?: CALL(gpu, event_record, *mark, gpu->stream), "order its streams",
                        error);
}

cw_status gpu_follow_mark(gpu *gpu, gpu_mark mark, cw_error *error) {
    return driver_check(mark ? CALL(gpu, stream_follow, gpu->stream, mark, 0) : 0,
                        "order its streams", error);
}

void gpu_free_mark(gpu *gpu, gpu_mark mark) {
    if (mark)
        (void)CALL(gpu, event_destroy, mark);
}

cw_status cw_cuda_stream_follow(int device_index, void *stream, void *earlier, cw_error *error) {
    gpu gpu;
    TRY(borrow(device_index, earlier, &gpu, error));
    if (stream == earlier)
        return CW_OK;
    gpu_mark mark = NULL;
    cw_status status = gpu_set_mark(&gpu, &mark, error);
    gpu.stream = stream;
    status = status ?: gpu_follow_mark(&gpu, mark, error);
    gpu_free_mark(&gpu, mark);
    return status;
}

static bool allocates_in_order(const gpu *gpu) {
    return attribute(gpu->driver, gpu->device, DRIVER_HAS_MEMORY_POOLS);
}

cw_status cw_cuda_allocate(int device_index, size_t bytes, void *stream, void **memory,
                           cw_error *error) {
    *memory = NULL;
    gpu gpu;
    TRY(borrow(device_index, stream, &gpu, error));
    if (!bytes)
        return CW_OK;
    gpu_address address = 0;
    TRY(driver_check(allocates_in_order(&gpu)
                         ? CALL(&gpu, allocate_in_order, &address, bytes, stream)
                         : CALL(&gpu, allocate, &address, bytes),
                     "allocate memory", error));
    *memory = (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
    return CW_OK;
}

void cw_cuda_free(int device_index, void *memory, void *stream) {
    gpu gpu;
    if (!memory || borrow(device_index, stream, &gpu, NULL) != CW_OK)
        return;
    if (allocates_in_order(&gpu))
        (void)CALL(&gpu, release_in_order, (uintptr_t)memory, stream);
    else
        gpu_release(&gpu, (uintptr_t)memory);
}

cw_status gpu_free_memory(gpu *gpu, uint64_t *bytes, cw_error *error) {
    size_t free = 0, total;
    int result = CALL(gpu, memory_info, &free, &total);
    *bytes = free;
    return driver_check(result, "measure its memory", error);
}

cw_status gpu_allocate_uncleared(gpu *gpu, size_t bytes, gpu_address *address, cw_error *error) {
    *address = 0;
    return driver_check(CALL(gpu, allocate, address, bytes), "allocate memory", error);
}

cw_status gpu_allocate(gpu *gpu, size_t bytes, gpu_address *address, cw_error *error) {
    TRY(gpu_allocate_uncleared(gpu, bytes, address, error));
    return gpu_clear(gpu, *address, bytes, error);
}

cw_status gpu_clear(gpu *gpu, gpu_address address, size_t bytes, cw_error *error) {
    return driver_check(CALL(gpu, fill, address, 0, bytes, gpu->stream), "clear memory", error);
}

void gpu_release(gpu *gpu, gpu_address address) {
    if (!address)
        return;
    /* After a failure work may still be queued, and the driver does not promise to wait for it. */
    (void)gpu_wait(gpu, NULL);
    (void)CALL(gpu, release, address);
}

cw_status gpu_upload(gpu *gpu, gpu_address to, const void *from, size_t bytes, cw_error *error) {
    TRY(driver_check(CALL(gpu, upload, to, from, bytes, gpu->stream), "copy to the device", error));
    return gpu_wait(gpu, error);
}

cw_status gpu_download(gpu *gpu, void *to, gpu_address from, size_t bytes, cw_error *error) {
    TRY(driver_check(CALL(gpu, download, to, from, bytes, gpu->stream), "copy from the device",
                     error));
    return gpu_wait(gpu, error);
}

cw_status gpu_copy(gpu *gpu, gpu_address to, gpu_address from, size_t bytes, cw_error *error) {
    return driver_check(CALL(gpu, copy, to, from, bytes, gpu->stream), "copy on the device", error);
}

cw_status gpu_allocate_pinned(gpu *gpu, size_t bytes, void **memory, cw_error *error) {
    *memory = NULL;
    return driver_check(CALL(gpu, allocate_pinned, memory, bytes, 0), "pin memory", error);
}

void gpu_release_pinned(gpu *gpu, void *memory) {
    if (memory)
        (void)CALL(gpu, release_pinned, memory);
}

cw_status gpu_staging_create(gpu *gpu, size_t bytes, gpu_staging *buffer, cw_error *error) {
    *buffer = (gpu_staging){.bytes = bytes};
    int result = 0;
    if (!gpu->copy_stream)
        result = CALL(gpu, stream_create, &gpu->copy_stream, DRIVER_STREAM_NON_BLOCKING);
    result = result ?: CALL(gpu, allocate, &buffer->on_device, bytes);
    result = result ?: CALL(gpu, allocate_pinned, &buffer->on_host, bytes, 0);
    result = result ?: CALL(gpu, event_create, &buffer->filled, DRIVER_EVENT_WITHOUT_TIMING);
    result = result ?: CALL(gpu, event_create, &buffer->arrived, DRIVER_EVENT_WITHOUT_TIMING);
    if (result != 0)
        gpu_staging_free(gpu, buffer);
    return driver_check(result, "allocate memory", error);
}

void gpu_staging_free(gpu *gpu, gpu_staging *buffer) {
    gpu_release(gpu, buffer->on_device);
    gpu_release_pinned(gpu, buffer->on_host);
    gpu_free_mark(gpu, buffer->filled);
    gpu_free_mark(gpu, buffer->arrived);
    *buffer = (gpu_staging){0};
}

cw_status gpu_staging_upload(gpu *gpu, gpu_staging *buffer, size_t offset, size_t bytes,
                             cw_error *error) {
    const char *from = (const char *)buffer->on_host + offset;
    return driver_check(CALL(gpu, upload, buffer->on_device + offset, from, bytes, gpu->stream),
                        "copy to the device", error);
}

cw_status gpu_staging_download(gpu *gpu, gpu_staging *buffer, size_t bytes, cw_error *error) {
    int result = CALL(gpu, event_record, buffer->filled, gpu->stream);
    result = result ?: CALL(gpu, stream_follow, gpu->copy_stream, buffer->filled, 0);
    if (result == 0 && bytes)
        result = CALL(gpu, download, buffer->on_host, buffer->on_device, bytes, gpu->copy_stream);
    result = result ?: CALL(gpu, event_record, buffer->arrived, gpu->copy_stream);
    return driver_check(result, "copy from the device", error);
}

cw_status gpu_staging_wait(gpu *gpu, gpu_staging *buffer, cw_error *error) {
    return driver_check(CALL(gpu, event_wait, buffer->arrived), "run a kernel", error);
}

/* A task must be able to stop, so it leaves the compile to another process if it can. */
static cw_status await_background(gpu *gpu, const char *source, cw_error *error) {
    TRY(check_wanted(error));
    kernel_state state =
        (task_is_here() ? gpu_compile_in_background : gpu_kernel_state)(&gpu->limits, source);
    for (const double end = clock_seconds() + MOST_WAITING_SECONDS;
         state == KERNEL_COMPILING && clock_seconds() < end;
         state = gpu_kernel_state(&gpu->limits, source)) {
        usleep(3000);
        TRY(check_wanted(error));
    }
    return CW_OK;
}

static cw_status load_module(gpu *gpu, const char *source, void **module, cw_error *error) {
    TRY(await_background(gpu, source, error));
    cache_entry entry;
    cache_locate_kernel(source, gpu->limits.architecture, &gpu->compiler, &entry);
    gpu_image image;
    if (cache_read(&entry, &image)) {
        int result = CALL(gpu, module_load, module, image.bytes);
        free(image.bytes);
        if (result == 0)
            return CW_OK; /* otherwise it was compiled for another driver */
    }
    TRY(nvrtc_compile(source, gpu->limits.architecture, &image, error));
    int result = CALL(gpu, module_load, module, image.bytes);
    if (result == 0)
        cache_write(&entry, &image);
    free(image.bytes);
    return driver_check(result, "load a kernel", error);
}

static cw_status prepare(gpu *gpu, void *module, const char *name, gpu_kernel *kernel,
                         cw_error *error) {
    int threads = kernel->threads, shared_bytes = kernel->shared_bytes;
    const char *doing = "prepare a kernel";
    TRY(driver_check(CALL(gpu, module_function, &kernel->function, module, name), doing, error));
    TRY(driver_check(
        CALL(gpu, function_set, kernel->function, DRIVER_FUNCTION_MAX_DYNAMIC_SHARED, shared_bytes),
        doing, error));
    int blocks = 0;
    TRY(driver_check(CALL(gpu, occupancy, &blocks, kernel->function, threads, (size_t)shared_bytes),
                     doing, error));
    if (blocks == 0)
        return FAIL(error, CW_ERROR_DEVICE, "the kernel %s does not fit on this GPU", name);
    kernel->resident_blocks = blocks * gpu->limits.multiprocessors;
    return CW_OK;
}

cw_status gpu_load_kernel(gpu *gpu, const char *source, const char *name, int threads,
                          int shared_bytes, gpu_kernel *kernel, cw_error *error) {
    *kernel = (gpu_kernel){.threads = threads, .shared_bytes = shared_bytes};
    TRY(load_module(gpu, source, &kernel->module, error));
    return prepare(gpu, kernel->module, name, kernel, error);
}

cw_status gpu_find_kernel(gpu *gpu, const gpu_kernel *loaded, const char *name, int threads,
                          int shared_bytes, gpu_kernel *kernel, cw_error *error) {
    *kernel = (gpu_kernel){.threads = threads, .shared_bytes = shared_bytes};
    return prepare(gpu, loaded->module, name, kernel, error);
}

void gpu_unload_kernel(gpu *gpu, gpu_kernel *kernel) {
    if (kernel->module)
        (void)CALL(gpu, module_unload, kernel->module);
    *kernel = (gpu_kernel){0};
}

cw_status gpu_launch(gpu *gpu, const gpu_kernel *kernel, int blocks, bool cooperative,
                     void *argument, cw_error *error) {
    unsigned grid = (unsigned)blocks, block = (unsigned)kernel->threads;
    unsigned shared = (unsigned)kernel->shared_bytes;
    int result = cooperative ? CALL(gpu, launch_together, kernel->function, grid, 1, 1, block, 1, 1,
                                    shared, gpu->stream, &argument)
                             : CALL(gpu, launch, kernel->function, grid, 1, 1, block, 1, 1, shared,
                                    gpu->stream, &argument, NULL);
    return driver_check(result, "launch a kernel", error);
}

cw_status gpu_wait(gpu *gpu, cw_error *error) {
    return driver_check(CALL(gpu, stream_wait, gpu->stream), "run a kernel", error);
}

void gpu_wait_for_all(gpu *gpu) {
    if (gpu->driver->context_push(gpu->context) == 0)
        leave_context(gpu, gpu->driver->context_wait());
}
