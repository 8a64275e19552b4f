#include "world/stable/torus.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "dense/cells.h"

enum {
    MAX_CELLS = 1 << 20
};

typedef struct comparison {
    const torus_snapshot *snapshot;
    const topology *topology;
    cw_box extent;
    int64_t first_live, cells;
} comparison;

static int64_t cells_of(const cw_box *box) {
    return box->width * box->height * box->depth;
}

cw_status torus_snapshot_take(torus_snapshot *snapshot, dense_grid *grid, cw_error *error) {
    int64_t cells = cells_of(&grid->extent);
    if (cells > MAX_CELLS)
        return CW_OK;
    snapshot->cells = calloc(2, (size_t)cells);
    if (!snapshot->cells)
        return FAIL_MEMORY(error);
    snapshot->later = snapshot->cells + cells;
    TRY(dense_read_box(grid, &grid->extent, snapshot->cells, error));
    for (int64_t i = 0; i < cells; i++)
        snapshot->population += snapshot->cells[i] != 0;
    return CW_OK;
}

void torus_snapshot_free(torus_snapshot *snapshot) {
    free(snapshot->cells);
}

static bool has_moved_by(const comparison *comparison, int64_t dx, int64_t dy, int64_t dz) {
    const cw_box *box = &comparison->extent;
    const topology *torus = comparison->topology;
    for (int64_t i = comparison->first_live; i < comparison->cells; i++) {
        uint8_t state = comparison->snapshot->cells[i];
        if (!state)
            continue;
        int64_t x = i % box->width + dx, y = i / box->width % box->height + dy;
        int64_t layer = floor_mod(i / box->width / box->height + dz, box->depth);
        int64_t column = floor_mod(x + floor_div(y, box->height) * torus->shift_x, box->width);
        int64_t row = floor_mod(y + floor_div(x, box->width) * torus->shift_y, box->height);
        if (comparison->snapshot->later[(layer * box->height + row) * box->width + column] != state)
            return false;
    }
    return true;
}

/* Tries the displacements whose largest part is `reach`. */
static bool find_in_shell(const comparison *comparison, int64_t reach, cw_stability *found) {
    const cw_box *box = &comparison->extent;
    int64_t most_x = MIN(reach, box->width / 2), most_y = MIN(reach, box->height / 2),
            most_z = MIN(reach, box->depth / 2);
    for (int64_t dz = most_z; dz >= -most_z; dz--)
        for (int64_t dy = most_y; dy >= -most_y; dy--) {
            bool is_face = MAX(llabs(dy), llabs(dz)) == reach;
            if (!is_face && most_x < reach)
                continue;
            for (int64_t dx = most_x; dx >= -most_x; dx -= is_face ? 1 : 2 * reach)
                if (has_moved_by(comparison, dx, dy, dz)) {
                    found->dx = dx;
                    found->dy = dy;
                    found->dz = dz;
                    return true;
                }
        }
    return false;
}

cw_status torus_find_move(const torus_snapshot *snapshot, dense_grid *grid, uint64_t period,
                          cw_stability *found, cw_error *error) {
    const cw_box *box = &grid->extent;
    TRY(dense_read_box(grid, box, snapshot->later, error));
    comparison comparison = {snapshot, &grid->setup.topology, *box, .cells = cells_of(box)};
    while (comparison.first_live < comparison.cells && !snapshot->cells[comparison.first_live])
        comparison.first_live++;
    /* Nothing moves faster than a cell a generation. */
    uint64_t farthest = (uint64_t)MAX(MAX(box->width, box->height), box->depth) / 2;
    for (uint64_t reach = 0; reach <= MIN(period, farthest); reach++)
        if (find_in_shell(&comparison, (int64_t)reach, found)) {
            found->period = period;
            break;
        }
    return CW_OK;
}
