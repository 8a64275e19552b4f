/* The public way to a recorded run. */
#include "record/world_record.h"

#include <string.h>

#include "base/numbers.h"
#include "base/sized.h"
#include "record/collisions.h"
#include "record/run.h"

void cw_record_options_init(cw_record_options *options, size_t struct_size) {
    sized_init(options, struct_size, &(cw_record_options){.margin = -1}, sizeof *options);
}

static cw_status check_options(const cw_record_options *options, cw_error *error) {
    const cw_box *view = &options->view;
    const char *fault = NULL;
    if (!options->frames && !options->stats && !options->picture)
        fault = "there is no file to write";
    else if (options->picture && frame_format_for_one(options->picture) != FRAMES_ONE_PNG)
        fault = "a picture's name must end in .png";
    else if (options->loop && !options->frames)
        fault = "a loop needs a file for its frames";
    else if ((unsigned)options->framing > CW_FRAMING_WHOLE || (unsigned)options->grid > CW_GRID_OFF)
        fault = "there is no such framing or grid";
    else if ((view->width || view->height) &&
             !(display_reaches(view->x, view->width) && display_reaches(view->y, view->height)))
        fault = "a view needs a width and a height, within 2^62 cells of the origin";
    else if (options->scale < 0 || options->scale > DISPLAY_MAX_SCALE)
        fault = "the scale is from 1 to 1024 pixels a cell";
    else if (options->zoom < 0 || options->zoom > 4096)
        fault = "the zoom is from 0 to 4096";
    else if (options->margin > DISPLAY_MAX_MARGIN)
        fault = "the margin is at most 1000000000 cells";
    else if (options->frames_per_second != 0 &&
             !(options->frames_per_second >= 0.01 && options->frames_per_second <= 1000))
        fault = "there are 0.01 to 1000 frames a second";
    return fault ? FAIL(error, CW_ERROR_ARGUMENT, "%s", fault) : CW_OK;
}

static cw_status read_counts(const cw_record_options *options, recorded_run *run, cw_error *error) {
    const char *generations = options->generations_text ?: options->loop ? "1000000" : "0";
    if (!count_parse_big(generations, &run->replay.generations))
        return FAIL(error, CW_ERROR_ARGUMENT, "'%s' is no count of generations",
                    BRIEF(generations));
    if (!count_parse_big(options->every_text ?: "1", &run->outputs.every) ||
        !run->outputs.every.capped)
        return FAIL(error, CW_ERROR_ARGUMENT, "frames are at least 1 generation apart");
    return CW_OK;
}

display_options record_options_display(const cw_record_options *options) {
    const cw_box *view = &options->view;
    return (display_options){
        .view = {view->x, view->y, 0, view->width, view->height, 0},
        .scale = options->scale ?: options->zoom > 0,
        .zoom = options->zoom,
        .fps = options->frames_per_second,
        .palette = options->palette,
        .framing = options->framing,
        .loop = options->loop,
        .has_margin = options->margin >= 0,
        .margin = MAX(options->margin, 0),
        .grid = options->grid,
        .colours = options->colours,
        .counter = options->counter,
    };
}

cw_status record_options_read(const cw_record_options *given, cw_record_options *options,
                              cw_error *error) {
    cw_record_options_init(options, sizeof *options);
    return sized_read(options, given, error) ?: check_options(options, error);
}

cw_status cw_world_record(cw_world *world, const cw_record_options *given, cw_error *error) {
    cw_record_options options;
    TRY(record_options_read(given, &options, error));
    cancel_token never = {0};
    recorded_run run = {
        .replay.start.original = world,
        .outputs = {.finals = {&options.picture, options.picture != NULL},
                    .frames = options.frames,
                    .stats = options.stats,
                    .display = record_options_display(&options),
                    .cancel = &never},
    };
    TRY(read_counts(&options, &run, error));
    const bool is_series = options.frames && frame_format_for_many(options.frames) == FRAMES_SERIES;
    const file_use uses[] = {
        {"the frames", options.frames, FILE_WRITTEN,
         is_series ? outputs_count_frames(&run.outputs, run.replay.generations.digits) : 0},
        {"the stats", options.stats, FILE_WRITTEN, 0},
        {"the picture", options.picture, FILE_WRITTEN, 0},
    };
    TRY(collisions_find(uses, COUNT_OF(uses), error));

    cw_error failure;
    cw_status status = record_run(&run, &failure);
    summary_free(&run.summary);
    replay_close(&run.replay);
    if (status != CW_OK)
        return FAIL(error, status, "%s%s", failure.message, run.recorder.remarks);
    if (run.recorder.failure_count)
        return FAIL(error, run.recorder.first_failure, "%s", run.recorder.remarks + strlen("; "));
    return CW_OK;
}
