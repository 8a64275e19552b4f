/* The grid itself steps ahead, and is then put back from a copy that only holds cells. */
#include <stdlib.h>

#include "analysis/confirm.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "engine/dense/bands.h"
#include "engine/dense/cells.h"
#include "engine/dense/storage.h"

typedef struct comparison {
    dense_grid *before;
    offset move;
    uint64_t *row; /* of `before` */
    bool same;
} comparison;

cw_status grid_check_prepare(grid_check *check, cw_world *world, bool may_move, double other_bytes,
                             cw_error *error) {
    const dense_grid *grid = dense_grid_of(world->selector.universe);
    engine_setup setup = grid->setup;
    double bytes = other_bytes;
    if (grid->backend->is_distributed) { /* no one process may have room for all of it */
        setup.max_memory -= setup.max_memory / 2;
        TRY(dense_create(grid->backend, &setup, &check->copy, error));
    } else {
        setup.max_memory = 0;
        TRY(dense_create(&dense_storage, &setup, &check->copy, error));
        bytes += check->copy->held_bytes + (double)selector_held_bytes(&world->selector);
    }
    if (may_move)
        TRY(torus_prepare(&check->torus, grid, &bytes, error));
    check->bytes = bytes;
    return memory_check("the world with that copy", bytes, "", UINT64_MAX, grid->setup.max_memory,
                        error);
}

void grid_check_free(grid_check *check) {
    dense_destroy(check->copy);
    torus_free(&check->torus);
}

static bool have_same_bits(const uint64_t *a, int64_t in_a, const uint64_t *b, int64_t in_b,
                           int64_t count) {
    for (int64_t done = 0; done < count; done += 64)
        if (bits_read(a, in_a + done, MIN(count - done, 64)) !=
            bits_read(b, in_b + done, MIN(count - done, 64)))
            return false;
    return true;
}

/* A row has come from two pieces, one on each side of the seam. */
static cw_status compare_row(comparison *comparison, const uint64_t *cells, int64_t number,
                             cw_error *error) {
    dense_grid *before = comparison->before;
    const topology *torus = &before->setup.topology;
    const int64_t width = before->extent.width, height = before->extent.height;
    const int64_t y = number % height - comparison->move.y;
    const int64_t layer = floor_mod(number / height - comparison->move.z, before->extent.depth);
    for (int64_t done = 0, count; done < width; done += count) {
        const int64_t x = done - comparison->move.x;
        const int64_t column = floor_mod(x + floor_div(y, height) * torus->shift_x, width);
        const int64_t row = floor_mod(y + floor_div(x, width) * torus->shift_y, height);
        count = width - MAX(done, column);
        TRY(before->backend->read_rows(before, layer * height + row, 1, comparison->row, error));
        for (int64_t at = 0; at < before->row_words; at += before->plane_words)
            comparison->same &=
                have_same_bits(cells + at, done, comparison->row + at, column, count);
    }
    return CW_OK;
}

static cw_status compare_band(void *context, const band *band, cw_error *error) {
    comparison *comparison = context;
    for (int64_t i = 0; i < band->count && comparison->same; i++)
        TRY(compare_row(comparison, band->rows + i * band->grid->row_words, band->first + i,
                        error));
    return CW_OK;
}

static cw_status look_ahead(cw_world *world, grid_check *check, comparison *comparison,
                            cw_stability *found, cw_error *error) {
    dense_grid *grid = dense_grid_of(world->selector.universe);
    progress *progress = &world->progress;
    grid->generation %= 2; /* which leaves room to count on */
    TRY(dense_step(grid, found->period, progress, error));
    if (check->torus.counts) {
        torus_pattern later;
        TRY(torus_find_pattern(&check->torus, grid, &later, progress, error));
        comparison->move = offset_between(check->pattern.anchor, later.anchor);
    }
    band_visit visit = {compare_band,           comparison,       .count = grid->rows,
                        .read = true,           .in_order = true, .progress = progress,
                        .activity = "comparing"};
    TRY(dense_visit_bands(grid, &visit, error));
    const bool turns_triangles = grid->setup.rule->is_triangular &&
                                 offset_is_odd(comparison->move) &&
                                 !lattice_has_odd_step(&check->pattern.symmetry);
    if (!comparison->same || turns_triangles)
        found->period = 0;
    else if (check->torus.counts)
        lattice_settle_move(&check->pattern.symmetry, comparison->move, grid->setup.rule, found);
    return CW_OK;
}

/* It can be neither cancelled nor short of memory, as the world must be whole afterwards.
 * So if the threads lack memory, `rows` serves. */
static cw_status restore(dense_grid *grid, dense_grid *copy, uint64_t *rows, cw_error *error) {
    if (dense_copy(grid, copy, NULL, error) == CW_OK)
        return CW_OK;
    for (int64_t first = 0, count; first < grid->rows; first += count) {
        count = MIN(dense_band_rows(grid), grid->rows - first);
        TRY(copy->backend->read_rows(copy, first, count, rows, error));
        TRY(grid->backend->write_rows(grid, first, count, rows, error));
    }
    return CW_OK;
}

cw_status grid_restore(dense_grid *grid, dense_grid *copy, cw_error *error) {
    uint64_t *rows = malloc((size_t)(dense_band_rows(grid) * grid->row_words) * sizeof *rows);
    const cw_status status = rows ? restore(grid, copy, rows, error) : FAIL_MEMORY(error);
    free(rows);
    return status;
}

cw_status confirm_in_grid(cw_world *world, grid_check *check, cw_stability *found,
                          cw_error *error) {
    dense_grid *grid = dense_grid_of(world->selector.universe);
    TRY(dense_copy(check->copy, grid, &world->progress, error));
    const size_t words = (size_t)(dense_band_rows(grid) * grid->row_words);
    comparison comparison = {check->copy, .row = calloc(words, sizeof(uint64_t)), .same = true};
    if (!comparison.row)
        return FAIL_MEMORY(error);
    cw_status status = look_ahead(world, check, &comparison, found, error);
    cw_status restored = restore(grid, check->copy, comparison.row, error);
    free(comparison.row);
    return restored ?: status;
}
