#include "render/tiling.h"

#include <math.h>

static const double ROOT_3 = 1.7320508075688772;

enum {
    LEAST_TRIANGLE_SCALE = 3 /* smaller ones would lose their pixels */
};

tiling_point tiling_pitch(cw_ant_lattice lattice) {
    return (tiling_point){lattice == CW_ANT_HEX ? 2 / ROOT_3 : 1,
                          lattice == CW_ANT_TRIANGULAR ? ROOT_3 : 1};
}

tiling_point tiling_size(cw_ant_lattice lattice, const cw_box *box) {
    const double width = (double)box->width, height = (double)box->height;
    if (lattice == CW_ANT_HEX)
        return (tiling_point){(width + (height - 1) / 2) * 2 / ROOT_3, height + 1.0 / 3};
    return (tiling_point){width + 1, height * ROOT_3};
}

static bool shows_triangles(const cw_frame *frame, int64_t scale) {
    return frame->zoom == 0 && scale >= LEAST_TRIANGLE_SCALE;
}

static bool points_up(const cw_frame *frame, int64_t x, int64_t y) {
    return !((frame->box.x ^ frame->box.y ^ x ^ y) & 1);
}

/* In columns: a row of hexagons lies half of one to the right of the row below. */
static double indent(const cw_frame *frame, double row) {
    return ((double)frame->box.height - 1 - row) / 2;
}

tiling_point tiling_centre(const cw_frame *frame, int64_t scale, int64_t x, int64_t y) {
    const tiling_point pitch = tiling_pitch(frame->lattice);
    tiling_point within = {1, 0.5};
    if (frame->lattice == CW_ANT_HEX)
        within = (tiling_point){0.5 + indent(frame, (double)y), 2.0 / 3};
    else if (shows_triangles(frame, scale))
        within.y = points_up(frame, x, y) ? 2.0 / 3 : 1.0 / 3;
    return (tiling_point){((double)x + within.x) * pitch.x * (double)scale,
                          ((double)y + within.y) * pitch.y * (double)scale};
}

tiling_spot tiling_find(const cw_frame *frame, int64_t scale, int64_t x, int64_t y) {
    const tiling_point pitch = tiling_pitch(frame->lattice);
    const double down = ((double)y + 0.5) / (pitch.y * (double)scale);
    const double row = floor(down), below_top = down - row;
    double across = ((double)x + 0.5) / (pitch.x * (double)scale);
    if (frame->lattice == CW_ANT_HEX) {
        across -= indent(frame, row);
        /* The row above reaches into the notches between the tips. */
        const bool is_above = below_top < fabs(across - floor(across) - 0.5) * 2 / 3;
        return (tiling_spot){(int64_t)floor(across - 0.5 * is_above), (int64_t)row - is_above};
    }
    if (!shows_triangles(frame, scale))
        return (tiling_spot){(int64_t)floor(across - 0.5), (int64_t)row};
    /* A column has the left half of its own triangle, and the right half of the one before. */
    tiling_spot spot = {(int64_t)floor(across), (int64_t)row};
    const double edge = points_up(frame, spot.x, spot.y) ? 1 - below_top : below_top;
    spot.x -= across - floor(across) < edge;
    return spot;
}

tiling_point tiling_direction(cw_ant_lattice lattice, int heading) {
    const double angle = (2 * heading + (lattice == CW_ANT_HEX)) * M_PI / 6;
    return (tiling_point){sin(angle), -cos(angle)};
}
