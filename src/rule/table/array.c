#include "rule/table/array.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <xxhash.h>

#include "base/sized.h"
#include "rule/life/notation.h"
#include "rule/line/line.h"
#include "rule/table/table.h"
#include "rule/tree/tree.h"

/* A bit for each place of the 3x3 square. */
static const unsigned places_of[] = {
    [CW_NEIGHBOURHOOD_MOORE] = 0777,
    [CW_NEIGHBOURHOOD_HEXAGONAL] = 0673,
    [CW_NEIGHBOURHOOD_VON_NEUMANN] = 0272,
};

void array_strides(cw_neighbourhood neighbourhood, int states, size_t strides[9]) {
    size_t stride = 1;
    for (int place = 8; place >= 0; place--) {
        strides[place] = places_of[neighbourhood] >> place & 1 ? stride : 0;
        stride *= strides[place] ? (size_t)states : 1;
    }
}

void cw_rule_table_init(cw_rule_table *table, size_t struct_size) {
    sized_init(table, struct_size, &(cw_rule_table){.states = 2, .range = 1}, sizeof *table);
}

static cw_status read_table(const cw_rule_table *given, cw_rule_table *table, cw_error *error) {
    cw_rule_table_init(table, sizeof *table);
    return sized_read(table, given, error);
}

cw_status cw_rule_table_count(cw_rule_table *given, cw_error *error) {
    cw_rule_table table;
    TRY(read_table(given, &table, error));
    const bool is_line = table.neighbourhood == CW_NEIGHBOURHOOD_LINE;
    if (table.neighbourhood < CW_NEIGHBOURHOOD_MOORE || table.neighbourhood > CW_NEIGHBOURHOOD_LINE)
        return FAIL(error, CW_ERROR_ARGUMENT, "a table needs a neighbourhood");
    if (table.states < 2 || table.states > RULE_MAX_STATES)
        return FAIL(error, CW_ERROR_ARGUMENT, "a table has 2 to %d states, not %d", RULE_MAX_STATES,
                    table.states);
    if (table.range < 1 || table.range > (is_line ? LINE_MAX_RANGE : 1))
        return FAIL(error, CW_ERROR_ARGUMENT, "a table's range is 1, or up to %d in 1D; not %d",
                    LINE_MAX_RANGE, table.range);
    const int cells =
        is_line ? 2 * table.range + 1 : __builtin_popcount(places_of[table.neighbourhood]);
    const size_t limit = is_line ? (size_t)LINE_MAX_ENTRIES : ARRAY_MAX_ENTRIES;
    table.count = 1;
    for (int i = 0; i < cells && table.count <= limit; i++)
        table.count *= (size_t)table.states;
    if (table.count > limit)
        return FAIL(error, CW_ERROR_UNSUPPORTED,
                    "a table of %d states and %d cells has %d^%d entries, and the limit is 2^%d",
                    table.states, cells, table.states, cells, __builtin_ctzll(limit));
    sized_copy(given, &table);
    return CW_OK;
}

typedef struct tree_writer {
    const uint8_t *entries;
    const uint8_t *places; /* by height, from 1 */
    size_t strides[9];
    tree_builder builder;
    uint32_t node_count;
    text lines;
} tree_writer;

/* Gives the number of the node for these entries, and adds its line if it is new. */
static cw_status write_node(tree_writer *w, int height, size_t index, uint32_t *number,
                            cw_error *error) {
    const uint32_t states = (uint32_t)w->builder.states;
    uint32_t children[RULE_MAX_STATES];
    for (uint32_t state = 0; state < states; state++) {
        const size_t stride = w->strides[w->places[height - 1]];
        if (height == 1)
            children[state] = w->entries[index + state * stride];
        else if (state && !stride)
            children[state] = children[0];
        else
            TRY(write_node(w, height - 1, index + state * stride, &children[state], error));
    }
    TRY(tree_add_node(&w->builder, height, children, number, error));
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): states >= 2
    if ((*number /= states) < w->node_count)
        return CW_OK;
    w->node_count++;
    /* Backwards and by hand, as printf would take most of the time. */
    char line[RULE_MAX_STATES * sizeof " 4294967295"], *at = line + sizeof line;
    *--at = '\0';
    for (uint32_t state = states; state--; *--at = ' ')
        do
            *--at = (char)('0' + children[state] % 10);
        while (children[state] /= 10);
    text_append(&w->lines, "%d%s\n", height, at);
    return CW_OK;
}

/* Golly's trees have no hexagons, so those are squares that ignore two corners. */
static cw_status write_tree(const cw_rule_table *table, const char *name, text *file,
                            cw_error *error) {
    static const uint8_t places[9] = {4, 7, 5, 3, 1, 8, 6, 2, 0};
    const int neighbours = table->neighbourhood == CW_NEIGHBOURHOOD_VON_NEUMANN ? 4 : 8;
    tree_writer w = {table->entries, places, .builder = {.states = table->states}};
    array_strides(table->neighbourhood, table->states, w.strides);
    uint32_t root;
    const cw_status status = write_node(&w, neighbours + 1, 0, &root, error);
    free(tree_finish(&w.builder, 0, 0, places));
    file->failed = w.lines.failed;
    if (status == CW_OK && !file->failed)
        text_append(file, "@RULE %s\n@TREE\nnum_states=%d\nnum_neighbors=%d\nnum_nodes=%u\n%s",
                    name, table->states, neighbours, w.node_count, w.lines.characters);
    free(w.lines.characters);
    return status;
}

