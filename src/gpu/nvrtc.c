#include "gpu/nvrtc.h"

#include <dlfcn.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/numbers.h"
#include "gpu/driver.h"
#include "gpu/gpu.h"

// clang-format off
#define NVRTC_FUNCTIONS(X)                                                                         \
    X(version, nvrtcVersion, (int *major, int *minor))                                             \
    X(architecture_count, nvrtcGetNumSupportedArchs, (int *count))                                 \
    X(architectures, nvrtcGetSupportedArchs, (int *architectures))                                 \
    X(create, nvrtcCreateProgram,                                                                  \
      (void **program, const char *source, const char *name, int header_count,                     \
       const char *const *headers, const char *const *header_names))                               \
    X(destroy, nvrtcDestroyProgram, (void **program))                                              \
    X(compile, nvrtcCompileProgram, (void *program, int count, const char *const *options))        \
    X(log_size, nvrtcGetProgramLogSize, (void *program, size_t *size))                             \
    X(log, nvrtcGetProgramLog, (void *program, char *log))                                         \
    X(cubin_size, nvrtcGetCUBINSize, (void *program, size_t *size))                                \
    X(cubin, nvrtcGetCUBIN, (void *program, char *cubin))                                          \
    X(ptx_size, nvrtcGetPTXSize, (void *program, size_t *size))                                    \
    X(ptx, nvrtcGetPTX, (void *program, char *ptx))
// clang-format on

#define GET_NVRTC_12                                                                               \
    "install the Python package's extra cu12, or run 'pip install --target DIR "                   \
    "nvidia-cuda-nvrtc-cu12' and set CELLWARP_NVRTC=DIR/nvidia/cuda_nvrtc/lib"

enum {
    OLDEST_CARD_OF_12 = 50,
    OLDEST_CARD_OF_13 = 75,
};

static struct {
    pthread_once_t once;
    cw_status status;
    cw_error error;
    nvrtc_build build;
    const char *path;
    bool is_given; /* then the driver is not asked what suits it */
#define DECLARE(name, symbol, parameters) int(*name) parameters;
    NVRTC_FUNCTIONS(DECLARE)
#undef DECLARE
} nvrtc = {.once = PTHREAD_ONCE_INIT};

/* A driver cannot load code from a later major version of the compiler. */
static int newest_usable_major(void) {
    const driver *driver;
    int version;
    if (driver_get(&driver, NULL) != CW_OK || driver->version(&version) != 0)
        return 13;
    return version / 1000;
}

static bool some_card_needs_12(void) {
    gpu_limits limits;
    for (int index = 0; gpu_get_limits(index, &limits, NULL) == CW_OK; index++)
        if (limits.architecture >= OLDEST_CARD_OF_12 && limits.architecture < OLDEST_CARD_OF_13)
            return true;
    return false;
}

/* `folder` is empty, for the loader's own search, or ends in a slash. */
static void *open_in(const char *folder, int newest) {
    void *library = NULL;
    for (int major = MIN(newest_usable_major(), newest); !library && major >= 12; major--) {
        char path[PATH_MAX + 32];
        snprintf(path, sizeof path, "%slibnvrtc.so.%d", folder, major);
        library = driver_open_library(path);
    }
    return library;
}

/* NVRTC opens its second library by bare name, which the loader does not find in a pip wheel's
 * folder unless it is loaded already. */
static void preload_builtins(const char *library) {
    char path[PATH_MAX], pattern[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s", library);
    snprintf(pattern, sizeof pattern, "%s/libnvrtc-builtins.so.*", dirname(path));
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0)
        return;
    for (size_t i = 0; i < found.gl_pathc; i++)
        driver_open_library(found.gl_pathv[i]);
    globfree(&found);
}

__attribute__((weak)) const char *const *nvrtc_more_folders(void) {
    return NULL;
}

static void *search(int newest) {
    void *library = NULL;
    for (const char *const *folder = nvrtc_more_folders(); !library && folder && *folder; folder++)
        library = open_in(*folder, newest);
    /* In a wheel, the loader's search includes NVIDIA's pip packages beside ours. */
    if (!library)
        library = open_in("", newest);
    return library ?: open_in("/usr/local/cuda/lib64/", newest);
}

static cw_status open_library(void **library, cw_error *error) {
    if (nvrtc.is_given)
        return (*library = driver_open_library(nvrtc.path))
                   ? CW_OK
                   : FAIL(error, CW_ERROR_DEVICE, "%s", dlerror());
    const int preferred = some_card_needs_12() ? 12 : 13;
    const char *given = getenv("CELLWARP_NVRTC");
    if (given && *given) {
        struct stat status;
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s/", given);
        if (stat(folder, &status) == 0)
            *library = open_in(folder, preferred) ?: open_in(folder, 13);
        else
            *library = driver_open_library(given);
        if (*library)
            return CW_OK;
        return FAIL(error, CW_ERROR_DEVICE, "no usable NVRTC at CELLWARP_NVRTC=%s: %s", given,
                    dlerror());
    }
    *library = search(preferred) ?: search(13);
    if (*library)
        return CW_OK;
    return FAIL(error, CW_ERROR_DEVICE,
                "CUDA needs NVRTC 12 or 13 (libnvrtc), no newer than the driver, and none was "
                "found: " GET_NVRTC_12);
}

