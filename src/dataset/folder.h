/* The folder that a dataset goes to. Files wait in a hidden folder within it, and take their places
 * on commit, the manifest last. So a folder with a manifest always holds a whole dataset.
 *
 * Ours are manifest.json, and the shards and tasks that it lists, and a card that nobody has
 * edited. No other file is ever touched. */
#ifndef DATASET_FOLDER_H
#define DATASET_FOLDER_H

#include <cellwarp/common.h>

#define MANIFEST_NAME "manifest.json"
/* A manifest is known as ours by its "kind". */
#define MANIFEST_KIND "cellwarp dataset"
#define MANIFEST_PART_KIND "cellwarp dataset part"
#define STAGING_NAME ".cellwarp-unfinished"
#define JOURNAL_NAME "journal"
#define MANIFEST_VERSION_KEY "format_version"
#define MANIFEST_COLLECTIONS_KEY "collections"

enum {
    FILE_NAME_SIZE = 56
};

typedef struct folder folder;

/* True for frames-N.npy, labels-N.csv, samples[-PART]-N.tar, task-N.json and tasks[-PART].jsonl. */
bool folder_is_data_name(const char *name);

/* Makes and locks it. Call folder_close even if it fails. */
cw_status folder_open(const char *path, folder **folder, cw_error *error);
/* Opens the hidden folder of another process, only to write files in it. Call folder_close even if
 * it fails. */
cw_status folder_visit(const char *path, folder **folder, cw_error *error);
/* Checks what it holds, and opens the hidden folder: empty, unless `reuse` is set. */
cw_status folder_stage(folder *folder, bool overwrite, bool reuse, cw_error *error);
/* From now on, the hidden folder outlasts a failure. */
void folder_keep_staging(folder *folder);
bool folder_commit_was_cut(const folder *folder);
/* Takes back a file that such a commit had moved already. */
void folder_recall(const folder *folder, const char *name);
/* Clears up, once the manifest is in its place. */
void folder_end_commit(folder *folder);
/* Refuses early what cannot fit on the disk. */
cw_status folder_check_room(const folder *folder, double bytes, cw_error *error);
cw_status folder_commit(folder *folder, cw_error *error);
/* Without a commit, it leaves all as it was found, but for a hidden folder that is kept. Accepts
 * NULL. */
void folder_close(folder *folder);

/* For file.c: the hidden folder's descriptor, and the path that messages give. */
int folder_staging(const folder *folder);
const char *folder_path(const folder *folder);
void folder_sync_on_commit(folder *folder);

/* What the manifest says of a file. */
typedef struct file_record {
    char name[FILE_NAME_SIZE];
    uint64_t bytes;
    uint64_t checksum; /* XXH64 */
} file_record;

/* Compares the file whose path is `from`, `within` and its name with its record. Unless `copy_to`
 * is NULL, it also becomes one of that folder's new files, and is not synced. */
cw_status file_verify(const char *from, const char *within, const file_record *listed,
                      const folder *copy_to, cw_error *error);

/* Threads may write different files at once. */
typedef struct folder_file folder_file;

cw_status folder_file_open(const folder *folder, const char *name, folder_file **file,
                           cw_error *error);
/* Not buffered. */
cw_status folder_file_write(folder_file *file, const void *bytes, size_t size, cw_error *error);
/* Frees the file, which may be NULL. If `status` is CW_OK, it first syncs the file and fills in
 * the record, unless that is NULL; otherwise it returns `status`. */
cw_status folder_file_close(folder_file *file, cw_status status, file_record *record,
                            cw_error *error);

/* A whole small file. All such files are synced together, on commit. */
cw_status folder_put(folder *folder, const char *name, const void *bytes, size_t size,
                     file_record *record, cw_error *error);
/* Reads one back, as a string. */
cw_status folder_get(const folder *folder, const char *name, char *text, size_t size,
                     cw_error *error);

#endif
