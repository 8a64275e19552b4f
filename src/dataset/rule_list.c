#include <stdlib.h>

#include <cellwarp/dataset.h>

#include "base/error.h"
#include "io/rule_list.h"

struct cw_rule_list {
    rule_list list;
};

cw_status cw_rule_list_read(const char *path, cw_rule_list **list, cw_error *error) {
    *list = NULL;
    if (!path)
        return FAIL(error, CW_ERROR_ARGUMENT, "a list of rules needs a path");
    cw_rule_list *made = malloc(sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    const cw_status status = rule_list_read(path, NULL, &made->list, error);
    if (status == CW_OK)
        *list = made;
    else
        cw_rule_list_free(made);
    return status;
}

const char *const *cw_rule_list_texts(const cw_rule_list *list, size_t *count) {
    *count = list->list.count;
    return (const char *const *)list->list.texts;
}

void cw_rule_list_free(cw_rule_list *list) {
    if (list)
        rule_list_free(&list->list);
    free(list);
}
