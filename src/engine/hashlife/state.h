/* What the parts of the HashLife engine share. */
#ifndef ENGINE_HASHLIFE_STATE_H
#define ENGINE_HASHLIFE_STATE_H

#include "engine/hashlife/hashlife.h"
#include "engine/hashlife/leaf.h"
#include "engine/hashlife/marks.h"
#include "engine/hashlife/store.h"
#include "engine/hashlife/team.h"

enum {
    TILE_LEVEL = 6,
    MIN_ROOT_LEVEL = TILE_LEVEL + 1,
    MAX_LEVEL = QUADTREE_MAX_LEVEL,
    /* The root's south-east child starts at (0, CENTRE_Y), so that a quadtree needs no shift. */
    CENTRE_Y = 1,
};

/* The collector's roots: ids that a collection keeps, and updates as their nodes move. */
typedef struct held {
    struct held *next;
    node_id *ids;
    size_t count, stride; /* from one id to the next */
} held;

typedef struct tree {
    node_id root;
    int level;
} tree;

typedef struct hashlife {
    universe base;
    store store;
    tree cells, kept;
    uint64_t kept_generation;
    held *held;
    uint64_t set_aside; /* of the cap, for scratch that will be wanted again */
    uint64_t collections;
    progress *progress; /* NULL between steps */

    struct summaries *summaries; /* of summaries.c; may be NULL */
    size_t summary_bytes;
    uint64_t counted_at, count_gap; /* in generations */
    uint64_t regular_counts;        /* since the store was last full */

    leaf_kernel step_leaves;
    tile_stepper stepper;
    struct workspace *workspace; /* of tasks.h; may be NULL */
    team_policy team;
    pool *pool; /* only within a step: other calls may come from the pool's own tasks */
    int cores;  /* 0 until asked */
    bool was_long_step;
} hashlife;

/* Holds are released in the reverse order. */
static inline void hashlife_hold(hashlife *hashlife, held *hold, node_id *ids, size_t count) {
    *hold = (held){hashlife->held, ids, count, 1};
    hashlife->held = hold;
}

static inline void hashlife_release(hashlife *hashlife, const held *hold) {
    hashlife->held = hold->next;
}

/* collector.c */

cw_status hashlife_set_aside(universe *universe, uint64_t bytes, cw_error *error);
/* Marks and numbers the squares of the cells, having set aside `each` bytes for each of them.
 * Call marks_free only if this succeeds. */
cw_status hashlife_mark_cells(hashlife *hashlife, size_t each, marks *marks, cw_error *error);
cw_status hashlife_ensure_capacity(hashlife *hashlife, uint32_t nodes, uint32_t leaves,
                                   cw_error *error);

/* Afterwards this many more squares fit. Only the cells and what is held are sure to be left, and
 * perhaps under new ids. */
static inline cw_status hashlife_reserve(hashlife *hashlife, uint32_t nodes, uint32_t leaves,
                                         cw_error *error) {
    return store_has_capacity(&hashlife->store, nodes, leaves) && store_is_indexed(&hashlife->store)
               ? CW_OK
               : hashlife_ensure_capacity(hashlife, nodes, leaves, error);
}

/* The same for nodes, and for squares that store_put_planes will make. */
static inline cw_status hashlife_reserve_planes(hashlife *hashlife, uint32_t nodes,
                                                uint32_t squares, cw_error *error) {
    const uint32_t each = store_leaves_in_planes(&hashlife->store);
    return hashlife_reserve(hashlife, nodes + each / 3 * squares, each * squares, error);
}

/* tree.c */

/* The same cells in a root of one more level. It needs room for five nodes. */
tree tree_widen(store *store, tree cells);
/* Whether all cells are in the central half. The level is TILE_LEVEL or more. */
bool tree_is_central(const store *store, tree cells);
/* The same cells in as small a root as will do. It needs room for a node a level. */
tree tree_narrow(store *store, tree cells);
/* Widens a held root until its result has all the cells of 2^exponent generations later. */
cw_status hashlife_add_margin(hashlife *hashlife, int exponent, tree *cells, cw_error *error);

/* step.c */

/* The part of the cap that is left for tasks. */
uint64_t hashlife_step_bytes(const hashlife *hashlife);
/* Takes 2^exponent generations. A rule that alternates takes only one from an odd generation. */
cw_status hashlife_step(hashlife *hashlife, int exponent, progress *progress, cw_error *error);

/* workers.c */

uint64_t hashlife_workspace_bytes(const hashlife *hashlife);
/* Between steps. */
void hashlife_free_workspace(hashlife *hashlife);

static inline uint64_t hashlife_held_bytes(const hashlife *hashlife) {
    return store_bytes(&hashlife->store) + hashlife->summary_bytes +
           hashlife_workspace_bytes(hashlife);
}

/* summaries.c */

/* The stats of cells that are not empty. False if a memo would not pay, or does not fit. */
bool hashlife_recall_stats(hashlife *hashlife, big_stats *stats);
void hashlife_forget_summaries(hashlife *hashlife);

/* tiles.c, stats.c and capture.c */

cw_status hashlife_put_tile(universe *universe, const cell_tile *tile, cw_error *error);
cw_status hashlife_get_tile(universe *universe, cell_tile *tile, cw_error *error);
cw_status hashlife_send_tiles(universe *universe, const tile_sink *sink, cw_error *error);
cw_status hashlife_take_stats(universe *universe, big_stats *stats, cw_error *error);
cw_status hashlife_capture(universe *universe, const window *window, void *capture,
                           cw_error *error);

/* quadtrees.c: neither expands the tree to cells. */
cw_status hashlife_import(universe *universe, const pattern *pattern, cw_error *error);
void hashlife_export(pattern *pattern);

#endif
