#include "dataset/random_rules.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cellwarp/batch.h>

#include "base/error.h"
#include "base/numbers.h"
#include "generate/soup.h"
#include "rule/life/hensel.h"
#include "rule/life/notation.h"
#include "rule/line/line.h"
#include "rule/table/seeded.h"

enum {
    MAX_CHOICES = 512, /* of any rule that its name spells out */
    TRIAL_SIDE = 32,
    TRIAL_LENGTH = 149, /* in 1D; on a ring of 2^n cells, additive rules die */
    TRIAL_CELLS = TRIAL_SIDE * TRIAL_SIDE,
    TRIAL_SOUPS = 3, /* of densities 1/4, 3/8 and 1/2 */
    TRIAL_GENERATIONS = 64,
    TRIAL_RULE_BYTES = 1 << 20, /* at once, unless one rule takes more */
};

/* The first `count` of a rule's choices. */
static void choose(const random_family *family, uint32_t number, uint8_t *choices, size_t count) {
    const uint32_t base = (uint32_t)family->start_states;
    if (family->count) {
        for (size_t i = 1; i < family->shape.count; i++, number /= base)
            choices[i] = (uint8_t)(number % base);
        choices[0] = (uint8_t)number;
        return;
    }
    seeded_entries(number, (int)base, choices, count);
    choices[0] = family->has_b0 ? choices[0] : 0;
}

bool random_rule_has_b0(const random_family *family, uint32_t number) {
    uint8_t choices[MAX_CHOICES];
    if (family->has_b0)
        choose(family, number, choices, 1);
    return family->has_b0 && choices[0];
}

static char *put_counts(char *at, uint32_t counts) {
    for (; counts; counts &= counts - 1)
        *at++ = (char)('0' + __builtin_ctz(counts));
    return at;
}

static void name_life(int states, uint32_t number, char name[RULE_NAME_SIZE]) {
    const uint32_t birth = (number & 255) << 1 | number >> 17, survival = number >> 8 & 511;
    if (states == 2)
        *put_counts(stpcpy(put_counts(stpcpy(name, "B"), birth), "/S"), survival) = '\0';
    else
        sprintf(put_counts(stpcpy(put_counts(name, survival), "/"), birth), "/%d", states);
}

/* The choices go by the cell's own state, the count of its neighbours, and Hensel's letter. */
static void name_isotropic(int states, const uint8_t *choices, char name[RULE_NAME_SIZE]) {
    uint32_t letters[RULE_TABLE_BITS], of_count[9];
    int first[10] = {0};
    hensel_letter_blocks(NEIGHBOURS_MOORE, letters);
    for (int count = 0; count <= 8; count++) {
        of_count[count] = hensel_letters(NEIGHBOURS_MOORE, count);
        first[count + 1] = first[count] + MAX(__builtin_popcount(of_count[count]), 1);
    }
    rule_draft draft = {.rule.states = states};
    for (unsigned block = 0; block < RULE_TABLE_BITS; block++) {
        const int count = __builtin_popcount(block & ~(unsigned)CELL_SELF);
        const int choice = (block & CELL_SELF ? first[9] : 0) + first[count] +
                           __builtin_popcount(of_count[count] & (letters[block] - 1));
        table_set((life_rule *)draft.definition, block, choices[choice]);
    }
    notation_finish(&draft);
    memcpy(name, draft.name, RULE_NAME_SIZE);
}

void random_rule_name(const random_family *family, uint32_t number, char name[RULE_NAME_SIZE]) {
    cw_rule_table table = family->shape;
    if (family->kind == FAMILY_LIFE) {
        name_life(table.states, number, name);
        return;
    }
    if (family->kind == FAMILY_TABLE && table.states > 2) {
        seeded_name(number, &table, random_rule_has_b0(family, number), name);
        return;
    }
    uint8_t choices[MAX_CHOICES];
    choose(family, number, choices, table.count);
    if (family->kind == FAMILY_ISOTROPIC) {
        name_isotropic(table.states, choices, name);
        return;
    }
    char *spelt = NULL;
    table.entries = choices;
    if (family->kind == FAMILY_TOTALISTIC_LINE)
        spelt = line_rule_text(&(line_rule){table.states, table.range, true, choices});
    else
        array_spell(&table, NULL, &spelt, NULL);
    /* What is no rule fails where it is read. */
    snprintf(name, RULE_NAME_SIZE, "%s", spelt ?: "(out of memory)");
    free(spelt);
}

