/* What the terminal view shows: anything that steps and gives frames. */
#ifndef CLI_TERMINAL_SIMULATION_H
#define CLI_TERMINAL_SIMULATION_H

#include <cellwarp/picture.h>

#include "progress_bar.h"

typedef struct simulation_facts {
    bool bounded;
    cw_box extent;         /* if bounded */
    bool is_line;          /* its frames are a history, which fills any height */
    bool leaps;            /* a step of twice the size may cost no more */
    bool arrived;          /* the last step ended at the generation that the user asked for */
    double stepped;        /* generations since the start, roughly */
    double step_seconds;   /* the time they took, without the frames */
    const char *extension; /* of the format to save in, with its dot; it lasts for ever */
    char rule[64], device[40];
} simulation_facts;

/* All are called on one thread, with `self`. */
typedef struct simulation {
    void *self;
    /* As cw_world_step_to_frame, but it stops early when it arrives. `generations` is whole, and at
     * most 2^62 unless it leaps. */
    cw_status (*step_to_frame)(void *self, double generations, const cw_view *view,
                               const cw_frame **frame, cw_error *error);
    void (*describe)(void *self, simulation_facts *facts);
    /* As cw_world_fit_view. */
    cw_status (*fit_view)(void *self, int64_t width, int64_t height, cw_view *view,
                          cw_error *error);
    /* Starts again, with the next seed if it has one, and says which in `notice`. */
    cw_status (*reseed)(void *self, char *notice, size_t size, cw_error *error);
    cw_status (*save)(void *self, const char *path, cw_error *error);
    progress_bar *bar; /* that its long calls report to */
} simulation;

#endif
