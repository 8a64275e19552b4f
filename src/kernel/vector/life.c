/* Life's own kernel. */
#include "kernel/vector/steps.h"

typedef void kernel_rule;

#ifdef HAS_THREE_INPUT_GATES
#include "kernel/vector/adders.h"
#include "rule/life_gates.h"

INLINE vector step_cell(column_sum a, column_sum b, column_sum far, vector cell) {
    vector a_parity = a.parity, a_majority = a.majority, b_parity = b.parity;
    vector b_majority = b.majority, far_parity = far.parity, far_majority = far.majority;
#define GATE(name, table, x, y, z) vector name = GATE3(table, x, y, z);
    LIFE_PAIR_GATES(GATE)
    LIFE_CELL_GATES(GATE)
    return next;
}

#else
/* Life in 16.5 two-input gates a vector. Three cells are summed into their parity and whether they
 * are mixed, which is cheaper than their majority and says as much. */
typedef struct column_sum {
    vector parity, mixed;
} column_sum;

INLINE column_sum sum_column(vector own, vector near, vector both, vector far) {
    (void)near;
    return (column_sum){both ^ far, both | (own ^ far)};
}

/* From a computer search, so the inner signals have no plain meaning. The first six gates read
 * only a and b, and the compiler shares them between the two cells of a row. */
INLINE vector step_cell(column_sum a, column_sum b, column_sum far, vector cell) {
    vector pair0 = a.parity ^ b.parity, pair1 = b.mixed ^ b.parity, pair2 = a.mixed ^ pair1;
    vector pair3 = (a.parity ^ a.mixed) & pair1, pair4 = pair0 | pair2;
    vector differs = far.parity ^ b.parity;
    vector odd_or_alive = (pair0 ^ far.parity) | cell;
    vector excluded = (differs & pair0) ^ pair2 ^ far.mixed;
    return ((differs | pair4) ^ pair3) & odd_or_alive & ~excluded;
}
#endif

INLINE void step_two(const kernel_rule *rule, int64_t x, column_sum west, column_sum a,
                     column_sum b, column_sum east, vector cells[2]) {
    (void)rule, (void)x;
    cells[0] = step_cell(a, b, west, cells[0]);
    cells[1] = step_cell(a, b, east, cells[1]);
}

#include "kernel/vector/walk.h"

void PER_ISA(step_life)(const row_layout *layout, const row_rule *rule, uint64_t *const *rows,
                        int64_t count) {
    (void)rule;
    walk_rows(layout, NULL, rows, count);
}
