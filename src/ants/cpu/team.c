#include "ants/cpu/team.h"

#include "base/numbers.h"

#define INLINE static inline __attribute__((always_inline))

enum {
    /* Steps between looks at the stop flag. The log must hold them. */
    STRETCH = 1 << 15,
    BYTE_MOVES = 8,
    /* A right turn keeps the heading's sign on one axis and flips it on the other. With these moves
     * of a run written inverted, it flips it on both. */
    INVERTED_MOVES = 0x6666,
};

typedef struct ant {
    window *window;
    int at;                 /* its cell in the window */
    unsigned left;          /* steps, in this stretch */
    unsigned moves;         /* the recent ones, the last in bit 0 */
    uint64_t steps;         /* in all */
    uint64_t columns, rows; /* a bit for each of the window's from which a run is safe */
} ant;

static uint64_t safe_places(int corner, int grid) {
    int first = MAX(0, -corner) + MARGIN, end = MIN(WINDOW_SIDE, grid - corner) - MARGIN;
    return first < end ? (UINT64_C(1) << end) - (UINT64_C(1) << first) : 0;
}

static void find_safe_places(ant *ant) {
    ant->columns = safe_places(ant->window->x, ant->window->grid);
    ant->rows = safe_places(ant->window->y, ant->window->grid);
}

INLINE bool is_safe(const ant *ant, size_t at) {
    return ant->columns >> at % WINDOW_SIDE & ant->rows >> at / WINDOW_SIDE % WINDOW_SIDE & 1;
}

static void halt(ant *ant, lane_status status) {
    ant->window->lane->status = status;
    ant->left = 0;
}

static void scroll_if_needed(ant *ant) {
    for (int sideways = 0; sideways < 2 && ant->left; sideways++) {
        int way = scroll_needed(sideways ? ant->at % WINDOW_SIDE : ant->at / WINDOW_SIDE);
        if (!way)
            continue;
        if (!window_scroll(ant->window, sideways ? way : 0, sideways ? 0 : way)) {
            halt(ant, LANE_STARVED);
            return;
        }
        ant->at -= way * BLOCK_SIDE * (sideways ? 1 : WINDOW_SIDE);
        find_safe_places(ant);
    }
}

/* Single steps, to the end of the run at most: near the board's edge, at the ends of a slice, and
 * backwards. */
static void step_with_care(ant *ant) {
    window *window = ant->window;
    bool backward = window->lane->backward;
    do {
        uint8_t cell = window->cells[ant->at], next = window->after_visit[cell];
        window->cells[ant->at] = next;
        unsigned right = backward ? next < TURNS_RIGHT : cell >= TURNS_RIGHT;
        unsigned upright = ant->steps % 2;
        unsigned negative = (ant->moves ^ right ^ upright) & 1;
        ant->moves = ant->moves << 1 | negative;
        window->log[ant->steps / RUN % LOG_RUNS] =
            (uint16_t)(ant->moves << (RUN - 1 - ant->steps % RUN));
        ant->steps++;
        ant->left--;

        int to = ant->at + (negative ? -1 : 1) * (upright ? WINDOW_SIDE : 1);
        int place = upright ? window->y + to / WINDOW_SIDE : window->x + to % WINDOW_SIDE;
        if (place < 0 || place >= window->grid)
            halt(ant, LANE_ESCAPED);
        else
            ant->at = to;
    } while (ant->left && ant->steps % RUN);
}

/* Takes whole runs, with all ants in turn, until one of them needs attention. The ants' moves are
 * kept shifted up to the cell's sign bit, so that one xor gives the next. */
INLINE void run_together(ant *const *team, const int count) {
    uint8_t *cell[TEAM_SIZE];
    const uint8_t *after_visit[TEAM_SIZE];
    size_t moves[TEAM_SIZE];
    unsigned runs = UINT32_MAX, done = 0;
    for (int i = 0; i < count; i++) {
        cell[i] = team[i]->window->cells + team[i]->at;
        after_visit[i] = team[i]->window->after_visit;
        moves[i] = (size_t)team[i]->moves * TURNS_RIGHT;
        runs = MIN(runs, team[i]->left / RUN);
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
            window *window = team[i]->window;
            window->log[(team[i]->steps / RUN + done) % LOG_RUNS] =
                (uint16_t)(moves[i] / TURNS_RIGHT ^ INVERTED_MOVES);
            safe &= is_safe(team[i], (size_t)(cell[i] - window->cells));
        }
    }
    for (int i = 0; i < count; i++) {
        team[i]->at = (int)(cell[i] - team[i]->window->cells);
        team[i]->moves = (unsigned)(moves[i] / TURNS_RIGHT ^ INVERTED_MOVES);
        team[i]->steps += (uint64_t)done * RUN;
        team[i]->left -= done * RUN;
    }
}

/* False if the ant has no steps left. */
static bool make_ready_to_run(ant *ant) {
    for (;;) {
        if (ant->left >= RUN && ant->steps % RUN == 0 && is_safe(ant, (size_t)ant->at) &&
            !ant->window->lane->backward)
            return true;
        int before = ant->at;
        scroll_if_needed(ant);
        if (!ant->left)
            return false;
        if (ant->at == before)
            step_with_care(ant);
    }
}

