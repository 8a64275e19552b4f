#include "record/framing.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/big.h"
#include "base/numbers.h"
#include "record/summary.h"
#include "render/files.h"

static const int64_t REACH = INT64_C(1) << 62;
static const double MAX_ARRAY_CELLS = 0x1p32;

enum {
    LEAST_MARGIN = 3,
    LEAST_CHOSEN_GRID_SCALE = 8,
    MAX_ASPECT = 3,
    /* In spots, before a space-time diagram zooms out. */
    MAX_DIAGRAM_WIDTH = 8192,
    MAX_DIAGRAM_ROWS = 16384,
    LEAST_SCROLLING_ROWS = 32,
};

static int64_t spot_of(int64_t cell, int zoom) {
    return cell >> MIN(zoom, 63);
}

static area zoomed_out(area area, int zoom) {
    for (int axis = 0; axis < 2; axis++) {
        area.first[axis] = spot_of(area.first[axis], zoom - area.zoom);
        area.last[axis] = spot_of(area.last[axis], zoom - area.zoom);
    }
    area.zoom = zoom;
    return area;
}

static area within_reach(area area) {
    while (MIN(area.first[0], area.first[1]) <= -REACH || MAX(area.last[0], area.last[1]) >= REACH)
        area = zoomed_out(area, area.zoom + 1);
    return area;
}

area area_of_box(const cw_box *box) {
    return within_reach(
        (area){{box->x, box->y}, {box->x + (box->width - 1), box->y + (box->height - 1)}, 0, true});
}

cw_box area_to_box(const area *area) {
    const int64_t far = REACH / 4;
    if (!area->is_set || area->zoom || MIN(area->first[0], area->first[1]) < -far ||
        MAX(area->last[0], area->last[1]) > far)
        return (cw_box){0};
    return (cw_box){area->first[0],
                    area->first[1],
                    0,
                    area->last[0] - area->first[0] + 1,
                    area->last[1] - area->first[1] + 1,
                    1};
}

/* `text` is "x, y, width, height", which become the `edges`: first x and y, and last x and y. */
static mp_err read_far_area(char *text, mp_int edges[4], area *area) {
    mp_err result = MP_OKAY;
    *area = (struct area){.is_set = true};
    for (int i = 0; i < 4 && result == MP_OKAY; i++) {
        result = mp_read_radix(&edges[i], strtok_r(text, ", ", &text), 10);
        if (i >= 2)
            result = result ?: mp_add(&edges[i - 2], &edges[i], &edges[i]) ?: mp_decr(&edges[i]);
        area->zoom = MAX(area->zoom, mp_count_bits(&edges[i]) - 62);
    }
    for (int i = 0; i < 4; i++) {
        result = result ?: mp_signed_rsh(&edges[i], area->zoom, &edges[i]);
        (i < 2 ? area->first : area->last)[i % 2] = mp_get_i64(&edges[i]);
    }
    *area = within_reach(*area);
    return result;
}

static cw_status area_of_stats(const cw_census *stats, area *area, cw_error *error) {
    const cw_box *box = &stats->bounds;
    if (MAX(MAX(llabs(box->x), llabs(box->y)), MAX(box->width, box->height)) < REACH) {
        *area = area_of_box(box);
        return CW_OK;
    }
    mp_int edges[4];
    TRY(big_check(mp_init_multi(edges, edges + 1, edges + 2, edges + 3, NULL), error));
    char *text = strdup(stats->bounds_text);
    mp_err result = text ? read_far_area(text, edges, area) : MP_MEM;
    free(text);
    mp_clear_multi(edges, edges + 1, edges + 2, edges + 3, NULL);
    return big_check(result, error);
}

cw_status area_add_bounds(area *all, const cw_census *stats, cw_error *error) {
    if (!stats->bounds_text)
        return CW_OK;
    area added;
    TRY(area_of_stats(stats, &added, error));
    added = zoomed_out(added, MAX(all->zoom, added.zoom));
    *all = all->is_set ? zoomed_out(*all, added.zoom) : added;
    for (int axis = 0; axis < 2; axis++) {
        all->first[axis] = MIN(all->first[axis], added.first[axis]);
        all->last[axis] = MAX(all->last[axis], added.last[axis]);
    }
    return CW_OK;
}

