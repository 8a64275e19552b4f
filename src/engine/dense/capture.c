/* A window's capture, through the rows that it meets. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "cells/canvas.h"
#include "engine/dense/bands.h"
#include "engine/dense/cells.h"

enum {
    BYTE_ZOOM = 3, /* from here on, a spot is whole bytes of a row */
    MAX_ROWS_IN_BYTE_SUMS = 255 / 8,
};

/* What a window and a grid share along one axis. */
typedef struct span {
    int64_t first_spot, spots;
    int64_t start, end; /* cells, in world coordinates */
} span;

typedef struct capture_job {
    dense_grid *grid;
    const window *window;
    void *capture;
    span x, y, z;
    int64_t band_rows;
    int64_t lines_per_task, tasks_per_layer; /* a line is a row of spots */
} capture_job;

static span find_span(int64_t first_spot, int64_t spots, int64_t start, int64_t cells, int zoom) {
    const int64_t lowest = spot_of(start, zoom), highest = spot_of(start + cells - 1, zoom);
    const int64_t first = MAX(first_spot, lowest), last = MIN(first_spot + spots - 1, highest);
    if (first > last)
        return (span){0};
    /* At a greater zoom, only spot 0 can begin inside a grid. */
    const int64_t side = INT64_C(1) << MIN(zoom, 62);
    return (span){first, last - first + 1, first == lowest ? start : first * side,
                  last == highest ? start + cells : (last + 1) * side};
}

static span part_of_span(const span *whole, int64_t skipped, int64_t spots, int zoom) {
    return find_span(whole->first_spot + skipped, spots, whole->start, whole->end - whole->start,
                     zoom);
}

/* One task's part of a layer of spots, and its memory. */
typedef struct strip {
    const capture_job *job;
    span y, z;
    int64_t left, words; /* of `cells`, which begins at a multiple of 8 */
    int parts; /* of each byte of `cells` that lie in different spots; each has its row of sums */
    uint64_t *rows, *cells, *byte_sums, *counts;
} strip;

static int64_t line_of(const strip *strip, int64_t spot_y) {
    const cw_box *box = &strip->job->window->box;
    return (strip->z.first_spot - box->z) * box->height + (spot_y - box->y);
}

static void copy_row(const strip *strip, const uint64_t *row, int64_t y) {
    const capture_job *job = strip->job;
    const dense_grid *grid = job->grid;
    const cw_box *box = &job->window->box;
    const int64_t words = ceil_div(box->width, 64);
    uint64_t *to = (uint64_t *)job->capture + line_of(strip, y) * grid->planes * words;
    for (int plane = 0; plane < grid->planes; plane++)
        bits_merge_row(to + plane * words, job->x.start - box->x, row + plane * grid->plane_words,
                       job->x.start - grid->extent.x, job->x.spots);
}

static void flush_byte_sums(const strip *strip) {
    const int zoom = strip->job->window->zoom;
    const int64_t first_spot = strip->job->x.first_spot;
    uint64_t *restrict sums = strip->byte_sums, *restrict counts = strip->counts;
    for (int part = 0; part < strip->parts; part++) {
        for (int64_t i = 0; i < strip->words; i++, sums++) {
            int64_t x = strip->left + 64 * i + part * 8 / strip->parts;
            /* Empty bytes may lie before the first spot. */
            for (uint64_t bytes = *sums; bytes; bytes >>= 8, x += 8)
                counts[MAX(spot_of(x, zoom) - first_spot, 0)] += bytes & 0xff;
            *sums = 0;
        }
    }
}

static void count_row(const strip *strip, const uint64_t *row) {
    const capture_job *job = strip->job;
    const dense_grid *grid = job->grid;
    const span *x = &job->x;
    uint64_t *restrict cells = strip->cells, *restrict sums = strip->byte_sums;
    const int64_t words = strip->words;
    memset(cells, 0, (size_t)words * sizeof *cells);
    for (int plane = 0; plane < grid->planes; plane++)
        bits_merge_row(cells, x->start - strip->left, row + plane * grid->plane_words,
                       x->start - grid->extent.x, x->end - x->start);
    const int width = 8 / strip->parts;
    for (int part = 0; part < strip->parts; part++, sums += words) {
        const uint64_t mask = bits_low(width) * 0x0101010101010101 << part * width;
        for (int64_t i = 0; i < words; i++)
            sums[i] += bits_count_bytes(cells[i] & mask);
    }
}

