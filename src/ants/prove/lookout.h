/* The check of docs/ant-proofs.md, from one time to any later one, for provers and leaps. A short
 * trial shares its rays. Only `verify` has a check of its own.
 *
 * The ant's hash says when to try it. The pairs of cells that failed it last are tried first, and
 * dispose of nearly every false alarm. */
#ifndef ANTS_PROVE_LOOKOUT_H
#define ANTS_PROVE_LOOKOUT_H

#include "ants/prove/quick.h"

enum {
    LOOKOUT_WITNESSES = 16,
    RAY_OUTSIDE = QUICK_UNKNOWN - 1,
};

typedef enum check_verdict {
    CHECK_FAILS,
    CHECK_HOLDS,
    CHECK_STUCK, /* memory ran out, or the ant's board is lost */
} check_verdict;

/* From a cell that a period read, which had this colour before, to where the test ended. */
typedef struct ray {
    int64_t x, y, end_x, end_y;
    int colour;
} ray;

/* A cell after the period, as quick_read gives it, or RAY_OUTSIDE where all is blank. */
typedef int ray_read_fn(void *board, int64_t x, int64_t y);

/* Whether so many more periods will each find the ray's colour, on any board. Sets its end. */
static inline __attribute__((always_inline)) check_verdict
ray_follow(ray *ray, int64_t dx, int64_t dy, int64_t periods, ray_read_fn *read, void *board) {
    for (int64_t x = ray->x + dx, y = ray->y + dy; periods--; x += dx, y += dy) {
        const int cell = read(board, ray->end_x = x, ray->end_y = y);
        if (cell == QUICK_UNKNOWN)
            return CHECK_STUCK;
        if (cell == RAY_OUTSIDE)
            return ray->colour ? CHECK_FAILS : CHECK_HOLDS;
        if ((cell & QUICK_COLOUR) != ray->colour)
            return CHECK_FAILS;
        if (cell & QUICK_READ)
            break;
    }
    return CHECK_HOLDS;
}

typedef struct lookout {
    uint64_t steps, hash; /* the ant's, when it began */
    int64_t x, y;
    quick_tile *tile; /* this and its cell hold until tiles are dropped */
    ant_walker at;
    int64_t periods; /* that the check must hold for; all, unless its user lowers this */
    ray witnesses[LOOKOUT_WITNESSES]; /* that failed; the latest to be of use is first */
    int witness_count;
    int64_t dx, dy; /* at the last check */
} lookout;

bool lookout_begin(lookout *self, quick_ant *ant);
/* For the steps since it began, of which there is at least one. */
check_verdict lookout_check(lookout *self, quick_ant *ant);
/* Walks until the check holds, or for so many steps. It misses no period that also takes in the
 * QUICK_HASHED_STEPS before it began. */
check_verdict lookout_walk(lookout *self, quick_ant *ant, uint64_t steps);
/* Takes the ant and its board back to when it began. No tile may have been dropped since. */
void lookout_rewind(const lookout *self, quick_ant *ant);

#endif
