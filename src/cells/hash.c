#include "cells/hash.h"

#include "base/numbers.h"

uint64_t hash_power(uint64_t base, int64_t exponent) {
    return hash_raise(base, (uint64_t)floor_mod(exponent, (int64_t)HASH_MODULUS - 1));
}

uint64_t hash_at(int64_t x, int64_t y, int64_t z) {
    return hash_multiply(hash_multiply(hash_power(HASH_BASE_X, x), hash_power(HASH_BASE_Y, y)),
                         hash_power(HASH_BASE_Z, z));
}

void hash_table_of_bits(hash_table *table, const uint64_t of_bit[64]) {
    for (int place = 0; place < 8; place++) {
        uint64_t *of_byte = table->of_byte[place];
        of_byte[0] = 0;
        for (int bit = 1; bit < 256; bit *= 2) {
            const uint64_t hash = *of_bit++;
            for (int lower = 0; lower < bit; lower++)
                of_byte[bit + lower] = hash_add(of_byte[lower], hash);
        }
    }
}

void hash_table_init(hash_table *table) {
    uint64_t powers[65] = {1};
    for (int bit = 0; bit < 64; bit++)
        powers[bit + 1] = hash_multiply(powers[bit], HASH_BASE_X);
    hash_table_of_bits(table, powers);
    table->next_word = powers[64];
}

uint64_t hash_row(const hash_table *table, const uint64_t *row, int64_t words) {
    while (words > 0 && !row[words - 1])
        words--;
    uint64_t hash = 0;
    for (int64_t i = words - 1; i >= 0; i--)
        hash =
            hash_add(hash_multiply(hash, table->next_word), hash_reduce(hash_word(table, row[i])));
    return hash;
}
