/* For each front that suits the rule: build the rest of the circuit several times over, and rewire
 * the smallest. Then rewire the best whole circuit. */
#include "rule/circuit/circuit.h"

#include "base/numbers.h"
#include "rule/circuit/synthesis/decompose.h"
#include "rule/circuit/synthesis/fronts.h"
#include "rule/circuit/synthesis/rewire.h"

enum {
    /* More gates than this run at under a tenth of Life's rate, which is worth a longer search. */
    FEW_ENOUGH_GATES = 62,
    MOST_DECOMPOSITIONS = 12,
    /* Only tables with no pattern to them need more, and rewiring hardly shrinks those. */
    MOST_GATES_TO_REWIRE = 54,
};

/* Counted in steps and not in time, so that the result is always the same. */
typedef struct effort {
    int rounds;         /* for each front */
    int decompositions; /* in each round */
    /* For rewiring: what follows the front, each round's whole circuit, and the best of those. */
    int tail_patience, round_patience, final_patience;
} effort;

static const effort totalistic_effort = {3, 8, 20, 10, 100}, other_effort = {1, 3, 10, 10, 40},
                    draft_effort = {1, 2, 0, 0, 0};

static bool lives_at_sum(const life_rule *rule, int cell, int sum_with_cell) {
    return (cell ? rule->survival << 1 : rule->birth) >> sum_with_cell & 1;
}

static void pose_cells(const life_rule *rule, network *network) {
    network_init(network, CIRCUIT_MAX_INPUTS);
    for (int i = 0; i < TRUTH_WORDS; i++) {
        network->goal.on.word[i] = rule->table[i];
        network->goal.off.word[i] = ~rule->table[i];
    }
}

static void pose_row_sums(const life_rule *rule, network *network) {
    network_init(network, CIRCUIT_INPUTS);
    network->shared_inputs = CIRCUIT_FAR_PARITY;
    for (int point = 0; point < 1 << CIRCUIT_INPUTS; point++) {
        int pair = (point >> CIRCUIT_A_PARITY & 3) + (point >> CIRCUIT_B_PARITY & 3);
        int far = point >> CIRCUIT_FAR_PARITY & 3, cell = point >> CIRCUIT_CELL;
        if (pair != (cell ? 0 : 6)) /* the cell is one of the pair's six */
            goal_require(&network->goal, point, lives_at_sum(rule, cell, pair + far));
    }
}

static void pose_count(const life_rule *rule, network *network) {
    bool cube = rule->neighbourhood == NEIGHBOURS_CUBE;
    network_init(network, cube ? 6 : 4);
    for (int cell = 0; cell < 2; cell++)
        for (int sum = cell; sum <= cell + (cube ? 26 : 6); sum++)
            goal_require(&network->goal, sum << 1 | cell, lives_at_sum(rule, cell, sum));
}

/* The plain tree of selections, over the inputs below `inputs` and the points from `first` on. It
 * meets any goal, in at most 127 gates. */
static int add_lookup(network *network, int first, int inputs) {
    if (inputs == 3) {
        int table = (int)(network->goal.on.word[first / 64] >> first % 64 & 0xff);
        return network_append(network, gate_of(table, 2, 1, 0));
    }
    int low = add_lookup(network, first, inputs - 1);
    int high = add_lookup(network, first + (1 << (inputs - 1)), inputs - 1);
    return network_append(network, gate_of(GATE_SELECT, inputs - 1, high, low));
}

/* Poses what is left after a front, with a point for each combination of its outputs that occurs.
 * False if the goal depends on more than those. */
