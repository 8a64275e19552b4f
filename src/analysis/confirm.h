/* A hash only suggests a period. These look that far ahead, and compare the cells. */
#ifndef ANALYSIS_CONFIRM_H
#define ANALYSIS_CONFIRM_H

#include <cellwarp/stable.h>

#include "analysis/torus.h"
#include "world/world.h"

/* What a bounded world needs for that. It is made first, so that a search never ends for lack of
 * it. Starts as {0}. */
typedef struct grid_check {
    dense_grid *copy;
    torus torus;           /* stays empty unless a moved pattern counts */
    torus_pattern pattern; /* of the present generation */
    double bytes;          /* that count against the cap, the world's too */
} grid_check;

/* `other_bytes` count against the cap too. Call grid_check_free even if this fails. */
cw_status grid_check_prepare(grid_check *check, cw_world *world, bool may_move, double other_bytes,
                             cw_error *error);
void grid_check_free(grid_check *check);
/* Puts a copy's cells back. It cannot be cancelled, as the world must be whole afterwards. */
cw_status grid_restore(dense_grid *grid, dense_grid *copy, cw_error *error);

/* Both take the suggestion in `found->period`, and leave the world as it was. They fill in the
 * displacement, or else set the period to 0. On a torus it may also become a multiple (lattice.h).
 */
cw_status confirm_in_grid(cw_world *world, grid_check *check, cw_stability *found, cw_error *error);
cw_status confirm_on_plane(cw_world *world, const cw_stable_options *options, cw_stability *found,
                           cw_error *error);

#endif
