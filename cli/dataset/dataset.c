/* cellwarp dataset: write a dataset, make one again from its manifest, or verify one. */
#include <stdlib.h>
#include <string.h>

#include "command.h"

#include "base/counts.h"
#include "base/numbers.h"
#include "dataset/manifest_file.h"
#include "dataset/plan.h"
#include "dataset/random_rules.h"
#include "help.h"
#include "jobs.h"
#include "progress_bar.h"
#include "report.h"
#include "signals.h"
#include "start.h"

static const char examples[] =
    "  cellwarp dataset -o life --count 1e5 --size 32x32 --frames 8\n"
    "  cellwarp dataset -o mixed --count 1e6 --size 64x64 --frames 4 --packed \\\n"
    "      --random-rules --filter --split train=0.9,test=0.1 --soup 0.2..0.6\n"
    "  cellwarp dataset -o rows --format tar --count 1e4 --size 64 --frames 32 \\\n"
    "      --rules-from survey.csv --split --burn-in 100 --measures\n"
    "  cellwarp dataset -o tasks --format arc --count 400 --size 12x12 --random-rules\n"
    "  cellwarp dataset --from life/manifest.json -o life-again\n"
    "  cellwarp dataset --verify life\n";

typedef struct request {
    const char *output, *verify, *rules_from;
    cw_dataset_options dataset;
    dataset_plan plan;
    bool join;
    cw_world_options size;
    compute compute;
    const char **rules; /* with room for every argument */
    folder_list rule_path;
    char split[64];
} request;

/* Notes that an option was given, on the way to its own type. */
typedef struct noted {
    const option *row;
    const char **given;
} noted;

static bool read_noted(const char *text, void *value) {
    const noted *noted = value;
    *noted->given = noted->row->name;
    return noted->row->type->read(text, noted->row->value);
}

static bool read_positive(const char *text, void *value) {
    return count_parse(text, value) && *(uint64_t *)value > 0;
}

static bool read_format(const char *text, void *value) {
    int found = options_find_word(text, manifest_formats);
    *(cw_dataset_format *)value = (cw_dataset_format)MAX(found, 0);
    return found >= 0;
}

static bool read_rule(const char *text, void *value) {
    request *request = value;
    return option_text.read(text, (void *)&request->rules[request->dataset.rule_count++]);
}

static bool read_soup(const char *text, void *value) {
    cw_dataset_options *dataset = value;
    const char *dots = strstr(text, "..");
    char low[64];
    int length = (int)(dots ? (size_t)(dots - text) : strlen(text));
    return snprintf(low, sizeof low, "%.*s", length, text) < (int)sizeof low &&
           option_fraction.read(low, &dataset->density_low) &&
           option_fraction.read(dots ? dots + 2 : low, &dataset->density_high) &&
           dataset->density_low <= dataset->density_high;
}

/* A fraction alone is the test part's share. */
static bool read_split(const char *text, void *value) {
    request *request = value;
    double test;
    request->dataset.split = text;
    if (strchr(text, '='))
        return true;
    if (!option_fraction.read(text, &test) || test == 0 || test == 1)
        return false;
    snprintf(request->split, sizeof request->split, "train=%.6f,test=%.6f", 1 - test, test);
    request->dataset.split = request->split;
    return true;
}

static bool read_family(const char *text, void *value) {
    cw_dataset_options *dataset = value;
    dataset->random_rules = true;
    dataset->random_family = text;
    return true;
}

/* popt has no options whose value may be left out, so bare ones are given their defaults here. */
static void complete_bare_options(int argc, const char **argv) {
    for (int i = 1; i < argc; i++) {
        const bool is_bare = i + 1 == argc || argv[i + 1][0] == '-';
        if (is_bare && strcmp(argv[i], "--split") == 0)
            argv[i] = "--split=train=0.8,test=0.2";
        else if (is_bare && strcmp(argv[i], "--random-rules") == 0)
            argv[i] = "--random-rules=life";
    }
}

