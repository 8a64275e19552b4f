/* The hash-consed quadtree: each distinct square of cells is stored once, as a node of 20 bytes or
 * a leaf of 16x16 cells. They sit in arenas in the order in which they were made, so those that are
 * used together lie together, and are found through a hash index of 32-bit slots.
 *
 * Under a rule that is dear to step, the nodes go on down to small leaves of 4x4 cells, a byte
 * each. Only stepping sees those: all else reads and writes 16x16 cells as bit planes (leaves.c).
 */
#ifndef ENGINE_HASHLIFE_STORE_H
#define ENGINE_HASHLIFE_STORE_H

#include <cellwarp/common.h>

#include "base/cpu.h"
#include "base/pool.h"
#include "engine/hashlife/leaf.h"

enum {
    LEAF_LEVEL = 4, /* a square of level n has 2^n cells a side */
    SMALL_LEAF_LEVEL = 2,
    STORE_MAX_BATCH = 9 * 128,
    BUCKET_SLOTS = 4,
    VIEW_CHUNK = 128, /* the items that a view takes at a time */
};

/* A node, or with LEAF_FLAG a leaf. 0 is empty space of any size. */
typedef uint32_t node_id;

#define LEAF_FLAG UINT32_C(0x80000000)
/* The values from here to LEAF_FLAG are markers, and name no square. Those below FIRST_MARKER are
 * the results of nodes that are being worked on (tasks.h). */
#define FIRST_LINK UINT32_C(0x40000000)
#define FIRST_MARKER UINT32_C(0x7fff0000)
#define RESULT_UNKNOWN (LEAF_FLAG - 1)
#define RESULT_PENDING (LEAF_FLAG - 2)

static inline bool is_marker(node_id value) {
    return (int32_t)value >= (int32_t)FIRST_LINK;
}

/* For slots and results, which are plain words except while threads share the store. */
static inline uint32_t load_shared(const uint32_t *word) {
    return __atomic_load_n(word, __ATOMIC_ACQUIRE);
}

/* If the word is not as expected, it says what it is instead. */
static inline bool swap_shared(uint32_t *word, uint32_t *expected, uint32_t value) {
    return __atomic_compare_exchange_n(word, expected, value, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE);
}

typedef struct quad {
    node_id of[4]; /* north-west, north-east, south-west, south-east */
} quad;

/* The result of a node of level n is its centre, 2^(n - 2) generations on. That of a shorter step
 * is kept in a node of its own, whose children are the square and a marker for the step. So results
 * hold for ever, whatever steps are taken. */
typedef struct node {
    quad children;
    node_id result;
} node;

/* A slot has an item's number under the arena's `number_mask`, and bits of its hash above. The last
 * slots may be 0. A full bucket overflows into the next. A look-up picks its item by those bits,
 * without a branch, and probes only if that is the wrong one. */
typedef struct bucket {
    uint32_t slots[BUCKET_SLOTS];
} bucket;

/* Items of one size. Item 0 is empty space. Other items of zeros are gaps that views have left. */
typedef struct arena {
    void *items; /* and then the buckets */
    size_t item_bytes;
    uint32_t count, capacity;
    bucket *buckets;
    uint32_t bucket_count, number_mask;
    uint32_t
        unindexed; /* the last items, which the buckets still lack; if all, they hold rubbish */

    /* In a view, items go from `count` to `chunk_end`, and then into another chunk of the whole. */
    struct arena *whole;
    uint32_t chunk_end;
} arena;

typedef struct store {
    arena nodes, leaves;
    const struct store_searches *searches;
    int planes, leaf_level, leaf_words;
} store;

/* For one instruction set. */
typedef struct store_searches {
    void (*look_up)(store *store, int count, const quad *children, node_id *ids, node_id *results);
    void (*add_leaves)(store *store, int count, const uint64_t *words, node_id *ids);
} store_searches;

/* It holds nothing until it is resized. */
void store_init(store *store, int planes, int leaf_level, cpu_isa isa);
void store_free(store *store);

/* What an arena of this capacity takes. */
uint64_t arena_bytes(const arena *arena, uint64_t capacity);
uint64_t store_bytes(const store *store);

/* Both leave the items to be indexed anew. A failed resize changes nothing. */
bool arena_resize(arena *arena, uint32_t capacity);
void arena_forget_index(arena *arena);

/* Indexes up to `most` more items of either kind. Until all are, squares can only be read. */
void store_index(store *store, uint32_t most);
void store_index_together(store *store, pool *pool, uint32_t most);

/* Threads may find and make squares at once, each through a view of its own. Until all views are
 * closed, nothing else may use the store. A view does not know how much room others have taken
 * since its last chunk. */
store store_open_view(store *whole);
void store_close_view(store *view);

static inline bool store_is_view(const store *store) {
    return store->nodes.whole;
}

static inline bool store_is_indexed(const store *store) {
    return !(store->nodes.unindexed | store->leaves.unindexed);
}

static inline bool store_has_capacity(const store *store, uint32_t nodes, uint32_t leaves) {
    return store->nodes.count + nodes <= store->nodes.capacity &&
           store->leaves.count + leaves <= store->leaves.capacity;
}

static inline node *store_node(const store *store, node_id id) {
    return (node *)store->nodes.items + id;
}

static inline const uint64_t *store_leaf(const store *store, node_id id) {
    return (uint64_t *)store->leaves.items + (size_t)(id & ~LEAF_FLAG) * (size_t)store->leaf_words;
}

/* An item may straddle two cache lines. */
static inline void prefetch_item(const void *item, size_t bytes) {
    __builtin_prefetch(item);
    __builtin_prefetch((const char *)item + bytes - 1);
}

/* These find or make up to STORE_MAX_BATCH squares, for which there must be room. A batch waits for
 * memory once, not once for each. */
void store_join(store *store, int count, const quad *children, node_id *ids);

static inline void store_add_leaves(store *store, int count, const uint64_t *words, node_id *ids) {
    store->searches->add_leaves(store, count, words, ids);
}

/* Joins, and gives what the nodes hold as results too. */
static inline void store_look_up(store *store, int count, const quad *children, node_id *ids,
                                 node_id *results) {
    store->searches->look_up(store, count, children, ids, results);
}

/* Joins, and gives the nodes' results. Where one is unknown, it gives the node instead, and lists
 * the place in `waiting`. Returns the length of that list. */
int store_recall(store *store, int count, const quad *children, node_id *results,
                 uint16_t *waiting);

static inline node_id store_join_one(store *store, quad children) {
    node_id id;
    store_join(store, 1, &children, &id);
    return id;
}

/* The bit planes of a square of LEAF_LEVEL, in the store or in `scratch`. */
const uint64_t *store_get_planes(const store *store, node_id id, leaf_planes scratch);
/* Finds or makes such squares. Each may take store_leaves_in_planes leaves, and a third as many
 * nodes. */
void store_put_planes(store *store, int count, const uint64_t *planes, node_id *ids);

static inline uint32_t store_leaves_in_planes(const store *store) {
    return 1U << 2 * (LEAF_LEVEL - store->leaf_level);
}

#endif
