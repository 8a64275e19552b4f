#include "dataset/folder.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/error.h"
#include "base/numbers.h"
#include "dataset/card.h"
#include "dataset/manifest_file.h"

/* Where an older dataset waits during a commit, so that it can be put back. */
#define OLD_NAME ".cellwarp-replaced"

struct folder {
    char path[PATH_MAX];
    size_t made_from; /* the length of the shortest part of the path that we made, or 0 */
    int descriptor, staging;
    atomic_bool needs_sync;
    bool keeps_staging;
};

/* Whether the characters up to `end` are a dash and the name of a part of a split. */
static bool is_part(const char *at, const char *end) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    return *at == '-' && isalpha((unsigned char)at[1]) && end - at <= CW_SAMPLE_PART_SIZE &&
           at + strspn(at, allowed) >= end;
}

bool folder_is_data_name(const char *name) {
    static const struct {
        const char *start, *end;
        int most_digits;
        bool has_parts;
    } forms[] = {{"frames", ".npy", 5, false},
                 {"labels", ".csv", 5, false},
                 {"samples", ".tar", 5, true},
                 {"tasks", ".jsonl", 0, true},
                 {"task", ".json", 8, false}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const size_t length = strlen(forms[i].start);
        const char *end = strchr(name, '.');
        if (strncmp(name, forms[i].start, length) != 0 || !end || strcmp(end, forms[i].end) != 0)
            continue;
        int digits = 0;
        for (; digits < forms[i].most_digits && isdigit((unsigned char)end[-1]); end--)
            digits++;
        if (forms[i].most_digits && (digits < 5 || *--end != '-'))
            return false;
        return end == name + length || (forms[i].has_parts && is_part(name + length, end));
    }
    return false;
}

static cw_status fail_in(const folder *folder, int cause, cw_error *error) {
    return FAIL(error, CW_ERROR_IO, "cannot write %s: %s", folder->path, strerror(cause));
}

