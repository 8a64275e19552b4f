/* Filling a world with random cells. */
#include <string.h>

#include "base/memory.h"
#include "base/sized.h"
#include "dense/bands.h"
#include "dense/cells.h"
#include "pattern/shapes/sowing.h"
#include "world/world.h"

void cw_soup_options_init(cw_soup_options *options, size_t struct_size) {
    sized_init(options, struct_size, &(cw_soup_options){.density = 0.5}, sizeof *options);
}

static cw_status paint_row(const void *sowing, int64_t x, int64_t y, int64_t z, int64_t width,
                           uint64_t *row, cw_error *error) {
    (void)error;
    sowing_draw_row(sowing, x, y, z, width, row, NULL);
    return CW_OK;
}

static cw_status sow_over_band(void *sowing, const band *band, cw_error *error) {
    const dense_grid *grid = band->grid;
    size_t bytes = 2 * (size_t)grid->plane_words * sizeof(uint64_t);
    uint64_t *live = malloc(bytes);
    if (!live)
        return FAIL_MEMORY(error);
    uint64_t *sown = live + grid->plane_words;
    for (int64_t i = 0; i < band->count; i++) {
        memset(live, 0, bytes);
        sowing_draw_row(sowing, grid->extent.x, row_y(grid, band->first + i),
                        row_z(grid, band->first + i), grid->extent.width, live, sown);
        uint64_t *row = band->rows + i * grid->row_words;
        for (int plane = 0; plane < grid->planes; plane++, row += grid->plane_words)
            for (int64_t word = 0; word < grid->plane_words; word++)
                row[word] = (row[word] & ~sown[word]) | (plane == 0 ? live[word] : 0);
    }
    free(live);
    return CW_OK;
}

static cw_status sow(cw_world *world, const cw_soup_options *options, const shape *shape,
                     cw_error *error) {
    sowing_patch patches[CW_MAX_REGIONS];
    sowing sowing = {shape, options->seed, options->only_regions ? -1 : options->density, patches,
                     world->setup.region_count};
    for (int i = 0; i < sowing.patch_count; i++) {
        double own = world->region_densities[i];
        patches[i] = (sowing_patch){world->regions[i].box, own < 0 ? sowing.density : own};
    }
    if (!options->only_regions)
        return dense_paint(world->grid, &(dense_painter){paint_row, &sowing}, &world->progress,
                           error);
    band_visit visit = {
        .visit = sow_over_band,
        .context = &sowing,
        .count = world->grid->rows,
        .read = true,
        .write = true,
        .progress = &world->progress,
        .activity = "making the soup",
    };
    return dense_visit_bands(world->grid, &visit, error);
}

cw_status world_sow_grid(cw_world *world, const cw_soup_options *options, cw_error *error) {
    figure_setting setting = {world->grid->extent, rule_dimensions(&world->setup.rule),
                              world->setup.max_memory};
    shape shape;
    cw_status status = shape_make(options, &setting, &shape, error);
    if (status == CW_OK)
        status = sow(world, options, &shape, error);
    shape_free(&shape);
    return status;
}

static cw_status sow_strips(cw_world *world, const sowing *sowing, block_strip *strip,
                            cw_error *error) {
    const cw_box *box = &sowing->shape->bounds;
    const block_sink sink = pilot_block_sink(&world->pilot);
    const size_t row_words = (size_t)(strip->planes * strip->words);
    progress_begin(&world->progress, "making the soup", "rows", (double)box->height);
    for (; strip->y < box->y + box->height; strip->y += BLOCK_CELLS) {
        TRY(progress_report(&world->progress, (double)MAX(strip->y - box->y, 0), error));
        memset(strip->rows, 0, BLOCK_CELLS * row_words * sizeof *strip->rows);
        for (int row = 0; row < BLOCK_CELLS; row++)
            sowing_draw_row(sowing, strip->x, strip->y + row, 0, BLOCK_CELLS * strip->words,
                            strip->rows + (size_t)row * row_words, NULL);
        TRY(strip_send_blocks(strip, &sink, error));
    }
    return CW_OK;
}

static cw_status sow_blocks(cw_world *world, const sowing *sowing, cw_error *error) {
    const cw_box *box = &sowing->shape->bounds;
    block_strip strip = {block_corner(box->x), block_corner(box->y),
                         .planes = rule_planes(&world->setup.rule)};
    strip.words = ceil_div(box->x + box->width - strip.x, BLOCK_CELLS);
    size_t strip_bytes = (size_t)(strip.planes * strip.words) * BLOCK_CELLS * sizeof *strip.rows;
    TRY(memory_check("the soup", (double)strip_bytes * (double)ceil_div(box->height, BLOCK_CELLS),
                     "this machine", memory_available(), world->setup.max_memory, error));
    strip.rows = malloc(strip_bytes);
    if (!strip.rows)
        return FAIL_MEMORY(error);
    cw_status status =
        pilot_clear(&world->pilot, error) ?: sow_strips(world, sowing, &strip, error);
    free(strip.rows);
    return status;
}

cw_status world_sow_plane(cw_world *world, const cw_soup_options *options, cw_error *error) {
    if (options->only_regions)
        return CW_OK; /* the plane has none */
    if (options->scatter)
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "copies are scattered over a bounded world only: give --size WxH");
    if (options->shape == CW_SHAPE_ALL || options->shape == CW_SHAPE_TEXT ||
        (options->shape == CW_SHAPE_CIRCLE && options->radius == 0))
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "a soup on the unbounded plane needs a shape with a size: give --shape "
                    "rect:WxH, circle:R or image:FILE, or bound the world with --size WxH");
    figure_setting setting = {{.width = TOPOLOGY_MAX_SIDE, .height = TOPOLOGY_MAX_SIDE, .depth = 1},
                              2,
                              world->setup.max_memory};
    shape shape;
    const sowing sowing = {.shape = &shape, .seed = options->seed, .density = options->density};
    cw_status status =
        shape_make(options, &setting, &shape, error) ?: sow_blocks(world, &sowing, error);
    shape_free(&shape);
    return status;
}

cw_status cw_world_fill_soup(cw_world *world, const cw_soup_options *given, cw_error *error) {
    cw_soup_options options;
    cw_soup_options_init(&options, sizeof options);
    TRY(sized_read(&options, given, error));
    if (!(options.density >= 0 && options.density <= 1))
        return FAIL(error, CW_ERROR_ARGUMENT, "a soup's density is from 0 to 1, not %g",
                    options.density);
    return world->space->fill_soup(world, &options, error);
}
