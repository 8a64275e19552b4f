/* A dense back end as the engine of a bounded world: one grid, of the world's size. */
#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "engine/dense/bands.h"
#include "engine/dense/cells.h"
#include "engine/dense/soup.h"

/* Further apart, it is quicker to count only the generations that are wanted. */
static const uint64_t MOST_EVERY_COUNTED_IN_STEP = 32;

typedef struct bounded_universe {
    universe base;
    dense_grid *grid;
} bounded_universe;

dense_grid *dense_grid_of(universe *universe) {
    dense_grid *grid = ((bounded_universe *)universe)->grid;
    grid->generation = universe->generation;
    return grid;
}

static engine_cost cost(const engine *engine, const engine_setup *setup, double width,
                        double height) {
    const double cells = width * height * (double)MAX(setup->topology.depth, 1);
    return (engine_cost){0, dense_seconds(engine, setup, cells)};
}

static cw_status create(universe *base, cw_error *error) {
    return dense_create(base->engine->backend, &base->setup, &((bounded_universe *)base)->grid,
                        error);
}

static void destroy(universe *base) {
    dense_destroy(((bounded_universe *)base)->grid);
}

static cw_status advance(universe *base, const mp_int *wanted, mp_int *taken, progress *progress,
                         cw_error *error) {
    dense_grid *grid = dense_grid_of(base);
    uint64_t count;
    TRY(grid->backend->advance(grid, big_capped(wanted), &count, progress, error));
    mp_set_u64(taken, count);
    return CW_OK;
}

static cw_status take_stats(universe *base, big_stats *stats, cw_error *error) {
    cell_stats counted;
    TRY(dense_take_stats(dense_grid_of(base), &counted, base->progress, error));
    big_stats_set(stats, &counted);
    return CW_OK;
}

static cw_status capture(universe *base, const window *window, void *capture, cw_error *error) {
    return dense_capture(dense_grid_of(base), window, capture, error);
}

static uint64_t held_bytes(const universe *base) {
    const dense_grid *grid = ((const bounded_universe *)base)->grid;
    return base->engine->device->is_host ? (uint64_t)grid->held_bytes : 0;
}

static cw_status send_runs(const pattern *pattern, const run_sink *sink, cw_error *error) {
    return dense_send_runs(dense_grid_of(pattern->source), sink, pattern->progress, error);
}

static cw_status read_rows(const pattern *pattern, int64_t first, int64_t count, uint64_t *rows,
                           cw_error *error) {
    dense_grid *grid = ((bounded_universe *)pattern->source)->grid;
    return grid->backend->read_rows(grid, first, count, rows, error);
}

static void export(pattern *pattern) {
    pattern->send_runs = send_runs;
    pattern->read_rows = read_rows;
}

static cw_status import_band(void *context, const band *band, cw_error *error) {
    const pattern *pattern = context;
    return pattern->read_rows(pattern, band->first, band->count, band->rows, error);
}

static cw_status import(universe *base, const pattern *pattern, cw_error *error) {
    dense_grid *grid = dense_grid_of(base);
    if (!pattern->read_rows)
        return dense_receive_runs(grid, pattern, error);
    const band_visit visit = {import_band,
                              (void *)pattern,
                              .count = grid->rows,
                              .write = true,
                              .in_order = pattern->is_sequential,
                              .progress = pattern->progress,
                              .activity = pattern->is_sequential ? "resuming" : "moving the world"};
    return dense_visit_bands(grid, &visit, error);
}

static cw_status copy_box(universe *base, const cw_box *box, uint8_t *states, bool writes,
                          cw_error *error) {
    dense_grid *grid = dense_grid_of(base);
    return writes ? dense_write_box(grid, box, states, error)
                  : dense_read_box(grid, box, states, error);
}

static cw_status fill_soup(universe *base, const cw_soup_options *options, cw_error *error) {
    dense_grid *grid = dense_grid_of(base);
    if (grid->backend->fill_soup)
        return grid->backend->fill_soup(grid, options, base->progress, error);
    return dense_fill_shaped_soup(grid, &grid->extent, options, base->progress, error);
}

