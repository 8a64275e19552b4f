/* The CPU's lanes: dealt into teams, a task each. */
#include "ants/walkers.h"

#include <stdlib.h>

#include "ants/cpu/team.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"

static const uint64_t DEFAULT_SLICE = 1 << 20;

typedef struct cpu_walkers {
    walkers base;
    tile_pool pool;
    uint32_t *directories;
    move_table moves;

    int *order; /* the lanes that walk in this slice: the forward ones, then the others */
    int forward, teams_forward;
    int64_t tasks;
    atomic_int_fast64_t tasks_started;
    atomic_bool stop;
} cpu_walkers;

static size_t directories_bytes(const walkers *base) {
    return walkers_directory_bytes(base) * (size_t)base->lane_count;
}

static cw_status create(walkers *base, const walkers_setup *setup, cw_error *error) {
    cpu_walkers *self = (cpu_walkers *)base;
    base->slice = base->slice ?: DEFAULT_SLICE;
    TRY(walkers_plan(base, setup, TEAM_SIZE * pool_threads(setup->threads), "this machine",
                     memory_available(), error));
    move_table_init(&self->moves);
    self->pool.capacity = base->pool_tiles;
    self->pool.tiles = memory_map((size_t)base->pool_tiles * TILE_BYTES);
    self->pool.free_list = calloc(base->pool_tiles, sizeof(uint32_t));
    self->directories = calloc(1, directories_bytes(base));
    self->order = calloc((size_t)base->lane_count, sizeof *self->order);
    bool allocated = self->pool.tiles && self->pool.free_list && self->directories && self->order;
    return allocated ? CW_OK : FAIL_MEMORY(error);
}

static void destroy(walkers *base) {
    cpu_walkers *self = (cpu_walkers *)base;
    memory_unmap(self->pool.tiles, (size_t)base->pool_tiles * TILE_BYTES);
    free(self->pool.free_list);
    free(self->directories);
    free(self->order);
}

static uint32_t *directory_of(const cpu_walkers *self, int lane) {
    return self->directories +
           walkers_directory_bytes(&self->base) / sizeof(uint32_t) * (size_t)lane;
}

static cw_status begin_slice(walkers *base, cw_error *error) {
    (void)error;
    cpu_walkers *self = (cpu_walkers *)base;
    for (int i = 0; i < base->spent_count; i++)
        tile_pool_take_back(&self->pool, directory_of(self, base->spent[i].lane),
                            base->tiles_across, base->spent[i].tiles);
    return CW_OK;
}

static cw_status walk_team(void *context, int64_t task, int worker, cw_error *error) {
    (void)worker, (void)error;
    cpu_walkers *self = context;
    walkers *base = &self->base;
    self->tasks_started++;
    bool forward = task < self->teams_forward;
    int64_t first = forward ? task * self->forward / self->teams_forward
                            : self->forward + task - self->teams_forward;
    int count = forward ? (int)((task + 1) * self->forward / self->teams_forward - first) : 1;

    window windows[TEAM_SIZE];
    ant_lane lanes[TEAM_SIZE]; /* away from the other threads' cache lines */
    for (int i = 0; i < count; i++) {
        int lane = self->order[first + i];
        lanes[i] = base->lanes[lane];
        windows[i].lane = &lanes[i];
        windows[i].log = base->logs + (size_t)lane * LOG_RUNS;
        windows[i].directory = directory_of(self, lane);
        windows[i].pool = &self->pool;
        windows[i].grid = base->grid;
        windows[i].tiles_across = base->tiles_across;
    }
    team_walk(windows, count, &self->moves, &self->stop);
    for (int i = 0; i < count; i++)
        base->lanes[self->order[first + i]] = lanes[i];
    /* A thread is about to idle: end the slice for all, so that its lanes get new jobs. */
    if (self->tasks_started == self->tasks)
        self->stop = true;
    return CW_OK;
}

static cw_status finish_slice(walkers *base, cw_error *error) {
    cpu_walkers *self = (cpu_walkers *)base;
    int count = 0;
    for (int backward = 0; backward < 2; backward++) {
        self->forward = count;
        for (int lane = 0; lane < base->lane_count; lane++)
            if (base->lanes[lane].steps_wanted && base->lanes[lane].backward == backward)
                self->order[count++] = lane;
    }
    int backward = count - self->forward, free_threads = pool_threads(base->threads) - backward;
    self->teams_forward =
        MAX((int)ceil_div(self->forward, TEAM_SIZE), MIN(self->forward, free_threads));
    self->tasks = self->teams_forward + backward;
    self->tasks_started = 0;
    self->stop = false;
    pool_job job = {.task = walk_team, .context = self, .count = self->tasks};
    TRY(pool_run(base->threads, &job, error));
    base->tiles_in_use = self->pool.taken;
    return CW_OK;
}

const walkers_backend walkers_cpu = {
    sizeof(cpu_walkers), create, destroy, begin_slice, finish_slice, NULL,
};
