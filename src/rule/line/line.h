/* Rules of one dimension, in Wolfram's numbering: Rule110, Rule1234,K3,R1 and the totalistic
 * Code777,K3,R1. The number's digits in base K, lowest first, are the table's entries. Their worlds
 * are one cell high and hold true states, so there is no background. */
#ifndef RULE_LINE_LINE_H
#define RULE_LINE_LINE_H

#include "rule/rule.h"

enum {
    LINE_MAX_ENTRIES = 1 << 17,
    LINE_MAX_RANGE = 32,
};

typedef struct line_rule {
    int states, range;
    /* Then an entry's index is the sum of the 2 range + 1 cells; else it is their number in base
     * `states`, with the leftmost cell as the highest digit. A parsed rule is totalistic if it can
     * be, except that an elementary one never is. */
    bool is_totalistic;
    const uint8_t *entries; /* next states */
} line_rule;

/* NULL for a rule of another family. */
const line_rule *line_rule_of(const rule *rule);

/* How many entries the table has, which it does not read; past LINE_MAX_ENTRIES, just more. */
int64_t line_entry_count(const line_rule *line);

/* The canonical name of a table within the limits, whose entries are states. The caller frees it.
 * NULL if there is no memory. */
char *line_rule_text(const line_rule *line);

/* The next state of the middle one of 2 range + 1 cells. */
static inline uint8_t line_next_state(const line_rule *line, const uint8_t *cells) {
    const int radix = line->is_totalistic ? 1 : line->states;
    int index = 0;
    for (int i = 0; i <= 2 * line->range; i++)
        index = index * radix + cells[i];
    return line->entries[index];
}

#endif
