/* Skewed tiling: tiles with no halo above or below, for worlds with one rule and no noise.
 *
 * The columns of tiles are laid end to end as one chain, and a thread block takes a stretch of it,
 * a tile after the other. Each generation moves a tile up by a row, so that it needs nothing from
 * below, and from above only what the tile before it has left in shared memory. So only the start
 * of a stretch goes wrong, by two rows a generation, and stretches can be cut to equal lengths. */

/* What a thread needs of the one above it: its last two rows, and the cells of the last. */
struct __align__(16) handover {
    summary rows[2];
    states cells[GROUP_WORDS];
};

/* First two sets, used in turn, for all but a tile's last row of threads. Those write in a ring
 * that follows, a set for each generation, which the next tile's first row reads. */
extern __shared__ handover handovers[];

/* Not memcpy, of which NVRTC 13.0 keeps only the first word here. */
inline void copy_group(const states (&from)[GROUP_WORDS], states (&to)[GROUP_WORDS]) {
    UNROLL
    for (int i = 0; i < GROUP_WORDS * PLANES; i++) {
        to[i / PLANES][i % PLANES] = from[i / PLANES][i % PLANES];
    }
}

template <int rule>
inline void step_upwards(thread_cells &cells, const sides &side, handover &for_below,
                         const handover &from_above) {
    /* Rows stepped after the barrier, to cover the time that the handover takes to arrive. */
    constexpr int LATE_ROWS = ROWS >= 6 ? 4 : 2;
    summary rows[ROWS + 2];
    handover own, above;
    own.rows[1] = rows[ROWS + 1] = summarise(cells[ROWS - 1], side);
    own.rows[0] = rows[ROWS] = summarise(cells[ROWS - 2], side);
    copy_group(cells[ROWS - 1], own.cells);
    for_below = own;
    UNROLL
    for (int r = ROWS - 1; r >= 0; r--) {
        if (r == LATE_ROWS - 1) {
            __syncthreads();
            above = from_above;
        }
        rows[r] = r < 2 ? above.rows[r] : summarise(cells[r - 2], side);
        copy_group(r ? cells[r - 1] : above.cells, cells[r]);
        UNROLL
        for (int w = 0; w < GROUP_WORDS; w++) {
            step_word<rule>(rows, r, w, cells[r][w]);
        }
    }
}

/* `row` counts along the chain. Each column starts `halo` rows above the world. */
inline place find_skewed_place(const dense_launch &world, long long row) {
    const int column = row / world.column_rows;
    place at = place_in_column(world, column);
    at.top = int(row - (long long)column * world.column_rows) - world.halo;
    at.first_kept = 0;
    at.end_kept = world.height;
    return at;
}

inline void step_stretch(const dense_launch &world, const uint4 *from, uint4 *to, long long stretch,
                         unsigned long long first_generation, int generations, int &turn) {
    const int lanes = world.lanes, tile_rows = THREADS / lanes * ROWS;
    const int others = THREADS - lanes, ring_sets = world.depth + 2;
    const long long start = stretch * (world.stretch_tiles * tile_rows - world.spoilt_rows);
    const long long chain_rows = (long long)world.tiles_across * world.column_rows;
    int written = 0, read = ring_sets - generations;
    __syncthreads(); /* the ring starts again */

    _Pragma("unroll 1") for (int done = 0;
                             done < world.stretch_tiles * tile_rows && start + done < chain_rows;
                             done += tile_rows) {
        const int row = done + threadIdx.x / lanes * ROWS;
        place at = find_skewed_place(world, start + row);
        const int first_top = at.top;
        thread_cells cells;
        load_tile(world, from, at, cells);
        const sides side = find_sides(world, at);
        const bool ragged = __any_sync(ALL_LANES, is_ragged(world, at));
        const bool leaves_world =
            __any_sync(ALL_LANES, at.top < generations || at.top + ROWS > world.height);

        const int unclipped = !world.wraps && (ragged || leaves_world) ? 1 : generations;
        _Pragma("unroll 1") for (int taken = 0; taken < generations;) {
            _Pragma("unroll 1") for (const int end = taken + unclipped; taken < end;
                                     taken++, turn ^= 1) {
                const int thread = threadIdx.x;
                handover &for_below =
                    handovers[thread +
                              (thread < others ? turn * others : others + written * lanes)];
                const handover &from_above =
                    handovers[thread + (thread >= lanes ? turn * others - lanes
                                                        : 2 * others + read * lanes)];
                if (EVEN_RULE != ODD_RULE && (first_generation + taken) % 2)
                    step_upwards<ODD_RULE>(cells, side, for_below, from_above);
                else
                    step_upwards<EVEN_RULE>(cells, side, for_below, from_above);
                written = written + 1 == ring_sets ? 0 : written + 1;
                read = read + 1 == ring_sets ? 0 : read + 1;
                if constexpr (COUNTS)
                    tally_cells(
                        at, first_top - taken - 1,
                        counted_columns(world, at, stretch == 0 || row >= world.spoilt_rows), cells,
                        taken);
            }
            at.top -= unclipped;
            if (world.wraps ? ragged : leaves_world)
                clip(world, at, cells);
            else if (ragged)
                clip_right(world, at, cells);
        }
        if (stretch == 0 || row >= world.spoilt_rows)
            store_tile(world, to, at, cells);
    }
}
