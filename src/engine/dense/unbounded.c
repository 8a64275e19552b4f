/* A dense back end as an engine of the plane. It steps a grid with dead edges that lies round the
 * pattern. Nothing moves further than the rule's range in a generation, so a margin is good for a
 * known time; then the pattern is measured again, and the grid replaced if it no longer suits. Its
 * corner has even coordinates, so triangles point the same way in every grid.
 *
 * In a tube or a strip the grid stops at the world's edges, where it needs no margin. A grid that
 * meets a tube's seam goes all the way round, and is a torus: its other seam lies in the margin. */
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "base/numbers.h"
#include "cells/canvas.h"
#include "cells/hash.h"
#include "cells/tile_set.h"
#include "engine/dense/bands.h"
#include "engine/dense/cells.h"

/* The cells are either in the grid or, while there is none, in `loose`. So two grids are never held
 * at once, and the cells are safe when a larger grid does not fit. */
typedef struct unbounded_universe {
    universe base;
    tile_set loose;
    dense_grid *grid;
    int64_t x, y;   /* the grid's top left cell; multiples of TILE_SIDE, or a world's edge */
    int64_t margin; /* that the grid was made with */
    int64_t safe_generations;
    tile_strip strip; /* of the grid, as last read */
    bool strip_is_fresh;
} unbounded_universe;

/* Replacing the grid takes as long as tens of generations on the CPU, and thousands on a GPU. */
static double usual_margin(const engine *engine, const rule *rule, double width, double height) {
    if (rule->dimensions == 1)
        return MAX(16 * TILE_SIDE, width / 4);
    double side = 2 * width * height / MAX(width + height, 1);
    double margin =
        engine->device->is_host ? MAX(TILE_SIDE, MIN(side / 20, 1024)) : MAX(1024, side / 4);
    return MAX(margin, 4 * rule->range);
}

/* Of a grid along one axis. Any pattern may lie at a tube's seam. */
static double likely_length(int64_t side, bool wraps, double wanted) {
    return side && (wraps || (double)side < wanted) ? (double)side : wanted;
}

static engine_cost cost(const engine *engine, const engine_setup *setup, double width,
                        double height) {
    const double seconds_per_grid = 1e-3, seconds_per_cell = 1.5e-10;
    const double border = 2 * usual_margin(engine, setup->rule, width, height) + TILE_SIDE;
    const topology *world = &setup->topology;
    const double cells = likely_length(world->width, world->wraps, width + border) *
                         likely_length(world->height, world->wraps, height + border);
    return (engine_cost){seconds_per_grid + cells * rule_planes(setup->rule) * seconds_per_cell,
                         dense_seconds(engine, setup, cells)};
}

/* A missing device is an error now, even if no grid is ever made. */
static cw_status create(universe *base, cw_error *error) {
    const device *device = base->engine->device;
    ((unbounded_universe *)base)->loose = tile_set_empty(base->planes);
    return device->check ? device->check(base->setup.device_index, error) : CW_OK;
}

static void drop_grid(unbounded_universe *universe) {
    dense_destroy(universe->grid);
    free(universe->strip.rows);
    *universe = (unbounded_universe){.base = universe->base, .loose = universe->loose};
}

static void destroy(universe *base) {
    drop_grid((unbounded_universe *)base);
    tile_map_free(&((unbounded_universe *)base)->loose);
}

/* For tiles that reach past the grid. The strip's memory has room for the grid's rows behind it. */
static cw_status read_uneven_strip(unbounded_universe *universe, cw_error *error) {
    dense_grid *grid = universe->grid;
    const tile_strip *strip = &universe->strip;
    const int64_t words = (int64_t)TILE_SIDE * strip->planes * strip->words;
    const int64_t top = strip->y - universe->y, first = MAX(top, 0);
    const int64_t count = MIN(top + TILE_SIDE, grid->rows) - first;
    TRY(grid->backend->read_rows(grid, first, count, strip->rows + words, error));
    memset(strip->rows, 0, (size_t)words * sizeof *strip->rows);
    for (int64_t row = 0; row < count * strip->planes; row++)
        bits_merge_row(strip->rows + ((first - top) * strip->planes + row) * strip->words,
                       universe->x - strip->x, strip->rows + words + row * grid->plane_words, 0,
                       grid->extent.width);
    return CW_OK;
}

