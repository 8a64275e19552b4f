#include "dataset/batch_set.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "engine/batch/batch.h"

enum {
    KEPT_BYTES = 16 << 20 /* of batches with one rule each */
};

static bool are_apart(const recipe *recipe) {
    for (size_t i = 1; i < recipe->rule_count; i++)
        if (recipe->dimensions == 3 || recipe->rules[i]->states != recipe->rules[0]->states)
            return true;
    return false;
}

static double bytes_of_one(const recipe *recipe) {
    const cw_dataset_options *options = &recipe->options;
    size_t rules = are_apart(recipe) ? 1 : recipe->rules ? recipe->rule_count : 2;
    return batch_most_cpu_bytes(options->width, recipe->rows, recipe->states, rules);
}

static size_t count_batches(const recipe *recipe) {
    if (!are_apart(recipe))
        return 1;
    if (recipe->options.device == CW_DEVICE_CUDA) /* there, each costs a kernel */
        return recipe->rule_count;
    double room = MIN((double)(recipe->options.max_memory ?: UINT64_MAX) / 4, KEPT_BYTES);
    return (size_t)MAX(MIN(room / bytes_of_one(recipe), (double)recipe->rule_count), 1);
}

double batch_set_bytes(const recipe *recipe) {
    /* Random rules get a new batch before the old one is freed. */
    size_t batches = recipe->rules ? count_batches(recipe) : 2;
    return (double)(recipe->rule_count * sizeof(char *)) +
           (recipe->options.device == CW_DEVICE_CUDA ? 0 : (double)batches * bytes_of_one(recipe));
}

static cw_status make_batch(const recipe *recipe, const char *const *rules, size_t count,
                            cw_batch **batch, cw_error *error) {
    const cw_dataset_options *given = &recipe->options;
    cw_batch_options options;
    cw_batch_options_init(&options, sizeof options);
    options.rules = rules;
    options.rule_count = count;
    options.width = given->width;
    options.height = given->height;
    options.depth = given->depth;
    options.edges = given->edges;
    /* The labels need every generation on the host, and a core steps one sooner than it travels. */
    options.device = given->device == CW_DEVICE_AUTO ? CW_DEVICE_CPU : given->device;
    options.device_index = given->device_index;
    options.threads = 1;
    options.max_memory = given->max_memory;
    return batch_create_at_any_height(&options, batch, error);
}

cw_status batch_set_init(batch_set *set, const recipe *recipe, size_t capacity, cw_error *error) {
    *set = (struct batch_set){.recipe = recipe, .rules_apart = are_apart(recipe)};
    size_t batch_count = count_batches(recipe);
    set->batches = (cw_batch **)calloc(batch_count, sizeof(cw_batch *));
    set->texts = (const char **)calloc(MAX(capacity, recipe->rule_count), sizeof(char *));
    set->names = calloc(capacity, sizeof *set->names);
    if (!set->batches || !set->texts || !set->names)
        return FAIL_MEMORY(error);
    set->batch_count = batch_count;

    /* The first batch is made at once, so that a missing device shows before any work. */
    if (!recipe->rules) {
        set->texts[0] = recipe_rule_name(recipe, 0, set->names[0]);
        return make_batch(recipe, set->texts, 1, set->batches, error);
    }
    for (size_t i = 0; i < recipe->rule_count; i++)
        set->texts[i] = recipe->rules[i]->text;
    return make_batch(recipe, set->texts, set->rules_apart ? 1 : recipe->rule_count, set->batches,
                      error);
}

void batch_set_free(batch_set *set) {
    for (size_t i = 0; i < set->batch_count; i++)
        cw_batch_free(set->batches[i]);
    free((void *)set->batches);
    free((void *)set->texts);
    free(set->names);
}

cw_status batch_set_choose_rules(batch_set *set, const uint32_t *numbers, size_t count,
                                 cw_error *error) {
    set->numbers = numbers;
    if (set->recipe->rules)
        return CW_OK;
    for (size_t i = 0; i < count; i++)
        set->texts[i] = recipe_rule_name(set->recipe, numbers[i], set->names[i]);
    /* The old one is freed last, as it may be all that keeps a GPU's context alive. */
    cw_batch *batch;
    TRY(make_batch(set->recipe, set->texts, count, &batch, error));
    cw_batch_free(set->batches[0]);
    set->batches[0] = batch;
    return CW_OK;
}

cw_status batch_set_step(batch_set *set, cw_batch_job job, cw_error *error) {
    const recipe *recipe = set->recipe;
    if (!set->rules_apart) {
        job.rule_of_world = recipe->rule_count > 1 ? set->numbers : NULL;
        return cw_batch_step(set->batches[0], &job, error);
    }
    size_t bytes = recipe_frame_bytes(recipe, job.type == CW_CELL_BIT);
    cw_batch_job one = job;
    one.count = 1;
    for (size_t i = 0; i < job.count; i++) {
        uint32_t number = set->numbers[i];
        size_t last = set->batch_count - 1;
        cw_batch **batch = &set->batches[MIN(number, last)];
        if (number >= last && number != set->rule_of_last) {
            cw_batch_free(*batch);
            *batch = NULL;
            set->rule_of_last = number;
        }
        if (!*batch)
            TRY(make_batch(recipe, &set->texts[number], 1, batch, error));
        one.cells = (const uint8_t *)job.cells + i * bytes;
        one.result = (uint8_t *)job.result + i * job.frames * bytes;
        TRY(cw_batch_step(*batch, &one, error));
    }
    return CW_OK;
}
