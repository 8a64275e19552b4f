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

/* Only this loop is compiled for each of the 256 rules, which keeps the build short. */
#define STEP_INNER_CELLS(table)                                                                    \
    do {                                                                                           \
        const vector now_east = cell[2], then_east = GATE3(table, now_west, now, now_east);        \
        *cell = GATE3(table, then_west, then, then_east);                                          \
        now_west = now, now = now_east;                                                            \
        then_west = then, then = then_east;                                                        \
    } while (++cell != last);

/* A store takes longer than a gate, so a pass takes two generations. `now` are cells of the row,
 * and `then` those of the generation between. */
INLINE void step_twice(vector *row, int64_t width, vector across, int number, const vector *terms) {
    vector *cell = row, *last = row + width - 1;
    vector now_west = row[0], now = row[1];
    last[1] = now_west & across;
    vector then_west = evaluate(terms, last[-1], last[0], last[1]) & across;
    vector then = evaluate(terms, last[0] & across, now_west, now);
    const vector beyond = then & across;
    WITH_CONSTANT_TABLE(number, STEP_INNER_CELLS)
    *last = evaluate(terms, then_west, then, beyond);
}

void PER_ISA(step_slices)(uint64_t *cells, int64_t width, bool wraps, int number,
                          const uint64_t *masks, uint64_t generations) {
    vector *row = (vector *)cells;
    const vector across = (vector){0} - (uint64_t)wraps;
    vector terms[8];
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) {
        terms[i] = (vector){0};
#pragma GCC unroll 8
        for (int subset = 0; subset <= i; subset++)
            if ((subset & i) == subset)
                terms[i] ^= ((const vector *)masks)[subset];
    }
    for (; number >= 0 && width > 1 && generations > 1; generations -= 2)
        step_twice(row, width, across, number, terms);
    for (; generations > 0; generations--) {
        vector west = row[width - 1] & across, own = row[0];
        row[width] = own & across;
#pragma GCC unroll 4
        for (int64_t x = 0; x < width; x++) {
            const vector east = row[x + 1];
            row[x] = evaluate(terms, west, own, east);
            west = own;
            own = east;
        }
    }
}
