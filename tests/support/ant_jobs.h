/* What the checks of sweeps, proofs and probes start from. */
#ifndef SUPPORT_ANT_JOBS_H
#define SUPPORT_ANT_JOBS_H

#include "support/testing.h"

/* `state` is a cmocka test's, and points to the cw_device. Also clears the statistics. */
static inline cw_ant_options ant_options_for(void **state, int64_t grid, cw_ant_stats *stats) {
    cw_ant_options options;
    cw_ant_options_init(&options, sizeof options);
    cw_ant_stats_init(stats, sizeof *stats);
    options.grid = grid;
    options.device = *(cw_device *)*state;
    options.stats = stats;
    return options;
}

static inline cw_ant_job *set_ant_job(cw_ant_job *job, const char *rule, uint64_t max_steps) {
    cw_ant_job_init(job, sizeof *job);
    job->rule = rule;
    job->max_steps = max_steps;
    return job;
}

#endif
