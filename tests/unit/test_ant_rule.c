#include "ants/plain.h"
#include "base/numbers.h"
#include "support/ant_rules.h"
#include "support/testing.h"

enum {
    ROOM = 2 * ANT_RULE_TEXT_SIZE
};

static ant_rule parsed(const char *text) {
    ant_rule rule;
    assert_ok(ant_rule_parse(text, CW_ANT_SQUARE, &rule, &error));
    return rule;
}

static void assert_spelt(const char *text, const char *expected) {
    const ant_rule rule = parsed(text);
    char spelt[ANT_RULE_TEXT_SIZE];
    ant_rule_spell(&rule, spelt);
    assert_string_equal(spelt, expected);
}

static void letters_and_lists_give_one_table(void **state) {
    (void)state;
    const ant_rule letters = parsed("nRuL"), lists = parsed("{{{1,1,0},{2,2,0},{3,4,0},{0,8,0}}}");
    assert_int_equal(letters.colours, 4);
    assert_int_equal(letters.states, 1);
    assert_memory_equal(letters.actions, lists.actions, 4 * sizeof(ant_action));

    const ant_rule rule = parsed("{{{1,2,1},{2,1,0},{0,1,0}},{{0,1,0},{2,8,1},{1,4,0}}}");
    assert_int_equal(rule.colours, 3);
    assert_int_equal(rule.states, 2);
    assert_int_equal(rule.actions[4].write, 2);
    assert_int_equal(rule.actions[4].turn, TURN_LEFT);
    assert_int_equal(rule.actions[4].next_state, 1);
}

static void rules_are_spelt_back(void **state) {
    (void)state;
    assert_spelt("lrNu", "LRNU");
    assert_spelt("{ {{1, 2,\t0} , {00,8,0} }} ", "{{{1,2,0},{0,8,0}}}");
    dice dice = {.seed = 1};
    for (int i = 0; i < case_count(300); i++) {
        char text[ANT_RULE_TEXT_SIZE];
        roll_ant_rule(&dice, text);
        assert_spelt(text, text);
    }
}

static void only_l_and_r_in_a_round_of_colours_are_classic(void **state) {
    (void)state;
    static const struct {
        const char *text;
        bool classic;
    } cases[] = {
        {"R", true},
        {"LLRR", true},
        {"{{{1,2,0},{0,8,0}}}", true},
        {"RLN", false},
        {"UR", false},
        {"{{{1,2,0},{1,8,0}}}", false},
        {"{{{1,2,0},{0,8,0}},{{1,2,0},{0,8,0}}}", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const ant_rule rule = parsed(cases[i].text);
        assert_int_equal(ant_rule_is_classic(&rule), cases[i].classic);
    }
}

static void malformed_rules_say_why(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "empty"},
        {"RLX", "letter 3 is 'X'"},
        {"R L", "byte 0x20"},
        {"{}", "character 2"},
        {"{{}}", "character 3"},
        {"{{1,2,0},{0,8,0}}", "the '{' of a {write"},
        {"{{{0,2}}}", "a ','"},
        {"{{{0,2,0,0}}}", "a '}' after the next state"},
        {"{{{0,2,0},}}", "character 11"},
        {"{{{0,2,0}{0,2,0}}}", "character 10"},
        {"{{{0,2,0}}}}", "its end"},
        {"{{{-1,2,0}}}", "a small whole number"},
        {"{{{0,R,0}}}", "a small whole number"},
        {"{{{4294967296,2,0}}}", "a small whole number"},
        {"{{{1,2,0},{0,8,0}},{{1,2,0}}}", "state 1 lists 1 colours"},
        {"{{{1,2,0},{2,8,0}}}", "state 0, on colour 1: it writes colour 2"},
        {"{{{0,2,1}},{{0,2,2}}}", "state 1, on colour 0: it goes to state 2"},
        {"{{{0,0,0}}}", "halt or split"},
        {"{{{0,10,0}}}", "halt or split"},
        {"{{{0,16,0}}}", "the turn is 16"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(ant_rule_parse(cases[i][0], CW_ANT_SQUARE, &(ant_rule){0}, &error),
                     CW_ERROR_INPUT, cases[i][1]);
}

static void a_turmite_cut_anywhere_is_refused(void **state) {
    (void)state;
    char text[] = "{{{1,8,1}, {1,8,1}},{{1,2,1},{0,1,0}}}";
    for (size_t length = strlen(text) - 1; length; length--) {
        text[length] = '\0';
        assert_fails(ant_rule_parse(text, CW_ANT_SQUARE, &(ant_rule){0}, &error), CW_ERROR_INPUT,
                     "ends where");
    }
}

static const char *turmite_of(int states, int colours, char text[ROOM]) {
    char *end = text;
    for (int i = 0; i < states * colours; i++)
        end += sprintf(end, "%s{%d,8,%d}",
                       i % colours ? ","
                       : i         ? "},{"
                                   : "{{",
                       colours - 1, states - 1);
    sprintf(end, "}}");
    return text;
}

static void sizes_at_and_past_the_limits(void **state) {
    (void)state;
    char text[ROOM] = "";
    ant_rule rule;
    memset(text, 'U', 128);
    assert_spelt(text, text);
    text[128] = 'U';
    assert_fails(ant_rule_parse(text, CW_ANT_SQUARE, &rule, &error), CW_ERROR_INPUT, "129 letters");
    assert_spelt(turmite_of(128, 2, text), text);
    assert_spelt(turmite_of(2, 128, text), text);
    assert_fails(ant_rule_parse(turmite_of(129, 1, text), CW_ANT_SQUARE, &rule, &error),
                 CW_ERROR_INPUT, "128 states");
    assert_fails(ant_rule_parse(turmite_of(1, 129, text), CW_ANT_SQUARE, &rule, &error),
                 CW_ERROR_INPUT, "128 colours");
    assert_fails(ant_rule_parse(turmite_of(17, 16, text), CW_ANT_SQUARE, &rule, &error),
                 CW_ERROR_INPUT, "at most 256");
}

/* The coloured triangles after so many steps of Golly's TriangularLangtonsAnt.rle, by bgolly. The
 * gentle turns on hexagons walk the same graph. */
static void the_triangular_ant_equals_gollys(void **state) {
    (void)state;
    for (int hex = 0; hex < 2; hex++) {
        ant_job job = {0};
        assert_ok(ant_rule_parse(hex ? "R1L1" : "RL", hex ? CW_ANT_HEX : CW_ANT_TRIANGULAR,
                                 &job.rule, &error));
        uint8_t board[200][200] = {0};
        int coloured = 0;
        for (plain_ant ant = {0}; ant.steps < 10000;) {
            uint8_t *cell = &board[100 + ant.y][100 + ant.x];
            *cell = (uint8_t)plain_step(&job, &ant, *cell);
            coloured += *cell ? 1 : -1;
            assert_true(lattice_allows((int)job.rule.lattice, ant.x, ant.y, ant.heading));
            if (ant.steps == 1000)
                assert_int_equal(coloured, 106);
        }
        assert_int_equal(coloured, 426);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_triangular_ant_equals_gollys),
        cmocka_unit_test(letters_and_lists_give_one_table),
        cmocka_unit_test(rules_are_spelt_back),
        cmocka_unit_test(only_l_and_r_in_a_round_of_colours_are_classic),
        cmocka_unit_test(malformed_rules_say_why),
        cmocka_unit_test(a_turmite_cut_anywhere_is_refused),
        cmocka_unit_test(sizes_at_and_past_the_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
