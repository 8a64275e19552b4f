/* Takes a bounded world to just before it begins to repeat, at nearly the pace of plain stepping.
 *
 * Once a world repeats it does so for ever, so it is enough to hash every K-th generation, with K
 * about twice the root of their number, and to go back to a copy when a hash comes again. K is a
 * multiple of the common periods. Any other period shows in a run of K successive generations, one
 * of which is a whole number of periods after a sample (Shanks's baby steps and giant steps). */
#ifndef ANALYSIS_SAMPLING_H
#define ANALYSIS_SAMPLING_H

#include "analysis/confirm.h"

typedef struct sampling {
    cw_world *world;
    grid_check *check; /* lends its copy */
    /* Generations with one key have futures with the same keys. */
    cw_status (*take_key)(void *context, uint64_t *key, cw_error *error);
    void *context;
    uint64_t limit;
    uint64_t *generation; /* starts at 0, and follows the world, also if this fails */
} sampling;

/* Leaves the world no later than the first generation whose key comes again; or at the limit, if
 * none has come again by then. */
cw_status sampling_skip_ahead(const sampling *sampling, cw_error *error);

#endif
