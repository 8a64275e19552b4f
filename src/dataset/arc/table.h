/* ARC tasks of 2D rules with many colours. An entry is a whole neighbourhood. */
#ifndef DATASET_ARC_TABLE_H
#define DATASET_ARC_TABLE_H

#include "dataset/arc/task.h"

/* As arc_task_make. It fills in only the inputs' states, and the outputs. */
bool arc_table_task_make(arc_task *task, const arc_setting *setting, const rule *rule,
                         double density, uint64_t index, uint32_t attempt);

#endif
