#include "engine/hashlife/marks.h"

#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "base/error.h"

cw_status marks_init(marks *marks, const store *store, cw_error *error) {
    const size_t words = ((size_t)store->nodes.count + store->leaves.count) / 64 + 1;
    *marks = (struct marks){.store = store, .words = words, .first_leaf = store->nodes.count};
    marks->bits = malloc(words * (sizeof *marks->bits + sizeof *marks->before));
    if (!marks->bits)
        return FAIL_MEMORY(error);
    marks->before = (uint32_t *)(marks->bits + words);
    marks_clear(marks);
    return CW_OK;
}

void marks_free(marks *marks) {
    free(marks->bits);
}

void marks_clear(marks *marks) {
    memset(marks->bits, 0, marks->words * sizeof *marks->bits);
    bits_put(marks->bits, 0, true);
    bits_put(marks->bits, (int64_t)marks->first_leaf, true);
}

/* True if the square was not yet a member. */
static bool put(const marks *marks, node_id id) {
    const size_t place = marks_place(marks, id);
    uint64_t *word = &marks->bits[place / 64];
    const uint64_t bit = UINT64_C(1) << place % 64;
    if (__atomic_load_n(word, __ATOMIC_RELAXED) & bit)
        return false;
    if (marks->is_shared)
        return !(__atomic_fetch_or(word, bit, __ATOMIC_RELAXED) & bit);
    *word |= bit;
    return true;
}

void marks_add(marks *marks, node_id id, bool with_results) {
    enum {
        MOST_UNREAD = 32
    };
    /* New nodes wait in a ring while memory fetches them. */
    node_id unread[MOST_UNREAD];
    if (is_marker(id) || !put(marks, id) || id & LEAF_FLAG)
        return;
    unread[0] = id;
    for (uint32_t first = 0, end = 1; first != end;) {
        const node *added = store_node(marks->store, unread[first++ % MOST_UNREAD]);
        for (int i = 0; i < 4 + with_results; i++) {
            id = i < 4 ? added->children.of[i] : added->result;
            if (is_marker(id)) {
                continue;
            } else if (end - first == MOST_UNREAD) {
                marks_add(marks, id, with_results);
            } else if (put(marks, id) && !(id & LEAF_FLAG)) {
                prefetch_item(store_node(marks->store, id), sizeof(node));
                unread[end++ % MOST_UNREAD] = id;
            }
        }
    }
}

void marks_number(marks *marks) {
    uint32_t members = 0;
    for (size_t i = 0; i < marks->words; i++) {
        marks->before[i] = members;
        members += (uint32_t)__builtin_popcountll(marks->bits[i]);
    }
    marks->nodes = marks_rank(marks, LEAF_FLAG);
    marks->leaves = members - marks->nodes;
}