static bool pose_tail(network *whole, const front *front, network *tail) {
    network_load(whole, &front->circuit);
    network_init(tail, 0);
    tail->circuit.input_count = front->output_count;
    int codes[RULE_TABLE_BITS], count = 0;
    for (int point = 0; point < 64 * whole->words; point++) {
        if (!goal_cares(&whole->goal, point))
            continue;
        int code = 0, place = 0;
        for (int i = 0; i < front->output_count; i++)
            code |= truth_at(&whole->value[front->output[i]], point) << i;
        while (place < count && codes[place] != code)
            place++;
        bool lives = truth_at(&whole->goal.on, point);
        if (truth_at(lives ? &tail->goal.off : &tail->goal.on, place))
            return false;
        goal_require(&tail->goal, place, lives);
        for (int i = 0; i < front->output_count; i++)
            truth_add(&tail->value[i], place, code >> i & 1);
        codes[place] = code;
        count = MAX(count, place + 1);
    }
    tail->words = (count + 63) / 64;
    return true;
}

static void shrink(network *network, int patience) {
    if (network->circuit.gate_count <= MOST_GATES_TO_REWIRE)
        rewire(network, patience);
}

static bool build_tail(network *tail, int most_gates, const effort *effort) {
    circuit best = {0};
    for (int i = 0;
         i < (best.gate_count > FEW_ENOUGH_GATES ? MOST_DECOMPOSITIONS : effort->decompositions);
         i++)
        if (decompose(tail, best.gate_count ? best.gate_count : most_gates))
            best = tail->circuit;
    if (!best.gate_count)
        return false;
    network_load(tail, &best);
    shrink(tail, effort->tail_patience);
    return true;
}

static void join(const front *front, const circuit *tail, network *whole) {
    circuit joined = front->circuit, tidy;
    int shift = signal_count(&joined) - tail->input_count;
    for (int i = 0; i < tail->gate_count; i++) {
        gate gate = tail->gates[i];
        for (int pin = 0; pin < 3; pin++) {
            int input = gate.input[pin];
            gate.input[pin] =
                (uint16_t)(input < tail->input_count ? front->output[input] : input + shift);
        }
        circuit_append(&joined, gate);
    }
    circuit_tidy(&joined, signal_count(&joined) - 1, &tidy);
    network_load(whole, &tidy);
}

static void try_front(network *whole, const front *front, const effort *effort, circuit *best) {
    network tail;
    if (!pose_tail(whole, front, &tail))
        return;
    for (int round = 0; round < effort->rounds; round++) {
        /* Rewiring does not make up for a much worse start. */
        int most_gates = MIN(best->gate_count + 2, CIRCUIT_MAX_GATES - front->circuit.gate_count);
        if (!build_tail(&tail, most_gates, effort))
            continue;
        join(front, &tail.circuit, whole);
        shrink(whole, effort->round_patience);
        if (network_cost(whole, &whole->circuit) < network_cost(whole, best))
            *best = whole->circuit;
    }
}

circuit_form circuit_best_form(const life_rule *rule) {
    if (rule->neighbourhood >= NEIGHBOURS_CUBE)
        return CIRCUIT_OF_COUNT;
    return is_life_like(rule) ? CIRCUIT_OF_ROW_SUMS : CIRCUIT_OF_CELLS;
}

static void compile(const life_rule *rule, circuit_form form, const effort *effort,
                    circuit *circuit) {
    if (form == CIRCUIT_OF_ROW_SUMS && is_conway(rule)) {
        life_circuit(circuit);
        return;
    }
    network whole;
    if (form == CIRCUIT_OF_CELLS)
        pose_cells(rule, &whole);
    else if (form == CIRCUIT_OF_ROW_SUMS)
        pose_row_sums(rule, &whole);
    else
        pose_count(rule, &whole);
    circuit_tidy(&whole.circuit, add_lookup(&whole, 0, whole.circuit.input_count), circuit);

    front front = {.circuit.input_count = circuit->input_count};
    for (int i = 0; front_for(rule, form, i, &front); i++)
        try_front(&whole, &front, effort, circuit);
    network_load(&whole, circuit);
    shrink(&whole, effort->final_patience);
    *circuit = whole.circuit;
}

void circuit_compile(const life_rule *rule, circuit_form form, circuit *circuit) {
    compile(rule, form, rule->totalistic ? &totalistic_effort : &other_effort, circuit);
}

void circuit_draft(const life_rule *rule, circuit_form form, circuit *circuit) {
    compile(rule, form, &draft_effort, circuit);
}
