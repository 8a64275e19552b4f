#include "rule/table/table.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "rule/circuit/netlist.h"
#include "rule/table/sections.h"
#include "rule/table/seeded.h"

extern const rule_family line_family;

static span without_mark(span text) {
    if (span_length(text) >= 3 && memcmp(text.at, "\xef\xbb\xbf", 3) == 0)
        text.at += 3;
    return text;
}

bool is_rule_text(span text) {
    span word;
    text = without_mark(text);
    return span_next_word(&text, "\r\n", &word) && span_is(word, "@RULE");
}

rule_file rule_file_split(span text) {
    rule_file file = {0};
    lines all = {without_mark(text), 0}, *section = NULL;
    for (span line, word; lines_next(&all, &line);) {
        const char *start = line.at;
        if (!span_next_word(&line, "#", &word))
            continue;
        if (!file.name.at && !file.body.rest.at && span_is(word, "@RULE") &&
            !memchr(start, '#', (size_t)(word.at - start)))
            span_next_word(&line, "", &file.name);
        if (*start != '@')
            continue;
        if (section)
            section->rest.end = start;
        section = NULL;
        if (!file.body.rest.at &&
            (span_is(word, "@TABLE") || span_is(word, "@TREE") || span_is(word, "@1D"))) {
            section = &file.body;
            file.is_tree = span_is(word, "@TREE");
            file.is_line = span_is(word, "@1D");
        } else if (!file.colours.rest.at && span_is(word, "@COLORS")) {
            section = &file.colours;
        }
        if (section)
            *section = all;
    }
    return file;
}

bool is_table_name(span name) {
    char copy[RULE_NAME_SIZE] = "";
    if (name.at == name.end || span_length(name) >= sizeof copy)
        return false;
    memcpy(copy, name.at, span_length(name));
    for (const char *at = copy; at < copy + span_length(name);) {
        const char *marks = at == copy ? "_" : "_-+.'&()~^";
        const int32_t c = character_read(&at);
        const bool is_plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
                              (c >= '0' && c <= '9') || (c > 0 && c < 128 && strchr(marks, c));
        if (!is_plain && !(c > 0xa0 && character_is_printable(c)))
            return false;
    }
    return true;
}

cw_status table_check_name(span name, cw_error *error) {
    if (is_table_name(name))
        return CW_OK;
    return FAIL(error, CW_ERROR_INPUT,
                "\"%.*s\" cannot name a rule: after @RULE write up to %d letters, digits and "
                "_-+.'&()~^, with a letter or digit first",
                QUOTE(name), RULE_NAME_SIZE - 1);
}

static uint64_t digest_of(const rule_tree *tree) {
    uint8_t shape[2 + sizeof tree->cells] = {(uint8_t)tree->states, (uint8_t)tree->depth};
    memcpy(shape + 2, tree->cells, (size_t)tree->depth);
    return XXH64(tree->entries, tree->entry_count * sizeof *tree->entries,
                 XXH64(shape, sizeof shape, 0));
}

void table_take_tree(rule_tree *tree, rule_draft *draft) {
    draft->rule.definition = draft->allocation = tree;
    draft->rule.states = tree->states;
    draft->rule.digest = digest_of(tree);
}

/* The tree's allocation becomes the draft's, with the colours and the text at its end. */
static cw_status fill_draft(rule_tree *tree, lines colour_section, text *kept, rule_draft *draft,
                            cw_error *error) {
    uint8_t colours[RULE_MAX_STATES][3] = {0};
    if (colour_section.rest.at) {
        colours_set_default(tree->states, colours);
        colour_section_read(colour_section, tree->states, colours);
        text_append(kept, "@COLORS\n");
        for (int state = 0; state < tree->states; state++)
            text_append(kept, "%d %d %d %d\n", state, colours[state][0], colours[state][1],
                        colours[state][2]);
    }
    draft->allocation = tree;
    if (kept->length > RULE_FILE_MAX_BYTES)
        return FAIL(error, CW_ERROR_MEMORY, "with its colours it has more than 16 MiB");
    const size_t tree_size = sizeof *tree + tree->entry_count * sizeof *tree->entries;
    char *all = kept->failed ? NULL : realloc(tree, tree_size + sizeof colours + kept->length + 1);
    if (!all)
        return FAIL_MEMORY(error);
    table_take_tree((rule_tree *)all, draft);
    if (colour_section.rest.at)
        draft->rule.colours = memcpy(all + tree_size, colours, sizeof colours);
    draft->rule.text = memcpy(all + tree_size + sizeof colours, kept->characters, kept->length + 1);
    return CW_OK;
}

static reading read_line_section(lines section, rule_draft *draft, cw_error *error) {
    span line, more;
    draft->rule.family = &line_family;
    const reading result =
        lines_next_statement(&section, &line) && !lines_next_statement(&section, &more)
            ? line_family.read(&(spelling){.given = line.at, .length = span_length(line)}, draft,
                               error)
            : READING_OTHER;
    return result != READING_OTHER
               ? result
               : REFUSE(error, READING_WRONG, "@1D takes one line, such as Rule110");
}

reading table_compile(const rule_file *file, span name, lines colours, rule_draft *draft,
                      cw_error *error) {
    free(draft->allocation);
    *draft = (rule_draft){.rule = {&table_family, .dimensions = 2, .range = 1}};
    if (!file->body.rest.at)
        return REFUSE(error, READING_WRONG, "no line begins with @TABLE or @TREE");
    if (table_check_name(name, error) != CW_OK)
        return READING_WRONG;
    if (file->is_line)
        return read_line_section(file->body, draft, error);
    memcpy(draft->name, name.at, span_length(name));

    rule_body body = {0};
    rule_tree *tree;
    text_append(&body.kept, "@RULE %s\n%s\n", draft->name, file->is_tree ? "@TREE" : "@TABLE");
    const cw_status status =
        (file->is_tree ? tree_section_read : table_section_read)(file->body, &body, error)
            ?: diagram_to_tree(&body.diagram, body.root, &tree, error)
            ?: fill_draft(tree, colours, &body.kept, draft, error);
    draft->rule.neighbourhood = body.neighbourhood;
    diagram_free(&body.diagram);
    free(body.kept.characters);
    return status == CW_OK            ? READING_DONE
           : status == CW_ERROR_INPUT ? READING_WRONG
                                      : READING_TOO_LARGE;
}

static reading read_rule(const spelling *text, rule_draft *draft, cw_error *error) {
    const span all = {text->given, text->given + text->length};
    if (!is_rule_text(all))
        return seeded_read(text, draft, error);
    if (text->length > RULE_FILE_MAX_BYTES)
        return REFUSE(error, READING_TOO_LARGE, "it has more than 16 MiB");
    const rule_file file = rule_file_split(all);
    return table_compile(&file, file.name, file.colours, draft, error);
}

static const rule_tree *get_tree(const rule *rule) {
    return rule->definition;
}

static uint8_t next_state(const rule *rule, const uint8_t *cells) {
    return tree_next_state(rule->definition, cells);
}

static void build_netlist(const rule *rule, netlist *netlist) {
    netlist_from_tree(rule->definition, netlist);
}

const rule_family table_family = {read_rule, next_state, .build_netlist = build_netlist,
                                  .get_tree = get_tree};
