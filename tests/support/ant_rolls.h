/* Seeded rules and headings for ants, on any lattice. */
#ifndef SUPPORT_ANT_ROLLS_H
#define SUPPORT_ANT_ROLLS_H

#include <stdio.h>

#include "ants/rule.h"
#include "support/random.h"

static inline int roll_turn(dice *dice, cw_ant_lattice lattice) {
    if (lattice == CW_ANT_HEX)
        return (int)roll(dice, 0, 5);
    if (roll(dice, 0, 2))
        return roll(dice, 0, 1) ? 1 : lattice_headings((int)lattice) - 1;
    return lattice == CW_ANT_SQUARE ? 2 * (int)roll(dice, 0, 1) : 3;
}

/* A word, or a turmite of at most so many states. */
static inline void roll_ant_rule(dice *dice, cw_ant_lattice lattice, int colours, int most_states,
                                 char text[ANT_RULE_TEXT_SIZE]) {
    ant_rule rule = {.lattice = lattice, .colours = colours, .in_letters = roll(dice, 0, 1)};
    rule.states = rule.in_letters ? 1 : (int)roll(dice, 1, most_states);
    for (int i = 0; i < rule.states * colours; i++) {
        ant_action *action = &rule.actions[i];
        action->write = (uint8_t)(rule.in_letters ? (i + 1) % colours : roll(dice, 0, colours - 1));
        action->turn = (uint8_t)roll_turn(dice, lattice);
        action->next_state = (uint8_t)roll(dice, 0, rule.states - 1);
    }
    ant_rule_spell(&rule, text);
}

static inline int roll_heading(dice *dice, cw_ant_lattice lattice, int64_t x, int64_t y) {
    const int heading = (int)roll(dice, 0, lattice_headings((int)lattice) - 1);
    return lattice_allows((int)lattice, x, y, heading) ? heading : heading ^ 1;
}

#endif
