#include "dataset/maker.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/error.h"
#include "base/numbers.h"
#include "dataset/batch_set.h"
#include "dataset/cells.h"
#include "measure/complexity.cuh"
#include "rule/life/life.h"

_Static_assert((int)CW_SAMPLE_RULE_SIZE >= (int)RULE_NAME_SIZE,
               "a label holds a random rule's name");

enum {
    CPU_WINDOW_BYTES = 256 << 10,
    GPU_WINDOW_BYTES = 4 << 20,
    CPU_MOST_SAMPLES = 1024,
    GPU_MOST_SAMPLES = 16384,
    FEWEST_SAMPLES = 16,      /* to fill vectors, unless that passes */
    CHUNK_BYTES = 4 << 20,    /* this much in frames or in hashes */
    BURN_IN_BYTES = 16 << 20, /* stepped between two looks at the progress */
    SAMPLE_RULE_BYTES =
        2 * RULE_BYTES + RULE_NAME_SIZE + 16, /* a sample's, in two batches and here */
};

struct maker {
    const recipe *recipe;
    maker_plan plan;
    batch_set batches;
    bool in_bits;
    size_t frame_bytes;
    uint32_t *numbers;     /* of the rules */
    uint8_t *present;      /* by sample */
    uint8_t *window;       /* by sample and generation */
    XXH128_hash_t *hashes; /* by sample and generation, for all generations */
    XXH128_hash_t hash_of_empty;
    uint64_t *scratch;
};

maker_plan maker_plan_for(const recipe *recipe) {
    bool on_gpu = recipe->options.device == CW_DEVICE_CUDA;
    size_t window = on_gpu ? GPU_WINDOW_BYTES : CPU_WINDOW_BYTES;
    size_t frame = recipe_frame_bytes(recipe, recipe->states == 2);
    size_t generations = recipe->last_generation + 1, hashes = generations * sizeof(XXH128_hash_t);
    size_t kept = recipe->options.frames * recipe_frame_bytes(recipe, recipe->options.packed);

    size_t samples = MAX(window / (frame * generations), FEWEST_SAMPLES);
    samples = MIN(samples, on_gpu ? GPU_MOST_SAMPLES : CPU_MOST_SAMPLES);
    samples = MIN(samples, MAX(CHUNK_BYTES, 8 * window) / MAX(kept, hashes));
    if (recipe->longest_name >= CW_SAMPLE_RULE_SIZE) /* each sample's label has it */
        samples = MIN(samples, CHUNK_BYTES / recipe->longest_name);
    size_t rule = SAMPLE_RULE_BYTES + 2 * recipe->family.rule_bytes;
    samples = MIN(samples, (size_t)4 * CHUNK_BYTES / rule);
    if (recipe->options.max_memory)
        samples = MIN(samples, recipe->options.max_memory / 4 / (kept + hashes + 2 * frame + rule));
    if (samples > FEWEST_SAMPLES)
        samples -= samples % FEWEST_SAMPLES;
    maker_plan plan = {.samples = MAX(samples, 1)};
    plan.generations = MIN(generations, MAX(window / (frame * plan.samples), 4));
    plan.bytes = (double)plan.samples * (double)(frame * (plan.generations + 2) + hashes + rule);
    return plan;
}

cw_status maker_create(const recipe *recipe, maker **created, cw_error *error) {
    maker *maker = *created = calloc(1, sizeof *maker);
    if (!maker)
        return FAIL_MEMORY(error);
    maker->recipe = recipe;
    maker->plan = maker_plan_for(recipe);
    maker->in_bits = recipe->states == 2;
    maker->frame_bytes = recipe_frame_bytes(recipe, maker->in_bits);
    size_t samples = maker->plan.samples;
    maker->numbers = calloc(samples, sizeof *maker->numbers);
    maker->present = calloc(samples, maker->frame_bytes);
    maker->window = calloc(samples * maker->plan.generations, maker->frame_bytes);
    maker->hashes = calloc(samples * (recipe->last_generation + 1), sizeof *maker->hashes);
    maker->scratch = calloc(recipe_start_words(recipe), sizeof *maker->scratch);
    if (!maker->numbers || !maker->present || !maker->window || !maker->hashes || !maker->scratch)
        return FAIL_MEMORY(error);
    maker->hash_of_empty = XXH3_128bits(maker->present, maker->frame_bytes);
    return batch_set_init(&maker->batches, recipe, samples, error);
}

