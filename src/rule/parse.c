/* From a text to a rule: the families' spellings, well-known names and rule files. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "rule/family.h"
#include "rule/history/base.h"
#include "rule/names.h"
#include "rule/table/search.h"
#include "rule/table/table.h"

enum {
    QUOTED_LENGTH = 60, /* of a rule in a message */
    MAX_COMPARED_STATES = 4,
};

static void make_spelling(const char *text, size_t length, const rule_places *places,
                          spelling *made) {
    made->given = text;
    made->length = length;
    made->places = places;
    size_t used = 0, spaced = 0;
    for (size_t i = 0; i < length; i++) {
        char c = text[i];
        if (c == ' ' || c == '\t')
            continue;
        if (c == '\0' || used == NOTATION_TEXT_SIZE - 1) {
            used = spaced = 0;
            break;
        }
        made->exact[used] = c;
        made->lower[used++] = notation_lower(c);
        if (spaced >= NOTATION_TEXT_SIZE - 2)
            continue; /* too long for a name already */
        if (spaced && (text[i - 1] == ' ' || text[i - 1] == '\t'))
            made->spaced[spaced++] = ' ';
        made->spaced[spaced++] = c;
    }
    made->exact[used] = made->lower[used] = made->spaced[spaced] = '\0';
}

static reading read_notation(const spelling *text, rule_draft *read, cw_error *error) {
    reading result = READING_OTHER;
    for (size_t i = 0; rule_families[i] && result == READING_OTHER; i++) {
        free(read->allocation);
        *read = (rule_draft){.rule = {rule_families[i], .dimensions = 2, .range = 1}};
        result = rule_families[i]->read(text, read, error);
    }
    return result;
}

/* A name may stand for a notation, for one of Golly's files, or for a family that has no reader,
 * which a file of that name may supply. */
static reading read_alias(const alias *named, const rule_places *places, rule_draft *read,
                          cw_error *error) {
    const bool has_reader = named->meaning[0] != '!';
    spelling text;
    make_spelling(named->meaning, strlen(named->meaning), places, &text);
    const reading notation = has_reader ? read_notation(&text, read, error) : READING_OTHER;
    if (notation == READING_DONE)
        return READING_DONE;
    const char *file_name = has_reader ? named->meaning : named->name;
    const reading file = table_read_named(places, ALL_FOLDERS, file_name, read, error);
    if (file != READING_OTHER)
        return file;
    if (!has_reader)
        return REFUSE(error, READING_UNSUPPORTED, "%s are not supported yet", named->meaning + 1);
    if (notation == READING_OTHER && is_table_name((span){file_name, strchr(file_name, '\0')}))
        return REFUSE(error, READING_UNSUPPORTED,
                      "it needs Golly's %s.rule; install Golly, or give the file's folder with "
                      "--rule-path or CELLWARP_RULES",
                      file_name);
    error_prefix(error, "it stands for %s, which cellwarp cannot run: ", named->meaning);
    return READING_UNSUPPORTED;
}

static bool does_the_same(const rule *a, const rule *b) {
    if (a->states != b->states || a->states > MAX_COMPARED_STATES || a->dimensions != 2 ||
        b->dimensions != 2 || b->range != 1 || b->background[1] ||
        a->neighbourhood != b->neighbourhood)
        return false;
    uint8_t cells[9] = {0};
    for (int carry = 0; carry < 9;) {
        if (rule_next_state(a, cells) != rule_next_state(b, cells))
            return false;
        for (carry = 0; carry < 9 && ++cells[carry] == a->states; carry++)
            cells[carry] = 0;
    }
    return true;
}

/* A table that only repeats the built-in rule of its name, as Life.rule does, gives way to that
 * faster rule. */
