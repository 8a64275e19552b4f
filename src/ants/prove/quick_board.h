/* The quick ant's board: the unbounded plane, less what it has dropped far behind.
 *
 * A cell that may have been dropped is never taken for blank. It reads as QUICK_UNKNOWN, and a
 * board that would need it is `lost`; its user starts again with a greater `reach`. */
#ifndef ANTS_PROVE_QUICK_BOARD_H
#define ANTS_PROVE_QUICK_BOARD_H

#include "ants/plain.h"
#include "cells/tile_map.h"

enum {
    QUICK_SIDE = 128,
    QUICK_STRIDE = QUICK_SIDE + 2,
    QUICK_CELLS = QUICK_STRIDE * QUICK_STRIDE,
    QUICK_FIRST_REACH = 2,

    /* A cell is its colour, and a bit that each step sets. */
    QUICK_COLOUR = 0x7f,
    QUICK_READ = 0x80,
    QUICK_RIM = 0xff, /* round each tile, so that a step needs no coordinates */
    QUICK_UNKNOWN = -1,
};

/* What an ant starts with. */
typedef struct ant_start {
    int heading, state;
    ant_box box; /* all outside it is blank */
    /* Gives the colours of a part of the box, in rows that are QUICK_STRIDE apart. */
    void (*read)(const void *board, ant_box part, uint8_t *colours);
    const void *board;
    int64_t x, y;
} ant_start;

typedef struct quick_tile {
    tile_key key;
    struct quick_tile *neighbours[3][3]; /* NULL until the ant goes there */
    uint64_t noted;                      /* the last notes under which the ant came here */
    uint8_t *before;                     /* the cells as they were then; NULL if blank */
    uint8_t cells[QUICK_CELLS];
} quick_tile;

typedef struct quick_board {
    const ant_start *start;
    tile_map tiles;
    ant_box written;   /* all outside it is blank */
    ant_box dropped;   /* holds each tile that was */
    ant_box retreats;  /* the furthest that the ant has been inside each edge of `written` */
    double reach;      /* tiles are kept to this times the root of their number from the ant, */
    int64_t least_far; /* and to this many cells */
    size_t drop_at;    /* a number of tiles */
    bool lost;

    /* While notes are taken, QUICK_READ marks the cells read since they began. */
    uint64_t notes; /* counts from 1; 0 for none */
    tile_key notes_began;
    ant_box forgotten; /* holds each cell that was read, having been blank, and then dropped */
} quick_board;

/* The origin is in the middle of tile (0, 0). */
static inline ant_box quick_tile_box(tile_key key) {
    const int64_t half = QUICK_SIDE / 2;
    return box_shifted(&(ant_box){-half, -half, half - 1, half - 1}, key.x * QUICK_SIDE,
                       key.y * QUICK_SIDE);
}

static inline tile_key quick_key(int64_t x, int64_t y) {
    return (tile_key){floor_div(x + QUICK_SIDE / 2, QUICK_SIDE),
                      floor_div(y + QUICK_SIDE / 2, QUICK_SIDE)};
}

/* Of a cell of the plane, in its tile. */
static inline ptrdiff_t quick_index(int64_t x, int64_t y) {
    return (((y + QUICK_SIDE / 2) & (QUICK_SIDE - 1)) + 1) * QUICK_STRIDE +
           ((x + QUICK_SIDE / 2) & (QUICK_SIDE - 1)) + 1;
}

static inline void quick_place(const quick_tile *tile, const uint8_t *cell, int64_t *x,
                               int64_t *y) {
    const ptrdiff_t index = cell - tile->cells;
    const ant_box box = quick_tile_box(tile->key);
    *x = box.left + index % QUICK_STRIDE - 1;
    *y = box.top + index / QUICK_STRIDE - 1;
}

static inline int quick_colour_before(const quick_tile *tile, ptrdiff_t index) {
    return tile->before ? tile->before[index] : 0;
}

/* The job must outlive it. */
ant_start ant_start_of_job(const ant_job *job);

/* Those that return a tile give NULL if memory runs out or the board is lost. It can then only be
 * freed. The tile is the one that the ant is on afterwards. */
quick_tile *quick_board_begin(quick_board *board, const ant_start *start, double reach,
                              memory_budget *memory);
/* The copy takes no notes. */
quick_tile *quick_board_copy(quick_board *copy, const quick_board *board, const quick_tile *tile);
/* To one of the eight tiles round `from`. */
quick_tile *quick_board_cross(quick_board *board, quick_tile *from, int dx, int dy);
/* Drops the distant tiles, if it is time to. The others move. */
quick_tile *quick_board_drop(quick_board *board, quick_tile *tile);
quick_tile *quick_board_begin_notes(quick_board *board, quick_tile *tile);
/* Accepts one that is zeroed, or freed. */
void quick_board_free(quick_board *board);

/* Reads cells, quickly if they are near each other. Starts as {board}. */
typedef struct quick_reader {
    const quick_board *board;
    const quick_tile *tile; /* of the last cell; NULL if it has none */
    tile_key key;
    bool has_key;
} quick_reader;

/* The colour, with QUICK_READ only if the notes say so, or QUICK_UNKNOWN. */
static inline int quick_read(quick_reader *reader, int64_t x, int64_t y) {
    const quick_board *board = reader->board;
    const tile_key key = quick_key(x, y);
    if (!reader->has_key || key.x != reader->key.x || key.y != reader->key.y)
        *reader = (quick_reader){board, tile_map_find(&board->tiles, key.x, key.y), key, true};
    if (reader->tile) {
        const int cell = reader->tile->cells[quick_index(x, y)];
        return board->notes && reader->tile->noted == board->notes ? cell : cell & QUICK_COLOUR;
    }
    if (ant_box_has(&board->dropped, x, y))
        return QUICK_UNKNOWN;
    const ant_start *start = board->start;
    uint8_t colour = 0;
    if (ant_box_has(&start->box, x, y))
        start->read(start->board, (ant_box){x, y, x, y}, &colour);
    return colour;
}

/* True only if, within the box, the second is known to be the first moved by (dx, dy). */
bool quick_boards_agree(const quick_board *first, const quick_board *second, ant_box box,
                        int64_t dx, int64_t dy);

#endif
