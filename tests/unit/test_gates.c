/* Netlists and circuits on vectors, as machine code and interpreted, against their plain meaning.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#include "base/memory.h"
#include "engine/gates/machine_code.h"
#include "engine/gates/stages.h"
#include "support/netlists.h"
#include "support/testing.h"

enum {
    COUNT = 35, /* vectors: more than the interpreter's stretch */
    SIDE = 8,   /* a word is a square of cells with dead edges */
};

static uint64_t shifted(node_kind kind, uint64_t cells) {
    return kind == NODE_WEST    ? cells << 1 & 0xfefefefefefefefe
           : kind == NODE_EAST  ? cells >> 1 & 0x7f7f7f7f7f7f7f7f
           : kind == NODE_NORTH ? cells << SIDE
                                : cells >> SIDE;
}

static uint8_t state_at(const uint64_t *word, int planes, int words, int x, int y) {
    unsigned state = 0;
    for (int plane = 0; plane < planes && x >= 0 && x < SIDE && y >= 0 && y < SIDE; plane++)
        state |= (word[plane * words] >> (y * SIDE + x) & 1U) << plane;
    return (uint8_t)state;
}

static void check(const netlist *netlist, cpu_isa isa, bool compiles, dice *dice) {
    stages stages;
    assert_int_equal(stages_make(netlist, isa, SHIFTS_COPIED, COUNT, &stages, NULL), CW_OK);
    assert_int_equal(stages.code[2].machine_code != NULL, compiles);
    const int words = COUNT * gate_lanes(isa), planes = netlist->planes;
    uint64_t *next = aligned_alloc(64, (size_t)(planes + stages.signal_count) * COUNT * 64);
    uint64_t *signals = next + planes * words;
    for (int i = 0; i < planes * words; i++)
        signals[i] = roll_bits(dice);
    for (int stage = 0; stage < 2; stage++) {
        stages_run(&stages, stage, signals, next, COUNT);
        for (const signal_shift *s = stages.shifts[stage]; s < stages.shifts[stage + 1]; s++)
            for (int i = 0; i < words; i++)
                signals[s->to * words + i] = shifted(s->kind, signals[s->from * words + i]);
    }
    stages_run(&stages, 2, signals, next, COUNT);
    for (int i = 0; i < words; i++) {
        const int x = (int)(roll_bits(dice) % SIDE), y = (int)(roll_bits(dice) % SIDE);
        uint8_t cells[9];
        for (int k = 0; k < 9; k++)
            cells[k] = state_at(signals + i, planes, words, x + k % 3 - 1, y + k / 3 - 1);
        assert_int_equal(state_at(next + i, planes, words, x, y),
                         netlist_next_state(netlist, cells));
    }
    free(next);
    stages_free(&stages);
}

static void check_random_netlists(bool compiles) {
    static netlist netlist;
    dice dice = {1, 0};
    for (int i = 0; i < 96; i++) {
        random_netlist(&netlist, 1 + i % 8, 1 << i % 13 >> 1, &dice);
        for (cpu_isa isa = 0; isa < CPU_ISA_COUNT; isa++)
            if (cpu_supports(isa))
                check(&netlist, isa, compiles, &dice);
    }
}

/* Inputs lie before and after their bases, near and far, so as to need each kind of address. */
static void check_circuit(const life_rule *rule, cpu_isa isa, bool compiles, dice *dice) {
    static const gate_place places[CIRCUIT_MAX_INPUTS] = {
        {0, -1}, {1, 0}, {2, 1}, {0, -200}, {3, 0}, {1, 127}, {2, 4095}, {0, 4096}, {1, 9000}};
    const int lanes = gate_lanes(isa), words = COUNT * lanes;
    const size_t span = 10000 * 8;
    uint64_t *memory = memory_map(GATE_BASES * span * sizeof *memory), *bases[GATE_BASES];
    for (size_t base = 0; base < GATE_BASES; base++)
        bases[base] = memory + base * span + 200 * 8;
    uint64_t inputs[CIRCUIT_MAX_INPUTS][COUNT * 8];
    for (int i = 0; i < CIRCUIT_MAX_INPUTS; i++)
        for (int word = 0; word < words; word++)
            inputs[i][word] = bases[places[i].base][places[i].offset * lanes + word] =
                roll_bits(dice);
    gate_code code;
    assert_int_equal(gate_code_of_rule(rule, CIRCUIT_OF_CELLS, places, isa, &code, NULL), CW_OK);
    assert_int_equal(code.machine_code != NULL, compiles);
    gate_code_run(&code, bases[0], bases[1], bases[2], bases[3], COUNT);
    for (int cell = 0; cell < 64 * words; cell++) {
        unsigned block = 0;
        for (int i = 0; i < CIRCUIT_MAX_INPUTS; i++)
            block |= (inputs[i][cell / 64] >> cell % 64 & 1U) << i;
        assert_int_equal(bases[3][cell / 64] >> cell % 64 & 1,
                         rule->table[block / 64] >> block % 64 & 1);
    }
    assert_int_equal(bases[3][words], 0);
    gate_code_free(&code);
    memory_unmap(memory, GATE_BASES * span * sizeof *memory);
}

/* Constants, copies of a cell, their negations, and a table with no pattern. */
static void check_circuits(bool compiles) {
    static const uint64_t words[] = {0, 0xffff0000ffff0000, 0xaaaaaaaaaaaaaaaa};
    dice dice = {2, 0};
    for (int i = 0; i < 7; i++) {
        life_rule rule = {.states = 2};
        for (int word = 0; word < RULE_TABLE_BITS / 64; word++)
            rule.table[word] = i == 6 ? roll_bits(&dice) : i % 2 ? ~words[i / 2] : words[i / 2];
        for (cpu_isa isa = 0; isa < CPU_ISA_COUNT; isa++)
            if (cpu_supports(isa))
                check_circuit(&rule, isa, compiles, &dice);
    }
}

static void compiled_gates_keep_their_meaning(void **state) {
    (void)state;
    check_random_netlists(HAS_MACHINE_CODE);
    check_circuits(HAS_MACHINE_CODE);
}

static void interpreted_gates_keep_their_meaning(void **state) {
    (void)state;
    setenv("CELLWARP_INTERPRET", "1", true);
    check_random_netlists(false);
    check_circuits(false);
    unsetenv("CELLWARP_INTERPRET");
}

/* As under systemd's MemoryDenyWriteExecute. It cannot be undone, so this test comes last. */
static void gates_are_interpreted_where_executable_memory_is_refused(void **state) {
    (void)state;
    enum {
        SET_MDWE = 65, /* since Linux 6.3 */
        REFUSE_EXEC_GAIN = 1
    };
    if (prctl(SET_MDWE, (long)REFUSE_EXEC_GAIN, 0L, 0L, 0L) != 0)
        skip();
    check_random_netlists(false);
    check_circuits(false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compiled_gates_keep_their_meaning),
        cmocka_unit_test(interpreted_gates_keep_their_meaning),
        cmocka_unit_test(gates_are_interpreted_where_executable_memory_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