cw_status area_add_tracked(area *all, const cw_census *stats, const track *track,
                           uint64_t generations, cw_error *error) {
    cw_census moved = *stats;
    if (track_moves(track)) {
        moved.bounds.x -= (int64_t)track_offset(track, 0, generations, 1);
        moved.bounds.y -= (int64_t)track_offset(track, 1, generations, 1);
        /* Between two cells, the view has lost part of its first one. */
        const int64_t is_between[2] = {track->stops[1][0] != 0, track->stops[1][1] != 0};
        moved.bounds.x -= is_between[0];
        moved.bounds.y -= is_between[1];
        moved.bounds.width += is_between[0];
        moved.bounds.height += is_between[1];
    }
    return area_add_bounds(all, &moved, error);
}

cw_status display_check(const display_options *display, cw_world *world, cw_error *error) {
    const cw_world_info info = describe_world(world);
    if (display->palette == CW_PALETTE_ACTIVITY && info.dimensions != 2)
        return FAIL(error, CW_ERROR_UNSUPPORTED,
                    "--palette activity is for 2D worlds; use plain or states");
    if (display->framing == CW_FRAMING_FOLLOW && info.dimensions != 2)
        return FAIL(error, CW_ERROR_UNSUPPORTED, "only a pattern in a 2D world can be followed");
    if (display->loop && info.dimensions == 1)
        return FAIL(
            error, CW_ERROR_UNSUPPORTED,
            "a 1D world is drawn as its history, which makes no loop; give a count of generations");
    if (display->colours && display->palette == CW_PALETTE_ACTIVITY)
        return FAIL(error, CW_ERROR_ARGUMENT, "the activity palette has colours of its own");
    TRY(scheme_read(display->colours, &(scheme){0}, error));
    if (!display->has_slice)
        return CW_OK;
    if (info.dimensions != 3)
        return FAIL(error, CW_ERROR_ARGUMENT, "--slice needs a 3D world, but %s is %dD",
                    BRIEF(info.rule), info.dimensions);
    int64_t first = info.extent.z, last = first + info.extent.depth - 1;
    if (display->slice < first || display->slice > last)
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "--slice %" PRId64 " is outside the world, whose layers are %" PRId64
                    " to %" PRId64,
                    display->slice, first, last);
    return CW_OK;
}

/* The spots that show the area. Its width is 0 if they lie past 2^62. */
static cw_box cover(const cw_world_info *world, area area, const display_options *display,
                    int zoom) {
    if (zoom < area.zoom)
        return (cw_box){0};
    area = zoomed_out(area, zoom);
    cw_box spots = {area.first[0],
                    area.first[1],
                    0,
                    area.last[0] - area.first[0] + 1,
                    area.last[1] - area.first[1] + 1,
                    1};
    if (world->dimensions == 1) {
        spots.y = 0;
        spots.height = 1;
    }
    if (world->dimensions == 3) {
        int64_t first = display->has_slice ? display->slice : world->extent.z;
        int64_t last = display->has_slice ? first : first + world->extent.depth - 1;
        spots.z = spot_of(first, zoom);
        spots.depth = spot_of(last, zoom) - spots.z + 1;
    }
    return spots;
}

/* A PNG holds the whole run of a 1D world, and the pictures of an animation scroll through it. */
static spacetime plan_diagram(const frame_file *file) {
    const uint64_t last = MIN(file->frame_count - 1, (uint64_t)REACH);
    const int time_zoom = file->format == FRAMES_DIAGRAM ? MIN(file->view.zoom, 63) : 0;
    const int64_t rows = (int64_t)(last >> time_zoom) + 1;
    const int64_t shown = MAX(LEAST_SCROLLING_ROWS, file->view.box.width / 2);
    return (spacetime){file->format == FRAMES_DIAGRAM ? rows : MIN(rows, shown), time_zoom,
                       .added = 0};
}

