#include "dataset/recipe.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <xxhash.h>

#include "base/bits.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/sized.h"
#include "dataset/cells.h"
#include "generate/soup.h"
#include "measure/complexity.cuh"
#include "rule/ltl/ltl.h"

enum {
    STREAM_RULE,
    STREAM_DENSITY,
    STREAM_COLOUR,
};

enum {
    VERDICT_UNKNOWN,
    VERDICT_KEPT,
    VERDICT_DROPPED,
};

enum {
    MAX_CELLS = 1 << 30,
    MAX_RULE_DRAWS = 1 << 22, /* misses the only one of 2^17 rules in a part once in 10^13 */
};

void cw_dataset_options_init(cw_dataset_options *options, size_t struct_size) {
    const cw_dataset_options defaults = {
        .frames = 2, .every = 1, .density_low = 0.5, .density_high = 0.5};
    sized_init(options, struct_size, &defaults, sizeof defaults);
}

cw_status recipe_check_measures(const recipe *recipe, cw_error *error) {
    if (recipe->options.frames * recipe_frame_bytes(recipe, false) <= MEASURE_MAX_CELLS)
        return CW_OK;
    return FAIL(error, CW_ERROR_ARGUMENT,
                "a sample that is measured has at most 2^30 cells in all its frames");
}

static cw_status read_shape(recipe *recipe, cw_error *error) {
    cw_dataset_options *options = &recipe->options;
    if (options->width < 1 || options->height < (options->depth != 0) || options->depth < 0)
        return FAIL(error, CW_ERROR_ARGUMENT, "a dataset's worlds need a size of at least 1x1");
    recipe->dimensions = options->depth ? 3 : options->height ? 2 : 1;
    options->height = MAX(options->height, 1);
    if (options->burn_in > RECIPE_MAX_GENERATION)
        return FAIL(error, CW_ERROR_ARGUMENT, "a burn-in has at most 2^20 generations");
    int64_t layers = MAX(options->depth, 1);
    if ((double)options->width * (double)options->height * (double)layers > MAX_CELLS)
        return FAIL(error, CW_ERROR_MEMORY, "a dataset's worlds have at most 2^30 cells");
    if ((unsigned)options->edges > CW_EDGES_WRAP)
        return FAIL(error, CW_ERROR_ARGUMENT, "unknown edges %d", (int)options->edges);
    if (!options->frames || !options->every)
        return FAIL(error, CW_ERROR_ARGUMENT, "frames and every must be at least 1");
    if (options->every > RECIPE_MAX_GENERATION ||
        options->frames - 1 > RECIPE_MAX_GENERATION / options->every)
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "%" PRIu64 " frames, %" PRIu64 " generations apart: a sample ends by "
                    "generation 2^20",
                    options->frames, options->every);
    if (!(options->density_low >= 0 && options->density_low <= options->density_high &&
          options->density_high <= 1))
        return FAIL(error, CW_ERROR_ARGUMENT, "densities are from 0 to 1, the lower one first");
    recipe->rows = options->height * layers;
    recipe->last_generation = (options->frames - 1) * options->every;
    recipe->density_low = (uint32_t)lround(options->density_low * DENSITY_ONE);
    recipe->density_high = (uint32_t)lround(options->density_high * DENSITY_ONE);
    return options->measures ? recipe_check_measures(recipe, error) : CW_OK;
}

static cw_status read_split(recipe *recipe, cw_error *error) {
    const cw_dataset_options *options = &recipe->options;
    if (options->split)
        TRY(split_parse(options->split, &recipe->split, error));
    recipe->part = options->part ? split_find(&recipe->split, options->part) : -1;
    if (options->part && recipe->part < 0)
        return FAIL(error, CW_ERROR_ARGUMENT, "there is no part \"%.100s\" %s%s", options->part,
                    options->split ? "in " : "without a split", recipe->split.text);
    int percentages = recipe->split.percentages;
    if (recipe->version == RECIPE_NEW && percentages && percentages < recipe->split.count)
        return FAIL(error, CW_ERROR_ARGUMENT, "give all shares of %.100s in percent, or none",
                    recipe->split.text);
    return CW_OK;
}

