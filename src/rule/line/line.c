#include "rule/line/line.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "rule/family.h"

enum {
    ELEMENTARY_ENTRIES = 8,
    /* Of a full table within the limit: 3 cells of 50 states have the most. */
    MAX_SUMS = 256,
    ENDING_SIZE = 32,
};

extern const rule_family line_family;

const line_rule *line_rule_of(const rule *rule) {
    return rule->family == &line_family ? rule->definition : NULL;
}

int64_t line_entry_count(const line_rule *line) {
    const int cells = 2 * line->range + 1;
    if (line->is_totalistic)
        return (int64_t)cells * (line->states - 1) + 1;
    int64_t count = 1;
    for (int i = 0; i < cells && count <= LINE_MAX_ENTRIES; i++)
        count *= line->states;
    return count;
}

static bool is_elementary(const line_rule *line) {
    return line->states == 2 && line->range == 1;
}

static int digit_sum(int64_t number, int base) {
    int sum = 0;
    for (; number; number /= base)
        sum += (int)(number % base);
    return sum;
}

/* The same rule in the form that names it. Its entries may lie in `room`. */
static line_rule canonical_form(const line_rule *line, uint8_t room[MAX_SUMS]) {
    if (is_elementary(line) != line->is_totalistic)
        return *line;
    const line_rule other = {line->states, line->range, !line->is_totalistic, room};
    if (line->is_totalistic) {
        for (int i = 0; i < ELEMENTARY_ENTRIES; i++)
            room[i] = line->entries[digit_sum(i, 2)];
        return other;
    }
    const int64_t count = line_entry_count(line);
    bool is_set[MAX_SUMS] = {0};
    for (int64_t i = 0; i < count; i++) {
        const int sum = digit_sum(i, line->states);
        if (is_set[sum] && room[sum] != line->entries[i])
            return *line;
        is_set[sum] = true;
        room[sum] = line->entries[i];
    }
    return other;
}

/* As many digits as fit in 32 bits. */
typedef struct limb_size {
    int digits;
    uint32_t base;
} limb_size;

static limb_size limb_size_of(uint32_t base) {
    limb_size size = {1, base};
    for (; size.base <= UINT32_MAX / base; size.digits++)
        size.base *= base;
    return size;
}

/* Writes a number in another base. Digits come lowest first, and the result is padded with zeros.
 * READING_WRONG if it has no room. */
static reading change_base(const uint8_t *from, int64_t count, uint32_t from_base, uint8_t *to,
                           int64_t room, uint32_t to_base) {
    const limb_size in = limb_size_of(from_base), out = limb_size_of(to_base);
    const int64_t most = room / out.digits + 1;
    uint32_t *limbs = calloc((size_t)most + 3, sizeof *limbs);
    if (!limbs)
        return READING_TOO_LARGE;
    int64_t used = 0;
    for (int64_t first = count / in.digits * in.digits; first >= 0 && used <= most;
         first -= in.digits) {
        uint64_t carry = 0;
        for (int64_t i = MIN(first + in.digits, count) - 1; i >= first; i--)
            carry = carry * from_base + from[i];
        for (int64_t i = 0; i < used || carry; i++) {
            carry += (uint64_t)limbs[i] * in.base;
            limbs[i] = (uint32_t)(carry % out.base);
            carry /= out.base;
            used = MAX(used, i + 1);
        }
    }
    for (int64_t i = 0; i < room; i++) {
        to[i] = (uint8_t)(limbs[i / out.digits] % to_base);
        limbs[i / out.digits] /= to_base;
    }
    const bool fits = used <= most && !limbs[most - 1];
    free(limbs);
    return fits ? READING_DONE : READING_WRONG;
}

/* At least as many as the table's number has. */
static int64_t decimal_digits(const line_rule *line) {
    return (int64_t)((double)line_entry_count(line) * log2(line->states) * 0.30103) + 2;
}

static size_t name_size(const line_rule *line) {
    return (size_t)decimal_digits(line) + ENDING_SIZE;
}

static bool write_name(const line_rule *line, char *name) {
    memcpy(name, line->is_totalistic ? "Code" : "Rule", sizeof "Rule");
    uint8_t *digits = (uint8_t *)name + strlen(name);
    int64_t length = decimal_digits(line);
    if (change_base(line->entries, line_entry_count(line), (uint32_t)line->states, digits, length,
                    10) != READING_DONE)
        return false;
    while (length > 1 && !digits[length - 1])
        length--;
    for (int64_t low = 0, high = length - 1; low <= high; low++, high--) {
        const uint8_t digit = digits[low];
        digits[low] = '0' + digits[high];
        digits[high] = '0' + digit;
    }
    digits[length] = '\0';
    if (!is_elementary(line))
        sprintf((char *)digits + length, ",K%d,R%d", line->states, line->range);
    return true;
}

char *line_rule_text(const line_rule *line) {
    uint8_t room[MAX_SUMS];
    const line_rule form = canonical_form(line, room);
    char *name = malloc(name_size(&form));
    if (name && write_name(&form, name))
        return name;
    free(name);
    return NULL;
}

