#include "engine/dense/cpu_line/circuit.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_CELLS = 2 * LINE_MAX_RANGE + 1,
    MAX_SUM_BITS = 15,
    SLOTS = 2 * LINE_MAX_GATES,
    UNUSED = UINT16_MAX, /* for bits that spell no state or sum */
};

/* An entry's index is `digit_count` digits in base `radix`, each of `digit_bits` values. */
typedef struct builder {
    line_circuit *circuit;
    const uint8_t *entries;
    int radix, digit_count, digit_bits;
    uint16_t bits[MAX_CELLS][MAX_SUM_BITS];
    uint16_t slots[SLOTS]; /* a hash table of the gates' values, so that each is made once */
} builder;

static uint16_t add_gate(builder *builder, line_gate gate) {
    line_circuit *circuit = builder->circuit;
    size_t slot = (gate.inputs[0] * 7919U + gate.inputs[1] * 523U + gate.inputs[2] * 31U) % SLOTS;
    for (; builder->slots[slot]; slot = (slot + 1) % SLOTS) {
        const line_gate *known = &circuit->gates[builder->slots[slot] - circuit->first_gate];
        if (known->kind == gate.kind && memcmp(known->inputs, gate.inputs, sizeof gate.inputs) == 0)
            return builder->slots[slot];
    }
    circuit->is_too_large |= circuit->gate_count == LINE_MAX_GATES;
    if (circuit->is_too_large)
        return LINE_ZEROS;
    circuit->gates[circuit->gate_count] = gate;
    return builder->slots[slot] = (uint16_t)(circuit->first_gate + circuit->gate_count++);
}

static uint16_t input_of(const line_circuit *circuit, int cell, int plane) {
    return (uint16_t)(LINE_FIRST_INPUT + cell * circuit->planes + plane);
}

/* Adds up a column of equal weights at a time; its carries join the next. */
static void add_cells(builder *builder) {
    const line_circuit *circuit = builder->circuit;
    uint16_t column[2 * MAX_CELLS + 2];
    int count = 0;
    for (int bit = 0; bit < builder->digit_bits; bit++) {
        for (int cell = 0; bit < circuit->planes && cell <= 2 * circuit->range; cell++)
            column[count++] = input_of(circuit, cell, bit);
        uint16_t sum = count ? column[0] : LINE_ZEROS;
        int carries = 0;
        for (int i = 1; i < count; i += 2) {
            line_gate gate = {LINE_MAJORITY,
                              {sum, column[i], i + 1 < count ? column[i + 1] : LINE_ZEROS}};
            column[carries++] = add_gate(builder, gate);
            gate.kind = LINE_PARITY;
            sum = add_gate(builder, gate);
        }
        builder->bits[0][bit] = sum;
        count = carries;
    }
}

/* One plane of the entries whose index begins with the digits `index`, and then with the bits of
 * `value` above `bit`. */
static uint16_t decide(builder *builder, int plane, int digit, int index, int bit, int value) {
    if (value >= builder->radix || builder->circuit->is_too_large)
        return UNUSED;
    if (digit == builder->digit_count)
        return builder->entries[index] >> plane & 1 ? LINE_ONES : LINE_ZEROS;
    if (bit < 0)
        return decide(builder, plane, digit + 1, index * builder->radix + value,
                      builder->digit_bits - 1, 0);
    const uint16_t clear = decide(builder, plane, digit, index, bit - 1, value);
    const uint16_t set = decide(builder, plane, digit, index, bit - 1, value | 1 << bit);
    const uint16_t test = builder->bits[digit][bit];
    if (set == UNUSED || set == clear)
        return clear;
    return set == LINE_ONES && clear == LINE_ZEROS
               ? test
               : add_gate(builder, (line_gate){LINE_SELECT, {test, set, clear}});
}

static void build(const line_rule *line, line_circuit *circuit) {
    const int cells = 2 * line->range + 1;
    builder builder = {circuit, line->entries, .radix = line->states, .digit_count = cells};
    circuit->first_gate = input_of(circuit, cells, 0);
    if (line->is_totalistic) {
        builder.radix = (int)line_entry_count(line);
        builder.digit_count = 1;
    }
    builder.digit_bits = state_planes(builder.radix);
    if (line->is_totalistic)
        add_cells(&builder);
    else
        for (int cell = 0; cell < cells; cell++)
            for (int plane = 0; plane < circuit->planes; plane++)
                builder.bits[cell][plane] = input_of(circuit, cell, plane);
    for (int plane = 0; plane < circuit->planes; plane++)
        circuit->outputs[plane] = decide(&builder, plane, 0, 0, builder.digit_bits - 1, 0);
}

static void *compile(const rule *rule) {
    const line_rule *line = line_rule_of(rule);
    line_circuit *circuit = calloc(1, sizeof *circuit);
    if (!circuit)
        return NULL;
    circuit->range = line->range;
    circuit->planes = rule_planes(rule);
    if (line->states == 2 && line->range == 1) {
        for (int i = 0; i < 8; i++)
            circuit->elementary |= line->entries[i] << i;
    } else {
        circuit->elementary = -1;
        build(line, circuit);
    }
    return circuit;
}

const line_circuit *line_circuit_of(const rule *rule) {
    return rule_compiled(rule, compile, free);
}