static int open_within(int parent, const char *name) {
    return openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/* Calls `visit` for each name until one returns an errno, and returns that, or 0. */
static int each_name(int from, int (*visit)(int from, const char *name, void *context),
                     void *context) {
    int descriptor = open_within(from, ".");
    DIR *listing = descriptor < 0 ? NULL : fdopendir(descriptor);
    int cause = listing ? 0 : errno;
    while (listing && !cause) {
        errno = 0;
        const struct dirent *entry = readdir(listing);
        if (!entry) {
            cause = errno;
            break;
        }
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            cause = visit(from, entry->d_name, context);
    }
    if (listing)
        closedir(listing);
    else if (descriptor >= 0)
        close(descriptor);
    return cause;
}

static bool is_folder(int parent, const char *name) {
    struct stat found;
    return fstatat(parent, name, &found, AT_SYMLINK_NOFOLLOW) == 0 && S_ISDIR(found.st_mode);
}

static bool exists(int parent, const char *name) {
    struct stat found;
    return fstatat(parent, name, &found, AT_SYMLINK_NOFOLLOW) == 0;
}

static int move(int from, const char *name, int to) {
    return renameat(from, name, to, name) == 0 ? 0 : errno;
}

static int move_data(int from, const char *name, void *to) {
    return folder_is_data_name(name) && !is_folder(from, name) ? move(from, name, *(int *)to) : 0;
}

static int remove_data(int from, const char *name, void *unused) {
    (void)unused;
    if (folder_is_data_name(name))
        unlinkat(from, name, 0);
    return 0;
}

typedef struct contents {
    int descriptor;
    bool has_any;
    uint64_t data_files, listed;      /* and how many of them the manifest lists */
    char data_folder[FILE_NAME_SIZE]; /* a directory with a data file's name */
} contents;

static int count_name(int from, const char *name, void *context) {
    contents *found = context;
    found->has_any |= strcmp(name, STAGING_NAME) != 0 && strcmp(name, "lost+found") != 0;
    found->data_files += folder_is_data_name(name);
    if (folder_is_data_name(name) && is_folder(from, name))
        snprintf(found->data_folder, sizeof found->data_folder, "%.*s", FILE_NAME_SIZE - 1, name);
    return 0;
}

static void remove_hidden(const folder *folder, const char *name) {
    int hidden = open_within(folder->descriptor, name);
    if (hidden < 0)
        return;
    static const char *const others[] = {JOURNAL_NAME, MANIFEST_NAME, CARD_NAME, CARD_YAML_NAME,
                                         CARD_UNFINISHED_NAME};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        unlinkat(hidden, others[i], 0);
    each_name(hidden, remove_data, NULL);
    close(hidden);
    unlinkat(folder->descriptor, name, AT_REMOVEDIR);
}

static cw_status count_listed(void *user, const manifest_entry *entry, cw_error *error) {
    (void)error;
    contents *found = user;
    found->listed += exists(found->descriptor, entry->file.name);
    return CW_OK;
}

static cw_status check_contents(const folder *folder, bool overwrite, cw_error *error) {
    contents found = {.descriptor = folder->descriptor};
    int cause = each_name(folder->descriptor, count_name, &found);
    if (cause)
        return fail_in(folder, cause, error);
    /* What could be read of a damaged manifest counts. */
    manifest_file manifest = {MANIFEST_MAX_HEAD_BYTES, count_listed, .user = &found};
    cw_status status = manifest_file_load_in(&manifest, folder->path, MANIFEST_NAME, error);
    const bool ours = manifest_file_is_ours(&manifest);
    manifest_file_free(&manifest);
    if (status == CW_ERROR_MEMORY && manifest.bytes <= MANIFEST_MAX_HEAD_BYTES)
        return status;
    if (found.has_any && !overwrite)
        return FAIL(error, CW_ERROR_IO, "%s %s", folder->path,
                    ours ? "already holds a dataset; --overwrite replaces it"
                         : "is not empty; --overwrite writes beside what is there");
    if (!ours && exists(folder->descriptor, MANIFEST_NAME))
        return FAIL(error, CW_ERROR_IO,
                    "%s/" MANIFEST_NAME " is not that of a cellwarp dataset, so it is not replaced",
                    folder->path);
    if (*found.data_folder)
        return FAIL(error, CW_ERROR_IO, "%s/%s is a directory, so it is not replaced", folder->path,
                    found.data_folder);
    /* Data files without a manifest are ours only if a commit was cut short. */
    if (found.data_files > found.listed && !folder_commit_was_cut(folder))
        return FAIL(error, CW_ERROR_IO,
                    "%s has files named like a dataset's that no " MANIFEST_NAME
                    " lists, so they are not replaced",
                    folder->path);
    return CW_OK;
}

static void make_folders(folder *folder) {
    char *path = folder->path;
    for (size_t length = 1, whole = strlen(path); length <= whole; length++) {
        char next = path[length];
        if (next && next != '/')
            continue;
        path[length] = '\0';
        if (mkdir(path, 0777) == 0 && !folder->made_from)
            folder->made_from = length;
        path[length] = next;
    }
}

cw_status folder_open(const char *path, folder **opened, cw_error *error) {
    folder *folder = *opened = calloc(1, sizeof *folder);
    if (!folder)
        return FAIL_MEMORY(error);
    folder->descriptor = folder->staging = -1;
    if (snprintf(folder->path, sizeof folder->path, "%s", path) >= PATH_MAX)
        return FAIL(error, CW_ERROR_IO, "cannot write %.100s...: %s", path, strerror(ENAMETOOLONG));
    for (size_t length = strlen(path); length > 1 && path[length - 1] == '/'; length--)
        folder->path[length - 1] = '\0';
    make_folders(folder);
    int cause_of_mkdir = errno;
    folder->descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->descriptor < 0)
        return fail_in(folder, errno == ENOENT ? cause_of_mkdir : errno, error);
    /* Some network file systems have no locks; those go without. */
    if (flock(folder->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        folder->made_from = 0;
        return FAIL(error, CW_ERROR_IO, "another process is writing a dataset to %s", folder->path);
    }
    return CW_OK;
}

cw_status folder_stage(folder *folder, bool overwrite, bool reuse, cw_error *error) {
    TRY(check_contents(folder, overwrite, error));
    if (!reuse)
        remove_hidden(folder, STAGING_NAME); /* left by a run that was killed */
    if (reuse || mkdirat(folder->descriptor, STAGING_NAME, 0777) == 0 || errno == EEXIST)
        folder->staging = open_within(folder->descriptor, STAGING_NAME);
    return folder->staging < 0 ? fail_in(folder, errno, error) : CW_OK;
}

cw_status folder_check_room(const folder *folder, double bytes, cw_error *error) {
    struct statvfs disk;
    if (fstatvfs(folder->descriptor, &disk) != 0 || !disk.f_blocks)
        return CW_OK;
    double room = (double)disk.f_bfree * (double)disk.f_frsize;
    if (bytes <= room)
        return CW_OK;
    return FAIL(error, CW_ERROR_IO,
                "the dataset needs %.3g GB, but the disk of %s has %.3g GB free", bytes / 1e9,
                folder->path, room / 1e9);
}

static int sync_names(int descriptor) {
    return fsync(descriptor) == 0 || errno == EINVAL ? 0 : errno;
}

/* Puts the file `name` of `from` in the place of a card, unless the user has one there. If there
 * is no such file, only the card goes. */
static int replace_card(int from, const char *name, int here, const char *card) {
    if (exists(here, card) && !card_is_ours(here, card))
        return 0;
    if (exists(from, name))
        return renameat(from, name, here, card) == 0 ? 0 : errno;
    return unlinkat(here, card, 0) == 0 || errno == ENOENT ? 0 : errno;
}

static int set_card_aside(int here, const char *card, int old) {
    return card_is_ours(here, card) ? move(here, card, old) : 0;
}

/* Meanwhile, the folder refuses to be loaded. */
static int set_cards_aside(int here, int staging, int old) {
    return set_card_aside(here, CARD_YAML_NAME, old)
               ?: replace_card(staging, CARD_UNFINISHED_NAME, here, CARD_YAML_NAME)
               ?: set_card_aside(here, CARD_NAME, old);
}

/* The old manifest leaves first and the new one comes last, each time with a sync between. */
static int swap(const folder *folder, int old) {
    int here = folder->descriptor, staging = folder->staging;
    bool replaces = exists(here, MANIFEST_NAME);
    int cause = replaces ? move(here, MANIFEST_NAME, old) ?: sync_names(here) : 0;
    cause = cause ?: set_cards_aside(here, staging, old) ?: each_name(here, move_data, &old);
    const bool cards_move = !cause;
    if (!cause) {
        cause = each_name(staging, move_data, &here) ?: replace_card(staging, CARD_NAME, here, CARD_NAME) ?: replace_card(staging, CARD_YAML_NAME, here, CARD_YAML_NAME)
                    ?: sync_names(here) ?: move(staging, MANIFEST_NAME, here);
        if (cause)
            each_name(here, move_data, &staging);
    }
    if (!cause || each_name(old, move_data, &here) != 0)
        return cause;
    if (cards_move || exists(old, CARD_NAME))
        replace_card(old, CARD_NAME, here, CARD_NAME);
    if (!exists(staging, CARD_UNFINISHED_NAME) || exists(old, CARD_YAML_NAME))
        replace_card(old, CARD_YAML_NAME, here, CARD_YAML_NAME);
    if (replaces)
        move(old, MANIFEST_NAME, here);
    return cause;
}

cw_status folder_commit(folder *folder, cw_error *error) {
    if (folder->needs_sync && syncfs(folder->staging) != 0)
        return fail_in(folder, errno, error);
    TRY(check_contents(folder, true, error)); /* files may have come during the run */
    remove_hidden(folder, OLD_NAME);
    int old = mkdirat(folder->descriptor, OLD_NAME, 0777) == 0
                  ? open_within(folder->descriptor, OLD_NAME)
                  : -1;
    if (old < 0)
        return fail_in(folder, errno, error);
    int cause = swap(folder, old);
    close(old);
    if (cause) {
        unlinkat(folder->descriptor, OLD_NAME, AT_REMOVEDIR); /* only if all went back */
        return fail_in(folder, cause, error);
    }
    sync_names(folder->descriptor);
    folder_end_commit(folder);
    return CW_OK;
}

void folder_end_commit(folder *folder) {
    remove_hidden(folder, OLD_NAME);
    folder->made_from = 0;
    folder->keeps_staging = false;
}

void folder_keep_staging(folder *folder) {
    folder->keeps_staging = true;
}

bool folder_commit_was_cut(const folder *folder) {
    return exists(folder->descriptor, OLD_NAME) && !exists(folder->descriptor, MANIFEST_NAME);
}

void folder_recall(const folder *folder, const char *name) {
    int staging = folder->staging;
    if (!exists(staging, name) && folder_commit_was_cut(folder))
        move_data(folder->descriptor, name, &staging);
}

cw_status folder_visit(const char *path, folder **visited, cw_error *error) {
    folder *folder = *visited = calloc(1, sizeof *folder);
    if (!folder)
        return FAIL_MEMORY(error);
    snprintf(folder->path, sizeof folder->path, "%s", path);
    folder->keeps_staging = true;
    folder->descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    folder->staging = folder->descriptor < 0 ? -1 : open_within(folder->descriptor, STAGING_NAME);
    return folder->staging < 0 ? fail_in(folder, errno, error) : CW_OK;
}

void folder_close(folder *folder) {
    if (!folder)
        return;
    if (folder->staging >= 0) {
        close(folder->staging);
        if (!folder->keeps_staging)
            remove_hidden(folder, STAGING_NAME);
    }
    while (folder->made_from && strlen(folder->path) >= folder->made_from) {
        rmdir(folder->path);
        *(strrchr(folder->path, '/') ?: folder->path) = '\0';
    }
    if (folder->descriptor >= 0) {
        flock(folder->descriptor, LOCK_UN); /* a forked child may share the descriptor */
        close(folder->descriptor);
    }
    free(folder);
}

int folder_staging(const folder *folder) {
    return folder->staging;
}

const char *folder_path(const folder *folder) {
    return folder->path;
}

void folder_sync_on_commit(folder *folder) {
    folder->needs_sync = true;
}