static void walk_stretch(ant *ants, int count) {
    for (;;) {
        ant *team[TEAM_SIZE];
        int ready = 0;
        for (int i = 0; i < count; i++)
            if (make_ready_to_run(&ants[i]))
                team[ready++] = &ants[i];
        switch (ready) {
        case 0:
            return;
        case 1:
            run_together(team, 1);
            break;
        case 2:
            run_together(team, 2);
            break;
        case 3:
            run_together(team, 3);
            break;
        default:
            run_together(team, TEAM_SIZE);
        }
    }
}

static uint64_t four_numbers(int a, int b, int c, int d) {
    return (uint64_t)(a + b * (INT64_C(1) << 16) + c * (INT64_C(1) << 32) + d * (INT64_C(1) << 48));
}

void move_table_init(move_table *table) {
    for (int byte = 0; byte < 256; byte++) {
        int place[2] = {0}, most[2] = {0}, least[2] = {0};
        for (int i = 0; i < BYTE_MOVES; i++) {
            place[i % 2] += byte << i & 0x80 ? -1 : 1;
            most[i % 2] = MAX(most[i % 2], place[i % 2]);
            least[i % 2] = MIN(least[i % 2], place[i % 2]);
        }
        table->shift[byte] = four_numbers(place[0], place[1], -place[0], -place[1]);
        table->reach[byte] = four_numbers(most[0], most[1], -least[0], -least[1]);
    }
}

static int number_at(uint64_t numbers, int index) {
    return (int)(numbers >> 16 * index & 0x7fff);
}

/* Follows the log through whole runs for as long as the box surely holds them. */
static uint64_t skip_runs_inside(ant_lane *lane, const uint16_t *log, const move_table *table,
                                 uint64_t step, uint64_t end) {
    const uint64_t tops = four_numbers(1, 1, 1, 1) << 15;
    const int far = 1 << 13;
    const lane_box *box = &lane->box;
    /* The room to each side, counted down from the top bit of its number. */
    const uint64_t start =
        tops + four_numbers(MIN(box->right - lane->x, far), MIN(box->bottom - lane->y, far),
                            MIN(lane->x - box->left, far), MIN(lane->y - box->top, far));
    uint64_t room = start;
    for (; step + RUN <= end; step += RUN) {
        unsigned run = log[step / RUN % LOG_RUNS], first = run >> 8, second = run & 0xff;
        uint64_t halfway = room - table->shift[first];
        if (((room - table->reach[first]) & (halfway - table->reach[second]) & tops) != tops)
            break;
        room = halfway - table->shift[second];
    }
    lane->x += number_at(start, 0) - number_at(room, 0);
    lane->y += number_at(start, 1) - number_at(room, 1);
    return step;
}

/* Brings the lane up to the ant. The box is worked out from the log, to keep it out of the runs. */
static void catch_up(const ant *ant, const move_table *table) {
    const window *window = ant->window;
    ant_lane *lane = window->lane;
    lane_box *box = &lane->box;
    uint64_t end = ant->steps - (lane->status == LANE_ESCAPED);
    for (uint64_t step = lane->steps; step < end; step++) {
        if (step % RUN == 0 &&
            (step = skip_runs_inside(lane, window->log, table, step, end)) == end)
            break;
        int move = window->log[step / RUN % LOG_RUNS] << step % RUN & 0x8000 ? -1 : 1;
        *(step % 2 ? &lane->y : &lane->x) += move;
        *box = (lane_box){MIN(box->left, lane->x), MIN(box->top, lane->y), MAX(box->right, lane->x),
                          MAX(box->bottom, lane->y)};
    }
    lane->steps_wanted = lane->status ? 0 : lane->steps_wanted - (unsigned)(end - lane->steps);
    lane->steps = ant->steps;
    lane->recent_moves = ant->moves;
}

void team_walk(window *windows, int count, const move_table *table, const atomic_bool *stop) {
    ant ants[TEAM_SIZE];
    int opened = 0;
    for (window *window = windows; window < windows + count; window++) {
        ant_lane *lane = window->lane;
        if (!window_open(window)) {
            lane->status = LANE_STARVED;
            continue;
        }
        ants[opened] = (ant){.window = window,
                             .at = (lane->y - window->y) * WINDOW_SIDE + lane->x - window->x,
                             .moves = lane->recent_moves,
                             .steps = lane->steps};
        find_safe_places(&ants[opened++]);
    }
    for (bool more = true; more;) {
        for (int i = 0; i < opened; i++)
            ants[i].left = MIN(ants[i].window->lane->steps_wanted, STRETCH);
        walk_stretch(ants, opened);
        more = false;
        for (int i = 0; i < opened; i++) {
            if (ants[i].steps != ants[i].window->lane->steps || ants[i].window->lane->steps_wanted)
                catch_up(&ants[i], table);
            more |= ants[i].window->lane->steps_wanted > 0;
        }
        more &= !*stop;
    }
    for (int i = 0; i < opened; i++)
        window_close(ants[i].window);
}
