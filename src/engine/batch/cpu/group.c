#include "engine/batch/cpu/group.h"

#include <string.h>

#include "base/bits.h"
#include "base/error.h"
#include "base/memory.h"

enum {
    MAX_LANES = 8
};

static void choose_kernel(group_plan *plan) {
    const batch_setup *setup = plan->setup;
    const batch_kernels *kernels = plan->kernels;
    plan->life_like = true;
    for (size_t i = 0; i < setup->rule_count; i++)
        plan->life_like &= is_life_like(life_of(setup->rules[i]));
    if (setup->rule_count == 1 && is_conway(life_of(setup->rules[0]))) {
        plan->step = kernels->step_life;
    } else if (plan->life_like) {
        plan->step = kernels->step_life_like;
        plan->table_size = MIXED_TABLE_VECTORS;
    } else if (setup->rules[0]->dimensions == 2) {
        plan->step = kernels->step_any_rule;
        plan->table_size = RULE_TABLE_BITS;
    } else {
        plan->step = kernels->step_3d;
        plan->table_size = setup->rules[0]->neighbourhood == NEIGHBOURS_CUBE ? 64 : 16;
    }
}

group_plan group_plan_make(const batch_setup *setup, const batch_codes *codes) {
    group_plan plan = {setup,
                       FOR_ISA(batch_kernels, setup->isa),
                       .codes = codes,
                       .states = setup->rules[0]->states,
                       .planes = rule_planes(setup->rules[0]),
                       .worlds = 1,
                       .pitch = 8,
                       .lines = setup->height * setup->depth};
    plan.has_states = plan.planes > 1 && !codes;
    if (!codes)
        choose_kernel(&plan);
    const int64_t lanes = plan.kernels->lanes, vector_bits = 64 * lanes;
    while (plan.pitch < MIN(setup->width, 64))
        plan.pitch *= 2;
    plan.pitch = round_up(setup->width, plan.pitch);
    while (plan.pitch < 2 * vector_bits && plan.worlds * plan.pitch % vector_bits)
        plan.worlds *= 2;
    plan.vectors = ceil_div(plan.worlds * plan.pitch, vector_bits);
    /* An odd stride spreads a column over the cache's sets. */
    plan.stride = lanes * (plan.vectors < 8 ? plan.vectors : plan.vectors | 1);
    plan.bands = ceil_div(plan.lines, BAND_LINES);
    plan.tables_differ = setup->rule_count > 1 && plan.worlds > 1;
    return plan;
}

static int64_t table_words(const group_plan *plan) {
    if (plan->codes)
        return MIN(plan->worlds, (int64_t)plan->codes->count) * plan->stride;
    return plan->table_size * (plan->tables_differ ? plan->stride : plan->kernels->lanes);
}

static int64_t alive_lines(const group_plan *plan) {
    return plan->lines * (plan->codes ? plan->planes : 1);
}

/* There are two lines of masks, a dead one, and a spare one at the end. */
double group_bytes(const group_plan *plan) {
    const double lines = 4 + 2 * (double)alive_lines(plan) +
                         (plan->has_states ? (double)plan->lines * plan->planes : 0);
    return 8 * (lines * (double)plan->stride + (double)table_words(plan));
}

/* The rule's table as the plan's kernel reads it, which is built in `word` if it is short. */
static const uint8_t *table_of_rule(const group_plan *plan, const life_rule *rule, uint64_t *word) {
    if (plan->table_size == RULE_TABLE_BITS)
        return (const uint8_t *)rule->table;
    *word = plan->life_like ? mixed_table_bits(rule) : 0;
    for (int count = 0; !plan->life_like && count < 31; count++)
        *word |= (uint64_t)(rule->birth >> count & 1) << 2 * count |
                 (uint64_t)(rule->survival >> count & 1) << (2 * count + 3);
    return (const uint8_t *)word;
}

