#include "ants/job.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/error.h"
#include "base/sized.h"

static const int64_t MAX_PATCH = 1 << 30;

void cw_ant_job_init(cw_ant_job *job, size_t struct_size) {
    sized_init(job, struct_size, &(cw_ant_job){.patch = -1}, sizeof *job);
}

cw_status ant_job_read(const cw_ant_job *given, ant_job *job, cw_error *error) {
    cw_ant_job ours;
    cw_ant_job_init(&ours, sizeof ours);
    TRY(sized_read(&ours, given, error));
    *job = (ant_job){
        .max_steps = ours.max_steps,
        .seeded = ours.seeded,
        .seed = ours.seed,
        .patch = ours.seeded && ours.patch >= 0 ? ours.patch : -1,
        .turn_noise = ours.turn_noise,
        .noise_seed = ours.noise_seed,
    };
    if (ours.max_steps > UINT64_C(1) << 62)
        return FAIL(error, CW_ERROR_ARGUMENT, "a job may take at most 2^62 steps");
    if (ours.patch > MAX_PATCH)
        return FAIL(error, CW_ERROR_ARGUMENT, "a patch reaches at most 2^30 cells from the start");
    if (!(ours.turn_noise >= 0 && ours.turn_noise <= 1))
        return FAIL(error, CW_ERROR_ARGUMENT, "the turn noise must be from 0 to 1");
    return ant_rule_parse(ours.rule, ours.lattice, &job->rule, error);
}

cw_status cw_ant_job_check(const cw_ant_job *job, cw_error *error) {
    return ant_job_read(job, &(ant_job){0}, error);
}

cw_ant_job ant_job_publish(const ant_job *job, char text[ANT_RULE_TEXT_SIZE]) {
    ant_rule_spell(&job->rule, text);
    return (cw_ant_job){sizeof(cw_ant_job), text,       job->max_steps,  job->seeded,
                        job->seed,          job->patch, job->turn_noise, job->noise_seed,
                        job->rule.lattice};
}

const char *ant_job_name(const ant_job *job, int64_t number, char name[ANT_JOB_NAME_SIZE]) {
    char rule[ANT_RULE_TEXT_SIZE], seed[32] = "";
    ant_rule_spell(&job->rule, rule);
    if (job->seeded)
        snprintf(seed, sizeof seed, " with seed %" PRIu64, job->seed);
    snprintf(name, ANT_JOB_NAME_SIZE, "job %" PRId64 " (%.200s)%s", number + 1, rule, seed);
    return name;
}
