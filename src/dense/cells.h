/* All that is done to a grid's cells apart from stepping them. */
#ifndef DENSE_CELLS_H
#define DENSE_CELLS_H

#include "dense/grid.h"
#include "pattern/runs.h"
#include "pattern/soup.h"

typedef struct dense_census {
    uint64_t population;
    cw_box bounds; /* all 0 when nothing lives */
    uint64_t hash;
} dense_census;

cw_status dense_take_census(dense_grid *grid, dense_census *census, progress *progress,
                            cw_error *error);

cw_status dense_fill_soup(dense_grid *grid, const soup *soup, progress *progress, cw_error *error);

/* The grids have one size, and any back ends. */
cw_status dense_copy(dense_grid *to, dense_grid *from, progress *progress, cw_error *error);

/* Fills an empty grid from runs that lie inside it. */
cw_status dense_receive_runs(dense_grid *grid, const run_source *source, cw_error *error);
cw_status dense_send_runs(dense_grid *grid, const run_sink *sink, progress *progress,
                          cw_error *error);

/* A byte per cell. The box, in world coordinates, may reach past the grid: what is there is
 * neither read nor written. */
cw_status dense_read_box(dense_grid *grid, const cw_box *box, uint8_t *states, cw_error *error);
cw_status dense_write_box(dense_grid *grid, const cw_box *box, const uint8_t *states,
                          cw_error *error);

#endif
