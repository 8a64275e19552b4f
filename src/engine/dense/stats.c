#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "cells/hash.h"
#include "engine/dense/bands.h"
#include "engine/dense/cells.h"

typedef struct counting {
    hash_table table;
    cell_stats of_worker[];
} counting;

/* Unsigned, as cells on the plane may be 2^63 apart. */
static void join_spans(int64_t *start, int64_t *length, int64_t other, int64_t other_length) {
    const int64_t end = MAX((int64_t)((uint64_t)*start + (uint64_t)*length), other + other_length);
    *start = MIN(*start, other);
    *length = (int64_t)((uint64_t)end - (uint64_t)*start);
}

void dense_add_stats(cell_stats *sum, const cell_stats *part) {
    if (!part->population)
        return;
    cw_box *box = &sum->bounds;
    if (!sum->population)
        *box = part->bounds;
    join_spans(&box->x, &box->width, part->bounds.x, part->bounds.width);
    join_spans(&box->y, &box->height, part->bounds.y, part->bounds.height);
    join_spans(&box->z, &box->depth, part->bounds.z, part->bounds.depth);
    sum->population += part->population;
    sum->hash = hash_add(sum->hash, part->hash);
}

/* Leaves the cells that are not 0 in the row's first plane. The hash counts from its first cell. */
static cell_stats count_row(const hash_table *table, const dense_grid *grid, uint64_t *row,
                            int64_t y, int64_t z) {
    const int64_t words = grid->plane_words;
    uint64_t hash = hash_row(table, row, words);
    for (int plane = 1; plane < grid->planes; plane++) {
        const uint64_t *digits = row + plane * words;
        hash = hash_add(hash, hash_multiply(hash_row(table, digits, words), UINT64_C(1) << plane));
        for (int64_t i = 0; i < words; i++)
            row[i] |= digits[i];
    }
    int64_t first = 0, last = words - 1;
    while (first < words && !row[first])
        first++;
    if (first == words)
        return (cell_stats){0};
    while (!row[last])
        last--;
    const int64_t left = 64 * first + __builtin_ctzll(row[first]);
    const int64_t right = 64 * (last + 1) - __builtin_clzll(row[last]);
    cell_stats stats = {
        0,
        {grid->extent.x + left, grid->extent.y + y, grid->extent.z + z, right - left, 1, 1},
        hash};
    for (int64_t i = first; i <= last; i++)
        stats.population += (uint64_t)__builtin_popcountll(row[i]);
    return stats;
}

static cw_status count_band(void *context, const band *band, cw_error *error) {
    (void)error;
    counting *counting = context;
    const dense_grid *grid = band->grid;
    uint64_t row_factor = 0;
    cell_stats sum = {0};
    for (int64_t i = 0; i < band->count; i++) {
        int64_t y = (band->first + i) % grid->extent.height,
                z = (band->first + i) / grid->extent.height;
        row_factor = i && y ? hash_multiply(row_factor, HASH_BASE_Y)
                            : hash_multiply(hash_at(0, y, z), grid->corner_hash);
        cell_stats row = count_row(&counting->table, grid, band->rows + i * grid->row_words, y, z);
        row.hash = hash_multiply(row.hash, row_factor);
        dense_add_stats(&sum, &row);
    }
    dense_add_stats(&counting->of_worker[band->worker], &sum);
    return CW_OK;
}

cw_status dense_take_stats(dense_grid *grid, cell_stats *stats, progress *progress,
                           cw_error *error) {
    *stats = (cell_stats){0};
    if (grid->backend->take_stats && !dense_is_compiling(grid))
        return grid->backend->take_stats(grid, stats, progress, error);
    int workers = pool_threads(grid->setup.pool);
    counting *counting = calloc(1, sizeof *counting + (size_t)workers * sizeof *stats);
    if (!counting)
        return FAIL_MEMORY(error);
    hash_table_init(&counting->table);
    band_visit visit = {count_band,           counting,
                        .count = grid->rows,  .read = true,
                        .progress = progress, .activity = "counting"};
    cw_status status = dense_visit_bands(grid, &visit, error);
    for (int i = 0; i < workers; i++)
        dense_add_stats(stats, &counting->of_worker[i]);
    free(counting);
    return status;
}
