/* What the sparse kernels work on (sparse.h). A tile is stored as its window with an empty halo. */
#ifndef ENGINE_SPARSE_KERNELS_H
#define ENGINE_SPARSE_KERNELS_H

#include <stdatomic.h>
#include <stddef.h>

#include "engine/tile_stepper.h"

enum {
    HALO = 2,
    SPARSE_SIDE = STEPPER_SIDE - 2 * HALO,
    ROW_SHIFT = SPARSE_SIDE / 2, /* from one row of tiles to the next */
    /* This tile is always empty, and stands in for every neighbour that is missing. */
    NO_TILE = 0,
    MARK_GROUP = 64, /* marks are read this many at a time */
};

/* The opposite of a side is side ^ 1. */
enum {
    SIDE_W,
    SIDE_E,
    SIDE_NW,
    SIDE_SE,
    SIDE_NE,
    SIDE_SW,
    NEIGHBOURS,
};

#define INNER_COLUMNS UINT32_C(0x3ffffffc)

typedef struct tile_links {
    uint32_t to[NEIGHBOURS];
} tile_links;

/* Some of a tile's cells, with their rows ORed together: all, the first two and the last two. */
typedef struct tile_outline {
    uint32_t all, top, bottom;
} tile_outline;

/* Whether any of the cells are in the window of the neighbour on that side. */
static inline bool outline_reaches(tile_outline cells, int side) {
    const uint32_t rows = side <= SIDE_E                       ? cells.all
                          : side == SIDE_NW || side == SIDE_NE ? cells.top
                                                               : cells.bottom;
    const int distance = side <= SIDE_E ? SPARSE_SIDE : ROW_SHIFT;
    const bool west = side == SIDE_W || side == SIDE_NW || side == SIDE_SW;
    return rows & (west ? UINT32_MAX >> distance : UINT32_MAX << distance);
}

/* A tile has two copies of its planes, one after the other. A round reads one, writes the other,
 * and marks every tile whose window it changes. */
typedef struct sparse_round {
    const uint32_t *from; /* in the first tile */
    uint32_t *to;
    const tile_links *links; /* 8 bytes past the last are read, and ignored */
    const tile_stepper *stepper;
    int planes;
    int generations; /* up to 2 */
    bool odd;        /* the first of them */
    uint8_t *marks;
    /* The tiles whose changes reach a missing neighbour are added to these. */
    uint32_t *frontier;
    atomic_uint *frontier_count;
} sparse_round;

typedef struct sparse_kernels {
    int lanes;
    /* Takes some tiles through a round. */
    void (*step_round)(const sparse_round *round, const uint32_t *tiles, size_t count);
    /* Says whether a tile's window has cells. If so, `rows` gets what the round would make of the
     * tile, as plain rows, a plane after the other. It may be NULL. */
    bool (*view_tile)(const sparse_round *round, uint32_t tile, uint32_t *rows);
    /* The population that the round would leave in the tiles numbered below `count`. */
    uint64_t (*count_cells)(const sparse_round *round, uint32_t count);
    /* Lists the marked ones among `count` tiles, clears their marks, and says how many they are.
     * Both arrays must have room for a whole number of groups. */
    uint32_t (*list_marks)(uint8_t *marks, uint32_t count, uint32_t *list);
} sparse_kernels;

#endif
