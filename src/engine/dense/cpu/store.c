#include "engine/dense/cpu/store.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "engine/dense/bands.h"

static size_t buffer_bytes(const cpu_store *store) {
    return (size_t)store->row_words * (size_t)store->base.rows * sizeof(uint64_t);
}

void cpu_store_plan(cpu_store *store) {
    const engine_setup *setup = &store->base.setup;
    store->kernels = FOR_ISA(dense_kernels, setup->isa);
    store->layout = row_layout_make(store->base.extent.width, store->kernels->lanes,
                                    setup->topology.kind == TOPOLOGY_TORUS);
    store->plane_words = store->layout.vectors * store->layout.lanes;
    store->row_words = store->plane_words * store->base.planes;
    store->base.stored_row_words = store->row_words;
}

cw_status cpu_store_allocate(cpu_store *store, double other_bytes, cw_error *error) {
    dense_grid *base = &store->base;
    double bytes = 2 * (double)store->row_words * (double)base->rows * sizeof(uint64_t);
    TRY(dense_check_memory(base, bytes + other_bytes + dense_band_bytes(base), "this machine",
                           memory_available(), error));
    store->cells = memory_map(buffer_bytes(store));
    store->next = memory_map(buffer_bytes(store));
    return store->cells && store->next ? CW_OK : FAIL_MEMORY(error);
}

void cpu_store_free(cpu_store *store) {
    memory_unmap(store->cells, buffer_bytes(store));
    memory_unmap(store->next, buffer_bytes(store));
}

void cpu_store_swap(cpu_store *store) {
    uint64_t *old = store->cells;
    store->cells = store->next;
    store->next = old;
}

cw_status cpu_store_read_rows(dense_grid *grid, int64_t first, int64_t count, uint64_t *rows,
                              cw_error *error) {
    (void)error;
    const cpu_store *store = (cpu_store *)grid;
    const uint64_t *interleaved = store->cells + first * store->row_words;
    for (int64_t i = 0; i < count * grid->planes; i++)
        row_deinterleave(&store->layout, interleaved + i * store->plane_words,
                         rows + i * grid->plane_words);
    return CW_OK;
}

cw_status cpu_store_write_rows(dense_grid *grid, int64_t first, int64_t count, const uint64_t *rows,
                               cw_error *error) {
    (void)error;
    const cpu_store *store = (cpu_store *)grid;
    uint64_t *interleaved = store->cells + first * store->row_words;
    for (int64_t i = 0; i < count * grid->planes; i++)
        row_interleave(&store->layout, rows + i * grid->plane_words,
                       interleaved + i * store->plane_words);
    return CW_OK;
}

cw_status cpu_store_move_rows(dense_grid *grid, int64_t first, int64_t count, uint64_t *rows,
                              bool into_grid, cw_error *error) {
    (void)error;
    const cpu_store *store = (cpu_store *)grid;
    uint64_t *interleaved = store->cells + first * store->row_words;
    memcpy(into_grid ? interleaved : rows, into_grid ? rows : interleaved,
           (size_t)(count * store->row_words) * sizeof *rows);
    return CW_OK;
}
