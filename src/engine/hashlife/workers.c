/* Sharing out the tasks of a step. Each worker runs the tasks that it has made ready. While others
 * have none, it offers them its highest, which lead to the most work. A shift ends for all when one
 * has done its share or lacks room, and only between shifts is anything allocated or collected. */
#include <stdlib.h>
#include <string.h>

#include "engine/hashlife/tasks.h"

DECLARE_PER_ISA(round_kernel, round_kernel);

enum {
    FIRST_TASKS = 256,
    MOST_TASKS = (FIRST_MARKER - FIRST_LINK) / (sizeof(task) / sizeof(node_id)),
    STAGES_ALONE = 1 << 15, /* in a shift, for each worker */
    STAGES_TOGETHER = 1 << 16,
    STAGES_IN_TESTS = 1 << 11,
    LEAST_KEPT = 6, /* of its ready tasks; fewer are done sooner than handed over */
    LOOKS_PER_CLOCK = 256,
};

/* A worker that finds no work for so long ends the shift: another may have lost its core. */
static const double MOST_IDLE_SECONDS = 2e-3;

typedef struct shift {
    const step *step;
    int team;
    int64_t share;
    uint32_t margin; /* the squares of either kind that must be free before a round */
    _Alignas(CACHE_LINE) atomic_bool is_over;
    atomic_bool lacks_tasks;
    _Alignas(CACHE_LINE) atomic_int idle;
    _Alignas(CACHE_LINE) atomic_bool spares_are_locked;
} shift;

static void relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

static uint32_t tasks_in_use(const workspace *work) {
    return work->capacity - work->spare_count;
}

bool workers_are_crowded(const step *step) {
    return tasks_in_use(step->work) > step->most_tasks;
}

/* Takes spare tasks, or gives them back, until the worker has so many or there are no more. */
static void keep_spares(shift *shift, worker *worker, int wanted) {
    workspace *work = shift->step->work;
    while (atomic_exchange(&shift->spares_are_locked, true))
        while (shift->spares_are_locked)
            relax();
    while (worker->spare_count > wanted)
        work->spares[work->spare_count++] = worker->spares[--worker->spare_count];
    while (worker->spare_count < wanted && work->spare_count)
        worker->spares[worker->spare_count++] = work->spares[--work->spare_count];
    if (shift->team > 1 && workers_are_crowded(shift->step))
        shift->is_over = true;
    shift->spares_are_locked = false;
}

static bool take_offer(const shift *shift, worker *worker, offer *offer) {
    int count = atomic_load_explicit(&offer->count, memory_order_relaxed);
    if (count <= 0 || !atomic_compare_exchange_strong(&offer->count, &count, -1))
        return false;
    task *tasks = shift->step->work->tasks;
    for (int i = 0; i < count; i++)
        __builtin_prefetch(&tasks[offer->tasks[i]], 1);
    while (count--)
        worker_push(worker, tasks, offer->tasks[count]);
    atomic_store_explicit(&offer->count, 0, memory_order_release);
    return true;
}

static void make_offer(const shift *shift, worker *worker) {
    const int ready = worker_ready(worker), most = MIN(MIN(ready / 2, ready - LEAST_KEPT), BATCH);
    if (most <= 0 || worker->offer.count)
        return;
    int count = 0;
    while (count < most && worker->filled >> (shift->step->base_level + 1))
        worker->offer.tasks[count++] = worker_pop(worker, shift->step->work->tasks,
                                                  QUEUES - 1 - __builtin_clzll(worker->filled));
    if (count)
        atomic_store_explicit(&worker->offer.count, count, memory_order_release);
}

/* False if the shift ends first. */
static bool find_work(shift *shift, int index) {
    worker *workers = shift->step->work->workers, *self = &workers[index];
    if (take_offer(shift, self, &self->offer))
        return true;
    shift->idle++;
    double deadline = 0;
    for (int looks = 1; !shift->is_over; looks++) {
        if (take_offer(shift, self, &workers[(index + looks) % shift->team].offer))
            break;
        if (looks % shift->team == 0)
            relax();
        if (looks == LOOKS_PER_CLOCK)
            deadline = clock_seconds() + MOST_IDLE_SECONDS;
        else if (looks % LOOKS_PER_CLOCK == 0 && clock_seconds() > deadline)
            shift->is_over = true;
    }
    shift->idle--;
    return self->queued;
}

