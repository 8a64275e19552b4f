/* The GPU's slots. The boards stay on the device; the slots go there and back with each slice. */
#include "ants/walkers.h"

#include <stdlib.h>

#include "ants/cuda/launch.cuh"
#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "gpu/gpu.h"

extern const char base_philox_cuh[], ants_turn_noise_cuh[], ants_lattice_cuh[], ants_step_cuh[],
    ants_slot_cuh[], ants_general_cuh[], ants_cuda_launch_cuh[], ants_cuda_window_cuh[],
    ants_cuda_walk_cuh[], ants_cuda_classic_cu[], ants_cuda_general_cu[];

/* About 30 ms on any card, as a step is bound by the latency of shared memory. */
static const uint64_t DEFAULT_SLICE = 1 << 20;
/* With scrolls, on a full device. Slower warps are cut short, so that the others need not wait. */
static const uint64_t USUAL_CYCLES_PER_STEP = 55;
static const int BOARD_THREADS = 256; /* of a block that releases or gathers */
/* Up to so many warps on a multiprocessor hardly slow each other. */
static const int UNCROWDED_WARPS = 7;

enum {
    RANKS_PER_OCTAVE = 32,
    RANKS = 28 * RANKS_PER_OCTAVE,
};

typedef struct candidate {
    unsigned scrolls;
    int slot;
} candidate;

typedef struct warp_load {
    uint64_t cost;
    int next_lane;
} warp_load;

typedef struct cuda_walkers {
    walkers base;
    gpu *gpu;
    gpu_kernel walk, walk_general, release, gather;
    gpu_address memory;
    ant_launch launch;
    candidate *candidates;
    warp_load *loads;
    int *warp_slots;
} cuda_walkers;

/* Places the arrays in one allocation that starts at `start`, and returns its size. */
static size_t lay_out(cuda_walkers *self, gpu_address start) {
    const walkers *base = &self->base;
    ant_launch *launch = &self->launch;
    size_t slots = (size_t)base->slot_count, used = 0;
    const struct {
        unsigned long long *address;
        size_t bytes;
    } arrays[] = {
        {&launch->tiles, ((size_t)base->pool_tiles + 1) * TILE_BYTES},
        {&launch->free_list, base->pool_tiles * sizeof(uint32_t)},
        {&launch->tiles_taken, sizeof(uint32_t)},
        {&launch->directories, slots * walkers_directory_bytes(base)},
        {&launch->logs, slots * (LOG_RUNS + GENERAL_LOG_ENTRIES) * sizeof(uint16_t)},
        {&launch->slots, slots * sizeof(ant_slot)},
        {&launch->rules, slots * sizeof(slot_rule)},
        {&launch->warp_slots, slots * ANTS_PER_WARP * sizeof(int)},
        {&launch->spent, slots * sizeof(spent_board)},
        {&launch->listed, GATHERED_TILES * sizeof(uint32_t)},
        {&launch->gathered, (size_t)GATHERED_TILES * TILE_BYTES},
    };
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        *arrays[i].address = start + used;
        used += (size_t)round_up((int64_t)arrays[i].bytes, 256);
    }
    return used;
}

cw_status ant_kernel_source(char **finished, cw_error *error) {
    text source = {0};
    text_append(&source, "%s%s%s%s%s%s%s%s%s%s%s", ants_lattice_cuh, ants_step_cuh, base_philox_cuh,
                ants_turn_noise_cuh, ants_slot_cuh, ants_general_cuh, ants_cuda_launch_cuh,
                ants_cuda_window_cuh, ants_cuda_walk_cuh, ants_cuda_classic_cu,
                ants_cuda_general_cu);
    return text_finish(&source, finished, error);
}

static cw_status load_kernels(cuda_walkers *self, cw_error *error) {
    char *source;
    TRY(ant_kernel_source(&source, error));
    cw_status status = gpu_load_kernel(self->gpu, source, "walk_ants", WARP, 0, &self->walk, error);
    free(source);
    TRY(status);
    TRY(gpu_find_kernel(self->gpu, &self->walk, "gather_tiles", BOARD_THREADS, 0, &self->gather,
                        error));
    return gpu_find_kernel(self->gpu, &self->walk, "release_boards", BOARD_THREADS, 0,
                           &self->release, error);
}

