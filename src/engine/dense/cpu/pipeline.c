#include "engine/dense/cpu/pipeline.h"

#include "base/numbers.h"

enum {
    CACHE_LINE = 64,
    HANDED_ROWS = 2, /* of each generation */
    MAX_SLOTS = 2 * PIPELINE_MAX_DEPTH + PIPELINE_MAX_CHUNK,
};

_Static_assert((int)PIPELINE_MAX_CHUNK <= (int)FLIPS_MAX_ROWS, "a chunk gets its noise at once");

typedef struct rows {
    int64_t first, end;
} rows;

static size_t row_bytes(const pipeline *pipeline) {
    return (size_t)pipeline->store->row_words * sizeof(uint64_t);
}

size_t pipeline_ring_bytes(const pipeline *pipeline, int64_t depth) {
    int64_t slots = 2 * depth + pipeline->chunk + STEPPER_SCRATCH_ROWS;
    return (size_t)(slots * pipeline->stepper->row_words) * sizeof(uint64_t);
}

static rows in_chunk(const pipeline *pipeline, rows some, int64_t start) {
    return (rows){MAX(some.first, start), MIN(some.end, start + pipeline->chunk)};
}

/* The part of the chunk from row `start` that the band makes, `margin` generations before its last.
 * Those that it loads include the two below. */
static rows needed_rows(const pipeline *pipeline, const pipeline_band *band, int64_t margin,
                        bool loaded, int64_t start) {
    rows needed = {band->top - margin, band->bottom + margin};
    if (band->takes_from_below)
        needed.end = band->bottom - margin + (loaded ? HANDED_ROWS : 0);
    if (!pipeline->store->layout.wraps)
        needed = (rows){MAX(needed.first, 0), MIN(needed.end, pipeline->store->base.rows)};
    return in_chunk(pipeline, needed, start);
}

static int64_t row_offset(const cpu_store *store, int64_t y) {
    return (y >= 0 && y < store->base.rows ? y : floor_mod(y, store->base.rows)) * store->row_words;
}

static void load_row(const pipeline *pipeline, const uint64_t *from, int64_t y, uint64_t *row) {
    stepper_load_row(pipeline->stepper, from + row_offset(pipeline->store, y), row);
}

static void store_row(const pipeline *pipeline, uint64_t *row, uint64_t *to, int64_t y) {
    stepper_store_row(pipeline->stepper, row, to + row_offset(pipeline->store, y));
}

/* `window` has the chunk from row `start`, `margin` generations before the last. Row y of that
 * generation waits in row y - margin, which is not written until the same chunk is finished. */
static void hand_over(const pipeline *pipeline, const pass *pass, const pipeline_band *band,
                      int64_t margin, int64_t start, uint64_t *const *window) {
    const int64_t top = band->top - margin, bottom = band->bottom - margin;
    const rows given = in_chunk(pipeline, (rows){top, top + HANDED_ROWS}, start);
    for (int64_t y = given.first; band->gives_up && y < given.end; y++)
        store_row(pipeline, window[y - start], pass->to, y - margin);
    const rows taken = in_chunk(pipeline, (rows){bottom, bottom + HANDED_ROWS}, start);
    for (int64_t y = taken.first; band->takes_from_below && y < taken.end; y++) {
        pool_await(band->takes_from_below, band->stamp);
        load_row(pipeline, pass->to, y - margin, window[y - start]);
    }
}

/* Puts what lies beyond the edges of a world that does not wrap round the rows about to be stepped.
 * above[0] is the row above them. */
static void fill_surroundings(const stepper *stepper, const uint64_t *cells, rows needed,
                              uint64_t *const *above) {
    const cpu_store *store = stepper->store;
    if (needed.first == 0)
        stepper_clear_row(stepper, above[0]);
    if (needed.end == store->base.rows)
        stepper_clear_row(stepper, above[needed.end - needed.first + 1]);
    if (topology_is_twisted(&store->base.setup.topology))
        for (int64_t y = needed.first - 1; y <= needed.end; y++)
            seams_join(stepper, cells, y, *above++);
}

/* Counts rows just stepped, while they are in the cache. Of those that two bands make, each counts
 * its own. rows[0] is row `made.first`. */
