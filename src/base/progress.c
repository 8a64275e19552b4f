#include "base/progress.h"

#include <time.h>

#include "base/error.h"

void progress_begin(progress *progress, const char *activity, const char *unit, double total) {
    if (progress)
        progress->state = (cw_progress){.activity = activity, .unit = unit, .total = total};
}

cw_status progress_report(progress *progress, double done, cw_error *error) {
    if (!progress || !progress->callback)
        return CW_OK;
    progress->state.done = done;
    if (progress->callback(progress->user, &progress->state))
        return CW_OK;
    return FAIL(error, CW_CANCELLED, "cancelled while %s", progress->state.activity);
}

cw_status progress_poll(progress *progress, cw_error *error) {
    return progress ? progress_report(progress, progress->state.done, error) : CW_OK;
}

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