void maker_free(maker *maker) {
    if (!maker)
        return;
    batch_set_free(&maker->batches);
    free(maker->numbers);
    free(maker->present);
    free(maker->window);
    free(maker->hashes);
    free(maker->scratch);
    free(maker);
}

static void begin_sample(maker *maker, const cw_samples *samples, size_t i) {
    const recipe *recipe = maker->recipe;
    uint64_t sample = samples->first + i;
    char room[RULE_NAME_SIZE];
    const char *name = recipe_rule_name(recipe, maker->numbers[i], room);
    const bool is_long = strnlen(name, CW_SAMPLE_RULE_SIZE) == CW_SAMPLE_RULE_SIZE;
    if (samples->rules) {
        strncpy(samples->rules[i], name, CW_SAMPLE_RULE_SIZE);
        if (is_long)
            memcpy(samples->rules[i] + CW_SAMPLE_RULE_SIZE - sizeof "...", "...", sizeof "...");
    }
    if (samples->long_rules)
        samples->long_rules[i] = is_long ? name : NULL;
    if (samples->parts)
        memcpy(samples->parts[i], recipe->split.names[recipe_rule_part(recipe, maker->numbers[i])],
               CW_SAMPLE_PART_SIZE);
    if (samples->densities)
        samples->densities[i] = recipe_density(recipe, sample) / (double)DENSITY_ONE;
    recipe_start(recipe, sample, maker->in_bits, maker->scratch,
                 maker->present + i * maker->frame_bytes);
    recipe_colour_start(recipe, sample, maker->numbers[i], maker->present + i * maker->frame_bytes);
}

static bool wants_fates(const cw_samples *samples) {
    return samples->died || samples->cycle_starts || samples->periods;
}

/* `place` counts frames, over all samples. */
static void keep_frame(const maker *maker, const cw_samples *samples, size_t place,
                       const uint8_t *frame) {
    const recipe *recipe = maker->recipe;
    if (samples->populations)
        samples->populations[place] = cells_population(frame, maker->frame_bytes, maker->in_bits);
    if (!samples->cells)
        return;
    uint8_t *cells = samples->cells + place * recipe_frame_bytes(recipe, recipe->options.packed);
    if (maker->in_bits == recipe->options.packed)
        memcpy(cells, frame, maker->frame_bytes);
    else
        cells_unpack(frame, recipe->options.width, recipe->rows, cells);
}

/* The window holds `count` generations of each sample, from `first` on. */
static void read_window(maker *maker, const cw_samples *samples, size_t first, size_t count) {
    const recipe *recipe = maker->recipe;
    size_t bytes = maker->frame_bytes, every = recipe->options.every;
    size_t first_frame = (first + every - 1) / every;
    for (size_t i = 0; i < samples->count; i++) {
        const uint8_t *generations = maker->window + i * count * bytes;
        XXH128_hash_t *hashes = maker->hashes + i * (recipe->last_generation + 1) + first;
        for (size_t g = 0; g < count && wants_fates(samples); g++)
            hashes[g] = XXH3_128bits(generations + g * bytes, bytes);
        for (size_t frame = first_frame; frame * every < first + count; frame++)
            keep_frame(maker, samples, i * recipe->options.frames + frame,
                       generations + (frame * every - first) * bytes);
        memcpy(maker->present + i * bytes, generations + (count - 1) * bytes, bytes);
    }
}

static bool revives_empty_worlds(const recipe *recipe, uint32_t number) {
    if (!recipe->rules)
        return random_rule_has_b0(&recipe->family, number);
    return recipe->rules[number]->background[1] || recipe->rules[number]->fills_space;
}

