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

static bool next_board(job_source *source) {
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
    return true;
}

bool job_source_next(job_source *source, cw_ant_job *job) {
    listed_job *current = &source->current;
    const seed_range *noise = &source->noise_seeds;
    if (source->more_noise_seeds)
        current->noise_seed++;
    else if (!next_board(source))
        return false;
    else if (!current->has_noise_seed)
        current->noise_seed = noise->given ? noise->first : source->noise_seed;
    source->more_noise_seeds =
        noise->given && !current->has_noise_seed && current->noise_seed != noise->last;
    job->rule = current->rule;
    job->lattice = current->lattice;
    job->seeded = current->seeded;
    job->seed = current->seed;
    job->patch = current->patch >= 0 ? current->patch : source->patch;
    job->max_steps = source->max_steps;
    job->turn_noise = source->turn_noise;
    job->noise_seed = current->noise_seed;
    return true;
}

static double size_of(const seed_range *seeds) {
    return seeds->given ? (double)(seeds->last - seeds->first) + 1 : 1;
}

uint64_t job_source_count(const job_source *source) {
    const double boards = size_of(&source->seeds), replicates = size_of(&source->noise_seeds);
    double count = 0;
    if (source->list)
        for (size_t i = 0; i < source->list->count; i++)
            count += (source->list->jobs[i].seeded ? 1 : boards) *
                     (source->list->jobs[i].has_noise_seed ? 1 : replicates);
    else
        count = cw_ant_lister_count(&source->rules) * boards * replicates;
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

bool job_source_has_noise_seeds(const job_source *source) {
    return source->turn_noise > 0 &&
           (source->noise_seeds.given || (source->list && source->list->any_noise_seeded));
}
