#include "ants/lister.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/sized.h"

enum {
    /* Of turmites. Each is held against all its renamings, and larger sets would never end. */
    MOST_NAMES = 8,
    MOST_ACTIONS = 12,
};

static bool has_turn(const cw_ant_lister *lister, int turn) {
    return lister->turns >> turn & 1;
}

static int mirrored(const cw_ant_lister *lister, int turn) {
    return lattice_mirrored((int)lister->set.lattice, turn);
}

/* Turns count down, from left to right. -1 after the last. */
static int turn_after(const cw_ant_lister *lister, int turn) {
    while (--turn >= 0 && !has_turn(lister, turn))
        continue;
    return turn;
}

static bool has_mirror_image(const cw_ant_lister *lister) {
    for (int i = 0; i < lister->rule.states * lister->rule.colours; i++)
        if (!has_turn(lister, mirrored(lister, lister->rule.actions[i].turn)))
            return false;
    return true;
}

/* False if it starts again. */
static bool advance_action(const cw_ant_lister *lister, ant_action *action) {
    const int turn = turn_after(lister, action->turn);
    action->turn = (uint8_t)(turn >= 0 ? turn : turn_after(lister, MAX_HEADINGS));
    if (turn >= 0 || lister->rule.in_letters)
        return turn >= 0;
    action->write = (uint8_t)((action->write + 1) % lister->rule.colours);
    if (!action->write)
        action->next_state = (uint8_t)((action->next_state + 1) % lister->rule.states);
    return action->write || action->next_state;
}

static ant_action first_action(const cw_ant_lister *lister, int index) {
    const int write = lister->rule.in_letters ? (index + 1) % lister->rule.colours : 0;
    return (ant_action){(uint8_t)write, (uint8_t)turn_after(lister, MAX_HEADINGS), 0};
}

/* Counts with the first action lowest, and skips all rules that differ only below `lowest`. */
static bool advance(cw_ant_lister *lister, int lowest) {
    ant_rule *rule = &lister->rule;
    for (int i = 0; i < rule->states * rule->colours; i++) {
        if (i < lowest)
            rule->actions[i] = first_action(lister, i);
        else if (advance_action(lister, &rule->actions[i]))
            return true;
    }
    rule->colours = MAX(rule->colours + 1, lister->set.min_colours);
    if (rule->colours > lister->set.max_colours)
        return false;
    for (int i = 0; i < rule->states * rule->colours; i++)
        rule->actions[i] = first_action(lister, i);
    return true;
}

static bool is_listed_word(const cw_ant_lister *lister) {
    const ant_rule *rule = &lister->rule;
    int to_the_left = 0;
    bool varies = false;
    for (int i = 0; i < rule->colours; i++) {
        const int turn = rule->actions[i].turn;
        to_the_left = to_the_left ?: turn - mirrored(lister, turn);
        varies |= turn != rule->actions[0].turn;
    }
    return varies && (to_the_left <= 0 || !has_mirror_image(lister));
}

/* State 0 is the start, and colour 0 the blank board, so those keep their names. */
typedef struct symmetry {
    uint8_t states[MOST_NAMES], colours[MOST_NAMES];
    bool mirrors;
} symmetry;

static const symmetry IDENTITY = {{0, 1, 2, 3, 4, 5, 6, 7}, {0, 1, 2, 3, 4, 5, 6, 7}, false};

static void swap(uint8_t *a, uint8_t *b) {
    const uint8_t kept = *a;
    *a = *b;
    *b = kept;
}

/* The next permutation that keeps names[0]. False if it starts again. */
static bool permute(uint8_t *names, int count) {
    int pivot = count - 2, larger = count - 1;
    while (pivot > 0 && names[pivot] > names[pivot + 1])
        pivot--;
    if (pivot > 0) {
        while (names[larger] < names[pivot])
            larger--;
        swap(&names[pivot], &names[larger]);
    }
    for (int low = pivot + 1, high = count - 1; low < high; low++, high--)
        swap(&names[low], &names[high]);
    return pivot > 0;
}

