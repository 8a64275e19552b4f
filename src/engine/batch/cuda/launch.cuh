/* What the host tells the batch kernel. Compiled as C and as CUDA, where it follows
 * generate/noise.cuh.
 *
 * A thread holds a strip: a word of 32 cells from each of 8 rows. Strips make up a tile, which is a
 * whole world or a part with a halo, and a thread block holds as many tiles as fit.
 *
 * 1D worlds go in stacks of 8, each of which is read, tiled and written as one 2D world. */
#ifndef ENGINE_BATCH_CUDA_LAUNCH_CUH
#define ENGINE_BATCH_CUDA_LAUNCH_CUH

#ifndef __cplusplus
#include "generate/noise.h"
#endif

enum {
    STRIP_ROWS = 8,
    STRIP_CELLS = 32,
    /* Neighbours exchange rows through two buffers in turn. Each ends in a row of dead cells. */
    EXCHANGE_ROWS = STRIP_ROWS + 1,
    TABLE_WORDS = 16,
    SURVIVAL_SHIFT = 9,
};

typedef enum rule_method {
    BY_ROW_SUMS, /* these four have the one rule's circuit compiled in */
    BY_CELLS,
    BY_CUBE,
    BY_FACES,
    BY_MASKS,  /* a Life-like rule each: a word of births and survivals */
    BY_TABLE,  /* any 2D rule each: TABLE_WORDS words */
    BY_FORMS,  /* rules with a netlist or a tree: see tables.h */
    BY_COUNTS, /* Larger than Life: see counts.h */
    BY_SLICES, /* elementary rules: a word for each, its number */
    BY_LINES,  /* any 1D rules: a line_table for each, and then their entries */
} rule_method;

typedef struct line_table {
    int range, radix;
    unsigned first_word; /* of its entries, which are bytes */
} line_table;

/* Its runs follow it, and then its spans of birth and of survival, as in rule/ltl/ltl.h. */
typedef struct counted_rule {
    int run_count, span_counts[2], is_triangular;
    unsigned empty_count;
} counted_rule;

/* Each cell of this stretch of a row that has `state` adds `weight` to the count. */
typedef struct counted_run {
    int dy, left, length, state, weight;
} counted_run;

/* The words of a tree that is walked as it is. The rest is as in rule/tree/tree.h. */
enum {
    WALK_DEPTH,
    WALK_IS_FLAT, /* then the entries are bytes, as in engine/batch/flat.h */
    WALK_ROOT,
    WALK_CELLS,
    WALK_ENTRIES = WALK_CELLS + 9,
};

/* In words, rows or layers. A tile holds `held` of them, and gives results for the `core` that
 * follow its halo. */
typedef struct tile_axis {
    int size, held, halo, core, tiles;
} tile_axis;

typedef struct batch_tiling {
    tile_axis x, y, z;
    int strips_down, strips_per_tile, tiles_per_block;
    int width, wraps;
} batch_tiling;

typedef struct bad_numbers {
    unsigned state, rule;
} bad_numbers;

typedef struct batch_launch {
    batch_tiling tiling;
    unsigned tile_count, tiles_per_world;
    long long world_count;
    /* Addresses. The worlds come from `cells` unless there is a `packed_from`. */
    unsigned long long cells, result, packed_from, packed_to, rules, rule_of_world, bad;
    long long strides[4]; /* of `cells`, in items */
    long long result_row, result_frame, result_world;
    unsigned first_rule, rule_count;
    int reads_vectors, writes_vectors;
    /* Frame i is written after until_frame + i * every of the generations. */
    int generations, frames, until_frame, every;
    noise flips;
    unsigned long long seed_offset;                   /* an address, or 0 */
    unsigned long long first_world, first_generation; /* as the noise counts them */
} batch_launch;

#endif
