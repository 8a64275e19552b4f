#include "rule/circuit_cuda.h"

void circuit_write_cuda(const circuit *circuit, text *source) {
    text_append(source, "inline word apply_rule(const word (&in)[%d]) {\n", CIRCUIT_INPUTS);
    for (int i = 0; i < CIRCUIT_INPUTS; i++)
        text_append(source, "    word s%d = in[%d];\n", i, i);
    for (int i = 0; i < circuit->gate_count; i++) {
        const gate *gate = &circuit->gates[i];
        text_append(source, "    word s%d = gate<0x%02x>(s%d, s%d, s%d);\n", CIRCUIT_INPUTS + i,
                    gate->table, gate->input[0], gate->input[1], gate->input[2]);
    }
    text_append(source, "    return s%d;\n}\n", CIRCUIT_INPUTS + circuit->gate_count - 1);
}
