#include "io/formats/scan.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/formats/comments.h"

bool scan_number(const char **at, int64_t *number) {
    const char *digit = after_blanks(*at);
    bool negative = *digit == '-';
    digit += negative || *digit == '+';
    if (!is_digit(*digit))
        return false;
    uint64_t value = 0;
    for (; is_digit(*digit); digit++)
        value = MIN(value * 10 + (uint64_t)(*digit - '0'), (uint64_t)PATTERN_MAX_NUMBER + 1);
    *number = negative ? -(int64_t)value : (int64_t)value;
    *at = digit;
    return true;
}

bool scan_coordinates(const char **at, int count, int64_t *numbers) {
    for (int i = 0; i < count; i++) {
        if (i > 0 && *after_blanks(*at) == ',')
            *at = after_blanks(*at) + 1;
        else if (i > 0 && !blank_size(*at))
            return false;
        if (!scan_number(at, &numbers[i]) || llabs(numbers[i]) > PATTERN_MAX_NUMBER)
            return false;
    }
    return ends_word(*at);
}

bool scan_count(const char *value, uint64_t *count) {
    const char *at = value;
    for (*count = 0; is_digit(*at); at++)
        if (__builtin_mul_overflow(*count, 10, count) ||
            __builtin_add_overflow(*count, *at - '0', count))
            return false;
    return at > value && ends_word(at);
}

bool scan_generation(const char *at, heading *heading) {
    while (at[0] == '0' && is_digit(at[1]))
        at++;
    size_t digits = strspn(at, DIGITS);
    snprintf(heading->generation, sizeof heading->generation, "%.*s", (int)digits, at);
    return digits > 0 && ends_word(at + digits);
}

static size_t value_length(const char *value) {
    const char *end = value;
    for (const char *at = after_blanks(value); !ends_line(at); at = after_blanks(at + 1))
        end = at + 1;
    return (size_t)(end - value);
}

static cw_status check_length(const input *in, size_t length, size_t size, cw_error *error) {
    if (length >= size)
        return FAIL(error, CW_ERROR_INPUT, "line %" PRId64 ": a header may have at most %zu bytes",
                    in->line, size - 1);
    return CW_OK;
}

cw_status scan_value(const input *in, const char *value, char copy[HEADING_LINE_SIZE],
                     cw_error *error) {
    const size_t length = value_length(value);
    TRY(check_length(in, length, HEADING_LINE_SIZE, error));
    *(char *)mempcpy(copy, value, length) = '\0';
    return CW_OK;
}

cw_status scan_rule(const input *in, const char *value, heading *heading, cw_error *error) {
    const size_t length = value_length(value);
    return scan_check_length(in, value, length, error)
               ?: scan_keep_rule(value, length, heading, error);
}

cw_status scan_keep_rule(const char *text, size_t length, heading *heading, cw_error *error) {
    char *room = realloc(heading->rule, length + HEADING_LINE_SIZE);
    if (!room)
        return FAIL_MEMORY(error);
    heading->rule = room;
    *(char *)mempcpy(room, text, length) = '\0';
    return CW_OK;
}

bool scan_has_long_rule(const char *line) {
    for (const char *at = line; at - line < HEADING_LINE_SIZE && !ends_line(at); at++)
        if (((*at == 'R' || *at == 'r') && is_digit(at[1]) &&
             at[1 + strspn(at + 1, DIGITS)] == ',') ||
            ((strncasecmp(at, "rule", 4) == 0 || strncasecmp(at, "code", 4) == 0) &&
             is_digit(at[4])))
            return true;
    return false;
}

cw_status scan_check_length(const input *in, const char *line, size_t length, cw_error *error) {
    const bool may_be_long = length >= HEADING_LINE_SIZE && scan_has_long_rule(line);
    return check_length(in, length, may_be_long ? LONG_LINE_SIZE : HEADING_LINE_SIZE, error);
}

cw_status scan_hold_line(input *in, cw_error *error) {
    size_t held = (size_t)(in->end - in->at);
    if (memchr(in->at, '\n', held) || !scan_has_long_rule(in->at))
        return CW_OK;
    for (size_t searched = held; !in->exhausted && held < LONG_LINE_SIZE; searched = held) {
        TRY(input_hold(in, held + 1, error));
        held = (size_t)(in->end - in->at);
        if (memchr(in->at + searched, '\n', held - searched))
            break;
    }
    return input_hold(in, held + INPUT_LOOKAHEAD, error);
}

size_t scan_cursor_moves(const char *text) {
    size_t size = strspn(text, DIGITS "hjkl");
    if (text[size] != '@')
        return 0;
    size += text[size + 1] == '!' ? 2 : 1;
    return ends_line(after_blanks(text + size)) ? size : 0;
}

cw_status scan_blanks(input *in, cw_error *error) {
    in->blanks = 0;
    do {
        for (; blank_size(in->at); in->blanks++)
            in->at += blank_size(in->at);
        TRY(input_fill(in, error));
    } while (blank_size(in->at));
    return CW_OK;
}

cw_status scan_to_content(input *in, const heading *heading, cw_error *error) {
    for (;;) {
        TRY(scan_blanks(in, error));
        bool is_title = input_offset(in, in->at) < heading->title_end && !is_comment(in->at);
        if (scan_is_done(in) || (*in->at != '\n' && !is_title))
            return is_comment(in->at) ? scan_hold_line(in, error) : CW_OK;
        if (*in->at != '\n')
            comment_keep(in->at, NULL, heading->notes);
        TRY(input_skip_line(in, error));
    }
}

void scan_locate(const input *in, const char *at, cw_error *error) {
    error_prefix(error, "line %" PRId64 ", column %" PRId64 ": ", in->line, input_column(in, at));
}

cw_status scan_refuse_boundary(const input *in, const char *at, cw_error *error) {
    return REFUSE(
        in, at, error,
        "state %d kills the cells beside it, so the pattern would run differently under a "
        "rule of two states; run it under its own rule",
        BOUNDARY_STATE);
}

cw_status scan_refuse_character(const input *in, const char *at, const char *expected,
                                cw_error *error) {
    if (*at >= ' ' && *at < 0x7f)
        return REFUSE(in, at, error, "unexpected '%c' among the cells; %s", *at, expected);
    return REFUSE(in, at, error, "unexpected byte 0x%02X among the cells; %s", (unsigned char)*at,
                  expected);
}
