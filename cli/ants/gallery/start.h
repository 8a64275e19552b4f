/* The options that say what world `ants run` begins with. */
#ifndef CLI_ANTS_GALLERY_START_H
#define CLI_ANTS_GALLERY_START_H

#include "compute.h"

typedef struct ant_start {
    cw_ant_job job;
    const char *board;
    cw_ant_overrides overrides; /* of the board's file: what was given of the job */
    cw_ant *ants;
    const char **headings; /* as given, since they depend on the lattice */
    size_t ant_count;
    compute compute;
} ant_start;

/* Also sets the defaults. Call ant_start_free later. */
void ant_start_add_options(options *options, ant_start *start);
void ant_start_free(ant_start *start);
/* After parsing: reports what does not go together. Returns an exit status. */
int ant_start_check(const options *options, ant_start *start);
/* On failure `*world` is NULL. */
cw_status ant_start_open(const ant_start *start, cw_ant_world_options options, cw_ant_world **world,
                         cw_error *error);

/* These two serve `ants sheet` as well: the options of compute.h, and the refusal of a GPU. */
void ant_start_add_compute_options(options *options, compute *compute);
int ant_start_check_device(const compute *compute);

cw_ant_world_info ant_world_info(const cw_ant_world *world);

#endif
