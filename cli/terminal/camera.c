#include "terminal/camera.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "render/layout.h"
#include "render/tiling.h"

enum {
    MAX_SCALE = 16,
    MAX_ZOOM = 4096,
    MAX_VOXELS_ACROSS = 256,
};

static const double FARTHEST_SPOT = 0x1p52;

static cw_box pixels_of(const camera *camera) {
    return canvas_measure(camera->columns, camera->rows, camera->braille);
}

/* The spots that fit at a scale of 1. */
static cw_box room_of(const camera *camera) {
    const tiling_point pitch = tiling_pitch(camera->lattice);
    cw_box room = pixels_of(camera);
    room.width = (int64_t)ceil((double)room.width / pitch.x);
    room.height = (int64_t)ceil((double)room.height / pitch.y);
    return room;
}

static bool camera_shows_voxels(const camera *camera) {
    return camera->solid && !camera->sliced;
}

/* Half a cell's shift from row to row needs cells of two pixels, but for an ant's hexagons. */
static bool is_sheared(const camera *camera) {
    return camera->hexagonal && (camera->scale > 1 || camera->lattice);
}

static int64_t spot_of(int64_t cell, int zoom) {
    return cell >> MIN(zoom, 63);
}

static cw_box spots_of(const cw_box *cells, int zoom) {
    cw_box spots = {.x = spot_of(cells->x, zoom), spot_of(cells->y, zoom), spot_of(cells->z, zoom)};
    spots.width = spot_of(cells->x + (cells->width - 1), zoom) - spots.x + 1;
    spots.height = spot_of(cells->y + (cells->height - 1), zoom) - spots.y + 1;
    spots.depth = spot_of(cells->z + MAX(cells->depth - 1, 0), zoom) - spots.z + 1;
    return spots;
}

static void move_to(camera *camera, double x, double y) {
    camera->x = fmax(-FARTHEST_SPOT, fmin(x, FARTHEST_SPOT));
    camera->y = fmax(-FARTHEST_SPOT, fmin(y, FARTHEST_SPOT));
}

void camera_pan(camera *camera, int right, int down) {
    cw_box pixels = pixels_of(camera);
    int64_t across = right * MAX(1, pixels.width / 8 / camera->scale);
    int64_t along = down * MAX(1, pixels.height / 8 / camera->scale);
    move_to(camera, camera->x + (double)across, camera->y + (double)along);
}

void camera_set_scale(camera *camera, int scale, int zoom) {
    zoom = MIN(zoom, MAX_ZOOM);
    move_to(camera, ldexp(camera->x, camera->zoom - zoom), ldexp(camera->y, camera->zoom - zoom));
    camera->scale = MIN(scale, MAX_SCALE);
    camera->zoom = zoom;
}

void camera_zoom_in(camera *camera) {
    if (camera->zoom > 0)
        camera_set_scale(camera, camera->scale, camera->zoom - 1);
    else
        camera_set_scale(camera, camera->scale * 2, 0);
}

void camera_zoom_out(camera *camera) {
    if (camera->scale > 1)
        camera_set_scale(camera, camera->scale / 2, camera->zoom);
    else
        camera_set_scale(camera, 1, camera->zoom + 1);
}

static bool has_not_grown(int64_t side, int64_t first, double room) {
    return (double)side <= fmin(room, fmax(room / 4, 1.25 * (double)first + 8));
}

bool camera_catch_up(camera *camera, const cw_box *cells, const cw_box *first) {
    const cw_box pixels = room_of(camera);
    const double cells_a_pixel = ldexp(1.0 / camera->scale, camera->zoom);
    if (!has_not_grown(cells->width, first->width, (double)pixels.width * cells_a_pixel) ||
        !has_not_grown(cells->height, first->height, (double)pixels.height * cells_a_pixel))
        return false;
    move_to(camera, ldexp((double)cells->x + (double)cells->width / 2, -camera->zoom),
            ldexp((double)cells->y + (double)cells->height / 2, -camera->zoom));
    return true;
}

static void keep_middle(int64_t *start, int64_t *size, int64_t most) {
    *start += MAX(0, *size - most) / 2;
    *size = MIN(*size, most);
}

cw_view camera_view(const camera *camera, const simulation_facts *facts) {
    cw_view view;
    cw_view_init(&view, sizeof view);
    view.zoom = camera->zoom;
    view.census = true;
    view.activity = camera->palette == CW_PALETTE_ACTIVITY && camera->zoom == 0 && !camera->solid;
    cw_box *box = &view.box;
    if (camera_shows_voxels(camera)) {
        *box = spots_of(&facts->extent, camera->zoom);
        keep_middle(&box->x, &box->width, MAX_VOXELS_ACROSS / camera->scale);
        keep_middle(&box->y, &box->height, MAX_VOXELS_ACROSS / camera->scale);
        keep_middle(&box->z, &box->depth, MAX_VOXELS_ACROSS / camera->scale);
        return view;
    }
    cw_box pixels = room_of(camera);
    box->height = ceil_div(pixels.height, camera->scale);
    box->width = ceil_div(pixels.width, camera->scale) + (is_sheared(camera) ? box->height / 2 : 0);
    box->depth = 1;
    box->x = (int64_t)floor(camera->x) - box->width / 2;
    box->y = (int64_t)floor(camera->y) - box->height / 2;
    if (facts->is_line) /* the newest row must not be cut */
        box->height = MAX(pixels.height / camera->scale, 1);
    box->z = camera->solid ? spot_of(camera->layer, camera->zoom) : 0;
    return view;
}

