/* Where the ant commands' jobs come from: every rule of some lengths, or a list. */
#ifndef CLI_ANTS_JOBS_H
#define CLI_ANTS_JOBS_H

#include <cellwarp/cellwarp.h>
#include <stdio.h>

enum {
    MAX_RULE_LENGTH = 128
};

typedef struct listed_job {
    char *rule;
    bool seeded;
    uint64_t seed;
} listed_job;

typedef struct job_list {
    listed_job *jobs;
    size_t count, capacity;
    bool any_seeded;
} job_list;

/* Reads and checks all of it: lines of `RULE` or `RULE SEED`, or the CSV of an ant command. Returns
 * an exit status. Call job_list_free either way. */
int job_list_read(job_list *list, FILE *from);
void job_list_free(job_list *list);

/* Decimal, hexadecimal after 0x, or a count such as 2^40. */
bool seed_scan(const char **text, uint64_t *seed);

typedef struct seed_range {
    bool given;
    uint64_t first, last;
} seed_range;

/* Set the first fields; the rest start at 0. */
typedef struct job_source {
    const job_list *list; /* or NULL, for the rules of these lengths: */
    int min_length, max_length;
    seed_range seeds; /* each rule that has no seed of its own runs with all of these */
    uint64_t max_steps;

    listed_job current;
    bool more_seeds;
    size_t listed;
    char rule[MAX_RULE_LENGTH + 1];
} job_source;

bool job_source_next(job_source *source, cw_ant_job *job);
/* 0 if there are too many to count. */
uint64_t job_source_count(const job_source *source);
bool job_source_has_seeds(const job_source *source);

#endif
