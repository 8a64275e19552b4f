/* Opens a pattern, and hands it to the reader of its format. */
#include <stdlib.h>

#include "base/error.h"
#include "pattern/formats.h"
#include "pattern/pattern.h"
#include "pattern/rle.h"

struct pattern_reader {
    input input;
    pattern_header header;
    rle_header rle;
};

static cw_status read_header(pattern_reader *reader, cw_error *error) {
    TRY(formats_check_signature(&reader->input, error));
    /* RLE has no signature, and the search for it moves the window past the file's start. */
    cw_error otherwise;
    cw_status refusal = formats_refuse_unsigned(&reader->input, &otherwise);

    const rle_header *rle = &reader->rle;
    TRY(rle_read_header(&reader->input, &reader->rle, error));
    if (!rle->found)
        return FAIL(error, refusal, "%s", otherwise.message);
    reader->header = (pattern_header){.rule = rle->rule[0] ? rle->rule : NULL,
                                      .rule_line = rle->rule_line,
                                      .generation = rle->generation[0] ? rle->generation : NULL};
    return CW_OK;
}

static cw_status finish_opening(cw_status status, pattern_reader **reader, cw_error *error) {
    if (status == CW_OK)
        status = read_header(*reader, error);
    if (status != CW_OK) {
        pattern_close(*reader);
        *reader = NULL;
    }
    return status;
}

cw_status pattern_open_file(const char *path, progress *progress, pattern_reader **reader,
                            cw_error *error) {
    *reader = calloc(1, sizeof **reader);
    if (!*reader)
        return FAIL_MEMORY(error);
    return finish_opening(input_open_file(&(*reader)->input, path, progress, error), reader, error);
}

cw_status pattern_open_bytes(const void *bytes, size_t size, progress *progress,
                             pattern_reader **reader, cw_error *error) {
    *reader = calloc(1, sizeof **reader);
    if (!*reader)
        return FAIL_MEMORY(error);
    cw_status status = input_open_bytes(&(*reader)->input, bytes, size, progress, error);
    return finish_opening(status, reader, error);
}

void pattern_close(pattern_reader *reader) {
    if (reader)
        input_close(&reader->input);
    free(reader);
}

const pattern_header *pattern_get_header(const pattern_reader *reader) {
    return &reader->header;
}

cw_status pattern_read_cells(pattern_reader *reader, const rule *rule, const topology *topology,
                             const run_sink *sink, cw_error *error) {
    input_begin_progress(&reader->input); /* making the world may have reported something else */
    clip clip = clip_to_world(topology, sink);
    TRY(rle_read_body(&reader->input, &reader->rle, rule, topology, &clip, error));
    TRY(input_finish(&reader->input, error));
    return clip_finish(&clip, error);
}
