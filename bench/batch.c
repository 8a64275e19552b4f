/* Times a batch through the public calls, and checks a sample of its worlds against the reference.
 */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "engine/batch/items.h"
#include "support/random.h"

static const char *const TYPE_NAMES[] = {"uint8",   "int8",     "int16",   "int32",   "int64",
                                         "float16", "bfloat16", "float32", "float64", "bit"};

enum {
    NAME_SIZE = 32
};

/* The reference checks 16 worlds, or as few as 2 if they would take more updates than this. */
static const double CHECKED_UPDATES = 1e7;

typedef struct trial {
    cw_batch_options options;
    cw_batch_job job;
    char (*names)[NAME_SIZE];
    const char **rules;
    uint8_t *cells, *result, *expected;
    size_t world_bytes;
    int64_t world_cells, repeats;
    double seconds, create_seconds;
} trial;

static void name_random_rule(dice *dice, char *at) {
    const uint64_t counts = roll_bits(dice);
    for (int i = 0; i < 18; i++) {
        at = stpcpy(at, i == 0 ? "B" : i == 9 ? "/S" : "");
        if (i && counts >> i & 1)
            *at++ = (char)('0' + i % 9);
    }
    *at = '\0';
}

static cw_status read_settings(settings settings, trial *trial, cw_error *error) {
    cw_batch_options *options = &trial->options;
    cw_batch_options_init(options, sizeof *options);
    const char *kernel = setting_text(settings, "kernel", "cpu");
    options->device = strcmp(kernel, "cuda") == 0 ? CW_DEVICE_CUDA : CW_DEVICE_CPU;
    if (options->device == CW_DEVICE_CPU && strcmp(kernel, "cpu") != 0)
        setenv("CELLWARP_ISA", kernel, 1);
    options->width = setting_number(settings, "width", 32);
    options->height = setting_number(settings, "height", options->width);
    options->depth = setting_number(settings, "layers", 0);
    options->edges = setting_number(settings, "wrap", 1) ? CW_EDGES_WRAP : CW_EDGES_DEAD;
    options->threads = (int)setting_number(settings, "threads", options->device == CW_DEVICE_CPU);
    options->rule_count = (size_t)MAX(1, setting_number(settings, "rules", 1));
    cw_batch_job *job = &trial->job;
    cw_batch_job_init(job, sizeof *job);
    job->count = (uint64_t)MAX(1, setting_number(settings, "count", 4096));
    job->generations = (uint64_t)setting_number(settings, "generations", 256);
    job->frames = (uint64_t)MAX(1, setting_number(settings, "frames", 1));
    job->noise = strtod(setting_text(settings, "noise", "0"), NULL);
    job->on_device = options->device == CW_DEVICE_CUDA && setting_number(settings, "on_device", 1);
    trial->repeats = MAX(1, setting_number(settings, "repeats", 3));
    const char *type = setting_text(settings, "type", "uint8");
    for (; strcmp(type, TYPE_NAMES[job->type]) != 0; job->type++)
        if (job->type == CW_CELL_BIT)
            return FAIL(error, CW_ERROR_ARGUMENT, "unknown type %s", type);
    return CW_OK;
}

/* Several rules are random Life-like ones, unless `only_rule` has a # for each of the numbers. */
static cw_status make_rules(const char *only_rule, size_t numbers, trial *trial, cw_error *error) {
    const size_t count = trial->options.rule_count;
    trial->names = calloc(count, NAME_SIZE);
    trial->options.rules = trial->rules = (const char **)calloc(count, sizeof *trial->rules);
    if (!trial->names || !trial->rules)
        return FAIL_MEMORY(error);
    dice dice = {1, 0};
    for (size_t i = 0; i < count; i++) {
        const char *mark = strchr(only_rule, '#');
        if (mark)
            snprintf(trial->names[i], NAME_SIZE, "%.*s%d%s", (int)(mark - only_rule), only_rule,
                     (int)(i % numbers), mark + 1);
        else
            name_random_rule(&dice, trial->names[i]);
        trial->rules[i] = count > 1 ? trial->names[i] : only_rule;
    }
    return CW_OK;
}

static cw_status make_soups(trial *trial, cw_error *error) {
    cw_batch_job *job = &trial->job;
    const batch_setup shape = {.width = trial->options.width,
                               .height = trial->options.height,
                               .depth = MAX(1, trial->options.depth)};
    trial->world_cells = shape.width * shape.height * shape.depth;
    trial->world_bytes = (size_t)batch_world_bytes(&shape, job->type);
    job->cells = trial->cells = calloc(job->count, trial->world_bytes);
    job->result = trial->result = calloc(job->count * job->frames, trial->world_bytes);
    trial->expected = calloc(job->frames, trial->world_bytes);
    if (!trial->cells || !trial->result || !trial->expected)
        return FAIL_MEMORY(error);
    const size_t size = (size_t)batch_item_bytes(job->type),
                 bytes = job->count * trial->world_bytes;
    const uint64_t one = batch_item_of_state(job->type, 1);
    const uint64_t lowest_bits = UINT64_MAX / (UINT64_MAX >> (64 - 8 * size));
    dice dice = {2, 0};
    uint64_t bits = 0;
    for (size_t at = 0; at < bytes; at += 8) {
        bits = job->type == CW_CELL_BIT || at % 64 == 0 ? roll_bits(&dice) : bits >> 1;
        const uint64_t items = job->type == CW_CELL_BIT ? bits : (bits & lowest_bits) * one;
        memcpy(trial->cells + at, &items, MIN(8, bytes - at));
    }
    return CW_OK;
}

