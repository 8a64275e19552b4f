/* cellwarp run: load or draw a world, step it, save it, and say what became of it. */
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "command.h"
#include "help.h"
#include "load_options.h"
#include "outputs.h"
#include "progress_bar.h"
#include "record/run.h"
#include "report.h"
#include "signals.h"
#include "start.h"
#include "summary.h"

static const char examples[] =
    "  cellwarp run examples/gosper-gun.rle -g 300 -o after.rle\n"
    "  cellwarp run examples/gosper-gun.rle -g 2^100 -o far.mc\n"
    "  cellwarp run examples/gosper-gun.rle -g 120 --frames gun.gif\n"
    "  cellwarp run xq4_27deee6 --loop --counter --colours light --frames ship.gif\n"
    "  cellwarp run --size 200x120 --soup 0.4 -g 50 --palette activity -o soup.png\n"
    "  cellwarp run --size 480x270 --soup 0.4 -g 3000 --every 5 --frames soup.mp4 --stats "
    "soup.csv\n"
    "  cellwarp run --soup 0.5 --shape rect:1024x1024 -g 1e4\n"
    "  cellwarp run --size 4096x4096 --edges wrap --soup 0.35 --seed 7 -g 1e4\n"
    "  cellwarp run --size 8192x8192 --soup 0.35 -g 1e7 --checkpoint long.ckpt\n"
    "  cellwarp run --size 64x64 --soup 0.5 --until-stable\n"
    "  cellwarp run --rule HighLife:T512,512 --soup 0.5 -g 2^16 --json\n"
    "  cellwarp run --size 640x200 --soup 0.5 --shape text:Hello --noise 1e-5 -g 100\n"
    "  cellwarp run --size 256x256 --soup 0.4 --region '0,-128,128,256 rule=Maze' -g 100\n"
    "  cellwarp run --rule 3D4,5/5 --size 64x64x64 --soup 0.2 --shape circle:20 -g 50\n"
    "  cellwarp run --size 64x64 --soup 0.5 -o - | cellwarp run - -g 100\n";

/* An array holds only cells, so it also tells what else brings the world back. */
static cw_status print_summary(const recorded_run *run, bool json, cw_error *error) {
    FILE *to = outputs_use_stdout(&run->outputs) ? stderr : stdout;
    cw_world *world = run->replay.world;
    const cw_stability *stability = run->until_stable ? &run->stability : NULL;
    const bool is_cropped = run->outputs.display.view.width || run->outputs.display.has_slice;
    const char *array = is_cropped ? NULL : outputs_find_final(&run->outputs, FRAMES_ONE_ARRAY);
    char *words = NULL;
    if (array)
        TRY(load_options_make(world, array, &words, error));
    if (json) {
        json_object object = json_begin(to);
        summary_put(&object, &run->summary, world, stability);
        if (words)
            json_string(&object, "load_options", words);
        json_end(&object);
    } else {
        summary_print(&run->summary, world, stability, run->replay.generations.capped,
                      run->restored, to);
    }
    if (words && !json) {
        char name[PATH_MAX];
        snprintf(name, sizeof name, "%s", array);
        text_make_printable(name);
        text_make_printable(words);
        fprintf(stderr, "cellwarp: %s holds only cells; to go on%s, load it with %s\n", name,
                describe_world(world).bounded ? "" : " with them centred on the origin", words);
    }
    free(words);
    return CW_OK;
}

static int perform(recorded_run *run, bool json) {
    progress_bar bar;
    progress_bar_init(&bar);
    if (outputs_use_stdout(&run->outputs) && run->outputs.stats && isatty(STDOUT_FILENO))
        bar.on_terminal = false; /* it would be drawn among the rows */
    cw_world_options *world = &run->replay.start.world;
    world->planned_generations = run->until_stable ? 0 : run->replay.generations.capped;
    world->progress = progress_bar_update;
    world->progress_user = &bar;

    cw_error error;
    outputs_begin(&run->outputs);
    cw_status status = record_run(run, &error);
    outputs_end();
    progress_bar_clear(&bar);
    if (status == CW_OK && !run->recorder.failure_count)
        status = print_summary(run, json, &error);
    summary_free(&run->summary);
    /* A save that failed after a signal must not pass for a mere interruption. */
    int exit_status = run->checkpoint_failed && signals_exit_status()
                          ? report_failure("%s", error.message)
                          : outputs_report(&run->recorder, status, &error);
    replay_close(&run->replay);
    return exit_status;
}

