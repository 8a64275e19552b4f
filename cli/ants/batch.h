/* What sweep, prove and probe share. batch_request.c reads the command line, and batch.c reports
 * how the run went. */
#ifndef CLI_ANTS_BATCH_H
#define CLI_ANTS_BATCH_H

#include "ants/rows/rows.h"
#include "compute.h"

typedef struct batch {
    const struct batch_kind *kind;
    ant_rows rows;
    job_list list;
    cw_ant_lattice lattice;
    const char *turns;
    uint64_t states;
    compute compute;
    bool resume;
    uint64_t lanes;
    const char *stats_path;
} batch;

typedef struct batch_kind {
    const char *command; /* "cellwarp ants sweep" */
    const char *synopsis, *examples;
    const char *memory_help; /* of --max-memory; NULL for the usual */
    int max_operands;
    ant_question question;
    /* Returns an exit status. */
    int (*read_operands)(batch *batch, const char *const *operands, int count);
} batch_kind;

int batch_main(const batch_kind *kind, int argc, const char **argv);
void batch_add_options(options *options, batch *batch);
/* After the operands: reports seeds that lack a patch or noise, and the reverse. Returns an exit
 * status. */
int batch_check_seeds(const batch *batch);

#endif
