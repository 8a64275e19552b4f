/* The CPU vector kernels: one source, in vector/, compiled once per instruction set.
 *
 * They step rows whose cells are dealt out over the vectors like cards. In a row of M vectors, cell
 * x is in vector x % M. So the neighbours of a whole vector of cells are simply the vectors before
 * and after it, and nothing is shifted, apart from one ghost vector at either end of the row.
 *
 * Within its vector of L 64-bit lanes, cell x is in lane x / M % L, at bit x / (M * L). */
#ifndef KERNEL_KERNEL_H
#define KERNEL_KERNEL_H

#include "base/cpu.h"
#include "rule/rule.h"

enum {
    KERNEL_GHOSTS_BEFORE = 1, /* vectors that a working row needs before its first, */
    KERNEL_GHOSTS_AFTER = 2,  /* and after its last */
};

typedef struct row_layout {
    int64_t width;   /* cells */
    int64_t vectors; /* M */
    int lanes;       /* L */
    bool wraps;
    /* A width that leaves spare cells: the first of them is the last cell's neighbour. */
    bool ragged;
    int64_t last_word, spare_word;
    int last_bit, spare_bit;
} row_layout;

row_layout row_layout_make(int64_t width, int lanes, bool wraps);

/* Between plain rows of bits, whose last word ends in zeros, and dealt rows. */
void row_deal(const row_layout *layout, const uint64_t *plain, uint64_t *dealt);
void row_gather(const row_layout *layout, const uint64_t *dealt, uint64_t *plain);

/* Steps `count` rows, an even number, from the count + 2 working rows at `rows`. It works in place
 * and upwards: the next state of rows[i + 1] replaces rows[i], ghosts included. */
typedef void (*step_rows_fn)(const row_layout *layout, const rule *rule, uint64_t *const *rows,
                             int64_t count);

typedef struct kernels {
    int lanes;
    /* Copies a dealt row into a working row, and gives it its ghosts. */
    void (*load_row)(const row_layout *layout, const uint64_t *from, uint64_t *row);
    step_rows_fn step_life;
    step_rows_fn step_totalistic;
} kernels;

const kernels *kernels_for(cpu_isa isa);
step_rows_fn kernels_choose_step(const kernels *kernels, const rule *rule);

#endif
