#include "render/spacetime.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"

size_t spacetime_row_bytes(int64_t width, int zoom, int states) {
    const int planes = 32 - __builtin_clz((unsigned)states - 1);
    return zoom ? (size_t)width * sizeof(float)
                : (size_t)(ceil_div(width, 64) * planes) * sizeof(uint64_t);
}

/* `count` frames are in the means already. Only a spot that was always empty is 0. */
static void add_to_means(float *means, const cw_frame *line, uint64_t count) {
    for (int64_t x = 0; x < line->box.width; x++)
        if (means[x] > 0 || line->densities[x] > 0)
            means[x] =
                MAX(means[x] + (line->densities[x] - means[x]) / (float)(count + 1), FLT_MIN);
}

cw_status spacetime_add(spacetime *diagram, const cw_frame *line, cw_error *error) {
    const size_t bytes = spacetime_row_bytes(line->box.width, line->zoom, line->states);
    const size_t last = (size_t)diagram->rows - 1;
    if (!diagram->spots && !(diagram->spots = calloc(last + 1, bytes)))
        return FAIL_MEMORY(error);
    char *spots = diagram->spots;
    const uint64_t row = diagram->added >> diagram->time_zoom;
    const uint64_t in_row = diagram->added++ - (row << diagram->time_zoom);
    if (row > last && !in_row)
        memmove(spots, spots + bytes, last * bytes);
    void *to = spots + MIN(row, last) * bytes;
    if (in_row)
        add_to_means(to, line, in_row);
    else
        memcpy(to, line->zoom ? (const void *)line->densities : line->cells, bytes);
    cw_frame *frame = &diagram->frame;
    *frame = *line;
    frame->box.height = diagram->rows;
    frame->dimensions = 2;
    frame->cells = line->zoom ? NULL : diagram->spots;
    frame->densities = line->zoom ? diagram->spots : NULL;
    return CW_OK;
}

void spacetime_free(spacetime *diagram) {
    free(diagram->spots);
    *diagram = (spacetime){0};
}
