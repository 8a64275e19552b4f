/* A set of slots that walk in slices, on the CPU or a GPU. The scheduler decides what they do. */
#ifndef ANTS_WALKERS_H
#define ANTS_WALKERS_H

#include <cellwarp/ants.h>

#include "ants/general.cuh"
#include "ants/job.h"
#include "base/pool.h"

/* What sizes the slots and the pool. */
typedef struct walkers_setup {
    const cw_ant_options *options;
    pool *threads;
    int64_t most_jobs;                         /* no more slots than this are of use */
    uint64_t most_steps;                       /* nor more tiles than such a job can touch */
    size_t extra_slot_bytes, extra_tile_bytes; /* that the workload keeps on the same device */
    int host_sharers, gpu_sharers;             /* processes that divide each memory */
    double others_share; /* of max_memory, that is not for the slots and the pool */
} walkers_setup;

typedef struct walkers {
    const struct walkers_backend *backend;
    pool *threads;
    int grid, tiles_across;
    int slot_count;
    uint64_t slice;
    uint32_t pool_tiles, tiles_in_use;

    ant_slot *slots;
    slot_rule *rules;   /* one per slot, for the general ones */
    uint16_t *logs;     /* see walkers_log */
    spent_board *spent; /* to be given back before the next slice; room for one per slot */
    int spent_count;

    /* For a workload that keeps data of its own beside the tiles. */
    size_t extra_slot_bytes, extra_tile_bytes;
    const uint32_t *directories; /* of all slots, on the CPU */
    struct gpu *gpu;             /* or NULL */
    uint64_t device_directories, device_logs;
} walkers;

typedef struct walkers_backend {
    size_t size; /* of its own struct, which begins with a `walkers` and starts zeroed */
    cw_status (*create)(walkers *walkers, const walkers_setup *setup, cw_error *error);
    /* Also called after a failed create. */
    void (*destroy)(walkers *walkers);
    /* A slice frees the spent boards, and takes the slots up to `steps_wanted` further; at least
     * one moves, unless it starves. Between these two calls the slots are not to be touched, and
     * the logs stay as they were. */
    cw_status (*begin_slice)(walkers *walkers, cw_error *error);
    cw_status (*finish_slice)(walkers *walkers, cw_error *error);
    /* Brings these slots' logs, of the kind that each now is, up to date. NULL if they always are.
     */
    cw_status (*fetch_logs)(walkers *walkers, int first, int count, cw_error *error);
    /* Between slices: copies a slot's directory, or the tiles that some of its entries name. */
    cw_status (*read_directory)(walkers *walkers, int slot, uint32_t *entries, cw_error *error);
    cw_status (*read_tiles)(walkers *walkers, const uint32_t *entries, size_t count, uint8_t *tiles,
                            cw_error *error);
} walkers_backend;

extern const walkers_backend walkers_cpu, walkers_cuda;

/* The CUDA text of the kernels that walk. The caller frees it. */
cw_status ant_kernel_source(char **source, cw_error *error);

cw_status walkers_create(const walkers_backend *backend, const walkers_setup *setup,
                         walkers **walkers, cw_error *error);
/* Accepts NULL. */
void walkers_destroy(walkers *walkers);

/* For back ends: settles the slots and the pool, given the device's best number of slots and its
 * free memory. */
cw_status walkers_plan(walkers *walkers, const walkers_setup *setup, int best_slots,
                       const char *where, uint64_t available, cw_error *error);

/* Only slots of one mode can share a group or a warp. */
typedef enum walk_mode {
    MODE_GENERAL,
    MODE_FORWARD,
    MODE_BACKWARD,
    MODE_COUNT,
} walk_mode;

static inline bool slot_walks_in(const ant_slot *slot, walk_mode mode) {
    return slot->steps_wanted && mode == (slot->general    ? MODE_GENERAL
                                          : slot->backward ? MODE_BACKWARD
                                                           : MODE_FORWARD);
}

/* A slot has a ring of each kind. */
static inline uint16_t *walkers_log(const walkers *walkers, int slot, bool general) {
    return walkers->logs + log_start(walkers->slot_count, slot, general);
}

/* A slot's directory: the number of each tile of its board plus 1, or 0. */
size_t walkers_directory_bytes(const walkers *walkers);
uint64_t walkers_memory_in_use(const walkers *walkers);

/* Puts a job's ant in the middle of an idle slot's board. */
void walkers_start(walkers *walkers, int slot, const ant_job *job);
/* Stops a slot, and lists its board as spent. */
void walkers_release(walkers *walkers, int slot);

#endif
