/* Counts proofs by rule and by kind of highway. docs/ant-tally.md defines a kind. */
#ifndef CELLWARP_ANT_TALLY_H
#define CELLWARP_ANT_TALLY_H

#include <cellwarp/ant_proofs.h>

typedef struct cw_ant_kind {
    size_t struct_size;
    /* The same for walks that differ only in phase, place, rotation or reflection, under any rule.
     * 0 for the jobs without a proof. */
    uint64_t kind;
    uint64_t count; /* of jobs */
    double share;   /* of all those of its rule */
    uint64_t first; /* the number of its first row, from 0 */
} cw_ant_kind;

/* Fills in the next row, or returns false when there are no more. The job's rule must last until
 * the next call. `*count` is 1, and may be set to the number of jobs that the row stands for. */
typedef bool (*cw_ant_row_fn)(void *user, cw_ant_job *job, cw_ant_proof *proof, uint64_t *count);

/* Takes a kind, with the job and the proof of its first row. Return false to cancel. */
typedef bool (*cw_ant_kind_fn)(void *user, const cw_ant_job *job, const cw_ant_proof *proof,
                               const cw_ant_kind *kind);

/* Reads all rows, in memory that grows only with the kinds. Then it gives the kinds: the rules in
 * the order of the rows, and each rule's commonest kind first. Both functions are called on the
 * caller's thread. A proof whose ant does not move as it says is CW_ERROR_INPUT. Of the options,
 * which may be NULL, `threads`, `reference`, the memory and the progress count. */
CW_API cw_status cw_ants_tally_stream(cw_ant_row_fn next_row, cw_ant_kind_fn take_kind, void *user,
                                      const cw_ant_options *options, cw_error *error);

#endif
