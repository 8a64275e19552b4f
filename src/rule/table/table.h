/* Golly's rule files, as a family whose rules are decision trees. */
#ifndef RULE_TABLE_TABLE_H
#define RULE_TABLE_TABLE_H

#include "rule/family.h"
#include "rule/table/lines.h"

enum {
    RULE_FILE_MAX_BYTES = 1 << 24
};

/* Its spellings are the text of a rule file, and those of seeded.h. search.h finds the files that
 * names stand for. */
extern const rule_family table_family;

/* The parts of a rule file that count. A part that it lacks is all zeros. */
typedef struct rule_file {
    span name;
    lines body, colours;
    bool is_tree;
    bool is_line; /* the body is @1D: the notation of a 1D rule, which no @TABLE can be */
} rule_file;

/* Whether it begins with @RULE, but for a byte order mark and blank lines. */
bool is_rule_text(span text);
rule_file rule_file_split(span text);

/* A rule's name is also a file's, and goes unquoted into headers, CSVs and messages. */
bool is_table_name(span name);
cw_status table_check_name(span name, cw_error *error);

/* The tree becomes the draft's definition and its allocation. */
void table_take_tree(struct rule_tree *tree, rule_draft *draft);

/* Compiles the file's body, and fills in the draft. `colours` may be all zeros. */
reading table_compile(const rule_file *file, span name, lines colours, rule_draft *draft,
                      cw_error *error);

#endif
