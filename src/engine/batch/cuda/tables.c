#include "engine/batch/cuda/tables.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "engine/batch/cuda/counts.h"
#include "engine/batch/cuda/launch.cuh"
#include "engine/batch/cuda/lines.h"
#include "engine/batch/flat.h"

static const double CYCLES_PER_LEVEL_WALKED = 1000, CYCLES_PER_LEVEL_FLAT = 150;
/* Besides the rule, each plane goes through shared memory. */
static const double CYCLES_OF_LIFE = 12, CYCLES_PER_PLANE = 8;

/* The rules of a list that differ, and which of them each of the list is. */
typedef struct distinct_rules {
    const rule **rules;
    uint32_t *codes, *numbers;
    size_t count;
} distinct_rules;

static void free_distinct(distinct_rules *distinct) {
    free((void *)distinct->rules);
    free(distinct->codes);
    free(distinct->numbers);
}

/* Call free_distinct even if it fails. */
static cw_status find_distinct(const batch_setup *setup, distinct_rules *found, cw_error *error) {
    *found = (distinct_rules){(const rule **)calloc(setup->rule_count, sizeof(rule *)),
                              calloc(setup->rule_count, sizeof(uint32_t)),
                              calloc(setup->rule_count, sizeof(uint32_t)), .count = 0};
    if (!found->rules || !found->codes || !found->numbers)
        return FAIL_MEMORY(error);
    intern_table known = {.key_size = sizeof(uint64_t)};
    cw_status status = CW_OK;
    for (size_t i = 0; i < setup->rule_count; i++) {
        uint32_t *number;
        if ((status = intern_table_find(&known, &setup->rules[i]->digest, &number, error)) != CW_OK)
            break;
        if (!*number) {
            found->rules[found->count++] = setup->rules[i];
            *number = (uint32_t)found->count;
        }
        found->numbers[i] = *number - 1;
    }
    intern_table_free(&known);
    return status;
}

static cw_status tree_to_walk(const distinct_rules *distinct, size_t i, const rule_tree **tree,
                              cw_error *error) {
    *tree = NULL;
    return distinct->count > FEW_RULES ? rule_get_tree(distinct->rules[i], tree, error) : CW_OK;
}

static size_t entry_words(const rule_tree *tree) {
    return (size_t)ceil_div((int64_t)flat_size(tree), sizeof(uint32_t)) ?: tree->entry_count;
}

static double cycles_walked(const rule_tree *tree) {
    return (flat_size(tree) ? CYCLES_PER_LEVEL_FLAT : CYCLES_PER_LEVEL_WALKED) * tree->depth;
}

/* Gives the forms their codes, and counts the words. */
static cw_status choose(const batch_setup *setup, const distinct_rules *distinct, size_t room,
                        batch_tables *tables, cw_error *error) {
    const rule *compiled[MAX_FORMS];
    int count = 0;
    for (size_t i = 0; i < distinct->count; i++) {
        const rule_tree *tree;
        TRY(tree_to_walk(distinct, i, &tree, error));
        if (tree) {
            tables->walks = true;
            tables->word_count += WALK_ENTRIES + entry_words(tree);
            tables->cycles = MAX(tables->cycles, cycles_walked(tree));
        } else if (count < MAX_FORMS) {
            distinct->codes[i] = (uint32_t)count;
            compiled[count++] = distinct->rules[i];
        } else {
            return FAIL(error, CW_ERROR_UNSUPPORTED,
                        "on the GPU, a batch that has a rule outside Life's families can have only "
                        "%d different rules besides its tables",
                        MAX_FORMS);
        }
    }
    TRY(forms_choose(compiled, NULL, count, room, &tables->forms, error));
    tables->cycles += count * tables->forms.cycles; /* a warp may have worlds of them all */
    tables->word_count += tables->forms.table_bytes / sizeof(uint32_t) + setup->rule_count;
    return memory_check("the batch's rule tables", (double)(tables->word_count * sizeof(uint32_t)),
                        "this machine", MIN(memory_available(), UINT32_MAX * sizeof(uint32_t)),
                        setup->max_memory, error);
}

static cw_status lay_out(const batch_setup *setup, const distinct_rules *distinct,
                         batch_tables *tables, cw_error *error) {
    tables->words = calloc(tables->word_count, sizeof(uint32_t));
    if (!tables->words)
        return FAIL_MEMORY(error);
    forms_pack(&tables->forms, (uint8_t *)tables->words);
    uint32_t *codes = tables->words + tables->forms.table_bytes / sizeof(uint32_t);
    uint32_t *to = codes + setup->rule_count;
    for (size_t i = 0; i < distinct->count; i++) {
        const rule_tree *tree;
        TRY(tree_to_walk(distinct, i, &tree, error));
        if (!tree)
            continue;
        distinct->codes[i] = (uint32_t)(to - tables->words);
        to[WALK_DEPTH] = (uint32_t)tree->depth;
        to[WALK_IS_FLAT] = flat_size(tree) > 0;
        to[WALK_ROOT] = to[WALK_IS_FLAT] ? 0 : tree->root;
        for (int level = 0; level < tree->depth; level++)
            to[WALK_CELLS + level] = tree->cells[level];
        if (to[WALK_IS_FLAT])
            flatten_tree(tree, (uint8_t *)(to + WALK_ENTRIES));
        else
            memcpy(to + WALK_ENTRIES, tree->entries, tree->entry_count * sizeof(uint32_t));
        to += WALK_ENTRIES + entry_words(tree);
    }
    for (size_t i = 0; i < setup->rule_count; i++)
        codes[i] = distinct->codes[distinct->numbers[i]];
    return CW_OK;
}

cw_status batch_tables_make(const batch_setup *setup, size_t room, batch_tables *tables,
                            cw_error *error) {
    distinct_rules distinct;
    cw_status status = find_distinct(setup, &distinct, error);
    status = status ?: choose(setup, &distinct, room, tables, error);
    status = status ?: lay_out(setup, &distinct, tables, error);
    free_distinct(&distinct);
    return status;
}

cw_status batch_cuda_cost(const batch_setup *setup, double *cost, cw_error *error) {
    if (setup->rules[0]->dimensions == 1) {
        *cost = batch_lines_cycles(setup) / CYCLES_OF_LIFE;
        return CW_OK;
    }
    if (batch_has_ltl(setup)) {
        batch_tables tables = {0};
        const cw_status status = batch_counts_make(setup, &tables, error);
        *cost = status == CW_OK ? tables.cycles / CYCLES_OF_LIFE : INFINITY;
        batch_tables_free(&tables);
        return status == CW_ERROR_UNSUPPORTED ? CW_OK : status;
    }
    distinct_rules distinct;
    cw_status status = find_distinct(setup, &distinct, error);
    double compiled = CYCLES_PER_PLANE * rule_planes(setup->rules[0]), walked = 0;
    for (size_t i = 0; status == CW_OK && i < distinct.count; i++) {
        const rule_tree *tree;
        status = tree_to_walk(&distinct, i, &tree, error);
        if (tree)
            walked = fmax(walked, cycles_walked(tree));
        else
            compiled += forms_guess_cycles(distinct.rules[i]);
    }
    *cost = (compiled + walked) / CYCLES_OF_LIFE;
    free_distinct(&distinct);
    return status;
}

void batch_tables_free(batch_tables *tables) {
    forms_free(&tables->forms);
    free(tables->words);
}
