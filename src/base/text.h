/* A string that grows. Running out of memory is remembered, and checked once, at the end. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <cellwarp/common.h>

/* Starts as {0}. */
typedef struct text {
    char *characters;
    size_t length, capacity;
    bool failed;
} text;

void text_append(text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Hands the string to the caller, who frees it. */
cw_status text_finish(text *text, char **string, cw_error *error);

#endif
