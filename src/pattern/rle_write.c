/* Writes RLE that Golly loads at the same place, generation and topology. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "pattern/rle.h"

enum {
    LINE_WIDTH = 70,
    TOKEN_SIZE = 24, /* a line break, a 64-bit count and its letters */
};

typedef struct writer {
    output_file *file;
    bool multi_state;
    int64_t left, x, y; /* the left edge, and the cell after the last one written */
    cell_run pending;   /* held back, as the next run may touch it */
    size_t used, column;
    char text[1 << 14];
} writer;

static cw_status flush(writer *writer, cw_error *error) {
    size_t used = writer->used;
    writer->used = 0;
    return output_write(writer->file, writer->text, used, error);
}

/* A token is never split between lines. A count of 0 writes nothing. */
static cw_status put_token(writer *writer, int64_t count, const char *letters, cw_error *error) {
    if (count == 0)
        return CW_OK;
    if (writer->used + TOKEN_SIZE > sizeof writer->text)
        TRY(flush(writer, error));

    char reversed[TOKEN_SIZE];
    size_t length = 0;
    if (letters[1])
        reversed[length++] = letters[1];
    reversed[length++] = letters[0];
    for (int64_t rest = count > 1 ? count : 0; rest > 0; rest /= 10)
        reversed[length++] = (char)('0' + rest % 10);
    if (writer->column + length > LINE_WIDTH) {
        writer->text[writer->used++] = '\n';
        writer->column = 0;
    }
    writer->column += length;
    while (length > 0)
        writer->text[writer->used++] = reversed[--length];
    return CW_OK;
}

static cw_status put_pending(writer *writer, cw_error *error) {
    const cell_run *run = &writer->pending;
    if (run->length == 0)
        return CW_OK;
    if (run->y > writer->y) {
        TRY(put_token(writer, run->y - writer->y, "$", error));
        writer->x = writer->left;
        writer->y = run->y;
    }
    TRY(put_token(writer, run->x - writer->x, writer->multi_state ? "." : "b", error));
    writer->x = run->x + run->length;
    if (!writer->multi_state)
        return put_token(writer, run->length, "o", error);
    int prefix = (run->state - 1) / 24;
    char letters[] = {(char)('o' + prefix), (char)('A' + (run->state - 1) % 24), '\0'};
    return put_token(writer, run->length, letters + (prefix == 0), error);
}

static cw_status put_run(void *context, const cell_run *run, cw_error *error) {
    writer *writer = context;
    cell_run *pending = &writer->pending;
    if (run->y == pending->y && run->x == pending->x + pending->length &&
        run->state == pending->state) {
        pending->length += run->length;
        return CW_OK;
    }
    TRY(put_pending(writer, error));
    *pending = *run;
    return CW_OK;
}

static cw_status write_text(output_file *file, const char *text, cw_error *error) {
    return output_write(file, text, strlen(text), error);
}

static cw_status write_header(output_file *file, const pattern *pattern, cw_error *error) {
    char suffix[TOPOLOGY_NAME_SIZE], text[RULE_NAME_SIZE + TOPOLOGY_NAME_SIZE + 128];
    topology_name(pattern->topology, suffix);
    snprintf(text, sizeof text, "#CXRLE Pos=%" PRId64 ",%" PRId64 " Gen=", pattern->bounds.x,
             pattern->bounds.y);
    TRY(write_text(file, text, error));
    TRY(write_text(file, pattern->generation, error));
    snprintf(text, sizeof text, "\nx = %" PRId64 ", y = %" PRId64 ", rule = %s%s\n",
             pattern->bounds.width, pattern->bounds.height, pattern->rule->name, suffix);
    return write_text(file, text, error);
}

cw_status rle_write(output_file *file, const pattern *pattern, cw_error *error) {
    TRY(write_header(file, pattern, error));
    writer writer = {.file = file,
                     .multi_state = pattern->rule->states > 2,
                     .left = pattern->bounds.x,
                     .x = pattern->bounds.x,
                     .y = pattern->bounds.y};
    run_sink sink = {.put = put_run, .context = &writer};
    TRY(pattern->cells.send(pattern->cells.context, &sink, error));
    TRY(put_pending(&writer, error));
    TRY(put_token(&writer, 1, "!", error));
    TRY(flush(&writer, error));
    return write_text(file, "\n", error);
}
