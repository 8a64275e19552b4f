/* The kernel of classic slots. */

/* Shared memory's banks limit a full multiprocessor. Ants that have taken as many steps are all on
 * even rows or all on odd ones, and read the same few colours. So each lane's window starts a row
 * further on in the banks than the one before, and its table a quarter of the way round. */
__shared__ __align__(WINDOW_SIDE)
unsigned char staggered_windows[ANTS_PER_WARP][WINDOW_BYTES + WINDOW_SIDE];
__shared__ unsigned char after_visit[ANTS_PER_WARP][256 + 32]; /* by the signed cell + 128 */

/* The result for bits x, y, z is bit 4x + 2y + z of the table. In PTX, as the compiler would make
 * branches of a choice, and load only what is chosen. */
template <int table> inline int gate(int x, int y, int z) {
    int result;
    asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(x), "r"(y), "r"(z), "n"(table));
    return result;
}

inline int multiply_add(int a, int b, int c) {
    int result;
    asm("mad.lo.s32 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
    return result;
}

template <bool backward> struct classic_stepper {
    static constexpr bool BACKWARD = backward;
    static constexpr int STEPS = RUN;

    void prepare(const ant &) {
    }
    bool is_prepared(const ant &) const {
        return true;
    }

    /* The next cell is one of two, whatever this one is. Loading both at once leaves two steps for
     * each load to arrive. */
    static void run_forward(ant &ant) {
        auto stride = [](int step) { return step % 2 ? WINDOW_SIDE : 1; };
        int cell = load_cell(ant.at), from, painted;
        int before = load_cell(ant.at - 1), after = load_cell(ant.at + 1);
        int negative = (cell >> 31) ^ -(ant.moves & 1); /* all ones if the move is */
        UNROLL
        for (int step = 0; step < RUN; step++) {
            const int here = ant.at, one = before, other = after;
            ant.at = multiply_add(negative, 2 * stride(step), here + stride(step));
            if (step + 2 < RUN) {
                before = load_cell(ant.at - stride(step + 1));
                after = load_cell(ant.at + stride(step + 1));
            }
            const int paint = load_cell(ant.table + cell);
            if (step)
                store_cell(from, painted);
            from = here, painted = paint;
            ant.moves = __funnelshift_l(negative, ant.moves, 1);
            cell = gate<0xca>(negative, one, other);
            /* The same choice, and the turn in the same gate. */
            negative = (step % 2 ? gate<0xca ^ 0xf0>(negative, one, other)
                                 : gate<0xca ^ 0x0f>(negative, one, other)) >>
                       31;
            if (step % 2) /* x changed in the step before, and y in this one */
                ant.note_place();
        }
        store_cell(from, painted);
    }

    /* The way back hangs on the colour before, so each step waits for two loads. */
    static void run_backward(ant &ant) {
        int move = ant.moves & 1 ? -WINDOW_SIDE : WINDOW_SIDE;
        int cell = load_cell(ant.at);
        UNROLL
        for (int step = 0; step < RUN; step++) {
            const int from = ant.at, rightward = step % 2 ? move * WINDOW_SIDE : -(move >> 6);
            const int painted = load_cell(ant.table + cell);
            ant.at = gate<0xca>(painted >> 31, from - rightward, from + rightward);
            if (step + 1 < RUN)
                cell = load_cell(ant.at);
            store_cell(from, painted);
            move = ant.at - from;
            ant.moves = __funnelshift_l(move, ant.moves, 1);
            if (step % 2)
                ant.note_place();
        }
    }

    void take_run(ant &ant) {
        backward ? run_backward(ant) : run_forward(ant);
        ant.log[ant.steps / RUN % LOG_RUNS] = ant.moves;
        ant.steps += RUN;
        ant.left -= RUN;
    }

    /* Single steps, to the end of the run at most: near the board's edge, and at the ends of a
     * slice.
     */
    void step_with_care(ant &ant, int grid) {
        do {
            const int cell = load_cell(ant.at), painted = load_cell(ant.table + cell);
            store_cell(ant.at, painted);
            const unsigned right = backward ? painted >= 0 : cell < 0, upright = ant.steps % 2;
            const unsigned negative = (ant.moves ^ right ^ upright) & 1;
            ant.moves = ant.moves * 2 + negative;
            ant.log[ant.steps / RUN % LOG_RUNS] = ant.moves << (RUN - 1 - ant.steps % RUN);
            if (!move_with_care(ant, grid, (negative ? -1 : 1) * (upright ? WINDOW_SIDE : 1)))
                return;
        } while (--ant.left && ant.steps % RUN);
    }
};

extern "C" __global__ void __launch_bounds__(WARP) walk_ants(const ant_launch launch) {
    const ant_slot *slots = (const ant_slot *)launch.slots;
    const bool backward = slots[slots_of_warp(launch)[0]].backward;
    ant ant = load_ant(launch, false, staggered_windows[own_lane()], after_visit[own_lane()] + 128);
    const unsigned opened = open_windows(launch, ant, backward, [&](int lane, int number) {
        const ant_slot *slot = slots + number;
        for (int colour = threadIdx.x; colour < slot->colours; colour += WARP)
            after_visit[lane][cell_of_colour(slot, colour) ^ 128] = cell_after_visit(slot, colour);
    });
    if (backward)
        walk(launch, ant, classic_stepper<true>());
    else
        walk(launch, ant, classic_stepper<false>());
    end_slice(launch, ant, opened);
}
