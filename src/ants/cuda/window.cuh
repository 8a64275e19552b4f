/* Windows in shared memory, and the tiles behind them. The whole warp does all of this together,
 * for one ant at a time. */
#define UNROLL _Pragma("unroll")

constexpr unsigned ALL_THREADS = ~0u;
constexpr int PIECES = QUADRANT_BYTES / sizeof(uint4) / WARP; /* of a quadrant, for each thread */
constexpr int WINDOW_PIECE_STRIDE = WARP / 2 * WINDOW_SIDE / sizeof(uint4);
constexpr int TILE_QUADRANTS = TILE_BYTES / QUADRANT_BYTES;

/* One ant's window. All threads hold the same. `column` and `row` count quadrants from its corner.
 */
struct window {
    const ant_launch &launch;
    int slot;
    int cells; /* its shared address */
    int x, y;  /* of its corner on the board */

    bool on_board(int column, int row) const {
        return max(unsigned(x + column * QUADRANT_SIDE), unsigned(y + row * QUADRANT_SIDE)) <
               launch.grid;
    }

    unsigned *entry(int column, int row) const {
        const unsigned across = launch.tiles_across;
        const unsigned index = unsigned(y + row * QUADRANT_SIDE) / ANT_TILE_SIDE * across +
                               unsigned(x + column * QUADRANT_SIDE) / ANT_TILE_SIDE;
        return (unsigned *)launch.directories +
               (size_t(unsigned(slot)) * (across * across) + index);
    }

    /* 0, the spare tile, if the board lacks it. */
    unsigned tile(int column, int row) const {
        return on_board(column, row) ? __ldca(entry(column, row)) : 0;
    }

    /* The quadrant's number in the pool. */
    unsigned quadrant(unsigned tile, int column, int row) const {
        return tile * TILE_QUADRANTS +
               quadrant_offset(x + column * QUADRANT_SIDE, y + row * QUADRANT_SIDE) /
                   QUADRANT_BYTES;
    }
    unsigned quadrant(int column, int row) const {
        return quadrant(tile(column, row), column, row);
    }

    /* This thread's first piece of a quadrant: the others follow every WARP pieces in a tile, and
     * every WINDOW_PIECE_STRIDE here. */
    uint4 *in_pool(unsigned quadrant) const {
        return (uint4 *)(launch.tiles + size_t(quadrant) * QUADRANT_BYTES) + threadIdx.x;
    }
    uint4 *in_window(int column, int row) const {
        const int line = row * QUADRANT_SIDE + threadIdx.x / 2;
        return (uint4 *)__cvta_shared_to_generic(
            cells + line * WINDOW_SIDE + column * QUADRANT_SIDE + threadIdx.x % 2 * sizeof(uint4));
    }
};

/* A thread's share of a quadrant. Tiles bypass the first-level cache, to leave it to directories.
 */
struct pieces {
    uint4 piece[PIECES];

    static pieces from_pool(const uint4 *from) {
        return {{__ldcg(from), __ldcg(from + WARP)}};
    }
    static pieces from_window(const uint4 *from) {
        return {{from[0], from[WINDOW_PIECE_STRIDE]}};
    }
    void to_pool(uint4 *to) const {
        __stcg(to, piece[0]);
        __stcg(to + WARP, piece[1]);
    }
    void to_window(uint4 *to) const {
        to[0] = piece[0];
        to[WINDOW_PIECE_STRIDE] = piece[1];
    }
};

__noinline__ void fill_tile(const ant_slot *slot_memory, unsigned *words, int x, int y) {
    const ant_slot slot = *slot_memory;
    _Pragma("unroll 2") for (int i = threadIdx.x; i < TILE_BYTES / 4; i += WARP) {
        unsigned word = cell_of_colour(&slot, 0) * 0x01010101u;
        if (slot.seeded) {
            word = 0;
            UNROLL
            for (int byte = 0; byte < 4; byte++) {
                word |= seeded_cell(&slot, x, y, 4 * i + byte) << 8 * byte;
            }
        }
        words[i] = word;
    }
}

/* Gives the board this quadrant's tile, if it lacks it. False if the pool is dry. */
inline bool provide(const window &window, int column, int row) {
    const ant_launch &launch = window.launch;
    unsigned *entry = window.entry(column, row);
    if (!window.on_board(column, row) || __any_sync(ALL_THREADS, *entry))
        return true;
    unsigned tile = 0;
    if (threadIdx.x == 0) {
        unsigned index = atomicAdd((unsigned *)launch.tiles_taken, 1);
        if (index < launch.pool_tiles)
            *entry = tile = (((const unsigned *)launch.free_list)[index] ^ index) + 1;
        else
            atomicSub((unsigned *)launch.tiles_taken, 1);
    }
    tile = __shfl_sync(ALL_THREADS, tile, 0);
    if (tile)
        fill_tile((const ant_slot *)launch.slots + window.slot,
                  (unsigned *)(launch.tiles + size_t(tile) * TILE_BYTES),
                  ((window.x + column * QUADRANT_SIDE) & -ANT_TILE_SIDE) - launch.grid / 2,
                  ((window.y + row * QUADRANT_SIDE) & -ANT_TILE_SIDE) - launch.grid / 2);
    __syncwarp();
    return tile;
}

inline bool open_window(const window &window, bool backward) {
    _Pragma("unroll 1") for (int quadrant = 0; quadrant < 4; quadrant++) {
        if (!backward && !provide(window, quadrant % 2, quadrant / 2))
            return false;
        const int column = quadrant % 2, row = quadrant / 2;
        pieces::from_pool(window.in_pool(window.quadrant(column, row)))
            .to_window(window.in_window(column, row));
    }
    return true;
}

