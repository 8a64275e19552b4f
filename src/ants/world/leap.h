/* Leaps along a single ant's highway or cycle.
 *
 * A guessed period is walked and checked by a prover's ant (prove/lookout.h), on a copy of the
 * cells, except that the way ahead need only be clear for a while: the ant leaps up to whatever
 * lies there. The world's tiles then stay as they are, and trails (trail.h) hold the whole periods
 * and the part of one that follow. A cycle leaves no trail, so its whole periods are just skipped.
 */
#ifndef ANTS_WORLD_LEAP_H
#define ANTS_WORLD_LEAP_H

#include <cellwarp/ant_world.h>

#include "ants/prove/lookout.h"
#include "ants/world/trail.h"

typedef struct ant_highway {
    uint64_t period; /* 0 if there is none */
    int64_t dx, dy;
    int64_t periods, clear_periods; /* taken so far, and proved */
    ant_box box;                    /* of the first period */
    quick_ant ant; /* in the first period, as far as the world's ant is in the present one */
    lookout lookout;
} ant_highway;

static inline bool highway_moves(const ant_highway *highway) {
    return highway->dx || highway->dy;
}

/* Gives the world a highway, if this period can be proved within the memory cap. It fails only
 * when it is cancelled. */
cw_status leap_prove(cw_ant_world *world, uint64_t period, cw_error *error);
/* Takes some of these steps along a highway that moves: whole periods, or else at most `stride`. */
void leap_along(cw_ant_world *world, uint64_t steps, uint64_t stride);
/* Goes back to walking, and to watching afresh. It comes before any change to the world. */
void leap_end(cw_ant_world *world);

#endif
