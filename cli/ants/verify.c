/* cellwarp ants verify: replay a file of proofs with the reference walker. */
#include <inttypes.h>
#include <stdio.h>

#include "ants/job_file.h"
#include "ants/job_options.h"
#include "ants/proof_file.h"
#include "command.h"
#include "compute.h"
#include "help.h"
#include "options.h"
#include "progress_bar.h"
#include "report.h"

static const char COMMAND[] = "cellwarp ants verify";
static const char examples[] = "  cellwarp ants verify proofs.csv\n"
                               "  cellwarp ants prove 2 8 1e6 | cellwarp ants verify -\n";

typedef struct verifier {
    job_file *file;
    cw_ant_lattice lattice;
    cw_ant_options options;
    progress_bar bar;
    uint64_t accepted, unresolved, misfits;
} verifier;

static bool show_rows_done(void *user, const cw_progress *progress) {
    verifier *verifier = user;
    cw_progress rows = *progress;
    rows.done = (double)verifier->accepted;
    rows.total = 0;
    return progress_bar_update(&verifier->bar, &rows);
}

static int verify_row(verifier *verifier, const listed_job *listed) {
    cw_ant_proof proof = {0};
    int exit_status = proof_file_read(verifier->file, &proof);
    if (exit_status != EXIT_DONE)
        return exit_status;
    cw_error error;
    const cw_ant_job job = listed_job_publish(listed);
    cw_status status = cw_ant_verify(&job, &proof, &verifier->options, &error);
    progress_bar_clear(&verifier->bar);
    if (status == CW_OK || status == CW_CANCELLED) {
        ++*(proof.out_of_memory                  ? &verifier->misfits
            : proof.outcome == CW_ANT_UNRESOLVED ? &verifier->unresolved
                                                 : &verifier->accepted);
        return report_status(status, &error);
    }
    return job_file_refuse(verifier->file, "%.200s: %s", listed->rule, error.message);
}

static int verify_file(verifier *verifier, const char *path) {
    progress_bar_init(&verifier->bar);
    verifier->options.progress = show_rows_done;
    verifier->options.progress_user = verifier;
    listed_job job;
    int status = job_file_open(path, &verifier->file);
    if (status == EXIT_DONE)
        job_file_assume_lattice(verifier->file, verifier->lattice);
    while (status == EXIT_DONE && job_file_next(verifier->file, &job, &status))
        status = verify_row(verifier, &job);
    /* Or a prove that failed would pass through a pipe as a success. */
    if (status == EXIT_DONE && !job_file_field(verifier->file, "outcome"))
        status = job_file_refuse(verifier->file, "there is no header of ants prove");
    job_file_close(verifier->file);
    if (status != EXIT_DONE)
        return status;
    printf("%" PRIu64 " proved and accepted, %" PRIu64 " unresolved", verifier->accepted,
           verifier->unresolved);
    if (verifier->misfits)
        printf(", %" PRIu64 " out of memory", verifier->misfits);
    putchar('\n');
    return EXIT_DONE;
}

int ants_verify_main(int argc, const char **argv) {
    verifier verifier = {0};
    cw_ant_options_init(&verifier.options, sizeof verifier.options);
    options options = {.command = COMMAND,
                       .synopsis = "FILE.csv | - [OPTION...]",
                       .examples = examples,
                       .max_operands = 1};
    const option rows[] = {
        {"max-memory", 0, "SIZE", &option_memory, &verifier.options.max_memory,
         HELP_MEMORY("two fifths of what is free")},
        {0},
    };
    job_add_lattice_option(&options, &verifier.lattice);
    options_reword(&options, "lattice", HELP_ROWS_LATTICE);
    options_add(&options, rows);
    int status;
    if (options_parse(&options, argc, argv, &status))
        status = options.operand_count ? verify_file(&verifier, options.operands[0])
                                       : report_usage(COMMAND, "a file of proofs is needed");
    options_free(&options);
    return status;
}
