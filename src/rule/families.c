#include "rule/family.h"

extern const rule_family table_family, line_family, ltl_family, history_family, super_family,
    investigator_family, life_family, life3d_family, wireworld_family, jvn_family;

/* History and its kin come before Life, which would refuse a MAP with a suffix. */
const rule_family *const rule_families[] = {
    &table_family,     &line_family,         &ltl_family,  &history_family,
    &super_family,     &investigator_family, &life_family, &life3d_family,
    &wireworld_family, &jvn_family,          NULL,
};
