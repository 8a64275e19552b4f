/* Conventions of the whole API.
 *
 * Errors. A call that can fail returns a cw_status and, if `error` is not NULL, leaves a one-line
 * message there. The library never prints, exits or aborts.
 *
 * Structs that can grow begin with `struct_size`. Set one up with its `_init` call, passing
 * `sizeof` the struct, then change the fields you need. A program built against an older header
 * gets the defaults for the fields that it does not know; one that sets a field which the library
 * does not know gets an error.
 *
 * Words. Cells have states, and take generations; an ant's board has colours, and it takes steps. A
 * stream is work handed over by callbacks, except in cuda.h and cw_batch_job, where it is CUDA's.
 *
 * Threads. Different handles may be used on different threads at once; one handle, on one thread
 * at a time. Callbacks run on the thread that made the call. */
#ifndef CELLWARP_COMMON_H
#define CELLWARP_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define CW_API extern "C" __attribute__((visibility("default")))
#else
#define CW_API __attribute__((visibility("default")))
#endif

typedef enum cw_status {
    CW_OK = 0,
    CW_ERROR_ARGUMENT = 1,    /* an argument or option is out of range, or they conflict */
    CW_ERROR_INPUT = 2,       /* a malformed file, rule or job */
    CW_ERROR_UNSUPPORTED = 3, /* well formed, but not something that cellwarp does */
    CW_ERROR_MEMORY = 4,      /* out of memory, or past a stated limit */
    CW_ERROR_IO = 5,          /* a file could not be read or written */
    CW_ERROR_DEVICE = 6,      /* the GPU is missing or failed */
    CW_CANCELLED = 7,         /* a callback asked to stop */
} cw_status;

typedef struct cw_error {
    char message[1024]; /* names the cause and the place; no line break */
} cw_error;

/* How far a long call has come. The library owns it, and later releases may add fields. */
typedef struct cw_progress {
    const char *activity; /* for people: "loading", "stepping", ... */
    const char *unit;     /* what `done` and `total` count: "generations", "rows", ... */
    double done;
    double total; /* 0 when unknown */
} cw_progress;

/* Called many times a second during a long call. Return false to cancel it. */
typedef bool (*cw_progress_fn)(void *user, const cw_progress *progress);

/* The library's release, as "MAJOR.MINOR.PATCH". */
CW_API const char *cw_version(void);

#endif
