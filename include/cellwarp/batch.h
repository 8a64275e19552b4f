/* Batches: many bounded worlds of one size, stepped from the caller's array into another.
 *
 * Rules are taken literally, on true states, also with B0; beyond a dead edge all is in state 0.
 * Results never depend on the device or the threads. */
#ifndef CELLWARP_BATCH_H
#define CELLWARP_BATCH_H

#include <cellwarp/world.h>

typedef struct cw_batch cw_batch;

typedef struct cw_batch_options {
    size_t struct_size;
    /* Without topologies, and all with the same dimensions and number of states. Several must be
     * 1D or 2D. NULL (default): B3/S23. */
    const char *const *rules;
    size_t rule_count;
    int64_t width, height; /* the height is 1 for a 1D rule */
    int64_t depth;         /* for a 3D rule; 0 (default) in 2D */
    cw_edges edges;
    bool reference; /* use the slow, plain reference engine */
    cw_device device;
    int device_index;        /* which CUDA device; 0 by default */
    int threads;             /* CPU threads; 0 (default): as many as help, up to one per core */
    uint64_t max_memory;     /* bytes besides the caller's arrays; 0 (default): what is free */
    cw_progress_fn progress; /* NULL by default */
    void *progress_user;
    const char *rule_path; /* as in cw_world_options; NULL by default */
} cw_batch_options;

CW_API void cw_batch_options_init(cw_batch_options *options, size_t struct_size);

/* Reads the rules, of which there may be 2^24. A world may have 2^40 cells. A batch holds no cells,
 * so one serves any number of calls. On failure `*batch` is NULL. */
CW_API cw_status cw_batch_create(const cw_batch_options *options, cw_batch **batch,
                                 cw_error *error);
/* Accepts NULL. */
CW_API void cw_batch_free(cw_batch *batch);

typedef enum cw_cell_type {
    CW_CELL_UINT8 = 0, /* also bool */
    CW_CELL_INT8 = 1,
    CW_CELL_INT16 = 2, /* these three serve for unsigned numbers too */
    CW_CELL_INT32 = 3,
    CW_CELL_INT64 = 4,
    CW_CELL_FLOAT16 = 5,
    CW_CELL_BFLOAT16 = 6,
    CW_CELL_FLOAT32 = 7,
    CW_CELL_FLOAT64 = 8,
    /* Two states only. Cell x of a row is bit x % 8 of byte x / 8, and each row begins a byte.
     * Spare bits are ignored, and written as 0. */
    CW_CELL_BIT = 9,
} cw_cell_type;

/* One call's work. The result has the type of the cells, and is contiguous: by world, frame, z, y
 * and x. */
typedef struct cw_batch_job {
    size_t struct_size;
    uint64_t count; /* worlds */
    const void *cells;
    void *result; /* may be `cells`, if those are contiguous and there is one frame; else apart */
    cw_cell_type type;
    /* From one world, layer, row and cell of `cells` to the next, in items of the type, and of any
     * sign: always four numbers. The items of bits are bytes. NULL (default): contiguous. */
    const int64_t *strides;
    /* Frame i of the result is generation `generations + i * every`. The defaults are 1, 1 and 1;
     * a trajectory that begins with the start has `generations` 0. `every` is at least 1. */
    uint64_t generations, frames, every;
    /* Which of the rules each world has. NULL (default): world i has rule i % rule_count. */
    const uint32_t *rule_of_world;

    /* `cells`, `result` and `rule_of_world` lie on the batch's CUDA device, which the options must
     * name, in its primary context. No cell goes to the host. The work is queued on `stream`. */
    bool on_device;
    void *stream; /* a CUstream or cudaStream_t; NULL (default): the legacy default stream */
    /* On the device, learning that all numbers were valid means waiting for the stream. With this,
     * the call returns at once, and a world with a bad number gets unspecified cells. Such a
     * call can be captured in a CUDA graph, which must not outlive the batch. */
    bool unchecked;

    /* After each generation each cell flips with this chance, 0 by default: state 0 to 1, and any
     * other to 0. The flips depend only on the chance, the seed, the worlds' size, and the cell's
     * world, generation and place. */
    double noise;
    uint64_t noise_seed;
    /* If not NULL, the number here is added to the seed. It lies where the cells do, and a device
     * reads it when the work runs, so it may change between the replays of a graph. */
    const uint64_t *noise_seed_offset;
    /* The numbers that the noise gives to the job's first world and to the generation of `cells`,
     * so that a job in parts has the flips of the whole. 0 by default. */
    uint64_t noise_first_world, noise_first_generation;
} cw_batch_job;

CW_API void cw_batch_job_init(cw_batch_job *job, size_t struct_size);

/* CW_ERROR_INPUT for a number that is no state of the rule, or no rule of the batch. After any
 * failure the result is unspecified. */
CW_API cw_status cw_batch_step(cw_batch *batch, const cw_batch_job *job, cw_error *error);

typedef struct cw_rule_info {
    size_t struct_size;
    /* As Golly spells it, with the topology if it has one. One that does not fit is shortened, with
     * "..." in it; cw_rule_get_name gives it whole. */
    char name[256];
    int states, dimensions;
    size_t name_length; /* of the whole name */
} cw_rule_info;

CW_API void cw_rule_info_init(cw_rule_info *info, size_t struct_size);
/* Reads a rule in any notation. */
CW_API cw_status cw_rule_describe(const char *rule, cw_rule_info *info, cw_error *error);
/* The same, with folders as in cw_world_options. */
CW_API cw_status cw_rule_describe_in(const char *rule, const char *rule_path, cw_rule_info *info,
                                     cw_error *error);
/* The whole name. `size` must be above cw_rule_info's name_length; `rule_path` may be NULL. */
CW_API cw_status cw_rule_get_name(const char *rule, const char *rule_path, char *name, size_t size,
                                  cw_error *error);

enum {
    CW_RULE_PATH_SIZE = 4096
};

/* Whether the rule would now be read from a file; this is quick, as it compiles nothing. `path`
 * gets the file's, and has room for CW_RULE_PATH_SIZE. */
CW_API bool cw_rule_find_file(const char *rule, const char *rule_path, char *path);

#endif
