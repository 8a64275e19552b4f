/* The stats of a grid on the CPU, without rearranging its bits. */
#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "engine/dense/bands.h"
#include "engine/dense/cells.h"
#include "engine/dense/cpu/store.h"

enum {
    ROWS_AT_ONCE = 64
};

typedef struct summing {
    const cpu_store *store;
    const row_hasher *hasher; /* NULL to count */
    uint64_t *of_row;
    cell_stats *of_worker;
} summing;

/* Call free on it. */
static row_hasher *make_hasher(const cpu_store *store, const row_cut *cut) {
    row_hasher *hasher = malloc(sizeof *hasher);
    if (!hasher)
        return NULL;
    const uint64_t next_lane = hash_raise(HASH_BASE_X, (uint64_t)store->layout.vectors);
    uint64_t next_bit = 1, power = 1, of_bit[64];
    for (int lane = 0; lane < store->layout.lanes; lane++) {
        hasher->of_lane[lane] = next_bit;
        next_bit = hash_multiply(next_bit, next_lane);
    }
    hasher->turn = (uint64_t)(cut->column % store->plane_words);
    hasher->cut_bit = (uint64_t)(cut->column / store->plane_words);
    hasher->cut_hash = hash_multiply(hash_raise(next_bit, hasher->cut_bit),
                                     hash_add(cut->left_factor, HASH_MODULUS - cut->right_factor));
    for (uint64_t bit = 0; bit < 64; bit++, power = hash_multiply(power, next_bit))
        of_bit[bit] =
            hash_multiply(power, bit < hasher->cut_bit ? cut->left_factor : cut->right_factor);
    hash_table_of_bits(&hasher->table, of_bit);
    for (int place = 0; place < 16; place++)
        for (int value = 0; value < 16; value++)
            hasher->of_nibble[place][value] =
                hasher->table.of_byte[place / 2][value << place % 2 * 4];
    return hasher;
}

static void sum_rows(const summing *summing, int64_t first, int64_t count, uint64_t *sums) {
    const cpu_store *store = summing->store;
    store->kernels->sum_rows(&store->layout, store->base.planes, summing->hasher,
                             store->cells + first * store->row_words, count, sums);
}

static cw_status sum_band(void *context, const band *band, cw_error *error) {
    (void)error;
    const summing *summing = context;
    sum_rows(summing, band->first, band->count, summing->of_row + band->first);
    return CW_OK;
}

cw_status cpu_store_count_rows(dense_grid *grid, uint64_t *counts, cw_error *error) {
    const band_visit visit = {sum_band, &(summing){(cpu_store *)grid, .of_row = counts},
                              .count = grid->rows};
    return dense_visit_bands(grid, &visit, error);
}

cw_status cpu_store_hash_rows(dense_grid *grid, int64_t first, int64_t count, const row_cut *cut,
                              uint64_t *hashes, cw_error *error) {
    const cpu_store *store = (cpu_store *)grid;
    row_hasher *hasher = make_hasher(store, cut);
    const band_visit visit = {sum_band, &(summing){store, hasher, .of_row = hashes}, .first = first,
                              .count = count};
    const cw_status status = hasher ? dense_visit_bands(grid, &visit, error) : FAIL_MEMORY(error);
    free(hasher);
    return status;
}

void cpu_store_tally(const cpu_store *store, const row_list *list, int64_t first,
                     cell_stats *stats) {
    cell_stats part = store->kernels->tally_rows(&store->layout, list);
    part.bounds.x += store->base.extent.x;
    part.bounds.y += row_y(&store->base, first);
    part.bounds.z += row_z(&store->base, first);
    dense_add_stats(stats, &part);
}

static cw_status take_band(void *context, const band *band, cw_error *error) {
    (void)error;
    const summing *summing = context;
    const cpu_store *store = summing->store;
    const int64_t height = store->base.extent.height;
    uint64_t *rows[ROWS_AT_ONCE], hashes[ROWS_AT_ONCE];
    row_list list = {rows, .planes = store->base.planes, .stride = store->plane_words};
    for (int64_t row = band->first, end = row + band->count; row < end; row += list.count) {
        list.count = MIN(MIN(end - row, ROWS_AT_ONCE), height - row % height);
        for (int64_t i = 0; i < list.count; i++)
            rows[i] = store->cells + (row + i) * store->row_words;
        cell_stats part = {0};
        cpu_store_tally(store, &list, row, &part);
        if (!part.population)
            continue;
        sum_rows(summing, row, list.count, hashes);
        for (int64_t i = list.count - 1; i >= 0; i--)
            part.hash = hash_add(hash_multiply(part.hash, HASH_BASE_Y), hashes[i]);
        part.hash = hash_multiply(part.hash, hash_at(0, row % height, row / height));
        dense_add_stats(&summing->of_worker[band->worker], &part);
    }
    return CW_OK;
}

cw_status cpu_store_take_stats(dense_grid *grid, cell_stats *stats, progress *progress,
                               cw_error *error) {
    const cpu_store *store = (cpu_store *)grid;
    const int workers = pool_threads(grid->setup.pool);
    row_hasher *hasher = make_hasher(store, &(row_cut){.right_factor = grid->corner_hash});
    cell_stats *parts = calloc((size_t)workers, sizeof *parts);
    const band_visit visit = {take_band, &(summing){store, hasher, .of_worker = parts},
                              .count = grid->rows, .progress = progress, .activity = "counting"};
    const cw_status status =
        hasher && parts ? dense_visit_bands(grid, &visit, error) : FAIL_MEMORY(error);
    for (int i = 0; status == CW_OK && i < workers; i++)
        dense_add_stats(stats, &parts[i]);
    free(parts);
    free(hasher);
    return status;
}
