/* A cw_world as the simulation of the terminal view. */
#ifndef CLI_TERMINAL_WATCHED_WORLD_H
#define CLI_TERMINAL_WATCHED_WORLD_H

#include <tommath.h>

#include "record/replay.h"
#include "render/spacetime.h"
#include "terminal/simulation.h"

typedef struct watched_world {
    cw_world *world;
    cw_world *past; /* in 1D, the world at the top row of the view; else NULL */
    spacetime history;
    mp_int stepped; /* since the start or the last reseed */
    mp_int first_generation;
    world_start start;
    mp_int goal, count; /* generations to arrive after; and room for those of one step */
    bool has_goal, arrived, passed_goal;
    progress_bar bar;
} watched_world;

/* `goal` is in decimal, or empty. Call watched_world_close even if it fails. */
cw_status watched_world_open(watched_world *watched, const world_start *start, const char *goal,
                             cw_error *error);
void watched_world_close(watched_world *watched);

simulation watched_world_simulation(watched_world *watched);

#endif
