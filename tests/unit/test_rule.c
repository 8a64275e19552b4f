/* Spellings of rules and topologies, and the refusals. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "base/numbers.h"
#include "rule/rule.h"
#include "rule/topology.h"

typedef struct refusal {
    const char *text;
    cw_status status;
    const char *says;
} refusal;

static void assert_refusal(const refusal *expected, cw_status status, const cw_error *error) {
    if (status != expected->status || !strstr(error->message, expected->says))
        fail_msg("%s gave status %d: %s", expected->text, status, error->message);
}

static rule parse(const char *text) {
    rule parsed;
    cw_error error;
    if (rule_parse(text, strlen(text), &parsed, &error) != CW_OK)
        fail_msg("%s", error.message);
    return parsed;
}

static void spellings_have_one_name(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"B3/S23", "B3/S23"},
        {"b3s23", "B3/S23"},
        {"S23/B3", "B3/S23"},
        {"s23b3", "B3/S23"},
        {"23/3", "B3/S23"},
        {"B3_S23", "B3/S23"},
        {"3/S23", "B3/S23"},
        {"B3/23", "B3/S23"},
        {"23/B3", "B3/S23"},
        {"S23/3", "B3/S23"},
        {"B33/S32", "B3/S23"},
        {" B3 / S23 ", "B3/S23"},
        {"23/3/2", "B3/S23"},
        {"B2/S", "B2/S"},
        {"B234", "B234/S"},
        {"/2", "B2/S"},
        {"S23", "B/S23"},
        {"/", "B/S"},
        {"LIFE", "B3/S23"},
        {"Conway's Life", "B3/S23"},
        {"HighLife", "B36/S23"},
        {"DayAndNight", "B3678/S34678"},
        {"Day & Night", "B3678/S34678"},
        {"seeds", "B2/S"},
        {"2x2", "B36/S125"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rule parsed = parse(cases[i][0]);
        assert_string_equal(parsed.name, cases[i][1]);
        assert_int_equal(rule_is_life(&parsed), strcmp(cases[i][1], "B3/S23") == 0);
    }
}

static char *append_falling(char *at, uint32_t counts) {
    for (int count = 8; count >= 0; count--)
        if (counts >> count & 1)
            *at++ = (char)('0' + count);
    return at;
}

static void every_life_like_rule_reads_back_from_its_name(void **state) {
    (void)state;
    for (uint32_t birth = 0; birth < 512; birth += 2)
        for (uint32_t survival = 0; survival < 512; survival++) {
            char text[24] = {0};
            append_falling(stpcpy(append_falling(text, survival), "/"), birth);
            rule first = parse(text), second = parse(first.name);
            assert_int_equal(second.states, 2);
            assert_int_equal(second.birth, birth);
            assert_int_equal(second.survival, survival);
        }
}

static void only_the_given_length_is_read(void **state) {
    (void)state;
    rule parsed;
    assert_int_equal(rule_parse("B3/S23:T8,8", 6, &parsed, NULL), CW_OK);
    assert_true(rule_is_life(&parsed));
}

static void bad_and_unsupported_rules_are_named(void **state) {
    (void)state;
    static const refusal cases[] = {
        {"B39/S23", CW_ERROR_INPUT, "rule \"B39/S23\": neighbour count 9 is outside 0..8"},
        {"B27/S3H", CW_ERROR_INPUT, "7 is outside 0..6"},
        {"B2/S5V", CW_ERROR_INPUT, "5 is outside 0..4"},
        {"23/3/99999999999999999999", CW_ERROR_INPUT, "outside 2..256"},
        {"NoSuchRule", CW_ERROR_INPUT, "unknown rule \"NoSuchRule\""},
        {"", CW_ERROR_INPUT, "unknown rule"},
        {"23", CW_ERROR_INPUT, "unknown rule"},
        {"B3/B23", CW_ERROR_INPUT, "unknown rule"},
        {"B3/S23x", CW_ERROR_INPUT, "unknown rule"},
        {"B03/S23", CW_ERROR_UNSUPPORTED, "B0"},
        {"B24/S35H", CW_ERROR_UNSUPPORTED, "hexagonal"},
        {"B13/S012V", CW_ERROR_UNSUPPORTED, "von Neumann"},
        {"B2-a/S12", CW_ERROR_UNSUPPORTED, "Hensel"},
        {"B2/S3C4", CW_ERROR_UNSUPPORTED, "Hensel"},
        {"MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAA"
         "A",
         CW_ERROR_UNSUPPORTED, "MAP rules"},
        {"W22", CW_ERROR_UNSUPPORTED, "Wolfram"},
        {"345/2/4", CW_ERROR_UNSUPPORTED, "Generations"},
        {"B2/S345/C4", CW_ERROR_UNSUPPORTED, "Generations"},
        {"g4b2s345", CW_ERROR_UNSUPPORTED, "Generations"},
        {"BriansBrain", CW_ERROR_UNSUPPORTED, "Generations"},
        {"3D4,5/5", CW_ERROR_UNSUPPORTED, "3D rules"},
        {"4555", CW_ERROR_UNSUPPORTED, "3D rules"},
        {"4/4/5/M", CW_ERROR_UNSUPPORTED, "3D rules"},
        {"0-6/1,3/2/N", CW_ERROR_UNSUPPORTED, "3D rules"},
        {"R5,C0,M1,S34..58,B34..45,NM", CW_ERROR_UNSUPPORTED, "Larger than Life"},
        {"5,34,45,34,58", CW_ERROR_UNSUPPORTED, "Larger than Life"},
        {"LifeHistory", CW_ERROR_UNSUPPORTED, "with --rule Life such a file loads"},
        {"B36/S23Super", CW_ERROR_UNSUPPORTED, "with --rule B36/S23 such"},
        {"WireWorld", CW_ERROR_UNSUPPORTED, ".rule tables"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rule parsed;
        cw_error error = {0};
        const char *text = cases[i].text;
        assert_refusal(&cases[i], rule_parse(text, strlen(text), &parsed, &error), &error);
    }
}

static void a_very_long_rule_still_gets_its_advice(void **state) {
    (void)state;
    char text[5000];
    memset(text, '3', sizeof text);
    rule parsed;
    cw_error error;
    assert_int_equal(rule_parse(text, sizeof text, &parsed, &error), CW_ERROR_INPUT);
    assert_non_null(strstr(error.message, "--rule overrides"));
}

static void topologies_are_named_as_in_golly(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"T31,20", ":T31,20"},
        {"p31,20", ":P31,20"},
        {"t30", ":T30,30"},
        {"P30,", ":P30,30"},
        {"T30+0,20", ":T30,20"},
        {"T 8, 9 ", ":T8,9"},
        {"T0,0", ""},
        {"", ""},
        {"P2000000000,1", ":P2000000000,1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        topology parsed;
        char name[TOPOLOGY_NAME_SIZE];
        assert_int_equal(topology_parse(cases[i][0], &parsed, NULL), CW_OK);
        topology_name(&parsed, name);
        assert_string_equal(name, cases[i][1]);
    }
}

static void bad_and_unsupported_topologies_are_named(void **state) {
    (void)state;
    static const refusal cases[] = {
        {"K31*,20", CW_ERROR_UNSUPPORTED, "Klein"},
        {"C31,20", CW_ERROR_UNSUPPORTED, "cross-surface"},
        {"S21", CW_ERROR_UNSUPPORTED, "sphere"},
        {"T31+5,20", CW_ERROR_UNSUPPORTED, "shifted"},
        {"T31,20-1", CW_ERROR_UNSUPPORTED, "shifted"},
        {"T0,20", CW_ERROR_UNSUPPORTED, "tubes"},
        {"P2000000001,1", CW_ERROR_INPUT, "at most 2000000000"},
        {"T99999999999999999999999,1", CW_ERROR_INPUT, "at most 2000000000"},
        {"X3,3", CW_ERROR_INPUT, ":T64,48"},
        {"T3x3", CW_ERROR_INPUT, ":T64,48"},
        {"T-3,3", CW_ERROR_INPUT, ":T64,48"},
        {"P3+1,3", CW_ERROR_INPUT, ":T64,48"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        topology parsed;
        cw_error error = {0};
        assert_refusal(&cases[i], topology_parse(cases[i].text, &parsed, &error), &error);
    }
}

static void the_extent_is_centred(void **state) {
    (void)state;
    cw_box extent = topology_extent(&(topology){TOPOLOGY_TORUS, 31, 20});
    cw_box expected = {.x = -15, .y = -10, .width = 31, .height = 20, .depth = 1};
    assert_memory_equal(&extent, &expected, sizeof extent);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_have_one_name),
        cmocka_unit_test(every_life_like_rule_reads_back_from_its_name),
        cmocka_unit_test(only_the_given_length_is_read),
        cmocka_unit_test(bad_and_unsupported_rules_are_named),
        cmocka_unit_test(a_very_long_rule_still_gets_its_advice),
        cmocka_unit_test(topologies_are_named_as_in_golly),
        cmocka_unit_test(bad_and_unsupported_topologies_are_named),
        cmocka_unit_test(the_extent_is_centred),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