static cw_status load(cw_error *error) {
    void *library;
    TRY(open_library(&library, error));
#define FIND(name, symbol, parameters)                                                             \
    if (!(nvrtc.name = dlsym(library, #symbol)))                                                   \
        return FAIL(error, CW_ERROR_DEVICE, "the library is not NVRTC 12 or 13: it lacks " #symbol);
    NVRTC_FUNCTIONS(FIND)
#undef FIND
    int major, minor;
    nvrtc.version(&major, &minor);
    if (!nvrtc.is_given && major > newest_usable_major())
        return FAIL(error, CW_ERROR_DEVICE,
                    "NVRTC %d.%d is newer than the NVIDIA driver, which is for CUDA %d", major,
                    minor, newest_usable_major());
    nvrtc.build.version = 10 * major + minor;
    Dl_info file;
    struct stat status;
    if (dladdr((void *)nvrtc.version, &file) && stat(file.dli_fname, &status) == 0) {
        nvrtc.build.bytes = (uint64_t)status.st_size;
        nvrtc.path = file.dli_fname;
        preload_builtins(file.dli_fname);
    }
    return CW_OK;
}

static void load_once(void) {
    nvrtc.status = load(&nvrtc.error);
}

cw_status nvrtc_version(int *version, cw_error *error) {
    pthread_once(&nvrtc.once, load_once);
    *version = nvrtc.build.version;
    if (nvrtc.status != CW_OK)
        return FAIL(error, nvrtc.status, "%s", nvrtc.error.message);
    return CW_OK;
}

const char *nvrtc_path(void) {
    return nvrtc.path;
}

void nvrtc_load_from(const char *path) {
    nvrtc.path = path;
    nvrtc.is_given = true;
    pthread_once(&nvrtc.once, load_once);
}

/* The newest architecture that NVRTC knows and the device can run, or 0. */
static int nearest_architecture(int architecture) {
    int known[128], count = 0, nearest = 0;
    nvrtc.architecture_count(&count);
    if (count > (int)COUNT_OF(known) || nvrtc.architectures(known) != 0)
        return architecture;
    for (int i = 0; i < count; i++)
        if (known[i] <= architecture)
            nearest = MAX(nearest, known[i]);
    return nearest;
}

cw_status nvrtc_find_for(int architecture, nvrtc_build *build, cw_error *error) {
    if (architecture < OLDEST_CARD_OF_12)
        return FAIL(error, CW_ERROR_DEVICE,
                    "compute capability %d.%d is too old: cellwarp needs 5.0 or more",
                    architecture / 10, architecture % 10);
    int version;
    TRY(nvrtc_version(&version, error));
    if (!nearest_architecture(architecture))
        return FAIL(error, CW_ERROR_DEVICE,
                    "NVRTC %d.%d does not support compute capability %d.%d, and NVRTC 12 "
                    "does: " GET_NVRTC_12,
                    version / 10, version % 10, architecture / 10, architecture % 10);
    *build = nvrtc.build;
    return CW_OK;
}

static cw_status fetch(void *program, int (*get_size)(void *, size_t *), int (*get)(void *, char *),
                       gpu_image *image, cw_error *error) {
    if (get_size(program, &image->size) != 0)
        return FAIL(error, CW_ERROR_DEVICE, "NVRTC gave no output");
    image->bytes = malloc(image->size);
    if (!image->bytes)
        return FAIL_MEMORY(error);
    get(program, image->bytes);
    return CW_OK;
}

static cw_status fail_with_log(void *program, cw_error *error) {
    gpu_image log;
    TRY(fetch(program, nvrtc.log_size, nvrtc.log, &log, error));
    error_set(error, "NVRTC could not compile a kernel: %s", log.bytes);
    free(log.bytes);
    return CW_ERROR_DEVICE;
}

cw_status nvrtc_compile(const char *source, int architecture, gpu_image *image, cw_error *error) {
    *image = (gpu_image){0};
    TRY(nvrtc_find_for(architecture, &(nvrtc_build){0}, error));
    int target = nearest_architecture(architecture);
    /* For a card newer than the compiler, make PTX and let the driver finish the job. */
    bool native = target == architecture;
    char option[48];
    snprintf(option, sizeof option, "--gpu-architecture=%s_%d", native ? "sm" : "compute", target);
    const char *const options[] = {option, "--std=c++17", "--device-as-default-execution-space",
                                   "--no-cache"};
    /* From 12.9 it has a cache of its own, for which it would start the driver. */
    const int option_count = (int)COUNT_OF(options) - (nvrtc.build.version < 129);

    void *program;
    if (nvrtc.create(&program, source, "kernel.cu", 0, NULL, NULL) != 0)
        return FAIL_MEMORY(error);
    cw_status status;
    if (nvrtc.compile(program, option_count, options) != 0)
        status = fail_with_log(program, error);
    else if (native)
        status = fetch(program, nvrtc.cubin_size, nvrtc.cubin, image, error);
    else
        status = fetch(program, nvrtc.ptx_size, nvrtc.ptx, image, error);
    nvrtc.destroy(&program);
    return status;
}
