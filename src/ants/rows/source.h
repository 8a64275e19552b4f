/* Where the ant commands' jobs come from: every rule of some lengths, or a list. */
#ifndef ANTS_ROWS_SOURCE_H
#define ANTS_ROWS_SOURCE_H

#include "ants/lister.h"

enum {
    MAX_LISTED_BYTES = 16384, /* the largest turmite, with room for spaces everywhere */
};

typedef struct listed_job {
    char *rule; /* checked; letters in upper case, a turmite without spaces */
    bool seeded;
    uint64_t seed;
    int64_t patch; /* -1 for none */
    size_t line;
    cw_ant_lattice lattice;
    bool has_noise_seed;
    uint64_t noise_seed;
} listed_job;

typedef struct job_list {
    listed_job *jobs;
    size_t count, capacity;
    uint64_t bytes; /* of memory */
    bool any_seeded, any_patched, any_off_square, any_noise_seeded;
} job_list;

typedef struct seed_range {
    bool given;
    uint64_t first, last;
} seed_range;

/* Set the first fields; the rest start at 0. */
typedef struct job_source {
    const job_list *list; /* or NULL, for the rules that this gives: */
    cw_ant_lister rules;
    seed_range seeds; /* each rule that has no seed of its own runs with all of these */
    int64_t patch;    /* for each seeded job that has none of its own; or -1 */
    uint64_t max_steps;
    double turn_noise;
    uint64_t noise_seed;
    seed_range noise_seeds; /* in its place: each job that has none of its own runs with all */

    listed_job current;
    bool more_seeds, more_noise_seeds;
    size_t listed;
} job_source;

bool job_source_next(job_source *source, cw_ant_job *job);
/* 0 if there are too many to count. */
uint64_t job_source_count(const job_source *source);
bool job_source_is_empty(const job_source *source);
/* True if any job is off the square lattice. */
bool job_source_has_lattices(const job_source *source);
bool job_source_has_seeds(const job_source *source);
bool job_source_has_patches(const job_source *source);
bool job_source_has_noise_seeds(const job_source *source);

#endif
