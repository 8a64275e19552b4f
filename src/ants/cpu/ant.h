/* An ant while its group walks. */
#ifndef ANTS_CPU_ANT_H
#define ANTS_CPU_ANT_H

#include "ants/cpu/window.h"

#define INLINE static inline __attribute__((always_inline))

typedef struct ant {
    window *window;
    int at;                 /* its cell in the window */
    unsigned left;          /* steps, in this stretch */
    unsigned moves;         /* the recent ones, as in the log, the last lowest */
    uint64_t steps;         /* in all */
    uint64_t columns, rows; /* a bit for each of the window's from which a run is safe */
    bool may_widen_box;     /* in this stretch, its window reached beyond its slot's box */

    /* Of a general slot. A group has one table, in which each ant's moves start at `first_row`. */
    const ant_move *table;
    unsigned first_row, row;
} ant;

INLINE bool is_safe(const ant *ant, size_t at) {
    return ant->columns >> at % WINDOW_SIDE & ant->rows >> at / WINDOW_SIDE % WINDOW_SIDE & 1;
}

static inline void halt(ant *ant, slot_status status) {
    ant->window->slot->status = status;
    ant->left = 0;
}

/* Ends a single step, unless that takes the ant off the board. */
static inline void move_with_care(ant *ant, int dx, int dy) {
    const window *window = ant->window;
    ant->steps++;
    ant->left--;
    const int x = window->x + ant->at % WINDOW_SIDE + dx,
              y = window->y + ant->at / WINDOW_SIDE + dy;
    if ((unsigned)x >= (unsigned)window->grid || (unsigned)y >= (unsigned)window->grid)
        halt(ant, SLOT_ESCAPED);
    else
        ant->at += dx + dy * WINDOW_SIDE;
}

#endif
