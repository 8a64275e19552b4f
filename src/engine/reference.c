#include "engine/reference.h"

#include "base/numbers.h"
#include "rule/ltl/ltl.h"

/* The true state. */
static uint8_t cell_at(const reference_world *world, int64_t x, int64_t y, int64_t z) {
    const topology *size = &world->topology;
    const int64_t depth = MAX(size->depth, 1);
    if (x < 0 || x >= size->width || y < 0 || y >= size->height || z < 0 || z >= depth) {
        if (size->kind == TOPOLOGY_DEAD_EDGES)
            return world->background;
        if (topology_is_twisted(size) && !topology_cell_beyond(size, &x, &y))
            return world->background;
        x = floor_mod(x, size->width);
        y = floor_mod(y, size->height);
        z = floor_mod(z, depth);
    }
    return world->cells[(z * size->height + y) * size->width + x] ^ world->background;
}

static uint8_t next_state(const reference_world *world, const rule *rule, int64_t x, int64_t y,
                          int64_t z) {
    const int range = rule->range, layers = rule->dimensions == 3 ? range : 0;
    const int rows = rule->dimensions > 1 ? range : 0;
    uint8_t seen[(2 * range + 1) * (2 * rows + 1) * (2 * layers + 1)], *cell = seen;
    for (int dz = -layers; dz <= layers; dz++)
        for (int dy = -rows; dy <= rows; dy++)
            for (int dx = -range; dx <= range; dx++)
                *cell++ = cell_at(world, x + dx, y + dy, z + dz);
    return rule_next_state(rule, seen);
}

/* Adds one row's part to every other count: all of it to the first, and to each later one only how
 * it differs from that of two cells before. `cells` are weighed, and lie above the counts. */
static void add_row(const int16_t *weights, int range, const uint8_t *cells, int64_t *counts,
                    int length) {
    for (int dx = -range - 2; dx <= range; dx++) {
        const int weight = dx >= -range ? weights[dx] : 0;
        const int change = weight - (dx + 2 <= range ? weights[dx + 2] : 0);
        counts[0] += weight * cells[dx];
        for (int i = 2; change && i < length; i += 2)
            counts[i] += change * cells[i + dx];
    }
}

/* A neighbourhood may have a million cells, so counts slide along the row. They go two cells at a
 * time, as then triangles and checkerboards also change only at their rims. */
static void next_by_counts(const reference_world *world, const rule *rule, int64_t x, int64_t y,
                           int length, uint8_t *next) {
    const ltl_rule *ltl = ltl_rule_of(rule);
    const int range = rule->range;
    int64_t counts[REFERENCE_RUN] = {0};
    uint8_t row[REFERENCE_RUN + 2 * LTL_MAX_RANGE + 2] = {0}, *cells = row + range + 2;
    for (int dy = -range; dy <= range; dy++) {
        for (int i = -range; i < length + range; i++)
            cells[i] = (uint8_t)ltl_state_weight(ltl, cell_at(world, x + i, y + dy, 0));
        for (int first = 0; first < MIN(length, 2); first++) {
            const int line = rule->is_triangular && (x + first + y) % 2 ? -dy : dy;
            add_row(&ltl->weights[(line + range) * (2 * range + 1) + range], range, cells + first,
                    counts + first, length - first);
        }
    }
    for (int i = 0; i < length; i++) {
        counts[i] += i < 2 ? 0 : counts[i - 2];
        next[i] = ltl_next_state(rule, cell_at(world, x + i, y, 0), (int32_t)counts[i]);
    }
}

void reference_next_states(const reference_world *world, const rule *rule, int64_t x, int64_t y,
                           int64_t z, int length, uint8_t *next) {
    if (ltl_rule_of(rule))
        next_by_counts(world, rule, x, y, length, next);
    else
        for (int i = 0; i < length; i++)
            next[i] = next_state(world, rule, x + i, y, z);
}
