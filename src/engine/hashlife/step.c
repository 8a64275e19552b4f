/* Gosper's recursion, taken a batch of nodes at a time. Nodes of one level never wait for each
 * other's results, so a batch's look-ups can all be on their way from memory at once. */
#include <stdlib.h>

#include "base/numbers.h"
#include "engine/hashlife/state.h"

enum {
    BATCH = STORE_MAX_BATCH / 9,
    /* A batch keeps its squares from collection, so it takes at most this fraction of the cap. */
    BATCHES_IN_CAP = 256,
    NODES_PER_REPORT = 1 << 14,
};

/* The nodes of one level that are being worked on, and the nine or four parts of each. */
typedef struct frame {
    node_id nodes[BATCH], parts[9 * BATCH];
    uint16_t waiting[9 * BATCH]; /* the places among the level above's parts that wait for them */
} frame;

typedef struct workspace {
    quad keys[9 * BATCH];
    const uint64_t *quarters[4 * BATCH];
    uint64_t centres[BATCH * LEAF_MAX_PLANES * LEAF_WORDS];
    frame frames[]; /* by level */
} workspace;

typedef struct step {
    hashlife *hashlife;
    store *store;
    workspace *work;
    int exponent, base_level;
    bool odd;
    int batch, until_report; /* in nodes */
    cw_error *error;
} step;

/* Whether the step is shorter than a node of this level could take. */
static bool is_short(const step *step, int level) {
    return step->exponent < level - 2;
}

/* The children of the square that a node of this level holds the result for. */
static quad children_of(const step *step, int level, node_id id) {
    const quad children = store_node(step->store, id)->children;
    return is_short(step, level) ? store_node(step->store, children.of[0])->children : children;
}

/* The centres of up to BATCH squares of four leaves. There must be room. */
static void step_leaves(const step *step, int generations, int count, const quad *squares,
                        node_id *centres) {
    workspace *work = step->work;
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < 4; k++) {
            work->quarters[4 * i + k] = store_leaf(step->store, squares[i].of[k]);
            __builtin_prefetch(work->quarters[4 * i + k]);
        }
    }
    step->hashlife->step_leaves(&step->hashlife->stepper, step->odd, generations, count,
                                work->quarters, work->centres);
    store_add_leaves(step->store, count, work->centres, centres);
}

/* The five squares that straddle the children: north, west, central, east and south. */
static inline void straddle(const store *store, quad children, quad *five) {
    const node_id *nw = store_node(store, children.of[0])->children.of;
    const node_id *ne = store_node(store, children.of[1])->children.of;
    const node_id *sw = store_node(store, children.of[2])->children.of;
    const node_id *se = store_node(store, children.of[3])->children.of;
    five[0] = (quad){{nw[1], ne[0], nw[3], ne[2]}};
    five[1] = (quad){{nw[2], nw[3], sw[0], sw[1]}};
    five[2] = (quad){{nw[3], ne[2], sw[1], se[0]}};
    five[3] = (quad){{ne[2], ne[3], se[0], se[1]}};
    five[4] = (quad){{sw[1], se[0], sw[3], se[2]}};
}

/* A batch's nine parts come as the five straddlers of each node, then the corners of each. */
static inline void overlap(const node_id *corners, const node_id *five, quad *four) {
    four[0] = (quad){{corners[0], five[0], five[1], five[2]}};
    four[1] = (quad){{five[0], corners[1], five[2], five[3]}};
    four[2] = (quad){{five[1], five[2], corners[2], five[4]}};
    four[3] = (quad){{five[2], five[3], five[4], corners[3]}};
}

static cw_status solve(step *step, int level, int keyed, int count, node_id *ids);

static cw_status find_nine_results(step *step, int level, int count, frame *frame, held *parts) {
    TRY(hashlife_reserve(step->hashlife, 5 * (uint32_t)count, 0, step->error));
    for (int i = 0; i < count; i++) {
        const quad children = store_node(step->store, frame->nodes[i])->children;
        straddle(step->store, children, step->work->keys + 5 * i);
        for (int k = 0; k < 4; k++)
            frame->parts[5 * count + 4 * i + k] = children.of[k];
    }
    parts->count = 9 * (size_t)count;
    return solve(step, level - 1, 5 * count, 9 * count, frame->parts);
}

