/* What a stepper works out beforehand: its strips, and the masks and tables of its regions. */
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "engine/dense/cpu/stepper.h"

/* A draw and a flip, in cell updates of Life. */
static const double UPDATES_PER_FLIP = 5000;

/* Life has a circuit of its own, other Life-like rules an adder and two table gates, and the rest
 * are compiled. */
static cw_status choose_kernel(const cpu_store *store, const life_rule *rule, row_rule *made,
                               cw_error *error) {
    const kernels *kernels = store->kernels;
    if (is_conway(rule)) {
        *made = (row_rule){kernels->step_life, .cost = 1};
    } else if (is_life_like(rule)) {
        *made = (row_rule){kernels->step_totalistic, rule->birth, rule->survival, .cost = 2};
    } else {
        gate_place inputs[CIRCUIT_MAX_INPUTS];
        for (int i = 0; i < CIRCUIT_MAX_INPUTS; i++)
            inputs[i] = (gate_place){i / 3, 1 - i % 3};
        TRY(gate_code_of_rule(rule, CIRCUIT_OF_CELLS, inputs, store->base.setup.isa, &made->code,
                              error));
        made->step = kernels->step_any_rule;
        made->cost = 1 + made->code.length / (made->code.machine_code ? 12 : 2);
    }
    return CW_OK;
}

static void note_cut(stepper *stepper, int x) {
    for (int i = 0; i < stepper->cut_count; i++)
        if (stepper->cuts[i] == x)
            return;
    stepper->cuts[stepper->cut_count++] = x;
}

static bool all_life_like(const stepper *stepper, const strip *strip, int parity) {
    for (const zone *zone = strip->zones; zone < strip->end; zone++)
        if (!is_life_like(&stepper->zones.rules[zone->rule[parity]]))
            return false;
    return true;
}

static void plan_strip(stepper *stepper, strip *strip) {
    for (int parity = 0; parity < 2; parity++) {
        int cost = 0;
        strip->has_one_rule[parity] = true;
        for (const zone *zone = strip->zones; zone < strip->end; zone++) {
            strip->has_one_rule[parity] &= zone->rule[parity] == strip->zones->rule[parity];
            cost += stepper->rules[zone->rule[parity]].cost;
        }
        stepper->cost = MAX(stepper->cost, cost);
        for (const zone *zone = strip->zones;
             zone < strip->end && (stepper->parts || !strip->has_one_rule[parity]); zone++) {
            note_cut(stepper, zone->left);
            note_cut(stepper, zone->right);
        }
    }
}

/* A column's masks differ from the column before only where a cut falls. */
static size_t table_words(const stepper *stepper) {
    return (size_t)stepper->cut_count * MIXED_TABLE_VECTORS * (size_t)stepper->store->layout.lanes;
}

static cw_status plan_parts(stepper *stepper, cw_error *error) {
    const cpu_store *store = stepper->store;
    const zones *zones = &stepper->zones;
    const cpu_isa isa = store->base.setup.isa;
    const int64_t stride = signal_stride(&store->layout);
    stepper->parts = calloc((size_t)zones->rule_count, sizeof *stepper->parts);
    if (!stepper->parts)
        return FAIL_MEMORY(error);
    stepper->plane_stride = stride * store->layout.lanes;
    stepper->row_words = 0;
    for (int i = 0; i < zones->rule_count; i++) {
        coded_part *part = &stepper->parts[i];
        rule_code *code = &part->code;
        TRY(zones->other_rules[i]
                ? rule_code_make(zones->other_rules[i], isa, SHIFTS_BY_ADDRESS, stride, code, error)
                : rule_code_of_life(&zones->rules[i], isa, SHIFTS_BY_ADDRESS, stride, code, error));
        part->planes = store->base.planes;
        part->offset = stepper->row_words;
        stepper->row_words +=
            stepper->plane_stride *
            (code->is_lookup ? part->planes + LOOKUP_SIGNALS : code->stages.signal_count);
        stepper->rules[i].cost = (int)code->cost;
        stepper->code_bytes += code->bytes;
    }
    note_cut(stepper, 0);
    note_cut(stepper, (int)store->layout.width);
    return CW_OK;
}

