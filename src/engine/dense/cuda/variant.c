#include "engine/dense/cuda/variant.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "engine/dense/cuda/forms.h"
#include "rule/circuit/cuda.h"

extern const char base_philox_cuh[], generate_noise_cuh[], rule_seams_cuh[],
    engine_dense_zones_cuh[], engine_dense_cuda_launch_cuh[], engine_dense_cuda_tile_launch_cuh[],
    engine_dense_cuda_gates_cuh[], engine_dense_cuda_states_cuh[], engine_dense_cuda_tile_io_cuh[],
    engine_dense_cuda_tile_summary_cuh[], engine_dense_cuda_tile_life_cuh[],
    engine_dense_cuda_tile_netlist_cuh[], engine_dense_cuda_tile_zones_cuh[],
    engine_dense_cuda_tile_noise_cuh[], engine_dense_cuda_tile_step_cuh[],
    engine_dense_cuda_tile_edges_cuh[], engine_dense_cuda_tile_skewed_cuh[],
    engine_dense_cuda_tile_tally_cuh[], engine_dense_cuda_tiles_cu[], engine_dense_cuda_warp_cu[];

static cw_status compile_circuits(kernel_variant *variant, cw_error *error) {
    const zones *zones = &variant->zones;
    variant->circuits = calloc((size_t)zones->rule_count, sizeof(circuit));
    if (!variant->circuits)
        return FAIL_MEMORY(error);
    variant->form = CIRCUIT_OF_ROW_SUMS;
    for (int i = 0; i < zones->rule_count; i++)
        if (circuit_best_form(&zones->rules[i]) != CIRCUIT_OF_ROW_SUMS)
            variant->form = CIRCUIT_OF_CELLS;
    variant->gates = 0;
    for (int i = 0; i < zones->rule_count; i++) {
        circuit_compile(&zones->rules[i], variant->form, &variant->circuits[i]);
        double outside = variant->form == CIRCUIT_OF_ROW_SUMS ? 1 : 0.5;
        variant->gates = MAX(variant->gates, variant->circuits[i].gate_count + outside);
    }
    variant->signals = 2;
    return CW_OK;
}

static cw_status find_netlist(kernel_variant *variant, cw_error *error) {
    const rule *rule = variant->zones.other_rules[0];
    if (variant->zones.rule_count == 1)
        TRY(rule_get_netlist(rule, &variant->netlist, error));
    if (!variant->netlist)
        return CW_OK;
    const netlist_size size = netlist_measure_cuda(variant->netlist);
    variant->gates = size.gates + 0.5 * size.sideways;
    variant->signals = size.signals;
    variant->fills_space = rule->fills_space;
    return CW_OK;
}

cw_status variant_make(const engine_setup *setup, kernel_variant *variant, cw_error *error) {
    *variant = (kernel_variant){0};
    const zones *zones = &variant->zones;
    TRY(zones_make(setup, &variant->zones, error));
    TRY(zones->has_other_rules ? find_netlist(variant, error) : compile_circuits(variant, error));
    variant->states = setup->rule->states;
    variant->planes = rule_planes(setup->rule);
    variant->zoned = !zones_share_their_rules(zones);
    variant->zones_across = 1;
    for (int i = 1, across = 1; i < zones->zone_count; i++) {
        across = zones->zones[i].left ? across + 1 : 1;
        variant->zones_across = MAX(variant->zones_across, across);
    }
    variant->zone_width = (double)setup->topology.width / variant->zones_across;
    variant->twisted = topology_is_twisted(&setup->topology);
    return CW_OK;
}

void variant_free(kernel_variant *variant) {
    zones_free(&variant->zones);
    free(variant->circuits);
}

bool variant_suits_a_warp(const kernel_variant *variant) {
    return variant->circuits && variant->form == CIRCUIT_OF_ROW_SUMS && variant->states == 2 &&
           !variant->twisted && variant->zones.rule_count == 1 && !variant->zones.noise_count;
}

bool variant_can_skew(const kernel_variant *variant) {
    return !variant->zoned && !variant->zones.noise_count && !variant->twisted &&
           !variant->fills_space;
}

static text begin(const kernel_variant *variant) {
    text source = {0};
    text_append(&source, "%s%s%s%s", rule_seams_cuh, engine_dense_cuda_launch_cuh,
                engine_dense_cuda_tile_launch_cuh, engine_dense_cuda_gates_cuh);
    for (int i = 0; variant->circuits && i < variant->zones.rule_count; i++) {
        char name[24];
        snprintf(name, sizeof name, "rule_%d", i);
        circuit_write_cuda(&variant->circuits[i], name, &source);
    }
    return source;
}

cw_status variant_warp_source(const kernel_variant *variant, char **finished, cw_error *error) {
    text source = begin(variant);
    text_append(&source, "%s", engine_dense_cuda_warp_cu);
    return text_finish(&source, finished, error);
}

cw_status variant_tiles_source(const kernel_variant *variant, const tile_shape *shape,
                               char **finished, cw_error *error) {
    text source = begin(variant);
    const zones *zones = &variant->zones;
    text_append(&source, "#define FOR_EACH_RULE(X)");
    for (int i = 0; variant->circuits && i < zones->rule_count; i++)
        text_append(&source, " X(%d)", i);
    text_append(&source, "\nconstexpr int ROWS = %d, THREADS = %d, STATES = %d, PLANES = %d;\n",
                shape->rows_per_thread, shape->threads, variant->states, variant->planes);
    text_append(&source, "constexpr int EVEN_RULE = %d, ODD_RULE = %d, SIGNALS = %d;\n",
                zones->zones->rule[0], zones->zones->rule[1], variant->signals);
    text_append(&source, "constexpr bool OF_ROW_SUMS = %d, ZONED = %d, NOISY = %d, TWISTED = %d;\n",
                variant->form == CIRCUIT_OF_ROW_SUMS, variant->zoned, zones->noise_count > 0,
                variant->twisted);
    text_append(&source, "constexpr bool SKEWED = %d, SKIPS_MASKS = %d, COUNTS = %d;\n",
                shape->skewed, variant->zoned && shape->skips_masks, variant->counts);
    text_append(&source, "%s", engine_dense_cuda_states_cuh);
    if (variant->netlist)
        forms_write_cuda(&(rule_forms){.each = {{variant->netlist}}, .count = 1}, &source);
    const char *const parts[] = {base_philox_cuh,
                                 generate_noise_cuh,
                                 engine_dense_zones_cuh,
                                 engine_dense_cuda_tile_io_cuh,
                                 engine_dense_cuda_tile_zones_cuh,
                                 engine_dense_cuda_tile_summary_cuh,
                                 variant->netlist ? engine_dense_cuda_tile_netlist_cuh
                                                  : engine_dense_cuda_tile_life_cuh,
                                 engine_dense_cuda_tile_step_cuh,
                                 engine_dense_cuda_tile_noise_cuh,
                                 engine_dense_cuda_tile_edges_cuh,
                                 engine_dense_cuda_tile_tally_cuh,
                                 engine_dense_cuda_tile_skewed_cuh,
                                 engine_dense_cuda_tiles_cu};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        text_append(&source, "%s", parts[i]);
    return text_finish(&source, finished, error);
}
