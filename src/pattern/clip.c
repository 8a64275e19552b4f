#include "pattern/clip.h"

#include <inttypes.h>

#include "base/error.h"

clip clip_to_world(const topology *topology, const run_sink *sink) {
    if (topology->kind == TOPOLOGY_UNBOUNDED) {
        int64_t far = 4 * PATTERN_MAX_NUMBER;
        return (clip){.sink = sink, .left = -far, .top = -far, .right = far, .bottom = far};
    }
    cw_box world = topology_extent(topology);
    return (clip){.sink = sink,
                  .left = world.x,
                  .top = world.y,
                  .right = world.x + world.width,
                  .bottom = world.y + world.height};
}

cw_status clip_finish(const clip *clip, cw_error *error) {
    if (clip->cells_outside == 0)
        return CW_OK;
    return FAIL(error, CW_ERROR_INPUT,
                "%s%" PRId64 " live %s outside the %" PRId64 "x%" PRId64 " grid (x from %" PRId64
                " to %" PRId64 ", y from %" PRId64 " to %" PRId64 "); give a larger --size",
                clip->cells_outside == PATTERN_MAX_NUMBER ? "at least " : "", clip->cells_outside,
                clip->cells_outside == 1 ? "cell lies" : "cells lie", clip->right - clip->left,
                clip->bottom - clip->top, clip->left, clip->right - 1, clip->top, clip->bottom - 1);
}
