/* A bounded grid of cells, and the table of functions that each of its back ends fills in.
 *
 * Back ends keep cells in any layout they like. Cells go in and out as plain rows of bits, and all
 * that is not stepping (cells.h) is written once, on top of those. They go a band at a time, so
 * no second copy of the world is needed. cpu/kernels.h, cuda/plan.h and cpu/volume.h explain how
 * the fast back ends step. */
#ifndef ENGINE_DENSE_GRID_H
#define ENGINE_DENSE_GRID_H

#include "engine/engine.h"

typedef struct dense_grid {
    const struct dense_backend *backend;
    engine_setup setup;
    cw_box extent;
    uint64_t corner_hash; /* of one cell at the extent's corner */
    uint64_t generation;  /* its owner may set it; noise and B0 depend on it */
    /* A plain row is `planes` rows of bits, one after the other: the states in binary, lowest
     * digit first. In 3D, row y of layer z is row z * height + y. */
    int planes;
    int64_t plane_words, row_words;
    int64_t rows;
    int64_t stored_row_words; /* set by a back end that has move_stored_rows */
    double held_bytes;        /* as dense_check_memory was last told */
} dense_grid;

/* Turns a row, as a ring, to start at `column`: what the hash of the cells on either side of that
 * is multiplied by. */
typedef struct row_cut {
    int64_t column;
    uint64_t left_factor, right_factor;
} row_cut;

/* What a back end on a device adds for slabs (slab.h). Each grid has a queue of work, and queues
 * run side by side. Moving a grid's rows out or in waits for its own queue alone. */
typedef struct dense_queue_calls {
    /* From `open` on, an advance may return before its work is done. `close` waits for that. */
    void (*open)(dense_grid *grid);
    cw_status (*close)(dense_grid *grid, cw_error *error);
    /* Queues a copy between grids that store rows alike, in order with the work of both. */
    cw_status (*copy_rows)(dense_grid *to, int64_t to_row, dense_grid *from, int64_t from_row,
                           int64_t count, cw_error *error);
    /* Host memory that suits move_stored_rows. `release` accepts NULL. */
    cw_status (*allocate)(dense_grid *grid, size_t bytes, void **memory, cw_error *error);
    void (*release)(dense_grid *grid, void *memory);
} dense_queue_calls;

enum {
    DENSE_MOST_COUNTED = 1024
};

typedef struct dense_backend {
    size_t grid_size; /* of its own struct, which begins with a dense_grid and starts zeroed */
    /* Asked of the world's rule and of each region's. */
    bool (*runs)(const rule *rule);
    /* If not NULL, it is asked of the regions' instead. */
    bool (*runs_in_region)(const rule *rule);
    /* Roughly, for a world of so many cells; NULL if it is chosen only where nothing else runs. */
    double (*seconds_per_generation)(const engine_setup *setup, double cells);
    cw_status (*create)(dense_grid *grid, cw_error *error);
    /* Also called after a failed create. */
    void (*destroy)(dense_grid *grid);
    /* Rows count from 0, and each plane's last word ends in zeros. Threads may use different rows
     * at once. */
    cw_status (*read_rows)(dense_grid *grid, int64_t first, int64_t count, uint64_t *rows,
                           cw_error *error);
    cw_status (*write_rows)(dense_grid *grid, int64_t first, int64_t count, const uint64_t *rows,
                            cw_error *error);
    /* Takes from 1 to `wanted` generations, as many as suit it, and says how many. A long wait
     * reports progress. If it fails, the cells are as they were. */
    cw_status (*advance)(dense_grid *grid, uint64_t wanted, uint64_t *taken, progress *progress,
                         cw_error *error);

    /* The rest are NULL if the back end has no quicker way than through its rows. The last two
     * return CW_ERROR_UNSUPPORTED, having done nothing, for a window that they leave to the rows.
     */
    cw_status (*take_stats)(dense_grid *grid, cell_stats *stats, progress *progress,
                            cw_error *error);
    cw_status (*capture)(dense_grid *grid, const window *window, void *capture, cw_error *error);
    /* Counts up the grid's generation, also as far as a failed call came; that may be past the
     * last snapshot. It reports the generations that it has taken as its progress. */
    cw_status (*stream)(dense_grid *grid, const capture_stream *stream, progress *progress,
                        cw_error *error);

    /* True while take_stats and capture would wait for a compiler, so that the rows are quicker. */
    bool (*is_compiling)(dense_grid *grid);

    /* As advance, for at most DENSE_MOST_COUNTED generations, and gives the stats after each, but
     * for the hash. CW_ERROR_UNSUPPORTED, having done nothing, if counting apart is better. May be
     * NULL. */
    cw_status (*advance_counting)(dense_grid *grid, uint64_t wanted, uint64_t *taken,
                                  cell_stats *stats, progress *progress, cw_error *error);

    /* Copies rows out or in as they are stored, which spares rearranging their bits. Grids of one
     * back end, instruction set, width, edges and states store them alike. May be NULL. */
    cw_status (*move_stored_rows)(dense_grid *grid, int64_t first, int64_t count, uint64_t *rows,
                                  bool into_grid, cw_error *error);
    const dense_queue_calls *queue; /* NULL on the host */

    /* As dense_count_rows and dense_hash_rows. Each may be NULL. */
    cw_status (*count_rows)(dense_grid *grid, uint64_t *counts, cw_error *error);
    cw_status (*hash_rows)(dense_grid *grid, int64_t first, int64_t count, const row_cut *cut,
                           uint64_t *hashes, cw_error *error);

    /* A back end whose cells lie in other processes makes its soups there. */
    cw_status (*fill_soup)(dense_grid *grid, const cw_soup_options *options, progress *progress,
                           cw_error *error);
    bool is_distributed;
} dense_backend;

extern const dense_backend dense_reference, dense_cpu, dense_cuda, dense_cpu_3d, dense_cuda_3d;
extern const dense_backend dense_cpu_ltl, dense_cuda_ltl, dense_cpu_line;

/* Any back end is an engine through these: of bounded worlds, and of the plane. */
extern const engine_ops dense_bounded_ops, dense_unbounded_ops;
#define ON_GRID(grid) &dense_unbounded_ops, &dense_bounded_ops, .backend = &(grid)

static inline bool dense_is_compiling(dense_grid *grid) {
    return grid->backend->is_compiling && grid->backend->is_compiling(grid);
}

/* Their `supports`. */
bool dense_supports(const engine *engine, const engine_setup *setup);
/* The back end's seconds_per_generation; infinite if it has none. */
double dense_seconds(const engine *engine, const engine_setup *setup, double cells);
/* The grid of a bounded universe, at its generation. */
dense_grid *dense_grid_of(universe *universe);

cw_status dense_create(const dense_backend *backend, const engine_setup *setup, dense_grid **grid,
                       cw_error *error);
/* Accepts NULL. */
void dense_destroy(dense_grid *grid);

/* Counts up the grid's generation, also as far as a cancelled call came. */
cw_status dense_step(dense_grid *grid, uint64_t generations, progress *progress, cw_error *error);

/* The last region that holds this cell, in world coordinates, or -1. */
int dense_region_at(const engine_setup *setup, int64_t x, int64_t y);

/* For back ends: refuses a grid that needs more than is available in `where`, or than the cap. */
cw_status dense_check_memory(dense_grid *grid, double bytes, const char *where, uint64_t available,
                             cw_error *error);

#endif