static cw_status step_in_stream(dense_grid *grid, const capture_stream *stream, uint64_t done,
                                uint64_t generations, progress *whole, cw_error *error) {
    if (!generations)
        return CW_OK;
    const double began = clock_seconds();
    progress part = progress_part(whole, (double)done, 1);
    cw_status status = dense_step(grid, generations, &part, error);
    *stream->step_seconds += clock_seconds() - began;
    return status;
}

static cw_status stream_by_steps(dense_grid *grid, const capture_stream *stream, progress *progress,
                                 cw_error *error) {
    cell_stats stats;
    const snapshot snapshot = {stream->capture, stream->capture_before,
                               stream->wants_stats ? &stats : NULL};
    const uint64_t before = stream->every - stream->wants_before;
    for (uint64_t i = 0; i < stream->count; i++) {
        TRY(step_in_stream(grid, stream, i * stream->every, before, progress, error));
        if (stream->wants_before)
            TRY(dense_capture(grid, &stream->window, stream->capture_before, error)
                    ?: step_in_stream(grid, stream, i * stream->every + before, 1, progress,
                                      error));
        if (stream->window.box.width)
            TRY(dense_capture(grid, &stream->window, stream->capture, error));
        if (stream->wants_stats)
            TRY(dense_take_stats(grid, &stats, NULL, error));
        TRY(stream->take(stream->context, &snapshot, error));
    }
    return CW_OK;
}

static cw_status count_in_step(dense_grid *grid, const capture_stream *stream, cell_stats *stats,
                               progress *whole, cw_error *error) {
    for (uint64_t done = 0, total = stream->count * stream->every, taken; done < total;) {
        const double began = clock_seconds();
        progress part = progress_part(whole, (double)done, 1);
        TRY(grid->backend->advance_counting(grid, total - done, &taken, stats, &part, error));
        grid->generation += taken;
        *stream->step_seconds += clock_seconds() - began;
        for (uint64_t i = 0; i < taken; i++)
            if (++done % stream->every == 0)
                TRY(stream->take(stream->context, &(snapshot){stream->capture, NULL, &stats[i]},
                                 error));
        TRY(progress_report(whole, (double)done, error));
    }
    return CW_OK;
}

static cw_status stream_counts(dense_grid *grid, const capture_stream *stream, progress *progress,
                               cw_error *error) {
    if (!grid->backend->advance_counting || !stream->wants_stats || !stream->skips_hash ||
        stream->window.box.width || stream->every > MOST_EVERY_COUNTED_IN_STEP)
        return CW_ERROR_UNSUPPORTED;
    cell_stats *stats = malloc(DENSE_MOST_COUNTED * sizeof *stats);
    const cw_status status =
        stats ? count_in_step(grid, stream, stats, progress, error) : FAIL_MEMORY(error);
    free(stats);
    return status;
}

static cw_status stream(universe *base, const capture_stream *stream, progress *progress,
                        cw_error *error) {
    dense_grid *grid = dense_grid_of(base);
    cw_status status = stream_counts(grid, stream, progress, error);
    if (status == CW_ERROR_UNSUPPORTED && grid->backend->stream) {
        /* A device steps on while the consumer works, so their times cannot be told apart. */
        const double began = clock_seconds();
        status = grid->backend->stream(grid, stream, progress, error);
        *stream->step_seconds += clock_seconds() - began;
    }
    if (status == CW_ERROR_UNSUPPORTED)
        status = stream_by_steps(grid, stream, progress, error);
    base->generation = grid->generation;
    return status;
}

const engine_ops dense_bounded_ops = {
    .size = sizeof(bounded_universe),
    .supports = dense_supports,
    .cost = cost,
    .create = create,
    .destroy = destroy,
    .advance = advance,
    .take_stats = take_stats,
    .capture = capture,
    .held_bytes = held_bytes,
    .export = export,
    .import = import,
    .copy_box = copy_box,
    .fill_soup = fill_soup,
    .stream = stream,
};
