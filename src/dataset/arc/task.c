#include "dataset/arc/task.h"

#include <string.h>

#include "dataset/arc/draft.h"

enum {
    MENDING_ROUNDS = 16,
    CHOOSY_ATTEMPTS = 12, /* these refuse a test that is a training input, moved */
    UNKNOWN = 0xFF,
};

static bool mend(arc_draft *draft) {
    for (int round = 0; round < MENDING_ROUNDS; round++) {
        bool distinct = arc_draft_separate(draft);
        if (arc_draft_enliven(draft) && distinct && !draft->unsolved)
            return true;
        arc_draft_cover(draft);
    }
    return false;
}

/* True if the second grid is the first, moved round a torus so that `origin` comes first. */
static bool is_moved(const uint8_t *first, const uint8_t *second, const arc_layout *layout,
                     int origin) {
    for (int cell = 0; cell < layout->cells; cell++) {
        int x = (cell + origin) % layout->width;
        int y = (cell / layout->width + origin / layout->width) % layout->height;
        if (first[y * layout->width + x] != second[cell])
            return false;
    }
    return true;
}

/* Mending tends to this on a small torus, and it makes a poor puzzle. */
static bool test_is_moved_input(const arc_task *task, const arc_setting *setting) {
    const uint8_t *test = task->inputs[setting->pairs].states;
    for (int grid = 0; grid < setting->pairs; grid++)
        for (int origin = 1; origin < setting->layout.cells; origin++)
            if (is_moved(task->inputs[grid].states, test, &setting->layout, origin))
                return true;
    return false;
}

/* True if the family fits all training pairs, and then gets a cell of the test wrong. */
static bool misleads(const arc_task *task, const arc_setting *setting, const arc_family *family) {
    uint8_t learnt[ARC_ENTRIES];
    memset(learnt, UNKNOWN, sizeof learnt);
    for (int grid = 0; grid <= setting->pairs; grid++)
        for (int cell = 0; cell < setting->layout.cells; cell++) {
            const arc_grid *input = &task->inputs[grid];
            uint8_t *next = &learnt[arc_entry(family, input->states[cell], input->blocks[cell])];
            if (*next != UNKNOWN && *next != task->outputs[grid][cell])
                return grid == setting->pairs;
            if (grid < setting->pairs)
                *next = task->outputs[grid][cell];
        }
    return false;
}

static bool any_family_misleads(const arc_task *task, const arc_setting *setting) {
    for (int i = 0; i < ARC_FAMILIES; i++)
        if (misleads(task, setting, &setting->families[i]))
            return true;
    return false;
}

/* A solver is told neither the family nor the edges. It leaves the blocks of the other edges. */
static bool is_ambiguous(arc_task *task, const arc_setting *setting) {
    if (any_family_misleads(task, setting))
        return true;
    for (int grid = 0; grid <= setting->pairs; grid++)
        arc_grid_survey(&task->inputs[grid], &setting->other_edges);
    return any_family_misleads(task, setting);
}

bool arc_task_make(arc_task *task, const arc_setting *setting, const life_rule *rule,
                   double density, uint64_t index, uint32_t attempt) {
    arc_draft draft = {
        .layout = &setting->layout,
        .rule = rule,
        .family = arc_family_of(setting->families, rule),
        .grids = task->inputs,
        .test = setting->pairs,
        .draws = arc_draws_for(setting->seed, index, attempt),
    };
    arc_draft_fill(&draft, density);
    if (!mend(&draft))
        return false;
    if (attempt < CHOOSY_ATTEMPTS && test_is_moved_input(task, setting))
        return false;
    for (int grid = 0; grid <= setting->pairs; grid++) {
        const arc_grid *input = &task->inputs[grid];
        for (int cell = 0; cell < setting->layout.cells; cell++)
            task->outputs[grid][cell] =
                arc_next_state(rule, input->states[cell], input->blocks[cell]);
    }
    return !is_ambiguous(task, setting);
}
