/* A step of the whole tree, in shifts of some milliseconds between which it can be cancelled. */
#include "engine/hashlife/tasks.h"

enum {
    /* Tasks keep their squares from collection, so a round's take this fraction of the cap. */
    ROUNDS_IN_CAP = 256,
    STEPS_IN_CAP = 32,
    TASKS_PER_WORKER = 1 << 15,
    LEAST_TASKS_PER_WORKER = 1 << 12,
    /* Their array doubles, and the workers have scratch. */
    BYTES_PER_TASK = 4 * sizeof(task),
    MOST_WORKERS = 64,
    LONG_STEP = 1 << 15, /* in stages */
};

static int most_workers(const hashlife *hashlife) {
    const pool *pool = hashlife->base.setup.pool;
    return pool ? MIN(pool_threads(pool), MOST_WORKERS) : 1;
}

uint64_t hashlife_step_bytes(const hashlife *hashlife) {
    const uint64_t wanted = (uint64_t)most_workers(hashlife) * TASKS_PER_WORKER * BYTES_PER_TASK;
    return MIN(wanted, hashlife->base.setup.max_memory / STEPS_IN_CAP);
}

static int choose_team(const step *step) {
    hashlife *hashlife = step->hashlife;
    if (hashlife->team.fixed)
        return hashlife->team.fixed;
    /* Most steps that follow a short one are over before a team could start. */
    const bool may_be_short = step->stages < LONG_STEP && !hashlife->was_long_step;
    if (!hashlife->pool || may_be_short || workers_are_crowded(step))
        return 1;
    hashlife->cores = hashlife->cores ?: pool_threads_at_once(hashlife->pool);
    const int affordable = (int)(step->most_tasks / LEAST_TASKS_PER_WORKER);
    return team_size(&hashlife->team, MIN(MIN(hashlife->cores, MOST_WORKERS), affordable));
}

static cw_status run_shifts(step *step, cw_error *error) {
    hashlife *hashlife = step->hashlife;
    for (;;) {
        shift_record shift;
        TRY(workers_run_shift(step, choose_team(step), &shift, error));
        team_note(&hashlife->team, shift);
        step->stages += (int64_t)shift.stages;
        if (!is_marker(store_node(&hashlife->store, *step->root)->result))
            return CW_OK;
        if (step->stages >= LONG_STEP)
            TRY(progress_report(hashlife->progress, 0, error));
    }
}

/* Gives the step's root its result. */
static cw_status solve(step *step, int level, cw_error *error) {
    if (!is_marker(store_node(&step->hashlife->store, *step->root)->result))
        return CW_OK;
    TRY(workers_begin(step, level, error));
    const cw_status status = run_shifts(step, error);
    if (status != CW_OK)
        workers_abandon(step);
    step->hashlife->was_long_step = step->stages >= LONG_STEP;
    return status;
}

/* The root of `cells` is held. */
static cw_status step_tree(step *step, tree *cells, cw_error *error) {
    hashlife *hashlife = step->hashlife;
    store *store = &hashlife->store;
    TRY(hashlife_add_margin(hashlife, step->exponent, cells, error));
    TRY(hashlife_reserve(hashlife, 1, 0, error));
    if (is_short(step, (uint32_t)cells->level))
        cells->root = store_join_one(store, short_step_key(step, cells->root));
    TRY(solve(step, cells->level, error));
    *cells = (tree){store_node(store, cells->root)->result, cells->level - 1};
    TRY(hashlife_reserve(hashlife, (uint32_t)cells->level, 0, error));
    hashlife->cells = tree_narrow(store, *cells);
    return CW_OK;
}

cw_status hashlife_step(hashlife *hashlife, int exponent, progress *progress, cw_error *error) {
    const uint64_t affordable = hashlife->base.setup.max_memory / ROUNDS_IN_CAP /
                                arena_bytes(&hashlife->store.leaves, PARTS);
    tree cells = hashlife->cells;
    step step = {
        .hashlife = hashlife,
        .exponent = exponent,
        .base_level = hashlife->store.leaf_level + 1,
        .odd = hashlife->base.generation % 2 && hashlife->stepper.alternates,
        .batch = (int)MIN(MAX(affordable, 1), BATCH),
        .most_tasks = (uint32_t)(hashlife_step_bytes(hashlife) / BYTES_PER_TASK),
        .root = &cells.root,
    };
    if (hashlife->team.fixed)
        step.most_tasks = MOST_WORKERS * TASKS_PER_WORKER;
    held root;
    hashlife_hold(hashlife, &root, &cells.root, 1);
    hashlife->progress = progress;
    hashlife->pool = most_workers(hashlife) > 1 ? hashlife->base.setup.pool : NULL;
    const cw_status status = step_tree(&step, &cells, error);
    hashlife->progress = NULL;
    hashlife->pool = NULL;
    hashlife_release(hashlife, &root);
    return status;
}
