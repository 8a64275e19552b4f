#include "ants/gallery/checkpoint.h"

#include <inttypes.h>
#include <math.h>
#include <unistd.h>

#include "ants/files/board_file.h"
#include "base/error.h"
#include "base/progress.h"
#include "signals.h"

enum {
    USUAL_SECONDS = 300,
    WALKING_PER_SAVING = 4,
    MOST_CELLS_AFTER_LEAP = 1 << 24,
};

static cw_status resume(ant_walk *walk, uint64_t start, cw_error *error) {
    ant_checkpoint *checkpoint = &walk->checkpoint;
    TRY(board_file_check_checkpoint(checkpoint->path, walk->world, start, error));
    const cw_ant_world_options options = ant_walk_options(walk);
    cw_ant_world_free(walk->world);
    TRY(cw_ant_world_load(checkpoint->path, NULL, &options, &walk->world, error));
    const uint64_t steps = ant_world_info(walk->world).steps;
    if (steps < walk->first_step || steps - walk->first_step > walk->steps)
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "%s has taken %" PRIu64 " steps, more than the %" PRIu64 " asked for",
                    checkpoint->path, steps - walk->first_step, walk->steps);
    checkpoint->has_resumed = true;
    checkpoint->resumed_after = steps - walk->first_step;
    return CW_OK;
}

/* A long leap is quicker to take again than its trail is to write. */
static cw_status save(ant_walk *walk, uint64_t start, cw_error *error) {
    const cw_ant_world_info info = ant_world_info(walk->world);
    if (info.dx || info.dy) {
        const cw_frame *frame;
        TRY(cw_ant_world_step_to_frame(walk->world, 0,
                                       &(cw_view){.struct_size = sizeof(cw_view), .census = true},
                                       &frame, error));
        if (frame->census->population > MOST_CELLS_AFTER_LEAP)
            return CW_OK;
    }
    return board_file_save_checkpoint(walk->world, walk->checkpoint.path, start, error);
}

static cw_status walk_and_save(ant_walk *walk, uint64_t start, double *saving, cw_error *error) {
    ant_checkpoint *checkpoint = &walk->checkpoint;
    const double pause = checkpoint->seconds < 0 ? USUAL_SECONDS : checkpoint->seconds;
    checkpoint->due = clock_seconds() + fmax(pause, WALKING_PER_SAVING * *saving);
    const cw_status stepped = ant_walk_to_goal(walk, error);
    checkpoint->due = 0;
    if (stepped != CW_OK && stepped != CW_CANCELLED && stepped != CW_ERROR_MEMORY)
        return stepped;

    cw_error failure;
    const double began = clock_seconds();
    checkpoint->is_saving = true;
    const cw_status saved = save(walk, start, &failure);
    checkpoint->is_saving = false;
    *saving = clock_seconds() - began;
    checkpoint->has_failed = saved != CW_OK;
    return saved == CW_OK ? stepped : FAIL(error, saved, "%s", failure.message);
}

static cw_status resume_and_walk(ant_walk *walk, cw_error *error) {
    const char *path = walk->checkpoint.path;
    uint64_t start;
    TRY(board_digest(walk->world, &start, error));
    if (access(path, F_OK) == 0)
        TRY(resume(walk, start, error));
    const bool was_waiting = signals_wait_for_cleanup(true);
    double saving = 0;
    cw_status status;
    do
        status = walk_and_save(walk, start, &saving, error);
    while (status == CW_CANCELLED && !signals_exit_status());
    signals_wait_for_cleanup(was_waiting);
    return status;
}

cw_status ant_checkpoint_walk(ant_walk *walk, cw_error *error) {
    const char *path = walk->checkpoint.path;
    if (output_is_stream(path))
        return FAIL(error, CW_ERROR_ARGUMENT, "a checkpoint must be a file, and %s is none", path);
    output_lock lock;
    TRY(output_check(path, error) ?: output_lock_take(path, &lock, error));
    const cw_status status = resume_and_walk(walk, error);
    output_lock_release(&lock);
    return status;
}
