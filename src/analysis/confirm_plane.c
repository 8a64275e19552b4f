#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/apgcode.h"
#include "analysis/confirm.h"
#include "analysis/tube.h"
#include "base/numbers.h"
#include "engine/hashlife/hashlife.h"

enum {
    MAX_NAMED_AREA = 1 << 18, /* of any phase's bounding box */
    MAX_COMPARED_BITS = 36,   /* of a population that is compared tile by tile */
    TILE_AREA = TILE_SIDE * TILE_SIDE,
};

typedef struct trial {
    selector *selector;
    universe *original, *copy; /* the same in HashLife, which keeps the original's root */
    progress *progress;
    big_stats before, after;
    mp_int wanted, taken, dx, dy;
    tube_pattern on_tube;
    cw_stability *found;
    bool same;
} trial;

/* Turns from the copy to the original, or back. */
static void switch_pattern(trial *trial) {
    if (trial->copy == trial->original)
        hashlife_swap(trial->copy);
}

static cw_status step_copy(trial *trial, uint64_t generations, cw_error *error) {
    for (; generations; generations -= mp_get_u64(&trial->taken)) {
        mp_set_u64(&trial->wanted, generations);
        TRY(universe_advance(trial->copy, &trial->wanted, &trial->taken, trial->progress, error));
        TRY(progress_report(trial->progress, 0, error));
    }
    return trial->copy->ops->take_stats(trial->copy, &trial->after, error);
}

static cw_status read_copy(trial *trial, const cw_box *box, uint8_t *states, cw_error *error) {
    const tile_sink tiles = universe_tiles(trial->copy);
    return tiles_copy_box(&tiles, trial->copy->planes, box, states, false, error);
}

/* Adds the cells that a move round a tube has taken across its seam. */
static cw_status read_across_seam(trial *trial, cw_box box, uint8_t *states, cw_error *error) {
    const topology *tube = &trial->copy->setup.topology;
    uint8_t across[TILE_AREA];
    box.x += trial->found->dx < 0 ? tube->width : -tube->width;
    box.y += trial->found->dy < 0 ? tube->height : -tube->height;
    TRY(read_copy(trial, &box, across, error));
    for (int i = 0; i < TILE_AREA; i++)
        states[i] |= across[i];
    return CW_OK;
}

/* The populations are equal, so the live cells are enough. */
static cw_status compare_tile(void *context, const cell_tile *tile, cw_error *error) {
    trial *trial = context;
    cw_box box = {
        tile->x + trial->found->dx, tile->y + trial->found->dy, 0, TILE_SIDE, TILE_SIDE, 1};
    uint8_t states[TILE_AREA] = {0};
    switch_pattern(trial);
    cw_status status = read_copy(trial, &box, states, error);
    switch_pattern(trial);
    TRY(status);
    if (trial->copy->setup.topology.wraps)
        TRY(read_across_seam(trial, box, states, error));
    for (int i = 0; i < TILE_AREA; i++) {
        uint64_t state = 0;
        for (int p = 0; p < trial->copy->planes; p++)
            state |= (tile->rows[p][i / TILE_SIDE] >> i % TILE_SIDE & 1) << p;
        trial->same &= !state || state == states[i];
    }
    return progress_report(trial->progress, 0, error);
}

/* The part of the move that is along the bounded side of a tube or a strip. */
static int64_t *turn_of(const trial *trial) {
    return trial->copy->setup.topology.width ? &trial->found->dx : &trial->found->dy;
}

static cw_status find_turn(trial *trial, cw_error *error) {
    tube_pattern before;
    TRY(tube_find_pattern(trial->original, &trial->before, &before, error));
    TRY(tube_find_pattern(trial->copy, &trial->after, &trial->on_tube, error));
    *turn_of(trial) = tube_shortest_turn(&before, trial->on_tube.anchor - before.anchor);
    return CW_OK;
}

/* As on a torus (lattice.h), a turn that outruns light is no move, but a multiple of it is. */
static void settle_turn(trial *trial) {
    cw_stability *found = trial->found;
    const int64_t turn = *turn_of(trial);
    const uint64_t reach = found->period * (uint64_t)trial->copy->setup.rule->range;
    int64_t times = 1;
    while ((uint64_t)llabs(tube_shortest_turn(&trial->on_tube, times * turn)) >
           (uint64_t)times * reach)
        times++;
    found->period *= (uint64_t)times;
    found->dx *= times;
    found->dy *= times;
    *turn_of(trial) = tube_shortest_turn(&trial->on_tube, times * turn);
}

static cw_status compare(trial *trial, cw_error *error) {
    const big_stats *before = &trial->before, *after = &trial->after;
    TRY(big_check(mp_sub(&after->x, &before->x, &trial->dx)
                      ?: mp_sub(&after->y, &before->y, &trial->dy),
                  error));
    trial->found->dx = mp_get_i64(&trial->dx);
    trial->found->dy = mp_get_i64(&trial->dy);
    if (trial->copy->setup.topology.wraps)
        TRY(find_turn(trial, error));
    else if (topology_bounded_side(&trial->copy->setup.topology))
        *turn_of(trial) = 0;
    trial->same =
        mp_cmp(&before->population, &after->population) == MP_EQ &&
        !(trial->copy->setup.rule->is_triangular && (trial->found->dx ^ trial->found->dy) & 1);
    if (!trial->same || (trial->copy == trial->original && hashlife_is_as_kept(trial->copy)))
        return CW_OK;
    if (mp_count_bits(&before->population) > MAX_COMPARED_BITS)
        return FAIL(error, CW_ERROR_UNSUPPORTED, "it moves, and has 2^%d cells or more",
                    MAX_COMPARED_BITS);
    universe *original = trial->original;
    switch_pattern(trial);
    cw_status status =
        original->ops->send_tiles(original, &(tile_sink){.put = compare_tile, trial}, error);
    switch_pattern(trial);
    return status;
}

