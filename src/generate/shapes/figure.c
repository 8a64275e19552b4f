#include "generate/shapes/figure.h"

#include "base/bits.h"
#include "generate/shapes/image.h"
#include "generate/shapes/words.h"
#include "rule/topology.h"

/* Rounded down, for a number from 0 to below 2^62. */
static int64_t square_root(int64_t number) {
    int64_t root = 0;
    for (int64_t step = INT64_C(1) << 30; step; step /= 2)
        if ((root + step) * (root + step) <= number)
            root += step;
    return root;
}

/* Scattered copies get half the side of a place in the least square or cubic lattice that holds
 * them all, so that most stand apart. */
static cw_box room_for_copy(const figure_setting *setting, uint64_t copies) {
    const cw_box *room = &setting->room;
    if (copies == 0)
        return *room;
    int64_t across = setting->dimensions == 1 ? (int64_t)copies : 1;
    while (setting->dimensions > 1 &&
           across * across * (setting->dimensions == 3 ? across : 1) < (int64_t)copies)
        across++;
    return (cw_box){.width = MAX(1, room->width / (2 * across)),
                    .height = MAX(1, room->height / (2 * across)),
                    .depth = MAX(1, room->depth / (2 * across))};
}

static void extrude(figure *figure, int64_t width, int64_t height, const cw_box *room) {
    figure->width = width;
    figure->height = height;
    figure->depth = MIN(MIN(width, height), room->depth);
}

static cw_status make_rectangle(const cw_soup_options *options, const figure_setting *setting,
                                figure *figure, cw_error *error) {
    if (options->width < 1 || options->height < 1 || options->depth < 0 ||
        MAX(MAX(options->width, options->height), options->depth) > TOPOLOGY_MAX_SIDE)
        return FAIL(error, CW_ERROR_ARGUMENT, "a rectangle's sides are from 1 to %d cells",
                    TOPOLOGY_MAX_SIDE);
    if (options->depth > 1 && setting->dimensions == 2)
        return FAIL(error, CW_ERROR_ARGUMENT, "the shape has a depth, but the world is 2D");
    extrude(figure, options->width, options->height, &setting->room);
    if (options->depth)
        figure->depth = options->depth;
    return CW_OK;
}

static cw_status make_round(int64_t radius, const cw_box *room, int dimensions, figure *figure,
                            cw_error *error) {
    if (radius < 0 || radius > TOPOLOGY_MAX_SIDE)
        return FAIL(error, CW_ERROR_ARGUMENT, "a circle's radius is from 1 to %d cells",
                    TOPOLOGY_MAX_SIDE);
    if (radius == 0) {
        int64_t side = MIN(room->width, room->height);
        radius = ((dimensions == 3 ? MIN(side, room->depth) : side) - 1) / 2;
    }
    figure->round = true;
    figure->width = figure->height = 2 * radius + 1;
    figure->depth = dimensions == 3 ? figure->width : 1;
    return CW_OK;
}

static cw_status make_masked(const cw_soup_options *options, const figure_setting *setting,
                             const cw_box *room, figure *figure, cw_error *error) {
    if (!options->source)
        return FAIL(error, CW_ERROR_ARGUMENT, "the shape needs a source: its words, or its file");
    mask *mask = &figure->mask;
    if (options->shape == CW_SHAPE_IMAGE) {
        TRY(image_read(options->source, room, setting->max_memory, mask, error));
    } else {
        cw_box within_margins = {.width = room->width - room->width / 8,
                                 .height = room->height - room->height / 8};
        TRY(words_draw(options->source, &within_margins, &setting->room, mask, error));
    }
    extrude(figure, mask->width * mask->scale, mask->height * mask->scale, room);
    return CW_OK;
}

cw_status figure_make(const cw_soup_options *options, const figure_setting *setting, figure *figure,
                      cw_error *error) {
    cw_box room = room_for_copy(setting, options->scatter);
    *figure = (struct figure){.width = room.width, .height = room.height, .depth = room.depth};
    if (setting->dimensions == 1 && options->shape != CW_SHAPE_ALL &&
        (options->shape != CW_SHAPE_RECT || options->height > 1 || options->depth > 1))
        return FAIL(error, CW_ERROR_ARGUMENT, "a shape in a 1D world is all, or rect:Wx1");
    switch (options->shape) {
    case CW_SHAPE_ALL:
        return CW_OK;
    case CW_SHAPE_RECT:
        return make_rectangle(options, setting, figure, error);
    case CW_SHAPE_CIRCLE:
        return make_round(options->radius, &room, setting->dimensions, figure, error);
    case CW_SHAPE_TEXT:
    case CW_SHAPE_IMAGE:
        return make_masked(options, setting, &room, figure, error);
    }
    return FAIL(error, CW_ERROR_ARGUMENT, "unknown shape in the options");
}

void figure_free(figure *figure) {
    free(figure->mask.rows);
}

static void mark_span(uint64_t *row, int64_t width, int64_t first, int64_t count) {
    int64_t end = MIN(first + count, width);
    first = MAX(first, 0);
    if (first < end)
        bits_fill(row, first, end - first, true);
}

void figure_mark_row(const figure *figure, int64_t x, int64_t y, int64_t z, int64_t width,
                     uint64_t *row) {
    const mask *mask = &figure->mask;
    if (mask->rows) {
        const uint64_t *dots = mask_row(mask, y / mask->scale);
        for (int64_t dot = 0; dot < mask->width; dot++)
            if (bits_test(dots, dot))
                mark_span(row, width, dot * mask->scale - x, mask->scale);
    } else if (figure->round) {
        int64_t radius = figure->width / 2, down = y - radius, back = z - figure->depth / 2;
        int64_t left_over = radius * radius - down * down - back * back;
        if (left_over < 0)
            return;
        int64_t reach = square_root(left_over);
        mark_span(row, width, radius - reach - x, 2 * reach + 1);
    } else {
        mark_span(row, width, -x, figure->width);
    }
}
