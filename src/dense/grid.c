#include "dense/grid.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"

cw_status dense_create(const dense_backend *backend, const dense_setup *setup, dense_grid **created,
                       cw_error *error) {
    *created = NULL;
    dense_grid *grid = calloc(1, backend->grid_size);
    if (!grid)
        return FAIL_MEMORY(error);
    grid->backend = backend;
    grid->setup = *setup;
    grid->extent = topology_extent(&setup->topology);
    grid->row_words = ceil_div(grid->extent.width, 64);
    cw_status status = backend->create(grid, error);
    if (status == CW_OK)
        *created = grid;
    else
        dense_destroy(grid);
    return status;
}

void dense_destroy(dense_grid *grid) {
    if (grid)
        grid->backend->destroy(grid);
    free(grid);
}

cw_status dense_step(dense_grid *grid, uint64_t generations, uint64_t *done, progress *progress,
                     cw_error *error) {
    progress_begin(progress, "stepping", "generations", (double)generations);
    for (*done = 0; *done < generations;) {
        uint64_t taken;
        TRY(grid->backend->advance(grid, generations - *done, &taken, progress, (double)*done,
                                   error));
        *done += taken;
        TRY(progress_report(progress, (double)*done, error));
    }
    return CW_OK;
}

cw_status dense_check_memory(const dense_grid *grid, double bytes, const char *where,
                             uint64_t available, cw_error *error) {
    char what[80];
    snprintf(what, sizeof what, "a %" PRId64 "x%" PRId64 " world", grid->extent.width,
             grid->extent.height);
    return memory_check(what, bytes, where, available, grid->setup.max_memory, error);
}
