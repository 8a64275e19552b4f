/* Which part of a simulation the screen shows, how large, and in which colours. */
#ifndef CLI_TERMINAL_CAMERA_H
#define CLI_TERMINAL_CAMERA_H

#include "terminal/canvas.h"
#include "terminal/simulation.h"

typedef struct camera {
    int columns, rows;
    bool braille;
    cw_palette palette;
    cw_ant_lattice lattice;
    bool hexagonal, solid; /* of the simulation; solid is 3D */
    bool sliced;           /* in 3D, one layer in place of voxels */
    int64_t layer;
    double x, y; /* the spot in the middle; with voxels, how far the picture is moved, in voxels */
    int zoom;    /* as in cw_view */
    int scale;   /* as in cw_style */
} camera;

/* By so many eighths of the screen. */
void camera_pan(camera *camera, int right, int down);
void camera_set_scale(camera *camera, int scale, int zoom);
void camera_zoom_in(camera *camera);
void camera_zoom_out(camera *camera);

/* Shows all of `cells`, or if that is NULL, all of the simulation. */
cw_status camera_fit(camera *camera, const simulation *simulation, const cw_box *cells,
                     cw_error *error);

/* Centres on `cells` that have moved, but not on those that have grown from the `first`. True if
 * it did. */
bool camera_catch_up(camera *camera, const cw_box *cells, const cw_box *first);

cw_view camera_view(const camera *camera, const simulation_facts *facts);
/* Whether all that lives is in a 2D frame with stats. */
bool camera_sees_all(const cw_frame *frame);
/* Draws a frame of that view. */
cw_status camera_draw(const camera *camera, const simulation_facts *facts, const cw_frame *frame,
                      canvas *canvas, cw_error *error);

#endif