static cw_status create(walkers *base, const walkers_setup *setup, cw_error *error) {
    cuda_walkers *self = (cuda_walkers *)base;
    base->slice = base->slice ?: DEFAULT_SLICE;
    TRY(gpu_open(setup->options->device_index, &self->gpu, error));
    TRY(load_kernels(self, error));
    uint64_t available;
    TRY(gpu_free_memory(self->gpu, &available, error));
    /* Of the whole, so that a share does not depend on who comes first. */
    available = MIN(available, gpu_limits_of(self->gpu)->memory / (uint64_t)setup->gpu_sharers);
    /* One warp is kept back, as the ants that walk backwards cannot share one with the others. */
    int best_slots = MAX(1, self->walk.resident_blocks - 1) * ANTS_PER_WARP;
    TRY(walkers_plan(base, setup, best_slots, "the GPU", available, error));

    self->launch =
        (ant_launch){.pool_tiles = base->pool_tiles,
                     .slice_cycles = (unsigned)MIN(base->slice * USUAL_CYCLES_PER_STEP, INT32_MAX),
                     .grid = base->grid,
                     .tiles_across = base->tiles_across,
                     .slot_count = base->slot_count};
    TRY(gpu_allocate_uncleared(self->gpu, lay_out(self, 0), &self->memory, error));
    const gpu_address end = self->memory + lay_out(self, self->memory);
    /* All but the pool, whose tiles are filled as they are taken. */
    TRY(gpu_clear(self->gpu, self->launch.tiles, TILE_BYTES, error));
    TRY(gpu_clear(self->gpu, self->launch.free_list, end - self->launch.free_list, error));
    base->gpu = self->gpu;
    base->device_directories = self->launch.directories;
    base->device_logs = self->launch.logs;
    self->candidates = calloc((size_t)base->slot_count, sizeof *self->candidates);
    self->loads = calloc((size_t)base->slot_count, sizeof *self->loads);
    self->warp_slots = calloc((size_t)base->slot_count * ANTS_PER_WARP, sizeof *self->warp_slots);
    return self->candidates && self->loads && self->warp_slots ? CW_OK : FAIL_MEMORY(error);
}

static void destroy(walkers *base) {
    cuda_walkers *self = (cuda_walkers *)base;
    gpu_release(self->gpu, self->memory);
    gpu_unload_kernel(self->gpu, &self->walk);
    gpu_close(self->gpu);
    free(self->candidates);
    free(self->loads);
    free(self->warp_slots);
}

/* Lower for more scrolls, by their leading bits. */
static int rank_of(const ant_slot *slot) {
    const unsigned scrolls = slot->scrolls;
    const int dropped = scrolls < 2 * RANKS_PER_OCTAVE ? 0 : 26 - __builtin_clz(scrolls);
    return RANKS - 1 - dropped * RANKS_PER_OCTAVE - (int)(scrolls >> dropped);
}

/* Those that scroll most come first. A counting sort, as the GPU waits for it in every slice. */
static int list_candidates(cuda_walkers *self, walk_mode mode) {
    const walkers *base = &self->base;
    int starts[RANKS + 1] = {0};
    for (int slot = 0; slot < base->slot_count; slot++)
        if (slot_walks_in(&base->slots[slot], mode))
            starts[rank_of(&base->slots[slot]) + 1]++;
    for (int rank = 0; rank < RANKS; rank++)
        starts[rank + 1] += starts[rank];
    for (int slot = 0; slot < base->slot_count && starts[RANKS]; slot++)
        if (slot_walks_in(&base->slots[slot], mode))
            self->candidates[starts[rank_of(&base->slots[slot])]++] =
                (candidate){base->slots[slot].scrolls, slot};
    return starts[RANKS];
}

/* Restores a heap, lightest first, whose first warp has changed. */
static void sink_first(warp_load *heap, int count) {
    const warp_load sinking = heap[0];
    int at = 0;
    for (int child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1].cost < heap[child].cost;
        if (heap[child].cost >= sinking.cost)
            break;
        heap[at] = heap[child];
    }
    heap[at] = sinking;
}

/* A scroll holds up its whole warp, so warps are balanced by longest processing time first: each
 * ant, those that scroll most first, joins the warp with least to do. Returns the warps used. */
static int assign_to_warps(cuda_walkers *self, walk_mode mode, int most_warps, int *warp_slots) {
    const int count = list_candidates(self, mode);
    const int warps = MAX((int)ceil_div(count, ANTS_PER_WARP), MIN(count, most_warps));
    for (int i = 0; i < warps * ANTS_PER_WARP; i++)
        warp_slots[i] = NO_SLOT;
    warp_load *open = self->loads;
    for (int i = 0; i < warps; i++)
        open[i] = (warp_load){.next_lane = i * ANTS_PER_WARP};
    for (int i = 0, open_count = warps; i < count; i++) {
        warp_slots[open->next_lane++] = self->candidates[i].slot;
        open->cost += self->candidates[i].scrolls + 1;
        if (open->next_lane % ANTS_PER_WARP == 0)
            *open = open[--open_count];
        sink_first(open, open_count);
    }
    return warps;
}

/* Those of the general slots that have just started, in one copy. */
static cw_status upload_rules(cuda_walkers *self, cw_error *error) {
    const walkers *base = &self->base;
    size_t first = SIZE_MAX, end = 0;
    for (size_t slot = 0; slot < (size_t)base->slot_count; slot++) {
        if (slot_walks_in(&base->slots[slot], MODE_GENERAL) && !base->slots[slot].steps) {
            first = MIN(first, slot);
            end = slot + 1;
        }
    }
    return end ? gpu_upload(self->gpu, self->launch.rules + first * sizeof(slot_rule),
                            base->rules + first, (end - first) * sizeof(slot_rule), error)
               : CW_OK;
}

