/* What each format of datasets fills in. write.c opens the folder and the manifest, and commits. */
#ifndef DATASET_FORMAT_H
#define DATASET_FORMAT_H

#include "base/progress.h"
#include "dataset/inventory.h"

typedef struct dataset_format {
    /* Refuses options that the format cannot serve, and fills in its defaults among
     * `recipe->options`, before anything is written. The count is at least 1. */
    cw_status (*prepare)(recipe *recipe, cw_error *error);
    /* Writes the files, and adds each to the manifest, in an order that threads do not change. */
    cw_status (*write)(inventory *inventory, manifest *manifest, progress *progress,
                       cw_error *error);
} dataset_format;

extern const dataset_format dataset_shards, dataset_arc;

#endif
