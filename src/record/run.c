#include "record/run.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <cellwarp/checkpoint.h>

#include "record/finals.h"
#include "record/subject.h"

/* One time through the run, and where its frames go beside the recorder. */
typedef struct pass {
    recorded_run *run;
    cw_checkpoint *checkpoint; /* may be NULL */
    area *extent;              /* grows to hold all that lives; may be NULL */
    uint64_t generations;      /* up to the frame in hand, if the frames have a track */
    uint64_t restored;
    cw_status taken; /* of the last frame */
    cw_error taking_error;
} pass;

static bool take_frame(void *user, const cw_frame *frame) {
    pass *pass = user;
    cw_error *error = &pass->taking_error;
    const track *track = &pass->run->recorder.frames.track;
    pass->taken = (pass->extent ? area_add_tracked(pass->extent, frame->census, track,
                                                   pass->generations, error)
                                : CW_OK)
                      ?: recorder_add(&pass->run->recorder, frame, error);
    return pass->taken == CW_OK && !pass->run->outputs.cancel->requested;
}

/* A consumer that fails cancels the stream, but its own error tells more. */
static cw_status outcome(const pass *pass, cw_status status, cw_error *error) {
    if (pass->taken == CW_OK || (status != CW_OK && status != CW_CANCELLED))
        return status;
    *error = pass->taking_error;
    return pass->taken;
}

static cw_status run_checkpoint(pass *pass, const cw_view *view, const cw_stream_options *stream,
                                cw_error *error) {
    recorded_run *run = pass->run;
    const world_start *start = &run->replay.start;
    cw_checkpoint_run_options options;
    cw_checkpoint_run_options_init(&options, sizeof options);
    options.generations_text = stream->generations_text;
    options.soup = start->has_soup ? &start->soup : NULL;
    if (run->checkpoint_seconds >= 0)
        options.interval_seconds = run->checkpoint_seconds;
    options.view = view;
    options.every_text = stream->every_text;
    options.take_frame = stream->take_frame;
    options.user = pass;
    /* A cancelled run is saved, which may take long. */
    atomic_bool *needs_cleanup = &run->outputs.cancel->needs_cleanup;
    bool before = atomic_exchange(needs_cleanup, true);
    cw_status status =
        cw_checkpoint_run(pass->checkpoint, run->replay.world, &options, &pass->restored, error);
    *needs_cleanup = before;
    run->checkpoint_failed = status != CW_OK && status != CW_CANCELLED;
    return status;
}

static cw_status begin_pass(pass *pass, cw_error *error) {
    recorded_run *run = pass->run;
    TRY(replay_rewind(&run->replay, !pass->checkpoint, error));
    if (!run->outputs.stats || run->recorder.stats)
        return CW_OK;
    return recorder_open_stats(&run->recorder, describe_world(run->replay.world).dimensions,
                               "Generation", error);
}

/* A stream has one view, and begins at the start. Where that will not do, frames are taken singly.
 */
static bool takes_single_frames(const recorded_run *run) {
    return run->first_frame || track_moves(&run->recorder.frames.track);
}

static cw_status take_single_frames(pass *pass, const cw_view *given, cw_error *error) {
    recorded_run *run = pass->run;
    const uint64_t end = run->replay.generations.capped, every = run->outputs.every.capped ?: 1;
    for (uint64_t step = run->first_frame; step <= end - pass->generations; step = every) {
        pass->generations += step;
        cw_view view =
            given->box.width ? frame_file_aim(&run->recorder.frames, pass->generations) : *given;
        const cw_frame *frame;
        TRY(cw_world_step_to_frame(run->replay.world, step, &view, &frame, error));
        if (!take_frame(pass, frame))
            return FAIL(error, CW_CANCELLED, "interrupted");
    }
    return cw_world_step(run->replay.world, end - pass->generations, error);
}

