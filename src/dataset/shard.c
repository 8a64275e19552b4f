#include "dataset/shard.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "dataset/labels.h"
#include "dataset/manifest_file.h"
#include "dataset/tar.h"
#include "io/formats/npy_header.h"

enum {
    LABEL_BYTES =
        CW_SAMPLE_RULE_SIZE + CW_SAMPLE_PART_SIZE + 7 * 8, /* in arrays, but populations */
};

struct shard_writer {
    const recipe *recipe;
    sampler sampler;
    size_t capacity; /* samples made at once */
    cw_samples samples;
    char *text;
};

static bool is_tar(const recipe *recipe) {
    return recipe->options.format == CW_DATASET_TAR;
}

static size_t text_bytes(const recipe *recipe) {
    return is_tar(recipe) ? tar_sample_bytes(recipe) : labels_row_bytes(recipe);
}

double shard_writer_bytes(const recipe *recipe) {
    size_t labels = LABEL_BYTES + recipe->options.frames * 8 + text_bytes(recipe);
    return (double)maker_plan_for(recipe).samples * (double)(recipe_sample_bytes(recipe) + labels);
}

cw_status shard_writer_create(const recipe *recipe, int threads, shard_writer **created,
                              cw_error *error) {
    shard_writer *writer = *created = calloc(1, sizeof *writer);
    if (!writer)
        return FAIL_MEMORY(error);
    writer->recipe = recipe;
    size_t count = MIN(maker_plan_for(recipe).samples * (size_t)threads, shard_samples(recipe, 0));
    writer->capacity = count;
    cw_samples *samples = &writer->samples;
    samples->cells = calloc(count, recipe_sample_bytes(recipe));
    samples->rules = calloc(count, sizeof *samples->rules);
    samples->long_rules = (const char **)calloc(count, sizeof *samples->long_rules);
    samples->parts = calloc(count, sizeof *samples->parts);
    samples->densities = calloc(count, sizeof *samples->densities);
    samples->populations = calloc(count * recipe->options.frames, sizeof *samples->populations);
    samples->died = calloc(count, sizeof *samples->died);
    samples->cycle_starts = calloc(count, sizeof *samples->cycle_starts);
    samples->periods = calloc(count, sizeof *samples->periods);
    writer->text = calloc(count, text_bytes(recipe));
    if (recipe->options.measures) {
        samples->entropies = calloc(count, sizeof *samples->entropies);
        samples->compressions = calloc(count, sizeof *samples->compressions);
        if (!samples->entropies || !samples->compressions)
            return FAIL_MEMORY(error);
    }
    if (!samples->cells || !samples->rules || !samples->long_rules || !samples->parts ||
        !samples->densities || !samples->populations || !samples->died || !samples->cycle_starts ||
        !samples->periods || !writer->text)
        return FAIL_MEMORY(error);
    return sampler_open(&writer->sampler, recipe, threads, error);
}

void shard_writer_free(shard_writer *writer) {
    if (!writer)
        return;
    sampler_close(&writer->sampler);
    free(writer->samples.cells);
    free(writer->samples.rules);
    free((void *)writer->samples.long_rules);
    free(writer->samples.parts);
    free(writer->samples.densities);
    free(writer->samples.populations);
    free(writer->samples.died);
    free(writer->samples.cycle_starts);
    free(writer->samples.periods);
    free(writer->samples.entropies);
    free(writer->samples.compressions);
    free(writer->text);
    free(writer);
}

uint64_t shard_samples(const recipe *recipe, uint64_t shard) {
    const cw_dataset_options *options = &recipe->options;
    return MIN(options->shard_size, options->count - shard * options->shard_size);
}

int shard_file_count(const recipe *recipe) {
    return is_tar(recipe) ? MAX(recipe->split.count, 1) : 2;
}

uint64_t shard_file_samples(const recipe *recipe, const shard_records *records, int file) {
    return is_tar(recipe) ? records->samples[file] : shard_samples(recipe, records->shard);
}

void shard_name_files(const recipe *recipe, uint64_t shard, shard_records *records) {
    *records = (shard_records){.shard = shard};
    for (int file = 0; file < shard_file_count(recipe); file++) {
        char *name = records->files[file].name;
        if (is_tar(recipe))
            snprintf(name, FILE_NAME_SIZE, "samples%s%s-%05u.tar", recipe->split.count ? "-" : "",
                     recipe->split.names[file], (unsigned)shard);
        else
            snprintf(name, FILE_NAME_SIZE, file ? "labels-%05u.csv" : "frames-%05u.npy",
                     (unsigned)shard);
    }
}

cw_status shard_foresee(const recipe *recipe, uint64_t shard, shard_records *records,
                        cw_error *error) {
    shard_name_files(recipe, shard, records);
    const uint64_t count = shard_samples(recipe, shard);
    if (!recipe->split.count || recipe->part >= 0) {
        records->samples[MAX(recipe->part, 0)] = count;
        return CW_OK;
    }
    uint32_t numbers[256];
    for (uint64_t done = 0; done < count; done += COUNT_OF(numbers)) {
        const size_t size = MIN(count - done, COUNT_OF(numbers));
        TRY(recipe_pick(recipe, shard * recipe->options.shard_size + done, size, numbers, error));
        for (size_t i = 0; i < size; i++)
            records->samples[recipe_rule_part(recipe, numbers[i])]++;
    }
    return CW_OK;
}

/* For an array of `count` samples or, with 0, for one sample. */
static void format_array_header(const recipe *recipe, uint64_t count,
                                char header[NPY_HEADER_SIZE]) {
    uint64_t shape[1 + RECIPE_MAX_AXES] = {count};
    const int axes = recipe_sample_shape(recipe, shape + 1);
    npy_format_header(shape + !count, axes + (count > 0), header);
}

