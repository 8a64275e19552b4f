/* Covers a netlist with gates of two or three inputs. Each node takes the cut with the least area
 * flow (Manohararajah, Brown and Vranesic, "Heuristics for Area Minimization in LUT-Based FPGA
 * Technology Mapping", 2006). */
#include "engine/gates/gate_code.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "engine/gates/machine_code.h"

enum {
    MAX_CUTS = 8
};

typedef struct cut {
    int size;
    uint16_t leaves[3];
    float flow;
} cut;

typedef struct mapped_node {
    int readers, cut_count;
    cut cuts[MAX_CUTS]; /* the node itself, and then the best first */
    bool is_made;
} mapped_node;

typedef struct mapping {
    const netlist *netlist;
    const gate_place *given;
    gate_code *code;
    mapped_node nodes[];
} mapping;

static bool is_gate(const mapping *mapping, int node) {
    return node && mapping->given[node].base == GATE_NOWHERE;
}

static bool add_leaf(cut *cut, uint16_t leaf, int most) {
    for (int i = 0; i < cut->size; i++)
        if (cut->leaves[i] == leaf)
            return true;
    if (cut->size == most)
        return false;
    cut->leaves[cut->size++] = leaf;
    return true;
}

static void offer_cut(mapping *mapping, mapped_node *node, cut made, const cut *other) {
    for (int i = 0; i < other->size; i++)
        if (!add_leaf(&made, other->leaves[i], 3))
            return;
    made.flow = 1;
    for (int i = 0; i < made.size; i++)
        made.flow += mapping->nodes[made.leaves[i]].cuts[0].flow;
    int at = node->cut_count;
    node->cut_count = MIN(at + 1, MAX_CUTS);
    for (; at > 1 && node->cuts[at - 1].flow > made.flow; at--)
        if (at < MAX_CUTS)
            node->cuts[at] = node->cuts[at - 1];
    if (at < MAX_CUTS)
        node->cuts[at] = made;
}

static void find_cuts(mapping *mapping, int number, bool merges) {
    mapped_node *node = &mapping->nodes[number];
    node->cuts[node->cut_count++] = (cut){.size = 1, .leaves = {(uint16_t)number}};
    if (!node->readers || !is_gate(mapping, number))
        return;
    const mapped_node *a = &mapping->nodes[mapping->netlist->nodes[number].a];
    const mapped_node *b = &mapping->nodes[mapping->netlist->nodes[number].b];
    for (int i = 0; i < (merges ? a->cut_count : 1); i++)
        for (int k = 0; k < (merges ? b->cut_count : 1); k++)
            offer_cut(mapping, node, a->cuts[i], &b->cuts[k]);
    node->cuts[0].flow = node->cuts[1].flow / (float)node->readers;
}

static unsigned truth_table(const netlist *netlist, int number, const uint16_t inputs[3]) {
    static const unsigned of_input[] = {0xf0, 0xcc, 0xaa};
    for (int i = 2; i >= 0; i--)
        if (inputs[i] == number)
            return of_input[i];
    const netlist_node node = netlist->nodes[number];
    const unsigned a = truth_table(netlist, node.a, inputs),
                   b = truth_table(netlist, node.b, inputs);
    return node.kind == NODE_AND   ? a & b
           : node.kind == NODE_OR  ? a | b
           : node.kind == NODE_XOR ? a ^ b
                                   : a & ~b;
}

static void add_step(gate_code *code, unsigned table, int x, int y, int z, int output) {
    code->steps[code->length++] =
        (gate_step){(uint8_t)table, {(uint16_t)x, (uint16_t)y, (uint16_t)z}, (uint16_t)output};
}

/* Depth first, so that few values are alive at once. */
static void make_node(mapping *mapping, int number) {
    mapped_node *node = &mapping->nodes[number];
    if (node->is_made || !is_gate(mapping, number))
        return;
    node->is_made = true;
    const cut *best = &node->cuts[1];
    const uint16_t inputs[] = {best->leaves[0], best->leaves[best->size == 3],
                               best->leaves[best->size - 1]};
    for (int i = 0; i < 3; i++)
        make_node(mapping, inputs[i]);
    add_step(mapping->code, truth_table(mapping->netlist, number, inputs), inputs[0], inputs[1],
             inputs[2], number);
}

/* For a target that is no gate's own output. Plane 0 serves to make the constants. */
static void copy_wire(gate_code *code, wire from, int to, int all_ones) {
    const int node = MAX(from / 2, 1);
    if (from == WIRE_TRUE || from == WIRE_FALSE) {
        add_step(code, from == WIRE_TRUE ? 0x99 : 0x66, node, node, node, to);
    } else if (from % 2) {
        add_step(code, 0x99, node, node, node, all_ones);
        add_step(code, 0x66, node, node, all_ones, to);
    } else {
        add_step(code, 0xee, node, node, node, to);
    }
}

static void share_out_scratch(gate_code *code) {
    uint16_t busy_until[code->value_count], last_read[code->value_count];
    memset(busy_until, 0, sizeof busy_until);
    memset(last_read, 0, sizeof last_read);
    for (int i = 0; i < code->length; i++)
        for (int k = 0; k < 3; k++)
            last_read[code->steps[i].input[k]] = (uint16_t)i;
    for (int i = 0; i < code->length; i++) {
        const int value = code->steps[i].output;
        if (code->places[value].base != GATE_NOWHERE)
            continue;
        int slot = 0;
        while (busy_until[slot] > i)
            slot++;
        busy_until[slot] = last_read[value];
        code->places[value] = (gate_place){GATE_SCRATCH, slot};
        code->scratch_count = MAX(code->scratch_count, slot + 1);
    }
}

