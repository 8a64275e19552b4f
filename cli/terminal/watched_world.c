#include "terminal/watched_world.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/big.h"
#include "base/counts.h"
#include "base/file.h"
#include "base/numbers.h"
#include "record/summary.h"
#include "signals.h"

static cw_status read_generation(const watched_world *watched, mp_int *to, cw_error *error) {
    return big_check(mp_read_radix(to, describe_world(watched->world).generation_text, 10), error);
}

/* The old world goes only once the new one stands. */
static cw_status replace_world(watched_world *watched, const world_start *start, cw_error *error) {
    cw_world *world, *past = NULL;
    TRY(start_make_world(start, &world, error));
    cw_status status = start_fill_world(start, world, error);
    if (status == CW_OK && describe_world(world).dimensions == 1)
        status = cw_world_clone(world, &past, error);
    cw_world_free(status == CW_OK ? watched->world : world);
    if (status != CW_OK)
        return status;
    cw_world_free(watched->past);
    watched->past = past;
    watched->world = world;
    watched->arrived = watched->passed_goal = false;
    mp_zero(&watched->stepped);
    return read_generation(watched, &watched->first_generation, error);
}

cw_status watched_world_open(watched_world *watched, const world_start *start, const char *goal,
                             cw_error *error) {
    *watched = (watched_world){.start = *start, .has_goal = *goal};
    watched->start.world.progress = progress_bar_update;
    watched->start.world.progress_user = &watched->bar;
    progress_bar_init(&watched->bar);
    TRY(big_check(mp_init_multi(&watched->stepped, &watched->first_generation, &watched->goal,
                                &watched->count, NULL)
                      ?: mp_read_radix(&watched->goal, *goal ? goal : "0", 10),
                  error));
    cw_status status = replace_world(watched, &watched->start, error);
    progress_bar_clear(&watched->bar);
    return status;
}

void watched_world_close(watched_world *watched) {
    cw_world_free(watched->world);
    cw_world_free(watched->past);
    spacetime_free(&watched->history);
    mp_clear_multi(&watched->stepped, &watched->first_generation, &watched->goal, &watched->count,
                   NULL);
}

static cw_status step_count(watched_world *watched, const mp_int *count, const cw_view *view,
                            const cw_frame **frame, cw_error *error) {
    if (mp_count_bits(count) <= 64)
        return cw_world_step_to_frame(watched->world, mp_get_mag_u64(count), view, frame, error);
    char digits[COUNT_MAX_DIGITS + 1];
    TRY(big_check(mp_to_radix(count, digits, sizeof digits, NULL, 10), error));
    TRY(cw_world_step_text(watched->world, digits, error));
    return cw_world_step_to_frame(watched->world, 0, view, frame, error);
}

static cw_status step_to_frame(void *self, double generations, const cw_view *view,
                               const cw_frame **frame, cw_error *error) {
    watched_world *watched = self;
    mp_int *count = &watched->count, *goal = &watched->goal;
    TRY(big_check(mp_set_double(count, generations), error));
    watched->passed_goal |= watched->arrived && !mp_iszero(count);
    bool has_goal = watched->has_goal && !watched->passed_goal;
    if (has_goal) {
        TRY(big_check(mp_add(count, &watched->stepped, count), error));
        TRY(big_check(mp_sub(mp_cmp(count, goal) == MP_GT ? goal : count, &watched->stepped, count),
                      error));
    }
    cw_status status = step_count(watched, count, view, frame, error);
    /* Any call on the world would end the frame's life. */
    TRY(status == CW_OK ? big_check(mp_read_radix(count, (*frame)->generation_text, 10), error)
                        : read_generation(watched, count, error));
    TRY(big_check(mp_sub(count, &watched->first_generation, &watched->stepped), error));
    watched->arrived = has_goal && mp_cmp(&watched->stepped, goal) == MP_EQ;
    return status;
}

