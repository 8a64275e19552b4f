#ifndef ANTS_JOB_H
#define ANTS_JOB_H

#include <cellwarp/ants.h>

enum {
    ANT_MAX_COLOURS = 128
};

/* A checked job that owns its rule. */
typedef struct ant_job {
    uint64_t turns_right[2]; /* bit c: colour c's letter is R */
    int colours;
    bool seeded;
    uint64_t seed;
    uint64_t max_steps;
} ant_job;

cw_status ant_job_read(const cw_ant_job *given, ant_job *job, cw_error *error);
void ant_job_spell_rule(const ant_job *job, char rule[ANT_MAX_COLOURS + 1]);

#endif
