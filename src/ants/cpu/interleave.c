#include "ants/cpu/interleave.h"

#include "ants/cpu/general.h"
#include "base/numbers.h"

enum {
    /* Steps between looks at the stop flag. The log must hold them. */
    STRETCH = 1 << 15,
    /* A right turn keeps the heading's sign on one axis and flips it on the other. With these moves
     * of a run written inverted, it flips it on both. */
    INVERTED_MOVES = 0x6666,
};

static uint64_t safe_places(int corner, int grid) {
    int first = MAX(0, -corner) + MARGIN, end = MIN(WINDOW_SIDE, grid - corner) - MARGIN;
    return first < end ? (UINT64_C(1) << end) - (UINT64_C(1) << first) : 0;
}

static void look_at_window(ant *ant) {
    ant->columns = safe_places(ant->window->x, ant->window->grid);
    ant->rows = safe_places(ant->window->y, ant->window->grid);
    const slot_box *box = &ant->window->slot->box;
    ant->may_widen_box |= ant->window->x < box->left || ant->window->x + WINDOW_SIDE > box->right ||
                          ant->window->y < box->top || ant->window->y + WINDOW_SIDE > box->bottom;
}

static void scroll_if_needed(ant *ant) {
    for (int sideways = 0; sideways < 2 && ant->left; sideways++) {
        int way = scroll_needed(sideways ? ant->at % WINDOW_SIDE : ant->at / WINDOW_SIDE);
        if (!way)
            continue;
        if (!window_scroll(ant->window, sideways ? way : 0, sideways ? 0 : way)) {
            halt(ant, SLOT_STARVED);
            return;
        }
        ant->at -= way * QUADRANT_SIDE * (sideways ? 1 : WINDOW_SIDE);
        look_at_window(ant);
    }
}

/* Single steps, to the end of the run at most: near the board's edge, at the ends of a slice, and
 * backwards. */
static void step_with_care(ant *ant) {
    window *window = ant->window;
    bool backward = window->slot->backward;
    do {
        uint8_t cell = window->cells[ant->at], next = window->after_visit[cell];
        window->cells[ant->at] = next;
        unsigned right = backward ? next < TURNS_RIGHT : cell >= TURNS_RIGHT;
        unsigned upright = ant->steps % 2;
        unsigned negative = (ant->moves ^ right ^ upright) & 1;
        ant->moves = ant->moves << 1 | negative;
        window->log[ant->steps / RUN % LOG_RUNS] =
            (uint16_t)(ant->moves << (RUN - 1 - ant->steps % RUN));
        const unsigned move = upright * MOVE_UPRIGHT + negative;
        move_with_care(ant, move_dx(move), move_dy(move));
    } while (ant->left && ant->steps % RUN);
}

/* Takes whole runs, with all ants in turn, until one of them needs attention. The ants' moves are
 * kept shifted up to the cell's sign bit, so that one xor gives the next. */
INLINE void run_together(ant *const *group, const int count) {
    uint8_t *cell[GROUP_SIZE];
    const uint8_t *after_visit[GROUP_SIZE];
    size_t moves[GROUP_SIZE];
    unsigned runs = UINT32_MAX, done = 0;
    for (int i = 0; i < count; i++) {
        cell[i] = group[i]->window->cells + group[i]->at;
        after_visit[i] = group[i]->window->after_visit;
        moves[i] = (size_t)group[i]->moves * TURNS_RIGHT;
        runs = MIN(runs, group[i]->left / RUN);
    }
    for (bool safe = true; safe && done < runs; done++) {
        ptrdiff_t drift = 0; /* the constant part of each move; it adds up to 0 */
#pragma GCC unroll 16
        for (int step = 0; step < RUN; step++) {
            const bool inverted = INVERTED_MOVES >> (RUN - 1 - step) & 1;
#pragma GCC unroll 8
            for (int i = 0; i < count; i++) {
                size_t here = cell[i][drift];
                cell[i][drift] = after_visit[i][here];
                size_t move = (here ^ moves[i]) & TURNS_RIGHT;
                moves[i] = 2 * moves[i] + move;
                size_t two_cells = step % 2 ? move : move / WINDOW_SIDE;
                cell[i] = inverted ? cell[i] + two_cells : cell[i] - two_cells;
            }
            drift += (ptrdiff_t)(inverted ? -1 : 1) * (step % 2 ? WINDOW_SIDE : 1);
        }
        for (int i = 0; i < count; i++) {
            window *window = group[i]->window;
            window->log[(group[i]->steps / RUN + done) % LOG_RUNS] =
                (uint16_t)(moves[i] / TURNS_RIGHT ^ INVERTED_MOVES);
            safe &= is_safe(group[i], (size_t)(cell[i] - window->cells));
        }
    }
    for (int i = 0; i < count; i++) {
        group[i]->at = (int)(cell[i] - group[i]->window->cells);
        group[i]->moves = (unsigned)(moves[i] / TURNS_RIGHT ^ INVERTED_MOVES);
        group[i]->steps += (uint64_t)done * RUN;
        group[i]->left -= done * RUN;
    }
}

