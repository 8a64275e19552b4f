/* Rules as arrays, on a byte per cell. Indexes are built in bytes as far as they fit. A small
 * table is then looked up by shuffles, and a large one by loads. */
#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "base/numbers.h"
#include "engine/batch/cpu/simd/lines.h"

typedef uint16_t pair_vector __attribute__((vector_size(8 * LANES)));

enum {
    VECTOR_CELLS = 8 * LANES,
    BLOCK_CELLS = 512,
};

/* No byte overflows, so they can be multiplied in pairs. */
INLINE vector digits_at(const uint8_t *cells, const int64_t *offsets, int count, uint16_t radix) {
    pair_vector sum = (pair_vector) * (const loose_vector *)(cells + offsets[0]);
    for (int i = 1; i < count; i++)
        sum = sum * radix + (pair_vector) * (const loose_vector *)(cells + offsets[i]);
    return (vector)sum;
}

#if LANES >= 4
/* Each shuffle serves 16 entries. */
INLINE vector shuffled(const uint8_t *entries, uint32_t size, vector indexes) {
    vector found = {0};
    for (uint32_t first = 0; first < size; first += 16) {
        const __m128i some = _mm_loadu_si128((const __m128i *)(entries + first));
#if LANES == 8
        const __mmask64 reached =
            _mm512_cmpge_epu8_mask((__m512i)indexes, _mm512_set1_epi8((char)first));
        found =
            (vector)_mm512_mask_shuffle_epi8((__m512i)found, reached, _mm512_broadcast_i32x4(some),
                                             (__m512i)(indexes & 0x0f0f0f0f0f0f0f0f));
#else
        /* All other indexes get their top bit set, which gives 0. */
        const __m256i within =
            _mm256_adds_epu8(_mm256_sub_epi8((__m256i)indexes, _mm256_set1_epi8((char)first)),
                             _mm256_set1_epi8(0x70));
        found |= (vector)_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(some), within);
#endif
    }
    return found;
}
#endif

/* `count` is a multiple of VECTOR_CELLS. */
static void look_up_block(flat_table table, const int64_t *offsets, const uint8_t *from,
                          int64_t count, uint8_t *restrict to) {
    _Alignas(vector) uint32_t indexes[BLOCK_CELLS];
    _Alignas(vector) uint8_t digits[BLOCK_CELLS];
    int first = 0;
    do {
        const int some = MIN(table.cells_per_byte, table.cells - first);
        for (int64_t at = 0; at < count; at += VECTOR_CELLS)
            *(vector *)(digits + at) = digits_at(from + at, offsets + first, some, table.radix);
        uint32_t scale = 1;
        for (int i = 0; i < some; i++)
            scale *= table.radix;
        for (int64_t at = 0; at < count; at++)
            indexes[at] = (first ? indexes[at] * scale : 0) + digits[at];
        first += some;
    } while (first < table.cells);
#if LANES == 8
    for (int64_t at = 0; at < count; at += 16)
        _mm_storeu_si128((__m128i *)(to + at),
                         _mm512_cvtepi32_epi8(_mm512_i32gather_epi32(
                             _mm512_load_si512(indexes + at), table.entries, 1)));
#else
    for (int64_t at = 0; at < count; at++)
        to[at] = table.entries[indexes[at]];
#endif
}

void PER_ISA(look_up_cells)(const flat_table *given, const int64_t *offsets, const uint8_t *from,
                            int64_t count, uint8_t *to) {
    const flat_table table = *given;
    count = round_up(count, VECTOR_CELLS);
#if LANES >= 4
    if (table.cells <= table.cells_per_byte) {
        for (int64_t at = 0; at < count; at += VECTOR_CELLS)
            *(loose_vector *)(to + at) = shuffled(
                table.entries, table.size, digits_at(from + at, offsets, table.cells, table.radix));
        return;
    }
#endif
    for (int64_t at = 0; at < count; at += BLOCK_CELLS)
        look_up_block(table, offsets, from + at, MIN(count - at, BLOCK_CELLS), to + at);
}
