/* Files that appear whole or not at all: the bytes go to a temporary file in the same folder, which
 * takes the real name on commit. Until then an older file of that name is untouched.
 *
 * The temporary name follows from the real one, and its writer holds a lock. So whoever next opens
 * or checks that path removes what a killed process left.
 *
 * Streams cannot be replaced, so they are written directly: "-" (standard output), devices and
 * pipes. Messages name the path. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include <limits.h>

#include <cellwarp/common.h>

typedef struct output_file output_file;

/* On failure `*file` is NULL. */
cw_status output_open(const char *path, bool gzip, output_file **file, cw_error *error);
/* Buffered, so a failure may only show at a later write or at the commit. */
cw_status output_write(output_file *file, const void *bytes, size_t size, cw_error *error);
/* Lets the reader of a stream see all that was written so far. */
cw_status output_flush_stream(output_file *file, cw_error *error);
/* Ends the writing, and does all of a commit but the renaming. It lets several files appear only
 * once all of them are whole. */
cw_status output_settle(output_file *file, cw_error *error);
/* Where the bytes wait, for a writer that needs a path; NULL for a stream. */
const char *output_temporary_path(const output_file *file);
/* Makes a hidden folder for plain files, which goes when `file` is discarded. Not for a stream, or
 * for a file that will be committed. */
cw_status output_make_scratch(output_file *file, const char **folder, cw_error *error);
/* Commits an unfinished file as NAME.partial, or as NAME.2.partial and so on if that is taken.
 * `path` gets the name, and has room for PATH_MAX. Not for a stream. */
cw_status output_keep_partial(output_file *file, char *path, cw_error *error);
/* Frees the file, whether it succeeds or not. */
cw_status output_commit(output_file *file, cw_error *error);
/* Commits the file if writing it went well, and else discards it and passes the failure on. */
cw_status output_conclude(output_file *file, cw_status written, cw_error *error);
/* Frees the file and removes what was written. Accepts NULL. */
void output_discard(output_file *file);

/* Fails if output_open would. It leaves nothing behind, and does not open a stream. */
cw_status output_check(const char *path, cw_error *error);

/* Keeps other runs off a file that is replaced time and again, by a lock on a hidden file beside
 * it. A file system without locks goes unguarded. Release it only after a success. */
typedef struct output_lock {
    int descriptor;
    char path[PATH_MAX];
} output_lock;

cw_status output_lock_take(const char *path, output_lock *lock, cw_error *error);
void output_lock_release(output_lock *lock);

typedef struct path_list {
    const char **paths;
    size_t count;
} path_list;

/* In any letter case. */
bool path_ends_in(const char *path, const char *ending);
/* Where a link leads, also if nothing is there yet. `target` has room for PATH_MAX. */
void path_follow_links(const char *path, char *target);
/* The stem and the ending, with .2, .3 and so on between them if a file has that name. `path` has
 * room for PATH_MAX. */
void path_find_unused(const char *stem, const char *ending, char *path);

bool output_is_stream(const char *path);
/* True for "-", and for any other name of the same file, such as /dev/stdout. */
bool output_is_stdout(const char *path);

#endif
