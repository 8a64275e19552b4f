#include "record/recorder.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/big.h"

uint64_t outputs_count_frames(const outputs *outputs, const char *generations) {
    mp_int steps, every;
    if (mp_init_multi(&steps, &every, NULL) != MP_OKAY)
        return UINT64_MAX;
    mp_err result = mp_read_radix(&steps, generations, 10)
                        ?: mp_read_radix(&every, outputs->every.capped ? outputs->every.digits : "1", 10) ?: mp_div(&steps, &every, &steps, NULL) ?: mp_incr(&steps);
    uint64_t count = result == MP_OKAY ? big_capped(&steps) : UINT64_MAX;
    mp_clear_multi(&steps, &every, NULL);
    return count;
}

const char *outputs_find_final(const outputs *outputs, frame_format format) {
    for (size_t i = 0; i < outputs->finals.count; i++)
        if (frame_format_for_one(outputs->finals.paths[i]) == format)
            return outputs->finals.paths[i];
    return NULL;
}

bool outputs_draw_last_step(const outputs *outputs) {
    return outputs->display.palette == CW_PALETTE_ACTIVITY &&
           outputs_find_final(outputs, FRAMES_ONE_PNG);
}

void recorder_remark(recorder *recorder, const char *format, ...) {
    char remark[sizeof recorder->remarks];
    va_list values;
    va_start(values, format);
    vsnprintf(remark, sizeof remark, format, values);
    va_end(values);
    /* Where the work is matters most, and comes last, so older remarks make way for it. */
    size_t room = sizeof recorder->remarks - sizeof "; ";
    size_t length = strnlen(remark, room), kept = strnlen(recorder->remarks, room - length);
    *(char *)mempcpy(stpcpy(recorder->remarks + kept, "; "), remark, length) = '\0';
}

cw_status recorder_note(recorder *recorder, cw_status status, const cw_error *error) {
    if (status == CW_OK || status == CW_CANCELLED || recorder->outputs->cancel->requested)
        return status;
    recorder->failure_count++;
    recorder->first_failure = recorder->first_failure ?: status;
    recorder_remark(recorder, "%s", error->message);
    return CW_OK;
}

cw_status recorder_note_frames(recorder *recorder, cw_status status, const cw_error *error) {
    if (status != CW_OK) {
        recorder->lost = recorder->outputs->frames;
        frame_file_close(&recorder->frames);
    }
    return recorder_note(recorder, status, error);
}

cw_status recorder_name_frames(recorder *recorder, uint64_t frame_count, cw_error *error) {
    const outputs *outputs = recorder->outputs;
    recorder->frames = (frame_file){frame_format_for_many(outputs->frames), outputs->frames,
                                    frame_count, &outputs->display, .cancel = outputs->cancel};
    if (recorder->frames.format)
        return CW_OK;
    return FAIL(error, CW_ERROR_UNSUPPORTED,
                "cannot write %s: frames go to a name that ends in .gif, .mp4 or .npy, or to "
                "NAME-%%06d.png",
                outputs->frames);
}

static cw_status write_text(output_file *file, const char *text, cw_error *error) {
    return output_write(file, text, strlen(text), error);
}

cw_status recorder_open_stats(recorder *recorder, int dimensions, const char *unit,
                              cw_error *error) {
    const outputs *outputs = recorder->outputs;
    const char *path = outputs->stats;
    recorder->outputs->cancel->needs_cleanup |= !output_is_stream(path);
    TRY(output_open(path, path_ends_in(path, ".gz"), &recorder->stats, error));
    recorder->takes_rows = true;
    if (path_ends_in(path, ".png"))
        return plot_create(unit, outputs->every.capped ? outputs->every.digits : "1",
                           outputs->display.colours, &recorder->plot, error);
    return write_text(recorder->stats,
                      dimensions == 3 ? "generation,population,x,y,z,width,height,depth\n"
                                      : "generation,population,x,y,width,height\n",
                      error);
}

static cw_status write_row(output_file *file, const cw_frame *frame, cw_error *error) {
    TRY(write_text(file, frame->generation_text, error));
    TRY(write_text(file, ",", error));
    TRY(write_text(file, frame->census->population_text, error));
    const char *bounds = frame->census->bounds_text ?: "";
    for (int field = 0; field < (frame->dimensions == 3 ? 6 : 4); field++) {
        bounds += strspn(bounds, ", ");
        size_t length = strcspn(bounds, ",");
        TRY(write_text(file, ",", error));
        TRY(output_write(file, bounds, length, error));
        bounds += length;
    }
    TRY(write_text(file, "\n", error));
    return output_flush_stream(file, error);
}

/* If a file fails once the run is under way, there is work to keep. */
static cw_status note_loss(recorder *recorder, const char *path, uint64_t frames_before,
                           cw_status status) {
    if (status != CW_OK && frames_before > 0 && !output_is_stream(path))
        recorder->lost = path;
    return status;
}

cw_status recorder_add(recorder *recorder, const cw_frame *frame, cw_error *error) {
    frame_file *frames = &recorder->frames;
    if (recorder->takes_rows && recorder->plot) {
        plot_add(recorder->plot, frame->generation_text, frame->census->population_text);
    } else if (recorder->takes_rows) {
        TRY(note_loss(recorder, recorder->outputs->stats, recorder->rows,
                      write_row(recorder->stats, frame, error)));
        recorder->rows++;
    }
    const uint64_t added = frames->added;
    return frames->output
               ? note_loss(recorder, frames->path, added, frame_file_add(frames, frame, error))
               : CW_OK;
}

cw_status recorder_publish(recorder *recorder, cw_error *error) {
    if (recorder->frames.format)
        TRY(recorder_note_frames(recorder, frame_file_publish(&recorder->frames, error), error));
    cw_status status = recorder->plot ? plot_write(recorder->plot, recorder->stats, error) : CW_OK;
    if (recorder->stats)
        status = output_conclude(recorder->stats, status, error);
    recorder->stats = NULL;
    if (status != CW_OK)
        recorder->lost = recorder->outputs->stats;
    return recorder_note(recorder, status, error);
}

bool recorder_close(recorder *recorder, bool keeps_rows) {
    frame_file_close(&recorder->frames);
    free(recorder->plot);
    recorder->plot = NULL;
    output_file *stats = recorder->stats;
    recorder->stats = NULL;
    if (!keeps_rows || !stats || !recorder->rows || !output_temporary_path(stats)) {
        output_discard(stats);
        return false;
    }
    char path[PATH_MAX];
    if (output_keep_partial(stats, path, NULL) != CW_OK)
        return false;
    recorder_remark(recorder, "the rows so far (%" PRIu64 ") are in %s", recorder->rows, path);
    return true;
}
