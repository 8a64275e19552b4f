#include "engine/batch/flat.h"

#include "base/numbers.h"

/* An array may be this large for any tree, or have so many entries for each of the tree's. */
static const size_t SMALL_SIZE = 1 << 15, MOST_GROWTH = 8;

size_t flat_size(const rule_tree *tree) {
    const size_t most = MAX(SMALL_SIZE, MOST_GROWTH * tree->entry_count);
    size_t size = 1;
    for (int level = 0; level < tree->depth && size <= most; level++)
        size *= (size_t)tree->states;
    return size <= most ? size : 0;
}

/* Returns the end of what it wrote. */
static uint8_t *flatten_node(const rule_tree *tree, uint32_t node, int levels, uint8_t *to) {
    if (levels == 0)
        *to++ = (uint8_t)node;
    for (int state = 0; levels > 0 && state < tree->states; state++) {
        const uint32_t entry = tree->entries[node + (uint32_t)state];
        if (levels == 1)
            *to++ = (uint8_t)entry;
        else
            to = flatten_node(tree, entry, levels - 1, to);
    }
    return to;
}

void flatten_tree(const rule_tree *tree, uint8_t *entries) {
    flatten_node(tree, tree->root, tree->depth, entries);
}

int batch_range(const batch_setup *setup) {
    int range = 1;
    for (size_t i = 0; i < setup->rule_count; i++)
        range = MAX(range, setup->rules[i]->range);
    return range;
}

int elementary_number(const rule *rule) {
    const line_rule *line = line_rule_of(rule);
    if (!line || line->states != 2 || line->range != 1)
        return -1;
    int number = 0;
    for (int i = 0; i < 8; i++)
        number |= line->entries[i] << i;
    return number;
}

bool batch_is_elementary(const batch_setup *setup) {
    for (size_t i = 0; i < setup->rule_count; i++)
        if (elementary_number(setup->rules[i]) < 0)
            return false;
    return true;
}
