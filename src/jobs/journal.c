#include "jobs/journal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/numbers.h"

#define FIRST_WORDS "# cellwarp %s, version "
#define SHARD_LINE "# --shard: "
#define END_LINE "# end\n"

enum {
    MAX_RECORD_BYTES = 16 << 20,
    MARK_SIZE = sizeof "#01234567\n",
    SYNC_SECONDS = 10,
};

static bool starts_with(const char *line, const char *start) {
    return strncmp(line, start, strlen(start)) == 0;
}

static uint32_t add_to_sum(uint32_t sum, const char *lines, size_t length) {
    return (uint32_t)crc32_z(sum, (const Bytef *)lines, length);
}

static const char *mark_of(uint32_t sum, char mark[MARK_SIZE]) {
    memcpy(mark, "#00000000\n", MARK_SIZE);
    for (char *digit = mark + 8; sum; sum /= 16)
        *digit-- = "0123456789abcdef"[sum % 16];
    return mark;
}

void journal_begin_head(text *head, const journal_kind *kind) {
    text_append(head, FIRST_WORDS "%d\n", kind->name, kind->version);
}

void journal_end_head(text *head, share share, const char *header) {
    if (share.count)
        text_append(head, SHARD_LINE "%" PRIu64 "/%" PRIu64 "\n%s\n", share.index, share.count,
                    header);
    else
        text_append(head, SHARD_LINE "none\n%s\n", header);
}

const char *journal_header(const char *head) {
    while (*head == '#')
        head = strchr(head, '\n') + 1;
    return head;
}

const char *journal_parameter(const char *head, const char *key) {
    char start[64];
    int length = snprintf(start, sizeof start, "\n# %s: ", key);
    const char *found = strstr(head, start);
    return found ? found + length : NULL;
}

/* Appends a whole line, and returns it; or NULL. It takes CRLF for LF. */
static char *read_line(gzFile file, text *to, size_t limit) {
    const size_t start = to->length;
    char piece[4096];
    while (to->length <= limit && gzgets(file, piece, sizeof piece) && *piece) {
        char *ending = strstr(piece, "\r\n");
        if (ending)
            memcpy(ending, "\n", 2);
        text_add(to, piece);
        if (to->failed || strchr(piece, '\n'))
            return to->failed ? NULL : to->characters + start;
    }
    return NULL;
}

cw_status journal_read(journal_reader *reader, const journal_kind *kind, const char *path,
                       cw_error *error) {
    *reader = (journal_reader){.part.path = path, .file = gzopen(path, "rbe")};
    if (!reader->file)
        return FAIL(error, CW_ERROR_IO, "cannot read %s: %s", path, strerror(errno));
    const char *line;
    do
        line = read_line(reader->file, &reader->head, kind->max_head_bytes);
    while (line && *line == '#');
    TRY(journal_check(reader, error));
    const char *head = reader->head.characters ?: "";
    char first[64];
    const size_t length = (size_t)snprintf(first, sizeof first, FIRST_WORDS, kind->name);
    reader->is_torn = !line && strncmp(head, first, MIN(length, reader->head.length)) == 0;
    if (!starts_with(head, first))
        return FAIL(error, CW_ERROR_INPUT, "%s was not written by --shard or --resume", path);
    if (!line)
        return FAIL(error, CW_ERROR_INPUT, "%s is cut short before its first row", path);
    const long version = strtol(head + length, NULL, 10);
    if (version < 1 || version > kind->version)
        return FAIL(error, CW_ERROR_UNSUPPORTED, "%s has a later version than this cellwarp reads",
                    path);
    reader->version = (int)version;
    reader->part.share = share_parse(journal_parameter(head, "--shard"));
    reader->sum = add_to_sum(0, head, reader->head.length);
    return CW_OK;
}

void journal_reader_close(journal_reader *reader) {
    if (reader->file)
        gzclose(reader->file);
    free(reader->head.characters);
    free(reader->record.characters);
    *reader = (journal_reader){0};
}

cw_status journal_compare(const journal_reader *reader, const char *head, const char *other,
                          bool any_shard, cw_error *error) {
    for (const char *found = reader->head.characters; *found && *head;) {
        int length = (int)strcspn(found, "\n"), wanted = (int)strcspn(head, "\n");
        bool ignored = any_shard && starts_with(found, SHARD_LINE) && starts_with(head, SHARD_LINE);
        if (!ignored && (length != wanted || memcmp(found, head, (size_t)length) != 0)) {
            int skip = starts_with(found, "# ") && starts_with(head, "# ") ? 2 : 0;
            return FAIL(
                error, CW_ERROR_INPUT, "%s is of another run: it has \"%.*s\", but %s has \"%.*s\"",
                reader->part.path, length - skip, found + skip, other, wanted - skip, head + skip);
        }
        found += length + 1;
        head += wanted + 1;
    }
    return CW_OK;
}

