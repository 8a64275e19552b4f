#include "rule/background.h"

#include <string.h>

#include "base/bits.h"

bool rule_background(const rule *rule, uint64_t generation) {
    if (rule_dimensions(rule) == 3 || !bits_test(rule->table, 0))
        return false;
    return bits_test(rule->table, RULE_TABLE_BITS - 1) || generation % 2;
}

static uint32_t counts_against(uint32_t counts, int neighbours, bool now, bool next) {
    uint32_t against = 0;
    for (int n = 0; n <= neighbours; n++)
        against |= ((counts >> (now ? neighbours - n : n) ^ next) & 1) << n;
    return against;
}

rule rule_against_background(const rule *rule, bool now, bool next) {
    struct rule against = *rule;
    against.name[0] = '\0';
    if (!now && !next)
        return against;
    for (int block = 0; block < RULE_TABLE_BITS; block++)
        bits_put(against.table, block,
                 bits_test(rule->table, now ? RULE_TABLE_BITS - 1 - block : block) != next);
    if (rule->totalistic) {
        static const int neighbours[] = {
            [NEIGHBOURS_MOORE] = 8, [NEIGHBOURS_HEXAGONAL] = 6, [NEIGHBOURS_VON_NEUMANN] = 4};
        int count = neighbours[rule->neighbourhood];
        against.birth = counts_against(now ? rule->survival : rule->birth, count, now, next);
        against.survival = counts_against(now ? rule->birth : rule->survival, count, now, next);
    }
    return against;
}

bool rule_equals(const rule *a, const rule *b) {
    return a->states == b->states && a->neighbourhood == b->neighbourhood &&
           a->totalistic == b->totalistic && a->birth == b->birth && a->survival == b->survival &&
           memcmp(a->table, b->table, sizeof a->table) == 0;
}
