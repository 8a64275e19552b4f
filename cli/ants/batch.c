#include "ants/batch.h"

#include <inttypes.h>

#include "ants/job_file.h"
#include "ants/rows/outcomes.h"
#include "base/numbers.h"
#include "jobs.h"
#include "outputs.h"
#include "progress_bar.h"
#include "report.h"
#include "signals.h"

static const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

static int report_stop(const job_stream *stream, cw_status status, const cw_error *error) {
    const int signalled = signals_exit_status();
    if (status != CW_OK && *stream->journal.path && (stream->stored || stream->finished))
        report_failure(
            "%s; the finished rows are kept in %s; to go on, repeat the command with --resume",
            signalled ? "interrupted" : error->message, stream->journal.path);
    else if (status != CW_OK && signalled && stream->finished)
        report_failure("interrupted after %" PRIu64
                       " job%s; only a run with -o FILE can be resumed",
                       stream->finished, plural(stream->finished));
    else
        return report_status(status, error);
    return signalled ?: EXIT_FAILED;
}

static void clear_bar(void *bar) {
    progress_bar_clear(bar);
}

static int write_rows(batch *batch) {
    progress_bar bar;
    progress_bar_init(&bar);
    cw_ant_options *options = &batch->rows.options;
    options->device = batch->compute.device;
    options->device_index = batch->compute.device_index;
    options->threads = batch->compute.threads;
    if (batch->compute.max_memory)
        options->max_memory = batch->compute.max_memory - batch->list.bytes;
    options->lanes = (int)batch->lanes;
    options->progress = progress_bar_update;
    options->progress_user = &bar;
    job_stream *stream = &batch->rows.stream;
    stream->before_output = clear_bar;

    cw_error error;
    cw_status status = ant_rows_open(&batch->rows, &error);
    progress_bar_clear(&bar);
    if (status == CW_OK && stream->kept && !batch->resume)
        report_failure("going on after the %" PRIu64 " job%s kept in %s", stream->kept,
                       plural(stream->kept), stream->journal.path);
    status = status ?: ant_rows_run(&batch->rows, command_runner, &error);
    progress_bar_clear(&bar);
    return report_stop(stream, ant_rows_close(&batch->rows, status, &error), &error);
}

static int save_stats(const char *path, const cw_ant_stats *stats) {
    char json[1024];
    int length = snprintf(
        json, sizeof json,
        "{\"device\": \"%s\", \"lanes\": %d, \"pool_tiles\": %" PRIu64 ", \"jobs\": %" PRIu64
        ", \"steps\": %" PRIu64 ", \"steps_per_second\": %.0f, \"requeues\": %" PRIu64
        ", \"peak_memory_bytes\": %" PRIu64 ", \"start_seconds\": %.6f, \"walk_seconds\": %.6f, "
        "\"detect_seconds\": %.6f, \"total_seconds\": %.6f}\n",
        stats->device, stats->lanes, stats->pool_tiles, stats->jobs, stats->steps,
        (double)stats->steps / stats->total_seconds, stats->requeues, stats->peak_memory,
        stats->start_seconds, stats->walk_seconds, stats->detect_seconds, stats->total_seconds);
    output_file *file;
    cw_error error;
    cw_status status = output_open(path, path_ends_in(path, ".gz"), &file, &error)
                           ?: output_write(file, json, (size_t)length, &error);
    if (status != CW_OK)
        output_discard(file);
    return report_status(status ?: output_commit(file, &error), &error);
}

static int report_misfits(const ant_rows *rows) {
    const uint64_t count = rows->stream.result.failures;
    if (!count)
        return EXIT_DONE;
    return report_failure(
        "%" PRIu64 " job%s did not fit%s%s; see the row%s marked " OUT_OF_MEMORY
        ", and allow more %s%s",
        count, plural(count), count == 1 ? ": " : ", such as ", rows->first_misfit, plural(count),
        rows->options.pool_tiles ? "--pool-tiles" : "--max-memory", rows->stream.result.note);
}

static int check_files(const batch *batch) {
    const char *command = batch->kind->command, *stats = batch->stats_path;
    const char *output = batch->rows.stream.result.path, *journal = batch->rows.stream.journal.path;
    if (batch->resume && !*journal)
        return report_usage(command, "--resume needs a file: give -o FILE");
    const file_use uses[] = {
        {"the job list", batch->rows.jobs.list ? "-" : NULL, FILE_READ, 0},
        {"-o", output, FILE_WRITTEN, 0},
        {"the unfinished rows", *journal ? journal : NULL, FILE_WRITTEN, 0},
        /* Where both are a stream, it follows the rows. */
        {"--stats", stats, FILE_WRITTEN, 0},
    };
    const bool follows = !*journal && stats && output_is_stream(stats);
    cw_error error;
    int status = collisions_check(command, uses, COUNT_OF(uses) - follows);
    status = status ?: outputs_check_text_name(command, "-o", output, ".csv");
    status = status ?: outputs_check_text_name(command, "--stats", stats, ".json");
    return status ?: report_status(stats ? output_check(stats, &error) : CW_OK, &error);
}

int batch_main(const batch_kind *kind, int argc, const char **argv) {
    batch batch = {.kind = kind,
                   .rows = {kind->question, .jobs.patch = -1, .stream.result.path = "-"}};
    cw_ant_options_init(&batch.rows.options, sizeof batch.rows.options);
    options options = {.command = kind->command,
                       .synopsis = kind->synopsis,
                       .examples = kind->examples,
                       .max_operands = kind->max_operands};
    batch_add_options(&options, &batch);

    int status;
    if (options_parse(&options, argc, argv, &status)) {
        status = kind->read_operands(&batch, options.operands, options.operand_count)
                     ?: batch_check_seeds(&batch);
        job_stream_init(&batch.rows.stream);
        signals_wait_for_cleanup(*batch.rows.stream.journal.path);
        status = status ?: check_files(&batch) ?: write_rows(&batch);
        if (status == EXIT_DONE && batch.stats_path)
            status = save_stats(batch.stats_path, &batch.rows.stats);
        status = status ?: report_misfits(&batch.rows);
        signals_wait_for_cleanup(false);
    }
    job_list_free(&batch.list);
    options_free(&options);
    return status;
}
