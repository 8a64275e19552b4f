/* The first steps of an ant, on a small flat board and with a log of every step. It allocates
 * nothing, and the next job clears only what the last one touched. */
#ifndef ANTS_PROVE_SHORT_WALK_H
#define ANTS_PROVE_SHORT_WALK_H

#include "ants/job.h"
#include "ants/walker.h"

enum {
    SHORT_SIDE = 256, /* with a rim, on which the ant stops */
    SHORT_CELLS = SHORT_SIDE * SHORT_SIDE,
    SHORT_MOST_STEPS = 1 << 18,
};

/* It starts zeroed, and serves any number of jobs. */
typedef struct short_walk {
    ant_rule rule;
    ant_move moves[ANT_MAX_MOVES];
    uint8_t colours[ANT_MAX_MOVES]; /* that each move reads */
    int patch, steps;
    uint8_t board[SHORT_CELLS];
    uint16_t made[SHORT_MOST_STEPS];       /* the move of each step */
    uint16_t places[SHORT_MOST_STEPS + 1]; /* after each count of steps */
} short_walk;

/* False if the job's patch is too large for the board. */
bool short_walk_begin(short_walk *walk, const ant_job *job);
/* Walks until it has taken so many steps in all. False if it reaches the rim before. */
bool short_walk_to(short_walk *walk, int steps);

static inline int short_walk_row(const short_walk *walk, int steps) {
    return steps ? walk->moves[walk->made[steps - 1]].next_row : 0;
}

/* From the start. */
static inline int short_walk_x(const short_walk *walk, int steps) {
    return walk->places[steps] % SHORT_SIDE - SHORT_SIDE / 2;
}

static inline int short_walk_y(const short_walk *walk, int steps) {
    return walk->places[steps] / SHORT_SIDE - SHORT_SIDE / 2;
}

#endif
