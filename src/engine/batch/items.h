/* The numbers in a caller's arrays, read and written one at a time. */
#ifndef ENGINE_BATCH_ITEMS_H
#define ENGINE_BATCH_ITEMS_H

#include "engine/batch/backend.h"

/* The order of a job's strides. */
enum {
    AXIS_WORLD,
    AXIS_LAYER,
    AXIS_ROW,
    AXIS_ITEM,
    AXIS_COUNT,
};

static inline int64_t batch_item_bytes(cw_cell_type type) {
    static const uint8_t bytes[] = {1, 1, 2, 4, 8, 2, 2, 4, 8, 1};
    return bytes[type];
}

static inline int64_t batch_row_items(cw_cell_type type, int64_t width) {
    return type == CW_CELL_BIT ? (width + 7) / 8 : width;
}

/* Of one packed world. */
static inline int64_t batch_world_bytes(const batch_setup *setup, cw_cell_type type) {
    return batch_row_items(type, setup->width) * setup->height * setup->depth *
           batch_item_bytes(type);
}

static inline size_t batch_rule_index(const batch_setup *setup, const cw_batch_job *job,
                                      uint64_t world) {
    return job->rule_of_world ? job->rule_of_world[world] : world % setup->rule_count;
}

static inline const rule *batch_rule_of(const batch_setup *setup, const cw_batch_job *job,
                                        uint64_t world) {
    return setup->rules[batch_rule_index(setup, job, world)];
}

/* The bits of the item that stands for a state. */
uint64_t batch_item_of_state(cw_cell_type type, unsigned state);

/* Reads a world of a checked job on the host into a byte per cell, or names its first number that
 * is no state. `states` may be NULL. */
cw_status batch_read_world(const batch_setup *setup, const cw_batch_job *job, uint64_t world,
                           uint8_t *states, cw_error *error);

/* Writes a byte per cell as one packed world of a type. */
void batch_write_world(const batch_setup *setup, cw_cell_type type, const uint8_t *states,
                       void *items);

#endif
