/* A survey runs many rules on the same soups, and gives a row of numbers for each. The rows depend
 * on neither the device nor the threads. docs/survey.md defines them. */
#ifndef CELLWARP_SURVEY_H
#define CELLWARP_SURVEY_H

#include <cellwarp/world.h>

typedef struct cw_survey cw_survey;

typedef struct cw_survey_options {
    size_t struct_size;
    /* "lifelike", "elementary", a rule, or a file of rules, where "-" is standard input. Or else
     * NULL, and a list. The rules may be of any families. */
    const char *source;
    const char *const *rules;
    size_t rule_count;
    const char *rule_path; /* as in cw_world_options */

    /* A rule takes as many sides as it has axes. All 0 (default): 251, 64x64 or 16x16x16. */
    int64_t width, height, depth;
    cw_edges edges;       /* by default they wrap */
    uint64_t generations; /* 256 by default */
    uint64_t window;      /* the last generations, which are looked at; 0 (default): the manual's */
    uint64_t soups;       /* 4 by default */
    double density;       /* of live cells in them; -1 (default): all states are equally likely */
    uint64_t seed;
    /* With a count above 0, it runs one of so many shards, and `output` is a part to be joined. */
    uint64_t shard_index, shard_count;

    /* Each may be NULL, and "-" is standard output. The rows of a file wait in NAME.unfinished, and
     * the same call goes on from there. */
    const char *output; /* CSV */
    const char *sheet;  /* PNG */

    cw_device device;
    int device_index;
    int threads;         /* 0 (default): one per core */
    uint64_t max_memory; /* for the worlds in hand; 0 (default): what is free */
    cw_progress_fn progress;
    void *progress_user;
} cw_survey_options;

typedef struct cw_survey_row {
    size_t struct_size;
    const char *rule;                                       /* lasts as long as the survey */
    double density, activity, entropy, compression, damage; /* from 0 to 1 */
    uint64_t period;                                        /* 0 if some soup did not repeat */
} cw_survey_row;

CW_API void cw_survey_options_init(cw_survey_options *options, size_t struct_size);
CW_API void cw_survey_row_init(cw_survey_row *row, size_t struct_size);

/* On failure `*survey` is NULL. */
CW_API cw_status cw_survey_run(const cw_survey_options *options, cw_survey **survey,
                               cw_error *error);
/* Puts the parts of all shards together. Of the options it uses the two files, and the progress. */
CW_API cw_status cw_survey_join(const char *const *paths, size_t count,
                                const cw_survey_options *options, cw_survey **survey,
                                cw_error *error);
/* Accepts NULL. */
CW_API void cw_survey_free(cw_survey *survey);

CW_API size_t cw_survey_count(const cw_survey *survey);
/* In the order of the rules; false past the last. */
CW_API bool cw_survey_row_at(const cw_survey *survey, size_t index, cw_survey_row *row);

#endif
