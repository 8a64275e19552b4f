/* Pattern files. Reading takes two steps, because the header decides what world the cells go to:
 * open the file and look at its header, then have its cells sent. */
#ifndef IO_PATTERN_FILE_H
#define IO_PATTERN_FILE_H

#include "cells/pattern.h"
#include "io/notes.h"
#include "rule/rule.h"
#include "rule/topology.h"

typedef struct pattern_reader pattern_reader;

/* What steps a world, beside its rule and its topology; as in cw_world_options. */
typedef struct pattern_settings {
    double noise;
    uint64_t noise_seed;
    const cw_region *regions; /* without densities */
    size_t region_count;
} pattern_settings;

typedef struct pattern_header {
    const char *format;     /* such as "rle" or "life106" */
    const char *rule;       /* as the file spells it, topology included; NULL if it names none */
    int64_t rule_line;      /* where, for messages */
    const char *generation; /* decimal digits; NULL if it names none */
    /* The edges and size that the format gives apart from the rule. Without a size the sides are 0,
     * and without either the kind is TOPOLOGY_UNBOUNDED. */
    topology world;
    pattern_settings settings;
    const pattern_notes *notes; /* whole once the cells have been read */
    const char *tables;         /* as in rule/blocks.h; whole after pattern_seek_tables */
    const char *ants; /* the lines of a saved board of ants, without their mark; or NULL */
} pattern_header;

/* True for the likes of "xq4_153", which pattern_open_bytes reads. */
bool pattern_is_apgcode(const char *text);

/* The path "-" is standard input. Messages of the reading calls name the line and column; the
 * caller adds the file. `progress` may be NULL, and must outlive the reader. */
cw_status pattern_open_file(const char *path, progress *progress, pattern_reader **reader,
                            cw_error *error);
/* The bytes must outlive the reader. */
cw_status pattern_open_bytes(const void *bytes, size_t size, progress *progress,
                             pattern_reader **reader, cw_error *error);
void pattern_close(pattern_reader *reader);

const pattern_header *pattern_get_header(const pattern_reader *reader);

/* An RLE's tables lie below its cells, but are needed first. This holds the text on the way to
 * them, up to a limit and to half of `max_memory`, and very little of it if the rule is built in.
 */
cw_status pattern_seek_tables(pattern_reader *reader, uint64_t max_memory, cw_error *error);
/* Once the cells have been read: fails if the table of the file's rule lay beyond that. */
cw_status pattern_check_tables(const pattern_reader *reader, cw_error *error);

/* The cells in world coordinates, which can be read once. They are placed as Golly places them in a
 * world of this topology, but never in the corner of a world that the file did not ask for. Cells
 * outside it are counted, and are an error. `max_memory` caps what is held back of a file that
 * cannot be streamed. An array has true states and no generation of its own, so it needs the
 * parity. */
pattern pattern_get_cells(pattern_reader *reader, const rule *rule, const topology *topology,
                          bool is_odd, uint64_t max_memory);

/* All that a file says. */
typedef struct pattern_file {
    const rule *rule;
    const topology *topology;
    const char *generation; /* decimal digits */
    bool is_odd;
    pattern_settings settings;
    const pattern_notes *notes; /* may be NULL */
    const char *tables;         /* as in rule/blocks.h: the rule's, then the regions' */
    const char *ants;           /* as in pattern_header */
    pattern cells;
    cw_box bounds; /* pattern_write fills in these two */
    uint64_t population;
} pattern_file;

/* Writes the format that the extension names, whole or not at all; "-" is RLE or RLE3 on standard
 * output. Messages name the file. */
cw_status pattern_write(const char *path, pattern_file content, cw_error *error);

/* Fails if pattern_write would refuse this path: for its extension, or for where it points. */
cw_status pattern_check_path(const char *path, const rule *rule, cw_error *error);

#endif
