#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "dense/cells.h"
#include "rule/background.h"
#include "world/stable/confirm.h"
#include "world/stable/torus.h"

enum {
    PIECE_CELLS = 1 << 16
};

bool background_alternates(const rule *rule) {
    return rule_background(rule, 0) != rule_background(rule, 1);
}

/* The boxes have one size. They are read in pieces of whole rows, or of one long row. */
static cw_status compare_boxes(dense_grid *const grids[2], const cw_box boxes[2], uint8_t *pieces,
                               bool *same, cw_error *error) {
    int64_t width = MIN(boxes->width, PIECE_CELLS), height = PIECE_CELLS / MAX(width, 1);
    for (int64_t z = 0; z < boxes->depth; z++)
        for (int64_t y = 0; y < boxes->height; y += height)
            for (int64_t x = 0; x < boxes->width && *same; x += width) {
                cw_box piece = {.width = MIN(width, boxes->width - x),
                                .height = MIN(height, boxes->height - y),
                                .depth = 1};
                for (size_t i = 0; i < 2; i++) {
                    piece.x = boxes[i].x + x;
                    piece.y = boxes[i].y + y;
                    piece.z = boxes[i].z + z;
                    TRY(dense_read_box(grids[i], &piece, pieces + i * PIECE_CELLS, error));
                }
                size_t cells = (size_t)(piece.width * piece.height);
                *same = memcmp(pieces, pieces + PIECE_CELLS, cells) == 0;
            }
    return CW_OK;
}

static cw_status compare_grids(cw_world *world, dense_grid *copy, bool may_move,
                               cw_stability *found, cw_error *error) {
    dense_census before, after;
    TRY(dense_take_census(world->grid, &before, &world->progress, error));
    TRY(dense_take_census(copy, &after, &world->progress, error));
    const cw_box boxes[2] = {before.bounds, after.bounds};
    found->dx = boxes[1].x - boxes[0].x;
    found->dy = boxes[1].y - boxes[0].y;
    found->dz = boxes[1].z - boxes[0].z;
    bool same = before.population == after.population && boxes[0].width == boxes[1].width &&
                boxes[0].height == boxes[1].height && boxes[0].depth == boxes[1].depth &&
                (may_move || !(found->dx | found->dy | found->dz));
    uint8_t *pieces = malloc((size_t)2 * PIECE_CELLS);
    if (!pieces)
        return FAIL_MEMORY(error);
    cw_status status =
        compare_boxes((dense_grid *[]){world->grid, copy}, boxes, pieces, &same, error);
    free(pieces);
    found->period = same ? found->period : 0;
    return status;
}

/* On a torus the hash may have missed earlier returns, which lay across the seam. */
static cw_status find_least_period(cw_world *world, dense_grid *copy,
                                   const torus_snapshot *snapshot, cw_stability *found,
                                   cw_error *error) {
    uint64_t suggested = found->period, stepped = 0;
    uint64_t stride = background_alternates(&world->setup.rule) ? 2 : 1;
    found->period = 0;
    for (uint64_t period = stride; period <= suggested && !found->period; period += stride) {
        if (suggested % period)
            continue;
        dense_census census;
        TRY(dense_step(copy, period - stepped, &world->progress, error));
        TRY(dense_take_census(copy, &census, &world->progress, error));
        stepped = period;
        if (census.population == snapshot->population)
            TRY(torus_find_move(snapshot, copy, period, found, error));
    }
    return CW_OK;
}

cw_status confirm_in_grid(cw_world *world, bool may_move, cw_stability *found, cw_error *error) {
    dense_grid *copy;
    dense_setup setup = world->grid->setup;
    setup.max_memory -= setup.max_memory / 2;
    cw_status status = dense_create(world->grid->backend, &setup, &copy, error);
    if (status != CW_OK) {
        error_prefix(error, "confirming a repeat takes a copy of the world, in half of any cap: ");
        return status;
    }
    torus_snapshot snapshot = {0};
    status = dense_copy(copy, world->grid, &world->progress, error);
    copy->generation = world->grid->generation % 2; /* which leaves room to count on */
    if (status == CW_OK && may_move)
        status = torus_snapshot_take(&snapshot, world->grid, error);
    if (status == CW_OK && snapshot.cells)
        status = find_least_period(world, copy, &snapshot, found, error);
    else if (status == CW_OK)
        status = dense_step(copy, found->period, &world->progress, error)
                     ?: compare_grids(world, copy, may_move, found, error);
    torus_snapshot_free(&snapshot);
    dense_destroy(copy);
    return status;
}
