#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "dense/bands.h"
#include "dense/cells.h"
#include "pattern/hash.h"

/* In the grid's own coordinates, from 0. */
typedef struct tally {
    uint64_t population, hash;
    int64_t left, top, right, bottom;
} tally;

static const tally NOTHING = {.left = INT64_MAX, .top = INT64_MAX, .right = -1, .bottom = -1};

typedef struct counting {
    hash_table table;
    tally of_worker[];
} counting;

static void add_tally(tally *sum, const tally *part) {
    sum->population += part->population;
    sum->hash = hash_add(sum->hash, part->hash);
    sum->left = MIN(sum->left, part->left);
    sum->top = MIN(sum->top, part->top);
    sum->right = MAX(sum->right, part->right);
    sum->bottom = MAX(sum->bottom, part->bottom);
}

static tally count_row(const hash_table *table, const uint64_t *row, int64_t words, int64_t y) {
    int64_t first = 0, last = words - 1;
    while (first < words && !row[first])
        first++;
    if (first == words)
        return NOTHING;
    while (!row[last])
        last--;
    tally tally = {
        .hash = hash_row(table, row, words),
        .left = 64 * first + __builtin_ctzll(row[first]),
        .right = 64 * last + 63 - __builtin_clzll(row[last]),
        .top = y,
        .bottom = y,
    };
    for (int64_t i = first; i <= last; i++)
        tally.population += (uint64_t)__builtin_popcountll(row[i]);
    return tally;
}

static cw_status count_band(void *context, const band *band, cw_error *error) {
    (void)error;
    counting *counting = context;
    int64_t words = band->grid->row_words;
    uint64_t row_factor = hash_power(HASH_BASE_Y, band->first);
    tally sum = NOTHING;
    for (int64_t i = 0; i < band->count; i++) {
        tally row = count_row(&counting->table, band->rows + i * words, words, band->first + i);
        row.hash = hash_multiply(row.hash, row_factor);
        row_factor = hash_multiply(row_factor, HASH_BASE_Y);
        add_tally(&sum, &row);
    }
    add_tally(&counting->of_worker[band->worker], &sum);
    return CW_OK;
}

cw_status dense_take_census(dense_grid *grid, dense_census *census, progress *progress,
                            cw_error *error) {
    int workers = pool_threads(grid->setup.pool);
    counting *counting = malloc(sizeof *counting + (size_t)workers * sizeof(tally));
    if (!counting)
        return FAIL_MEMORY(error);
    hash_table_init(&counting->table);
    for (int i = 0; i < workers; i++)
        counting->of_worker[i] = NOTHING;
    band_visit visit = {count_band,
                        counting,
                        .count = grid->extent.height,
                        .read = true,
                        .progress = progress,
                        .activity = "counting"};
    cw_status status = dense_visit_bands(grid, &visit, error);
    tally sum = NOTHING;
    for (int i = 0; i < workers; i++)
        add_tally(&sum, &counting->of_worker[i]);
    free(counting);

    const cw_box *extent = &grid->extent;
    uint64_t corner =
        hash_multiply(hash_power(HASH_BASE_X, extent->x), hash_power(HASH_BASE_Y, extent->y));
    *census = (dense_census){.population = sum.population, .hash = hash_multiply(sum.hash, corner)};
    if (sum.population)
        census->bounds = (cw_box){
            .x = extent->x + sum.left,
            .y = extent->y + sum.top,
            .width = sum.right - sum.left + 1,
            .height = sum.bottom - sum.top + 1,
            .depth = 1,
        };
    return status;
}
