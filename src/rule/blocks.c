#include "rule/blocks.h"

#include <limits.h>
#include <stdlib.h>

#include "base/error.h"
#include "rule/table/search.h"

bool block_starts_at(const char *line) {
    const size_t length = strlen(BLOCK_START);
    return strncmp(line, BLOCK_START, length) == 0 && (line[length] == ' ' || line[length] == '\t');
}

static const char *find_start(const char *line) {
    while (*line && !block_starts_at(line)) {
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
    return line;
}

rule_block blocks_first(const char *blocks) {
    const char *start = find_start(blocks ?: "");
    if (!*start)
        return (rule_block){0};
    const char *name = start + strlen(BLOCK_START);
    name += strspn(name, " \t");
    const char *end = find_start(name + strcspn(name, "\n"));
    return (rule_block){start, name, (size_t)(end - start), strcspn(name, " \t\r\n\x1A")};
}

rule_block blocks_find(const char *blocks, const char *name, size_t length) {
    rule_block block = blocks_first(blocks);
    while (block.text && (block.name_length != length || memcmp(block.name, name, length) != 0))
        block = blocks_first(block.text + block.length);
    return block;
}

cw_status blocks_add(text *blocks, const rule *const *rules, size_t index, cw_error *error) {
    const rule *added = rules[index];
    if (!rule_needs_block(added) &&
        !blocks_find(blocks->characters, added->name, strlen(added->name)).text)
        return CW_OK;
    bool has_block = false;
    for (size_t i = 0; i < index && !has_block; i++) {
        if (strcmp(rules[i]->name, added->name) != 0)
            continue;
        if (rules[i]->digest != added->digest)
            return FAIL(error, CW_ERROR_ARGUMENT,
                        "two different rules are named %s; give one of the tables another name "
                        "after @RULE",
                        added->name);
        has_block = rule_needs_block(rules[i]);
    }
    if (rule_needs_block(added) && !has_block)
        text_append(blocks, "%s", added->text);
    return blocks->failed ? FAIL_MEMORY(error) : CW_OK;
}

cw_status blocks_probe(const char *blocks, const char *name, rule *numbers) {
    const rule_block block = blocks_find(blocks, name, strlen(name));
    return rule_probe(block.text ?: name, block.length ?: strlen(name), numbers);
}

cw_status blocks_compare(const char *blocks, const char *file, const rule *ours, cw_error *error) {
    if (!blocks && !rule_needs_block(ours))
        return CW_OK;
    rule stored;
    const cw_status status = blocks_probe(blocks, ours->name, &stored);
    if (status == CW_ERROR_MEMORY)
        return FAIL_MEMORY(error);
    if (status == CW_OK ? stored.digest == ours->digest : !rule_needs_block(ours))
        return CW_OK;
    return FAIL(error, CW_ERROR_INPUT,
                "%s is of another run: the table of rule %s has been edited since; undo the edit, "
                "or move the rule's file away to go on with the table as it was",
                file, ours->name);
}

/* A path's table may have any name, but mostly has that of its file. */
static rule_block find_stand_in(const char *blocks, const char *text, size_t length) {
    if (!is_rule_path((span){text, text + length}))
        return blocks_find(blocks, text, length);
    const char *slash = memrchr(text, '/', length), *stem = slash ? slash + 1 : text;
    const rule_block named =
        blocks_find(blocks, stem, (size_t)(text + length - stem) - strlen(".rule"));
    const rule_block first = blocks_first(blocks);
    return !named.text && first.text && !first.text[first.length] ? first : named;
}

static cw_status parse_with_own(const rule_sources *sources, const char *text, size_t length,
                                const rule **parsed, cw_error *error) {
    /* One of another name may still hold the colours of a built-in rule. */
    rule_block own = blocks_find(sources->own, text, length);
    own = own.text ? own : blocks_first(sources->own);
    char *copy = own.text ? strndup(own.text, own.length) : NULL;
    *parsed = NULL;
    if (own.text && !copy)
        return FAIL_MEMORY(error);
    rule_places places = sources->places;
    places.embedded = copy;
    const cw_status status = rule_parse_in(&places, text, length, parsed, error);
    free(copy);
    return status;
}

cw_status rule_parse_from(const rule_sources *sources, const char *text, size_t length,
                          const rule **parsed, cw_error *error) {
    const cw_status status = parse_with_own(sources, text, length, parsed, error);
    const rule *found = *parsed;
    char path[PATH_MAX];
    rule_block kept = {0};
    if (found && sources->is_pinned)
        kept = blocks_find(sources->kept, found->name, strlen(found->name));
    else if (!found && sources->kept &&
             (sources->is_pinned || !rule_find_file(&sources->places, text, length, path)))
        kept = find_stand_in(sources->kept, text, length);
    if (!kept.text || (found && strncmp(found->text, kept.text, kept.length) == 0))
        return status;
    rule_free(found);
    return rule_parse(kept.text, kept.length, parsed, error);
}
