/* cellwarp ants run: one world, into pictures or live in the terminal. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "ants/files/settings.h"
#include "ants/gallery/walk.h"
#include "base/error.h"
#include "base/numbers.h"
#include "command.h"
#include "help.h"
#include "json.h"
#include "report.h"
#include "signals.h"
#include "terminal/tty.h"
#include "terminal/viewer.h"

static const char examples[] =
    "  cellwarp ants run RL 12000 -o highway.png\n"
    "  cellwarp ants run RRLL 1e6 --frames growth.gif --every 1e4\n"
    "  cellwarp ants run RL 5000 --ant 0,0,N --ant 10,4,W --json\n"
    "  cellwarp ants run '{{{1,8,1},{1,8,1}},{{1,2,1},{0,1,0}}}' 1e4 -o spiral.png\n"
    "  cellwarp ants run RL 12000 -o board.rle --visits visits.png\n"
    "  cellwarp ants run 5000 --board board.rle -o later.png\n"
    "  cellwarp ants run L2NNL1L2L1 2e4 --lattice hex -o hex.png\n"
    "  cellwarp ants run RRLLLRLLLRRR 1e5 --watch\n";

enum {
    USUAL_FPS = 30,
    USUAL_WATCH_SECONDS = 20,
};

typedef struct ants_run {
    ant_walk walk;
    viewer_settings viewer;
    int terminal;
    bool watch, json;
} ants_run;

static void print_readable(const ant_walk *walk, const cw_ant_world_info *info,
                           const cw_frame *frame, FILE *to) {
    const cw_census *census = frame->census;
    fprintf(to, "rule        %s\n", info->rule);
    if (frame->lattice)
        fprintf(to, "lattice     %s\n", ANT_LATTICE_NAMES[frame->lattice]);
    fprintf(to, "steps       %" PRIu64 "\n", info->steps);
    fprintf(to, "population  %s\n", census->population_text);
    fprintf(to, "bbox        %s (x, y, width, height)\n", census->bounds_text);
    fprintf(to, "hash        %016" PRIx64 "\n", census->hash);
    for (const cw_ant *ant = info->ants; ant < info->ants + info->ant_count; ant++) {
        fprintf(to, "ant         %" PRId64 ", %" PRId64 ", heading %s", ant->x, ant->y,
                ant_heading_name(frame->lattice, ant->heading));
        if (*info->rule == '{')
            fprintf(to, ", in state %d", ant->state);
        fputc('\n', to);
    }
    if (info->dx || info->dy)
        fprintf(to, "highway     period %" PRIu64 ", moving %" PRId64 ", %" PRId64 "\n",
                info->period, info->dx, info->dy);
    else if (info->period)
        fprintf(to, "cycle       period %" PRIu64 "\n", info->period);
    if (walk->checkpoint.has_resumed)
        fprintf(to, "resumed     after %" PRIu64 " steps\n", walk->checkpoint.resumed_after);
    const uint64_t taken = info->steps - walk->first_step - walk->checkpoint.resumed_after;
    if (taken && info->step_seconds > 0)
        fprintf(to, "stepping    %.3g s, %.3g steps a second\n", info->step_seconds,
                (double)taken / info->step_seconds);
}

static void print_json(const ant_walk *walk, const cw_ant_world_info *info, const cw_frame *frame,
                       FILE *to) {
    const cw_census *census = frame->census;
    json_object object = json_begin(to);
    json_string(&object, "rule", info->rule);
    if (frame->lattice)
        json_string(&object, "lattice", ANT_LATTICE_NAMES[frame->lattice]);
    json_value(&object, "steps", "%" PRIu64, info->steps);
    json_value(&object, "population", "%s", census->population_text);
    json_value(&object, "bbox", "[%s]", census->bounds_text);
    json_value(&object, "hash", "\"%016" PRIx64 "\"", census->hash);
    json_value(&object, "ants", "[");
    for (size_t i = 0; i < info->ant_count; i++) {
        const cw_ant *ant = &info->ants[i];
        fprintf(to,
                "%s{\"x\": %" PRId64 ", \"y\": %" PRId64 ", \"heading\": \"%s\", \"state\": %d}",
                i ? ", " : "", ant->x, ant->y, ant_heading_name(frame->lattice, ant->heading),
                ant->state);
    }
    fputc(']', to);
    if (info->period)
        json_value(&object, "highway",
                   "{\"period\": %" PRIu64 ", \"dx\": %" PRId64 ", \"dy\": %" PRId64 "}",
                   info->period, info->dx, info->dy);
    if (walk->checkpoint.has_resumed)
        json_value(&object, "resumed_after", "%" PRIu64, walk->checkpoint.resumed_after);
    json_value(&object, "step_seconds", "%.9f", info->step_seconds);
    json_end(&object);
}

static cw_status summarize(ants_run *run, cw_error *error) {
    cw_view view;
    cw_view_init(&view, sizeof view);
    view.census = true;
    const cw_frame *frame;
    TRY(cw_ant_world_step_to_frame(run->walk.world, 0, &view, &frame, error));
    cw_ant_world_info info = ant_world_info(run->walk.world);
    FILE *to = outputs_use_stdout(&run->walk.outputs) ? stderr : stdout;
    (run->json ? print_json : print_readable)(&run->walk, &info, frame, to);
    return CW_OK;
}

static cw_status show_live(ants_run *run, cw_error *error) {
    ant_walk *walk = &run->walk;
    viewer_settings *viewer = &run->viewer;
    const display_options *display = &walk->outputs.display;
    viewer->display = *display;
    viewer->display.fps = display->fps > 0 ? display->fps : USUAL_FPS;
    viewer->follow = !display->view.width && !display->scale;
    if (viewer->speed == 0)
        viewer->speed = fmax(VIEWER_USUAL_SPEED, ceil((double)walk->steps / USUAL_WATCH_SECONDS));
    simulation simulation = ant_walk_simulation(walk);
    viewer_totals totals;
    TRY(viewer_run(run->terminal, &simulation, viewer, &totals, error));
    if (signals_exit_status())
        return FAIL(error, CW_CANCELLED, "interrupted");
    return ant_walk_save_all(walk, error);
}

static cw_status walk_and_tell(ants_run *run, cw_error *error) {
    ant_walk *walk = &run->walk;
    progress_bar_init(&walk->bar);
    TRY(ant_walk_restart(walk, error));
    TRY(ant_walk_check_files(walk, error));
    cw_status status = run->watch ? show_live(run, error) : ant_walk_record(walk, error);
    progress_bar_clear(&walk->bar);
    return status != CW_OK || walk->recorder.failure_count ? status : summarize(run, error);
}

static int perform(ants_run *run) {
    cw_error error;
    const cw_status status = walk_and_tell(run, &error);
    /* A save that failed after a signal must not pass for a mere interruption. */
    return run->walk.checkpoint.has_failed ? report_failure("%s", error.message)
                                           : outputs_report(&run->walk.recorder, status, &error);
}

