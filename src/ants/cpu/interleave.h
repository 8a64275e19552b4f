/* Interleaving: each step waits for its own load, so a core takes turns within a group of ants. */
#ifndef ANTS_CPU_INTERLEAVE_H
#define ANTS_CPU_INTERLEAVE_H

#include "ants/cpu/window.h"

enum {
    GROUP_SIZE = 4
};

/* How a byte of the log moves the ant, and how far it strays on the way, as four 16-bit numbers:
 * x, y, -x and -y. */
typedef struct move_table {
    uint64_t shift[256], reach[256];
} move_table;

typedef struct move_tables {
    move_table classic, general[LATTICE_COUNT];
} move_tables;

void move_tables_init(move_tables *tables);

/* Walks the slots of `count` windows, all of one mode, and only one if that is backward, until they
 * have taken the steps they want, or for a short while after `*stop` is set. */
void walk_interleaved(window *windows, int count, const move_tables *tables,
                      const atomic_bool *stop);

#endif
