/* Filling a world with random cells. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "generate/soup_fill.h"
#include "world/world.h"

static cw_status send_tiles(const pattern *pattern, const tile_sink *sink, cw_error *error) {
    const soup_fill *soup = pattern->source;
    const cw_box *box = &soup->shape->bounds;
    tile_strip strip = {tile_corner(box->x), tile_corner(box->y), .planes = pattern->planes};
    strip.words = ceil_div(box->x + box->width - strip.x, TILE_SIDE);
    const size_t row_words = (size_t)(strip.planes * strip.words),
                 bytes = TILE_SIDE * row_words * sizeof *strip.rows;
    strip.rows = malloc(bytes);
    cw_status status = strip.rows ? CW_OK : FAIL_MEMORY(error);
    progress_begin(pattern->progress, "making the soup", "rows", (double)box->height);
    for (; status == CW_OK && strip.y < box->y + box->height; strip.y += TILE_SIDE) {
        memset(strip.rows, 0, bytes);
        for (int row = 0; row < TILE_SIDE; row++)
            soup_fill_draw_row(soup, strip.x, strip.y + row, 0, TILE_SIDE * strip.words,
                               strip.rows + (size_t)row * row_words, NULL);
        status = progress_report(pattern->progress, (double)MAX(strip.y - box->y, 0), error)
                     ?: strip_send_tiles(&strip, sink, error);
    }
    free(strip.rows);
    return status;
}

static cw_status import_soup(cw_world *world, soup_fill soup, cw_error *error) {
    const cw_box *box = &soup.shape->bounds;
    const pattern cells = {&soup, rule_planes(world->setup.rule), .progress = &world->progress,
                           .send_tiles = send_tiles};
    const double tiles = (double)ceil_div(box->x + box->width - tile_corner(box->x), TILE_SIDE) *
                         (double)ceil_div(box->height, TILE_SIDE);
    TRY(memory_check("the soup", tiles * cells.planes * TILE_SIDE * sizeof(uint64_t),
                     "this machine", memory_available(), world->setup.max_memory, error));
    return selector_clear_for_soup(&world->selector, (double)box->width, (double)box->height,
                                   soup.density, error)
               ?: selector_import(&world->selector, &cells, error);
}

static cw_status fill_plane(cw_world *world, const cw_soup_options *options, cw_error *error) {
    if (options->only_regions)
        return CW_OK; /* the plane has none */
    const bool is_line = world->setup.rule->dimensions == 1;
    if (is_line && (options->scatter || options->shape != CW_SHAPE_RECT))
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "a soup on the unbounded line is one stretch of cells: give --shape rect:Wx1, "
                    "or bound the world with --size W");
    if (options->scatter)
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "copies are scattered over a bounded world only: give --size WxH");
    if (options->shape == CW_SHAPE_ALL || options->shape == CW_SHAPE_TEXT ||
        (options->shape == CW_SHAPE_CIRCLE && options->radius == 0))
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "a soup in an unbounded world needs a shape with a size: give --shape "
                    "rect:WxH, circle:R or image:FILE, or bound the world with --size WxH");
    figure_setting setting = {{.width = TOPOLOGY_MAX_SIDE, .height = TOPOLOGY_MAX_SIDE, .depth = 1},
                              world->setup.rule->dimensions,
                              world->setup.max_memory};
    shape shape;
    const soup_fill soup_fill = {
        .shape = &shape, .seed = options->seed, .density = options->density};
    cw_status status =
        shape_make(options, &setting, &shape, error) ?: import_soup(world, soup_fill, error);
    shape_free(&shape);
    return status;
}

cw_status cw_world_fill_soup(cw_world *world, const cw_soup_options *given, cw_error *error) {
    cw_soup_options options;
    TRY(world_read_soup(given, &options, error));
    universe *universe = world->selector.universe;
    return universe->ops->fill_soup ? universe->ops->fill_soup(universe, &options, error)
                                    : fill_plane(world, &options, error);
}
