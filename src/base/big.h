/* Integers of any size, from libtommath. Its calls fail only when memory runs out. */
#ifndef BASE_BIG_H
#define BASE_BIG_H

#include <tommath.h>

#include "base/error.h"

/* Turns the result of libtommath calls, which may be joined with ?:, into ours. */
static inline cw_status big_check(mp_err result, cw_error *error) {
    return result == MP_OKAY ? CW_OK : FAIL_MEMORY(error);
}

#endif
