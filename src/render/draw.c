/* Frames to pictures, and all flat drawing. */
#include "render/draw.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "render/ant_marks.h"
#include "render/colours.h"
#include "render/lettering.h"
#include "render/spots.h"
#include "render/tiling.h"
#include "render/voxels.h"

enum {
    BAND_BYTES = 1 << 18
};

typedef struct canvas {
    cw_picture picture; /* first, so that its address is the canvas's */
    size_t capacity;
} canvas;

static int colour_of_spot(const cw_frame *frame, colouring colouring, int64_t x, int64_t y) {
    if (colouring == COLOURING_DENSITY) {
        float density = spot_density(frame, x, y);
        if (density <= 0)
            return 0;
        return 1 + (int)(colours_brightness(frame, density) * (DENSITY_LEVELS - 1) + 0.5f);
    }
    if (colouring == COLOURING_MEAN_TRAIL) {
        if (spot_density(frame, x, y) <= 0)
            return 0;
        float part = frame->mean_states[y * frame->box.width + x] / (float)(frame->states - 1);
        return 1 + (int)(part * (DENSITY_LEVELS - 1) + 0.5f);
    }
    int state = spot_state(frame, x, y);
    if (colouring == COLOURING_ACTIVITY)
        return (state == 1) * ACTIVITY_ALIVE +
               spot_bit(frame, frame->changed, x, y) * ACTIVITY_CHANGED +
               spot_bit(frame, frame->crowded, x, y) * ACTIVITY_CROWDED;
    return colouring == COLOURING_PLAIN ? state != 0 : state;
}

static void paint(uint8_t *line, int64_t width, int64_t from, int64_t count, uint8_t colour) {
    const int64_t start = MAX(from, 0), end = MIN(from + count, width);
    if (colour && end > start)
        memset(line + start, colour, (size_t)(end - start));
}

static void draw_flat(const cw_frame *frame, const picture_layout *layout, uint8_t grid_colour,
                      const pixel_band *band) {
    const int64_t scale = layout->scale, width = layout->width;
    const int64_t height = layout->height - layout->counter_lines;
    for (int64_t i = 0; i < MIN(band->lines, height - band->top); i++) {
        uint8_t *line = band->pixels + i * width;
        const int64_t down = band->top + i + layout->shift_y, y = down / scale;
        const bool is_grid_line = layout->grid && down % scale == scale - 1;
        if (i > 0 && down % scale && !is_grid_line) {
            memcpy(line, line - width, (size_t)width);
            continue;
        }
        /* North-east and south-west are no neighbours, so the top leans right to part them. */
        const int64_t lean = layout->sheared ? (height - (y + 1) * scale + layout->shift_y) / 2 : 0;
        const int64_t left = lean - layout->shift_x;
        if (is_grid_line) {
            paint(line, width, left, frame->box.width * scale, grid_colour);
            continue;
        }
        for (int64_t x = 0; x < frame->box.width; x++) {
            uint8_t colour =
                (uint8_t)colour_of_spot(frame, layout->colouring, x, y - band->first_row);
            if (scale == 1 && left + x < width) {
                line[left + x] = colour;
                continue;
            }
            paint(line, width, left + x * scale, scale - layout->grid, colour);
            if (layout->grid)
                paint(line, width, left + (x + 1) * scale - 1, 1, grid_colour);
        }
    }
}

static bool is_under(const cw_frame *frame, int64_t scale, int64_t x, int64_t y, tiling_spot spot) {
    const tiling_spot found = tiling_find(frame, scale, x, y);
    return found.x == spot.x && found.y == spot.y;
}

static void draw_tiling(const cw_frame *frame, const picture_layout *layout, uint8_t grid_colour,
                        const pixel_band *band) {
    const int64_t end = MIN(band->top + band->lines, layout->height - layout->counter_lines);
    for (int64_t y = band->top; y < end; y++)
        for (int64_t x = 0; x < layout->width; x++) {
            const tiling_spot spot = tiling_find(frame, layout->scale, x, y);
            if (spot.x < 0 || spot.x >= frame->box.width || spot.y < 0 ||
                spot.y >= frame->box.height)
                continue;
            const bool is_line = layout->grid && !(is_under(frame, layout->scale, x + 1, y, spot) &&
                                                   is_under(frame, layout->scale, x, y + 1, spot));
            band->pixels[(y - band->top) * layout->width + x] =
                is_line ? grid_colour
                        : (uint8_t)colour_of_spot(frame, layout->colouring, spot.x, spot.y);
        }
}