static void map(mapping *mapping, const gate_target *targets, int target_count, bool merges) {
    const netlist *netlist = mapping->netlist;
    gate_code *code = mapping->code;
    const int all_ones = netlist->count + target_count; /* the last value */
    memset(mapping->nodes, 0, (size_t)(all_ones + 1) * sizeof *mapping->nodes);
    memcpy(code->places, mapping->given, (size_t)netlist->count * sizeof *code->places);
    code->places[all_ones].base = GATE_NOWHERE;
    code->length = code->scratch_count = 0;
    for (int i = 0; i < target_count; i++)
        mapping->nodes[targets[i].wire / 2].readers += NETLIST_MAX_NODES; /* it is made anyway */
    for (int i = netlist->count - 1; i > 0; i--)
        if (mapping->nodes[i].readers && is_gate(mapping, i)) {
            mapping->nodes[netlist->nodes[i].a].readers++;
            mapping->nodes[netlist->nodes[i].b].readers++;
        }
    for (int i = 0; i < netlist->count; i++)
        find_cuts(mapping, i, merges);
    for (int i = 0; i < target_count; i++) {
        int value = targets[i].wire / 2;
        make_node(mapping, value);
        if (!value || targets[i].wire % 2 || code->places[value].base != GATE_NOWHERE)
            copy_wire(code, targets[i].wire, value = netlist->count + i, all_ones);
        code->places[value] = targets[i].place;
    }
    share_out_scratch(code);
}

static bool may_compile(void) {
    return HAS_MACHINE_CODE && !getenv("CELLWARP_INTERPRET");
}

/* No code has more steps than values. */
static cw_status allocate(int values, cpu_isa isa, gate_code *code, cw_error *error) {
    *code = (gate_code){
        .run = FOR_ISA(gate_interpreter, isa)->run,
        .value_count = values,
        .steps = calloc((size_t)values, sizeof *code->steps),
        .places = calloc((size_t)values, sizeof *code->places),
        .bytes = (size_t)values * (sizeof *code->steps + sizeof *code->places),
    };
    return code->steps && code->places ? CW_OK : FAIL_MEMORY(error);
}

cw_status gate_code_make(const netlist *netlist, const gate_place *given,
                         const gate_target *targets, int target_count, cpu_isa isa, gate_code *code,
                         cw_error *error) {
    TRY(allocate(netlist->count + 2 * target_count + 1, isa, code, error));
    mapping *work = malloc(sizeof *work + (size_t)code->value_count * sizeof *work->nodes);
    if (!work)
        return FAIL_MEMORY(error);
    *work = (mapping){netlist, given, code};
    map(work, targets, target_count, isa == CPU_AVX512);
    if (!may_compile() || !machine_code_make(code, isa))
        map(work, targets, target_count, true);
    free(work);
    return CW_OK;
}

static const gate_place RESULT = {3, 0};

static void place_inputs(const gate_place *inputs, int input_count, gate_place *places, int count) {
    for (int i = 0; i < count; i++)
        places[i] = i && i <= input_count ? inputs[i - 1] : (gate_place){GATE_NOWHERE, 0};
}

/* A step for each gate. Values are numbered as a netlist's nodes, from 1. */
static cw_status code_of_three_inputs(const life_rule *rule, circuit_form form,
                                      const gate_place *inputs, cpu_isa isa, gate_code *code,
                                      cw_error *error) {
    circuit circuit;
    circuit_compile(rule, form, &circuit);
    const int first = 1 + circuit.input_count, values = first + circuit.gate_count;
    TRY(allocate(values, isa, code, error));
    place_inputs(inputs, circuit.input_count, code->places, values);
    code->places[values - 1] = RESULT;
    for (int i = 0; i < circuit.gate_count; i++) {
        const uint16_t *in = circuit.gates[i].input;
        add_step(code, circuit.gates[i].table, 1 + in[0], 1 + in[1], 1 + in[2], first + i);
    }
    share_out_scratch(code);
    if (may_compile())
        machine_code_make(code, isa);
    return CW_OK;
}

static cw_status code_of_two_inputs(const life_rule *rule, circuit_form form,
                                    const gate_place *inputs, cpu_isa isa, gate_code *code,
                                    cw_error *error) {
    netlist netlist;
    netlist_of_circuit(rule, form, &netlist);
    if (netlist.lacks_memory)
        return FAIL_MEMORY(error);
    gate_place given[netlist.count];
    place_inputs(inputs, netlist.planes, given, netlist.count);
    return gate_code_make(&netlist, given, &(gate_target){netlist.outputs[0], RESULT}, 1, isa, code,
                          error);
}

cw_status gate_code_of_rule(const life_rule *rule, circuit_form form,
                            const gate_place inputs[CIRCUIT_MAX_INPUTS], cpu_isa isa,
                            gate_code *code, cw_error *error) {
    *code = (gate_code){0};
    /* The interpreter pays for each gate, whatever its inputs. */
    return isa == CPU_AVX512 || !may_compile()
               ? code_of_three_inputs(rule, form, inputs, isa, code, error)
               : code_of_two_inputs(rule, form, inputs, isa, code, error);
}

void gate_code_free(gate_code *code) {
    machine_code_free(code);
    free(code->steps);
    free(code->places);
}
