/* cellwarp survey */
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/numbers.h"
#include "command.h"
#include "help.h"
#include "jobs.h"
#include "jobs/stream.h"
#include "json.h"
#include "outputs.h"
#include "progress_bar.h"
#include "report.h"
#include "signals.h"
#include "start.h"
#include "survey/jobs.h"
#include "survey/run.h"

typedef struct request {
    cw_survey_options survey;
    cw_world_options size;
    share share;
    bool joins, resumes, json;
    folder_list rule_path;
    compute compute;
} request;

static void add_options(options *options, request *request) {
    cw_survey_options *survey = &request->survey;
    const option rows[] = {
        {"size", 0, "W[xH[xD]]", &option_size, &request->size,
         HELP_SIZE " (default: 251, 64x64 or 16x16x16)"},
        {"edges", 0, "dead|wrap", &option_edges, &survey->edges, HELP_EDGES("wrap")},
        {"generations", 'g', "N", &option_count, &survey->generations,
         "generations to step each soup (default: 256)"},
        {"window", 0, "N", &option_count, &survey->window,
         "the last generations, in which a period is sought (default: half, up to 64; in 1D, "
         "1024)"},
        {"soups", 0, "N", &option_count, &survey->soups,
         "how many soups for each rule (default: 4)"},
        {"soup", 0, "DENSITY", &option_fraction, &survey->density,
         HELP_SOUP " (default: all states are equally likely)"},
        {"seed", 0, "N", &option_count, &survey->seed, "which soups (default: 0)"},
        {"output", 'o', "FILE", &option_path, (void *)&survey->output, HELP_CSV("the rows")},
        {"sheet", 0, "FILE.png", &option_path, (void *)&survey->sheet,
         "save a contact sheet of the rules or, of more than 1024, a map"},
        {"resume", 0, NULL, &option_flag, &request->resumes, HELP_RESUME},
        {"shard", 0, "I/N", &option_shard, &request->share, HELP_SHARD("--join")},
        {"join", 0, NULL, &option_flag, &request->joins, HELP_JOIN},
        {"json", 0, NULL, &option_flag, &request->json, HELP_JSON},
        {0},
    };
    options_add(options, rows);
    start_add_rule_path(options, &request->rule_path);
    compute_add_options(options, &request->compute);
}

static int check_usage(const options *options, const request *request) {
    static const char *const of_join[] = {"output", "sheet",   "join",       "json",
                                          "device", "threads", "max-memory", NULL};
    const cw_survey_options *survey = &request->survey;
    const char *command = options->command;
    if (request->joins && !options->operand_count)
        return report_usage(command, "--join needs the parts that --shard wrote");
    if (!request->joins && options->operand_count != 1)
        return report_usage(command, "give one of lifelike, elementary, a rule or a file of rules");
    for (int i = 0; request->joins && i < options->row_count; i++)
        if (options->given[i] && options_find_word(options->rows[i].name, of_join) < 0)
            return report_usage(command, "--join takes no --%s: the parts say what was surveyed",
                                options->rows[i].name);
    if (request->size.overrides && !request->size.width)
        return report_usage(command, "a survey's worlds are bounded, so --size cannot be none");
    if (request->resumes && output_is_stream(survey->output))
        return report_usage(command, "--resume needs a file: give -o FILE");
    if (survey->sheet && !path_ends_in(survey->sheet, ".png") && !output_is_stream(survey->sheet))
        return report_usage(command, "--sheet writes a PNG, so its name must end in .png");
    int status = outputs_check_text_name(command, "-o", survey->output, ".csv");
    for (int i = 0; status == EXIT_DONE && i < options->operand_count; i++) {
        const char *operand = options->operands[i];
        const file_use uses[] = {{request->joins ? "a part" : "the file of rules",
                                  survey_source_is_file(operand) ? operand : NULL, FILE_READ, 0},
                                 {"-o", survey->output, FILE_WRITTEN, 0},
                                 {"--sheet", survey->sheet, FILE_WRITTEN, 0}};
        status = collisions_check(command, uses, COUNT_OF(uses));
    }
    return status;
}

