/* Cells into the selector's engine, out of it, and from one engine to another. */
#include "base/memory.h"
#include "base/numbers.h"
#include "cells/clip.h"
#include "engine/selector/parts.h"

enum {
    TILES_BETWEEN_REPORTS = 32
};

cw_status selector_create(const selector *selector, engine_kind kind, uint64_t max_memory,
                          universe **created, cw_error *error) {
    engine_setup setup = selector->setup;
    setup.max_memory = max_memory;
    TRY(universe_create(selector->engines[kind], &setup, created, error));
    (*created)->generation = selector->universe ? selector->universe->generation : 0;
    (*created)->progress = selector->progress;
    return CW_OK;
}

void selector_adopt(selector *selector, engine_kind kind, universe *universe) {
    universe_destroy(selector->universe);
    selector->universe = universe;
    if (kind == KIND_HASHLIFE)
        selector_drop_opening(selector); /* HashLife takes the whole cap */
    selector->short_stride = 0;
    universe->setup.max_memory = selector_usual_memory(selector, kind);
    policy_note_switch(&selector->policy, kind, 0);
}

cw_status selector_replace_with_empty(selector *selector, engine_kind kind, cw_error *error) {
    universe *empty;
    TRY(selector_create(selector, kind, selector_usual_memory(selector, kind), &empty, error));
    selector->policy = (policy){0};
    selector_adopt(selector, kind, empty);
    return CW_OK;
}

cw_status selector_clear(selector *selector, cw_error *error) {
    if (setup_is_bounded(&selector->setup))
        return CW_OK;
    return selector_replace_with_empty(
        selector, selector->spares_netlist ? KIND_HASHLIFE : selector_first_kind(selector), error);
}

typedef struct mover {
    universe *to;
    progress *progress;
    uint64_t tiles;
} mover;

static cw_status move_tile(void *context, const cell_tile *tile, cw_error *error) {
    mover *mover = context;
    if (++mover->tiles % TILES_BETWEEN_REPORTS == 0)
        TRY(progress_poll(mover->progress, error));
    return mover->to->ops->put_tile(mover->to, tile, error);
}

cw_status selector_copy(selector *selector, engine_kind kind, progress *progress, universe **copy,
                        cw_error *error) {
    TRY(selector_create(selector, kind,
                        MIN(selector_spare_memory(selector), selector_usual_memory(selector, kind)),
                        copy, error));
    mover mover = {*copy, progress, 0};
    cw_status status = selector->universe->ops->send_tiles(
        selector->universe, &(tile_sink){.put = move_tile, &mover}, error);
    if (status != CW_OK) {
        universe_destroy(*copy);
        *copy = NULL;
    }
    return status;
}

/* HashLife may hold far more cells than could be sent in any time. */
static cw_status check_expansion(selector *selector, cw_error *error) {
    big_stats stats;
    cw_status status =
        big_stats_init(&stats, error)
            ?: selector->universe->ops->take_stats(selector->universe, &stats, error);
    double bytes = mp_get_double(&stats.population) / 8;
    big_stats_free(&stats);
    return status
               ?: memory_check("outside HashLife, the pattern", bytes, "", UINT64_MAX,
                               selector->setup.max_memory, error);
}

cw_status selector_move(selector *selector, engine_kind kind, cw_error *error) {
    if (selector->policy.current == KIND_HASHLIFE)
        TRY(check_expansion(selector, error));
    universe *copy;
    TRY(selector_copy(selector, kind, selector->progress, &copy, error));
    selector_adopt(selector, kind, copy);
    return CW_OK;
}

cw_status selector_rescue(selector *selector, cw_status status, unsigned *tried, cw_error *error) {
    bool on_device = selector->policy.current == KIND_DENSE_DEVICE;
    if (setup_is_bounded(&selector->setup) ||
        (status != CW_ERROR_MEMORY && status != CW_ERROR_UNSUPPORTED &&
         !(on_device && status == CW_ERROR_DEVICE)))
        return status;
    *tried |= 1U << selector->policy.current;
    for (engine_kind kind = KIND_SPARSE; kind <= KIND_DENSE_HOST; kind++) {
        if (!selector_allows(selector, kind) || *tried >> kind & 1)
            continue;
        *tried |= 1U << kind;
        /* Where the sparse engine fails, so would a dense grid. */
        if (kind == KIND_DENSE_HOST && selector_allows(selector, KIND_SPARSE))
            continue;
        cw_error why;
        cw_status moved = selector_move(selector, kind, &why);
        if (moved == CW_CANCELLED)
            return FAIL(error, moved, "%s", why.message);
        if (moved == CW_OK)
            return CW_OK;
    }
    const uint64_t most = selector_most_memory(selector, selector->policy.current);
    if (selector->universe->setup.max_memory >= most)
        return status;
    selector->universe->setup.max_memory = most;
    return CW_OK;
}

