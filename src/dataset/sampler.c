#include "dataset/sampler.h"

#include <stdlib.h>

#include "base/cpu.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/sized.h"
#include "dataset/batch_set.h"
#include "jobs/task_group.h"

struct cw_sampler {
    recipe recipe;
    sampler sampler;
};

typedef struct filling {
    sampler *sampler;
    const cw_samples *samples;
    uint64_t chunk; /* samples in a task */
} filling;

cw_status sampler_count_threads(const recipe *recipe, double extra_bytes, int *threads,
                                cw_error *error) {
    const cw_dataset_options *options = &recipe->options;
    if (options->threads < 0 || options->threads > POOL_MAX_THREADS)
        return FAIL(error, CW_ERROR_ARGUMENT, "%d threads: the limit is %d", options->threads,
                    POOL_MAX_THREADS);
    double each = maker_plan_for(recipe).bytes + batch_set_bytes(recipe) + extra_bytes;
    uint64_t available = memory_available();
    TRY(memory_check("making these samples", recipe->held_bytes + each, "this machine", available,
                     options->max_memory, error));
    /* Half is left to a GPU's pinned memory, and to what the allocator keeps. */
    double room =
        ((double)MIN(available, options->max_memory ?: UINT64_MAX) - recipe->held_bytes) / 2;
    int wanted = options->threads ?: MIN(cpu_count(), POOL_MAX_THREADS);
    *threads = (int)MAX(MIN(room / each, wanted), 1);
    return CW_OK;
}

cw_status sampler_open(sampler *sampler, const recipe *recipe, int threads, cw_error *error) {
    *sampler = (struct sampler){.recipe = recipe};
    TRY(pool_create(threads, &sampler->pool, error));
    sampler->makers = (maker **)calloc((size_t)threads, sizeof(maker *));
    return sampler->makers ? maker_create(recipe, sampler->makers, error) : FAIL_MEMORY(error);
}

void sampler_close(sampler *sampler) {
    for (int i = 0; sampler->makers && i < pool_threads(sampler->pool); i++)
        maker_free(sampler->makers[i]);
    free((void *)sampler->makers);
    pool_destroy(sampler->pool);
}

static cw_samples slice(const recipe *recipe, cw_samples samples, uint64_t skipped,
                        uint64_t count) {
    uint64_t frames = skipped * recipe->options.frames;
    samples.first += skipped;
    samples.count = MIN(count, samples.count - skipped);
#define SKIP(array, items) (samples.array = samples.array ? samples.array + (items) : NULL)
    SKIP(cells, frames * recipe_frame_bytes(recipe, recipe->options.packed));
    SKIP(rules, skipped);
    SKIP(long_rules, skipped);
    SKIP(parts, skipped);
    SKIP(densities, skipped);
    SKIP(populations, frames);
    SKIP(died, skipped);
    SKIP(cycle_starts, skipped);
    SKIP(periods, skipped);
    SKIP(entropies, skipped);
    SKIP(compressions, skipped);
#undef SKIP
    return samples;
}

static cw_status fill_chunk(void *context, uint64_t index, int worker, progress *progress,
                            cw_error *error) {
    const filling *filling = context;
    const recipe *recipe = filling->sampler->recipe;
    maker **own = &filling->sampler->makers[worker];
    cw_status status = *own ? CW_OK : maker_create(recipe, own, error);
    if (status != CW_OK) {
        maker_free(*own);
        *own = NULL;
        return status;
    }
    cw_samples chunk = slice(recipe, *filling->samples, index * filling->chunk, filling->chunk);
    return maker_fill(*own, &chunk, progress, error);
}

cw_status sampler_fill(sampler *sampler, const cw_samples *samples, progress *progress,
                       cw_error *error) {
    if (!samples->count)
        return CW_OK;
    filling filling = {sampler, samples, maker_plan_for(sampler->recipe).samples};
    uint64_t chunks = (samples->count - 1) / filling.chunk + 1;
    return task_group_run(sampler->pool, fill_chunk, &filling, chunks, progress, error);
}

void cw_samples_init(cw_samples *samples, size_t struct_size) {
    sized_init(samples, struct_size, &(cw_samples){0}, sizeof(cw_samples));
}

cw_status cw_sampler_create(const cw_dataset_options *options, cw_sampler **created,
                            cw_error *error) {
    *created = NULL;
    cw_sampler *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    int threads = 1;
    cw_status status = recipe_read(options, RECIPE_NEW, NULL, &made->recipe, error)
                           ?: sampler_count_threads(&made->recipe, 0, &threads, error)
                           ?: sampler_open(&made->sampler, &made->recipe, threads, error);
    if (status == CW_OK)
        *created = made;
    else
        cw_sampler_free(made);
    return status;
}

void cw_sampler_free(cw_sampler *sampler) {
    if (!sampler)
        return;
    sampler_close(&sampler->sampler);
    recipe_free(&sampler->recipe);
    free(sampler);
}

cw_status cw_sampler_fill(cw_sampler *sampler, const cw_samples *given, cw_error *error) {
    cw_samples samples;
    cw_samples_init(&samples, sizeof samples);
    TRY(sized_read(&samples, given, error));
    if (samples.count && samples.count - 1 > UINT64_MAX - samples.first)
        return FAIL(error, CW_ERROR_ARGUMENT, "samples are numbered below 2^64");
    if (samples.entropies || samples.compressions) {
        if (!samples.cells)
            return FAIL(error, CW_ERROR_ARGUMENT,
                        "entropies and compressions need the array of cells");
        TRY(recipe_check_measures(&sampler->recipe, error));
    }
    const cw_dataset_options *options = &sampler->recipe.options;
    progress progress = {.callback = options->progress, .user = options->progress_user};
    progress_begin(&progress, "sampling", "samples", (double)samples.count);
    return sampler_fill(&sampler->sampler, &samples, &progress, error);
}
