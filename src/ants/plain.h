/* The plain ant that all others are tested against: a step at a time, as the rules are written.
 * It has no board; its user reads and writes the cells. */
#ifndef ANTS_PLAIN_H
#define ANTS_PLAIN_H

#include "ants/box.h"
#include "ants/job.h"

typedef struct plain_ant {
    int64_t x, y; /* from the start */
    int heading;  /* see lattice.cuh */
    int state;
    uint64_t steps;
} plain_ant;

/* The colour of a cell that was never written. */
int plain_background(const ant_job *job, int64_t x, int64_t y);

/* Takes a step from a cell of this colour, and returns the colour to leave there. */
int plain_step(const ant_job *job, plain_ant *ant, int colour);

#endif
