/* Birth and survival by counts in 3D. The spellings are Golly's 3D4,5/5, Bays's 4555, and 4/4/5/M;
 * survival comes first in all. */
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "rule/family.h"
#include "rule/life/life.h"

enum {
    CUBE_NEIGHBOURS = 26,
    FACE_NEIGHBOURS = 6,
    LARGEST_QUOTED_COUNT = 999999,
};

/* The counts as written. They are checked once the neighbourhood, which comes last, is known. */
typedef struct count_ranges {
    uint32_t counts;
    int64_t largest;
    bool falling; /* a range ends below its start */
} count_ranges;

static void add_range(count_ranges *ranges, int64_t from, int64_t to) {
    ranges->largest = MAX(ranges->largest, to);
    ranges->falling |= from > to;
    for (int64_t count = from; count <= MIN(to, CUBE_NEIGHBOURS); count++)
        ranges->counts |= 1U << count;
}

/* Such as "4..7,9" or "4-7,9", or nothing. */
static bool read_ranges(const char **at, count_ranges *ranges) {
    if (!notation_is_digit(**at))
        return true;
    do {
        int64_t from, to;
        if (!notation_read_number(at, LARGEST_QUOTED_COUNT, &from))
            return false;
        to = from;
        if ((notation_skip(at, "..") || notation_skip(at, "-")) &&
            !notation_read_number(at, LARGEST_QUOTED_COUNT, &to))
            return false;
        add_range(ranges, from, to);
    } while (notation_skip(at, ","));
    return true;
}

static bool read_both(const char **at, count_ranges *survival, count_ranges *birth) {
    return read_ranges(at, survival) && notation_skip(at, "/") && read_ranges(at, birth);
}

static reading finish(const count_ranges *survival, const count_ranges *birth, bool faces,
                      life_rule *rule, cw_error *error) {
    int neighbours = faces ? FACE_NEIGHBOURS : CUBE_NEIGHBOURS;
    int largest = (int)MAX(survival->largest, birth->largest);
    if (survival->falling || birth->falling)
        return REFUSE(error, READING_WRONG, "a range of neighbour counts ends below its start");
    if (largest > neighbours)
        return REFUSE(error, READING_WRONG, "neighbour count %d%s is outside 0..%d", largest,
                      largest > LARGEST_QUOTED_COUNT ? " or more" : "", neighbours);
    if (birth->counts & 1)
        return REFUSE(error, READING_UNSUPPORTED, "3D rules with birth on 0 are not supported");
    rule->neighbourhood = faces ? NEIGHBOURS_FACES : NEIGHBOURS_CUBE;
    rule->totalistic = true;
    rule->birth = birth->counts;
    rule->survival = survival->counts;
    return READING_DONE;
}

static reading read_golly(const char *at, life_rule *rule, cw_error *error) {
    count_ranges survival = {0}, birth = {0};
    bool well_formed = read_both(&at, &survival, &birth);
    if (well_formed && *at && strchr("ceh", *at) && !at[1])
        return REFUSE(error, READING_UNSUPPORTED,
                      "3D rules on the corner, edge and hexahedral neighbourhoods are not "
                      "supported yet");
    bool faces = notation_skip(&at, "f") || notation_skip(&at, "v");
    if (!well_formed || *at)
        return REFUSE(error, READING_WRONG,
                      "write a 3D rule as 3D4,5/5, as 3D1..3/1F for 6 neighbours, or as 4/4/5/M "
                      "with a number of states");
    return finish(&survival, &birth, faces, rule, error);
}

static reading read_bays(const char *at, life_rule *rule, cw_error *error) {
    notation_skip(&at, "life");
    if (strspn(at, "0123456789") != 4 || at[4])
        return READING_OTHER;
    count_ranges survival = {0}, birth = {0};
    add_range(&survival, at[0] - '0', at[1] - '0');
    add_range(&birth, at[2] - '0', at[3] - '0');
    return finish(&survival, &birth, false, rule, error);
}

static reading read_four_fields(const char *at, life_rule *rule, int *states, cw_error *error) {
    count_ranges survival = {0}, birth = {0};
    if (!read_both(&at, &survival, &birth) || !notation_skip(&at, "/") ||
        !notation_read_states(&at, states) || !notation_skip(&at, "/"))
        return READING_OTHER;
    bool faces = strcmp(at, "n") == 0 || strcmp(at, "vn") == 0;
    if (!faces && strcmp(at, "m") != 0)
        return REFUSE(error, READING_WRONG,
                      "a rule of four fields is 3D, and ends in M for 26 neighbours or N for 6");
    return finish(&survival, &birth, faces, rule, error);
}

enum {
    RANGES_SIZE = 64
};

/* Three or more counts in a row become a range, as in Golly. */
static void write_ranges(uint32_t counts, const char *through, char text[RANGES_SIZE]) {
    char *at = text, *end = text + RANGES_SIZE;
    *at = '\0';
    while (counts) {
        int from = __builtin_ctz(counts), to = from + __builtin_ctz(~(counts >> from)) - 1;
        at += snprintf(at, (size_t)(end - at), "%s%d", at == text ? "" : ",", from);
        if (to > from)
            at += snprintf(at, (size_t)(end - at), "%s%d", to > from + 1 ? through : ",", to);
        counts &= ~0U << (to + 1);
    }
}

static void write_name(const life_rule *rule, char name[RULE_NAME_SIZE]) {
    bool faces = rule->neighbourhood == NEIGHBOURS_FACES;
    bool golly_has_it = rule->states == 2;
    char survival[RANGES_SIZE], birth[RANGES_SIZE];
    write_ranges(rule->survival, golly_has_it ? ".." : "-", survival);
    write_ranges(rule->birth, golly_has_it ? ".." : "-", birth);
    if (golly_has_it)
        snprintf(name, RULE_NAME_SIZE, "3D%s/%s%s", survival, birth, faces ? "F" : "");
    else
        snprintf(name, RULE_NAME_SIZE, "%s/%s/%d/%c", survival, birth, rule->states,
                 faces ? 'N' : 'M');
}

static reading read_rule(const spelling *text, rule_draft *draft, cw_error *error) {
    life_rule *life = (life_rule *)draft->definition;
    rule *rule = &draft->rule;
    const char *at = text->lower;
    rule->states = 2;
    const reading result = notation_skip(&at, "3d") ? read_golly(at, life, error)
                           : strchr(at, '/') ? read_four_fields(at, life, &rule->states, error)
                                             : read_bays(at, life, error);
    life->states = (uint16_t)rule->states;
    rule->dimensions = 3;
    rule->neighbourhood = life->neighbourhood;
    write_name(life, draft->name);
    return result;
}

static uint8_t next_state(const rule *rule, const uint8_t *cells) {
    const life_rule *life = rule->definition;
    int neighbours = 0;
    for (int i = 0; i < 27; i++) {
        const int axes = (i % 3 != 1) + (i / 3 % 3 != 1) + (i / 9 != 1);
        if (axes == 1 || (axes > 1 && life->neighbourhood == NEIGHBOURS_CUBE))
            neighbours += cells[i] == 1;
    }
    const uint8_t state = cells[13];
    return life_next_state(life, state, (state ? life->survival : life->birth) >> neighbours & 1);
}

const rule_family life3d_family = {read_rule, next_state, sizeof(life_rule), .is_life = true};