cw_status stepper_plan(stepper *stepper, const cpu_store *store, cw_error *error) {
    const engine_setup *setup = &store->base.setup;
    stepper->store = store;
    zones *zones = &stepper->zones;
    TRY(zones_make(setup, zones, error));
    stepper->rules = calloc((size_t)zones->rule_count, sizeof *stepper->rules);
    stepper->strips = calloc((size_t)zones->zone_count, sizeof *stepper->strips);
    if (!stepper->rules || !stepper->strips)
        return FAIL_MEMORY(error);
    stepper->plane_stride = store->plane_words;
    stepper->row_words =
        ghosted_words(&store->layout) + (store->base.planes > 1 ? store->row_words : 0);
    if (zones->has_other_rules)
        TRY(plan_parts(stepper, error));
    for (int i = 0; !stepper->parts && i < zones->rule_count; i++)
        TRY(choose_kernel(store, &zones->rules[i], &stepper->rules[i], error));

    for (const zone *zone = zones->zones, *end = zone + zones->zone_count; zone < end;) {
        strip *strip = &stepper->strips[stepper->strip_count++];
        for (strip->zones = zone; zone < end && zone->top == strip->zones->top;)
            strip->end = ++zone;
        plan_strip(stepper, strip);
    }
    stepper->cost += store->base.planes - 1 + (int)(zones->most_noise * UPDATES_PER_FLIP);
    stepper->mask_bytes = (size_t)(stepper->cut_count * store->plane_words) * sizeof(uint64_t);
    stepper->table_bytes =
        2 * (size_t)stepper->strip_count * table_words(stepper) * sizeof(uint64_t);
    return CW_OK;
}

static void fill_mask(const row_layout *layout, int64_t cut, uint64_t *mask) {
    const int64_t places = layout->vectors * layout->lanes;
    for (int64_t column = 0; column < layout->vectors; column++)
        for (int64_t lane = 0; lane < layout->lanes; lane++)
            *mask++ = bits_low(ceil_div(MAX(0, cut - lane * layout->vectors - column), places));
}

static void fill_table(const stepper *stepper, const strip *strip, int parity, int64_t column,
                       uint64_t *table) {
    const int64_t lanes = stepper->store->layout.lanes;
    for (const zone *zone = strip->zones; zone < strip->end; zone++) {
        const life_rule *rule = &stepper->zones.rules[zone->rule[parity]];
        const uint32_t bits = mixed_table_bits(rule);
        const uint64_t *before = stepper_left_of(stepper, zone->left) + column * lanes;
        const uint64_t *through = stepper_left_of(stepper, zone->right) + column * lanes;
        for (int entry = 0; entry < MIXED_TABLE_VECTORS; entry++)
            for (int64_t lane = 0; lane < lanes && bits >> entry & 1; lane++)
                table[entry * lanes + lane] |= through[lane] & ~before[lane];
    }
}

static void fill_tables(stepper *stepper, int64_t column, size_t table) {
    size_t offset = table * MIXED_TABLE_VECTORS * (size_t)stepper->store->layout.lanes;
    for (int i = 0; i < 2 * stepper->strip_count; i++) {
        strip *strip = &stepper->strips[i / 2];
        int parity = i % 2;
        if (strip->has_one_rule[parity] || !all_life_like(stepper, strip, parity))
            continue;
        strip->tables[parity] = stepper->tables + (size_t)i * table_words(stepper);
        fill_table(stepper, strip, parity, column, strip->tables[parity] + offset);
    }
}

cw_status stepper_prepare(stepper *stepper, cw_error *error) {
    if (!stepper->cut_count)
        return CW_OK;
    const row_layout *layout = &stepper->store->layout;
    stepper->left_of_cut = memory_map(stepper->mask_bytes);
    stepper->tables = memory_map(stepper->table_bytes);
    stepper->table_of_column = calloc((size_t)layout->vectors + 1, sizeof(uint16_t));
    if (!stepper->left_of_cut || !stepper->tables || !stepper->table_of_column)
        return FAIL_MEMORY(error);
    for (int cut = 0; cut < stepper->cut_count; cut++) {
        fill_mask(layout, stepper->cuts[cut],
                  stepper->left_of_cut + cut * stepper->store->plane_words);
        stepper->table_of_column[stepper->cuts[cut] % layout->vectors] = true;
    }
    uint16_t tables = 0;
    for (int64_t column = 0; column < layout->vectors; column++) {
        if (stepper->table_of_column[column]) /* one cut is at 0 */
            fill_tables(stepper, column, tables++);
        stepper->table_of_column[column] = tables - 1;
    }
    return CW_OK;
}

void stepper_free(stepper *stepper) {
    for (int i = 0; stepper->parts && i < stepper->zones.rule_count; i++)
        rule_code_free(&stepper->parts[i].code);
    for (int i = 0; stepper->rules && i < stepper->zones.rule_count; i++)
        gate_code_free(&stepper->rules[i].code);
    free(stepper->parts);
    zones_free(&stepper->zones);
    free(stepper->rules);
    free(stepper->strips);
    free(stepper->table_of_column);
    memory_unmap(stepper->left_of_cut, stepper->mask_bytes);
    memory_unmap(stepper->tables, stepper->table_bytes);
}
