/* The part of memory.h that asks nothing of the system. */
#include <math.h>
#include <stdio.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"

typedef struct size_text {
    char text[32];
} size_text;

static size_text describe(double bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    if (isinf(bytes)) /* a macrocell file can hold that many cells */
        return (size_text){"over 10^300 B"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1024;
    size_text size;
    snprintf(size.text, sizeof size.text, "%.4g %s", bytes, units[unit]);
    return size;
}

cw_status memory_check(const char *what, double bytes, const char *where, uint64_t available,
                       uint64_t cap, cw_error *error) {
    if (cap && bytes > (double)cap)
        return FAIL(error, CW_ERROR_MEMORY, "%s needs %s of memory, but the cap is %s", what,
                    describe(bytes).text, describe((double)cap).text);
    if (bytes > (double)available)
        return FAIL(error, CW_ERROR_MEMORY, "%s needs %s of memory, but %s has %s free", what,
                    describe(bytes).text, where, describe((double)available).text);
    return CW_OK;
}
