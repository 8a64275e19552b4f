/* The files of folder.h. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include "base/error.h"
#include "dataset/folder.h"

enum {
    WRITEBACK_BYTES = 4 << 20,
    READ_BYTES = 1 << 16,
};

struct folder_file {
    const folder *folder;
    int descriptor;
    file_record record;
    uint64_t sent; /* bytes that the disk was asked to take */
    XXH64_state_t checksum;
};

static cw_status fail_to_write(const folder_file *file, cw_error *error) {
    return FAIL(error, CW_ERROR_IO, "cannot write %s/%s: %s", folder_path(file->folder),
                file->record.name, strerror(errno));
}

cw_status folder_file_open(const folder *folder, const char *name, folder_file **opened,
                           cw_error *error) {
    folder_file *file = *opened = calloc(1, sizeof *file);
    if (!file)
        return FAIL_MEMORY(error);
    file->folder = folder;
    snprintf(file->record.name, sizeof file->record.name, "%s", name);
    XXH64_reset(&file->checksum, 0);
    unlinkat(folder_staging(folder), name, 0); /* a torn one, from an earlier run */
    file->descriptor =
        openat(folder_staging(folder), name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return file->descriptor < 0 ? fail_to_write(file, error) : CW_OK;
}

cw_status folder_file_write(folder_file *file, const void *bytes, size_t size, cw_error *error) {
    XXH64_update(&file->checksum, bytes, size);
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file->descriptor, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            return fail_to_write(file, error);
        done += written < 0 ? 0 : (size_t)written;
    }
    file->record.bytes += size;
    /* Only a hint, which lets the disk work while the next samples are made. */
    uint64_t whole = file->record.bytes - file->record.bytes % WRITEBACK_BYTES;
    if (whole > file->sent)
        sync_file_range(file->descriptor, (off_t)file->sent, (off_t)(whole - file->sent),
                        SYNC_FILE_RANGE_WRITE);
    file->sent = whole;
    return CW_OK;
}

static cw_status finish(folder_file *file, cw_status status, file_record *record, cw_error *error) {
    if (!file)
        return status;
    if (file->descriptor >= 0 && close(file->descriptor) != 0 && status == CW_OK)
        status = fail_to_write(file, error);
    if (status != CW_OK)
        unlinkat(folder_staging(file->folder), file->record.name, 0);
    file->record.checksum = XXH64_digest(&file->checksum);
    if (status == CW_OK && record)
        *record = file->record;
    free(file);
    return status;
}

cw_status folder_file_close(folder_file *file, cw_status status, file_record *record,
                            cw_error *error) {
    if (file && status == CW_OK && fsync(file->descriptor) != 0)
        status = fail_to_write(file, error);
    return finish(file, status, record, error);
}

cw_status folder_put(folder *folder, const char *name, const void *bytes, size_t size,
                     file_record *record, cw_error *error) {
    folder_sync_on_commit(folder);
    folder_file *file;
    cw_status status =
        folder_file_open(folder, name, &file, error) ?: folder_file_write(file, bytes, size, error);
    return finish(file, status, record, error);
}

cw_status folder_get(const folder *folder, const char *name, char *text, size_t size,
                     cw_error *error) {
    const int descriptor = openat(folder_staging(folder), name, O_RDONLY | O_CLOEXEC);
    const ssize_t got = descriptor < 0 ? -1 : read(descriptor, text, size);
    const char *cause = got < 0 ? strerror(errno) : "it is too long";
    if (descriptor >= 0)
        close(descriptor);
    if (got < 0 || (size_t)got == size)
        return FAIL(error, CW_ERROR_IO, "cannot read %s/%s: %s", folder_path(folder), name, cause);
    text[got] = '\0';
    return CW_OK;
}

/* `copy` may be NULL. */
static cw_status read_through(const char *path, const file_record *listed, folder_file *copy,
                              cw_error *error) {
    struct stat found;
    /* A device has the size 0, and may never end. */
    if (stat(path, &found) == 0 && ((uint64_t)found.st_size != listed->bytes || !listed->bytes))
        return FAIL(error, CW_ERROR_INPUT, "%s is damaged: it has %jd bytes, not %" PRIu64, path,
                    (intmax_t)found.st_size, listed->bytes);
    XXH64_state_t checksum;
    XXH64_reset(&checksum, 0);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t got = -1;
    char block[READ_BYTES];
    cw_status status = CW_OK;
    while (status == CW_OK && descriptor >= 0 &&
           (got = read(descriptor, block, sizeof block)) > 0) {
        XXH64_update(&checksum, block, (size_t)got);
        status = copy ? folder_file_write(copy, block, (size_t)got, error) : CW_OK;
    }
    if (got < 0)
        status = FAIL(error, CW_ERROR_IO, "cannot read %s: %s", path, strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    const uint64_t sum = XXH64_digest(&checksum);
    if (status != CW_OK || sum == listed->checksum)
        return status;
    return FAIL(error, CW_ERROR_INPUT,
                "%s is damaged: its checksum is %016" PRIx64 ", not %016" PRIx64, path, sum,
                listed->checksum);
}

cw_status file_verify(const char *from, const char *within, const file_record *listed,
                      const folder *copy_to, cw_error *error) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s%s%s", from, within, listed->name);
    folder_file *copy = NULL;
    cw_status status = copy_to ? folder_file_open(copy_to, listed->name, &copy, error) : CW_OK;
    return finish(copy, status ?: read_through(path, listed, copy, error), NULL, error);
}
