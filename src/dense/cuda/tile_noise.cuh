/* Noise on a tile. Registers cannot be indexed, so the block marks the flips in shared memory, and
 * each thread then takes those of its rows that have any. */
struct tile_flips {
    uint4 cells[ROWS][THREADS];
    unsigned rows[THREADS]; /* bit r % 32: row r has flips */

    /* From the tile's corner, halo included. */
    void mark(int lanes, int x, int y) {
        const int around = (x + HALF_CELLS) & (lanes * GROUP_CELLS - 1); /* lane 0 has both ends */
        const int thread = y / ROWS * lanes + around / GROUP_CELLS, row = y % ROWS;
        atomicOr((word *)&cells[row][thread] + around % GROUP_WORDS,
                 1u << around % GROUP_CELLS / GROUP_WORDS);
        atomicOr(&rows[thread], 1u << row % 32);
    }

    /* Clears the marks too. */
    void apply(thread_cells &own) {
        const unsigned marked = rows[threadIdx.x];
        rows[threadIdx.x] = 0;
        UNROLL
        for (int r = 0; r < ROWS; r++) {
            if (marked >> r % 32 & 1) {
                const uint4 flips = cells[r][threadIdx.x];
                cells[r][threadIdx.x] = {};
                flip_states(own[r][0], flips.x);
                flip_states(own[r][1], flips.y);
                flip_states(own[r][2], flips.z);
                flip_states(own[r][3], flips.w);
            }
        }
    }
};

/* A rectangle of the world with one noise. Its blocks are dealt out to the threads. */
inline void draw_flips_in(const dense_launch &world, const noise &noise, int left, int top,
                          int right, int bottom, const span &across, const span &down,
                          unsigned long long generation, tile_flips &flips) {
    const int origin_x = world.width / 2, origin_y = world.height / 2;
    const int first_x = (left - origin_x) >> noise.width_log2,
              first_y = (top - origin_y) >> noise.height_log2;
    const unsigned columns = ((right - 1 - origin_x) >> noise.width_log2) - first_x + 1;
    const unsigned rows = ((bottom - 1 - origin_y) >> noise.height_log2) - first_y + 1;
    for (unsigned block = threadIdx.x; block < columns * rows; block += DRAWING_THREADS) {
        const int block_x = first_x + block % columns, block_y = first_y + block / columns;
        noise_draw draw = noise_draw_block(&noise, block_x, block_y, 0, generation);
        for (int x, y; noise_next_hit(&noise, &draw, &x, &y);) {
            x += block_x * (1 << noise.width_log2) + origin_x;
            y += block_y * (1 << noise.height_log2) + origin_y;
            if (x < left || x >= right || y < top || y >= bottom)
                continue;
            _Pragma("unroll 1") for (unsigned row = down.place_of(y); row < down.length;
                                     row += down.period)
                _Pragma("unroll 1") for (unsigned column = across.place_of(x);
                                         column < across.length; column += across.period)
                    flips.mark(world.lanes, column, row);
        }
    }
}

/* Not inlined, so that it does not compete with the cells for registers. */
__noinline__ void draw_flips(const dense_launch &world, int tile_left, int tile_top,
                             unsigned long long generation, tile_flips &flips) {
    const span across = columns_of_tile(world, tile_left);
    const span down(tile_top, THREADS / world.lanes * ROWS, world.height, world.wraps);
    zone_cursor cursor;
    while (const zone *zone = cursor.next(world, across, down)) {
        if (zone->noise == NO_NOISE)
            continue;
        _Pragma("unroll 1") for (int piece = 0; piece < 4; piece++) {
            const int left = max(zone->left, across.first(piece % 2)),
                      right = min(zone->right, across.end(piece % 2));
            const int top = max(zone->top, down.first(piece / 2)),
                      bottom = min(zone->bottom, down.end(piece / 2));
            if (left < right && top < bottom)
                draw_flips_in(world, ((const noise *)world.noises)[zone->noise], left, top, right,
                              bottom, across, down, generation, flips);
        }
    }
}
