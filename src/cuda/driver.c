#include "cuda/driver.h"

#include <dlfcn.h>
#include <pthread.h>

#include "base/error.h"

static struct {
    pthread_once_t once;
    cw_status status;
    cw_error error;
    driver functions;
} loaded = {.once = PTHREAD_ONCE_INIT};

static cw_status load(driver *driver, cw_error *error) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
        library = dlopen("/usr/lib/wsl/lib/libcuda.so.1", RTLD_NOW);
    if (!library)
        return FAIL(error, CW_ERROR_DEVICE,
                    "no CUDA device: the NVIDIA driver (libcuda.so.1) is not installed");
#define FIND(name, symbol, parameters)                                                             \
    if (!(driver->name = dlsym(library, #symbol)))                                                 \
        return FAIL(error, CW_ERROR_DEVICE, "the NVIDIA driver is too old: it lacks " #symbol);
    DRIVER_FUNCTIONS(FIND)
#undef FIND
    return driver_check(driver->init(0), "start", error);
}

static void load_once(void) {
    loaded.status = load(&loaded.functions, &loaded.error);
}

cw_status driver_get(const driver **driver, cw_error *error) {
    pthread_once(&loaded.once, load_once);
    *driver = &loaded.functions;
    if (loaded.status != CW_OK && error)
        *error = loaded.error;
    return loaded.status;
}

cw_status driver_check(int result, const char *doing, cw_error *error) {
    if (result == 0)
        return CW_OK;
    const char *text = NULL;
    loaded.functions.error_text(result, &text);
    const char *advice = result == DRIVER_NOT_STARTED
                             ? "; if this process was forked, use the CPU, or spawn it instead"
                             : "";
    return FAIL(error, result == DRIVER_OUT_OF_MEMORY ? CW_ERROR_MEMORY : CW_ERROR_DEVICE,
                "CUDA failed to %s: %s (error %d)%s", doing, text ? text : "unknown cause", result,
                advice);
}