static void prefer_built_in(const spelling *text, rule_draft *table) {
    rule_draft built_in = {0};
    const alias *named;
    reading result = read_notation(text, &built_in, NULL);
    if (result != READING_DONE && names_find(text->spaced, &named, NULL) == READING_DONE) {
        spelling meaning;
        make_spelling(named->meaning, strlen(named->meaning), text->places, &meaning);
        result = read_notation(&meaning, &built_in, NULL);
    }
    rule other = built_in.rule;
    other.definition = other.definition ?: built_in.definition;
    if (result == READING_DONE && !built_in.allocation && does_the_same(&table->rule, &other)) {
        built_in.rule.colours = table->rule.colours ?: built_in.rule.colours;
        built_in.allocation = table->allocation;
        *table = built_in;
    } else {
        free(built_in.allocation);
    }
}

/* No file in a folder can change what a notation means. A user's file does come before a well-known
 * name, as it is what Golly would run. */
static reading read_notation_or_name(const spelling *text, rule_draft *read, cw_error *error) {
    reading file = table_read_embedded(text->places, text->spaced, read, error);
    reading notation = READING_OTHER;
    if (file == READING_OTHER && is_rule_path((span){text->given, text->given + text->length}))
        return table_read_path(text, read, error);
    if (file == READING_OTHER) {
        notation = read_notation(text, read, error);
        if (notation == READING_DONE || !*text->spaced)
            return notation;
        file = table_read_named(text->places, USERS_FOLDERS, text->spaced, read, error);
    }
    if (file == READING_DONE)
        prefer_built_in(text, read);
    if (file != READING_OTHER)
        return file;

    const alias *named;
    reading found = names_find(text->spaced, &named, error);
    if (found == READING_DONE)
        return read_alias(named, text->places, read, error);
    file = table_read_named(text->places, ALL_FOLDERS, text->spaced, read, error);
    return file != READING_OTHER ? file : found != READING_OTHER ? found : notation;
}

static reading read_rule(const spelling *text, rule_draft *read, cw_error *error) {
    reading result = read_notation_or_name(text, read, error);
    if (result == READING_DONE && (read->rule.states < 2 || read->rule.states > RULE_MAX_STATES))
        return REFUSE(error, READING_WRONG, "the number of states is outside 2..%d",
                      RULE_MAX_STATES);
    return result;
}

bool rule_only_marks_cells(const char *text, size_t length) {
    spelling plain;
    make_spelling(text, length, &(rule_places){0}, &plain);
    return base_is_marked(&plain);
}

static cw_status refuse_unknown(const char *quoted, const spelling *name, cw_error *error) {
    if (!error)
        return CW_ERROR_INPUT;
    if (strncmp(name->exact, "Table_", 6) == 0 && strspn(name->exact + 6, "0123456789abcdef") == 16)
        return FAIL(error, CW_ERROR_INPUT,
                    "unknown rule %s: that is only a label; give the Rule that has this name, or "
                    "its .rule file",
                    quoted);
    char nearest[NAMES_LIST_SIZE], folder[PATH_MAX];
    names_list_nearest(name->places, name->spaced, nearest);
    text sought = {0};
    if (is_table_name((span){name->spaced, strchr(name->spaced, '\0')}))
        for (size_t i = 0; rule_folder_at(name->places, ALL_FOLDERS, i, folder); i++)
            text_append(&sought, "%s%s", i ? ", " : "; no such .rule file is in ", folder);
    const char *block = name->places->embedded ?: "";
    const span block_name = rule_file_split((span){block, strchr(block, '\0')}).name;
    if (block_name.at)
        text_append(&sought, "; the pattern's @RULE block is named \"%.*s\"", QUOTE(block_name));
    error_set(error,
              "unknown rule %s%s%s%s; write B3/S23, b3s23, 23/3, B2/S34H, B2-a/S12, 345/2/4, "
              "MAP..., W22, Rule110, R5,C2,S33-57,B34-45, 3D4,5/5, a name such as HighLife, or the "
              "path of "
              "a .rule file; --rule overrides a file's rule%s",
              quoted, *nearest ? " (did you mean " : "", nearest, *nearest ? "?)" : "",
              sought.length && !sought.failed ? sought.characters : "");
    free(sought.characters);
    return CW_ERROR_INPUT;
}

