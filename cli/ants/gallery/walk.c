#include "ants/gallery/walk.h"

#include "base/error.h"
#include "base/memory.h"
#include "record/framing.h"
#include "signals.h"

/* The bar is for the whole walk, however many calls that takes. */
static bool on_progress(void *user, const cw_progress *progress) {
    ant_walk *walk = user;
    return progress_bar_update(&walk->bar,
                               &(cw_progress){walk->activity ?: progress->activity, progress->unit,
                                              walk->steps_before + progress->done,
                                              (double)walk->start.job.max_steps});
}

cw_status ant_walk_restart(ant_walk *walk, cw_error *error) {
    cw_ant_world *world;
    const ant_start *start = &walk->start;
    const cw_ant_world_options options = {
        sizeof options, start->ants, start->ant_count, start->compute.max_memory,
        on_progress,    walk,        .walk = false};
    TRY(cw_ant_world_create(&start->job, &options, &world, error));
    cw_ant_world_free(walk->world);
    walk->world = world;
    walk->steps_before = 0;
    return CW_OK;
}

static cw_status name_single(const char *path, const display_options *display, frame_file *file,
                             cw_error *error) {
    *file = (frame_file){frame_format_for_one(path), path, 1, display, .cancel = &signals_token};
    if (file->format)
        return CW_OK;
    return FAIL(error, CW_ERROR_UNSUPPORTED,
                "cannot write %s: an ant's board goes to a name that ends in .png or .npy", path);
}

static uint64_t steps_per_frame(const ant_walk *walk) {
    return walk->outputs.every.capped ?: 1;
}

static cw_status aim(const cw_ant_world *world, frame_file *file, cw_error *error) {
    const cw_box box = file->display->view.width ? file->display->view : ant_world_info(world).box;
    return framing_choose(NULL, area_of_box(&box), file, error);
}

/* Only an animation's pictures are held whole. */
static cw_status aim_frames(const ant_walk *walk, frame_file *frames, cw_error *error) {
    TRY(aim(walk->world, frames, error));
    cw_status status = memory_check("the picture", frames->memory + 1, "this machine",
                                    memory_available(), walk->start.compute.max_memory, error);
    if (status != CW_OK)
        error_prefix(error, "cannot write %s: ", frames->path);
    return status;
}

cw_status ant_walk_check_files(ant_walk *walk, cw_error *error) {
    const outputs *outputs = walk->recorder.outputs = &walk->outputs;
    frame_file single, *frames = &walk->recorder.frames;
    for (size_t i = 0; i < outputs->finals.count; i++) {
        TRY(name_single(outputs->finals.paths[i], &outputs->display, &single, error));
        TRY(frame_file_check(&single, error) ?: aim(walk->world, &single, error));
    }
    if (outputs->frames) {
        const uint64_t count = walk->start.job.max_steps / steps_per_frame(walk) + 1;
        TRY(recorder_name_frames(&walk->recorder, count, error));
        TRY(aim_frames(walk, frames, error) ?: frame_file_check(frames, error));
    }
    return outputs->stats ? output_check(outputs->stats, error) : CW_OK;
}

static cw_status write_single(ant_walk *walk, frame_file *file, cw_error *error) {
    const cw_frame *frame;
    TRY(aim(walk->world, file, error));
    TRY(cw_ant_world_step_to_frame(walk->world, 0, &file->view, &frame, error));
    TRY(frame_file_open(file, error));
    TRY(frame_file_add(file, frame, error));
    return frame_file_publish(file, error);
}

cw_status ant_walk_save(ant_walk *walk, const char *path, const display_options *display,
                        cw_error *error) {
    frame_file file;
    bool was_waiting = signals_wait_for_cleanup(true);
    cw_status status = name_single(path, display, &file, error) ?: write_single(walk, &file, error);
    frame_file_close(&file);
    signals_wait_for_cleanup(was_waiting);
    return status;
}

cw_status ant_walk_save_all(ant_walk *walk, cw_error *error) {
    const outputs *outputs = &walk->outputs;
    for (size_t i = 0; i < outputs->finals.count; i++)
        TRY(recorder_note(&walk->recorder,
                          ant_walk_save(walk, outputs->finals.paths[i], &outputs->display, error),
                          error));
    return CW_OK;
}

/* The box only grows, so the last one of a trial run holds the whole run. */
static cw_status open_frames(ant_walk *walk, frame_file *frames, cw_error *error) {
    if (!walk->outputs.display.view.width) {
        walk->activity = "measuring";
        TRY(cw_ant_world_step(walk->world, walk->start.job.max_steps, error));
        walk->activity = NULL;
    }
    TRY(recorder_note_frames(&walk->recorder, aim_frames(walk, frames, error), error));
    if (!frames->format && !walk->outputs.stats)
        return CW_OK;
    if (walk->start.compute.max_memory)
        walk->start.compute.max_memory -= (uint64_t)frames->memory;
    cw_ant_world_free(walk->world);
    walk->world = NULL;
    TRY(ant_walk_restart(walk, error));
    return frames->format ? frame_file_open(frames, error) : CW_OK;
}

static cw_status take_frames(ant_walk *walk, cw_error *error) {
    const uint64_t every = steps_per_frame(walk), last = walk->start.job.max_steps / every;
    cw_view view = walk->recorder.frames.view; /* of no cells, if there are no frames */
    view.struct_size = sizeof view;
    view.census = walk->recorder.takes_rows;
    for (uint64_t i = 0; i <= last; i++) {
        const cw_frame *frame;
        TRY(cw_ant_world_step_to_frame(walk->world, i ? every : 0, &view, &frame, error));
        walk->steps_before = (double)frame->generation;
        TRY(recorder_add(&walk->recorder, frame, error));
    }
    return CW_OK;
}

static cw_status record(ant_walk *walk, cw_error *error) {
    recorder *recorder = &walk->recorder;
    frame_file *frames = &recorder->frames;
    if (walk->outputs.frames)
        TRY(open_frames(walk, frames, error));
    if (walk->outputs.stats)
        TRY(recorder_open_stats(recorder, 2, "Step", error));
    if (frames->format || walk->outputs.stats)
        TRY(take_frames(walk, error));
    uint64_t left = walk->start.job.max_steps - ant_world_info(walk->world).steps;
    TRY(cw_ant_world_step(walk->world, left, error));
    if (frames->format)
        TRY(recorder_note_frames(recorder, frame_file_finish(frames, error), error));
    TRY(recorder_publish(recorder, error));
    return ant_walk_save_all(walk, error);
}

cw_status ant_walk_record(ant_walk *walk, cw_error *error) {
    outputs_begin(&walk->outputs);
    cw_status status = record(walk, error);
    recorder_close(&walk->recorder, true);
    outputs_end();
    return status;
}
