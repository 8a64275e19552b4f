/* The parts of rule_parse. Their `text` is in lower case and has no blanks. */
#ifndef RULE_NOTATION_H
#define RULE_NOTATION_H

#include "rule/rule.h"

/* What a rule in any of the birth and survival spellings says, before it is checked. */
typedef struct rule_fields {
    uint32_t birth, survival; /* bit n: the digit n is listed */
    int states;
    char neighbourhood; /* 'h', 'v', or 0 for all eight */
    bool has_hensel_letters;
} rule_fields;

/* False if the text is not of that form. */
bool notation_read_fields(const char *text, rule_fields *fields);

/* The spelling behind a well-known name; any other text is returned as it is. */
const char *notation_expand_name(const char *text);

/* For people, in the plural: the family of a rule that is written in another way. NULL if none. */
const char *notation_other_family(const char *text);

#endif
