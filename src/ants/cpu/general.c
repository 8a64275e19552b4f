#include "ants/cpu/general.h"

#include <string.h>

#include "ants/cpu/interleave.h"
#include "ants/turn_noise.cuh"
#include "ants/walker.h"
#include "base/numbers.h"

/* Bit i is set if step i of the run that has this step swaps left and right. */
INLINE unsigned swaps_of_run(const slot_rule *rule, uint64_t step) {
    return rule->noise_threshold ? turn_noise_run(rule->noise_threshold, rule->noise_seed,
                                                  step / GENERAL_RUN, GENERAL_RUN)
                                 : 0;
}

unsigned general_tabulate(ant *ant, ant_move *table, unsigned first_row) {
    const window *window = ant->window;
    ant->table = table;
    ant->first_row = first_row;
    ant->row = first_row + window->slot->row;
    unsigned end = first_row;
    for (int i = 0; i < slot_table_size(window->rule); i++, end++) {
        table[end] = slot_move(window->slot, window->rule, i);
        table[end].next_row += (uint16_t)first_row;
    }
    return end;
}

void general_step_with_care(ant *ant) {
    window *window = ant->window;
    const log_kind kind = slot_log_kind(window->slot);
    const unsigned swaps = swaps_of_run(window->rule, ant->steps);
    do {
        const unsigned mirror =
            (swaps >> ant->steps % GENERAL_RUN & 1) * (unsigned)window->rule->move_count;
        ant_walker walker = {window->cells + ant->at, ant->table + ant->row};
        const ant_move move = *walker_step(&walker, ant->table, mirror + *walker.cell);
        ant->row = (unsigned)(walker.row - ant->table);
        ant->moves = ant->moves << log_move_bits(kind) | move.heading;
        log_general_step(window->log, kind, ant->steps, ant->moves);
        move_with_care(ant, move.dx, move.dy);
    } while (ant->left && ant->steps % GENERAL_RUN);
}

/* A run's moves as the log has them, from a byte for each. */
INLINE unsigned moves_of_run(const uint8_t logged[GENERAL_RUN], log_kind kind) {
    uint64_t moves;
    memcpy(&moves, logged, sizeof moves);
    if (kind == LOG_SQUARE) {
        moves *= 0x40100401;
        return (unsigned)(moves >> 16 & 0xff00) | (unsigned)(moves >> 56);
    }
    moves = (moves * 0x1001 >> 8 & UINT64_C(0x00ff00ff00ff00ff)) * 0x01000001;
    return (unsigned)(moves & 0xffff0000) | (unsigned)(moves >> 48);
}

INLINE void run_together(ant *const *group, const int count, const bool noisy) {
    const ant_move *table = group[0]->table;
    ant_walker walker[GROUP_SIZE];
    uint8_t logged[GROUP_SIZE][GENERAL_RUN];
    uint16_t *log[GROUP_SIZE];
    unsigned swaps[GROUP_SIZE], mirror[GROUP_SIZE];
    log_kind kind[GROUP_SIZE];
    unsigned runs = UINT32_MAX, done = 0;
    for (int i = 0; i < count; i++) {
        const window *window = group[i]->window;
        walker[i] = (ant_walker){group[i]->window->cells + group[i]->at, table + group[i]->row};
        mirror[i] = (unsigned)window->rule->move_count;
        kind[i] = slot_log_kind(window->slot);
        log[i] = window->log;
        runs = MIN(runs, group[i]->left / GENERAL_RUN);
    }
    for (bool safe = true; safe && done < runs; done++) {
        const uint64_t taken = (uint64_t)done * GENERAL_RUN;
        for (int i = 0; i < count; i++)
            swaps[i] = noisy ? swaps_of_run(group[i]->window->rule, group[i]->steps + taken) : 0;
#pragma GCC unroll 8
        for (int step = 0; step < GENERAL_RUN; step++) {
#pragma GCC unroll 8
            for (int i = 0; i < count; i++) {
                const size_t column = (size_t)(swaps[i] >> step & 1) * mirror[i] + *walker[i].cell;
                const uint8_t heading = walker_step(&walker[i], table, column)->heading;
                /* Or the compiler would keep them in registers, which the ants need. */
                ((volatile uint8_t *)logged[i])[step] = heading;
            }
        }
#pragma GCC unroll 8
        for (int i = 0; i < count; i++) {
            const uint64_t step = group[i]->steps + taken;
            if (kind[i] == LOG_SQUARE)
                log_general_run(log[i], LOG_SQUARE, step, moves_of_run(logged[i], LOG_SQUARE));
            else
                log_general_run(log[i], LOG_HEADINGS, step, moves_of_run(logged[i], LOG_HEADINGS));
            safe &= is_safe(group[i], (size_t)(walker[i].cell - group[i]->window->cells));
        }
    }
    for (int i = 0; i < count; i++) {
        group[i]->at = (int)(walker[i].cell - group[i]->window->cells);
        group[i]->row = (unsigned)(walker[i].row - table);
        group[i]->steps += (uint64_t)done * GENERAL_RUN;
        group[i]->left -= done * GENERAL_RUN;
    }
}

void general_run_together(ant *const *group, int count) {
    bool noisy = false;
    for (int i = 0; i < count; i++)
        noisy |= group[i]->window->rule->noise_threshold != 0;
    if (noisy) /* the draws take longer than the steps, so a constant count gains nothing */
        run_together(group, MIN(count, GROUP_SIZE), true);
    else if (count == 1)
        run_together(group, 1, false);
    else if (count == 2)
        run_together(group, 2, false);
    else if (count == 3)
        run_together(group, 3, false);
    else
        run_together(group, GROUP_SIZE, false);
}
