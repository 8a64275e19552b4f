/* Life and its relatives: rules of birth and survival, with the decay of Generations. The vector
 * and GPU kernels are written for these. */
#ifndef RULE_LIFE_LIFE_H
#define RULE_LIFE_LIFE_H

#include "rule/rule.h"

/* The bits of an index into a rule's table, in the order of Golly's MAP. */
enum {
    CELL_NW = 256,
    CELL_N = 128,
    CELL_NE = 64,
    CELL_W = 32,
    CELL_SELF = 16,
    CELL_E = 8,
    CELL_SW = 4,
    CELL_S = 2,
    CELL_SE = 1,
    RULE_TABLE_BITS = 512,
};

/* Says which cells live, from those in state 1. It has no padding, so it compares as bytes. */
typedef struct life_rule {
    uint64_t table[RULE_TABLE_BITS / 64]; /* in 2D, always: by the cell's 3x3 neighbourhood */
    uint16_t states;
    uint16_t totalistic; /* only the number of live neighbours matters, so the last two hold */
    neighbourhood neighbourhood;
    uint32_t birth;    /* bit n: a dead cell with n live neighbours comes alive */
    uint32_t survival; /* bit n: a live cell with n live neighbours stays alive */
} life_rule;

extern const struct rule_family life_family; /* the 2D one */

/* The definition of a rule in 2D or 3D, or NULL if its family is another. */
const life_rule *life_of(const rule *rule);

/* Generations: a cell in state 0 or 1 is in state 1 next if it lives. Otherwise 0 stays 0, and any
 * other state counts up, round to 0. */
static inline uint8_t life_next_state(const life_rule *rule, int state, bool lives) {
    return (uint8_t)(state <= 1 && lives ? 1 : state && state + 1 < rule->states ? state + 1 : 0);
}

static inline bool table_get(const life_rule *rule, unsigned index) {
    return rule->table[index / 64] >> index % 64 & 1;
}

static inline void table_set(life_rule *rule, unsigned index, bool lives) {
    rule->table[index / 64] |= (uint64_t)lives << index % 64;
}

/* The bits of an index that are neighbours in a 2D neighbourhood. */
unsigned table_neighbours(neighbourhood neighbourhood);

/* True if only the number of a cell's eight neighbours matters, whatever the states. */
static inline bool is_life_like(const life_rule *rule) {
    return rule->totalistic && rule->neighbourhood == NEIGHBOURS_MOORE;
}

/* True if live cells are found as in Conway's Life, whatever the states. */
static inline bool is_conway(const life_rule *rule) {
    return is_life_like(rule) && rule->birth == 1U << 3 && rule->survival == (1U << 2 | 1U << 3);
}

/* What `rule` does, from a generation of this parity, to the cells that differ from the background
 * of `world`. That turns B0 into an ordinary rule, or two in turn. */
life_rule life_against_background(const life_rule *rule, const struct rule *world, uint64_t parity);

/* Refuses a Wolfram rule in a world one cell high; a height of 0 is the unbounded plane's. */
cw_status life_check_height(const rule *rule, int64_t height, cw_error *error);

#endif