static cw_status write_text(const shard_writer *writer, const char *end, folder_file *file,
                            cw_error *error) {
    return folder_file_write(file, writer->text, (size_t)(end - writer->text), error);
}

/* A shard while it is written. */
typedef struct open_shard {
    const folder *folder;
    shard_records *records;
    folder_file *files[SPLIT_MAX_PARTS];
} open_shard;

static cw_status open_file(open_shard *shard, int file, cw_error *error) {
    return folder_file_open(shard->folder, shard->records->files[file].name, &shard->files[file],
                            error);
}

static cw_status put_npy(const shard_writer *writer, open_shard *shard, cw_error *error) {
    const recipe *recipe = writer->recipe;
    const cw_samples *samples = &writer->samples;
    if (!shard->files[0]) {
        char header[NPY_HEADER_SIZE];
        format_array_header(recipe, shard_samples(recipe, shard->records->shard), header);
        TRY(open_file(shard, 0, error) ?: open_file(shard, 1, error));
        TRY(folder_file_write(shard->files[0], header, sizeof header, error));
        TRY(write_text(writer, labels_put_header(recipe, writer->text), shard->files[1], error));
    }
    TRY(folder_file_write(shard->files[0], samples->cells,
                          samples->count * recipe_sample_bytes(recipe), error));
    return write_text(writer, labels_put_rows(recipe, samples, writer->text), shard->files[1],
                      error);
}

static cw_status put_tar(const shard_writer *writer, open_shard *shard, cw_error *error) {
    const recipe *recipe = writer->recipe;
    const cw_samples *samples = &writer->samples;
    char header[NPY_HEADER_SIZE];
    format_array_header(recipe, 0, header);
    for (int part = 0; part < shard_file_count(recipe); part++) {
        char *end = writer->text;
        for (size_t i = 0; i < samples->count; i++)
            if (strcmp(samples->parts[i], recipe->split.names[part]) == 0)
                end = tar_put_sample(recipe, samples, i, header, end);
        if (end == writer->text)
            continue;
        if (!shard->files[part])
            TRY(open_file(shard, part, error));
        TRY(write_text(writer, end, shard->files[part], error));
    }
    return CW_OK;
}

static cw_status write_samples(shard_writer *writer, open_shard *shard, progress *progress,
                               cw_error *error) {
    const recipe *recipe = writer->recipe;
    shard_records *records = shard->records;
    const uint64_t count = shard_samples(recipe, records->shard);
    cw_samples *samples = &writer->samples;
    for (uint64_t done = 0; done < count; done += samples->count) {
        samples->first = records->shard * recipe->options.shard_size + done;
        samples->count = MIN(writer->capacity, count - done);
        struct progress part = progress_part(progress, (double)done, 1);
        TRY(sampler_fill(&writer->sampler, samples, &part, error));
        for (size_t i = 0; i < samples->count; i++)
            records->samples[MAX(split_find(&recipe->split, samples->parts[i]), 0)]++;
        TRY((is_tar(recipe) ? put_tar : put_npy)(writer, shard, error));
    }
    static const char end[TAR_END_BYTES];
    for (int file = 0; is_tar(recipe) && file < SPLIT_MAX_PARTS; file++)
        if (shard->files[file])
            TRY(folder_file_write(shard->files[file], end, sizeof end, error));
    return progress_report(progress, (double)count, error);
}

cw_status shard_write(shard_writer *writer, const folder *folder, uint64_t number,
                      shard_records *records, progress *progress, cw_error *error) {
    shard_name_files(writer->recipe, number, records);
    open_shard shard = {.folder = folder, .records = records};
    cw_status status = write_samples(writer, &shard, progress, error);
    for (int file = 0; file < SPLIT_MAX_PARTS; file++)
        status = folder_file_close(shard.files[file], status, &records->files[file], error);
    return status;
}

static cw_status write_taken(job_worker *worker, shard_writer *writer, const folder *folder,
                             cw_error *error) {
    double samples = 0;
    for (const uint64_t *job; (job = worker->take(worker));) {
        shard_records records;
        progress part = progress_part(&worker->progress, samples, 1);
        TRY(shard_write(writer, folder, *job, &records, &part, error));
        samples += (double)shard_samples(writer->recipe, records.shard);
        if (!worker->give(worker, &records, sizeof records))
            return FAIL(error, CW_CANCELLED, "cancelled while writing");
    }
    return CW_OK;
}

cw_status shard_work(job_worker *worker, const void *given, cw_error *error) {
    const shard_setup *setup = given;
    cw_dataset_options options;
    cw_dataset_options_init(&options, sizeof options);
    options.device = setup->device;
    options.device_index = worker->device_index;
    options.threads = worker->threads;
    options.max_memory = setup->max_memory;
    manifest_file manifest = {0};
    recipe recipe = {0};
    folder *folder = NULL;
    shard_writer *writer = NULL;
    int threads = 1;
    cw_status status = manifest_file_parse(&manifest, setup->manifest, error);
    status = status ?: manifest_file_options(&manifest, &options, error);
    status =
        status ?: recipe_read(&options, manifest_file_version(&manifest), NULL, &recipe, error);
    manifest_file_free(&manifest);
    if (status == CW_OK && (status = folder_visit(setup->folder, &folder, error)) != CW_OK)
        error_prefix(error, "all ranks must share the dataset's file system: ");
    status = status ?: sampler_count_threads(&recipe, shard_writer_bytes(&recipe), &threads, error);
    status = status ?: shard_writer_create(&recipe, threads, &writer, error);
    status = status ?: write_taken(worker, writer, folder, error);
    shard_writer_free(writer);
    folder_close(folder);
    recipe_free(&recipe);
    return status;
}
