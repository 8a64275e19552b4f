/* A pattern that crosses the seam of a torus changes its bounding box, and so its hash does not
 * show that it has only moved. On a small torus, the cells themselves are searched for that. */
#ifndef WORLD_STABLE_TORUS_H
#define WORLD_STABLE_TORUS_H

#include <cellwarp/stable.h>

#include "dense/grid.h"

/* Starts as {0}. */
typedef struct torus_snapshot {
    uint8_t *cells; /* stays NULL if the torus is too large */
    uint8_t *later;
    uint64_t population;
} torus_snapshot;

/* Call torus_snapshot_free even if it fails. */
cw_status torus_snapshot_take(torus_snapshot *snapshot, dense_grid *grid, cw_error *error);
void torus_snapshot_free(torus_snapshot *snapshot);

/* If the grid, `period` generations after the snapshot and with as many live cells, is the snapshot
 * moved, this sets the period and the least such displacement. Otherwise it changes nothing. */
cw_status torus_find_move(const torus_snapshot *snapshot, dense_grid *grid, uint64_t period,
                          cw_stability *found, cw_error *error);

#endif
