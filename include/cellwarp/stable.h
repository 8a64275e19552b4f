/* Stepping a world until it repeats or has settled. docs/until-stable.md has the details. */
#ifndef CELLWARP_STABLE_H
#define CELLWARP_STABLE_H

#include <cellwarp/world.h>

typedef struct cw_stable_options {
    size_t struct_size;
    uint64_t max_generations; /* 1000000 by default */
    /* Also gives up when the populations of all generations so far add up to more than this, but
     * not within the first 64. It ends the search sooner in a large pattern. On the plane of
     * Larger than Life, each counts as at least 1/16 of its bounding box. 0 (default): never. */
    uint64_t max_population_sum;
    /* Where to put the canonical apgcode of what repeats; "" if it has none, or one that does not
     * fit. NULL (default): it is not worked out. */
    char *apgcode;
    size_t apgcode_size;
    bool repeats_only; /* stop only when the whole pattern repeats; false by default */
} cw_stable_options;

CW_API void cw_stable_options_init(cw_stable_options *options, size_t struct_size);

/* Generations count from the start of the call. */
typedef struct cw_stability {
    size_t struct_size;
    uint64_t generations; /* stepped */
    uint64_t period;      /* 0 if nothing repeated */
    uint64_t since;       /* the generation that has come back; 0 if it is the starting one */
    int64_t dx, dy, dz;   /* how far the pattern moves in a period */
    /* On the plane: the first generation from which every object only repeats, moved or not. */
    uint64_t lifespan;
    bool has_lifespan;
    /* Of a gun, or of a puffer, which moves. The period is 0 unless it is known to be either. */
    uint64_t emitter_period;
    int64_t emitter_dx, emitter_dy;
} cw_stability;

CW_API void cw_stability_init(cw_stability *stability, size_t struct_size);

/* Stops at the first generation that equals an earlier one, or at a limit, which is no error. A
 * moved pattern counts on the plane, a tube and a torus, but not where it has yet to meet an edge
 * or a region. On the plane it also stops at the lifespan of a pattern whose objects part, and once
 * a gun or a puffer is known. A world with noise is refused, and so, before any step, is a cap on
 * memory without room for a copy of the cells. `options` may be NULL. */
CW_API cw_status cw_world_step_until_stable(cw_world *world, const cw_stable_options *options,
                                            cw_stability *stability, cw_error *error);

#endif
