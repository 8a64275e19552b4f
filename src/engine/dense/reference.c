/* The reference stepper as a back end, with regions and noise. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "engine/dense/bands.h"
#include "engine/reference.h"
#include "generate/noise.h"

enum {
    CELLS_BETWEEN_REPORTS = 1 << 18 /* at range 1 */
};

typedef struct reference_grid {
    dense_grid base;
    uint8_t *cells, *next;
    size_t bytes;
} reference_grid;

static bool runs(const rule *rule) {
    (void)rule;
    return true;
}

static cw_status create(dense_grid *base, cw_error *error) {
    reference_grid *grid = (reference_grid *)base;
    double cells = (double)base->extent.width * (double)base->rows;
    TRY(dense_check_memory(base, 2 * cells + dense_band_bytes(base), "this machine",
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
            plain_put(base, rows + y * base->row_words, x, *cell++);
    return CW_OK;
}

static cw_status write_rows(dense_grid *base, int64_t first, int64_t count, const uint64_t *rows,
                            cw_error *error) {
    (void)error;
    uint8_t *cell = ((reference_grid *)base)->cells + first * base->extent.width;
    for (int64_t y = 0; y < count; y++)
        for (int64_t x = 0; x < base->extent.width; x++)
            *cell++ = plain_get(base, rows + y * base->row_words, x);
    return CW_OK;
}

/* Steps cells of one rule from x on, and says how many. */
static int step_run(const dense_grid *grid, const reference_world *world, int64_t x, int64_t y,
                    int64_t z, uint8_t *next) {
    const engine_setup *setup = &grid->setup;
    const int64_t left = grid->extent.x + x, top = grid->extent.y + y;
    const int region = dense_region_at(setup, left, top);
    int length = 1;
    while (length < MIN(REFERENCE_RUN, grid->extent.width - x) &&
           dense_region_at(setup, left + length, top) == region)
        length++;
    reference_next_states(world, region < 0 ? setup->rule : setup->regions[region].rule, x, y, z,
                          length, next);
    if (rule_background(setup->rule, grid->generation + 1))
        invert_states(next, length);
    return length;
}

typedef struct flipping {
    const dense_grid *grid;
    uint8_t *layer;
    int region; /* only its cells flip; -1 for those of none */
} flipping;

static void flip(void *context, int64_t x, int64_t y) {
    const flipping *at = context;
    const cw_box *extent = &at->grid->extent;
    if (dense_region_at(&at->grid->setup, extent->x + x, extent->y + y) == at->region)
        at->layer[y * extent->width + x] = !at->layer[y * extent->width + x];
}

static void add_noise(reference_grid *grid, int64_t z, int region) {
    const engine_setup *setup = &grid->base.setup;
    const double chance = region < 0 ? setup->noise : setup->regions[region].noise;
    if (chance <= 0)
        return;
    const noise noise = noise_make(chance, setup->noise_seed);
    cw_box layer = grid->base.extent;
    layer.z += z;
    flipping flipping = {&grid->base, grid->next + z * layer.height * layer.width, region};
    noise_visit_flips(&noise, grid->base.generation, &layer, flip, &flipping);
}

static cw_status advance(dense_grid *base, uint64_t wanted, uint64_t *taken, progress *progress,
                         cw_error *error) {
    (void)wanted;
    reference_grid *grid = (reference_grid *)base;
    const reference_world world = {grid->cells, base->setup.topology,
                                   rule_background(base->setup.rule, base->generation)};
    size_t cell = 0, reported = 0;
    for (int64_t z = 0; z < base->extent.depth; z++) {
        for (int64_t y = 0; y < base->extent.height; y++) {
            for (int64_t x = 0; x < base->extent.width;) {
                const int length = step_run(base, &world, x, y, z, grid->next + cell);
                x += length;
                cell += (size_t)length;
                if ((cell - reported) * (size_t)base->setup.rule->range >= CELLS_BETWEEN_REPORTS) {
                    reported = cell;
                    TRY(progress_report(progress, (double)cell / (double)grid->bytes, error));
                }
            }
        }
        for (int region = -1; region < base->setup.region_count; region++)
            add_noise(grid, z, region);
    }
    uint8_t *old = grid->cells;
    grid->cells = grid->next;
    grid->next = old;
    *taken = 1;
    return CW_OK;
}

const dense_backend dense_reference = {
    .grid_size = sizeof(reference_grid),
    .runs = runs,
    .create = create,
    .destroy = destroy,
    .read_rows = read_rows,
    .write_rows = write_rows,
    .advance = advance,
};
