#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"

void text_append(text *text, const char *format, ...) {
    if (text->failed)
        return;
    va_list arguments;
    va_start(arguments, format);
    size_t added = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (text->length + added >= text->capacity) {
        size_t capacity = 2 * (text->length + added + 1);
        char *grown = realloc(text->characters, capacity);
        if (!grown) {
            text->failed = true;
            return;
        }
        text->characters = grown;
        text->capacity = capacity;
    }
    va_start(arguments, format);
    vsnprintf(text->characters + text->length, added + 1, format, arguments);
    va_end(arguments);
    text->length += added;
}

cw_status text_finish(text *text, char **string, cw_error *error) {
    *string = text->failed ? NULL : text->characters;
    if (*string)
        return CW_OK;
    free(text->characters);
    return FAIL_MEMORY(error);
}
