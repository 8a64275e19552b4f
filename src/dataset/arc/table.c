#include "dataset/arc/table.h"

#include <stdlib.h>
#include <string.h>

#include "dataset/arc/draws.h"

enum {
    MENDING_ROUNDS = 16,
    ADAPTING_SWEEPS = 3,
    STATE_BITS = 4,
};

/* How a rule, or a solver's guess at one, looks at a grid. */
typedef struct view {
    const arc_layout *layout;
    unsigned cells; /* of a block */
    bool counts;    /* only how many neighbours have each state */
} view;

typedef struct lesson {
    arc_task *task;
    int pairs;
    view view;
    size_t count; /* of the task's `shown` */
} lesson;

/* -1 for a cell that the view leaves out, or one beyond a dead edge. */
static int place_of(view view, int cell, int bit) {
    return view.cells >> bit & 1 ? view.layout->around[cell][bit] : ARC_OUTSIDE;
}

/* It leaves the low bits to an output. */
static uint64_t entry_at(const uint8_t *states, view view, int cell) {
    uint64_t entry = 0;
    for (int bit = 0; bit < ARC_BLOCK_CELLS; bit++) {
        const int place = place_of(view, cell, bit), state = place < 0 ? 0 : states[place];
        entry = view.counts ? entry + ((uint64_t)1 << STATE_BITS * state)
                            : entry << STATE_BITS | (uint64_t)state;
    }
    return (entry << STATE_BITS | states[cell]) << STATE_BITS;
}

static int by_entry(const void *left, const void *right) {
    const uint64_t first = *(const uint64_t *)left >> STATE_BITS;
    const uint64_t second = *(const uint64_t *)right >> STATE_BITS;
    return (first > second) - (first < second);
}

/* Sorts the entries that the training inputs show, each with its output. */
static lesson learn(arc_task *task, int pairs, view view) {
    size_t count = 0;
    for (int grid = 0; grid < pairs; grid++)
        for (int cell = 0; cell < view.layout->cells; cell++)
            task->shown[count++] =
                entry_at(task->inputs[grid].states, view, cell) | task->outputs[grid][cell];
    qsort(task->shown, count, sizeof *task->shown, by_entry);
    return (lesson){task, pairs, view, count};
}

/* What was shown for a cell of the test, or NULL. */
static const uint64_t *recall(const lesson *lesson, int cell) {
    const uint64_t entry = entry_at(lesson->task->inputs[lesson->pairs].states, lesson->view, cell);
    return bsearch(&entry, lesson->task->shown, lesson->count, sizeof entry, by_entry);
}

static int unshown_around(const lesson *lesson, int cell) {
    int count = 0;
    for (int bit = 0; bit < ARC_BLOCK_CELLS; bit++) {
        const int place = place_of(lesson->view, cell, bit);
        count += place >= 0 && !recall(lesson, place);
    }
    return count;
}

/* Recolours cells of the test where that makes it need less, so that less of it is copied. */
static void adapt_test(const lesson *lesson, int states) {
    uint8_t *test = lesson->task->inputs[lesson->pairs].states;
    for (int sweep = 0; sweep < ADAPTING_SWEEPS; sweep++)
        for (int cell = 0; cell < lesson->view.layout->cells; cell++) {
            const uint8_t first = test[cell];
            uint8_t best = first;
            for (int i = 1, least = unshown_around(lesson, cell); i < states && least; i++) {
                test[cell] = (uint8_t)((first + i) % states);
                const int count = unshown_around(lesson, cell);
                if (count < least) {
                    least = count;
                    best = test[cell];
                }
            }
            test[cell] = best;
        }
}

/* Copies each neighbourhood of the test that is not shown to its own place in a training input.
 * No later copy undoes one, so this ends. */
static void cover(arc_task *task, int pairs, view view) {
    const int cells = view.layout->cells;
    for (bool copied = true; copied;) {
        copied = false;
        const lesson lesson = learn(task, pairs, view);
        for (int cell = 0; cell < cells; cell++) {
            if (recall(&lesson, cell))
                continue;
            copied = true;
            uint8_t *input = task->inputs[cell * pairs / cells].states;
            for (int bit = 0; bit < ARC_BLOCK_CELLS; bit++) {
                const int place = place_of(view, cell, bit);
                if (place >= 0)
                    input[place] = task->inputs[pairs].states[place];
            }
        }
    }
}