static bool next_symmetry(symmetry *symmetry, int states, int colours, bool may_mirror) {
    symmetry->mirrors = may_mirror && !symmetry->mirrors;
    return symmetry->mirrors || permute(symmetry->colours, colours) ||
           permute(symmetry->states, states);
}

static int name_of(const uint8_t *names, int old) {
    return (int)((const uint8_t *)memchr(names, old, MOST_NAMES) - names);
}

static int rank(int next_state, int write, int turn) {
    return (next_state * MOST_NAMES + write) * MAX_HEADINGS - turn;
}

/* -1 if no image of the turmite is counted before it. Otherwise the lowest action that shows it. */
static int find_earlier_image(const cw_ant_lister *lister) {
    const ant_rule *rule = &lister->rule;
    const bool may_mirror = has_mirror_image(lister);
    for (symmetry s = IDENTITY; next_symmetry(&s, rule->states, rule->colours, may_mirror);) {
        int lowest = MOST_ACTIONS, difference = 0;
        for (int i = rule->states * rule->colours - 1; i >= 0 && !difference; i--) {
            const int from =
                s.states[i / rule->colours] * rule->colours + s.colours[i % rule->colours];
            const ant_action own = rule->actions[i], old = rule->actions[from];
            difference = rank(name_of(s.states, old.next_state), name_of(s.colours, old.write),
                              s.mirrors ? mirrored(lister, old.turn) : old.turn) -
                         rank(own.next_state, own.write, own.turn);
            lowest = MIN(lowest, MIN(i, from));
        }
        if (difference >= 0)
            continue;
        /* A turn whose mirror image is not in the set may come in any action. */
        for (int turn = 0; s.mirrors && turn < MAX_HEADINGS; turn++)
            if (has_turn(lister, turn) && !has_turn(lister, mirrored(lister, turn)))
                return 0;
        return lowest;
    }
    return -1;
}

const char *cw_ant_lister_next(cw_ant_lister *lister) {
    for (int lowest = 0; lister->rule.colours <= lister->set.max_colours;) {
        if (!advance(lister, lowest))
            break;
        if (lister->rule.in_letters ? is_listed_word(lister)
                                    : (lowest = find_earlier_image(lister)) < 0) {
            ant_rule_spell(&lister->rule, lister->text);
            return lister->text;
        }
    }
    return NULL;
}

typedef struct turn_counts {
    int all, paired, own_image; /* `paired` have their mirror image in the set, or are it */
} turn_counts;

static double count_words(turn_counts turns, int length) {
    const double images = (pow(turns.paired, length) - pow(turns.own_image, length)) / 2;
    return pow(turns.all, length) - images - (turns.all - (turns.paired - turns.own_image) / 2.0);
}

static int names_kept(const uint8_t *names, int count, int times) {
    int kept = 0;
    for (int name = 0; name < count; name++) {
        int now = name;
        for (int i = 0; i < times; i++)
            now = names[now];
        kept += now == name;
    }
    return kept;
}

/* The turmites that a symmetry leaves as they are: each cycle of actions has one free choice. */
static double count_unchanged(const symmetry *s, int states, int colours, int turns,
                              int own_images) {
    double count = 1;
    for (unsigned seen = 0; seen != (1U << states * colours) - 1;) {
        int length = 0;
        for (int at = __builtin_ctz(~seen); !(seen >> at & 1); length++) {
            seen |= 1U << at;
            at = s->states[at / colours] * colours + s->colours[at % colours];
        }
        count *= names_kept(s->states, states, length) * names_kept(s->colours, colours, length) *
                 (s->mirrors && length % 2 ? own_images : turns);
    }
    return count;
}