bool camera_sees_all(const cw_frame *frame) {
    const cw_box *cells = &frame->census->bounds, *box = &frame->box;
    const int64_t reach = INT64_C(1) << 62;
    if (MAX(MAX(llabs(cells->x), llabs(cells->y)), MAX(cells->width, cells->height)) >= reach)
        return false;
    cw_box spots = spots_of(cells, frame->zoom);
    return cells->width == 0 ||
           (spots.x >= box->x && spots.x + spots.width <= box->x + box->width &&
            spots.y >= box->y && spots.y + spots.height <= box->y + box->height);
}

static cw_style style_of(const camera *camera, bool has_activity) {
    cw_style style;
    cw_style_init(&style, sizeof style);
    if (has_activity || camera->palette != CW_PALETTE_ACTIVITY)
        style.palette = camera->palette;
    style.scale = camera->scale;
    style.upright = !camera->lattice && !is_sheared(camera) && !camera_shows_voxels(camera);
    return style;
}

cw_status camera_draw(const camera *camera, const simulation_facts *facts, const cw_frame *frame,
                      canvas *canvas, cw_error *error) {
    cw_style style = style_of(camera, frame->changed != NULL);
    TRY(cw_frame_draw(frame, &style, &canvas->picture, error));
    cw_box pixels = pixels_of(camera);
    bool voxels = camera_shows_voxels(camera);
    canvas->braille = camera->braille;
    canvas->shaded = camera->zoom > 0 || voxels;
    canvas->world = pixels;
    canvas->left = style.upright ? 0 : (pixels.width - canvas->picture->width) / 2;
    canvas->top = style.upright ? 0 : (pixels.height - canvas->picture->height) / 2;
    if (voxels) {
        canvas->left -= (int64_t)camera->x * camera->scale;
        canvas->top -= (int64_t)camera->y * camera->scale;
    } else if (style.upright && facts->bounded) {
        cw_box spots = spots_of(&facts->extent, camera->zoom);
        canvas->world.x = (spots.x - frame->box.x) * camera->scale;
        canvas->world.width = spots.width * camera->scale;
        if (!facts->is_line) {
            canvas->world.y = (spots.y - frame->box.y) * camera->scale;
            canvas->world.height = spots.height * camera->scale;
        }
    }
    return CW_OK;
}

static cw_status fit_voxels(camera *camera, const simulation_facts *facts, cw_error *error) {
    cw_box pixels = pixels_of(camera);
    camera->x = camera->y = 0;
    camera->zoom = 0;
    camera->scale = MAX_SCALE;
    for (;;) {
        cw_view view = camera_view(camera, facts);
        cw_style style = style_of(camera, false);
        cw_box all = spots_of(&facts->extent, camera->zoom);
        picture_layout layout;
        TRY(layout_plan(&(cw_frame){.box = view.box, .zoom = view.zoom, .dimensions = 3}, false,
                        &style, &layout, error));
        bool is_whole = view.box.width == all.width && view.box.height == all.height &&
                        view.box.depth == all.depth;
        if (camera->zoom == MAX_ZOOM ||
            (is_whole && layout.width <= pixels.width && layout.height <= pixels.height) ||
            (camera->scale == 1 && MAX(all.width, MAX(all.height, all.depth)) <= 2))
            return CW_OK;
        if (camera->scale > 1)
            camera->scale--;
        else
            camera->zoom++;
    }
}

cw_status camera_fit(camera *camera, const simulation *simulation, const cw_box *cells,
                     cw_error *error) {
    simulation_facts facts;
    simulation->describe(simulation->self, &facts);
    if (camera_shows_voxels(camera))
        return fit_voxels(camera, &facts, error);

    cw_box pixels = room_of(camera);
    int64_t width = MAX(2, pixels.width), height = pixels.height;
    cw_view view;
    cw_view_init(&view, sizeof view);
    if (!cells && facts.bounded)
        cells = &facts.extent;
    if (cells) {
        view.box = spots_of(cells, 0);
        while (view.box.width > width || view.box.height > height)
            view.box = spots_of(cells, ++view.zoom);
    } else {
        TRY(simulation->fit_view(simulation->self, width, height, &view, error));
    }
    const cw_box *box = &view.box;
    int64_t across = box->width + (camera->hexagonal ? box->height / 2 : 0);
    int64_t room = MIN(width / across, height / box->height);
    /* A pattern on the plane is left room to grow. */
    camera->scale = cells && view.zoom == 0 ? (int)MAX(1, MIN(room, MAX_SCALE)) : 1;
    camera->zoom = view.zoom;
    int64_t middle_x = box->x + box->width / 2, middle_y = box->y + box->height / 2;
    move_to(camera, (double)middle_x, (double)middle_y);
    return CW_OK;
}
