#include "dataset/inventory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/error.h"
#include "dataset/manifest_file.h"

#define JOURNAL_PATH STAGING_NAME "/" JOURNAL_NAME

static const journal_kind DATASET_FILES = {"dataset files", 2, MANIFEST_MAX_HEAD_BYTES, NULL};

static cw_status add_file(void *user, const manifest_entry *entry, cw_error *error) {
    inventory *self = user;
    /* qsort takes two pointers for each. */
    TRY(recipe_hold(self->recipe, "the list of finished files",
                    sizeof(known_file) + 2 * sizeof(void *), error));
    known_file *files = array_make_room(self->files, self->count, &self->capacity, sizeof *files);
    if (!files)
        return FAIL_MEMORY(error);
    self->files = files;
    files[self->count++] = (known_file){*entry, self->part};
    return CW_OK;
}

/* The first part says how many there are. */
static cw_status read_part(inventory *self, manifest_file *manifest, part *read, const part *first,
                           cw_error *error) {
    TRY(manifest_file_load_in(manifest, self->part, MANIFEST_NAME, error));
    *read = (part){self->part, manifest_file_share(manifest)};
    if (!read->share.count)
        return FAIL(error, CW_ERROR_INPUT, "%s is not a part as --shard writes it", self->part);
    const share wanted = {read->share.index, first->share.count};
    return manifest_file_compare(manifest, self->recipe, wanted, error);
}

static cw_status read_parts(inventory *self, cw_error *error) {
    const size_t count = self->plan->part_count;
    part *parts = calloc(count, sizeof *parts);
    cw_status status = parts ? CW_OK : FAIL_MEMORY(error);
    for (size_t i = 0; status == CW_OK && i < count; i++) {
        manifest_file manifest = {self->recipe->options.max_memory, add_file, .user = self};
        self->part = self->plan->parts[i];
        status = read_part(self, &manifest, &parts[i], parts, error);
        manifest_file_free(&manifest);
    }
    status = status ?: parts_sort(parts, count, sizeof *parts, error);
    free(parts);
    return status;
}

typedef struct verifying {
    const char *folder;
    progress *progress;
} verifying;

static cw_status verify_file(void *user, const manifest_entry *entry, cw_error *error) {
    const verifying *self = user;
    if (file_verify(self->folder, "/", &entry->file, NULL, NULL) != CW_OK)
        return CW_ERROR_INPUT;
    return progress_report(self->progress, self->progress->state.done + 1, error);
}

/* A manifest of the same run may be replaced, and need not be if its files are intact. */
static cw_status look_at_finished(inventory *self, bool *replace, progress *progress,
                                  cw_error *error) {
    const char *path = folder_path(self->folder);
    manifest_file manifest = {self->recipe->options.max_memory, manifest_skip_entry, .user = NULL};
    cw_status status = manifest_file_load_in(&manifest, path, MANIFEST_NAME, error);
    const bool found = manifest.root;
    if (found && status != CW_ERROR_MEMORY)
        status = manifest_file_compare(&manifest, self->recipe, self->plan->share, error);
    manifest_file_free(&manifest);
    if (status != CW_OK)
        return (*replace || !found) && status != CW_ERROR_MEMORY ? CW_OK : status;
    *replace = true;
    progress_begin(progress, "verifying", "files", 0);
    manifest = (manifest_file){.visit = verify_file, .user = &(verifying){path, progress}};
    status = manifest_file_load_in(&manifest, path, MANIFEST_NAME, error);
    manifest_file_free(&manifest);
    self->whole = status == CW_OK;
    return status == CW_ERROR_INPUT ? CW_OK : status;
}

/* Reads the journal as if it were a manifest, which one of version 1 is, but for its end. */
static cw_status load_journal(manifest_file *stored, const char *folder, cw_error *error) {
    snprintf(stored->path, sizeof stored->path, "%s/" JOURNAL_PATH, folder);
    journal_reader reader;
    cw_status status = journal_read(&reader, &DATASET_FILES, stored->path, error);
    stored->is_unfinished = status == CW_ERROR_INPUT;
    if (stored->is_unfinished)
        status = manifest_file_load_in(stored, folder, JOURNAL_PATH, error);
    else
        status =
            status ?: manifest_file_parse(stored, journal_header(reader.head.characters), error);
    for (const char *line; !status && !stored->is_unfinished && (line = journal_next(&reader));)
        status = manifest_file_visit_line(stored, line, error);
    status = status ?: journal_check(&reader, error);
    journal_reader_close(&reader);
    return status;
}

static cw_status stop_at_entry(void *user, const manifest_entry *entry, cw_error *error) {
    (void)user, (void)entry, (void)error;
    return CW_CANCELLED;
}

cw_status inventory_peek(const char *path, bool overwrite, int *version, bool *has_card,
                         char **tables, cw_error *error) {
    manifest_file stored = {MANIFEST_MAX_HEAD_BYTES, stop_at_entry, .user = NULL};
    load_journal(&stored, path, NULL);
    if (!stored.root && !overwrite) {
        stored = (manifest_file){MANIFEST_MAX_HEAD_BYTES, manifest_skip_entry, .user = NULL};
        manifest_file_load_in(&stored, path, MANIFEST_NAME, NULL);
    }
    *version = manifest_file_version(&stored);
    *has_card = manifest_file_has_card(&stored);
    const cw_status status = manifest_file_tables(&stored, tables, error);
    manifest_file_free(&stored);
    return status;
}

/* `*found` says whether there is a journal of this run. That of another is given up only if it
 * lists nothing, or with --overwrite. */