static void write_life(const cw_rule_table *table, text *spelt) {
    rule_draft draft = {.rule.states = 2};
    size_t strides[9];
    array_strides(table->neighbourhood, 2, strides);
    for (unsigned block = 0; block < RULE_TABLE_BITS; block++) {
        size_t index = 0;
        for (int place = 0; place < 9; place++)
            index += block & CELL_NW >> place ? strides[place] : 0;
        table_set((life_rule *)draft.definition, block, table->entries[index]);
    }
    notation_finish(&draft);
    text_append(spelt, "%s", draft.name);
}

static void write_line(const cw_rule_table *table, const char *name, text *spelt) {
    char *notation =
        line_rule_text(&(line_rule){table->states, table->range, .entries = table->entries});
    spelt->failed = !notation;
    if (notation && name)
        text_append(spelt, "@RULE %s\n@1D\n%s\n", name, notation);
    else if (notation)
        text_append(spelt, "%s", notation);
    free(notation);
}

cw_status array_spell(const cw_rule_table *table, const char *name, char **spelt, cw_error *error) {
    text made = {0};
    cw_status status = CW_OK;
    if (table->neighbourhood == CW_NEIGHBOURHOOD_LINE) {
        write_line(table, name, &made);
    } else if (table->states == 2 && !name) {
        write_life(table, &made);
    } else {
        /* Files refuse two different rules of one name. */
        char own[sizeof "Table_" + 16];
        snprintf(own, sizeof own, "Table_%016" PRIx64,
                 (uint64_t)XXH64(table->entries, table->count, table->neighbourhood));
        status = write_tree(table, name ?: own, &made, error);
    }
    if (status == CW_OK)
        return text_finish(&made, spelt, error);
    free(made.characters);
    return status;
}

cw_status cw_rule_from_table(const cw_rule_table *given, const char *name, char **rule,
                             cw_error *error) {
    *rule = NULL;
    cw_rule_table table;
    TRY(read_table(given, &table, error));
    const size_t count = table.entries ? table.count : 0;
    TRY(cw_rule_table_count(&table, error));
    if (count != table.count)
        return FAIL(error, CW_ERROR_ARGUMENT, "the table needs %zu entries, not %zu", table.count,
                    count);
    for (size_t i = 0; i < count; i++)
        if (table.entries[i] >= table.states)
            return FAIL(error, CW_ERROR_INPUT, "entry %zu is %d, but the states are 0 to %d", i,
                        table.entries[i], table.states - 1);
    if (name)
        TRY(table_check_name((span){name, name + strlen(name)}, error));
    return array_spell(&table, name, rule, error);
}

void cw_rule_free_text(char *rule) {
    free(rule);
}

static cw_status choose_neighbourhood(const rule *rule, cw_rule_table *table, cw_error *error) {
    if (rule->dimensions == 3 ||
        (rule->dimensions == 2 && (rule->range > 1 || rule->is_triangular)))
        return FAIL(error, CW_ERROR_UNSUPPORTED,
                    "%s has no table: only 1D rules do, and 2D ones on a 3x3 square",
                    BRIEF(rule->name));
    cw_neighbourhood least = rule->dimensions == 1 ? CW_NEIGHBOURHOOD_LINE : CW_NEIGHBOURHOOD_MOORE;
    if (life_of(rule) && rule->neighbourhood != NEIGHBOURS_MOORE)
        least = rule->neighbourhood == NEIGHBOURS_HEXAGONAL ? CW_NEIGHBOURHOOD_HEXAGONAL
                                                            : CW_NEIGHBOURHOOD_VON_NEUMANN;
    const rule_tree *tree;
    TRY(rule_get_tree(rule, &tree, error));
    unsigned asked = 0;
    for (int level = 0; tree && level < tree->depth; level++)
        asked |= 1U << tree->cells[level];
    while (tree && least < CW_NEIGHBOURHOOD_VON_NEUMANN && !(asked & ~places_of[least + 1]))
        least++;
    const cw_neighbourhood wanted = table->neighbourhood = table->neighbourhood ?: least;
    if (wanted > least || (least == CW_NEIGHBOURHOOD_LINE && wanted != least))
        return FAIL(error, CW_ERROR_ARGUMENT, "%s reads cells outside that neighbourhood",
                    BRIEF(rule->name));
    return CW_OK;
}

static void fill_entries(const rule *rule, const cw_rule_table *table) {
    const bool is_line = rule->dimensions == 1;
    const int last = is_line ? 2 * rule->range : 8;
    uint8_t cells[2 * LINE_MAX_RANGE + 1] = {0};
    for (size_t i = 0; i < table->count; i++) {
        table->entries[i] = rule_next_state(rule, cells);
        for (int place = last; place >= 0; place--)
            if ((is_line || places_of[table->neighbourhood] >> place & 1) &&
                (cells[place] = (uint8_t)((cells[place] + 1) % rule->states)))
                break;
    }
}

cw_status cw_rule_get_table(const char *text, cw_rule_table *given, cw_error *error) {
    cw_rule_table table;
    TRY(read_table(given, &table, error));
    text = text ?: "B3/S23";
    const rule *rule;
    TRY(rule_parse_literal(text, rule_length(text), &rule, error));
    const size_t room = table.count;
    table.states = rule->states;
    table.range = rule->range;
    cw_status status =
        choose_neighbourhood(rule, &table, error) ?: cw_rule_table_count(&table, error);
    if (status == CW_OK && table.entries && room < table.count)
        status = FAIL(error, CW_ERROR_ARGUMENT, "the table needs %zu entries, not %zu", table.count,
                      room);
    if (status == CW_OK && table.entries)
        fill_entries(rule, &table);
    if (status == CW_OK)
        sized_copy(given, &table);
    rule_free(rule);
    return status;
}
