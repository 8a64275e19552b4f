/* Files of frames, wherever the frames come from. A file is opened, filled and finished, which can
 * all fail without a trace, and only then published. */
#ifndef RECORD_FRAME_FILE_H
#define RECORD_FRAME_FILE_H

#include <cellwarp/record.h>

#include "record/track.h"
#include "render/series.h"
#include "render/spacetime.h"
#include "render/video.h"

/* What is shown, and how. All zero is the default for each. */
typedef struct display_options {
    cw_box view; /* in cells, within 2^62 of the origin; z and depth are 0 */
    int scale;   /* pixels along a spot's side: N for --scale N, 1 for --scale 1/N */
    int zoom;    /* as in cw_view: 3 for --scale 1/8 */
    double fps;
    cw_palette palette;
    bool has_slice;
    int64_t slice;
    cw_framing framing;
    bool loop;
    bool has_margin;
    int64_t margin;
    cw_grid grid;
    const char *colours; /* as in cw_style */
    bool counter;
} display_options;

enum {
    DISPLAY_MAX_SCALE = 1024,
    DISPLAY_MAX_MARGIN = 1000000000,
};

/* Whether a view may have this side. */
static inline bool display_reaches(int64_t start, int64_t length) {
    const int64_t reach = INT64_C(1) << 62;
    return length >= 1 && start >= -reach && start <= reach - length;
}

typedef enum frame_format {
    FRAMES_NONE,
    FRAMES_ARRAY,
    FRAMES_ONE_ARRAY,
    FRAMES_GIF, /* this and the rest are drawn */
    FRAMES_VIDEO,
    FRAMES_SERIES,
    FRAMES_ONE_PNG,
    FRAMES_DIAGRAM, /* all frames of a 1D world, in one PNG */
} frame_format;

static inline bool frame_format_plays(frame_format format) {
    return format == FRAMES_GIF || format == FRAMES_VIDEO;
}

/* These go by the name's ending. For many frames, a stream without one gets a GIF. */
frame_format frame_format_for_many(const char *path);
frame_format frame_format_for_one(const char *path);

/* Set the first five, and leave the rest zero. */
typedef struct frame_file {
    frame_format format;
    const char *path;
    uint64_t frame_count; /* exactly so many are added */
    const display_options *display;
    cancel_token *cancel;

    /* The caller may set these before framing.h is asked. */
    bool is_composed; /* it is for the eye, and gets a margin and a grid unless told otherwise */
    cw_ant_lattice lattice;
    track track;
    uint64_t every; /* generations from frame to frame, if there is a track */

    /* framing.h sets these four. */
    cw_view view; /* at the start of the track */
    cw_style style;
    double memory;     /* that its pictures take at most */
    spacetime diagram; /* without rows, unless it draws the run of a 1D world */

    uint64_t added;
    bool is_shifted;
    int64_t shift[2];    /* of the next picture, as in draw_shifted */
    output_file *output; /* NULL unless it is open; that of a series is never committed */
    cw_picture *picture;
    cw_gif *gif;
    video *video;
    series series;
} frame_file;

/* Tells, before a long run, whether the file can be written. It leaves nothing behind. */
cw_status frame_file_check(frame_file *file, cw_error *error);
cw_status frame_file_open(frame_file *file, cw_error *error);
/* The view for the next frame, which is so many generations along the track. */
cw_view frame_file_aim(frame_file *file, uint64_t generations);
/* All frames have one size. */
cw_status frame_file_add(frame_file *file, const cw_frame *frame, cw_error *error);
cw_status frame_file_finish(frame_file *file, cw_error *error);
cw_status frame_file_publish(frame_file *file, cw_error *error);
/* Removes what was not published, and zeroes the struct. Call it after any outcome. */
void frame_file_close(frame_file *file);

#endif
