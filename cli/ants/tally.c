/* cellwarp ants tally: count a file of proofs by kind of highway. */
#include <inttypes.h>
#include <stdlib.h>

#include <cellwarp/ant_tally.h>

#include "ants/job_options.h"
#include "ants/proof_file.h"
#include "ants/rows/columns.h"
#include "base/error.h"
#include "base/file.h"
#include "base/numbers.h"
#include "command.h"
#include "compute.h"
#include "help.h"
#include "outputs.h"
#include "progress_bar.h"
#include "report.h"
#include "signals.h"

static const char COMMAND[] = "cellwarp ants tally";
static const char examples[] = "  cellwarp ants tally proofs.csv -o kinds.csv\n"
                               "  echo LLLR | cellwarp ants prove - - 1e8 --bg-seeds 1..1e6 "
                               "--patch 5 | cellwarp ants tally -\n"
                               "  cellwarp ants sheet kinds.csv -o kinds.png\n";

typedef struct tally_request {
    const char *output;
    cw_ant_lattice lattice;
    compute compute;

    job_file *file;
    int status; /* of the reading; a failure has been reported */
    job_columns columns;
    text rows;
    progress_bar bar;
} tally_request;

static int read_count(const job_file *file, uint64_t *count) {
    int64_t value = 1;
    /* Only a tally has both, and its rows stand for many. */
    const bool is_tally = job_file_field(file, "kind") && job_file_field(file, "count");
    const int status = is_tally ? job_file_integer(file, "count", &value) : EXIT_DONE;
    *count = (uint64_t)value;
    return status ?: value < 1 ? job_file_refuse(file, "count must be at least 1") : EXIT_DONE;
}

static bool next_row(void *user, cw_ant_job *job, cw_ant_proof *proof, uint64_t *count) {
    tally_request *self = user;
    listed_job listed;
    if (!job_file_next(self->file, &listed, &self->status)) {
        /* Or a prove that failed would pass through a pipe as a success. */
        if (self->status == EXIT_DONE && !job_file_field(self->file, "outcome"))
            self->status = job_file_refuse(self->file, "there is no header of ants prove");
        return false;
    }
    *job = listed_job_publish(&listed);
    self->columns.lattice |= job->lattice != CW_ANT_SQUARE;
    self->columns.bg_seed = self->columns.patch |= job->seeded;
    self->status = proof_file_read(self->file, proof) ?: read_count(self->file, count);
    return self->status == EXIT_DONE;
}

static void put_header(tally_request *self) {
    columns_put_names(&self->rows, self->columns);
    text_add(&self->rows, "," PROOF_COLUMNS ",kind,count,share\n");
}

static bool take_kind(void *user, const cw_ant_job *job, const cw_ant_proof *proof,
                      const cw_ant_kind *kind) {
    tally_request *self = user;
    if (!self->rows.length)
        put_header(self);
    columns_put_job(&self->rows, self->columns, job);
    columns_put_proof(&self->rows, proof);
    text_append(&self->rows, proof->period ? ",%016" PRIx64 : ",", kind->kind);
    text_append(&self->rows, ",%" PRIu64 ",%.6g\n", kind->count, kind->share);
    return true;
}

static bool show_progress(void *user, const cw_progress *progress) {
    tally_request *self = user;
    return self->status == EXIT_DONE && progress_bar_update(&self->bar, progress);
}

static cw_status save(tally_request *self, cw_error *error) {
    if (!self->rows.length)
        put_header(self);
    if (self->rows.failed)
        return FAIL_MEMORY(error);
    output_file *file;
    TRY(output_open(self->output, path_ends_in(self->output, ".gz"), &file, error));
    return output_conclude(
        file, output_write(file, self->rows.characters, self->rows.length, error), error);
}

static int tally_file(tally_request *self, const char *path) {
    job_file_assume_lattice(self->file, self->lattice);
    progress_bar_init(&self->bar);
    cw_ant_options options;
    cw_ant_options_init(&options, sizeof options);
    options.threads = self->compute.threads;
    options.max_memory = self->compute.max_memory;
    options.progress = show_progress;
    options.progress_user = self;
    cw_error error;
    cw_status status = cw_ants_tally_stream(next_row, take_kind, self, &options, &error);
    progress_bar_clear(&self->bar);
    if (self->status != EXIT_DONE)
        return self->status;
    if (status != CW_OK && status != CW_CANCELLED)
        error_prefix(&error, "%s: ", path[0] == '-' && !path[1] ? "standard input" : path);
    signals_wait_for_cleanup(!output_is_stream(self->output));
    status = status ?: save(self, &error);
    signals_wait_for_cleanup(false);
    return report_status(status, &error);
}

static int check_request(const options *options, const tally_request *self) {
    if (!options->operand_count)
        return report_usage(COMMAND, "a file of proofs is needed");
    if (self->compute.device == CW_DEVICE_CUDA)
        return report_usage(COMMAND, "a tally runs on the CPU only");
    const file_use uses[] = {{"the proofs", options->operands[0], FILE_READ, 0},
                             {"-o", self->output, FILE_WRITTEN, 0}};
    cw_error error;
    return collisions_check(COMMAND, uses, COUNT_OF(uses))
               ?: outputs_check_text_name(COMMAND, "-o", self->output, ".csv")
               ?: report_status(output_check(self->output, &error), &error);
}

int ants_tally_main(int argc, const char **argv) {
    tally_request request = {.output = "-"};
    options options = {.command = COMMAND,
                       .synopsis = "FILE.csv | - [OPTION...]",
                       .examples = examples,
                       .max_operands = 1};
    const option rows[] = {
        {"output", 'o', "FILE", &option_path, (void *)&request.output, HELP_CSV("the rows")},
        {0},
    };
    options_add(&options, rows);
    job_add_lattice_option(&options, &request.lattice);
    options_reword(&options, "lattice", HELP_ROWS_LATTICE);
    compute_add_options(&options, &request.compute);
    options_reword(&options, "device", HELP_CPU_ONLY);
    options_reword(&options, "threads", HELP_THREADS("one per core"));
    options_reword(&options, "max-memory", HELP_MEMORY("two fifths of what is free"));
    int status;
    if (options_parse(&options, argc, argv, &status))
        status = check_request(&options, &request) ?: job_file_open(options.operands[0], &request.file)
                ?: tally_file(&request, options.operands[0]);
    job_file_close(request.file);
    free(request.rows.characters);
    options_free(&options);
    return status;
}
