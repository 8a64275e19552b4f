/* A hash only suggests a period. These step a copy of the world that far, and compare the cells. */
#ifndef WORLD_STABLE_CONFIRM_H
#define WORLD_STABLE_CONFIRM_H

#include <cellwarp/stable.h>

#include "world/world.h"

/* Both take the suggestion in `found->period`. They fill in the displacement, or else set the
 * period to 0. */
cw_status confirm_in_grid(cw_world *world, bool may_move, cw_stability *found, cw_error *error);
cw_status confirm_on_plane(cw_world *world, const cw_stable_options *options, cw_stability *found,
                           cw_error *error);

/* Under such a rule, equal cells are the same pattern only in generations of the same parity. */
bool background_alternates(const rule *rule);

#endif
