/* Integers of any size, from libtommath. Its calls fail only when memory runs out. */
#ifndef BASE_BIG_H
#define BASE_BIG_H

#include <tommath.h>

#include "base/error.h"

/* Turns the result of libtommath calls, which may be joined with ?:, into ours. */
static inline cw_status big_check(mp_err result, cw_error *error) {
    return result == MP_OKAY ? CW_OK : FAIL_MEMORY(error);
}

/* These take numbers that are not negative. */

/* UINT64_MAX if it is larger. */
static inline uint64_t big_capped(const mp_int *number) {
    return mp_count_bits(number) > 64 ? UINT64_MAX : mp_get_mag_u64(number);
}

/* Capped at 2^900, so that sums and rates of it stay finite. */
static inline double big_roughly(const mp_int *number) {
    return mp_count_bits(number) > 900 ? 0x1p900 : mp_get_double(number);
}

#endif
