#include "ants/rows/rows.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "ants/rows/outcomes.h"
#include "ants/rows/version1.h"
#include "base/error.h"
#include "base/numbers.h"

enum {
    LEAST_PROOF_GRID = 1024,
    MOST_PROOF_GRID = 32768,
};

static const journal_kind ANT_ROWS = {"ant rows", 2, 1024, OUT_OF_MEMORY};

static const struct {
    const char *command, *activity, *columns;
    uint64_t result_bytes; /* generous, for Langton's rules */
} QUESTIONS[] = {
    [ANT_SWEEP] = {"sweep", "sweeping", "n,stop,steps,period,dx,dy,onset,width,height,tail_period",
                   512},
    [ANT_PROVE] = {"prove", "proving", PROOF_COLUMNS, 512},
    [ANT_PROBE] = {"probe", "probing",
                   "k,t,area,perimeter,new_cells,boundary_steps,fresh_nbrs,escaped,rg2,ant_r2,"
                   "ant_var,width,height",
                   8192},
};

static uint32_t sum_of_list(const job_list *list) {
    uLong sum = 0;
    for (size_t i = 0; i < list->count; i++) {
        const listed_job *job = &list->jobs[i];
        char rest[64];
        int length = sprintf(rest, " %d %" PRIu64 " %" PRId64 "\n", job->seeded,
                             job->seeded ? job->seed : 0, job->patch);
        sum = crc32_z(sum, (const Bytef *)job->rule, strlen(job->rule));
        sum = crc32_z(sum, (const Bytef *)rest, (size_t)length);
        if (job->has_noise_seed)
            sum = crc32_z(sum, (const Bytef *)rest,
                          (size_t)sprintf(rest, "%" PRIu64, job->noise_seed));
        if (job->lattice != CW_ANT_SQUARE)
            sum = crc32_z(sum, (const Bytef *)ANT_LATTICE_NAMES[job->lattice], 1);
    }
    return (uint32_t)sum;
}

/* L and R on the square lattice add nothing, as in the journals of version 1. */
static void put_rule_set(const cw_ant_lister *rules, text *head) {
    const cw_ant_rule_set *set = &rules->set;
    text_append(head, "# jobs: rules of %d to %d %s", set->min_colours, set->max_colours,
                set->states ? "colours" : "letters");
    if (set->states)
        text_append(head, " and %d states", set->states);
    if (set->lattice != CW_ANT_SQUARE || rules->turns != (1 << TURN_LEFT | 1 << TURN_RIGHT)) {
        text_append(head, " on the %s lattice, turning", ANT_LATTICE_NAMES[set->lattice]);
        for (int turn = 0; turn < MAX_HEADINGS; turn++)
            if (rules->turns >> turn & 1)
                text_append(head, " %s", ant_turn_name(set->lattice, turn));
    }
    text_append(head, "\n");
}

static void put_head(const ant_rows *rows, text *head) {
    const job_source *jobs = &rows->jobs;
    journal_begin_head(head, &ANT_ROWS);
    text_append(head, "# command: cellwarp ants %s\n", QUESTIONS[rows->question].command);
    if (rows->question == ANT_SWEEP)
        text_append(head, "# --heuristic: %s\n", rows->options.heuristic ? "yes" : "no");
    if (jobs->list)
        text_append(head, "# jobs: a list of %zu with checksum %08" PRIx32 "\n", jobs->list->count,
                    sum_of_list(jobs->list));
    else
        put_rule_set(&jobs->rules, head);
    text_append(head, "# steps: %" PRIu64 "\n# grid: ", jobs->max_steps);
    text_append(head, rows->question == ANT_PROVE ? "none" : "%" PRId64, rows->options.grid);
    text_append(head, "\n# --bg-seeds: ");
    text_append(head, jobs->seeds.given ? "%" PRIu64 "..%" PRIu64 : "none", jobs->seeds.first,
                jobs->seeds.last);
    text_append(head, "\n# --patch: ");
    text_append(head, jobs->patch >= 0 ? "%" PRId64 : "none", jobs->patch);
    text_append(head, "\n# --turn-noise: %.17g\n# --noise-seed: ", jobs->turn_noise);
    if (jobs->noise_seeds.given)
        text_append(head, "%" PRIu64 "..%" PRIu64 "\n", jobs->noise_seeds.first,
                    jobs->noise_seeds.last);
    else
        text_append(head, "%" PRIu64 "\n", jobs->turn_noise > 0 ? jobs->noise_seed : 0);
    text header = {0};
    columns_put_names(&header, rows->setup.columns);
    text_append(&header, ",%s", QUESTIONS[rows->question].columns);
    head->failed |= header.failed;
    journal_end_head(head, rows->stream.result.share, header.characters ?: "");
    free(header.characters);
}

/* Large enough for most ants that fill an area to be proved where they walk. */
static int64_t grid_for_proofs(uint64_t max_steps) {
    int64_t grid = LEAST_PROOF_GRID;
    while (grid < MOST_PROOF_GRID && (uint64_t)(grid * grid) < 2 * max_steps)
        grid *= 2;
    return grid;
}

cw_status ant_rows_open(ant_rows *rows, cw_error *error) {
    job_result *result = &rows->stream.result;
    if (rows->question == ANT_PROVE)
        rows->options.grid = grid_for_proofs(rows->jobs.max_steps);
    const bool with_patches = job_source_has_patches(&rows->jobs);
    const job_columns columns = {job_source_has_lattices(&rows->jobs),
                                 with_patches || job_source_has_seeds(&rows->jobs), with_patches,
                                 job_source_has_noise_seeds(&rows->jobs)};
    rows->setup = (ant_setup){rows->question, rows->options, columns};
    result->kind = &ANT_ROWS;
    put_head(rows, &result->head);
    if (result->head.failed)
        return FAIL_MEMORY(error);
    TRY(output_check(result->path, error));
    if (job_source_is_empty(&rows->jobs))
        TRY(job_result_check_vacant(result, error));
    TRY(version1_upgrade_journal(&rows->stream, &rows->options, error));
    return job_stream_open(&rows->stream, error);
}