static int check_watch(const options *options, ants_run *run) {
    const outputs *outputs = &run->walk.outputs;
    if (outputs->frames || outputs->stats || outputs->every.capped)
        return report_usage(options->command, "--watch does not go with --frames, --stats or "
                                              "--every; --speed sets its pace");
    run->terminal = tty_find();
    if (run->terminal >= 0)
        return EXIT_DONE;
    return report_failure("--watch needs a terminal that can move its cursor; to record a run "
                          "without one, use --frames FILE.gif");
}

/* --view and the like serve the maps as they serve -o. */
static int check_outputs(const options *options, const ant_walk *walk) {
    outputs all = walk->outputs;
    const char **paths = (const char **)calloc(all.finals.count + 2, sizeof *paths);
    if (!paths)
        return report_failure("out of memory");
    for (size_t i = 0; i < all.finals.count; i++)
        paths[i] = all.finals.paths[i];
    all.finals.paths = paths;
    if (walk->visits)
        paths[all.finals.count++] = walk->visits;
    if (walk->last_visits)
        paths[all.finals.count++] = walk->last_visits;
    const int status = outputs_check_usage(options, &all);
    free((void *)paths);
    return status;
}

static int check_checkpoint(const char *command, const ants_run *run) {
    const ant_walk *walk = &run->walk;
    if (!walk->checkpoint.path && walk->checkpoint.seconds >= 0)
        return report_usage(command, "--checkpoint-every needs --checkpoint FILE");
    if (walk->checkpoint.path && (run->watch || walk->outputs.frames || walk->outputs.stats ||
                                  walk->visits || walk->last_visits))
        return report_usage(command, "--checkpoint keeps only the board, so it does not go with "
                                     "--frames, --stats, --visits, --last-visits or --watch");
    return EXIT_DONE;
}

