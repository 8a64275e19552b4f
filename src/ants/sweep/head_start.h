/* A copy of a slot's board from shortly before its highway began, so that the check need not walk
 * there again. Without it a sweep would end with one thread checking an ant that escaped late. */
#ifndef ANTS_SWEEP_HEAD_START_H
#define ANTS_SWEEP_HEAD_START_H

#include "ants/prove/quick_board.h"
#include "ants/walkers.h"

typedef struct head_start {
    ant_start start;
    uint64_t steps; /* that the ant had taken */

    memory_budget *memory;
    size_t bytes;
    int tiles_across;
    uint8_t *tiles;
    uint32_t directory[]; /* as a slot's, but of `tiles` */
} head_start;

/* From a classic slot that has walked back to `steps`. Gives NULL, and no error, if the copy does
 * not fit. */
cw_status head_start_copy(walkers *walkers, int slot, uint64_t steps, memory_budget *memory,
                          head_start **copy, cw_error *error);
/* Accepts NULL. */
void head_start_free(head_start *copy);

#endif
