/* Tables that travel with a pattern, a checkpoint or a dataset: the texts of .rule files, one after
 * another. Each block lasts from its "@RULE name" line to the next. NULL stands for none. */
#ifndef RULE_BLOCKS_H
#define RULE_BLOCKS_H

#include <string.h>

#include "base/text.h"
#include "rule/rule.h"

#define BLOCK_START "@RULE"

typedef struct rule_block {
    const char *text, *name; /* `text` is NULL if there is no such block */
    size_t length, name_length;
} rule_block;

/* True for a user's table, which its name alone would not bring back. */
static inline bool rule_needs_block(const rule *rule) {
    return strcmp(rule->text, rule->name) != 0;
}

bool block_starts_at(const char *line);

/* The next one is the first at `text + length`. */
rule_block blocks_first(const char *blocks);
rule_block blocks_find(const char *blocks, const char *name, size_t length);

/* Adds the block of `rules[index]`, if it needs one, to those of the rules before it. Files name
 * their rules, so it is refused if an earlier one has the same name and does something else. */
cw_status blocks_add(text *blocks, const rule *const *rules, size_t index, cw_error *error);

/* As rule_probe, of the block that has this name if there is one. */
cw_status blocks_probe(const char *blocks, const char *name, rule *numbers);

/* Refuses a rule that does not do what its name meant in `file`, which holds these blocks. */
cw_status blocks_compare(const char *blocks, const char *file, const rule *rule, cw_error *error);

typedef struct rule_sources {
    const char *own; /* the pattern's blocks, which come before the places */
    rule_places places;
    const char *kept; /* blocks that stand in for files that are gone, */
    bool is_pinned;   /* or also for those that are there */
} rule_sources;

/* As rule_parse_in. */
cw_status rule_parse_from(const rule_sources *sources, const char *text, size_t length,
                          const rule **rule, cw_error *error);

#endif
