/* The listed rules, held against all the rules of their size. */
#include <math.h>

#include "ants/lister.h"
#include "support/testing.h"

enum {
    MOST_RULES = 1 << 20
};

/* A rule's number among all of its size. */
static int number_of(const ant_rule *rule) {
    int number = 0;
    for (int i = 0; i < rule->states * rule->colours; i++) {
        const ant_action action = rule->actions[i];
        if (!rule->in_letters)
            number = (number * rule->states + action.next_state) * rule->colours + action.write;
        number = number * lattice_headings((int)rule->lattice) + action.turn;
    }
    assert_in_range(number, 0, MOST_RULES - 1);
    return number;
}

static uint8_t swapped(int name, int first) {
    return (uint8_t)(name == first ? first + 1 : name == first + 1 ? first : name);
}

/* Swaps a state and a colour with the next, unless they are negative. */
static ant_rule image_of(const ant_rule *rule, int state, int colour, bool mirrors) {
    ant_rule image = *rule;
    for (int i = 0; i < rule->states * rule->colours; i++) {
        const ant_action old = rule->actions[i];
        const int turn = mirrors ? lattice_mirrored((int)rule->lattice, old.turn) : old.turn;
        image.actions[swapped(i / rule->colours, state) * rule->colours +
                      swapped(i % rule->colours, colour)] =
            (ant_action){swapped(old.write, colour), (uint8_t)turn, swapped(old.next_state, state)};
    }
    return image;
}

/* Marks a rule and all its images, and counts those that have only these turns. */
static int mark_images(const ant_rule *rule, unsigned turns, bool *marked) {
    if (marked[number_of(rule)])
        return 0;
    marked[number_of(rule)] = true;
    int count = 1;
    for (int i = 0; i < rule->states * rule->colours; i++)
        count &= (int)turns >> rule->actions[i].turn & 1;
    const int renamings = rule->in_letters ? 0 : MAX(rule->states, rule->colours) - 2;
    ant_rule image = image_of(rule, -2, -2, true);
    count += mark_images(&image, turns, marked);
    for (int name = 1; name <= renamings; name++) {
        image = image_of(rule, name + 1 < rule->states ? name : -2, -2, false);
        count += mark_images(&image, turns, marked);
        image = image_of(rule, -2, name + 1 < rule->colours ? name : -2, false);
        count += mark_images(&image, turns, marked);
    }
    return count;
}

static void check_set(cw_ant_lattice lattice, const char *turns, int states, int colours) {
    static bool marked[MOST_RULES];
    memset(marked, 0, sizeof marked);
    const cw_ant_rule_set set = {sizeof set, lattice, colours, colours, states, turns};
    cw_ant_lister *lister;
    assert_ok(cw_ant_lister_create(&set, &lister, &error));
    int listed = 0, covered = 0;
    for (const char *text; (text = cw_ant_lister_next(lister)); listed++) {
        ant_rule rule;
        assert_ok(ant_rule_parse(text, lattice, &rule, &error));
        assert_false(marked[number_of(&rule)]);
        covered += mark_images(&rule, lister->turns, marked);
    }
    assert_null(cw_ant_lister_next(lister));
    assert_true(cw_ant_lister_count(lister) == listed);
    const int kinds = __builtin_popcount(lister->turns);
    assert_true(covered == (states ? pow(kinds * states * colours, states * colours)
                                   : pow(kinds, colours) - kinds));
    cw_ant_lister_free(lister);
}

static void each_rule_is_listed_once_up_to_symmetry(void **state) {
    (void)state;
    static const char *const turns[LATTICE_COUNT][3] = {
        {"LRNU", "LRN", "LN"}, {NULL, "R1L1L2U", "L2"}, {"LRU", "LR", "RU"}};
    static const int sizes[][2] = {{0, 1}, {0, 2}, {0, 5}, {1, 1}, {1, 2},
                                   {1, 3}, {1, 4}, {2, 2}, {3, 1}, {4, 1}};
    for (int lattice = 0; lattice < LATTICE_COUNT; lattice++)
        for (int i = 0; i < 3; i++)
            for (size_t size = 0; size < COUNT_OF(sizes); size++)
                check_set((cw_ant_lattice)lattice, turns[lattice][i], sizes[size][0],
                          sizes[size][1]);
}

static void bad_sets_are_refused(void **state) {
    (void)state;
    static const struct {
        cw_ant_rule_set set;
        const char *cause;
    } cases[] = {
        {{sizeof(cw_ant_rule_set), CW_ANT_SQUARE, 3, 2, 0, NULL}, "in order"},
        {{sizeof(cw_ant_rule_set), CW_ANT_SQUARE, 2, 4, 4, NULL}, "12 for their product"},
        {{sizeof(cw_ant_rule_set), (cw_ant_lattice)3, 2, 2, 0, NULL}, "unknown lattice"},
    };
    cw_ant_lister *lister;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(cw_ant_lister_create(&cases[i].set, &lister, &error), CW_ERROR_ARGUMENT,
                     cases[i].cause);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rule_is_listed_once_up_to_symmetry),
        cmocka_unit_test(bad_sets_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