/* Its shared memory grows to hold the largest table so far. */
static cw_status ready_general_kernel(cuda_walkers *self, cw_error *error) {
    const walkers *base = &self->base;
    int size = 0;
    for (int slot = 0; slot < base->slot_count; slot++)
        if (slot_walks_in(&base->slots[slot], MODE_GENERAL))
            size = MAX(size, slot_table_size(&base->rules[slot]));
    if (size <= self->launch.table_size)
        return CW_OK;
    self->launch.table_size = size;
    return gpu_find_kernel(self->gpu, &self->walk, "walk_general_ants", WARP,
                           ANTS_PER_WARP * size * (int)sizeof(uint32_t), &self->walk_general,
                           error);
}

static int roomy_warps(const cuda_walkers *self, const gpu_kernel *kernel) {
    return MIN(gpu_limits_of(self->gpu)->multiprocessors * UNCROWDED_WARPS,
               kernel->resident_blocks);
}

static cw_status launch_warps(cuda_walkers *self, const gpu_kernel *kernel, int first, int count,
                              cw_error *error) {
    ant_launch launch = self->launch;
    launch.warp_slots += (size_t)first * ANTS_PER_WARP * sizeof(int);
    return count ? gpu_launch(self->gpu, kernel, count, false, &launch, error) : CW_OK;
}

static cw_status begin_slice(walkers *base, cw_error *error) {
    cuda_walkers *self = (cuda_walkers *)base;
    gpu *gpu = self->gpu;
    ant_launch *launch = &self->launch;
    if (base->spent_count) {
        TRY(gpu_upload(gpu, launch->spent, base->spent,
                       (size_t)base->spent_count * sizeof(spent_board), error));
        TRY(gpu_launch(gpu, &self->release, base->spent_count, false, launch, error));
    }
    TRY(ready_general_kernel(self, error));
    int classic = assign_to_warps(self, MODE_BACKWARD, 0, self->warp_slots);
    classic += assign_to_warps(self, MODE_FORWARD, roomy_warps(self, &self->walk) - classic,
                               self->warp_slots + (ptrdiff_t)classic * ANTS_PER_WARP);
    const int general = assign_to_warps(self, MODE_GENERAL, roomy_warps(self, &self->walk_general),
                                        self->warp_slots + (ptrdiff_t)classic * ANTS_PER_WARP);
    const int warps = classic + general;
    TRY(upload_rules(self, error));
    TRY(gpu_upload(gpu, launch->slots, base->slots, (size_t)base->slot_count * sizeof(ant_slot),
                   error));
    if (!warps)
        return CW_OK;
    TRY(gpu_upload(gpu, launch->warp_slots, self->warp_slots,
                   (size_t)warps * ANTS_PER_WARP * sizeof(int), error));
    TRY(launch_warps(self, &self->walk, 0, classic, error));
    return launch_warps(self, &self->walk_general, classic, general, error);
}

static cw_status finish_slice(walkers *base, cw_error *error) {
    cuda_walkers *self = (cuda_walkers *)base;
    TRY(gpu_download(self->gpu, base->slots, self->launch.slots,
                     (size_t)base->slot_count * sizeof(ant_slot), error));
    return gpu_download(self->gpu, &base->tiles_in_use, self->launch.tiles_taken, sizeof(uint32_t),
                        error);
}

static cw_status fetch_logs(walkers *base, int first, int count, cw_error *error) {
    cuda_walkers *self = (cuda_walkers *)base;
    for (int general = 0; general < 2; general++) {
        int from = first, end = first + count;
        while (from < end && base->slots[from].general != general)
            from++;
        while (from < end && base->slots[end - 1].general != general)
            end--;
        const size_t offset = log_start(base->slot_count, from, general);
        const size_t entries = log_start(base->slot_count, end, general) - offset;
        if (entries)
            TRY(gpu_download(self->gpu, base->logs + offset,
                             self->launch.logs + offset * sizeof(uint16_t),
                             entries * sizeof(uint16_t), error));
    }
    return CW_OK;
}

static cw_status read_directory(walkers *base, int slot, uint32_t *entries, cw_error *error) {
    const size_t bytes = walkers_directory_bytes(base);
    return gpu_download(base->gpu, entries, base->device_directories + (size_t)slot * bytes, bytes,
                        error);
}

static cw_status read_tiles(walkers *base, const uint32_t *entries, size_t count, uint8_t *tiles,
                            cw_error *error) {
    cuda_walkers *self = (cuda_walkers *)base;
    ant_launch *launch = &self->launch;
    for (size_t first = 0; first < count; first += GATHERED_TILES) {
        const size_t some = MIN(count - first, GATHERED_TILES);
        TRY(gpu_upload(self->gpu, launch->listed, entries + first, some * sizeof *entries, error));
        TRY(gpu_launch(self->gpu, &self->gather, (int)some, false, launch, error));
        TRY(gpu_download(self->gpu, tiles + first * TILE_BYTES, launch->gathered, some * TILE_BYTES,
                         error));
    }
    return CW_OK;
}

const walkers_backend walkers_cuda = {
    sizeof(cuda_walkers), create,     destroy,        begin_slice,
    finish_slice,         fetch_logs, read_directory, read_tiles,
};
