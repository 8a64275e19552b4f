/* The types and tables of the kernels that engines share, for code outside simd/ folders too. */
#ifndef ENGINE_SIMD_CIRCUIT_KERNELS_H
#define ENGINE_SIMD_CIRCUIT_KERNELS_H

#include "engine/gates/gate_code.h"

/* Takes a row of more than two states a generation on, as life_next_state does a cell. `lives` is
 * the rule's word on it, and becomes its cells in state 1. `to` may be `from`. */
typedef void advance_states_fn(int states, int64_t vectors, const uint64_t *from, uint64_t *lives,
                               uint64_t *to);

enum {
    MIXED_TABLE_VECTORS = 18
};

/* A Life-like rule as MIXED_TABLE_VECTORS bits, in the form that takes fewest operations. Sixteen
 * coefficients of a polynomial modulo 2, in the cell and the low three digits of the sum of all
 * nine. Then, for a dead and a live cell, whether a full neighbourhood does otherwise than the
 * empty one that has its digits. */
static inline uint32_t mixed_table_bits(const life_rule *rule) {
    uint32_t bits = 0;
    for (int sum = 0; sum < 8; sum++)
        bits |= ((rule->birth >> sum & 1) | (rule->survival >> (sum + 7) % 8 & 1) << 1) << 2 * sum;
    static const uint32_t without_variable[] = {0x5555, 0x3333, 0x0f0f, 0x00ff};
    for (int variable = 0; variable < 4; variable++)
        bits ^= (bits & without_variable[variable]) << (1 << variable);
    return bits | ((rule->birth ^ rule->birth >> 8) & 1) << 16 |
           ((rule->survival ^ rule->survival >> 8) & 1) << 17;
}

#endif
