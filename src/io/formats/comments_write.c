#include <inttypes.h>
#include <string.h>

#include "base/numbers.h"
#include "io/chance.h"
#include "io/formats/comments.h"

const comment_style rle_comments = {"#N", "#O", "#C", "#"};
const comment_style plaintext_comments = {"!Name:", "!Author:", "!", "!"};
/* Here "#N" means the normal rule. */
const comment_style life_comments = {"#D Name:", "#D Author:", "#D", "#"};

static void print_kind(printer *out, const pattern_notes *notes, note_kind kind,
                       const char *marker) {
    for (size_t at = 0; notes && at < notes->length;) {
        const char *line = notes->lines + at, *end = memchr(line, '\n', notes->length - at);
        at += (size_t)(end + 1 - line);
        if (*line++ != (char)kind)
            continue;
        print_text(out, marker);
        if (line < end)
            print_byte(out, ' ');
        while (line <= end)
            print_byte(out, *line++);
    }
}

void print_name_and_author(printer *out, const pattern_file *content, const comment_style *style) {
    print_kind(out, content->notes, NOTE_NAME, style->name);
    print_kind(out, content->notes, NOTE_AUTHOR, style->author);
}

static void print_region(printer *out, const cw_region *region) {
    const cw_box *box = &region->box;
    print_format(out, " region=%" PRId64 ",%" PRId64 ",%" PRId64 ",%" PRId64, box->x, box->y,
                 box->width, box->height);
    if (region->rule)
        print_format(out, " rule=%s", region->rule);
    if (region->noise >= 0)
        print_format(out, " noise=%s", chance_spell(region->noise).text);
}

/* Control characters mean nothing in a table, but would end or hide a pattern. */
static void print_line(printer *out, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++)
        print_byte(out, (unsigned char)text[i] < ' ' && text[i] != '\t' ? ' ' : text[i]);
    print_byte(out, '\n');
}

/* The reader drops the blanks that end a piece, so they are left to the next. */
static void print_in_comments(printer *out, const char *line, size_t length, const char *marker) {
    const char *key = "table";
    do {
        size_t piece = MIN(length, NOTE_LINE_SIZE);
        while (piece > 1 && piece < length && line[piece - 1] == ' ')
            piece--;
        print_format(out, "%s" SETTINGS_WORD " version=2 %s=", marker, key);
        print_line(out, line, piece);
        key = "more";
        line += piece;
        length -= piece;
    } while (length);
}

void print_table(printer *out, rule_block table, const comment_style *style) {
    for (const char *line = table.text; line < table.text + table.length;) {
        const size_t length = strcspn(line, "\n");
        if (style)
            print_in_comments(out, line, length, style->settings);
        else
            print_line(out, line, length);
        line += length + 1;
    }
}

void print_settings_and_comments(printer *out, const pattern_file *content,
                                 const comment_style *style) {
    const pattern_settings *settings = &content->settings;
    if (settings->noise > 0 || settings->noise_seed)
        print_format(out, "%s" SETTINGS_WORD " version=1 noise=%s seed=%" PRIu64 "\n",
                     style->settings, chance_spell(settings->noise).text, settings->noise_seed);
    for (size_t i = 0; i < settings->region_count; i++) {
        print_format(out, "%s" SETTINGS_WORD " version=1", style->settings);
        print_region(out, &settings->regions[i]);
        print_byte(out, '\n');
    }
    print_kind(out, content->notes, NOTE_COMMENT, style->comment);
    for (const char *line = content->ants; line && *line; line += strcspn(line, "\n") + 1) {
        print_format(out, "%s " ANTS_WORD " ", style->comment);
        print_line(out, line, strcspn(line, "\n"));
    }
    for (rule_block table = blocks_first(content->tables); table.text;
         table = blocks_first(table.text + table.length))
        print_table(out, table, style);
}

void print_notes(printer *out, const pattern_file *content) {
    print_name_and_author(out, content, &rle_comments);
    print_settings_and_comments(out, content, &rle_comments);
}
