/* A survey from its options to its files, as a job stream with a job for each rule. */
#include "survey/run.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/sized.h"
#include "jobs/stream.h"
#include "record/collisions.h"
#include "survey/sheet.h"
#include "survey/work.h"

/* No rule fails by itself, and no row has an empty line. */
static const journal_kind ROWS = {"survey rows", 1, 4096, .failure = "\n\n"};

typedef struct run {
    cw_survey_options options;
    survey_session *session;
    progress progress;
    survey_plan plan;
    survey_jobs jobs;
    size_t drawn;
    job_stream stream;
    cw_survey *survey;
} run;

void cw_survey_options_init(cw_survey_options *options, size_t struct_size) {
    const cw_survey_options defaults = {.generations = 256, .soups = 4, .density = -1};
    sized_init(options, struct_size, &defaults, sizeof defaults);
}

static cw_status check_apart(const run *run, const char *name, const char *read, cw_error *error) {
    const char *journal = run->stream.journal.path;
    const file_use uses[] = {{name, read, FILE_READ, 0},
                             {"the output", run->options.output, FILE_WRITTEN, 0},
                             {"its journal", *journal ? journal : NULL, FILE_WRITTEN, 0},
                             {"the sheet", run->options.sheet, FILE_WRITTEN, 0}};
    return collisions_find(uses, sizeof uses / sizeof *uses, error);
}

static cw_status begin(run *run, const cw_survey_options *given, cw_error *error) {
    cw_survey_options *options = &run->options;
    cw_survey_options_init(options, sizeof *options);
    TRY(sized_read(options, given, error));
    run->progress = (progress){.callback = options->progress, .user = options->progress_user};
    run->stream.result = (job_result){.kind = &ROWS, .path = options->output};
    run->survey = calloc(1, sizeof *run->survey);
    if (!run->survey)
        return FAIL_MEMORY(error);
    if (options->output)
        TRY(output_check(options->output, error));
    return options->sheet ? output_check(options->sheet, error) : CW_OK;
}

static cw_status end(run *run, cw_status status, cw_survey **survey, cw_error *error) {
    if (status == CW_OK && run->options.sheet)
        status = survey_save_sheet(run->options.sheet, run->survey, &run->plan, &run->jobs,
                                   &run->progress, error);
    survey_jobs_free(&run->jobs);
    free(run->stream.result.head.characters);
    if (status != CW_OK)
        cw_survey_free(run->survey);
    *survey = status == CW_OK ? run->survey : NULL;
    return status;
}

static cw_status write_head(run *run, cw_error *error) {
    const survey_plan *plan = &run->plan;
    uLong sum = 0;
    for (size_t i = 0; i < run->jobs.count; i++) {
        const survey_job *job = run->jobs.at[i];
        sum = crc32_z(sum, (const Bytef *)job->name, job->size - sizeof *job);
    }
    text *head = &run->stream.result.head;
    journal_begin_head(head, &ROWS);
    text_append(head,
                "# rules: %zu, with the CRC-32 %08lx\n# --size: %" PRId64 "x%" PRId64 "x%" PRId64
                "\n# --edges: %s\n# --generations: %" PRIu64 "\n# --window: %" PRIu64
                "\n# --soups: %" PRIu64 "\n# --soup: %" PRId64 "/2^32\n# --seed: %" PRIu64 "\n",
                run->jobs.count, sum, plan->sides[0], plan->sides[1], plan->sides[2],
                plan->edges == CW_EDGES_WRAP ? "wrap" : "dead", plan->generations, plan->window,
                plan->soups, (int64_t)(plan->density * 0x1p33 + 1) / 2, plan->seed);
    journal_end_head(head, run->stream.result.share, SURVEY_HEADER);
    return head->failed ? FAIL_MEMORY(error) : CW_OK;
}

static cw_status read_kept_rows(run *run, cw_error *error) {
    journal_reader reader;
    cw_status status = journal_read(&reader, &ROWS, run->stream.journal.path, error);
    for (const char *record; status == CW_OK && (record = journal_next(&reader));)
        status = survey_read_row(run->survey, record, error);
    status = status ?: journal_check(&reader, error);
    journal_reader_close(&reader);
    run->session->kept = run->survey->count;
    if (status == CW_OK && run->session->going_on)
        run->session->going_on(run->options.progress_user, run->session->kept);
    return status;
}

static const void *next_job(void *user, size_t *size) {
    run *run = user;
    if (run->drawn == run->jobs.count)
        return NULL;
    *size = run->jobs.at[run->drawn]->size;
    return run->jobs.at[run->drawn++];
}

