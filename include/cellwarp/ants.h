/* Langton's ants, many at once. docs/ant-sweep.md defines every result exactly.
 *
 * A rule is a word of 1 to 128 letters L, R, N (straight on) and U (turn back), in either case. On
 * colour c the ant turns as letter c says, paints the cell (c + 1) mod n, and moves on. Or it is a
 * turmite in Pegg's notation, such as {{{1,2,0},{0,8,0}}}. It starts at the origin, the board's
 * middle, heading north. Results never depend on the device or on how the work is cut up.
 *
 * A job that does not fit in memory gets a result with `out_of_memory` set, and the others go on.
 * After the last result the call then returns CW_ERROR_MEMORY, and names the first such job. */
#ifndef CELLWARP_ANTS_H
#define CELLWARP_ANTS_H

#include <cellwarp/common.h>
#include <cellwarp/device.h>

/* Hexagonal words have N, R1, R2, U, L2 and L1, and triangular ones L, R and U. A probe takes only
 * square jobs. */
typedef enum cw_ant_lattice {
    CW_ANT_SQUARE,
    CW_ANT_HEX,
    CW_ANT_TRIANGULAR,
} cw_ant_lattice;

typedef struct cw_ant_job {
    size_t struct_size;
    const char *rule;
    uint64_t max_steps; /* at most 2^62 */
    bool seeded;        /* false (default): a blank board */
    uint64_t seed;      /* of the board's random colours */
    int64_t patch;      /* the seed fills only this far from the origin; negative (default): all */
    /* The chance that a step swaps left and right. Which steps do depends only on the seed. Both
     * are 0 by default. */
    double turn_noise;
    uint64_t noise_seed;
    cw_ant_lattice lattice; /* CW_ANT_SQUARE by default */
} cw_ant_job;

CW_API void cw_ant_job_init(cw_ant_job *job, size_t struct_size);

/* Says what is wrong with a job, without running it. */
CW_API cw_status cw_ant_job_check(const cw_ant_job *job, cw_error *error);

/* The rules of `cellwarp ants sweep MIN MAX`: each of these sizes, once up to symmetry. */
typedef struct cw_ant_rule_set {
    size_t struct_size;
    cw_ant_lattice lattice;
    int min_colours, max_colours; /* 2 by default */
    int states;                   /* of turmites; 0 (default): words */
    /* Those that a rule may have, such as "LRNU". NULL (default): for words all but N and U, and
     * for turmites all. */
    const char *turns;
} cw_ant_rule_set;

CW_API void cw_ant_rule_set_init(cw_ant_rule_set *set, size_t struct_size);

typedef struct cw_ant_lister cw_ant_lister;

CW_API cw_status cw_ant_lister_create(const cw_ant_rule_set *set, cw_ant_lister **lister,
                                      cw_error *error);
/* Accepts NULL. */
CW_API void cw_ant_lister_free(cw_ant_lister *lister);
/* The next rule, which lasts until the next call; NULL after the last. */
CW_API const char *cw_ant_lister_next(cw_ant_lister *lister);
/* Of the whole set. Beyond 10^12 it may be rounded. */
CW_API double cw_ant_lister_count(const cw_ant_lister *lister);

typedef struct cw_ant_result {
    size_t struct_size;
    int colours;
    bool escaped; /* it left the board; otherwise its budget ran out */
    uint64_t steps;
    int64_t width, height; /* of the box of the cells that it stood on */
    /* These are found in the last 250,000 positions. A highway has passed the proof's check,
     * except with `heuristic`, with turn noise, or with a seed that has no patch. */
    int64_t tail_period; /* of the motion at the end; 0 for none */
    int64_t period;      /* of the highway that it escaped on; 0 for none */
    int64_t dx, dy;      /* how far it moves in a period */
    int64_t onset;       /* the step at which that began; -1 for none, a seed or turn noise */
    bool out_of_memory;  /* the job did not fit, and only `colours` is known */
} cw_ant_result;

CW_API void cw_ant_result_init(cw_ant_result *result, size_t struct_size);

/* How a call that sweeps, proves or probes went. */
typedef struct cw_ant_stats {
    size_t struct_size;
    char device[16]; /* "cpu" or "cuda:N" */
    int lanes;
    uint64_t pool_tiles;
    uint64_t jobs, steps; /* of the results given */
    uint64_t requeues;    /* jobs started again because the pool ran dry */
    uint64_t peak_memory; /* bytes of slots and of tiles in use, on the device that walked */
    double start_seconds; /* opening the device, compiling and allocating */
    double walk_seconds;
    double detect_seconds; /* on a GPU, these overlap the walking */
    double total_seconds;
} cw_ant_stats;

CW_API void cw_ant_stats_init(cw_ant_stats *stats, size_t struct_size);

typedef struct cw_ant_options {
    size_t struct_size;
    int64_t grid;   /* the board's side, from 1 to 131072; 8192 by default */
    bool reference; /* use the slow, plain reference walker, on one CPU thread */
    cw_device device;
    int device_index;    /* which CUDA device; 0 by default */
    int threads;         /* CPU threads; 0 (default): one per core */
    uint64_t max_memory; /* bytes; 0 (default): two fifths of what is free on the device */
    /* These three affect only speed and memory. 0 (default) sizes each from the device. */
    int lanes;               /* slots: ants that walk at once; at most 2^20 */
    uint64_t slice;          /* the most steps from one look at them to the next; up to 2^30 */
    uint64_t pool_tiles;     /* 64x64-cell tiles, of 4 KiB, that all their boards share */
    uint64_t planned_jobs;   /* only for the progress of a stream; 0 (default): unknown */
    cw_progress_fn progress; /* NULL by default */
    void *progress_user;
    cw_ant_stats *stats; /* filled in at the end, also after a failure; NULL by default */
    bool heuristic;      /* a sweep reports its guesses at highways unchecked; false by default */
} cw_ant_options;

CW_API void cw_ant_options_init(cw_ant_options *options, size_t struct_size);

/* Runs `count` jobs, and puts the result of jobs[i] in results[i]. All jobs are checked first. Of
 * the results, only the first needs setting up. `options` may be NULL. */
CW_API cw_status cw_ants_sweep(const cw_ant_job *jobs, size_t count, const cw_ant_options *options,
                               cw_ant_result *results, cw_error *error);

/* Fills in the next job, or returns false when there are no more. The job's rule must last until
 * the next call. */
typedef bool (*cw_ant_job_fn)(void *user, cw_ant_job *job);

/* Takes results in job order. The job's rule is in upper case, or without spaces. Return false
 * to cancel. */
typedef bool (*cw_ant_result_fn)(void *user, const cw_ant_job *job, const cw_ant_result *result);

/* The same for any number of jobs, in bounded memory. */
CW_API cw_status cw_ants_sweep_stream(cw_ant_job_fn next_job, cw_ant_result_fn take_result,
                                      void *user, const cw_ant_options *options, cw_error *error);

#endif