static cw_status read_random_rules(recipe *recipe, cw_error *error) {
    if (recipe->options.rule_count)
        return FAIL(error, CW_ERROR_ARGUMENT, "give either rules or random rules, not both");
    if (recipe->dimensions == 3)
        return FAIL(error, CW_ERROR_UNSUPPORTED,
                    "random rules are 1D or 2D; name the rules of 3D worlds");
    random_family *family = &recipe->family;
    TRY(random_family_parse(recipe->options.random_family, family, error));
    if (family->dimensions == 1 && recipe->rows == 1)
        recipe->dimensions = 1; /* Wx1 is W */
    if (family->dimensions != recipe->dimensions)
        return FAIL(error, CW_ERROR_ARGUMENT, "these random rules are %dD, so the size must be %s",
                    family->dimensions, family->dimensions == 1 ? "one number" : "WxH");
    recipe->states = family->shape.states;
    if (recipe->options.packed && recipe->states > 2)
        return FAIL(error, CW_ERROR_ARGUMENT, "packed cells have two states, but %s has %d",
                    family->name, recipe->states);
    if (!family->count)
        return CW_OK;
    TRY(recipe_hold(recipe, "drawing random rules", family->count, error));
    recipe->verdicts = calloc(family->count, sizeof *recipe->verdicts);
    return recipe->verdicts ? CW_OK : FAIL_MEMORY(error);
}

static cw_status read_rule(recipe *recipe, const char *tables, const char *text, const rule **read,
                           cw_error *error) {
    if (!text)
        return FAIL(error, CW_ERROR_ARGUMENT, "a rule is NULL");
    if (text[rule_length(text)])
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "rule \"%.60s\" has a topology; a dataset takes a size and edges instead",
                    text);
    const rule_sources sources = {.places = {.path = recipe->options.rule_path, .is_literal = true},
                                  .kept = tables};
    TRY(rule_parse_from(&sources, text, strlen(text), read, error));
    const rule *rule = *read;
    if (read == recipe->rules && rule->dimensions == 1 && recipe->rows == 1 &&
        !recipe->options.depth)
        recipe->dimensions = 1; /* Wx1 is W */
    if (rule->dimensions != recipe->dimensions)
        return FAIL(error, CW_ERROR_ARGUMENT, "%s is a %dD rule, so the size must be %s",
                    BRIEF(rule->name), rule->dimensions,
                    ((const char *[]){"W", "WxH", "WxHxD"})[rule->dimensions - 1]);
    if (recipe->version == RECIPE_NEW)
        TRY(life_check_height(rule, recipe->options.height, error));
    if (recipe->options.packed && rule->states > 2)
        return FAIL(error, CW_ERROR_ARGUMENT, "packed cells have two states, but %s has %d",
                    BRIEF(rule->name), rule->states);
    return CW_OK;
}

