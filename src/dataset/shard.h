/* Writes shards, one after another. A shard depends only on the recipe and its number. */
#ifndef DATASET_SHARD_H
#define DATASET_SHARD_H

#include <limits.h>

#include "dataset/folder.h"
#include "dataset/sampler.h"
#include "jobs/runner.h"

/* In npy, the files are the frames and the labels. In tar, each part of the split has one. */
typedef struct shard_records {
    uint64_t shard;
    uint64_t samples[SPLIT_MAX_PARTS]; /* in each part */
    file_record files[SPLIT_MAX_PARTS];
} shard_records;

typedef struct shard_writer shard_writer;

/* What each thread of a writer takes, besides its maker. */
double shard_writer_bytes(const recipe *recipe);

/* Call shard_writer_free, which accepts NULL, even if it fails. */
cw_status shard_writer_create(const recipe *recipe, int threads, shard_writer **writer,
                              cw_error *error);
void shard_writer_free(shard_writer *writer);

/* How many samples the shard has. */
uint64_t shard_samples(const recipe *recipe, uint64_t shard);

/* The most that a shard has. */
int shard_file_count(const recipe *recipe);
/* How many samples one of them has. With none, it is not written. */
uint64_t shard_file_samples(const recipe *recipe, const shard_records *records, int file);

void shard_name_files(const recipe *recipe, uint64_t shard, shard_records *records);
/* Fills in all but the files' sizes and checksums, without making a sample. */
cw_status shard_foresee(const recipe *recipe, uint64_t shard, shard_records *records,
                        cw_error *error);

/* Progress is in samples. */
cw_status shard_write(shard_writer *writer, const folder *folder, uint64_t shard,
                      shard_records *records, progress *progress, cw_error *error);

/* For other processes, which write into the same folder. */
typedef struct shard_setup {
    char folder[PATH_MAX];
    cw_device device;
    uint64_t max_memory;
    char manifest[]; /* without its files */
} shard_setup;

/* A job is a shard's number, and a result its shard_records. */
job_work shard_work;

#endif
