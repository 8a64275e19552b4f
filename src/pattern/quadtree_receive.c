/* Builds a quadtree from runs: leaves a band of 8 rows at a time, then one level after another.
 * Rows count from y = 1, where the root's lower half starts. */
#include <stdlib.h>

#include "base/array.h"
#include "base/bits.h"
#include "base/error.h"
#include "pattern/blocks.h"
#include "pattern/numbering.h"
#include "pattern/quadtree_runs.h"

/* A square of the level in hand or, in the open band, cells of one state in a leaf. */
typedef struct piece {
    int64_t column, row;
    uint32_t node;
    uint8_t state, y, cells;
} piece;

typedef struct receiving {
    quadtree *tree;
    numbering known;
    piece *pieces;
    size_t count, capacity;
    size_t band; /* the first piece of the open band */
} receiving;

static int compare_pieces(const void *first, const void *second) {
    const piece *a = first, *b = second;
    if (a->row >> 1 != b->row >> 1)
        return a->row < b->row ? -1 : 1;
    return (a->column > b->column) - (a->column < b->column);
}

static cw_status close_band(receiving *receiving, cw_error *error) {
    piece *pieces = receiving->pieces;
    size_t at = receiving->band, end = receiving->count;
    if (at < end)
        qsort(pieces + at, end - at, sizeof *pieces, compare_pieces);
    while (at < end) {
        piece leaf = pieces[at];
        uint64_t words[MAX_PLANES] = {0};
        for (; at < end && pieces[at].column == leaf.column; at++)
            for (unsigned state = pieces[at].state; state; state &= state - 1)
                words[__builtin_ctz(state)] |= (uint64_t)pieces[at].cells << 8 * pieces[at].y;
        uint32_t *number;
        TRY(numbering_find(&receiving->known, words, &number, error));
        if (!*number)
            TRY(quadtree_add_leaf(receiving->tree, words, number, error));
        leaf.node = *number;
        pieces[receiving->band++] = leaf;
    }
    receiving->count = receiving->band;
    return CW_OK;
}

static cw_status put_run(void *context, const cell_run *run, cw_error *error) {
    receiving *receiving = context;
    int64_t row = (run->y - 1) >> 3;
    if (receiving->band < receiving->count && receiving->pieces[receiving->band].row != row)
        TRY(close_band(receiving, error));
    for (int64_t x = run->x, end = x + run->length; x < end; x = (x | 7) + 1) {
        piece *pieces = array_make_room(receiving->pieces, receiving->count, &receiving->capacity,
                                        sizeof *pieces);
        if (!pieces)
            return FAIL_MEMORY(error);
        receiving->pieces = pieces;
        receiving->pieces[receiving->count++] =
            (piece){x >> 3, row, .state = run->state, .y = (uint8_t)((run->y - 1) & 7),
                    .cells = (uint8_t)(bits_low(end - x) << (x & 7))};
    }
    return CW_OK;
}

static bool all_touch_the_centre(const receiving *receiving) {
    for (size_t i = 0; i < receiving->count; i++) {
        const piece *piece = &receiving->pieces[i];
        if (MIN(piece->column, piece->row) < -1 || MAX(piece->column, piece->row) > 0)
            return false;
    }
    return true;
}

static cw_status join_pieces(receiving *receiving, uint32_t level, cw_error *error) {
    piece *pieces = receiving->pieces;
    size_t end = receiving->count;
    qsort(pieces, end, sizeof *pieces, compare_pieces);
    numbering_free(&receiving->known);
    receiving->known.key_size = sizeof(uint32_t[4]);
    receiving->count = 0;
    for (size_t at = 0; at < end;) {
        int64_t column = pieces[at].column >> 1, row = pieces[at].row >> 1;
        uint32_t children[4] = {0}, *number;
        for (; at < end && pieces[at].column >> 1 == column && pieces[at].row >> 1 == row; at++)
            children[2 * (pieces[at].row & 1) + (pieces[at].column & 1)] = pieces[at].node;
        TRY(numbering_find(&receiving->known, children, &number, error));
        if (!*number)
            TRY(quadtree_add_node(receiving->tree, level, children, number, error));
        pieces[receiving->count++] = (piece){column, row, .node = *number};
    }
    return CW_OK;
}

static cw_status build(receiving *receiving, const run_source *source, cw_error *error) {
    TRY(source->send(source->context, &(run_sink){put_run, receiving}, error));
    TRY(close_band(receiving, error));
    if (!receiving->count)
        return CW_OK;
    uint32_t level = QUADTREE_LEAF_LEVEL + 1, children[4] = {0}, root;
    for (; !all_touch_the_centre(receiving); level++)
        TRY(join_pieces(receiving, level, error));
    for (size_t i = 0; i < receiving->count; i++) {
        const piece *piece = &receiving->pieces[i];
        children[2 * (piece->row + 1) + piece->column + 1] = piece->node;
    }
    return quadtree_add_node(receiving->tree, level, children, &root, error);
}

cw_status quadtree_receive_runs(quadtree *tree, const run_source *source, cw_error *error) {
    receiving receiving = {tree, .known.key_size = (size_t)tree->planes * sizeof(uint64_t)};
    cw_status status = build(&receiving, source, error);
    numbering_free(&receiving.known);
    free(receiving.pieces);
    return status;
}
