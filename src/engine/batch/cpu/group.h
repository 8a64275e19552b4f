/* A group: the few worlds that share lines of bits (engine/batch/cpu/kernels.h), and are stepped
 * together. Its lines are cut into bands, and threads may work on different bands at once. */
#ifndef ENGINE_BATCH_CPU_GROUP_H
#define ENGINE_BATCH_CPU_GROUP_H

#include "base/numbers.h"
#include "engine/batch/cpu/codes.h"
#include "engine/batch/cpu/kernels.h"
#include "engine/batch/flips.h"
#include "engine/batch/items.h"

enum {
    BAND_LINES = STRIP_MAX_LINES,
    GROUP_MAX_WORLDS = 64,
};

/* What all groups of a batch have in common. */
typedef struct group_plan {
    const batch_setup *setup;
    const batch_kernels *kernels;
    step_strip_fn *step;
    const gate_code *circuit; /* of the only rule, once it has been compiled */
    const batch_codes *codes; /* if not NULL, they replace the step and the tables */
    bool life_like;
    int states, planes;
    bool has_states;    /* apart from the cells in state 1 */
    int table_size;     /* vectors; 0 for Life */
    bool tables_differ; /* along a line */
    int64_t worlds, pitch;
    int64_t vectors, stride; /* of a line; the stride is in words */
    int64_t lines, bands;
} group_plan;

typedef struct group {
    const group_plan *plan;
    void *memory;
    uint64_t *first_cells, *last_cells, *dead_line, *tables;
    uint64_t *alive[2]; /* the cells in state 1, in even and odd generations */
    uint64_t *states;   /* with more than two: by band, plane and line */
    /* With codes, `alive` has the states, and `tables` a line for each code: the cells that it
     * steps. */
    const rule_code *codes[GROUP_MAX_WORLDS];
    int code_count;
    uint64_t first_world;
    int64_t worlds;
} group;

group_plan group_plan_make(const batch_setup *setup, const batch_codes *codes);
double group_bytes(const group_plan *plan);

cw_status group_create(const group_plan *plan, group *group, cw_error *error);
/* Accepts a zeroed group. */
void group_destroy(group *group);

/* Gives it the job's worlds from `first_world` on, and their rules. */
void group_assign(group *group, const cw_batch_job *job, uint64_t first_world);
/* Takes a band from this generation to the next. `scratch` is the codes' scratch_bytes. */
void group_step_band(const group *group, int64_t band, uint64_t generation, void *scratch);
/* Adds the noise to what that step made. */
void group_flip_band(const group *group, const batch_flips *flips, int64_t band,
                     uint64_t generation);

/* Between a band and the job's arrays. What is loaded is generation 0. */
cw_status group_load_band(const group *group, const cw_batch_job *job, int64_t band,
                          cw_error *error);
void group_store_band(const group *group, const cw_batch_job *job, int64_t band,
                      uint64_t generation, uint64_t frame);

static inline int64_t lines_of_band(const group_plan *plan, int64_t band) {
    return MIN(BAND_LINES, plan->lines - band * BAND_LINES);
}

/* The first plane of a band's states. The others follow it. */
static inline uint64_t *states_of_band(const group *group, int64_t band, uint64_t generation) {
    const group_plan *plan = group->plan;
    return (plan->has_states ? group->states : group->alive[generation % 2]) +
           band * BAND_LINES * plan->planes * plan->stride;
}

#endif
