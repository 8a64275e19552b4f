#include "dense/cells.h"

#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "base/error.h"
#include "base/numbers.h"
#include "dense/bands.h"

enum {
    RUNS_BETWEEN_REPORTS = 1 << 16
};

static cw_status draw_soup(void *soup, const band *band, cw_error *error) {
    (void)error;
    const cw_box *extent = &band->grid->extent;
    for (int64_t i = 0; i < band->count; i++)
        soup_draw_row(soup, extent->x, extent->y + band->first + i, 0, extent->width,
                      band->rows + i * band->grid->row_words);
    return CW_OK;
}

cw_status dense_fill_soup(dense_grid *grid, const soup *soup, progress *progress, cw_error *error) {
    band_visit visit = {draw_soup,     (void *)soup,         .count = grid->extent.height,
                        .write = true, .progress = progress, .activity = "making the soup"};
    return dense_visit_bands(grid, &visit, error);
}

static cw_status read_other_grid(void *context, const band *band, cw_error *error) {
    dense_grid *from = context;
    return from->backend->read_rows(from, band->first, band->count, band->rows, error);
}

cw_status dense_copy(dense_grid *to, dense_grid *from, progress *progress, cw_error *error) {
    band_visit visit = {read_other_grid,
                        from,
                        .count = to->extent.height,
                        .write = true,
                        .progress = progress,
                        .activity = "moving the world"};
    return dense_visit_bands(to, &visit, error);
}

/* Runs come sorted, so one band is filled at a time; `count` rows of it so far. */
static cw_status flush_band(band *band, cw_error *error) {
    dense_grid *grid = band->grid;
    if (band->count)
        TRY(grid->backend->write_rows(grid, band->first, band->count, band->rows, error));
    memset(band->rows, 0, (size_t)(band->count * grid->row_words) * sizeof *band->rows);
    band->count = 0;
    return CW_OK;
}

typedef struct receiver {
    band band;
    int64_t capacity;
} receiver;

static cw_status receive_run(void *context, const cell_run *run, cw_error *error) {
    receiver *receiver = context;
    band *band = &receiver->band;
    int64_t y = run->y - band->grid->extent.y;
    if (!band->count || y >= band->first + receiver->capacity) {
        TRY(flush_band(band, error));
        band->first = y;
    }
    band->count = y - band->first + 1;
    bits_fill(band->rows + (y - band->first) * band->grid->row_words, run->x - band->grid->extent.x,
              run->length, true);
    return CW_OK;
}

cw_status dense_receive_runs(dense_grid *grid, const run_source *source, cw_error *error) {
    receiver receiver = {.band.grid = grid, .capacity = dense_band_rows(grid)};
    receiver.band.rows = calloc((size_t)(receiver.capacity * grid->row_words), sizeof(uint64_t));
    if (!receiver.band.rows)
        return FAIL_MEMORY(error);
    cw_status status = source->send(source->context, &(run_sink){receive_run, &receiver}, error);
    if (status == CW_OK)
        status = flush_band(&receiver.band, error);
    free(receiver.band.rows);
    return status;
}

/* The first cell from `x` on that is `alive`, or the end of the last word. */
static int64_t find_cell(const uint64_t *row, int64_t words, int64_t x, bool alive) {
    for (uint64_t ahead = ~bits_low(x & 63); x < 64 * words; x = (x | 63) + 1, ahead = UINT64_MAX) {
        uint64_t found = (alive ? row[x >> 6] : ~row[x >> 6]) & ahead;
        if (found)
            return (x & ~INT64_C(63)) + __builtin_ctzll(found);
    }
    return 64 * words;
}

static cw_status send_band(void *context, const band *band, cw_error *error) {
    const run_sink *sink = context;
    const cw_box *extent = &band->grid->extent;
    int64_t words = band->grid->row_words, runs = 0;
    for (int64_t i = 0; i < band->count; i++) {
        const uint64_t *row = band->rows + i * words;
        for (int64_t x = find_cell(row, words, 0, true); x < extent->width;) {
            int64_t end = find_cell(row, words, x, false);
            cell_run run = {extent->x + x, extent->y + band->first + i, 0, end - x, 1};
            TRY(sink->put(sink->context, &run, error));
            x = find_cell(row, words, end, true);
            if (++runs % RUNS_BETWEEN_REPORTS == 0)
                TRY(progress_report(band->progress, (double)(band->first + i), error));
        }
    }
    return CW_OK;
}

cw_status dense_send_runs(dense_grid *grid, const run_sink *sink, progress *progress,
                          cw_error *error) {
    band_visit visit = {send_band,           (void *)sink,     .count = grid->extent.height,
                        .read = true,        .in_order = true, .progress = progress,
                        .activity = "saving"};
    return dense_visit_bands(grid, &visit, error);
}

typedef struct box_copy {
    const cw_box *box;
    uint8_t *states;
    bool into_grid;
} box_copy;

static cw_status copy_box_band(void *context, const band *band, cw_error *error) {
    (void)error;
    const box_copy *copy = context;
    const cw_box *box = copy->box, *extent = &band->grid->extent;
    int64_t left = MAX(box->x, extent->x);
    int64_t right = MIN(box->x + box->width, extent->x + extent->width);
    for (int64_t i = 0; i < band->count; i++) {
        uint64_t *row = band->rows + i * band->grid->row_words;
        int64_t line = -box->z * box->height + extent->y + band->first + i - box->y;
        uint8_t *states = copy->states + line * box->width;
        for (int64_t x = left; x < right; x++) {
            if (copy->into_grid)
                bits_put(row, x - extent->x, states[x - box->x]);
            else
                states[x - box->x] = bits_test(row, x - extent->x);
        }
    }
    return CW_OK;
}

static cw_status copy_box(dense_grid *grid, box_copy copy, cw_error *error) {
    const cw_box *box = copy.box, *extent = &grid->extent;
    int64_t top = MAX(box->y, extent->y);
    int64_t bottom = MIN(box->y + box->height, extent->y + extent->height);
    if (top >= bottom || box->z > 0 || box->z + box->depth <= 0)
        return CW_OK;
    band_visit visit = {copy_box_band,         &copy,        .first = top - extent->y,
                        .count = bottom - top, .read = true, .write = copy.into_grid};
    return dense_visit_bands(grid, &visit, error);
}

cw_status dense_read_box(dense_grid *grid, const cw_box *box, uint8_t *states, cw_error *error) {
    return copy_box(grid, (box_copy){box, states, false}, error);
}

cw_status dense_write_box(dense_grid *grid, const cw_box *box, const uint8_t *states,
                          cw_error *error) {
    return copy_box(grid, (box_copy){box, (uint8_t *)states, true}, error);
}
