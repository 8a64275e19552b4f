#include "command.h"

#include <stdio.h>
#include <string.h>

#include "report.h"

static void print_help(const command_group *group, FILE *to) {
    fprintf(to, "Examples:\n%s\nUsage: %s COMMAND [OPTION...]\n", group->examples, group->name);
    for (const command *each = group->commands; each->name; each++)
        fprintf(to, "  %-10s %s\n", each->name, each->summary);
    fprintf(to, "\n'%s COMMAND -h' shows a command's examples and options.\n", group->name);
}

int command_dispatch(const command_group *group, int argc, const char **argv) {
    if (argc < 2) {
        print_help(group, stderr);
        return EXIT_USAGE;
    }
    const char *name = argv[1];
    if (strcmp(name, "help") == 0 && argc > 2)
        return command_dispatch(group, 3, (const char *[]){argv[0], argv[2], "--help", NULL});
    if (strcmp(name, "-h") == 0 || strcmp(name, "--help") == 0 || strcmp(name, "help") == 0) {
        print_help(group, stdout);
        return EXIT_DONE;
    }
    for (const command *each = group->commands; each->name; each++)
        if (strcmp(name, each->name) == 0)
            return each->main(argc - 1, argv + 1);
    return report_usage(group->name, "unknown %s \"%s\"", name[0] == '-' ? "option" : "command",
                        name);
}
