/* The check of docs/ant-proofs.md, from one time to any later one.
 *
 * The ant's hash says when to try it. The pairs of cells that failed it last are tried first, and
 * dispose of nearly every false alarm. */
#ifndef ANTS_PROVE_LOOKOUT_H
#define ANTS_PROVE_LOOKOUT_H

#include "ants/prove/quick.h"

enum {
    LOOKOUT_WITNESSES = 16
};

/* A cell that was read, and a cell on its ray that had another colour. */
typedef struct witness {
    int64_t x, y, end_x, end_y;
    int colour;
} witness;

typedef struct lookout {
    uint64_t steps, hash; /* the ant's, when it began */
    int64_t x, y;
    int row;
    witness witnesses[LOOKOUT_WITNESSES]; /* the latest to be of use is first */
    int witness_count;
    int64_t dx, dy; /* at the last check */
} lookout;

typedef enum check_verdict {
    CHECK_FAILS,
    CHECK_HOLDS,
    CHECK_STUCK, /* memory ran out, or the ant's board is lost */
} check_verdict;

bool lookout_begin(lookout *self, quick_ant *ant);
/* For the steps since it began, of which there is at least one. */
check_verdict lookout_check(lookout *self, quick_ant *ant);
/* Walks until the check holds, or for so many steps. It misses no period that also takes in the
 * QUICK_HASHED_STEPS before it began. */
check_verdict lookout_walk(lookout *self, quick_ant *ant, uint64_t steps);

#endif