static cw_status go_through_rows(const strip *strip, const span *y, cw_error *error) {
    dense_grid *grid = strip->job->grid;
    const int64_t band_rows = strip->job->band_rows;
    int64_t counted = 0;
    for (int64_t z = strip->z.start; z < strip->z.end; z++) {
        for (int64_t top = y->start; top < y->end; top += band_rows) {
            const int64_t count = MIN(band_rows, y->end - top);
            const int64_t first =
                (z - grid->extent.z) * grid->extent.height + (top - grid->extent.y);
            TRY(grid->backend->read_rows(grid, first, count, strip->rows, error));
            for (int64_t i = 0; i < count; i++) {
                const uint64_t *row = strip->rows + i * grid->row_words;
                if (!strip->job->window->zoom) {
                    copy_row(strip, row, top + i);
                    continue;
                }
                count_row(strip, row);
                if (++counted % MAX_ROWS_IN_BYTE_SUMS == 0)
                    flush_byte_sums(strip);
            }
        }
    }
    return CW_OK;
}

static cw_status count_lines(const strip *strip, cw_error *error) {
    const capture_job *job = strip->job;
    const window *window = job->window;
    const int dimensions = job->grid->setup.rule->dimensions;
    /* Past this zoom, every density is the least. */
    const double cell = ldexp(1, -MIN(window->zoom, 200) * dimensions);
    memset(strip->byte_sums, 0, (size_t)(strip->parts * strip->words) * sizeof(uint64_t));
    for (int64_t line = 0; line < strip->y.spots; line++) {
        const span y = part_of_span(&strip->y, line, 1, window->zoom);
        memset(strip->counts, 0, (size_t)job->x.spots * sizeof *strip->counts);
        TRY(go_through_rows(strip, &y, error));
        flush_byte_sums(strip);
        float *spots = (float *)job->capture + line_of(strip, y.first_spot) * window->box.width +
                       (job->x.first_spot - window->box.x);
        for (int64_t i = 0; i < job->x.spots; i++)
            spots[i] = window_density((double)strip->counts[i] * cell, 0, dimensions);
    }
    return CW_OK;
}

static cw_status capture_strip(void *context, int64_t index, int worker, cw_error *error) {
    (void)worker;
    const capture_job *job = context;
    const int zoom = job->window->zoom;
    strip strip = {
        .job = job,
        .y = part_of_span(&job->y, index % job->tasks_per_layer * job->lines_per_task,
                          job->lines_per_task, zoom),
        .z = part_of_span(&job->z, index / job->tasks_per_layer, 1, zoom),
        .left = job->x.start & -8,
        .parts = 8 >> MIN(zoom, BYTE_ZOOM),
    };
    strip.words = ceil_div(job->x.end - strip.left, 64);
    const int64_t band_words =
        MIN(job->band_rows, strip.y.end - strip.y.start) * job->grid->row_words;
    const int64_t words =
        band_words + strip.words + (zoom ? strip.parts * strip.words + job->x.spots : 0);
    strip.rows = malloc((size_t)words * sizeof(uint64_t));
    if (!strip.rows)
        return FAIL_MEMORY(error);
    strip.cells = strip.rows + band_words;
    strip.byte_sums = strip.cells + strip.words;
    strip.counts = zoom ? strip.byte_sums + strip.parts * strip.words : NULL;
    cw_status status = zoom ? count_lines(&strip, error) : go_through_rows(&strip, &strip.y, error);
    free(strip.rows);
    return status;
}