/* False if the ant has no steps left. */
INLINE bool make_ready_to_run(ant *ant, const bool general) {
    const unsigned run = run_length(general);
    for (;;) {
        if (ant->left >= run && ant->steps % run == 0 && is_safe(ant, (size_t)ant->at) &&
            !ant->window->slot->backward)
            return true;
        int before = ant->at;
        scroll_if_needed(ant);
        if (!ant->left)
            return false;
        if (ant->at == before)
            (general ? general_step_with_care : step_with_care)(ant);
    }
}

INLINE void walk_stretch(ant *ants, int count, const bool general) {
    for (;;) {
        ant *group[GROUP_SIZE];
        int ready = 0;
        for (int i = 0; i < count; i++)
            if (make_ready_to_run(&ants[i], general))
                group[ready++] = &ants[i];
        if (ready == 0)
            return;
        if (general)
            general_run_together(group, ready);
        else if (ready == 1)
            run_together(group, 1);
        else if (ready == 2)
            run_together(group, 2);
        else if (ready == 3)
            run_together(group, 3);
        else
            run_together(group, GROUP_SIZE);
    }
}

static uint64_t four_numbers(int a, int b, int c, int d) {
    return (uint64_t)(a + b * (INT64_C(1) << 16) + c * (INT64_C(1) << 32) + d * (INT64_C(1) << 48));
}

static slot_box box_with(slot_box box, int x, int y) {
    return (slot_box){MIN(box.left, x), MIN(box.top, y), MAX(box.right, x), MAX(box.bottom, y)};
}

static void move_table_init(move_table *table, log_kind kind, int lattice) {
    for (unsigned byte = 0; byte < 256; byte++) {
        int x = 0, y = 0;
        slot_box box = {0};
        for (unsigned step = 0; step < log_entry_moves(kind) / 2; step++) {
            const unsigned move = move_in_entry(byte << 8, kind, step) % MAX_HEADINGS;
            x += logged_dx(lattice, move);
            y += logged_dy(lattice, move);
            box = box_with(box, x, y);
        }
        table->shift[byte] = four_numbers(x, y, -x, -y);
        table->reach[byte] = four_numbers(box.right, box.bottom, -box.left, -box.top);
    }
}

void move_tables_init(move_tables *tables) {
    move_table_init(&tables->classic, LOG_CLASSIC, LATTICE_SQUARE);
    for (int lattice = 0; lattice < LATTICE_COUNT; lattice++)
        move_table_init(&tables->general[lattice],
                        lattice == LATTICE_SQUARE ? LOG_SQUARE : LOG_HEADINGS, lattice);
}

static int number_at(uint64_t numbers, int index) {
    return (int)(numbers >> 16 * index & 0x7fff);
}

