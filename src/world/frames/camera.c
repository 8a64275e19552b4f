#include "world/frames/camera.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/bits.h"
#include "base/error.h"
#include "base/sized.h"
#include "world/settings.h"

static const double MAX_FRAME_BYTES = 0x1p32;

void cw_view_init(cw_view *view, size_t struct_size) {
    sized_init(view, struct_size, &(cw_view){0}, sizeof *view);
}

void cw_frame_unpack(const cw_frame *frame, uint8_t *states) {
    const int64_t rows = frame->cells ? frame->box.height * frame->box.depth : 0;
    const uint64_t *digits = frame->cells;
    const cw_box *live = &frame->live_background;
    const int64_t left = MAX(live->x, frame->box.x);
    const int64_t right = MIN(live->x + live->width, frame->box.x + frame->box.width);
    for (int64_t row = 0; row < rows; row++, states += frame->box.width) {
        for (int plane = 0; plane < frame->planes; plane++, digits += frame->row_words)
            for (int64_t x = 0; x < frame->box.width; x++)
                states[x] = (uint8_t)((plane ? states[x] : 0) | bits_test(digits, x) << plane);
        const int64_t y = frame->box.y + row;
        if (left < right && y >= live->y && y < live->y + live->height)
            invert_states(states + (left - frame->box.x), right - left);
    }
}

static cw_status check_view(const cw_view *view, const rule *rule, cw_error *error) {
    const cw_box *box = &view->box;
    int64_t spots;
    if (view->zoom < 0 || view->zoom > MAX_ZOOM)
        return FAIL(error, CW_ERROR_ARGUMENT, "the zoom is from 0 to %d, not %d", MAX_ZOOM,
                    view->zoom);
    TRY(world_count_box_cells(box, &spots, error));
    if (MAX(MAX(box->x + box->width, box->y + box->height), box->z + box->depth) > VIEW_REACH)
        return FAIL(error, CW_ERROR_ARGUMENT, "the view reaches past 2^62 spots from the origin");
    if (spots && rule->dimensions < 3 && (box->z || box->depth != 1))
        return FAIL(error, CW_ERROR_ARGUMENT, "a view of a flat world has z = 0 and a depth of 1");
    const double row_bytes = view->zoom ? (double)box->width * sizeof(float)
                                        : (double)ceil_div(box->width, 64) * 8 * rule_planes(rule);
    if (row_bytes * (double)box->height * (double)box->depth > MAX_FRAME_BYTES)
        return FAIL(error, CW_ERROR_MEMORY,
                    "a frame of %" PRId64 " spots is too large: it may take 4 GiB; show less, or "
                    "zoom out",
                    spots);
    return CW_OK;
}

static size_t capture_bytes(const camera *camera) {
    return camera->has_spots ? window_bytes(&camera->window, camera->frame.planes) : 8;
}

static void measure(camera *camera, const engine_setup *setup) {
    const cw_frame *frame = &camera->frame;
    camera->bytes = capture_bytes(camera);
    if (camera->has_activity) {
        const size_t plane = frame->row_words * (size_t)frame->box.height;
        const size_t words = plane * (size_t)(frame->planes + 2) + 3 * (frame->row_words + 1);
        camera->bytes = 2 * camera->bytes + words * sizeof(uint64_t);
    }
    /* The plane's engines add up a spot in a double. */
    const bool adds_up = frame->zoom && setup->topology.kind == TOPOLOGY_UNBOUNDED;
    camera->peak_bytes = (double)camera->bytes * (adds_up ? 3 : 1);
}

cw_status camera_load(camera *camera, cw_error *error) {
    if (camera->bytes > camera->capacity || camera->capacity - camera->bytes > camera->bytes / 64) {
        camera_free(camera);
        if (!(camera->memory = malloc(camera->bytes)))
            return FAIL_MEMORY(error);
        camera->capacity = camera->bytes;
    }
    cw_frame *frame = &camera->frame;
    if (!camera->has_activity) {
        camera->capture = camera->capture_before = camera->memory;
        frame->cells = frame->zoom ? NULL : camera->capture;
        frame->densities = frame->zoom ? camera->capture : NULL;
        return CW_OK;
    }
    const size_t capture = capture_bytes(camera),
                 plane = frame->row_words * (size_t)frame->box.height;
    camera->capture = camera->memory;
    camera->capture_before = camera->memory + capture;
    frame->cells = camera->cells = (uint64_t *)(camera->memory + 2 * capture);
    frame->changed = camera->changed = camera->cells + plane * (size_t)frame->planes;
    frame->crowded = camera->crowded = camera->changed + plane;
    camera->ones = camera->crowded + plane;
    return CW_OK;
}

static cw_box part_in_world(const topology *topology, const cw_box *box) {
    const cw_box extent = topology_extent_round(topology, box);
    const int64_t left = MAX(box->x, extent.x), top = MAX(box->y, extent.y);
    const int64_t width = MIN(box->x + box->width, extent.x + extent.width) - left;
    const int64_t height = MIN(box->y + box->height, extent.y + extent.height) - top;
    return width > 0 && height > 0 ? (cw_box){left - box->x, top - box->y, 0, width, height, 1}
                                   : (cw_box){0};
}

cw_status camera_plan(camera *camera, const engine_setup *setup, const cw_view *given,
                      cw_error *error) {
    const rule *rule = setup->rule;
    cw_view view = {.struct_size = sizeof view};
    TRY(sized_read(&view, given, error) ?: check_view(&view, rule, error));
    const cw_box *box = &view.box;
    camera->has_spots = box->width && box->height;
    camera->has_activity =
        view.activity && camera->has_spots && !view.zoom && rule->dimensions == 2;
    camera->neighbourhood = rule->neighbourhood;
    camera->in_world = part_in_world(&setup->topology, box);
    const cw_box *part = &camera->in_world;
    for (uint64_t parity = 0; parity < 2; parity++)
        camera->live_backgrounds[parity] =
            part->width && !view.zoom && rule_background(rule, parity)
                ? (cw_box){box->x + part->x, box->y + part->y, 0, part->width, part->height, 1}
                : (cw_box){0};
    camera->census = (cw_census){.struct_size = sizeof camera->census};
    camera->frame = (cw_frame){
        .box = *box,
        .zoom = view.zoom,
        .states = rule->states,
        .dimensions = rule->dimensions,
        .hexagonal = rule->neighbourhood == NEIGHBOURS_HEXAGONAL,
        .planes = rule_planes(rule),
        .row_words = (size_t)ceil_div(box->width, 64),
        .census = view.census ? &camera->census : NULL,
        .colours = rule->colours,
    };
    if (camera->has_activity)
        camera->window =
            (window){.box = {box->x - 1, box->y - 1, 0, box->width + 2, box->height + 2, 1},
                     .across_seams = true};
    else
        camera->window = camera->has_spots ? (window){.box = *box, .zoom = view.zoom} : (window){0};
    measure(camera, setup);
    return CW_OK;
}

cw_status camera_aim(camera *camera, const engine_setup *setup, const cw_view *view,
                     cw_error *error) {
    return camera_plan(camera, setup, view, error) ?: camera_load(camera, error);
}

void camera_free(camera *camera) {
    free(camera->memory);
    camera->memory = NULL;
    camera->capacity = 0;
}
