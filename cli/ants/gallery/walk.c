#include "ants/gallery/walk.h"

#include <string.h>

#include "ants/files/maps.h"
#include "ants/gallery/checkpoint.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/progress.h"
#include "signals.h"

/* The bar is for the whole walk, however many calls that takes. */
static bool on_progress(void *user, const cw_progress *progress) {
    ant_walk *walk = user;
    ant_checkpoint *checkpoint = &walk->checkpoint;
    if (checkpoint->is_saving)
        return true;
    /* A proof under way repeats its report, and a stop would throw it away. */
    const bool has_moved = progress->done > checkpoint->last_done;
    checkpoint->last_done = progress->done;
    if (checkpoint->due > 0 && has_moved && clock_seconds() >= checkpoint->due)
        return false;
    if (strcmp(progress->unit, "steps") != 0)
        return progress_bar_update(&walk->bar, progress);
    return progress_bar_update(
        &walk->bar, &(cw_progress){walk->activity ?: progress->activity, progress->unit,
                                   walk->steps_before + progress->done, (double)walk->steps});
}

cw_ant_world_options ant_walk_options(ant_walk *walk) {
    return (cw_ant_world_options){.struct_size = sizeof(cw_ant_world_options),
                                  .max_memory = walk->start.compute.max_memory,
                                  .progress = on_progress,
                                  .progress_user = walk,
                                  .walk = walk->never_leaps,
                                  .visits = walk->visits || walk->last_visits};
}

cw_status ant_walk_restart(ant_walk *walk, cw_error *error) {
    cw_ant_world *world;
    TRY(ant_start_open(&walk->start, ant_walk_options(walk), &world, error));
    cw_ant_world_free(walk->world);
    walk->world = world;
    walk->first_step = ant_world_info(world).steps;
    walk->steps_before = 0;
    return CW_OK;
}

cw_status ant_walk_to_goal(ant_walk *walk, cw_error *error) {
    const uint64_t taken = ant_world_info(walk->world).steps - walk->first_step;
    walk->steps_before = (double)taken;
    return cw_ant_world_step(walk->world, walk->steps - taken, error);
}

/* The files of -o, and then the two maps, whose paths may be NULL. False after the last. */
static bool find_final(const ant_walk *walk, size_t index, cw_ant_map *map, const char **path) {
    const path_list *finals = &walk->outputs.finals;
    *map = index < finals->count    ? CW_ANT_COLOURS
           : index == finals->count ? CW_ANT_VISITS
                                    : CW_ANT_LAST_VISITS;
    *path = *map == CW_ANT_COLOURS  ? finals->paths[index]
            : *map == CW_ANT_VISITS ? walk->visits
                                    : walk->last_visits;
    return index < finals->count + 2;
}

static uint64_t steps_per_frame(const ant_walk *walk) {
    return walk->outputs.every.capped ?: 1;
}

/* Only an animation's pictures are held whole. */
static cw_status aim_frames(const ant_walk *walk, frame_file *frames, cw_error *error) {
    TRY(ant_map_aim(walk->world, frames, error));
    cw_status status = memory_check("the picture", frames->memory + 1, "this machine",
                                    memory_available(), walk->start.compute.max_memory, error);
    if (status != CW_OK)
        error_prefix(error, "cannot write %s: ", frames->path);
    return status;
}

/* Leaps invite step counts whose every frame no disk would hold. A pipe's reader may stop early. */
static cw_status check_frame_count(const ant_walk *walk, const char *path, cw_error *error) {
    if (!path || output_is_stream(path) || walk->steps / steps_per_frame(walk) <= UINT32_MAX)
        return CW_OK;
    return FAIL(error, CW_ERROR_ARGUMENT,
                "cannot write %s: it would have over 2^32 frames; take fewer with --every", path);
}

cw_status ant_walk_check_files(ant_walk *walk, cw_error *error) {
    const outputs *outputs = walk->recorder.outputs = &walk->outputs;
    frame_file *frames = &walk->recorder.frames;
    cw_ant_map map;
    const char *path;
    for (size_t i = 0; find_final(walk, i, &map, &path); i++)
        if (path)
            TRY(ant_map_check(walk->world, map, path, &outputs->display, error));
    TRY(check_frame_count(walk, outputs->frames, error));
    TRY(check_frame_count(walk, outputs->stats, error));
    if (outputs->frames) {
        const uint64_t count = walk->steps / steps_per_frame(walk) + 1;
        TRY(recorder_name_frames(&walk->recorder, count, error));
        TRY(aim_frames(walk, frames, error) ?: frame_file_check(frames, error));
    }
    return outputs->stats ? output_check(outputs->stats, error) : CW_OK;
}

cw_status ant_walk_save(ant_walk *walk, cw_ant_map map, const char *path,
                        const display_options *display, cw_error *error) {
    bool was_waiting = signals_wait_for_cleanup(true);
    cw_status status = ant_map_save(walk->world, map, path, display, error);
    signals_wait_for_cleanup(was_waiting);
    return status;
}

cw_status ant_walk_save_all(ant_walk *walk, cw_error *error) {
    cw_ant_map map;
    const char *path;
    for (size_t i = 0; find_final(walk, i, &map, &path); i++)
        if (path)
            TRY(recorder_note(&walk->recorder,
                              ant_walk_save(walk, map, path, &walk->outputs.display, error),
                              error));
    return CW_OK;
}

/* The box only grows, so the last one of a trial run holds the whole run. */
static cw_status open_frames(ant_walk *walk, frame_file *frames, cw_error *error) {
    if (!walk->outputs.display.view.width) {
        walk->activity = "measuring";
        TRY(ant_walk_to_goal(walk, error));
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
    const uint64_t every = steps_per_frame(walk), last = walk->steps / every;
    cw_view view = walk->recorder.frames.view; /* of no cells, if there are no frames */
    view.struct_size = sizeof view;
    view.census = walk->recorder.takes_rows;
    for (uint64_t i = 0; i <= last; i++) {
        const cw_frame *frame;
        TRY(cw_ant_world_step_to_frame(walk->world, i ? every : 0, &view, &frame, error));
        walk->steps_before = (double)(frame->generation - walk->first_step);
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
    TRY((walk->checkpoint.path ? ant_checkpoint_walk : ant_walk_to_goal)(walk, error));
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