static cw_status read_listed_rules(recipe *recipe, const char *tables, cw_error *error) {
    const cw_dataset_options *options = &recipe->options;
    if (options->filter)
        return FAIL(error, CW_ERROR_ARGUMENT, "the filter is for random rules only");
    if (options->random_family)
        return FAIL(error, CW_ERROR_ARGUMENT, "a family is for random rules only");
    if (options->rule_count > RECIPE_MAX_RULES)
        return FAIL(error, CW_ERROR_ARGUMENT, "%zu rules: the limit is %d", options->rule_count,
                    RECIPE_MAX_RULES);
    bool given = options->rules && options->rule_count;
    recipe->rule_count = given ? options->rule_count : 1;
    /* The names are in a manifest's head too, which is built, and compared with a stored one. */
    size_t each = RULE_BYTES + sizeof *recipe->usable + (size_t)2 * RULE_NAME_SIZE;
    TRY(recipe_hold(recipe, "the list of rules", (double)(recipe->rule_count * each), error));
    recipe->rules = (const rule **)calloc(recipe->rule_count, sizeof(rule *));
    recipe->usable = calloc(recipe->rule_count, sizeof *recipe->usable);
    if (!recipe->rules || !recipe->usable)
        return FAIL_MEMORY(error);

    bool has_rule[SPLIT_MAX_PARTS] = {0};
    size_t names = 0;
    for (uint32_t i = 0; i < recipe->rule_count; i++) {
        TRY(read_rule(recipe, tables, given ? options->rules[i] : "B3/S23", &recipe->rules[i],
                      error));
        TRY(blocks_add(&recipe->tables, recipe->rules, i, error));
        recipe->states = MAX(recipe->states, recipe->rules[i]->states);
        const size_t length = strlen(recipe->rules[i]->name);
        recipe->longest_name = MAX(recipe->longest_name, length);
        if ((names += length + strlen("\"\", ")) > RECIPE_MAX_NAME_BYTES)
            return FAIL(error, CW_ERROR_ARGUMENT, "the rules' names may take %d MiB in all",
                        RECIPE_MAX_NAME_BYTES >> 20);
        if (length >= RULE_NAME_SIZE)
            TRY(recipe_hold(recipe, "the list of rules", 4 * (double)length, error));
        int part = recipe_rule_part(recipe, i);
        has_rule[part] = true;
        if (recipe->part < 0 || recipe->part == part)
            recipe->usable[recipe->usable_count++] = i;
    }
    for (int part = 0; part < recipe->split.count; part++)
        if (!has_rule[part] && (recipe->part < 0 || recipe->part == part))
            return FAIL(error, CW_ERROR_ARGUMENT,
                        "none of the rules falls in the part \"%s\"; give more rules, other "
                        "shares, or use random rules",
                        recipe->split.names[part]);
    return CW_OK;
}

/* Not so where the states above 1 are stages of decay, or marks. */
static bool has_colours(const rule *rule) {
    return rule->states > 2 && !life_of(rule) && !ltl_rule_of(rule) && rule->dimensions < 3 &&
           !rule_only_marks_cells(rule->name, strlen(rule->name));
}

static void choose_key(recipe *recipe) {
    const char *part = recipe->part < 0 ? NULL : recipe->split.names[recipe->part];
    const cw_dataset_options *options = &recipe->options;
    bool needs_colours = false;
    for (size_t i = 0; recipe->version == RECIPE_NEW && i < recipe->rule_count; i++)
        needs_colours |= has_colours(recipe->rules[i]);
    if (needs_colours || options->format == CW_DATASET_TAR || options->burn_in ||
        options->measures || recipe->dimensions == 1 || *recipe->family.name)
        recipe->version = 4;
    else if (recipe->tables.length)
        recipe->version = MAX(recipe->version, 3);
    else if (recipe->version == RECIPE_NEW)
        recipe->version = part ? 2 : 1;
    uint64_t seed = recipe->options.seed;
    recipe->key = part && recipe->version >= 2 ? XXH64(part, strlen(part), seed) : seed;
}

cw_status recipe_read(const cw_dataset_options *options, int version, const char *tables,
                      recipe *recipe, cw_error *error) {
    *recipe = (struct recipe){.version = version};
    cw_dataset_options_init(&recipe->options, sizeof recipe->options);
    TRY(sized_read(&recipe->options, options, error));
    TRY(read_shape(recipe, error));
    TRY(read_split(recipe, error));
    TRY(recipe->options.random_rules ? read_random_rules(recipe, error)
                                     : read_listed_rules(recipe, tables, error));
    choose_key(recipe);
    recipe->options.rules = NULL;
    recipe->options.random_family = NULL;
    recipe->options.split = recipe->options.part = recipe->options.rule_path = NULL;
    return CW_OK;
}

void recipe_free(recipe *recipe) {
    for (size_t i = 0; recipe->rules && i < recipe->rule_count; i++)
        rule_free(recipe->rules[i]);
    free((void *)recipe->rules);
    free(recipe->tables.characters);
    free(recipe->usable);
    free(recipe->verdicts);
}

cw_status recipe_hold(recipe *recipe, const char *what, double bytes, cw_error *error) {
    recipe->held_bytes += bytes;
    return memory_check(what, recipe->held_bytes, "", UINT64_MAX, recipe->options.max_memory,
                        error);
}

