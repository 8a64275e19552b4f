/* Commands, and groups of them. A new command is a file with its entry point, declared here, and a
 * row in a group's table. A command with subcommands calls command_dispatch on its own group. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

typedef struct command {
    const char *name;
    const char *summary;
    int (*main)(int argc, const char **argv); /* argv[0] is its name; returns the exit status */
} command;

typedef struct command_group {
    const char *name;        /* as it is typed: "cellwarp" */
    const char *examples;    /* what the help leads with */
    const command *commands; /* up to one without a name */
} command_group;

/* Runs the command that argv[1] names, or prints the group's help. */
int command_dispatch(const command_group *group, int argc, const char **argv);

/* The whole program, which cellwarp-mpi runs on its rank 0. */
int program_main(int argc, char **argv);

int ants_main(int argc, const char **argv);
int ants_join_main(int argc, const char **argv);
int ants_probe_main(int argc, const char **argv);
int ants_run_main(int argc, const char **argv);
int ants_sheet_main(int argc, const char **argv);
int ants_sweep_main(int argc, const char **argv);
int ants_tally_main(int argc, const char **argv);
int ants_prove_main(int argc, const char **argv);
int ants_verify_main(int argc, const char **argv);
int dataset_main(int argc, const char **argv);
int devices_main(int argc, const char **argv);
int info_main(int argc, const char **argv);
int patterns_main(int argc, const char **argv);
int run_main(int argc, const char **argv);
int search_main(int argc, const char **argv);
int survey_main(int argc, const char **argv);
int watch_main(int argc, const char **argv);

#endif
