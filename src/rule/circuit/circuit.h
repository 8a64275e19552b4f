/* The circuit compiler: logic synthesis of a rule into three-input gates, which the fast engines
 * run bit-sliced. CUDA's lop3 and AVX-512's vpternlog are any such gate in one instruction.
 * Other chips get a draft, split into two-input gates and shrunk again (netlist_of_circuit).
 *
 *   1. A fixed front (synthesis/fronts.h) reduces the inputs: carry-save adders for a totalistic
 *      rule, or signals that tell the neighbours' shapes apart.
 *   2. The rest is decomposed greedily, from the output down (decompose.h).
 *   3. Resubstitution (rewire.h) expresses gates by other signals, using as don't-cares the inputs
 *      that cannot occur (Mishchenko and Brayton, "Scalable Logic Synthesis using a Simple Circuit
 *      Structure", 2006).
 *
 * Any Life-like rule takes at most 10 gates after the row sums, an isotropic one about 40, and a
 * random table about 61. The search is deterministic, so compiled kernels can be cached. */
#ifndef RULE_CIRCUIT_CIRCUIT_H
#define RULE_CIRCUIT_CIRCUIT_H

#include "rule/life/life.h"

enum {
    CIRCUIT_MAX_INPUTS = 9,
    CIRCUIT_MAX_GATES = 200,
};

typedef enum circuit_form {
    /* The nine cells of the neighbourhood: input i is bit i of the index into the rule's table. */
    CIRCUIT_OF_CELLS,
    /* For totalistic Moore rules: the inputs below. */
    CIRCUIT_OF_ROW_SUMS,
    /* For 3D rules: the cell, then the binary digits, lowest first, of the number of live cells in
     * its neighbourhood, itself included. That is five digits for the cube, and three for faces. */
    CIRCUIT_OF_COUNT,
} circuit_form;

/* Each of the cell's three rows comes summed into a parity and a majority bit. Rows a and b are the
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
};

typedef struct gate {
    uint8_t table; /* the result for inputs x, y, z is bit 4x + 2y + z */
    uint16_t input[3];
} gate;

/* Signals below input_count are the inputs, and signal input_count + i is the output of gate i.
 * There is at least one gate, every gate is needed, and the last says whether the cell lives. */
typedef struct circuit {
    int input_count, gate_count;
    gate gates[CIRCUIT_MAX_GATES];
} circuit;

/* The form that gives the smallest circuit. Any 2D rule can also be compiled CIRCUIT_OF_CELLS. */
circuit_form circuit_best_form(const life_rule *rule);

/* The same rule always gives the same circuit. */
void circuit_compile(const life_rule *rule, circuit_form form, circuit *circuit);
/* Leaves out step 3, for a caller that shrinks the circuit in its own way. */
void circuit_draft(const life_rule *rule, circuit_form form, circuit *circuit);

#endif
