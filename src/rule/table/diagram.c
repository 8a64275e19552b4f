#include "rule/table/diagram.h"

#include <stdlib.h>
#include <string.h>

#ifndef __clang_analyzer__ /* which raises false alarms inside xxHash */
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

#include "base/error.h"
#include "base/numbers.h"

enum {
    FIRST_NODE = NO_MATCH + 1,
    WORK_OF_A_NODE = 48, /* besides its entries: it misses the cache in two tables */
    WORDS_BEFORE_COLLECTING = 1 << 20,
};

const uint8_t diagram_places[LEVELS] = {4, 0, 1, 2, 5, 8, 7, 6, 3};

static const char NO_MEMORY[] = "out of memory";

static uint32_t node_words(const diagram *d) {
    return (uint32_t)d->states + 1;
}

static cell_level level_of(const diagram *d, uint32_t id) {
    return id < FIRST_NODE ? LEVELS : d->words[id];
}

static uint32_t child_of(const diagram *d, uint32_t id, cell_level level, int state) {
    return level_of(d, id) == level ? d->words[id + 1 + (uint32_t)state] : id;
}

/* Numbers the leaves and then the nodes, without gaps. */
static uint32_t index_of(const diagram *d, uint32_t id) {
    return id < FIRST_NODE ? id : FIRST_NODE + (id - FIRST_NODE) / node_words(d);
}

static bool fail(diagram *d, const char *failure) {
    d->failure = d->failure ?: failure;
    return false;
}

bool diagram_spend(diagram *d, uint64_t work) {
    d->work += work;
    return d->work > DIAGRAM_MAX_WORK ? fail(d, "it takes more than 2^29 steps to compile")
                                      : !d->failure;
}

static uint32_t *slot_for(const diagram *d, cell_level level, const uint32_t *children) {
    const size_t bytes = (size_t)d->states * sizeof *children;
    for (uint32_t at = (uint32_t)XXH3_64bits(children, bytes) + level;; at++) {
        uint32_t *slot = &d->slots[at & (d->slot_count - 1)];
        if (!*slot ||
            (d->words[*slot] == level && memcmp(&d->words[*slot + 1], children, bytes) == 0))
            return slot;
    }
}

static bool make_tables(diagram *d, uint32_t slot_count) {
    free(d->slots);
    free(d->memos);
    d->slot_count = slot_count;
    d->slots = calloc(slot_count, sizeof *d->slots);
    d->memos = calloc(slot_count, sizeof *d->memos);
    if (!d->slots || !d->memos)
        return fail(d, NO_MEMORY);
    for (uint32_t id = FIRST_NODE; id < d->used; id += node_words(d))
        *slot_for(d, d->words[id], &d->words[id + 1]) = id;
    return true;
}

static bool make_room(diagram *d) {
    d->used = MAX(d->used, FIRST_NODE);
    if (d->used + node_words(d) > d->capacity) {
        if (d->capacity == DIAGRAM_MAX_WORDS)
            return fail(d, "it takes more than 2^26 entries to compile");
        const uint32_t capacity = d->capacity ? 2 * d->capacity : 4096;
        uint32_t *grown = realloc(d->words, capacity * sizeof *grown);
        if (!grown)
            return fail(d, NO_MEMORY);
        d->words = grown;
        d->capacity = capacity;
    }
    return 2 * d->node_count < d->slot_count || make_tables(d, MAX(2 * d->slot_count, 1024));
}

uint32_t diagram_node(diagram *d, cell_level level, const uint32_t *children) {
    const size_t bytes = (size_t)d->states * sizeof *children;
    if (!diagram_spend(d, (uint64_t)d->states + WORK_OF_A_NODE))
        return NO_MATCH;
    if (memcmp(children, children + 1, bytes - sizeof *children) == 0)
        return children[0]; // NOLINT(clang-analyzer-core.uninitialized.UndefReturn): states >= 2
    if (!make_room(d))
        return NO_MATCH;
    uint32_t *slot = slot_for(d, level, children);
    if (!*slot) {
        *slot = d->used;
        d->words[d->used] = level;
        memcpy(&d->words[d->used + 1], children, bytes);
        d->used += node_words(d);
        d->node_count++;
    }
    return *slot;
}

