#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/error.h"

enum {
    MAX_LINKS = 40, /* in a row, as in Linux */
    LOCK_SLOT = -1, /* among the names of drafts */
};

struct output_file {
    gzFile stream; /* on a copy of the descriptor, so that ours outlives it for fsync */
    int descriptor;
    char name[PATH_MAX];      /* for messages */
    char target[PATH_MAX];    /* with links followed, so that a link stays a link */
    char temporary[PATH_MAX]; /* empty for a stream */
    char scratch[PATH_MAX];   /* empty until it is made */
};

static const char SCRATCH_ENDING[] = ".d";

static cw_status fail_to_write(const char *name, int cause, cw_error *error) {
    return FAIL(error, CW_ERROR_IO, "cannot write %s: %s", name, strerror(cause));
}

bool path_ends_in(const char *path, const char *ending) {
    size_t length = strlen(path), wanted = strlen(ending);
    return length >= wanted && strcasecmp(path + length - wanted, ending) == 0;
}

void path_follow_links(const char *path, char *target) {
    snprintf(target, PATH_MAX, "%s", path);
    char link[PATH_MAX];
    for (int hops = 0; hops < MAX_LINKS; hops++) {
        ssize_t length = readlink(target, link, sizeof link);
        if (length <= 0)
            return;
        const char *slash = link[0] == '/' ? NULL : strrchr(target, '/');
        ssize_t kept = slash ? slash + 1 - target : 0;
        if (kept + length >= PATH_MAX)
            return;
        memcpy(target + kept, link, (size_t)length);
        target[kept + length] = '\0';
    }
}

static bool names_descriptor(const char *path, int descriptor) {
    struct stat named, opened;
    return stat(path, &named) == 0 && fstat(descriptor, &opened) == 0 &&
           named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

bool output_is_stdout(const char *path) {
    return strcmp(path, "-") == 0 || names_descriptor(path, STDOUT_FILENO);
}

bool output_is_stream(const char *path) {
    struct stat found;
    return output_is_stdout(path) || names_descriptor(path, STDERR_FILENO) ||
           (stat(path, &found) == 0 && !S_ISREG(found.st_mode) && !S_ISDIR(found.st_mode));
}

/* This and the next return 0 or an errno. */
static int open_stream(output_file *file, const char *path) {
    /* Opening /dev/stdout anew would lose the shell's place in a redirected file. */
    if (output_is_stdout(path))
        file->descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    else if (names_descriptor(path, STDERR_FILENO))
        file->descriptor = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    else
        file->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    return file->descriptor < 0 ? errno : 0;
}

/* False if the name is too long. The hash is FNV-1a, as a file's own name may leave no room. */
static bool name_draft(const char *target, int slot, char draft[PATH_MAX]) {
    const char *slash = strrchr(target, '/'), *base = slash ? slash + 1 : target;
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (const char *c = base; *c; c++)
        hash = (hash ^ (unsigned char)*c) * UINT64_C(0x100000001b3);
    return snprintf(draft, PATH_MAX, "%.*s.cellwarp-%016" PRIx64 "-%d", (int)(base - target),
                    target, hash, slot) < PATH_MAX - (int)sizeof SCRATCH_ENDING;
}

static void remove_scratch(const char *draft) {
    char path[PATH_MAX + sizeof SCRATCH_ENDING];
    snprintf(path, sizeof path, "%s%s", draft, SCRATCH_ENDING);
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0)
        return;
    DIR *listing = fdopendir(folder);
    if (!listing) {
        close(folder);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(listing));)
        unlinkat(folder, entry->d_name, 0);
    closedir(listing);
    rmdir(path);
}

/* A draft that nobody has locked is that of a process which was killed. */
static void remove_abandoned_drafts(const char *target) {
    char draft[PATH_MAX];
    for (int slot = 0; name_draft(target, slot, draft); slot++) {
        int descriptor = open(draft, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        if (descriptor < 0 && slot > 0)
            return;
        if (descriptor < 0)
            continue;
        if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 && names_descriptor(draft, descriptor)) {
            remove_scratch(draft);
            unlink(draft);
        }
        close(descriptor);
    }
}

/* Each of several writers of one file takes a slot of its own. */
static int claim_draft(output_file *file, mode_t mode) {
    char draft[PATH_MAX];
    remove_abandoned_drafts(file->target);
    for (int slot = 0; name_draft(file->target, slot, draft); slot++) {
        int descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor < 0 && errno != EEXIST)
            return errno;
        if (descriptor < 0)
            continue;
        /* Until it is locked, another writer may take it for abandoned. */
        if ((flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) &&
            names_descriptor(draft, descriptor)) {
            file->descriptor = descriptor;
            memcpy(file->temporary, draft, sizeof draft);
            return 0;
        }
        close(descriptor);
    }
    return ENAMETOOLONG;
}

