/* The reference back end: a byte per cell, and the rule applied as it is written. Every fast path
 * is tested against it, so it stays plain. */
#include <string.h>

#include "base/bits.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "dense/bands.h"

enum {
    CELLS_BETWEEN_REPORTS = 1 << 18
};

typedef struct reference_grid {
    dense_grid base;
    uint8_t *cells, *next;
    size_t bytes;
} reference_grid;

static cw_status create(dense_grid *base, cw_error *error) {
    reference_grid *grid = (reference_grid *)base;
    int64_t cells = base->extent.width * base->extent.height;
    TRY(dense_check_memory(base, 2 * (double)cells + dense_band_bytes(base), "this machine",
                           memory_available(), error));
    grid->bytes = (size_t)cells;
    grid->cells = memory_map(grid->bytes);
    grid->next = memory_map(grid->bytes);
    return grid->cells && grid->next ? CW_OK : FAIL_MEMORY(error);
}

static void destroy(dense_grid *base) {
    reference_grid *grid = (reference_grid *)base;
    memory_unmap(grid->cells, grid->bytes);
    memory_unmap(grid->next, grid->bytes);
}

static cw_status read_rows(dense_grid *base, int64_t first, int64_t count, uint64_t *rows,
                           cw_error *error) {
    (void)error;
    const uint8_t *cell = ((reference_grid *)base)->cells + first * base->extent.width;
    memset(rows, 0, (size_t)(count * base->row_words) * sizeof *rows);
    for (int64_t y = 0; y < count; y++)
        for (int64_t x = 0; x < base->extent.width; x++)
            bits_put(rows + y * base->row_words, x, *cell++);
    return CW_OK;
}

static cw_status write_rows(dense_grid *base, int64_t first, int64_t count, const uint64_t *rows,
                            cw_error *error) {
    (void)error;
    uint8_t *cell = ((reference_grid *)base)->cells + first * base->extent.width;
    for (int64_t y = 0; y < count; y++)
        for (int64_t x = 0; x < base->extent.width; x++)
            *cell++ = bits_test(rows + y * base->row_words, x);
    return CW_OK;
}

static uint8_t state_at(const reference_grid *grid, int64_t x, int64_t y) {
    int64_t width = grid->base.extent.width, height = grid->base.extent.height;
    if (x < 0 || x >= width || y < 0 || y >= height) {
        if (grid->base.setup.topology.kind == TOPOLOGY_PLANE)
            return 0;
        x = floor_mod(x, width);
        y = floor_mod(y, height);
    }
    return grid->cells[y * width + x];
}

static uint8_t next_state(const reference_grid *grid, int64_t x, int64_t y) {
    int neighbours = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            if (dx || dy)
                neighbours += state_at(grid, x + dx, y + dy);
    const rule *rule = &grid->base.setup.rule;
    return (state_at(grid, x, y) ? rule->survival : rule->birth) >> neighbours & 1;
}

static cw_status advance(dense_grid *base, uint64_t wanted, uint64_t *taken, progress *progress,
                         double done, cw_error *error) {
    (void)wanted;
    reference_grid *grid = (reference_grid *)base;
    size_t cell = 0;
    for (int64_t y = 0; y < base->extent.height; y++) {
        for (int64_t x = 0; x < base->extent.width; x++) {
            grid->next[cell++] = next_state(grid, x, y);
            if (cell % CELLS_BETWEEN_REPORTS == 0)
                TRY(progress_report(progress, done + (double)cell / (double)grid->bytes, error));
        }
    }
    uint8_t *old = grid->cells;
    grid->cells = grid->next;
    grid->next = old;
    *taken = 1;
    return CW_OK;
}

const dense_backend dense_reference = {
    sizeof(reference_grid), create, destroy, read_rows, write_rows, advance,
};
