/* Rows under any rule, by its circuit. */
#include "base/numbers.h"
#include "engine/dense/cpu/simd/ghosts.h"
#include "engine/dense/cpu/simd/steps.h"

enum {
    STRETCH = 32
};

void PER_ISA(step_any_rule)(const row_layout *shared_layout, const row_rule *rule,
                            uint64_t *const *rows, int64_t count) {
    const row_layout layout = *shared_layout;
    for (uint64_t *const *end = rows + count; rows < end; rows++) {
        /* The result replaces the row above, so the circuit reads a copy of that. */
        vector above[STRETCH + 2], *out = (vector *)rows[0];
        above[STRETCH] = out[-1];
        for (int64_t x = 0; x < layout.vectors; x += STRETCH) {
            const int64_t length = MIN(STRETCH, layout.vectors - x);
            above[0] = above[STRETCH];
            for (int64_t i = 0; i <= length; i++)
                above[i + 1] = out[x + i];
            gate_code_run(&rule->code, (vector *)rows[2] + x, (vector *)rows[1] + x, above + 1,
                          out + x, length);
        }
        set_ghosts(&layout, rows[0]);
    }
}
