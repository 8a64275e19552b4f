/* A rule as a table, and the notations that spell one. */
#ifndef RULE_RULE_H
#define RULE_RULE_H

#include <cellwarp/common.h>

enum {
    RULE_NAME_SIZE = 160
};

typedef struct rule {
    int states;
    uint32_t birth;            /* bit n: a dead cell with n live neighbours comes alive */
    uint32_t survival;         /* bit n: a live cell with n live neighbours stays alive */
    char name[RULE_NAME_SIZE]; /* the one canonical spelling, without a topology */
} rule;

/* Reads the `length` bytes of a rule without a topology suffix. */
cw_status rule_parse(const char *text, size_t length, rule *rule, cw_error *error);

bool rule_is_life(const rule *rule);

/* True for LifeHistory, LifeSuper and their like: a two-state rule whose extra states only mark
 * cells. The odd states are the live ones. */
bool rule_only_marks_cells(const char *text, size_t length);

#endif
