/* Compiled circuits against their rules' whole tables. */
#include "rule/circuit.h"
#include "support/dense_check.h"
#include "support/testing.h"

static bool evaluate(const circuit *circuit, const int rows[3], bool cell) {
    bool signals[CIRCUIT_INPUTS + CIRCUIT_MAX_GATES] = {[CIRCUIT_CELL] = cell};
    for (size_t i = 0; i < 3; i++) {
        int sum = __builtin_popcount((unsigned)rows[i]);
        signals[2 * i] = sum & 1;
        signals[2 * i + 1] = sum >> 1;
    }
    for (int i = 0; i < circuit->gate_count; i++) {
        const gate *gate = &circuit->gates[i];
        int index =
            4 * signals[gate->input[0]] + 2 * signals[gate->input[1]] + signals[gate->input[2]];
        signals[CIRCUIT_INPUTS + i] = gate->table >> index & 1;
    }
    return signals[CIRCUIT_INPUTS + circuit->gate_count - 1];
}

static void circuits_equal_their_rules(void **state) {
    (void)state;
    dice dice = {.seed = 1};
    for (int i = 0; i < 500; i++) {
        rule rule = i ? random_rule(&dice) : parsed_rule("B3/S23");
        circuit circuit;
        circuit_compile(&rule, CIRCUIT_OF_ROW_SUMS, &circuit);
        for (int cells = 0; cells < 512; cells++) {
            int own = cells >> 3 & 7, near = cells & 7, far = cells >> 6;
            bool cell = own >> 1 & 1;
            int neighbours = __builtin_popcount((unsigned)cells) - cell;
            bool expected = (cell ? rule.survival : rule.birth) >> neighbours & 1;
            assert_int_equal(evaluate(&circuit, (int[]){own, near, far}, cell), expected);
            assert_int_equal(evaluate(&circuit, (int[]){near, own, far}, cell), expected);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(circuits_equal_their_rules)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
