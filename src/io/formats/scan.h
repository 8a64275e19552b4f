/* Small steps that the readers of text formats share. */
#ifndef IO_FORMATS_SCAN_H
#define IO_FORMATS_SCAN_H

#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "io/formats/format.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define NO_BREAK_SPACE "\xC2\xA0" /* what a blank becomes on its way through a web page */

enum {
    MAX_TITLE_LINES = 200,
    BOUNDARY_STATE = 6, /* of History and Super rules: the one that is more than a mark */
};

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool is_state_letter(char c) {
    return c >= 'A' && c <= 'X';
}

static inline bool is_comment(const char *text) {
    return *text == '#' || *text == '!';
}

static inline bool ends_line(const char *at) {
    return !*at || *at == '\n' || *at == END_OF_DOS_FILE;
}

static inline const char *end_of_line(const char *at) {
    return at + strcspn(at, (char[]){'\n', END_OF_DOS_FILE, '\0'});
}

/* The bytes of the blank at `at`, or 0. */
static inline int blank_size(const char *at) {
    return *at == ' ' || *at == '\t' ? 1 : at[0] == '\xC2' && at[1] == '\xA0' ? 2 : 0;
}

static inline const char *after_blanks(const char *at) {
    while (blank_size(at))
        at += blank_size(at);
    return at;
}

static inline bool ends_word(const char *at) {
    return ends_line(at) || blank_size(at);
}

/* These three ignore letter case. */
static inline bool starts_with(const char *text, const char *start) {
    return strncasecmp(text, start, strlen(start)) == 0;
}

static inline bool is_key(const char *at, const char *key) {
    return starts_with(at, key) && *after_blanks(at + strlen(key)) == '=';
}

/* What follows a leading word such as "#RULE", or NULL if the text starts otherwise. */
static inline const char *after_word(const char *text, const char *word) {
    return starts_with(text, word) && ends_word(text + strlen(word))
               ? after_blanks(text + strlen(word))
               : NULL;
}

/* Skips blanks first, and clamps to just beyond PATTERN_MAX_NUMBER. False if there is no number. */
bool scan_number(const char **at, int64_t *number);
/* `count` numbers within PATTERN_MAX_NUMBER of 0, with blanks or a comma between them. */
bool scan_coordinates(const char **at, int count, int64_t *numbers);
/* Digits that end a word; for the first, of a number below 2^64. */
bool scan_count(const char *value, uint64_t *count);
bool scan_generation(const char *at, heading *heading);
/* The rest of the line, without its trailing blanks. */
cw_status scan_value(const input *in, const char *value, char copy[HEADING_LINE_SIZE],
                     cw_error *error);
/* The same, into the heading's rule. */
cw_status scan_rule(const input *in, const char *value, heading *heading, cw_error *error);
/* Makes `length` bytes the heading's rule, with room for HEADING_LINE_SIZE more. */
cw_status scan_keep_rule(const char *text, size_t length, heading *heading, cw_error *error);

/* Whether the line may have a rule such as "R5,C2,..." or "Rule12...", whose name can be very long.
 */
bool scan_has_long_rule(const char *line);
/* Refuses `length` bytes from `line` if they are too many for a header. */
cw_status scan_check_length(const input *in, const char *line, size_t length, cw_error *error);
/* Widens the window to such a line, up to LONG_LINE_SIZE. It may move the text. */
cw_status scan_hold_line(input *in, cw_error *error);

/* The bytes of a line such as "2k7h@!", with which David Bell's program moves its cursor; or 0. */
size_t scan_cursor_moves(const char *text);

/* Moves past blanks, however many, and fills the window. */
cw_status scan_blanks(input *in, cw_error *error);
/* Moves to the next text that is no blank line and no title, or to the end. It keeps a title. */
cw_status scan_to_content(input *in, const heading *heading, cw_error *error);

static inline bool scan_is_done(const input *in) {
    return in->at == in->end || *in->at == END_OF_DOS_FILE;
}

/* Puts the line and column of `at` before the message. */
void scan_locate(const input *in, const char *at, cw_error *error);

#define REFUSE(in, at, error, ...)                                                                 \
    (error_set(error, __VA_ARGS__), scan_locate(in, at, error), CW_ERROR_INPUT)

cw_status scan_refuse_boundary(const input *in, const char *at, cw_error *error);

/* `expected` says what the format has instead. */
cw_status scan_refuse_character(const input *in, const char *at, const char *expected,
                                cw_error *error);

#endif
