/* A row in a table of texts that a reader must refuse. */
#ifndef SUPPORT_REFUSAL_H
#define SUPPORT_REFUSAL_H

#include "support/testing.h"

typedef struct refusal {
    const char *text;
    cw_status status;
    const char *says;
} refusal;

static inline void assert_refusal(const refusal *expected, cw_status status,
                                  const cw_error *error) {
    if (status != expected->status || !strstr(error->message, expected->says))
        fail_msg("%s gave status %d: %s", expected->text, status, error->message);
}

#endif
