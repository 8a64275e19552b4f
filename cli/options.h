/* A command's options, as rows that say where each value goes and how it is read. popt splits the
 * arguments and lays out the help. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <popt.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/file.h"

enum {
    OPTIONS_MAX = 64
};

typedef struct option_type {
    bool (*read)(const char *text, void *value); /* the text lasts until options_free */
    const char *expected;                        /* completes "--size must be ..." */
} option_type;

extern const option_type option_flag;      /* bool; its row has no argument */
extern const option_type option_text;      /* const char * */
extern const option_type option_count;     /* uint64_t */
extern const option_type option_big_count; /* big_count, of base/counts.h */
extern const option_type option_fraction;  /* double, from 0 to 1; also as a percentage */
extern const option_type option_seconds;   /* double, 0 or more */
/* Of any other option that is given twice the later one holds, but a file must not be dropped. */
extern const option_type option_path;  /* const char *; a second name is refused */
extern const option_type option_paths; /* path_list, which lasts until options_free */

typedef struct option {
    const char *name;
    char letter;          /* 0 if it has no short form */
    const char *argument; /* as the help shows it */
    const option_type *type;
    void *value; /* left alone unless the option is given */
    const char *help;
} option;

typedef struct options {
    const char *command;  /* "cellwarp run" */
    const char *synopsis; /* what follows it in the usage line */
    const char *examples;
    int max_operands;

    const char *const *operands; /* set by options_parse */
    int operand_count;

    option rows[OPTIONS_MAX];
    const char *given[OPTIONS_MAX]; /* each row's latest text */
    int row_count;
    struct poptOption table[OPTIONS_MAX + 2];
    poptContext context;
    char **texts;
    int text_count;
} options;

/* Adds rows, up to one without a name. */
void options_add(options *options, const option *rows);
/* Replaces the help of a row that has been added, for a command in which it differs. */
void options_reword(options *options, const char *name, const char *help);

/* True if the command is to go on. If not, help or a complaint has been printed, and
 * `*exit_status` is set. Call options_free either way. */
bool options_parse(options *options, int argc, const char **argv, int *exit_status);
void options_free(options *options);

/* The place of `text` among the `words`, which end with NULL, in any letter case; or -1. */
int options_find_word(const char *text, const char *const *words);

#endif
