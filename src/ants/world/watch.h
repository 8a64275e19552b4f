/* Guesses the period of a walk, at almost no cost to it.
 *
 * The walker keeps a hash of its last sixty or so moves. A watch marks the hash that it begins
 * with, and logs the gaps between the steps at which that recurs. If the gaps repeat, so may the
 * walk. Each watch is longer than the last, so that failed guesses cost a bounded part of the time.
 */
#ifndef ANTS_WORLD_WATCH_H
#define ANTS_WORLD_WATCH_H

#include "base/memory_budget.h"

typedef struct watch_entry {
    uint64_t gap;
    size_t border; /* the longest proper prefix of the gaps so far that is also their suffix */
} watch_entry;

/* Times are step counts. All 0 is a watch that is over. */
typedef struct period_watch {
    uint64_t recent, mark;
    uint64_t first_began, ends, last_seen;
    size_t most_tiles; /* it also ends when the board has more, as a highway soon makes it */
    watch_entry *log;
    size_t count, capacity, most_entries;
} period_watch;

/* Begins the next watch. It lasts at least `least_steps`, unless the board grows fast. */
void watch_begin(period_watch *watch, uint64_t now, uint64_t least_steps, size_t tiles);
/* For when `recent` equals `mark`. */
void watch_log(period_watch *watch, uint64_t now, memory_budget *memory);
/* The period that the log suggests, or 0. */
uint64_t watch_guess(const period_watch *watch, uint64_t now);
/* Frees the log, and makes the next watch a first one. */
void watch_reset(period_watch *watch, memory_budget *memory);

#endif
