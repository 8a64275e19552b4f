/* The npy and tar formats. Each thread takes a whole shard from the soups to the disk, so that
 * nothing is handed between cores, and some compute while others wait for the disk. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "dataset/format.h"
#include "dataset/shard.h"
#include "dataset/tar.h"
#include "io/formats/npy_header.h"
#include "jobs/task_group.h"

enum {
    SHARD_BYTES = 64 << 20,
    MAX_SHARDS = 100000, /* so that their names sort in order */
};

typedef struct listed_file {
    file_record record;
    uint64_t samples; /* with 0, there is no such file */
} listed_file;

typedef struct writing {
    const recipe *recipe;
    const folder *folder;
    inventory *inventory;
    uint64_t *missing, missing_count; /* the shards to make */
    uint64_t handed_out;              /* of those, to other processes */
    int threads_each;                 /* above 1 where shards are fewer than threads */
    shard_writer **writers;
    listed_file *files; /* by shard */
    manifest *manifest;
} writing;

static uint64_t count_shards(const cw_dataset_options *options) {
    return (options->count - 1) / options->shard_size + 1;
}

/* On the disk, without the labels of npy. */
static uint64_t stored_bytes(const recipe *recipe) {
    return recipe->options.format == CW_DATASET_TAR ? tar_sample_bytes(recipe)
                                                    : recipe_sample_bytes(recipe);
}

static cw_status prepare(recipe *recipe, cw_error *error) {
    cw_dataset_options *options = &recipe->options;
    if (options->pairs)
        return FAIL(error, CW_ERROR_ARGUMENT, "pairs are for the arc format only");
    if (options->format == CW_DATASET_TAR &&
        recipe_sample_bytes(recipe) + NPY_HEADER_SIZE > TAR_MAX_MEMBER_BYTES)
        return FAIL(error, CW_ERROR_ARGUMENT, "a sample in a tar file is below 8 GiB");
    if (!options->shard_size)
        options->shard_size = MAX(SHARD_BYTES / MAX(stored_bytes(recipe), 64), 1);
    if (count_shards(options) > MAX_SHARDS)
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "%" PRIu64 " samples in shards of %" PRIu64 " pass the limit of %d shards; "
                    "make the shards larger",
                    options->count, options->shard_size, MAX_SHARDS);
    size_t each = (size_t)shard_file_count(recipe) * sizeof(listed_file) + sizeof(uint64_t);
    return recipe_hold(recipe, "the list of shards", (double)(count_shards(options) * each), error);
}

static listed_file *files_of(const writing *writing, uint64_t shard) {
    return writing->files + shard * (uint64_t)shard_file_count(writing->recipe);
}

/* Threads may enter different shards at once. */
static void enter_shard(const writing *writing, const shard_records *records) {
    for (int file = 0; file < shard_file_count(writing->recipe); file++)
        files_of(writing, records->shard)[file] =
            (listed_file){records->files[file], shard_file_samples(writing->recipe, records, file)};
    for (int part = 0; part < SPLIT_MAX_PARTS; part++)
        __atomic_fetch_add(&writing->manifest->samples[part], records->samples[part],
                           __ATOMIC_RELAXED);
}

static cw_status note_shard(void *context, const void *result, cw_error *error) {
    const writing *writing = context;
    const shard_records *records = result;
    enter_shard(writing, records);
    for (int file = 0; file < shard_file_count(writing->recipe); file++)
        if (shard_file_samples(writing->recipe, records, file))
            TRY(inventory_note(writing->inventory, &(manifest_entry){.file = records->files[file]},
                               error));
    return CW_OK;
}

static cw_status write_one(void *context, uint64_t place, int worker, progress *progress,
                           cw_error *error) {
    const writing *writing = context;
    shard_writer **own = &writing->writers[worker];
    if (!*own)
        TRY(shard_writer_create(writing->recipe, writing->threads_each, own, error));
    shard_records records;
    TRY(shard_write(*own, writing->folder, writing->missing[place], &records, progress, error));
    return note_shard(context, &records, error);
}

/* Foreseeing a shard draws its rules, so this spares that for one that was never begun. */
static bool has_any_file(const writing *writing, uint64_t shard) {
    shard_records records;
    shard_name_files(writing->recipe, shard, &records);
    for (int file = 0; file < shard_file_count(writing->recipe); file++)
        if (inventory_find(writing->inventory, records.files[file].name))
            return true;
    return false;
}

static cw_status take_shard(const writing *writing, uint64_t shard, bool *taken, cw_error *error) {
    shard_records records;
    TRY(shard_foresee(writing->recipe, shard, &records, error));
    for (int file = 0; file < shard_file_count(writing->recipe); file++) {
        if (!shard_file_samples(writing->recipe, &records, file))
            continue;
        const manifest_entry *kept;
        TRY(inventory_take(writing->inventory, records.files[file].name, &kept, error));
        if (!kept)
            return CW_OK;
        records.files[file] = kept->file;
    }
    enter_shard(writing, &records);
    *taken = true;
    return CW_OK;
}

