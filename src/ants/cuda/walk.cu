/* A block is one warp. Its first threads each walk an ant, and all of it helps to scroll.
 *
 * A step takes as long as its chain: the load of a cell, and the arithmetic from there to the next
 * cell's address. All else (painting, the log, the box) happens while that load is under way. */
struct ant {
    int lane;
    int at, corner, table; /* shared addresses: of its cell, its window and its after_visit */
    int window_x, window_y;
    unsigned steps, left; /* `steps` is the low bits only */
    unsigned moves;       /* the recent ones, the last in bit 0 */
    unsigned short *log;
    int least_at, most_at, least_column, most_column; /* since the last scroll */
    lane_box box;
    lane_status status;
    unsigned scrolls;

    int column() const {
        return at & (WINDOW_SIDE - 1);
    }
    int row_of(int address) const {
        return unsigned(address - corner) / WINDOW_SIDE;
    }
    void note_place() {
        least_at = min(least_at, at);
        most_at = max(most_at, at);
        least_column = min(least_column, column());
        most_column = max(most_column, column());
    }
    void forget_places() {
        least_at = most_at = at;
        least_column = most_column = column();
    }
    void widen_box() {
        box = {min(box.left, window_x + least_column), min(box.top, window_y + row_of(least_at)),
               max(box.right, window_x + most_column), max(box.bottom, window_y + row_of(most_at))};
    }
};

/* In PTX, as the compiler would otherwise put arithmetic of its own into the chain. */
inline int load_cell(int address) {
    int cell;
    asm volatile("ld.shared.s8 %0, [%1];" : "=r"(cell) : "r"(address) : "memory");
    return cell;
}

inline void store_cell(int address, int cell) {
    asm volatile("st.shared.u8 [%0], %1;" ::"r"(address), "r"(cell) : "memory");
}

inline int choose_by_sign(int sign, int if_negative, int otherwise) {
    int chosen;
    asm("{ .reg .s32 mask; shr.s32 mask, %1, 31; lop3.b32 %0, mask, %2, %3, 0xca; }"
        : "=r"(chosen)
        : "r"(sign), "r"(if_negative), "r"(otherwise));
    return chosen;
}

/* The places along one side of the window from which a run is safe. */
struct safe_span {
    int first;
    unsigned count;

    safe_span(int corner, int grid)
        : first(max(0, -corner) + MARGIN),
          count(max(0, min(WINDOW_SIDE, grid - corner) - MARGIN - first)) {
    }
    bool holds(int place) const {
        return unsigned(place - first) < count;
    }
};

template <bool backward> inline void take_run(ant &ant) {
    int move = ant.moves & 1 ? -WINDOW_SIDE : WINDOW_SIDE;
    int cell = load_cell(ant.at);
    UNROLL
    for (int step = 0; step < RUN; step++) {
        const int from = ant.at, rightward = step % 2 ? move * WINDOW_SIDE : -(move >> 6);
        const int to_right = from + rightward, to_left = from - rightward;
        const int painted = load_cell(ant.table + cell);
        ant.at = backward ? choose_by_sign(painted, to_left, to_right)
                          : choose_by_sign(cell, to_right, to_left);
        if (step + 1 < RUN)
            cell = load_cell(ant.at);
        store_cell(from, painted);
        move = ant.at - from;
        ant.moves = __funnelshift_l(move, ant.moves, 1);
        if (step % 2) /* x changed in the step before, and y in this one */
            ant.note_place();
    }
    ant.log[ant.steps / RUN % LOG_RUNS] = ant.moves;
    ant.steps += RUN;
    ant.left -= RUN;
}

/* Single steps, to the end of the run at most: near the board's edge, and at the ends of a slice.
 */
inline void step_with_care(ant &ant, int grid, bool backward) {
    do {
        const int cell = load_cell(ant.at), painted = load_cell(ant.table + cell);
        store_cell(ant.at, painted);
        const unsigned right = backward ? painted >= 0 : cell < 0, upright = ant.steps % 2;
        const unsigned negative = (ant.moves ^ right ^ upright) & 1;
        ant.moves = ant.moves * 2 + negative;
        ant.log[ant.steps / RUN % LOG_RUNS] = ant.moves << (RUN - 1 - ant.steps % RUN);
        ant.steps++;

        const int move = negative ? -1 : 1;
        const int place = upright ? ant.window_y + ant.row_of(ant.at) : ant.window_x + ant.column();
        if (unsigned(place + move) >= grid) {
            ant.status = LANE_ESCAPED;
            ant.left = 0;
            return;
        }
        ant.at += upright ? move * WINDOW_SIDE : move;
        ant.note_place();
    } while (--ant.left && ant.steps % RUN);
}

inline window window_of(const ant_launch &launch, const ant &ant, int seat) {
    return {launch, seat, __shfl_sync(ALL_THREADS, ant.lane, seat),
            __shfl_sync(ALL_THREADS, ant.window_x, seat),
            __shfl_sync(ALL_THREADS, ant.window_y, seat)};
}

