/* The three lattices on one square array of cells, with y growing downwards. Compiled as C and as
 * CUDA, so it uses no headers.
 *
 * Headings count clockwise from 0, which always moves to (0, -1), and a turn is added to them.
 *
 * square      4 headings: north, east, south, west.
 * hex         6 headings, skewed as in Golly: cell (x, y) touches all eight round it but
 *             (x + 1, y - 1) and (x - 1, y + 1). Its centre is at (x - y / 2, y * sqrt(3) / 2).
 * triangular  6 headings, of which a cell allows three. Cell (x, y) points up if x + y is even; it
 *             then touches the cell below it, and an ant on it has an even heading. All turns are
 *             odd. With sides of 1, its box is centred on (x / 2, y * sqrt(3) / 2). */
#ifndef ANTS_LATTICE_CUH
#define ANTS_LATTICE_CUH

/* The values of cw_ant_lattice. */
enum {
    LATTICE_SQUARE,
    LATTICE_HEX,
    LATTICE_TRIANGULAR,
    LATTICE_COUNT,
};

enum {
    MAX_HEADINGS = 6
};

static inline int lattice_headings(int lattice) {
    return lattice == LATTICE_SQUARE ? 4 : 6;
}

/* These two give -1, 0 or 1. Their constants have that plus 1 in a digit, heading 0 lowest. */
static inline int lattice_dx(int lattice, int heading) {
    const int digits = lattice == LATTICE_SQUARE ? 0x0121 : 0x001221;
    return (digits >> 4 * heading & 3) - 1;
}

static inline int lattice_dy(int lattice, int heading) {
    const int digits = lattice == LATTICE_SQUARE ? 0x1210
                       : lattice == LATTICE_HEX  ? 0x012210
                                                 : 0x112110;
    return (digits >> 4 * heading & 3) - 1;
}

/* The turn with left and right swapped. */
static inline int lattice_mirrored(int lattice, int turn) {
    return turn ? lattice_headings(lattice) - turn : 0;
}

static inline int lattice_has_turn(int lattice, int turn) {
    return lattice != LATTICE_TRIANGULAR || turn % 2;
}

/* True if an ant on this cell can have this heading. */
static inline int lattice_allows(int lattice, long long x, long long y, int heading) {
    return heading >= 0 && heading < lattice_headings(lattice) &&
           (lattice != LATTICE_TRIANGULAR || !((x ^ y ^ heading) & 1));
}

/* True if this shift of the array maps the lattice onto itself. One between two places where an
 * ant had the same heading always does. */
static inline int lattice_has_translation(int lattice, long long dx, long long dy) {
    return lattice != LATTICE_TRIANGULAR || !((dx ^ dy) & 1);
}

#endif
