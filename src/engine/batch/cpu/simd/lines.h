/* What the kernels of batches share: finding the cells beside those of a vector. */
#ifndef ENGINE_BATCH_CPU_SIMD_LINES_H
#define ENGINE_BATCH_CPU_SIMD_LINES_H

#include "engine/batch/cpu/kernels.h"
#include "engine/simd/vector.h"

step_strip_fn PER_ISA(step_strip_life), PER_ISA(step_strip_life_like);
step_coded_strip_fn PER_ISA(step_strip_coded);
pack_run_fn PER_ISA(pack_run);
unpack_run_fn PER_ISA(unpack_run);
look_up_fn PER_ISA(look_up_cells);
transpose_fn PER_ISA(transpose_slices);
step_slices_fn PER_ISA(step_slices);

typedef uint64_t loose_vector __attribute__((vector_size(8 * LANES), may_alias, aligned(1)));

/* The worlds' ends in one column of vectors. */
typedef struct world_ends {
    vector first, last;
    vector far_bits; /* from a world's first cell to its last, with far_words */
    int64_t far_words;
} world_ends;

typedef struct three_cells {
    vector west, own, east;
} three_cells;

INLINE world_ends ends_at(const uint64_t *first_cells, const uint64_t *last_cells, int64_t width,
                          int64_t column) {
    return (world_ends){((const vector *)first_cells)[column], ((const vector *)last_cells)[column],
                        (vector){0} + (uint64_t)(width - 1) % 64, (width - 1) / 64};
}

INLINE world_ends ends_of_column(const strip *strip, int64_t column) {
    return ends_at(strip->first_cells, strip->last_cells, strip->width, column);
}

/* Worlds that are not `wide` lie within a word. */
INLINE three_cells read_three(const world_ends *ends, bool wide, bool wraps, const uint64_t *at) {
    const vector own = *(const vector *)at;
    vector west = own + own, east = own >> 1;
    if (wide) {
        west |= *(const loose_vector *)(at - 1) >> 63;
        east |= *(const loose_vector *)(at + 1) << 63;
    }
    if (!wraps)
        return (three_cells){west & ~ends->first, own, east & ~ends->last};
    const vector last = wide ? *(const loose_vector *)(at + ends->far_words) : own;
    const vector first = wide ? *(const loose_vector *)(at - ends->far_words) : own;
    return (three_cells){GATE3(0xca, ends->first, last >> ends->far_bits, west), own,
                         GATE3(0xca, ends->last, first << ends->far_bits, east)};
}

/* `line` is from -1 to `lines`. */
INLINE const uint64_t *line_of_span(const line_span *span, int64_t line, int64_t lines) {
    return line < 0 ? span->above : line < lines ? span->first + line * span->stride : span->below;
}

#endif
