#include "rule/circuit.h"

#include "rule/life_gates.h"
#include "rule/synthesis/truth.h"

static int add_gate(circuit *circuit, int table, int x, int y, int z) {
    circuit->gates[circuit->gate_count] =
        (gate){(uint8_t)table, {(uint16_t)x, (uint16_t)y, (uint16_t)z}};
    return circuit->input_count + circuit->gate_count++;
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

static int shared_gate(circuit *circuit, int table, int x, int y, int z) {
    for (int i = 0; i < circuit->gate_count; i++) {
        const gate *old = &circuit->gates[i];
        if (old->table == table && old->input[0] == x && old->input[1] == y && old->input[2] == z)
            return circuit->input_count + i;
    }
    return add_gate(circuit, table, x, y, z);
}

/* Looks the `count` signals up in the table from `first` on. The first is the lowest digit. */
static int look_up(circuit *circuit, const truth *table, int first, const int *signals, int count) {
    if (count == 3)
        return shared_gate(circuit, (int)(table->word[first / 64] >> first % 64 & 0xff), signals[2],
                           signals[1], signals[0]);
    int low = look_up(circuit, table, first, signals, count - 1);
    int high = look_up(circuit, table, first + (1 << (count - 1)), signals, count - 1);
    return low == high ? low : shared_gate(circuit, GATE_SELECT, signals[count - 1], high, low);
}

static bool lives(const rule *rule, int cell, int sum) {
    return (cell ? rule->survival << 1 : rule->birth) >> sum & 1;
}

circuit_form circuit_best_form(const rule *rule) {
    if (rule_dimensions(rule) == 3)
        return CIRCUIT_OF_COUNT;
    return rule->totalistic && rule->neighbourhood == NEIGHBOURS_MOORE ? CIRCUIT_OF_ROW_SUMS
                                                                       : CIRCUIT_OF_CELLS;
}

void circuit_compile(const rule *rule, circuit_form form, circuit *circuit) {
    int signals[CIRCUIT_MAX_INPUTS] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    goal goal = {0};
    circuit->gate_count = 0;
    if (form == CIRCUIT_OF_CELLS) {
        circuit->input_count = CIRCUIT_MAX_INPUTS;
        for (int i = 0; i < TRUTH_WORDS; i++)
            goal.on.word[i] = rule->table[i];
        look_up(circuit, &goal.on, 0, signals, circuit->input_count);
    } else if (form == CIRCUIT_OF_COUNT) {
        circuit->input_count = rule->neighbourhood == NEIGHBOURS_CUBE ? 6 : 4;
        for (int i = 0; i < 1 << circuit->input_count; i++)
            goal_require(&goal, i, lives(rule, i & 1, i >> 1));
        look_up(circuit, &goal.on, 0, signals, circuit->input_count);
    } else {
        circuit->input_count = CIRCUIT_INPUTS;
        if (rule->birth == 1U << 3 && rule->survival == (1U << 2 | 1U << 3)) {
            compile_life(circuit);
            return;
        }
        int a = CIRCUIT_A_PARITY, b = CIRCUIT_B_PARITY, far = CIRCUIT_FAR_PARITY;
        signals[3] = add_gate(circuit, GATE_PARITY, a, b, far);
        signals[0] = add_gate(circuit, GATE_MAJORITY, a, b, far);
        signals[1] = add_gate(circuit, GATE_PARITY, a + 1, b + 1, far + 1);
        signals[2] = add_gate(circuit, GATE_MAJORITY, a + 1, b + 1, far + 1);
        signals[4] = CIRCUIT_CELL;
        for (int i = 0; i < 32; i++)
            goal_require(&goal, i,
                         lives(rule, i >> 4, 2 * (i & 1) + (i & 2) + (i & 4) + (i >> 3 & 1)));
        int ones = signals[3], by_cell[2];
        for (int cell = 0; cell < 2; cell++) {
            int even = look_up(circuit, &goal.on, 16 * cell, signals, 3);
            int odd = look_up(circuit, &goal.on, 16 * cell + 8, signals, 3);
            by_cell[cell] = shared_gate(circuit, GATE_SELECT, ones, odd, even);
        }
        add_gate(circuit, GATE_SELECT, CIRCUIT_CELL, by_cell[1], by_cell[0]);
    }
}
