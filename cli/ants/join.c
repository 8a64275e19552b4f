/* cellwarp ants join: put the parts that --shard wrote together into the unsharded CSV. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "ants/batch.h"
#include "ants/row_log.h"
#include "base/error.h"
#include "base/file.h"
#include "command.h"
#include "report.h"
#include "shard_option.h"
#include "signals.h"

static const char examples[] = "  cellwarp ants sweep 2 12 1e8 --shard 0/2 -o part-0.csv\n"
                               "  cellwarp ants sweep 2 12 1e8 --shard 1/2 -o part-1.csv\n"
                               "  cellwarp ants join part-*.csv -o census.csv\n";

static int by_index(const void *left, const void *right) {
    uint64_t a = (*(row_reader *const *)left)->share.index,
             b = (*(row_reader *const *)right)->share.index;
    return (a > b) - (a < b);
}

/* Leaves part i at `sorted[i]`. */
static cw_status open_parts(const char *const *paths, size_t count, row_reader *parts,
                            row_reader **sorted, cw_error *error) {
    for (size_t i = 0; i < count; i++) {
        sorted[i] = &parts[i];
        TRY(row_reader_open(&parts[i], paths[i], error));
        if (!parts[i].share.count)
            return FAIL(error, CW_ERROR_INPUT, "%s was not written by --shard", paths[i]);
        TRY(row_reader_compare(&parts[i], parts->head, paths[0],
                               parts[i].share.count == parts->share.count, error));
    }
    qsort((void *)sorted, count, sizeof(row_reader *), by_index);
    for (size_t i = 0; i < count || i < parts->share.count; i++) {
        if (i == count || sorted[i]->share.index > i)
            return FAIL(error, CW_ERROR_INPUT, "part %zu/%" PRIu64 " is missing", i,
                        parts->share.count);
        if (sorted[i]->share.index < i)
            return FAIL(error, CW_ERROR_INPUT, "%s and %s are the same part", sorted[i - 1]->path,
                        sorted[i]->path);
    }
    return CW_OK;
}

static cw_status fail_as_damaged(const row_reader *part, cw_error *error) {
    return row_reader_check(part, error)
               ?: FAIL(error, CW_ERROR_INPUT, "%s is damaged or cut short", part->path);
}

static cw_status merge(row_reader **parts, size_t count, output_file *file, cw_error *error) {
    TRY(output_write(file, parts[0]->header, strlen(parts[0]->header), error));
    row_reader *part;
    for (uint64_t job = 0; row_reader_next(part = parts[share_owner(job, count)]); job++) {
        if (signals_exit_status())
            return FAIL(error, CW_CANCELLED, "cancelled");
        TRY(output_write(file, part->rows.characters, part->rows.length, error));
    }
    if (!part->ended)
        return fail_as_damaged(part, error);
    for (size_t i = 0; i < count; i++) {
        if (parts[i] != part && row_reader_next(parts[i]))
            return fail_as_damaged(part, error);
        if (!parts[i]->ended)
            return fail_as_damaged(parts[i], error);
    }
    return CW_OK;
}

/* All parts are open at once, and the usual limit is 1,024. */
static void allow_many_files(void) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

static int join(const char *const *paths, size_t count, const char *output) {
    allow_many_files();
    row_reader *parts = calloc(count, sizeof *parts);
    row_reader **sorted = (row_reader **)calloc(count, sizeof(row_reader *));
    output_file *file = NULL;
    cw_error error;
    cw_status status =
        parts && sorted ? open_parts(paths, count, parts, sorted, &error) : FAIL_MEMORY(&error);
    signals_wait_for_cleanup(!output_is_stream(output));
    if (status == CW_OK)
        status = output_open(output, batch_is_gzipped(output), &file, &error)
                     ?: merge(sorted, count, file, &error);
    if (status == CW_OK)
        status = output_commit(file, &error);
    else
        output_discard(file);
    signals_wait_for_cleanup(false);
    for (size_t i = 0; parts && i < count; i++)
        row_reader_close(&parts[i]);
    free(parts);
    free((void *)sorted);
    return report_status(status, &error);
}

int ants_join_main(int argc, const char **argv) {
    const char *output = "-";
    const option rows[] = {
        {"output", 'o', "FILE", &option_text, (void *)&output,
         "save the CSV here (default: standard output)"},
        {0},
    };
    options options = {.command = "cellwarp ants join",
                       .synopsis = "PART... [-o FILE]",
                       .examples = examples,
                       .max_operands = SHARE_MAX_PARTS};
    options_add(&options, rows);
    int status;
    if (options_parse(&options, argc, argv, &status))
        status = options.operand_count
                     ? join(options.operands, (size_t)options.operand_count, output)
                     : report_usage(options.command, "name the parts to join");
    options_free(&options);
    return status;
}
