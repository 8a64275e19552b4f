/* A world is a rule, a topology, cells and a generation count.
 *
 * A world without a size is the unbounded plane, which is 2D and has no noise or regions.
 * A tube or a strip (":T0,20") has only one side; what is said of the plane holds for it too.
 *
 * Coordinates are Golly's: y grows downwards, and a W by H world has x from -floor(W/2) to
 * W-1-floor(W/2), and y likewise. Results never depend on the engine, device or threads. */
#ifndef CELLWARP_WORLD_H
#define CELLWARP_WORLD_H

#include <cellwarp/common.h>
#include <cellwarp/device.h>

typedef struct cw_world cw_world;

/* A box of cells from its least corner. In 2D, z is 0 and depth is 1. */
typedef struct cw_box {
    int64_t x, y, z;
    int64_t width, height, depth;
} cw_box;

typedef enum cw_edges {
    CW_EDGES_DEFAULT = 0, /* as the rule's suffix says, or else dead */
    CW_EDGES_DEAD = 1,    /* Golly's :P */
    CW_EDGES_WRAP = 2,    /* Golly's :T */
} cw_edges;

typedef enum cw_engine {
    CW_ENGINE_AUTO = 0,       /* on the plane, it moves the pattern to whichever is fastest */
    CW_ENGINE_DENSE = 1,      /* bit-sliced, on CPU vectors or CUDA */
    CW_ENGINE_REFERENCE = 2,  /* a byte per cell: slow, and plainly right */
    CW_ENGINE_SPARSE = 3,     /* only the tiles that change; unbounded worlds only */
    CW_ENGINE_HASHLIFE = 4,   /* a memoised quadtree; unbounded worlds only */
    CW_ENGINE_STREAMLIFE = 5, /* the same, for streams of ships that pass each other */
} cw_engine;

enum {
    CW_MAX_REGIONS = 64
};

/* A rectangle of a bounded 2D world with settings of its own. Cells see across its border. */
typedef struct cw_region {
    size_t struct_size;
    cw_box box;       /* in world coordinates; it may reach past the world */
    const char *rule; /* with as many states as the world's; NULL (default): the world's */
    double noise;     /* negative (default): the world's */
    double density;   /* in cw_world_fill_soup; negative (default): the soup's own */
} cw_region;

CW_API void cw_region_init(cw_region *region, size_t struct_size);

/* An option at its default leaves the matter to the pattern file. With its flag, it counts. */
enum {
    CW_OVERRIDE_SIZE = 1, /* no size is the unbounded plane, whatever the rule's suffix says too */
    CW_OVERRIDE_NOISE = 2,
    CW_OVERRIDE_NOISE_SEED = 4,
    CW_OVERRIDE_REGIONS = 8,
    CW_OVERRIDE_TABLES = 16, /* they also win over the rule files that are there */
};

typedef struct cw_world_options {
    size_t struct_size;
    /* The rule, with or without a topology: "B3/S23", "HighLife:T64,64", "my/Loops.rule". It
     * overrides a file's rule, and the file's topology only if it has one itself. NULL: the file's,
     * or B3/S23. */
    const char *rule;
    /* Cells across and down; they override the size in the rule. 0 (default): as the rule says. */
    int64_t width, height;
    cw_edges edges;
    cw_engine engine;
    cw_device device;
    int device_index; /* which CUDA device; 0 by default */
    int threads;      /* CPU threads; 0 (default): as many as help, up to one per core */
    /* Bytes that the world may take on the host or the device. 0 (default): what is free. */
    uint64_t max_memory;
    /* About how many generations will be stepped. It only lets CW_DEVICE_AUTO start a GPU early,
     * and move there also if they are taken in short steps. 0 by default. */
    uint64_t planned_generations;
    cw_progress_fn progress; /* hears from every long call on this world; NULL by default */
    void *progress_user;
    int64_t depth; /* with width and height, for a 3D rule; 0 (default) in 2D */
    /* The chance that a cell flips after each generation: 0 to 1, any other state to 0. The flips
     * depend only on the seed, the generation and the coordinates. Both are 0 by default. */
    double noise;
    uint64_t noise_seed;
    const cw_region *regions; /* where they overlap, the later one wins; they are copied */
    size_t region_count;
    /* Cells along each axis that the rule has, in place of width, height and depth; 0 by default.
     */
    int64_t side;
    uint64_t overrides; /* CW_OVERRIDE_ flags; none by default */
    /* The generation to start at, in decimal. NULL (default): the file's, or 0. */
    const char *generation;
    /* Folders of .rule files, with colons between them. They come after the pattern's own folder,
     * and before CELLWARP_RULES and Golly's. NULL by default. */
    const char *rule_path;
    /* The texts of .rule files, one after another, as cw_world_info and cw_checkpoint_tables give
     * them. They stand in for files that are not found. NULL by default. */
    const char *tables;
} cw_world_options;

