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

void square_ninths(store *store, node_id id, node_id nine[9]) {
    const quad corners = store_node(store, id)->children;
    node_id grid[4][4], five[5] = {0};
    get_sixteenths(store, corners, grid);
    const quad keys[] = {four_at(grid, 1, 0), four_at(grid, 0, 1), four_at(grid, 1, 1),
                         four_at(grid, 2, 1), four_at(grid, 1, 2)};
    if (id)
        store_join(store, 5, keys, five);
    const node_id all[] = {corners.of[0], five[0],       corners.of[1], five[1],      five[2],
                           five[3],       corners.of[2], five[4],       corners.of[3]};
    for (int i = 0; i < 9; i++)
        nine[i] = all[i];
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

node_id square_leaf(store *store, const window_rows rows, int x, int y) {
    uint64_t words[LEAF_WORDS] = {0};
    for (int row = 0; row < LEAF_CELLS; row++)
        leaf_merge_row(words, row, rows[y + row] >> x);
    node_id leaf;
    store_add_leaves(store, 1, words, &leaf);
    return leaf;
}

node_id square_cut(store *store, quad four, int level, int x, int y) {
    if (!(x | y) || !(four.of[0] | four.of[1] | four.of[2] | four.of[3]))
        return four.of[0];
    if (level == LEAF_LEVEL) {
        window_rows rows = {0};
        read_leaves(store, four, rows);
        return square_leaf(store, rows, x, y);
    }
    node_id grid[4][4];
    get_sixteenths(store, four, grid);
    quad cut;
    for (int i = 0; i < 4; i++)
        cut.of[i] = square_cut(store, four_at(grid, x / 8 + i % 2, y / 8 + i / 2), level - 1,
                               x % 8 * 2, y % 8 * 2);
    return store_join_one(store, cut);
}

cw_status square_unite(stream_step *step, int level, scratch *scratch) {
    store *store = step->store;
    const node_id *given = scratch->given;
    node_id *answers = scratch->answers;
    TRY(hashlife_reserve(step->hashlife, 4, 1, step->error));
    if (!given[0] || !given[1]) {
        *answers = given[0] | given[1];
    } else if (level == LEAF_LEVEL) {
        uint64_t words[LEAF_WORDS];
        for (int i = 0; i < LEAF_WORDS; i++)
            words[i] = store_leaf(store, given[0])[i] | store_leaf(store, given[1])[i];
        store_add_leaves(store, 1, words, answers);
    } else {
        quad keys[4];
        for (int i = 0; i < 4; i++)
            keys[i] = memo_key(store_node(store, given[0])->children.of[i],
                               store_node(store, given[1])->children.of[i], MEMO_UNION);
        TRY(memo_recall(step, level - 1, square_unite, 4, keys, answers));
        TRY(hashlife_reserve(step->hashlife, 1, 0, step->error));
        *answers = store_join_one(store, (quad){{answers[0], answers[1], answers[2], answers[3]}});
    }
    return CW_OK;
}
