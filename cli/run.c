/* cellwarp run: load or draw a world, step it, save it, and say what became of it. */
#include "base/file.h"
#include "command.h"
#include "counts.h"
#include "progress_bar.h"
#include "report.h"
#include "signals.h"
#include "start.h"
#include "summary.h"

static const char examples[] =
    "  cellwarp run examples/gosper-gun.rle -g 300 -o after.rle\n"
    "  cellwarp run examples/gosper-gun.rle -g 2^100 -o far.mc\n"
    "  cellwarp run --soup 0.5 --shape rect:1024x1024 -g 1e4\n"
    "  cellwarp run --size 4096x4096 --edges wrap --soup 0.35 --seed 7 -g 1e4\n"
    "  cellwarp run --size 64x64 --soup 0.5 --until-stable\n"
    "  cellwarp run --rule HighLife:T512,512 --soup 0.5 -g 2^16 --json\n"
    "  cellwarp run --size 640x200 --soup 0.5 --shape text:Hello --noise 1e-5 -g 100\n"
    "  cellwarp run --size 256x256 --soup 0.4 --region '0,-128,128,256 rule=Maze' -g 100\n"
    "  cellwarp run --rule 3D4,5/5 --size 64x64x64 --soup 0.2 --shape circle:20 -g 50\n"
    "  cellwarp run --size 64x64 --soup 0.5 -o - | cellwarp run - -g 100\n";

typedef struct run {
    start start;
    big_count generations; /* without digits if -g is not given */
    const char *output;
    bool json, until_stable;
} run;

static cw_status save(cw_world *world, const char *path, cw_error *error) {
    signals_wait_for_cleanup(!output_is_stream(path));
    cw_status status = cw_world_save(world, path, error);
    signals_wait_for_cleanup(false);
    return status;
}

static cw_status step(const run *run, cw_world *world, summary *summary, cw_error *error) {
    bool is_given = *run->generations.digits;
    if (!run->until_stable)
        return cw_world_step_text(world, is_given ? run->generations.digits : "0", error);
    cw_stable_options options;
    cw_stable_options_init(&options, sizeof options);
    if (is_given)
        options.max_generations = run->generations.capped;
    cw_stability_init(&summary->stability, sizeof summary->stability);
    summary->tells_period = true;
    return cw_world_step_until_stable(world, &options, &summary->stability, error);
}

/* Saving comes last, so that a run which fails or is interrupted has replaced no file. */
static cw_status advance(const run *run, cw_world *world, summary *summary, cw_error *error) {
    cw_status status = run->output ? cw_world_check_save(world, run->output, error) : CW_OK;
    if (status == CW_OK)
        status = start_fill_world(&run->start, world, error);
    if (status == CW_OK)
        status = step(run, world, summary, error);
    if (status == CW_OK)
        status = summary_take(summary, world, error);
    if (status == CW_OK && run->output)
        status = save(world, run->output, error);
    return status;
}

static void print_summary(const run *run, cw_world *world, const summary *summary) {
    FILE *to = run->output && output_is_stdout(run->output) ? stderr : stdout;
    if (run->json)
        summary_print_json(summary, world, to);
    else
        summary_print(summary, world,
                      run->until_stable ? summary->stability.generations : run->generations.capped,
                      to);
}

static int perform(const run *run) {
    progress_bar bar;
    progress_bar_init(&bar);
    start start = run->start;
    start.world.planned_generations = run->until_stable ? 0 : run->generations.capped;
    start.world.progress = progress_bar_update;
    start.world.progress_user = &bar;

    cw_world *world;
    cw_error error;
    summary summary = {0};
    cw_status status = start_make_world(&start, &world, &error);
    if (status == CW_OK)
        status = advance(run, world, &summary, &error);
    progress_bar_clear(&bar);
    if (status == CW_OK)
        print_summary(run, world, &summary);
    summary_free(&summary);
    cw_world_free(world);
    return report_status(status, &error);
}

int run_main(int argc, const char **argv) {
    run run = {0};
    options options = {.command = "cellwarp run",
                       .synopsis = "[FILE | - | APGCODE] [OPTION...]",
                       .examples = examples,
                       .max_operands = 1};
    const option rows[] = {
        {"generations", 'g', "N", &option_big_count, &run.generations,
         "steps to take, such as 1000, 1e6 or 2^100 (default: 0)"},
        {"until-stable", 0, NULL, &option_flag, &run.until_stable,
         "stop once the whole pattern repeats, moved or not; -g is then the cap (default: 1e6)"},
        {"output", 'o', "FILE", &option_text, (void *)&run.output,
         "save the final state as .rle, .cells, .lif, .mc or .rle3 (each also .gz), or .npy; - is "
         "standard output"},
        {"json", 0, NULL, &option_flag, &run.json, "print the summary as one JSON object"},
        {0},
    };
    options_add(&options, rows);
    start_add_options(&options, &run.start);

    int status;
    if (options_parse(&options, argc, argv, &status)) {
        status = start_check(&options, &run.start);
        if (status == EXIT_DONE)
            status = perform(&run);
    }
    options_free(&options);
    return status;
}
