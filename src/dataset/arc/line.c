#include "dataset/arc/line.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "dataset/arc/draws.h"

enum {
    MENDING_ROUNDS = 32,
    STATE_BITS = 4,
    GUESSED_RANGE = 3, /* a solver may try this much, whatever the rule has */
    MOST_CELLS_SEEN = 2 * ARC_MAX_LINE_RANGE + 1,
};

/* How a rule, or a solver's guess at one, looks at a row. */
typedef struct view {
    int range;
    bool wraps, sums;
} view;

/* -1 beyond a dead edge. */
static int place_of(int x, int width, bool wraps) {
    return x >= 0 && x < width ? x : wraps ? (x % width + width) % width : -1;
}

static uint8_t state_at(const uint8_t *row, int x, int width, bool wraps) {
    const int place = place_of(x, width, wraps);
    return place < 0 ? 0 : row[place];
}

/* It leaves the low bits to an output. */
static uint64_t entry_at(const uint8_t *row, int width, view view, int x) {
    uint64_t entry = 0;
    for (int i = x - view.range; i <= x + view.range; i++)
        entry = (view.sums ? entry : entry << STATE_BITS) + state_at(row, i, width, view.wraps);
    return entry << STATE_BITS;
}

static int by_entry(const void *left, const void *right) {
    const uint64_t first = *(const uint64_t *)left >> STATE_BITS;
    const uint64_t second = *(const uint64_t *)right >> STATE_BITS;
    return (first > second) - (first < second);
}

/* Sorts the entries that the training inputs show, each with its output, and counts them. */
static size_t list_shown(arc_task *task, const arc_setting *setting, view view) {
    const int width = setting->layout.width;
    size_t count = 0;
    for (int grid = 0; grid < setting->pairs; grid++)
        for (int x = 0; x < width; x++)
            task->shown[count++] =
                entry_at(task->inputs[grid].states, width, view, x) | task->outputs[grid][x];
    qsort(task->shown, count, sizeof *task->shown, by_entry);
    return count;
}

static const uint64_t *find_shown(const arc_task *task, const arc_setting *setting, view view,
                                  size_t count, int x) {
    const uint64_t entry =
        entry_at(task->inputs[setting->pairs].states, setting->layout.width, view, x);
    return bsearch(&entry, task->shown, count, sizeof entry, by_entry);
}

/* Copies each neighbourhood of the test that is not shown to its own place in a training input.
 * No later copy undoes one, so this ends. */
static void cover(arc_task *task, const arc_setting *setting, view view) {
    const int width = setting->layout.width;
    const uint8_t *test = task->inputs[setting->pairs].states;
    for (bool copied = true; copied;) {
        copied = false;
        const size_t count = list_shown(task, setting, view);
        for (int x = 0; x < width; x++) {
            if (find_shown(task, setting, view, count, x))
                continue;
            copied = true;
            for (int i = x - view.range; i <= x + view.range; i++) {
                const int place = place_of(i, width, view.wraps);
                if (place >= 0)
                    task->inputs[x * setting->pairs / width].states[place] = test[place];
            }
        }
    }
}

/* Works out the grid's output. False if that is empty or the input, or an earlier input is equal.
 */
static bool step(arc_task *task, const arc_setting *setting, const line_rule *rule, int grid) {
    const int width = setting->layout.width;
    const uint8_t *row = task->inputs[grid].states;
    bool lives = false;
    for (int x = 0; x < width; x++) {
        uint8_t cells[MOST_CELLS_SEEN];
        for (int i = 0; i <= 2 * rule->range; i++)
            cells[i] = state_at(row, x - rule->range + i, width, setting->wraps);
        task->outputs[grid][x] = line_next_state(rule, cells);
        lives |= task->outputs[grid][x] != 0;
    }
    for (int earlier = 0; earlier < grid; earlier++)
        if (memcmp(row, task->inputs[earlier].states, (size_t)width) == 0)
            return false;
    return lives && memcmp(row, task->outputs[grid], (size_t)width) != 0;
}

/* True if the guess fits all training pairs, and then gets a cell of the test wrong. */
static bool misleads(arc_task *task, const arc_setting *setting, view guess) {
    const size_t count = list_shown(task, setting, guess);
    for (const uint64_t *at = task->shown + 1; at < task->shown + count; at++)
        if (by_entry(at - 1, at) == 0 && at[-1] != *at)
            return false;
    for (int x = 0; x < setting->layout.width; x++) {
        const uint64_t *shown = find_shown(task, setting, guess, count, x);
        if (shown && *shown % (1U << STATE_BITS) != task->outputs[setting->pairs][x])
            return true;
    }
    return false;
}

static bool is_ambiguous(arc_task *task, const arc_setting *setting, const line_rule *rule) {
    for (int range = 1; range <= MAX(rule->range, GUESSED_RANGE); range++)
        for (int kind = 0; kind < 4; kind++)
            if (misleads(task, setting, (view){range, kind & 1, kind & 2}))
                return true;
    return false;
}

bool arc_line_task_make(arc_task *task, const arc_setting *setting, const line_rule *rule,
                        double density, uint64_t index, uint32_t attempt) {
    const int width = setting->layout.width;
    const uint64_t threshold = (uint64_t)(density * 0x1p32);
    arc_draws draws = arc_draws_for(setting->seed, index, attempt);
    for (int grid = 0; grid <= setting->pairs; grid++)
        for (int x = 0; x < width; x++) {
            const bool lives = arc_draw(&draws) < threshold;
            task->inputs[grid].states[x] =
                (uint8_t)(lives ? 1 + arc_draw_below(&draws, rule->states - 1) : 0);
            task->outputs[grid][x] = 0;
        }
    for (int round = 0; round < MENDING_ROUNDS; round++) {
        cover(task, setting, (view){rule->range, setting->wraps, false});
        bool sound = true;
        for (int grid = 0; grid <= setting->pairs; grid++) {
            if (step(task, setting, rule, grid))
                continue;
            sound = false;
            /* A random neighbourhood, as a rule may answer to very few. */
            const int first = arc_draw_below(&draws, width);
            for (int x = first; x <= first + 2 * rule->range; x++)
                task->inputs[grid].states[x % width] =
                    (uint8_t)arc_draw_below(&draws, rule->states);
        }
        if (sound)
            return !is_ambiguous(task, setting, rule);
    }
    return false;
}
