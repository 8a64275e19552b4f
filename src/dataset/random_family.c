/* Reads the name of a family of random rules. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "dataset/random_rules.h"
#include "rule/line/line.h"
#include "rule/table/lines.h"

enum {
    LIFE_CHOICES = 18,
    ISOTROPIC_CHOICES = 102,
    MAX_LINE_DIGITS = RULE_NAME_SIZE - sizeof "Rule,K256,R32",
};

static const struct {
    const char *name;
    family_kind kind;
    int states;
    cw_neighbourhood neighbourhood;
} kinds[] = {
    {"life", FAMILY_LIFE, 2, CW_NEIGHBOURHOOD_MOORE},
    {"isotropic", FAMILY_ISOTROPIC, 2, CW_NEIGHBOURHOOD_MOORE},
    {"table", FAMILY_TABLE, 3, CW_NEIGHBOURHOOD_VON_NEUMANN},
    {"1d", FAMILY_LINE, 2, CW_NEIGHBOURHOOD_LINE},
    {"1d-totalistic", FAMILY_TOTALISTIC_LINE, 3, CW_NEIGHBOURHOOD_LINE},
    {"generations", FAMILY_LIFE, 3, CW_NEIGHBOURHOOD_MOORE},
};

static const char *const neighbourhoods[] = {
    [CW_NEIGHBOURHOOD_MOORE] = "Moore", "hexagonal", "vonNeumann"};

static bool read_numbered(span word, char letter, int *value) {
    uint32_t number;
    if (span_length(word) < 2 || (*word.at & ~' ') != letter ||
        !span_to_number((span){word.at + 1, word.end}, &number))
        return false;
    *value = (int)MIN(number, 1U << 30);
    return true;
}

static bool read_word(span word, random_family *family) {
    for (int i = CW_NEIGHBOURHOOD_MOORE; i < CW_NEIGHBOURHOOD_LINE; i++)
        if (family->kind == FAMILY_TABLE && span_is(word, neighbourhoods[i]))
            return (family->shape.neighbourhood = (cw_neighbourhood)i);
    if (span_is(word, "B0"))
        return (family->has_b0 = true);
    return read_numbered(word, 'K', &family->shape.states) ||
           (family->kind >= FAMILY_LINE && read_numbered(word, 'R', &family->shape.range));
}

static bool read_words(span rest, random_family *family) {
    span word;
    for (bool is_first = true; span_next_word(&rest, ",", &word); is_first = false) {
        size_t i = 0;
        while (i < COUNT_OF(kinds) && !span_is(word, kinds[i].name))
            i++;
        if (is_first && i < COUNT_OF(kinds)) {
            family->kind = kinds[i].kind;
            family->shape.states = kinds[i].states;
            family->shape.neighbourhood = kinds[i].neighbourhood;
        } else if (!read_word(word, family)) {
            return false;
        }
    }
    return true;
}

static cw_status count_choices(random_family *family, cw_error *error) {
    cw_rule_table *shape = &family->shape;
    if (shape->states < 2 || shape->states > RULE_MAX_STATES)
        return FAIL(error, CW_ERROR_ARGUMENT, "K is outside 2..%d", RULE_MAX_STATES);
    if (shape->range < 1 || shape->range > LINE_MAX_RANGE)
        return FAIL(error, CW_ERROR_ARGUMENT, "R is outside 1..%d", LINE_MAX_RANGE);
    if (family->kind == FAMILY_TABLE)
        return cw_rule_table_count(shape, error);
    if (family->kind < FAMILY_TABLE) {
        shape->count = family->kind == FAMILY_LIFE ? LIFE_CHOICES : ISOTROPIC_CHOICES;
        return CW_OK;
    }
    const line_rule line = {shape->states, shape->range,
                            .is_totalistic = family->kind == FAMILY_TOTALISTIC_LINE};
    shape->count = (size_t)line_entry_count(&line);
    if ((double)shape->count * log2(shape->states) * 0.30103 > MAX_LINE_DIGITS)
        return FAIL(
            error, CW_ERROR_UNSUPPORTED,
            "their numbers would have more than %d digits; take fewer colours%s", MAX_LINE_DIGITS,
            line.is_totalistic ? " or a shorter range" : ", a shorter range or 1d-totalistic");
    return CW_OK;
}

static void name_family(random_family *family) {
    const cw_rule_table *shape = &family->shape;
    if (family->kind == FAMILY_LIFE && shape->states == 2 && !family->has_b0)
        return;
    const bool is_generations = family->kind == FAMILY_LIFE && shape->states > 2;
    char *at = family->name;
    at += sprintf(at, "%s,K%d", is_generations ? "generations" : kinds[family->kind].name,
                  shape->states);
    if (family->dimensions == 1)
        at += sprintf(at, ",R%d", shape->range);
    if (family->kind == FAMILY_TABLE)
        at += sprintf(at, ",%s", neighbourhoods[shape->neighbourhood]);
    stpcpy(at, family->has_b0 ? ",B0" : "");
}

cw_status random_family_parse(const char *text, random_family *family, cw_error *error) {
    *family =
        (random_family){.shape = {sizeof family->shape, 2, CW_NEIGHBOURHOOD_MOORE, .range = 1}};
    text = text ?: "";
    if (!read_words((span){text, text + strlen(text)}, family))
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "random rules are life, isotropic, generations, table, 1d or 1d-totalistic, "
                    "and then any of ,B0 and ,K3 for the states; ,R2 for a 1D range; ,vonNeumann "
                    ",hexagonal or ,Moore for a table; not \"%.60s\"",
                    text);
    const cw_status status = count_choices(family, error);
    if (status != CW_OK) {
        error_prefix(error, "random rules \"%.60s\": ", text);
        return status;
    }
    family->dimensions = family->kind >= FAMILY_LINE ? 1 : 2;
    family->start_states = family->kind >= FAMILY_TABLE ? family->shape.states : 2;
    /* A tree has up to two words for each entry. */
    family->rule_bytes = family->kind >= FAMILY_TABLE ? 8 * family->shape.count : 0;
    uint64_t rules = 1;
    for (size_t i = !family->has_b0; i < family->shape.count && rules <= MAX_COUNTED_RULES; i++)
        rules *= (uint64_t)family->start_states;
    family->count = rules <= MAX_COUNTED_RULES ? (uint32_t)rules : 0;
    name_family(family);
    return CW_OK;
}
