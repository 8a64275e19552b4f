/* A slot: one ant in flight, and its board. Compiled as C, and as CUDA after lattice.cuh.
 *
 * A board is a directory of tiles, taken from a pool on first touch. A tile is four quadrants of
 * 32x32 cells. The ant walks in a window of 2x2 quadrants, copied into fast memory, which scrolls
 * by a quadrant when the ant nears its edge. From MARGIN cells inside the window it can take a run
 * of steps with no check at all. It logs its moves while the next cell loads, so the log costs no
 * time.
 *
 * A classic slot has a square L/R ant without noise, which alternates axes. A cell is its colour,
 * with the sign bit set if that colour turns right. So the next move hangs on the cell alone, and
 * looking up the next colour can wait. A general slot has any other ant: its cells are bare
 * colours, and it looks up each step in a table of moves. */
#ifndef ANTS_SLOT_CUH
#define ANTS_SLOT_CUH

#ifndef __CUDACC_RTC__
#include "ants/lattice.cuh"
#endif

enum {
    QUADRANT_SIDE = 32,
    QUADRANT_BYTES = QUADRANT_SIDE * QUADRANT_SIDE,
    ANT_TILE_SIDE = 2 * QUADRANT_SIDE,
    TILE_BYTES = ANT_TILE_SIDE * ANT_TILE_SIDE,
    WINDOW_SIDE = 2 * QUADRANT_SIDE,
    WINDOW_BYTES = WINDOW_SIDE * WINDOW_SIDE,
    RUN = 16,
    MARGIN = RUN / 2,
    GENERAL_RUN = MARGIN,
    TURNS_RIGHT = 0x80,

    /* Each slot logs its moves in a ring of 16-bit entries, the first move highest. */
    LOG_RUNS = 1 << 14,
    LOG_MOVES = LOG_RUNS * RUN,
    GENERAL_LOG_ENTRIES = LOG_MOVES / 4,

    /* The two bits of a move on the square lattice. */
    MOVE_NEGATIVE = 1, /* left or up */
    MOVE_UPRIGHT = 2,
    MOVE_NORTH = MOVE_UPRIGHT | MOVE_NEGATIVE,
};

/* The bits of a logged move. The first two kinds are also a slot's `general`. */
typedef int log_kind;
enum {
    LOG_CLASSIC,  /* 1: without MOVE_UPRIGHT, which is set in the odd steps, counting from 0 */
    LOG_SQUARE,   /* 2 */
    LOG_HEADINGS, /* 4: the heading, on the other lattices */
};

typedef enum slot_status {
    SLOT_WALKING,
    SLOT_ESCAPED, /* x and y are the last cell on the board */
    SLOT_STARVED, /* the pool ran dry; it can go on once there are tiles */
} slot_status;

typedef struct slot_box {
    int left, top, right, bottom;
} slot_box;

typedef struct ant_slot {
    unsigned long long turns_right[2];
    unsigned long long seed;
    int colours;
    int seeded;
    int patch; /* how far from the start the seed fills */
    int general;
    int lattice;
    /* A classic ant walks backwards, undoing its steps, by painting the colour before and turning
     * the other way. It then takes no tiles: it reads only cells where it has been. */
    int backward;

    slot_status status;
    unsigned long long steps;
    unsigned steps_wanted; /* in this slice; 0 for a slot that stands still */
    unsigned recent_moves; /* as in the log, the last lowest */
    unsigned row;          /* of a general slot's table: its state and heading */
    int x, y;              /* from the board's corner */
    slot_box box;          /* of the cells stood on */
    unsigned scrolls;      /* in the last slice */
} ant_slot;

/* A board whose tiles go back to the pool. */
typedef struct spent_board {
    int slot;
    slot_box tiles; /* holds all that it took, in directory coordinates */
} spent_board;

/* Where a slot's ring starts, in entries. All classic rings come first, so that those of neighbours
 * can be copied together, and then all general ones. */
static inline unsigned long long log_start(int slot_count, int slot, int general) {
    return general ? (unsigned long long)slot_count * LOG_RUNS +
                         (unsigned long long)slot * GENERAL_LOG_ENTRIES
                   : (unsigned long long)slot * LOG_RUNS;
}

static inline unsigned run_length(int general) {
    return general ? GENERAL_RUN : RUN;
}

static inline log_kind slot_log_kind(const ant_slot *slot) {
    return slot->lattice != LATTICE_SQUARE ? LOG_HEADINGS : slot->general;
}

