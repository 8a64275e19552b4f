/* Counts each generation of a tile while it is in registers. A warp adds up its threads' cells, a
 * block those of its warps in shared memory, and only that sum goes to the device's memory. */

struct block_tallies {
    unsigned of[MOST_TALLIES][5]; /* as a step_tally's limits, then the population */
};

inline block_tallies &tallies_of_block() {
    __shared__ block_tallies tallies;
    return tallies;
}

inline unsigned warp_sum(unsigned value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(ALL_LANES, value);
#else
    for (int distance = WARP / 2; distance; distance /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, distance);
    return value;
#endif
}

inline unsigned warp_most(unsigned value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(ALL_LANES, value);
#else
    for (int distance = WARP / 2; distance; distance /= 2)
        value = max(value, __shfl_xor_sync(ALL_LANES, value, distance));
    return value;
#endif
}

/* The cells of a thread's rows that no other thread counts. */
struct counted_columns {
    word inside[GROUP_WORDS];

    counted_columns(const dense_launch &world, const place &at, bool is_kept) {
        UNROLL
        for (int w = 0; w < GROUP_WORDS; w++) {
            inside[w] = is_kept && !at.is_halo ? cells_inside(world, at.low_group, w) : 0;
        }
    }
};

/* `top` is the row that the thread's cells begin at now. Sums go through the idle multiplier, which
 * also leaves out the rows that are another tile's. */
inline void tally_cells(const place &at, int top, const counted_columns &counted,
                        const thread_cells &cells, int generation) {
    static_assert(!COUNTS || ROWS <= 32, "a word has a bit for each row");
    const word kept = low_bits(at.end_kept - top) & ~low_bits(at.first_kept - top);
    word columns[GROUP_WORDS] = {}, rows = 0, population = 0;
    UNROLL
    for (int r = 0; r < ROWS; r++) {
        const word row_mask = int(kept << (31 - r) % 32) >> 31;
        word count = 0;
        UNROLL
        for (int w = 0; w < GROUP_WORDS; w++) {
            const word live =
                (cells[r][w][0] | above_one(cells[r][w])) & counted.inside[w] & row_mask;
            count += __popc(live) * ONE;
            columns[w] |= live;
        }
        population += count * ONE;
        rows += min(count, 1u) * (ONE << r % 32);
    }
    const word any = columns[0] | columns[1] | columns[2] | columns[3];
    const word first = any & -any, last = 0x80000000u >> __clz(any | 1);
    const unsigned x = at.low_group * GROUP_CELLS;
    const unsigned left = x + (31 - __clz(first)) * GROUP_WORDS +
                          (columns[0] & first   ? 0
                           : columns[1] & first ? 1
                           : columns[2] & first ? 2
                                                : 3);
    const unsigned right = x + (31 - __clz(any)) * GROUP_WORDS +
                           (columns[3] & last   ? 4
                            : columns[2] & last ? 3
                            : columns[1] & last ? 2
                                                : 1);
    const unsigned limits[] = {~left, ~unsigned(top + __ffs(rows) - 1), right,
                               unsigned(top + 32 - __clz(rows))};
    /* Each of the first lanes takes one limit to shared memory. */
    const int lane = threadIdx.x % WARP;
    unsigned own = 0;
    UNROLL
    for (int i = 0; i < 4; i++) {
        const unsigned most = warp_most(any ? limits[i] : 0);
        own = lane == i ? most : own;
    }
    population = warp_sum(population);
    unsigned *tally = tallies_of_block().of[generation];
    if (lane < 4)
        atomicMax(tally + lane, own);
    if (lane == 0)
        atomicAdd(tally + 4, population);
}

inline void clear_tally() {
    for (int i = 0; i < 5 && threadIdx.x < MOST_TALLIES; i++)
        tallies_of_block().of[threadIdx.x][i] = 0;
}

/* After each tile or stretch, whose population fits in a word. The next one's first step has a
 * barrier before anything is counted again. */
inline void pass_on_tallies(step_tally *totals) {
    __syncthreads();
    const unsigned *own = tallies_of_block().of[threadIdx.x % MOST_TALLIES];
    if (threadIdx.x >= MOST_TALLIES || !own[4])
        return;
    atomicAdd(&totals[threadIdx.x].population, (unsigned long long)own[4]);
    UNROLL
    for (int i = 0; i < 4; i++) {
        atomicMax(&totals[threadIdx.x].limits[i], own[i]);
    }
    clear_tally();
}
