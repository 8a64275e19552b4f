/* Stands between a reader and its sink: passes on the cells inside the world, and counts the rest
 * so that the error can say how many there are. */
#ifndef CELLS_CLIP_H
#define CELLS_CLIP_H

#include "base/numbers.h"
#include "cells/tile.h"
#include "rule/topology.h"

/* The largest count or coordinate in a file. A sum of a few of them still fits 64 bits. */
#define PATTERN_MAX_NUMBER INT64_C(1000000000000000000)

typedef struct clip {
    const run_sink *sink;
    int64_t left, top, front;
    int64_t right, bottom, back; /* just outside */
    int64_t cells_outside;       /* stops at PATTERN_MAX_NUMBER */
    bool has_other_layers, has_other_rows;
} clip;

clip clip_to_world(const topology *topology, const run_sink *sink);

static inline cw_status clip_put(clip *clip, cell_run run, cw_error *error) {
    if (clip->front == clip->back) { /* the plane takes the layer of its first cells */
        clip->front = run.z;
        clip->back = run.z + 1;
    }
    int64_t start = MAX(run.x, clip->left), stop = MIN(run.x + run.length, clip->right);
    bool in_a_layer = run.z >= clip->front && run.z < clip->back;
    bool in_a_row = in_a_layer && run.y >= clip->top && run.y < clip->bottom;
    int64_t inside = in_a_row ? MAX(stop - start, 0) : 0;
    if (inside < run.length) {
        clip->cells_outside = MIN(clip->cells_outside + run.length - inside, PATTERN_MAX_NUMBER);
        clip->has_other_layers |= !in_a_layer;
        clip->has_other_rows |= !in_a_row;
    }
    /* After one cell outside, the load is lost, and only the count matters. */
    return clip->cells_outside ? CW_OK : clip->sink->put(clip->sink->context, &run, error);
}

/* Fails if any cell was outside. */
cw_status clip_finish(const clip *clip, cw_error *error);

/* Copies the cells that lie in a 2D world, and says whether there were others. The two tiles may
 * be the same. */
bool clip_tile(const topology *topology, const cell_tile *tile, int planes, cell_tile *inside);

#endif
