#include "rule/life/life.h"

#include "base/bits.h"
#include "base/error.h"
#include "base/numbers.h"
#include "rule/life/notation.h"

reading notation_read(const spelling *text, life_rule *rule, int *states, cw_error *error) {
    static reading (*const readers[])(const spelling *, life_rule *, int *, cw_error *) = {
        notation_read_fields, notation_read_map, notation_read_wolfram};
    reading result = READING_OTHER;
    for (size_t i = 0; i < COUNT_OF(readers) && result == READING_OTHER; i++) {
        *states = 2;
        result = readers[i](text, rule, states, error);
    }
    return result;
}

void notation_finish(rule_draft *draft) {
    life_rule *life = (life_rule *)draft->definition;
    rule *rule = &draft->rule;
    life->states = (uint16_t)rule->states;
    if (!life->totalistic) {
        life->neighbourhood = table_least_neighbourhood(life);
        table_classify(life);
    }
    if (!notation_name_fields(life, draft->name) && !notation_name_wolfram(life, draft->name))
        notation_name_map(life, draft->name);
    rule->neighbourhood = life->neighbourhood;
    rule->background[1] = table_get(life, 0);
    rule->background[0] = table_get(life, 0) && table_get(life, RULE_TABLE_BITS - 1);
}

static reading read_rule(const spelling *text, rule_draft *draft, cw_error *error) {
    const reading result =
        notation_read(text, (life_rule *)draft->definition, &draft->rule.states, error);
    if (result == READING_DONE)
        notation_finish(draft);
    return result;
}

static uint8_t next_state(const rule *rule, const uint8_t *cells) {
    unsigned index = 0;
    for (int i = 0; i < 9; i++)
        index = 2 * index + (cells[i] == 1);
    return life_next_state(rule->definition, cells[4], table_get(rule->definition, index));
}

const rule_family life_family = {read_rule, next_state, sizeof(life_rule), .is_life = true};

const life_rule *life_of(const rule *rule) {
    return rule->family->is_life ? rule->definition : NULL;
}

static uint32_t counts_against(uint32_t counts, int neighbours, bool now, bool next) {
    uint32_t against = 0;
    for (int n = 0; n <= neighbours; n++)
        against |= ((counts >> (now ? neighbours - n : n) ^ next) & 1) << n;
    return against;
}

life_rule life_against_background(const life_rule *rule, const struct rule *world,
                                  uint64_t parity) {
    const bool now = rule_background(world, parity), next = rule_background(world, parity + 1);
    life_rule against = *rule;
    if (!now && !next)
        return against;
    for (unsigned index = 0; index < RULE_TABLE_BITS; index++)
        bits_put(against.table, index,
                 table_get(rule, now ? RULE_TABLE_BITS - 1 - index : index) != next);
    if (rule->totalistic) {
        const int count = __builtin_popcount(table_neighbours(rule->neighbourhood));
        against.birth = counts_against(now ? rule->survival : rule->birth, count, now, next);
        against.survival = counts_against(now ? rule->birth : rule->survival, count, now, next);
    }
    return against;
}

cw_status life_check_height(const rule *rule, int64_t height, cw_error *error) {
    const unsigned number =
        height == 1 && rule->family == &life_family ? notation_wolfram_number(life_of(rule)) : 0;
    if (!number)
        return CW_OK;
    return FAIL(error, CW_ERROR_INPUT,
                "W%u needs a world more than one cell high: as in Golly, it draws the history of "
                "Wolfram's rule %u down the world, a row for each step, so a single row does not "
                "follow that rule; Rule%u is the 1D rule",
                number, number, number);
}