cw_status output_lock_take(const char *path, output_lock *lock, cw_error *error) {
    char target[PATH_MAX];
    path_follow_links(path, target);
    if (!name_draft(target, LOCK_SLOT, lock->path))
        return fail_to_write(path, ENAMETOOLONG, error);
    lock->descriptor = open(lock->path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (lock->descriptor < 0)
        return fail_to_write(path, errno, error);
    if ((flock(lock->descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) &&
        names_descriptor(lock->path, lock->descriptor))
        return CW_OK;
    close(lock->descriptor);
    return FAIL(error, CW_ERROR_IO, "%s is in use by another run", path);
}

void output_lock_release(output_lock *lock) {
    unlink(lock->path);
    close(lock->descriptor);
}

static int open_temporary(output_file *file, const char *path) {
    struct stat older;
    bool replaces = stat(path, &older) == 0;
    if (!replaces && (errno != ENOENT || !*path))
        return errno;
    if (replaces && S_ISDIR(older.st_mode))
        return EISDIR;
    if (replaces && (access(path, W_OK) != 0 || !realpath(path, file->target)))
        return errno;
    if (!replaces)
        path_follow_links(path, file->target);

    mode_t mode = replaces ? older.st_mode & 0777 : 0666;
    int cause = claim_draft(file, mode);
    if (cause == 0 && replaces)
        fchmod(file->descriptor, mode); /* undoes the umask, where the file system has modes */
    return cause;
}

static int attach_zlib(output_file *file, bool gzip) {
    int copy = fcntl(file->descriptor, F_DUPFD_CLOEXEC, 0);
    if (copy < 0)
        return errno;
    /* "T" passes bytes through. Above level 3, random cells take far longer for little gain. */
    file->stream = gzdopen(copy, gzip ? "wb3" : "wbT");
    if (file->stream)
        return 0;
    close(copy);
    return ENOMEM;
}

cw_status output_open(const char *path, bool gzip, output_file **file, cw_error *error) {
    *file = NULL;
    output_file *opened = calloc(1, sizeof *opened);
    if (!opened)
        return FAIL_MEMORY(error);
    opened->descriptor = -1;
    snprintf(opened->name, sizeof opened->name, "%s",
             strcmp(path, "-") == 0 ? "standard output" : path);

    int cause = output_is_stream(path) ? open_stream(opened, path) : open_temporary(opened, path);
    if (cause == 0)
        cause = attach_zlib(opened, gzip);
    if (cause != 0) {
        cw_status status = fail_to_write(opened->name, cause, error);
        output_discard(opened);
        return status;
    }
    *file = opened;
    return CW_OK;
}

cw_status output_write(output_file *file, const void *bytes, size_t size, cw_error *error) {
    if (gzfwrite(bytes, 1, size, file->stream) != size)
        return fail_to_write(file->name, errno, error);
    return CW_OK;
}

cw_status output_flush_stream(output_file *file, cw_error *error) {
    if (!file->temporary[0] && gzflush(file->stream, Z_SYNC_FLUSH) != Z_OK)
        return fail_to_write(file->name, errno, error);
    return CW_OK;
}

cw_status output_settle(output_file *file, cw_error *error) {
    int earlier;
    gzerror(file->stream, &earlier);
    bool whole = gzclose(file->stream) == Z_OK && earlier == Z_OK;
    file->stream = NULL;
    /* Without the sync, a power cut could leave the new name on an empty file. */
    if (whole && file->temporary[0])
        whole = fsync(file->descriptor) == 0;
    return whole ? CW_OK : fail_to_write(file->name, errno, error);
}

const char *output_temporary_path(const output_file *file) {
    return file->temporary[0] ? file->temporary : NULL;
}

cw_status output_make_scratch(output_file *file, const char **folder, cw_error *error) {
    remove_scratch(file->temporary);
    *folder = file->scratch;
    memcpy(stpcpy(file->scratch, file->temporary), SCRATCH_ENDING, sizeof SCRATCH_ENDING);
    return mkdir(file->scratch, 0700) == 0 ? CW_OK : fail_to_write(file->name, errno, error);
}

void path_find_unused(const char *stem, const char *ending, char *path) {
    struct stat found;
    int length = snprintf(path, PATH_MAX, "%s%s", stem, ending);
    for (int number = 2; length < PATH_MAX && lstat(path, &found) == 0; number++)
        length = snprintf(path, PATH_MAX, "%s.%d%s", stem, number, ending);
}

cw_status output_keep_partial(output_file *file, char *path, cw_error *error) {
    path_find_unused(file->name, ".partial", path);
    snprintf(file->target, sizeof file->target, "%s", path);
    return output_commit(file, error);
}

cw_status output_commit(output_file *file, cw_error *error) {
    cw_status status = file->stream ? output_settle(file, error) : CW_OK;
    if (status == CW_OK && file->temporary[0] && rename(file->temporary, file->target) != 0)
        status = fail_to_write(file->name, errno, error);
    if (status == CW_OK)
        file->temporary[0] = '\0';
    output_discard(file);
    return status;
}

cw_status output_conclude(output_file *file, cw_status written, cw_error *error) {
    if (written == CW_OK)
        return output_commit(file, error);
    output_discard(file);
    return written;
}

void output_discard(output_file *file) {
    if (!file)
        return;
    if (file->scratch[0])
        remove_scratch(file->temporary);
    if (file->temporary[0] && names_descriptor(file->temporary, file->descriptor))
        unlink(file->temporary);
    if (file->stream)
        gzclose(file->stream);
    if (file->descriptor >= 0)
        close(file->descriptor);
    free(file);
}

cw_status output_check(const char *path, cw_error *error) {
    if (output_is_stdout(path))
        return CW_OK;
    /* Opening and closing a pipe would end its reader's input. */
    if (output_is_stream(path))
        return access(path, W_OK) == 0 ? CW_OK : fail_to_write(path, errno, error);
    output_file *file;
    TRY(output_open(path, false, &file, error));
    output_discard(file);
    return CW_OK;
}