static bool run_round(shift *shift, worker *worker) {
    const step *step = shift->step;
    const int count = MIN(worker_ready(worker), step->batch), needed = PARTS * count;
    if (worker->spare_count < needed || worker->spare_count + count > MOST_OWN_SPARES)
        keep_spares(shift, worker, (PARTS + 3) * step->batch);
    if (worker->spare_count < needed) {
        shift->lacks_tasks = true;
        return false;
    }
    const bool is_crowded =
        shift->team == 1 &&
        tasks_in_use(step->work) - (uint32_t)worker->spare_count > step->most_tasks;
    (*FOR_ISA(round_kernel, step->hashlife->base.setup.isa))(step, worker, count, is_crowded);
    return worker->done < shift->share &&
           store_has_capacity(worker->store, shift->margin, shift->margin) &&
           is_marker(load_shared(&store_node(worker->store, *step->root)->result));
}

/* A worker that comes late still runs a round, so a step goes on with however few threads. */
static cw_status work(void *context, int64_t index, int thread, cw_error *error) {
    (void)thread, (void)error;
    shift *shift = context;
    worker *worker = &shift->step->work->workers[index];
    while ((worker_ready(worker) || find_work(shift, (int)index)) && run_round(shift, worker) &&
           !shift->is_over) {
        if (atomic_load_explicit(&shift->idle, memory_order_relaxed))
            make_offer(shift, worker);
        else
            take_offer(shift, worker, &worker->offer);
    }
    shift->is_over = true;
    take_offer(shift, worker, &worker->offer);
    if (store_is_view(worker->store))
        store_close_view(worker->store);
    return CW_OK;
}

static cw_status add_tasks(workspace *work, cw_error *error) {
    const uint32_t capacity = MAX(2 * work->capacity, FIRST_TASKS);
    task *tasks = capacity <= MOST_TASKS
                      ? aligned_alloc(CACHE_LINE, capacity * (sizeof(task) + sizeof(task_id)))
                      : NULL;
    if (!tasks)
        return FAIL_MEMORY(error);
    task_id *spares = (task_id *)(tasks + capacity);
    uint32_t added = 0;
    for (task_id id = capacity; id-- > work->capacity;) {
        tasks[id].node = 0;
        if (id)
            spares[added++] = id;
    }
    if (work->tasks) {
        memcpy(tasks, work->tasks, work->capacity * sizeof *tasks);
        memcpy(spares + added, work->spares, work->spare_count * sizeof *spares);
    }
    free(work->tasks);
    work->tasks = tasks;
    work->spares = spares;
    work->capacity = capacity;
    work->spare_count += added;
    return CW_OK;
}

static void clear_queues(worker *worker) {
    worker->resumed_count = worker->queued = 0;
    worker->filled = 0;
    memset(worker->queues, 0, sizeof worker->queues);
}

/* Those that are left out hand their tasks to the first. */
static cw_status form_team(workspace *work, int team, cw_error *error) {
    if (team > work->worker_count) {
        worker *workers = aligned_alloc(CACHE_LINE, (size_t)team * sizeof *workers);
        if (!workers)
            return FAIL_MEMORY(error);
        for (int i = 0; i < team; i++) {
            if (i < work->worker_count)
                memcpy(&workers[i], &work->workers[i], offsetof(worker, round));
            else
                memset(&workers[i], 0, offsetof(worker, spares));
        }
        free(work->workers);
        work->workers = workers;
        work->worker_count = team;
    }
    for (worker *idle = work->workers + team; idle < work->workers + work->worker_count; idle++) {
        while (idle->resumed_count)
            worker_push(work->workers, work->tasks, idle->resumed[--idle->resumed_count]);
        while (idle->queued)
            worker_push(work->workers, work->tasks,
                        worker_pop(idle, work->tasks, __builtin_ctzll(idle->filled)));
        while (idle->spare_count)
            work->spares[work->spare_count++] = idle->spares[--idle->spare_count];
    }
    return CW_OK;
}