static const void *next_job(void *user, size_t *size) {
    ant_rows *rows = user;
    ant_task *task = &rows->task;
    if (!job_source_next(&rows->jobs, &task->job))
        return NULL;
    task->number++;
    *size = (size_t)(stpcpy(task->rule, task->job.rule) + 1 - (char *)task);
    return task;
}

static cw_status note_misfit(void *user, const void *result, cw_error *error) {
    (void)error;
    ant_rows *rows = user;
    if (!*rows->first_misfit)
        stpcpy(rows->first_misfit, strchr(result, '\0') + 1);
    return CW_OK;
}

/* Amounts add up, and a time is that of the slowest worker. The device is the first GPU, if any. */
static void add_stats(void *user, const job_summary *summary) {
    cw_ant_stats *all = &((ant_rows *)user)->stats, one;
    memcpy(&one, summary, sizeof one);
    if (strcmp(one.device, "cpu") > 0 &&
        (strcmp(all->device, "cpu") == 0 || strcmp(one.device, all->device) < 0))
        memcpy(all->device, one.device, sizeof all->device);
    all->lanes += one.lanes;
    all->pool_tiles += one.pool_tiles;
    all->jobs += one.jobs;
    all->steps += one.steps;
    all->requeues += one.requeues;
    all->peak_memory += one.peak_memory;
    all->start_seconds = MAX(all->start_seconds, one.start_seconds);
    all->walk_seconds = MAX(all->walk_seconds, one.walk_seconds);
    all->detect_seconds = MAX(all->detect_seconds, one.detect_seconds);
}

cw_status ant_rows_run(ant_rows *rows, job_runner *runner, cw_error *error) {
    const double start = clock_seconds();
    cw_ant_options *options = &rows->setup.options;
    const uint64_t planned = share_size(rows->stream.result.share, job_source_count(&rows->jobs));
    options->planned_jobs = planned ? planned - rows->stream.kept : 0;
    progress progress = {.callback = options->progress, .user = options->progress_user};
    progress_begin(&progress, QUESTIONS[rows->question].activity, "jobs",
                   (double)options->planned_jobs);
    const uint64_t room = (options->max_memory ?: UINT64_MAX) / ANT_WAITING_SHARE;
    const job_batch batch = {.work = ant_rows_work,
                             .setup = &rows->setup,
                             .setup_size = sizeof rows->setup,
                             .device = options->reference ? CW_DEVICE_CPU : options->device,
                             .device_index = options->device_index,
                             .threads = options->threads,
                             .user = rows,
                             .next_job = next_job,
                             .take_result = note_misfit,
                             .take_summary = add_stats,
                             .max_waiting = 1 + room / QUESTIONS[rows->question].result_bytes,
                             .progress = &progress};
    cw_ant_job_init(&rows->task.job, sizeof rows->task.job);
    rows->stats = (cw_ant_stats){.struct_size = sizeof rows->stats, .device = "cpu"};
    cw_status status = job_stream_run(&rows->stream, &batch, runner, error);
    rows->stats.total_seconds = clock_seconds() - start;
    return status;
}

cw_status ant_rows_close(ant_rows *rows, cw_status status, cw_error *error) {
    status = job_stream_close(&rows->stream, status, error);
    free(rows->stream.result.head.characters);
    return status;
}

static cw_status put_joined(void *result, const char *record, cw_error *error) {
    return job_result_put(result, record, error);
}

static cw_status merge(job_join *join, job_result *result, recheck *checks, cw_error *error) {
    cw_ant_options *options = &checks->options;
    for (size_t i = 0; i < join->count; i++) {
        const char *value = journal_parameter(join->parts[i].head.characters, "--heuristic");
        options->heuristic |= value && *value == 'y';
    }
    for (size_t i = 0; i < join->count; i++)
        TRY(version1_upgrade_head(&join->parts[i], options->heuristic, error));
    TRY(job_join_check(join, error));
    result->head = join->parts->head;
    TRY(job_result_open(result, error));
    progress progress = {.callback = options->progress, .user = options->progress_user};
    progress_begin(&progress, "joining", "jobs", 0);
    for (const journal_reader *part;;) {
        TRY(job_join_next(join, &part, error));
        if (!part)
            return join->jobs ? recheck_flush(checks, error)
                              : job_result_check_vacant(result, error);
        TRY(recheck_add(checks, part, error));
        /* Rows on a terminal would run into a progress bar. */
        if (output_temporary_path(result->writer.output))
            TRY(progress_report(&progress, (double)join->jobs, error));
    }
}

cw_status ant_rows_join(const char *const *paths, size_t count, const char *output,
                        const cw_ant_options *options, cw_error *error) {
    job_join join = {0};
    job_result result = {.kind = &ANT_ROWS, .path = output};
    recheck checks = {.options = *options, .take = put_joined, .user = &result};
    cw_status status = job_join_open(&join, &ANT_ROWS, paths, count, error)
                           ?: merge(&join, &result, &checks, error);
    status = job_result_close(&result, status, error);
    free(checks.held.characters);
    job_join_close(&join);
    if (status != CW_OK || !result.failures)
        return status;
    return FAIL(error, CW_ERROR_MEMORY,
                "the parts are joined, but " OUT_OF_MEMORY " is the result of %" PRIu64
                " of the jobs%s",
                result.failures, result.note);
}
