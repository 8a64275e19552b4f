#include "ants/batch.h"

#include <limits.h>
#include <string.h>

#include "ants/batch_parts.h"
#include "ants/batch_stats.h"
#include "outputs/outputs.h"
#include "report.h"
#include "signals.h"

bool batch_next_job(void *user, cw_ant_job *job) {
    batch *batch = user;
    while (job_source_next(&batch->jobs, job)) {
        if (!share_has(batch->share, batch->drawn++))
            continue;
        if (batch->skipped == batch->waiting.kept_jobs)
            return true;
        batch->skipped++;
    }
    return false;
}

static bool note_progress(void *user, const cw_progress *progress) {
    batch *batch = user;
    return batch_flush_rows(batch) && progress_bar_update(&batch->bar, progress);
}

static cw_status write_rows(batch *batch, cw_ant_stats *stats, cw_error *error) {
    cw_ant_options options;
    cw_ant_options_init(&options, sizeof options);
    options.grid = (int64_t)batch->grid;
    options.reference = batch->reference;
    options.device = batch->compute.device;
    options.device_index = batch->compute.device_index;
    options.threads = batch->compute.threads;
    options.max_memory = batch->compute.max_memory;
    options.lanes = (int)batch->lanes;
    options.slice = batch->slice;
    options.pool_tiles = batch->pool_tiles;
    uint64_t planned = share_size(batch->share, job_source_count(&batch->jobs));
    options.planned_jobs = planned ? planned - batch->waiting.kept_jobs : 0;
    options.progress = note_progress;
    options.progress_user = batch;
    options.stats = stats;

    progress_bar_init(&batch->bar);
    cw_status status = batch->kind->run(batch, &options, error);
    progress_bar_clear(&batch->bar);
    if (status == CW_OK)
        batch_end_rows(batch);
    if (batch->write_status != CW_OK)
        *error = batch->write_error;
    return batch->write_status ?: status;
}

/* The rows so far wait beside the output, which stays as it was. */
static int report_with_rows_kept(const batch *batch, const cw_error *cause) {
    char partial[PATH_MAX + sizeof ".partial"];
    snprintf(partial, sizeof partial, "%s.partial", batch->output);
    if (output_settle(batch->file, NULL) != CW_OK ||
        rename(output_temporary_path(batch->file), partial) != 0)
        return report_failure("%s; the rows before it could not be kept in %s", cause->message,
                              partial);
    return report_failure("%s; the rows before it are in %s", cause->message, partial);
}

bool batch_is_gzipped(const char *output) {
    size_t length = strlen(output);
    return length > 3 && strcmp(output + length - 3, ".gz") == 0;
}

/* Both writers return an exit status. */
static int write_resumably(batch *batch, cw_ant_stats *stats) {
    cw_error error;
    cw_status status = output_check(batch->output, &error);
    status = status ?: unfinished_open(&batch->waiting, batch->output, batch->head, &error);
    batch->header_written = true;
    batch->sum = batch->waiting.sum;
    status = status ?: write_rows(batch, stats, &error);
    if (status == CW_OK)
        status = unfinished_publish(&batch->waiting, batch->output, batch_is_gzipped(batch->output),
                                    &error);
    unfinished_close(&batch->waiting);
    return report_status(status, &error);
}

static int write_at_once(batch *batch, cw_ant_stats *stats) {
    cw_error error;
    cw_status status = unfinished_check_idle(batch->output, &error);
    if (status == CW_OK)
        status = output_open(batch->output, batch_is_gzipped(batch->output), &batch->file, &error);
    status = status ?: write_rows(batch, stats, &error);
    if (status == CW_OK)
        return report_status(output_commit(batch->file, &error), &error);
    bool keep =
        status == CW_ERROR_MEMORY && batch->header_written && output_temporary_path(batch->file);
    if (batch->header_written)
        output_flush_stream(batch->file, NULL); /* so that the message comes after the rows */
    int exit_status = keep ? report_with_rows_kept(batch, &error) : report_status(status, &error);
    output_discard(batch->file);
    return exit_status;
}

static int perform(batch *batch) {
    if (batch->resume && output_is_stream(batch->output))
        return report_usage(batch->kind->command, "--resume needs a file: give -o FILE");
    if (!output_is_stream(batch->output) && outputs_collide(batch->output, batch->stats_path))
        return report_usage(batch->kind->command, "-o and --stats each need a file of their own");
    cw_error error;
    cw_status checked = batch->stats_path ? output_check(batch->stats_path, &error) : CW_OK;
    if (checked != CW_OK)
        return report_status(checked, &error);
    cw_ant_stats stats;
    cw_ant_stats_init(&stats, sizeof stats);
    batch_make_head(batch);
    int status = (batch->resume ? write_resumably : write_at_once)(batch, &stats);
    if (status != EXIT_DONE || !batch->stats_path)
        return status;
    return report_status(batch_save_stats(batch->stats_path, &stats, &error), &error);
}

int batch_main(const batch_kind *kind, int argc, const char **argv) {
    batch batch = {.kind = kind, .jobs.patch = -1, .grid = 8192, .output = "-"};
    options options = {.command = kind->command,
                       .synopsis = kind->synopsis,
                       .examples = kind->examples,
                       .max_operands = kind->max_operands};
    batch_add_options(&options, &batch);

    int status;
    if (options_parse(&options, argc, argv, &status)) {
        status = kind->read_operands(&batch, options.operands, options.operand_count)
                     ?: batch_check_patches(&batch);
        signals_wait_for_cleanup(!output_is_stream(batch.output));
        status = status ?: perform(&batch);
        signals_wait_for_cleanup(false);
    }
    job_list_free(&batch.list);
    options_free(&options);
    return status;
}
