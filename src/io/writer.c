/* Chooses a format from a path, and has its writer fill the file. */
#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "io/formats/format.h"

typedef struct format {
    const char *extension;
    int dimensions; /* 0 for both */
    bool multi_state;
    cw_status (*write)(output_file *file, const pattern_file *content, cw_error *error);
} format;

/* The first two are also the formats of streams. */
static const format formats[] = {
    {".rle", 2, true, rle_write},          {".rle3", 3, true, rle_write},
    {".cells", 2, false, plaintext_write}, {".lif", 2, false, life106_write},
    {".npy", 0, true, npy_write},          {".mc", 2, true, macrocell_write},
};

static bool ends_in(const char *path, size_t length, const char *ending) {
    size_t wanted = strlen(ending);
    return length >= wanted && strncasecmp(path + length - wanted, ending, wanted) == 0;
}

static bool is_gzip(const char *path) {
    return ends_in(path, strlen(path), ".gz");
}

static const format *find_format(const char *path, const format *native) {
    size_t length = strlen(path) - (is_gzip(path) ? strlen(".gz") : 0);
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (ends_in(path, length, formats[i].extension))
            return &formats[i];
    return output_is_stream(path) ? native : NULL;
}

static cw_status choose_format(const char *path, const rule *rule, const format **chosen,
                               cw_error *error) {
    int dimensions = rule->dimensions;
    const format *native = &formats[dimensions == 3];
    const format *found = *chosen = find_format(path, native);
    if (!found)
        return FAIL(error, CW_ERROR_UNSUPPORTED,
                    "cannot write %s: the name must end in .rle, .cells, .lif, .mc, .rle3 or .npy, "
                    "with or without .gz, or in .png",
                    path);
    if (found->dimensions && found->dimensions != (dimensions == 3 ? 3 : 2))
        return FAIL(error, CW_ERROR_UNSUPPORTED,
                    "cannot write %s: the world is %dD, and %s holds %dD patterns; use %s or .npy",
                    path, dimensions, found->extension, found->dimensions, native->extension);
    if (rule->states > 2 && !found->multi_state)
        return FAIL(error, CW_ERROR_UNSUPPORTED,
                    "cannot write %s: rule %s has %d states, and %s holds 2; use %s or .npy", path,
                    BRIEF(rule->name), rule->states, found->extension, native->extension);
    return CW_OK;
}

cw_status pattern_check_path(const char *path, const rule *rule, cw_error *error) {
    const format *format;
    TRY(choose_format(path, rule, &format, error));
    return output_check(path, error);
}

/* Whether a file that holds these coordinates could be read again. */
static bool can_be_listed(int64_t first, int64_t count) {
    return first >= -PATTERN_MAX_NUMBER && count <= PATTERN_MAX_NUMBER &&
           first <= PATTERN_MAX_NUMBER - count;
}

/* The plane may hold more than a format can list. */
static cw_status check_size(const char *path, const format *format, const cell_stats *stats,
                            cw_error *error) {
    const cw_box *box = &stats->bounds;
    const char *excess = stats->population > MAX_LIVE_RUN ? "has more than 2^32 live cells"
                         : can_be_listed(box->x, box->width) && can_be_listed(box->y, box->height)
                             ? NULL
                             : "reaches further than 10^18 cells";
    if (excess)
        return FAIL(error, CW_ERROR_UNSUPPORTED,
                    "cannot write %s: the pattern %s, too large for this format; use .mc", path,
                    excess);
    /* These spend a byte on each cell of the box, which may be almost all empty. */
    if ((format->write == plaintext_write || format->write == npy_write) &&
        (double)box->width * (double)box->height > (double)MAX_LIVE_RUN)
        return FAIL(
            error, CW_ERROR_UNSUPPORTED,
            "cannot write %s: the pattern's box has more than 2^32 cells, too many for %s; use "
            ".rle or .mc",
            path, format->extension);
    return CW_OK;
}

cw_status pattern_write(const char *path, pattern_file content, cw_error *error) {
    const format *format;
    output_file *file;
    TRY(choose_format(path, content.rule, &format, error));
    if (format->write != macrocell_write) {
        cell_stats stats;
        TRY(pattern_measure(&content.cells, &stats, error));
        if (format->write == npy_write && topology_bounded_side(content.topology))
            stats.bounds = topology_extent_round(content.topology, &stats.bounds);
        if (content.topology->kind == TOPOLOGY_UNBOUNDED)
            TRY(check_size(path, format, &stats, error));
        content.bounds = stats.bounds;
        content.population = stats.population;
    }
    TRY(output_open(path, is_gzip(path), &file, error));
    cw_status status = format->write(file, &content, error);
    if (status == CW_OK)
        return output_commit(file, error);
    output_discard(file);
    return status;
}
