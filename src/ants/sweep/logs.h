/* From a slot's ring of moves (slot.cuh) to the detector's histories (highway.h). */
#ifndef ANTS_LOGS_H
#define ANTS_LOGS_H

#include "ants/slot.cuh"
#include "ants/sweep/highway.h"

/* Fills in a result from a slot that has stopped. With a `search`, it starts on the onset too. */
void log_judge(const uint16_t *log, const ant_slot *slot, int grid, cw_ant_result *result,
               onset_search *search);

/* The most steps that a general slot, started again, may take in the next slice. */
unsigned slot_steps_again(const ant_slot *slot, const onset_search *search);
/* Continues a search with the moves that such a slot logged since step `from`. */
void log_compare_replay(const uint16_t *log, const ant_slot *slot, uint64_t from,
                        onset_search *search);

/* Turns an escaped classic slot round. */
void slot_turn_back(ant_slot *slot);
/* The step that it is back at, of a walk of so many. */
uint64_t slot_step_reached(const ant_slot *slot, uint64_t steps);
/* The most steps that it may take in the next slice, for its log to hold them. */
unsigned slot_steps_back(const ant_slot *slot, const onset_search *search);

/* Continues a search with the moves that such a slot logged from one count of steps to another. */
void log_search_onset(const uint16_t *log, uint64_t from, uint64_t to, onset_search *search);

#endif
