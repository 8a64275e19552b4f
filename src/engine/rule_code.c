#include "engine/rule_code.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "engine/gates/machine_code.h"

#if HAS_MACHINE_CODE
static const double NODES_PER_UPDATE = 20;
#else
static const double NODES_PER_UPDATE = 6; /* interpreted */
#endif
static const double UPDATES_PER_LOOKUP_AND_LANE = 6, BITS_PER_LOOKUP = 9;
static const int NODES_OF_LIFE = 100;

static double cost_of_nodes(int count) {
    return 2 + count / NODES_PER_UPDATE;
}

static double cost_of_netlist(const netlist *netlist) {
    return netlist ? cost_of_nodes(netlist->count) : INFINITY;
}

/* Look-ups gain nothing from wider vectors, as Life does. */
static double cost_of_tree(const rule_tree *tree, cpu_isa isa) {
    if (!tree)
        return INFINITY;
    const double lookups = ceil(tree->depth * log2(tree->states) / BITS_PER_LOOKUP);
    return (1 + lookups) * UPDATES_PER_LOOKUP_AND_LANE * gate_lanes(isa);
}

bool rule_code_runs(const rule *rule) {
    return life_of(rule) ? rule->dimensions == 2 : rule_has_compiled_form(rule);
}

double rule_code_cost(const rule *rule, cpu_isa isa) {
    if (life_of(rule))
        return cost_of_nodes(NODES_OF_LIFE);
    const netlist *netlist;
    const rule_tree *tree;
    /* Making the code reports a failure. */
    rule_get_netlist(rule, &netlist, NULL);
    rule_get_tree(rule, &tree, NULL);
    return netlist || tree ? MIN(cost_of_netlist(netlist), cost_of_tree(tree, isa)) : 1;
}

static cw_status make_stages(const netlist *netlist, cpu_isa isa, shift_style style, int64_t stride,
                             rule_code *code, cw_error *error) {
    code->cost = cost_of_netlist(netlist);
    TRY(stages_make(netlist, isa, style, stride, &code->stages, error));
    for (int stage = 0; stage < 3; stage++)
        code->bytes += code->stages.code[stage].bytes;
    return CW_OK;
}

cw_status rule_code_make(const rule *rule, cpu_isa isa, shift_style style, int64_t stride,
                         rule_code *code, cw_error *error) {
    if (life_of(rule))
        return rule_code_of_life(life_of(rule), isa, style, stride, code, error);
    *code = (rule_code){0};
    const netlist *netlist;
    const rule_tree *tree;
    TRY(rule_get_netlist(rule, &netlist, error) ?: rule_get_tree(rule, &tree, error));
    if (!netlist && !tree)
        return FAIL(error, CW_ERROR_UNSUPPORTED, "rule %s is too large to compile",
                    BRIEF(rule->name));
    code->cost = cost_of_tree(tree, isa);
    code->is_lookup = code->cost < cost_of_netlist(netlist);
    if (!code->is_lookup)
        return make_stages(netlist, isa, style, stride, code, error);
    TRY(lookup_make(tree, &code->lookup, error));
    code->bytes = code->lookup.bytes;
    return CW_OK;
}

cw_status rule_code_of_life(const life_rule *life, cpu_isa isa, shift_style style, int64_t stride,
                            rule_code *code, cw_error *error) {
    *code = (rule_code){0};
    netlist *made = malloc(sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    netlist_of_life(life, made);
    const cw_status status = make_stages(made, isa, style, stride, code, error);
    free(made);
    return status;
}

void rule_code_free(rule_code *code) {
    stages_free(&code->stages);
    lookup_free(&code->lookup);
}
