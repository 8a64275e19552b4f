/* Gosper's recursion on pairs of squares. A pair's result is the square of its forward layer if the
 * other is empty, and else a memo with both. */
#include <string.h>

#include "base/numbers.h"
#include "engine/streamlife/state.h"

enum {
    FORWARD,
    BACK,
    FORWARD_HEADINGS = 0x55,
    LEAST_MOVED_LEVEL = 8, /* a smaller pair is stepped sooner than it is proved to be clear */
    LONG_STREAM_LEVEL = 9,
    CAP_PER_MEMO = 128 << 10, /* in bytes; a batch keeps its squares from collection */
};

/* Turns the layers in the batch's parts into its results. It needs room for a node each. */
static void pair_up(stream_step *step, memo_batch *batch) {
    const node_id *layers = batch->parts;
    for (int i = 0; i < batch->count; i++) {
        const node_id back = layers[LAYERS * i + BACK];
        step->keys[i] = memo_key(back ? layers[LAYERS * i + FORWARD] : 0, back, MEMO_STEP);
    }
    store_join(step->store, batch->count, step->keys, batch->results);
    for (int i = 0; i < batch->count; i++)
        batch->results[i] = batch->results[i] ?: layers[LAYERS * i + FORWARD];
}

static node_id layer_of(const store *store, node_id pair, int layer) {
    const quad key = store_node(store, pair & LEAF_FLAG ? 0 : pair)->children;
    return key.of[2] == MEMO_STEP ? key.of[layer] : layer == FORWARD ? pair : 0;
}

static bool is_short(const stream_step *step, int level) {
    return step->exponent < level - 2;
}

static quad pair_key(const stream_step *step, int level, node_id forward, node_id back) {
    return memo_key(forward, back,
                    is_short(step, level) ? MEMO_SHORT_STEP + (node_id)step->exponent : MEMO_STEP);
}

static cw_status step_pairs(stream_step *step, memo_batch *batch);

/* Each memo has so many parts of one layer, then as many of the other. */
static cw_status step_parts(stream_step *step, memo_batch *batch, int each) {
    const int count = each * batch->count;
    TRY(step_reserve(step, count, 0));
    const node_id *parts = batch->parts;
    for (int i = 0; i < count; i += each, parts += LAYERS * each)
        for (int k = 0; k < each; k++)
            step->keys[i + k] = pair_key(step, batch->level - 1, parts[k], parts[each + k]);
    TRY(memo_recall(step, batch->level - 1, step_pairs, count, batch->answers));
    for (int i = 0; i < count; i++)
        if (!(batch->answers[i] & LEAF_FLAG))
            prefetch_item(store_node(step->store, batch->answers[i]), sizeof(quad));
    return CW_OK;
}

/* Not inlined, since the recursion may be thousands of levels deep. */
__attribute__((noinline)) static cw_status step_windows(stream_step *step, memo_batch *batch) {
    TRY(step_reserve(step, batch->count, LAYERS * batch->count));
    uint64_t leaves[MOST_MEMOS][LAYERS][LEAF_WORDS];
    for (int i = 0; i < batch->count; i++) {
        window_history history;
        window_rows back = {0};
        memset(history[0], 0, sizeof history[0]);
        for (int layer = 0; layer < LAYERS; layer++)
            square_read(step->store, memo_square(step, batch, i, layer), history[0]);
        window_follow(&step->hashlife->stepper, step->hashlife->base.setup.isa,
                      WINDOW_GENERATIONS / 2, history);
        window_split(history, back);
        const int centre = WINDOW_GENERATIONS;
        square_leaf(history[WINDOW_GENERATIONS], centre, centre, leaves[i][FORWARD]);
        square_leaf(back, centre, centre, leaves[i][BACK]);
    }
    store_add_leaves(step->store, LAYERS * batch->count, (const uint64_t *)leaves, batch->parts);
    pair_up(step, batch);
    return CW_OK;
}

/* The axis along which each layer's ships go their own way and never meet the other's, or -1. */
static int find_clear_axis(const store *store, const node_id *squares, const node_id *traffic) {
    unsigned headings = FORWARD_HEADINGS;
    for (int layer = 0; layer < LAYERS; layer++)
        if (squares[layer])
            headings &= traffic_headings(store, traffic[layer]) >> layer;
    for (int axis = 0; headings && axis < AXES; axis++)
        if (headings >> 2 * axis & 1 && traffic_is_apart(store, traffic[0], traffic[1], axis))
            return axis;
    return -1;
}

/* What ships become is also their result in HashLife, and is kept as that. */
static node_id move_ships(store *store, node_id square, int level, int heading) {
    node *ships = store_node(store, square);
    const offset travel = heading_travel(heading);
    if (ships->result == RESULT_UNKNOWN)
        ships->result = square_cut(store, ships->children, level - 1, 8 - travel.x, 8 - travel.y);
    return ships->result;
}

