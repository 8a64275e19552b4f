/* cellwarp ants join: put the parts that --shard wrote together into the unsharded CSV. */
#include <sys/resource.h>

#include "ants/rows/rows.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "command.h"
#include "compute.h"
#include "help.h"
#include "outputs.h"
#include "progress_bar.h"
#include "report.h"
#include "signals.h"

static const char examples[] = "  cellwarp ants sweep 2 12 1e8 --shard 0/2 -o part-0.csv\n"
                               "  cellwarp ants sweep 2 12 1e8 --shard 1/2 -o part-1.csv\n"
                               "  cellwarp ants join part-*.csv -o census.csv\n";

static const char COMMAND[] = "cellwarp ants join";

enum {
    PART_BYTES = 80 << 10 /* an open part, with zlib's buffers */
};

typedef struct request {
    const char *output;
    bool heuristic;
    compute compute;
} request;

static int check_request(const char *const *paths, size_t count, const request *request) {
    int status = count ? EXIT_DONE : report_usage(COMMAND, "name the parts to join");
    for (size_t i = 0; i < count && status == EXIT_DONE; i++) {
        const file_use uses[] = {{"the part", paths[i], FILE_READ, 0},
                                 {"-o", request->output, FILE_WRITTEN, 0}};
        status = collisions_check(COMMAND, uses, COUNT_OF(uses));
    }
    cw_error error;
    return status ?: outputs_check_text_name(COMMAND, "-o", request->output, ".csv")
               ?: report_status(memory_check("joining these parts", (double)count * PART_BYTES,
                                             "this machine", memory_available(),
                                             request->compute.max_memory, &error),
                                &error);
}

/* All parts are open at once, and the usual limit is 1,024. */
static void allow_many_files(void) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

static int join(const char *const *paths, size_t count, const request *request) {
    allow_many_files();
    progress_bar bar;
    progress_bar_init(&bar);
    cw_ant_options options;
    cw_ant_options_init(&options, sizeof options);
    options.heuristic = request->heuristic;
    options.device = request->compute.device;
    options.device_index = request->compute.device_index;
    options.threads = request->compute.threads;
    if (request->compute.max_memory)
        options.max_memory = MAX(1, request->compute.max_memory - count * PART_BYTES);
    options.progress = progress_bar_update;
    options.progress_user = &bar;
    cw_error error;
    signals_wait_for_cleanup(!output_is_stream(request->output));
    cw_status status = ant_rows_join(paths, count, request->output, &options, &error);
    signals_wait_for_cleanup(false);
    progress_bar_clear(&bar);
    return report_status(status, &error);
}

int ants_join_main(int argc, const char **argv) {
    request request = {.output = "-"};
    const option rows[] = {
        {"output", 'o', "FILE", &option_path, (void *)&request.output, HELP_CSV("the rows")},
        {"heuristic", 0, NULL, &option_flag, &request.heuristic,
         "leave the highways in parts of version 1 unchecked"},
        {0},
    };
    options options = {.command = COMMAND,
                       .synopsis = "PART... [OPTION...]",
                       .examples = examples,
                       .max_operands = SHARE_MAX_PARTS};
    options_add(&options, rows);
    compute_add_options(&options, &request.compute);
    options_reword(&options, "threads", HELP_THREADS("one per core"));
    options_reword(&options, "max-memory", HELP_MEMORY("what is free"));
    int status;
    if (options_parse(&options, argc, argv, &status))
        status = check_request(options.operands, (size_t)options.operand_count, &request)
                     ?: join(options.operands, (size_t)options.operand_count, &request);
    options_free(&options);
    return status;
}
