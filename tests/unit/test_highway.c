/* The detector, which compares bits, against its definition, which compares positions. */
#include "ants/sweep/highway.h"
#include "base/bits.h"
#include "support/random.h"
#include "support/testing.h"

enum {
    MOST_STEPS = 320000
};

typedef struct point {
    int64_t x, y;
} point;

static point positions[MOST_STEPS + 1];

static bool moves_by(int64_t from, int64_t to, point by) {
    return positions[to].x - positions[from].x == by.x &&
           positions[to].y - positions[from].y == by.y;
}

static int64_t search(int64_t last, int64_t floor, point *by) {
    int64_t length = MIN(last + 1, 250000);
    for (int64_t p = 1; p <= 50000 && MAX(4 * p, floor) + p < length; p++) {
        *by = (point){positions[last].x - positions[last - p].x,
                      positions[last].y - positions[last - p].y};
        int64_t t = last;
        while (t >= last - MAX(4 * p, floor) && moves_by(t - p, t, *by))
            t--;
        if (t < last - MAX(4 * p, floor) && (by->x || by->y))
            return p;
    }
    return 0;
}

static void judge_by_definition(cw_ant_result *result) {
    int64_t steps = (int64_t)result->steps, last = steps - result->escaped;
    point by = {0};
    int64_t period = result->tail_period = search(last, 20000, &by);
    if (!result->escaped || !(period = period ?: search(last, 2000, &by)))
        return;
    if (by.x * (positions[steps].x - positions[last].x) +
            by.y * (positions[steps].y - positions[last].y) <=
        0)
        return;
    result->period = period;
    result->dx = by.x;
    result->dy = by.y;
    result->onset = steps - period + 1;
    while (result->onset > 0 && moves_by(result->onset - 1, result->onset - 1 + period, by))
        result->onset--;
}

/* Noise, then a repeated stretch whose length is close to what one of the searches needs. */
static int64_t invent_history(dice *dice, int width, uint64_t *history) {
    static const int64_t even[] = {2, 4, 6, 18, 104, 500, 502, 5000, 5002, 49998, 50000, 50002};
    static const int64_t any[] = {1,   2,   3,    4,    7,     31,    32,   33,
                                  500, 501, 5000, 5001, 49999, 50000, 50001};
    int64_t period = width == 1 ? PICK(dice, even) : PICK(dice, any);
    int64_t needed = MAX(4 * period, roll(dice, 0, 1) ? 20000 : 2000) + period;
    int64_t repeated = needed + (roll(dice, 0, 2) ? roll(dice, -2, 3) : roll(dice, 0, 30000));
    int64_t steps = repeated + (roll(dice, 0, 2) ? roll(dice, 0, 30000) : 0);
    for (int64_t i = 0; i < ceil_div(steps * width, 64); i++)
        history[i] = roll_bits(dice);
    for (int64_t i = period * width; i < repeated * width; i++)
        bits_put(history, i, bits_test(history, i - period * width));
    if (roll(dice, 0, 5) == 0)
        history[0] ^= (uint64_t)roll(dice, 1, 2 * width - 1);
    for (int64_t t = 1; t <= steps; t++) {
        const int64_t at = (steps - t) * width;
        const bool upright = width == 1 ? t % 2 == 0 : bits_test(history, at + 1);
        positions[t] = positions[t - 1];
        *(upright ? &positions[t].y : &positions[t].x) += bits_test(history, at) ? -1 : 1;
    }
    return steps;
}

static void invented_trails(void **state) {
    (void)state;
    static uint64_t history[2 * MOST_STEPS / 64];
    dice dice = {.seed = 1};
    int highways = 0, odd_ones = 0;
    for (int i = 0; i < case_count(1000); i++) {
        const int width = 1 + i % 2;
        cw_ant_result got, expected;
        cw_ant_result_init(&got, sizeof got);
        got.steps = (uint64_t)invent_history(&dice, width, history);
        got.escaped = roll(&dice, 0, 3);
        memcpy(&expected, &got, sizeof got);
        judge_by_definition(&expected);
        highway_detect(history, width, (trail_end){.grid = 1}, &got);
        if (got.period) {
            onset_search onset;
            int64_t first_part = roll(&dice, got.period + 1, (int64_t)got.steps);
            onset_begin(&onset, &got, history, width, first_part);
            if (onset.onset < 0)
                onset_continue(&onset, 1, history, 1, (int64_t)got.steps - 1);
            got.onset = onset.onset;
            highways++;
            odd_ones += got.period % 2 == 1;
        }
        assert_memory_equal(&got, &expected, sizeof got);
    }
    assert_true(highways > case_count(1000) / 10);
    assert_true(odd_ones > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(invented_trails)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
