/* A file of rules: one on each line, or the column `rule` of a table such as a survey's. */
#ifndef IO_RULE_LIST_H
#define IO_RULE_LIST_H

#include "base/progress.h"

typedef struct rule_list {
    char **texts;   /* as they were written; none has been parsed */
    int64_t *lines; /* of each, from 1 */
    size_t count;
} rule_list;

/* The path "-" is standard input. It refuses a file without rules. `progress` may be NULL. Call
 * rule_list_free even if it fails. */
cw_status rule_list_read(const char *path, progress *progress, rule_list *list, cw_error *error);
void rule_list_free(rule_list *list);

#endif
