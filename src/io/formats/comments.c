#include "io/formats/comments.h"

#include <stdlib.h>

#include "io/chance.h"
#include "io/formats/scan.h"

enum {
    MAX_ANTS_TEXT = 64 << 20
};

/* The comments that say where the cells are, or what they are, go stale. */
static bool is_for_readers(const char *text) {
    const char *version = after_word(after_blanks(text + 1), "Life");
    return *text == '#' && ((text[1] && strchr("PRrGL", text[1]) && ends_word(text + 2)) ||
                            (version && starts_with(version, "1.0")) ||
                            strncmp(text, "#CXRLE", strlen("#CXRLE")) == 0);
}

void comment_keep(const char *text, const char *end, pattern_notes *notes) {
    if (notes->is_full || is_for_readers(text))
        return;
    end = end ?: end_of_line(text);
    note_kind kind = NOTE_COMMENT;
    if (*text == '#' && text[1] && strchr("NOCcD", text[1]) && ends_word(text + 2)) {
        kind = text[1] == 'N' ? NOTE_NAME : text[1] == 'O' ? NOTE_AUTHOR : NOTE_COMMENT;
        text += 2;
    } else if (is_comment(text)) {
        text++;
    } else if (text + strcspn(text, DIGITS LETTERS "\n") >= end && !(*text & 0x80)) {
        return; /* a blank line or a rule under a title */
    }
    text += blank_size(text);
    if (kind == NOTE_COMMENT && !notes->has_name && starts_with(text, "Name:"))
        kind = NOTE_NAME, text += strlen("Name:");
    else if (kind == NOTE_COMMENT && !notes->has_author && starts_with(text, "Author:"))
        kind = NOTE_AUTHOR, text += strlen("Author:");
    if (kind != NOTE_COMMENT)
        text = after_blanks(text);
    notes_add(notes, kind, MIN(text, end), end);
}

static const char *value_of(const char *pair, const char *key) {
    size_t length = strlen(key);
    return strncmp(pair, key, length) == 0 && pair[length] == '=' ? pair + length + 1 : NULL;
}

static const char *begin_region(const char *value, heading *heading, cw_region **region) {
    int64_t box[4];
    if (heading->settings.region_count == CW_MAX_REGIONS)
        return "a world has at most 64 regions";
    if (!scan_coordinates(&value, 4, box))
        return "region must be X,Y,W,H";
    heading->settings.regions = heading->regions;
    *region = &heading->regions[heading->settings.region_count++];
    **region = (cw_region){sizeof **region, {box[0], box[1], 0, box[2], box[3], 1}, NULL, -1, -1};
    return NULL;
}

/* What is wrong with the pair, or NULL. After "region=", a line is about that region. */
static const char *read_pair(const char *pair, size_t length, heading *heading,
                             cw_region **region) {
    pattern_settings *settings = &heading->settings;
    const char *value, *end = pair + length;
    if ((value = value_of(pair, "version")))
        return after_word(value, "1") ? NULL : "its version needs a later release of cellwarp";
    if ((value = value_of(pair, "noise")))
        return chance_read(value, end, *region ? &(*region)->noise : &settings->noise)
                   ? NULL
                   : "noise must be a number from 0 to 1";
    if ((value = value_of(pair, "seed")))
        return scan_count(value, &settings->noise_seed) ? NULL
                                                        : "seed must be a whole number below 2^64";
    if ((value = value_of(pair, "region")))
        return begin_region(value, heading, region);
    if (!*region || !(value = value_of(pair, "rule")))
        return "expected noise=, seed=, region= or a region's rule=";
    if (end - value > (scan_has_long_rule(value) ? RULE_MAX_NAME : RULE_NAME_SIZE - 1))
        return "the rule is too long";
    char **rule = &heading->region_rules[*region - heading->regions];
    free(*rule);
    (*region)->rule = *rule = strndup(value, (size_t)(end - value));
    return *rule ? NULL : "there is no memory for the rule";
}

/* False if the text is no part of a table. */
static bool read_table_line(const char *text, const char *end, heading *heading) {
    const char *line = value_of(text, "table"), *more = value_of(text, "more");
    if (!line && !(more && heading->tables.length))
        return false;
    while (end[-1] == ' ') /* what a line end may have left */
        end--;
    heading->tables.length -= !line;
    line = line ?: more;
    text_append(&heading->tables, "%.*s\n", (int)(end - line), line);
    return true;
}

const char *comment_about_ants(const char *note) {
    return after_word(after_blanks(note), ANTS_WORD);
}

static cw_status keep_ants(const char *text, const char *end, heading *heading, cw_error *error) {
    const char *ants = comment_about_ants(after_word(text, "#C") ?: after_word(text, "#D") ?: text + 1);
    if (!ants)
        return CW_OK;
    text_append(&heading->ants, "%.*s\n", (int)MAX((end ?: end_of_line(text)) - ants, 0), ants);
    if (heading->ants.length > MAX_ANTS_TEXT)
        return FAIL(error, CW_ERROR_INPUT, "its " ANTS_WORD " lines have more than 64 MiB");
    return heading->ants.failed ? FAIL_MEMORY(error) : CW_OK;
}

cw_status comment_read(const input *in, const char *end, heading *heading, cw_error *error) {
    const char *text = after_blanks(in->at), *at = after_word(text + 1, SETTINGS_WORD);
    if (!at || !value_of(at, "version")) {
        comment_keep(text, end, heading->notes);
        return keep_ants(text, end, heading, error);
    }
    end = end ?: end_of_line(text);
    const char *table = after_word(at, "version=2");
    if (table && table < end && read_table_line(table, end, heading))
        return heading->tables.failed ? FAIL_MEMORY(error) : CW_OK;
    cw_region *region = NULL;
    while (at < end) {
        size_t length = 0;
        while (!ends_word(at + length))
            length++;
        const char *fault = read_pair(at, length, heading, &region);
        if (fault)
            return REFUSE(in, at, error, "in the " SETTINGS_WORD " line, %s", fault);
        at = after_blanks(at + length);
    }
    return CW_OK;
}
