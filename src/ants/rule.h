/* An ant's rule as a table, and the two notations that spell one: letters, and Pegg's lists. */
#ifndef ANTS_RULE_H
#define ANTS_RULE_H

#include <cellwarp/ants.h>

#include "ants/step.cuh"

enum {
    ANT_MAX_COLOURS = 128,
    ANT_MAX_STATES = 128,
    ANT_RULE_TEXT_SIZE = ANT_MAX_ACTIONS * sizeof "{{127,32,127}}" + 2,
};

/* The square lattice's turns. */
typedef enum ant_turn {
    TURN_NONE,
    TURN_RIGHT,
    TURN_BACK,
    TURN_LEFT,
} ant_turn;

typedef struct ant_rule {
    cw_ant_lattice lattice;
    int colours, states;
    bool in_letters;                     /* as it was given */
    ant_action actions[ANT_MAX_ACTIONS]; /* by state * colours + colour */
} ant_rule;

/* "square", "hex" and "triangular", and then NULL. */
extern const char *const ANT_LATTICE_NAMES[LATTICE_COUNT + 1];

/* Its letter in a word. */
const char *ant_turn_name(cw_ant_lattice lattice, int turn);

cw_status ant_rule_parse(const char *text, cw_ant_lattice lattice, ant_rule *rule, cw_error *error);
/* In the notation that it was given in: in upper case, or without spaces. */
void ant_rule_spell(const ant_rule *rule, char text[ANT_RULE_TEXT_SIZE]);
/* True if they are spelt alike, on one lattice. */
bool ant_rules_agree(const ant_rule *a, const ant_rule *b);

/* True if it is square, and L and R can spell it. Such an ant alternates axes, and can walk
 * backwards. */
bool ant_rule_is_classic(const ant_rule *rule);

#endif
