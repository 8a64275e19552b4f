/* Where a thread's strip lies, in its world and among its neighbours. */
typedef states strip[STRIP_ROWS];

struct place {
    unsigned world;
    int x, y, z;       /* of its first word, wrapped into the world */
    int unwrapped_y;   /* which is right for the rows that it keeps */
    int cells;         /* in each row */
    word inside, kept; /* bit i: row i is in the world; its result is this strip's to write */
    int north, south;  /* the rows above and below, as indexes into an exchange buffer */
    int west, east;    /* from this thread to its neighbours */
    int front, back;   /* likewise, or NO_LAYER */
    int west_shift;    /* brings the western word's last cell to bit 0; 32 if there is none */
    word east_factor;  /* brings the eastern word's first cell to our last; 0 if there is none */
};

constexpr int NO_LAYER = THREADS;

/* A place on an axis, or -1 beyond a dead edge. */
inline int wrapped(int at, int size, bool wraps) {
    if (unsigned(at) < unsigned(size))
        return at;
    return wraps ? (at % size + size) % size : -1;
}

/* A place at most one beyond those that a tile holds, or -1 if the tile ends there. */
inline int within_tile(int at, const tile_axis &axis, bool wraps) {
    if (unsigned(at) < unsigned(axis.held))
        return at;
    return !wraps || axis.halo ? -1 : at < 0 ? axis.held - 1 : 0;
}

inline bool in_core(int at, int origin, const tile_axis &axis) {
    return unsigned(at - axis.halo) < unsigned(axis.core) && origin + at < axis.size;
}

/* The last strip overlaps the one before, so that all are full. */
inline int first_row(int strip, const batch_tiling &tiling) {
    return min(strip * STRIP_ROWS, tiling.y.held - STRIP_ROWS);
}

inline int exchange_index(int row, int own_strip, const batch_tiling &tiling) {
    row = within_tile(row, tiling.y, tiling.wraps);
    if (row < 0)
        return STRIP_ROWS * THREADS + threadIdx.x;
    const int strip = row / STRIP_ROWS;
    return (row - first_row(strip, tiling)) * THREADS + threadIdx.x +
           (strip - own_strip) * tiling.x.held;
}

inline int cells_in_word(int x, const batch_tiling &tiling) {
    return x == tiling.x.size - 1 ? tiling.width - x * STRIP_CELLS : STRIP_CELLS;
}

inline word rows_between(int first, int end) {
    return low_bits(min(end, int(STRIP_ROWS))) & ~low_bits(first);
}

inline place find_place(const batch_launch &launch) {
    const batch_tiling &tiling = launch.tiling;
    const bool wraps = tiling.wraps;
    place at = {};
    at.north = at.south = threadIdx.x;
    at.front = at.back = NO_LAYER;
    const unsigned slot = threadIdx.x / tiling.strips_per_tile;
    unsigned tile = blockIdx.x * tiling.tiles_per_block + slot;
    if (slot >= tiling.tiles_per_block || tile >= launch.tile_count)
        return at;

    int left = 0, top = 0, near = 0;
    at.world = tile;
    if (launch.tiles_per_world > 1) {
        at.world = tile / launch.tiles_per_world;
        tile %= launch.tiles_per_world;
        left = tile % tiling.x.tiles * tiling.x.core;
        tile /= tiling.x.tiles;
        top = tile % tiling.y.tiles * tiling.y.core;
        near = tile / tiling.y.tiles * tiling.z.core;
    }
    left -= tiling.x.halo, top -= tiling.y.halo, near -= tiling.z.halo;

    const unsigned index = threadIdx.x - slot * tiling.strips_per_tile;
    const unsigned line = NARROW ? index : index / tiling.x.held;
    const int column = NARROW ? 0 : index - line * tiling.x.held;
    const int layer = IS_3D ? line / tiling.strips_down : 0;
    const int down = line - layer * tiling.strips_down, row = first_row(down, tiling);

    at.north = exchange_index(row - 1, down, tiling);
    at.south = exchange_index(row + STRIP_ROWS, down, tiling);
    const int front = within_tile(layer - 1, tiling.z, wraps);
    const int back = within_tile(layer + 1, tiling.z, wraps);
    const int strips_per_layer = tiling.strips_down * tiling.x.held;
    at.front = front < 0 ? NO_LAYER : (front - layer) * strips_per_layer;
    at.back = back < 0 ? NO_LAYER : (back - layer) * strips_per_layer;

    at.x = wrapped(left + column, tiling.x.size, wraps);
    at.z = IS_3D ? wrapped(near + layer, tiling.z.size, wraps) : 0;
    if (at.x < 0 || at.z < 0)
        return at;
    at.unwrapped_y = top + row;
    at.y = wraps ? wrapped(at.unwrapped_y, tiling.y.size, true) : at.unwrapped_y;
    at.cells = cells_in_word(at.x, tiling);
    at.inside = wraps ? low_bits(STRIP_ROWS) : rows_between(-at.y, tiling.y.size - at.y);
    if (in_core(column, left, tiling.x) && in_core(layer, near, tiling.z))
        at.kept = rows_between(max(down * STRIP_ROWS, tiling.y.halo) - row,
                               min(tiling.y.halo + tiling.y.core, tiling.y.size - top) - row);
    if constexpr (IS_1D) {
        const long long worlds_left = launch.world_count - (long long)at.world * STRIP_ROWS;
        at.inside = worlds_left < STRIP_ROWS ? low_bits(int(worlds_left)) : at.inside;
        at.kept &= at.inside;
    }

    const int west = within_tile(column - 1, tiling.x, wraps);
    const int east = within_tile(column + 1, tiling.x, wraps);
    at.west = west < 0 ? 0 : west - column;
    at.east = east < 0 ? 0 : east - column;
    at.west_shift = west < 0 ? 32 : at.x ? 31 : cells_in_word(tiling.x.size - 1, tiling) - 1;
    at.east_factor = east < 0 ? 0 : 1u << (at.cells - 1);
    return at;
}

/* Beyond a dead edge it wraps too, which does no harm as those rows are not inside. */
inline int next_row(int y, const batch_tiling &tiling) {
    return y + 1 == tiling.y.size ? 0 : y + 1;
}
