/* The batch engine steps many small worlds from array to array. Each back end fills in this table.
 *
 * It is bit-sliced like the dense engines (Biham, "A Fast New DES Implementation in Software",
 * 1997), but a small world cannot fill a vector or a thread block, so several lie side by side. A
 * rule for each world is then a table of masks, and no lane branches. Converting the caller's
 * numbers costs more than a generation, so it is fused with the stepping: worlds are packed to
 * bits, stepped and unpacked while they are in the cache (cpu/kernels.h) or in registers
 * (cuda/launch.cuh). */
#ifndef ENGINE_BATCH_BACKEND_H
#define ENGINE_BATCH_BACKEND_H

#include <cellwarp/batch.h>

#include "base/cpu.h"
#include "base/pool.h"
#include "rule/life/life.h"

/* It is checked, and outlives the engine, with all that it points to. */
typedef struct batch_setup {
    const rule *const *rules; /* with the same states and dimensions */
    size_t rule_count;
    int64_t width, height, depth; /* the depth is 1 in 2D */
    bool wraps;
    pool *pool;
    cpu_isa isa;
    int device_index;
    uint64_t max_memory; /* 0: what is free */
} batch_setup;

typedef struct batch_engine {
    const struct batch_backend *backend;
    const batch_setup *setup;
} batch_engine;

typedef struct batch_backend {
    size_t size; /* of its own struct, which begins with a batch_engine and starts zeroed */
    cw_status (*create)(batch_engine *engine, cw_error *error);
    /* Also called after a failed create. */
    void (*destroy)(batch_engine *engine);
    /* The job is checked but for the numbers in its arrays: it has worlds and frames, its strides
     * are filled in, and its sizes fit in 63 bits. Only batch_cuda is given one `on_device`. */
    cw_status (*step)(batch_engine *engine, const cw_batch_job *job, progress *progress,
                      cw_error *error);
} batch_backend;

extern const batch_backend batch_reference, batch_cpu, batch_cpu_ltl, batch_cpu_flat, batch_cuda;

/* How long the rules should stay on batch_cpu_flat, in a core's seconds: 0 if it cannot run them,
 * infinity for 1D rules and long lists of tables, and else about as long as compiling takes. */
cw_status batch_cpu_flat_budget(const batch_setup *setup, double *seconds, cw_error *error);
/* Roughly, of a cell's generation on one core, in an engine of batch_cpu_flat. */
double batch_cpu_flat_seconds(const batch_engine *engine);

/* Roughly, of a cell's generation on one core, in an engine of batch_cpu_ltl. */
double batch_cpu_ltl_seconds(const batch_engine *engine);

/* Roughly the time of a cell's generation in batch_cuda, with Life's as 1, where some rule is
 * outside Life's families. */
cw_status batch_cuda_cost(const batch_setup *setup, double *cost, cw_error *error);

#endif