static bool is_uneven(const unbounded_universe *universe) {
    const cw_box *extent = &universe->grid->extent;
    return (universe->x | universe->y | extent->width | extent->height) % TILE_SIDE;
}

static cw_status read_strip(unbounded_universe *universe, int64_t y, cw_error *error) {
    dense_grid *grid = universe->grid;
    if (universe->strip_is_fresh && universe->strip.y == y)
        return CW_OK;
    universe->strip.y = y;
    cw_status status = is_uneven(universe)
                           ? read_uneven_strip(universe, error)
                           : grid->backend->read_rows(grid, y - universe->y, TILE_SIDE,
                                                      universe->strip.rows, error);
    universe->strip_is_fresh = status == CW_OK;
    return status;
}

static cw_status send_grid(unbounded_universe *universe, const tile_sink *sink, progress *progress,
                           cw_error *error) {
    const int64_t top = tile_corner(universe->y);
    for (int64_t y = top; y < universe->y + universe->grid->rows; y += TILE_SIDE) {
        TRY(progress_report(progress, (double)(y - top), error));
        TRY(read_strip(universe, y, error));
        TRY(strip_send_tiles(&universe->strip, sink, error));
    }
    return CW_OK;
}

static cw_status send_tiles(universe *base, const tile_sink *sink, cw_error *error) {
    unbounded_universe *universe = (unbounded_universe *)base;
    return universe->grid ? send_grid(universe, sink, NULL, error)
                          : tile_set_send(&universe->loose, sink, error);
}

static size_t tile_bytes(const unbounded_universe *universe) {
    return (size_t)universe->base.planes * TILE_SIDE * sizeof(uint64_t);
}

static cw_status keep_loose(void *context, const cell_tile *tile, cw_error *error) {
    unbounded_universe *universe = context;
    kept_tile *kept;
    TRY(tile_set_claim(&universe->loose, tile->x, tile->y, universe->base.setup.max_memory, &kept,
                       error));
    memcpy(kept->rows, tile->rows, tile_bytes(universe));
    return CW_OK;
}

static cw_status loosen(unbounded_universe *universe, progress *progress, cw_error *error) {
    if (!universe->grid)
        return CW_OK;
    cw_status status =
        send_grid(universe, &(tile_sink){.put = keep_loose, universe}, progress, error);
    if (status == CW_OK)
        drop_grid(universe);
    else
        tile_map_free(&universe->loose);
    return status;
}

static cw_status put_tile(universe *base, const cell_tile *tile, cw_error *error) {
    return loosen((unbounded_universe *)base, NULL, error) ?: keep_loose(base, tile, error);
}

static cw_status get_tile(universe *base, cell_tile *tile, cw_error *error) {
    unbounded_universe *universe = (unbounded_universe *)base;
    const kept_tile *kept = tile_map_find(&universe->loose, tile->x, tile->y);
    const dense_grid *grid = universe->grid;
    if (kept) {
        memcpy(tile->rows, kept->rows, tile_bytes(universe));
    } else if (grid && tile->x >= tile_corner(universe->x) &&
               tile->x < universe->x + grid->extent.width && tile->y >= tile_corner(universe->y) &&
               tile->y < universe->y + grid->extent.height) {
        TRY(read_strip(universe, tile->y, error));
        strip_get_tile(&universe->strip, tile);
    } else {
        memset(tile->rows, 0, tile_bytes(universe));
    }
    return CW_OK;
}

typedef struct tally {
    int planes;
    const hash_table *table; /* NULL if the hash is not wanted */
    cell_stats *sum;
} tally;

