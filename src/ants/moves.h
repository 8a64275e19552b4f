/* The one definition of a step, for every walker but the L/R fast path and the plain reference.
 *
 * A rule on its lattice becomes a table, with a row for each state and heading, and in it a move
 * for each colour. A step on any board is then:
 *
 *     move = &moves[row + *cell];  *cell = move->write;  cell += move->offset;  row =
 * move->next_row;
 */
#ifndef ANTS_MOVES_H
#define ANTS_MOVES_H

#include "ants/rule.h"

enum {
    ANT_MAX_MOVES = MAX_HEADINGS * ANT_MAX_ACTIONS
};

/* Eight bytes, so that an index scales for free. */
typedef struct ant_move {
    int16_t offset; /* dx + dy * stride */
    uint16_t next_row;
    uint8_t write, heading; /* the heading is the one after the turn */
    int8_t dx, dy;
} ant_move;

static inline int ant_move_count(const ant_rule *rule) {
    return rule->states * lattice_headings(rule->lattice) * rule->colours;
}

static inline int ant_row(const ant_rule *rule, int state, int heading) {
    return (state * lattice_headings(rule->lattice) + heading) * rule->colours;
}

/* These two also take the index of a move. */
static inline int ant_row_state(const ant_rule *rule, int row) {
    return row / rule->colours / lattice_headings(rule->lattice);
}

static inline int ant_row_heading(const ant_rule *rule, int row) {
    return row / rule->colours % lattice_headings(rule->lattice);
}

/* Fills in ant_move_count moves, for a board whose rows are `stride` cells apart. `mirrored` gives
 * those of a step that turn noise swaps. */
void ant_moves_tabulate(const ant_rule *rule, bool mirrored, int stride, ant_move *moves);

#endif
