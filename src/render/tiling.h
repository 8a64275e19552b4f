/* Where the hexagons and triangles of an ant's board lie in a picture. ants/lattice.cuh has their
 * coordinates. The scale is the lesser of the distances between rows and between columns, so that
 * at a scale of 1 every spot still gets a pixel. */
#ifndef RENDER_TILING_H
#define RENDER_TILING_H

#include <cellwarp/frames.h>

typedef struct tiling_point {
    double x, y;
} tiling_point;

/* From one column to the next and from one row to the next, at a scale of 1. */
tiling_point tiling_pitch(cw_ant_lattice lattice);
/* Of the picture of a box, at a scale of 1. */
tiling_point tiling_size(cw_ant_lattice lattice, const cw_box *box);

/* Spots count from the corner of the frame's box, and pixels from that of its picture. */
tiling_point tiling_centre(const cw_frame *frame, int64_t scale, int64_t x, int64_t y);

typedef struct tiling_spot {
    int64_t x, y;
} tiling_spot;

/* The spot under the middle of a pixel. It may lie outside the box. */
tiling_spot tiling_find(const cw_frame *frame, int64_t scale, int64_t x, int64_t y);

/* The unit vector of a heading. */
tiling_point tiling_direction(cw_ant_lattice lattice, int heading);

#endif