/* Follows the log through whole entries for as long as the box surely holds them. */
INLINE uint64_t skip_runs_inside(ant_slot *slot, const uint16_t *log, const move_table *table,
                                 uint64_t step, uint64_t end, const log_kind kind) {
    const uint64_t tops = four_numbers(1, 1, 1, 1) << 15;
    const int far = 1 << 13;
    const slot_box *box = &slot->box;
    /* The room to each side, counted down from the top bit of its number. */
    const uint64_t start =
        tops + four_numbers(MIN(box->right - slot->x, far), MIN(box->bottom - slot->y, far),
                            MIN(slot->x - box->left, far), MIN(slot->y - box->top, far));
    uint64_t room = start;
    for (; step + log_entry_moves(kind) <= end; step += log_entry_moves(kind)) {
        unsigned run = log[log_index(kind, step)], first = run >> 8, second = run & 0xff;
        uint64_t halfway = room - table->shift[first];
        if (((room - table->reach[first]) & (halfway - table->reach[second]) & tops) != tops)
            break;
        room = halfway - table->shift[second];
    }
    slot->x += number_at(start, 0) - number_at(room, 0);
    slot->y += number_at(start, 1) - number_at(room, 1);
    return step;
}

/* The box is worked out from the log, to keep it out of the runs. */
INLINE void follow_log(const window *window, const move_table *table, uint64_t end,
                       const log_kind kind) {
    ant_slot *slot = window->slot;
    const int lattice = kind == LOG_HEADINGS ? slot->lattice : LATTICE_SQUARE;
    for (uint64_t step = slot->steps; step < end; step++) {
        if (step % log_entry_moves(kind) == 0 &&
            (step = skip_runs_inside(slot, window->log, table, step, end, kind)) == end)
            break;
        const unsigned move = logged_move(window->log, kind, step);
        slot->x += logged_dx(lattice, move);
        slot->y += logged_dy(lattice, move);
        slot->box = box_with(slot->box, slot->x, slot->y);
    }
}

/* Brings the slot up to the ant. */
INLINE void catch_up(const ant *ant, const move_tables *tables, const bool general) {
    const window *window = ant->window;
    ant_slot *slot = window->slot;
    const uint64_t end = ant->steps - (slot->status == SLOT_ESCAPED);
    if (!ant->may_widen_box) {
        slot->x = window->x + ant->at % WINDOW_SIDE;
        slot->y = window->y + ant->at / WINDOW_SIDE;
    } else if (!general) {
        follow_log(window, &tables->classic, end, LOG_CLASSIC);
    } else if (slot->lattice == LATTICE_SQUARE) {
        follow_log(window, &tables->general[LATTICE_SQUARE], end, LOG_SQUARE);
    } else {
        follow_log(window, &tables->general[slot->lattice], end, LOG_HEADINGS);
    }
    slot->steps_wanted = slot->status ? 0 : slot->steps_wanted - (unsigned)(end - slot->steps);
    slot->steps = ant->steps;
    slot->recent_moves = ant->moves;
    slot->row = ant->row - ant->first_row;
}

INLINE void walk(window *windows, int count, const move_tables *tables, const atomic_bool *stop,
                 const bool general) {
    ant_move moves[GROUP_SIZE * 2 * ANT_MAX_MOVES];
    unsigned move_count = 0;
    ant ants[GROUP_SIZE];
    int opened = 0;
    for (window *window = windows; window < windows + count; window++) {
        ant_slot *slot = window->slot;
        if (!window_open(window)) {
            slot->status = SLOT_STARVED;
            continue;
        }
        ants[opened] = (ant){.window = window,
                             .at = (slot->y - window->y) * WINDOW_SIDE + slot->x - window->x,
                             .moves = slot->recent_moves,
                             .steps = slot->steps};
        if (general)
            move_count = general_tabulate(&ants[opened], moves, move_count);
        opened++;
    }
    for (bool more = true; more;) {
        for (int i = 0; i < opened; i++) {
            ants[i].left = MIN(ants[i].window->slot->steps_wanted, STRETCH);
            ants[i].may_widen_box = false;
            look_at_window(&ants[i]);
        }
        walk_stretch(ants, opened, general);
        more = false;
        for (int i = 0; i < opened; i++) {
            if (ants[i].steps != ants[i].window->slot->steps || ants[i].window->slot->steps_wanted)
                catch_up(&ants[i], tables, general);
            more |= ants[i].window->slot->steps_wanted > 0;
        }
        more &= !*stop;
    }
    for (int i = 0; i < opened; i++)
        window_close(ants[i].window);
}

void walk_interleaved(window *windows, int count, const move_tables *tables,
                      const atomic_bool *stop) {
    if (windows->slot->general)
        walk(windows, count, tables, stop, true);
    else
        walk(windows, count, tables, stop, false);
}
