#include "render/ant_marks.h"

#include <math.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "render/tiling.h"

enum {
    LEAST_ARROW_SCALE = 7,
    NO_ARROW = -1,
    MAX_RINGED_SCALE = 12,
    LEAST_RINGED_SIDE = 128,
    MAX_RINGED_ANTS = 64, /* more rings would hide the board */
};

static void mark(const cw_picture *picture, const pixel_band *band, int64_t x, int64_t y) {
    if (x >= 0 && x < picture->width && y >= band->top && y < band->top + band->lines)
        band->pixels[(y - band->top) * picture->width + x] = (uint8_t)(picture->colour_count - 1);
}

/* The spot is filled, or where there is room gets an arrowhead. */
static void draw_ant(const cw_picture *picture, const pixel_band *band, int64_t left, int64_t top,
                     int64_t scale, int heading) {
    const int64_t end = MIN(scale, band->top + band->lines - top);
    for (int64_t y = MAX(0, band->top - top); y < end; y++)
        for (int64_t x = 0; x < scale; x++) {
            const int64_t from_tip[] = {y, scale - 1 - x, scale - 1 - y, x};
            int64_t off_axis = llabs(2 * (heading % 2 ? y : x) - (scale - 1));
            if (scale < LEAST_ARROW_SCALE || heading == NO_ARROW ||
                off_axis <= from_tip[heading] + 1)
                mark(picture, band, left + x, top + y);
        }
}

/* The same on a hexagon or a triangle. The notch tells the arrowhead from the cell. */
static void draw_tiled_ant(const cw_frame *frame, const cw_picture *picture, const pixel_band *band,
                           tiling_spot spot, int64_t scale, int heading) {
    const tiling_point centre = tiling_centre(frame, scale, spot.x, spot.y);
    const tiling_point ahead = tiling_direction(frame->lattice, heading);
    const double reach = (frame->lattice == CW_ANT_HEX ? 0.6 : 1) * (double)scale;
    const int64_t left = (int64_t)centre.x - scale - 1, top = (int64_t)centre.y - scale - 1;
    const int64_t side = 2 * scale + 3, end = MIN(top + side, band->top + band->lines);
    for (int64_t y = MAX(top, band->top); y < end; y++)
        for (int64_t x = left; x < left + side; x++) {
            const double dx = (double)x + 0.5 - centre.x, dy = (double)y + 0.5 - centre.y;
            const double along = (dx * ahead.x + dy * ahead.y) / reach;
            const double aside = fabs(dx * ahead.y - dy * ahead.x) / reach;
            const bool is_arrow = aside <= 0.35 * (1 - along) && along >= -0.35 - 0.45 * aside;
            const tiling_spot under = tiling_find(frame, scale, x, y);
            if (under.x == spot.x && under.y == spot.y && (scale < LEAST_ARROW_SCALE || is_arrow))
                mark(picture, band, x, y);
        }
}

/* Distances are in half pixels, so that the ring is centred at any scale. */
static void draw_ring(const cw_picture *picture, const pixel_band *band, int64_t left, int64_t top,
                      int64_t scale) {
    int64_t radius = scale + 3 + MAX(picture->width, picture->height) / 200;
    int64_t inner = 2 * radius, outer = inner + 3 + inner / 8;
    const int64_t last = MIN(outer, band->top + band->lines - 1 - top);
    for (int64_t y = MAX(-outer, band->top - top); y <= last; y++)
        for (int64_t x = -outer; x <= outer; x++) {
            int64_t dx = 2 * x - (scale - 1), dy = 2 * y - (scale - 1), square = dx * dx + dy * dy;
            if (square >= inner * inner && square < outer * outer)
                mark(picture, band, left + x, top + y);
        }
}

void ant_marks_draw(const cw_frame *frame, const picture_layout *layout, const cw_picture *picture,
                    const pixel_band *band) {
    const cw_box *box = &frame->box;
    const int64_t scale = layout->scale;
    bool ringed = scale <= MAX_RINGED_SCALE && frame->ant_count <= MAX_RINGED_ANTS &&
                  MIN(picture->width, picture->height) >= LEAST_RINGED_SIDE;
    for (size_t i = 0; i < frame->ant_count; i++) {
        const cw_ant *ant = &frame->ants[i];
        int64_t x = (ant->x >> MIN(frame->zoom, 63)) - box->x;
        int64_t y = (ant->y >> MIN(frame->zoom, 63)) - box->y;
        if (x < 0 || x >= box->width || y < 0 || y >= box->height)
            continue;
        int64_t left = x * scale, top = y * scale;
        if (layout->lattice) {
            const tiling_point centre = tiling_centre(frame, scale, x, y);
            left = llround(centre.x - (double)scale / 2);
            top = llround(centre.y - (double)scale / 2);
            draw_tiled_ant(frame, picture, band, (tiling_spot){x, y}, scale, ant->heading);
        } else {
            draw_ant(picture, band, left, top, scale, frame->lattice ? NO_ARROW : ant->heading);
        }
        if (ringed)
            draw_ring(picture, band, left, top, scale);
    }
}
