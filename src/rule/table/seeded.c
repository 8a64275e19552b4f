#include "rule/table/seeded.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/philox.cuh"
#include "rule/table/diagram.h"
#include "rule/table/table.h"

void seeded_entries(uint32_t seed, int states, uint8_t *entries, size_t count) {
    for (size_t first = 0; first < count; first += 4) {
        const philox_block drawn = philox((philox_block){{(unsigned)(first / 4), seed}}, 0);
        for (size_t i = 0; i < 4 && first + i < count; i++)
            entries[first + i] = (uint8_t)((uint64_t)drawn.word[i] * (uint64_t)states >> 32);
    }
}

void seeded_name(uint32_t seed, const cw_rule_table *shape, bool has_b0,
                 char name[RULE_NAME_SIZE]) {
    snprintf(name, RULE_NAME_SIZE, "Random%u,K%d,N%c%s", seed, shape->states,
             " MHN"[shape->neighbourhood], has_b0 ? ",B0" : "");
}

static uint32_t add_node(diagram *diagram, const size_t strides[9], cell_level level,
                         const uint8_t *entries) {
    while (level < LEVELS && !strides[diagram_places[level]])
        level++;
    if (level == LEVELS)
        return *entries;
    uint32_t children[RULE_MAX_STATES];
    for (size_t state = 0; state < (size_t)diagram->states; state++)
        children[state] =
            add_node(diagram, strides, level + 1, entries + state * strides[diagram_places[level]]);
    return diagram_node(diagram, level, children);
}

static cw_status make_tree(uint32_t seed, const cw_rule_table *shape, bool has_b0, rule_tree **tree,
                           cw_error *error) {
    uint8_t *entries = calloc(shape->count, 1);
    if (!entries)
        return FAIL_MEMORY(error);
    seeded_entries(seed, shape->states, entries, shape->count);
    entries[0] = has_b0 ? entries[0] ?: 1 : 0;
    size_t strides[9];
    array_strides(shape->neighbourhood, shape->states, strides);
    diagram diagram = {.states = shape->states};
    const cw_status status =
        diagram_to_tree(&diagram, add_node(&diagram, strides, LEVEL_C, entries), tree, error);
    diagram_free(&diagram);
    free(entries);
    return status;
}

reading seeded_read(const spelling *text, rule_draft *draft, cw_error *error) {
    const char *at = text->lower;
    int64_t seed;
    if (!notation_skip(&at, "random") || !notation_read_number(&at, UINT32_MAX, &seed) ||
        *at != ',')
        return READING_OTHER;
    cw_rule_table shape = {sizeof shape, .range = 1};
    if (notation_skip(&at, ",k") && notation_read_states(&at, &shape.states))
        shape.neighbourhood = notation_skip(&at, ",nm")   ? CW_NEIGHBOURHOOD_MOORE
                              : notation_skip(&at, ",nh") ? CW_NEIGHBOURHOOD_HEXAGONAL
                              : notation_skip(&at, ",nn") ? CW_NEIGHBOURHOOD_VON_NEUMANN
                                                          : CW_NEIGHBOURHOOD_AUTO;
    const bool has_b0 = notation_skip(&at, ",b0");
    if (*at || !shape.neighbourhood || seed > UINT32_MAX)
        return REFUSE(error, READING_WRONG,
                      "write a random table as Random123,K3,NN: a seed below 2^32, K states, and "
                      "NN, NH or NM; ,B0 may follow");
    if (cw_rule_table_count(&shape, error) != CW_OK)
        return READING_WRONG;
    rule_tree *tree;
    if (make_tree((uint32_t)seed, &shape, has_b0, &tree, error) != CW_OK)
        return READING_TOO_LARGE;
    tree = realloc(tree, sizeof *tree + tree->entry_count * sizeof *tree->entries) ?: tree;
    table_take_tree(tree, draft);
    seeded_name((uint32_t)seed, &shape, has_b0, draft->name);
    static const neighbourhood own[] = {
        [CW_NEIGHBOURHOOD_MOORE] = NEIGHBOURS_MOORE, NEIGHBOURS_HEXAGONAL, NEIGHBOURS_VON_NEUMANN};
    draft->rule.neighbourhood = own[shape.neighbourhood];
    return READING_DONE;
}
