/* All tasks of each part of a split, as JSON Lines: the form that Hugging Face's `datasets` reads
 * quickly, and the only way to tell it their splits. */
#ifndef DATASET_ARC_COLLECTION_H
#define DATASET_ARC_COLLECTION_H

#include "dataset/manifest.h"

/* Set the first two; the rest start at 0. */
typedef struct arc_collections {
    const folder *folder;
    const split *split;
    folder_file *files[SPLIT_MAX_PARTS];
    text waiting[SPLIT_MAX_PARTS];
} arc_collections;

/* `json` is a task's file. */
cw_status arc_collections_add(arc_collections *collections, int part, uint64_t index,
                              const char *rule, const char *json, cw_error *error);
/* Always call it, after the last task is in the manifest. It returns `status` if that is a
 * failure. */
cw_status arc_collections_end(arc_collections *collections, manifest *manifest, cw_status status,
                              cw_error *error);

#endif
