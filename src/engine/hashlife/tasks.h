/* A step in progress: a task for each node whose result is being found, and the workers that take
 * those tasks on. simd/round.c has the recursion, workers.c shares it out, and step.c drives it. */
#ifndef ENGINE_HASHLIFE_TASKS_H
#define ENGINE_HASHLIFE_TASKS_H

#include "base/numbers.h"
#include "engine/hashlife/state.h"

enum {
    PARTS = 9,
    BATCH = STORE_MAX_BATCH / PARTS, /* the most tasks in a round */
    QUEUES = 64,                     /* one for each level; the last has all that are higher */
    MOST_OWN_SPARES = 2 * PARTS * BATCH,
    CACHE_LINE = 64,
};

/* What a task does next. */
typedef enum task_stage {
    STEP_LEAVES,
    FIND_NINE_RESULTS,
    FIND_NINE_CENTRES, /* a short step lets no time pass in its first half */
    FIND_FOUR_RESULTS,
    JOIN_RESULTS,
    TASK_STAGES
} task_stage;

/* Its place among the tasks; 0 is none. */
typedef uint32_t task_id;

/* The parts that wait for a node form a list. The node's result is a link to the first, each part
 * links to the next, and the last is RESULT_UNKNOWN. */
typedef struct task {
    _Alignas(CACHE_LINE) node_id node; /* 0 in a spare task */
    node_id parts[PARTS];
    uint32_t missing; /* parts that still wait; at 0 the task is ready */
    task_id next;     /* in its queue */
    uint32_t level;
    task_stage stage;
} task;

/* Ready tasks that a worker has put out for any other to take. */
typedef struct offer {
    _Alignas(CACHE_LINE) atomic_int count; /* negative while they are being taken */
    task_id tasks[BATCH];
} offer;

typedef struct worker {
    offer offer;
    _Alignas(CACHE_LINE) store *store; /* the whole one, or `view` beside other workers */
    store view;
    int64_t done; /* stages, in this shift */

    /* Its ready tasks. */
    int resumed_count, queued;
    task_id resumed[BATCH];
    uint64_t filled; /* a bit for each queue that has tasks */
    task_id queues[QUEUES];
    int spare_count;
    task_id spares[MOST_OWN_SPARES];

    /* A round's scratch. */
    task_id round[TASK_STAGES][BATCH];
    quad keys[PARTS * BATCH];
    node_id ids[PARTS * BATCH], results[PARTS * BATCH], links[PARTS * BATCH];
    const uint64_t *quarters[4 * BATCH];
    uint64_t centres[BATCH * LEAF_MAX_PLANES * LEAF_WORDS];
} worker;

/* It lasts from step to step, with all tasks spare. */
typedef struct workspace {
    task *tasks; /* and then `spares` */
    task_id *spares;
    uint32_t capacity, spare_count;
    worker *workers;
    int worker_count;
} workspace;

typedef struct step {
    hashlife *hashlife;
    workspace *work;
    int exponent, base_level;
    bool odd;
    int batch;
    uint32_t most_tasks; /* past this many, one worker takes the lowest level first */
    const node_id *root; /* the node whose result is wanted; it is held */
    int64_t stages;      /* done so far */
} step;

/* Whether the step is shorter than a node of this level could take. */
static inline bool is_short(const step *step, uint32_t level) {
    return step->exponent < (int)level - 2;
}

/* The children of the node that holds a square's result for a short step. */
static inline quad short_step_key(const step *step, node_id square) {
    return (quad){{square, square ? FIRST_MARKER + 2 * (node_id)step->exponent + step->odd : 0}};
}

static inline task_stage first_stage(const step *step, uint32_t level) {
    return (int)level == step->base_level ? STEP_LEAVES
           : is_short(step, level)        ? FIND_NINE_CENTRES
                                          : FIND_NINE_RESULTS;
}

static inline int worker_ready(const worker *worker) {
    return worker->resumed_count + worker->queued;
}

static inline void worker_push(worker *worker, task *tasks, task_id id) {
    const uint32_t queue = MIN(tasks[id].level, QUEUES - 1);
    tasks[id].next = worker->queues[queue];
    worker->queues[queue] = id;
    worker->filled |= UINT64_C(1) << queue;
    worker->queued++;
}

static inline task_id worker_pop(worker *worker, const task *tasks, int queue) {
    const task_id id = worker->queues[queue];
    worker->queues[queue] = tasks[id].next;
    worker->filled ^= (uint64_t)!tasks[id].next << queue;
    worker->queued--;
    return id;
}

/* simd/round.c */

/* Takes `count` ready tasks a stage further, or if it is crowded only as many as keep the fewest in
 * progress. For each there must be PARTS spare tasks, and room for as many nodes and leaves. */
typedef void (*round_kernel)(const step *step, worker *worker, int count, bool is_crowded);

/* workers.c */

/* Makes the task of the step's root, which is of this level. */
cw_status workers_begin(step *step, int level, cw_error *error);
/* Works on `team` threads for some milliseconds. */
cw_status workers_run_shift(step *step, int team, shift_record *record, cw_error *error);
bool workers_are_crowded(const step *step);
/* Drops the tasks of a step that has failed. The results that they have found stay. */
void workers_abandon(step *step);

#endif