static diagram_memo *memo_for(const diagram *d, uint32_t first, uint32_t second) {
    const uint64_t hash = ((uint64_t)first << 32 | second) * 0x9e3779b97f4a7c15;
    return &d->memos[hash >> (64 - __builtin_ctz(d->slot_count))];
}

uint32_t diagram_first_match(diagram *d, uint32_t first, uint32_t second) {
    if (first == NO_MATCH)
        return second;
    if (first < NO_MATCH || second == NO_MATCH || first == second || d->failure)
        return first;
    const diagram_memo *known = memo_for(d, first, second);
    if (known->first == first && known->second == second)
        return known->result;

    const cell_level level = MIN(level_of(d, first), level_of(d, second));
    uint32_t children[RULE_MAX_STATES], last_a = NO_MATCH, last_b = NO_MATCH, child = NO_MATCH;
    for (int state = 0; state < d->states; state++) {
        const uint32_t a = child_of(d, first, level, state), b = child_of(d, second, level, state);
        if (a != last_a || b != last_b)
            child = diagram_first_match(d, last_a = a, last_b = b);
        children[state] = child;
    }
    const uint32_t result = diagram_node(d, level, children);
    if (!d->failure)
        *memo_for(d, first, second) = (diagram_memo){first, second, result};
    return result;
}

/* Moves the question down past the earlier levels. The node that is out of order is only a key. */
uint32_t diagram_select(diagram *d, cell_level level, const uint32_t *children) {
    const uint32_t key = diagram_node(d, level, children);
    if (key == children[0] || d->failure)
        return key;
    cell_level earliest = level;
    for (int state = 0; state < d->states; state++)
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): states does not change
        earliest = MIN(earliest, level_of(d, children[state]));
    if (earliest == level)
        return key;
    const diagram_memo *known = memo_for(d, key, key);
    if (known->first == key && known->second == key)
        return known->result;

    uint32_t outer[RULE_MAX_STATES], inner[RULE_MAX_STATES];
    for (int value = 0; value < d->states; value++) {
        for (int state = 0; state < d->states; state++)
            inner[state] = child_of(d, children[state], earliest, value);
        outer[value] = diagram_select(d, level, inner);
    }
    const uint32_t result = diagram_node(d, earliest, outer);
    if (!d->failure)
        *memo_for(d, key, key) = (diagram_memo){key, key, result};
    return result;
}

/* Sets `marks` to 1 by index for what the roots reach. Children come before their parents. */
static void mark(const diagram *d, const uint32_t *roots, size_t count, uint32_t *marks) {
    for (size_t i = 0; i < count; i++)
        marks[index_of(d, roots[i])] = 1;
    for (uint32_t node = d->node_count; node--;) {
        const uint32_t *children = &d->words[FIRST_NODE + node * node_words(d) + 1];
        for (int state = 0; marks[FIRST_NODE + node] && state < d->states; state++)
            marks[index_of(d, children[state])] = 1;
    }
}

void diagram_collect(diagram *d, uint32_t *roots, size_t count) {
    if (d->used < d->kept + MIN(d->kept + WORDS_BEFORE_COLLECTING, DIAGRAM_MAX_WORDS / 8) ||
        !diagram_spend(d, d->used))
        return;
    const uint32_t size = node_words(d), old_count = d->node_count;
    uint32_t *moved = calloc(FIRST_NODE + old_count, sizeof *moved);
    if (!moved) {
        fail(d, NO_MEMORY);
        return;
    }
    mark(d, roots, count, moved);
    for (uint32_t leaf = 0; leaf < FIRST_NODE; leaf++)
        moved[leaf] = leaf;
    d->used = FIRST_NODE;
    d->node_count = 0;
    for (uint32_t node = 0; node < old_count; node++) {
        if (!moved[FIRST_NODE + node])
            continue;
        const uint32_t *from = &d->words[FIRST_NODE + node * size];
        d->words[d->used] = from[0];
        for (uint32_t i = 1; i < size; i++)
            d->words[d->used + i] = moved[index_of(d, from[i])];
        moved[FIRST_NODE + node] = d->used;
        d->used += size;
        d->node_count++;
    }
    for (size_t i = 0; i < count; i++)
        roots[i] = moved[index_of(d, roots[i])];
    free(moved);
    d->kept = d->used;
    make_tables(d, d->slot_count);
}