/* Only a pass with a checkpoint may be without a view. */
static cw_status step_to_end(pass *pass, const cw_view *view, cw_error *error) {
    recorded_run *run = pass->run;
    recorder *recorder = &run->recorder;
    cw_stream_options stream;
    cw_stream_options_init(&stream, sizeof stream);
    stream.generations_text = run->replay.generations.digits;
    stream.every_text = run->outputs.every.capped ? run->outputs.every.digits : "1";
    stream.take_frame =
        pass->extent || recorder->takes_rows || recorder->frames.output ? take_frame : NULL;
    stream.user = pass;
    stream.skips_hash = true;
    cw_status status = pass->checkpoint ? run_checkpoint(pass, view, &stream, error)
                       : takes_single_frames(run)
                           ? take_single_frames(pass, view, error)
                           : cw_world_stream_frames(run->replay.world, view, &stream, error);
    TRY(outcome(pass, status, error));
    recorder->takes_rows = false;
    run->replay.stage = REPLAY_AT_END;
    return CW_OK;
}

static cw_status take_stats(pass *pass, cw_error *error) {
    cw_view view;
    cw_view_init(&view, sizeof view);
    view.census = true;
    TRY(begin_pass(pass, error));
    TRY(framing_release(pass->run->replay.world, error));
    return step_to_end(pass, &view, error);
}

static cw_status open_frames(recorded_run *run, cw_error *error) {
    TRY(framing_reserve(run->replay.world, &run->recorder.frames, error));
    return frame_file_open(&run->recorder.frames, error);
}

/* No encoder can be stopped and go on, so a checkpoint records the frames and hands them over at
 * the end. */
static cw_status take_frames(pass *pass, cw_error *error) {
    recorded_run *run = pass->run;
    frame_file *frames = &run->recorder.frames;
    TRY(begin_pass(pass, error));
    frames->view.census = run->recorder.takes_rows;
    if (!pass->checkpoint)
        TRY(open_frames(run, error));
    TRY(step_to_end(pass, &frames->view, error));
    cw_status status = CW_OK;
    if (pass->checkpoint)
        status = open_frames(run, error)
                     ?: cw_checkpoint_replay(pass->checkpoint, run->replay.world, take_frame, pass,
                                             error);
    status = outcome(pass, status, error) ?: frame_file_finish(frames, error);
    return recorder_note_frames(&run->recorder, status, error);
}

/* The run's checkpoint has come to the end, so a second pass needs a hidden one beside it. */
static path_text second_checkpoint(const recorded_run *run) {
    char target[PATH_MAX];
    path_follow_links(run->checkpoint, target);
    const char *name = basename(target);
    path_text path;
    snprintf(path.text, sizeof path.text, "%.*s.%s.frames", (int)(name - target), target, name);
    return path;
}

static cw_status take_frames_again(recorded_run *run, cw_error *error) {
    pass second = {.run = run};
    if (!run->checkpoint || takes_single_frames(run))
        return take_frames(&second, error);
    const path_text path = second_checkpoint(run);
    cw_status status = CW_OK;
    for (int tries = 0; tries < 2; tries++) {
        status =
            cw_checkpoint_open(path.text, &second.checkpoint, error) ?: take_frames(&second, error);
        cw_checkpoint_close(second.checkpoint);
        if (status != CW_ERROR_ARGUMENT && status != CW_ERROR_INPUT)
            break;
        unlink(path.text); /* an older one is no use if a longer run has changed the box */
    }
    return status;
}

static cw_status measure(pass *pass, area *extent, cw_error *error) {
    pass->extent = extent;
    cw_status status = take_stats(pass, error);
    pass->extent = NULL;
    return status;
}

static bool chooses_subject(const recorded_run *run) {
    const display_options *display = &run->outputs.display;
    return !display->loop &&
           (display->framing == CW_FRAMING_FOLLOW ||
            (display->framing == CW_FRAMING_AUTO && run->recorder.frames.is_composed));
}

/* A first pass finds the box that holds all frames. For a ship, another finds the box that moves
 * with it. */
