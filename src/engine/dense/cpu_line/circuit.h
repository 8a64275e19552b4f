/* A 1D rule as logic gates, for bit slicing. The table becomes a reduced decision diagram over the
 * binary digits of the cells, with a select gate for each node. For a totalistic rule it is over
 * the digits of their sum, which full adders make. */
#ifndef ENGINE_DENSE_CPU_LINE_CIRCUIT_H
#define ENGINE_DENSE_CPU_LINE_CIRCUIT_H

#include "base/cpu.h"
#include "rule/line/line.h"

enum {
    LINE_MAX_GATES = 2048,   /* with more, it is quicker to look up each cell */
    LINE_STRETCH_WORDS = 32, /* each gate runs over so many before the next */
    LINE_VECTOR_WORDS = 8,   /* of the widest vector */
};

/* Values are numbered: these two, then each cell's planes from left to right, then the gates. */
enum {
    LINE_ZEROS,
    LINE_ONES,
    LINE_FIRST_INPUT,
};

typedef struct line_gate {
    enum {
        LINE_SELECT, /* the first input picks the second where it is set, else the third */
        LINE_PARITY,
        LINE_MAJORITY,
    } kind;
    uint16_t inputs[3];
} line_gate;

typedef struct line_circuit {
    int range, planes;
    int elementary; /* the rule's number, which is one gate; else -1 */
    bool is_too_large;
    int first_gate, gate_count;
    uint16_t outputs[8];
    line_gate gates[LINE_MAX_GATES];
} line_circuit;

/* It lasts as long as the rule. NULL if there is no memory. */
const line_circuit *line_circuit_of(const rule *rule);

typedef struct line_kernel {
    /* One generation of `words` words, rounded up to a vector, in planes `stride` words apart. It
     * reads a word beyond each end. `values` has LINE_STRETCH_WORDS for each value, and all is
     * aligned to a vector. */
    void (*step)(const line_circuit *circuit, const uint64_t *from, uint64_t *to, int64_t words,
                 int64_t stride, uint64_t *values);
} line_kernel;

DECLARE_PER_ISA(line_kernel, line_kernel);

#endif
