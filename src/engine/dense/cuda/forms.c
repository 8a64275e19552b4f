#include "engine/dense/cuda/forms.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "engine/dense/cuda/launch.cuh"

extern const char engine_dense_cuda_bytes_cuh[], engine_dense_cuda_forms_cuh[];

static const double CYCLES_PER_GATE = 0.5, LIFE_CYCLES = 20;
/* No tree is quicker, as its cells must be turned into bytes and back. */
static const double LEAST_TREE_CYCLES = 5 * WARP;

/* A thread works out a cell's logic for the words beside its own too. */
static double netlist_cycles(const netlist *netlist) {
    if (!netlist)
        return INFINITY;
    const netlist_size size = netlist_measure_cuda(netlist);
    return CYCLES_PER_GATE * (size.gates + 2 * size.cell_gates);
}

/* A tree is not asked for where it cannot win, since it may take long to build. */
static cw_status get_forms(const rule *rule, const netlist **netlist, const rule_tree **tree,
                           cw_error *error) {
    *tree = NULL;
    TRY(rule_get_netlist(rule, netlist, error));
    return netlist_cycles(*netlist) > LEAST_TREE_CYCLES ? rule_get_tree(rule, tree, error) : CW_OK;
}

double forms_guess_cycles(const rule *rule) {
    const netlist *netlist;
    const rule_tree *tree;
    if (life_of(rule))
        return LIFE_CYCLES;
    if (get_forms(rule, &netlist, &tree, NULL) != CW_OK)
        return INFINITY;
    return fmin(netlist_cycles(netlist), tree ? WARP * lookups_guess_cycles(tree) : INFINITY);
}

static cw_status add_form(rule_forms *forms, const rule *rule, size_t room, cw_error *error) {
    rule_form *form = &forms->each[forms->count++];
    const rule_tree *tree;
    TRY(get_forms(rule, &form->netlist, &tree, error));
    if (!form->netlist && !tree)
        return FAIL(error, CW_ERROR_UNSUPPORTED, "no GPU kernel runs rule %s", rule->name);
    double cycles = netlist_cycles(form->netlist);
    if (tree)
        TRY(lookups_plan(tree, room, &form->lookups, error));
    if (tree && WARP * form->lookups.cycles < cycles) {
        cycles = WARP * form->lookups.cycles;
        form->netlist = NULL;
        form->offsets[NEAR] = forms->near_bytes;
        forms->near_bytes += form->lookups.bytes[NEAR];
        forms->has_tree = true;
    }
    forms->cycles = MAX(forms->cycles, cycles);
    return CW_OK;
}

static cw_status add_life(rule_forms *forms, const life_rule *life, cw_error *error) {
    rule_form *form = &forms->each[forms->count++];
    form->netlist = form->made = malloc(sizeof(netlist));
    if (!form->made)
        return FAIL_MEMORY(error);
    netlist_of_life(life, form->made);
    forms->cycles = MAX(forms->cycles, netlist_cycles(form->netlist));
    return CW_OK;
}

cw_status forms_choose(const rule *const *rules, const life_rule *lives, int count, size_t room,
                       rule_forms *forms, cw_error *error) {
    for (int i = 0; i < count; i++) {
        const size_t share = (room - forms->near_bytes) / (size_t)(count - i);
        if (rules[i] && !life_of(rules[i]))
            TRY(add_form(forms, rules[i], share, error));
        else
            TRY(add_life(forms, rules[i] ? life_of(rules[i]) : &lives[i], error));
    }
    forms->table_bytes = forms->near_bytes;
    for (rule_form *form = forms->each; form < forms->each + count; form++) {
        form->offsets[FAR] = forms->table_bytes;
        forms->table_bytes += form->netlist ? 0 : form->lookups.bytes[FAR];
    }
    return CW_OK;
}

void forms_free(rule_forms *forms) {
    for (int i = 0; i < forms->count; i++) {
        free(forms->each[i].made);
        lookups_free(&forms->each[i].lookups);
    }
}

void forms_pack(const rule_forms *forms, uint8_t *tables) {
    for (const rule_form *form = forms->each; form < forms->each + forms->count; form++)
        if (!form->netlist)
            lookups_pack(&form->lookups, form->offsets, tables);
}

void forms_write_cuda(const rule_forms *forms, text *source) {
    text_append(source, "%s", engine_dense_cuda_bytes_cuh);
    text_append(source, "constexpr size_t NEAR_BYTES = %zu, TABLE_BYTES = %zu;\n%s",
                forms->near_bytes, forms->table_bytes, engine_dense_cuda_forms_cuh);
    for (int i = 0; i < forms->count; i++) {
        const rule_form *form = &forms->each[i];
        if (form->netlist)
            netlist_write_cuda(form->netlist, i, source);
        else
            lookups_write_cuda(&form->lookups, form->offsets, i, source);
    }
    text_append(source, "#define FOR_EACH_FORM(X)");
    for (int i = 0; i < forms->count; i++)
        text_append(source, " X(%d)", i);
    text_append(source, "\n");
}
