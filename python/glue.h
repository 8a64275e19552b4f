/* What the package needs in C. It is linked into the package's own copy of the library, and is no
 * part of the public API. generate.py declares it to Python. */
#ifndef PYTHON_GLUE_H
#define PYTHON_GLUE_H

#include <cellwarp/cellwarp.h>

typedef struct python_object PyObject;

/* These are in Python's stable ABI, so one build serves every version. They are weak so that a
 * program without Python can load the library too. */
#define FROM_PYTHON extern __attribute__((weak, visibility("default")))
FROM_PYTHON int PyGILState_Ensure(void);
FROM_PYTHON void PyGILState_Release(int state);
FROM_PYTHON int PyErr_CheckSignals(void);
FROM_PYTHON void PyErr_Fetch(void **type, void **value, void **traceback);
FROM_PYTHON void PyErr_Restore(void *type, void *value, void *traceback);
FROM_PYTHON int Py_AddPendingCall(int (*call)(void *), void *argument);
FROM_PYTHON void *PyCapsule_New(void *pointer, const char *name, void (*destroy)(void *capsule));
FROM_PYTHON int PyCapsule_IsValid(void *capsule, const char *name);
FROM_PYTHON void *PyCapsule_GetPointer(void *capsule, const char *name);
FROM_PYTHON int PyCapsule_SetPointer(void *capsule, void *pointer);
FROM_PYTHON int PyCapsule_SetName(void *capsule, const char *name);

/* A cw_progress_fn that runs Python's signal handlers. If one raises, it cancels the call, and the
 * exception is raised as soon as Python runs again. */
CW_API bool cw_python_poll_signals(void *user, const cw_progress *progress);

/* Names the NVRTC folders of all of sys.path, which the loader cannot know. Called once, as the
 * library is loaded; the caller keeps the list alive. */
CW_API void cw_python_set_nvrtc_folders(const char *const *list);

/* DLPack's DLManagedTensor. */
typedef struct dlpack_tensor {
    void *data;
    int32_t device_type, device_index;
    int32_t dimensions;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *shape, *strides;
    uint64_t byte_offset;
    void *owner;
    void (*deleter)(struct dlpack_tensor *tensor);
} dlpack_tensor;

/* DLManagedTensorVersioned, which ends where the `owner` of `tensor` begins. */
typedef struct dlpack_versioned {
    uint32_t major, minor;
    void *owner;
    void (*deleter)(struct dlpack_versioned *versioned);
    uint64_t flags;
    dlpack_tensor tensor;
} dlpack_versioned;

/* Makes a packed tensor with memory of its own, from the device, type and shape of `like`. On a
 * GPU the memory belongs to the legacy default stream. */
CW_API cw_status cw_python_new_tensor(const dlpack_tensor *like, size_t bytes,
                                      dlpack_tensor **tensor, cw_error *error);
/* Gives a capsule that owns the tensor until a consumer takes it. It needs the GIL. */
CW_API PyObject *cw_python_wrap_tensor(dlpack_tensor *tensor);
/* Turns such a capsule into one of DLPack 1.0, unless it is taken. It needs the GIL. */
CW_API void cw_python_add_version(PyObject *capsule);

/* The XLA_FFI_Handler that steps a batch. */
CW_API void *cw_python_xla_handler(bool on_gpu);

/* The streams of proofs and probes, from arrays into arrays, with no Python per job. Each job has
 * `window_room` places in `windows`. */
CW_API cw_status cw_python_prove(const cw_ant_job *jobs, size_t count,
                                 const cw_ant_options *options, cw_ant_proof *proofs,
                                 cw_error *error);
CW_API cw_status cw_python_probe(const cw_ant_job *jobs, size_t count,
                                 const cw_ant_options *options, cw_ant_growth *growths,
                                 cw_ant_window *windows, size_t window_room, cw_error *error);
/* `kinds` has room for one for each job; those that are not needed stay as they are. */
CW_API cw_status cw_python_tally(const cw_ant_job *jobs, size_t count,
                                 const cw_ant_options *options, cw_ant_proof *proofs,
                                 const uint64_t *counts, cw_ant_kind *kinds, cw_error *error);

#endif
