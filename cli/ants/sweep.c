/* cellwarp ants sweep: run many ants, and write a row about each. */
#include <inttypes.h>
#include <string.h>

#include "ants/jobs.h"
#include "ants/sweep_output.h"
#include "command.h"
#include "compute.h"
#include "counts.h"
#include "progress_bar.h"
#include "report.h"
#include "signals.h"

static const char COMMAND[] = "cellwarp ants sweep";
static const char examples[] =
    "  cellwarp ants sweep 2 12 1e8 8192 -o census.csv    every rule of 2 to 12 letters\n"
    "  cellwarp ants sweep 2 5 1e5 257 --bg-seeds 1..3    each on three random boards\n"
    "  echo RRLR | cellwarp ants sweep - - 1e8            jobs from standard input\n"
    "  cellwarp ants sweep - - 1e9 32768 < census.csv     an earlier result's rules again\n";

typedef struct sweep {
    job_source jobs;
    job_list list;
    compute compute;
    bool reference;
    uint64_t grid, lanes, slice, pool_tiles;
    const char *output, *stats_path;

    output_file *file;
    bool with_seeds, header_written;
    cw_status write_status;
    cw_error write_error;
    progress_bar bar;
} sweep;

static bool read_seeds(const char *text, void *value) {
    seed_range *seeds = value;
    /* The dots would read as a decimal point. */
    char first[64] = "";
    const char *dots = strstr(text, ".."), *at = first, *last = dots ? dots + 2 : text;
    snprintf(first, sizeof first, "%.*s", (int)(dots ? dots - text : (long)strlen(text)), text);
    seeds->given = true;
    return seed_scan(&at, &seeds->first) && !*at && seed_scan(&last, &seeds->last) && !*last &&
           seeds->first <= seeds->last;
}

static bool read_positive(const char *text, void *value) {
    return count_parse(text, value) && *(uint64_t *)value >= 1 && *(uint64_t *)value <= 1 << 30;
}

static bool read_engine(const char *text, void *value) {
    static const char *const names[] = {"auto", "reference", NULL};
    int engine = options_find_word(text, names);
    *(bool *)value = engine == 1;
    return engine >= 0;
}

static int read_lengths(const char *min, const char *max, job_source *jobs) {
    uint64_t shortest, longest;
    if (!count_parse(min, &shortest) || !count_parse(max, &longest))
        return report_usage(COMMAND, "MIN and MAX must be rule lengths, or both -");
    if (shortest < 1 || longest > MAX_RULE_LENGTH)
        return report_usage(COMMAND, "rules have 1 to %d letters", MAX_RULE_LENGTH);
    if (shortest > longest)
        return report_usage(COMMAND, "MIN (%" PRIu64 ") is above MAX (%" PRIu64 ")", shortest,
                            longest);
    jobs->min_length = (int)shortest;
    jobs->max_length = (int)longest;
    return EXIT_DONE;
}

static int read_operands(const options *options, sweep *sweep) {
    const char *const *operands = options->operands;
    if (options->operand_count < 3)
        return report_usage(COMMAND, "MIN, MAX and MAX_STEPS are needed");
    if (!count_parse(operands[2], &sweep->jobs.max_steps) || sweep->jobs.max_steps > UINT64_C(1)
                                                                                         << 62)
        return report_usage(
            COMMAND, "MAX_STEPS must be a count up to 2^62, such as 1e8, not \"%s\"", operands[2]);
    if (options->operand_count > 3 &&
        (!count_parse(operands[3], &sweep->grid) || sweep->grid > INT64_MAX))
        return report_usage(COMMAND, "GRID must be the board's side, such as 8192, not \"%s\"",
                            operands[3]);
    if (strcmp(operands[0], "-") != 0 || strcmp(operands[1], "-") != 0)
        return read_lengths(operands[0], operands[1], &sweep->jobs);
    sweep->jobs.list = &sweep->list;
    return job_list_read(&sweep->list, stdin);
}

static bool next_job(void *user, cw_ant_job *job) {
    return job_source_next(&((sweep *)user)->jobs, job);
}

/* Not before the first row, so that a refused sweep prints nothing. */
static cw_status write_header_once(sweep *sweep, cw_error *error) {
    bool written = sweep->header_written;
    sweep->header_written = true;
    return written ? CW_OK : sweep_write_header(sweep->file, sweep->with_seeds, error);
}

