/* The kinds met so far, each with its count and its first row. */
#ifndef ANTS_TALLY_COUNTS_H
#define ANTS_TALLY_COUNTS_H

#include <cellwarp/ant_tally.h>

#include "ants/job.h"
#include "base/memory_budget.h"

typedef struct tally_row {
    ant_job job;
    cw_ant_proof proof;
    uint64_t number, count, kind;
    bool has_kind;
} tally_row;

/* Set `memory`; the rest starts at 0. */
typedef struct kind_counts {
    memory_budget *memory;
    void *rule_tree, *kind_tree;
    struct counted_kind **kinds;
    size_t count, capacity;
    ant_rule last_rule; /* of the last row, and its entry */
    struct counted_rule *last;
} kind_counts;

cw_status kind_counts_add(kind_counts *counts, const tally_row *row, cw_error *error);
cw_status kind_counts_give(kind_counts *counts, cw_ant_kind_fn take_kind, void *user,
                           cw_error *error);
void kind_counts_free(kind_counts *counts);

#endif