/* A short step lets no time pass in its first half. */
static cw_status find_nine_centres(step *step, int level, int count, frame *frame, held *parts) {
    const bool of_leaves = level - 1 == step->base_level;
    const uint32_t nine = 9 * (uint32_t)count;
    TRY(hashlife_reserve(step->hashlife, of_leaves ? 0 : nine, of_leaves ? nine : 0, step->error));
    store *store = step->store;
    quad *keys = step->work->keys;
    for (int i = 0; i < count; i++) {
        const quad children = children_of(step, level, frame->nodes[i]);
        straddle(store, children, keys + 5 * i);
        for (int k = 0; k < 4; k++)
            keys[5 * count + 4 * i + k] = store_node(store, children.of[k])->children;
    }
    if (of_leaves) {
        for (int i = 0; i < 9 * count; i += BATCH)
            step_leaves(step, 0, MIN(BATCH, 9 * count - i), keys + i, frame->parts + i);
    } else {
        for (int i = 0; i < 9 * count; i++)
            for (int k = 0; k < 4; k++)
                keys[i].of[k] = store_node(store, keys[i].of[k])->children.of[3 - k];
        store_join(store, 9 * count, keys, frame->parts);
    }
    parts->count = nine;
    return CW_OK;
}

/* These two leave the results of the frame's nodes in its parts. */

static cw_status evaluate_branches(step *step, int level, int count, frame *frame, held *parts) {
    quad *keys = step->work->keys;
    TRY(is_short(step, level) ? find_nine_centres(step, level, count, frame, parts)
                              : find_nine_results(step, level, count, frame, parts));

    /* Four squares, and for a short step the nodes that hold their results. */
    TRY(hashlife_reserve(step->hashlife, 2 * 4 * (uint32_t)count, 0, step->error));
    for (int i = 0; i < count; i++)
        overlap(frame->parts + 5 * count + 4 * i, frame->parts + 5 * i, keys + 4 * i);
    parts->count = 4 * (size_t)count;
    TRY(solve(step, level - 1, 4 * count, 4 * count, frame->parts));

    TRY(hashlife_reserve(step->hashlife, (uint32_t)count, 0, step->error));
    for (int i = 0; i < count; i++)
        for (int k = 0; k < 4; k++)
            keys[i].of[k] = frame->parts[4 * i + k];
    store_join(step->store, count, keys, frame->parts);
    return CW_OK;
}

static cw_status evaluate_base(step *step, int count, frame *frame) {
    TRY(hashlife_reserve(step->hashlife, 0, (uint32_t)count, step->error));
    for (int i = 0; i < count; i++)
        step->work->keys[i] = children_of(step, step->base_level, frame->nodes[i]);
    const int generations = 1 << MIN(step->exponent, step->base_level - 2);
    step_leaves(step, generations, count, step->work->keys, frame->parts);
    return CW_OK;
}

/* Gives results to the pending nodes in this level's frame. */
static cw_status evaluate(step *step, int level, int count) {
    frame *frame = &step->work->frames[level];
    held nodes, parts;
    hashlife_hold(step->hashlife, &nodes, frame->nodes, (size_t)count);
    hashlife_hold(step->hashlife, &parts, frame->parts, 0);
    cw_status status = CW_OK;
    step->until_report -= count;
    if (step->until_report < 0) {
        step->until_report = NODES_PER_REPORT;
        status = progress_report(step->hashlife->progress, 0, step->error);
    }
    if (status == CW_OK)
        status = level == step->base_level ? evaluate_base(step, count, frame)
                                           : evaluate_branches(step, level, count, frame, &parts);
    for (int i = 0; i < count; i++)
        store_node(step->store, frame->nodes[i])->result =
            status == CW_OK ? frame->parts[i] : RESULT_UNKNOWN;
    hashlife_release(step->hashlife, &nodes);
    return status;
}

/* Turns the keys of squares into those of the nodes that hold their results for a short step. */
static void key_short_steps(const step *step, int count, node_id *scratch) {
    const node_id marker = FIRST_MARKER + 2 * (node_id)step->exponent + step->odd;
    store_join(step->store, count, step->work->keys, scratch);
    for (int i = 0; i < count; i++)
        step->work->keys[i] = (quad){{scratch[i], scratch[i] ? marker : 0}};
}

