/* Making squares out of others, with no time passing. */
#include "engine/streamlife/state.h"

static void get_sixteenths(const store *store, quad four, node_id grid[4][4]) {
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 4; k++)
            grid[(i & 2) + k / 2][i % 2 * 2 + k % 2] =
                store_node(store, four.of[i])->children.of[k];
}

static quad four_at(node_id grid[4][4], int x, int y) {
    return (quad){{grid[y][x], grid[y][x + 1], grid[y + 1][x], grid[y + 1][x + 1]}};
}

void square_ninths(stream_step *step, memo_batch *batch, int layers) {
    const store *store = step->store;
    const int count = layers * batch->count;
    for (int i = 0; i < count; i++) {
        const node_id square = memo_square(step, batch, i / layers, i % layers);
        const quad corners = store_node(store, square)->children;
        for (int k = 0; k < 4; k++) {
            batch->parts[9 * i + k / 2 * 6 + k % 2 * 2] = corners.of[k];
            prefetch_item(store_node(store, corners.of[k]), sizeof(quad));
        }
    }
    static const int straddlers[5] = {1, 3, 4, 5, 7};
    for (int i = 0; i < count; i++) {
        const node_id *nine = batch->parts + 9 * i;
        node_id grid[4][4];
        get_sixteenths(store, (quad){{nine[0], nine[2], nine[6], nine[8]}}, grid);
        for (int k = 0; k < 5; k++)
            step->keys[5 * i + k] = four_at(grid, straddlers[k] % 3, straddlers[k] / 3);
    }
    node_id joined[5 * LAYERS * MOST_MEMOS];
    store_join(step->store, 5 * count, step->keys, joined);
    for (int i = 0; i < count; i++)
        for (int k = 0; k < 5; k++)
            batch->parts[9 * i + straddlers[k]] = joined[5 * i + k];
}

static void read_leaves(const store *store, quad four, window_rows rows) {
    for (int i = 0; i < 4; i++)
        for (int y = 0; four.of[i] && y < LEAF_CELLS; y++)
            rows[i / 2 * LEAF_CELLS + y] |= (uint32_t)leaf_row(store_leaf(store, four.of[i]), y)
                                            << i % 2 * LEAF_CELLS;
}

void square_read(const store *store, node_id id, window_rows rows) {
    read_leaves(store, store_node(store, id)->children, rows);
}

void square_leaf(const window_rows rows, int x, int y, uint64_t words[LEAF_WORDS]) {
    for (int i = 0; i < LEAF_WORDS; i++)
        words[i] = 0;
    for (int row = 0; row < LEAF_CELLS; row++)
        leaf_merge_row(words, row, rows[y + row] >> x);
}

node_id square_cut(store *store, quad four, int level, int x, int y) {
    if (!(x | y) || !(four.of[0] | four.of[1] | four.of[2] | four.of[3]))
        return four.of[0];
    if (level == LEAF_LEVEL) {
        window_rows rows = {0};
        read_leaves(store, four, rows);
        uint64_t words[LEAF_WORDS];
        square_leaf(rows, x, y, words);
        node_id leaf;
        store_add_leaves(store, 1, words, &leaf);
        return leaf;
    }
    node_id grid[4][4];
    get_sixteenths(store, four, grid);
    quad cut;
    for (int i = 0; i < 4; i++)
        cut.of[i] = square_cut(store, four_at(grid, x / 8 + i % 2, y / 8 + i / 2), level - 1,
                               x % 8 * 2, y % 8 * 2);
    return store_join_one(store, cut);
}

cw_status square_unite(stream_step *step, memo_batch *batch) {
    store *store = step->store;
    TRY(step_reserve(step, 4 * batch->count, batch->count));
    for (int i = batch->count; i--;) {
        const node_id one = memo_square(step, batch, i, 0), other = memo_square(step, batch, i, 1);
        if (!one || !other) {
            memo_settle(batch, i, one | other);
        } else if (batch->level == LEAF_LEVEL) {
            uint64_t words[LEAF_WORDS];
            for (int k = 0; k < LEAF_WORDS; k++)
                words[k] = store_leaf(store, one)[k] | store_leaf(store, other)[k];
            node_id leaf;
            store_add_leaves(store, 1, words, &leaf);
            memo_settle(batch, i, leaf);
        }
    }
    for (int i = 0; i < 4 * batch->count; i++)
        step->keys[i] = memo_key(
            store_node(store, memo_square(step, batch, i / 4, 0))->children.of[i % 4],
            store_node(store, memo_square(step, batch, i / 4, 1))->children.of[i % 4], MEMO_UNION);
    TRY(memo_recall(step, batch->level - 1, square_unite, 4 * batch->count, batch->answers));
    TRY(step_reserve(step, batch->count, 0));
    store_join(store, batch->count, (const quad *)batch->answers, batch->results);
    return CW_OK;
}
