/* Compiled circuits against their rules' whole tables, and their sizes. */
#include "rule/circuit.h"
#include "support/random.h"
#include "support/testing.h"

static const int neighbour_cells[] = {
    [NEIGHBOURS_MOORE] = 511 & ~CELL_SELF,
    [NEIGHBOURS_HEXAGONAL] = 511 & ~(CELL_SELF | CELL_NE | CELL_SW),
    [NEIGHBOURS_VON_NEUMANN] = CELL_N | CELL_W | CELL_E | CELL_S,
};

static const int neighbour_counts[] = {8, 6, 4, 26, 6};

static bool lives(const rule *rule, int block) {
    return rule->table[block / 64] >> block % 64 & 1;
}

static void set_lives(rule *rule, int block, bool alive) {
    rule->table[block / 64] |= (uint64_t)alive << block % 64;
}

static rule totalistic_rule(neighbourhood neighbourhood, uint32_t birth, uint32_t survival) {
    uint32_t counts = (2U << neighbour_counts[neighbourhood]) - 1;
    rule rule = {.states = 2,
                 .neighbourhood = neighbourhood,
                 .totalistic = true,
                 .birth = birth & counts,
                 .survival = survival & counts};
    for (int block = 0; rule_dimensions(&rule) == 2 && block < RULE_TABLE_BITS; block++) {
        int count = __builtin_popcount((unsigned)(block & neighbour_cells[neighbourhood]));
        set_lives(&rule, block, (block & CELL_SELF ? survival : birth) >> count & 1);
    }
    return rule;
}

static bool evaluate(const circuit *circuit, int inputs) {
    bool signals[CIRCUIT_MAX_INPUTS + CIRCUIT_MAX_GATES];
    for (int i = 0; i < circuit->input_count; i++)
        signals[i] = inputs >> i & 1;
    bool result = false;
    for (int i = 0; i < circuit->gate_count; i++) {
        const uint16_t *input = circuit->gates[i].input;
        int index = 4 * signals[input[0]] + 2 * signals[input[1]] + signals[input[2]];
        result = signals[circuit->input_count + i] = circuit->gates[i].table >> index & 1;
    }
    return result;
}

static void check_wiring(const circuit *circuit) {
    assert_in_range(circuit->gate_count, 1, CIRCUIT_MAX_GATES);
    bool read[CIRCUIT_MAX_INPUTS + CIRCUIT_MAX_GATES] = {false};
    for (int i = 0; i < circuit->gate_count; i++)
        for (int pin = 0; pin < 3; pin++) {
            assert_in_range(circuit->gates[i].input[pin], 0, circuit->input_count + i - 1);
            read[circuit->gates[i].input[pin]] = true;
        }
    for (int i = 0; i < circuit->gate_count - 1; i++)
        assert_true(read[circuit->input_count + i]);
}

static void check_cells(const rule *rule, const circuit *circuit) {
    assert_int_equal(circuit->input_count, 9);
    for (int block = 0; block < RULE_TABLE_BITS; block++)
        assert_int_equal(evaluate(circuit, block), lives(rule, block));
}

static void check_row_sums(const rule *rule, const circuit *circuit) {
    assert_int_equal(circuit->input_count, CIRCUIT_INPUTS);
    for (unsigned block = 0; block < RULE_TABLE_BITS; block++) {
        int own = __builtin_popcount(block & 070), near = __builtin_popcount(block & 07);
        int rest = __builtin_popcount(block & 0700) << CIRCUIT_FAR_PARITY |
                   !!(block & CELL_SELF) << CIRCUIT_CELL;
        assert_int_equal(evaluate(circuit, own | near << 2 | rest), lives(rule, (int)block));
        assert_int_equal(evaluate(circuit, near | own << 2 | rest), lives(rule, (int)block));
    }
}

static void check_count(const rule *rule, const circuit *circuit) {
    assert_int_equal(circuit->input_count, rule->neighbourhood == NEIGHBOURS_CUBE ? 6 : 4);
    for (int count = 0; count <= neighbour_counts[rule->neighbourhood]; count++) {
        assert_int_equal(evaluate(circuit, count << 1), rule->birth >> count & 1);
        assert_int_equal(evaluate(circuit, (count + 1) << 1 | 1), rule->survival >> count & 1);
    }
}

static circuit checked_circuit(const rule *rule, circuit_form form) {
    circuit circuit;
    circuit_compile(rule, form, &circuit);
    check_wiring(&circuit);
    if (form == CIRCUIT_OF_CELLS)
        check_cells(rule, &circuit);
    else if (form == CIRCUIT_OF_ROW_SUMS)
        check_row_sums(rule, &circuit);
    else
        check_count(rule, &circuit);
    return circuit;
}

static void totalistic_rules_in_every_form(void **state) {
    (void)state;
    dice dice = {.seed = 1};
    for (int i = 0; i < case_count(200); i++) {
        rule rule = totalistic_rule((neighbourhood)(i % 5), (uint32_t)roll_bits(&dice),
                                    (uint32_t)roll_bits(&dice));
        checked_circuit(&rule, circuit_best_form(&rule));
        if (rule.neighbourhood == NEIGHBOURS_MOORE)
            checked_circuit(&rule, CIRCUIT_OF_CELLS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(totalistic_rules_in_every_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
