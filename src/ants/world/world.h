/* Ants that share an unbounded board: a tile map, whose tiles are made when an ant needs them, and
 * the trails of leaps (leap.h). A tile's cells include the settled trails. Those of the highway
 * that the ant is on are not yet settled, and add to tiles as they do to the rest of the plane.
 *
 * The page compiles this folder too, so it uses no threads. */
#ifndef ANTS_WORLD_WORLD_H
#define ANTS_WORLD_WORLD_H

#include <cellwarp/ant_world.h>

#include "ants/plain.h"
#include "ants/walker.h"
#include "ants/world/leap.h"
#include "ants/world/watch.h"
#include "base/progress.h"
#include "cells/tile_map.h"

enum {
    BOARD_TILE_BITS = 6,
    BOARD_TILE_SIDE = 1 << BOARD_TILE_BITS,
    BOARD_TILE_CELLS = BOARD_TILE_SIDE * BOARD_TILE_SIDE,
    ANT_WORLD_STRIDE = 1 << 20, /* moves from one report of progress to the next */
};

#define ANT_WORLD_MAX_STEPS (INT64_C(1) << 62)
/* Ants walk only from within this, so that no cell is 2^62 from the origin. */
#define ANT_WORLD_REACH ((INT64_C(1) << 62) - 2 * (int64_t)ANT_WORLD_STRIDE)

typedef struct cell_visits {
    uint64_t count, last;
} cell_visits;

typedef struct board_tile {
    int64_t x, y;                    /* its tile_key: the place of its first cell */
    struct board_tile *beside[3][3]; /* by y and x; NULL until an ant goes that way */
    bool is_counted;                 /* the next three hold; whoever writes a cell clears it */
    uint32_t population, colour_sum;
    uint64_t hash;
    trail_sums of_trails; /* the settled trails' part in this tile */
    uint8_t cells[BOARD_TILE_CELLS];
    cell_visits visits[]; /* for each cell, if the world keeps them */
} board_tile;

/* The last frame, and all that it points to. */
typedef struct ant_capture {
    cw_frame frame;
    cw_census census;
    char generation[24], population[24], bounds[96];
    void *spots;
    size_t size;
} ant_capture;

struct cw_ant_world {
    ant_job job;
    memory_budget memory; /* for the board and the capture */
    tile_map board;
    trail *trails; /* the settled ones first */
    size_t trail_count, settled_trails, trail_capacity;
    tile_powers powers;
    ant_move moves[2 * ANT_MAX_MOVES]; /* as written, then with left and right swapped */
    uint8_t states[ANT_MAX_MOVES];     /* of each row, to spare a division */
    cw_ant *ants;
    board_tile **tiles; /* under each ant; NULL if it has yet to be looked up */
    size_t ant_count;
    uint64_t steps;
    ant_box box; /* of the patch and the cells changed or stood on */
    bool keeps_visits, may_leap;
    period_watch watch;
    ant_highway highway;
    quick_rule highway_rule;
    struct {
        uint64_t period;
        int64_t dx, dy;
    } laid; /* the highway of a leap that was ended only to save it; until the next step or change
             */

    struct pattern_notes *notes; /* of the file that it came from; may be NULL */
    ant_capture capture;
    progress progress;
    double step_seconds;
    char rule[ANT_RULE_TEXT_SIZE];
};

/* True if a seed fills the whole plane. */
static inline bool board_is_endless(const cw_ant_world *world) {
    return world->job.seeded && world->job.patch < 0;
}

static inline ant_box tile_box(int64_t x, int64_t y) {
    return (ant_box){x, y, x + BOARD_TILE_SIDE - 1, y + BOARD_TILE_SIDE - 1};
}

static inline int place_in_tile(int64_t x, int64_t y) {
    return (int)((y & (BOARD_TILE_SIDE - 1)) * BOARD_TILE_SIDE + (x & (BOARD_TILE_SIDE - 1)));
}

static inline bool box_is_in_reach(const ant_box *box) {
    return MIN(box->left, box->top) >= -ANT_WORLD_REACH &&
           MAX(box->right, box->bottom) <= ANT_WORLD_REACH;
}

/* These go through the parts of a box that lie in one tile each, and give false past the last. */
bool first_part(const ant_box *box, ant_box *part);
bool next_part(const ant_box *box, ant_box *part);

/* Those within 2^62 of the origin. The zoom is at most 63. */
ant_box cells_of_spots(const ant_box *spots, int zoom);

/* The tile that holds a cell, or NULL. */
static inline board_tile *board_find(const cw_ant_world *world, int64_t x, int64_t y) {
    return tile_map_find(&world->board, x & -BOARD_TILE_SIDE, y & -BOARD_TILE_SIDE);
}

/* Refuses `what`, if so many more bytes would pass the cap. */
cw_status board_check_memory(const cw_ant_world *world, const char *what, double bytes,
                             cw_error *error);
/* The tile that holds a cell, made if need be. */
cw_status board_reach(cw_ant_world *world, int64_t x, int64_t y, board_tile **tile,
                      cw_error *error);

/* Makes every tile of the job's patch. */
cw_status board_lay_patch(cw_ant_world *world, cw_error *error);

/* The true colours of a box, in rows that are `stride` apart. */
void board_read(const cw_ant_world *world, const ant_box *box, uint8_t *colours, size_t stride);

/* A new trail of no copies, with room for so many cells; NULL if memory is short. */
trail *board_add_trail(cw_ant_world *world, size_t cells);
/* Adds the trails that are not yet settled to the tiles that there are. */
void board_settle_trails(cw_ant_world *world);
/* Ends a leap and turns all trails into tiles, or fails at once if they are far too long. */
cw_status board_lay_trails(cw_ant_world *world, cw_error *error);
void board_free_trails(cw_ant_world *world);

cw_status board_check_view(const cw_view *view, cw_error *error);

/* The spots that cover the world's box. */
cw_box board_box(const cw_ant_world *world, int zoom);

#endif
