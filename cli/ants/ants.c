#include "command.h"
#include "help.h"

static const command commands[] = {
    {"sweep", "run every rule of some lengths, or a list of jobs, and report the highways",
     ants_sweep_main},
    {"prove", "run such jobs on the unbounded plane, and prove their highways and cycles",
     ants_prove_main},
    {"verify", "replay a file of proofs with the reference walker", ants_verify_main},
    {"tally", "count a file of proofs by kind of highway, with a seed for each", ants_tally_main},
    {"probe", "measure how each job's ant spreads, in windows that double in length",
     ants_probe_main},
    {"join", HELP_JOIN, ants_join_main},
    {"run", "run one world of ants, into pictures or live in the terminal", ants_run_main},
    {"sheet", "draw a contact sheet, with a picture of each row of a result file", ants_sheet_main},
    {0},
};

int ants_main(int argc, const char **argv) {
    static const command_group group = {
        .name = "cellwarp ants",
        .examples = "  cellwarp ants sweep 2 8 1e6 1024\n"
                    "  echo RRLR | cellwarp ants sweep - - 1e8\n"
                    "  cellwarp ants run RL 12000 -o highway.png\n",
        .commands = commands,
    };
    return command_dispatch(&group, argc, argv);
}