int recipe_sample_shape(const recipe *recipe, uint64_t shape[RECIPE_MAX_AXES]) {
    const cw_dataset_options *options = &recipe->options;
    int axes = 0;
    shape[axes++] = options->frames;
    if (recipe->dimensions == 3)
        shape[axes++] = (uint64_t)options->depth;
    if (recipe->dimensions >= 2)
        shape[axes++] = (uint64_t)options->height;
    shape[axes++] = (uint64_t)(options->packed ? ceil_div(options->width, 8) : options->width);
    return axes;
}

/* Random bits that depend on the key and these three. `draw` is below 2^31: the top bit keeps
 * these counters apart from the soups', whose last word is below 32. */
static philox_block recipe_random(const recipe *recipe, uint64_t sample, uint32_t stream,
                                  uint32_t draw) {
    philox_block counter = {{stream, (uint32_t)sample, (uint32_t)(sample >> 32), draw | 1U << 31}};
    return philox(counter, recipe->key);
}

/* Only a small family's are kept. Threads that judge one rule at once agree. */
static int keep_verdict(const recipe *recipe, uint32_t number, int verdict) {
    if (recipe->verdicts)
        recipe->verdicts[number] = (unsigned char)verdict;
    return verdict;
}

/* Judges the rule if that needs no trial. */
static int verdict_on(const recipe *recipe, uint32_t number) {
    const int verdict = recipe->verdicts ? recipe->verdicts[number] : VERDICT_UNKNOWN;
    if (verdict != VERDICT_UNKNOWN)
        return verdict;
    if (recipe->part >= 0 && recipe_rule_part(recipe, number) != recipe->part)
        return keep_verdict(recipe, number, VERDICT_DROPPED);
    return recipe->options.filter ? VERDICT_UNKNOWN : keep_verdict(recipe, number, VERDICT_KEPT);
}

/* The next of a sample's draws that is not known to be dropped. */
static int next_candidate(const recipe *recipe, uint64_t sample, uint32_t *draws,
                          uint32_t *number) {
    int verdict = VERDICT_DROPPED;
    while (*draws < MAX_RULE_DRAWS && verdict == VERDICT_DROPPED) {
        const uint32_t drawn = recipe_random(recipe, sample, STREAM_RULE, (*draws)++).word[0];
        *number = recipe->family.count ? drawn % recipe->family.count : drawn;
        verdict = verdict_on(recipe, *number);
    }
    return verdict;
}

/* For up to RULES_PER_TRIAL samples, whose untried rules are tried together. */
static cw_status pick_random(const recipe *recipe, uint64_t first, size_t count, uint32_t *numbers,
                             cw_error *error) {
    bool settled[RULES_PER_TRIAL] = {0}, lively[RULES_PER_TRIAL];
    uint32_t draws[RULES_PER_TRIAL] = {0};
    for (;;) {
        uint32_t untried[RULES_PER_TRIAL];
        size_t untried_count = 0;
        for (size_t i = 0; i < count; i++) {
            int verdict = settled[i] ? VERDICT_KEPT
                                     : next_candidate(recipe, first + i, &draws[i], &numbers[i]);
            if (verdict == VERDICT_DROPPED)
                return FAIL(error, CW_ERROR_ARGUMENT,
                            "the part's share is too small to hold a rule");
            settled[i] = verdict == VERDICT_KEPT;
            if (!settled[i])
                untried[untried_count++] = numbers[i];
        }
        if (!untried_count)
            return CW_OK;
        TRY(random_rules_try(&recipe->family, untried, untried_count, lively, error));
        for (size_t i = 0, tried = 0; i < count; i++) {
            if (settled[i])
                continue;
            settled[i] = lively[tried++];
            keep_verdict(recipe, numbers[i], settled[i] ? VERDICT_KEPT : VERDICT_DROPPED);
        }
    }
}

