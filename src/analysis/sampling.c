#include "analysis/sampling.h"

#include <math.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "engine/dense/cells.h"
#include "engine/dense/storage.h"

enum {
    MOST_SAMPLES = 512,
    /* A short period shows two samples after the last that is not in the cycle. */
    SAMPLES_BETWEEN_COPIES = 3,
    /* Runs of successive generations get a small part of the time. */
    TIME_PER_RUN = 24,
};

typedef struct copy {
    dense_grid *cells;
    uint64_t generation; /* UINT64_MAX while it has none */
} copy;

typedef struct sampler {
    sampling job;
    uint64_t gap, count;         /* K, and the samples so far */
    uint64_t keys[MOST_SAMPLES]; /* of generations 0, K, 2K and so on */
    uint64_t furthest;
    copy start, older, newer; /* without memory for the last two, it goes back to the start */
    bool has_room;
    double step_seconds, key_seconds, copy_seconds; /* the least that one of each has taken */
    uint64_t earlier, distance; /* the sample whose key has come again; 0 until one has */
} sampler;

static void keep_least(double *least, double seconds) {
    *least = MIN(*least, seconds);
}

static dense_grid *grid_of(const sampler *sampler) {
    return dense_grid_of(sampler->job.world->selector.universe);
}

/* The progress stands still over generations that have been reported, or lie past the limit. */
static cw_status step(sampler *sampler, uint64_t generations, cw_error *error) {
    cw_world *world = sampler->job.world;
    uint64_t *now = sampler->job.generation;
    mp_int remaining;
    TRY(big_check(mp_init_u64(&remaining, generations), error));
    world->progress.start = (double)MIN(sampler->furthest, sampler->job.limit);
    world->progress.scale = *now == sampler->furthest && *now + generations <= sampler->job.limit;
    const double began = clock_seconds();
    const cw_status status =
        progress_report(&world->progress, 0, error) ?: world_step(world, &remaining, error);
    if (generations)
        keep_least(&sampler->step_seconds, (clock_seconds() - began) / (double)generations);
    *now += generations - mp_get_u64(&remaining);
    sampler->furthest = MAX(sampler->furthest, *now);
    world->progress.start = (double)MIN(sampler->furthest, sampler->job.limit);
    world->progress.scale = 0;
    mp_clear(&remaining);
    return status;
}

static cw_status take_copy(sampler *sampler, copy *copy, cw_error *error) {
    const double began = clock_seconds();
    copy->generation = UINT64_MAX;
    TRY(dense_copy(copy->cells, grid_of(sampler), &sampler->job.world->progress, error));
    copy->generation = *sampler->job.generation;
    keep_least(&sampler->copy_seconds, clock_seconds() - began);
    return CW_OK;
}

static cw_status replace_older_copy(sampler *sampler, cw_error *error) {
    if (sampler->has_room && !sampler->older.cells)
        sampler->has_room = dense_create(&dense_storage, &sampler->start.cells->setup,
                                         &sampler->older.cells, NULL) == CW_OK;
    if (!sampler->has_room)
        return CW_OK;
    const copy older = sampler->older;
    sampler->older = sampler->newer;
    sampler->newer = older;
    return take_copy(sampler, &sampler->newer, error);
}

/* To the last copy that is no later than `generation`. */
static cw_status go_back(sampler *sampler, uint64_t generation, cw_error *error) {
    const copy *copy = sampler->newer.generation <= generation   ? &sampler->newer
                       : sampler->older.generation <= generation ? &sampler->older
                                                                 : &sampler->start;
    uint64_t *now = sampler->job.generation;
    mp_int change;
    TRY(big_check(mp_init(&change), error));
    mp_set_i64(&change, (int64_t)(copy->generation - *now));
    cw_status status = grid_restore(grid_of(sampler), copy->cells, error);
    if (status == CW_OK) {
        *now = copy->generation;
        status = world_count_generations(sampler->job.world, &change, error);
    }
    mp_clear(&change);
    return status;
}

/* Each gap divides the next. */
static void widen_gap(sampler *sampler) {
    const uint64_t factor = sampler->gap == 2 ? 3 : sampler->gap == 6 ? 5 : 2;
    const uint64_t last = sampler->count - 1, gap = sampler->gap * factor;
    if (last % factor || (last < MOST_SAMPLES / 2 && gap * factor > 4 * last))
        return;
    sampler->gap = gap;
    sampler->count = last / factor + 1;
    for (uint64_t i = 1; i < sampler->count; i++)
        sampler->keys[i] = sampler->keys[i * factor];
}