static void clear_bar(void *bar) {
    progress_bar_clear(bar);
}

static void tell_of_going_on(void *bar, uint64_t kept) {
    progress_bar_clear(bar);
    report_failure("going on after the %" PRIu64 " rules that were kept", kept);
}

static void sum_up(const request *request, const survey_session *session, size_t rules,
                   double seconds) {
    const cw_survey_options *survey = &request->survey;
    const bool is_taken =
        output_is_stdout(survey->output) || (survey->sheet && output_is_stdout(survey->sheet));
    json_object object = json_begin(is_taken ? stderr : stdout);
    json_value(&object, "rules", "%zu", rules);
    json_value(&object, "kept", "%" PRIu64, session->kept);
    json_string(&object, "device", session->on_gpu ? "cuda" : "cpu");
    json_value(&object, "seconds", "%.3f", seconds);
    json_end(&object);
}

static int perform(const options *options, request *request) {
    progress_bar bar;
    progress_bar_init(&bar);
    cw_survey_options *given = &request->survey;
    given->source = options->operands[0];
    given->rule_path = request->rule_path.text;
    given->width = request->size.width;
    given->height = request->size.height;
    given->depth = request->size.side ?: request->size.depth;
    given->shard_index = request->share.index;
    given->shard_count = request->share.count;
    given->device = request->compute.device;
    given->device_index = request->compute.device_index;
    given->threads = request->compute.threads;
    given->max_memory = request->compute.max_memory;
    given->progress = progress_bar_update;
    given->progress_user = &bar;

    survey_session session = {command_runner, clear_bar,
                              .going_on = request->resumes ? NULL : tell_of_going_on};
    cw_survey *survey;
    cw_error error;
    const double began = clock_seconds();
    const cw_status status = request->joins
                                 ? cw_survey_join(options->operands, (size_t)options->operand_count,
                                                  given, &survey, &error)
                                 : survey_run(given, &session, &survey, &error);
    progress_bar_clear(&bar);
    if (survey && request->json)
        sum_up(request, &session, cw_survey_count(survey), clock_seconds() - began);
    cw_survey_free(survey);

    char journal[PATH_MAX + sizeof JOURNAL_ENDING];
    snprintf(journal, sizeof journal, "%s" JOURNAL_ENDING, given->output);
    if (status == CW_OK || !(session.kept + session.finished) || access(journal, F_OK) != 0)
        return report_status(status, &error);
    return report_failure("%s; the finished rows are kept in %s, and the same command goes on",
                          signals_exit_status() ? "interrupted" : error.message, journal);
}

int survey_main(int argc, const char **argv) {
    request request = {0};
    cw_survey_options_init(&request.survey, sizeof request.survey);
    options options = {.command = "cellwarp survey",
                       .synopsis =
                           "lifelike | elementary | RULE | FILE | --join PART... [OPTION...]",
                       .examples = "  cellwarp survey elementary -o rules.csv --sheet rules.png\n"
                                   "  cellwarp survey lifelike --size 64x64 -g 256 --soups 4 -o "
                                   "rules.csv --sheet map.png\n"
                                   "  cellwarp survey my-rules.txt --size 128 -g 1000 --soup 0.3\n"
                                   "  cellwarp survey lifelike --shard 0/8 -o 0.part\n"
                                   "  cellwarp survey --join *.part -o rules.csv\n",
                       .max_operands = SHARE_MAX_PARTS};
    add_options(&options, &request);
    int status;
    if (options_parse(&options, argc, argv, &status)) {
        request.survey.output = request.survey.output ?: "-";
        status = check_usage(&options, &request) ?: perform(&options, &request);
    }
    options_free(&options);
    return status;
}
