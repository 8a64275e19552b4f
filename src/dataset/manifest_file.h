/* Reads a dataset's manifest.json, in any layout. Jansson parses one member or one entry of "files"
 * at a time, so a manifest of millions of files need not fit in memory. */
#ifndef DATASET_MANIFEST_FILE_H
#define DATASET_MANIFEST_FILE_H

#include <limits.h>

#include <jansson.h>

#include "base/progress.h"
#include "dataset/manifest.h"

/* Set the first fields; the rest start at 0. Call manifest_file_free even after a failure. */
typedef struct manifest_file {
    uint64_t max_memory;
    /* Takes each well-formed entry. If it is NULL, the entries stay in `root`. */
    cw_status (*visit)(void *user, const manifest_entry *entry, cw_error *error);
    void *user;
    bool is_unfinished; /* a journal of version 1: a line for each entry, and no end */

    char path[PATH_MAX + 64];
    json_t *root; /* after a failure, the members before it */
    const char **rules;
    double bytes; /* of memory, at most */
} manifest_file;

/* `path` is the manifest, its folder, or "-". */
cw_status manifest_file_load(manifest_file *manifest, const char *path, cw_error *error);
cw_status manifest_file_load_in(manifest_file *manifest, const char *folder, const char *name,
                                cw_error *error);
cw_status manifest_file_parse(manifest_file *manifest, const char *json, cw_error *error);
/* Visits an entry on a line of its own, unless it is torn. */
cw_status manifest_file_visit_line(manifest_file *manifest, const char *line, cw_error *error);
void manifest_file_free(manifest_file *manifest);

/* A visitor that needs none of the entries. */
cw_status manifest_skip_entry(void *user, const manifest_entry *entry, cw_error *error);

bool manifest_file_is_ours(const manifest_file *manifest);
/* RECIPE_NEW unless it is one that this cellwarp reads. */
int manifest_file_version(const manifest_file *manifest);
/* False only for a dataset from before cards. */
bool manifest_file_has_card(const manifest_file *manifest);
share manifest_file_share(const manifest_file *manifest);

/* Its tables, as in rule/blocks.h; NULL if it has none. The caller frees them. */
cw_status manifest_file_tables(const manifest_file *manifest, char **tables, cw_error *error);

/* Sets all that the dataset's bytes depend on. The texts belong to the manifest. */
cw_status manifest_file_options(manifest_file *manifest, cw_dataset_options *options,
                                cw_error *error);
/* Refuses the manifest of another run, and names the parameter that differs. */
cw_status manifest_file_compare(const manifest_file *manifest, const recipe *recipe, share share,
                                cw_error *error);

/* Compares the files beside the manifest with their sizes and checksums. */
cw_status manifest_file_verify(const manifest_file *manifest, int threads, progress *progress,
                               size_t *files, cw_error *error);

#endif