/* World i has soup i / count and rule i % count. */
typedef struct trial {
    const random_family *family;
    bool in_bits;
    size_t world_bytes;
    char names[RULES_PER_TRIAL][RULE_NAME_SIZE];
    uint8_t *starts, *ends; /* two ends for each start */
} trial;

static void draw_soup(const trial *trial, size_t kind, uint8_t *cells) {
    uint64_t bits[TRIAL_CELLS / 64];
    soup soup = soup_make((double)(kind + 2) / 8, 0);
    soup_draw_row(&soup, 0, (int64_t)kind, 0, TRIAL_CELLS, bits);
    if (trial->in_bits) {
        memcpy(cells, bits, sizeof bits);
        return;
    }
    seeded_entries((uint32_t)kind, trial->family->start_states - 1, cells, trial->world_bytes);
    for (size_t i = 0; i < trial->world_bytes; i++)
        cells[i] = bits[i / 64] >> i % 64 & 1 ? cells[i] + 1 : 0;
}

static cw_status run_trial(trial *trial, const uint32_t *numbers, size_t count, cw_error *error) {
    const char *rules[RULES_PER_TRIAL];
    for (size_t i = 0; i < count; i++) {
        random_rule_name(trial->family, numbers[i], trial->names[i]);
        rules[i] = trial->names[i];
    }
    const size_t bytes = trial->world_bytes;
    for (size_t kind = 0; kind < TRIAL_SOUPS; kind++) {
        uint8_t *first = trial->starts + kind * count * bytes;
        draw_soup(trial, kind, first);
        for (size_t i = 1; i < count; i++)
            memcpy(first + i * bytes, first, bytes);
    }

    cw_batch_options options;
    cw_batch_options_init(&options, sizeof options);
    options.rules = rules;
    options.rule_count = count;
    options.width = trial->family->dimensions == 1 ? TRIAL_LENGTH : TRIAL_SIDE;
    options.height = trial->family->dimensions == 1 ? 1 : TRIAL_SIDE;
    options.edges = CW_EDGES_WRAP;
    options.device = CW_DEVICE_CPU;
    options.threads = 1;
    cw_batch_job job;
    cw_batch_job_init(&job, sizeof job);
    job.count = TRIAL_SOUPS * count;
    job.cells = trial->starts;
    job.result = trial->ends;
    job.type = trial->in_bits ? CW_CELL_BIT : CW_CELL_UINT8;
    job.generations = TRIAL_GENERATIONS - 2;
    job.frames = job.every = 2;

    cw_batch *batch;
    cw_status status =
        cw_batch_create(&options, &batch, error) ?: cw_batch_step(batch, &job, error);
    cw_batch_free(batch);
    return status;
}

static bool is_lively(const trial *trial, size_t rule, size_t count) {
    static const uint8_t empty[TRIAL_CELLS];
    const size_t bytes = trial->world_bytes;
    for (size_t world = rule; world < TRIAL_SOUPS * count; world += count) {
        const uint8_t *end = trial->ends + (2 * world + 1) * bytes;
        if (memcmp(end, end - bytes, bytes) == 0 || memcmp(end, empty, bytes) == 0)
            return false;
    }
    return true;
}

cw_status random_rules_try(const random_family *family, const uint32_t *numbers, size_t count,
                           bool *lively, cw_error *error) {
    trial trial = {family, .in_bits = family->dimensions == 2 && family->shape.states == 2};
    trial.world_bytes = family->dimensions == 1 ? TRIAL_LENGTH
                        : trial.in_bits         ? TRIAL_CELLS / 8
                                                : TRIAL_CELLS;
    const size_t start_bytes = TRIAL_SOUPS * count * trial.world_bytes;
    uint8_t *worlds = trial.starts = malloc(3 * start_bytes);
    if (!worlds)
        return FAIL_MEMORY(error);
    trial.ends = trial.starts + start_bytes;
    const size_t at_once = MAX(TRIAL_RULE_BYTES / (family->rule_bytes + 1), 1);
    cw_status status = CW_OK;
    for (size_t first = 0; first < count && status == CW_OK; first += at_once) {
        const size_t some = MIN(at_once, count - first);
        status = run_trial(&trial, numbers + first, some, error);
        for (size_t i = 0; i < some && status == CW_OK; i++)
            lively[first + i] = is_lively(&trial, i, some);
    }
    free(worlds);
    return status;
}
