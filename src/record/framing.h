/* Chooses the view and the style in which a file shows an area of a world. */
#ifndef RECORD_FRAMING_H
#define RECORD_FRAMING_H

#include "record/frame_file.h"

/* A rectangle that grows to hold others; at first {0}, the cell at the origin. As HashLife passes
 * 64 bits, it counts in spots of the least zoom that brings it within 2^62. */
typedef struct area {
    int64_t first[2], last[2];
    int zoom;
    bool is_set;
} area;

area area_of_box(const cw_box *box);
/* Without a width if it is unset or too large to count in cells. */
cw_box area_to_box(const area *area);
/* Takes in all that lives in a 2D world. */
cw_status area_add_bounds(area *area, const cw_census *stats, cw_error *error);

/* The same, as seen from a view that is so many generations along a track. */
cw_status area_add_tracked(area *area, const cw_census *stats, const track *track,
                           uint64_t generations, cw_error *error);

/* Refuses what this world cannot be shown with. */
cw_status display_check(const display_options *display, cw_world *world, cw_error *error);

/* Sets the file's view and style, or refuses what would be too large. It reads no cells.
 * A NULL world is an ant's plane, of the file's lattice. */
cw_status framing_choose(cw_world *world, area area, frame_file *file, cw_error *error);

/* Whether the options or the world's size give the area, so that it is known before the run. */
bool framing_is_fixed(cw_world *world, const display_options *display);
/* The same as framing_choose, for that area, or else for what lives now. */
cw_status framing_show_all(cw_world *world, frame_file *file, cw_error *error);

/* Makes room under the world's cap for the frames of a file and their pictures, or refuses. */
cw_status framing_reserve(cw_world *world, const frame_file *file, cw_error *error);
/* Gives that room back. */
cw_status framing_release(cw_world *world, cw_error *error);

#endif
