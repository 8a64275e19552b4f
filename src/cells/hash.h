/* The hash of a pattern: the sum over its cells of state * a^x b^y c^z modulo 2^61 - 1. Being a
 * sum, it adds up over words, rows and threads in any order, so every engine gives the same one. */
#ifndef CELLS_HASH_H
#define CELLS_HASH_H

#include <stdint.h>

#include "cells/hash.cuh"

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
/* For words whose bits are not cells in a row. It leaves out `next_word`. */
void hash_table_of_bits(hash_table *table, const uint64_t of_bit[64]);

/* Not reduced: eight terms below 2^61 cannot overflow. */
static inline uint64_t hash_word(const hash_table *table, uint64_t word) {
    uint64_t sum = 0;
#pragma GCC unroll 8
    for (int place = 0; place < 8; place++)
        sum += table->of_byte[place][word >> 8 * place & 0xff];
    return sum;
}

/* The hash of a row of bits that starts at the origin. */
uint64_t hash_row(const hash_table *table, const uint64_t *row, int64_t words);

#endif
