/* Elementary rules, with a world in each bit of a vector and a vector for each cell. */
#include "engine/batch/cpu/simd/lines.h"

/* Three rounds of the transposition in Warren, "Hacker's Delight", 7-3, on 8 rows that are `step`
 * apart. */
INLINE void transpose_eight(const vector *from, vector *to, int64_t step) {
    vector rows[8];
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++)
        rows[i] = from[i * step];
#pragma GCC unroll 3
    for (int distance = 4; distance > 0; distance /= 2) {
        const int shift = distance * (int)step;
        const vector low = (vector){0} + UINT64_MAX / ((UINT64_C(1) << shift) + 1);
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++) {
            if (i & distance)
                continue;
            const vector a = rows[i], b = rows[i + distance];
            rows[i] = GATE3(0xca, low, a, b << shift);
            rows[i + distance] = GATE3(0xca, low, a >> shift, b);
        }
    }
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++)
        to[i * step] = rows[i];
}

void PER_ISA(transpose_slices)(const uint64_t *from, uint64_t *to) {
    for (int i = 0; i < 8; i++)
        transpose_eight((const vector *)from + i, (vector *)to + i, 8);
    for (int i = 0; i < 64; i += 8)
        transpose_eight((vector *)to + i, (vector *)to + i, 1);
}

/* `terms` are the coefficients of the rules' polynomials modulo 2. */
INLINE vector evaluate(const vector *terms, vector west, vector own, vector east) {
    vector pairs[4];
#pragma GCC unroll 4
    for (int64_t i = 0; i < 4; i++)
        pairs[i] = terms[2 * i] ^ (terms[2 * i + 1] & east);
    return pairs[0] ^ (pairs[1] & own) ^ ((pairs[2] ^ (pairs[3] & own)) & west);
}

#define STEP_ROW(next_cells)                                                                       \
    for (; generations > 0; generations--) {                                                       \
        vector west = row[width - 1] & across, own = row[0];                                       \
        row[width] = own & across;                                                                 \
        for (vector *cell = row; cell < row + width; cell++) {                                     \
            const vector east = cell[1];                                                           \
            *cell = next_cells;                                                                    \
            west = own;                                                                            \
            own = east;                                                                            \
        }                                                                                          \
    }
#define STEP_BY_GATE(table) STEP_ROW(GATE3(table, west, own, east))

void PER_ISA(step_slices)(uint64_t *cells, int64_t width, bool wraps, int number,
                          const uint64_t *masks, uint64_t generations) {
    vector *row = (vector *)cells;
    const vector across = (vector){0} - (uint64_t)wraps;
    if (number >= 0) {
        WITH_CONSTANT_TABLE(number, STEP_BY_GATE)
        return;
    }
    vector terms[8];
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) {
        terms[i] = (vector){0};
#pragma GCC unroll 8
        for (int subset = 0; subset <= i; subset++)
            if ((subset & i) == subset)
                terms[i] ^= ((const vector *)masks)[subset];
    }
    STEP_ROW(evaluate(terms, west, own, east))
}
