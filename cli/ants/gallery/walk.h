/* The world of `ants run`, and the two ways to take it through its steps: into files, or live. */
#ifndef CLI_ANTS_GALLERY_WALK_H
#define CLI_ANTS_GALLERY_WALK_H

#include "ants/gallery/start.h"
#include "outputs.h"
#include "progress_bar.h"
#include "terminal/simulation.h"

typedef struct ant_checkpoint {
    const char *path; /* NULL for none */
    double seconds;   /* between saves; negative for the default */
    double due;       /* of clock_seconds, from which stepping stops for a save; or 0 */
    double last_done; /* in the last report of progress */
    bool is_saving, has_failed, has_resumed;
    uint64_t resumed_after;
} ant_checkpoint;

typedef struct ant_walk {
    ant_start start;
    uint64_t first_step, steps; /* the goal is their sum */
    bool never_leaps;
    outputs outputs;
    const char *visits, *last_visits; /* the paths of those maps, or NULL */
    ant_checkpoint checkpoint;
    recorder recorder; /* of `outputs` */
    cw_ant_world *world;
    progress_bar bar;
    const char *activity;
    double steps_before; /* the call under way */
} ant_walk;

cw_ant_world_options ant_walk_options(ant_walk *walk);
/* Replaces the world, if there is one, with a new one at the start. A failure leaves the old one.
 */
cw_status ant_walk_restart(ant_walk *walk, cw_error *error);

/* Tells, before any step, whether the outputs can be written. */
cw_status ant_walk_check_files(ant_walk *walk, cw_error *error);
cw_status ant_walk_to_goal(ant_walk *walk, cw_error *error);
/* Steps to the goal, and writes the outputs. */
cw_status ant_walk_record(ant_walk *walk, cw_error *error);
/* Writes the world as it stands, as ant_map_save does. */
cw_status ant_walk_save(ant_walk *walk, cw_ant_map map, const char *path,
                        const display_options *display, cw_error *error);
/* The same, to each file of -o, --visits and --last-visits. */
cw_status ant_walk_save_all(ant_walk *walk, cw_error *error);

simulation ant_walk_simulation(ant_walk *walk);

#endif
