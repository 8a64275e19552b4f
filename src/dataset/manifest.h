/* Writes manifest.json, a file's entry at a time: the version, the parameters, then "files". */
#ifndef DATASET_MANIFEST_H
#define DATASET_MANIFEST_H

#include <inttypes.h>

#include "dataset/folder.h"
#include "dataset/recipe.h"
#include "jobs/share.h"

#define MANIFEST_ENTRY "{\"name\": \"%s\", \"bytes\": %" PRIu64 ", \"xxh64\": \"%016" PRIx64 "\""

enum {
    MANIFEST_DRAW_SIZE = 80,
    MANIFEST_MAX_HEAD_BYTES = 96 << 20, /* as text or as a tree, with the most rules */
};

typedef struct manifest_entry {
    file_record file;
    uint32_t attempts; /* this and the next let the drawing of an ARC task go on */
    uint64_t fingerprint;
} manifest_entry;

/* The JSON members for `attempts` and `fingerprint`. */
void manifest_put_draw(const manifest_entry *entry, char members[MANIFEST_DRAW_SIZE]);

/* Starts as {0}. */
typedef struct manifest {
    folder_file *file;
    file_record record; /* once it is ended */
    bool has_files;
    uint64_t samples[SPLIT_MAX_PARTS]; /* in each part of the split, which the format counts */
} manifest;

/* The names of the formats, and then NULL. */
extern const char *const manifest_formats[];

/* The parameters, indented, with only the first few rules. */
void manifest_put_summary(text *text, const recipe *recipe);

/* On one line. The caller frees it. */
cw_status manifest_without_files(const recipe *recipe, share share, char **json, cw_error *error);

/* The recipe's options have their defaults filled in by now. */
cw_status manifest_begin(manifest *manifest, const folder *folder, const recipe *recipe,
                         share share, cw_error *error);
/* `members` is more JSON for the entry, such as `"rule": "B3/S23", "split": "test"`. */
cw_status manifest_add(manifest *manifest, const file_record *record, const char *members,
                       cw_error *error);
/* The entries that follow are not among "files", as they only repeat those in another form. */
cw_status manifest_begin_collections(manifest *manifest, cw_error *error);
/* Always call it. It returns `status` if that is a failure. */
cw_status manifest_end(manifest *manifest, cw_status status, cw_error *error);

#endif
