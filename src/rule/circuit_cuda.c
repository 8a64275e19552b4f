#include "rule/circuit_cuda.h"

void circuit_write_cuda(const circuit *circuit, const char *name, text *source) {
    text_append(source, "inline word %s(const word (&in)[%d]) {\n", name, circuit->input_count);
    for (int i = 0; i < circuit->input_count; i++)
        text_append(source, "    word s%d = in[%d];\n", i, i);
    for (int i = 0; i < circuit->gate_count; i++) {
        const gate *gate = &circuit->gates[i];
        text_append(source, "    word s%d = gate<0x%02x>(s%d, s%d, s%d);\n",
                    circuit->input_count + i, gate->table, gate->input[0], gate->input[1],
                    gate->input[2]);
    }
    text_append(source, "    return s%d;\n}\n", circuit->input_count + circuit->gate_count - 1);
}
