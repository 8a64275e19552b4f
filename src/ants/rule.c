#include "ants/rule.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

const char *const ANT_LATTICE_NAMES[] = {"square", "hex", "triangular", NULL};

_Static_assert((int)CW_ANT_HEX == LATTICE_HEX && (int)CW_ANT_TRIANGULAR == LATTICE_TRIANGULAR,
               "the kernels number the lattices as the public does");

typedef struct notation {
    const char *letters[MAX_HEADINGS]; /* by turn; NULL for one that the lattice lacks */
    int numbers[MAX_HEADINGS];         /* a turmite's, as Golly's rule generators have them */
    const char *all_letters, *all_numbers;
} notation;

static const notation NOTATIONS[LATTICE_COUNT] = {
    {{"N", "R", "U", "L"},
     {1, 2, 4, 8},
     "L or R, nor N or U",
     "1 (straight), 2 (right), 4 (back) or 8 (left)"},
    {{"N", "R1", "R2", "U", "L2", "L1"},
     {1, 4, 16, 32, 8, 2},
     "a turn of the hex lattice: N, R1, R2, U, L2 or L1",
     "1 (straight), 2 (left), 4 (right), 8 (sharp left), 16 (sharp right) or 32 (back)"},
    {{NULL, "R", NULL, "U", NULL, "L"},
     {0, 2, 0, 4, 0, 1},
     "a turn of the triangular lattice: L, R or U",
     "1 (left), 2 (right) or 4 (back)"},
};

const char *ant_turn_name(cw_ant_lattice lattice, int turn) {
    return NOTATIONS[lattice].letters[turn];
}

/* Moves past the turn that the text starts with, or returns -1. */
static int take_turn(const notation *notation, const char **text) {
    for (int turn = 0; turn < MAX_HEADINGS; turn++) {
        const char *letter = notation->letters[turn], *at = *text;
        if (letter && letter[0] == toupper((unsigned char)at[0]) &&
            (!letter[1] || letter[1] == at[1])) {
            *text += letter[1] ? 2 : 1;
            return turn;
        }
    }
    return -1;
}

static cw_status refuse_letter(const char *text, const char *at, cw_ant_lattice lattice,
                               cw_error *error) {
    const char *wanted = NOTATIONS[lattice].all_letters;
    if (!isgraph((unsigned char)*at))
        return FAIL(error, CW_ERROR_INPUT, "letter %td of the rule is the byte 0x%02x, not %s",
                    at - text + 1, (unsigned char)*at, wanted);
    const bool is_hex = lattice != CW_ANT_HEX && at > text && strchr("12", *at);
    return FAIL(error, CW_ERROR_INPUT, "rule \"%.140s\": letter %td is '%c', not %s%s", text,
                at - text + 1, *at, wanted, is_hex ? "; such turns need the hex lattice" : "");
}

static cw_status parse_letters(const char *text, ant_rule *rule, cw_error *error) {
    size_t length = 0;
    for (const char *at = text; *at; length++) {
        const int turn = take_turn(&NOTATIONS[rule->lattice], &at);
        if (turn < 0)
            return refuse_letter(text, at, rule->lattice, error);
        if (length < ANT_MAX_COLOURS)
            rule->actions[length] = (ant_action){*at ? (uint8_t)(length + 1) : 0, (uint8_t)turn, 0};
    }
    if (length > ANT_MAX_COLOURS)
        return FAIL(error, CW_ERROR_INPUT, "the rule has %zu letters; the limit is %d", length,
                    ANT_MAX_COLOURS);
    rule->colours = (int)length;
    rule->states = 1;
    rule->in_letters = true;
    return CW_OK;
}

typedef struct list_reader {
    const char *start, *at;
    int numbers[ANT_MAX_ACTIONS][3];
    int count;
} list_reader;

static bool take(list_reader *reader, char wanted) {
    reader->at += strspn(reader->at, " \t");
    bool found = *reader->at == wanted;
    reader->at += found && wanted;
    return found;
}

static cw_status lacks(const list_reader *reader, const char *wanted, cw_error *error) {
    if (!*reader->at)
        return FAIL(error, CW_ERROR_INPUT, "the turmite ends where %s should come", wanted);
    return FAIL(error, CW_ERROR_INPUT, "character %td of the turmite should be %s",
                reader->at - reader->start + 1, wanted);
}

static cw_status read_action(list_reader *reader, cw_error *error) {
    if (reader->count == ANT_MAX_ACTIONS)
        return FAIL(error, CW_ERROR_INPUT, "a turmite's states times its colours may be at most %d",
                    ANT_MAX_ACTIONS);
    if (!take(reader, '{'))
        return lacks(reader, "the '{' of a {write, turn, next state}", error);
    for (int i = 0; i < 3; i++) {
        if (i && !take(reader, ','))
            return lacks(reader, "a ',' in a {write, turn, next state}", error);
        reader->at += strspn(reader->at, " \t");
        size_t digits = strspn(reader->at, "0123456789");
        if (digits == 0 || digits > 6)
            return lacks(reader, "a small whole number", error);
        reader->numbers[reader->count][i] = (int)strtol(reader->at, NULL, 10);
        reader->at += digits;
    }
    reader->count++;
    return take(reader, '}') ? CW_OK : lacks(reader, "a '}' after the next state", error);
}

