#include "render/layout.h"

#include <math.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/sized.h"
#include "render/tiling.h"

enum {
    COMFORTABLE_SIDE = 800,
    MAX_CHOSEN_SCALE = 32,
    LEAST_GRID_SCALE = 4,
    COUNTER_DOTS = 15, /* the height of its strip */
};

static const cw_style default_style = {.struct_size = sizeof(cw_style), .scale = 1};

void cw_style_init(cw_style *style, size_t struct_size) {
    sized_init(style, struct_size, &default_style, sizeof default_style);
}

static cw_status choose_colouring(const cw_frame *frame, bool has_activity, cw_palette palette,
                                  colouring *chosen, cw_error *error) {
    if ((unsigned)palette > CW_PALETTE_ACTIVITY)
        return FAIL(error, CW_ERROR_ARGUMENT, "there is no palette number %d", (int)palette);
    if (frame->ant_count && (palette == CW_PALETTE_AUTO || palette == CW_PALETTE_STATES))
        *chosen = frame->zoom > 0 || frame->mean_states ? COLOURING_MEAN_TRAIL : COLOURING_TRAIL;
    else if (frame->zoom > 0 || frame->mean_states)
        *chosen = COLOURING_DENSITY;
    else if (palette == CW_PALETTE_ACTIVITY)
        *chosen = COLOURING_ACTIVITY;
    else if (palette == CW_PALETTE_STATES || (palette == CW_PALETTE_AUTO && frame->states > 2))
        *chosen = COLOURING_STATES;
    else
        *chosen = COLOURING_PLAIN;

    if (*chosen == COLOURING_ACTIVITY && frame->dimensions != 2)
        return FAIL(error, CW_ERROR_ARGUMENT, "the activity palette is for 2D worlds only");
    if (*chosen == COLOURING_ACTIVITY && !has_activity)
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "the activity palette needs a view that asks for activity");
    return CW_OK;
}

/* Sizes are doubles until they have been checked. */
static cw_status check_size(double width, double height, cw_error *error) {
    if (width <= CW_MAX_PICTURE_SIDE && height <= CW_MAX_PICTURE_SIDE &&
        width * height <= CW_MAX_PICTURE_PIXELS)
        return CW_OK;
    return FAIL(error, CW_ERROR_MEMORY,
                "a picture of %.0fx%.0f pixels is too large: the limits are %d a side and 2^28 in "
                "all; use a smaller view or scale",
                width, height, CW_MAX_PICTURE_SIDE);
}

static double comfortable_scale(double spots, double largest) {
    return fmax(1, fmin(largest, round(COMFORTABLE_SIDE / spots)));
}

static cw_status size_flat(const cw_box *box, double scale, picture_layout *layout,
                           cw_error *error) {
    double down = (double)box->height;
    double across = (double)box->width + (layout->sheared ? (down - 1) / 2 : 0);
    if (scale == 0) {
        scale = comfortable_scale(fmax(across, down), MAX_CHOSEN_SCALE);
        /* Rows lie half a spot apart, which only an even scale draws exactly. */
        if (layout->sheared && scale > 1)
            scale += fmod(scale, 2);
    }
    TRY(check_size(floor(across * scale), down * scale, error));
    layout->scale = (int64_t)scale;
    layout->width = (int64_t)(across * scale);
    layout->height = (int64_t)(down * scale);
    return CW_OK;
}

static cw_status size_tiling(const cw_box *box, double scale, picture_layout *layout,
                             cw_error *error) {
    const tiling_point size = tiling_size(layout->lattice, box);
    if (scale == 0)
        scale = comfortable_scale(fmax(size.x, size.y), MAX_CHOSEN_SCALE);
    TRY(check_size(ceil(size.x * scale), ceil(size.y * scale), error));
    layout->scale = (int64_t)scale;
    layout->width = (int64_t)ceil(size.x * scale);
    layout->height = (int64_t)ceil(size.y * scale);
    return CW_OK;
}

static cw_status size_voxels(const cw_box *box, double scale, picture_layout *layout,
                             cw_error *error) {
    const double run_per_rise = 1.75; /* close to the square root of 3 */
    double runs = (double)box->width + (double)box->height;
    double rises = runs + 2 * (double)box->depth;
    double rise = scale == 0
                      ? comfortable_scale(fmax(runs * run_per_rise, rises), MAX_CHOSEN_SCALE / 2.)
                      : ceil(scale / 2);
    double run = round(rise * run_per_rise);
    TRY(check_size(runs * run, rises * rise, error));
    layout->run = (int64_t)run;
    layout->rise = (int64_t)rise;
    layout->width = (int64_t)(runs * run);
    layout->height = (int64_t)(rises * rise);
    return CW_OK;
}

cw_status layout_plan(const cw_frame *frame, bool has_activity, const cw_style *given,
                      picture_layout *layout, cw_error *error) {
    cw_style style = default_style;
    TRY(sized_read(&style, given, error));
    if (style.scale < 0)
        return FAIL(error, CW_ERROR_ARGUMENT, "a picture's scale cannot be negative");
    const cw_box *box = &frame->box;
    if (box->width < 1 || box->height < 1 || (frame->dimensions == 3 && box->depth < 1))
        return FAIL(error, CW_ERROR_ARGUMENT, "the view is empty, so there is nothing to draw");

    *layout = (picture_layout){
        .sheared = frame->hexagonal && !style.upright,
        .lattice = style.upright ? CW_ANT_SQUARE : frame->lattice,
        .voxels = frame->dimensions == 3 && box->depth > 1,
        .in_rule_colours = frame->colours && style.palette == CW_PALETTE_AUTO,
    };
    TRY(choose_colouring(frame, has_activity, style.palette, &layout->colouring, error));
    TRY(scheme_read(style.colours, &layout->scheme, error));
    if (style.colours && style.palette == CW_PALETTE_ACTIVITY)
        return FAIL(error, CW_ERROR_ARGUMENT, "the activity palette has colours of its own");
    TRY((layout->voxels    ? size_voxels
         : layout->lattice ? size_tiling
                           : size_flat)(box, style.scale, layout, error));
    layout->grid = style.grid && frame->zoom == 0 && layout->scale >= LEAST_GRID_SCALE;
    if (style.counter) {
        layout->counter_dot = layout->width < 220 ? 1 : MAX(2, layout->width / 500);
        layout->counter_lines = round_up(COUNTER_DOTS * layout->counter_dot, 2);
        layout->height += layout->counter_lines;
    }
    return check_size((double)layout->width, (double)layout->height, error);
}

cw_status layout_check_picture(const cw_picture *picture, cw_error *error) {
    if (picture->width < 1 || picture->height < 1 || picture->colour_count < 1 ||
        picture->colour_count > (int)COUNT_OF(picture->colours))
        return FAIL(error, CW_ERROR_ARGUMENT, "a picture needs pixels, and 1 to 256 colours");
    return check_size((double)picture->width, (double)picture->height, error);
}
