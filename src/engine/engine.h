/* An engine is one way of stepping on one device, and a universe is the cells that it holds.
 * Engines never include each other; the selector moves cells between them as patterns.
 *
 * With B0, the cells are those that differ from the background (rule/rule.h), so empty space stays
 * empty, and the rule may differ between even and odd generations. */
#ifndef ENGINE_ENGINE_H
#define ENGINE_ENGINE_H

#include "cells/pattern.h"
#include "engine/capture_stream.h"
#include "engine/setup.h"

typedef struct device {
    cw_device id; /* they count up from 1 */
    const char *name;
    bool is_host;
    /* As cw_device_count and cw_device_describe. */
    cw_status (*count)(int *count, cw_error *error);
    cw_status (*describe)(int index, cw_device_info *info, cw_error *error);
    /* Fails if it cannot be used. May be NULL. */
    cw_status (*check)(int index, cw_error *error);
    /* Roughly, before the first generation; NULL for none. This and its engines' costs may be
     * guesses until it has been described or used. */
    double (*start_seconds)(int index);
} device;

/* A row of the registry. */
typedef struct engine {
    cw_engine id;
    const device *device;
    const struct engine_ops *unbounded, *bounded; /* NULL for worlds that it does not run */
    const struct dense_backend *backend;          /* of one that steps a grid */
    bool is_by_name;                              /* CW_ENGINE_AUTO passes it over */
} engine;

typedef struct universe {
    const engine *engine;
    const struct engine_ops *ops;
    engine_setup setup;
    cw_engine id;        /* the engine's, or that of one to which it has passed the work */
    int planes;          /* binary digits of a state */
    uint64_t generation; /* modulo 2^64; the owner sets it, and universe_advance counts it on */
    double later_generations; /* known to follow the next advance; the owner may set it */
    progress *progress;       /* hears from long passes over the cells; may be NULL */
} universe;

/* What can be told of an engine without running it, in seconds. */
typedef struct engine_cost {
    double start_seconds;          /* without the device's own */
    double seconds_per_generation; /* where it depends on the cells, the least to be hoped for */
} engine_cost;

/* After any failure, the cells are whole and as they were before the call. */
typedef struct engine_ops {
    size_t size; /* of its own struct, which begins with a `universe` and starts zeroed */
    bool (*supports)(const engine *engine, const engine_setup *setup);
    /* For cells in a box of this size; a bounded world has its own. */
    engine_cost (*cost)(const engine *engine, const engine_setup *setup, double width,
                        double height);
    cw_status (*create)(universe *universe, cw_error *error);
    /* Also called after a failed create. */
    void (*destroy)(universe *universe);

    /* Takes from 1 to `wanted` generations, and says how many. It aims to be back within about 20
     * ms. Where that would cost speed it may take longer, and then reports its progress many times
     * a second, so that it can be cancelled. CW_ERROR_MEMORY if it cannot keep to the cap;
     * CW_ERROR_UNSUPPORTED if the pattern has gone where it cannot follow. */
    cw_status (*advance)(universe *universe, const mp_int *wanted, mp_int *taken,
                         progress *progress, cw_error *error);
    cw_status (*take_stats)(universe *universe, big_stats *stats, cw_error *error);
    /* The window has spots. */
    cw_status (*capture)(universe *universe, const window *window, void *capture, cw_error *error);
    /* In the host's memory. */
    uint64_t (*held_bytes)(const universe *universe);

    /* In an unbounded world, cells go in and out as tiles. Putting one replaces the cells there; it
     * has none beyond the edges of a tube or a strip. */
    cw_status (*put_tile)(universe *universe, const cell_tile *tile, cw_error *error);
    cw_status (*get_tile)(universe *universe, cell_tile *tile, cw_error *error);
    /* Sends each tile that has cells, once. A sink's failure ends it at once, so a sink can put a
     * limit on a huge pattern. CW_ERROR_UNSUPPORTED if cells lie past TILE_REACH. */
    cw_status (*send_tiles)(universe *universe, const tile_sink *sink, cw_error *error);

    /* The rest may be NULL. An engine without tiles has the first four. */

    /* Adds the forms that it has beside tiles. */
    void (*export)(pattern *pattern);
    /* Fills an empty universe without going through tiles; rows also replace any cells. */
    cw_status (*import)(universe *universe, const pattern *pattern, cw_error *error);
    /* Reads or writes a byte per cell. What lies past a bounded world is left alone. */
    cw_status (*copy_box)(universe *universe, const cw_box *box, uint8_t *states, bool writes,
                          cw_error *error);
    /* The options have been checked. */
    cw_status (*fill_soup)(universe *universe, const cw_soup_options *options, cw_error *error);
    /* Counts up the generation, also as far as a failed call came; that may be past the last
     * snapshot. It reports the generations that it has taken as its progress. */
    cw_status (*stream)(universe *universe, const capture_stream *stream, progress *progress,
                        cw_error *error);
    /* The population alone, where that is much quicker than all the stats. */
    uint64_t (*count_cells)(universe *universe);
    /* As universe_set_aside. */
    cw_status (*set_aside)(universe *universe, uint64_t bytes, cw_error *error);
} engine_ops;

/* NULL if the engine cannot run this world. */
const engine_ops *engine_ops_for(const engine *engine, const engine_setup *setup);
/* `supports` for the engines that are built on the tile stepper. */
bool engine_supports_tiles(const engine *engine, const engine_setup *setup);

/* It has no cells. On failure `*universe` is NULL. */
cw_status universe_create(const engine *engine, const engine_setup *setup, universe **universe,
                          cw_error *error);
/* Accepts NULL. */
void universe_destroy(universe *universe);
cw_status universe_advance(universe *universe, const mp_int *wanted, mp_int *taken,
                           progress *progress, cw_error *error);

/* The engine's capture, and what that leaves out: the cells across a tube's seam. */
cw_status universe_capture(universe *universe, const window *window, void *capture,
                           cw_error *error);

/* Its cells, until it next changes. */
pattern universe_export(universe *universe, uint64_t max_memory);
/* Of a universe on the plane. */
tile_sink universe_tiles(universe *universe);

/* Drops what the engine only remembers, until so much of its cap is free or only the pattern is
 * left. With 0, it comes under a cap that has been lowered. */
static inline cw_status universe_set_aside(universe *universe, uint64_t bytes, cw_error *error) {
    return universe->ops->set_aside ? universe->ops->set_aside(universe, bytes, error) : CW_OK;
}

#endif
