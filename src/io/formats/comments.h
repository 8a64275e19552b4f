/* The comments of every text format: people's notes, and the settings that only cellwarp reads.
 *
 *     #CELLWARP version=1 noise=0.001 seed=5
 *     #CELLWARP version=1 region=0,-8,16,16 rule=B36/S23 noise=0
 *     #CELLWARP version=2 table=a line of a .rule file
 *     #CELLWARP version=2 more=the rest of it, if it is long
 *
 * A note is always written with a blank after its marker, so none is ever taken for such a line. */
#ifndef IO_FORMATS_COMMENTS_H
#define IO_FORMATS_COMMENTS_H

#include "io/formats/format.h"
#include "io/formats/printer.h"
#include "rule/blocks.h"

#define SETTINGS_WORD "CELLWARP"

/* This begins the comments of a saved board of ants. They are notes too, so that they pass through
 * all that edits its cells. */
#define ANTS_WORD "cellwarp-ants"

/* What follows that word in a note; NULL in any other. */
const char *comment_about_ants(const char *note);

/* Each takes the text up to `end`, or up to the end of its line if that is NULL. */

/* Any comment above the cells that means nothing to its format. */
cw_status comment_read(const input *in, const char *end, heading *heading, cw_error *error);
/* Keeps a comment or a line of other text as a note. */
void comment_keep(const char *text, const char *end, pattern_notes *notes);

/* How a format starts each kind of line. */
typedef struct comment_style {
    const char *name, *author, *comment, *settings;
} comment_style;

extern const comment_style rle_comments, plaintext_comments, life_comments;

void print_name_and_author(printer *out, const pattern_file *content, const comment_style *style);
void print_settings_and_comments(printer *out, const pattern_file *content,
                                 const comment_style *style);
/* Both, in the style of RLE and macrocell. */
void print_notes(printer *out, const pattern_file *content);

/* A table as it is or, with a style, in comments. */
void print_table(printer *out, rule_block table, const comment_style *style);

#endif
