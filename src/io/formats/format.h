/* What each file format provides: a reader in two steps, and perhaps a writer. */
#ifndef IO_FORMATS_FORMAT_H
#define IO_FORMATS_FORMAT_H

#include "base/file.h"
#include "base/text.h"
#include "cells/clip.h"
#include "io/input.h"
#include "io/pattern_file.h"

#define MAX_LIVE_RUN (INT64_C(1) << 32)

enum {
    HEADING_LINE_SIZE = 4096, /* the longest line above the cells that is more than a comment, */
    LONG_LINE_SIZE = RULE_MAX_NAME + HEADING_LINE_SIZE, /* unless it has a Larger than Life rule */
};

typedef struct array_layout {
    char kind; /* NumPy's letter: 'b', 'u', 'i' or 'f' */
    int item_size;
    bool big_endian, fortran_order, is_line;
} array_layout;

typedef struct checkpoint_layout {
    int states, planes; /* of its own rule */
    bool is_tree;
    cw_box extent;     /* of its rows */
    uint32_t checksum; /* of all before the cells */
    int64_t skipped_bytes;
} checkpoint_layout;

/* All that stands above the cells. */
typedef struct heading {
    int64_t title_end; /* from detection: text before this offset is a title or a comment */
    bool has_dots;     /* from detection: a picture's dead cells are dots, not blanks */
    int64_t margin;    /* the indentation of the last comment above a picture */
    bool found;        /* false if a file that was taken for RLE is none */
    bool has_size;     /* only a hint for placing the body: it may be far from the truth */
    bool in_capitals;  /* "X = 3": then 'B' is dead, like 'b' */
    bool has_position;
    bool is_3d;
    bool from_corner; /* the position counts from the world's least corner */
    int64_t width, height, depth;
    int64_t x, y, z;
    topology world; /* as in pattern_header */
    array_layout array;
    checkpoint_layout checkpoint;
    int64_t rule_line;
    char *rule; /* empty if the file names none; it has room for HEADING_LINE_SIZE or more */
    char generation[HEADING_LINE_SIZE]; /* empty if the file gives none */
    pattern_settings settings;          /* it points to the next two */
    cw_region regions[CW_MAX_REGIONS];
    char *region_rules[CW_MAX_REGIONS];
    pattern_notes *notes; /* also for the comments among and below the cells */
    text tables;          /* as in rule/blocks.h */
    text ants;            /* as in pattern_header */
} heading;

typedef struct destination {
    const rule *rule;
    const topology *topology;
    clip *clip;
    uint64_t max_memory;  /* for cells that must be held back; 0 for no cap */
    bool is_odd;          /* the world's generation, on which the background may depend */
    uint64_t *held_bytes; /* set before the first cell is sent, if any are held back */
} destination;

typedef struct format_reader {
    const char *name;
    cw_status (*read_heading)(input *in, heading *heading, cw_error *error);
    cw_status (*read_cells)(input *in, const heading *heading, const destination *to,
                            cw_error *error);
    int bytes_per_cell; /* of the world: more text than any writer needs */
} format_reader;

/* RLE3 is a dialect of RLE. */
extern const format_reader rle_reader, plaintext_reader, life105_reader, life106_reader,
    mcell_reader, apgcode_reader, npy_reader, macrocell_reader, checkpoint_reader;

/* In place of `read_cells`. Free the tree even if this fails. */
cw_status macrocell_read_tree(input *in, const heading *heading, const rule *rule,
                              uint64_t max_memory, quadtree *tree, cw_error *error);
cw_status checkpoint_read_tree(input *in, const heading *heading, const rule *rule,
                               uint64_t max_memory, quadtree *tree, cw_error *error);

cw_status rle_write(output_file *file, const pattern_file *content, cw_error *error);
cw_status plaintext_write(output_file *file, const pattern_file *content, cw_error *error);
cw_status life106_write(output_file *file, const pattern_file *content, cw_error *error);
cw_status macrocell_write(output_file *file, const pattern_file *content, cw_error *error);
cw_status npy_write(output_file *file, const pattern_file *content, cw_error *error);

#endif
