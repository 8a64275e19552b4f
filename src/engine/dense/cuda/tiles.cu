/* A 2D world of any size, in overlapped or skewed tiles (plan.h). A launch takes several passes,
 * with a grid-wide barrier between them.
 *
 * The host defines what the kernel is specialised for (variant.c), and puts the tile_*.cuh files
 * before this one. */

inline void step_tile(const dense_launch &world, const uint4 *from, uint4 *to, long long tile,
                      unsigned long long generation, int generations, int &turn) {
    const place at = find_place(world, tile);
    thread_cells cells;
    load_tile(world, from, at, cells);

    const sides side = find_sides(world, at);
    const bool must_clip = __any_sync(
        ALL_LANES, is_ragged(world, at) || (!world.wraps && at.top + ROWS > world.height));

    if (NOISY && threadIdx.x < WARP)
        plan_noise(world, at.tile_left, at.tile_top);
    const tile_rules rules = SKIPS_MASKS ? rules_of_tile(world, at) : tile_rules{MIXED, MIXED};
    warp_zones zones;
    if (ZONED && rules.even == MIXED)
        zones.find(world, at);

    /* Past a seam lie real cells, which must go only before they are stored. */
    const int unclipped = must_clip && !world.wraps ? 1 : generations;
    _Pragma("unroll 1") for (int done = 0; done < generations; done += unclipped) {
        _Pragma("unroll 1") for (int i = 0; i < unclipped; i++, generation++, turn ^= 1) {
            exchange &outer_rows = shared->exchanges[turn];
            if constexpr (ZONED) {
                if (rules.even == MIXED)
                    step_by_zones(world, at, zones, generation % 2, cells, side, outer_rows);
                else if constexpr (SKIPS_MASKS)
                    step_by_rule(generation % 2 ? rules.odd : rules.even, cells, side, world.lanes,
                                 outer_rows);
            } else if (EVEN_RULE != ODD_RULE && generation % 2) {
                step_by_one_rule<ODD_RULE>(cells, side, world.lanes, outer_rows);
            } else {
                step_by_one_rule<EVEN_RULE>(cells, side, world.lanes, outer_rows);
            }
            if constexpr (NOISY) {
                /* The first warps tend to finish first, and draw while the others still step. */
                draw_flips(world, generation);
                __syncthreads();
                shared->flips.apply(cells);
            }
            if constexpr (COUNTS)
                tally_cells(at, at.top, counted_columns(world, at, true), cells, done + i);
        }
        if (must_clip)
            clip(world, at, cells);
    }
    store_tile(world, to, at, cells);
}

extern "C" __global__ void __launch_bounds__(THREADS, 1)
    step_tiles(GRID_CONSTANT const dense_launch world) {
    constexpr int bytes = SKEWED ? 0 : 2 * sizeof(exchange) + (NOISY ? sizeof(tile_flips) : 0);
    for (int i = threadIdx.x; i < bytes / sizeof(uint4); i += THREADS)
        ((uint4 *)shared)[i] = {};
    if constexpr (COUNTS)
        clear_tally();
    __syncthreads();

    __shared__ unsigned tickets[2];
    int turn = 0, slot = 0;
    for (int pass = 0, left = world.generations; left > 0; pass++, left -= world.depth) {
        if (pass > 0)
            grid_barrier((unsigned *)world.counters + ARRIVALS,
                         world.arrivals_before + pass * gridDim.x);
        const uint4 *from = (const uint4 *)(pass % 2 ? world.to : world.from);
        uint4 *to = (uint4 *)(pass % 2 ? world.from : world.to);
        /* Tiles differ in cost, so a block draws a ticket for its next. Each tile draws one:
         * beforehand, which hides the wait, or with zones afterwards, so that a block on a costly
         * tile holds back no other. */
        const unsigned first_ticket =
            world.tickets_before + pass * unsigned(world.end_tile - world.first_tile);
        auto draw_ticket = [&] {
            if (threadIdx.x == 0)
                tickets[slot] = atomicAdd((unsigned *)world.counters + TICKETS, 1) - first_ticket;
        };
        for (long long tile = world.first_tile + blockIdx.x; tile < world.end_tile; slot ^= 1) {
            if constexpr (!ZONED)
                draw_ticket();
            const unsigned long long generation = world.first_generation + pass * world.depth;
            if constexpr (SKEWED)
                step_stretch(world, from, to, tile, generation, min(left, world.depth), turn);
            else
                step_tile(world, from, to, tile, generation, min(left, world.depth), turn);
            if constexpr (COUNTS)
                pass_on_tallies((step_tally *)world.tallies + pass * world.depth);
            if constexpr (ZONED) {
                draw_ticket();
                __syncthreads();
            }
            tile = world.first_tile + gridDim.x + tickets[slot];
        }
    }
}
