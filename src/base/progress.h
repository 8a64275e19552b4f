#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include <cellwarp/common.h>

/* The user's callback, and the activity that it is being told about. */
typedef struct progress {
    cw_progress_fn callback; /* may be NULL */
    void *user;
    cw_progress state;
} progress;

/* These accept a NULL `progress`. */
void progress_begin(progress *progress, const char *activity, const char *unit, double total);
/* Returns CW_CANCELLED if the user asks to stop. */
cw_status progress_report(progress *progress, double done, cw_error *error);
/* Repeats the last report, so that the user can stop work that does not add to it. */
cw_status progress_poll(progress *progress, cw_error *error);

/* Seconds since some fixed moment. */
double clock_seconds(void);

#endif
