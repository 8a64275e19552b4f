/* A rule as an array of next states, laid out as cellwarp/rule_table.h says. */
#ifndef RULE_TABLE_ARRAY_H
#define RULE_TABLE_ARRAY_H

#include <cellwarp/rule_table.h>

#include "rule/rule.h"

enum {
    ARRAY_MAX_ENTRIES = 1 << 21 /* the worst tree of such an array still fits in a rule file */
};

/* For each place of the 3x3 square, how far its state moves the index; 0 if it is no neighbour. */
void array_strides(cw_neighbourhood neighbourhood, int states, size_t strides[9]);

/* As cw_rule_from_table, for a table that is known to be right. */
cw_status array_spell(const cw_rule_table *table, const char *name, char **spelt, cw_error *error);

#endif
