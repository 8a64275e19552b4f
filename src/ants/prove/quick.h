/* One ant on the unbounded plane, for any rule, as fast as a core takes it. */
#ifndef ANTS_PROVE_QUICK_H
#define ANTS_PROVE_QUICK_H

#include "ants/prove/quick_board.h"
#include "ants/walker.h"

enum {
    QUICK_HASHED_STEPS = 64,
    /* Distant tiles are dropped between calls, so none should take many more steps. */
    QUICK_STEPS_AT_A_TIME = 1 << 16,
};

typedef struct quick_rule {
    ant_start start;
    const ant_move *first_row;
    ant_move moves[ANT_MAX_MOVES];  /* they write QUICK_READ too */
    uint64_t hashes[ANT_MAX_MOVES]; /* of each move's state and colour; the low byte is its write */

    /* For the L/R fast path, if `colours` is not 0. */
    int colours;
    uint64_t rights; /* a bit for each colour */
    uint64_t hashes_by_cell[256];
} quick_rule;

typedef struct quick_ant {
    const quick_rule *rule;
    quick_board board;
    quick_tile *tile;
    ant_walker at;
    uint64_t steps;
    uint64_t hash; /* of the states and colours of its last steps */
} quick_ant;

/* The first ant's count of steps after the last in which two differed. */
typedef struct quick_differences {
    uint64_t in_anything, in_direction;
} quick_differences;

static inline int quick_row(const quick_ant *ant) {
    return (int)(ant->at.row - ant->rule->moves);
}

void quick_rule_init(quick_rule *quick, const ant_rule *rule, const ant_start *start);

/* Those that return bool give false if memory runs out or the board is lost. The ant can then only
 * be ended. The first two end the ant that they replace, which may be zeroed. */
bool quick_begin(quick_ant *ant, const quick_rule *rule, double reach, memory_budget *memory);
bool quick_copy(quick_ant *copy, const quick_ant *ant);
void quick_end(quick_ant *ant);

bool quick_walk(quick_ant *ant, uint64_t steps);
/* Stops sooner when it has this hash, as it had at step `since`. It may pass over a step at which
 * its heading is not as it was then. */
bool quick_walk_to_hash(quick_ant *ant, uint64_t steps, uint64_t hash, uint64_t since);
/* Leaves the hashes wrong. */
bool quick_walk_both(quick_ant *first, quick_ant *second, uint64_t steps, quick_differences *last);

#endif
