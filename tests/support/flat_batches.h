/* Batches of 1D rules, of many tables and with noise, for any device. */
#ifndef SUPPORT_FLAT_BATCHES_H
#define SUPPORT_FLAT_BATCHES_H

#include "rule/line/line.h"
#include "support/batch_check.h"

typedef void seeded_check(uint64_t seed, cw_device device, batch_stepper *step);

typedef struct line_kind {
    int states, most_range;
    int totalistic_in_four; /* rules */
} line_kind;

static const line_kind ELEMENTARY = {2, 1, 0};

static inline char *random_line_text(dice *dice, line_kind kind) {
    line_rule line = {kind.states, (int)roll(dice, 1, kind.most_range),
                      .is_totalistic = roll(dice, 0, 3) < kind.totalistic_in_four};
    line.is_totalistic |= line_entry_count(&line) > 5000;
    const int64_t count = line_entry_count(&line);
    uint8_t *entries = malloc((size_t)count);
    for (int64_t i = 0; i < count; i++)
        entries[i] = (uint8_t)roll(dice, 0, kind.states - 1);
    line.entries = entries;
    char *text = line_rule_text(&line);
    free(entries);
    return text;
}

static inline void fit_type(batch_case *test) {
    if (test->states > (test->type == CW_CELL_BIT ? 2 : test->type == CW_CELL_INT8 ? 128 : 256))
        test->type = CW_CELL_UINT8;
}

static inline void check_with_texts(batch_case *test, char **texts, cw_device device,
                                    batch_stepper *step) {
    test->rules = (const char *const *)texts;
    test->starts_on_look_ups = true;
    fit_type(test);
    check_batch_case(test, device, step);
    for (size_t i = 0; i < test->rule_count; i++)
        free(texts[i]);
    free((void *)texts);
}

static inline void check_line_case(batch_case test, line_kind kind, cw_device device,
                                   batch_stepper *step) {
    dice dice = {test.seed, 0};
    char **texts = (char **)calloc(test.rule_count, sizeof *texts);
    for (size_t i = 0; i < test.rule_count; i++)
        texts[i] = random_line_text(&dice, kind);
    test.states = kind.states;
    test.height = 1;
    test.depth = 0;
    check_with_texts(&test, texts, device, step);
}

static inline void check_random_lines(uint64_t seed, cw_device device, batch_stepper *step) {
    static const line_kind kinds[] = {{2, 3, 1}, {3, 1, 0},  {3, 3, 2},  {2, 32, 4},
                                      {5, 2, 1}, {17, 1, 0}, {9, 32, 4}, {256, 2, 4}};
    dice dice = {seed, 0};
    batch_case test = random_batch_case(&dice, 1000);
    test.width = random_batch_length(&dice, 300);
    test.count = random_batch_length(&dice, 12000 / test.width);
    const line_kind kind = seed % 2 ? ELEMENTARY : PICK(&dice, kinds);
    test.rule_count = roll(&dice, 0, 1) ? 1 : (size_t)roll(&dice, 2, seed % 2 ? 70 : 6);
    check_line_case(test, kind, device, step);
}

/* Rows longer than a run on the CPU or a tile on a GPU, some of which end in a short word. */
static inline void check_long_lines(uint64_t seed, cw_device device, batch_stepper *step) {
    static const int64_t widths[] = {16387, 16448, 16415};
    const bool is_elementary = seed % 2;
    const batch_case test = {seed,
                             .rule_count = 1 + seed / 4 % 2,
                             .width = widths[seed % 3],
                             .count = is_elementary && device == CW_DEVICE_CPU ? 17 : 2,
                             .wraps = seed / 2 % 2 == 0,
                             .type = seed % 3 ? CW_CELL_UINT8 : CW_CELL_BIT,
                             .generations = device == CW_DEVICE_CPU ? 1 : 66,
                             .frames = 2,
                             .every = 1,
                             .noise = seed % 5 ? 0 : 0.01};
    check_line_case(test, is_elementary ? ELEMENTARY : (line_kind){3, 5, 2}, device, step);
}

/* Each of the 256 elementary rules has a world, or all worlds have rule `only`, unless it is -1. */
static inline void check_elementary(int only, cw_device device, batch_stepper *step) {
    batch_case test = {.seed = (uint64_t)only,
                       .states = 2,
                       .rule_count = only < 0 ? 256 : 1,
                       .width = 45,
                       .height = 1,
                       .count = only < 0 ? 600 : 16,
                       .wraps = only % 3,
                       .generations = 1,
                       .frames = 2,
                       .every = 2};
    char **texts = (char **)calloc(test.rule_count, sizeof *texts);
    for (int i = 0; i < (int)test.rule_count; i++)
        snprintf(texts[i] = malloc(RULE_NAME_SIZE), RULE_NAME_SIZE, "Rule%d", only < 0 ? i : only);
    check_with_texts(&test, texts, device, step);
}

static inline void check_random_tables(uint64_t seed, cw_device device, batch_stepper *step) {
    static const struct {
        int states;
        const char *neighbourhoods;
    } kinds[] = {{3, "N"}, {4, "N"}, {3, "MNH"}, {5, "N"}};
    dice dice = {seed, 0};
    batch_case test = random_batch_case(&dice, 8000);
    const char *neighbourhoods = kinds[seed % COUNT_OF(kinds)].neighbourhoods;
    test.states = kinds[seed % COUNT_OF(kinds)].states;
    test.depth = 0;
    test.rule_count = (size_t)roll(&dice, 5, 9);
    char **texts = (char **)calloc(test.rule_count, sizeof *texts);
    for (size_t i = 0; i < test.rule_count; i++)
        snprintf(texts[i] = malloc(RULE_NAME_SIZE), RULE_NAME_SIZE, "Random%d,K%d,N%c",
                 (int)roll(&dice, 0, 99999), test.states,
                 neighbourhoods[i % strlen(neighbourhoods)]);
    check_with_texts(&test, texts, device, step);
}

/* A rule of each kernel that the random cases of Life's families do not reach. */
static inline void check_noise_of_tables(uint64_t seed, cw_device device, batch_stepper *step) {
    static const char *const rules[] = {"WireWorld", "R2,C4,S5-9,B7-8"};
    dice dice = {seed, 0};
    batch_case test = random_batch_case(&dice, 8000);
    test.rules = &rules[seed % 2];
    test.rule_count = 1;
    test.states = 4;
    test.depth = 0;
    test.width += 5;
    test.height += 5;
    test.count = MIN(test.count, 9);
    test.generations += 2;
    test.noise = 0.05;
    fit_type(&test);
    check_batch_case(&test, device, step);
}

#endif