static int check(const char *command, const request *request, const char *parameter) {
    const cw_dataset_options *dataset = &request->dataset;
    const dataset_plan *plan = &request->plan;
    bool in_steps = plan->resume || plan->share.count;
    if (plan->part_count && !request->join)
        return report_usage(command, "unexpected argument \"%s\"", plan->parts[0]);
    if (request->verify && (in_steps || request->join))
        return report_usage(command, "--verify takes no --resume, --shard or --join");
    if (request->join && (!plan->part_count || in_steps || request->plan.from || parameter))
        return report_usage(command, "--join takes the parts' folders and -o DIR, and no "
                                     "parameters, --from, --resume or --shard");
    if (request->verify &&
        (request->output || request->plan.from || parameter || dataset->overwrite))
        return report_usage(command, "--verify only reads a dataset, so it takes no --%s",
                            parameter            ? parameter
                            : request->plan.from ? "from"
                            : request->output    ? "output"
                                                 : "overwrite");
    if (request->verify)
        return EXIT_DONE;
    if (!request->output || strcmp(request->output, "-") == 0)
        return report_usage(command, "name the dataset's folder with -o DIR");
    if (request->plan.from && parameter)
        return report_usage(command, "--from takes every parameter from the manifest, --%s too",
                            parameter);
    if (request->plan.from || request->join)
        return EXIT_DONE;
    if (!dataset->count || !request->size.width)
        return report_usage(command, "a dataset needs %s", dataset->count ? "--size" : "--count");
    if (dataset->random_rules && dataset->rule_count)
        return report_usage(command, "give either --rule or --random-rules, not both");
    if (request->rules_from && (dataset->random_rules || dataset->rule_count))
        return report_usage(command, "give either --rules-from or --%s, not both",
                            dataset->rule_count ? "rule" : "random-rules");
    if (dataset->filter && !dataset->random_rules)
        return report_usage(command, "--filter needs --random-rules");
    if (dataset->part && !dataset->split)
        return report_usage(command, "--part needs --split");
    if (dataset->pairs && dataset->format != CW_DATASET_ARC)
        return report_usage(command, "--pairs needs --format arc");
    return EXIT_DONE;
}

static int verify(const request *request) {
    progress_bar bar;
    progress_bar_init(&bar);
    progress progress = {.callback = progress_bar_update, .user = &bar};
    manifest_file manifest = {.max_memory = request->compute.max_memory};
    cw_error error;
    size_t files = 0;
    cw_status status =
        manifest_file_load(&manifest, request->verify, &error)
            ?: manifest_file_verify(&manifest, request->compute.threads, &progress, &files, &error);
    progress_bar_clear(&bar);
    manifest_file_free(&manifest);
    if (status == CW_OK)
        printf("whole: %zu %s the manifest\n", files, files == 1 ? "file matches" : "files match");
    return report_status(status, &error);
}

/* A rule that cannot be read is reported later. */
static int count_dimensions(const cw_dataset_options *dataset) {
    random_family family;
    if (dataset->random_rules &&
        random_family_parse(dataset->random_family, &family, NULL) == CW_OK)
        return family.dimensions;
    cw_rule_info info;
    cw_rule_info_init(&info, sizeof info);
    return cw_rule_describe_in(dataset->rules[0], dataset->rule_path, &info, NULL) == CW_OK
               ? info.dimensions
               : 2;
}

static int write_dataset(const request *request) {
    progress_bar bar;
    progress_bar_init(&bar);
    cw_dataset_options dataset = request->dataset;
    cw_error error;
    cw_rule_list *list = NULL;
    cw_status status =
        request->rules_from ? cw_rule_list_read(request->rules_from, &list, &error) : CW_OK;
    if (status != CW_OK)
        return report_status(status, &error);
    dataset.rules = list ? cw_rule_list_texts(list, &dataset.rule_count) : request->rules;
    dataset.rule_path = request->rule_path.text;
    dataset.width = request->size.width;
    const int dimensions = request->size.side ? count_dimensions(&dataset) : 0;
    dataset.height = dimensions == 1 ? 0 : request->size.height;
    dataset.depth = dimensions == 3 ? request->size.side : request->size.depth;
    dataset.device = request->compute.device;
    dataset.device_index = request->compute.device_index;
    dataset.threads = request->compute.threads;
    dataset.max_memory = request->compute.max_memory;
    dataset.progress = progress_bar_update;
    dataset.progress_user = &bar;

    bool kept = false;
    signals_wait_for_cleanup(true);
    status = dataset_write_planned(&dataset, &request->plan, request->output, &kept, &error);
    signals_wait_for_cleanup(false);
    cw_rule_list_free(list);
    progress_bar_clear(&bar);
    if (kept && !request->join) {
        report_failure("%s; the finished files are kept in %s, and the same command with --resume "
                       "goes on from there",
                       signals_exit_status() ? "interrupted" : error.message, request->output);
        return signals_exit_status() ?: EXIT_FAILED;
    }
    if (request->plan.from && status == CW_ERROR_ARGUMENT)
        return report_failure("%s: %s", request->plan.from, error.message);
    return report_status(status, &error);
}

