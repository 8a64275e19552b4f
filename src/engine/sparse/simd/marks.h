/* From a tile's changes to marks, and from marks to the list of the next round. */
#ifndef ENGINE_SPARSE_SIMD_MARKS_H
#define ENGINE_SPARSE_SIMD_MARKS_H

#include <string.h>

#include "engine/sparse/simd/window.h"

/* A lane for each side, and two for the tile itself. */
typedef uint32_t side_vector __attribute__((vector_size(32)));

/* Gives each side the rows that its neighbour sees, ORed together, as in a tile_outline. */
INLINE void outline_by_side(const vector *changes, side_vector *outline) {
    vector rows = {0};
    UNROLLED for (int k = 0; k < TILE_VECTORS; k++) rows |= changes[k];
    const vector top = changes[FIRST_ROW % TILE_VECTORS] | changes[(FIRST_ROW + 1) % TILE_VECTORS];
    const vector bottom = changes[(LAST_ROW - 1) % TILE_VECTORS] | changes[LAST_ROW % TILE_VECTORS];
#ifdef __AVX2__
#if LANES == 8
    __m256i all =
        _mm512_castsi512_si256((__m512i)rows) | _mm512_extracti64x4_epi64((__m512i)rows, 1);
    const __m256i ends = _mm512_castsi512_si256(_mm512_permutex2var_epi32(
        (__m512i)top, (__m512i)(row_vector){0, 0, 1, 30, 1, 30}, (__m512i)bottom));
#else
    __m256i all = (__m256i)rows;
    const __m256i ends =
        _mm256_permutevar8x32_epi32(_mm256_blend_epi32((__m256i)top, (__m256i)bottom, 0x80),
                                    (__m256i)(side_vector){0, 0, 0, 7, 0, 7});
#endif
    all |= _mm256_permute4x64_epi64(all, 0x4e);
    all |= _mm256_shuffle_epi32(all, 0x4e);
    all |= _mm256_shuffle_epi32(all, 0xb1);
    *outline = (side_vector)_mm256_blend_epi32(all, ends, 0x3c);
#else
    const uint64_t two_rows = rows[0] | rows[1];
    const uint32_t all = (uint32_t)(two_rows | two_rows >> 32);
    const uint32_t first = ((row_vector)top)[FIRST_ROW / TILE_VECTORS];
    const uint32_t last = ((row_vector)bottom)[LAST_ROW / TILE_VECTORS];
    *outline = (side_vector){all, all, first, last, first, last, all, all};
#endif
}

/* Says whether the tile has changed, and adds it to the frontier if need be. Which sides change is
 * as good as random, and too costly to branch on, so `marked` gets the tile itself for each side
 * that the changes do not reach. */
INLINE bool find_whom_to_mark(const sparse_round *round, uint32_t tile, const vector *changes,
                              side_vector *marked) {
    const side_vector seen = {UINT32_MAX >> SPARSE_SIDE, UINT32_MAX << SPARSE_SIDE,
                              UINT32_MAX >> ROW_SHIFT,   UINT32_MAX << ROW_SHIFT,
                              UINT32_MAX << ROW_SHIFT,   UINT32_MAX >> ROW_SHIFT};
    side_vector outline;
    outline_by_side(changes, &outline);
#ifdef __AVX2__
    const side_vector links = (side_vector)_mm256_loadu_si256((const __m256i *)&round->links[tile]);
    const side_vector missed = (side_vector)((outline & seen) == 0);
    *marked = (links & ~missed) | (tile & missed);
    const bool is_frontier = _mm256_movemask_ps((__m256)(*marked == NO_TILE));
#else
    bool is_frontier = false;
    UNROLLED for (int side = 0; side < NEIGHBOURS; side++) {
        const uint32_t reached = 0 - (uint32_t)((outline[side] & seen[side]) != 0);
        const uint32_t beside = (round->links[tile].to[side] & reached) | (tile & ~reached);
        ((uint32_t *)marked)[side] = beside;
        is_frontier |= beside == NO_TILE;
    }
    ((uint32_t *)marked)[NEIGHBOURS] = tile;
#endif
    if (__builtin_expect(is_frontier, 0))
        round->frontier[(*round->frontier_count)++] = tile;
    return outline[SIDE_W] != 0;
}

INLINE void set_marks(uint8_t *marks, const side_vector *marked, int count) {
    for (int i = 0; i < count; i++) {
        UNROLLED for (int side = 0; side <= NEIGHBOURS; side++)
            __atomic_store_n(&marks[marked[i][side]], 1, __ATOMIC_RELAXED);
    }
}

INLINE uint64_t bits_of_group(const uint8_t *marks) {
    uint64_t marked = 0;
#ifdef __AVX2__
    for (int i = 0; i < MARK_GROUP; i += 32)
        marked |= (uint64_t)(uint32_t)_mm256_movemask_epi8(
                      _mm256_slli_epi64(_mm256_loadu_si256((const __m256i *)(marks + i)), 7))
                  << i;
#else
    uint64_t words[MARK_GROUP / 8];
    memcpy(words, marks, MARK_GROUP);
    for (int i = 0; i < MARK_GROUP / 8; i++) /* the product has a bit of each byte in its top one */
        marked |= words[i] * 0x0102040810204080 >> 56 << 8 * i;
#endif
    return marked;
}

static inline uint32_t list_marks(uint8_t *marks, uint32_t count, uint32_t *list) {
    uint32_t *end = list;
    for (uint32_t first = 0; first < count; first += MARK_GROUP) {
        uint64_t marked = bits_of_group(marks + first);
        if (!marked)
            continue;
        memset(marks + first, 0, MARK_GROUP);
#if LANES == 8
        /* Whole vectors are stored. They never pass the end of this group's part of the list. */
        UNROLLED for (uint32_t i = 0; i < MARK_GROUP; i += 16, marked >>= 16) {
            const row_vector tiles = (row_vector){ROW_LANES(SAME_LANE)} + (first + i);
            _mm512_storeu_si512(
                end, _mm512_mask_compress_epi32((__m512i)tiles, (__mmask16)marked, (__m512i)tiles));
            end += __builtin_popcount((uint16_t)marked);
        }
#else
        for (; marked; marked &= marked - 1)
            *end++ = first + (uint32_t)__builtin_ctzll(marked);
#endif
    }
    return (uint32_t)(end - list);
}

#endif
