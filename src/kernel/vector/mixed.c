/* Life-like rules that differ from cell to cell: an adder, and then selection with masks. */
#include "kernel/vector/adders.h"
#include "kernel/vector/steps.h"

typedef struct kernel_rule {
    const vector *tables;
    const uint16_t *table_of_column;
} kernel_rule;

#define SELECT(if_set, a, b) GATE3(0xca, if_set, a, b)

INLINE vector look_up(const vector *table, int sum, vector cell) {
    return GATE3(0x6a, cell, table[2 * sum + 1], table[2 * sum]); /* (x & y) ^ z */
}

INLINE void step_two(const kernel_rule *rule, int64_t x, column_sum west, column_sum a,
                     column_sum b, column_sum east, vector cells[2]) {
    for (int i = 0; i < 2; i++) {
        const vector *table =
            rule->tables + (size_t)MIXED_TABLE_VECTORS * rule->table_of_column[x + i];
        column_sum far = i ? east : west;
        column_sum low = add3(a.parity, b.parity, far.parity);
        column_sum high = add3(a.majority, b.majority, far.majority);
        vector by_twos[5];
        for (int twos = 0; twos < 5; twos++)
            by_twos[twos] = SELECT(low.parity, look_up(table, 2 * twos + 1, cells[i]),
                                   look_up(table, 2 * twos, cells[i]));
        vector by_rest[3];
        for (int rest = 0; rest < 3; rest++)
            by_rest[rest] = SELECT(high.majority, by_twos[rest + 2], by_twos[rest]);
        cells[i] = SELECT(low.majority ^ high.parity, by_rest[1],
                          SELECT(high.parity, by_rest[2], by_rest[0]));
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