typedef struct tree_writer {
    const diagram *diagram;
    rule_tree *tree;
    cell_level levels[LEVELS];
    uint32_t (*written)[LEVELS]; /* by index and depth: 1 more than the tree's node, or 0 */
} tree_writer;

static cw_status write_node(tree_writer *w, uint32_t id, int depth, uint32_t *node,
                            cw_error *error) {
    rule_tree *tree = w->tree;
    if (depth == tree->depth) {
        *node = id;
        return CW_OK;
    }
    uint32_t *written = &w->written[index_of(w->diagram, id)][depth];
    if (!*written) {
        const uint32_t states = (uint32_t)tree->states;
        uint32_t entries[RULE_MAX_STATES], last = NO_MATCH, entry = 0;
        for (int state = 0; state < tree->states; state++) {
            const uint32_t child = child_of(w->diagram, id, w->levels[depth], state);
            if (child != last)
                TRY(write_node(w, last = child, depth + 1, &entry, error));
            entries[state] = entry;
        }
        if (tree->entry_count + states > TREE_MAX_ENTRIES)
            return FAIL(error, CW_ERROR_MEMORY, "its decision tree has more than 2^26 entries");
        memcpy(&tree->entries[tree->entry_count], entries, states * sizeof *entries);
        *written = tree->entry_count + 1;
        tree->entry_count += states;
    }
    *node = *written - 1;
    return CW_OK;
}

static cw_status choose_cells(tree_writer *w, uint32_t root, cw_error *error) {
    const uint8_t *places = diagram_places;
    const diagram *d = w->diagram;
    uint32_t *marks = calloc(FIRST_NODE + d->node_count, sizeof *marks);
    if (!marks)
        return FAIL_MEMORY(error);
    mark(d, &root, 1, marks);
    *w->tree = (rule_tree){.states = d->states};
    unsigned asked = 0;
    for (uint32_t node = 0; node < d->node_count; node++)
        asked |= marks[FIRST_NODE + node] << d->words[FIRST_NODE + node * node_words(d)];
    free(marks);
    for (cell_level level = 0; level < LEVELS; level++)
        if (asked >> level & 1 || (d->places ?: places)[level] == places[LEVEL_C]) {
            w->tree->cells[w->tree->depth] = (d->places ?: places)[level];
            w->levels[w->tree->depth++] = level;
        }
    return CW_OK;
}

cw_status diagram_to_tree(diagram *d, uint32_t root, rule_tree **tree, cw_error *error) {
    uint32_t unchanged[RULE_MAX_STATES];
    for (uint32_t state = 0; state < RULE_MAX_STATES; state++)
        unchanged[state] = state;
    if (!d->places) /* only a @TREE has them, and it always matches */
        root = diagram_first_match(d, root, diagram_node(d, LEVEL_C, unchanged));
    *tree = NULL;
    if (d->failure)
        return FAIL(error, CW_ERROR_MEMORY, "%s", d->failure);

    const size_t ids = FIRST_NODE + d->node_count;
    const size_t most_entries = MIN(ids * LEVELS * (size_t)d->states, TREE_MAX_ENTRIES);
    tree_writer w = {d, malloc(sizeof **tree + most_entries * sizeof(uint32_t)),
                     .written = calloc(ids, sizeof *w.written)};
    const cw_status status =
        w.tree && w.written
            ? choose_cells(&w, root, error) ?: write_node(&w, root, 0, &w.tree->root, error)
            : FAIL_MEMORY(error);
    free(w.written);
    if (status == CW_OK)
        *tree = w.tree;
    else
        free(w.tree);
    return status;
}

void diagram_free(diagram *d) {
    free(d->words);
    free(d->slots);
    free(d->memos);
}
