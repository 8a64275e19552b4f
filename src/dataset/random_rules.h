/* Families of rules to draw from, and their rules by number. A small family is counted through: the
 * number's digits are a table's entries from the second on, and then its first, which is B0. For
 * Life, bits 0 to 7 are thus B1 to B8, and 8 to 16 are S0 to S8. In a large family the number is
 * a seed of 32 bits. */
#ifndef DATASET_RANDOM_RULES_H
#define DATASET_RANDOM_RULES_H

#include <cellwarp/rule_table.h>

#include "rule/rule.h"

enum {
    MAX_COUNTED_RULES = 1 << 18,
    RULES_PER_TRIAL = 64,
};

typedef enum family_kind {
    FAMILY_LIFE,
    FAMILY_ISOTROPIC,
    FAMILY_TABLE,
    FAMILY_LINE,
    FAMILY_TOTALISTIC_LINE,
} family_kind;

typedef struct random_family {
    family_kind kind;
    cw_rule_table shape; /* with no entries; `count` is that of a rule's free choices */
    bool has_b0;         /* rules that bring empty space to life are among them */
    uint32_t count;      /* of a small family's rules; else 0 */
    int dimensions;
    int start_states;  /* that a soup draws */
    size_t rule_bytes; /* about what a rule takes beyond RULE_BYTES */
    char name[48];     /* canonical; empty for the Life-like rules without B0 */
} random_family;

/* `text` is as cw_dataset_options has it. */
cw_status random_family_parse(const char *text, random_family *family, cw_error *error);

/* The canonical one. */
void random_rule_name(const random_family *family, uint32_t number, char name[RULE_NAME_SIZE]);
bool random_rule_has_b0(const random_family *family, uint32_t number);

/* Tries up to RULES_PER_TRIAL rules on a few soups that are the same for every dataset. A rule is
 * lively if none of them dies, freezes, or only blinks. */
cw_status random_rules_try(const random_family *family, const uint32_t *numbers, size_t count,
                           bool *lively, cw_error *error);

#endif