/* Where there is no room, the word goes, and then the last digits. */
static void draw_counter(const char *generation, const picture_layout *layout,
                         const cw_picture *picture, const pixel_band *band) {
    const int64_t dot = layout->counter_dot, top = layout->height - layout->counter_lines;
    const int64_t gap = (layout->counter_lines - LETTER_HEIGHT * dot) / 2;
    const int64_t room = layout->width - 2 * gap;
    const uint8_t strip = colours_of_lines(picture);
    for (int64_t y = MAX(top, band->top); y < band->top + band->lines; y++)
        memset(band->pixels + (y - band->top) * layout->width, strip, (size_t)layout->width);
    const bool has_word = lettering_width("Generation 0000", dot) <= room;
    const int digits = (int)strlen(generation);
    char text[64];
    snprintf(text, sizeof text, "Generation %.40s", generation);
    if (!has_word || lettering_width(text, dot) > room)
        snprintf(text, sizeof text, "%.40s", generation);
    if (digits > 40 || (digits > 6 && lettering_width(text, dot) > room))
        snprintf(text, sizeof text, "%c.%.2se%d", *generation, generation + 1, digits - 1);
    lettering_draw(text, gap, top + gap, dot, colours_boldest(picture), layout->width, band);
}

int64_t draw_band_lines(const picture_layout *layout) {
    return layout->voxels ? layout->height : MIN(layout->height, BAND_BYTES / layout->width);
}

void draw_band(const cw_frame *frame, const picture_layout *layout, const cw_picture *picture,
               const pixel_band *band) {
    memset(band->pixels, 0, (size_t)(band->lines * layout->width));
    if (layout->voxels)
        voxels_draw(frame, layout, band->pixels);
    else
        (layout->lattice ? draw_tiling : draw_flat)(
            frame, layout, layout->grid ? colours_of_lines(picture) : 0, band);
    ant_marks_draw(frame, layout, picture, band);
    if (layout->counter_lines)
        draw_counter(frame->generation_text ?: "0", layout, picture, band);
}

/* A failure leaves `*picture` as it was. */
static cw_status make_room(cw_picture **picture, size_t size, cw_error *error) {
    if (*picture && ((canvas *)*picture)->capacity >= size)
        return CW_OK;
    canvas *larger = malloc(sizeof *larger + size);
    if (!larger)
        return FAIL_MEMORY(error);
    *larger = (canvas){.picture.pixels = (uint8_t *)(larger + 1), .capacity = size};
    cw_picture_free(*picture);
    *picture = &larger->picture;
    return CW_OK;
}

cw_status draw_shifted(const cw_frame *frame, const cw_style *style, const int64_t *shift,
                       cw_picture **picture, cw_error *error) {
    cw_frame shown = *frame;
    shown.box.width -= shift != NULL;
    shown.box.height -= shift != NULL;
    picture_layout layout;
    TRY(layout_plan(&shown, frame->changed && frame->crowded, style, &layout, error));
    layout.shift_x = shift ? shift[0] : 0;
    layout.shift_y = shift ? shift[1] : 0;
    size_t size = (size_t)(layout.width * layout.height);
    TRY(make_room(picture, size, error));

    cw_picture *drawn = *picture;
    drawn->width = layout.width;
    drawn->height = layout.height;
    colours_fill(&layout, frame, drawn);
    draw_band(frame, &layout, drawn, &(pixel_band){drawn->pixels, 0, layout.height, 0});
    return CW_OK;
}

cw_status cw_frame_draw(const cw_frame *frame, const cw_style *style, cw_picture **picture,
                        cw_error *error) {
    return draw_shifted(frame, style, NULL, picture, error);
}

void cw_picture_free(cw_picture *picture) {
    free(picture);
}
