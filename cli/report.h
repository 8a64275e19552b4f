/* Messages on standard error, one line each. Every function returns the exit status to leave with.
 */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include <cellwarp/cellwarp.h>

enum {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
};

int report_failure(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Also points to the help of `command`, such as "cellwarp run". */
int report_usage(const char *command, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The end of a library call; silent if it went well. */
int report_status(cw_status status, const cw_error *error);

#endif
