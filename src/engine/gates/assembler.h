/* Encodes the few instructions that gates need. x86.c and arm.c each define it for their chips. */
#ifndef ENGINE_GATES_ASSEMBLER_H
#define ENGINE_GATES_ASSEMBLER_H

#include <string.h>

#include "engine/gates/gate_code.h"

enum {
    IN_MEMORY = -1,
    PAGE = 4096, /* at least; the stack grows by no more at once, so as to meet its guard page */
};

typedef enum operation {
    OP_LOAD,  /* first = last */
    OP_STORE, /* last = first */
    OP_AND,   /* first = second & last */
    OP_NOT_AND,
    OP_OR,
    OP_XOR,
    OP_EQUAL,
    OP_TERNARY, /* of all three, by the table that follows it */
} operation;

typedef struct assembler {
    cpu_isa isa;
    uint8_t *at;
    bool is_out_of_reach; /* a displacement needs more than 32 bits */

    /* assemble_entry sets these. */
    int registers;
    bool reads_memory;    /* a gate's last operand may be there */
    bool first_is_second; /* a gate has only two operands */
} assembler;

/* The start of a gate_code_fn, up to its loop. */
void assemble_entry(assembler *a, int scratch_vectors);
/* The operands are registers, but the last is at `place` if it is IN_MEMORY. */
void assemble(assembler *a, operation operation, int first, int second, int last, gate_place place);
/* The end of the loop, and the return. */
void assemble_exit(assembler *a, const uint8_t *loop);

static inline void put(assembler *a, int64_t number, size_t bytes) {
    memcpy(a->at, &number, bytes);
    a->at += bytes;
}

#endif
