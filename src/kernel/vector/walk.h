/* The walk along rows that all two-state kernels share.
 *
 * It takes two rows and two columns of vectors at a time, as four neighbouring cells have most of
 * their neighbours in common. Each column of three is summed once, and stays in registers for the
 * columns beside it. The including file says how, by defining, before it includes this:
 *
 *   column_sum                  a type for the sum of three cells
 *   sum_columns(c0, c1, c2, c3, sums[2])   the sums of c0 to c2 and of c1 to c3
 *   step_block(rule, west[2], a[2], b[2], east[2], cells[2][2])
 *                               steps the cells of columns a and b, indexed by row then column */
#ifndef KERNEL_VECTOR_WALK_H
#define KERNEL_VECTOR_WALK_H

#include "kernel/vector/ghosts.h"

INLINE void walk_rows(const row_layout *shared_layout, const kernel_rule *rule,
                      uint64_t *const *rows, int64_t count) {
    const row_layout layout = *shared_layout;
    for (uint64_t *const *end = rows + count; rows < end; rows += 2) {
        vector *r0 = (vector *)rows[0], *r1 = (vector *)rows[1];
        const vector *r2 = (vector *)rows[2], *r3 = (vector *)rows[3];
        column_sum west[2], a[2], b[2], east[2];
        sum_columns(r0[-1], r1[-1], r2[-1], r3[-1], west);
        sum_columns(r0[0], r1[0], r2[0], r3[0], a);
        for (int64_t x = 0; x < layout.vectors; x += 2) {
            sum_columns(r0[x + 1], r1[x + 1], r2[x + 1], r3[x + 1], b);
            sum_columns(r0[x + 2], r1[x + 2], r2[x + 2], r3[x + 2], east);
            vector cells[2][2] = {{r1[x], r1[x + 1]}, {r2[x], r2[x + 1]}};
            step_block(rule, west, a, b, east, cells);
            r0[x] = cells[0][0];
            r0[x + 1] = cells[0][1];
            r1[x] = cells[1][0];
            r1[x + 1] = cells[1][1];
            for (int row = 0; row < 2; row++) {
                west[row] = b[row];
                a[row] = east[row];
            }
        }
        set_ghosts(&layout, rows[0]);
        set_ghosts(&layout, rows[1]);
    }
}

#endif
