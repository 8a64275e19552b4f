/* What the parts of StreamLife share. */
#ifndef ENGINE_STREAMLIFE_STATE_H
#define ENGINE_STREAMLIFE_STATE_H

#include "engine/hashlife/state.h"
#include "engine/streamlife/window.h"

/* Memos are nodes of HashLife's store, so they share its cap and its collector. A memo's children
 * are two squares and one of these, and its result is the answer. */
enum {
    MEMO_UNION = FIRST_MARKER,
    MEMO_TRAFFIC,
    MEMO_STEP,
    MEMO_SHORT_STEP, /* plus its exponent */
};

/* Empty space needs none: node 0 is its own result. */
static inline quad memo_key(node_id first, node_id second, node_id kind) {
    return (quad){{first, second, first | second ? kind : 0}};
}

/* Pairs of squares that were worked out, and those in which long streams passed each other. */
typedef struct pair_counts {
    double all, passing;
} pair_counts;

enum {
    LAYERS = 2,
    MOST_MEMOS = 64, /* in a batch */
};

typedef struct stream_step {
    hashlife *hashlife;
    store *store;
    int exponent, most_memos, until_report;
    pair_counts pairs;
    quad *keys; /* for the next look-ups; 5 for each layer of each memo */
    cw_error *error;
} stream_step;

/* Memos of one level are worked out together, so that their look-ups overlap in memory. The first
 * `count` still lack a result. All these ids are held. */
typedef struct memo_batch {
    int level, count;
    node_id *memos, *results;
    node_id *parts, *answers; /* 9 for each layer of each memo; 9 for each memo */
} memo_batch;

/* Finds the batch's results, which start as 0. */
typedef cw_status (*memo_work)(stream_step *step, memo_batch *batch);

static inline node_id memo_square(const stream_step *step, const memo_batch *batch, int i,
                                  int layer) {
    return store_node(step->store, batch->memos[i])->children.of[layer];
}

/* Room for so many more squares. */
static inline cw_status step_reserve(stream_step *step, int nodes, int leaves) {
    return hashlife_reserve(step->hashlife, (uint32_t)nodes, (uint32_t)leaves, step->error);
}

/* memo.c */

/* Looks the step's keys up, and works out those that are new. There must be room for a node each,
 * and `answers` must be held. */
cw_status memo_recall(stream_step *step, int level, memo_work work, int count, node_id *answers);
/* Gives one memo its result early. The last that lacks one takes its place. */
void memo_settle(memo_batch *batch, int i, node_id result);

/* squares.c */

/* Fills the batch's parts with the nine overlapping squares of each memo's first `layers`, row by
 * row. It needs room for five nodes each. */
void square_ninths(stream_step *step, memo_batch *batch, int layers);
enum {
    CUT_NODES = 21,
    CUT_LEAVES = 64
};
/* The square of this level that starts at (x, y) within four others, in sixteenths of its side.
 * Both are even. It needs room for CUT_NODES and CUT_LEAVES. */
node_id square_cut(store *store, quad four, int level, int x, int y);
cw_status square_unite(stream_step *step, memo_batch *batch);
/* Adds the cells of a square of WINDOW_LEVEL. */
void square_read(const store *store, node_id id, window_rows rows);
/* The words of the leaf that starts at (x, y). */
void square_leaf(const window_rows rows, int x, int y, uint64_t words[LEAF_WORDS]);

/* traffic.c */

/* Finds a square's traffic, which is 0 unless all its cells are ships of one heading. */
cw_status traffic_find(stream_step *step, memo_batch *batch);
/* A bit for each heading that fits. */
unsigned traffic_headings(const store *store, node_id traffic);
/* Whether the ships of two squares stay apart. Both must move along this axis. */
bool traffic_is_apart(const store *store, node_id first, node_id second, int axis);

/* step.c */

/* As hashlife_step, for WINDOW_GENERATIONS or more. It counts pairs even if it fails. */
cw_status streamlife_step(hashlife *hashlife, int exponent, pair_counts *pairs, progress *progress,
                          cw_error *error);

#endif