static void tally(const pipeline *pipeline, const pipeline_band *band, int64_t margin, rows made,
                  uint64_t *const *rows, cell_stats *stats) {
    const cpu_store *store = pipeline->store;
    const int64_t end = MIN(made.end, band->bottom - (band->takes_from_below ? margin : 0));
    row_list list = {.planes = store->base.planes,
                     .offset = stepper_states(pipeline->stepper, *rows) - *rows,
                     .stride = pipeline->stepper->plane_stride};
    for (int64_t y = MAX(made.first, band->top - (band->gives_up ? margin : 0)); y < end;
         y += list.count) {
        list.rows = rows + (y - made.first);
        list.count = (y < 0 ? MIN(end, 0) : end) - y;
        cpu_store_tally(store, &list, y < 0 ? y + store->base.rows : y, stats);
    }
}

/* Memory that the next chunk will need, fetched a little at a time while this one is stepped. */
typedef struct prefetch {
    const char *at, *end;
    ptrdiff_t portion;
} prefetch;

static prefetch plan_prefetch(const pipeline *pipeline, const uint64_t *buffer, rows needed,
                              int64_t portions) {
    int64_t first = MAX(needed.first, 0), end = MIN(needed.end, pipeline->store->base.rows);
    if (first >= end || !pipeline->prefetches)
        return (prefetch){0};
    int64_t bytes = (int64_t)row_bytes(pipeline);
    return (prefetch){(const char *)buffer + first * bytes, (const char *)buffer + end * bytes,
                      (ptrdiff_t)round_up(ceil_div((end - first) * bytes, portions), CACHE_LINE)};
}

static void prefetch_portion(prefetch *prefetch) {
    for (ptrdiff_t done = 0; done < prefetch->portion && prefetch->at < prefetch->end;
         done += CACHE_LINE, prefetch->at += CACHE_LINE)
        __builtin_prefetch(prefetch->at, 0, 2);
}

void pipeline_run(const pipeline *pipeline, const pass *pass, const pipeline_band *band,
                  uint64_t *ring) {
    const cpu_store *store = pipeline->store;
    const int64_t depth = pass->depth, chunk = pipeline->chunk, slot_count = 2 * depth + chunk;
    const int64_t slot_words = pipeline->stepper->row_words;
    const int64_t top = band->top;

    /* The ring twice round, so that any stretch of it is in one piece. */
    uint64_t *slots[2 * MAX_SLOTS], *scratch[STEPPER_SCRATCH_ROWS];
    ring += (ptrdiff_t)KERNEL_GHOSTS_BEFORE * store->layout.lanes;
    for (int64_t i = 0; i < slot_count; i++, ring += slot_words)
        slots[i] = slots[slot_count + i] = ring;
    for (int i = 0; i < STEPPER_SCRATCH_ROWS; i++, ring += slot_words)
        scratch[i] = ring;

    int64_t oldest = 0, front = store->layout.wraps ? top - depth : MAX(top - depth, 0);
    for (; front - depth < band->bottom; front += chunk, oldest = (oldest + chunk) % slot_count) {
        uint64_t *const *window = slots + oldest + 2 * depth;
        rows loaded = needed_rows(pipeline, band, depth, true, front);
        for (int64_t y = loaded.first; y < loaded.end; y++)
            load_row(pipeline, pass->from, y, window[y - front]);

        rows finished = needed_rows(pipeline, band, 0, false, front - depth);
        prefetch reads = plan_prefetch(
            pipeline, pass->from, needed_rows(pipeline, band, depth, true, front + chunk), depth);
        prefetch writes = plan_prefetch(pipeline, pass->to, finished, depth);
        for (int64_t taken = 1; taken <= depth; taken++) {
            prefetch_portion(&reads);
            prefetch_portion(&writes);
            window -= 2; /* window[i] holds row front - taken + i - 1, and will hold the next */
            const int64_t margin = depth - taken, start = front - taken;
            const rows needed = needed_rows(pipeline, band, margin, false, start);
            if (needed.first < needed.end) {
                uint64_t *const *above = window + (needed.first - start);
                if (!store->layout.wraps)
                    fill_surroundings(pipeline->stepper, pass->from, needed, above);
                stepper_step(pipeline->stepper, pass->generation + (uint64_t)taken - 1, !margin,
                             needed.first, needed.end - needed.first, above, scratch);
                if (pass->stats)
                    tally(pipeline, band, margin, needed, above, &pass->stats[taken - 1]);
            }
            if (margin)
                hand_over(pipeline, pass, band, margin, start, window);
        }
        if (band->gives_up && finished.first == top && top < finished.end)
            *band->gives_up = band->stamp;
        for (int64_t y = finished.first; y < finished.end; y++)
            store_row(pipeline, window[y - (front - depth)], pass->to, y);
    }
}
