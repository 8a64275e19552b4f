/* The highway detector that all walkers share.
 *
 * A history is a row of moves, newest first, each of `move_bits` bits as in a slot's log.
 * Positions p steps apart keep their distance exactly as long as
 * the moves repeat after p, so all is found by comparing bits. */
#ifndef ANTS_HIGHWAY_H
#define ANTS_HIGHWAY_H

#include "ants/job.h"
#include "base/numbers.h"

enum {
    TRAIL_POSITIONS = 250000,
    HIGHWAY_MAX_PERIOD = 50000,
    LONG_FLOOR = 20000,
    SHORT_FLOOR = 2000,
};

/* For how many steps a period must have held before the search takes it. */
static inline int64_t highway_span(int64_t period, int64_t floor) {
    return MAX(4 * period, floor);
}

/* Where a history ends. */
typedef struct trail_end {
    int lattice;
    int64_t x, y; /* the last cell on the board, from its corner */
    int64_t grid;
} trail_end;

/* Fills in the periods and the displacement, from the steps and `escaped` that `result` has. The
 * history has the last TRAIL_POSITIONS moves, or all. */
void highway_detect(const uint64_t *history, int move_bits, trail_end end, cw_ant_result *result);

/* A seeded board or a noisy turn leaves the onset empty. */
static inline bool job_has_onset(const ant_job *job) {
    return !job->seeded && job->turn_noise == 0;
}

/* Looks through a highway's moves, a piece at a time, for the last that breaks its period. */
typedef struct onset_search {
    uint64_t steps;
    int64_t period;
    int move_bits;
    uint64_t pattern[4 * HIGHWAY_MAX_PERIOD / 64 + 2]; /* one period, and a word more */
    int64_t onset;                                     /* -1 until it is known */
    uint64_t last_break;                               /* so far, for a search that goes forwards */
} onset_search;

/* Starts on a result with a period, and searches the `length` moves of its history. */
void onset_begin(onset_search *search, const cw_ant_result *result, const uint64_t *history,
                 int move_bits, int64_t length);

/* The number of steps up to the newest of `count` moves that breaks the period, or 0 if none does.
 * They start at move `at` of `moves`, which is `age` moves older than the exit. */
uint64_t onset_find_break(const onset_search *search, uint64_t age, const uint64_t *moves,
                          int64_t at, int64_t count);

/* Searches such moves for the onset, when all the newer ones were searched before. */
void onset_continue(onset_search *search, uint64_t age, const uint64_t *moves, int64_t at,
                    int64_t count);

#endif