static cw_status measure_and_take_frames(pass *first, cw_error *error) {
    recorded_run *run = first->run;
    const display_options *display = &run->outputs.display;
    frame_file *frames = &run->recorder.frames;
    area extent = {0};
    TRY(measure(first, &extent, error));
    if (chooses_subject(run)) {
        TRY(subject_choose(&run->replay, display, &extent, &frames->track, error));
        if (!extent.is_set && track_moves(&frames->track))
            TRY(measure(&(pass){.run = run}, &extent, error));
    }
    if (display->view.width)
        extent = area_of_box(&display->view);
    cw_status status = framing_choose(run->replay.world, extent, frames, error)
                           ?: framing_reserve(run->replay.world, frames, error);
    return status ? recorder_note_frames(&run->recorder, status, error)
                  : take_frames_again(run, error);
}

static cw_status record(pass *first, cw_error *error) {
    recorded_run *run = first->run;
    const outputs *outputs = &run->outputs;
    if (!outputs->display.loop)
        run->recorder.frames.frame_count =
            outputs_count_frames(outputs, run->replay.generations.digits);
    if (run->until_stable && run->recorder.frames.diagram.rows)
        TRY(framing_show_all(run->replay.world, &run->recorder.frames, error));
    if (outputs->frames)
        return framing_is_fixed(run->replay.world, &outputs->display) && !chooses_subject(run)
                   ? take_frames(first, error)
                   : measure_and_take_frames(first, error);
    if (outputs->stats)
        return take_stats(first, error);
    return first->checkpoint ? begin_pass(first, error) ?: step_to_end(first, NULL, error) : CW_OK;
}

static cw_status check_frames(recorded_run *run, cw_error *error) {
    replay *replay = &run->replay;
    frame_file *frames = &run->recorder.frames;
    TRY(recorder_name_frames(
        &run->recorder, outputs_count_frames(&run->outputs, replay->generations.digits), error));
    if (frames->frame_count > INT64_MAX && !run->until_stable)
        return FAIL(error, CW_ERROR_MEMORY,
                    "cannot write %s: that is 2^63 frames or more; give a larger --every",
                    frames->path);
    const display_options *display = frames->display;
    frames->every = run->outputs.every.capped ?: 1;
    const bool is_line = describe_world(replay->world).dimensions == 1;
    if (is_line && frames->format == FRAMES_SERIES && !strchr(basename(frames->path), '%'))
        frames->format = FRAMES_DIAGRAM;
    if (is_line && run->until_stable && frames->format != FRAMES_SERIES)
        frames->frame_count = 1; /* until the end is known */
    frames->is_composed = frame_format_plays(frames->format) && !is_line &&
                          (display->loop || display->framing == CW_FRAMING_FOLLOW ||
                           (!framing_is_fixed(replay->world, display) && !display->scale));
    /* On the plane, the frames show at least the start. */
    if (!framing_is_fixed(replay->world, frames->display) && replay->start.has_soup) {
        TRY(start_fill_world(&replay->start, replay->world, error));
        replay->stage = REPLAY_AT_START;
    }
    TRY(framing_show_all(replay->world, frames, error));
    TRY(framing_reserve(replay->world, frames, error));
    return frame_file_check(frames, error);
}

static cw_status check_outputs(recorded_run *run, finals *finals, cw_error *error) {
    TRY(display_check(&run->outputs.display, run->replay.world, error));
    TRY(finals_check(finals, error));
    if (run->outputs.stats)
        TRY(output_check(run->outputs.stats, error));
    if (run->outputs.frames)
        TRY(check_frames(run, error));
    return framing_release(run->replay.world, error);
}

static cw_status find_end(recorded_run *run, cw_error *error) {
    replay *replay = &run->replay;
    big_count *generations = &replay->generations;
    cw_stable_options options;
    cw_stable_options_init(&options, sizeof options);
    options.max_generations = generations->capped;
    cw_stability_init(&run->stability, sizeof run->stability);
    TRY(replay_rewind(replay, true, error));
    TRY(cw_world_step_until_stable(replay->world, &options, &run->stability, error));
    replay->start.world.planned_generations = generations->capped = run->stability.generations;
    snprintf(generations->digits, sizeof generations->digits, "%" PRIu64, generations->capped);
    replay->stage = REPLAY_AT_END;
    return CW_OK;
}