static cw_status settle_clear_pairs(stream_step *step, memo_batch *batch) {
    TRY(step_reserve(step, LAYERS * batch->count, 0));
    for (int i = 0; i < LAYERS * batch->count; i++)
        step->keys[i] = memo_key(memo_square(step, batch, i / LAYERS, i % LAYERS), 0, MEMO_TRAFFIC);
    TRY(memo_recall(step, batch->level, traffic_find, LAYERS * batch->count, batch->answers));
    for (int i = batch->count; i--;) {
        TRY(step_reserve(step, LAYERS * CUT_NODES + 1, LAYERS * CUT_LEAVES));
        quad pair = store_node(step->store, batch->memos[i])->children;
        const int axis = find_clear_axis(step->store, pair.of, batch->answers + LAYERS * i);
        if (axis < 0)
            continue;
        for (int layer = 0; layer < LAYERS; layer++)
            pair.of[layer] =
                move_ships(step->store, pair.of[layer], batch->level, 2 * axis + layer);
        step->pairs.passing +=
            batch->level >= LONG_STREAM_LEVEL && pair.of[FORWARD] && pair.of[BACK];
        memo_settle(batch, i, pair.of[BACK] ? store_join_one(step->store, pair) : pair.of[FORWARD]);
    }
    return CW_OK;
}

/* These two leave four overlapping squares of each layer in the parts. */

static cw_status take_first_half(stream_step *step, memo_batch *batch) {
    const int squares = LAYERS * batch->count;
    TRY(step_reserve(step, 5 * squares, 0));
    square_ninths(step, batch, LAYERS);
    TRY(step_parts(step, batch, 9));
    TRY(step_reserve(step, 4 * squares, 0));
    for (int i = 0; i < squares; i++) {
        node_id nine[9];
        for (int k = 0; k < 9; k++)
            nine[k] = layer_of(step->store, batch->answers[i / LAYERS * 9 + k], i % LAYERS);
        for (int k = 0; k < 4; k++) {
            const node_id *corner = nine + k / 2 * 3 + k % 2;
            step->keys[4 * i + k] = (quad){{corner[0], corner[1], corner[3], corner[4]}};
        }
    }
    store_join(step->store, 4 * squares, step->keys, batch->parts);
    return CW_OK;
}

static cw_status skip_first_half(stream_step *step, memo_batch *batch) {
    for (int i = 0; i < 4 * LAYERS * batch->count; i++) {
        TRY(step_reserve(step, CUT_NODES, CUT_LEAVES));
        const node_id square = memo_square(step, batch, i / 4 / LAYERS, i / 4 % LAYERS);
        batch->parts[i] = square_cut(step->store, store_node(step->store, square)->children,
                                     batch->level - 1, i & 1 ? 12 : 4, i & 2 ? 12 : 4);
    }
    return CW_OK;
}

static cw_status step_pairs(stream_step *step, memo_batch *batch) {
    step->pairs.all += batch->count;
    if (batch->level == WINDOW_LEVEL)
        return step_windows(step, batch);
    if (is_short(step, batch->level)) {
        TRY(skip_first_half(step, batch));
    } else {
        if (batch->level >= LEAST_MOVED_LEVEL)
            TRY(settle_clear_pairs(step, batch));
        TRY(take_first_half(step, batch));
    }
    TRY(step_parts(step, batch, 4));
    const int squares = LAYERS * batch->count;
    TRY(step_reserve(step, squares + batch->count, 0));
    for (int i = 0; i < squares; i++)
        for (int k = 0; k < 4; k++)
            step->keys[i].of[k] =
                layer_of(step->store, batch->answers[i / LAYERS * 4 + k], i % LAYERS);
    store_join(step->store, squares, step->keys, batch->parts);
    pair_up(step, batch);
    return CW_OK;
}

/* The root of `cells` is held. */
static cw_status step_tree(stream_step *step, tree *cells) {
    TRY(hashlife_add_margin(step->hashlife, step->exponent, cells, step->error));
    TRY(step_reserve(step, 1, 0));
    *step->keys = pair_key(step, cells->level, cells->root, 0);
    TRY(memo_recall(step, cells->level--, step_pairs, 1, &cells->root));
    TRY(step_reserve(step, 1, 0));
    *step->keys = memo_key(layer_of(step->store, cells->root, FORWARD),
                           layer_of(step->store, cells->root, BACK), MEMO_UNION);
    TRY(memo_recall(step, cells->level, square_unite, 1, &cells->root));
    TRY(step_reserve(step, cells->level, 0));
    *cells = tree_narrow(step->store, *cells);
    return CW_OK;
}

cw_status streamlife_step(hashlife *hashlife, int exponent, pair_counts *pairs, progress *progress,
                          cw_error *error) {
    quad keys[5 * LAYERS * MOST_MEMOS];
    const uint64_t affordable = hashlife->base.setup.max_memory / CAP_PER_MEMO;
    stream_step step = {
        .hashlife = hashlife,
        .store = &hashlife->store,
        .exponent = exponent,
        .most_memos = (int)MIN(MAX(affordable, 1), MOST_MEMOS),
        .keys = keys,
        .error = error,
    };
    tree cells = hashlife->cells;
    held root;
    hashlife_hold(hashlife, &root, &cells.root, 1);
    hashlife->progress = progress;
    const cw_status status = step_tree(&step, &cells);
    hashlife->progress = NULL;
    hashlife_release(hashlife, &root);
    if (status == CW_OK)
        hashlife->cells = cells;
    *pairs = step.pairs;
    return status;
}
