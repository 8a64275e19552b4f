#include "terminal/player.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/error.h"
#include "base/progress.h"
#include "terminal/pacer.h"

enum {
    MAX_EXACT_DIGITS = 15,
};

struct player {
    pthread_t thread;
    channel *channel;
    atomic_bool quitting;

    const simulation *simulation; /* the rest is the thread's own */
    const viewer_settings *settings;
    player_state state;
    canvas canvas;
    pacer pacer;
    double speed_before_full;
    int states;
    bool drawn, stale; /* there is a canvas to post; the canvas no longer shows the camera's view */
    bool aimed_by_hand;
    bool all_in_sight;           /* in the last frame */
    cw_box bounds, first_bounds; /* of what lives in that frame, and in the first */
    bool may_cut_short;          /* the call under way, for a request or at `give_up_time` */
    double give_up_time;
    viewer_totals totals;
    cw_status status;
    cw_error error;
};

#define NOTIFY(player, ...)                                                                        \
    (error_set(&(player)->state.notice, __VA_ARGS__), (void)(player)->state.notice_count++)

static bool go_on(void *user) {
    const player *player = user;
    if (player->quitting)
        return false;
    return !player->may_cut_short ||
           (!channel_has_requests(player->channel) && clock_seconds() < player->give_up_time);
}

static void abridge(const char *digits, char *to) {
    size_t count = strlen(digits);
    if (count <= MAX_EXACT_DIGITS)
        memcpy(to, digits, count + 1);
    else
        snprintf(to, NUMBER_SIZE, "%c.%.3se%d", digits[0], digits + 1, (int)count - 1);
}

static void describe(player *player) {
    player->simulation->describe(player->simulation->self, &player->state.facts);
}

static cw_status step_and_draw(player *player, double generations, cw_error *error) {
    player_state *state = &player->state;
    cw_view view = camera_view(&state->camera, &state->facts);
    const cw_frame *frame;
    cw_status status = player->simulation->step_to_frame(player->simulation->self, generations,
                                                         &view, &frame, error);
    if (status == CW_OK) {
        abridge(frame->generation_text, state->generation);
        abridge(frame->census->population_text, state->population);
        player->all_in_sight = camera_sees_all(frame);
        player->bounds = frame->census->bounds;
        if (!player->first_bounds.width)
            player->first_bounds = player->bounds;
        status = camera_draw(&state->camera, &state->facts, frame, &player->canvas, error);
    }
    player->drawn = status == CW_OK;
    player->stale = status != CW_OK;
    describe(player);
    return status;
}

/* The camera moves only when it must, or an oscillator would shake it. */
static cw_status follow(player *player, cw_error *error) {
    camera fitted = player->state.camera, *now = &player->state.camera;
    if (player->state.facts.bounded)
        return CW_OK;
    if (!player->state.following) {
        if (!player->all_in_sight && !player->aimed_by_hand &&
            !player->settings->display.view.width)
            player->stale |= camera_catch_up(now, &player->bounds, &player->first_bounds);
        return CW_OK;
    }
    TRY(camera_fit(&fitted, player->simulation, NULL, error));
    if (!player->all_in_sight || fitted.zoom < now->zoom - 1) {
        *now = fitted;
        player->stale = true;
    }
    return CW_OK;
}

static cw_status fit_as_at_first(player *player, cw_error *error) {
    const display_options *display = &player->settings->display;
    player->stale = true;
    if (player->aimed_by_hand)
        return CW_OK;
    TRY(camera_fit(&player->state.camera, player->simulation,
                   display->view.width ? &display->view : NULL, error));
    if (display->scale)
        camera_set_scale(&player->state.camera, display->scale, display->zoom);
    return CW_OK;
}

static void set_paused(player *player, bool paused) {
    player->state.paused = paused;
    pacer_restart(&player->pacer, clock_seconds());
}

static void stop_if_arrived(player *player) {
    if (!player->state.facts.arrived)
        return;
    set_paused(player, true);
    player->state.ended |= player->settings->exit_on_arrival;
}

static cw_status step_once(player *player, cw_error *error) {
    set_paused(player, true);
    TRY(step_and_draw(player, 1, error));
    stop_if_arrived(player);
    return follow(player, error);
}