static cw_status read_state(list_reader *reader, ant_rule *rule, cw_error *error) {
    const int before = reader->count;
    if (!take(reader, '{'))
        return lacks(reader, "the '{' of a state's list", error);
    do
        TRY(read_action(reader, error));
    while (take(reader, ','));
    if (!take(reader, '}'))
        return lacks(reader, "a ',' or a '}'", error);
    const int colours = reader->count - before;
    if (rule->states && colours != rule->colours)
        return FAIL(error, CW_ERROR_INPUT,
                    "the turmite's state %d lists %d colours, but state 0 %d", rule->states,
                    colours, rule->colours);
    rule->colours = colours;
    rule->states++;
    return CW_OK;
}

static cw_status check_action(const ant_rule *rule, const int numbers[3], ant_action *action,
                              cw_error *error) {
    const notation *notation = &NOTATIONS[rule->lattice];
    const int write = numbers[0], number = numbers[1], next_state = numbers[2];
    int turn = MAX_HEADINGS - 1, any_turns = 0;
    for (int i = 0; i < MAX_HEADINGS; i++)
        any_turns |= notation->numbers[i];
    while (turn >= 0 && notation->numbers[turn] != number)
        turn--;
    if (write >= rule->colours)
        return FAIL(error, CW_ERROR_INPUT, "it writes colour %d, but the last is %d", write,
                    rule->colours - 1);
    if (turn < 0 || !number)
        return FAIL(error, CW_ERROR_INPUT, "the turn is %d, not %s%s", number,
                    notation->all_numbers,
                    number <= any_turns ? "; turmites that halt or split are not supported" : "");
    if (next_state >= rule->states)
        return FAIL(error, CW_ERROR_INPUT, "it goes to state %d, but the last is %d", next_state,
                    rule->states - 1);
    *action = (ant_action){(uint8_t)write, (uint8_t)turn, (uint8_t)next_state};
    return CW_OK;
}

static cw_status parse_lists(const char *text, ant_rule *rule, cw_error *error) {
    list_reader reader = {.start = text, .at = text + 1};
    do
        TRY(read_state(&reader, rule, error));
    while (take(&reader, ','));
    if (!take(&reader, '}'))
        return lacks(&reader, "a ',' or a '}'", error);
    if (!take(&reader, '\0'))
        return lacks(&reader, "its end", error);
    if (rule->colours > ANT_MAX_COLOURS || rule->states > ANT_MAX_STATES)
        return FAIL(error, CW_ERROR_INPUT, "a turmite has at most %d colours and %d states",
                    ANT_MAX_COLOURS, ANT_MAX_STATES);
    for (int i = 0; i < reader.count; i++) {
        if (check_action(rule, reader.numbers[i], &rule->actions[i], error) != CW_OK) {
            error_prefix(error, "the turmite in state %d, on colour %d: ", i / rule->colours,
                         i % rule->colours);
            return CW_ERROR_INPUT;
        }
    }
    return CW_OK;
}

cw_status ant_rule_parse(const char *text, cw_ant_lattice lattice, ant_rule *rule,
                         cw_error *error) {
    if ((unsigned)lattice >= LATTICE_COUNT)
        return FAIL(error, CW_ERROR_ARGUMENT, "unknown lattice in the job");
    if (!text || !*text)
        return FAIL(error, CW_ERROR_INPUT, "the rule is empty; it needs 1 to %d letters L and R",
                    ANT_MAX_COLOURS);
    *rule = (ant_rule){.lattice = lattice};
    return (*text == '{' ? parse_lists : parse_letters)(text, rule, error);
}

void ant_rule_spell(const ant_rule *rule, char text[ANT_RULE_TEXT_SIZE]) {
    const notation *notation = &NOTATIONS[rule->lattice];
    for (int i = 0; i < rule->states * rule->colours; i++) {
        const ant_action action = rule->actions[i];
        const char *before = i == 0 ? "{{" : i % rule->colours ? "," : "},{";
        if (rule->in_letters)
            text = stpcpy(text, notation->letters[action.turn]);
        else
            text += sprintf(text, "%s{%d,%d,%d}", before, action.write,
                            notation->numbers[action.turn], action.next_state);
    }
    if (!rule->in_letters)
        sprintf(text, "}}");
}

bool ant_rules_agree(const ant_rule *a, const ant_rule *b) {
    return a->lattice == b->lattice && a->colours == b->colours && a->states == b->states &&
           a->in_letters == b->in_letters &&
           memcmp(a->actions, b->actions, (size_t)(a->states * a->colours) * sizeof *a->actions) ==
               0;
}

bool ant_rule_is_classic(const ant_rule *rule) {
    for (int colour = 0; colour < rule->colours; colour++)
        if (rule->actions[colour].write != (colour + 1) % rule->colours ||
            rule->actions[colour].turn % 2 == 0)
            return false;
    return rule->states == 1 && rule->lattice == CW_ANT_SQUARE;
}
