/* The CPU back end for rules that need no compiling: those of one dimension, and long lists of
 * tables. A thread takes a bundle, some whole worlds, through its generations. */
#ifndef ENGINE_BATCH_CPU_FLAT_ENGINE_H
#define ENGINE_BATCH_CPU_FLAT_ENGINE_H

#include "engine/batch/cpu/runs.h"
#include "engine/batch/flat.h"
#include "engine/batch/flips.h"

typedef struct flat_rule {
    flat_table table;
    const uint8_t *places; /* of its cells in 2D, as in rule_tree */
    int number;            /* as elementary_number */
} flat_rule;

typedef struct flat_engine {
    batch_engine base;
    const batch_kernels *kernels;
    flat_rule *rules; /* and after them, their entries */
    size_t rule_bytes;
    int range, most_cells; /* that a rule sees */
    bool is_elementary;
    char *memory; /* a bundle's for each thread */
    size_t bytes;
} flat_engine;

typedef struct bundle {
    const flat_engine *engine;
    const cw_batch_job *job;
    const batch_flips *flips;
    uint64_t first_world;
    int64_t worlds;
    void *memory;
} bundle;

/* A way to hold and step a bundle. */
typedef struct bundle_form {
    int64_t worlds; /* at most */
    size_t bytes;   /* a multiple of 64 */
    double seconds; /* roughly, of a cell's generation */
    cw_status (*load)(const bundle *bundle, cw_error *error);
    void (*advance)(const bundle *bundle, uint64_t from, uint64_t to);
    void (*store)(const bundle *bundle, uint64_t generation, uint64_t frame);
} bundle_form;

/* A byte for each cell, for any rule. */
bundle_form bundle_of_bytes(const flat_engine *engine);
/* A vector for each place and a bit of it for each world, for elementary rules. */
bundle_form bundle_of_slices(const flat_engine *engine);

static inline const flat_rule *rule_in_bundle(const bundle *bundle, int64_t world) {
    return &bundle->engine->rules[batch_rule_index(bundle->engine->base.setup, bundle->job,
                                                   bundle->first_world + (uint64_t)world)];
}

#endif