cw_status recipe_pick(const recipe *recipe, uint64_t first, size_t count, uint32_t *numbers,
                      cw_error *error) {
    for (size_t i = 0; recipe->rules && i < count; i++)
        numbers[i] = recipe->usable[(first + i) % recipe->usable_count];
    for (size_t i = 0; !recipe->rules && i < count; i += RULES_PER_TRIAL)
        TRY(pick_random(recipe, first + i, MIN(count - i, RULES_PER_TRIAL), numbers + i, error));
    return CW_OK;
}

const char *recipe_rule_name(const recipe *recipe, uint32_t number, char room[RULE_NAME_SIZE]) {
    if (recipe->rules)
        return recipe->rules[number]->name;
    random_rule_name(&recipe->family, number, room);
    return room;
}

int recipe_rule_part(const recipe *recipe, uint32_t number) {
    if (!recipe->split.count)
        return 0;
    char name[RULE_NAME_SIZE];
    if (!recipe->rules || !rule_needs_block(recipe->rules[number]))
        return split_part_of(&recipe->split, recipe_rule_name(recipe, number, name));
    snprintf(name, sizeof name, "@%016" PRIx64, recipe->rules[number]->digest);
    return split_part_of(&recipe->split, name);
}

life_rule recipe_rule_as_life(const rule *rule) {
    if (life_of(rule))
        return *life_of(rule);
    life_rule life = {.states = 2, .neighbourhood = rule->neighbourhood};
    for (unsigned block = 0; block < RULE_TABLE_BITS; block++) {
        uint8_t cells[9];
        for (int i = 0; i < 9; i++)
            cells[i] = (block & CELL_NW >> i) != 0;
        table_set(&life, block, rule_next_state(rule, cells));
    }
    return life;
}

int recipe_rule_states(const recipe *recipe, uint32_t number) {
    return recipe->rules ? recipe->rules[number]->states : recipe->states;
}

uint32_t recipe_density(const recipe *recipe, uint64_t sample) {
    uint32_t choices = recipe->density_high - recipe->density_low + 1;
    if (choices == 1)
        return recipe->density_low;
    philox_block random = recipe_random(recipe, sample, STREAM_DENSITY, 0);
    return recipe->density_low +
           (uint32_t)(((uint64_t)random.word[0] << 32 | random.word[1]) % choices);
}

size_t recipe_start_words(const recipe *recipe) {
    return (recipe_frame_bytes(recipe, true) + 7) / 8;
}

/* All of a world's packed bytes are one row of a soup, so that narrow worlds waste no draws. */
void recipe_start(const recipe *recipe, uint64_t sample, bool packed, uint64_t *scratch,
                  uint8_t *cells) {
    int64_t width = recipe->options.width;
    size_t bytes = recipe_frame_bytes(recipe, true), row_bytes = (size_t)ceil_div(width, 8);
    soup soup = soup_make(recipe_density(recipe, sample) / (double)DENSITY_ONE, recipe->key);
    soup_draw_row(&soup, 0, (uint32_t)sample, (int64_t)(sample >> 32), (int64_t)bytes * 8, scratch);
    if (!packed) {
        cells_unpack((const uint8_t *)scratch, width, recipe->rows, cells);
        return;
    }
    memcpy(cells, scratch, bytes);
    for (size_t last = row_bytes - 1; width % 8 && last < bytes; last += row_bytes)
        cells[last] &= (uint8_t)bits_low(width % 8);
}

void recipe_colour_start(const recipe *recipe, uint64_t sample, uint32_t number, uint8_t *cells) {
    const uint64_t colours = (uint64_t)recipe_rule_states(recipe, number) - 1;
    const bool is_coloured = recipe->rules
                                 ? has_colours(recipe->rules[number])
                                 : recipe->dimensions == 1 || recipe->family.kind == FAMILY_TABLE;
    if (recipe->version < 4 || !is_coloured || colours == 1)
        return;
    const size_t count = recipe_frame_bytes(recipe, false);
    for (size_t first = 0; first < count; first += 4) {
        const philox_block random =
            recipe_random(recipe, sample, STREAM_COLOUR, (uint32_t)(first / 4));
        for (size_t i = first; i < MIN(first + 4, count); i++)
            cells[i] = (uint8_t)(cells[i] ? 1 + (random.word[i % 4] * colours >> 32) : 0);
    }
}
