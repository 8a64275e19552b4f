/* The dense CPU engine. Its kernels, in simd/, are compiled once per instruction set.
 *
 * Bit slicing (Biham, "A Fast New DES Implementation in Software", 1997): a cell is one bit of a
 * vector, and the rule is a circuit of bitwise operations, so one instruction serves up to 512
 * cells. Full adders count the neighbours. Temporal blocking (pipeline.h) then takes up to 64
 * generations on each trip to memory.
 *
 * The layout is interleaved, as in the dimension-lifted transposition of Henretty et al. ("Data
 * Layout Transformation for Stencil Computations on Short-Vector SIMD Architectures", 2011). In a
 * row of M vectors, cell x is in vector x % M. So the neighbours of a whole vector of cells are
 * the vectors before and after it, and nothing is shifted but one ghost vector at either end:
 *
 *   vector   ghost    0       1       2     ghost
 *   cells    - 2 5   0 3 6   1 4 7   2 5 8   3 6 -      (M = 3, and 3 bits a vector)
 *
 * Within its vector of L 64-bit lanes, cell x is in lane x / M % L, at bit x / (M * L). */
#ifndef ENGINE_DENSE_CPU_KERNELS_H
#define ENGINE_DENSE_CPU_KERNELS_H

#include "base/cpu.h"
#include "cells/hash.h"
#include "cells/stats.h"
#include "engine/simd/circuit_kernels.h"

enum {
    KERNEL_GHOSTS_BEFORE = 1, /* vectors that a working row needs before its first, */
    KERNEL_GHOSTS_AFTER = 2,  /* and after its last */
};

typedef struct row_layout {
    int64_t width;   /* cells */
    int64_t vectors; /* M */
    int lanes;       /* L */
    bool wraps;
    /* A width that leaves spare cells: the first of them is the last cell's neighbour. */
    bool ragged;
    int64_t last_word, spare_word;
    int last_bit, spare_bit;
} row_layout;

row_layout row_layout_make(int64_t width, int lanes, bool wraps);

/* Between plain rows of bits, whose last word ends in zeros, and interleaved rows. */
void row_interleave(const row_layout *layout, const uint64_t *plain, uint64_t *interleaved);
void row_deinterleave(const row_layout *layout, const uint64_t *interleaved, uint64_t *plain);

/* Where cell x of an interleaved row is. */
typedef struct bit_place {
    int64_t word;
    int bit;
} bit_place;

static inline bit_place row_locate(const row_layout *layout, int64_t x) {
    const uint32_t vectors = (uint32_t)layout->vectors, lanes = (uint32_t)layout->lanes;
    uint32_t round = (uint32_t)x / vectors; /* narrow divisions are much quicker */
    return (bit_place){(int64_t)((uint32_t)x % vectors) * lanes + (round & (lanes - 1)),
                       (int)(round >> __builtin_ctz(lanes))};
}

typedef struct row_rule row_rule;

/* Makes a working row, ghosts and all, of the cells in state 1 of an interleaved row of `planes`
 * planes.
 */
typedef void load_row_fn(const row_layout *layout, int planes, const uint64_t *from, uint64_t *row);
typedef void set_ghosts_fn(const row_layout *layout, uint64_t *row);

/* Finds the cells that live in `count` rows, an even number, from the count + 2 working rows at
 * `rows`. It works in place and upwards: those of rows[i + 1] replace rows[i], ghosts included. */
typedef void step_rows_fn(const row_layout *layout, const row_rule *rule, uint64_t *const *rows,
                          int64_t count);

/* step_rows_fn for Life-like rules that differ along the row. Each column of vectors, and one more,
 * names its table, whose vector i has bit i of each cell's mixed_table_bits. */
typedef void step_mixed_fn(const row_layout *layout, const uint64_t *tables,
                           const uint16_t *table_of_column, uint64_t *const *rows, int64_t count);

typedef struct coded_part coded_part; /* engine/dense/cpu/coded.h */

typedef enum row_origin {
    ROW_STEPPED, /* by step_coded alone */
    ROW_WRITTEN,
    ROW_JOINED, /* written, with the ghosts of its planes */
} row_origin;

/* Makes a part of some rows from their states. */
typedef void derive_signals_fn(const row_layout *layout, const coded_part *part, row_origin origin,
                               uint64_t *const *rows, int64_t count);
/* Puts the states that follow rows[i + 1] in next[i], which may be rows[i]. Only the cells in the
 * mask `through` and not in `before` need be right. */
typedef void step_coded_fn(const row_layout *layout, const coded_part *part, const uint64_t *before,
                           const uint64_t *through, uint64_t *const *rows, uint64_t *const *next,
                           int64_t count);

/* Copies the bits that are in the mask `through` and not in `before`. */
typedef void blend_fn(int64_t vectors, const uint64_t *before, const uint64_t *through,
                      const uint64_t *from, uint64_t *to);

/* Steps a part of a 3D world (volume.h). `scratch` is VOLUME_SCRATCH_VECTORS vectors. */
typedef struct volume volume;
typedef struct volume_march volume_march;
typedef void step_volume_fn(const volume *world, const volume_march *march, const uint64_t *from,
                            uint64_t *to, void *scratch);

/* Interleaved rows, working or stored. Their spare cells may hold anything. */
typedef struct row_list {
    uint64_t *const *rows;
    int64_t count;
    int planes;
    int64_t offset, stride; /* words to a row's first plane, and on to each next one */
} row_list;

/* The cells that are not in state 0, and the box round them from the corner of the first row. It
 * leaves out the hash. */
typedef cell_stats tally_rows_fn(const row_layout *layout, const row_list *list);

/* A word's bits are cells N apart, N being the words of a plane. */
typedef struct row_hasher {
    hash_table table;
    uint64_t of_nibble[16][16]; /* the same, for an instruction set that looks up in registers */
    uint64_t turn, cut_bit, cut_hash; /* this bit adds so much more in the places before `turn` */
    uint64_t of_lane[8]; /* the hash of the first cell of each lane of the first vector */
} row_hasher;

/* Gives each of some stored rows its hash or, without a hasher, its population. */
typedef void sum_rows_fn(const row_layout *layout, int planes, const row_hasher *hasher,
                         const uint64_t *rows, int64_t count, uint64_t *sums);

typedef struct kernels {
    int lanes;
    load_row_fn *load_row;
    set_ghosts_fn *set_ghosts;
    step_rows_fn *step_life, *step_totalistic, *step_any_rule;
    step_mixed_fn *step_mixed;
    derive_signals_fn *derive_signals;
    step_coded_fn *step_coded;
    blend_fn *blend;
    advance_states_fn *advance_states;
    step_volume_fn *step_volume;
    tally_rows_fn *tally_rows;
    sum_rows_fn *sum_rows;
} kernels;

DECLARE_PER_ISA(kernels, dense_kernels);

/* A 2D rule with the kernel that suits it. */
struct row_rule {
    step_rows_fn *step;
    uint32_t birth, survival;
    gate_code code; /* for step_any_rule: bases 0 to 2 are the rows south, own and north */
    int cost;       /* roughly, in steps of Life */
};

#endif
