/* Stats that are asked for at regular intervals. Each square's population, hash and margins are
 * memoised like its result, so they cost only as much as the squares that the step has made. */
#include "base/memory.h"
#include "base/numbers.h"
#include "cells/hash.h"
#include "engine/hashlife/state.h"

enum {
    MAX_SUMMARISED_LEVEL = 31, /* so that populations and margins fit */
};

typedef struct square_summary {
    uint64_t population;        /* 0 while it is not known */
    uint64_t hash;              /* with the square's corner at the origin */
    uint32_t first[2], last[2]; /* the columns and rows that have cells */
} square_summary;

typedef struct summaries {
    hash_table bytes;
    uint64_t shifts[MAX_SUMMARISED_LEVEL][2];     /* move a hash 2^level cells across or down */
    uint64_t to_corner[MAX_SUMMARISED_LEVEL + 1]; /* for a root of each level; 0 until needed */
    square_summary of_node[];
} summaries;

void hashlife_forget_summaries(hashlife *hashlife) {
    if (hashlife->summaries)
        memory_unmap(hashlife->summaries, hashlife->summary_bytes);
    hashlife->summaries = NULL;
    hashlife->summary_bytes = 0;
}

/* Leaves come after the nodes. All are forgotten when the store grows or is collected. */
static void make_summaries(hashlife *hashlife) {
    const store *store = &hashlife->store;
    const uint64_t bytes =
        sizeof(summaries) +
        sizeof(square_summary) * ((uint64_t)store->nodes.capacity + store->leaves.capacity);
    if (hashlife_held_bytes(hashlife) + bytes + hashlife->set_aside >
        hashlife->base.setup.max_memory)
        return;
    summaries *made = hashlife->summaries = memory_map((size_t)bytes);
    if (!made)
        return;
    hashlife->summary_bytes = (size_t)bytes;
    hash_table_init(&made->bytes);
    uint64_t x = HASH_BASE_X, y = HASH_BASE_Y;
    for (int level = 0; level < MAX_SUMMARISED_LEVEL; level++) {
        made->shifts[level][0] = x;
        made->shifts[level][1] = y;
        x = hash_multiply(x, x);
        y = hash_multiply(y, y);
    }
}

static square_summary summarise_leaf(const hashlife *hashlife, node_id id) {
    leaf_planes scratch;
    const uint64_t *words = store_get_planes(&hashlife->store, id, scratch);
    square_summary sum = {0};
    unsigned taken[2] = {0};
    for (int y = LEAF_CELLS - 1; y >= 0; y--) {
        uint64_t cells = 0, hash = 0;
        for (int plane = hashlife->base.planes - 1; plane >= 0; plane--) {
            const uint64_t row = leaf_row(words + plane * LEAF_WORDS, y);
            const hash_table *bytes = &hashlife->summaries->bytes;
            hash =
                hash_reduce(2 * hash + bytes->of_byte[0][row & 0xff] + bytes->of_byte[1][row >> 8]);
            cells |= row;
        }
        sum.hash = hash_add(hash_multiply(sum.hash, HASH_BASE_Y), hash);
        sum.population += (uint64_t)__builtin_popcountll(cells);
        taken[0] |= (unsigned)cells;
        taken[1] |= (unsigned)(cells != 0) << y;
    }
    for (int axis = 0; axis < 2; axis++) {
        sum.first[axis] = (uint32_t)__builtin_ctz(taken[axis]);
        sum.last[axis] = (uint32_t)(31 - __builtin_clz(taken[axis]));
    }
    return sum;
}

/* The square is not empty. */
static const square_summary *summarise(const hashlife *hashlife, node_id id, int level) {
    summaries *all = hashlife->summaries;
    square_summary *known =
        &all->of_node[id & LEAF_FLAG ? hashlife->store.nodes.capacity + (id & ~LEAF_FLAG) : id];
    if (known->population)
        return known;
    if (level == LEAF_LEVEL) {
        *known = summarise_leaf(hashlife, id);
        return known;
    }
    square_summary sum = {.first = {UINT32_MAX, UINT32_MAX}};
    for (unsigned i = 0; i < 4; i++) {
        const node_id child = store_node(&hashlife->store, id)->children.of[i];
        if (!child)
            continue;
        const square_summary *part = summarise(hashlife, child, level - 1);
        uint64_t hash = part->hash;
        for (int axis = 0; axis < 2; axis++) {
            const uint32_t offset = (i >> axis & 1) << (level - 1);
            hash = offset ? hash_multiply(hash, all->shifts[level - 1][axis]) : hash;
            sum.first[axis] = MIN(sum.first[axis], offset + part->first[axis]);
            sum.last[axis] = MAX(sum.last[axis], offset + part->last[axis]);
        }
        sum.hash = hash_add(sum.hash, hash);
        sum.population += part->population;
    }
    *known = sum;
    return known;
}

bool hashlife_recall_stats(hashlife *hashlife, big_stats *stats) {
    const uint64_t gap = hashlife->base.generation - hashlife->counted_at;
    const bool is_regular = gap && gap == hashlife->count_gap;
    hashlife->regular_counts += is_regular;
    if (gap) {
        hashlife->count_gap = gap;
        hashlife->counted_at += gap;
    }
    const tree cells = hashlife->cells;
    if (cells.level > MAX_SUMMARISED_LEVEL)
        return false;
    if (is_regular && !hashlife->summaries)
        make_summaries(hashlife);
    if (!hashlife->summaries)
        return false;
    const square_summary *whole = summarise(hashlife, cells.root, cells.level);
    const int64_t left = -(INT64_C(1) << (cells.level - 1)), top = left + CENTRE_Y;
    uint64_t *to_corner = &hashlife->summaries->to_corner[cells.level];
    *to_corner = *to_corner ?: hash_at(left, top, 0);
    stats->hash = hash_multiply(whole->hash, *to_corner);
    mp_set_u64(&stats->population, whole->population);
    mp_set_i64(&stats->x, left + whole->first[0]);
    mp_set_i64(&stats->y, top + whole->first[1]);
    mp_set_u64(&stats->width, whole->last[0] - whole->first[0] + 1);
    mp_set_u64(&stats->height, whole->last[1] - whole->first[1] + 1);
    return true;
}
