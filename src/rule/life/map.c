/* The spellings that list a table: MAP with base64, and Wolfram's numbers. Either may end in a
 * slash and a number of states. */
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "rule/life/notation.h"

static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static bool read_ending(const char *at, int *states) {
    *states = 2;
    if (notation_skip(&at, "/")) {
        at += *at == 'c' || *at == 'g';
        if (!notation_read_states(&at, states))
            return false;
    }
    return *at == '\0';
}

static void append_states(const life_rule *rule, char name[RULE_NAME_SIZE]) {
    size_t length = strlen(name);
    if (rule->states > 2)
        snprintf(name + length, RULE_NAME_SIZE - length, "/%d", rule->states);
}

/* A MAP has a bit for each state of the cells in its neighbourhood, which count in reading order.
 * Golly takes the rows from the bottom in a hexagonal MAP without a number of states. */
static unsigned map_position(unsigned index, neighbourhood neighbourhood, bool has_states) {
    static const unsigned reading_order[9] = {CELL_NW, CELL_N,  CELL_NE, CELL_W, CELL_SELF,
                                              CELL_E,  CELL_SW, CELL_S,  CELL_SE};
    static const unsigned hexagonal_order[9] = {CELL_S, CELL_SE, CELL_W, CELL_SELF,
                                                CELL_E, CELL_NW, CELL_N};
    const unsigned *order =
        neighbourhood == NEIGHBOURS_HEXAGONAL && !has_states ? hexagonal_order : reading_order;
    unsigned cells = table_neighbours(neighbourhood) | CELL_SELF, position = 0;
    for (int i = 0; i < 9; i++)
        if (cells & order[i])
            position = position * 2 + ((index & order[i]) != 0);
    return position;
}

static size_t map_digits(neighbourhood neighbourhood) {
    return ((size_t)2 << __builtin_popcount(table_neighbours(neighbourhood))) / 6 + 1;
}

/* A slash is a base64 digit too, so only the length tells where the digits end. */
static bool map_has_length(const char *lower, size_t digits, int *states) {
    if (strspn(lower, base64) < digits)
        return false;
    const char *at = lower + digits;
    notation_skip(&at, "==");
    return read_ending(at, states);
}

static reading refuse_map(const char *digits, cw_error *error) {
    size_t length = strspn(digits, base64);
    if (digits[length] && digits[length] != '=')
        return REFUSE(error, READING_WRONG, "character %zu after MAP is not base64", length + 1);
    return REFUSE(error, READING_WRONG,
                  "MAP needs 86, 22 or 6 base64 characters, then at most \"==\" and \"/STATES\"; "
                  "%zu characters follow it",
                  strlen(digits));
}

reading notation_read_map(const spelling *text, life_rule *rule, int *states, cw_error *error) {
    static const neighbourhood choices[] = {NEIGHBOURS_MOORE, NEIGHBOURS_HEXAGONAL,
                                            NEIGHBOURS_VON_NEUMANN};
    const char *lower = text->lower;
    if (!notation_skip(&lower, "map"))
        return READING_OTHER;
    const char *digits = text->exact + (lower - text->lower);
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        if (!map_has_length(lower, map_digits(choices[i]), states))
            continue;
        rule->neighbourhood = choices[i];
        bool has_states = strchr(digits + map_digits(choices[i]), '/');
        for (unsigned index = 0; index < RULE_TABLE_BITS; index++) {
            unsigned position = map_position(index, choices[i], has_states);
            ptrdiff_t digit = strchr(base64, digits[position / 6]) - base64;
            table_set(rule, index, digit & 32 >> position % 6);
        }
        return READING_DONE;
    }
    return refuse_map(digits, error);
}

void notation_name_map(const life_rule *rule, char name[RULE_NAME_SIZE]) {
    uint8_t digits[RULE_TABLE_BITS / 6 + 1] = {0};
    for (unsigned index = 0; index < RULE_TABLE_BITS; index++) {
        unsigned position = map_position(index, rule->neighbourhood, rule->states > 2);
        if (table_get(rule, index))
            digits[position / 6] |= (uint8_t)(32 >> position % 6);
    }
    char *at = stpcpy(name, "MAP");
    for (size_t i = 0; i < map_digits(rule->neighbourhood); i++)
        *at++ = base64[digits[i]];
    *at = '\0';
    append_states(rule, name);
}

/* Time runs down the world: live cells stay, and the three cells above a dead one decide. */
static bool wolfram_lives(unsigned number, unsigned index) {
    return index & CELL_SELF || number >> index / CELL_NE & 1;
}

reading notation_read_wolfram(const spelling *text, life_rule *rule, int *states, cw_error *error) {
    const char *at = text->lower;
    int64_t number;
    if (!notation_skip(&at, "w") || !notation_read_number(&at, 255, &number) ||
        !read_ending(at, states))
        return READING_OTHER;
    if (number > 254 || number % 2)
        return REFUSE(error, READING_WRONG,
                      "a Wolfram rule needs an even number from 0 to 254; the 1D rules Rule0 to "
                      "Rule255 have the odd ones too");
    for (unsigned index = 0; index < RULE_TABLE_BITS; index++)
        table_set(rule, index, wolfram_lives((unsigned)number, index));
    return READING_DONE;
}

unsigned notation_wolfram_number(const life_rule *rule) {
    unsigned number = 0;
    for (unsigned above = 0; above < 8; above++)
        number |= (unsigned)table_get(rule, above * CELL_NE) << above;
    for (unsigned index = 0; index < RULE_TABLE_BITS; index++)
        if (table_get(rule, index) != wolfram_lives(number, index))
            return 0;
    return number;
}

bool notation_name_wolfram(const life_rule *rule, char name[RULE_NAME_SIZE]) {
    unsigned number = notation_wolfram_number(rule);
    /* Golly reads neither an odd number nor a number of states. */
    if (!number || number % 2 || rule->states > 2)
        return false;
    snprintf(name, RULE_NAME_SIZE, "W%u", number);
    return true;
}
