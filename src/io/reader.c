/* Opens a pattern, and hands it to the reader of its format. */
#include <stdlib.h>

#include "base/error.h"
#include "io/formats/detect.h"
#include "io/formats/rle.h"

struct pattern_reader {
    input input;
    const format_reader *format;
    heading heading;
    pattern_notes notes;
    pattern_header header;
    destination to;
    uint64_t held_bytes;
    bool has_missed_table;
};

static cw_status read_header(pattern_reader *reader, cw_error *error) {
    heading *heading = &reader->heading;
    heading->notes = &reader->notes;
    if (!(heading->rule = calloc(HEADING_LINE_SIZE, 1)))
        return FAIL_MEMORY(error);
    cw_error otherwise;
    TRY(detect_format(&reader->input, &reader->format, heading, &otherwise, error));
    TRY(reader->format->read_heading(&reader->input, heading, error));
    bool is_rle = reader->format == &rle_reader;
    if (is_rle && !heading->found)
        return FAIL(error, CW_ERROR_INPUT, "%s", otherwise.message);
    bool is_rle3 = is_rle && heading->is_3d;
    const char *default_rule = is_rle3 ? "3D5..7/6" : NULL; /* Golly's */
    reader->header =
        (pattern_header){.format = is_rle3 ? "rle3" : reader->format->name,
                         .rule = heading->rule[0] ? heading->rule : default_rule,
                         .rule_line = heading->rule_line,
                         .generation = heading->generation[0] ? heading->generation : NULL,
                         .world = heading->world,
                         .settings = heading->settings,
                         .notes = &reader->notes,
                         .tables = heading->tables.characters,
                         .ants = heading->ants.characters};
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
    if (!reader)
        return;
    input_close(&reader->input);
    free(reader->heading.rule);
    for (int i = 0; i < CW_MAX_REGIONS; i++)
        free(reader->heading.region_rules[i]);
    free(reader->heading.tables.characters);
    free(reader->heading.ants.characters);
    free(reader);
}

const pattern_header *pattern_get_header(const pattern_reader *reader) {
    return &reader->header;
}

cw_status pattern_seek_tables(pattern_reader *reader, uint64_t max_memory, cw_error *error) {
    if (reader->format == &rle_reader)
        TRY(rle_seek_tables(&reader->input, &reader->heading, max_memory, error));
    reader->header.tables = reader->heading.tables.characters;
    return CW_OK;
}

cw_status pattern_check_tables(const pattern_reader *reader, cw_error *error) {
    return reader->has_missed_table ? FAIL(error, CW_ERROR_MEMORY,
                                           "its @RULE block lies too far below the header to be "
                                           "found first; save the block "
                                           "as a .rule file, and give that with --rule")
                                    : CW_OK;
}

/* The plane counts as 2^32 cells. */
static void set_limits(input *in, const format_reader *format, const topology *world) {
    double cells = (double)world->width * (double)world->height * (double)MAX(world->depth, 1);
    if (world->kind == TOPOLOGY_UNBOUNDED)
        cells = (double)MAX_LIVE_RUN;
    in->limit = INPUT_BASE_LIMIT + (int64_t)MIN(cells * format->bytes_per_cell, 1e18);
    /* By that count, no writer needs more than 4 bytes a cell for text that zips well. */
    in->bomb_limit = INPUT_BASE_LIMIT + (int64_t)MIN(4 * MAX(cells, (double)MAX_LIVE_RUN), 1e18);
}

static cw_status send_runs(const pattern *pattern, const run_sink *sink, cw_error *error) {
    pattern_reader *reader = pattern->source;
    input_begin_progress(&reader->input); /* making the world may have reported something else */
    destination to = reader->to;
    clip clip = clip_to_world(to.topology, sink);
    to.clip = &clip;
    set_limits(&reader->input, reader->format, to.topology);
    TRY(reader->format->read_cells(&reader->input, &reader->heading, &to, error));
    reader->has_missed_table =
        reader->format == &rle_reader && rle_has_missed_table(&reader->input, &reader->heading);
    TRY(input_finish(&reader->input, error));
    if (clip.has_other_layers && to.rule->dimensions < 3)
        return FAIL(error, CW_ERROR_INPUT, "the pattern is 3D, but %s is a %dD rule",
                    BRIEF(to.rule->name), to.rule->dimensions);
    if (clip.has_other_rows && to.rule->dimensions == 1)
        return FAIL(error, CW_ERROR_INPUT,
                    "the pattern has more than one row, or lies off y = 0, but %s is a 1D rule",
                    BRIEF(to.rule->name));
    return clip_finish(&clip, error);
}

static cw_status read_tree(const pattern *pattern, quadtree *tree, cw_error *error) {
    pattern_reader *reader = pattern->source;
    input *in = &reader->input;
    input_begin_progress(in);
    set_limits(in, reader->format, reader->to.topology);
    return (reader->format == &macrocell_reader ? macrocell_read_tree : checkpoint_read_tree)(
               in, &reader->heading, reader->to.rule, reader->to.max_memory, tree, error)
               ?: input_finish(in, error);
}

pattern pattern_get_cells(pattern_reader *reader, const rule *rule, const topology *topology,
                          bool is_odd, uint64_t max_memory) {
    const bool is_tree = reader->format == &macrocell_reader || reader->heading.checkpoint.is_tree;
    reader->to = (destination){rule, topology, NULL, max_memory, is_odd, &reader->held_bytes};
    return (pattern){reader,
                     rule_planes(rule),
                     max_memory,
                     .send_runs = send_runs,
                     .read_tree = is_tree ? read_tree : NULL,
                     .held_bytes = &reader->held_bytes};
}