static reading read_ending(const char *at, line_rule *line, cw_error *error) {
    int64_t states = 2, range = 1;
    if ((notation_skip(&at, ",k") && !notation_read_number(&at, RULE_MAX_STATES, &states)) ||
        (notation_skip(&at, ",r") && !notation_read_number(&at, LINE_MAX_RANGE, &range)) || *at)
        return REFUSE(error, READING_WRONG,
                      "write a 1D rule as Rule110, Rule1234,K3,R1 or Code777,K3,R1, with K colours "
                      "and the range R");
    if (states < 2 || states > RULE_MAX_STATES)
        return REFUSE(error, READING_WRONG, "K is outside 2..%d", RULE_MAX_STATES);
    if (range < 1 || range > LINE_MAX_RANGE)
        return REFUSE(error, READING_WRONG, "R is outside 1..%d", LINE_MAX_RANGE);
    line->states = (int)states;
    line->range = (int)range;
    if (line_entry_count(line) > LINE_MAX_ENTRIES)
        return REFUSE(error, READING_UNSUPPORTED,
                      "its table has %d^%d entries, and the limit is %d; a totalistic Code has "
                      "far fewer",
                      line->states, 2 * line->range + 1, LINE_MAX_ENTRIES);
    return READING_DONE;
}

/* `digits` are the number's, in decimal and lowest first. */
static reading make_table(line_rule line, const uint8_t *digits, int64_t length, rule_draft *draft,
                          cw_error *error) {
    const int64_t count = line_entry_count(&line), room = MAX(count, ELEMENTARY_ENTRIES);
    uint8_t *entries = draft->allocation = malloc((size_t)room + name_size(&line)), other[MAX_SUMS];
    const reading result =
        entries ? change_base(digits, length, 10, entries, count, (uint32_t)line.states)
                : READING_TOO_LARGE;
    if (result == READING_WRONG && !line.is_totalistic && is_elementary(&line))
        return REFUSE(error, result,
                      "an elementary rule's number is from 0 to 255; give more colours or a longer "
                      "range as in Rule1234,K3,R1");
    if (result == READING_WRONG)
        return REFUSE(error, result, "with K%d and R%d the number must be below %d^%d", line.states,
                      line.range, line.states, (int)count);
    if (result != READING_DONE)
        return REFUSE(error, result, "there is no memory for its table");
    line.entries = entries;
    line = canonical_form(&line, other);
    line.entries = memmove(entries, line.entries, (size_t)line_entry_count(&line));
    if (!write_name(&line, (char *)entries + room))
        return REFUSE(error, READING_TOO_LARGE, "there is no memory for its name");
    memcpy(draft->definition, &line, sizeof line);
    draft->rule.name = (char *)entries + room;
    draft->rule.states = line.states;
    draft->rule.range = line.range;
    draft->rule.dimensions = 1;
    draft->rule.fills_space = entries[0] != 0;
    return READING_DONE;
}

/* Overwrites `text`, which is in lower case and has no blanks. */
static reading read_plain(char *text, rule_draft *draft, cw_error *error) {
    const char *at = text;
    line_rule line = {.is_totalistic = notation_skip(&at, "code")};
    if (!line.is_totalistic && !notation_skip(&at, "rule"))
        return READING_OTHER;
    const size_t length = strspn(at, "0123456789");
    if (!length || (at[length] && at[length] != ','))
        return READING_OTHER;
    const reading ending = read_ending(at + length, &line, error);
    if (ending != READING_DONE)
        return ending;
    char *digits = text + (at - text);
    for (size_t low = 0, end = length; low < end; low++, end--) {
        const char digit = digits[low];
        digits[low] = (char)(digits[end - 1] - '0');
        digits[end - 1] = (char)(digit - '0');
    }
    return make_table(line, (uint8_t *)digits, (int64_t)length, draft, error);
}

/* A number may be too long for the spelling's own copies. */
static reading read_rule(const spelling *text, rule_draft *draft, cw_error *error) {
    if (*text->lower && strncmp(text->lower, "rule", 4) != 0 &&
        strncmp(text->lower, "code", 4) != 0)
        return READING_OTHER;
    if (memchr(text->given, '\0', text->length))
        return READING_OTHER;
    char *plain = calloc(text->length + 1, 1), *end = plain;
    if (!plain)
        return REFUSE(error, READING_TOO_LARGE, "there is no memory to read it");
    for (size_t i = 0; i < text->length; i++)
        if (text->given[i] != ' ' && text->given[i] != '\t')
            *end++ = notation_lower(text->given[i]);
    const reading result = read_plain(plain, draft, error);
    free(plain);
    return result;
}

static uint8_t next_state(const rule *rule, const uint8_t *cells) {
    return line_next_state(rule->definition, cells);
}

const rule_family line_family = {read_rule, next_state, .definition_size = sizeof(line_rule)};