static cw_status capture_inside(dense_grid *grid, const window *window, void *capture,
                                cw_error *error) {
    const cw_box *box = &window->box, *extent = &grid->extent;
    const int zoom = window->zoom;
    /* Stepping waits for a frame, so the rows that bands may hold are shared among more threads. */
    const int64_t held_rows = dense_band_threads(grid) * dense_band_rows(grid);
    const int64_t bands = grid->rows / dense_band_rows(grid);
    const int threads = (int)MIN(MIN(bands, held_rows), pool_threads(grid->setup.pool));
    capture_job job = {
        .grid = grid,
        .window = window,
        .capture = capture,
        .x = find_span(box->x, box->width, extent->x, extent->width, zoom),
        .y = find_span(box->y, box->height, extent->y, extent->height, zoom),
        .z = find_span(box->z, box->depth, extent->z, extent->depth, zoom),
        .band_rows = held_rows / threads,
    };
    job.lines_per_task = MAX(spot_of(job.band_rows, zoom), 1);
    job.tasks_per_layer = ceil_div(job.y.spots, job.lines_per_task);
    if (!job.x.spots || !job.y.spots || !job.z.spots)
        return CW_OK;
    const pool_job tasks = {
        .task = capture_strip,
        .context = &job,
        .count = job.tasks_per_layer * job.z.spots,
        .max_threads = threads,
    };
    return pool_run(grid->setup.pool, &tasks, error);
}

typedef struct seams {
    dense_grid *grid;
    const cw_box *box; /* from the grid's corner */
    uint64_t *capture;
    uint64_t *row; /* the last that was read */
    int64_t row_y;
} seams;

static uint64_t *captured_row(const seams *seams, int64_t y, int plane) {
    return seams->capture +
           ((y - seams->box->y) * seams->grid->planes + plane) * ceil_div(seams->box->width, 64);
}

static bool shows(const cw_box *box, int64_t x, int64_t y) {
    return x >= box->x && x < box->x + box->width && y >= box->y && y < box->y + box->height;
}

static cw_status show_neighbour(seams *seams, int64_t x, int64_t y, cw_error *error) {
    dense_grid *grid = seams->grid;
    const topology *topology = &grid->setup.topology;
    const cw_box *box = seams->box;
    int64_t from_x = x, from_y = y;
    if (!shows(box, x, y) ||
        (topology_is_twisted(topology) && !topology_cell_beyond(topology, &from_x, &from_y)))
        return CW_OK;
    from_x = seam_wrap(from_x, topology->width);
    from_y = seam_wrap(from_y, topology->height);
    const bool is_captured = shows(box, from_x, from_y);
    if (!is_captured && from_y != seams->row_y) {
        TRY(grid->backend->read_rows(grid, from_y, 1, seams->row, error));
        seams->row_y = from_y;
    }
    for (int plane = 0; plane < grid->planes; plane++)
        bits_put(captured_row(seams, y, plane), x - box->x,
                 is_captured ? bits_test(captured_row(seams, from_y, plane), from_x - box->x)
                             : bits_test(seams->row + plane * grid->plane_words, from_x));
    return CW_OK;
}

static cw_status show_neighbours(seams *seams, cw_error *error) {
    const cw_box *box = seams->box, *extent = &seams->grid->extent;
    for (int64_t y = -1; y <= extent->height; y += extent->height + 1)
        for (int64_t x = MAX(box->x, -1); x < MIN(box->x + box->width, extent->width + 1); x++)
            TRY(show_neighbour(seams, x, y, error));
    for (int64_t y = MAX(box->y, 0); y < MIN(box->y + box->height, extent->height); y++)
        TRY(show_neighbour(seams, -1, y, error) ?: show_neighbour(seams, extent->width, y, error));
    return CW_OK;
}

static cw_status capture_seams(dense_grid *grid, const window *window, void *capture,
                               cw_error *error) {
    cw_box box = window->box;
    box.x -= grid->extent.x;
    box.y -= grid->extent.y;
    seams seams = {grid, &box, capture, malloc((size_t)grid->row_words * sizeof(uint64_t)), -1};
    cw_status status = seams.row ? show_neighbours(&seams, error) : FAIL_MEMORY(error);
    free(seams.row);
    return status;
}

cw_status dense_capture(dense_grid *grid, const window *window, void *capture, cw_error *error) {
    if (grid->backend->capture && !dense_is_compiling(grid)) {
        cw_status status = grid->backend->capture(grid, window, capture, error);
        if (status != CW_ERROR_UNSUPPORTED)
            return status;
    }
    memset(capture, 0, window_bytes(window, grid->planes));
    TRY(capture_inside(grid, window, capture, error));
    return window->across_seams && grid->setup.topology.kind != TOPOLOGY_DEAD_EDGES
               ? capture_seams(grid, window, capture, error)
               : CW_OK;
}