/* Works out the grid's output. False if that is empty or the input, or an earlier input is equal.
 */
static bool step(arc_task *task, const arc_layout *layout, const rule *rule, int grid) {
    const uint8_t *input = task->inputs[grid].states;
    bool lives = false;
    for (int cell = 0; cell < layout->cells; cell++) {
        uint8_t block[ARC_BLOCK_CELLS];
        for (int bit = 0; bit < ARC_BLOCK_CELLS; bit++) {
            const int place = layout->around[cell][bit];
            block[ARC_BLOCK_CELLS - 1 - bit] = place < 0 ? 0 : input[place];
        }
        task->outputs[grid][cell] = rule_next_state(rule, block);
        lives |= task->outputs[grid][cell] != 0;
    }
    for (int earlier = 0; earlier < grid; earlier++)
        if (memcmp(input, task->inputs[earlier].states, (size_t)layout->cells) == 0)
            return false;
    return lives && memcmp(input, task->outputs[grid], (size_t)layout->cells) != 0;
}

/* True if the guess fits all training pairs, and then gets a cell of the test wrong. */
static bool misleads(arc_task *task, int pairs, view guess) {
    const lesson lesson = learn(task, pairs, guess);
    for (const uint64_t *at = task->shown + 1; at < task->shown + lesson.count; at++)
        if (by_entry(at - 1, at) == 0 && at[-1] != *at)
            return false;
    for (int cell = 0; cell < guess.layout->cells; cell++) {
        const uint64_t *shown = recall(&lesson, cell);
        if (shown && *shown % (1U << STATE_BITS) != task->outputs[pairs][cell])
            return true;
    }
    return false;
}

static bool is_ambiguous(arc_task *task, const arc_setting *setting) {
    for (neighbourhood around = NEIGHBOURS_MOORE; around <= NEIGHBOURS_VON_NEUMANN; around++)
        for (int kind = 0; kind < 4; kind++) {
            const view guess = {kind & 1 ? &setting->other_edges : &setting->layout,
                                table_neighbours(around) | CELL_SELF, kind & 2};
            if (misleads(task, setting->pairs, guess))
                return true;
        }
    return false;
}

bool arc_table_task_make(arc_task *task, const arc_setting *setting, const rule *rule,
                         double density, uint64_t index, uint32_t attempt) {
    const arc_layout *layout = &setting->layout;
    const view own = {layout, table_neighbours(rule->neighbourhood) | CELL_SELF, false};
    const uint64_t threshold = (uint64_t)(density * 0x1p32);
    arc_draws draws = arc_draws_for(setting->seed, index, attempt);
    for (int grid = 0; grid <= setting->pairs; grid++)
        for (int cell = 0; cell < layout->cells; cell++) {
            const bool lives = arc_draw(&draws) < threshold;
            task->inputs[grid].states[cell] =
                (uint8_t)(lives ? 1 + arc_draw_below(&draws, rule->states - 1) : 0);
            task->outputs[grid][cell] = 0;
        }
    const lesson first = learn(task, setting->pairs, own);
    adapt_test(&first, rule->states);
    for (int round = 0; round < MENDING_ROUNDS; round++) {
        cover(task, setting->pairs, own);
        bool sound = true;
        for (int grid = 0; grid <= setting->pairs; grid++) {
            if (step(task, layout, rule, grid))
                continue;
            sound = false;
            /* A random neighbourhood, as a rule may answer to very few. */
            const int cell = arc_draw_below(&draws, layout->cells);
            for (int bit = 0; bit < ARC_BLOCK_CELLS; bit++)
                if (place_of(own, cell, bit) >= 0)
                    task->inputs[grid].states[place_of(own, cell, bit)] =
                        (uint8_t)arc_draw_below(&draws, rule->states);
        }
        if (sound)
            return !is_ambiguous(task, setting);
    }
    return false;
}
