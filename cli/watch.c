/* cellwarp watch: run's inputs, live in the terminal. */
#include <inttypes.h>

#include "base/big.h"
#include "base/counts.h"
#include "command.h"
#include "display.h"
#include "help.h"
#include "record/framing.h"
#include "report.h"
#include "signals.h"
#include "start.h"
#include "summary.h"
#include "terminal/tty.h"
#include "terminal/viewer.h"
#include "terminal/watched_world.h"

static const char examples[] =
    "  cellwarp watch examples/gosper-gun.rle\n"
    "  cellwarp watch examples/gosper-gun.rle --engine hashlife --speed max --follow\n"
    "  cellwarp watch --size 300x160 --edges wrap --soup 0.35 --braille --palette activity\n"
    "  cellwarp watch --size 16384x16384 --soup 0.35 --speed max -g 1e5 --exit\n"
    "  cellwarp watch --rule 3D4,5/5 --size 32x32x32 --soup 0.2 --speed 5\n"
    "  cellwarp watch --rule Rule110 --size 80 --edges wrap --soup 0.5\n"
    "  Press ? for the keys, and q to quit.\n";

enum {
    USUAL_FPS = 30,
    /* A key can ask for full speed at any time, so the device is chosen as for a long run. */
    LIKELY_GENERATIONS = 100000,
};

typedef struct watch {
    start_options given;
    big_count generations; /* without digits if -g is not given */
    viewer_settings settings;
    bool json;
} watch;

static cw_status print_summary(const watch *watch, const watched_world *watched,
                               const summary *summary, const viewer_totals *totals,
                               cw_error *error) {
    char stepped[COUNT_MAX_DIGITS + 1];
    TRY(big_check(mp_to_radix(&watched->stepped, stepped, sizeof stepped, NULL, 10), error));
    double rate = totals->seconds > 0 ? big_roughly(&watched->stepped) / totals->seconds : 0;
    if (watch->json) {
        json_object object = json_begin(stdout);
        summary_put(&object, summary, watched->world, NULL);
        json_value(&object, "generations_stepped", "%s", stepped);
        json_value(&object, "frames", "%" PRIu64, totals->frames);
        json_value(&object, "wall_seconds", "%.9f", totals->seconds);
        json_value(&object, "generations_per_second", "%.9g", rate);
        json_end(&object);
        return CW_OK;
    }
    summary_print(summary, watched->world, NULL, big_capped(&watched->stepped), 0, stdout);
    if (rate > 0)
        printf("watched     %s generations in %.3g s, %.3g a second, in %" PRIu64 " frames\n",
               stepped, totals->seconds, rate, totals->frames);
    return CW_OK;
}

static cw_status show(const watch *watch, int terminal, watched_world *watched, cw_error *error) {
    TRY(display_check(&watch->settings.display, watched->world, error));
    simulation simulation = watched_world_simulation(watched);
    viewer_totals totals;
    TRY(viewer_run(terminal, &simulation, &watch->settings, &totals, error));
    TRY(cancel_check(&signals_token, error));

    summary summary = {0};
    cw_status status = summary_take(&summary, watched->world, error);
    progress_bar_clear(&watched->bar);
    if (status == CW_OK)
        status = print_summary(watch, watched, &summary, &totals, error);
    summary_free(&summary);
    return status;
}

static int perform(watch *watch, const char *command) {
    viewer_settings *settings = &watch->settings;
    if (settings->exit_on_arrival && !*watch->generations.digits)
        return report_usage(command, "--exit needs -g N, the generation to leave at");
    int terminal = tty_find();
    if (terminal < 0)
        return report_failure("watch needs a terminal that can move its cursor; to record a run "
                              "without one, use 'cellwarp run --frames FILE.gif'");
    watch->given.start.world.planned_generations =
        settings->exit_on_arrival ? watch->generations.capped : LIKELY_GENERATIONS;

    watched_world watched;
    cw_error error;
    cw_status status =
        watched_world_open(&watched, &watch->given.start, watch->generations.digits, &error);
    if (status == CW_OK)
        status = show(watch, terminal, &watched, &error);
    watched_world_close(&watched);
    return report_status(status, &error);
}

int watch_main(int argc, const char **argv) {
    watch watch = {.settings.speed = VIEWER_USUAL_SPEED, .settings.display.fps = USUAL_FPS};
    viewer_settings *settings = &watch.settings;
    options options = {.command = "cellwarp watch",
                       .synopsis = "[FILE | - | PATTERN] [OPTION...]",
                       .examples = examples,
                       .max_operands = 1};
    const option rows[] = {
        {"speed", 0, "N|max", &option_speed, &settings->speed,
         "generations a second (default: 30)"},
        {"generations", 'g', "N", &option_big_count, &watch.generations,
         "generations to step, and then pause"},
        {"exit", 0, NULL, &option_flag, &settings->exit_on_arrival, HELP_EXIT},
        {"paused", 0, NULL, &option_flag, &settings->paused, HELP_PAUSED},
        {"braille", 0, NULL, &option_flag, &settings->braille, HELP_BRAILLE},
        {"follow", 0, NULL, &option_flag, &settings->follow,
         "keep the whole pattern in view as it moves and grows"},
        {"json", 0, NULL, &option_flag, &watch.json, HELP_JSON},
        {0},
    };
    options_add(&options, rows);
    display_add_options(&options, &settings->display);
    options_reword(&options, "fps", HELP_FPS("30"));
    start_add_options(&options, &watch.given);

    int status;
    if (options_parse(&options, argc, argv, &status))
        status = start_check(&options, &watch.given) ?: perform(&watch, options.command);
    options_free(&options);
    return status;
}
