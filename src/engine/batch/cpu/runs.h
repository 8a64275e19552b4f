/* A caller's arrays, a run of cells at a time. A run is as many whole rows as fit in a run_plane,
 * or a piece of a long one. */
#ifndef ENGINE_BATCH_CPU_RUNS_H
#define ENGINE_BATCH_CPU_RUNS_H

#include "base/numbers.h"
#include "engine/batch/cpu/kernels.h"
#include "engine/batch/items.h"

typedef struct run {
    int64_t line, rows, x, width;
    int64_t spacing; /* bits from row to row in a run_plane */
} run;

/* Starts from a run of no rows at the first line. False after the last. */
static inline bool next_run(const batch_setup *setup, cw_cell_type type, int64_t end_line,
                            run *run) {
    run->x += run->width;
    if (run->x == setup->width) {
        run->x = 0;
        run->line += run->rows;
    }
    run->width = MIN(setup->width - run->x, RUN_MAX_CELLS);
    run->spacing = type == CW_CELL_BIT ? round_up(run->width, 8) : run->width;
    run->rows = run->x ? 1 : end_line - run->line;
    if (run->rows * run->spacing > RUN_MAX_CELLS)
        run->rows = RUN_MAX_CELLS / run->spacing;
    return run->line < end_line;
}

/* Copies `count` pieces of `size` bytes. */
void copy_pieces(int64_t size, const void *from, int64_t from_step, void *to, int64_t to_step,
                 int64_t count);

/* For 1D and 2D worlds, where a run's lines count on from `first_world` through those after it.
 * Reading names a number that is no state. */
cw_status read_run(const batch_setup *setup, const cw_batch_job *job, uint64_t first_world,
                   const run *run, run_plane *planes, cw_error *error);
void write_run(const batch_setup *setup, const cw_batch_job *job, uint64_t first_world,
               uint64_t frame, const run *run, run_plane *planes);

#endif
