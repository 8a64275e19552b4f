/* StreamLife's base case: 32x32 cells, followed through 8 generations. In generation g, only the
 * cells at least g from each edge are right. */
#ifndef ENGINE_STREAMLIFE_WINDOW_H
#define ENGINE_STREAMLIFE_WINDOW_H

#include "engine/tile_stepper.h"

enum {
    WINDOW_LEVEL = 5,
    WINDOW_SIDE = STEPPER_SIDE,
    WINDOW_GENERATIONS = 8,
    AXES = 4,
    HEADINGS = 2 * AXES, /* forward, then back, along each axis */
};

typedef uint32_t window_rows[WINDOW_SIDE];
typedef window_rows window_history[WINDOW_GENERATIONS + 1];

typedef struct offset {
    int x, y;
} offset;

/* In WINDOW_GENERATIONS: gliders go at c/4, and the standard spaceships at c/2. */
static inline offset heading_travel(int heading) {
    static const offset forward[AXES] = {{2, 2}, {-2, 2}, {4, 0}, {0, 4}};
    const int sign = heading % 2 ? -1 : 1;
    return (offset){sign * forward[heading / 2].x, sign * forward[heading / 2].y};
}

/* The cells of a row that are right in this generation. */
static inline uint32_t window_valid(int generation) {
    return UINT32_MAX >> 2 * generation << generation;
}

/* Fills in every `stride` generations of a history, from its first. */
typedef void (*window_kernel)(const tile_stepper *stepper, int stride, window_history history);
void window_follow(const tile_stepper *stepper, cpu_isa isa, int stride, window_history history);

/* A bit for each heading in which the centre has only moved. */
unsigned window_headings(window_history history);
/* Moves the ships that head back out of the last generation's centre. */
void window_split(window_history history, window_rows back);

#endif
