#include "dense/cpu/pipeline.h"

#include <string.h>

#include "base/numbers.h"

enum {
    CACHE_LINE = 64,
    MAX_SLOTS = 2 * PIPELINE_MAX_DEPTH + PIPELINE_MAX_CHUNK
};

typedef struct rows {
    int64_t first, end;
} rows;

static int64_t working_row_words(const pipeline *pipeline) {
    const row_layout *layout = &pipeline->layout;
    return (KERNEL_GHOSTS_BEFORE + layout->vectors + KERNEL_GHOSTS_AFTER) * layout->lanes;
}

size_t pipeline_row_bytes(const pipeline *pipeline) {
    return (size_t)(pipeline->layout.vectors * pipeline->layout.lanes) * sizeof(uint64_t);
}

size_t pipeline_ring_bytes(const pipeline *pipeline, int64_t depth) {
    return (size_t)((2 * depth + pipeline->chunk) * working_row_words(pipeline)) * sizeof(uint64_t);
}

static void clear_row(const pipeline *pipeline, uint64_t *row) {
    memset(row - (ptrdiff_t)KERNEL_GHOSTS_BEFORE * pipeline->layout.lanes, 0,
           (size_t)working_row_words(pipeline) * sizeof *row);
}

/* The part of the chunk from row `start` that the band needs, `margin` generations before its last.
 */
static rows needed_rows(const pipeline *pipeline, rows band, int64_t margin, int64_t start) {
    rows needed = {MAX(start, band.first - margin),
                   MIN(start + pipeline->chunk, band.end + margin)};
    if (!pipeline->layout.wraps)
        needed = (rows){MAX(needed.first, 0), MIN(needed.end, pipeline->height)};
    return needed;
}

/* slots[i] holds row start + i - 1 of the generation before, and will hold row start + i. */
static void step_chunk(const pipeline *pipeline, rows needed, int64_t start,
                       uint64_t *const *slots) {
    if (!pipeline->layout.wraps) {
        if (needed.first == 0)
            clear_row(pipeline, slots[-start]);
        if (needed.end == pipeline->height)
            clear_row(pipeline, slots[needed.end - start + 1]);
    }
    /* Kernels take rows in pairs. The extra row goes on the side where the chunk was cut short. */
    if ((needed.end - needed.first) % 2) {
        if (needed.first > start)
            needed.first--;
        else
            needed.end++;
    }
    pipeline->rule->step(&pipeline->layout, pipeline->rule, slots + (needed.first - start),
                         needed.end - needed.first);
}

/* Memory that the next chunk will need, fetched a little at a time while this one is stepped. */
typedef struct prefetch {
    const char *at, *end;
    ptrdiff_t portion;
} prefetch;

static prefetch plan_prefetch(const pipeline *pipeline, const uint64_t *buffer, rows needed,
                              int64_t portions) {
    int64_t first = MAX(needed.first, 0), end = MIN(needed.end, pipeline->height);
    if (first >= end || !pipeline->prefetches)
        return (prefetch){0};
    int64_t row_bytes = (int64_t)pipeline_row_bytes(pipeline);
    return (prefetch){(const char *)buffer + first * row_bytes,
                      (const char *)buffer + end * row_bytes,
                      round_up(ceil_div((end - first) * row_bytes, portions), CACHE_LINE)};
}

static void prefetch_portion(prefetch *prefetch) {
    for (ptrdiff_t done = 0; done < prefetch->portion && prefetch->at < prefetch->end;
         done += CACHE_LINE, prefetch->at += CACHE_LINE)
        __builtin_prefetch(prefetch->at, 0, 2);
}

void pipeline_run(const pipeline *pipeline, int64_t depth, int64_t top, int64_t bottom,
                  const uint64_t *from, uint64_t *to, uint64_t *ring) {
    const row_layout *layout = &pipeline->layout;
    const int64_t row_words = layout->vectors * layout->lanes, chunk = pipeline->chunk;
    const int64_t slot_count = 2 * depth + chunk;
    const rows band = {top, bottom};

    uint64_t *slots[2 * MAX_SLOTS]; /* twice round, so that any stretch of it is in one piece */
    for (int64_t i = 0; i < slot_count; i++)
        slots[i] = slots[slot_count + i] = ring + i * working_row_words(pipeline) +
                                           (ptrdiff_t)KERNEL_GHOSTS_BEFORE * layout->lanes;

    int64_t oldest = 0, front = layout->wraps ? top - depth : MAX(top - depth, 0);
    for (; front - depth < bottom; front += chunk, oldest = (oldest + chunk) % slot_count) {
        uint64_t *const *window = slots + oldest + 2 * depth;
        rows loaded = needed_rows(pipeline, band, depth, front);
        for (int64_t y = loaded.first; y < loaded.end; y++) {
            int64_t source = y >= 0 && y < pipeline->height ? y : floor_mod(y, pipeline->height);
            pipeline->kernels->load_row(layout, 1, from + source * row_words, window[y - front]);
        }
        rows finished = needed_rows(pipeline, band, 0, front - depth);
        prefetch reads =
            plan_prefetch(pipeline, from, needed_rows(pipeline, band, depth, front + chunk), depth);
        prefetch writes = plan_prefetch(pipeline, to, finished, depth);
        for (int64_t generation = 1; generation <= depth; generation++) {
            prefetch_portion(&reads);
            prefetch_portion(&writes);
            window -= 2;
            rows needed = needed_rows(pipeline, band, depth - generation, front - generation);
            if (needed.first < needed.end)
                step_chunk(pipeline, needed, front - generation, window);
        }
        for (int64_t y = finished.first; y < finished.end; y++)
            memcpy(to + y * row_words, window[y - (front - depth)], pipeline_row_bytes(pipeline));
    }
}
