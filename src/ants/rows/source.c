#include "ants/rows/source.h"

static bool next_of_lengths(job_source *source) {
    source->current =
        (listed_job){.rule = source->rules.text, .patch = -1, .lattice = source->rules.set.lattice};
    return cw_ant_lister_next(&source->rules);
}

static bool next_of_list(job_source *source) {
    if (source->listed == source->list->count)
        return false;
    source->current = source->list->jobs[source->listed++];
    return true;
}

bool job_source_next(job_source *source, cw_ant_job *job) {
    listed_job *current = &source->current;
    if (source->more_seeds) {
        source->more_seeds = ++current->seed != source->seeds.last;
    } else if (!(source->list ? next_of_list(source) : next_of_lengths(source))) {
        return false;
    } else if (source->seeds.given && !current->seeded) {
        current->seeded = true;
        current->seed = source->seeds.first;
        source->more_seeds = current->seed != source->seeds.last;
    }
    job->rule = current->rule;
    job->lattice = current->lattice;
    job->seeded = current->seeded;
    job->seed = current->seed;
    job->patch = current->patch >= 0 ? current->patch : source->patch;
    job->max_steps = source->max_steps;
    job->turn_noise = source->turn_noise;
    job->noise_seed = source->noise_seed;
    return true;
}

uint64_t job_source_count(const job_source *source) {
    const seed_range *seeds = &source->seeds;
    double each = seeds->given ? (double)(seeds->last - seeds->first) + 1 : 1, count = 0;
    if (source->list)
        for (size_t i = 0; i < source->list->count; i++)
            count += source->list->jobs[i].seeded ? 1 : each;
    else
        count = cw_ant_lister_count(&source->rules) * each;
    return count < 0x1p64 ? (uint64_t)count : 0;
}

bool job_source_is_empty(const job_source *source) {
    return source->list ? !source->list->count : cw_ant_lister_count(&source->rules) == 0;
}

bool job_source_has_lattices(const job_source *source) {
    return source->list ? source->list->any_off_square : source->rules.set.lattice != CW_ANT_SQUARE;
}

bool job_source_has_seeds(const job_source *source) {
    if (source->list)
        return source->list->any_seeded || (source->seeds.given && source->list->count);
    return source->seeds.given;
}

bool job_source_has_patches(const job_source *source) {
    return (source->list && source->list->any_patched) ||
           (source->patch >= 0 && job_source_has_seeds(source));
}
