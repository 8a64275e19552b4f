/* Compiled circuits against their rules' whole tables, and their sizes. */
#include "rule/circuit/circuit.h"
#include "rule/circuit/netlist.h"
#include "support/random.h"
#include "support/testing.h"

static const int neighbour_cells[] = {
    [NEIGHBOURS_MOORE] = 511 & ~CELL_SELF,
    [NEIGHBOURS_HEXAGONAL] = 511 & ~(CELL_SELF | CELL_NE | CELL_SW),
    [NEIGHBOURS_VON_NEUMANN] = CELL_N | CELL_W | CELL_E | CELL_S,
};

static const int neighbour_counts[] = {8, 6, 4, 26, 6};

static bool lives(const life_rule *rule, int block) {
    return rule->table[block / 64] >> block % 64 & 1;
}

static void set_lives(life_rule *rule, int block, bool alive) {
    rule->table[block / 64] |= (uint64_t)alive << block % 64;
}

static life_rule totalistic_rule(neighbourhood neighbourhood, uint32_t birth, uint32_t survival) {
    uint32_t counts = (2U << neighbour_counts[neighbourhood]) - 1;
    life_rule rule = {.states = 2,
                      .neighbourhood = neighbourhood,
                      .totalistic = true,
                      .birth = birth & counts,
                      .survival = survival & counts};
    for (int block = 0; neighbourhood < NEIGHBOURS_CUBE && block < RULE_TABLE_BITS; block++) {
        int count = __builtin_popcount((unsigned)(block & neighbour_cells[neighbourhood]));
        set_lives(&rule, block, (block & CELL_SELF ? survival : birth) >> count & 1);
    }
    return rule;
}

/* The block with each cell moved to the place of the bit that `from` lists for it. */
static int rearranged(int block, const int from[9]) {
    int result = 0;
    for (int bit = 0; bit < 9; bit++)
        result |= (block >> from[bit] & 1) << bit;
    return result;
}

/* Inverts the rule's answer for a block, and for its rotations and reflections. */
static void invert_shape(life_rule *rule, int block) {
    static const int turn[] = {2, 5, 8, 1, 4, 7, 0, 3, 6}, mirror[] = {2, 1, 0, 5, 4, 3, 8, 7, 6};
    bool was_alive = lives(rule, block);
    for (int i = 0; i < 8; i++) {
        block = rearranged(i == 4 ? rearranged(block, mirror) : block, turn);
        if (lives(rule, block) == was_alive)
            rule->table[block / 64] ^= UINT64_C(1) << block % 64;
    }
    rule->totalistic = false;
}

static life_rule random_totalistic_rule(neighbourhood neighbourhood, dice *dice) {
    uint64_t bits = roll_bits(dice);
    return totalistic_rule(neighbourhood, (uint32_t)bits, (uint32_t)(bits >> 32));
}

static life_rule random_isotropic_rule(dice *dice) {
    life_rule rule = {.states = 2};
    for (int block = 0; block < RULE_TABLE_BITS; block++)
        if (roll(dice, 0, 1))
            invert_shape(&rule, block);
    return rule;
}

