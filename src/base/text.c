#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"

static bool make_room(text *text, size_t added) {
    if (text->failed || text->length + added < text->capacity)
        return !text->failed;
    const size_t capacity = 2 * (text->length + added + 1);
    char *grown = realloc(text->characters, capacity);
    text->failed = !grown;
    if (grown) {
        text->characters = grown;
        text->capacity = capacity;
    }
    return grown;
}

void text_add(text *text, const char *string) {
    const size_t added = strlen(string);
    if (!make_room(text, added))
        return;
    memcpy(text->characters + text->length, string, added + 1);
    text->length += added;
}

void text_append(text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t added = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (!make_room(text, added))
        return;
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

brief_text text_brief(const char *name) {
    const int head = 60, tail = 24; /* which has room for a topology */
    const size_t length = strlen(name);
    brief_text brief;
    if (length < sizeof brief.text)
        memcpy(brief.text, name, length + 1);
    else
        snprintf(brief.text, sizeof brief.text, "%.*s...%s", head, name, name + length - tail);
    return brief;
}

int32_t character_read(const char **at) {
    static const int32_t least[] = {0x80, 0x800, 0x10000}; /* that needs so many more bytes */
    const unsigned char *bytes = (const unsigned char *)(*at)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return NOT_A_CHARACTER;
    int more = bytes[0] >= 0xf0 ? 3 : bytes[0] >= 0xe0 ? 2 : 1;
    int32_t character = bytes[0] & 0x3f >> more;
    for (int i = 1; i <= more; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return NOT_A_CHARACTER;
        character = character << 6 | (bytes[i] & 0x3f);
    }
    bool is_surrogate = character >= 0xd800 && character <= 0xdfff;
    if (character < least[more - 1] || character > 0x10ffff || is_surrogate)
        return NOT_A_CHARACTER;
    *at += more;
    return character;
}

bool character_is_printable(int32_t character) {
    static const int32_t unprintable[][2] = {
        {NOT_A_CHARACTER, 0x1f}, /* C0 */
        {0x7f, 0x9f},            /* DEL and C1 */
        {0x061c, 0x061c},        /* the Arabic letter mark */
        {0x200b, 0x200b},        /* the zero-width space */
        {0x200e, 0x200f},        /* direction marks */
        {0x2028, 0x202e},        /* separators, embeddings and overrides */
        {0x2060, 0x206f},        /* invisible operators, and isolates */
        {0xfeff, 0xfeff},        /* the byte order mark */
    };
    for (size_t i = 0; i < COUNT_OF(unprintable); i++)
        if (character >= unprintable[i][0] && character <= unprintable[i][1])
            return false;
    return true;
}

void text_make_printable(char *string) {
    for (const char *at = string; *at;) {
        const char *start = at;
        if (character_is_printable(character_read(&at)))
            while (start < at)
                *string++ = *start++;
        else
            *string++ = '?';
    }
    *string = '\0';
}
