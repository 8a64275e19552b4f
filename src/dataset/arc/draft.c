#include "dataset/arc/draft.h"

#include <string.h>

enum {
    PLACES_TRIED = 24, /* for one block, before the test input gives way */
    SPARE_REPAIRS = 16,
};

static unsigned entry_at(const arc_draft *draft, int grid, int cell) {
    const arc_grid *cells = &draft->grids[grid];
    return arc_entry(draft->family, cells->states[cell], cells->blocks[cell]);
}

/* Counts a cell's entry in (1) or out (-1). */
static void tally(arc_draft *draft, int grid, int cell, int change) {
    unsigned entry = entry_at(draft, grid, cell);
    draft->unsolved -= draft->shown[entry] ? 0 : draft->needed[entry];
    (grid == draft->test ? draft->needed : draft->shown)[entry] += change;
    draft->unsolved += draft->shown[entry] ? 0 : draft->needed[entry];
}

/* On a narrow torus a cell lies in a block several times, and is tallied once. */
static void tally_around(arc_draft *draft, int grid, int cell, int change) {
    const int16_t *around = draft->layout->around[cell];
    bool narrow = draft->layout->width < 3 || draft->layout->height < 3;
    for (int bit = 0; bit < ARC_BLOCK_CELLS; bit++) {
        bool skip = around[bit] == ARC_OUTSIDE;
        for (int earlier = 0; narrow && earlier < bit; earlier++)
            skip |= around[earlier] == around[bit];
        if (!skip)
            tally(draft, grid, around[bit], change);
    }
}

static void set_cell(arc_draft *draft, int grid, int cell, uint8_t state) {
    if (draft->grids[grid].states[cell] == state)
        return;
    tally_around(draft, grid, cell, -1);
    arc_grid_set(&draft->grids[grid], draft->layout, cell, state);
    tally_around(draft, grid, cell, 1);
}

void arc_draft_fill(arc_draft *draft, double density) {
    uint64_t threshold = (uint64_t)(density * 0x1p32);
    int decaying = draft->rule->states - 2;
    for (int grid = 0; grid <= draft->test; grid++) {
        uint8_t *states = draft->grids[grid].states;
        for (int cell = 0; cell < draft->layout->cells; cell++) {
            states[cell] = arc_draw(&draft->draws) < threshold;
            if (decaying && !states[cell] && arc_draw(&draft->draws) < threshold)
                states[cell] = (uint8_t)(2 + arc_draw_below(&draft->draws, decaying));
        }
        arc_grid_survey(&draft->grids[grid], draft->layout);
        for (int cell = 0; cell < draft->layout->cells; cell++)
            tally(draft, grid, cell, 1);
    }
}

/* Gives a cell a state and, unless that decays, the neighbours of a block, as far as edges let it.
 */
static void plant(arc_draft *draft, int grid, int cell, uint8_t state, unsigned block) {
    for (int bit = 0; state <= 1 && bit < ARC_BLOCK_CELLS; bit++) {
        int other = draft->layout->around[cell][bit];
        unsigned wrong = (draft->grids[grid].blocks[cell] ^ block) & draft->family->neighbours;
        if (other != ARC_OUTSIDE && wrong >> bit & 1)
            set_cell(draft, grid, other, block >> bit & 1);
    }
    set_cell(draft, grid, cell, state);
}

/* Plants, anywhere, a block whose centre is not empty next or, with `to_change`, is not the same.
 */
static void plant_event(arc_draft *draft, int grid, bool to_change) {
    unsigned order = (unsigned)arc_draw_below(&draft->draws, RULE_TABLE_BITS);
    for (unsigned i = 0; i < RULE_TABLE_BITS; i++) {
        unsigned block = i ^ order;
        uint8_t state = (block & CELL_SELF) != 0;
        if (arc_next_state(draft->rule, state, block) != (to_change ? state : 0)) {
            plant(draft, grid, arc_draw_below(&draft->draws, draft->layout->cells), state, block);
            return;
        }
    }
}

bool arc_draft_enliven(arc_draft *draft) {
    bool all_lively = true;
    for (int grid = 0; grid <= draft->test; grid++) {
        const arc_grid *input = &draft->grids[grid];
        bool lives = false, changes = false;
        for (int cell = 0; cell < draft->layout->cells && !(lives && changes); cell++) {
            uint8_t next = arc_next_state(draft->rule, input->states[cell], input->blocks[cell]);
            lives |= next != 0;
            changes |= next != input->states[cell];
        }
        if (!lives || !changes) {
            plant_event(draft, grid, lives);
            all_lively = false;
        }
    }
    return all_lively;
}