static life_rule random_map(dice *dice) {
    life_rule rule = {.states = 2};
    for (size_t i = 0; i < COUNT_OF(rule.table); i++)
        rule.table[i] = roll_bits(dice);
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

static void check_cells(const life_rule *rule, const circuit *circuit) {
    assert_int_equal(circuit->input_count, 9);
    for (int block = 0; block < RULE_TABLE_BITS; block++)
        assert_int_equal(evaluate(circuit, block), lives(rule, block));
}

static void check_row_sums(const life_rule *rule, const circuit *circuit) {
    assert_int_equal(circuit->input_count, CIRCUIT_INPUTS);
    for (unsigned block = 0; block < RULE_TABLE_BITS; block++) {
        int own = __builtin_popcount(block & 070), near = __builtin_popcount(block & 07);
        int rest = __builtin_popcount(block & 0700) << CIRCUIT_FAR_PARITY | !!(block & CELL_SELF)
                                                                                << CIRCUIT_CELL;
        assert_int_equal(evaluate(circuit, own | near << 2 | rest), lives(rule, (int)block));
        assert_int_equal(evaluate(circuit, near | own << 2 | rest), lives(rule, (int)block));
    }
}

static void check_count(const life_rule *rule, const circuit *circuit) {
    assert_int_equal(circuit->input_count, rule->neighbourhood == NEIGHBOURS_CUBE ? 6 : 4);
    for (int count = 0; count <= neighbour_counts[rule->neighbourhood]; count++) {
        assert_int_equal(evaluate(circuit, count << 1), rule->birth >> count & 1);
        assert_int_equal(evaluate(circuit, (count + 1) << 1 | 1), rule->survival >> count & 1);
    }
}

static circuit checked_circuit(const life_rule *rule, circuit_form form) {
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

/* In half gates: one that reads only rows a and b serves two cells. */
static int row_sum_cost(const circuit *circuit) {
    bool shared[CIRCUIT_INPUTS + CIRCUIT_MAX_GATES] = {true, true, true, true};
    int cost = 0;
    for (int i = 0; i < circuit->gate_count; i++) {
        const uint16_t *input = circuit->gates[i].input;
        shared[CIRCUIT_INPUTS + i] = shared[input[0]] && shared[input[1]] && shared[input[2]];
        cost += shared[CIRCUIT_INPUTS + i] ? 1 : 2;
    }
    return cost;
}

static int gates_for(const life_rule *rule) {
    return checked_circuit(rule, circuit_best_form(rule)).gate_count;
}

static void life_takes_five_and_a_half_gates(void **state) {
    (void)state;
    life_rule life = *life_of(parsed_rule("B3/S23"));
    assert_int_equal(circuit_best_form(&life), CIRCUIT_OF_ROW_SUMS);
    circuit circuit = checked_circuit(&life, CIRCUIT_OF_ROW_SUMS);
    assert_int_equal(row_sum_cost(&circuit), 11);
}

static void life_like_rules_take_at_most_ten(void **state) {
    (void)state;
    dice dice = {.seed = 1};
    int count = case_count(300), total = 0;
    for (int i = 0; i < count; i++) {
        life_rule rule = random_totalistic_rule(NEIGHBOURS_MOORE, &dice);
        circuit circuit = checked_circuit(&rule, CIRCUIT_OF_ROW_SUMS);
        assert_in_range(row_sum_cost(&circuit), 1, 2 * 10);
        total += row_sum_cost(&circuit);
        if (i % 10 == 0)
            assert_in_range(checked_circuit(&rule, CIRCUIT_OF_CELLS).gate_count, 1, 16);
    }
    assert_in_range(total, 1, 17 * count);
}

static void other_totalistic_rules(void **state) {
    (void)state;
    static const int most_gates[] = {[NEIGHBOURS_HEXAGONAL] = 10,
                                     [NEIGHBOURS_VON_NEUMANN] = 6,
                                     [NEIGHBOURS_CUBE] = 11,
                                     [NEIGHBOURS_FACES] = 3};
    dice dice = {.seed = 2};
    for (neighbourhood kind = NEIGHBOURS_HEXAGONAL; kind <= NEIGHBOURS_FACES; kind++)
        for (int i = 0; i < case_count(60); i++) {
            life_rule rule = random_totalistic_rule(kind, &dice);
            assert_in_range(gates_for(&rule), 1, most_gates[kind]);
        }
}

static void constants_and_copies_take_one_gate(void **state) {
    (void)state;
    for (neighbourhood kind = NEIGHBOURS_MOORE; kind <= NEIGHBOURS_FACES; kind++)
        for (uint32_t both = 0; both < 4; both++) {
            life_rule rule = totalistic_rule(kind, -(both & 1), -(both >> 1));
            assert_int_equal(gates_for(&rule), 1);
        }
    for (int cell = 0; cell < 9; cell++)
        for (int value = 0; value < 2; value++) {
            life_rule rule = {.states = 2};
            for (int block = 0; block < RULE_TABLE_BITS; block++)
                set_lives(&rule, block, (block >> cell & 1) == value);
            assert_int_equal(gates_for(&rule), 1);
        }
}

static void isotropic_rules(void **state) {
    (void)state;
    dice dice = {.seed = 3};
    for (int i = 0; i < case_count(20); i++) {
        life_rule rule = random_isotropic_rule(&dice);
        assert_in_range(gates_for(&rule), 1, 46);
        rule = *life_of(parsed_rule("B3/S23"));
        for (int exception = 0; exception < 3; exception++)
            invert_shape(&rule, (int)roll(&dice, 0, RULE_TABLE_BITS - 1));
        assert_in_range(gates_for(&rule), 1, 32);
    }
}

static void isotropic_rules_in_use(void **state) {
    (void)state;
    static const char *const names[] = {"B2-a/S12", "B3/S23-a4ei6", "B3/S2-i34q",
                                        "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e"};
    static const int most_gates[] = {19, 23, 20, 37};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        life_rule rule = *life_of(parsed_rule(names[i]));
        assert_in_range(gates_for(&rule), 1, most_gates[i]);
    }
}

static void tables_dense_and_sparse(void **state) {
    (void)state;
    dice dice = {.seed = 4};
    for (int i = 0; i < case_count(20); i++) {
        life_rule table = random_map(&dice);
        for (int halvings = 2 * i % 9; halvings; halvings--)
            for (size_t word = 0; word < COUNT_OF(table.table); word++)
                table.table[word] &= roll_bits(&dice);
        assert_in_range(gates_for(&table), 1, 66);
    }
}

/* Checks the netlist against the rule, wherever the inputs can occur. */
static int two_input_gates_for(const life_rule *rule) {
    static netlist netlist;
    const circuit_form form = circuit_best_form(rule);
    netlist_of_circuit(rule, form, &netlist);
    for (int inputs = 0; inputs < 1 << netlist.planes; inputs++) {
        const int cell = form == CIRCUIT_OF_COUNT ? inputs & 1 : inputs >> CIRCUIT_CELL;
        const int pair = (inputs & 3) + (inputs >> 2 & 3);
        const int count =
            (form == CIRCUIT_OF_COUNT ? inputs >> 1 : pair + (inputs >> 4 & 3)) - cell;
        if (form != CIRCUIT_OF_CELLS &&
            (count < 0 || count > neighbour_counts[rule->neighbourhood] ||
             (form == CIRCUIT_OF_ROW_SUMS && pair == (cell ? 0 : 6))))
            continue;
        uint64_t values[NETLIST_MAX_NODES];
        values[0] = 0;
        for (int i = 1; i < netlist.count; i++) {
            const netlist_node node = netlist.nodes[i];
            values[i] = node.kind == NODE_PLANE
                            ? (unsigned)inputs >> node.a & 1
                            : gate_value(node.kind, values[node.a], values[node.b]);
        }
        assert_int_equal(values[netlist.outputs[0] / 2] ^ netlist.outputs[0] % 2U,
                         form == CIRCUIT_OF_CELLS
                             ? lives(rule, inputs)
                             : (cell ? rule->survival : rule->birth) >> count & 1);
    }
    return netlist.count - 1 - netlist.planes;
}

static void circuits_of_two_input_gates(void **state) {
    (void)state;
    dice dice = {.seed = 6};
    for (int i = 0; i < case_count(50); i++) {
        life_rule rule = random_totalistic_rule((neighbourhood)(i % 5), &dice);
        assert_in_range(two_input_gates_for(&rule), 0, 30);
    }
    for (int i = 0; i < case_count(6); i++) {
        life_rule rule = random_isotropic_rule(&dice);
        assert_in_range(two_input_gates_for(&rule), 1, 95);
    }
    assert_in_range(two_input_gates_for(life_of(parsed_rule("B2-a/S12"))), 1, 38);
    assert_in_range(two_input_gates_for(life_of(parsed_rule("B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e"))),
                    1, 64);
}

static void a_rule_always_gives_the_same_circuit(void **state) {
    (void)state;
    dice dice = {.seed = 5};
    life_rule rule = random_isotropic_rule(&dice);
    circuit first, second;
    memset(&first, 0, sizeof first);
    memset(&second, 0xff, sizeof second);
    circuit_compile(&rule, CIRCUIT_OF_CELLS, &first);
    circuit_compile(&rule, CIRCUIT_OF_CELLS, &second);
    assert_int_equal(first.gate_count, second.gate_count);
    for (int i = 0; i < first.gate_count; i++) {
        assert_int_equal(first.gates[i].table, second.gates[i].table);
        assert_memory_equal(first.gates[i].input, second.gates[i].input, sizeof first.gates->input);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(life_takes_five_and_a_half_gates),
        cmocka_unit_test(life_like_rules_take_at_most_ten),
        cmocka_unit_test(other_totalistic_rules),
        cmocka_unit_test(constants_and_copies_take_one_gate),
        cmocka_unit_test(isotropic_rules),
        cmocka_unit_test(isotropic_rules_in_use),
        cmocka_unit_test(tables_dense_and_sparse),
        cmocka_unit_test(circuits_of_two_input_gates),
        cmocka_unit_test(a_rule_always_gives_the_same_circuit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
