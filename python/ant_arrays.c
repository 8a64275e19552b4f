#include "glue.h"

typedef struct arrays {
    const cw_ant_job *jobs;
    size_t count, given, taken;
    cw_ant_proof *proofs;
    cw_ant_growth *growths;
    cw_ant_window *windows;
    size_t window_room;
    const uint64_t *counts;
    cw_ant_kind *kinds;
} arrays;

static bool give_job(void *user, cw_ant_job *job) {
    arrays *all = user;
    if (all->given == all->count)
        return false;
    *job = all->jobs[all->given++];
    return true;
}

static bool take_proof(void *user, const cw_ant_job *job, const cw_ant_proof *proof) {
    (void)job;
    arrays *all = user;
    all->proofs[all->taken++] = *proof;
    return true;
}

static bool take_growth(void *user, const cw_ant_job *job, const cw_ant_growth *growth) {
    (void)job;
    arrays *all = user;
    for (size_t i = 0; i < growth->window_count && i < all->window_room; i++)
        all->windows[all->taken * all->window_room + i] = *growth->windows[i];
    all->growths[all->taken++] = *growth;
    return true;
}

static bool give_row(void *user, cw_ant_job *job, cw_ant_proof *proof, uint64_t *count) {
    arrays *all = user;
    if (!give_job(user, job))
        return false;
    *proof = all->proofs[all->given - 1];
    *count = all->counts[all->given - 1];
    return true;
}

static bool take_kind(void *user, const cw_ant_job *job, const cw_ant_proof *proof,
                      const cw_ant_kind *kind) {
    (void)job, (void)proof;
    arrays *all = user;
    all->kinds[all->taken++] = *kind;
    return true;
}

/* A stream would find a bad job only after walking those before it. */
static cw_status check_jobs(const arrays *all, cw_error *error) {
    cw_status status = CW_OK;
    for (size_t i = 0; i < all->count && status == CW_OK; i++)
        status = cw_ant_job_check(&all->jobs[i], error);
    return status;
}

cw_status cw_python_prove(const cw_ant_job *jobs, size_t count, const cw_ant_options *options,
                          cw_ant_proof *proofs, cw_error *error) {
    arrays all = {.jobs = jobs, .count = count, .proofs = proofs};
    cw_status status = check_jobs(&all, error);
    if (status != CW_OK)
        return status;
    return cw_ants_prove_stream(give_job, take_proof, &all, options, error);
}

cw_status cw_python_probe(const cw_ant_job *jobs, size_t count, const cw_ant_options *options,
                          cw_ant_growth *growths, cw_ant_window *windows, size_t window_room,
                          cw_error *error) {
    arrays all = {.jobs = jobs,
                  .count = count,
                  .growths = growths,
                  .windows = windows,
                  .window_room = window_room};
    cw_status status = check_jobs(&all, error);
    if (status != CW_OK)
        return status;
    return cw_ants_probe_stream(give_job, take_growth, &all, options, error);
}

cw_status cw_python_tally(const cw_ant_job *jobs, size_t count, const cw_ant_options *options,
                          cw_ant_proof *proofs, const uint64_t *counts, cw_ant_kind *kinds,
                          cw_error *error) {
    arrays all = {.jobs = jobs, .count = count, .proofs = proofs, .counts = counts, .kinds = kinds};
    return cw_ants_tally_stream(give_row, take_kind, &all, options, error);
}
