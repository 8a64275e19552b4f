#include "rule/rule.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "rule/notation.h"

enum {
    TEXT_SIZE = 256,
    QUOTED_LENGTH = 60, /* of a rule in a message */
};

/* Lowers the case and drops blanks, without the locale's say. False if it does not fit. */
static bool normalise(const char *text, size_t length, char plain[TEXT_SIZE]) {
    size_t used = 0;
    for (size_t i = 0; i < length; i++) {
        char c = text[i];
        if (c == ' ' || c == '\t')
            continue;
        if (c == '\0' || used == TEXT_SIZE - 1)
            return false;
        plain[used++] = (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
    }
    plain[used] = '\0';
    return true;
}

static bool cut_suffix(char *text, const char *suffix) {
    size_t length = strlen(text), suffix_length = strlen(suffix);
    if (length <= suffix_length || strcmp(text + length - suffix_length, suffix) != 0)
        return false;
    text[length - suffix_length] = '\0';
    return true;
}

/* Leaves the rule under the marks in `plain`. */
static bool cut_marking_suffix(char *plain) {
    return cut_suffix(plain, "history") || cut_suffix(plain, "super");
}

bool rule_only_marks_cells(const char *text, size_t length) {
    char plain[TEXT_SIZE];
    rule_fields fields;
    return normalise(text, length, plain) && cut_marking_suffix(plain) &&
           notation_read_fields(notation_expand_name(plain), &fields);
}

static const char *unsupported_family(const rule_fields *fields) {
    if (fields->states > 2)
        return "Generations rules";
    if (fields->has_hensel_letters)
        return "isotropic non-totalistic (Hensel) rules";
    if (fields->neighbourhood)
        return fields->neighbourhood == 'h' ? "hexagonal rules" : "von Neumann rules";
    return fields->birth & 1 ? "B0 rules" : NULL;
}

static cw_status check_fields(const rule_fields *fields, cw_error *error) {
    int neighbours = fields->neighbourhood == 'h' ? 6 : fields->neighbourhood == 'v' ? 4 : 8;
    for (int count = neighbours + 1; count <= 9; count++)
        if ((fields->birth | fields->survival) >> count & 1)
            return FAIL(error, CW_ERROR_INPUT, "neighbour count %d is outside 0..%d", count,
                        neighbours);
    if (fields->states < 2 || fields->states > 256)
        return FAIL(error, CW_ERROR_INPUT, "the number of states is outside 2..256");
    const char *family = unsupported_family(fields);
    if (family)
        return FAIL(error, CW_ERROR_UNSUPPORTED, "%s are not supported yet", family);
    return CW_OK;
}

static char *append_counts(char *at, uint32_t counts) {
    for (int count = 0; count <= 8; count++)
        if (counts >> count & 1)
            *at++ = (char)('0' + count);
    return at;
}

static cw_status make_rule(const rule_fields *fields, rule *made, cw_error *error) {
    TRY(check_fields(fields, error));
    *made = (rule){.states = 2, .birth = fields->birth, .survival = fields->survival};
    made->totalistic = true;
    for (unsigned block = 0; block < RULE_TABLE_BITS; block++) {
        uint32_t counts = block & CELL_SELF ? made->survival : made->birth;
        uint64_t lives = counts >> __builtin_popcount(block & ~(unsigned)CELL_SELF) & 1;
        made->table[block / 64] |= lives << block % 64;
    }
    char *at = append_counts(stpcpy(made->name, "B"), made->birth);
    append_counts(stpcpy(at, "/S"), made->survival);
    return CW_OK;
}

static cw_status refuse_marking_rule(char *plain, cw_error *error) {
    cut_marking_suffix(plain);
    rule_fields fields;
    rule marked;
    notation_read_fields(notation_expand_name(plain), &fields);
    TRY(make_rule(&fields, &marked, error));
    return FAIL(error, CW_ERROR_UNSUPPORTED,
                "History and Super rules are not supported yet; with --rule %s such a file loads "
                "with its odd states alive",
                rule_is_life(&marked) ? "Life" : marked.name);
}

static cw_status refuse_unknown_rule(const char *quoted, cw_error *error) {
    return FAIL(error, CW_ERROR_INPUT,
                "unknown rule %s; write B3/S23, b3s23, S23/B3, 23/3 or a name such as HighLife "
                "(Golly's .rule tables are not supported yet); --rule overrides a file's rule",
                quoted);
}

cw_status rule_parse(const char *text, size_t length, rule *rule, cw_error *error) {
    char quoted[QUOTED_LENGTH + 8], plain[TEXT_SIZE];
    snprintf(quoted, sizeof quoted, "\"%.*s%s\"", (int)MIN(length, QUOTED_LENGTH), text,
             length > QUOTED_LENGTH ? "..." : "");
    if (!normalise(text, length, plain))
        return refuse_unknown_rule(quoted, error);

    cw_status status;
    rule_fields fields;
    const char *family = notation_other_family(plain);
    if (notation_read_fields(notation_expand_name(plain), &fields))
        status = make_rule(&fields, rule, error);
    else if (rule_only_marks_cells(text, length))
        status = refuse_marking_rule(plain, error);
    else if (family)
        status = FAIL(error, CW_ERROR_UNSUPPORTED, "%s are not supported yet", family);
    else
        return refuse_unknown_rule(quoted, error);
    if (status != CW_OK)
        error_prefix(error, "rule %s: ", quoted);
    return status;
}

bool rule_is_life(const rule *rule) {
    return rule_is_life_like(rule) && rule->birth == 1U << 3 &&
           rule->survival == (1U << 2 | 1U << 3);
}