static int parse_and_perform(request *request, int argc, const char **argv) {
    static const option_type positive = {read_positive, "a count of at least 1, such as 8 or 1e6"};
    static const option_type format = {read_format, "npy, tar or arc"};
    static const option_type rule = {read_rule, "a rule, such as B3/S23"};
    static const option_type soup = {
        read_soup, "from 0 to 1, such as 0.35 or 35%, or a range, 0.2..0.6 or 20%..60%"};
    static const option_type split = {
        read_split, "names with shares, such as train=0.8,test=0.2, or the test part's share"};
    static const option_type family = {read_family, "a family of rules, such as isotropic"};
    cw_dataset_options *dataset = &request->dataset;
    const option parameters[] = {
        {"count", 0, "N", &positive, &dataset->count, "how many samples, or ARC tasks"},
        {"size", 0, "W[xH[xD]]", &option_size, &request->size, HELP_SIZE},
        {"frames", 0, "N", &positive, &dataset->frames,
         "how many frames a sample has, the start included (default: 2)"},
        {"every", 0, "K", &positive, &dataset->every, HELP_EVERY("generations")},
        {"burn-in", 0, "N", &option_count, &dataset->burn_in,
         "generations from the soup to frame 0 (default: 0)"},
        {"measures", 0, NULL, &option_flag, &dataset->measures,
         "label each sample with its entropy and compression too"},
        {"rule", 0, "RULE", &rule, request,
         "such as B36/S23, HighLife or FILE.rule; repeatable, and the rules take turns (default: "
         "B3/S23)"},
        {"rules-from", 0, "FILE", &option_path, (void *)&request->rules_from,
         "take the rules from a survey's rows, or from a file with one on each line"},
        {"random-rules", 0, "[FAMILY]", &family, dataset,
         "a random rule for each sample: life, isotropic, generations, table, 1d or 1d-totalistic; "
         "add ,B0 or ,K4 for the states or ,R2 for a 1D range (alone: life)"},
        {"filter", 0, NULL, &option_flag, &dataset->filter,
         "only random rules that neither die nor freeze"},
        {"split", 0, "[NAME=SHARE,...]", &split, request,
         "label the samples with parts that share no rule (alone: train=0.8,test=0.2)"},
        {"part", 0, "NAME", &option_text, (void *)&dataset->part,
         "only this part of --split: its rules, on soups of its own"},
        {"soup", 0, "DENSITY|A..B", &soup, dataset,
         HELP_SOUP ", or a range to draw it from (default: 0.5)"},
        {"edges", 0, "dead|wrap", &option_edges, &dataset->edges, HELP_EDGES("dead")},
        {"seed", 0, "N", &option_count, &dataset->seed, "which samples (default: 0)"},
        {"format", 0, "FORMAT", &format, &dataset->format,
         "npy, tar for WebDataset and Hugging Face, or arc (default: npy)"},
        {"packed", 0, NULL, &option_flag, &dataset->packed, "eight cells to a byte"},
        {"shard-size", 0, "N", &positive, &dataset->shard_size,
         "samples in a file, with or without --shard (default: 64 MiB of them)"},
        {"pairs", 0, "N", &positive, &dataset->pairs, "training pairs in an ARC task (default: 3)"},
    };
    const option rows[] = {
        {"output", 'o', "DIR", &option_path, (void *)&request->output,
         "save the dataset in this folder"},
        {"overwrite", 0, NULL, &option_flag, &dataset->overwrite,
         "replace the dataset in DIR; other files stay"},
        {"from", 0, "MANIFEST", &option_path, (void *)&request->plan.from,
         "make the dataset of this manifest again"},
        {"resume", 0, NULL, &option_flag, &request->plan.resume,
         "go on with the dataset in DIR; if it is finished, only verify it"},
        {"shard", 0, "I/N", &option_shard, &request->plan.share, HELP_SHARD("--join")},
        {"join", 0, NULL, &option_flag, &request->join, HELP_JOIN " in DIR; their folders follow"},
        {"verify", 0, "DIR", &option_path, (void *)&request->verify,
         "compare a dataset's files with its checksums"},
        {0},
    };
    options options = {.command = "cellwarp dataset",
                       .synopsis = "-o DIR --count N --size W[xH[xD]] [OPTION...]",
                       .examples = examples,
                       .max_operands = SHARE_MAX_PARTS};
    options_add(&options, rows);
    const char *parameter = NULL;
    noted notes[COUNT_OF(parameters)];
    option_type types[COUNT_OF(parameters)];
    for (size_t i = 0; i < COUNT_OF(parameters); i++) {
        notes[i] = (noted){&parameters[i], &parameter};
        types[i] = (option_type){read_noted, parameters[i].type->expected};
        option row[2] = {parameters[i]};
        row->type = &types[i];
        row->value = &notes[i];
        options_add(&options, row);
    }
    start_add_rule_path(&options, &request->rule_path);
    compute_add_options(&options, &request->compute);
    options_reword(&options, "device", HELP_DEVICE("the CPU"));

    int status;
    if (options_parse(&options, argc, argv, &status)) {
        request->plan.parts = options.operands;
        request->plan.part_count = (size_t)options.operand_count;
        status = check(options.command, request, parameter)
                     ?: (request->verify ? verify : write_dataset)(request);
    }
    options_free(&options);
    return status;
}

int dataset_main(int argc, const char **argv) {
    request request = {.rules = (const char **)calloc((size_t)argc, sizeof(char *))};
    if (!request.rules)
        return report_failure("out of memory");
    cw_dataset_options_init(&request.dataset, sizeof request.dataset);
    request.plan.runner = command_runner;
    complete_bare_options(argc, argv);
    int status = parse_and_perform(&request, argc, argv);
    free((void *)request.rules);
    return status;
}
