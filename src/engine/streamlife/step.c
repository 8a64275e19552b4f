/* Gosper's recursion on pairs of squares. A pair's result is the square of its forward layer if the
 * other is empty, and else a memo with both. */
#include "engine/streamlife/state.h"

enum {
    FORWARD,
    BACK,
    LAYERS,
    FORWARD_HEADINGS = 0x55,
    LONG_STREAM_LEVEL = 9,
};

static node_id pair_of(store *store, const node_id layers[LAYERS]) {
    return layers[BACK] ? store_join_one(store, memo_key(layers[FORWARD], layers[BACK], MEMO_STEP))
                        : layers[FORWARD];
}

static node_id layer_of(const store *store, node_id pair, int layer) {
    const quad key = store_node(store, pair & LEAF_FLAG ? 0 : pair)->children;
    return key.of[2] == MEMO_STEP ? key.of[layer] : layer == FORWARD ? pair : 0;
}

static bool is_short(const stream_step *step, int level) {
    return step->exponent < level - 2;
}

static cw_status step_pair(stream_step *step, int level, scratch *scratch);

/* The parts are `count` squares of one layer, then as many of the other. There must be room for a
 * node each. */
static cw_status step_parts(stream_step *step, int level, int count, scratch *scratch) {
    const node_id kind =
        is_short(step, level) ? MEMO_SHORT_STEP + (node_id)step->exponent : MEMO_STEP;
    quad keys[9];
    for (int i = 0; i < count; i++)
        keys[i] = memo_key(scratch->parts[i], scratch->parts[count + i], kind);
    return memo_recall(step, level, step_pair, count, keys, scratch->answers);
}

static cw_status step_window(stream_step *step, scratch *scratch) {
    TRY(hashlife_reserve(step->hashlife, 1, LAYERS, step->error));
    window_history history;
    window_rows back = {0};
    for (int y = 0; y < WINDOW_SIDE; y++)
        history[0][y] = 0;
    for (int layer = 0; layer < LAYERS; layer++)
        square_read(step->store, scratch->given[layer], history[0]);
    window_follow(&step->hashlife->stepper, step->hashlife->base.setup.isa, history);
    window_split(history, back);
    const int centre = WINDOW_GENERATIONS;
    const node_id layers[] = {square_leaf(step->store, history[WINDOW_GENERATIONS], centre, centre),
                              square_leaf(step->store, back, centre, centre)};
    *scratch->answers = pair_of(step->store, layers);
    return CW_OK;
}

/* The axis along which each layer's ships go their own way and never meet the other's, or -1. */
static int find_clear_axis(const store *store, const node_id *squares, const node_id *traffic) {
    unsigned headings = FORWARD_HEADINGS;
    for (int layer = 0; layer < LAYERS; layer++)
        if (squares[layer])
            headings &= traffic[layer] ? traffic_headings(store, traffic[layer]) >> layer : 0;
    for (int axis = 0; headings && axis < AXES; axis++)
        if (headings >> 2 * axis & 1 && traffic_is_apart(store, traffic[0], traffic[1], axis))
            return axis;
    return -1;
}

/* What ships become is also their result in HashLife, and is kept as that. */
static cw_status move_ships(stream_step *step, int level, int axis, scratch *scratch) {
    TRY(hashlife_reserve(step->hashlife, LAYERS * CUT_NODES + 1, LAYERS * CUT_LEAVES, step->error));
    node_id layers[LAYERS];
    for (int layer = 0; layer < LAYERS; layer++) {
        node *ships = store_node(step->store, scratch->given[layer]);
        const offset travel = heading_travel(2 * axis + layer);
        if (ships->result == RESULT_UNKNOWN)
            ships->result =
                square_cut(step->store, ships->children, level - 1, 8 - travel.x, 8 - travel.y);
        layers[layer] = ships->result;
    }
    step->pairs.passing += level >= LONG_STREAM_LEVEL && layers[FORWARD] && layers[BACK];
    *scratch->answers = pair_of(step->store, layers);
    return CW_OK;
}

/* These two leave four overlapping squares of each layer in the parts, and room to step them. */

