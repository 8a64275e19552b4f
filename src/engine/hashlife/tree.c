/* Changing the size of a root around its centre. */
#include "engine/hashlife/state.h"

tree tree_widen(store *store, tree cells) {
    quad corners[4] = {0}, root;
    for (int i = 0; i < 4; i++)
        corners[i].of[3 - i] = store_node(store, cells.root)->children.of[i];
    store_join(store, 4, corners, root.of);
    return (tree){store_join_one(store, root), cells.level + 1};
}

bool tree_is_central(const store *store, tree cells) {
    const quad children = store_node(store, cells.root)->children;
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 4; k++)
            if (k != 3 - i && store_node(store, children.of[i])->children.of[k])
                return false;
    return true;
}

tree tree_narrow(store *store, tree cells) {
    while (cells.level > MIN_ROOT_LEVEL && tree_is_central(store, cells)) {
        quad centre = store_node(store, cells.root)->children;
        for (int i = 0; i < 4; i++)
            centre.of[i] = store_node(store, centre.of[i])->children.of[3 - i];
        cells = (tree){store_join_one(store, centre), cells.level - 1};
    }
    return cells;
}

/* Nothing outruns light, so cells in the central quarter end within the result. */
cw_status hashlife_add_margin(hashlife *hashlife, int exponent, tree *cells, cw_error *error) {
    for (bool has_margin = false; !has_margin;) {
        has_margin = cells->level >= exponent + 2 && tree_is_central(&hashlife->store, *cells);
        if (cells->level > MAX_LEVEL)
            return FAIL(error, CW_ERROR_UNSUPPORTED,
                        "HashLife reaches 2^%d cells or generations, and no further",
                        MAX_LEVEL - 2);
        TRY(hashlife_reserve(hashlife, 5, 0, error));
        *cells = tree_widen(&hashlife->store, *cells);
    }
    return CW_OK;
}
