/* Chooses a format from a path, and has its writer fill the file. */
#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "pattern/pattern.h"
#include "pattern/rle.h"

typedef struct format {
    const char *extension;
    bool gzip;
    int max_states;
    cw_status (*write)(output_file *file, const pattern *pattern, cw_error *error);
} format;

/* The first is also the format of streams. */
static const format formats[] = {
    {".rle", false, 256, rle_write},
    {".rle.gz", true, 256, rle_write},
};

static const format *find_format(const char *path) {
    size_t length = strlen(path);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        size_t wanted = strlen(formats[i].extension);
        if (length >= wanted && strcasecmp(path + length - wanted, formats[i].extension) == 0)
            return &formats[i];
    }
    return output_is_stream(path) ? &formats[0] : NULL;
}

static cw_status choose_format(const char *path, const rule *rule, const format **chosen,
                               cw_error *error) {
    *chosen = find_format(path);
    if (!*chosen)
        return FAIL(error, CW_ERROR_UNSUPPORTED,
                    "cannot write %s: the name must end in .rle or .rle.gz", path);
    if (rule->states > (*chosen)->max_states)
        return FAIL(error, CW_ERROR_UNSUPPORTED,
                    "cannot write %s: rule %s has %d states, and %s is written with at most %d",
                    path, rule->name, rule->states, (*chosen)->extension, (*chosen)->max_states);
    return CW_OK;
}

cw_status pattern_check_path(const char *path, const rule *rule, cw_error *error) {
    const format *format;
    TRY(choose_format(path, rule, &format, error));
    return output_check(path, error);
}

cw_status pattern_write(const char *path, const pattern *pattern, cw_error *error) {
    const format *format;
    output_file *file;
    TRY(choose_format(path, pattern->rule, &format, error));
    TRY(output_open(path, format->gzip, &file, error));
    cw_status status = format->write(file, pattern, error);
    if (status == CW_OK)
        return output_commit(file, error);
    output_discard(file);
    return status;
}