/* The first call is not timed, as it may compile. */
static cw_status time_calls(cw_batch *batch, const cw_batch_job *job, gpu *gpu, trial *trial,
                            cw_error *error) {
    for (int64_t round = 0; round <= trial->repeats; round++) {
        const double start = clock_seconds();
        TRY(cw_batch_step(batch, job, error));
        if (gpu)
            gpu_wait_for_all(gpu);
        trial->seconds = round ? fmin(trial->seconds, clock_seconds() - start) : INFINITY;
    }
    return CW_OK;
}

static cw_status time_on_device(cw_batch *batch, trial *trial, cw_error *error) {
    cw_batch_job job = trial->job;
    const size_t bytes = job.count * trial->world_bytes;
    gpu *gpu;
    TRY(gpu_open(0, &gpu, error));
    gpu_address cells = 0, result = 0;
    cw_status status = gpu_allocate(gpu, bytes, &cells, error)
                           ?: gpu_allocate(gpu, bytes * job.frames, &result, error);
    memcpy((void *)&job.cells, &cells, sizeof cells);
    memcpy((void *)&job.result, &result, sizeof result);
    status = status ?: gpu_upload(gpu, cells, trial->cells, bytes, error);
    status = status ?: time_calls(batch, &job, gpu, trial, error);
    status = status ?: gpu_download(gpu, trial->result, result, bytes * job.frames, error);
    gpu_release(gpu, result);
    gpu_release(gpu, cells);
    gpu_close(gpu);
    return status;
}

static cw_status check_world(const trial *trial, uint64_t world, cw_error *error) {
    cw_batch_options options = trial->options;
    options.device = CW_DEVICE_CPU;
    options.reference = true;
    options.rules += world % options.rule_count;
    options.rule_count = 1;
    cw_batch_job job = trial->job;
    job.count = 1;
    job.noise_first_world = world;
    job.on_device = false;
    job.cells = trial->cells + world * trial->world_bytes;
    job.result = trial->expected;
    cw_batch *reference;
    const cw_status status =
        cw_batch_create(&options, &reference, error) ?: cw_batch_step(reference, &job, error);
    cw_batch_free(reference);
    const size_t bytes = job.frames * trial->world_bytes;
    if (status == CW_OK && memcmp(trial->expected, trial->result + world * bytes, bytes) != 0)
        return FAIL(error, CW_ERROR_DEVICE, "world %" PRIu64 " differs from the reference", world);
    return status;
}

static cw_status time_and_check(cw_batch *batch, trial *trial, cw_error *error) {
    const cw_batch_job *job = &trial->job;
    TRY(make_soups(trial, error));
    TRY(job->on_device ? time_on_device(batch, trial, error)
                       : time_calls(batch, job, NULL, trial, error));
    const double updates =
        (double)trial->world_cells * (double)(job->generations + job->frames - 1);
    const int64_t last = (int64_t)job->count - 1;
    const int64_t checked = MIN(last + 1, (int64_t)fmax(2, fmin(16, CHECKED_UPDATES / updates)));
    dice dice = {3, 0};
    for (int64_t i = 0; i < checked; i++)
        TRY(check_world(trial, (uint64_t)(i < 2 ? i * last : roll(&dice, 0, last)), error));
    printf(
        "{\"seconds\": %.6g, \"rate\": %.4g, \"create_seconds\": %.3g, \"checked_worlds\": %" PRId64
        "}\n",
        trial->seconds, updates * (double)job->count / trial->seconds, trial->create_seconds,
        checked);
    return CW_OK;
}

cw_status measure_batch(settings settings, cw_error *error) {
    trial trial = {0};
    cw_batch *batch = NULL;
    cw_status status =
        read_settings(settings, &trial, error)
            ?: make_rules(setting_text(settings, "rule", "B3/S23"),
                          (size_t)MAX(1, setting_number(settings, "numbers", 256)), &trial, error);
    const double start = clock_seconds();
    status = status ?: cw_batch_create(&trial.options, &batch, error);
    trial.create_seconds = clock_seconds() - start;
    status = status ?: time_and_check(batch, &trial, error);
    cw_batch_free(batch);
    free(trial.names);
    free((void *)trial.rules);
    free(trial.cells);
    free(trial.result);
    free(trial.expected);
    return status;
}
