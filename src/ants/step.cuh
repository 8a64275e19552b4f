/* A rule on its lattice as a table, with a row for each state and heading, and in it a move for
 * each colour. walker.h applies it, and so does cuda/general.cu, packed into shared memory.
 * Compiled as C, and as CUDA after lattice.cuh. */
#ifndef ANTS_STEP_CUH
#define ANTS_STEP_CUH

#ifndef __CUDACC_RTC__
#include "ants/lattice.cuh"
#endif

enum {
    ANT_MAX_ACTIONS = 256, /* states times colours */
    ANT_MAX_MOVES = MAX_HEADINGS * ANT_MAX_ACTIONS,
};

typedef struct ant_action {
    unsigned char write, turn, next_state; /* the turn is in headings, clockwise */
} ant_action;

/* Eight bytes, so that an index scales for free. */
typedef struct ant_move {
    short offset; /* dx + dy * stride */
    unsigned short next_row;
    unsigned char write, heading; /* the heading is the one after the turn */
    signed char dx, dy;
} ant_move;

/* For a board whose rows are `stride` cells apart. A step that turn noise swaps is `mirrored`. */
static inline ant_move ant_move_of(int lattice, int colours, ant_action action, int heading,
                                   int mirrored, int stride) {
    const int headings = lattice_headings(lattice);
    heading += mirrored ? lattice_mirrored(lattice, action.turn) : action.turn;
    heading -= heading < headings ? 0 : headings;
    const int dx = lattice_dx(lattice, heading), dy = lattice_dy(lattice, heading);
    const ant_move move = {(short)(dx + dy * stride),
                           (unsigned short)((action.next_state * headings + heading) * colours),
                           action.write,
                           (unsigned char)heading,
                           (signed char)dx,
                           (signed char)dy};
    return move;
}

#endif