static bool can_be_named(const big_stats *stats) {
    return mp_get_double(&stats->width) * mp_get_double(&stats->height) <= MAX_NAMED_AREA &&
           mp_count_bits(&stats->x) < 61 && mp_count_bits(&stats->y) < 61;
}

/* Where the background alternates, only even generations count: a code is read at generation 0. */
static cw_status name_phases(trial *trial, apgcode_name *name, uint8_t *cells, cw_error *error) {
    const big_stats *now = &trial->after;
    bool alternates = background_alternates(trial->copy->setup.rule);
    for (uint64_t phase = 0; phase < trial->found->period; phase++) {
        TRY(step_copy(trial, phase > 0, error));
        if (alternates && trial->copy->generation % 2)
            continue;
        if (!can_be_named(now)) {
            apgcode_name_free(name);
            return CW_OK;
        }
        cw_box box = {mp_get_i64(&now->x),     mp_get_i64(&now->y),      0,
                      mp_get_i64(&now->width), mp_get_i64(&now->height), 1};
        memset(cells, 0, (size_t)(box.width * box.height));
        if (box.width)
            TRY(read_copy(trial, &box, cells, error));
        TRY(apgcode_name_add_phase(name, cells, box.width, box.height, error));
    }
    return CW_OK;
}

static cw_status find_apgcode(trial *trial, char *code, size_t size, cw_error *error) {
    const cw_stability *found = trial->found;
    uint8_t *cells = malloc(MAX_NAMED_AREA);
    apgcode_name name = apgcode_name_begin(trial->copy->setup.rule);
    cw_status status = cells ? name_phases(trial, &name, cells, error) : FAIL_MEMORY(error);
    if (status == CW_OK && name.best) {
        int kind = found->dx || found->dy ? 'q' : found->period > 1 ? 'p' : 's';
        uint64_t number = kind == 's' ? mp_get_u64(&trial->before.population) : found->period;
        if ((size_t)snprintf(code, size, "x%c%" PRIu64 "_%s", kind, number, name.best) >= size)
            *code = '\0';
    }
    apgcode_name_free(&name);
    free(cells);
    return status;
}

static cw_status try_copy(trial *trial, const cw_stable_options *options, cw_error *error) {
    TRY(step_copy(trial, trial->found->period, error));
    TRY(compare(trial, error));
    if (!trial->same)
        trial->found->period = 0;
    else if (trial->copy->setup.topology.wraps)
        settle_turn(trial);
    else if (options->apgcode && options->apgcode_size &&
             topology_is_plane(&trial->copy->setup.topology) &&
             trial->copy->setup.rule->states == 2 &&
             !trial->copy->setup.rule->is_triangular) /* a code cannot say which way they point */
        TRY(find_apgcode(trial, options->apgcode, options->apgcode_size, error));
    return CW_OK;
}

static cw_status try_in(trial *trial, engine_kind kind, const cw_stable_options *options,
                        cw_error *error) {
    TRY(selector_copy(trial->selector, kind, trial->progress, &trial->copy, error));
    cw_status status = try_copy(trial, options, error);
    universe_destroy(trial->copy);
    return status;
}

static cw_status hold_trial(trial *trial, const cw_stable_options *options, cw_error *error) {
    universe *original = trial->original;
    TRY(big_check(mp_init_multi(&trial->wanted, &trial->taken, &trial->dx, &trial->dy, NULL),
                  error));
    TRY(original->ops->take_stats(original, &trial->before, error));
    if (!trial->selector->engines[KIND_SPARSE])
        return try_in(trial, trial->selector->policy.current, options, error);
    if (original->ops->create != hashlife_ops.create) {
        cw_status status = try_in(trial, KIND_SPARSE, options, error);
        return status == CW_ERROR_MEMORY ? try_in(trial, KIND_HASHLIFE, options, error) : status;
    }
    trial->copy = original;
    hashlife_keep(original);
    cw_status status = try_copy(trial, options, error);
    hashlife_go_back(original);
    return status;
}

cw_status confirm_on_plane(cw_world *world, const cw_stable_options *options, cw_stability *found,
                           cw_error *error) {
    trial trial = {&world->selector, world->selector.universe, .progress = &world->progress,
                   .found = found};
    cw_status status = big_stats_init(&trial.before, error) ?: big_stats_init(&trial.after, error) ?: hold_trial(&trial, options, error);
    big_stats_free(&trial.after);
    if (status != CW_OK && status != CW_CANCELLED)
        error_prefix(error, "cannot confirm that the pattern repeats: ");
    big_stats_free(&trial.before);
    mp_clear_multi(&trial.wanted, &trial.taken, &trial.dx, &trial.dy, NULL);
    return status;
}
