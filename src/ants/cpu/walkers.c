/* The CPU's slots: split into groups, a task each. */
#include "ants/walkers.h"

#include <stdlib.h>
#include <string.h>

#include "ants/cpu/interleave.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"

static const uint64_t DEFAULT_SLICE = 1 << 20;

typedef struct cpu_walkers {
    walkers base;
    tile_pool pool;
    uint32_t *directories;
    move_tables moves;

    int *order;        /* the slots that walk in this slice, by mode */
    int *group_starts; /* in the order, of each task; then its end */
    int64_t tasks;
    atomic_int_fast64_t tasks_started;
    atomic_bool stop;
} cpu_walkers;

static size_t directories_bytes(const walkers *base) {
    return walkers_directory_bytes(base) * (size_t)base->slot_count;
}

static cw_status create(walkers *base, const walkers_setup *setup, cw_error *error) {
    cpu_walkers *self = (cpu_walkers *)base;
    base->slice = base->slice ?: DEFAULT_SLICE;
    TRY(walkers_plan(base, setup, GROUP_SIZE * pool_threads(setup->threads), "this machine",
                     memory_available() / (uint64_t)setup->host_sharers, error));
    move_tables_init(&self->moves);
    self->pool.capacity = base->pool_tiles;
    self->pool.tiles = memory_map((size_t)base->pool_tiles * TILE_BYTES);
    self->pool.free_list = calloc(base->pool_tiles, sizeof(uint32_t));
    base->directories = self->directories = calloc(1, directories_bytes(base));
    self->order = calloc((size_t)base->slot_count, sizeof *self->order);
    self->group_starts = calloc((size_t)base->slot_count + 1, sizeof *self->group_starts);
    bool allocated = self->pool.tiles && self->pool.free_list && self->directories && self->order &&
                     self->group_starts;
    return allocated ? CW_OK : FAIL_MEMORY(error);
}

static void destroy(walkers *base) {
    cpu_walkers *self = (cpu_walkers *)base;
    memory_unmap(self->pool.tiles, (size_t)base->pool_tiles * TILE_BYTES);
    free(self->pool.free_list);
    free(self->directories);
    free(self->order);
    free(self->group_starts);
}

static uint32_t *directory_of(const cpu_walkers *self, int slot) {
    return self->directories +
           walkers_directory_bytes(&self->base) / sizeof(uint32_t) * (size_t)slot;
}

static cw_status begin_slice(walkers *base, cw_error *error) {
    (void)error;
    cpu_walkers *self = (cpu_walkers *)base;
    for (int i = 0; i < base->spent_count; i++)
        tile_pool_take_back(&self->pool, directory_of(self, base->spent[i].slot),
                            base->tiles_across, base->spent[i].tiles);
    return CW_OK;
}

static cw_status walk_group(void *context, int64_t task, int worker, cw_error *error) {
    (void)worker, (void)error;
    cpu_walkers *self = context;
    walkers *base = &self->base;
    self->tasks_started++;
    const int first = self->group_starts[task], count = self->group_starts[task + 1] - first;

    window windows[GROUP_SIZE];
    ant_slot slots[GROUP_SIZE]; /* away from the other threads' cache lines */
    for (int i = 0; i < count; i++) {
        int slot = self->order[first + i];
        slots[i] = base->slots[slot];
        windows[i].slot = &slots[i];
        windows[i].rule = &base->rules[slot];
        windows[i].log = walkers_log(base, slot, slots[i].general);
        windows[i].directory = directory_of(self, slot);
        windows[i].pool = &self->pool;
        windows[i].grid = base->grid;
        windows[i].tiles_across = base->tiles_across;
    }
    walk_interleaved(windows, count, &self->moves, &self->stop);
    for (int i = 0; i < count; i++)
        base->slots[self->order[first + i]] = slots[i];
    /* A thread is about to idle: end the slice for all, so that its slots get new jobs. */
    if (self->tasks_started == self->tasks)
        self->stop = true;
    return CW_OK;
}

/* A backward slot walks alone. The others share out the remaining threads, by their numbers. */
static void form_groups(cpu_walkers *self) {
    const walkers *base = &self->base;
    int starts[MODE_COUNT + 1] = {0}, listed = 0;
    for (walk_mode mode = 0; mode < MODE_COUNT; mode++) {
        for (int slot = 0; slot < base->slot_count; slot++)
            if (slot_walks_in(&base->slots[slot], mode))
                self->order[listed++] = slot;
        starts[mode + 1] = listed;
    }
    const int forward = starts[MODE_BACKWARD];
    const int64_t free_threads = pool_threads(base->threads) - (listed - forward);
    self->tasks = 0;
    for (walk_mode mode = 0; mode < MODE_COUNT; mode++) {
        const int64_t count = starts[mode + 1] - starts[mode];
        int64_t groups = count;
        if (count && mode != MODE_BACKWARD) {
            const int64_t threads = (free_threads - self->tasks) * count / (forward - starts[mode]);
            groups = MAX(ceil_div(count, GROUP_SIZE), MIN(count, threads));
        }
        for (int64_t group = 1; group <= groups; group++)
            self->group_starts[++self->tasks] = starts[mode] + (int)(group * count / groups);
    }
}

static cw_status finish_slice(walkers *base, cw_error *error) {
    cpu_walkers *self = (cpu_walkers *)base;
    form_groups(self);
    self->tasks_started = 0;
    self->stop = false;
    pool_job job = {.task = walk_group, .context = self, .count = self->tasks};
    TRY(pool_run(base->threads, &job, error));
    base->tiles_in_use = self->pool.taken;
    return CW_OK;
}

static cw_status read_directory(walkers *base, int slot, uint32_t *entries, cw_error *error) {
    (void)error;
    memcpy(entries, directory_of((cpu_walkers *)base, slot), walkers_directory_bytes(base));
    return CW_OK;
}

static cw_status read_tiles(walkers *base, const uint32_t *entries, size_t count, uint8_t *tiles,
                            cw_error *error) {
    (void)error;
    const uint8_t *all = ((cpu_walkers *)base)->pool.tiles;
    for (size_t i = 0; i < count; i++)
        memcpy(tiles + i * TILE_BYTES, all + (size_t)(entries[i] - 1) * TILE_BYTES, TILE_BYTES);
    return CW_OK;
}

const walkers_backend walkers_cpu = {
    sizeof(cpu_walkers), create, destroy,        begin_slice,
    finish_slice,        NULL,   read_directory, read_tiles,
};