/* Along one axis; an ant in a corner comes back for the other. */
inline void scroll_where_needed(const ant_launch &launch, ant &ant, bool backward) {
    const int dx = scroll_needed(ant.column()), dy = dx ? 0 : scroll_needed(ant.row_of(ant.at));
    for (unsigned seats = __ballot_sync(ALL_THREADS, ant.left && (dx | dy)); seats;) {
        const int seat = 31 - __clz(seats);
        seats ^= 1 << seat;
        __syncwarp();
        const bool scrolled =
            scroll_window(window_of(launch, ant, seat), __shfl_sync(ALL_THREADS, dx, seat),
                          __shfl_sync(ALL_THREADS, dy, seat), backward);
        __syncwarp();
        if (threadIdx.x == seat && scrolled) {
            ant.widen_box();
            ant.window_x += dx * BLOCK_SIDE;
            ant.window_y += dy * BLOCK_SIDE;
            ant.at -= (dy * WINDOW_SIDE + dx) * BLOCK_SIDE;
            ant.forget_places();
            ant.scrolls++;
        } else if (threadIdx.x == seat) {
            ant.status = LANE_STARVED;
            ant.left = 0;
        }
    }
}

template <bool backward> inline void walk(const ant_launch &launch, ant &ant) {
    for (;;) {
        scroll_where_needed(launch, ant, backward);
        const unsigned walking = __ballot_sync(ALL_THREADS, ant.left);
        if (!walking)
            return;
        if (ant.left) {
            const safe_span columns(ant.window_x, launch.grid), rows(ant.window_y, launch.grid);
            auto can_run = [&] {
                return columns.holds(ant.column()) & rows.holds(ant.row_of(ant.at)) &
                       (ant.left >= RUN);
            };
            const bool ready = can_run() && ant.steps % RUN == 0;
            if (__all_sync(walking, ready)) {
                do
                    take_run<backward>(ant);
                while (__all_sync(walking, can_run()));
            } else if (ready) {
                take_run<backward>(ant);
            } else if (!scroll_needed(ant.column()) && !scroll_needed(ant.row_of(ant.at))) {
                step_with_care(ant, launch.grid, backward);
            }
        }
    }
}

inline ant load_ant(const ant_launch &launch, int number) {
    ant ant = {number};
    if (number == NO_LANE)
        return ant;
    const ant_lane &lane = ((const ant_lane *)launch.lanes)[number];
    ant.window_x = window_around(lane.x);
    ant.window_y = window_around(lane.y);
    ant.corner = __cvta_generic_to_shared(&shared.windows[threadIdx.x * WINDOW_BYTES]);
    ant.table = __cvta_generic_to_shared(&shared.after_visit[threadIdx.x * 256 + 128]);
    ant.at = ant.corner + (lane.y - ant.window_y) * WINDOW_SIDE + lane.x - ant.window_x;
    ant.steps = lane.steps;
    ant.left = lane.steps_wanted;
    ant.moves = lane.recent_moves;
    ant.log = (unsigned short *)launch.logs + size_t(number) * LOG_RUNS;
    ant.box = lane.box;
    ant.forget_places();
    return ant;
}

inline void store_ant(const ant_launch &launch, ant &ant) {
    ant_lane &lane = ((ant_lane *)launch.lanes)[ant.lane];
    ant.widen_box();
    lane.status = ant.status;
    lane.steps += ant.steps - unsigned(lane.steps);
    lane.recent_moves = ant.moves;
    lane.x = ant.window_x + ant.column();
    lane.y = ant.window_y + ant.row_of(ant.at);
    lane.box = ant.box;
    lane.scrolls = ant.scrolls;
}

extern "C" __global__ void __launch_bounds__(WARP) walk_ants(const ant_launch launch) {
    const int *seats = (const int *)launch.seats + blockIdx.x * ANTS_PER_WARP;
    const bool backward = ((const ant_lane *)launch.lanes)[seats[0]].backward;
    ant ant = load_ant(launch, threadIdx.x < ANTS_PER_WARP ? seats[threadIdx.x] : NO_LANE);

    unsigned opened = 0;
    _Pragma("unroll 1") for (int seat = 0; seat < ANTS_PER_WARP && seats[seat] != NO_LANE; seat++) {
        if (open_window(window_of(launch, ant, seat), backward)) {
            opened |= 1 << seat;
        } else if (threadIdx.x == seat) {
            ant.status = LANE_STARVED;
            ant.left = 0;
        }
    }
    __syncwarp();
    if (backward)
        walk<true>(launch, ant);
    else
        walk<false>(launch, ant);
    __syncwarp();
    for (; opened; opened &= opened - 1)
        close_window(window_of(launch, ant, __ffs(opened) - 1));
    if (ant.lane != NO_LANE)
        store_ant(launch, ant);
}