CW_API void cw_world_options_init(cw_world_options *options, size_t struct_size);

/* Makes an empty world. Here and in the two calls below, `options` may be NULL, and on failure
 * `*world` is NULL. */
CW_API cw_status cw_world_create(const cw_world_options *options, cw_world **world,
                                 cw_error *error);

/* Makes a world from a pattern file, gzipped or not; the path "-" is standard input. The content
 * tells the format. Live cells outside a bounded world are an error. A text file that cellwarp
 * wrote brings its noise, regions and rule tables. If no file has that name, `path` may be a name
 * of known.h, an apgcode, or RLE itself: "acorn", "xq4_153", "bo$2bo$3o!". */
CW_API cw_status cw_world_load(const char *path, const cw_world_options *options, cw_world **world,
                               cw_error *error);

/* The same, from the `size` bytes of a pattern in memory. */
CW_API cw_status cw_world_parse(const void *bytes, size_t size, const cw_world_options *options,
                                cw_world **world, cw_error *error);

/* Makes a world as cw_world_create does, with the cells, generation, comments and rule tables of
 * another. Both are bounded and 2D. It is refused if a live cell or a state would be lost. */
CW_API cw_status cw_world_copy(cw_world *world, const cw_world_options *options, cw_world **copy,
                               cw_error *error);

/* Makes a second world, of any kind, with the same rule, options, cells and generation.
 * On failure `*clone` is NULL. */
CW_API cw_status cw_world_clone(cw_world *world, cw_world **clone, cw_error *error);

/* Accepts NULL. */
CW_API void cw_world_free(cw_world *world);

/* Writes the world in the format that the path's extension names; the path "-" is RLE on standard
 * output. A .png is a picture of all of it, as picture.h fits and scales one. The file appears
 * whole or not at all. A text format keeps all that the next run needs, and the comments that the
 * world was loaded with. */
CW_API cw_status cw_world_save(cw_world *world, const char *path, cw_error *error);

/* Tells, before a long run, whether cw_world_save would accept this path for this world. */
CW_API cw_status cw_world_check_save(cw_world *world, const char *path, cw_error *error);

/* Where a soup goes. Shapes are centred, and what reaches past the world is cut off. In 3D a flat
 * shape is as deep as its shorter side. The unbounded plane takes one rectangle, one circle with a
 * radius, or one image. */
typedef enum cw_shape {
    CW_SHAPE_ALL = 0,
    CW_SHAPE_RECT = 1,
    CW_SHAPE_CIRCLE = 2, /* in 3D, a ball */
    CW_SHAPE_TEXT = 3,   /* as large as fits */
    CW_SHAPE_IMAGE = 4,  /* a PNG's dark part, or its opaque part if it has a clear background */
} cw_shape;

