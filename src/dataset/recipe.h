/* A dataset's options, checked and parsed, and what they make of a sample's number: its rule, its
 * density and its start. Any number of threads may use one recipe at once. */
#ifndef DATASET_RECIPE_H
#define DATASET_RECIPE_H

#include <stdatomic.h>

#include <cellwarp/dataset.h>

#include "base/philox.cuh"
#include "dataset/random_rules.h"
#include "dataset/split.h"
#include "rule/blocks.h"
#include "rule/life/life.h"

enum {
    DENSITY_ONE = 1000000, /* densities are whole millionths, so that labels give them exactly */
    RECIPE_MAX_RULES = 1 << 18,
    RECIPE_MAX_AXES = 4, /* of a sample */
    RECIPE_MAX_GENERATION = 1 << 20,
    RECIPE_MAX_NAME_BYTES = 32 << 20, /* of all rules, so that a manifest can be read again */
};

/* In version 1, all parts of a split draw the same random numbers; in 2, each has its own; 3 is
 * 2 with rule tables; 4 adds tar, one dimension, a burn-in, measures, families of random rules and
 * soups of all colours. A new dataset takes the lowest version that describes it. */
enum {
    RECIPE_NEW = 0,
    RECIPE_NEWEST_VERSION = 4,
};

typedef struct recipe {
    cw_dataset_options options; /* with `rules`, `split` and `part` NULL: see below */
    const rule **rules;         /* as given; NULL if they are random */
    size_t rule_count;
    random_family family; /* all zeros unless they are random */
    size_t longest_name;  /* 0 if the rules are random */
    text tables;          /* as in rule/blocks.h */
    uint32_t *usable;     /* the places among them of those in the wanted part */
    size_t usable_count;
    split split;
    int part; /* the wanted one, or -1 */
    int version;
    bool has_card; /* false only where one from before cards is made again */
    uint64_t key;  /* of all random numbers */
    uint32_t density_low, density_high;
    int states; /* the most that a rule has */
    int dimensions;
    int64_t rows;             /* of all layers */
    uint64_t last_generation; /* counted from frame 0 */
    atomic_uchar *verdicts;   /* what is known so far of each rule of a small family */
    double held_bytes;        /* what the run takes, whatever its threads */
} recipe;

/* `version` is that of a stored dataset, whose options stand even if a new one may not have them,
 * or RECIPE_NEW. Its `tables`, or NULL, stand in for files that are gone. Call recipe_free even if
 * it fails. */
cw_status recipe_read(const cw_dataset_options *options, int version, const char *tables,
                      recipe *recipe, cw_error *error);
void recipe_free(recipe *recipe);

/* Adds to `held_bytes`, and refuses `what` if they then pass the cap. */
cw_status recipe_hold(recipe *recipe, const char *what, double bytes, cw_error *error);

/* Of one frame. */
static inline size_t recipe_frame_bytes(const recipe *recipe, bool packed) {
    int64_t width = recipe->options.width;
    return (size_t)(recipe->rows * (packed ? (width + 7) / 8 : width));
}

static inline size_t recipe_sample_bytes(const recipe *recipe) {
    return recipe->options.frames * recipe_frame_bytes(recipe, recipe->options.packed);
}

/* Of a sample's array of bytes. Returns the number of axes. */
int recipe_sample_shape(const recipe *recipe, uint64_t shape[RECIPE_MAX_AXES]);

/* Refuses samples that are too large for an entropy and a compression. */
cw_status recipe_check_measures(const recipe *recipe, cw_error *error);

/* Samples' rules, by number: their places in the list, or as in random_rules.h. It honours the
 * filter and the wanted part. */
cw_status recipe_pick(const recipe *recipe, uint64_t first, size_t count, uint32_t *numbers,
                      cw_error *error);
/* A random rule's is written in `room`. */
const char *recipe_rule_name(const recipe *recipe, uint32_t number, char room[RULE_NAME_SIZE]);
/* The part of the split that the rule is in. A table goes by what it does, not by its name. */
int recipe_rule_part(const recipe *recipe, uint32_t number);
/* The rule as ARC tasks see it; a table must have two states. */
life_rule recipe_rule_as_life(const rule *rule);
/* The states that the rule has. */
int recipe_rule_states(const recipe *recipe, uint32_t number);
/* In millionths. */
uint32_t recipe_density(const recipe *recipe, uint64_t sample);

/* The size of the scratch space that the next call needs. */
size_t recipe_start_words(const recipe *recipe);
/* Writes states 0 and 1: a byte a cell, or if `packed` as CW_CELL_BIT. */
void recipe_start(const recipe *recipe, uint64_t sample, bool packed, uint64_t *scratch,
                  uint8_t *cells);
/* Under a rule whose states are colours, gives each live cell of that start any of them. */
void recipe_colour_start(const recipe *recipe, uint64_t sample, uint32_t number, uint8_t *cells);

#endif
