#include "engine/engine.h"

#include <stdlib.h>

#include "base/bits.h"
#include "engine/tile_stepper.h"
#include "engine/tube.h"

static const engine_ops *ops_of(const engine *engine, const engine_setup *setup) {
    /* A grid has edges of its own. */
    if (topology_bounded_side(&setup->topology) && engine->unbounded && !engine->backend)
        return &tube_ops;
    return setup_is_bounded(setup) ? engine->bounded : engine->unbounded;
}

const engine_ops *engine_ops_for(const engine *engine, const engine_setup *setup) {
    const engine_ops *ops = ops_of(engine, setup);
    return ops && ops->supports(engine, setup) ? ops : NULL;
}

bool engine_supports_tiles(const engine *engine, const engine_setup *setup) {
    (void)engine;
    return tile_stepper_supports(setup->rule);
}

cw_status universe_create(const engine *engine, const engine_setup *setup, universe **created,
                          cw_error *error) {
    const engine_ops *ops = ops_of(engine, setup);
    universe *made = calloc(1, ops->size);
    *created = NULL;
    if (!made)
        return FAIL_MEMORY(error);
    *made = (universe){engine, ops, *setup, engine->id, .planes = rule_planes(setup->rule)};
    cw_status status = ops->create(made, error);
    if (status == CW_OK)
        *created = made;
    else
        universe_destroy(made);
    return status;
}

void universe_destroy(universe *universe) {
    if (universe)
        universe->ops->destroy(universe);
    free(universe);
}

cw_status universe_advance(universe *universe, const mp_int *wanted, mp_int *taken,
                           progress *progress, cw_error *error) {
    TRY(universe->ops->advance(universe, wanted, taken, progress, error));
    universe->generation += mp_get_mag_u64(taken);
    return CW_OK;
}

/* Shows the column or row `from` of a tube at `to`, if the window has that. */
static cw_status show_line(universe *universe, const cw_box *box, int64_t from, int64_t to,
                           uint64_t *capture, cw_error *error) {
    const bool is_column = universe->setup.topology.width;
    const int64_t at = to - (is_column ? box->x : box->y);
    if (at < 0 || at >= (is_column ? box->width : box->height))
        return CW_OK;
    const window line = {.box = is_column ? (cw_box){from, box->y, 0, 1, box->height, 1}
                                          : (cw_box){box->x, from, 0, box->width, 1, 1}};
    uint64_t *cells = malloc(window_bytes(&line, universe->planes));
    cw_status status =
        cells ? universe->ops->capture(universe, &line, cells, error) : FAIL_MEMORY(error);
    const int64_t words = ceil_div(box->width, 64), first = is_column ? 0 : at * universe->planes;
    for (int64_t row = 0; status == CW_OK && row < line.box.height * universe->planes; row++)
        bits_merge_row(capture + (first + row) * words, is_column ? at : 0,
                       cells + row * ceil_div(line.box.width, 64), 0, line.box.width);
    free(cells);
    return status;
}

cw_status universe_capture(universe *universe, const window *window, void *capture,
                           cw_error *error) {
    const topology *tube = &universe->setup.topology;
    if (!tube->wraps || !window->across_seams)
        return universe->ops->capture(universe, window, capture, error);
    const int64_t side = topology_bounded_side(tube), first = -(side / 2), end = first + side;
    TRY(universe->ops->capture(universe, &(struct window){.box = window->box}, capture, error));
    return show_line(universe, &window->box, end - 1, first - 1, capture, error)
               ?: show_line(universe, &window->box, first, end, capture, error);
}

static cw_status put_tile(void *context, const cell_tile *tile, cw_error *error) {
    return ((universe *)context)->ops->put_tile(context, tile, error);
}

static cw_status get_tile(void *context, cell_tile *tile, cw_error *error) {
    return ((universe *)context)->ops->get_tile(context, tile, error);
}

tile_sink universe_tiles(universe *universe) {
    return (tile_sink){put_tile, universe, .get = get_tile};
}

static cw_status export_stats(const pattern *pattern, big_stats *stats, cw_error *error) {
    return ((universe *)pattern->source)->ops->take_stats(pattern->source, stats, error);
}

static cw_status export_tiles(const pattern *pattern, const tile_sink *sink, cw_error *error) {
    return ((universe *)pattern->source)->ops->send_tiles(pattern->source, sink, error);
}

static cw_status export_tile(const pattern *pattern, cell_tile *tile, cw_error *error) {
    return get_tile(pattern->source, tile, error);
}

pattern universe_export(universe *universe, uint64_t max_memory) {
    pattern cells = {universe, universe->planes, max_memory, universe->progress,
                     .take_stats = export_stats};
    if (universe->ops->send_tiles) {
        cells.send_tiles = export_tiles;
        cells.get_tile = export_tile;
    }
    if (universe->ops->export)
        universe->ops->export(&cells);
    return cells;
}
