#include "ants/fields.h"

#include <stdbool.h>
#include <string.h>

/* The quote that closes the field at `at`, or NULL. A doubled one is text. */
static char *closing_quote(char *at) {
    for (at = strchr(at + 1, '"'); at && at[1] == '"';)
        at = strchr(at + 2, '"');
    return at;
}

static char *field_end(char *at, const char *separators, bool may_be_last) {
    const bool turmite = *at == '{';
    for (int depth = 0; *at && (depth > 0 || !strchr(separators, *at)); at++) {
        if (*at == '#' && may_be_last)
            break;
        depth += turmite ? (*at == '{') - (*at == '}') : 0;
    }
    return at;
}

static char *trimmed(char *field) {
    field += strspn(field, " \t\"");
    for (size_t length = strlen(field); length && strchr(" \t\"", field[length - 1]); length--)
        field[length - 1] = '\0';
    return field;
}

const char *fields_split(fields *fields, char *line, const char *separators, int expected) {
    fields->count = 0;
    for (bool more = line[strspn(line, " \t")] != '#'; more && fields->count < MAX_FIELDS;) {
        while ((*line == ' ' || *line == '\t') && !strchr(separators, *line))
            line++;
        char *start = line;
        if (*line == '"' && !(line = closing_quote(line)))
            return "a quote is not closed";
        line = field_end(line, separators, fields->count + 1 >= expected);
        more = *line && *line != '#';
        *line++ = '\0';
        if (*start || !strchr(separators, ' '))
            fields->texts[fields->count++] = trimmed(start);
    }
    return NULL;
}

static bool spells(const char *text, const char *name) {
    for (; *name; text++, name++)
        if ((*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text) != *name &&
            (*text != ' ' || *name != '_'))
            return false;
    return !*text;
}

int fields_find(const fields *fields, const char *name) {
    for (int i = 0; i < fields->count; i++)
        if (spells(fields->texts[i], name))
            return i;
    return -1;
}
