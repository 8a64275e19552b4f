/* Counts and hashes interleaved rows as they lie. */
#include "base/bits.h"
#include "base/numbers.h"
#include "engine/dense/cpu/simd/steps.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

/* Which bits of a row are cells of the world. */
typedef struct row_mask {
    vector first_places;          /* the first cell of each lane of the first vector */
    uint64_t of_all, spare_place; /* places before this one have the next bit too */
    int next_bit;
} row_mask;

INLINE row_mask make_mask(const row_layout *layout) {
    const int64_t spare_place =
        layout->spare_word % LANES * layout->vectors + layout->spare_word / LANES;
    row_mask mask = {.of_all = bits_low(layout->spare_bit),
                     .spare_place = (uint64_t)spare_place,
                     .next_bit = layout->spare_bit % 64};
    for (int lane = 0; lane < LANES; lane++)
        mask.first_places[lane] = (uint64_t)(lane * layout->vectors);
    return mask;
}

INLINE vector mask_at(const row_mask *mask, int64_t x) {
    return mask->of_all |
           (mask->first_places + ((uint64_t)x - mask->spare_place)) >> 63 << mask->next_bit;
}

/* The population of each lane. */
INLINE vector count_bits(vector bits) {
    const uint64_t nibbles = 0x0f0f0f0f0f0f0f0f;
#ifdef __AVX2__
    const __m128i table = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
    const vector low = bits & nibbles, high = bits >> 4 & nibbles;
#endif
#if LANES == 8
    const __m512i all = _mm512_broadcast_i32x4(table);
    return (vector)_mm512_sad_epu8(_mm512_shuffle_epi8(all, (__m512i)low) +
                                       _mm512_shuffle_epi8(all, (__m512i)high),
                                   (__m512i){0});
#elif LANES == 4
    const __m256i all = _mm256_broadcastsi128_si256(table);
    return (vector)_mm256_sad_epu8(_mm256_shuffle_epi8(all, (__m256i)low) +
                                       _mm256_shuffle_epi8(all, (__m256i)high),
                                   (__m256i){0});
#else
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    bits = (bits + (bits >> 4)) & nibbles;
    bits += bits >> 8;
    bits += bits >> 16;
    return (bits + (bits >> 32)) & 0xff;
#endif
}

INLINE uint64_t add_lanes(vector counts) {
    uint64_t sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum += counts[lane];
    return sum;
}

INLINE bool has_bits(vector bits) {
#if LANES == 8
    return _mm512_test_epi64_mask((__m512i)bits, (__m512i)bits);
#elif LANES == 4
    return !_mm256_testz_si256((__m256i)bits, (__m256i)bits);
#else
    return bits[0] | bits[1];
#endif
}

INLINE vector live_cells(const uint64_t *first, int planes, int64_t stride) {
    vector live = *(const vector *)first;
    for (int plane = 1; plane < planes; plane++)
        live |= *(const vector *)(first + plane * stride);
    return live;
}

INLINE vector live_at(const row_list *list, int planes, int64_t y, int64_t x) {
    return live_cells(list->rows[y] + list->offset + x * LANES, planes, list->stride);
}

/* A full adder. It returns the carry. */
INLINE vector add_two(vector *digit, vector a, vector b) {
    const vector carry = GATE3(0xe8, *digit, a, b);
    *digit = GATE3(0x96, *digit, a, b);
    return carry;
}

/* Goes down a column of vectors with carry-save adders (Harley and Seal), so that only one vector
 * in eight needs its bits counted. Returns the bits that any row has. */
INLINE vector count_column(const row_list *list, int planes, int64_t x, vector inside,
                           vector *population) {
    vector ones = {0}, twos = {0}, fours = {0}, any = {0};
    int64_t y = 0;
    for (; y + 8 <= list->count; y += 8) {
        vector pairs[4];
#pragma GCC unroll 4
        for (int64_t i = 0; i < 4; i++)
            pairs[i] = add_two(&ones, live_at(list, planes, y + 2 * i, x),
                               live_at(list, planes, y + 2 * i + 1, x));
        const vector upper = add_two(&twos, pairs[0], pairs[1]);
        const vector eights = add_two(&fours, upper, add_two(&twos, pairs[2], pairs[3])) & inside;
        *population += count_bits(eights) << 3;
        any |= eights;
    }
    for (; y < list->count; y++) {
        const vector live = live_at(list, planes, y, x) & inside;
        *population += count_bits(live);
        any |= live;
    }
    *population += count_bits(ones & inside) + (count_bits(twos & inside) << 1) +
                   (count_bits(fours & inside) << 2);
    return any | ((ones | twos | fours) & inside);
}

INLINE bool row_is_empty(const row_layout *layout, const row_mask *mask, const row_list *list,
                         int planes, int64_t y) {
    for (int64_t x = 0; x < layout->vectors; x++)
        if (has_bits(live_at(list, planes, y, x) & mask_at(mask, x)))
            return false;
    return true;
}

