/* Datasets: random worlds, their next frames, and labels that say what became of them.
 *
 * Sample i depends only on i and on the options from `seed` to `part`, and `burn_in`: never on how
 * many samples are drawn, on the shards, the device or the threads. Cells are true states, also
 * with B0. */
#ifndef CELLWARP_DATASET_H
#define CELLWARP_DATASET_H

#include <cellwarp/world.h>

typedef enum cw_dataset_format {
    CW_DATASET_NPY = 0,
    CW_DATASET_ARC = 1,
    CW_DATASET_TAR = 2, /* WebDataset shards */
} cw_dataset_format;

typedef struct cw_dataset_options {
    size_t struct_size;
    uint64_t seed;
    int64_t width, height; /* in 1D, the height is 0 (default) or 1 */
    int64_t depth;         /* for 3D rules; 0 (default) in 2D */
    cw_edges edges;
    /* Frame t is generation burn_in + t * every. The defaults are 2 and 1. The last is at most
     * 2^20 generations after the first. */
    uint64_t frames, every;
    /* A sample's density is drawn evenly from this range, in millionths. Both default to 0.5. */
    double density_low, density_high;
    /* Sample i has rule i % rule_count. They have no topologies. NULL (default): B3/S23. */
    const char *const *rules;
    size_t rule_count;
    bool random_rules; /* in place of `rules`: each sample draws one, from `random_family` */
    bool filter;       /* draws only random rules under which trial soups neither die nor freeze */
    /* Parts that share no rule, with their shares of all rules: "train=0.8,test=0.2". A rule's part
     * depends on nothing but the rule and this text. NULL (default): no parts. */
    const char *split;
    const char *part; /* only this part's rules, on soups of its own; NULL (default): all parts */

    bool packed; /* cells are bits, laid out as CW_CELL_BIT; two states only */

    cw_device device;        /* CW_DEVICE_AUTO is the CPU here */
    int device_index;        /* which CUDA device; 0 by default */
    int threads;             /* CPU threads; 0 (default): as many as help, up to one per core */
    uint64_t max_memory;     /* bytes besides the caller's arrays; 0 (default): what is free */
    cw_progress_fn progress; /* NULL by default */
    void *progress_user;

    /* Only cw_dataset_write reads these. */
    cw_dataset_format format;
    uint64_t count;      /* samples, or ARC tasks */
    uint64_t shard_size; /* samples in a file; 0 (default): about 64 MiB of them */
    uint64_t pairs;      /* training pairs in an ARC task; 0 (default): 3 */
    bool overwrite;      /* accept a folder that is not empty, and replace any dataset in it */

    const char *rule_path; /* for `rules`, as in cw_world_options; NULL by default */

    uint64_t burn_in; /* generations from the soup to frame 0: 0 (default) to 2^20 */
    bool measures;    /* cw_dataset_write adds the labels entropy and compression */
    /* For `random_rules`, as --random-rules takes it: "isotropic,B0", "table,K4", "1d,K3,R2". NULL
     * (default): the Life-like rules without B0. */
    const char *random_family;
} cw_dataset_options;

CW_API void cw_dataset_options_init(cw_dataset_options *options, size_t struct_size);

/* Writes a dataset into `folder`, which is made if it is missing. manifest.json appears last, and
 * only when all else is on the disk. After a failure or a cancellation, an older dataset is as it
 * was, and the files that were finished wait in a hidden folder. A call with the same options goes
 * on from there; one with others needs `overwrite`. */
CW_API cw_status cw_dataset_write(const cw_dataset_options *options, const char *folder,
                                  cw_error *error);

typedef struct cw_rule_list cw_rule_list;

/* Reads a file with a rule on each line, or a table with a column `rule`, such as a survey's. It
 * parses no rule. On failure `*list` is NULL. */
CW_API cw_status cw_rule_list_read(const char *path, cw_rule_list **list, cw_error *error);
/* For `rules` and `rule_count`. They last as long as the list. */
CW_API const char *const *cw_rule_list_texts(const cw_rule_list *list, size_t *count);
/* Accepts NULL. */
CW_API void cw_rule_list_free(cw_rule_list *list);

typedef struct cw_sampler cw_sampler;

/* Copies what it needs of the options. On failure `*sampler` is NULL. */
CW_API cw_status cw_sampler_create(const cw_dataset_options *options, cw_sampler **sampler,
                                   cw_error *error);
/* Accepts NULL. */
CW_API void cw_sampler_free(cw_sampler *sampler);

enum {
    CW_SAMPLE_RULE_SIZE = 160,
    CW_SAMPLE_PART_SIZE = 32,
};

/* The caller's arrays for samples `first` to `first + count - 1`. Each has one item a sample unless
 * it says otherwise, and may be NULL (default). */
typedef struct cw_samples {
    size_t struct_size;
    uint64_t first, count;
    uint8_t *cells; /* by sample, frame, z, y, x; a packed row has (width + 7) / 8 bytes */
    char (*rules)[CW_SAMPLE_RULE_SIZE]; /* canonical names, filled up with zeros */
    char (*parts)[CW_SAMPLE_PART_SIZE]; /* likewise; empty without a split */
    double *densities;
    int64_t *populations; /* by sample and frame: the cells that are not in state 0 */
    /* These count generations from frame 0, look at each up to the last frame's, and are -1
     * if the thing has not happened by then. */
    int64_t *died;         /* the first generation that is empty, and stays so */
    int64_t *cycle_starts; /* the first generation whose cells all come again, in the same places */
    int64_t *periods;      /* how many generations later they first do */
    /* A name that does not fit in `rules` is cut there, and ends in "...". This then points to the
     * whole of it, which lasts as long as the sampler; for other samples it is NULL. */
    const char **long_rules;
    /* From 0 to 1, of all the sample's frames as one picture. They need `cells`. */
    double *entropies, *compressions;
} cw_samples;

CW_API void cw_samples_init(cw_samples *samples, size_t struct_size);

/* Ranges may come in any order. After a failure the arrays are unspecified. */
CW_API cw_status cw_sampler_fill(cw_sampler *sampler, const cw_samples *samples, cw_error *error);

#endif
