/* The table of moves (step.cuh) and the log of a general slot (slot.cuh). Compiled as C, and as
 * CUDA after both. */
#ifndef ANTS_GENERAL_CUH
#define ANTS_GENERAL_CUH

#ifndef __CUDACC_RTC__
#include "ants/slot.cuh"
#include "ants/step.cuh"
#endif

/* What a general slot needs beyond its ant_slot. It stays the same throughout a job. */
typedef struct slot_rule {
    ant_action actions[ANT_MAX_ACTIONS]; /* by state * colours + colour */
    int move_count;
    unsigned long long noise_threshold, noise_seed;
} slot_rule;

/* With turn noise, the mirrored moves follow the others. */
static inline int slot_table_size(const slot_rule *rule) {
    return rule->noise_threshold ? 2 * rule->move_count : rule->move_count;
}

/* An entry of the table. Its `heading` is the move as the log has it. */
static inline ant_move slot_move(const ant_slot *slot, const slot_rule *rule, int index) {
    const int mirrored = index >= rule->move_count, headings = lattice_headings(slot->lattice);
    const int row = (index - mirrored * rule->move_count) / slot->colours;
    const ant_action action = rule->actions[row / headings * slot->colours + index % slot->colours];
    ant_move move =
        ant_move_of(slot->lattice, slot->colours, action, row % headings, mirrored, WINDOW_SIDE);
    move.heading = (unsigned char)move_of_heading(slot->lattice, move.heading);
    return move;
}

/* Logs the run that has this step. Its last move is lowest in `moves`. */
static inline void log_general_run(unsigned short *log, log_kind kind, unsigned long long step,
                                   unsigned moves) {
    unsigned short *entry = log + log_index(kind, step - step % GENERAL_RUN);
    if (kind == LOG_HEADINGS)
        *entry++ = (unsigned short)(moves >> 16);
    *entry = (unsigned short)moves;
}

/* The same for a run that has come only as far as this step. */
static inline void log_general_step(unsigned short *log, log_kind kind, unsigned long long step,
                                    unsigned moves) {
    log_general_run(log, kind, step,
                    moves << log_move_bits(kind) * (GENERAL_RUN - 1 - step % GENERAL_RUN));
}

#endif
