/* Run-length encoded patterns: comments, a header "x = 3, y = 3, rule = B3/S23", then a body in
 * which an optional count precedes each of 'b' (dead), 'o' (alive) and '$' (next row), up to '!'.
 * With more than two states, '.' is 0, 'A' to 'X' are 1 to 24, "pA" is 25, and so on. */
#ifndef PATTERN_RLE_H
#define PATTERN_RLE_H

#include "base/file.h"
#include "pattern/clip.h"
#include "pattern/input.h"
#include "pattern/pattern.h"

enum {
    RLE_HEADER_SIZE = 4096 /* the longest line that is more than a comment */
};

typedef struct rle_header {
    bool found;       /* false if the file is not RLE at all */
    bool has_size;    /* only a hint for placing the body: it may be far from the truth */
    bool in_capitals; /* "X = 3": then 'B' is dead, like 'b' */
    bool has_position;
    int64_t width, height;
    int64_t x, y;
    int64_t rule_line;
    char rule[RLE_HEADER_SIZE];       /* empty if the file names none */
    char generation[RLE_HEADER_SIZE]; /* likewise */
} rle_header;

/* Reads up to the body. */
cw_status rle_read_header(input *input, rle_header *header, cw_error *error);

cw_status rle_read_body(input *input, const rle_header *header, const rule *rule,
                        const topology *topology, clip *clip, cw_error *error);

cw_status rle_write(output_file *file, const pattern *pattern, cw_error *error);

#endif
