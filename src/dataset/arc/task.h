/* One ARC task: soups, mended until the training pairs decide the test's output. */
#ifndef DATASET_ARC_TASK_H
#define DATASET_ARC_TASK_H

#include "dataset/arc/entries.h"
#include "dataset/arc/grid.h"

enum {
    ARC_MAX_PAIRS = 32
};

/* What all tasks of a dataset share. */
typedef struct arc_setting {
    arc_layout layout;
    arc_layout other_edges; /* what a solver might take the layout for */
    arc_family families[ARC_FAMILIES];
    bool wraps;
    int pairs; /* for training */
    uint64_t seed;
} arc_setting;

typedef struct arc_task {
    /* The training pairs, and then the test. */
    arc_grid inputs[ARC_MAX_PAIRS + 1];
    uint8_t outputs[ARC_MAX_PAIRS + 1][ARC_MAX_CELLS];
    uint64_t shown[ARC_MAX_PAIRS * ARC_MAX_CELLS]; /* room for line.c and table.c to work in */
} arc_task;

/* A function of the setting, the rule, the density, the index and the attempt. After false, another
 * attempt may succeed. */
bool arc_task_make(arc_task *task, const arc_setting *setting, const life_rule *rule,
                   double density, uint64_t index, uint32_t attempt);

#endif