/* Tiles go to whichever engine has room for them. */
typedef struct filling {
    selector *selector;
    uint64_t cap;
} filling;

static cw_status put_tile(void *context, const cell_tile *tile, cw_error *error) {
    selector *selector = ((filling *)context)->selector;
    cell_tile inside;
    if (topology_bounded_side(&selector->setup.topology)) {
        clip_tile(&selector->setup.topology, tile, selector->universe->planes, &inside);
        tile = &inside;
    }
    cw_status status;
    for (unsigned tried = 0;
         (status = selector->universe->ops->put_tile(selector->universe, tile, error)) != CW_OK;)
        TRY(selector_rescue(selector, status, &tried, error));
    return CW_OK;
}

static cw_status get_tile(void *context, cell_tile *tile, cw_error *error) {
    universe *universe = ((filling *)context)->selector->universe;
    return universe->ops->get_tile(universe, tile, error);
}

/* The engines are left what the cells on their way do not take. */
static cw_status make_room(void *context, uint64_t bytes, cw_error *error) {
    const filling *filling = context;
    if (bytes < filling->cap && selector_set_cap(filling->selector, filling->cap - bytes))
        return CW_OK;
    return FAIL(error, CW_ERROR_MEMORY, "the pattern needs a larger --max-memory");
}

static cw_status import_tiles(selector *selector, pattern pattern, cw_error *error) {
    filling filling = {selector, pattern.max_memory = selector->setup.max_memory};
    cw_status status =
        pattern_send_tiles(&pattern, &(tile_sink){put_tile, &filling, get_tile, make_room}, error);
    if (status == CW_ERROR_MEMORY && selector->setup.max_memory < filling.cap / 8 * 7)
        error_prefix(error, "in what the cells being read leave of the cap, ");
    selector_set_cap(selector, filling.cap);
    return status;
}

/* A tree may hold more cells than any other engine could, so it goes through HashLife. */
static cw_status import_tree(selector *selector, const pattern *pattern, cw_error *error) {
    TRY(selector_replace_with_empty(selector, KIND_HASHLIFE, error));
    TRY(selector->universe->ops->import(selector->universe, pattern, error));
    return selector_allows(selector, KIND_HASHLIFE)
               ? CW_OK
               : selector_move(selector, selector_first_kind(selector), error);
}

cw_status selector_import(selector *selector, const pattern *pattern, cw_error *error) {
    if (!selector->universe->ops->put_tile)
        return selector->universe->ops->import(selector->universe, pattern, error);
    if (pattern->read_tree && selector->engines[KIND_HASHLIFE] &&
        topology_is_plane(&selector->setup.topology)) {
        cw_status status = import_tree(selector, pattern, error);
        if (status != CW_ERROR_MEMORY || !pattern->send_tiles)
            return status;
        TRY(selector_clear(selector, error));
    }
    return import_tiles(selector, *pattern, error);
}

cw_status selector_export(selector *selector, pattern *pattern, cw_error *error) {
    *pattern = universe_export(selector->universe, selector_scratch_memory(selector));
    return universe_set_aside(selector->universe, pattern->max_memory, error);
}

cw_status selector_copy_box(selector *selector, const cw_box *box, uint8_t *states, bool writes,
                            cw_error *error) {
    universe *universe = selector->universe;
    if (universe->ops->copy_box)
        return universe->ops->copy_box(universe, box, states, writes, error);
    if (box->x + box->width > TILE_REACH || box->y + box->height > TILE_REACH)
        return FAIL(error, CW_ERROR_ARGUMENT, "the box reaches past 2^62 cells from the origin");
    if (box->z > 0 || -box->z >= box->depth)
        return CW_OK;
    progress_begin(selector->progress, "writing cells", "tiles", 0);
    const tile_sink tiles = {put_tile, &(filling){.selector = selector}, .get = get_tile};
    return tiles_copy_box(&tiles, universe->planes, box, states - box->z * box->width * box->height,
                          writes, error);
}