INLINE cell_stats tally(const row_layout *layout, const row_list list, int planes) {
    const row_mask mask = make_mask(layout);
    /* For each lane: the first column with its lowest bit, and the last with its highest. */
    vector population = {0}, seen = {0}, first = {0}, last = {0};
    for (int64_t x = 0; x < layout->vectors; x++) {
        const vector any = count_column(&list, planes, x, mask_at(&mask, x), &population);
        const vector is_lower = (vector)((any & (seen - 1) & ~seen) != 0);
        const vector is_as_high = (vector)(any > (seen & ~any));
        first ^= (first ^ (uint64_t)x) & is_lower;
        last ^= (last ^ (uint64_t)x) & is_as_high;
        seen |= any;
    }
    if (!has_bits(seen))
        return (cell_stats){0};
    int64_t left = INT64_MAX, right = 0, top = 0, bottom = list.count - 1;
    for (int lane = 0; lane < LANES; lane++) {
        if (!seen[lane])
            continue;
        const int64_t low = __builtin_ctzll(seen[lane]), high = 63 - __builtin_clzll(seen[lane]);
        left = MIN(left, (low * LANES + lane) * layout->vectors + (int64_t)first[lane]);
        right = MAX(right, (high * LANES + lane) * layout->vectors + (int64_t)last[lane]);
    }
    while (row_is_empty(layout, &mask, &list, planes, top))
        top++;
    while (row_is_empty(layout, &mask, &list, planes, bottom))
        bottom--;
    return (cell_stats){
        add_lanes(population), {left, top, 0, right - left + 1, bottom - top + 1, 1}, 0};
}

cell_stats PER_ISA(tally_rows)(const row_layout *layout, const row_list *list) {
    return list->planes == 1 ? tally(layout, *list, 1) : tally(layout, *list, list->planes);
}

/* Below 2^61 + 8. */
INLINE vector reduce_lanes(vector sums) {
    return (sums & HASH_MODULUS) + (sums >> 61);
}

/* Of each lane, below 2^63. */
INLINE vector hash_words(const row_hasher *hasher, vector bits) {
#if LANES == 8
    vector halves[2] = {{0}};
#pragma GCC unroll 16
    for (int place = 0; place < 16; place++) {
        const uint64_t *table = hasher->of_nibble[place];
        halves[place / 8] += (vector)_mm512_permutex2var_epi64(
            _mm512_loadu_si512(table), (__m512i)(bits >> 4 * place), _mm512_loadu_si512(table + 8));
    }
    return reduce_lanes(halves[0]) + reduce_lanes(halves[1]);
#else
    for (int lane = 0; lane < LANES; lane++)
        bits[lane] = hash_word(&hasher->table, bits[lane]);
    return reduce_lanes(bits);
#endif
}

INLINE uint64_t hash_plane(const row_layout *layout, const row_mask *mask, const row_hasher *hasher,
                           const vector *plane) {
    const vector past_turn = mask->first_places - hasher->turn;
    uint64_t hash = 0;
    for (int64_t x = layout->vectors - 1; x >= 0; x--) {
        const vector bits = plane[x] & mask_at(mask, x);
        hash = hash_multiply(hash, HASH_BASE_X);
        if (!has_bits(bits))
            continue;
        const vector is_cut = (past_turn + (uint64_t)x) >> 63 & bits >> hasher->cut_bit;
        const vector words = hash_words(hasher, bits) + (-is_cut & hasher->cut_hash);
        unsigned __int128 sum = 0; /* eight products below 2^125 */
        for (int lane = 0; lane < LANES; lane++)
            sum += (unsigned __int128)words[lane] * hasher->of_lane[lane];
        hash = hash_reduce(hash + ((uint64_t)sum & HASH_MODULUS) +
                           ((uint64_t)(sum >> 61) & HASH_MODULUS) + (uint64_t)(sum >> 122));
    }
    return hash;
}

void PER_ISA(sum_rows)(const row_layout *shared_layout, int planes, const row_hasher *hasher,
                       const uint64_t *rows, int64_t count, uint64_t *sums) {
    const row_layout layout = *shared_layout;
    const row_mask mask = make_mask(&layout);
    const int64_t stride = layout.vectors * LANES;
    for (int64_t y = 0; y < count; y++, rows += planes * stride) {
        uint64_t sum = 0;
        if (hasher) {
            for (int plane = planes - 1; plane >= 0; plane--)
                sum = hash_add(2 * sum, hash_plane(&layout, &mask, hasher,
                                                   (const vector *)(rows + plane * stride)));
        } else {
            vector population = {0};
            for (int64_t x = 0; x < layout.vectors; x++)
                population +=
                    count_bits(live_cells(rows + x * LANES, planes, stride) & mask_at(&mask, x));
            sum = add_lanes(population);
        }
        sums[y] = sum;
    }
}
