/* Boxes of cells on the unbounded plane. */
#ifndef ANTS_BOX_H
#define ANTS_BOX_H

#include <stdbool.h>
#include <stddef.h>

#include "base/numbers.h"

/* All four edges are included. */
typedef struct ant_box {
    int64_t left, top, right, bottom;
} ant_box;

/* It stays empty when it is moved. */
static const ant_box NO_BOX = {INT64_MAX / 2, INT64_MAX / 2, INT64_MIN / 2, INT64_MIN / 2};

static inline void ant_box_add(ant_box *box, int64_t x, int64_t y) {
    *box = (ant_box){MIN(box->left, x), MIN(box->top, y), MAX(box->right, x), MAX(box->bottom, y)};
}

static inline bool ant_box_has(const ant_box *box, int64_t x, int64_t y) {
    return x >= box->left && x <= box->right && y >= box->top && y <= box->bottom;
}

static inline ant_box box_shifted(const ant_box *box, int64_t dx, int64_t dy) {
    return (ant_box){box->left + dx, box->top + dy, box->right + dx, box->bottom + dy};
}

static inline void box_include(ant_box *box, ant_box other) {
    *box = (ant_box){MIN(box->left, other.left), MIN(box->top, other.top),
                     MAX(box->right, other.right), MAX(box->bottom, other.bottom)};
}

static inline ant_box box_overlap(const ant_box *a, const ant_box *b) {
    return (ant_box){MAX(a->left, b->left), MAX(a->top, b->top), MIN(a->right, b->right),
                     MIN(a->bottom, b->bottom)};
}

static inline bool box_is_empty(const ant_box *box) {
    return box->left > box->right || box->top > box->bottom;
}

static inline bool boxes_meet(ant_box a, ant_box b) {
    const ant_box shared = box_overlap(&a, &b);
    return !box_is_empty(&shared);
}

#endif