static bool fits_picture(const frame_file *file) {
    const cw_box *spots = &file->view.box;
    if (file->format == FRAMES_DIAGRAM)
        return spots->width && spots->width <= MAX_DIAGRAM_WIDTH &&
               plan_diagram(file).rows <= MAX_DIAGRAM_ROWS;
    int64_t longest = MAX(MAX(spots->width, spots->height), spots->depth);
    return spots->width &&
           longest <= (spots->depth > 1 ? CW_PICTURE_SPOTS_3D : CW_PICTURE_SPOTS_2D);
}

static cw_status check_array(const cw_box *cells, cw_error *error) {
    if (cells->width &&
        (double)cells->width * (double)cells->height * (double)cells->depth <= MAX_ARRAY_CELLS)
        return CW_OK;
    return FAIL(error, CW_ERROR_MEMORY,
                "a frame of an array has at most 2^32 cells, within 2^62 of the origin; choose "
                "them with --view");
}

static cw_status measure(cw_world *world, const frame_file *file, picture_layout *layout,
                         cw_error *error) {
    cw_view drawn = file->view, *view = &drawn;
    drawn.box.height = file->diagram.rows ?: drawn.box.height;
    if (world)
        return cw_world_measure_picture(world, view, &file->style, &layout->width, &layout->height,
                                        error);
    const cw_frame flat = {
        .box = view->box, .zoom = view->zoom, .dimensions = 2, .lattice = file->lattice};
    return layout_plan(&flat, view->activity, &file->style, layout, error);
}

/* The nearest scale, if one is near, at which a ship's view moves by whole pixels in each frame. */
static int steady_scale(const frame_file *file, int scale) {
    const track *track = &file->track;
    const int step = 2 - scale % 2; /* an even scale may have been chosen for a reason */
    const __int128 unit = (__int128)track->stride * TRACK_PARTS;
    for (int away = 0; track->count == 2 && away <= scale / 3; away += step)
        for (int tried = scale - away; tried <= scale + away; tried += MAX(2 * away, 1)) {
            const __int128 pixels = (__int128)tried * file->every;
            if (track->stops[1][0] * pixels % unit == 0 && track->stops[1][1] * pixels % unit == 0)
                return tried;
        }
    return scale;
}

static cw_status settle_scale(cw_world *world, frame_file *file, cw_error *error) {
    const cw_box *box = &file->view.box;
    picture_layout layout;
    TRY(measure(world, file, &layout, error));
    if (box->depth > 1 || file->display->scale)
        return CW_OK;
    int scale = (int)(world ? layout.height / (file->diagram.rows ?: box->height) : layout.scale);
    /* A video's pixels share a colour in pairs, so an even scale keeps the cells sharp. */
    if (file->format == FRAMES_VIDEO && MAX(layout.width, layout.height) <= CW_PICTURE_SPOTS_2D / 2)
        scale = (int)round_up(scale, 2);
    file->style.scale = steady_scale(file, scale);
    return CW_OK;
}

static cw_status choose_style(cw_world *world, frame_file *file, cw_error *error) {
    const display_options *display = file->display;
    const cw_box *box = &file->view.box;
    if (!box->width)
        return FAIL(error, CW_ERROR_MEMORY,
                    "the pattern is too large or too far away for this --scale; leave it out");
    file->view.activity = display->palette == CW_PALETTE_ACTIVITY && file->view.zoom == 0;
    cw_style_init(&file->style, sizeof file->style);
    file->style.palette = display->palette;
    file->style.scale = display->scale;
    file->style.colours = display->colours;
    TRY(settle_scale(world, file, error));
    file->style.counter = display->counter;
    file->style.grid =
        display->grid == CW_GRID_ON || (display->grid == CW_GRID_AUTO && file->is_composed &&
                                        file->style.scale >= LEAST_CHOSEN_GRID_SCALE);
    picture_layout layout = {.voxels = box->depth > 1};
    TRY(measure(world, file, &layout, error));
    if (file->format != FRAMES_VIDEO) {
        file->memory = file->format == FRAMES_GIF ? gif_memory(&layout) : png_memory(&layout);
        return CW_OK;
    }
    file->memory = video_memory((double)(layout.width * layout.height), file->frame_count);
    if (MAX(layout.width, layout.height) <= VIDEO_MAX_SIDE)
        return CW_OK;
    return FAIL(
        error, CW_ERROR_MEMORY,
        "a picture of %" PRId64 "x%" PRId64
        " pixels is too large for .mp4, which takes %d a side; use a smaller --scale or --view",
        layout.width, layout.height, VIDEO_MAX_SIDE);
}