/* The user may have coloured a built-in rule under the name given, or under its canonical one. */
static cw_status make_coloured(const spelling *text, rule_draft draft, const rule **made,
                               cw_error *error) {
    uint8_t colours[RULE_MAX_STATES][3];
    const char *name = draft.rule.name ?: draft.name;
    if (draft.rule.family != &table_family && !text->places->is_literal &&
        (table_find_colours(text->places, name, &draft.rule, colours) ||
         (strcmp(name, text->spaced) != 0 &&
          table_find_colours(text->places, text->spaced, &draft.rule, colours))))
        draft.rule.colours = colours;
    return rule_make(&draft, made, error);
}

static cw_status parse(const rule_places *places, const char *text, size_t length,
                       const rule **parsed, cw_error *error) {
    spelling plain;
    rule_draft draft = {0}, *read = &draft;
    *parsed = NULL;
    make_spelling(text, length, places, &plain);
    reading result = read_rule(&plain, read, error);
    if (result == READING_DONE && !places->is_literal && read->rule.states > 2 &&
        read->rule.background[1])
        result = REFUSE(error, READING_UNSUPPORTED, "Generations rules with B0 are not supported");
    if (result == READING_DONE)
        return make_coloured(&plain, draft, parsed, error);
    free(read->allocation);

    lines given = {{text, text + length}, 0};
    span first;
    if (is_rule_text(given.rest) && lines_next_statement(&given, &first)) {
        text = first.at;
        length = span_length(first);
    } else if (length > QUOTED_LENGTH && is_rule_path((span){text, text + length})) {
        text += length - QUOTED_LENGTH; /* a path's end says more than its start */
        length = QUOTED_LENGTH;
    }
    char quoted[QUOTED_LENGTH + 8];
    snprintf(quoted, sizeof quoted, "\"%.*s%s\"", (int)MIN(length, QUOTED_LENGTH), text,
             length > QUOTED_LENGTH ? "..." : "");
    if (result == READING_OTHER)
        return refuse_unknown(quoted, &plain, error);
    error_prefix(error, "rule %s: ", quoted);
    return result == READING_WRONG       ? CW_ERROR_INPUT
           : result == READING_TOO_LARGE ? CW_ERROR_MEMORY
                                         : CW_ERROR_UNSUPPORTED;
}

size_t rule_length(const char *text) {
    const size_t length = strlen(text);
    const char *colon = strrchr(text, ':');
    const size_t before = colon ? (size_t)(colon - text) : 0;
    if (is_rule_text((span){text, text + length}))
        return colon && colon[-1] == '\n' && !strchr(colon, '\n') ? before : length;
    if (is_rule_path((span){text, text + length}))
        return length;
    if (is_rule_path((span){text, text + before}))
        return before;
    size_t in_name = strncmp(text, "9:43", 4) == 0 ? 4 : 0; /* "9:43 at Knight" */
    return in_name + strcspn(text + in_name, ":");
}

cw_status rule_parse_in(const rule_places *places, const char *text, size_t length,
                        const rule **parsed, cw_error *error) {
    return parse(places, text, length, parsed, error);
}

cw_status rule_parse(const char *text, size_t length, const rule **parsed, cw_error *error) {
    return parse(&(rule_places){0}, text, length, parsed, error);
}

cw_status rule_parse_literal(const char *text, size_t length, const rule **parsed,
                             cw_error *error) {
    return parse(&(rule_places){.is_literal = true}, text, length, parsed, error);
}

bool rule_find_file(const rule_places *places, const char *text, size_t length, char *path) {
    const rule_places finding = {.folder = places->folder,
                                 places->path,
                                 places->is_from_file,
                                 .is_literal = true,
                                 .found = path};
    const rule *built_in;
    *path = '\0';
    parse(&finding, text, length, &built_in, NULL);
    rule_free(built_in);
    return *path;
}

cw_status rule_probe(const char *text, size_t length, rule *numbers) {
    const rule *parsed;
    TRY(parse(&(rule_places){.is_from_file = true, .skips_folders = true}, text, length, &parsed,
              NULL));
    *numbers = (rule){
        .states = parsed->states, parsed->dimensions, parsed->range, .digest = parsed->digest};
    rule_free(parsed);
    return CW_OK;
}
