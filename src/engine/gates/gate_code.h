/* Straight-line code for a circuit, or for some wires of a netlist, over arrays of vectors. On
 * x86-64 and Arm it is machine code (engine/gates/machine_code.h). Elsewhere, or where the system
 * forbids that, it is interpreted: each gate runs over a stretch of the arrays before the next. */
#ifndef ENGINE_GATES_GATE_CODE_H
#define ENGINE_GATES_GATE_CODE_H

#include "base/cpu.h"
#include "rule/circuit/circuit.h"
#include "rule/circuit/netlist.h"

enum {
    GATE_BASES = 4,
    GATE_SCRATCH = GATE_BASES, /* the base of values that only the code itself sees */
    GATE_NOWHERE,
};

/* An array that begins `offset` vectors after one of the pointers given to gate_code_run. */
typedef struct gate_place {
    int base;
    int64_t offset;
} gate_place;

typedef struct gate_target {
    wire wire;
    gate_place place;
} gate_target;

typedef struct gate_step {
    uint8_t table; /* as GATE3's */
    uint16_t input[3], output;
} gate_step;

typedef struct gate_code gate_code;
typedef void gate_code_fn(void *base0, void *base1, void *base2, void *base3, int64_t vectors,
                          const gate_code *code);

struct gate_code {
    gate_code_fn *run;
    int length, value_count, scratch_count;
    gate_step *steps;
    gate_place *places; /* of the values that the steps name */
    void *machine_code;
    size_t machine_bytes, bytes; /* the second is about all that it holds */
};

/* `given` has a place for each node: GATE_NOWHERE for one that is to be worked out if need be,
 * which no plane or shift can be. No target may overlap another, or a node that is read. Call
 * gate_code_free even if it fails. */
cw_status gate_code_make(const netlist *netlist, const gate_place *given,
                         const gate_target *targets, int target_count, cpu_isa isa, gate_code *code,
                         cw_error *error);
/* Compiles a rule's circuit, with the gates that suit the chip. `inputs` has a place for each of
 * its inputs. The cells that live go to base 3, which may be an input's very place, but must not
 * otherwise overlap one. Call gate_code_free even if it fails. */
cw_status gate_code_of_rule(const life_rule *rule, circuit_form form,
                            const gate_place inputs[CIRCUIT_MAX_INPUTS], cpu_isa isa,
                            gate_code *code, cw_error *error);
void gate_code_free(gate_code *code);

/* The arrays are aligned to a vector, and have at least one. Threads may run one code at once. */
static inline void gate_code_run(const gate_code *code, void *base0, void *base1, void *base2,
                                 void *base3, int64_t vectors) {
    code->run(base0, base1, base2, base3, vectors, code);
}

/* The 64-bit lanes of a vector. */
static inline int gate_lanes(cpu_isa isa) {
    return isa == CPU_AVX512 ? 8 : isa == CPU_AVX2 ? 4 : 2;
}

typedef struct gate_interpreter {
    gate_code_fn *run;
} gate_interpreter;

DECLARE_PER_ISA(gate_interpreter, gate_interpreter);

#endif