static int check_usage(const options *options, ants_run *run) {
    const char *command = options->command;
    const display_options *display = &run->walk.outputs.display;
    const viewer_settings *viewer = &run->viewer;
    ant_walk *walk = &run->walk;
    if (options->operand_count < (walk->start.board ? 1 : 2))
        return report_usage(command, "RULE and STEPS are needed; a saved --board has its own RULE");
    const char *count = options->operands[options->operand_count - 1];
    walk->start.job.rule = options->operand_count == 2 ? options->operands[0] : NULL;
    if (!count_parse(count, &walk->steps) || walk->steps > UINT64_C(1) << 62)
        return report_usage(command, "STEPS must be a count up to 2^62, such as 1e6, not \"%s\"",
                            count);
    if (display->has_slice || display->palette == CW_PALETTE_ACTIVITY)
        return report_usage(command, "ants have no --slice and no --palette activity");
    if (!run->watch &&
        (viewer->speed > 0 || viewer->paused || viewer->braille || viewer->exit_on_arrival))
        return report_usage(command, "--speed, --paused, --braille and --exit need --watch");
    char steps[sizeof "18446744073709551615"];
    snprintf(steps, sizeof steps, "%" PRIu64, walk->steps);
    const outputs *outputs = &run->walk.outputs;
    const file_use others[] = {
        {"--board", walk->start.board, FILE_START, 0},
        {"--visits", walk->visits, FILE_WRITTEN, 0},
        {"--last-visits", walk->last_visits, FILE_WRITTEN, 0},
        {"--checkpoint", walk->checkpoint.path, FILE_WRITTEN, 0},
    };
    if (walk->start.board && output_is_stream(walk->start.board) && outputs->frames &&
        !display->view.width)
        return report_usage(command, "frames without --view take two runs, and a stream can be "
                                     "read only once; give --view, or a file for --board");
    return ant_start_check(options, &walk->start) ?: check_checkpoint(command, run)
               ?: outputs_check_apart(options, outputs, steps, others, COUNT_OF(others))
               ?: run->watch ? check_watch(options, run) : check_outputs(options, walk);
}

static void reword_for_ants(options *options) {
    options_reword(options, "stats",
                   "save a CSV row for each frame: generation (the step), population and bbox; - "
                   "is standard output");
    options_reword(options, "every", HELP_EVERY("steps"));
    options_reword(options, "view", "the cells to show (default: the bbox at the end)");
    options_reword(options, "fps", HELP_FPS("25 in a file, 30 live"));
    options_reword(options, "palette",
                   "plain, or states: a shade for each colour (default: states)");
    options_reword(options, "counter", "write the step below each picture");
    options_reword(options, "slice", "not for ants, whose board has no layers");
}

int ants_run_main(int argc, const char **argv) {
    ants_run run = {.walk.checkpoint.seconds = -1};
    options options = {.command = "cellwarp ants run",
                       .synopsis = "[RULE] STEPS [OPTION...]",
                       .examples = examples,
                       .max_operands = 2};
    const option rows[] = {
        {"output", 'o', "FILE", &option_paths, &run.walk.outputs.finals,
         "save the final board: with its ants as .rle, .mc, .cells or .lif, or as .png or .npy; "
         "repeatable"},
        {"visits", 0, "FILE", &option_path, (void *)&run.walk.visits,
         "save how often each cell was visited, as .png or .npy"},
        {"last-visits", 0, "FILE", &option_path, (void *)&run.walk.last_visits,
         "save the step of each cell's last visit, as .png or .npy"},
        {"checkpoint", 0, "FILE", &option_path, (void *)&run.walk.checkpoint.path,
         HELP_CHECKPOINT("the board")},
        {"checkpoint-every", 0, "SECONDS", &option_seconds, &run.walk.checkpoint.seconds,
         HELP_CHECKPOINT_EVERY},
        {"walk", 0, NULL, &option_flag, &run.walk.never_leaps,
         "take every step, and never leap along a highway"},
        {"json", 0, NULL, &option_flag, &run.json, HELP_JSON},
        {"watch", 0, NULL, &option_flag, &run.watch, "show the run live, and pause at its end"},
        {"speed", 0, "N|max", &option_speed, &run.viewer.speed,
         "steps a second (default: all of them in 20 seconds)"},
        {"exit", 0, NULL, &option_flag, &run.viewer.exit_on_arrival, HELP_EXIT},
        {"paused", 0, NULL, &option_flag, &run.viewer.paused, HELP_PAUSED},
        {"braille", 0, NULL, &option_flag, &run.viewer.braille, HELP_BRAILLE},
        {0},
    };
    options_add(&options, rows);
    outputs_add_frame_options(&options, &run.walk.outputs);
    reword_for_ants(&options);
    ant_start_add_options(&options, &run.walk.start);

    int status;
    if (options_parse(&options, argc, argv, &status))
        status = check_usage(&options, &run) ?: perform(&run);
    cw_ant_world_free(run.walk.world);
    ant_start_free(&run.walk.start);
    options_free(&options);
    return status;
}
