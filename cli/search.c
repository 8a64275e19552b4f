/* cellwarp search */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "command.h"
#include "help.h"
#include "jobs.h"
#include "outputs.h"
#include "progress_bar.h"
#include "report.h"
#include "search/census.h"
#include "signals.h"
#include "start.h"

enum {
    PLAIN_CODE_LENGTH = 24 /* still lifes and oscillators of period 2 up to this are no news */
};

typedef struct request {
    cw_search_options search;
    share share;
    bool joins;
    folder_list rule_path;
    compute compute;
    progress_bar bar;
    size_t longest[2]; /* of the codes of those two */
    uint64_t soups_before;
} request;

static void add_options(options *options, request *request) {
    cw_search_options *search = &request->search;
    const option rows[] = {
        {"rule", 0, "RULE", &option_text, (void *)&search->rule,
         "a 3x3 rule of two states (default: B3/S23)"},
        {"symmetry", 0, "NAME", &option_text, (void *)&search->symmetry, HELP_SYMMETRY},
        {"root", 0, "TEXT", &option_text, (void *)&search->root,
         "which soups, as in apgsearch (default: a random one)"},
        {"first", 0, "N", &option_count, &search->first, "the first soup's index (default: 0)"},
        {"count", 0, "N", &option_count, &search->count, "how many soups (default: 1e5)"},
        {"output", 'o', "FILE", &option_path, (void *)&search->output,
         "save the census as CSV, or a part; the count so far waits in FILE.unfinished, and the "
         "same command goes on from it (default: standard output)"},
        {"haul", 0, "FILE", &option_path, (void *)&search->haul,
         "save the census as an apgsearch haul"},
        {"sheet", 0, "FILE.png", &option_path, (void *)&search->sheet,
         "save a contact sheet of the rarest objects"},
        {"budget", 0, "WORK", &option_count, &search->budget,
         "the work to spend on a soup that may be growing; 2e8 takes about a second (default: 2e8 "
         "in Life, else 6e6)"},
        {"shard", 0, "I/N", &option_shard, &request->share, HELP_SHARD("--join")},
        {"join", 0, NULL, &option_flag, &request->joins, HELP_JOIN ", or read one FILE.unfinished"},
        {0},
    };
    options_add(options, rows);
    start_add_rule_path(options, &request->rule_path);
    compute_add_options(options, &request->compute);
}

/* New still lifes and oscillators of period 2 never stop coming, so only the largest yet is told.
 */
static bool is_rare(request *request, const cw_search_kind *kind) {
    const bool is_still = strncmp(kind->apgcode, "xs", 2) == 0;
    if (!is_still && strncmp(kind->apgcode, "xp2_", 4) != 0)
        return strcmp(kind->apgcode, "xq4_153") != 0;
    const size_t length = strlen(kind->apgcode), longest = request->longest[is_still];
    request->longest[is_still] = MAX(longest, length);
    return length > MAX(longest, PLAIN_CODE_LENGTH);
}

static void tell(void *user, const cw_search_info *info, const cw_search_kind *kind) {
    request *request = user;
    if (kind && !is_rare(request, kind))
        return;
    progress_bar_clear(&request->bar);
    if (kind) {
        fprintf(stderr, "found %s%s%s%s in soup %s%" PRIu64 "\n", kind->apgcode,
                kind->name ? " (" : "", kind->name ?: "", kind->name ? ")" : "", info->root,
                *kind->soups);
        return;
    }
    request->soups_before = info->soups;
    if (!request->search.root)
        fprintf(stderr, "the root is %s\n", info->root);
    if (info->soups)
        fprintf(stderr, "going on after %" PRIu64 " soups, from %s\n", info->soups, info->journal);
}

