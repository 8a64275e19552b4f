/* A task's inputs while they are mended, with a running count of what the test still lacks. */
#ifndef DATASET_ARC_DRAFT_H
#define DATASET_ARC_DRAFT_H

#include "dataset/arc/draws.h"
#include "dataset/arc/task.h"

typedef struct arc_draft {
    const arc_layout *layout;
    const life_rule *rule;
    const arc_family *family;
    arc_grid *grids;
    int test; /* the last of the grids */

    int shown[ARC_ENTRIES];  /* cells of the training inputs with each entry */
    int needed[ARC_ENTRIES]; /* and of the test input */
    int unsolved;            /* cells of the test input whose entry is not shown */

    arc_draws draws;
} arc_draft;

/* Draws the grids, given all that lies before `shown`, and the draws. */
void arc_draft_fill(arc_draft *draft, double density);

/* Plants blocks in each grid whose output is empty or equals it. False if any was such. */
bool arc_draft_enliven(arc_draft *draft);

/* Flips a cell in each grid that equals an earlier one. False if any did. */
bool arc_draft_separate(arc_draft *draft);

/* Tries to bring `unsolved` to 0, by changing as little as it can. */
void arc_draft_cover(arc_draft *draft);

#endif
