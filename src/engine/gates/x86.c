/* SSE2, AVX2 and AVX-512, under the System V calling convention. */
#include "engine/gates/assembler.h"

#ifdef __x86_64__
/* All have the prefix 66, and follow 0F; OP_TERNARY follows 0F 3A. */
static const uint8_t OPCODES[] = {
    [OP_LOAD] = 0x6f, [OP_STORE] = 0x7f, [OP_AND] = 0xdb,   [OP_NOT_AND] = 0xdf,
    [OP_OR] = 0xeb,   [OP_XOR] = 0xef,   [OP_EQUAL] = 0x76, [OP_TERNARY] = 0x25,
};

/* rdi, rsi, rdx and rcx, as the arguments come; and rsp. */
static const int BASE_REGISTERS[] = {7, 6, 2, 1, 4};

#define PUT_TEXT(a, text) (memcpy((a)->at, text, sizeof(text) - 1), (a)->at += sizeof(text) - 1)

static int vector_bytes(const assembler *a) {
    return 8 * gate_lanes(a->isa);
}

void assemble_entry(assembler *a, int scratch_vectors) {
    a->registers = a->isa == CPU_AVX512 ? 32 : 16;
    a->reads_memory = true;
    a->first_is_second = a->isa == CPU_BASELINE;
    PUT_TEXT(a, "\xf3\x0f\x1e\xfa" /* endbr64 */
                "\x55"             /* push rbp */
                "\x48\x89\xe5"     /* mov rbp, rsp */
                "\x48\x83\xe4\xc0" /* and rsp, -64 */);
    for (int left = scratch_vectors * vector_bytes(a); left > 0; left -= PAGE) {
        PUT_TEXT(a, "\x48\x81\xec"); /* sub rsp */
        put(a, left < PAGE ? left : PAGE, 4);
        if (left >= PAGE)
            PUT_TEXT(a, "\x85\x04\x24"); /* test [rsp], eax */
    }
}

void assemble(assembler *a, operation operation, int first, int second, int last,
              gate_place place) {
    const int rm = last == IN_MEMORY ? BASE_REGISTERS[place.base] : last;
    if (a->isa == CPU_AVX512) {
        const int map = operation == OP_TERNARY ? 3 : 1;
        put(a, 0x62, 1);
        put(a, (~first & 8) << 4 | (~rm & 24) << 2 | (~first & 16) | map, 1);
        put(a, (~second & 15) << 3 | 5, 1);
        put(a, 0x40 | (~second & 16) >> 1, 1);
    } else if (a->isa == CPU_AVX2) {
        put(a, 0xc4, 1);
        put(a, (~first & 8) << 4 | (~rm & 8) << 2 | 0x41, 1);
        put(a, (~second & 15) << 3 | 5, 1);
    } else {
        put(a, 0x0f4066 | ((first & 8) >> 1 | rm >> 3) << 8, 3);
    }
    put(a, OPCODES[operation], 1);
    if (last != IN_MEMORY) {
        put(a, 0xc0 | (first & 7) << 3 | (rm & 7), 1);
        return;
    }
    /* AVX-512 counts a short displacement in vectors. */
    const int64_t bytes = place.offset * vector_bytes(a);
    const int64_t brief = a->isa == CPU_AVX512 ? place.offset : bytes;
    a->is_out_of_reach |= bytes > INT32_MAX;
    const bool is_brief = brief >= INT8_MIN && brief <= INT8_MAX;
    put(a, (is_brief ? 0x40 : 0x80) | (first & 7) << 3 | rm, 1);
    put(a, 0x24, place.base == GATE_SCRATCH);
    put(a, is_brief ? brief : bytes, is_brief ? 1 : 4);
}

void assemble_exit(assembler *a, const uint8_t *loop) {
    for (int base = 0; base < GATE_BASES; base++)
        put(a, 0xc08348 | BASE_REGISTERS[base] << 16 | vector_bytes(a) << 24, 4); /* add */
    PUT_TEXT(a, "\x49\xff\xc8");                                                  /* dec r8 */
    PUT_TEXT(a, "\x0f\x8f");                                                      /* jg */
    put(a, loop - (a->at + 4), 4);
    if (a->isa != CPU_BASELINE)
        PUT_TEXT(a, "\xc5\xf8\x77"); /* vzeroupper */
    PUT_TEXT(a, "\xc9\xc3");         /* leave; ret */
}
#endif