/* Steps the past again, so that the history is whole wherever the view has moved to. */
static cw_status draw_history(watched_world *watched, const cw_view *line, const char *now,
                              cw_error *error) {
    mp_int *lag = &watched->count, then;
    TRY(big_check(mp_init(&then), error));
    const mp_err result = mp_read_radix(&then, describe_world(watched->past).generation_text, 10)
                              ?: mp_read_radix(lag, now, 10) ?: mp_sub(lag, &then, lag);
    mp_clear(&then);
    TRY(big_check(result, error));
    const uint64_t shown = MIN(big_capped(lag), (uint64_t)watched->history.rows - 1);
    TRY(cw_world_step(watched->past, big_capped(lag) - shown, error));
    cw_world *replay;
    cw_status status = cw_world_clone(watched->past, &replay, error);
    for (uint64_t row = 0; row < shown && status == CW_OK; row++) {
        const cw_frame *frame;
        status = cw_world_step_to_frame(replay, row > 0, line, &frame, error)
                     ?: spacetime_add(&watched->history, frame, error);
    }
    cw_world_free(replay);
    return status;
}

/* A row for each generation, with the newest below the others. */
static cw_status step_to_history(void *self, double generations, const cw_view *view,
                                 const cw_frame **frame, cw_error *error) {
    watched_world *watched = self;
    if (!view->box.width)
        return step_to_frame(self, generations, view, frame, error);
    cw_view line = *view;
    line.box.y = 0;
    line.box.height = 1;
    TRY(step_to_frame(self, generations, &line, frame, error));
    line.census = false;
    spacetime_free(&watched->history);
    watched->history.rows = view->box.height;
    TRY(draw_history(watched, &line, (*frame)->generation_text, error));
    TRY(spacetime_add(&watched->history, *frame, error));
    *frame = &watched->history.frame;
    return CW_OK;
}

static void describe(void *self, simulation_facts *facts) {
    const watched_world *watched = self;
    cw_world_info info = describe_world(watched->world);
    bool leaps = strcmp(info.engine, "hashlife") == 0 || strcmp(info.engine, "streamlife") == 0;
    *facts = (simulation_facts){
        .bounded = info.bounded,
        .extent = info.extent,
        .is_line = info.dimensions == 1,
        .leaps = leaps,
        .arrived = watched->arrived,
        .stepped = big_roughly(&watched->stepped),
        .step_seconds = info.step_seconds,
        .extension = info.dimensions == 3 ? ".rle3"
                     : leaps              ? ".mc"
                                          : ".rle",
    };
    const int room = (int)(sizeof facts->rule - sizeof "...");
    snprintf(facts->rule, sizeof facts->rule, "%.*s%s", room, info.rule,
             strlen(info.rule) > (size_t)room ? "..." : "");
    snprintf(facts->device, sizeof facts->device, "%s on %s", info.engine, info.device);
}

static cw_status fit_view(void *self, int64_t width, int64_t height, cw_view *view,
                          cw_error *error) {
    return cw_world_fit_view(((watched_world *)self)->world, width, height, view, error);
}

static cw_status reseed(void *self, char *notice, size_t size, cw_error *error) {
    watched_world *watched = self;
    world_start next = watched->start;
    if (next.file && output_is_stream(next.file))
        return FAIL(error, CW_ERROR_UNSUPPORTED,
                    "cannot restart: a pattern from a pipe can be read only once");
    next.world.noise_seed = ++next.soup.seed;
    TRY(replace_world(watched, &next, error));
    watched->start = next;
    if (next.file && next.world.noise == 0 && next.world.region_count == 0)
        snprintf(notice, size, "restarted");
    else
        snprintf(notice, size, "seed %" PRIu64, next.soup.seed);
    return CW_OK;
}

static cw_status save(void *self, const char *path, cw_error *error) {
    if (output_is_stream(path))
        return FAIL(error, CW_ERROR_ARGUMENT, "cannot save to %s while watching: name a file",
                    path);
    signals_wait_for_cleanup(true);
    cw_status status = cw_world_save(((watched_world *)self)->world, path, error);
    signals_wait_for_cleanup(false);
    return status;
}

simulation watched_world_simulation(watched_world *watched) {
    return (simulation){watched,      watched->past ? step_to_history : step_to_frame,
                        describe,     fit_view,
                        reseed,       save,
                        &watched->bar};
}
