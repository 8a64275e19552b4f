#include "engine/tile_stepper.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"

enum {
    COST_OF_ASKING_THE_RULE = 1000,
    GATES_PER_COST = 12,
    CACHED_PLANES = 256, /* of tiles, in a first-level cache */
    MOST_STAGE_TILES = 8,
};

bool tile_stepper_supports(const rule *rule) {
    return rule->dimensions == 2 && rule->range == 1 && !rule->fills_space;
}

bool tile_stepper_is_slow_to_make(const rule *rule) {
    const rule_tree *tree = NULL;
    return !life_of(rule) && !rule->background[0] && !rule->background[1] &&
           rule_get_tree(rule, &tree, NULL) == CW_OK && tree &&
           tree->entry_count > STEPPER_SMALL_TREE;
}

/* The rule keeps this, so that a new world need not compile anything. */
typedef struct kept_stepper {
    tile_stepper stepper;
    gate_code circuits[2];
} kept_stepper;

static void free_kept(void *form) {
    kept_stepper *kept = form;
    for (int odd = 0; odd < 2; odd++)
        gate_code_free(&kept->circuits[odd]);
    free(kept);
}

static int cost_of_gates(const gate_code *code) {
    return code->length * (code->machine_code ? 1 : 3);
}

static kept_stepper *compile_circuits(const rule *rule, cpu_isa isa) {
    kept_stepper *kept = calloc(1, sizeof *kept);
    if (!kept)
        return NULL;
    tile_stepper *stepper = &kept->stepper;
    *stepper = (tile_stepper){rule, rule_planes(rule), .form = STEPPER_CIRCUITS,
                              .circuits = kept->circuits};
    const life_rule stored[] = {life_against_background(life_of(rule), rule, 0),
                                life_against_background(life_of(rule), rule, 1)};
    stepper->alternates = memcmp(&stored[0], &stored[1], sizeof *stored) != 0;
    stepper->is_conway = !stepper->alternates && rule->states == 2 && is_conway(stored);
    gate_place inputs[CIRCUIT_MAX_INPUTS];
    for (int64_t i = 0; i < CIRCUIT_MAX_INPUTS; i++)
        inputs[i] = (gate_place){0, i * STEPPER_STRETCH};
    for (int odd = 0; !stepper->is_conway && odd <= stepper->alternates; odd++) {
        stepper->forms[odd] = circuit_best_form(&stored[odd]);
        if (gate_code_of_rule(&stored[odd], stepper->forms[odd], inputs, isa, &kept->circuits[odd],
                              NULL) != CW_OK) {
            free_kept(kept);
            return NULL;
        }
    }
    stepper->cost = stepper->is_conway
                        ? 1
                        : 1 + stepper->planes + cost_of_gates(kept->circuits) / GATES_PER_COST;
    return kept;
}

/* A rule tells its compiled forms apart by the functions that make them. */
static void *compile_for_baseline(const rule *rule) {
    return compile_circuits(rule, CPU_BASELINE);
}

static void *compile_for_avx2(const rule *rule) {
    return compile_circuits(rule, CPU_AVX2);
}

static void *compile_for_avx512(const rule *rule) {
    return compile_circuits(rule, CPU_AVX512);
}

/* Wider vectors make Life faster, and a tree's look-ups no faster. */
static int cost_of_cells(const rule_tree *tree, cpu_isa isa) {
    return tree ? (8 + 2 * tree->depth) * gate_lanes(isa) : COST_OF_ASKING_THE_RULE;
}

static cw_status try_netlist(tile_stepper *stepper, const netlist *netlist, cpu_isa isa,
                             cw_error *error) {
    int shifts = 0;
    for (int i = 0; i < netlist->count; i++)
        shifts += netlist->nodes[i].kind >= NODE_WEST;
    const int signals = 2 * stepper->planes + shifts * 3 / 2; /* roughly */
    stepper->stage_tiles = MIN(MAX(CACHED_PLANES / signals, 1), MOST_STAGE_TILES);
    const int stride = stepper->stage_tiles * STEPPER_SIDE / (2 * gate_lanes(isa));
    TRY(stages_make(netlist, isa, SHIFTS_COPIED, stride, &stepper->stages, error));
    int gates = 2 * shifts;
    for (const gate_code *code = stepper->stages.code; code < stepper->stages.code + 3; code++)
        gates += cost_of_gates(code);
    const int cost = stepper->planes + gates / GATES_PER_COST;
    if (cost < stepper->cost) {
        stepper->form = STEPPER_NETLIST;
        stepper->cost = cost;
    }
    return CW_OK;
}

cw_status tile_stepper_make(const rule *rule, cpu_isa isa, uint32_t largest_tree_to_factor,
                            tile_stepper *stepper, cw_error *error) {
    *stepper = (tile_stepper){rule, rule_planes(rule), .form = STEPPER_CELLS,
                              .alternates = background_alternates(rule)};
    if (life_of(rule)) {
        const kept_stepper *compiled = rule_compiled(rule,
                                                     isa == CPU_AVX512 ? compile_for_avx512
                                                     : isa == CPU_AVX2 ? compile_for_avx2
                                                                       : compile_for_baseline,
                                                     free_kept);
        if (!compiled)
            return FAIL_MEMORY(error);
        *stepper = compiled->stepper;
        return CW_OK;
    }
    /* The compiled forms know only true states. */
    const netlist *netlist = NULL;
    if (!rule->background[0] && !rule->background[1]) {
        TRY(rule_get_tree(rule, &stepper->tree, error));
        if (!stepper->tree || stepper->tree->entry_count <= largest_tree_to_factor)
            TRY(rule_get_netlist(rule, &netlist, error));
    }
    stepper->cost = cost_of_cells(stepper->tree, isa);
    return netlist ? try_netlist(stepper, netlist, isa, error) : CW_OK;
}

void tile_stepper_free(tile_stepper *stepper) {
    stages_free(&stepper->stages);
}
