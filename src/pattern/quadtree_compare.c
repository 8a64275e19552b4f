#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "pattern/quadtree_runs.h"

typedef struct comparison {
    const quadtree *first, *second;
    uint32_t *equals; /* for each node of the first, one of the second, or 0 */
} comparison;

static bool are_equal(const comparison *comparison, uint32_t a, uint32_t b) {
    const quadtree *first = comparison->first, *second = comparison->second;
    if (!a || !b || comparison->equals[a] == b)
        return !a == !b;
    if (first->nodes[a].level == QUADTREE_LEAF_LEVEL)
        return memcmp(quadtree_leaf_words(first, a), quadtree_leaf_words(second, b),
                      (size_t)first->planes * sizeof(uint64_t)) == 0;
    for (int q = 0; q < 4; q++)
        if (!are_equal(comparison, first->nodes[a].children[q], second->nodes[b].children[q]))
            return false;
    comparison->equals[a] = b;
    return true;
}

/* The square of this level that touches the centre. False if the quarter has cells elsewhere. */
static bool find_central(const quadtree *tree, int quarter, uint32_t level, uint32_t *node) {
    *node = tree->nodes[tree->count - 1].children[quarter];
    while (*node && tree->nodes[*node].level > level) {
        const uint32_t *children = tree->nodes[*node].children;
        for (int q = 0; q < 4; q++)
            if (q != 3 - quarter && children[q])
                return false;
        *node = children[3 - quarter];
    }
    return true;
}

cw_status quadtree_compare(const quadtree *first, const quadtree *second, bool *same,
                           cw_error *error) {
    comparison comparison = {first, second, calloc(first->count, sizeof(uint32_t))};
    if (!comparison.equals)
        return FAIL_MEMORY(error);
    uint32_t level =
        MIN(first->nodes[first->count - 1].level, second->nodes[second->count - 1].level) - 1;
    *same = true;
    for (int quarter = 0; quarter < 4 && *same; quarter++) {
        uint32_t a, b;
        *same = find_central(first, quarter, level, &a) &&
                find_central(second, quarter, level, &b) && are_equal(&comparison, a, b);
    }
    free(comparison.equals);
    return CW_OK;
}
