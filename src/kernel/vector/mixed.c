/* Life-like rules that differ from cell to cell: an adder, and then selection with masks. */
#include "kernel/vector/adders.h"
#include "kernel/vector/steps.h"

typedef struct kernel_rule {
    const vector *tables;
    const uint16_t *table_of_column;
} kernel_rule;

#define SELECT(if_set, a, b) GATE3(0xca, if_set, a, b)
#define AND_XOR(x, y, z) GATE3(0x6a, x, y, z)

/* The polynomial in x and y whose four coefficients start at `table`. */
INLINE vector polynomial(const vector *table, vector x, vector y) {
    return AND_XOR(y, AND_XOR(x, table[3], table[2]), AND_XOR(x, table[1], table[0]));
}

INLINE void step_two(const kernel_rule *rule, int64_t x, column_sum west, column_sum a,
                     column_sum b, column_sum east, vector cells[2]) {
    for (int i = 0; i < 2; i++) {
        const vector *table =
            rule->tables + (size_t)MIXED_TABLE_VECTORS * rule->table_of_column[x + i];
        column_sum far = i ? east : west;
        column_sum low = add3(a.parity, b.parity, far.parity);
        column_sum high = add3(a.majority, b.majority, far.majority);
        vector cell = cells[i], ones = low.parity, carry = low.majority & high.parity;
        vector twos = low.majority ^ high.parity, fours = high.majority ^ carry;
        vector below_four =
            AND_XOR(twos, polynomial(table + 4, cell, ones), polynomial(table, cell, ones));
        vector change =
            AND_XOR(twos, polynomial(table + 12, cell, ones), polynomial(table + 8, cell, ones));
        vector if_full = AND_XOR(ones, table[17], table[16] & ~cell);
        cells[i] = AND_XOR(high.majority & carry, if_full, AND_XOR(fours, change, below_four));
    }
}

#include "kernel/vector/walk.h"

void PER_ISA(step_mixed)(const row_layout *layout, const uint64_t *tables,
                         const uint16_t *table_of_column, uint64_t *const *rows, int64_t count) {
    walk_rows(layout, &(kernel_rule){(const vector *)tables, table_of_column}, rows, count);
}

void PER_ISA(blend)(int64_t vectors, const uint64_t *before, const uint64_t *through,
                    const uint64_t *from, uint64_t *to) {
    for (int64_t x = 0; x < vectors; x++) {
        vector mask = ((const vector *)through)[x] & ~((const vector *)before)[x];
        ((vector *)to)[x] = SELECT(mask, ((const vector *)from)[x], ((vector *)to)[x]);
    }
}