static cw_status tally_tile(void *context, const cell_tile *tile, cw_error *error) {
    (void)error;
    const tally *tally = context;
    uint64_t columns = 0, rows = 0, population = 0, hash = 0;
    for (int row = TILE_SIDE - 1; row >= 0; row--) {
        uint64_t live = 0, row_hash = 0;
        for (int plane = tally->planes - 1; plane >= 0; plane--) {
            live |= tile->rows[plane][row];
            if (tally->table)
                row_hash =
                    hash_add(2 * row_hash, hash_row(tally->table, &tile->rows[plane][row], 1));
        }
        if (tally->table)
            hash = hash_add(hash_multiply(hash, HASH_BASE_Y), row_hash);
        columns |= live;
        rows |= (uint64_t)(live != 0) << row;
        population += (uint64_t)__builtin_popcountll(live);
    }
    const int left = __builtin_ctzll(columns), top = __builtin_ctzll(rows);
    const cell_stats stats = {population,
                              {tile->x + left, tile->y + top, 0,
                               64 - __builtin_clzll(columns) - left,
                               64 - __builtin_clzll(rows) - top, 1},
                              tally->table ? hash_multiply(hash, hash_at(tile->x, tile->y, 0)) : 0};
    dense_add_stats(tally->sum, &stats);
    return CW_OK;
}

static cw_status measure(unbounded_universe *universe, const hash_table *table, cell_stats *stats,
                         progress *progress, cw_error *error) {
    *stats = (cell_stats){0};
    tally tally = {universe->base.planes, table, stats};
    if (!universe->grid)
        return tile_set_send(&universe->loose, &(tile_sink){.put = tally_tile, &tally}, error);
    TRY(dense_take_stats(universe->grid, stats, progress, error));
    if (stats->population) {
        const cw_box *extent = &universe->grid->extent;
        const int64_t dx = universe->x - extent->x, dy = universe->y - extent->y;
        stats->hash = hash_multiply(stats->hash, hash_at(dx, dy, 0));
        stats->bounds.x += dx;
        stats->bounds.y += dy;
    }
    return CW_OK;
}

static cw_status take_stats(universe *base, big_stats *stats, cw_error *error) {
    hash_table table;
    hash_table_init(&table);
    cell_stats counted;
    TRY(measure((unbounded_universe *)base, &table, &counted, NULL, error));
    big_stats_set(stats, &counted);
    return CW_OK;
}

/* The canvas takes a spot for a square, but on a line it is only one cell high. */
static cw_status capture_loose(unbounded_universe *universe, const window *window, void *capture,
                               cw_error *error) {
    TRY(canvas_capture_tiles(&universe->loose, window, capture, error));
    float *densities = capture;
    if (window->zoom && universe->base.setup.rule->dimensions == 1)
        for (int64_t i = 0; i < window->box.width * window->box.height; i++)
            densities[i] = window_density((double)densities[i], -MIN(window->zoom, 63), 1);
    return CW_OK;
}

static cw_status capture(universe *base, const window *window, void *capture, cw_error *error) {
    unbounded_universe *universe = (unbounded_universe *)base;
    dense_grid *grid = universe->grid;
    if (!grid)
        return capture_loose(universe, window, capture, error);
    /* For this call the grid stands where it lies on the plane, so that the spots fall right. */
    const cw_box centred = grid->extent;
    grid->extent.x = universe->x;
    grid->extent.y = universe->y;
    cw_status status = dense_capture(grid, window, capture, error);
    grid->extent = centred;
    return status;
}

static cw_status fill_band(void *context, const band *band, cw_error *error) {
    (void)error;
    const unbounded_universe *universe = context;
    const dense_grid *grid = band->grid;
    memset(band->rows, 0, (size_t)(band->count * grid->row_words) * sizeof *band->rows);
    const int64_t first = universe->y + band->first, end = first + band->count;
    const int64_t left = universe->strip.x, skipped = universe->x - left;
    for (int64_t top = tile_corner(first); top < end; top += TILE_SIDE) {
        for (int64_t word = 0; word < universe->strip.words; word++) {
            const kept_tile *tile = tile_map_find(&universe->loose, left + word * TILE_SIDE, top);
            if (!tile)
                continue;
            for (int64_t y = MAX(top, first); y < MIN(top + TILE_SIDE, end); y++)
                for (int digit = 0; digit < grid->planes; digit++) {
                    uint64_t *row =
                        band->rows + (y - first) * grid->row_words + digit * grid->plane_words;
                    if (word < grid->plane_words)
                        row[word] = tile->rows[digit][y - top] >> skipped;
                    if (word && skipped)
                        row[word - 1] |= tile->rows[digit][y - top] << (TILE_SIDE - skipped);
                }
        }
    }
    return CW_OK;
}