/* Leaves the results of squares of this level in `ids`, which must be held. The first `keyed`
 * squares come as the workspace's keys, and the rest as ids. A short step has only keys. There
 * must be room for a node for each key, or for two in a short step. */
static cw_status solve(step *step, int level, int keyed, int count, node_id *ids) {
    if (is_short(step, level))
        key_short_steps(step, keyed, ids);
    frame *frame = &step->work->frames[level];
    int waiting = store_recall(step->store, keyed, step->work->keys, ids, frame->waiting);
    node *nodes = store_node(step->store, 0);
    for (int i = keyed; i < count; i++) {
        const node_id id = ids[i], result = nodes[id].result;
        const bool is_unknown = result == RESULT_UNKNOWN;
        frame->waiting[waiting] = (uint16_t)i;
        waiting += is_unknown;
        ids[i] = is_unknown ? id : result;
    }
    const bool has_child_nodes = level > step->base_level && !is_short(step, level);
    for (int next = 0; next < waiting;) {
        int found = 0, in_batch = 0;
        for (; next < waiting && found < step->batch; next++) {
            node_id *id = &ids[frame->waiting[next]];
            node *wanted = &nodes[*id];
            if (!is_marker(wanted->result)) { /* an earlier batch had it too */
                *id = wanted->result;
                continue;
            }
            frame->waiting[in_batch++] = frame->waiting[next];
            if (wanted->result == RESULT_PENDING)
                continue;
            wanted->result = RESULT_PENDING;
            frame->nodes[found++] = *id;
            for (int k = 0; k < 4 && has_child_nodes; k++)
                prefetch_item(&nodes[wanted->children.of[k]], sizeof(node));
        }
        if (found)
            TRY(evaluate(step, level, found));
        nodes = store_node(step->store, 0);
        for (int i = 0; i < in_batch; i++)
            ids[frame->waiting[i]] = nodes[ids[frame->waiting[i]]].result;
    }
    return CW_OK;
}

static cw_status prepare_workspace(hashlife *hashlife, int level, cw_error *error) {
    if (level < hashlife->workspace_levels)
        return CW_OK;
    const int levels = level + 4;
    workspace *grown = realloc(hashlife->workspace, sizeof *grown + (size_t)levels * sizeof(frame));
    if (!grown)
        return FAIL_MEMORY(error);
    hashlife->workspace = grown;
    hashlife->workspace_levels = levels;
    return CW_OK;
}

/* The root of `cells` is held. */
static cw_status step_tree(step *step, tree *cells) {
    TRY(hashlife_add_margin(step->hashlife, step->exponent, cells, step->error));
    TRY(prepare_workspace(step->hashlife, cells->level, step->error));
    step->work = step->hashlife->workspace;
    TRY(hashlife_reserve(step->hashlife, 2, 0, step->error));
    step->work->keys[0] = store_node(step->store, cells->root)->children;
    TRY(solve(step, cells->level--, 1, 1, &cells->root));
    TRY(hashlife_reserve(step->hashlife, (uint32_t)cells->level, 0, step->error));
    *cells = tree_narrow(step->store, *cells);
    return CW_OK;
}

cw_status hashlife_step(hashlife *hashlife, int exponent, progress *progress, cw_error *error) {
    const uint64_t affordable =
        hashlife->base.setup.max_memory / BATCHES_IN_CAP / arena_bytes(&hashlife->store.leaves, 9);
    step step = {
        .hashlife = hashlife,
        .store = &hashlife->store,
        .exponent = exponent,
        .base_level = hashlife->store.leaf_level + 1,
        .odd = hashlife->base.generation % 2 && hashlife->stepper.alternates,
        .batch = (int)MIN(MAX(affordable, 1), BATCH),
        .until_report = NODES_PER_REPORT,
        .error = error,
    };
    tree cells = hashlife->cells;
    held root;
    hashlife_hold(hashlife, &root, &cells.root, 1);
    hashlife->progress = progress;
    cw_status status = step_tree(&step, &cells);
    hashlife->progress = NULL;
    hashlife_release(hashlife, &root);
    if (status == CW_OK)
        hashlife->cells = cells;
    return status;
}