static cw_status step_paced(player *player, cw_error *error) {
    simulation_facts before = player->state.facts, *after = &player->state.facts;
    pacer_step step = {.start = clock_seconds()};
    step.planned = pacer_plan(&player->pacer, step.start);
    player->give_up_time = step.planned > 1 ? step.start + pacer_timeout(&player->pacer) : INFINITY;
    player->may_cut_short = true;
    cw_status status = step_and_draw(player, step.planned, error);
    player->may_cut_short = false;
    bool is_cut_short = status == CW_CANCELLED;
    if (status != CW_OK && !is_cut_short)
        return status;
    if (!is_cut_short)
        TRY(follow(player, error));
    if (player->stale && !channel_has_requests(player->channel))
        TRY(step_and_draw(player, 0, error));
    step.end = clock_seconds();
    step.taken = is_cut_short || after->arrived ? after->stepped - before.stepped : step.planned;
    step.step_seconds = after->step_seconds - before.step_seconds;
    step.leaps = after->leaps;
    step.too_large = is_cut_short && step.end >= player->give_up_time;
    pacer_learn(&player->pacer, &step);
    player->totals.frames += player->drawn;
    stop_if_arrived(player);
    return CW_OK;
}

static void change_speed(player *player, request_kind kind) {
    pacer *pacer = &player->pacer;
    if (!isinf(pacer->speed))
        player->speed_before_full = pacer->speed;
    if (kind == REQUEST_FASTER)
        pacer_faster(pacer, player->state.facts.leaps);
    else if (kind == REQUEST_SLOWER)
        pacer_slower(pacer);
    else
        pacer->speed = isinf(pacer->speed) ? player->speed_before_full : INFINITY;
    pacer_restart(pacer, clock_seconds());
}

static cw_status reseed(player *player, cw_error *error) {
    char notice[64];
    TRY(player->simulation->reseed(player->simulation->self, notice, sizeof notice, error));
    NOTIFY(player, "%s", notice);
    describe(player);
    player->totals = (viewer_totals){0};
    player->first_bounds = (cw_box){0};
    player->pacer.stride = 1;
    set_paused(player, player->state.paused);
    return fit_as_at_first(player, error);
}

static void change_palette(player *player) {
    static const char *const names[] = {[CW_PALETTE_PLAIN] = "plain",
                                        [CW_PALETTE_STATES] = "states",
                                        [CW_PALETTE_ACTIVITY] = "activity"};
    camera *camera = &player->state.camera;
    if (camera->palette == CW_PALETTE_AUTO)
        camera->palette = player->states > 2 ? CW_PALETTE_STATES : CW_PALETTE_PLAIN;
    camera->palette =
        camera->palette % (camera->solid ? CW_PALETTE_STATES : CW_PALETTE_ACTIVITY) + 1;
    NOTIFY(player, "palette: %s%s", names[camera->palette],
           camera->zoom > 0 ? " (zoom in to see it)" : "");
}

static cw_status change_3d_view(player *player, const request *request, cw_error *error) {
    camera *camera = &player->state.camera;
    const cw_box *extent = &player->state.facts.extent;
    if (!camera->solid)
        return FAIL(error, CW_ERROR_ARGUMENT, "only a 3D world has layers and voxels");
    if (request->kind == REQUEST_LAYER && camera->sliced) {
        int64_t layer = camera->layer + request->x * (INT64_C(1) << MIN(camera->zoom, 32));
        camera->layer = MAX(extent->z, MIN(layer, extent->z + extent->depth - 1));
        return CW_OK;
    }
    camera->sliced = !camera->sliced;
    player->aimed_by_hand = false;
    return fit_as_at_first(player, error);
}

static cw_status change_view(player *player, const request *request, cw_error *error) {
    player_state *state = &player->state;
    camera *camera = &state->camera;
    player->stale = true;
    switch (request->kind) {
    case REQUEST_FIT:
    case REQUEST_FOLLOW:
        state->following ^= request->kind == REQUEST_FOLLOW;
        player->aimed_by_hand =
            player->settings->display.view.width || player->settings->display.scale;
        return camera_fit(camera, player->simulation, NULL, error);
    case REQUEST_PALETTE:
        change_palette(player);
        return CW_OK;
    case REQUEST_BRAILLE:
        camera->braille = !camera->braille;
        return fit_as_at_first(player, error);
    case REQUEST_RESIZE:
        camera->columns = request->x;
        camera->rows = request->y;
        return fit_as_at_first(player, error);
    case REQUEST_VOXELS:
    case REQUEST_LAYER:
        return change_3d_view(player, request, error);
    case REQUEST_ZOOM_IN:
        camera_zoom_in(camera);
        break;
    case REQUEST_ZOOM_OUT:
        camera_zoom_out(camera);
        break;
    default:
        camera_pan(camera, request->x, request->y);
    }
    player->aimed_by_hand = true;
    state->following = false;
    return CW_OK;
}

