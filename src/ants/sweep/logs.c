#include "ants/sweep/logs.h"

#include <string.h>

#include "base/bits.h"
#include "base/numbers.h"

enum {
    HISTORY_WORDS = 4 * LOG_MOVES / 64
};

/* Fills a history with a slot's moves since step `from`, or with those that its ring still holds,
 * and returns their number. */
static int64_t read_history(const uint16_t *log, const ant_slot *slot, uint64_t from,
                            uint64_t history[HISTORY_WORDS]) {
    const log_kind kind = slot_log_kind(slot);
    const unsigned run = log_entry_moves(kind), width = log_move_bits(kind);
    memset(history, 0, (size_t)width * LOG_MOVES / 8);
    int64_t length = 0;
    for (uint64_t left = slot->steps;
         left > from && length + run_length(slot->general) <= LOG_MOVES;) {
        const unsigned count = (unsigned)((left - 1) & (run - 1)) + 1, bits = count * width;
        bits_merge(history, length * width, bits,
                   (unsigned)log[log_index(kind, left - 1)] >> (RUN - bits));
        length += count;
        left -= count;
    }
    return MIN(length, (int64_t)(slot->steps - from));
}

void log_judge(const uint16_t *log, const ant_slot *slot, int grid, cw_ant_result *result,
               onset_search *search) {
    result->colours = slot->colours;
    result->escaped = slot->status == SLOT_ESCAPED;
    result->steps = slot->steps;
    result->width = slot->box.right - slot->box.left + 1;
    result->height = slot->box.bottom - slot->box.top + 1;

    uint64_t history[HISTORY_WORDS];
    const int64_t length = read_history(log, slot, 0, history);
    const int move_bits = (int)log_move_bits(slot_log_kind(slot));
    highway_detect(history, move_bits, (trail_end){slot->lattice, slot->x, slot->y, grid}, result);
    if (search && result->period) {
        onset_begin(search, result, history, move_bits, length);
        result->onset = search->onset;
    }
}

/* The rest was in the ring at the exit, whatever part of a run that left unfinished. */
static uint64_t steps_to_replay(const onset_search *search) {
    return search->steps - (LOG_MOVES - GENERAL_RUN);
}

unsigned slot_steps_again(const ant_slot *slot, const onset_search *search) {
    return (unsigned)MIN(steps_to_replay(search) - slot->steps, LOG_MOVES - RUN);
}

void log_compare_replay(const uint16_t *log, const ant_slot *slot, uint64_t from,
                        onset_search *search) {
    uint64_t history[HISTORY_WORDS];
    const int64_t length = read_history(log, slot, from, history);
    search->last_break = onset_find_break(search, search->steps - slot->steps, history, 0, length)
                             ?: search->last_break;
    if (slot->steps == steps_to_replay(search))
        search->onset = (int64_t)search->last_break;
}

/* Its first move undoes the last but one, so its count starts at the parity of that. */
void slot_turn_back(ant_slot *slot) {
    slot->backward = true;
    slot->status = SLOT_WALKING;
    slot->steps %= 2;
    slot->recent_moves = ~slot->recent_moves;
}

uint64_t slot_step_reached(const ant_slot *slot, uint64_t steps) {
    return steps - (slot->steps - steps % 2);
}

unsigned slot_steps_back(const ant_slot *slot, const onset_search *search) {
    return (unsigned)MIN(slot_step_reached(slot, search->steps) - 1, LOG_MOVES - RUN);
}

static uint64_t reverse_run(unsigned run) {
    run = (run & 0x5555) << 1 | (run >> 1 & 0x5555);
    run = (run & 0x3333) << 2 | (run >> 2 & 0x3333);
    run = (run & 0x0f0f) << 4 | (run >> 4 & 0x0f0f);
    return (run & 0x00ff) << 8 | (run >> 8 & 0x00ff);
}

void log_search_onset(const uint16_t *log, uint64_t from, uint64_t to, onset_search *search) {
    uint64_t moves[LOG_MOVES / 64] = {0};
    for (uint64_t run = from / RUN; run * RUN < to; run++)
        bits_merge(moves, (int64_t)(run - from / RUN) * RUN, RUN,
                   reverse_run(~(unsigned)log[run % LOG_RUNS]));
    onset_continue(search, 1 + from - search->steps % 2, moves, (int64_t)(from % RUN),
                   (int64_t)(to - from));
}