static int64_t first_equal(const XXH128_hash_t *hashes, XXH128_hash_t wanted) {
    int64_t generation = 0;
    while (!XXH128_isEqual(hashes[generation], wanted))
        generation++;
    return generation;
}

/* If any generation has come again, the last is in the cycle too, and has been seen before. */
static void tell_fate(const maker *maker, const cw_samples *samples, size_t i) {
    int64_t last = (int64_t)maker->recipe->last_generation;
    const XXH128_hash_t *hashes = maker->hashes + i * (size_t)(last + 1);
    int64_t period = 1, start = 0;
    while (period <= last && !XXH128_isEqual(hashes[last - period], hashes[last]))
        period++;
    if (period > last)
        period = start = -1;
    while (period > 0 && !XXH128_isEqual(hashes[start], hashes[start + period]))
        start++;
    bool dead = XXH128_isEqual(hashes[last], maker->hash_of_empty) &&
                !revives_empty_worlds(maker->recipe, maker->numbers[i]);
    if (samples->died)
        samples->died[i] = dead ? first_equal(hashes, maker->hash_of_empty) : -1;
    if (samples->cycle_starts)
        samples->cycle_starts[i] = start;
    if (samples->periods)
        samples->periods[i] = period;
}

/* The frames count as one picture, each below the one before. */
static void measure(const maker *maker, const cw_samples *samples, size_t i) {
    const recipe *recipe = maker->recipe;
    const complexity found = measure_complexity(samples->cells + i * recipe_sample_bytes(recipe),
                                                (int)recipe->options.width,
                                                (int)recipe->rows * (int)recipe->options.frames,
                                                recipe_rule_states(recipe, maker->numbers[i]),
                                                recipe->options.packed, &(complexity_scratch){0});
    if (samples->entropies)
        samples->entropies[i] = found.entropy / (double)MEASURE_ONE;
    if (samples->compressions)
        samples->compressions[i] = found.compression / (double)MEASURE_ONE;
}

static cw_status burn_in(maker *maker, cw_batch_job job, progress *progress, cw_error *error) {
    job.result = maker->present;
    const uint64_t most = MAX(BURN_IN_BYTES / (maker->plan.samples * maker->frame_bytes), 1);
    for (uint64_t left = maker->recipe->options.burn_in; left; left -= job.generations) {
        job.generations = MIN(left, most);
        TRY(batch_set_step(&maker->batches, job, error));
        TRY(progress_report(progress, 0, error));
    }
    return CW_OK;
}

cw_status maker_fill(maker *maker, const cw_samples *samples, progress *progress, cw_error *error) {
    TRY(recipe_pick(maker->recipe, samples->first, samples->count, maker->numbers, error));
    for (size_t i = 0; i < samples->count; i++)
        begin_sample(maker, samples, i);
    TRY(batch_set_choose_rules(&maker->batches, maker->numbers, samples->count, error));

    cw_batch_job job;
    cw_batch_job_init(&job, sizeof job);
    job.count = samples->count;
    job.cells = maker->present;
    job.result = maker->window;
    job.type = maker->in_bits ? CW_CELL_BIT : CW_CELL_UINT8;
    TRY(burn_in(maker, job, progress, error));
    size_t generations = maker->recipe->last_generation + 1;
    for (size_t done = 0; done < generations;) {
        job.generations = done > 0;
        job.frames = MIN(maker->plan.generations, generations - done);
        TRY(batch_set_step(&maker->batches, job, error));
        read_window(maker, samples, done, job.frames);
        done += job.frames;
        TRY(progress_report(progress, (double)(samples->count * done) / (double)generations,
                            error));
    }
    for (size_t i = 0; i < samples->count && wants_fates(samples); i++)
        tell_fate(maker, samples, i);
    for (size_t i = 0; i < samples->count && (samples->entropies || samples->compressions); i++)
        measure(maker, samples, i);
    return CW_OK;
}