static cw_status take_first_half(stream_step *step, int level, scratch *scratch) {
    TRY(hashlife_reserve(step->hashlife, LAYERS * 5 + 9, 0, step->error));
    for (int layer = 0; layer < LAYERS; layer++)
        square_ninths(step->store, scratch->given[layer], scratch->parts + 9 * layer);
    TRY(step_parts(step, level - 1, 9, scratch));
    TRY(hashlife_reserve(step->hashlife, LAYERS * 4 + 4, 0, step->error));
    quad keys[LAYERS * 4];
    for (int layer = 0; layer < LAYERS; layer++) {
        node_id nine[9];
        for (int i = 0; i < 9; i++)
            nine[i] = layer_of(step->store, scratch->answers[i], layer);
        for (int i = 0; i < 4; i++) {
            const node_id *corner = nine + i / 2 * 3 + i % 2;
            keys[4 * layer + i] = (quad){{corner[0], corner[1], corner[3], corner[4]}};
        }
    }
    store_join(step->store, LAYERS * 4, keys, scratch->parts);
    return CW_OK;
}

static cw_status skip_first_half(stream_step *step, int level, scratch *scratch) {
    TRY(hashlife_reserve(step->hashlife, LAYERS * 4 * 5 + 4, LAYERS * 4 * 16, step->error));
    for (int i = 0; i < LAYERS * 4; i++)
        scratch->parts[i] =
            square_cut(step->store, store_node(step->store, scratch->given[i / 4])->children,
                       level - 1, i & 1 ? 12 : 4, i & 2 ? 12 : 4);
    return CW_OK;
}

static cw_status step_pair(stream_step *step, int level, scratch *scratch) {
    step->pairs.all++;
    if (level == WINDOW_LEVEL)
        return step_window(step, scratch);
    if (is_short(step, level)) {
        TRY(skip_first_half(step, level, scratch));
    } else {
        TRY(hashlife_reserve(step->hashlife, LAYERS, 0, step->error));
        const quad keys[] = {memo_key(scratch->given[FORWARD], 0, MEMO_TRAFFIC),
                             memo_key(scratch->given[BACK], 0, MEMO_TRAFFIC)};
        TRY(memo_recall(step, level, traffic_find, LAYERS, keys, scratch->answers));
        const int axis = find_clear_axis(step->store, scratch->given, scratch->answers);
        if (axis >= 0)
            return move_ships(step, level, axis, scratch);
        TRY(take_first_half(step, level, scratch));
    }
    TRY(step_parts(step, level - 1, 4, scratch));
    TRY(hashlife_reserve(step->hashlife, LAYERS + 1, 0, step->error));
    quad quarters[LAYERS];
    for (int i = 0; i < LAYERS * 4; i++)
        quarters[i / 4].of[i % 4] = layer_of(step->store, scratch->answers[i % 4], i / 4);
    store_join(step->store, LAYERS, quarters, scratch->parts);
    *scratch->answers = pair_of(step->store, scratch->parts);
    return CW_OK;
}

/* The root of `cells` and the scratch are held. */
static cw_status step_tree(stream_step *step, tree *cells, scratch *scratch) {
    TRY(hashlife_add_margin(step->hashlife, step->exponent, cells, step->error));
    TRY(hashlife_reserve(step->hashlife, 1, 0, step->error));
    scratch->parts[FORWARD] = cells->root;
    TRY(step_parts(step, cells->level--, 1, scratch));
    TRY(hashlife_reserve(step->hashlife, 1, 0, step->error));
    const quad key = memo_key(layer_of(step->store, *scratch->answers, FORWARD),
                              layer_of(step->store, *scratch->answers, BACK), MEMO_UNION);
    TRY(memo_recall(step, cells->level, square_unite, 1, &key, &cells->root));
    TRY(hashlife_reserve(step->hashlife, (uint32_t)cells->level, 0, step->error));
    *cells = tree_narrow(step->store, *cells);
    return CW_OK;
}

cw_status streamlife_step(hashlife *hashlife, int exponent, pair_counts *pairs, progress *progress,
                          cw_error *error) {
    stream_step step = {hashlife, &hashlife->store, exponent, .error = error};
    tree cells = hashlife->cells;
    scratch scratch = {0};
    held root, squares;
    hashlife_hold(hashlife, &root, &cells.root, 1);
    hashlife_hold(hashlife, &squares, (node_id *)&scratch, sizeof scratch / sizeof(node_id));
    hashlife->progress = progress;
    const cw_status status = step_tree(&step, &cells, &scratch);
    hashlife->progress = NULL;
    hashlife_release(hashlife, &root);
    if (status == CW_OK)
        hashlife->cells = cells;
    *pairs = step.pairs;
    return status;
}
