#include "record/frame_file.h"

#include <math.h>

#include "base/numbers.h"
#include "io/formats/npy_header.h"
#include "render/draw.h"
#include "render/files.h"

enum {
    DEFAULT_FPS = 25, /* a GIF counts in hundredths of a second */
    LEAST_LOOP_FPS = 4,
    PIECE_CELLS = 1 << 14, /* a multiple of 64 */
};

static bool is_array(const char *path) {
    return path_ends_in(path, ".npy") || path_ends_in(path, ".npy.gz");
}

frame_format frame_format_for_many(const char *path) {
    if (is_array(path))
        return FRAMES_ARRAY;
    if (path_ends_in(path, ".mp4"))
        return FRAMES_VIDEO;
    if (path_ends_in(path, ".png"))
        return FRAMES_SERIES;
    return path_ends_in(path, ".gif") || output_is_stream(path) ? FRAMES_GIF : FRAMES_NONE;
}

frame_format frame_format_for_one(const char *path) {
    if (is_array(path))
        return FRAMES_ONE_ARRAY;
    return path_ends_in(path, ".png") ? FRAMES_ONE_PNG : FRAMES_NONE;
}

/* A short loop takes half a second, in equal whole hundredths, so that it does not flicker. */
static double fps_of(const frame_file *file) {
    if (file->display->fps > 0 || !file->display->loop)
        return file->display->fps > 0 ? file->display->fps : DEFAULT_FPS;
    return 100 /
           round(100 / fmin(fmax(2 * (double)file->frame_count, LEAST_LOOP_FPS), DEFAULT_FPS));
}

cw_status frame_file_check(frame_file *file, cw_error *error) {
    if (file->format == FRAMES_SERIES)
        return series_parse(file->path, &file->series, error)
                   ?: series_check(&file->series, file->frame_count, error);
    TRY(output_check(file->path, error));
    if (file->format == FRAMES_VIDEO)
        return video_check(file->path, file->cancel, error);
    return file->format == FRAMES_GIF ? gif_check_rate(fps_of(file), error) : CW_OK;
}

cw_status frame_file_open(frame_file *file, cw_error *error) {
    file->cancel->needs_cleanup |= !output_is_stream(file->path);
    TRY(output_open(file->path, path_ends_in(file->path, ".npy.gz"), &file->output, error));
    if (file->format == FRAMES_SERIES)
        return series_parse(file->path, &file->series, error)
                   ?: output_make_scratch(file->output, &file->series.stage, error);
    return file->format == FRAMES_GIF ? gif_start_in(file->output, fps_of(file), &file->gif, error)
                                      : CW_OK;
}

/* An animation moves by pixels. Other files are read back, so they move by whole spots. */
cw_view frame_file_aim(frame_file *file, uint64_t generations) {
    cw_view view = file->view;
    file->is_shifted = track_moves(&file->track) && frame_format_plays(file->format) && !view.zoom;
    const int64_t parts = file->is_shifted ? file->style.scale : 1;
    for (int axis = 0; axis < 2; axis++) {
        const __int128 offset = track_offset(&file->track, axis, generations, parts);
        file->shift[axis] = floor_mod((int64_t)(offset % parts), parts);
        *(axis ? &view.box.y : &view.box.x) +=
            (int64_t)((offset - file->shift[axis]) / parts) >> MIN(view.zoom, 63);
    }
    view.box.width += file->is_shifted;
    view.box.height += file->is_shifted;
    return view;
}

/* A byte per cell, some rows or part of one at a time, so that a large frame takes no more memory.
 */
static cw_status write_cells(output_file *output, const cw_frame *frame, cw_error *error) {
    int64_t width = frame->box.width, rows = frame->box.height * frame->box.depth;
    int64_t piece_rows = PIECE_CELLS / MIN(width, PIECE_CELLS);
    uint8_t states[PIECE_CELLS];
    cw_frame piece = *frame;
    for (int64_t row = 0; row < rows; row += piece_rows) {
        for (int64_t x = 0; x < width; x += PIECE_CELLS) {
            piece.box = (cw_box){.x = frame->box.x + x,
                                 .y = frame->box.y + row,
                                 .width = MIN(width - x, PIECE_CELLS),
                                 .height = MIN(rows - row, piece_rows),
                                 .depth = 1};
            piece.cells = frame->cells + (size_t)(row * frame->planes) * frame->row_words + x / 64;
            cw_frame_unpack(&piece, states);
            TRY(output_write(output, states, (size_t)(piece.box.width * piece.box.height), error));
        }
    }
    return CW_OK;
}

static cw_status encode(frame_file *file, const cw_frame *frame, cw_error *error) {
    if (file->diagram.rows) {
        TRY(spacetime_add(&file->diagram, frame, error));
        frame = &file->diagram.frame;
    }
    if (frame_format_plays(file->format))
        TRY(draw_shifted(frame, &file->style, file->is_shifted ? file->shift : NULL, &file->picture,
                         error));
    switch (file->format) {
    case FRAMES_ONE_PNG:
        return png_write_frame(file->output, frame, &file->style, error);
    case FRAMES_DIAGRAM:
        return file->added + 1 < file->frame_count
                   ? CW_OK
                   : png_write_frame(file->output, frame, &file->style, error);
    case FRAMES_SERIES:
        return series_add(&file->series, file->added, frame, &file->style, error);
    case FRAMES_GIF:
        return cw_gif_add(file->gif, file->picture, error);
    case FRAMES_VIDEO:
        if (!file->video)
            TRY(video_start(file->output, file->path, file->picture, fps_of(file), file->cancel,
                            &file->video, error));
        return video_add(file->video, file->picture, error);
    default:
        if (file->added == 0)
            TRY(npy_write_header(file->output, file->format == FRAMES_ARRAY ? file->frame_count : 0,
                                 &frame->box, file->display->has_slice ? 2 : frame->dimensions,
                                 error));
        return write_cells(file->output, frame, error);
    }
}

cw_status frame_file_add(frame_file *file, const cw_frame *frame, cw_error *error) {
    TRY(encode(file, frame, error));
    file->added++;
    return CW_OK;
}

static void free_encoders(frame_file *file) {
    cw_gif_free(file->gif);
    video_free(file->video);
    cw_picture_free(file->picture);
    spacetime_free(&file->diagram);
    file->gif = NULL;
    file->video = NULL;
    file->picture = NULL;
}

cw_status frame_file_finish(frame_file *file, cw_error *error) {
    if (file->gif)
        TRY(cw_gif_finish(file->gif, error));
    if (file->video)
        TRY(video_finish(file->video, error));
    free_encoders(file);
    return output_settle(file->output, error);
}

cw_status frame_file_publish(frame_file *file, cw_error *error) {
    if (file->format == FRAMES_SERIES)
        return series_publish(&file->series, file->added, error);
    output_file *output = file->output;
    file->output = NULL;
    return output_commit(output, error);
}

void frame_file_close(frame_file *file) {
    free_encoders(file);
    output_discard(file->output);
    *file = (frame_file){0};
}
