/* cellwarp ants sheet: a labelled picture of each row of a result file. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ants/gallery/sheet_rows.h"
#include "ants/gallery/start.h"
#include "ants/job_options.h"
#include "base/counts.h"
#include "base/error.h"
#include "base/file.h"
#include "base/numbers.h"
#include "command.h"
#include "help.h"
#include "outputs.h"
#include "progress_bar.h"
#include "report.h"
#include "signals.h"

static const char examples[] =
    "  cellwarp ants sheet census.csv -o census.png\n"
    "  cellwarp ants sheet proofs.csv --only highway --rows 1..40 -o highways.png\n"
    "  cellwarp ants sweep 2 5 1e6 | cellwarp ants sheet - --steps 2e4 --tile 160 -o early.png\n";

typedef struct sheet_request {
    const char *output;
    sheet_choice choice;
    compute compute;
    ant_sheet sheet;
    progress_bar bar;
} sheet_request;

static bool go_on(void *user, int worker, int drawn) {
    sheet_request *request = user;
    const cw_progress progress = {"drawing", "rows", drawn, (double)request->sheet.count};
    return worker ? !signals_exit_status() : progress_bar_update(&request->bar, &progress);
}

static cw_status draw_and_save(sheet_request *request, cw_error *error) {
    request->sheet.threads = request->compute.threads;
    request->sheet.max_memory = request->compute.max_memory;
    cw_picture picture;
    progress_bar_init(&request->bar);
    cw_status status = ant_sheet_draw(&request->sheet, &picture, error);
    progress_bar_clear(&request->bar);
    signals_wait_for_cleanup(!output_is_stream(request->output));
    status = status ?: cw_picture_save(&picture, request->output, error);
    signals_wait_for_cleanup(false);
    free(picture.pixels);
    return status;
}

static int make_sheet(const options *options, sheet_request *request) {
    if (options->operand_count < 1 || !request->output)
        return report_usage(options->command, "FILE.csv and -o FILE.png are needed");
    if (!path_ends_in(request->output, ".png") && !output_is_stream(request->output))
        return report_failure("cannot write %s: a sheet goes to a name that ends in .png",
                              request->output);
    cw_error error;
    const file_use uses[] = {{"the result", options->operands[0], FILE_READ, 0},
                             {"-o", request->output, FILE_WRITTEN, 0}};
    int status = ant_start_check_device(&request->compute) ?: collisions_check(options->command, uses, COUNT_OF(uses))
                     ?: report_status(output_check(request->output, &error), &error)
                     ?: sheet_rows_read(&request->sheet, options->operands[0], &request->choice)
                     ?: report_status(draw_and_save(request, &error), &error);
    sheet_rows_free(&request->sheet);
    return status;
}

static bool read_rows(const char *text, void *value) {
    sheet_choice *choice = value;
    const char *dots = strstr(text, "..");
    char first[32];
    snprintf(first, sizeof first, "%.*s", (int)(dots ? dots - text : (long)strlen(text)), text);
    return count_parse(first, &choice->first) &&
           count_parse(dots ? dots + 2 : text, &choice->last) && choice->first >= 1 &&
           choice->first <= choice->last;
}

static bool read_within(const char *text, uint64_t *value, uint64_t least, uint64_t most) {
    return count_parse(text, value) && *value >= least && *value <= most;
}

static bool read_steps(const char *text, void *value) {
    return read_within(text, value, 0, UINT64_C(1) << 62);
}

static bool read_tile(const char *text, void *value) {
    return read_within(text, value, 64, 4096);
}

static bool read_columns(const char *text, void *value) {
    return read_within(text, value, 1, SHEET_MAX_PICTURES);
}

int ants_sheet_main(int argc, const char **argv) {
    static const option_type range = {read_rows, "A..B, from 1 and with A at most B, or one row"};
    static const option_type steps = {read_steps, "a count up to 2^62"};
    static const option_type tile = {read_tile, "a number from 64 to 4096"};
    static const option_type columns = {read_columns, "a number from 1 to 1024"};
    sheet_request request = {
        .choice = {.first = 1, .last = UINT64_MAX},
        .sheet = {.steps = SHEET_STEPS_UNKNOWN, .tile = 256, .go_on = go_on, .user = &request}};
    options options = {.command = "cellwarp ants sheet",
                       .synopsis = "FILE.csv -o FILE.png [OPTION...]",
                       .examples = examples,
                       .max_operands = 1};
    const option rows[] = {
        {"output", 'o', "FILE.png", &option_path, (void *)&request.output,
         "save the contact sheet, of at most 1024 pictures"},
        {"only", 0, "OUTCOME", &option_text, (void *)&request.choice.outcome,
         "only the rows that say highway, cycle, unresolved, escaped, budget or out_of_memory"},
        {"rows", 0, "A..B", &range, &request.choice, "only these of the rows, counted from 1"},
        {"steps", 0, "N", &steps, &request.sheet.steps,
         "steps for every picture (default: enough to show what its row reports)"},
        {"tile", 0, "N", &tile, &request.sheet.tile,
         "pixels along a picture's side (default: 256)"},
        {"columns", 0, "N", &columns, &request.sheet.columns,
         "pictures side by side (default: a sheet about 3:2)"},
        {0},
    };
    options_add(&options, rows);
    job_add_lattice_option(&options, &request.choice.lattice);
    options_reword(&options, "lattice", HELP_ROWS_LATTICE);
    job_add_noise_options(&options, &request.sheet.turn_noise, &request.sheet.noise_seed);
    ant_start_add_compute_options(&options, &request.compute);

    int status;
    if (options_parse(&options, argc, argv, &status))
        status = make_sheet(&options, &request);
    options_free(&options);
    return status;
}
