#include "ants/world/watch.h"

#include "base/numbers.h"

enum {
    LEAST_ENTRIES = 64,
    MOST_ENTRIES = 1 << 20,
    STEPS_PER_ENTRY = 128, /* a mark that recurs more often would slow the walker */
    SPARE_TILES = 16,
};

void watch_begin(period_watch *watch, uint64_t now, uint64_t least_steps, size_t tiles) {
    if (!watch->ends)
        watch->first_began = now;
    const uint64_t length = least_steps + (now - watch->first_began) / 2;
    watch->mark = watch->recent;
    watch->ends = now + length;
    watch->last_seen = now;
    watch->most_tiles = tiles + tiles / 2 + SPARE_TILES;
    watch->count = 0;
    watch->most_entries = (size_t)MIN(LEAST_ENTRIES + length / STEPS_PER_ENTRY, MOST_ENTRIES);
}

static bool make_room(period_watch *watch, memory_budget *memory) {
    if (watch->count < watch->capacity)
        return true;
    const size_t capacity = MAX(2 * watch->capacity, LEAST_ENTRIES);
    watch_entry *log =
        budget_grow(memory, watch->log, watch->capacity * sizeof *log, capacity * sizeof *log);
    if (!log)
        return false;
    watch->log = log;
    watch->capacity = capacity;
    return true;
}

void watch_log(period_watch *watch, uint64_t now, memory_budget *memory) {
    if (watch->count == watch->most_entries || !make_room(watch, memory)) {
        watch->most_entries = watch->count;
        watch->mark = watch->mark * UINT64_C(0x9E3779B97F4A7C15) + 1; /* unlikely to recur */
        return;
    }
    /* Knuth, Morris and Pratt's failure function. */
    watch_entry *log = watch->log;
    const uint64_t gap = now - watch->last_seen;
    size_t border = watch->count ? log[watch->count - 1].border : 0;
    while (border && log[border].gap != gap)
        border = log[border - 1].border;
    border += watch->count && log[border].gap == gap;
    log[watch->count++] = (watch_entry){gap, border};
    watch->last_seen = now;
}

uint64_t watch_guess(const period_watch *watch, uint64_t now) {
    if (!watch->count)
        return 0;
    const size_t gaps = watch->count - watch->log[watch->count - 1].border;
    if (2 * gaps > watch->count)
        return 0;
    uint64_t period = 0;
    for (size_t i = 0; i < gaps; i++)
        period += watch->log[i].gap;
    return watch->count == watch->most_entries || now - watch->last_seen < period ? period : 0;
}

void watch_reset(period_watch *watch, memory_budget *memory) {
    budget_free(memory, watch->log, watch->capacity * sizeof *watch->log);
    *watch = (period_watch){0};
}
