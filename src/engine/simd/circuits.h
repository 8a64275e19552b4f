/* The cells that a rule's circuit reads, and the states that follow from its result. */
#ifndef ENGINE_SIMD_CIRCUITS_H
#define ENGINE_SIMD_CIRCUITS_H

#include "engine/simd/circuit_kernels.h"
#include "engine/simd/vector.h"

advance_states_fn PER_ISA(advance_states);

/* The cells in state 1 of vector `x`, where each bit plane is `vectors` long. */
INLINE vector alive_vector(const vector *row, int64_t x, int planes, int64_t vectors) {
    vector alive = row[x];
    for (int plane = 1; plane < planes; plane++)
        alive &= ~row[plane * vectors + x];
    return alive;
}

#endif