static bool take_result(void *user, const cw_ant_job *job, const cw_ant_result *result) {
    sweep *sweep = user;
    cw_error *error = &sweep->write_error;
    progress_bar_clear(&sweep->bar);
    sweep->write_status =
        write_header_once(sweep, error)
            ?: sweep_write_row(sweep->file, sweep->with_seeds, job, result, error);
    return sweep->write_status == CW_OK;
}

static bool note_progress(void *user, const cw_progress *progress) {
    sweep *sweep = user;
    sweep->write_status = output_flush_stream(sweep->file, &sweep->write_error);
    return sweep->write_status == CW_OK && progress_bar_update(&sweep->bar, progress);
}

static cw_status write_rows(sweep *sweep, cw_ant_stats *stats, cw_error *error) {
    cw_ant_options options;
    cw_ant_options_init(&options, sizeof options);
    options.grid = (int64_t)sweep->grid;
    options.reference = sweep->reference;
    options.device = sweep->compute.device;
    options.device_index = sweep->compute.device_index;
    options.threads = sweep->compute.threads;
    options.max_memory = sweep->compute.max_memory;
    options.lanes = (int)sweep->lanes;
    options.slice = sweep->slice;
    options.pool_tiles = sweep->pool_tiles;
    options.planned_jobs = job_source_count(&sweep->jobs);
    options.progress = note_progress;
    options.progress_user = sweep;
    options.stats = stats;

    sweep->with_seeds = job_source_has_seeds(&sweep->jobs);
    progress_bar_init(&sweep->bar);
    cw_status status = cw_ants_sweep_stream(next_job, take_result, sweep, &options, error);
    progress_bar_clear(&sweep->bar);
    if (sweep->write_status != CW_OK)
        *error = sweep->write_error;
    return sweep->write_status ?: status ?: write_header_once(sweep, error);
}

static cw_status perform(sweep *sweep, cw_error *error) {
    cw_ant_stats stats;
    cw_ant_stats_init(&stats, sizeof stats);
    size_t length = strlen(sweep->output);
    bool gzip = length > 3 && strcmp(sweep->output + length - 3, ".gz") == 0;
    cw_status status = sweep->stats_path ? output_check(sweep->stats_path, error) : CW_OK;
    signals_wait_for_cleanup(!output_is_stream(sweep->output));
    status = status ?: output_open(sweep->output, gzip, &sweep->file, error)
                       ?: write_rows(sweep, &stats, error);
    if (status == CW_OK)
        status = output_commit(sweep->file, error);
    else
        output_discard(sweep->file);
    if (status == CW_OK && sweep->stats_path)
        status = sweep_save_stats(sweep->stats_path, &stats, error);
    signals_wait_for_cleanup(false);
    return status;
}

int ants_sweep_main(int argc, const char **argv) {
    static const option_type seeds = {read_seeds, "A..B, with A at most B, or one seed"};
    static const option_type positive = {read_positive, "a count from 1 to 2^30"};
    static const option_type engine = {read_engine, "auto or reference"};
    sweep sweep = {.grid = 8192, .output = "-"};
    options options = {.command = COMMAND,
                       .synopsis = "MIN MAX MAX_STEPS [GRID] [OPTION...]",
                       .examples = examples,
                       .max_operands = 4};
    const option rows[] = {
        {"bg-seeds", 0, "A..B", &seeds, &sweep.jobs.seeds,
         "run each rule on the random boards of these seeds"},
        {"output", 'o', "FILE", &option_text, (void *)&sweep.output,
         "the CSV (default: standard output)"},
        {"stats", 0, "FILE.json", &option_text, (void *)&sweep.stats_path,
         "time per phase, steps a second, requeues and peak memory"},
        {"lanes", 0, "N", &positive, &sweep.lanes, "ants that walk at once (default: what fits)"},
        {"slice", 0, "N", &positive, &sweep.slice, "steps between looks at them (default: 2^20)"},
        {"pool-tiles", 0, "N", &positive, &sweep.pool_tiles,
         "64x64 tiles for all boards (default: from the free memory)"},
        {"engine", 0, "ENGINE", &engine, &sweep.reference, "auto, or the slow, plain reference"},
        {0},
    };
    options_add(&options, rows);
    compute_add_options(&options, &sweep.compute);

    int status;
    if (options_parse(&options, argc, argv, &status)) {
        status = read_operands(&options, &sweep);
        cw_error error;
        if (status == EXIT_DONE)
            status = report_status(perform(&sweep, &error), &error);
    }
    job_list_free(&sweep.list);
    options_free(&options);
    return status;
}
