/* The fewest gates of two inputs that do the work of each gate of three. Negations are free. */
#ifndef RULE_CIRCUIT_SPLITTING_H
#define RULE_CIRCUIT_SPLITTING_H

#include <stdint.h>

enum {
    MOST_SPLIT_GATES = 4
};

/* A constant, an input or its negation has no gates. Any other table is a last gate over two tables
 * that have fewer. */
typedef struct split {
    uint8_t gates;
    uint8_t last; /* its result for a, b is bit 2a + b */
    uint8_t a, b;
} split;

void find_splits(split of_table[256]);

#endif
