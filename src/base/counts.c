#include "base/counts.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>
#include <tommath.h>

enum {
    MAX_BITS = COUNT_MAX_DIGITS * 10 / 3 /* stops the arithmetic soon after the limit */
};

static bool multiply_and_add(mp_int *value, const mp_int *factor, int addend) {
    return mp_mul(value, factor, value) == MP_OKAY &&
           mp_add_d(value, (mp_digit)addend, value) == MP_OKAY && mp_count_bits(value) <= MAX_BITS;
}

/* A number while it is read. */
typedef struct number {
    mp_int value, base, exponent, ten;
    uint64_t decimals; /* "2.50" is 250 with two decimals */
} number;

static bool begin(number *number) {
    *number = (struct number){0};
    if (mp_init_multi(&number->value, &number->base, &number->exponent, &number->ten, NULL))
        return false;
    mp_set(&number->ten, 10);
    return true;
}

/* Passes on whether the number is `good`. */
static bool finish(number *number, bool good) {
    mp_clear_multi(&number->value, &number->base, &number->exponent, &number->ten, NULL);
    return good;
}

/* Appends the digits at `*at` to `*value`. False if there are none, or too many. */
static bool append_digits(const char **at, const number *number, mp_int *value) {
    const char *start = *at;
    for (; isdigit((unsigned char)**at); ++*at)
        if (!multiply_and_add(value, &number->ten, **at - '0'))
            return false;
    return *at != start;
}

static bool scan_decimal(const char **at, number *number) {
    if (!append_digits(at, number, &number->value))
        return false;
    if (**at != '.')
        return true;
    ++*at;
    number->decimals = strspn(*at, "0123456789");
    return append_digits(at, number, &number->value);
}

static bool multiply_by_power(mp_int *value, const mp_int *base, uint64_t exponent) {
    /* Beyond so many factors the product is either too large or has stopped changing. */
    for (uint64_t i = 0; i < exponent && i <= MAX_BITS; i++)
        if (!multiply_and_add(value, base, 0))
            return false;
    return true;
}

static bool narrow(const mp_int *value, uint64_t *count) {
    *count = mp_get_mag_u64(value);
    return mp_count_bits(value) <= 64;
}

static bool scan_exponent(const char **at, number *number, uint64_t *exponent) {
    return append_digits(at, number, &number->exponent) && narrow(&number->exponent, exponent);
}

static bool scan_number(const char **text, number *number) {
    uint64_t exponent = 0;
    if (!scan_decimal(text, number))
        return false;
    if (**text == '^') {
        ++*text;
        mp_exch(&number->value, &number->base);
        mp_set(&number->value, 1);
        return number->decimals == 0 && scan_exponent(text, number, &exponent) &&
               multiply_by_power(&number->value, &number->base, exponent);
    }
    if (**text == 'e' || **text == 'E') {
        *text += (*text)[1] == '+' ? 2 : 1;
        if (!scan_exponent(text, number, &exponent))
            return false;
    }
    for (mp_digit rest; number->decimals > exponent; number->decimals--)
        if (mp_div_d(&number->value, 10, &number->value, &rest) != MP_OKAY || rest != 0)
            return false;
    return multiply_by_power(&number->value, &number->ten, exponent - number->decimals);
}

bool count_scan(const char **text, uint64_t *count) {
    /* Files hold millions of plain ones, which need no big numbers. */
    uint64_t plain = 0;
    const char *end = *text;
    while (*end >= '0' && *end <= '9' && end - *text < 19)
        plain = 10 * plain + (uint64_t)(*end++ - '0');
    if (end != *text && !*end) {
        *text = end;
        *count = plain;
        return true;
    }
    number number;
    return begin(&number) &&
           finish(&number, scan_number(text, &number) && narrow(&number.value, count));
}

bool count_parse(const char *text, uint64_t *count) {
    return count_scan(&text, count) && *text == '\0';
}

bool count_parse_big(const char *text, big_count *count) {
    number number;
    if (!begin(&number))
        return false;
    bool good =
        scan_number(&text, &number) && *text == '\0' &&
        mp_to_radix(&number.value, count->digits, sizeof count->digits, NULL, 10) == MP_OKAY;
    if (!narrow(&number.value, &count->capped))
        count->capped = UINT64_MAX;
    return finish(&number, good);
}

bool count_parse_power_of_two(const char *text, int *exponent) {
    number number;
    if (!begin(&number))
        return false;
    bool good = scan_number(&text, &number) && *text == '\0';
    *exponent = mp_cnt_lsb(&number.value);
    return finish(&number, good && mp_count_bits(&number.value) == *exponent + 1 &&
                               *exponent < COUNT_MAX_DIGITS / log10(2));
}

static bool scan_with_unit(const char *text, number *number) {
    static const char units[] = "KMGT";
    if (!scan_decimal(&text, number) || !*text)
        return false;
    const char *unit = strchr(units, toupper((unsigned char)*text++));
    if (!unit || (*text && strcasecmp(text, "B") != 0 && strcasecmp(text, "iB") != 0) ||
        mp_mul_2d(&number->value, 10 * (int)(unit - units + 1), &number->value) != MP_OKAY)
        return false;
    for (; number->decimals > 0; number->decimals--)
        if (mp_div_d(&number->value, 10, &number->value, NULL) != MP_OKAY)
            return false;
    return true;
}

bool count_parse_bytes(const char *text, uint64_t *bytes) {
    number number;
    return count_parse(text, bytes) ||
           (begin(&number) &&
            finish(&number, scan_with_unit(text, &number) && narrow(&number.value, bytes)));
}
