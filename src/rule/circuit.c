#include "rule/circuit.h"

#include "rule/life_gates.h"

enum {
    GATE_PARITY = 0x96,
    GATE_MAJORITY = 0xe8,
    GATE_SELECT = 0xca, /* x ? y : z */
};

static int add_gate(circuit *circuit, int table, int x, int y, int z) {
    circuit->gates[circuit->gate_count] =
        (gate){(uint8_t)table, {(uint16_t)x, (uint16_t)y, (uint16_t)z}};
    return CIRCUIT_INPUTS + circuit->gate_count++;
}

static void compile_life(circuit *circuit) {
    int a_parity = CIRCUIT_A_PARITY, a_majority = CIRCUIT_A_MAJORITY;
    int b_parity = CIRCUIT_B_PARITY, b_majority = CIRCUIT_B_MAJORITY;
    int far_parity = CIRCUIT_FAR_PARITY, far_majority = CIRCUIT_FAR_MAJORITY, cell = CIRCUIT_CELL;
#define GATE(name, table, x, y, z) int name = add_gate(circuit, table, x, y, z);
    LIFE_PAIR_GATES(GATE)
    LIFE_CELL_GATES(GATE)
#undef GATE
    (void)next;
}

/* Adds up all nine cells, then looks the sum up in the rule's table. */
static void compile_totalistic(const rule *rule, circuit *circuit) {
    int a = CIRCUIT_A_PARITY, b = CIRCUIT_B_PARITY, far = CIRCUIT_FAR_PARITY;
    int ones = add_gate(circuit, GATE_PARITY, a, b, far);
    int carry = add_gate(circuit, GATE_MAJORITY, a, b, far);
    int twos = add_gate(circuit, GATE_PARITY, a + 1, b + 1, far + 1);
    int fours = add_gate(circuit, GATE_MAJORITY, a + 1, b + 1, far + 1);

    int by_cell[2];
    for (int cell = 0; cell < 2; cell++) {
        uint32_t alive_at_sum = cell ? rule->survival << 1 : rule->birth;
        int by_ones[2];
        for (int one = 0; one < 2; one++) {
            int table = 0;
            for (int i = 0; i < 8; i++) {
                int sum = one + 2 * (i & 1) + 2 * (i >> 1 & 1) + 4 * (i >> 2);
                table |= (int)(alive_at_sum >> sum & 1) << i;
            }
            by_ones[one] = add_gate(circuit, table, fours, twos, carry);
        }
        by_cell[cell] = add_gate(circuit, GATE_SELECT, ones, by_ones[1], by_ones[0]);
    }
    add_gate(circuit, GATE_SELECT, CIRCUIT_CELL, by_cell[1], by_cell[0]);
}

circuit_form circuit_best_form(const rule *rule) {
    (void)rule;
    return CIRCUIT_OF_ROW_SUMS;
}

void circuit_compile(const rule *rule, circuit_form form, circuit *circuit) {
    (void)form;
    circuit->input_count = CIRCUIT_INPUTS;
    circuit->gate_count = 0;
    if (rule_is_life(rule))
        compile_life(circuit);
    else
        compile_totalistic(rule, circuit);
}
