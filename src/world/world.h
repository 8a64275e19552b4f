/* The inside of the public world. */
#ifndef WORLD_WORLD_H
#define WORLD_WORLD_H

#include <cellwarp/world.h>

#include "dense/grid.h"

struct cw_world {
    cw_world_options options; /* without its pointers to text and regions */
    progress progress;
    pool *pool;
    dense_setup setup;
    dense_region *regions;                   /* inside the world */
    double region_densities[CW_MAX_REGIONS]; /* negative: the soup's own */
    dense_grid *grid;                        /* also keeps the generation */
    bool on_gpu;
    bool cuda_failed; /* so that CW_DEVICE_AUTO tries it only once */

    double step_seconds;

    /* What the caller was last given pointers to. */
    char rule_text[RULE_NAME_SIZE + TOPOLOGY_NAME_SIZE];
    char generation_text[24], population_text[24], bounds_text[144], device_text[24];
};

/* The caller's options over the defaults, checked. Accepts NULL. */
cw_status world_read_options(const cw_world_options *given, cw_world_options *options,
                             cw_error *error);

/* Settles the rule and topology from the options and, where they are silent, from the file.
 * `*blames_file` tells whose fault a failure is. */
cw_status world_settle_rule(const cw_world_options *options, const char *file_rule, rule *rule,
                            topology *topology, bool *blames_file, cw_error *error);

/* Makes an empty world. */
cw_status world_create(const cw_world_options *options, const rule *rule, const topology *topology,
                       cw_world **world, cw_error *error);

/* Checks and copies the regions of a new world, whose setup is otherwise complete. */
cw_status world_take_regions(cw_world *world, const cw_region *regions, size_t count,
                             cw_error *error);

/* Gives a new world its grid, on the back end that the options ask for or that suits it. */
cw_status world_start_grid(cw_world *world, cw_error *error);

/* With CW_DEVICE_AUTO, moves the world to the GPU if that pays over so many generations. */
cw_status world_reconsider_device(cw_world *world, uint64_t generations, cw_error *error);

#endif