inline void close_window(const window &window) {
    for (int row = 0; row < 2; row++)
        for (int column = 0; column < 2; column++)
            pieces::from_window(window.in_window(column, row))
                .to_pool(window.in_pool(window.quadrant(column, row)));
}

/* The ants that scroll most walk straight on. So each scroll starts the loads that another in the
 * same direction would need, and they arrive while the ant walks. */
struct read_ahead {
    int purpose = -1; /* the window and the direction */
    unsigned tile;
    pieces entering[2];
};

/* One of dx and dy is 1 or -1, and the other 0. False, changing nothing, if the pool is dry. */
template <int dx, int dy>
inline bool scroll_window(const window &window, bool backward, read_ahead &early) {
    auto column = [](int side, int ahead) { return (dx ? dx < 0 : side) + ahead * dx; };
    auto row = [](int side, int ahead) { return (dy ? dy < 0 : side) + ahead * dy; };

    /* A thread looks up one quadrant: of those that leave, stay, enter, or would enter next. */
    enum {
        LEAVING,
        STAYING,
        ENTERING,
        NEXT
    };
    const int side = threadIdx.x % 2, ahead = threadIdx.x / 2 % 4;
    unsigned mine = window.quadrant(early.tile, column(side, ahead), row(side, ahead));
    auto in_pool = [&](int side, int ahead) {
        return window.in_pool(__shfl_sync(ALL_THREADS, mine, 2 * ahead + side));
    };
    auto lacks_tiles = [&] { return ahead == ENTERING && mine < TILE_QUADRANTS; };

    const int purpose = window.cells + 2 + dx + 2 * dy;
    if (__any_sync(ALL_THREADS, early.purpose != purpose || lacks_tiles())) {
        early.purpose = -1;
        mine = window.quadrant(column(side, ahead), row(side, ahead));
        if (!backward && __any_sync(ALL_THREADS, lacks_tiles())) {
            _Pragma("unroll 1") for (int i = 0; i < 2; i++) {
                if (!provide(window, column(i, ENTERING), row(i, ENTERING)))
                    return false;
            }
            mine = window.quadrant(column(side, ahead), row(side, ahead));
        }
        UNROLL
        for (int i = 0; i < 2; i++) {
            early.entering[i] = pieces::from_pool(in_pool(i, ENTERING));
        }
    }
    uint4 *behind[2], *in_front[2], *left_behind[2], *next[2];
    pieces leaving[2], staying[2];
    UNROLL
    for (int i = 0; i < 2; i++) {
        left_behind[i] = in_pool(i, LEAVING);
        next[i] = in_pool(i, NEXT);
        behind[i] = window.in_window(column(i, LEAVING), row(i, LEAVING));
        in_front[i] = window.in_window(column(i, STAYING), row(i, STAYING));
        leaving[i] = pieces::from_window(behind[i]);
        staying[i] = pieces::from_window(in_front[i]);
    }
    UNROLL
    for (int i = 0; i < 2; i++) {
        leaving[i].to_pool(left_behind[i]);
        staying[i].to_window(behind[i]);
        early.entering[i].to_window(in_front[i]);
    }
    /* Else the loads start sooner, in other registers, and the copy from those waits for them. */
    __syncwarp();
    UNROLL
    for (int i = 0; i < 2; i++) {
        early.entering[i] = pieces::from_pool(next[i]);
    }
    early.tile = window.tile(column(side, ahead + 1), row(side, ahead + 1));
    early.purpose = purpose;
    return true;
}

inline bool scroll_window(const window &window, int way, bool backward, read_ahead &early) {
    switch (way) {
    case 1:
        return scroll_window<1, 0>(window, backward, early);
    case -1:
        return scroll_window<-1, 0>(window, backward, early);
    case WINDOW_SIDE:
        return scroll_window<0, 1>(window, backward, early);
    default:
        return scroll_window<0, -1>(window, backward, early);
    }
}

/* Tiles come back in a launch of their own, so that taking and giving never race. */
extern "C" __global__ void release_boards(const ant_launch launch) {
    const spent_board board = ((const spent_board *)launch.spent)[blockIdx.x];
    const size_t across = launch.tiles_across;
    const int width = board.tiles.right - board.tiles.left + 1;
    const int count = width * (board.tiles.bottom - board.tiles.top + 1);
    for (int i = threadIdx.x; i < count; i += blockDim.x) {
        unsigned *entry = (unsigned *)launch.directories +
                          (board.slot * across + board.tiles.top + i / width) * across +
                          board.tiles.left + i % width;
        if (*entry) {
            unsigned index = atomicSub((unsigned *)launch.tiles_taken, 1) - 1;
            ((unsigned *)launch.free_list)[index] = (*entry - 1) ^ index;
            *entry = 0;
        }
    }
}

/* Puts scattered tiles side by side, so that one copy takes them to the host. */
extern "C" __global__ void gather_tiles(const ant_launch launch) {
    const size_t tile = ((const unsigned *)launch.listed)[blockIdx.x];
    const uint4 *from = (const uint4 *)(launch.tiles + tile * TILE_BYTES);
    uint4 *to = (uint4 *)(launch.gathered + size_t(blockIdx.x) * TILE_BYTES);
    for (int i = threadIdx.x; i < TILE_BYTES / sizeof(uint4); i += blockDim.x)
        to[i] = from[i];
}
