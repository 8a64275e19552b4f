/* Stepping and capturing at intervals, for an engine that does both at once. */
#ifndef ENGINE_CAPTURE_STREAM_H
#define ENGINE_CAPTURE_STREAM_H

#include "cells/stats.h"
#include "cells/window.h"

/* It lasts until the sink returns. */
typedef struct snapshot {
    const void *capture;
    const void *capture_before; /* a generation earlier; NULL unless wanted */
    const cell_stats *stats;    /* NULL unless wanted */
} snapshot;

/* `count` times: `every` generations, then a snapshot. The window may be empty. */
typedef struct capture_stream {
    window window;
    bool wants_before, wants_stats;
    bool skips_hash;       /* the stats may be without it */
    uint64_t every, count; /* both from 1, and their product fits */
    cw_status (*take)(void *context, const snapshot *snapshot, cw_error *error);
    void *context;
    void *capture, *capture_before; /* room for an engine that has none of its own */
    double *step_seconds;           /* gets the time spent stepping added */
} capture_stream;

#endif
