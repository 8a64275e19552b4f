#include "ants/sweep/highway.h"

#include "ants/slot.cuh"
#include "base/bits.h"
#include "base/numbers.h"

typedef struct trail {
    const uint64_t *history;
    int64_t move_bits;
    int64_t first; /* the newest move that stayed on the board */
    int64_t positions;
    bool first_is_sideways; /* for moves of one bit */
    int lattice;
} trail;

typedef struct motion {
    int64_t period, dx, dy;
} motion;

static inline bool repeats(const trail *trail, int64_t period, int64_t span) {
    const int64_t shift = period * trail->move_bits, bits = span * trail->move_bits;
    for (int64_t done = 0; done < bits; done += 64) {
        int64_t at = trail->first * trail->move_bits + done, count = MIN(64, bits - done);
        if (bits_read(trail->history, at, count) != bits_read(trail->history, at + shift, count))
            return false;
    }
    return true;
}

static unsigned move_at(const uint64_t *history, int64_t move_bits, int64_t age) {
    return (unsigned)bits_read(history, age * move_bits, move_bits);
}

static void extend_by_headings(const trail *trail, motion *motion, int64_t period) {
    for (; motion->period < period; motion->period++) {
        const unsigned move =
            move_at(trail->history, trail->move_bits, trail->first + motion->period);
        motion->dx += logged_dx(trail->lattice, move);
        motion->dy += logged_dy(trail->lattice, move);
    }
}

/* Adds older moves, to make it the motion over a longer period. */
static void extend(const trail *trail, motion *motion, int64_t period) {
    const uint64_t even_bits = UINT64_C(0x5555555555555555);
    const int64_t width = trail->move_bits;
    for (int64_t done = motion->period * width; done < period * width; done += 64) {
        const int64_t count = MIN(64, period * width - done);
        const uint64_t moves = bits_read(trail->history, trail->first * width + done, count);
        const uint64_t signs = bits_low(count) & (width == 2 ? even_bits : UINT64_MAX);
        const uint64_t alternate = trail->first_is_sideways ? ~even_bits : even_bits;
        const uint64_t upright = signs & (width == 2 ? moves >> 1 : alternate);
        const uint64_t sideways = signs & ~upright;
        motion->dx += __builtin_popcountll(sideways) - 2 * __builtin_popcountll(moves & sideways);
        motion->dy += __builtin_popcountll(upright) - 2 * __builtin_popcountll(moves & upright);
    }
    motion->period = period;
}

static motion search_tail(const trail *trail, int64_t floor) {
    /* For an ant that alternates axes, an odd period would compare moves along different ones. */
    const int64_t stride = trail->move_bits == 1 ? 2 : 1, glance = 32;
    motion found = {0};
    for (int64_t period = stride; period <= HIGHWAY_MAX_PERIOD; period += stride) {
        int64_t span = highway_span(period, floor);
        if (span + period >= trail->positions)
            break;
        if (!repeats(trail, period, glance))
            continue;
        /* The motion comes first, or a cycle would be compared in full at all its multiples. */
        (trail->lattice == LATTICE_SQUARE ? extend : extend_by_headings)(trail, &found, period);
        if ((found.dx || found.dy) && repeats(trail, period, span))
            return found;
    }
    return (motion){0};
}

void highway_detect(const uint64_t *history, int move_bits, trail_end end, cw_ant_result *result) {
    uint64_t on_board = result->steps - result->escaped;
    trail trail = {
        .history = history,
        .move_bits = move_bits,
        .first = result->escaped,
        .positions = (int64_t)MIN(on_board + 1, TRAIL_POSITIONS),
        .first_is_sideways = on_board % 2,
        .lattice = end.lattice,
    };
    motion motion = search_tail(&trail, LONG_FLOOR);
    result->tail_period = motion.period;
    if (!result->escaped)
        return;
    if (!motion.period)
        motion = search_tail(&trail, SHORT_FLOOR);
    unsigned exit = move_at(history, move_bits, 0);
    if (move_bits == 1 && result->steps % 2 == 0)
        exit |= MOVE_UPRIGHT;
    /* A diagonal move may cross only one of the edges that it heads for. */
    const int dx = logged_dx(end.lattice, exit), dy = logged_dy(end.lattice, exit);
    if (((uint64_t)(end.x + dx) >= (uint64_t)end.grid && motion.dx * dx > 0) ||
        ((uint64_t)(end.y + dy) >= (uint64_t)end.grid && motion.dy * dy > 0)) {
        result->period = motion.period;
        result->dx = motion.dx;
        result->dy = motion.dy;
    }
}

void onset_begin(onset_search *search, const cw_ant_result *result, const uint64_t *history,
                 int move_bits, int64_t length) {
    const int64_t period = result->period, period_bits = period * move_bits;
    *search = (onset_search){
        .steps = result->steps, .period = period, .move_bits = move_bits, .onset = -1};
    for (int64_t i = 0; i < period_bits + 64; i++)
        bits_put(search->pattern, i, bits_test(history, move_bits + i % period_bits));
    if (move_at(history, move_bits, 0) != move_at(history, move_bits, period))
        search->onset = (int64_t)result->steps - period + 1; /* the exit itself breaks it */
    else
        onset_continue(search, 1, history, 1, length - 1);
}

uint64_t onset_find_break(const onset_search *search, uint64_t age, const uint64_t *moves,
                          int64_t at, int64_t count) {
    const int64_t width = search->move_bits, per_word = 64 / width;
    for (int64_t done = 0; done < count; done += per_word) {
        const int64_t bits = MIN(per_word, count - done) * width, newest = (int64_t)age + done;
        const uint64_t differing =
            bits_read(moves, (at + done) * width, bits) ^
            bits_read(search->pattern, (newest - 1) % search->period * width, bits);
        if (differing)
            return search->steps - (uint64_t)(newest + __builtin_ctzll(differing) / width);
    }
    return 0;
}

void onset_continue(onset_search *search, uint64_t age, const uint64_t *moves, int64_t at,
                    int64_t count) {
    const uint64_t broken = onset_find_break(search, age, moves, at, count);
    if (broken || age + (uint64_t)count == search->steps)
        search->onset = (int64_t)broken;
}
