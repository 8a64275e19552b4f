#include "gpu/driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/error.h"
#include "base/progress.h"

static struct {
    pthread_once_t once;
    cw_status status;
    cw_error error;
    driver functions;
    double seconds;
    _Atomic pid_t process; /* that has found a driver to start */
} loaded = {.once = PTHREAD_ONCE_INIT};

static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;

static void begin_opening(void) {
    pthread_mutex_lock(&opening);
}

static void end_opening(void) {
    pthread_mutex_unlock(&opening);
}

static void watch_forks(void) {
    pthread_atfork(begin_opening, end_opening, end_opening);
}

void *driver_open_library(const char *path) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    begin_opening();
    void *library = dlopen(path, RTLD_NOW);
    end_opening();
    return library;
}

/* Before all else, as an old driver lacks functions, and no NVRTC that cellwarp uses serves it. */
static cw_status check_version(void *library, cw_error *error) {
    int (*get_version)(int *) = dlsym(library, "cuDriverGetVersion");
    int version;
    if (!get_version || get_version(&version) != 0 || version >= 12000)
        return CW_OK;
    return FAIL(error, CW_ERROR_DEVICE,
                "the NVIDIA driver is for CUDA %d.%d; update it to one for CUDA 12 or later "
                "(release 525 or newer)",
                version / 1000, version % 1000 / 10);
}

static cw_status load(driver *driver, cw_error *error) {
    void *library = driver_open_library("libcuda.so.1");
    if (!library)
        library = driver_open_library("/usr/lib/wsl/lib/libcuda.so.1");
    if (!library)
        return FAIL(error, CW_ERROR_DEVICE,
                    "no CUDA device: the NVIDIA driver (libcuda.so.1) is not installed");
    TRY(check_version(library, error));
#define FIND(name, symbol, parameters)                                                             \
    if (!(driver->name = dlsym(library, #symbol)))                                                 \
        return FAIL(error, CW_ERROR_DEVICE, "the NVIDIA driver is too old: it lacks " #symbol);
    DRIVER_FUNCTIONS(FIND)
#undef FIND
    loaded.process = getpid();
    return driver_check(driver->init(0), "start", error);
}

static void load_once(void) {
    const double began = clock_seconds();
    loaded.status = load(&loaded.functions, &loaded.error);
    loaded.seconds = clock_seconds() - began;
}

double driver_start_seconds(void) {
    return loaded.seconds;
}

cw_status driver_get(const driver **driver, cw_error *error) {
    *driver = &loaded.functions;
    /* The fork may have come while a task was inside the driver, whose locks are then held. */
    if (loaded.process && loaded.process != getpid())
        return FAIL(error, CW_ERROR_DEVICE,
                    "CUDA cannot be used in a forked process; use the CPU, or spawn it instead");
    pthread_once(&loaded.once, load_once);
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
