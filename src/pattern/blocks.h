/* Cells in transit between the engines of the unbounded plane: squares of 64 by 64, in any order. */
#ifndef PATTERN_BLOCKS_H
#define PATTERN_BLOCKS_H

#include <cellwarp/common.h>

enum {
    BLOCK_CELLS = 64,
    MAX_PLANES = 8,
};

/* Blocks lie within this distance of the origin. */
#define BLOCK_REACH (INT64_C(1) << 62)

typedef struct cell_block {
    int64_t x, y; /* its top left cell; multiples of BLOCK_CELLS */
    /* Bit i of rows[p][j] is binary digit p of the state at (x + i, y + j). Only the rule's planes
     * are read and written. */
    uint64_t rows[MAX_PLANES][BLOCK_CELLS];
} cell_block;

typedef struct block_sink {
    cw_status (*put)(void *context, const cell_block *block, cw_error *error);
    void *context;
} block_sink;

#endif