static void sum_up(const request *request, const cw_search *search, double seconds) {
    cw_search_info info;
    cw_search_info_init(&info, sizeof info);
    cw_search_describe(search, &info);
    fprintf(stderr, "%" PRIu64, info.soups);
    if (info.soups < info.count)
        fprintf(stderr, " of %" PRIu64, info.count);
    fprintf(stderr, " soups left %" PRIu64 " objects of %zu kinds", info.objects, info.kinds);
    if (!request->joins)
        fprintf(stderr, ", at %.0f soups a second",
                (double)(info.soups - request->soups_before) / seconds);
    if (info.journal)
        fprintf(stderr, "\nthe count is kept in %s, and the same command goes on", info.journal);
    else if (info.soups < info.count && !request->joins && !request->share.count)
        fprintf(stderr, "\nthe rest of this root is --first %" PRIu64 " --count %" PRIu64,
                info.first + info.soups, info.count - info.soups);
    fputc('\n', stderr);
}

static int check_usage(const options *options, const request *request) {
    static const char *const of_join[] = {"output", "haul",    "sheet",      "join",
                                          "device", "threads", "max-memory", NULL};
    const cw_search_options *search = &request->search;
    const char *command = options->command;
    if (request->joins != (options->operand_count > 0))
        return report_usage(command, request->joins ? "--join needs the parts that --shard wrote"
                                                    : "only --join takes files; the output is -o");
    for (int i = 0; request->joins && i < options->row_count; i++)
        if (options->given[i] && options_find_word(options->rows[i].name, of_join) < 0)
            return report_usage(command, "--join takes no --%s: the parts say what was searched",
                                options->rows[i].name);
    if (search->sheet && !path_ends_in(search->sheet, ".png") && !output_is_stream(search->sheet))
        return report_usage(command, "--sheet writes a PNG, so its name must end in .png");
    int status = outputs_check_text_name(command, "-o", search->output, ".csv");
    file_use uses[] = {{"-o", search->output, FILE_WRITTEN, 0},
                       {"--haul", search->haul, FILE_WRITTEN, 0},
                       {"--sheet", search->sheet, FILE_WRITTEN, 0},
                       {"the rule", search->rule, FILE_READ, 0}};
    if (!search->rule || !path_ends_in(search->rule, ".rule"))
        uses[3].path = NULL;
    status = status ?: collisions_check(command, uses, COUNT_OF(uses));
    for (int i = 0; status == EXIT_DONE && i < options->operand_count; i++) {
        uses[3] = (file_use){"a part", options->operands[i], FILE_READ, 0};
        status = collisions_check(command, uses, COUNT_OF(uses));
    }
    return status;
}

static int perform(const options *options, request *request) {
    cw_search_options *given = &request->search;
    given->rule_path = request->rule_path.text;
    given->shard_index = request->share.index;
    given->shard_count = request->share.count;
    given->device = request->compute.device;
    given->device_index = request->compute.device_index;
    given->threads = request->compute.threads;
    given->max_memory = request->compute.max_memory;
    given->progress = progress_bar_update;
    given->progress_user = &request->bar;
    given->news = tell;
    given->news_user = request;
    progress_bar_init(&request->bar);
    signals_wait_for_cleanup(true);

    cw_search *search;
    cw_error error;
    const double began = clock_seconds();
    const cw_status status = request->joins
                                 ? cw_search_join(options->operands, (size_t)options->operand_count,
                                                  given, &search, &error)
                                 : search_run(given, command_runner, &search, &error);
    progress_bar_clear(&request->bar);
    if (search)
        sum_up(request, search, clock_seconds() - began);
    cw_search_free(search);
    return report_status(status, &error);
}

int search_main(int argc, const char **argv) {
    request request = {0};
    cw_search_options_init(&request.search, sizeof request.search);
    options options = {
        .command = "cellwarp search",
        .synopsis = "[--join PART...] [OPTION...]",
        .examples =
            "  cellwarp search --root k_example --count 1e6 -o census.csv --sheet rare.png\n"
            "  cellwarp search --rule HighLife --symmetry D2_+1 --haul haul.txt\n"
            "  cellwarp search --root k_example --count 1e9 --shard 0/8 -o 0.part\n"
            "  cellwarp search --join *.part -o census.csv\n",
        .max_operands = SHARE_MAX_PARTS};
    add_options(&options, &request);
    int status;
    if (options_parse(&options, argc, argv, &status)) {
        request.search.output = request.search.output ?: "-";
        status = check_usage(&options, &request) ?: perform(&options, &request);
    }
    options_free(&options);
    return status;
}