static cw_status read_journal(inventory *self, bool *found, cw_error *error) {
    const char *path = folder_path(self->folder);
    const cw_dataset_options *options = &self->recipe->options;
    if (access(self->journal.path, F_OK) != 0 && errno == ENOENT)
        return CW_OK;
    manifest_file stored = {options->max_memory, stop_at_entry, .user = NULL};
    cw_status status = load_journal(&stored, path, error);
    const bool has_files = status == CW_CANCELLED || status == CW_ERROR_UNSUPPORTED;
    if (status == CW_OK || status == CW_CANCELLED)
        status = manifest_file_compare(&stored, self->recipe, self->plan->share, error);
    manifest_file_free(&stored);
    *found = status == CW_OK;
    self->had_files = *found && has_files;
    if (self->had_files && !self->plan->part_count) {
        stored = (manifest_file){.visit = add_file, .user = self};
        status = load_journal(&stored, path, error);
        manifest_file_free(&stored);
    }
    if (*found || self->plan->resume || status == CW_ERROR_IO || status == CW_ERROR_MEMORY)
        return status;
    if (options->overwrite || !has_files)
        return CW_OK;
    return FAIL(error, CW_ERROR_IO,
                "%s holds an unfinished dataset of another run; that run's command with --resume "
                "goes on with it, and --overwrite starts anew",
                path);
}

static cw_status put_entry(journal *journal, const manifest_entry *entry, cw_error *error) {
    char line[256], draw[MANIFEST_DRAW_SIZE] = "";
    if (entry->attempts)
        manifest_put_draw(entry, draw);
    snprintf(line, sizeof line, MANIFEST_ENTRY "%s}\n", entry->file.name, entry->file.bytes,
             entry->file.checksum, draw);
    return journal_put(journal, line, error);
}

/* Each run writes it anew, which drops a torn end, and brings version 1 up to date. */
static cw_status write_journal(inventory *self, cw_error *error) {
    char *json;
    TRY(manifest_without_files(self->recipe, self->plan->share, &json, error));
    text head = {0};
    journal_begin_head(&head, &DATASET_FILES);
    journal_end_head(&head, self->plan->share, json);
    free(json);
    cw_status status = head.failed ? FAIL_MEMORY(error)
                                   : journal_begin_rewrite(&self->journal, head.characters, error);
    free(head.characters);
    for (size_t i = 0; status == CW_OK && !self->part && i < self->count; i++)
        status = put_entry(&self->journal, &self->files[i].entry, error);
    return status ?: journal_end_rewrite(&self->journal, error);
}

/* A file begins with its name. */
static int by_name(const void *left, const void *right) {
    return strcmp(left, right);
}

cw_status inventory_open(inventory *self, recipe *recipe, const dataset_plan *plan,
                         const char *path, progress *progress, cw_error *error) {
    *self = (inventory){.plan = plan, .recipe = recipe};
    if (plan->part_count)
        TRY(read_parts(self, error));
    TRY(folder_open(path, &self->folder, error));
    snprintf(self->journal.path, sizeof self->journal.path, "%s/" JOURNAL_PATH,
             folder_path(self->folder));
    bool found = false;
    TRY(read_journal(self, &found, error));
    bool replace = recipe->options.overwrite || (found && folder_commit_was_cut(self->folder));
    /* A kill may have come between the commit and the clearing up. */
    if (plan->resume || (found && !replace))
        TRY(look_at_finished(self, &replace, progress, error));
    TRY(folder_stage(self->folder, replace, found, error));
    if (self->whole) {
        folder_end_commit(self->folder);
        return CW_OK;
    }
    if (self->count) {
        qsort(self->files, self->count, sizeof *self->files, by_name);
        folder_sync_on_commit(self->folder);
    }
    /* The parts keep a join's files, so it leaves a journal as it is. */
    return found && plan->part_count ? CW_OK : write_journal(self, error);
}

bool inventory_close(inventory *self, cw_status status) {
    /* Options that cannot be met would fail in the same place again. */
    const bool keeps = status != CW_OK &&
                       (self->had_files || (self->has_new_files && status != CW_ERROR_ARGUMENT));
    const bool had_begun = self->journal.file;
    if (keeps)
        folder_keep_staging(self->folder);
    journal_close(&self->journal);
    folder_close(self->folder);
    free(self->files);
    return keeps && (had_begun || status == CW_CANCELLED);
}

const known_file *inventory_find(const inventory *self, const char *name) {
    return self->count ? bsearch(name, self->files, self->count, sizeof *self->files, by_name)
                       : NULL;
}

cw_status inventory_take(const inventory *self, const char *name, const manifest_entry **kept,
                         cw_error *error) {
    const known_file *known = inventory_find(self, name);
    *kept = known ? &known->entry : NULL;
    if (self->plan->part_count)
        return known ? file_verify(known->part, "/", &known->entry.file, self->folder, error)
                     : FAIL(error, CW_ERROR_INPUT, "no part's manifest lists %s", name);
    if (!known)
        return CW_OK;
    folder_recall(self->folder, name);
    if (file_verify(folder_path(self->folder), "/" STAGING_NAME "/", &(*kept)->file, NULL, NULL) !=
        CW_OK)
        *kept = NULL;
    return CW_OK;
}

cw_status inventory_note(inventory *self, const manifest_entry *entry, cw_error *error) {
    if (self->plan->part_count)
        return CW_OK;
    journal *journal = &self->journal;
    flockfile(journal->file);
    cw_status status = put_entry(journal, entry, error) ?: journal_flush(journal, error);
    self->has_new_files |= status == CW_OK;
    funlockfile(journal->file);
    return status;
}
