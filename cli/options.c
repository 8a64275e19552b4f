#include "options.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/counts.h"
#include "help.h"
#include "report.h"

/* popt returns a row's index plus one, or this. */
enum {
    HELP_CODE = OPTIONS_MAX + 1
};

static bool read_flag(const char *text, void *value) {
    (void)text;
    *(bool *)value = true;
    return true;
}

static bool read_text(const char *text, void *value) {
    *(const char **)value = text;
    return *text != '\0';
}

static bool read_paths(const char *text, void *value) {
    path_list *list = value;
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->paths[i], text) == 0)
            return true;
    const char **longer = reallocarray((void *)list->paths, list->count + 1, sizeof *longer);
    if (!longer)
        return false;
    list->paths = longer;
    return read_text(text, (void *)&longer[list->count++]);
}

static bool read_count(const char *text, void *value) {
    return count_parse(text, value);
}

static bool read_big_count(const char *text, void *value) {
    return count_parse_big(text, value);
}

static bool read_fraction(const char *text, void *value) {
    char *end;
    double fraction = strtod(text, &end);
    if (end == text)
        return false;
    if (strcmp(end, "%") == 0) {
        /* Moving the point in the text gives the very number of 0.351, as 35.1 / 100 does not. */
        char *shifted;
        if (asprintf(&shifted, "%.*se-2", (int)(end - text), text) < 0)
            return false;
        double exact = strtod(shifted, &end);
        fraction = *end || strpbrk(text, "xX") ? fraction / 100 : exact;
        free(shifted);
    } else if (*end) {
        return false;
    }
    *(double *)value = fraction;
    return fraction >= 0 && fraction <= 1;
}

static bool read_seconds(const char *text, void *value) {
    char *end;
    double seconds = *(double *)value = strtod(text, &end);
    return end != text && !*end && isfinite(seconds) && seconds >= 0;
}

const option_type option_seconds = {read_seconds, "a number of seconds, such as 600 or 0.5"};
const option_type option_flag = {read_flag, NULL};
const option_type option_text = {read_text, "some text"};
const option_type option_path = {read_text, "a file's name"};
const option_type option_paths = {read_paths, "a file's name"};
const option_type option_count = {read_count,
                                  "a whole number below 2^64, such as 1000, 1e6 or 2^20"};
const option_type option_big_count = {read_big_count,
                                      "a whole number below 1e1000, such as 1000, 1e6 or 2^100"};
const option_type option_fraction = {read_fraction, "a number from 0 to 1, such as 0.35 or 35%"};

int options_find_word(const char *text, const char *const *words) {
    for (int i = 0; words[i]; i++)
        if (strcasecmp(text, words[i]) == 0)
            return i;
    return -1;
}

void options_add(options *options, const option *rows) {
    for (const option *row = rows; row->name; row++) {
        assert(options->row_count < OPTIONS_MAX);
        int index = options->row_count++;
        options->rows[index] = *row;
        options->table[index] =
            (struct poptOption){.longName = row->name,
                                .shortName = row->letter,
                                .argInfo = row->argument ? POPT_ARG_STRING : POPT_ARG_NONE,
                                .val = index + 1,
                                .descrip = row->help,
                                .argDescrip = row->argument};
    }
}

void options_reword(options *options, const char *name, const char *help) {
    for (int i = 0; i < options->row_count; i++)
        if (strcmp(options->rows[i].name, name) == 0)
            options->table[i].descrip = help;
}

static void print_help(const options *options) {
    printf("Examples:\n%s\n", options->examples);
    /* A context of its own, as popt takes the command's name from the first argument. */
    poptContext help =
        poptGetContext(NULL, 1, (const char *[]){options->command, NULL}, options->table, 0);
    poptSetOtherOptionHelp(help, options->synopsis);
    poptPrintHelp(help, stdout, 0);
    poptFreeContext(help);
}

static int read_value(options *options, const option *row) {
    char *text = row->argument ? poptGetOptArg(options->context) : NULL;
    if (text)
        options->texts[options->text_count++] = text;
    const char **earlier = &options->given[row - options->rows];
    if (row->type == &option_path && text && *earlier && strcmp(*earlier, text) != 0)
        return report_usage(options->command, "--%s takes one name, but is given both %s and %s",
                            row->name, *earlier, text);
    *earlier = text;
    if (row->type->read(text, row->value))
        return EXIT_DONE;
    return report_usage(options->command, "--%s must be %s, not \"%s\"", row->name,
                        row->type->expected, text);
}

static int read_operands(options *options) {
    options->operands = poptGetArgs(options->context);
    while (options->operands && options->operands[options->operand_count])
        if (options->operand_count++ == options->max_operands)
            return report_usage(options->command, "unexpected argument \"%s\"",
                                options->operands[options->max_operands]);
    return EXIT_DONE;
}

bool options_parse(options *options, int argc, const char **argv, int *exit_status) {
    options->table[options->row_count] = (struct poptOption){
        .longName = "help", .shortName = 'h', .val = HELP_CODE, .descrip = "show this help"};
    options->context = poptGetContext(NULL, argc, argv, options->table, POPT_CONTEXT_NO_EXEC);
    options->texts = calloc((size_t)argc, sizeof *options->texts);
    if (!options->context || !options->texts) {
        *exit_status = report_failure("out of memory");
        return false;
    }

    *exit_status = EXIT_DONE;
    while (*exit_status == EXIT_DONE) {
        int code = poptGetNextOpt(options->context);
        if (code == HELP_CODE) {
            print_help(options);
            return false;
        }
        if (code == -1) {
            *exit_status = read_operands(options);
            break;
        }
        *exit_status = code > 0
                           ? read_value(options, &options->rows[code - 1])
                           : report_usage(options->command, "%s: %s",
                                          poptBadOption(options->context, 0), poptStrerror(code));
    }
    return *exit_status == EXIT_DONE;
}

void options_free(options *options) {
    for (int i = 0; i < options->text_count; i++)
        free(options->texts[i]);
    free(options->texts);
    for (int i = 0; i < options->row_count; i++)
        if (options->rows[i].type == &option_paths)
            free((void *)((path_list *)options->rows[i].value)->paths);
    poptFreeContext(options->context);
}