/* The collector keeps each task's node, and the parts that it will use. */
static cw_status make_room(const step *step, uint32_t squares, cw_error *error) {
    hashlife *hashlife = step->hashlife;
    const workspace *work = step->work;
    if (store_has_capacity(&hashlife->store, squares, squares))
        return hashlife_reserve(hashlife, squares, squares, error);
    for (task *task = work->tasks; task < work->tasks + work->capacity; task++) {
        const int used = !task->node                        ? 0
                         : task->stage == FIND_FOUR_RESULTS ? PARTS
                         : task->stage == JOIN_RESULTS      ? 4
                                                            : 0;
        for (int k = used; k < PARTS; k++)
            task->parts[k] = 0;
    }
    held columns[1 + PARTS];
    for (int k = 0; k <= PARTS; k++) {
        hashlife_hold(hashlife, &columns[k], k ? &work->tasks->parts[k - 1] : &work->tasks->node,
                      work->capacity);
        columns[k].stride = sizeof(task) / sizeof(node_id);
    }
    const cw_status status = hashlife_reserve(hashlife, squares, squares, error);
    hashlife_release(hashlife, &columns[0]);
    return status;
}

cw_status workers_run_shift(step *step, int team, shift_record *record, cw_error *error) {
    workspace *space = step->work;
    store *store = &step->hashlife->store;
    /* Each worker may fill a round and a chunk before it sees that the store is nearly full. */
    const uint32_t round = PARTS * (uint32_t)step->batch;
    shift shift = {step, team,
                   .margin = team > 1 ? (uint32_t)team * (round + 2 * VIEW_CHUNK) : round};
    shift.share = step->hashlife->team.fixed ? STAGES_IN_TESTS
                  : team > 1                 ? STAGES_TOGETHER
                                             : STAGES_ALONE;
    TRY(form_team(space, team, error));
    TRY(make_room(step, shift.margin, error));
    for (worker *worker = space->workers; worker < space->workers + team; worker++) {
        worker->view = store_open_view(store);
        worker->store = team > 1 ? &worker->view : store;
        worker->done = 0;
    }
    const double start = clock_seconds();
    if (team > 1)
        TRY(pool_run(step->hashlife->pool, &(pool_job){work, &shift, .count = team}, error));
    else
        TRY(work(&shift, 0, 0, error));
    *record = (shift_record){team, .seconds = clock_seconds() - start};
    for (int i = 0; i < team; i++)
        record->stages += (double)space->workers[i].done;
    return shift.lacks_tasks ? add_tasks(space, error) : CW_OK;
}

cw_status workers_begin(step *step, int level, cw_error *error) {
    hashlife *hashlife = step->hashlife;
    hashlife->workspace = hashlife->workspace ?: calloc(1, sizeof *hashlife->workspace);
    workspace *work = step->work = hashlife->workspace;
    if (!work)
        return FAIL_MEMORY(error);
    if (!work->tasks)
        TRY(add_tasks(work, error));
    TRY(form_team(work, 1, error));
    worker *first = work->workers;
    const task_id id = first->spare_count ? first->spares[--first->spare_count]
                                          : work->spares[--work->spare_count];
    work->tasks[id] =
        (task){*step->root, .level = (uint32_t)level, .stage = first_stage(step, (uint32_t)level)};
    worker_push(first, work->tasks, id);
    return CW_OK;
}

void workers_abandon(step *step) {
    workspace *work = step->work;
    for (task_id id = 1; id < work->capacity; id++) {
        task *task = &work->tasks[id];
        if (!task->node)
            continue;
        store_node(&step->hashlife->store, task->node)->result = RESULT_UNKNOWN;
        task->node = 0;
        work->spares[work->spare_count++] = id;
    }
    for (int i = 0; i < work->worker_count; i++)
        clear_queues(&work->workers[i]);
}

uint64_t hashlife_workspace_bytes(const hashlife *hashlife) {
    const workspace *work = hashlife->workspace;
    const uint64_t bytes = !work ? 0
                                 : work->capacity * (sizeof(task) + sizeof(task_id)) +
                                       (uint64_t)work->worker_count * sizeof(worker);
    /* Under a tiny cap, the first worker is left out, as a stack is. */
    return MIN(bytes, hashlife_step_bytes(hashlife));
}

void hashlife_free_workspace(hashlife *hashlife) {
    workspace *work = hashlife->workspace;
    if (!work)
        return;
    free(work->tasks);
    free(work->workers);
    free(work);
    hashlife->workspace = NULL;
}
