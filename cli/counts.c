#include "counts.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* Appends the digits at `*at` to `*value`. False if there are none, or too many. */
static bool append_digits(const char **at, uint64_t *value) {
    const char *start = *at;
    for (; isdigit((unsigned char)**at); ++*at)
        if (__builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, **at - '0', value))
            return false;
    return *at != start;
}

/* "2.50" is 250 with two decimals. */
static bool scan_decimal(const char **at, uint64_t *digits, uint64_t *decimals) {
    *digits = *decimals = 0;
    if (!append_digits(at, digits))
        return false;
    if (**at != '.')
        return true;
    ++*at;
    *decimals = strspn(*at, "0123456789");
    return append_digits(at, digits);
}

static bool multiply_by_power(uint64_t *value, uint64_t base, uint64_t exponent) {
    /* Beyond 64 factors the product has either overflowed or stopped changing. */
    for (uint64_t i = 0; i < exponent && i <= 64; i++)
        if (__builtin_mul_overflow(*value, base, value))
            return false;
    return true;
}

bool count_scan(const char **text, uint64_t *count) {
    uint64_t digits, decimals, exponent = 0;
    if (!scan_decimal(text, &digits, &decimals))
        return false;
    if (**text == '^') {
        ++*text;
        *count = 1;
        return decimals == 0 && append_digits(text, &exponent) &&
               multiply_by_power(count, digits, exponent);
    }
    if (**text == 'e' || **text == 'E') {
        *text += (*text)[1] == '+' ? 2 : 1;
        if (!append_digits(text, &exponent))
            return false;
    }
    for (; decimals > exponent; decimals--, digits /= 10)
        if (digits % 10 != 0)
            return false;
    *count = digits;
    return multiply_by_power(count, 10, exponent - decimals);
}

bool count_parse(const char *text, uint64_t *count) {
    return count_scan(&text, count) && *text == '\0';
}

bool count_parse_bytes(const char *text, uint64_t *bytes) {
    static const char units[] = "KMGT";
    if (count_parse(text, bytes))
        return true;
    uint64_t decimals;
    if (!scan_decimal(&text, bytes, &decimals) || !*text)
        return false;
    const char *unit = strchr(units, toupper((unsigned char)*text++));
    if (!unit || (*text && strcasecmp(text, "B") != 0 && strcasecmp(text, "iB") != 0) ||
        !multiply_by_power(bytes, 1024, (uint64_t)(unit - units) + 1))
        return false;
    for (; decimals > 0; decimals--)
        *bytes /= 10;
    return true;
}
