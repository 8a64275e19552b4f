/* The one walker: on the CPU, every ant but those of the L/R fast path and the plain reference
 * takes its steps here. It knows no board. Its caller keeps it on one, and logs or hashes its
 * moves. */
#ifndef ANTS_WALKER_H
#define ANTS_WALKER_H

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

typedef struct ant_walker {
    uint8_t *cell;
    const ant_move *row; /* of its table: its state and heading */
} ant_walker;

/* Takes a step, and returns the move made. `column` is the cell's colour, plus the distance to the
 * mirrored table if turn noise swaps this step. */
static inline const ant_move *walker_step(ant_walker *walker, const ant_move *table,
                                          size_t column) {
    const ant_move *move = &walker->row[column];
    const ant_move made = *move; /* before the store, which could alias it */
    *walker->cell = made.write;
    walker->cell += made.offset;
    const ant_move *row = table + made.next_row;
    __asm__("" : "+r"(row)); /* or this sum is put after the next cell's load */
    walker->row = row;
    return move;
}

#endif