static cw_status handle_request(player *player, const request *request, cw_error *error) {
    switch (request->kind) {
    case REQUEST_QUIT:
        player->state.ended = true;
        return CW_OK;
    case REQUEST_PAUSE:
    case REQUEST_PAUSE_OR_RUN:
        set_paused(player, request->kind == REQUEST_PAUSE || !player->state.paused);
        return CW_OK;
    case REQUEST_STEP:
        return step_once(player, error);
    case REQUEST_FASTER:
    case REQUEST_SLOWER:
    case REQUEST_FULL_SPEED:
        change_speed(player, request->kind);
        return CW_OK;
    case REQUEST_RESEED:
        return reseed(player, error);
    case REQUEST_SAVE:
        TRY(player->simulation->save(player->simulation->self, request->path, error));
        NOTIFY(player, "saved %s", request->path);
        return CW_OK;
    default:
        return change_view(player, request, error);
    }
}

static void post(player *player) {
    player->state.speed = player->pacer.speed;
    player->state.rate = player->pacer.rate;
    channel_post(player->channel, &player->state, player->drawn ? &player->canvas : NULL);
    player->drawn = false;
}

static cw_status show_first_frame(player *player, cw_error *error) {
    camera *camera = &player->state.camera;
    const cw_frame *frame;
    cw_view nothing;
    cw_view_init(&nothing, sizeof nothing);
    TRY(player->simulation->step_to_frame(player->simulation->self, 0, &nothing, &frame, error));
    player->states = frame->states;
    camera->lattice = frame->lattice;
    camera->hexagonal = frame->hexagonal || frame->lattice == CW_ANT_HEX;
    camera->solid = frame->dimensions == 3;
    describe(player);
    TRY(fit_as_at_first(player, error));
    TRY(step_and_draw(player, 0, error));
    set_paused(player, player->settings->paused);
    stop_if_arrived(player);
    return CW_OK;
}

/* A failure leaves the world whole, so the user gets the chance to save it, unless the device is
 * lost or the run is meant to end by itself. */
static cw_status take_turn(player *player, cw_error *error) {
    request request;
    double start = clock_seconds();
    bool was_running = !player->state.paused;
    bool is_requested = channel_wait_for_request(
        player->channel, was_running ? player->pacer.due : INFINITY, &request);
    cw_status status =
        is_requested ? handle_request(player, &request, error) : step_paced(player, error);
    if (was_running && !(is_requested && request.kind == REQUEST_RESEED))
        player->totals.seconds += clock_seconds() - start;
    if (status == CW_OK && player->stale && !channel_has_requests(player->channel) &&
        !player->state.ended)
        status = step_and_draw(player, 0, error);
    if (status == CW_OK || status == CW_CANCELLED || status == CW_ERROR_DEVICE ||
        (!is_requested && player->settings->exit_on_arrival))
        return status;
    NOTIFY(player, "%s", error->message);
    player->state.paused |= !is_requested;
    return CW_OK;
}

static void *play(void *user) {
    player *player = user;
    progress_bar *bar = player->simulation->bar;
    bar->go_on = go_on;
    bar->user = player;
    player->status = show_first_frame(player, &player->error);
    while (player->status == CW_OK && !player->state.ended && !player->quitting) {
        if (!player->stale || !channel_has_requests(player->channel))
            post(player);
        player->status = take_turn(player, &player->error);
    }
    bar->go_on = NULL;
    player->state.ended = true;
    post(player);
    return NULL;
}

player *player_start(const simulation *simulation, const viewer_settings *settings,
                     channel *channel, int columns, int rows) {
    player *player = calloc(1, sizeof *player);
    if (!player)
        return NULL;
    player->channel = channel;
    player->simulation = simulation;
    player->settings = settings;
    player->state.following = settings->follow;
    player->state.camera = (camera){.columns = columns,
                                    .rows = rows,
                                    .braille = settings->braille,
                                    .palette = settings->display.palette,
                                    .sliced = settings->display.has_slice,
                                    .layer = settings->display.slice};
    player->pacer = (pacer){.fps = settings->display.fps, .speed = settings->speed};
    player->speed_before_full = VIEWER_USUAL_SPEED;
    int failure = pthread_create(&player->thread, NULL, play, player);
    if (!failure)
        return player;
    free(player);
    errno = failure;
    return NULL;
}

cw_status player_finish(player *player, viewer_totals *totals, cw_error *error) {
    player->quitting = true;
    channel_send(player->channel, &(request){.kind = REQUEST_QUIT});
    pthread_join(player->thread, NULL);
    cw_status status = player->status == CW_CANCELLED ? CW_OK : player->status;
    if (status != CW_OK)
        *error = player->error;
    *totals = player->totals;
    cw_picture_free(player->canvas.picture);
    free(player);
    return status;
}
