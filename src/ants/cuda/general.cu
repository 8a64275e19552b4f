/* The kernel of general slots. A step's chain has two loads: the cell, and then its move. */

__shared__ __align__(WINDOW_SIDE)
unsigned char windows[ANTS_PER_WARP][WINDOW_BYTES];
/* `table_size` for each lane. Up to 128, as many warps fit on a multiprocessor of an H100 as of the
 * classic kernel. */
extern __shared__ unsigned packed_moves[];

/* From the top: 8 bits of offset, 13 of the next row's place in bytes, 3 for the log, and 8 to
 * write. */
inline unsigned pack_move(ant_move move) {
    static_assert(ANT_MAX_MOVES * sizeof *packed_moves <= 1 << 13, "any row fits");
    return unsigned(move.offset) << 24 | move.next_row * sizeof *packed_moves << 11 |
           move.heading << 8 | move.write;
}

inline int load_move(int address) {
    int move;
    asm volatile("ld.shared.b32 %0, [%1];" : "=r"(move) : "r"(address) : "memory");
    return move;
}

/* The swaps of each ant's next steps. The whole warp draws them together, a run to a thread, as
 * thread t serves lane t % ANTS_PER_WARP. */
struct noise {
    static constexpr unsigned STEPS = WARP / ANTS_PER_WARP * GENERAL_RUN;
    static_assert(STEPS == 64, "the swaps fill two words");

    unsigned long long threshold = 0, seed = 0, steps_before = 0;
    unsigned long long swaps = 0;
    unsigned first = 0; /* the step of the lowest swap, counted as in an ant */

    explicit noise(const ant_launch &launch) {
        const int slot = slots_of_warp(launch)[own_lane()];
        if (slot == NO_SLOT)
            return;
        threshold = ((const slot_rule *)launch.rules)[slot].noise_threshold;
        seed = ((const slot_rule *)launch.rules)[slot].noise_seed;
        steps_before = ((const ant_slot *)launch.slots)[slot].steps;
        first = steps_before - STEPS;
    }

    bool covers(const ant &ant) const {
        return !threshold | (ant.steps - first < STEPS);
    }

    unsigned swaps_from(const ant &ant) const {
        return swaps >> (ant.steps - first) % STEPS;
    }

    void draw(const ant &ant) {
        const unsigned steps = __shfl_sync(ALL_THREADS, ant.steps, own_lane());
        const unsigned long long now = steps_before + (steps - unsigned(steps_before));
        const unsigned run = threadIdx.x / ANTS_PER_WARP;
        unsigned word = turn_noise_run(threshold, seed, now / GENERAL_RUN + run, GENERAL_RUN)
                        << run * GENERAL_RUN % 32;
        word |= __shfl_xor_sync(ALL_THREADS, word, ANTS_PER_WARP);
        word |= __shfl_xor_sync(ALL_THREADS, word, 2 * ANTS_PER_WARP);
        swaps = word | (unsigned long long)__shfl_xor_sync(ALL_THREADS, word, WARP / 2) << 32;
        first = steps - steps % GENERAL_RUN;
    }
};

struct general_stepper {
    static constexpr bool BACKWARD = false;
    static constexpr int STEPS = GENERAL_RUN;

    noise turns;
    log_kind kind;
    int row, mirror; /* the shared address of its row, and how far on the mirrored one is */

    void prepare(const ant &ant) {
        if (__any_sync(ALL_THREADS, ant.left && !turns.covers(ant)))
            turns.draw(ant);
    }
    bool is_prepared(const ant &ant) const {
        return turns.covers(ant);
    }

    /* Takes a cell's move, all but the painting and the offset. */
    int turn(ant &ant, int cell, bool swapped) {
        const int move = load_move((swapped ? row + mirror : row) + 4 * cell);
        row = ant.table + (move >> 11 & 0x1fff);
        ant.moves = ant.moves << log_move_bits(kind) | (move >> 8 & 7);
        return move;
    }

    void take_run(ant &ant) {
        int cell = load_cell(ant.at);
        const unsigned swaps = turns.swaps_from(ant);
        UNROLL
        for (int step = 0; step < STEPS; step++) {
            const int from = ant.at, move = turn(ant, cell, swaps >> step & 1);
            ant.at += move >> 24;
            if (step + 1 < STEPS)
                cell = load_cell(ant.at);
            store_cell(from, move);
            ant.note_place();
        }
        log_general_run(ant.log, kind, ant.steps, ant.moves);
        ant.steps += STEPS;
        ant.left -= STEPS;
    }

    void step_with_care(ant &ant, int grid) {
        do {
            const int move = turn(ant, load_cell(ant.at), turns.swaps_from(ant) & 1);
            store_cell(ant.at, move);
            log_general_step(ant.log, kind, ant.steps, ant.moves);
            if (!move_with_care(ant, grid, move >> 24))
                return;
        } while (--ant.left && ant.steps % STEPS);
    }
};

extern "C" __global__ void __launch_bounds__(WARP) walk_general_ants(const ant_launch launch) {
    ant_slot *slots = (ant_slot *)launch.slots;
    const slot_rule *rules = (const slot_rule *)launch.rules;
    ant ant =
        load_ant(launch, true, windows[own_lane()], packed_moves + own_lane() * launch.table_size);
    const unsigned opened = open_windows(launch, ant, false, [&](int lane, int slot) {
        for (int i = threadIdx.x; i < slot_table_size(&rules[slot]); i += WARP)
            packed_moves[lane * launch.table_size + i] =
                pack_move(slot_move(&slots[slot], &rules[slot], i));
    });
    general_stepper stepper = {noise(launch)};
    if (ant.slot != NO_SLOT) {
        stepper.kind = slot_log_kind(&slots[ant.slot]);
        stepper.row = ant.table + slots[ant.slot].row * sizeof *packed_moves;
        stepper.mirror = rules[ant.slot].move_count * sizeof *packed_moves;
    }
    walk(launch, ant, stepper);
    end_slice(launch, ant, opened);
    if (ant.slot != NO_SLOT)
        slots[ant.slot].row = (stepper.row - ant.table) / sizeof *packed_moves;
}