/* Looks the present generation up among the samples, and adds it if it is one. */
static cw_status look(sampler *sampler, cw_error *error) {
    const uint64_t now = *sampler->job.generation;
    const double began = clock_seconds();
    uint64_t key;
    TRY(sampler->job.take_key(sampler->job.context, &key, error));
    keep_least(&sampler->key_seconds, clock_seconds() - began);
    for (uint64_t i = 0; i < sampler->count && !sampler->distance; i++) {
        if (sampler->keys[i] == key) {
            sampler->earlier = i;
            sampler->distance = now - i * sampler->gap;
        }
    }
    if (now % sampler->gap == 0)
        sampler->keys[sampler->count++] = key;
    return CW_OK;
}

/* If a generation up to the present one was a repeat, this finds one. */
static cw_status look_at_run(sampler *sampler, cw_error *error) {
    for (uint64_t i = 0; i < sampler->gap && !sampler->distance; i++)
        TRY(step(sampler, 1, error) ?: look(sampler, error));
    return CW_OK;
}

/* This balances the time of all copies against that of going back to one. */
static bool copy_is_due(const sampler *sampler, uint64_t since) {
    return since >= SAMPLES_BETWEEN_COPIES * sampler->gap &&
           (double)since * (double)since * sampler->step_seconds >=
               (double)*sampler->job.generation * sampler->copy_seconds;
}

static bool run_is_due(const sampler *sampler, uint64_t since) {
    return since >= *sampler->job.generation / 2 &&
           (double)since * sampler->step_seconds >=
               TIME_PER_RUN * (double)sampler->gap * sampler->key_seconds;
}

static cw_status seek_repeat(sampler *sampler, cw_error *error) {
    const uint64_t *now = sampler->job.generation, limit = sampler->job.limit;
    uint64_t last_copy = 0, last_run = 0;
    TRY(look(sampler, error));
    while (*now < limit) {
        TRY(step(sampler, MIN(sampler->gap, limit - *now), error) ?: look(sampler, error));
        if (sampler->distance)
            return CW_OK;
        if (*now == limit)
            break;
        widen_gap(sampler);
        if (copy_is_due(sampler, *now - last_copy)) {
            last_copy = *now;
            TRY(replace_older_copy(sampler, error));
        }
        if (limit - *now > sampler->gap && run_is_due(sampler, *now - last_run)) {
            last_run = *now;
            TRY(look_at_run(sampler, error));
            if (sampler->distance)
                return CW_OK;
        }
    }
    return replace_older_copy(sampler, error) ?: look_at_run(sampler, error);
}

/* After whole gaps, the sample before the one that came again would have done so first. Otherwise
 * each is compared with the generation some periods after it. */
static cw_status find_first_in_cycle(sampler *sampler, cw_error *error) {
    const uint64_t *now = sampler->job.generation, distance = sampler->distance;
    if (distance % sampler->gap == 0)
        return CW_OK;
    const uint64_t shift = (*now + distance - 1) / distance * distance;
    for (uint64_t i = 0, key; i < sampler->earlier; i++) {
        TRY(step(sampler, shift + i * sampler->gap - *now, error)
                ?: sampler->job.take_key(sampler->job.context, &key, error));
        if (key == sampler->keys[i])
            sampler->earlier = i;
    }
    return CW_OK;
}

static cw_status skip_ahead(sampler *sampler, cw_error *error) {
    TRY(take_copy(sampler, &sampler->start, error) ?: seek_repeat(sampler, error));
    uint64_t end = sampler->job.limit;
    if (sampler->distance) {
        TRY(find_first_in_cycle(sampler, error));
        end = MIN(end, (MAX(sampler->earlier, 1) - 1) * sampler->gap);
    }
    TRY(go_back(sampler, end, error));
    return step(sampler, end - *sampler->job.generation, error);
}

cw_status sampling_skip_ahead(const sampling *sampling, cw_error *error) {
    dense_grid *start = sampling->check->copy;
    const uint64_t cap = sampling->world->setup.max_memory;
    sampler sampler = {
        .job = *sampling,
        .gap = 1,
        .step_seconds = INFINITY,
        .key_seconds = INFINITY,
        .copy_seconds = INFINITY,
        .start.cells = start,
        .older.generation = UINT64_MAX,
        .newer.generation = UINT64_MAX,
        .has_room = !start->backend->is_distributed &&
                    8 * start->held_bytes < (double)memory_available() &&
                    (!cap || sampling->check->bytes + 2 * start->held_bytes <= (double)cap),
    };
    const cw_status status = skip_ahead(&sampler, error);
    if (*sampling->generation > sampling->limit) /* after a failure, whose message stays */
        (void)go_back(&sampler, sampling->limit, NULL);
    dense_destroy(sampler.older.cells);
    dense_destroy(sampler.newer.cells);
    return status;
}
