#include "engine/streamlife/window.h"

DECLARE_PER_ISA(window_kernel, window_kernel);

enum {
    CENTRE = WINDOW_GENERATIONS, /* its first row */
    CENTRE_END = WINDOW_SIDE - CENTRE,
    REACH = 2, /* from any cell of a glider to all the others */
};

void window_follow(const tile_stepper *stepper, cpu_isa isa, int stride, window_history history) {
    (*FOR_ISA(window_kernel, isa))(stepper, stride, history);
}

static uint32_t shifted(uint32_t row, int x) {
    return x < 0 ? row >> -x : row << x;
}

unsigned window_headings(window_history history) {
    unsigned headings = 0;
    for (int heading = 0; heading < HEADINGS; heading++) {
        const offset travel = heading_travel(heading);
        uint32_t changed = 0;
        for (int y = CENTRE; y < CENTRE_END; y++)
            changed |= history[WINDOW_GENERATIONS][y] ^ shifted(history[0][y - travel.y], travel.x);
        headings |= (unsigned)!(changed & window_valid(WINDOW_GENERATIONS)) << heading;
    }
    return headings;
}

/* A cell counts as a ship's if all around it had only moved halfway through. That much is known
 * even at the centre's edge, so the windows that share a ship agree on it. */
void window_split(window_history history, window_rows back) {
    const uint32_t *const halfway = history[WINDOW_GENERATIONS / 2];
    uint32_t *const last = history[WINDOW_GENERATIONS];
    _Pragma("GCC unroll 4") for (int heading = 1; heading < HEADINGS; heading += 2) {
        const offset half = {heading_travel(heading).x / 2, heading_travel(heading).y / 2};
        window_rows changed;
        for (int y = CENTRE / 2; y < WINDOW_SIDE - CENTRE / 2; y++)
            changed[y] = halfway[y] ^ shifted(history[0][y - half.y], half.x);
        for (int y = CENTRE; y < CENTRE_END; y++) {
            const int from = y - half.y;
            uint32_t column = 0, near = 0;
            for (int row = -REACH; row <= REACH; row++)
                column |= changed[from + row];
            for (int x = -REACH; x <= REACH; x++)
                near |= shifted(column, x);
            const uint32_t ships = last[y] & shifted(halfway[from] & ~near, half.x);
            back[y] |= ships;
            last[y] ^= ships;
        }
    }
}
