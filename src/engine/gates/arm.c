/* AArch64's NEON. The bases come in x0 to x3, and the count in x4. */
#include "engine/gates/assembler.h"

#ifdef __AARCH64EL__
enum {
    VECTOR_BYTES = 16,
    SP = 31,
};

/* A load or a store is LDUR or STUR, from which its other forms differ in a few bits. */
static const uint32_t OPCODES[] = {
    [OP_LOAD] = 0x3cc00000,    [OP_STORE] = 0x3c800000, [OP_AND] = 0x4e201c00,
    [OP_NOT_AND] = 0x4e601c00, [OP_OR] = 0x4ea01c00,    [OP_XOR] = 0x6e201c00,
    [OP_EQUAL] = 0x6ea08c00,
};

/* Skips v8 to v15, which belong to the caller. */
static int64_t vector_register(int number) {
    return number < 8 ? number : number + 8;
}

void assemble_entry(assembler *a, int scratch_vectors) {
    a->registers = 24;
    put(a, 0x910003ea, 4); /* mov x10, sp */
    for (int64_t left = (int64_t)scratch_vectors * VECTOR_BYTES; left > 0; left -= PAGE) {
        put(a, 0xd10003ff | (left < PAGE ? left << 10 : 1 << 22 | 1 << 10), 4); /* sub sp */
        if (left >= PAGE)
            put(a, 0xf94003ff, 4); /* ldr xzr, [sp] */
    }
}

void assemble(assembler *a, operation operation, int first, int second, int last,
              gate_place place) {
    const int64_t word = OPCODES[operation] | vector_register(first);
    if (last != IN_MEMORY) {
        put(a, word | vector_register(second) << 16 | vector_register(last) << 5, 4);
        return;
    }
    const int64_t access = word | (place.base == GATE_SCRATCH ? SP : place.base) << 5;
    const int64_t bytes = place.offset * VECTOR_BYTES;
    a->is_out_of_reach |= bytes > INT32_MAX;
    if (place.offset >= 0 && place.offset < 4096) {
        put(a, access | 1 << 24 | place.offset << 10, 4);
    } else if (bytes < 0 && bytes >= -256) {
        put(a, access | (bytes & 0x1ff) << 12, 4);
    } else {
        put(a, 0x52800009 | (bytes & 0xffff) << 5, 4);       /* movz w9 */
        put(a, 0x72a00009 | (bytes >> 16 & 0xffff) << 5, 4); /* movk w9, lsl 16 */
        put(a, access | 0x29c800, 4);                        /* [base, w9, sxtw] */
    }
}

void assemble_exit(assembler *a, const uint8_t *loop) {
    for (int64_t base = 0; base < GATE_BASES; base++)
        put(a, 0x91000000 | VECTOR_BYTES << 10 | base << 5 | base, 4); /* add */
    put(a, 0xf1000484, 4);                                             /* subs x4, x4, 1 */
    put(a, 0x5400000c | ((loop - a->at) / 4 & 0x7ffff) << 5, 4);       /* b.gt */
    put(a, 0x9100015f, 4);                                             /* mov sp, x10 */
    put(a, 0xd65f03c0, 4);                                             /* ret */
}
#endif