static int check_checkpoint(const char *command, const recorded_run *run) {
    if (!run->checkpoint && run->checkpoint_seconds >= 0)
        return report_usage(command, "--checkpoint-every needs --checkpoint FILE");
    if (run->checkpoint && (run->until_stable || outputs_draw_last_step(&run->outputs)))
        return report_usage(command,
                            "%s needs earlier generations, and --checkpoint keeps only the latest; "
                            "give one or the other",
                            run->until_stable ? "--until-stable" : "-o with --palette activity");
    return EXIT_DONE;
}

static int check_framing(const char *command, bool follows, bool shows_whole, recorded_run *run) {
    display_options *display = &run->outputs.display;
    display->framing = follows       ? CW_FRAMING_FOLLOW
                       : shows_whole ? CW_FRAMING_WHOLE
                                     : CW_FRAMING_AUTO;
    if (shows_whole && (follows || display->loop))
        return report_usage(command, "--whole stands still, so it does not go with %s",
                            follows ? "--follow" : "--loop");
    if (display->loop && (run->until_stable || run->checkpoint))
        return report_usage(command, "--loop finds its own end, so it does not go with %s",
                            run->checkpoint ? "--checkpoint" : "--until-stable");
    return EXIT_DONE;
}

static int check_usage(const options *options, start_options *given, recorded_run *run) {
    big_count *generations = &run->replay.generations;
    if (!*generations->digits) {
        cw_stable_options search;
        cw_stable_options_init(&search, sizeof search);
        generations->capped =
            run->until_stable || run->outputs.display.loop ? search.max_generations : 0;
        snprintf(generations->digits, sizeof generations->digits, "%" PRIu64, generations->capped);
    }
    int status = start_check(options, given) ?: outputs_check_usage(options, &run->outputs);
    const world_start *start = &given->start;
    run->replay.start = *start;
    const char *image = start->soup.shape == CW_SHAPE_IMAGE ? start->soup.source : NULL;
    const file_use others[] = {
        {"the pattern", start->file, FILE_START, 0},
        {"the image", image, FILE_READ, 0},
        {"--checkpoint", run->checkpoint, FILE_WRITTEN, 0},
    };
    return status ?: check_checkpoint(options->command, run)
       ?: outputs_check_apart(options, &run->outputs, generations->digits, others, sizeof others / sizeof *others);
}

int run_main(int argc, const char **argv) {
    recorded_run run = {.checkpoint_seconds = -1};
    start_options start = {0};
    bool json = false, follows = false, shows_whole = false;
    options options = {.command = "cellwarp run",
                       .synopsis = "[FILE | - | PATTERN] [OPTION...]",
                       .examples = examples,
                       .max_operands = 1};
    const option rows[] = {
        {"generations", 'g', "N", &option_big_count, &run.replay.generations,
         "generations to step, such as 1000, 1e6 or 2^100 (default: 0)"},
        {"until-stable", 0, NULL, &option_flag, &run.until_stable,
         "stop once the pattern repeats, has settled, or is known to be a gun or puffer; -g is "
         "then the cap (default: 1e6)"},
        {"json", 0, NULL, &option_flag, &json, HELP_JSON},
        {0},
    };
    const option framing_rows[] = {
        {"follow", 0, NULL, &option_flag, &follows,
         "frames move with a ship, or with the active part of a pattern, and leave out what "
         "escapes"},
        {"whole", 0, NULL, &option_flag, &shows_whole,
         "an animation stands still and shows all that lives, also the ships that escape"},
        {"loop", 0, NULL, &option_flag, &run.outputs.display.loop,
         "the frames are one period of an oscillator or a ship, which loops without a seam; -g "
         "caps the search (default: 1e6)"},
        {0},
    };
    const option checkpoint_rows[] = {
        {"checkpoint", 0, "FILE", &option_path, (void *)&run.checkpoint,
         HELP_CHECKPOINT("the run's state, frames and rows")},
        {"checkpoint-every", 0, "SECONDS", &option_seconds, &run.checkpoint_seconds,
         HELP_CHECKPOINT_EVERY},
        {0},
    };
    options_add(&options, rows);
    outputs_add_options(&options, &run.outputs);
    options_add(&options, framing_rows);
    options_add(&options, checkpoint_rows);
    start_add_options(&options, &start);

    int status;
    if (options_parse(&options, argc, argv, &status))
        status = check_framing(options.command, follows, shows_whole, &run) ?: check_usage(&options, &start, &run) ?: perform(&run, json);
    options_free(&options);
    return status;
}
