#include "ants/walkers.h"

#include <stdlib.h>
#include <string.h>

#include "ants/turn_noise.cuh"
#include "ants/walker.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"

/* Of the free memory; so a second sweep beside this one gets a fair pool too. */
static const double DEFAULT_SHARE = 0.4;
static const double MAX_POOL_TILES = 1 << 29;
static const size_t LOG_BYTES = (LOG_RUNS + GENERAL_LOG_ENTRIES) * sizeof(uint16_t);

size_t walkers_directory_bytes(const walkers *walkers) {
    return (size_t)walkers->tiles_across * (size_t)walkers->tiles_across * sizeof(uint32_t);
}

static double slot_bytes(const walkers *walkers) {
    return (double)(walkers_directory_bytes(walkers) + LOG_BYTES + sizeof(ant_slot) +
                    sizeof(slot_rule) + walkers->extra_slot_bytes);
}

uint64_t walkers_memory_in_use(const walkers *walkers) {
    return (uint64_t)(walkers->slot_count * slot_bytes(walkers)) +
           (uint64_t)walkers->tiles_in_use * (TILE_BYTES + walkers->extra_tile_bytes);
}

/* A window starts on up to four tiles. A scroll adds up to two, and on each axis they are over
 * a run apart. */
static double most_tiles_of_a_job(const walkers *walkers, uint64_t steps) {
    return MIN((double)walkers->tiles_across * walkers->tiles_across, 8 + 4 * (double)steps / RUN);
}

cw_status walkers_plan(walkers *walkers, const walkers_setup *setup, int best_slots,
                       const char *where, uint64_t available, cw_error *error) {
    const cw_ant_options *options = setup->options;
    const double share = 1 - setup->others_share;
    double budget = options->max_memory
                        ? MIN(share * (double)options->max_memory - 1, 0.9 * (double)available)
                        : DEFAULT_SHARE * (double)available;
    double affordable = MAX(1, budget / 4 / slot_bytes(walkers));
    int slots = options->lanes ?: (int)MIN(best_slots, affordable);
    walkers->slot_count = (int)MAX(1, MIN(slots, setup->most_jobs));

    const double tile_bytes = (double)(TILE_BYTES + sizeof(uint32_t) + walkers->extra_tile_bytes);
    double for_slots = walkers->slot_count * slot_bytes(walkers);
    double tiles = options->pool_tiles ? (double)options->pool_tiles
                                       : MAX(4, (budget - for_slots) / tile_bytes);
    tiles = MIN(tiles, walkers->slot_count * most_tiles_of_a_job(walkers, setup->most_steps));
    walkers->pool_tiles = (uint32_t)MIN(tiles, MAX_POOL_TILES);
    const double bytes = for_slots + walkers->pool_tiles * tile_bytes;
    TRY(memory_check("the sweep", bytes / share, where, UINT64_MAX, options->max_memory, error));
    return memory_check("the sweep", bytes, where, available, 0, error);
}

static cw_status allocate_slots(walkers *walkers, cw_error *error) {
    size_t count = (size_t)walkers->slot_count;
    walkers->slots = calloc(count, sizeof *walkers->slots);
    walkers->rules = calloc(count, sizeof *walkers->rules);
    walkers->spent = calloc(count, sizeof *walkers->spent);
    walkers->logs = memory_map(count * LOG_BYTES);
    return walkers->slots && walkers->rules && walkers->spent && walkers->logs ? CW_OK
                                                                               : FAIL_MEMORY(error);
}

cw_status walkers_create(const walkers_backend *backend, const walkers_setup *setup,
                         walkers **created, cw_error *error) {
    *created = NULL;
    walkers *walkers = calloc(1, backend->size);
    if (!walkers)
        return FAIL_MEMORY(error);
    walkers->backend = backend;
    walkers->threads = setup->threads;
    walkers->extra_slot_bytes = setup->extra_slot_bytes;
    walkers->extra_tile_bytes = setup->extra_tile_bytes;
    walkers->grid = (int)setup->options->grid;
    walkers->tiles_across = (int)ceil_div(walkers->grid, ANT_TILE_SIDE);
    walkers->slice = setup->options->slice;
    cw_status status = backend->create(walkers, setup, error) ?: allocate_slots(walkers, error);
    if (status == CW_OK)
        *created = walkers;
    else
        walkers_destroy(walkers);
    return status;
}

void walkers_destroy(walkers *walkers) {
    if (!walkers)
        return;
    walkers->backend->destroy(walkers);
    free(walkers->slots);
    free(walkers->rules);
    free(walkers->spent);
    memory_unmap(walkers->logs, (size_t)walkers->slot_count * LOG_BYTES);
    free(walkers);
}

static void copy_rule(const ant_job *job, slot_rule *rule) {
    memcpy(rule->actions, job->rule.actions, sizeof rule->actions);
    rule->move_count = ant_move_count(&job->rule);
    rule->noise_threshold = turn_noise_threshold(job->turn_noise);
    rule->noise_seed = job->noise_seed;
}

void walkers_start(walkers *walkers, int slot, const ant_job *job) {
    int middle = walkers->grid / 2;
    ant_slot *state = &walkers->slots[slot];
    *state = (ant_slot){
        .seed = job->seed,
        .colours = job->rule.colours,
        .seeded = job->seeded,
        .patch = job->patch < 0 ? INT32_MAX : (int)job->patch,
        .general = job->turn_noise > 0 || !ant_rule_is_classic(&job->rule),
        .lattice = (int)job->rule.lattice,
        .recent_moves = MOVE_NORTH,
        .x = middle,
        .y = middle,
        .box = {middle, middle, middle, middle},
    };
    if (state->general) {
        copy_rule(job, &walkers->rules[slot]);
        return;
    }
    for (int colour = 0; colour < job->rule.colours; colour++)
        if (job->rule.actions[colour].turn == TURN_RIGHT)
            state->turns_right[colour / 64] |= 1ULL << colour % 64;
}

void walkers_release(walkers *walkers, int slot) {
    const slot_box *box = &walkers->slots[slot].box;
    const int last = walkers->tiles_across - 1;
    /* The window reaches less than a tile beyond the ant. */
    walkers->spent[walkers->spent_count++] = (spent_board){
        slot,
        {MAX(box->left / ANT_TILE_SIDE - 1, 0), MAX(box->top / ANT_TILE_SIDE - 1, 0),
         MIN(box->right / ANT_TILE_SIDE + 1, last), MIN(box->bottom / ANT_TILE_SIDE + 1, last)},
    };
    walkers->slots[slot].steps_wanted = 0;
}