static cw_status take_result(void *user, const void *result, cw_error *error) {
    run *run = user;
    run->session->finished++;
    return survey_read_row(run->survey, result, error);
}

static void take_summary(void *user, const job_summary *summary) {
    ((run *)user)->session->on_gpu += summary->words[0];
}

static cw_status run_jobs(run *run, cw_error *error) {
    survey_plan *plan = &run->plan;
    for (size_t i = 0, own = 0; i < run->jobs.count; i++)
        if (share_has(run->stream.result.share, i) && own++ >= run->survey->count) {
            plan->rules++;
            plan->updates += survey_updates(plan, run->jobs.at[i]);
        }
    progress_begin(&run->progress, "surveying", "rules", (double)plan->rules);
    const job_batch batch = {.work = survey_work,
                             .setup = plan,
                             .setup_size = sizeof *plan,
                             .device = run->options.device,
                             .device_index = run->options.device_index,
                             .threads = run->options.threads,
                             .user = run,
                             .next_job = next_job,
                             .take_result = take_result,
                             .take_summary = take_summary,
                             .max_waiting = 1 << 20,
                             .progress = &run->progress};
    job_runner *runner = run->session->runner ?: jobs_run_here;
    return run->options.output ? job_stream_run(&run->stream, &batch, runner, error)
                               : runner(&batch, error);
}

static cw_status survey_all(run *run, cw_error *error) {
    const cw_survey_options *options = &run->options;
    job_stream *stream = &run->stream;
    TRY(survey_plan_make(options, &run->plan, error));
    if (options->shard_count && (options->sheet || !options->output))
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "a shard writes a part as its output, and only the join can draw a sheet");
    if (options->output)
        job_stream_init(stream);
    const char *file = survey_source_is_file(options->source) ? options->source : NULL;
    TRY(check_apart(run, "the file of rules", file, error));
    TRY(survey_jobs_read(options, &run->plan, &run->progress, &run->jobs, error));
    if (!options->output)
        return run_jobs(run, error);
    stream->result.share = (share){options->shard_index, options->shard_count};
    stream->before_output = run->session->before_output;
    TRY(write_head(run, error));
    cw_status status = job_stream_open(stream, error);
    if (status == CW_OK && stream->stored)
        status = read_kept_rows(run, error);
    return job_stream_close(stream, status ?: run_jobs(run, error), error);
}

cw_status survey_run(const cw_survey_options *options, survey_session *session, cw_survey **survey,
                     cw_error *error) {
    run run = {.session = session};
    return end(&run, begin(&run, options, error) ?: survey_all(&run, error), survey, error);
}

cw_status cw_survey_run(const cw_survey_options *options, cw_survey **survey, cw_error *error) {
    return survey_run(options, &(survey_session){0}, survey, error);
}

static cw_status copy_parts(run *run, job_join *join, cw_error *error) {
    job_result *result = &run->stream.result;
    text_append(&result->head, "%s", join->parts->head.characters);
    if (result->head.failed)
        return FAIL_MEMORY(error);
    if (result->path)
        TRY(job_result_open(result, error));
    progress_begin(&run->progress, "joining", "rules", 0);
    for (const journal_reader *part;;) {
        TRY(job_join_next(join, &part, error));
        if (!part)
            return CW_OK;
        TRY(survey_read_row(run->survey, part->record.characters, error));
        if (result->path)
            TRY(job_result_put(result, part->record.characters, error));
        TRY(progress_report(&run->progress, (double)join->jobs, error));
    }
}

static cw_status join_all(run *run, const char *const *paths, size_t count, cw_error *error) {
    if (!count)
        return FAIL(error, CW_ERROR_ARGUMENT, "there are no parts to join");
    for (size_t i = 0; i < count; i++)
        TRY(check_apart(run, "a part", paths[i], error));
    job_join join = {0};
    const cw_status status = job_join_open(&join, &ROWS, paths, count, error)
                                 ?: job_join_check(&join, error) ?: copy_parts(run, &join, error);
    job_join_close(&join);
    return run->options.output ? job_result_close(&run->stream.result, status, error) : status;
}

cw_status cw_survey_join(const char *const *paths, size_t count, const cw_survey_options *options,
                         cw_survey **survey, cw_error *error) {
    run run = {0};
    const cw_status status = begin(&run, options, error) ?: join_all(&run, paths, count, error);
    return end(&run, status, survey, error);
}
