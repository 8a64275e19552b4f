/* A two-state rule as a netlist, or as part of a larger one. */
#include <string.h>

#include "rule/circuit/netlist.h"
#include "rule/circuit/splitting.h"

/* Three cells' parity, and whether they are mixed: their majority is the difference. */
typedef struct row_sum {
    wire parity, mixed;
} row_sum;

static row_sum sum_row(netlist *n, wire alive, int dy) {
    const wire west = wire_at(n, alive, -1, 0), east = wire_at(n, alive, 1, 0);
    const wire odd = wire_xor(n, west, east), parity = wire_xor(n, odd, alive);
    const wire mixed = wire_or(n, odd, wire_xor(n, west, alive));
    return (row_sum){wire_at(n, parity, 0, dy), wire_at(n, mixed, 0, dy)};
}

/* The circuit of engine/simd/life_cell.h. */
static wire wire_conway(netlist *n, wire alive) {
    const row_sum a = sum_row(n, alive, 0), b = sum_row(n, alive, -1), far = sum_row(n, alive, 1);
    const wire pair0 = wire_xor(n, a.parity, b.parity), pair1 = wire_xor(n, b.mixed, b.parity);
    const wire pair2 = wire_xor(n, a.mixed, pair1);
    const wire pair3 = wire_and(n, wire_xor(n, a.parity, a.mixed), pair1);
    const wire pair4 = wire_or(n, pair0, pair2), differs = wire_xor(n, far.parity, b.parity);
    const wire odd_or_alive = wire_or(n, wire_xor(n, pair0, far.parity), alive);
    const wire excluded = wire_xor(n, wire_xor(n, wire_and(n, differs, pair0), pair2), far.mixed);
    const wire allowed = wire_xor(n, wire_or(n, differs, pair4), pair3);
    return wire_and(n, wire_and(n, allowed, odd_or_alive), wire_not(excluded));
}

static wire wire_of_gate(netlist *n, const split *splits, int table, const wire pins[3]) {
    static const node_kind kinds[] = {
        [0x4] = NODE_AND_NOT, [0x6] = NODE_XOR, [0x8] = NODE_AND, [0xe] = NODE_OR};
    if (table & 1)
        return wire_not(wire_of_gate(n, splits, table ^ 0xff, pins));
    const split split = splits[table];
    if (!split.gates)
        return table ? pins[table == 0xf0 ? 0 : table == 0xcc ? 1 : 2] : WIRE_FALSE;
    const wire a = wire_of_gate(n, splits, split.a, pins);
    const wire b = wire_of_gate(n, splits, split.b, pins);
    return split.last == 0x2 ? wire_of_node(n, NODE_AND_NOT, b, a)
                             : wire_of_node(n, kinds[split.last], a, b);
}

wire wire_of_circuit(netlist *n, const circuit *circuit, const wire *inputs) {
    split splits[256];
    find_splits(splits);
    wire signals[CIRCUIT_MAX_INPUTS + CIRCUIT_MAX_GATES], *next = signals + circuit->input_count;
    memcpy(signals, inputs, (size_t)circuit->input_count * sizeof *inputs);
    for (const gate *gate = circuit->gates; gate < circuit->gates + circuit->gate_count; gate++)
        *next++ = wire_of_gate(
            n, splits, gate->table,
            (wire[]){signals[gate->input[0]], signals[gate->input[1]], signals[gate->input[2]]});
    return next[-1];
}

/* From the circuit of three-input gates. */
static wire wire_circuit(netlist *n, const life_rule *rule, wire alive) {
    circuit circuit;
    const circuit_form form = circuit_best_form(rule);
    circuit_compile(rule, form, &circuit);
    wire signals[CIRCUIT_MAX_INPUTS];
    for (int i = 0; form == CIRCUIT_OF_CELLS && i < CIRCUIT_MAX_INPUTS; i++)
        signals[i] = wire_at(n, alive, 1 - i % 3, 1 - i / 3);
    for (int row = 0; form == CIRCUIT_OF_ROW_SUMS && row < 3; row++) {
        const row_sum sum = sum_row(n, alive, (int[]){0, -1, 1}[row]);
        signals[CIRCUIT_A_PARITY + 2 * row] = sum.parity;
        signals[CIRCUIT_A_MAJORITY + 2 * row] = wire_xor(n, sum.parity, sum.mixed);
        signals[CIRCUIT_CELL] = alive;
    }
    return wire_of_circuit(n, &circuit, signals);
}

wire wire_life(netlist *n, const life_rule *rule, wire alive) {
    return is_conway(rule) ? wire_conway(n, alive) : wire_circuit(n, rule, alive);
}

void netlist_of_circuit(const life_rule *life, circuit_form form, netlist *n) {
    circuit circuit;
    circuit_draft(life, form, &circuit);
    netlist_begin(n, circuit.input_count);
    wire inputs[CIRCUIT_MAX_INPUTS];
    for (int i = 0; i < circuit.input_count; i++)
        inputs[i] = wire_of_plane(i);
    n->outputs[0] = wire_of_circuit(n, &circuit, inputs);
    netlist_shrink_circuit(n);
}
