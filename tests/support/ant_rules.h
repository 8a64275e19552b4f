#ifndef SUPPORT_ANT_RULES_H
#define SUPPORT_ANT_RULES_H

#include "ants/rule.h"
#include "support/random.h"

/* A random word or turmite, up to the largest. */
static inline void roll_lattice_rule(dice *dice, cw_ant_lattice lattice,
                                     char text[ANT_RULE_TEXT_SIZE]) {
    static const int shapes[][2] = {{1, 1}, {1, 2}, {1, 3},   {1, 5},   {1, 128},
                                    {2, 2}, {2, 2}, {2, 3},   {3, 2},   {3, 3},
                                    {5, 1}, {7, 9}, {16, 16}, {2, 128}, {128, 2}};
    const int *shape = PICK(dice, shapes);
    ant_rule rule = {.lattice = lattice, .states = shape[0], .colours = shape[1]};
    rule.in_letters = rule.states == 1 && roll(dice, 0, 2);
    for (int i = 0; i < rule.states * rule.colours; i++) {
        ant_action *action = &rule.actions[i];
        action->write = (uint8_t)roll(dice, 0, rule.colours - 1);
        action->turn = (uint8_t)roll(dice, 0, lattice_headings((int)lattice) - 1);
        action->turn |= lattice == CW_ANT_TRIANGULAR;
        action->next_state = (uint8_t)roll(dice, 0, rule.states - 1);
    }
    ant_rule_spell(&rule, text);
}

static inline void roll_ant_rule(dice *dice, char text[ANT_RULE_TEXT_SIZE]) {
    roll_lattice_rule(dice, CW_ANT_SQUARE, text);
}

#endif
