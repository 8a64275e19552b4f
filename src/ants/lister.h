/* Every rule of some sizes, once up to symmetry. docs/ants.md has the order. */
#ifndef ANTS_LISTER_H
#define ANTS_LISTER_H

#include "ants/rule.h"

struct cw_ant_lister {
    cw_ant_rule_set set; /* without its `turns` */
    unsigned turns;      /* a bit for each that the rules may have */
    ant_rule rule;       /* the last one tried; it has no colours before the first */
    char text[ANT_RULE_TEXT_SIZE];
};

/* For a lister that is part of something else; it needs no freeing. */
cw_status ant_lister_init(cw_ant_lister *lister, const cw_ant_rule_set *set, cw_error *error);

#endif