typedef struct cw_soup_options {
    size_t struct_size;
    double density; /* the chance that a cell lives, from 0 to 1; 0.5 by default */
    uint64_t seed;  /* 0 by default */
    cw_shape shape;
    /* Replaces only the cells of regions that have a density, and keeps all others. */
    bool only_regions;
    int64_t width, height, depth; /* of CW_SHAPE_RECT; a depth of 0 (default) is a flat shape */
    int64_t radius;               /* of CW_SHAPE_CIRCLE; 0 (default): the largest that fits */
    const char *source;           /* CW_SHAPE_TEXT's words, in ASCII, or CW_SHAPE_IMAGE's path */
    /* So many copies at random places, at most a million. Those without a size are made small.
     * 0 (default): one, in the middle. */
    uint64_t scatter;
} cw_soup_options;

CW_API void cw_soup_options_init(cw_soup_options *options, size_t struct_size);

/* Replaces the cells: those in the shape with random ones in state 0 or 1, each a function of the
 * seed, the density there and its coordinates alone, and the others with 0.
 * When cancelled, only some rows have been replaced. */
CW_API cw_status cw_world_fill_soup(cw_world *world, const cw_soup_options *options,
                                    cw_error *error);

/* Steps the world. When cancelled or out of memory, it stands whole at an earlier generation and
 * can go on. */
CW_API cw_status cw_world_step(cw_world *world, uint64_t generations, cw_error *error);

/* The same, for a count of up to 1,000 decimal digits. Only the plane takes more than 2^64 - 1. */
CW_API cw_status cw_world_step_text(cw_world *world, const char *generations, cw_error *error);

/* Copies the true states in `box`, also under B0, out of or into the world, a byte per cell, x
 * running fastest. Cells outside a bounded world read as 0; writing a live cell there is an error.
 * On the plane, the box lies within 2^62 cells of the origin. */
CW_API cw_status cw_world_read_cells(cw_world *world, const cw_box *box, uint8_t *states,
                                     cw_error *error);
CW_API cw_status cw_world_write_cells(cw_world *world, const cw_box *box, const uint8_t *states,
                                      cw_error *error);

/* What a world is; free to ask for. The texts belong to the world and last until its next call. */
typedef struct cw_world_info {
    size_t struct_size;
    const char *rule; /* as Golly spells it, with the topology: "B3/S23:T64,64" */
    int states;
    int dimensions;
    bool bounded; /* along every axis */
    /* All cells of a bounded world. In a tube or a strip, the unbounded side has a length of 0. */
    cw_box extent;
    uint64_t generation;         /* UINT64_MAX if it is larger */
    const char *generation_text; /* exact, in decimal */
    const char *engine;          /* now in use: "dense", "sparse" and so on, as in cw_engine */
    const char *device;          /* "cpu" or "cuda:N" */
    double step_seconds;         /* all time spent stepping; in a bounded world, without start-up */
    double noise;
    uint64_t noise_seed; /* 0 if nothing is noisy */
    const cw_region
        *regions; /* cut to the world, without densities; none if that is all they had */
    size_t region_count;
    const char *tables; /* the texts of the .rule files of all its rules; NULL if there are none */
} cw_world_info;

CW_API void cw_world_info_init(cw_world_info *info, size_t struct_size);
CW_API void cw_world_describe(cw_world *world, cw_world_info *info);

/* What lives in a world; costs a pass over its cells. The texts last until the next call. */
typedef struct cw_census {
    size_t struct_size;
    uint64_t population;         /* cells not in state 0; UINT64_MAX if there are more */
    const char *population_text; /* exact, in decimal */
    /* The least box around them; all 0 when nothing lives. A number that does not fit is INT64_MAX
     * or -INT64_MAX. */
    cw_box bounds;
    /* Exact: "x, y, width, height", or "x, y, z, width, height, depth". NULL when nothing lives. */
    const char *bounds_text;
    uint64_t hash; /* the sum of state * a^x b^y c^z modulo 2^61 - 1; see docs/worlds.md */
} cw_census;

CW_API void cw_census_init(cw_census *census, size_t struct_size);
CW_API cw_status cw_world_take_census(cw_world *world, cw_census *census, cw_error *error);

#endif
