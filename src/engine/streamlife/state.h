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

typedef struct stream_step {
    hashlife *hashlife;
    store *store;
    int exponent, until_report;
    pair_counts pairs;
    cw_error *error;
} stream_step;

/* Squares on the way to a memo's answer. All are held. */
typedef struct scratch {
    node_id given[2], parts[2 * 9], answers[9];
} scratch;

/* Leaves the answer for the given squares in the first of `answers`. */
typedef cw_status (*memo_work)(stream_step *step, int level, scratch *scratch);

/* memo.c */

/* Looks up to nine keys up, and works out those that are new. There must be room for a node each,
 * and `answers` must be held. */
cw_status memo_recall(stream_step *step, int level, memo_work work, int count, const quad *keys,
                      node_id *answers);

/* squares.c */

/* The nine overlapping squares of the level below, row by row. It needs room for five nodes. */
void square_ninths(store *store, node_id id, node_id nine[9]);
enum {
    CUT_NODES = 21,
    CUT_LEAVES = 64
};
/* The square of this level that starts at (x, y) within four others, in sixteenths of its side.
 * Both are even. It needs room for CUT_NODES and CUT_LEAVES. */
node_id square_cut(store *store, quad four, int level, int x, int y);
cw_status square_unite(stream_step *step, int level, scratch *scratch);
/* Adds the cells of a square of WINDOW_LEVEL. */
void square_read(const store *store, node_id id, window_rows rows);
/* The leaf that starts at (x, y). It needs room. */
node_id square_leaf(store *store, const window_rows rows, int x, int y);

/* traffic.c */

/* Finds a square's traffic, which is 0 unless all its cells are ships of one heading. */
cw_status traffic_find(stream_step *step, int level, scratch *scratch);
/* A bit for each heading that fits. */
unsigned traffic_headings(const store *store, node_id traffic);
/* Whether the ships of two squares stay apart. Both must move along this axis. */
bool traffic_is_apart(const store *store, node_id first, node_id second, int axis);

/* step.c */

/* As hashlife_step, for WINDOW_GENERATIONS or more. It counts pairs even if it fails. */
cw_status streamlife_step(hashlife *hashlife, int exponent, pair_counts *pairs, progress *progress,
                          cw_error *error);

#endif
