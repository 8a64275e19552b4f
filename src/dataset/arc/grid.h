/* A small grid that keeps each cell's 3x3 block up to date, so that changing a cell is cheap. */
#ifndef DATASET_ARC_GRID_H
#define DATASET_ARC_GRID_H

#include "rule/life/life.h"

enum {
    ARC_MAX_SIDE = 30,
    ARC_MAX_LINE_CELLS = 256, /* in one dimension */
    ARC_MAX_CELLS = ARC_MAX_SIDE * ARC_MAX_SIDE,
    ARC_BLOCK_CELLS = 9,
    ARC_OUTSIDE = -1,
};

typedef struct arc_layout {
    int width, height, cells;
    /* The cell at each bit of a cell's block, or ARC_OUTSIDE. Bit 8 - i lies opposite bit i. */
    int16_t around[ARC_MAX_CELLS][ARC_BLOCK_CELLS];
} arc_layout;

/* All zero, it is empty. */
typedef struct arc_grid {
    uint8_t states[ARC_MAX_CELLS];
    uint16_t blocks[ARC_MAX_CELLS];
} arc_grid;

void arc_layout_init(arc_layout *layout, int width, int height, bool wraps);

void arc_grid_set(arc_grid *grid, const arc_layout *layout, int cell, uint8_t state);
/* Works out the blocks from the states. */
void arc_grid_survey(arc_grid *grid, const arc_layout *layout);

static inline uint8_t arc_next_state(const life_rule *rule, unsigned state, unsigned block) {
    return life_next_state(rule, (int)state, table_get(rule, block));
}

#endif
