/* The steps of general slots (ants/general.cuh) on the CPU. */
#ifndef ANTS_CPU_GENERAL_H
#define ANTS_CPU_GENERAL_H

#include "ants/cpu/ant.h"

/* Puts the moves of an ant in its group's table from `first_row` on, and returns their end. */
unsigned general_tabulate(ant *ant, ant_move *table, unsigned first_row);

/* Single steps, to the end of the run at most. */
void general_step_with_care(ant *ant);

/* Takes whole runs, with 1 to GROUP_SIZE ants in turn, until one of them needs attention. */
void general_run_together(ant *const *group, int count);

#endif
