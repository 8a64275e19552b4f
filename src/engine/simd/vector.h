/* The vector of the instruction set that this folder is being compiled for. */
#ifndef ENGINE_SIMD_VECTOR_H
#define ENGINE_SIMD_VECTOR_H

#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))

/* Gives a function or table one name per instruction set. */
#define PER_ISA(name) PER_ISA_EXPAND(name, ISA)
#define PER_ISA_EXPAND(name, isa) PER_ISA_PASTE(name, isa)
#define PER_ISA_PASTE(name, isa) name##_##isa

#if defined(__AVX512F__)
#define LANES 8
#define HAS_THREE_INPUT_GATES 1
#define LANES_ROTATED_UP 7, 0, 1, 2, 3, 4, 5, 6
#define LANES_ROTATED_DOWN 1, 2, 3, 4, 5, 6, 7, 0
#elif defined(__AVX2__)
#define LANES 4
#define LANES_ROTATED_UP 3, 0, 1, 2
#define LANES_ROTATED_DOWN 1, 2, 3, 0
#else
#define LANES 2
#define LANES_ROTATED_UP 1, 0
#define LANES_ROTATED_DOWN 1, 0
#endif

typedef uint64_t vector __attribute__((vector_size(8 * LANES), may_alias));

#ifdef __clang__
#define PERMUTE(v, order) __builtin_shufflevector(v, v, order)
#else
#define PERMUTE(v, order) __builtin_shuffle(v, (vector){order})
#endif

/* Does STATEMENT(table) with the table as a constant, through a switch over all 256. Sanitizers
 * would take minutes to instrument those, so they get one statement that reads the table. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define WITH_CONSTANT_TABLE(table, STATEMENT) STATEMENT(table)
#else
#define WITH_CONSTANT_TABLE(table, STATEMENT)                                                      \
    switch (table) {                                                                               \
        TABLES_64(STATEMENT, 0)                                                                    \
        TABLES_64(STATEMENT, 64) TABLES_64(STATEMENT, 128) TABLES_64(STATEMENT, 192)               \
    }
#endif
#define TABLE_CASE(STATEMENT, n)                                                                   \
    case n:                                                                                        \
        STATEMENT((n)) break;
#define TABLES_64(STATEMENT, n)                                                                    \
    TABLES_16(STATEMENT, n)                                                                        \
    TABLES_16(STATEMENT, n + 16) TABLES_16(STATEMENT, n + 32) TABLES_16(STATEMENT, n + 48)
#define TABLES_16(STATEMENT, n)                                                                    \
    TABLES_4(STATEMENT, n)                                                                         \
    TABLES_4(STATEMENT, n + 4) TABLES_4(STATEMENT, n + 8) TABLES_4(STATEMENT, n + 12)
#define TABLES_4(STATEMENT, n)                                                                     \
    TABLE_CASE(STATEMENT, n)                                                                       \
    TABLE_CASE(STATEMENT, n + 1) TABLE_CASE(STATEMENT, n + 2) TABLE_CASE(STATEMENT, n + 3)

/* GATE3(table, x, y, z) has bit 4x + 2y + z of a constant table as its result. */
#if defined(HAS_THREE_INPUT_GATES) && !defined(__SANITIZE_ADDRESS__) &&                            \
    !defined(__SANITIZE_THREAD__)
/* The built-in, as immintrin.h takes longer to compile than most kernels. */
typedef long long gate_pin __attribute__((vector_size(64)));
#define GATE3(table, x, y, z)                                                                      \
    (vector)                                                                                       \
        __builtin_ia32_pternlogq512_mask((gate_pin)(x), (gate_pin)(y), (gate_pin)(z), table, 0xff)
#else
#define GATE3(table, x, y, z) gate3(table, x, y, z)

/* One operation at most, for a table whose bit 0 is clear. */
INLINE vector gate2(int table, vector y, vector z) {
    switch (table) {
    case 0x2:
        return ~y & z;
    case 0x4:
        return y & ~z;
    case 0x6:
        return y ^ z;
    case 0x8:
        return y & z;
    case 0xa:
        return z;
    case 0xc:
        return y;
    case 0xe:
        return y | z;
    default:
        return (vector){0};
    }
}

/* Four operations at most, and a negation if bit 0 of the table is set. */
INLINE vector gate3(int table, vector x, vector y, vector z) {
    int plain = table & 1 ? ~table & 0xff : table;
    int without_x = plain & 0xf, change = without_x ^ plain >> 4;
    vector flips = change & 1 ? x & ~gate2(change ^ 0xf, y, z) : x & gate2(change, y, z);
    vector result = gate2(without_x, y, z) ^ flips;
    return table & 1 ? ~result : result;
}
#endif

#endif
