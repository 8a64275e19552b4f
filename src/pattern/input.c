#include "pattern/input.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/error.h"

enum {
    WINDOW_SIZE = 4 * INPUT_LOOKAHEAD,
    MAX_GZIP_RATIO = 1032,
};

static cw_status fail_to_read(int cause, cw_error *error) {
    return FAIL(error, CW_ERROR_IO, "cannot read it: %s", strerror(cause));
}

void input_begin_progress(input *in) {
    progress_begin(in->progress, "loading", "bytes", (double)in->file_size);
}

/* Takes over the descriptor. */
static cw_status start(input *in, int descriptor, cw_error *error) {
    struct stat file;
    if (fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode))
        in->file_size = file.st_size;
    input_begin_progress(in);

    in->stream = gzdopen(descriptor, "rb");
    if (!in->stream)
        close(descriptor);
    in->at = in->end = in->window = malloc(WINDOW_SIZE + 1);
    if (!in->stream || !in->window)
        return FAIL_MEMORY(error);
    TRY(input_fill(in, error));
    if (strncmp(in->at, "\xEF\xBB\xBF", 3) == 0) {
        in->at += 3;
        in->line_offset = 3;
    }
    return CW_OK;
}

cw_status input_open_file(input *in, const char *path, progress *progress, cw_error *error) {
    *in = (input){.line = 1, .limit = INPUT_BASE_LIMIT, .progress = progress};
    int descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                            : open(path, O_RDONLY | O_CLOEXEC);
    return descriptor < 0 ? fail_to_read(errno, error) : start(in, descriptor, error);
}

cw_status input_open_bytes(input *in, const void *bytes, size_t size, progress *progress,
                           cw_error *error) {
    *in = (input){.line = 1, .limit = INPUT_BASE_LIMIT, .progress = progress};
    /* As a file in memory, the bytes take the same way through zlib as any other. */
    int descriptor = memfd_create("pattern", MFD_CLOEXEC);
    if (descriptor < 0)
        return fail_to_read(errno, error);
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(descriptor, (const char *)bytes + done, size - done, (off_t)done);
        if (count <= 0) {
            close(descriptor);
            return FAIL_MEMORY(error);
        }
        done += (size_t)count;
    }
    return start(in, descriptor, error);
}

void input_close(input *in) {
    if (in->stream)
        gzclose(in->stream);
    free(in->window);
    *in = (input){0};
}

/* In place: "\r\n" becomes " \n", and a lone '\r' becomes '\n'. "\r\r\n", from converting a file
 * twice, is one line end too. */
static void unify_line_ends(input *in, char *text, char *end) {
    if (in->ended_on_return && *text == '\n')
        *text = ' ';
    in->ended_on_return = text < end && end[-1] == '\r';
    for (char *c = text; (c = memchr(c, '\r', (size_t)(end - c))); c++)
        *c = c[1] == '\n' || (c[1] == '\r' && c[2] == '\n') ? ' ' : '\n';
}

static cw_status check_stream(input *in, int cause, cw_error *error) {
    int code;
    gzerror(in->stream, &code);
    switch (code) {
    case Z_OK:
        return CW_OK;
    case Z_ERRNO:
        return fail_to_read(cause, error);
    case Z_MEM_ERROR:
        return FAIL_MEMORY(error);
    case Z_BUF_ERROR:
        return FAIL(error, CW_ERROR_INPUT,
                    "the gzip data ends early; the file is incomplete, copy or download it again");
    default:
        return FAIL(error, CW_ERROR_INPUT, "the gzip data is damaged; copy or download it again");
    }
}

cw_status input_fill(input *in, cw_error *error) {
    size_t kept = (size_t)(in->end - in->at);
    if (in->exhausted || kept >= INPUT_LOOKAHEAD)
        return CW_OK;
    memmove(in->window, in->at, kept);
    char *fresh = in->window + kept;
    size_t count = gzfread(fresh, 1, WINDOW_SIZE - kept, in->stream);
    int cause = errno;
    fresh[count] = '\0';
    in->is_binary |= in->end_offset == 0 && strncmp(fresh, "\x93NUMPY", 6) == 0;
    if (!in->is_binary)
        unify_line_ends(in, fresh, fresh + count);
    in->at = in->window;
    in->end = fresh + count;
    in->end_offset += (int64_t)count;
    in->exhausted = kept + count < WINDOW_SIZE;

    /* The callback comes first: a read that Ctrl-C broke off is a cancellation, not a bad file. */
    z_off_t in_file = gzoffset(in->stream);
    TRY(progress_report(in->progress, (double)(in_file < 0 ? in->end_offset : in_file), error));
    TRY(check_stream(in, cause, error));
    if (in->end_offset > in->limit)
        return FAIL(error, CW_ERROR_MEMORY,
                    "the text is longer than the limit of %" PRId64 " MiB (%d MiB, and more for "
                    "the cells of a large world)",
                    in->limit >> 20, INPUT_BASE_LIMIT >> 20);
    return CW_OK;
}

cw_status input_skip_line(input *in, cw_error *error) {
    while (in->at < in->end) {
        const char *line_end = memchr(in->at, '\n', (size_t)(in->end - in->at));
        in->at = line_end ? line_end + 1 : in->end;
        if (line_end) {
            input_begin_line(in, in->at);
            break;
        }
        TRY(input_fill(in, error));
    }
    return input_fill(in, error);
}

double input_most_left(const input *in) {
    if (in->exhausted)
        return (double)(in->end - in->at);
    if (in->file_size == 0)
        return INFINITY;
    return (double)in->file_size * (gzdirect(in->stream) ? 1 : MAX_GZIP_RATIO) -
           (double)input_offset(in, in->at);
}

cw_status input_finish(input *in, cw_error *error) {
    while (!in->exhausted && !gzdirect(in->stream)) {
        in->at = in->end;
        TRY(input_fill(in, error));
    }
    return CW_OK;
}
