#include "engine/batch/cuda/lines.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "engine/batch/cuda/launch.cuh"
#include "engine/batch/flat.h"

static const double CYCLES_OF_SLICES = 4, CYCLES_PER_CELL_SEEN = 50, CYCLES_OF_LOOKUP = 200;

double batch_lines_cycles(const batch_setup *setup) {
    if (batch_is_elementary(setup))
        return CYCLES_OF_SLICES;
    return CYCLES_OF_LOOKUP + CYCLES_PER_CELL_SEEN * (2 * batch_range(setup) + 1);
}

static size_t entry_words(const rule *rule) {
    return (size_t)ceil_div(line_entry_count(line_rule_of(rule)), sizeof(uint32_t));
}

cw_status batch_lines_make(const batch_setup *setup, batch_tables *tables, cw_error *error) {
    const bool is_elementary = batch_is_elementary(setup);
    size_t next = setup->rule_count * (is_elementary ? 1 : sizeof(line_table) / sizeof(uint32_t));
    tables->cycles = batch_lines_cycles(setup);
    tables->word_count = next;
    for (size_t i = 0; !is_elementary && i < setup->rule_count; i++)
        tables->word_count += entry_words(setup->rules[i]);
    TRY(memory_check("the batch's rule tables", (double)(tables->word_count * sizeof(uint32_t)),
                     "this machine", MIN(memory_available(), UINT32_MAX * sizeof(uint32_t)),
                     setup->max_memory, error));
    if (!(tables->words = calloc(tables->word_count, sizeof(uint32_t))))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < setup->rule_count; i++) {
        if (is_elementary) {
            tables->words[i] = (uint32_t)elementary_number(setup->rules[i]);
            continue;
        }
        const line_rule *line = line_rule_of(setup->rules[i]);
        ((line_table *)tables->words)[i] =
            (line_table){line->range, line->is_totalistic ? 1 : line->states, (unsigned)next};
        memcpy(tables->words + next, line->entries, (size_t)line_entry_count(line));
        next += entry_words(setup->rules[i]);
    }
    return CW_OK;
}