/* The run ends at the loop's last frame, which is one before the first comes back. */
static cw_status find_loop(recorded_run *run, cw_error *error) {
    replay *replay = &run->replay;
    frame_file *frames = &run->recorder.frames;
    big_count *generations = &replay->generations;
    loop loop;
    TRY(subject_find_loop(replay, frames->display, frames->every, &loop, error));
    run->first_frame = loop.first;
    frames->track = loop.track;
    replay->start.world.planned_generations = generations->capped =
        loop.first + loop.generations - frames->every;
    snprintf(generations->digits, sizeof generations->digits, "%" PRIu64, generations->capped);
    frames->frame_count = loop.generations / frames->every;
    return framing_is_fixed(replay->world, frames->display)
               ? framing_show_all(replay->world, frames, error)
               : CW_OK;
}

/* It comes last, so that a run which stops short has replaced no file. A series goes before the
 * pictures, as it may remove an older file of such a name. */
static cw_status publish(recorded_run *run, finals *finals, cw_error *error) {
    TRY(cancel_check(run->outputs.cancel, error));
    TRY(finals_save(finals, error));
    cw_status status = recorder_publish(&run->recorder, error);
    if (run->recorder.frames.format && run->checkpoint)
        unlink(second_checkpoint(run).text);
    return status ?: finals_publish(finals, error);
}

static cw_status make_passes(pass *first, finals *finals, cw_error *error) {
    recorded_run *run = first->run;
    const outputs *outputs = &run->outputs;
    bool may_measure =
        outputs->frames && !outputs->display.view.width && !run->replay.start.world.width;
    bool may_rewind = may_measure || ((outputs->frames || outputs->stats) && run->until_stable) ||
                      outputs_draw_last_step(outputs) || outputs->display.loop ||
                      outputs->display.framing == CW_FRAMING_FOLLOW;
    if (run->checkpoint) {
        TRY(cw_checkpoint_open(run->checkpoint, &first->checkpoint, error));
        run->replay.start.world.tables = cw_checkpoint_tables(first->checkpoint);
    }
    TRY(replay_open(&run->replay, may_rewind, error));
    TRY(check_outputs(run, finals, error));
    if (run->until_stable)
        TRY(find_end(run, error));
    if (outputs->display.loop)
        TRY(find_loop(run, error));
    TRY(record(first, error));
    TRY(finals_draw(finals, error));
    TRY(summary_take(&run->summary, run->replay.world, error));
    return publish(run, finals, error);
}

/* Tells an interrupted user how to go on, or saves work that no file now holds. */
static void keep_work(recorded_run *run, finals *finals, bool has_kept_rows) {
    recorder *recorder = &run->recorder;
    const char *lost = finals->first_lost ?: finals->has_saved_pattern ? NULL : recorder->lost;
    if (!run->outputs.cancel->requested) {
        if (lost && !run->checkpoint && !run->replay.start.original &&
            run->replay.generations.capped && run->replay.world &&
            framing_release(run->replay.world, NULL) == CW_OK)
            finals_keep_state(finals, lost);
    } else if (has_kept_rows && !run->until_stable) {
        recorder_remark(recorder, "with --checkpoint FILE from the start, the same command goes on "
                                  "from wherever it is stopped");
    } else if (run->checkpoint && (run->outputs.frames || run->outputs.stats)) {
        recorder_remark(recorder,
                        "%s keeps what was recorded, and the same command goes on from it",
                        run->checkpoint);
    }
}

cw_status record_run(recorded_run *run, cw_error *error) {
    run->recorder.outputs = &run->outputs;
    pass first = {.run = run};
    finals finals = {.replay = &run->replay, .recorder = &run->recorder};
    cw_status status = make_passes(&first, &finals, error);
    run->restored = first.restored;
    /* Temporary files go first, as they may be what fills the disk. */
    bool has_kept_rows = recorder_close(&run->recorder, !run->checkpoint);
    finals_close(&finals);
    keep_work(run, &finals, has_kept_rows);
    cw_checkpoint_close(first.checkpoint);
    return status;
}
