/* How a frame is drawn, and how large. It depends on no cell, so it is known before a run. */
#ifndef RENDER_LAYOUT_H
#define RENDER_LAYOUT_H

#include <cellwarp/picture.h>

#include "render/scheme.h"

typedef enum colouring {
    COLOURING_PLAIN,
    COLOURING_STATES,
    COLOURING_ACTIVITY,
    COLOURING_DENSITY,
    COLOURING_TRAIL,      /* the colours of an ant's board */
    COLOURING_MEAN_TRAIL, /* the same, zoomed out */
} colouring;

typedef struct picture_layout {
    int64_t width, height;
    colouring colouring;
    bool sheared, voxels;
    cw_ant_lattice lattice; /* tiling.h places all but squares */
    bool in_rule_colours;   /* of its states or densities */
    int64_t scale;          /* of a flat picture */
    /* Of voxels: a step along x or y goes `run` pixels sideways and `rise` down, and a step along z
     * twice `rise` up. */
    int64_t run, rise;
    scheme scheme;
    bool grid;
    int64_t counter_dot, counter_lines; /* the latter are the last of `height`; 0 without one */
    int64_t shift_x, shift_y;           /* pixels of the frame that lie left of and above it */
} picture_layout;

/* Reads the frame's box, zoom, states, dimensions, ant count, colours, lattice and `hexagonal`.
 * `style` may be NULL. */
cw_status layout_plan(const cw_frame *frame, bool has_activity, const cw_style *style,
                      picture_layout *layout, cw_error *error);

/* Refuses a picture that no call of ours could have made. */
cw_status layout_check_picture(const cw_picture *picture, cw_error *error);

#endif