/* Keeps the grid's span along one axis within a world's `side`, which is 0 if it is unbounded. Says
 * whether the span then goes round a tube. */
static bool fit_span(int64_t side, bool wraps, int64_t *first, int64_t *end) {
    const int64_t edge = -(side / 2);
    if (!side || (*first > edge && *end < edge + side))
        return false;
    *first = wraps ? edge : MAX(*first, edge);
    *end = wraps ? edge + side : MIN(*end, edge + side);
    return wraps;
}

static cw_status create_grid(unbounded_universe *universe, const cw_box *live, int64_t margin,
                             cw_error *error) {
    const engine_setup *ours = &universe->base.setup;
    if (MIN(live->x, live->y) - margin < -TILE_REACH ||
        MAX(live->x + live->width, live->y + live->height) + margin > TILE_REACH)
        return FAIL(error, CW_ERROR_UNSUPPORTED,
                    "the pattern has gone too far out for a dense grid; HashLife can follow it");
    universe->x = tile_corner(live->x - margin);
    universe->y = tile_corner(live->y - margin);
    universe->margin = margin;
    int64_t right = tile_corner(live->x + live->width - 1 + margin) + TILE_SIDE;
    int64_t bottom = tile_corner(live->y + live->height - 1 + margin) + TILE_SIDE;
    const topology *world = &ours->topology;
    const bool wraps = fit_span(world->width, world->wraps, &universe->x, &right) ||
                       fit_span(world->height, world->wraps, &universe->y, &bottom);
    if (right > universe->x + TOPOLOGY_MAX_SIDE || bottom > universe->y + TOPOLOGY_MAX_SIDE)
        return FAIL(error, CW_ERROR_MEMORY, "a grid has at most %d cells a side",
                    TOPOLOGY_MAX_SIDE);
    /* Room is left for the loose tiles: those of now, and half of what a full grid takes. */
    double loose = tile_set_bytes(&universe->loose, (double)universe->loose.count);
    double room = MIN((double)ours->max_memory - loose, 0.65 * (double)ours->max_memory);
    if (ours->rule->dimensions == 1) /* beside a line, the strip of tiles is not small */
        room -= 2 * (double)(right - universe->x) / TILE_SIDE * (double)tile_bytes(universe);
    const engine_setup setup = {
        .rule = ours->rule,
        .topology = {.kind = wraps ? TOPOLOGY_TORUS : TOPOLOGY_DEAD_EDGES,
                     .width = right - universe->x,
                     .height = bottom - universe->y},
        .pool = ours->pool,
        .max_memory = (uint64_t)MAX(room, 1),
        .isa = ours->isa,
        .device_index = ours->device_index,
        .hurries = ours->hurries,
    };
    return dense_create(universe->base.engine->backend, &setup, &universe->grid, error);
}

static cw_status build_grid(unbounded_universe *universe, const cw_box *live, int64_t margin,
                            progress *progress, cw_error *error) {
    cw_status status = create_grid(universe, live, margin, error);
    while (status == CW_ERROR_MEMORY &&
           (margin /= 2) >= MAX(TILE_SIDE / 4, 2 * universe->base.setup.rule->range))
        status = create_grid(universe, live, margin, error);
    if (status == CW_ERROR_MEMORY)
        error_prefix(error, "the pattern does not fit in a dense grid's share of the memory: ");
    TRY(status);
    dense_grid *grid = universe->grid;
    const int64_t left = tile_corner(universe->x);
    const int64_t words = ceil_div(universe->x + grid->extent.width - left, TILE_SIDE);
    const size_t bytes = (size_t)words * tile_bytes(universe) * (is_uneven(universe) ? 2 : 1);
    universe->strip = (tile_strip){left, 0, words, grid->planes, malloc(bytes)};
    band_visit visit = {fill_band, universe, .count = grid->rows, .write = true,
                        .progress = progress};
    status = universe->strip.rows ? dense_visit_bands(grid, &visit, error) : FAIL_MEMORY(error);
    if (status == CW_OK)
        tile_map_free(&universe->loose);
    else
        drop_grid(universe);
    return status;
}

