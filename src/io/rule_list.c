#include "io/rule_list.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/array.h"
#include "base/error.h"
#include "io/input.h"

typedef struct list_reader {
    rule_list *list;
    size_t text_room, line_room;
    bool is_begun;
    char separator; /* 0 in a plain list */
    size_t column;
} list_reader;

static void trim_end(char *text) {
    for (size_t length = strlen(text); length && strchr(" \t", text[length - 1]);)
        text[--length] = '\0';
}

/* Ends the field at `*at` and takes its quotes off, in place. `*at` becomes NULL after the last. */
static char *cut_field(char **at, char separator) {
    char *field = *at + strspn(*at, separator == '\t' ? " " : " \t"), *from = field, *to = field;
    for (bool quoted = false; *from && (quoted || *from != separator); from++) {
        if (*from != '"')
            *to++ = *from;
        else if (quoted && from[1] == '"')
            *to++ = *from++;
        else
            quoted = !quoted;
    }
    *at = *from ? from + 1 : NULL;
    *to = '\0';
    trim_end(field);
    return field;
}

/* If the line is a table's header, notes where its rules are. */
static bool read_header(list_reader *reader, const char *line) {
    for (const char *separator = ",;\t"; *separator; separator++) {
        char copy[4096], *at = copy;
        *stpncpy(copy, line, sizeof copy - 1) = '\0';
        for (reader->column = 0; at; reader->column++)
            if (strcasecmp(cut_field(&at, *separator), "rule") == 0) {
                /* A lone column may have names with commas and no quotes. */
                reader->separator = reader->column || at ? *separator : '\0';
                return true;
            }
    }
    reader->column = 0;
    return false;
}

static cw_status add(list_reader *reader, const char *text, int64_t line, cw_error *error) {
    rule_list *list = reader->list;
    char **texts = (char **)array_make_room((void *)list->texts, list->count, &reader->text_room,
                                            sizeof *texts);
    list->texts = texts ?: list->texts;
    int64_t *lines = array_make_room(list->lines, list->count, &reader->line_room, sizeof *lines);
    list->lines = lines ?: list->lines;
    if (!texts || !lines || !(texts[list->count] = strdup(text)))
        return FAIL_MEMORY(error);
    lines[list->count++] = line;
    return CW_OK;
}

static cw_status read_line(list_reader *reader, char *line, int64_t number, cw_error *error) {
    if (strchr("#", line[strspn(line, " \t,;")]))
        return CW_OK;
    const bool is_first = !reader->is_begun;
    reader->is_begun = true;
    if (is_first && read_header(reader, line))
        return CW_OK;
    for (char *at = line; !reader->separator && (at = strchr(at + 1, '#'));)
        if (at[-1] == ' ' || at[-1] == '\t') {
            *at = '\0';
            break;
        }
    const char *text = "";
    for (size_t i = 0; i <= reader->column; i++)
        text = line ? cut_field(&line, reader->separator) : "";
    text += *text == '\''; /* which keeps a spreadsheet from taking a name for a formula */
    if (!*text)
        return FAIL(error, CW_ERROR_INPUT, "line %" PRId64 " has no rule", number);
    return add(reader, text, number, error);
}

static cw_status read_lines(input *input, rule_list *list, cw_error *error) {
    list_reader reader = {.list = list};
    TRY(input_fill(input, error));
    while (input->at < input->end) {
        size_t length = strcspn(input->at, "\n");
        for (; input->at + length == input->end && !input->exhausted;
             length = strcspn(input->at, "\n"))
            TRY(input_hold(input, 2 * length, error));
        if (input->is_binary || (input->at + length < input->end && !input->at[length]))
            return FAIL(error, CW_ERROR_INPUT, "it is not text");
        if (*input->at == END_OF_DOS_FILE)
            break;
        char *line = strndup(input->at, length);
        const cw_status status =
            line ? read_line(&reader, line, input->line, error) : FAIL_MEMORY(error);
        free(line);
        TRY(status ?: input_skip_line(input, error));
    }
    TRY(input_finish(input, error));
    return list->count ? CW_OK : FAIL(error, CW_ERROR_INPUT, "it has no rules");
}

cw_status rule_list_read(const char *path, progress *progress, rule_list *list, cw_error *error) {
    *list = (rule_list){0};
    input input;
    cw_status status = input_open_file(&input, path, progress, error);
    status = status ?: read_lines(&input, list, error);
    if (status != CW_OK)
        error_prefix(error, "%s: ", strcmp(path, "-") ? path : "standard input");
    input_close(&input);
    return status;
}

void rule_list_free(rule_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->texts[i]);
    free((void *)list->texts);
    free(list->lines);
    *list = (rule_list){0};
}
