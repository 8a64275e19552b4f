#include "engine/reference.h"

#include <string.h>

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

/* The true states of `length` cells from x on. */
static void read_line(const reference_world *world, int64_t x, int64_t y, int64_t z, int length,
                      uint8_t *line) {
    const topology *size = &world->topology;
    int inside = 0, end = 0; /* the part within the world */
    if (y >= 0 && y < size->height && z >= 0 && z < MAX(size->depth, 1)) {
        inside = (int)MAX(-x, 0);
        end = (int)MIN(size->width - x, length);
        const uint8_t *row = &world->cells[(z * size->height + y) * size->width];
        const bool background = world->background;
        for (int i = inside; i < end; i++)
            line[i] = row[x + i] ^ background;
    }
    for (int i = 0; i < inside; i++)
        line[i] = cell_at(world, x + i, y, z);
    for (int i = end; i < length; i++)
        line[i] = cell_at(world, x + i, y, z);
}

/* Reads the lines that the run sees, and shows the rule each cell's part of them. */
static void next_by_neighbours(const reference_world *world, const rule *rule, int64_t x, int64_t y,
                               int64_t z, int length, uint8_t *next) {
    const int range = rule->range, side = 2 * range + 1;
    const int layers = rule->dimensions == 3 ? range : 0, rows = rule->dimensions > 1 ? range : 0;
    const int line_count = (2 * rows + 1) * (2 * layers + 1);
    uint8_t lines[line_count][length + 2 * range], seen[line_count * side];
    for (int dz = -layers, line = 0; dz <= layers; dz++)
        for (int dy = -rows; dy <= rows; dy++)
            read_line(world, x - range, y + dy, z + dz, length + 2 * range, lines[line++]);
    for (int i = 0; i < length; i++) {
        for (int line = 0; line < line_count; line++)
            if (side == 3) /* a constant size saves a call */
                memcpy(&seen[line * side], &lines[line][i], 3);
            else
                memcpy(&seen[line * side], &lines[line][i], (size_t)side);
        next[i] = rule_next_state(rule, seen);
    }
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
        read_line(world, x - range, y + dy, 0, length + 2 * range, cells - range);
        for (int i = -range; i < length + range; i++)
            cells[i] = (uint8_t)ltl_state_weight(ltl, cells[i]);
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
        next_by_neighbours(world, rule, x, y, z, length, next);
}