static inline unsigned log_move_bits(log_kind kind) {
    return 1U << kind;
}

static inline unsigned log_entry_moves(log_kind kind) {
    return (unsigned)RUN >> kind;
}

/* The entry of a ring that has this step, counting from 0. */
static inline unsigned log_index(log_kind kind, unsigned long long step) {
    return (unsigned)(step % LOG_MOVES) << kind >> 4;
}

/* All of a step's move, from the entry that has it. */
static inline unsigned move_in_entry(unsigned entry, log_kind kind, unsigned long long step) {
    const unsigned later = ~(unsigned)step & (log_entry_moves(kind) - 1);
    const unsigned move = entry >> (later << kind) & ((1U << log_move_bits(kind)) - 1);
    return kind == LOG_CLASSIC ? move | (unsigned)(step % 2) * MOVE_UPRIGHT : move;
}

static inline unsigned logged_move(const unsigned short *log, log_kind kind,
                                   unsigned long long step) {
    return move_in_entry(log[log_index(kind, step)], kind, step);
}

static inline unsigned move_of_heading(int lattice, int heading) {
    if (lattice != LATTICE_SQUARE)
        return (unsigned)heading;
    return (heading % 2 ? 0U : MOVE_UPRIGHT) | (heading % 3 ? 0U : MOVE_NEGATIVE);
}

static inline int move_dx(unsigned move) {
    return move & MOVE_UPRIGHT ? 0 : move & MOVE_NEGATIVE ? -1 : 1;
}

static inline int move_dy(unsigned move) {
    return move_dx(move ^ MOVE_UPRIGHT);
}

static inline int logged_dx(int lattice, unsigned move) {
    return lattice == LATTICE_SQUARE ? move_dx(move) : lattice_dx(lattice, (int)move);
}

static inline int logged_dy(int lattice, unsigned move) {
    return lattice == LATTICE_SQUARE ? move_dy(move) : lattice_dy(lattice, (int)move);
}

static inline unsigned char cell_of_colour(const ant_slot *slot, unsigned colour) {
    unsigned long long letters = colour < 64 ? slot->turns_right[0] : slot->turns_right[1];
    return (unsigned char)(colour | (letters >> colour % 64 & 1) * TURNS_RIGHT);
}

static inline unsigned char cell_after_visit(const ant_slot *slot, unsigned colour) {
    unsigned colours = (unsigned)slot->colours;
    return cell_of_colour(slot, (colour + (slot->backward ? colours - 1 : 1)) % colours);
}

static inline unsigned long long split_mix(unsigned long long z) {
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9ULL;
    z = (z ^ z >> 27) * 0x94D049BB133111EBULL;
    return z ^ z >> 31;
}

/* Byte `index` of a seeded board's new tile, whose corner is at (x, y) from the start. */
static inline unsigned char seeded_cell(const ant_slot *slot, int x, int y, int index) {
    x += index / QUADRANT_BYTES % 2 * QUADRANT_SIDE + index % QUADRANT_SIDE;
    y += index / QUADRANT_BYTES / 2 * QUADRANT_SIDE + index % QUADRANT_BYTES / QUADRANT_SIDE;
    if (x < -slot->patch || x > slot->patch || y < -slot->patch || y > slot->patch)
        return cell_of_colour(slot, 0);
    unsigned long long key = (unsigned long long)(unsigned)x << 32 | (unsigned)y;
    unsigned long long random = split_mix(split_mix(slot->seed ^ 0x2545F4914F6CDD1DULL) ^ key);
    /* The remainder in 32-bit parts, as a GPU has no 64-bit division. */
    unsigned n = (unsigned)slot->colours, carry = (0xffffffffU % n + 1) % n;
    return cell_of_colour(slot, ((unsigned)(random >> 32) % n * carry + (unsigned)random % n) % n);
}

/* Where the quadrant with its corner at (x, y) is in its tile. */
static inline int quadrant_offset(int x, int y) {
    return ((y & QUADRANT_SIDE) * 2 + (x & QUADRANT_SIDE)) * QUADRANT_SIDE;
}

/* The corner of a window that has this coordinate in its middle half. */
static inline int window_around(int coordinate) {
    return (coordinate - QUADRANT_SIDE / 2) & -QUADRANT_SIDE;
}

/* -1, 0 or 1: which way the window must scroll for an ant at this place in it. */
static inline int scroll_needed(int place) {
    return (place >= WINDOW_SIDE - MARGIN) - (place < MARGIN);
}

#endif
