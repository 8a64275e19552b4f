/* A batch's rules, if they have netlists or trees. A few are compiled into the kernel as forms. In
 * a longer list the trees are flattened or walked, so that one kernel serves any number of them.
 *
 * The device has an array of words: the forms' tables, a code for each rule of the list, and the
 * trees that are walked. A code is the number of a form or, past those, the word where a tree
 * begins. */
#ifndef ENGINE_BATCH_CUDA_TABLES_H
#define ENGINE_BATCH_CUDA_TABLES_H

#include "engine/batch/backend.h"
#include "engine/dense/cuda/forms.h"

typedef struct batch_tables {
    rule_forms forms;
    uint32_t *words;
    size_t word_count;
    bool walks;
    double cycles; /* as in rule_forms */
} batch_tables;

/* `room` is the shared memory for trees. Call batch_tables_free even if it fails. */
cw_status batch_tables_make(const batch_setup *setup, size_t room, batch_tables *tables,
                            cw_error *error);
void batch_tables_free(batch_tables *tables);

#endif