static cw_status name_file(const frame_file *file, cw_status status, cw_error *error) {
    if (status != CW_OK)
        error_prefix(error, "cannot write %s: ", file->path);
    return status;
}

/* An array has no position, so it keeps all of the bounded side of a tube or a strip. */
static area between_edges(area area, const cw_box *extent) {
    const int64_t first[2] = {extent->x, extent->y}, length[2] = {extent->width, extent->height};
    for (int axis = 0; axis < 2; axis++)
        if (length[axis]) {
            area.first[axis] = first[axis];
            area.last[axis] = first[axis] + length[axis] - 1;
        }
    return area;
}

/* A margin that is not given also widens a thin strip. */
static area with_margin(area area, const frame_file *file, bool is_bounded) {
    const display_options *display = file->display;
    const cw_box box = area_to_box(&area);
    const bool is_chosen = !display->has_margin && file->is_composed && !display->view.width &&
                           (!is_bounded || display->framing == CW_FRAMING_FOLLOW) && box.width;
    const int64_t longest = MAX(box.width, box.height);
    const int64_t margin =
        is_chosen ? MAX(LEAST_MARGIN, longest / 32) : spot_of(display->margin, area.zoom);
    for (int axis = 0; axis < 2; axis++) {
        const int64_t lacking =
            (longest + 2 * margin) / MAX_ASPECT - (axis ? box.height : box.width);
        const int64_t added = is_chosen ? MAX(margin, lacking / 2) : margin;
        area.first[axis] -= added;
        area.last[axis] += added;
    }
    return within_reach(area);
}

cw_status framing_choose(cw_world *world, area area, frame_file *file, cw_error *error) {
    const cw_world_info info = world ? describe_world(world) : (cw_world_info){0};
    const bool draws = file->format >= FRAMES_GIF;
    if (!draws && !file->display->view.width)
        area = between_edges(area, &info.extent);
    if (file->is_composed || file->display->margin)
        area = with_margin(area, file, info.bounded);
    cw_view *view = &file->view;
    cw_view_init(view, sizeof *view);
    view->zoom = draws ? file->display->zoom : 0;
    view->box = cover(&info, area, file->display, view->zoom);
    while (draws && !file->display->scale && !fits_picture(file))
        view->box = cover(&info, area, file->display, ++view->zoom);
    if (view->zoom && view->box.width && track_moves(&file->track)) {
        view->box.width++; /* it moves by whole spots, so it lags by up to one */
        view->box.height++;
    }
    if (draws && info.dimensions == 1 && file->format != FRAMES_ONE_PNG)
        file->diagram = plan_diagram(file);
    TRY(name_file(file, draws ? choose_style(world, file, error) : check_array(&view->box, error),
                  error));
    if (file->diagram.rows)
        file->memory += (double)file->diagram.rows *
                        (double)spacetime_row_bytes(view->box.width, view->zoom, info.states);
    return CW_OK;
}

bool framing_is_fixed(cw_world *world, const display_options *display) {
    return display->view.width || describe_world(world).bounded;
}

cw_status framing_show_all(cw_world *world, frame_file *file, cw_error *error) {
    if (framing_is_fixed(world, file->display)) {
        const cw_box box =
            file->display->view.width ? file->display->view : describe_world(world).extent;
        return framing_choose(world, area_of_box(&box), file, error);
    }
    area area = {0};
    cw_census stats;
    cw_census_init(&stats, sizeof stats);
    TRY(cw_world_take_census(world, &stats, error));
    TRY(area_add_bounds(&area, &stats, error));
    return framing_choose(world, area, file, error);
}

cw_status framing_reserve(cw_world *world, const frame_file *file, cw_error *error) {
    return name_file(
        file, cw_world_reserve_frame(world, &file->view, (uint64_t)file->memory, error), error);
}

cw_status framing_release(cw_world *world, cw_error *error) {
    cw_view nothing;
    cw_view_init(&nothing, sizeof nothing);
    return cw_world_reserve_frame(world, &nothing, 0, error);
}
