#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <cellwarp/cellwarp.h>

#include "command.h"
#include "report.h"
#include "signals.h"

static const command commands[] = {
    {"run", "step a pattern or a random soup, and report or save the result", run_main},
    {"watch", "show a pattern or a soup live in the terminal", watch_main},
    {"info", "tell what a pattern is: its period, speed, lifespan and objects", info_main},
    {"patterns", "list the well-known patterns that an operand can name", patterns_main},
    {"search", "count the objects that random soups leave, as apgsearch does", search_main},
    {"survey", "measure how each of many rules behaves", survey_main},
    {"dataset", "write random worlds, their next frames and labels, or ARC tasks", dataset_main},
    {"ants", "sweep, prove, probe and draw Langton's ants", ants_main},
    {"devices", "list the CPU and the GPUs, as --device names them", devices_main},
    {0},
};

static const command_group program = {
    .name = "cellwarp",
    .examples = "  cellwarp run examples/gosper-gun.rle --size 256x256 -g 300 -o after.rle\n"
                "  cellwarp run --size 4096x4096 --edges wrap --soup 0.35 -g 1e4\n"
                "  cellwarp watch examples/gosper-gun.rle\n"
                "  cellwarp info xq4_153\n"
                "  cellwarp search --count 1e5 -o census.csv --sheet rare.png\n"
                "  cellwarp survey elementary -o rules.csv --sheet rules.png\n"
                "  cellwarp dataset -o life --count 1e5 --size 32x32 --frames 8\n"
                "  cellwarp ants sweep 2 8 1e6 1024\n"
                "  cellwarp devices\n"
                "  cellwarp --version\n",
    .commands = commands,
};

int program_main(int argc, char **argv) {
    if (!signals_install())
        return report_failure("cannot set up Ctrl-C: %s", strerror(errno));

    int status = EXIT_DONE;
    if (argc == 2 && strcmp(argv[1], "--version") == 0)
        printf("cellwarp %s\n", cw_version());
    else
        status = command_dispatch(&program, argc, (const char **)argv);

    if (signals_exit_status())
        return signals_exit_status();
    if (status == EXIT_DONE && (fflush(stdout) != 0 || ferror(stdout)))
        return report_failure("cannot write standard output: %s", strerror(errno));
    return status;
}
