/* The hash of a pattern: the sum over its cells of state * a^x b^y c^z modulo 2^61 - 1. Being a
 * sum, it adds up over words, rows and threads in any order, so every engine gives the same one. */
#ifndef PATTERN_HASH_H
#define PATTERN_HASH_H

#include <stdint.h>

#define HASH_MODULUS ((UINT64_C(1) << 61) - 1)
/* Primitive roots: the first from the 61 fraction bits of the square roots of 2, 3 and 5. */
#define HASH_BASE_X UINT64_C(0x0d413cccfe779921)
#define HASH_BASE_Y UINT64_C(0x176cf5d0b09954e7)
#define HASH_BASE_Z UINT64_C(0x078dde6e5fd29f0a)

static inline uint64_t hash_reduce(uint64_t value) {
    value = (value & HASH_MODULUS) + (value >> 61);
    return value >= HASH_MODULUS ? value - HASH_MODULUS : value;
}

static inline uint64_t hash_add(uint64_t a, uint64_t b) {
    return hash_reduce(a + b);
}

static inline uint64_t hash_multiply(uint64_t a, uint64_t b) {
    unsigned __int128 product = (unsigned __int128)a * b;
    return hash_reduce(((uint64_t)product & HASH_MODULUS) + (uint64_t)(product >> 61));
}

/* The exponent may be negative. */
uint64_t hash_power(uint64_t base, int64_t exponent);

/* The hash of one cell in state 1. */
uint64_t hash_at(int64_t x, int64_t y, int64_t z);

/* The hash of every byte at each of its eight places in a word. */
typedef struct hash_table {
    uint64_t of_byte[8][256];
    uint64_t next_word; /* a^64 */
} hash_table;

void hash_table_init(hash_table *table);

/* The hash of a row of bits that starts at the origin. */
uint64_t hash_row(const hash_table *table, const uint64_t *row, int64_t words);

#endif
