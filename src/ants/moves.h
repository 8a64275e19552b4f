/* A rule's table of moves (step.cuh), for the walkers on the unbounded plane. */
#ifndef ANTS_MOVES_H
#define ANTS_MOVES_H

#include "ants/rule.h"

static inline int ant_move_count(const ant_rule *rule) {
    return rule->states * lattice_headings((int)rule->lattice) * rule->colours;
}

static inline int ant_row(const ant_rule *rule, int state, int heading) {
    return (state * lattice_headings((int)rule->lattice) + heading) * rule->colours;
}

/* These two also take the index of a move. */
static inline int ant_row_state(const ant_rule *rule, int row) {
    return row / rule->colours / lattice_headings((int)rule->lattice);
}

static inline int ant_row_heading(const ant_rule *rule, int row) {
    return row / rule->colours % lattice_headings((int)rule->lattice);
}

/* Fills in ant_move_count moves, for a board whose rows are `stride` cells apart. `mirrored` gives
 * those of a step that turn noise swaps. */
void ant_moves_tabulate(const ant_rule *rule, bool mirrored, int stride, ant_move *moves);

#endif