bool arc_draft_separate(arc_draft *draft) {
    bool all_differ = true;
    for (int grid = 1; grid <= draft->test; grid++)
        for (int earlier = 0; earlier < grid; earlier++) {
            const uint8_t *states = draft->grids[grid].states;
            if (memcmp(states, draft->grids[earlier].states, (size_t)draft->layout->cells) == 0) {
                int cell = arc_draw_below(&draft->draws, draft->layout->cells);
                set_cell(draft, grid, cell, !states[cell]);
                all_differ = false;
            }
        }
    return all_differ;
}

/* Plants in a training input, and takes it back unless the test gains by it. */
static bool try_planting(arc_draft *draft, int grid, int cell, uint8_t state, unsigned block) {
    const int16_t *around = draft->layout->around[cell];
    uint8_t before[ARC_BLOCK_CELLS] = {0};
    for (int bit = 0; bit < ARC_BLOCK_CELLS; bit++)
        if (around[bit] != ARC_OUTSIDE)
            before[bit] = draft->grids[grid].states[around[bit]];
    int unsolved = draft->unsolved;
    plant(draft, grid, cell, state, block);
    if (draft->unsolved < unsolved)
        return true;
    for (int bit = 0; bit < ARC_BLOCK_CELLS; bit++)
        if (around[bit] != ARC_OUTSIDE)
            set_cell(draft, grid, around[bit], before[bit]);
    return false;
}

/* Shows a test cell's entry in a training input, at a place that is nearly like it already. */
static bool show(arc_draft *draft, int test_cell) {
    uint8_t state = draft->grids[draft->test].states[test_cell];
    unsigned block = draft->grids[draft->test].blocks[test_cell];
    unsigned compared = CELL_SELF | (state > 1 ? 0 : draft->family->neighbours);
    int cells = draft->layout->cells, places = draft->test * cells;
    int first = arc_draw_below(&draft->draws, places), tried = 0;
    for (int distance = 0; distance <= ARC_BLOCK_CELLS; distance++)
        for (int i = 0; i < places; i++) {
            int place = (first + i) % places, grid = place / cells, cell = place % cells;
            if (__builtin_popcount((draft->grids[grid].blocks[cell] ^ block) & compared) !=
                distance)
                continue;
            if (try_planting(draft, grid, cell, state, block))
                return true;
            if (++tried == PLACES_TRIED)
                return false;
        }
    return false;
}

/* Flips the cell of a test cell's block that helps most. If none helps, it clears the one that
 * harms least, as sparser grids need fewer entries. */
static void avoid(arc_draft *draft, int test_cell, bool only_clear) {
    const uint8_t *states = draft->grids[draft->test].states;
    int unsolved = draft->unsolved, first = arc_draw_below(&draft->draws, ARC_BLOCK_CELLS);
    int best = ARC_OUTSIDE, least = 0;
    for (int i = 0; i < ARC_BLOCK_CELLS; i++) {
        int cell = draft->layout->around[test_cell][(first + i) % ARC_BLOCK_CELLS];
        if (cell == ARC_OUTSIDE || (only_clear && !states[cell]))
            continue;
        uint8_t state = states[cell];
        set_cell(draft, draft->test, cell, !state);
        if ((state || draft->unsolved < unsolved) &&
            (best == ARC_OUTSIDE || draft->unsolved < least)) {
            best = cell;
            least = draft->unsolved;
        }
        set_cell(draft, draft->test, cell, state);
    }
    if (best != ARC_OUTSIDE)
        set_cell(draft, draft->test, best, !states[best]);
}

void arc_draft_cover(arc_draft *draft) {
    int cells = draft->layout->cells;
    for (int repairs = 0; draft->unsolved && repairs < 2 * cells + SPARE_REPAIRS; repairs++) {
        int cell = arc_draw_below(&draft->draws, cells);
        while (draft->shown[entry_at(draft, draft->test, cell)])
            cell = (cell + 1) % cells;
        if (!show(draft, cell))
            avoid(draft, cell, repairs > cells / 2); /* or it could go round in circles */
    }
}