/* Takes the shards that the inventory has, lists the others, and counts their samples. */
static cw_status find_missing(writing *writing, double *samples, progress *progress,
                              cw_error *error) {
    const inventory *inventory = writing->inventory;
    uint64_t shards = count_shards(&writing->recipe->options);
    if (inventory->count)
        progress_begin(progress, "verifying", "shards", (double)shards);
    for (uint64_t shard = 0; shard < shards; shard++) {
        if (!share_has(inventory->plan->share, shard))
            continue;
        bool taken = false;
        if (inventory->plan->part_count || has_any_file(writing, shard))
            TRY(take_shard(writing, shard, &taken, error));
        if (taken) {
            TRY(progress_report(progress, (double)shard, error));
        } else {
            writing->missing[writing->missing_count++] = shard;
            *samples += (double)shard_samples(writing->recipe, shard);
        }
    }
    return CW_OK;
}

static cw_status list_shards(const writing *writing, cw_error *error) {
    const recipe *recipe = writing->recipe;
    for (uint64_t shard = 0; shard < count_shards(&recipe->options); shard++) {
        if (!share_has(writing->inventory->plan->share, shard))
            continue;
        for (int i = 0; i < shard_file_count(recipe); i++) {
            const listed_file *file = &files_of(writing, shard)[i];
            char members[96];
            if (recipe->options.format == CW_DATASET_TAR && recipe->split.count)
                snprintf(members, sizeof members, "\"split\": \"%s\", \"samples\": %" PRIu64,
                         recipe->split.names[i], file->samples);
            else
                snprintf(members, sizeof members, "\"first\": %" PRIu64 ", \"samples\": %" PRIu64,
                         shard * recipe->options.shard_size, file->samples);
            if (file->samples)
                TRY(manifest_add(writing->manifest, &file->record, members, error));
        }
    }
    return CW_OK;
}

static const void *next_shard(void *context, size_t *size) {
    writing *writing = context;
    *size = sizeof *writing->missing;
    return writing->handed_out < writing->missing_count ? &writing->missing[writing->handed_out++]
                                                        : NULL;
}

static cw_status hand_out(writing *writing, progress *progress, cw_error *error) {
    const cw_dataset_options *options = &writing->recipe->options;
    shard_setup head = {.device = options->device, .max_memory = options->max_memory};
    if (!realpath(folder_path(writing->folder), head.folder))
        return FAIL(error, CW_ERROR_IO, "cannot write %s: %s", folder_path(writing->folder),
                    strerror(errno));
    char *json;
    TRY(manifest_without_files(writing->recipe, (share){0}, &json, error));
    const size_t size = sizeof head + strlen(json) + 1;
    shard_setup *setup = malloc(size);
    if (setup) {
        *setup = head;
        stpcpy(setup->manifest, json);
    }
    free(json);
    const job_batch batch = {.work = shard_work,
                             .setup = setup,
                             .setup_size = size,
                             /* Datasets take the GPU only when asked to. */
                             .device =
                                 options->device == CW_DEVICE_CUDA ? CW_DEVICE_CUDA : CW_DEVICE_CPU,
                             .device_index = options->device_index,
                             .threads = options->threads,
                             .user = writing,
                             .next_job = next_shard,
                             .take_result = note_shard,
                             .any_order = true,
                             .max_waiting = writing->missing_count,
                             .progress = progress};
    cw_status status = setup ? writing->inventory->plan->runner(&batch, error) : FAIL_MEMORY(error);
    free(setup);
    return status;
}

static cw_status make_missing(writing *writing, double samples, progress *progress,
                              cw_error *error) {
    if (!writing->missing_count)
        return CW_OK;
    const recipe *recipe = writing->recipe;
    int threads;
    TRY(sampler_count_threads(recipe, shard_writer_bytes(recipe), &threads, error));
    TRY(folder_check_room(writing->folder, samples * (double)stored_bytes(recipe), error));
    progress_begin(progress, "writing", "samples", samples);
    if (writing->inventory->plan->runner)
        return hand_out(writing, progress, error);
    int writers = (int)MIN((uint64_t)threads, writing->missing_count);
    writing->threads_each = threads / writers;
    writing->writers = (shard_writer **)calloc((size_t)writers, sizeof(shard_writer *));
    if (!writing->writers)
        return FAIL_MEMORY(error);
    pool *pool = NULL;
    cw_status status =
        pool_create(writers, &pool, error)
            ?: task_group_run(pool, write_one, writing, writing->missing_count, progress, error);
    pool_destroy(pool);
    for (int i = 0; i < writers; i++)
        shard_writer_free(writing->writers[i]);
    free((void *)writing->writers);
    return status;
}

static cw_status write_shards(inventory *inventory, manifest *manifest, progress *progress,
                              cw_error *error) {
    uint64_t shards = count_shards(&inventory->recipe->options);
    writing writing = {.recipe = inventory->recipe,
                       .folder = inventory->folder,
                       .inventory = inventory,
                       .missing = calloc(shards, sizeof *writing.missing),
                       .files = calloc(shards * (size_t)shard_file_count(inventory->recipe),
                                       sizeof *writing.files),
                       .manifest = manifest};
    double samples = 0;
    cw_status status = writing.missing && writing.files ? CW_OK : FAIL_MEMORY(error);
    status = status ?: find_missing(&writing, &samples, progress, error) ?: make_missing(&writing, samples, progress, error) ?: list_shards(&writing, error);
    free(writing.missing);
    free(writing.files);
    return status;
}

const dataset_format dataset_shards = {.prepare = prepare, .write = write_shards};
