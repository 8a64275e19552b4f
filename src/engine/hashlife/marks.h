/* A set of the store's squares, which numbers its members without gaps. */
#ifndef ENGINE_HASHLIFE_MARKS_H
#define ENGINE_HASHLIFE_MARKS_H

#include "engine/hashlife/store.h"

/* One row of bits covers the nodes, and then the leaves. Empty space is always a member. */
typedef struct marks {
    const store *store;
    uint64_t *bits;
    uint32_t *before; /* members before each word of bits */
    size_t words, first_leaf;
    uint32_t nodes, leaves; /* members of either kind, once they are numbered */
    bool is_shared;         /* several threads may add at once */
} marks;

/* Call marks_free only if this succeeds. */
cw_status marks_init(marks *marks, const store *store, cw_error *error);
void marks_free(marks *marks);
void marks_clear(marks *marks);

/* Adds a square and all in it; if asked, also their results, and all in those. It skips markers. */
void marks_add(marks *marks, node_id id, bool with_results);

/* Call it after the last marks_add, and before marks_rank. */
void marks_number(marks *marks);

static inline size_t marks_place(const marks *marks, node_id id) {
    return id & LEAF_FLAG ? marks->first_leaf + (id & ~LEAF_FLAG) : id;
}

static inline bool marks_has(const marks *marks, node_id id) {
    size_t place = marks_place(marks, id);
    return marks->bits[place / 64] >> place % 64 & 1;
}

/* How many members come before this one. */
static inline uint32_t marks_rank(const marks *marks, node_id id) {
    size_t place = marks_place(marks, id);
    uint64_t lower = marks->bits[place / 64] & ((UINT64_C(1) << place % 64) - 1);
    return marks->before[place / 64] + (uint32_t)__builtin_popcountll(lower);
}

#endif
