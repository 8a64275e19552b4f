/* Building strings, and showing them. Text is UTF-8, whatever the locale. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <cellwarp/common.h>

/* A string that grows. It starts as {0}. Running out of memory is remembered, and checked once, at
 * the end. */
typedef struct text {
    char *characters;
    size_t length, capacity;
    bool failed;
} text;

void text_append(text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* The same for a plain string, and much quicker. */
void text_add(text *text, const char *string);

/* Hands the string to the caller, who frees it. */
cw_status text_finish(text *text, char **string, cw_error *error);

typedef struct brief_text {
    char text[224];
} brief_text;

/* For people: a name as it is or, if it is very long, its two ends with "..." between them. */
brief_text text_brief(const char *name);

enum {
    NOT_A_CHARACTER = -1
};

/* Steps over a character of a terminated string, or over one byte that begins none. */
int32_t character_read(const char **at);

/* False for controls, line separators, and the invisible marks that reorder or hide text. */
bool character_is_printable(int32_t character);

/* Puts '?' for each character that is not printable, and for each stray byte. A user's text
 * goes through this before it can reach a terminal. */
void text_make_printable(char *string);

#endif
