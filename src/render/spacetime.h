/* A space-time diagram: the frames of a 1D world, one below the other, as a frame of its own. */
#ifndef RENDER_SPACETIME_H
#define RENDER_SPACETIME_H

#include <cellwarp/frames.h>

/* Set the first two, and leave the rest zero. */
typedef struct spacetime {
    int64_t rows;  /* once they are full, they scroll up */
    int time_zoom; /* a row of densities is the mean of 2^time_zoom frames */
    uint64_t added;
    void *spots;
    cw_frame frame; /* its texts and census are the last frame's, and last no longer */
} spacetime;

/* All frames have one box, which is one spot high. */
cw_status spacetime_add(spacetime *diagram, const cw_frame *line, cw_error *error);
/* Leaves it all zero. */
void spacetime_free(spacetime *diagram);

/* Of a row of so many spots. */
size_t spacetime_row_bytes(int64_t width, int zoom, int states);

#endif
