/* A world of any size, in tiles. A block holds a tile in its registers for a pass of up to 64
 * generations, and gives up a halo round it in exchange. Threads side by side trade edge cells by
 * shuffle; threads above each other trade the sums of their outer rows through shared memory.
 *
 * ROWS (per thread, even) and THREADS (per block) are defined by the host. */
struct group_sum {
    row_sum of[GROUP_WORDS];
};

/* The logic unit limits this kernel, while the multiplier idles. So a dead edge is a factor of 0,
 * and the other factor is hidden from the compiler, which would turn it back into logic. */
__constant__ word ONE = 1;

/* How a thread sees the groups beside it. */
struct sides {
    int west_lane, east_lane;
    word has_west, has_east; /* 1, or 0 at a dead edge */
};

inline group_sum sum_group(const word (&cells)[GROUP_WORDS], const sides &side) {
    word from_west = __shfl_sync(ALL_LANES, cells[3], side.west_lane) * side.has_west;
    word from_east = __shfl_sync(ALL_LANES, cells[0], side.east_lane) * side.has_east;
    word west = __funnelshift_l(from_west, cells[3], 1);
    word east = __funnelshift_r(cells[0], from_east, 1);
    return {{sum_row(west, cells[0], cells[1]), sum_row(cells[0], cells[1], cells[2]),
             sum_row(cells[1], cells[2], cells[3]), sum_row(cells[2], cells[3], east)}};
}

inline void step_row(word (&cells)[GROUP_WORDS], const group_sum &a, const group_sum &b,
                     const group_sum &far) {
    UNROLL
    for (int w = 0; w < GROUP_WORDS; w++) {
        const word in[] = {a.of[w].parity,   a.of[w].majority,   b.of[w].parity, b.of[w].majority,
                           far.of[w].parity, far.of[w].majority, cells[w]};
        cells[w] = apply_rule(in);
    }
}

/* Each thread's first and last row, twice over, so that one barrier a generation is enough. The
 * slots beyond the tile's top and bottom stay 0. */
struct outer_rows {
    static constexpr int SLOTS = THREADS + 2 * WARP;
    uint4 parity[SLOTS], majority[SLOTS];

    void put(int thread, const group_sum &sum) {
        const row_sum(&of)[GROUP_WORDS] = sum.of;
        parity[WARP + thread] = {of[0].parity, of[1].parity, of[2].parity, of[3].parity};
        majority[WARP + thread] = {of[0].majority, of[1].majority, of[2].majority, of[3].majority};
    }
    group_sum get(int thread) const {
        uint4 p = parity[WARP + thread], m = majority[WARP + thread];
        return {{{p.x, m.x}, {p.y, m.y}, {p.z, m.z}, {p.w, m.w}}};
    }
};

struct exchange {
    outer_rows first, last;
};

extern __shared__ exchange exchanges[];

inline void step_generation(thread_cells &cells, const sides &side, int lanes, exchange &shared) {
    /* Rows stepped before the barrier, to cover the time that the sums take to arrive. */
    constexpr int EARLY_ROWS = ROWS >= 6 ? 2 : 0;
    const int thread = threadIdx.x;
    group_sum sums[ROWS + 2]; /* row r's is at r + 1; only a few are alive at a time */
    auto step = [&](int r) {
        step_row(cells[r], sums[(r & ~1) + 1], sums[(r & ~1) + 2], sums[r % 2 ? r + 2 : r]);
    };

    sums[1] = sum_group(cells[0], side);
    sums[2] = sum_group(cells[1], side);
    shared.first.put(thread, sums[1]);
    shared.last.put(thread, ROWS == 2 ? sums[2] : sum_group(cells[ROWS - 1], side));
    UNROLL
    for (int r = 1; r < ROWS; r++) {
        if (r == EARLY_ROWS + 1) {
            __syncthreads();
            sums[0] = shared.last.get(thread - lanes);
            step(0);
        }
        sums[r + 2] = r + 1 == ROWS   ? shared.first.get(thread + lanes)
                      : r + 2 == ROWS ? shared.last.get(thread)
                                      : sum_group(cells[r + 1], side);
        step(r);
    }
}

/* Clears what lies beyond the world's right and bottom edges. */
inline void clip(const dense_launch &world, const place &at, thread_cells &cells) {
    word inside[GROUP_WORDS];
    UNROLL
    for (int w = 0; w < GROUP_WORDS; w++) {
        inside[w] = cells_inside(world, at.low_group, w) | (at.is_halo ? HIGH_HALF : 0);
    }
    const int rows_inside = world.height - at.top;
    UNROLL
    for (int r = 0; r < ROWS; r++) {
        const word row_inside = (r - rows_inside) >> 31;
        UNROLL
        for (int w = 0; w < GROUP_WORDS; w++) {
            cells[r][w] = gate<0x80>(cells[r][w], inside[w], row_inside);
        }
    }
}

inline void step_tile(const dense_launch &world, const uint4 *from, uint4 *to, long long tile,
                      int generations, int &turn) {
    const place at = find_place(world, tile);
    thread_cells cells;
    load_tile(world, from, at, cells);

    const int lane = threadIdx.x % WARP, ring = world.lanes - 1;
    const bool at_right_edge = at.low_group == world.groups - 1;
    const sides side = {
        (lane & ~ring) | ((lane - 1) & ring),
        (lane & ~ring) | ((lane + 1) & ring),
        world.wraps || at.is_halo || at.low_group != 0 ? ONE : 0,
        world.wraps || at.is_halo || !at_right_edge ? ONE : 0,
    };
    const bool ragged = at_right_edge && world.width % GROUP_CELLS;
    const bool must_clip =
        __any_sync(ALL_LANES, ragged || (!world.wraps && at.top + ROWS > world.height));

    /* Past a seam lie real cells, which must go only before they are stored. */
    const int stretch = must_clip && !world.wraps ? 1 : generations;
    _Pragma("unroll 1") for (int done = 0; done < generations; done += stretch) {
        _Pragma("unroll 1") for (int i = 0; i < stretch; i++, turn ^= 1) {
            step_generation(cells, side, world.lanes, exchanges[turn]);
        }
        if (must_clip)
            clip(world, at, cells);
    }
    store_tile(world, to, at, cells);
}

/* Waits until the counter has reached `expected`. */
inline void meet_other_blocks(unsigned *arrivals, unsigned expected) {
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        atomicAdd(arrivals, 1);
        while (int(*(volatile unsigned *)arrivals - expected) < 0) {
        }
        __threadfence();
    }
    __syncthreads();
}

extern "C" __global__ void __launch_bounds__(THREADS, 1) step_tiles(const dense_launch world) {
    for (int i = threadIdx.x; i < 2 * sizeof(exchange) / sizeof(uint4); i += THREADS)
        ((uint4 *)exchanges)[i] = {};
    __syncthreads();

    int turn = 0;
    for (int pass = 0, left = world.generations; left > 0; pass++, left -= world.depth) {
        if (pass > 0)
            meet_other_blocks((unsigned *)world.arrivals, world.arrivals_before + pass * gridDim.x);
        const uint4 *from = (const uint4 *)(pass % 2 ? world.to : world.from);
        uint4 *to = (uint4 *)(pass % 2 ? world.from : world.to);
        for (long long tile = world.first_tile + blockIdx.x; tile < world.end_tile;
             tile += gridDim.x)
            step_tile(world, from, to, tile, min(left, world.depth), turn);
    }
}
