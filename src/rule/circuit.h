/* A rule as a circuit of three-input gates over bit planes: what the fast back ends run. */
#ifndef RULE_CIRCUIT_H
#define RULE_CIRCUIT_H

#include "rule/rule.h"

/* Signals below CIRCUIT_INPUTS are these; signal CIRCUIT_INPUTS + i is the output of gate i. Each
 * of the cell's three rows comes summed into a parity and a majority bit. Rows a and b are the
 * cell's own and one beside it, in either order. The cell in that other row sees the same a and b,
 * so gates that read nothing else serve both. */
enum {
    CIRCUIT_A_PARITY,
    CIRCUIT_A_MAJORITY,
    CIRCUIT_B_PARITY,
    CIRCUIT_B_MAJORITY,
    CIRCUIT_FAR_PARITY,
    CIRCUIT_FAR_MAJORITY,
    CIRCUIT_CELL,
    CIRCUIT_INPUTS,
    CIRCUIT_MAX_GATES = 16,
};

typedef struct gate {
    uint8_t table; /* the result for inputs x, y, z is bit 4x + 2y + z */
    uint16_t input[3];
} gate;

/* The last gate gives the cell's next state. */
typedef struct circuit {
    int gate_count;
    gate gates[CIRCUIT_MAX_GATES];
} circuit;

void circuit_compile(const rule *rule, circuit *circuit);

#endif