/* By Burnside's lemma. Only turmites of paired turns have a mirror image. */
static double count_turmites(turn_counts turns, int states, int colours) {
    double sum = 0, symmetries = 0;
    symmetry s = IDENTITY;
    do {
        const double paired = count_unchanged(&s, states, colours, turns.paired, turns.own_image);
        sum += s.mirrors ? paired : 2 * count_unchanged(&s, states, colours, turns.all, 0) - paired;
        symmetries++;
    } while (next_symmetry(&s, states, colours, true));
    return sum / symmetries;
}

double cw_ant_lister_count(const cw_ant_lister *lister) {
    turn_counts turns = {0};
    for (int turn = turn_after(lister, MAX_HEADINGS); turn >= 0; turn = turn_after(lister, turn)) {
        turns.all++;
        turns.paired += has_turn(lister, mirrored(lister, turn));
        turns.own_image += turn == mirrored(lister, turn);
    }
    const cw_ant_rule_set *set = &lister->set;
    double count = 0;
    for (int colours = set->min_colours; colours <= set->max_colours; colours++)
        count +=
            set->states ? count_turmites(turns, set->states, colours) : count_words(turns, colours);
    return count;
}

static cw_status read_turns(cw_ant_lister *lister, cw_error *error) {
    static const char *const USUAL[][LATTICE_COUNT] = {{"LR", "L1L2R1R2", "LR"},
                                                       {"LRNU", "L1L2R1R2NU", "LRU"}};
    cw_ant_rule_set *set = &lister->set;
    if ((unsigned)set->lattice >= LATTICE_COUNT)
        return FAIL(error, CW_ERROR_ARGUMENT, "unknown lattice in the set of rules");
    const char *turns = set->turns ?: USUAL[set->states > 0][set->lattice];
    if (!*turns || *turns == '{')
        return FAIL(error, CW_ERROR_INPUT, "the turns must be letters, such as %s",
                    USUAL[1][set->lattice]);
    ant_rule word;
    if (ant_rule_parse(turns, set->lattice, &word, error) != CW_OK) {
        error_prefix(error, "the turns, read as a ");
        return CW_ERROR_INPUT;
    }
    for (int i = 0; i < word.colours; i++)
        lister->turns |= 1U << word.actions[i].turn;
    set->turns = NULL;
    return CW_OK;
}

void cw_ant_rule_set_init(cw_ant_rule_set *set, size_t struct_size) {
    sized_init(set, struct_size, &(cw_ant_rule_set){.min_colours = 2, .max_colours = 2},
               sizeof *set);
}

cw_status ant_lister_init(cw_ant_lister *lister, const cw_ant_rule_set *given, cw_error *error) {
    *lister = (cw_ant_lister){0};
    cw_ant_rule_set *set = &lister->set;
    cw_ant_rule_set_init(set, sizeof *set);
    TRY(sized_read(set, given, error));
    if (set->min_colours < 1 || set->min_colours > set->max_colours ||
        set->max_colours > ANT_MAX_COLOURS)
        return FAIL(error, CW_ERROR_ARGUMENT, "the lengths must be in order, from 1 to %d",
                    ANT_MAX_COLOURS);
    if (set->states && (set->states < 0 || MAX(set->states, set->max_colours) > MOST_NAMES ||
                        set->states * set->max_colours > MOST_ACTIONS))
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "turmites are listed up to %d states or colours, and %d for their product",
                    MOST_NAMES, MOST_ACTIONS);
    lister->rule =
        (ant_rule){.lattice = set->lattice, .states = set->states ?: 1, .in_letters = !set->states};
    return read_turns(lister, error);
}

cw_status cw_ant_lister_create(const cw_ant_rule_set *set, cw_ant_lister **lister,
                               cw_error *error) {
    cw_ant_lister made;
    *lister = NULL;
    TRY(ant_lister_init(&made, set, error));
    if (!(*lister = malloc(sizeof made)))
        return FAIL_MEMORY(error);
    **lister = made;
    return CW_OK;
}

void cw_ant_lister_free(cw_ant_lister *lister) {
    free(lister);
}