const char *journal_next(journal_reader *reader) {
    text *record = &reader->record;
    record->length = 0;
    char *line, mark[MARK_SIZE];
    do
        line = read_line(reader->file, record, MAX_RECORD_BYTES);
    while (line && *line != '#');
    if (!line)
        return NULL;
    if (strcmp(record->characters, END_LINE) == 0)
        reader->ended = gzgetc(reader->file) < 0;
    uint32_t sum = add_to_sum(reader->sum, record->characters, (size_t)(line - record->characters));
    if (strcmp(line, mark_of(sum, mark)) != 0)
        return NULL;
    *line = '\0';
    reader->sum = sum;
    reader->end = gztell(reader->file);
    return record->characters;
}

cw_status journal_check(const journal_reader *reader, cw_error *error) {
    int cause;
    const char *message = gzerror(reader->file, &cause);
    if (reader->head.failed || reader->record.failed || cause == Z_MEM_ERROR)
        return FAIL_MEMORY(error);
    if (reader->record.length > MAX_RECORD_BYTES)
        return FAIL(error, CW_ERROR_INPUT, "%s: one job's rows are longer than the limit of %d MiB",
                    reader->part.path, MAX_RECORD_BYTES >> 20);
    return cause == Z_ERRNO ? FAIL(error, CW_ERROR_IO, "cannot read %s", message) : CW_OK;
}

static cw_status fail_to_write(const journal *journal, cw_error *error) {
    return FAIL(error, CW_ERROR_IO, "cannot write %s: %s", journal->path, strerror(errno));
}

cw_status journal_lock(journal *journal, const char *owner, cw_error *error) {
    journal_close(journal);
    journal->synced = time(NULL);
    journal->file = fopen(journal->path, "a+e");
    if (!journal->file)
        return fail_to_write(journal, error);
    /* Some network file systems have no locks; those go without. */
    const bool taken = flock(fileno(journal->file), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    struct stat found;
    /* Without a name, it was its last owner's until a moment ago. */
    if (taken || fstat(fileno(journal->file), &found) != 0 || !found.st_nlink)
        return FAIL(error, CW_ERROR_IO, "another process is writing %s", owner);
    return CW_OK;
}

cw_status journal_cut(journal *journal, const journal_reader *reader, cw_error *error) {
    journal->sum = reader->sum;
    return ftruncate(fileno(journal->file), reader->end) ? fail_to_write(journal, error) : CW_OK;
}

cw_status journal_begin_rewrite(journal *journal, const char *head, cw_error *error) {
    TRY(output_open(journal->path, false, &journal->output, error));
    return journal_put_head(journal, head, error);
}

cw_status journal_end_rewrite(journal *journal, cw_error *error) {
    output_file *whole = journal->output;
    journal->output = NULL;
    return output_commit(whole, error) ?: journal_lock(journal, journal->path, error);
}

void journal_close(journal *journal) {
    output_discard(journal->output);
    if (journal->file)
        fclose(journal->file);
    journal->output = NULL;
    journal->file = NULL;
}

static cw_status put(journal *journal, const char *lines, cw_error *error) {
    if (journal->output)
        return output_write(journal->output, lines, strlen(lines), error);
    return fputs(lines, journal->file) < 0 ? fail_to_write(journal, error) : CW_OK;
}

cw_status journal_put_head(journal *journal, const char *head, cw_error *error) {
    journal->sum = add_to_sum(0, head, strlen(head));
    return put(journal, journal->is_plain ? journal_header(head) : head, error);
}

cw_status journal_put(journal *journal, const char *record, cw_error *error) {
    TRY(put(journal, record, error));
    if (journal->is_plain)
        return CW_OK;
    char mark[MARK_SIZE];
    journal->sum = add_to_sum(journal->sum, record, strlen(record));
    return put(journal, mark_of(journal->sum, mark), error);
}

cw_status journal_put_end(journal *journal, cw_error *error) {
    return put(journal, journal->is_plain ? "" : END_LINE, error);
}

cw_status journal_flush(journal *journal, cw_error *error) {
    if (journal->output)
        return output_flush_stream(journal->output, error);
    bool syncs = time(NULL) - journal->synced >= SYNC_SECONDS;
    if (fflush(journal->file) != 0 || (syncs && fdatasync(fileno(journal->file)) != 0))
        return fail_to_write(journal, error);
    if (syncs)
        journal->synced = time(NULL);
    return CW_OK;
}