/* Along one axis, between the live cells and those ends of the grid that are not the world's. */
static int64_t margin_along(int64_t side, int64_t first, int64_t length, int64_t live_first,
                            int64_t live_length) {
    const int64_t edge = -(side / 2), end = first + length;
    return MIN(side && first == edge ? INT64_MAX : live_first - first,
               side && end == edge + side ? INT64_MAX : end - live_first - live_length);
}

static int64_t least_margin(const unbounded_universe *universe, const cw_box *live) {
    const cw_box *extent = &universe->grid->extent;
    const topology *world = &universe->base.setup.topology;
    return MIN(margin_along(world->width, universe->x, extent->width, live->x, live->width),
               margin_along(world->height, universe->y, extent->height, live->y, live->height));
}

/* Leaves no grid if nothing lives. */
static cw_status renew_margin(unbounded_universe *universe, progress *progress, cw_error *error) {
    cell_stats live;
    TRY(measure(universe, NULL, &live, progress, error));
    if (live.population == 0) {
        drop_grid(universe);
        return CW_OK;
    }
    const dense_grid *grid = universe->grid;
    const bool goes_round = grid && grid->setup.topology.kind == TOPOLOGY_TORUS;
    const cw_box needed = goes_round
                              ? topology_extent_round(&universe->base.setup.topology, &live.bounds)
                              : live.bounds;
    const double width = (double)live.bounds.width, height = (double)live.bounds.height;
    double margin =
        MIN(usual_margin(universe->base.engine, universe->base.setup.rule, width, height), 1 << 20);
    double border = 2 * (margin + TILE_SIDE);
    if (!grid || 2 * least_margin(universe, &live.bounds) < universe->margin ||
        (double)grid->extent.width * (double)grid->rows >
            2 * ((double)needed.width + border) * ((double)needed.height + border))
        TRY(loosen(universe, progress, error)
                ?: build_grid(universe, &live.bounds, (int64_t)margin, progress, error));
    universe->safe_generations =
        least_margin(universe, &live.bounds) / universe->base.setup.rule->range;
    return CW_OK;
}

static cw_status advance(universe *base, const mp_int *wanted, mp_int *taken, progress *progress,
                         cw_error *error) {
    unbounded_universe *universe = (unbounded_universe *)base;
    if (universe->safe_generations == 0) {
        struct progress standing = progress_part(progress, 0, 0);
        TRY(renew_margin(universe, &standing, error));
    }
    dense_grid *grid = universe->grid;
    if (!grid)
        return big_check(mp_copy(wanted, taken), error);
    uint64_t count = MIN(big_capped(wanted), (uint64_t)universe->safe_generations);
    grid->generation = base->generation;
    TRY(grid->backend->advance(grid, count, &count, progress, error));
    universe->safe_generations -= (int64_t)count;
    universe->strip_is_fresh = false;
    mp_set_u64(taken, count);
    return CW_OK;
}

static uint64_t held_bytes(const universe *base) {
    const unbounded_universe *universe = (const unbounded_universe *)base;
    const bool has_grid = universe->grid && base->engine->device->is_host;
    return (uint64_t)(tile_set_bytes(&universe->loose, (double)universe->loose.count) +
                      (has_grid ? universe->grid->held_bytes : 0));
}

const engine_ops dense_unbounded_ops = {
    .size = sizeof(unbounded_universe),
    .supports = dense_supports,
    .cost = cost,
    .create = create,
    .destroy = destroy,
    .advance = advance,
    .take_stats = take_stats,
    .capture = capture,
    .held_bytes = held_bytes,
    .put_tile = put_tile,
    .get_tile = get_tile,
    .send_tiles = send_tiles,
};