/* Without a job, all worlds have the first rule. */
static void make_tables(const group *group, const cw_batch_job *job) {
    const group_plan *plan = group->plan;
    const int64_t lanes = plan->kernels->lanes, table_bytes = ceil_div(plan->table_size, 8);
    const int64_t world_bytes = plan->tables_differ ? plan->pitch / 8 : 8 * lanes;
    for (int64_t column = 0; column < (plan->tables_differ ? plan->vectors : 1); column++) {
        _Alignas(8 * MAX_LANES) uint64_t vectors[RULE_TABLE_BITS / 8 * MAX_LANES];
        for (int64_t at = 0; at < 8 * lanes; at += MIN(world_bytes, 8)) {
            const int64_t world = MIN((column * 8 * lanes + at) / world_bytes, group->worlds - 1);
            const life_rule *rule =
                life_of(job ? batch_rule_of(plan->setup, job, group->first_world + (uint64_t)world)
                            : plan->setup->rules[0]);
            uint64_t word;
            const uint8_t *table = table_of_rule(plan, rule, &word);
            /* A world fills the rest of its word, and the next one takes over its own part. */
            const uint64_t kept = bits_low(at % 8 * 8);
            for (int64_t i = 0; i < table_bytes; i++) {
                uint64_t *to = &vectors[i * lanes + at / 8];
                *to = (kept ? *to & kept : 0) | (table[i] * UINT64_C(0x0101010101010101) & ~kept);
            }
        }
        uint64_t *masks = group->tables + column * plan->table_size * lanes;
        plan->kernels->spread_table(vectors, plan->table_size, masks);
        if (!plan->life_like)
            plan->kernels->make_polynomial(masks, plan->table_size);
    }
}

static void assign_codes(group *group, const cw_batch_job *job) {
    const group_plan *plan = group->plan;
    memset(group->tables, 0, (size_t)table_words(plan) * sizeof *group->tables);
    group->code_count = 0;
    for (int64_t world = 0; world < group->worlds; world++) {
        const rule_code *code = batch_code_of(
            plan->codes, batch_rule_of(plan->setup, job, group->first_world + (uint64_t)world));
        int index = 0;
        while (index < group->code_count && group->codes[index] != code)
            index++;
        group->codes[index] = code;
        group->code_count = MAX(group->code_count, index + 1);
        bits_fill(group->tables + index * plan->stride, world * plan->pitch, plan->setup->width,
                  true);
    }
}

cw_status group_create(const group_plan *plan, group *group, cw_error *error) {
    uint64_t *words = memory_map((size_t)group_bytes(plan));
    if (!words)
        return FAIL_MEMORY(error);
    *group = (struct group){plan, words, .tables = words};
    group->first_cells = words + table_words(plan);
    group->last_cells = group->first_cells + plan->stride;
    group->dead_line = group->last_cells + plan->stride;
    group->alive[0] = group->dead_line + plan->stride;
    group->alive[1] = group->alive[0] + alive_lines(plan) * plan->stride;
    group->states = group->alive[1] + (alive_lines(plan) + 1) * plan->stride;
    for (int64_t world = 0; world < plan->worlds; world++) {
        bits_put(group->first_cells, world * plan->pitch, true);
        bits_put(group->last_cells, world * plan->pitch + plan->setup->width - 1, true);
    }
    if (!plan->codes)
        make_tables(group, NULL);
    return CW_OK;
}

void group_destroy(group *group) {
    if (group->memory)
        memory_unmap(group->memory, (size_t)group_bytes(group->plan));
}

void group_assign(group *group, const cw_batch_job *job, uint64_t first_world) {
    group->first_world = first_world;
    group->worlds = MIN(group->plan->worlds, (int64_t)(job->count - first_world));
    if (group->plan->codes)
        assign_codes(group, job);
    else if (group->plan->setup->rule_count > 1)
        make_tables(group, job);
}

/* `z` may be just outside the world. */
static inline line_span span_of(const group *group, const uint64_t *cells, int64_t z, int64_t y,
                                int64_t lines) {
    const batch_setup *setup = group->plan->setup;
    const uint64_t *dead = group->dead_line;
    if (z < 0 || z == setup->depth) {
        if (!setup->wraps)
            return (line_span){dead, dead, dead, 0};
        z = z < 0 ? setup->depth - 1 : 0;
    }
    const int64_t stride = group->plan->stride;
    const uint64_t *top = cells + z * setup->height * stride, *first = top + y * stride;
    const uint64_t *above_top = setup->wraps ? top + (setup->height - 1) * stride : dead;
    const uint64_t *below_bottom = setup->wraps ? top : dead;
    return (line_span){y ? first - stride : above_top, first,
                       y + lines < setup->height ? first + lines * stride : below_bottom, stride};
}

/* `y` may be just outside the world. */
static void find_coded_line(const group *group, int64_t y, uint64_t generation,
                            const uint64_t **line, int64_t *plane_stride) {
    const group_plan *plan = group->plan;
    if (y < 0 || y == plan->lines) {
        *line = group->dead_line;
        *plane_stride = 0;
        if (!plan->setup->wraps)
            return;
        y = y < 0 ? plan->lines - 1 : 0;
    }
    *line = states_of_band(group, y / BAND_LINES, generation) + y % BAND_LINES * plan->stride;
    *plane_stride = lines_of_band(plan, y / BAND_LINES) * plan->stride;
}

