/* Stepping a world to one frame, or through many. */
#include "world/frames/stream.h"

#include "base/sized.h"
#include "world/frames/budget.h"

static const double PART_SECONDS = 0.01;

/* A run is many steps, but the user hears of it as one. */
typedef struct run {
    cw_world *world;
    progress users;
    mp_int generations, every, frames, rest, remaining;
} run;

/* Call end_run only if this succeeds. */
static cw_status prepare_run(cw_world *world, const cw_view *view, run *run, cw_error *error) {
    *run = (struct run){.world = world, .users = world->progress};
    TRY(frame_budget_take(world, view, 0, error));
    return big_check(mp_init_multi(&run->generations, &run->every, &run->frames, &run->rest,
                                   &run->remaining, NULL),
                     error);
}

static void begin_run(run *run) {
    progress_begin(&run->users, "stepping", "generations", big_roughly(&run->generations));
    run->world->progress = progress_part(&run->users, 0, 0);
}

static void end_run(run *run) {
    run->world->progress = run->users;
    mp_clear_multi(&run->generations, &run->every, &run->frames, &run->rest, &run->remaining, NULL);
}

static cw_status step_remaining(run *run, cw_error *error) {
    if (mp_iszero(&run->remaining))
        return CW_OK;
    const double generations = big_roughly(&run->remaining);
    progress *part = &run->world->progress;
    selector *selector = &run->world->selector;
    selector->later_generations = MAX(run->users.state.total - part->start - generations, 0);
    part->scale = 1;
    cw_status status = world_step(run->world, &run->remaining, error);
    *part = progress_part(&run->users, part->start + generations, 0);
    selector->later_generations = 0;
    return status;
}

static cw_status capture(cw_world *world, void *capture, cw_error *error) {
    universe *universe = world->selector.universe;
    return universe_capture(universe, &world->camera.window, capture, error);
}

static cw_status step_to_frame(run *run, const mp_int *generations, cw_error *error) {
    cw_world *world = run->world;
    camera *camera = &world->camera;
    const bool looks_back = camera->has_activity && !mp_iszero(generations);
    TRY(big_check(mp_sub_d(generations, looks_back, &run->remaining), error));
    TRY(step_remaining(run, error));
    if (looks_back) {
        TRY(capture(world, camera->capture_before, error));
        mp_set(&run->remaining, 1);
        TRY(step_remaining(run, error));
    }
    if (camera->has_spots)
        TRY(capture(world, camera->capture, error));
    if (camera->frame.census)
        TRY(cw_world_take_census(world, &camera->census, error));
    camera_develop(camera, camera->capture, looks_back ? camera->capture_before : camera->capture);
    camera->frame.generation = big_capped(&world->generation);
    camera->frame.generation_text = world->generation_text;
    camera->frame.live_background = camera->live_backgrounds[mp_isodd(&world->generation)];
    return CW_OK;
}

cw_status cw_world_step_to_frame(cw_world *world, uint64_t generations, const cw_view *view,
                                 const cw_frame **frame, cw_error *error) {
    *frame = NULL;
    run run;
    TRY(prepare_run(world, view, &run, error));
    mp_set_u64(&run.generations, generations);
    begin_run(&run);
    cw_status status = step_to_frame(&run, &run.generations, error);
    end_run(&run);
    if (status == CW_OK)
        *frame = &world->camera.frame;
    return status;
}

void cw_stream_options_init(cw_stream_options *options, size_t struct_size) {
    sized_init(options, struct_size, &(cw_stream_options){.every = 1}, sizeof *options);
}

static cw_status read_count(uint64_t number, const char *text, mp_int *count, cw_error *error) {
    mp_set_u64(count, number);
    return text ? world_read_count(text, count, error) : CW_OK;
}

static cw_status plan_stream(run *run, const cw_stream_options *options, cw_error *error) {
    if (!options->take_frame)
        return FAIL(error, CW_ERROR_ARGUMENT, "a stream of frames needs take_frame");
    TRY(read_count(options->generations, options->generations_text, &run->generations, error));
    TRY(read_count(options->every, options->every_text, &run->every, error));
    if (mp_iszero(&run->every))
        return FAIL(error, CW_ERROR_ARGUMENT, "frames are at least 1 generation apart, not 0");
    TRY(world_check_count(run->world, &run->generations, error));
    return big_check(mp_div(&run->generations, &run->every, &run->frames, &run->rest), error);
}

/* While the world may move to a device, the engine is asked for a moment's frames at a time. */
static cw_status stream_in_parts(run *run, const cw_stream_options *options, cw_error *error) {
    cw_world *world = run->world;
    selector *selector = &world->selector;
    const uint64_t every = big_capped(&run->every);
    /* Counting is then most of the work, and the consumer's share is small. */
    const bool only_counts = world->camera.frame.census && !world->camera.has_spots;
    for (uint64_t left = big_capped(&run->frames), part = 1; left;) {
        TRY(selector_plan(selector, run->users.state.total - world->progress.start, (double)every,
                          error));
        const bool may_move = selector_may_move(selector);
        /* A world can move between two frames only if the selector steps it. */
        if (may_move && part == 1) {
            const double began = clock_seconds();
            TRY(step_to_frame(run, &run->every, error) ?: stream_hand_over(world, options, error));
            part *= clock_seconds() - began < PART_SECONDS ? 2 : 1;
            left--;
            continue;
        }
        const uint64_t count = may_move ? MIN(part, left) : left;
        const double began = clock_seconds(), stepped = world->step_seconds;
        mp_set_u64(&run->remaining, every);
        world->progress.scale = 1;
        TRY(stream_from_engine(world, options, &run->remaining, count, error));
        world->progress =
            progress_part(&run->users, world->progress.start + (double)(count * every), 0);
        const double seconds = clock_seconds() - began;
        selector_note_advance(selector, (double)(count * every),
                              only_counts ? seconds : world->step_seconds - stepped);
        part *= seconds < PART_SECONDS ? 2 : 1;
        left -= count;
    }
    return CW_OK;
}

static cw_status stream(run *run, const cw_stream_options *options, cw_error *error) {
    cw_world *world = run->world;
    begin_run(run);
    mp_zero(&run->remaining);
    TRY(step_to_frame(run, &run->remaining, error) ?: stream_hand_over(world, options, error));
    if (world->selector.universe->ops->stream) {
        TRY(stream_in_parts(run, options, error));
        mp_zero(&run->frames);
    }
    while (!mp_iszero(&run->frames)) {
        TRY(step_to_frame(run, &run->every, error) ?: stream_hand_over(world, options, error));
        TRY(big_check(mp_decr(&run->frames), error));
    }
    mp_exch(&run->rest, &run->remaining);
    return step_remaining(run, error);
}

cw_status cw_world_stream_frames(cw_world *world, const cw_view *view,
                                 const cw_stream_options *given, cw_error *error) {
    cw_stream_options options;
    cw_stream_options_init(&options, sizeof options);
    run run;
    TRY(sized_read(&options, given, error) ?: prepare_run(world, view, &run, error));
    cw_status status = plan_stream(&run, &options, error) ?: stream(&run, &options, error);
    end_run(&run);
    return status;
}
