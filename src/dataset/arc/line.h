/* ARC tasks of one dimension, whose grids are single rows. An entry is a whole neighbourhood. */
#ifndef DATASET_ARC_LINE_H
#define DATASET_ARC_LINE_H

#include "dataset/arc/task.h"
#include "rule/line/line.h"

enum {
    ARC_MAX_LINE_RANGE = 7 /* so that a neighbourhood is a number of 64 bits */
};

/* As arc_task_make. It fills in only the inputs' states, and the outputs. */
bool arc_line_task_make(arc_task *task, const arc_setting *setting, const line_rule *rule,
                        double density, uint64_t index, uint32_t attempt);

#endif
