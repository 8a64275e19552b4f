/* This instruction set's table of kernels, and the two that only make working rows. */
#include "engine/dense/cpu/simd/ghosts.h"
#include "engine/dense/cpu/simd/steps.h"

static void load_row(const row_layout *layout, int planes, const uint64_t *from, uint64_t *row) {
    const int64_t vectors = layout->vectors;
    if (planes == 1)
        __builtin_memcpy(row, from, (size_t)vectors * sizeof(vector));
    else
        for (int64_t x = 0; x < vectors; x++)
            ((vector *)row)[x] = alive_vector((const vector *)from, x, planes, vectors);
    set_ghosts(layout, row);
}

static void set_row_ghosts(const row_layout *layout, uint64_t *row) {
    set_ghosts(layout, row);
}

const kernels PER_ISA(dense_kernels) = {
    .lanes = LANES,
    .load_row = load_row,
    .set_ghosts = set_row_ghosts,
    .step_life = PER_ISA(step_life),
    .step_totalistic = PER_ISA(step_totalistic),
    .step_any_rule = PER_ISA(step_any_rule),
    .step_mixed = PER_ISA(step_mixed),
    .derive_signals = PER_ISA(derive_signals),
    .step_coded = PER_ISA(step_coded),
    .blend = PER_ISA(blend),
    .advance_states = PER_ISA(advance_states),
    .step_volume = PER_ISA(step_volume),
    .tally_rows = PER_ISA(tally_rows),
    .sum_rows = PER_ISA(sum_rows),
};
