/* Loads a tile's window from the tile and its neighbours, and stores the tile from it. */
#ifndef ENGINE_SPARSE_SIMD_WINDOW_H
#define ENGINE_SPARSE_SIMD_WINDOW_H

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "engine/simd/tile_rows.h"
#include "engine/sparse/kernels.h"

enum {
    FIRST_ROW = HALO,
    LAST_ROW = HALO + SPARSE_SIDE - 1,
};

INLINE row_vector row_numbers(int k) {
    return (row_vector){ROW_LANES(SAME_LANE)} * TILE_VECTORS + (uint32_t)k;
}

INLINE vector inside_halo(int k) {
    return (vector)((row_vector)(row_numbers(k) - FIRST_ROW < SPARSE_SIDE) & INNER_COLUMNS);
}

/* The word of the tile above or below that has this row of the halo. */
INLINE int halo_word(int row) {
    return stepper_word(LANES, row < FIRST_ROW ? row + SPARSE_SIDE : row - SPARSE_SIDE);
}

#ifdef __AVX2__
/* The rows of the tile beside, with those of the tiles above and below it in the halo's lanes. */
INLINE row_vector rows_beside(int k, const uint32_t *above, const uint32_t *level,
                              const uint32_t *below) {
    const int last_row = STEPPER_SIDE - TILE_VECTORS + k;
#if LANES == 8
    __m512i rows = ((const __m512i *)level)[k];
    rows = _mm512_mask_set1_epi32(rows, 1, (int)above[halo_word(k)]);
    return (row_vector)_mm512_mask_set1_epi32(rows, 0x8000, (int)below[halo_word(last_row)]);
#else
    const __m256i rows = ((const __m256i *)level)[k];
    if (k < FIRST_ROW)
        return (row_vector)_mm256_blend_epi32(rows, _mm256_set1_epi32((int)above[halo_word(k)]), 1);
    return (row_vector)_mm256_blend_epi32(rows, _mm256_set1_epi32((int)below[halo_word(last_row)]),
                                          0x80);
#endif
}

INLINE vector halo_of(int k, const uint32_t *const *beside) {
    const row_vector is_level = (row_vector)(row_numbers(k) - FIRST_ROW < SPARSE_SIDE);
    const row_vector shifts = ROW_SHIFT + (is_level & (SPARSE_SIDE - ROW_SHIFT));
    return (vector)(rows_beside(k, beside[SIDE_NW], beside[SIDE_W], beside[SIDE_SW]) >> shifts |
                    rows_beside(k, beside[SIDE_NE], beside[SIDE_E], beside[SIDE_SE]) << shifts);
}
#else
INLINE row_vector halo_row(int row, const uint32_t *west, const uint32_t *east) {
    const uint32_t cells = west[halo_word(row)] >> ROW_SHIFT | east[halo_word(row)] << ROW_SHIFT;
    return (row_vector)(row_numbers(row % TILE_VECTORS) == (uint32_t)row) & cells;
}

INLINE vector halo_of(int k, const uint32_t *const *beside) {
    const int last_row = STEPPER_SIDE - TILE_VECTORS + k;
    row_vector rows = ((const row_vector *)beside[SIDE_W])[k] >> SPARSE_SIDE |
                      ((const row_vector *)beside[SIDE_E])[k] << SPARSE_SIDE;
    if (k < FIRST_ROW)
        rows |= halo_row(k, beside[SIDE_NW], beside[SIDE_NE]);
    if (last_row > LAST_ROW)
        rows |= halo_row(last_row, beside[SIDE_SW], beside[SIDE_SE]);
    return (vector)rows;
}
#endif

/* `plane` is that of the first tile, and tiles are `stride` words apart. */
INLINE void load_window(const uint32_t *plane, size_t stride, uint32_t tile,
                        const tile_links *links, vector *window) {
    const uint32_t *beside[NEIGHBOURS];
    UNROLLED for (int side = 0; side < NEIGHBOURS; side++) beside[side] =
        plane + links->to[side] * stride;
    const vector *own = (const vector *)(plane + tile * stride);
    UNROLLED for (int k = 0; k < TILE_VECTORS; k++) window[k] = own[k] | halo_of(k, beside);
}

/* Stores a plane of a tile, and adds to the tile's changes. */
INLINE void store_window(const vector *window, const uint32_t *before, uint32_t *after,
                         vector *changes) {
    UNROLLED for (int k = 0; k < TILE_VECTORS; k++) {
        const vector cells = window[k] & inside_halo(k);
        changes[k] |= cells ^ ((const vector *)before)[k];
        ((vector *)after)[k] = cells;
    }
}

#endif
