/* A block is one warp. Its first threads each walk an ant, and all of it helps to scroll.
 *
 * Steps take as long as their chain: the load of a cell, and the arithmetic from there to the next
 * load's address. All else (painting, the log, the box) happens while loads are under way. */

/* In PTX, as the compiler would otherwise leave all of a run's to its end. */
inline void widen(int &least, int &most, int value) {
    asm volatile("min.s32 %0, %0, %2; max.s32 %1, %1, %2;" : "+r"(least), "+r"(most) : "r"(value));
}

struct ant {
    int slot;
    int at, corner, table; /* shared addresses: of its cell, its window and its rule's table */
    int window_x, window_y;
    unsigned steps, left; /* `steps` is the low bits only */
    unsigned moves;       /* the recent ones, as in the log, the last lowest */
    unsigned short *log;
    int least_at, most_at, least_column, most_column; /* since the last scroll */
    slot_box box;
    slot_status status;
    unsigned scrolls;

    int column() const {
        return at & (WINDOW_SIDE - 1);
    }
    int row_of(int address) const {
        return unsigned(address - corner) / WINDOW_SIDE;
    }
    void note_place() {
        widen(least_at, most_at, at);
        widen(least_column, most_column, column());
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

/* Ends a single step. False if that takes the ant off the board. */
inline bool move_with_care(ant &ant, int grid, int offset) {
    ant.steps++;
    const int to = ant.at + offset;
    if (unsigned(ant.window_x + (to & (WINDOW_SIDE - 1))) >= grid ||
        unsigned(ant.window_y + ant.row_of(to)) >= grid) {
        ant.status = SLOT_ESCAPED;
        ant.left = 0;
        return false;
    }
    ant.at = to;
    ant.note_place();
    return true;
}

inline window window_of(const ant_launch &launch, const ant &ant, int lane) {
    return {launch, __shfl_sync(ALL_THREADS, ant.slot, lane),
            __shfl_sync(ALL_THREADS, ant.corner, lane),
            __shfl_sync(ALL_THREADS, ant.window_x, lane),
            __shfl_sync(ALL_THREADS, ant.window_y, lane)};
}

/* Along one axis; an ant in a corner comes back for the other. */
inline void scroll_where_needed(const ant_launch &launch, ant &ant, bool backward,
                                read_ahead &early, unsigned start) {
    const int dx = scroll_needed(ant.column()), dy = dx ? 0 : scroll_needed(ant.row_of(ant.at));
    const int way = dy * WINDOW_SIDE + dx;
    for (unsigned lanes = __ballot_sync(ALL_THREADS, ant.left && way); lanes;) {
        const int lane = 31 - __clz(lanes);
        lanes ^= 1 << lane;
        __syncwarp();
        const bool scrolled = scroll_window(window_of(launch, ant, lane),
                                            __shfl_sync(ALL_THREADS, way, lane), backward, early);
        __syncwarp();
        if (threadIdx.x == lane && scrolled) {
            ant.widen_box();
            ant.window_x += dx * QUADRANT_SIDE;
            ant.window_y += dy * QUADRANT_SIDE;
            ant.at -= way * QUADRANT_SIDE;
            ant.forget_places();
            ant.scrolls++;
        } else if (threadIdx.x == lane) {
            ant.status = SLOT_STARVED;
            ant.left = 0;
        }
        if (unsigned(clock()) - start > launch.slice_cycles)
            ant.left = 0;
    }
}

/* The stepper takes the steps. The whole warp calls its `prepare`, after which the ant
 * `is_prepared` for a run at least. */
template <class stepper_type>
inline void walk(const ant_launch &launch, ant &ant, stepper_type &&stepper) {
    const unsigned start = clock();
    for (read_ahead early = {};;) {
        scroll_where_needed(launch, ant, stepper.BACKWARD, early, start);
        const unsigned walking = __ballot_sync(ALL_THREADS, ant.left);
        if (!walking)
            return;
        stepper.prepare(ant);
        if (ant.left) {
            const safe_span columns(ant.window_x, launch.grid), rows(ant.window_y, launch.grid);
            auto can_run = [&] {
                return columns.holds(ant.column()) & rows.holds(ant.row_of(ant.at)) &
                       (ant.left >= stepper.STEPS) & stepper.is_prepared(ant);
            };
            const bool ready = can_run() && ant.steps % stepper.STEPS == 0;
            if (__all_sync(walking, ready)) {
                do
                    stepper.take_run(ant);
                while (__all_sync(walking, can_run()));
            } else if (ready) {
                stepper.take_run(ant);
            } else if (!scroll_needed(ant.column()) && !scroll_needed(ant.row_of(ant.at))) {
                stepper.step_with_care(ant, launch.grid);
            }
        }
    }
}

inline int own_lane() {
    return threadIdx.x % ANTS_PER_WARP;
}

inline const int *slots_of_warp(const ant_launch &launch) {
    return (const int *)launch.warp_slots + blockIdx.x * ANTS_PER_WARP;
}

/* `window` and `table` are those of this thread's lane, in shared memory. */
inline ant load_ant(const ant_launch &launch, bool general, const void *window, const void *table) {
    const int number = threadIdx.x < ANTS_PER_WARP ? slots_of_warp(launch)[threadIdx.x] : NO_SLOT;
    ant ant = {number};
    if (number == NO_SLOT)
        return ant;
    const ant_slot &slot = ((const ant_slot *)launch.slots)[number];
    ant.window_x = window_around(slot.x);
    ant.window_y = window_around(slot.y);
    ant.corner = __cvta_generic_to_shared(window);
    ant.table = __cvta_generic_to_shared(table);
    ant.at = ant.corner + (slot.y - ant.window_y) * WINDOW_SIDE + slot.x - ant.window_x;
    ant.steps = slot.steps;
    ant.left = slot.steps_wanted;
    ant.moves = slot.recent_moves;
    ant.log = (unsigned short *)launch.logs + log_start(launch.slot_count, number, general);
    ant.box = slot.box;
    ant.forget_places();
    return ant;
}

inline void store_ant(const ant_launch &launch, ant &ant) {
    ant_slot &slot = ((ant_slot *)launch.slots)[ant.slot];
    ant.widen_box();
    slot.status = ant.status;
    slot.steps += ant.steps - unsigned(slot.steps);
    slot.recent_moves = ant.moves;
    slot.x = ant.window_x + ant.column();
    slot.y = ant.window_y + ant.row_of(ant.at);
    slot.box = ant.box;
    slot.scrolls = ant.scrolls;
}

/* Returns a bit for each lane whose window it could open. */
template <class filler>
inline unsigned open_windows(const ant_launch &launch, ant &ant, bool backward, filler fill_table) {
    const int *slots = slots_of_warp(launch);
    unsigned opened = 0;
    _Pragma("unroll 1") for (int lane = 0; lane < ANTS_PER_WARP && slots[lane] != NO_SLOT; lane++) {
        fill_table(lane, slots[lane]);
        if (open_window(window_of(launch, ant, lane), backward)) {
            opened |= 1 << lane;
        } else if (threadIdx.x == lane) {
            ant.status = SLOT_STARVED;
            ant.left = 0;
        }
    }
    __syncwarp();
    return opened;
}

inline void end_slice(const ant_launch &launch, ant &ant, unsigned opened) {
    __syncwarp();
    for (; opened; opened &= opened - 1)
        close_window(window_of(launch, ant, __ffs(opened) - 1));
    if (ant.slot != NO_SLOT)
        store_ant(launch, ant);
}