static void step_coded_band(const group *group, int64_t band, uint64_t generation, void *scratch) {
    const group_plan *plan = group->plan;
    const int64_t lines = lines_of_band(plan, band);
    coded_strip strip = {
        .to_stride = lines * plan->stride,
        .stride = plan->stride,
        .vectors = plan->vectors,
        .width = plan->setup->width,
        .planes = plan->planes,
        .wraps = plan->setup->wraps,
        .first_cells = group->first_cells,
        .last_cells = group->last_cells,
        .scratch = scratch,
    };
    for (int64_t done = 0; done < lines; done += strip.lines) {
        strip.lines = MIN(lines - done, CODED_MAX_LINES);
        strip.to = states_of_band(group, band, generation + 1) + done * plan->stride;
        for (int64_t i = 0; i < strip.lines + 2; i++)
            find_coded_line(group, band * BAND_LINES + done + i - 1, generation, &strip.from[i],
                            &strip.from_strides[i]);
        for (int i = 0; i < group->code_count; i++)
            plan->kernels->step_coded(&strip, group->codes[i], group->tables + i * plan->stride);
    }
}

void group_step_band(const group *group, int64_t band, uint64_t generation, void *scratch) {
    const group_plan *plan = group->plan;
    if (plan->codes) {
        step_coded_band(group, band, generation, scratch);
        return;
    }
    const batch_setup *setup = plan->setup;
    const int64_t lanes = plan->kernels->lanes, first = band * BAND_LINES,
                  lines = lines_of_band(plan, band);
    const int lane_shift =
        __builtin_ctzll((uint64_t)lanes); /* a division would show in small worlds */
    const uint64_t *from = group->alive[generation % 2];
    uint64_t *to = group->alive[1 - generation % 2] + first * plan->stride;
    strip strip;
    strip.vectors = (ceil_div(group->worlds * plan->pitch, 64) + lanes - 1) >> lane_shift;
    strip.width = setup->width;
    strip.wraps = setup->wraps;
    strip.first_cells = group->first_cells;
    strip.last_cells = group->last_cells;
    strip.neighbourhood = setup->rules[0]->neighbourhood;
    strip.circuit = plan->circuit;
    strip.tables = group->tables;
    strip.table_stride = plan->tables_differ ? plan->table_size * lanes : 0;
    for (int64_t done = 0; done < lines; done += strip.lines) {
        const int64_t z = setup->depth > 1 ? (first + done) / setup->height : 0;
        const int64_t y = first + done - z * setup->height;
        strip.lines = MIN(lines - done, setup->height - y);
        strip.to = to + done * plan->stride;
        strip.own = span_of(group, from, z, y, strip.lines);
        if (setup->rules[0]->dimensions == 3) {
            strip.front = span_of(group, from, z - 1, y, strip.lines);
            strip.back = span_of(group, from, z + 1, y, strip.lines);
        }
        plan->step(&strip);
    }
    uint64_t *states = states_of_band(group, band, generation);
    if (plan->planes > 1)
        plan->kernels->advance_states(plan->states, lines * plan->stride >> lane_shift, states, to,
                                      states);
}

/* A world's part of a band. */
typedef struct flipped_band {
    const group_plan *plan;
    uint64_t *states, *alive;
    int64_t plane_stride, first_bit;
} flipped_band;

static void flip_cell(void *context, int64_t x, int64_t row) {
    const flipped_band *band = context;
    const int64_t bit = band->first_bit + x, line = row % BAND_LINES * band->plan->stride;
    const bool lives =
        batch_flip_planes(band->states + line, band->plan->planes, band->plane_stride, bit);
    if (band->plan->has_states)
        bits_put(band->alive + line, bit, lives);
}

void group_flip_band(const group *group, const batch_flips *flips, int64_t band,
                     uint64_t generation) {
    const group_plan *plan = group->plan;
    const int64_t first = band * BAND_LINES, lines = lines_of_band(plan, band);
    flipped_band flipped = {plan, states_of_band(group, band, generation + 1),
                            group->alive[1 - generation % 2] + first * plan->stride,
                            .plane_stride = lines * plan->stride};
    for (int64_t world = 0; world < group->worlds; world++, flipped.first_bit += plan->pitch)
        batch_visit_flips(flips, group->first_world + (uint64_t)world, generation, first, lines,
                          flip_cell, &flipped);
}
