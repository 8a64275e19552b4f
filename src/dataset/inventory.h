/* The files that need not be made again: those in an earlier run's journal, or in the manifests of
 * parts. The journal's header is the manifest without its files, and each record is a file's entry,
 * in the order in which the files were finished. */
#ifndef DATASET_INVENTORY_H
#define DATASET_INVENTORY_H

#include "dataset/manifest.h"
#include "dataset/plan.h"
#include "jobs/journal.h"

typedef struct known_file {
    manifest_entry entry;
    const char *part; /* the folder that has the file; NULL for ours */
} known_file;

typedef struct inventory {
    const dataset_plan *plan;
    recipe *recipe;
    folder *folder;
    journal journal;
    bool had_files, has_new_files; /* in the journal: of an earlier run, and of this one */
    bool whole;                    /* the folder has the finished dataset already */
    const char *part;              /* that is being read */
    known_file *files;             /* by name */
    size_t count, capacity;
} inventory;

/* Of what --resume would find at `path`: its version, or RECIPE_NEW; whether it has a card; and its
 * tables, or NULL, which the caller frees. */
cw_status inventory_peek(const char *path, bool overwrite, int *version, bool *has_card,
                         char **tables, cw_error *error);

/* Opens the folder too, and takes up the files that an earlier run of the same recipe has finished.
 * Call inventory_close even if it fails. */
cw_status inventory_open(inventory *inventory, recipe *recipe, const dataset_plan *plan,
                         const char *path, progress *progress, cw_error *error);
/* `status` is the run's. True if it has failed, and finished files stay for the next. */
bool inventory_close(inventory *inventory, cw_status status);

/* NULL if it is not known. */
const known_file *inventory_find(const inventory *inventory, const char *name);
/* If the file is known and matches its checksum, puts it among the folder's new files; if not,
 * `*kept` is NULL. A part that lacks it is a failure. */
cw_status inventory_take(const inventory *inventory, const char *name, const manifest_entry **kept,
                         cw_error *error);

/* Enters a finished file in the journal. Threads may do so at once. */
cw_status inventory_note(inventory *inventory, const manifest_entry *entry, cw_error *error);

#endif
