/* The vector kernels of batches.
 *
 * A line holds the same row of several worlds, side by side, as plain bits. Each world has a pitch
 * of 8, 16, 32 or a multiple of 64 bits, whose spare ones hold rubbish. So rows go in and out
 * without being transposed, the cells above and below are simply in other lines, and edges and
 * rules are masks that serve every line. */
#ifndef ENGINE_BATCH_CPU_KERNELS_H
#define ENGINE_BATCH_CPU_KERNELS_H

#include <cellwarp/batch.h>

#include "base/cpu.h"
#include "engine/rule_code.h"
#include "engine/simd/circuit_kernels.h"

enum {
    STRIP_MAX_LINES = 64,
    CODED_MAX_LINES = 32,
    CODED_SIGNAL_VECTORS = CODED_MAX_LINES + 2,
    RUN_MAX_CELLS = 4096,
    LOOKUP_SLACK = 64,
};

/* Lines that follow each other, `stride` words apart, and those beyond either end. A whole line
 * must be readable before and after each. */
typedef struct line_span {
    const uint64_t *above, *first, *below;
    int64_t stride;
} line_span;

/* Lines of one layer, whose cells that live next go to `to`. */
typedef struct strip {
    line_span own, front, back; /* the last two in 3D only */
    uint64_t *to;
    int64_t lines, vectors, width;
    bool wraps;
    const uint64_t *first_cells, *last_cells; /* lines that mark each world's ends */
    neighbourhood neighbourhood;
    /* If not NULL, it replaces the tables. In 2D, its bases 0 to 2 are the cells east, own and
     * west, from the line above. In 3D, base 0 has STRIP_MAX_LINES of each input. */
    const gate_code *circuit;
    const uint64_t *tables; /* for each vector of a line, `table_stride` words apart */
    int64_t table_stride;
} strip;

typedef void step_strip_fn(const strip *strip);

/* Lines of all the planes, for rules that run as a rule_code. Strides are in words. */
typedef struct coded_strip {
    const uint64_t *from[CODED_SIGNAL_VECTORS]; /* from the line above to the line below */
    int64_t from_strides[CODED_SIGNAL_VECTORS]; /* between each one's planes */
    uint64_t *to;
    int64_t to_stride, stride; /* between its planes, and between its lines */
    int64_t lines, vectors, width;
    int planes;
    bool wraps;
    const uint64_t *first_cells, *last_cells;
    void *scratch; /* for a netlist's next planes and signals */
} coded_strip;

/* Writes only the cells in the line `wanted`. */
typedef void step_coded_strip_fn(const coded_strip *strip, const rule_code *code,
                                 const uint64_t *wanted);

/* Turns the first `count` / 8 vectors at `bytes` into `count` masks. Bit i of a byte of vector j
 * fills that byte of mask 8j + i. */
typedef void spread_table_fn(const uint64_t *bytes, int count, uint64_t *masks);
/* Turns a table of masks into the coefficients of its polynomial modulo 2. */
typedef void make_polynomial_fn(uint64_t *masks, int count);

/* A run of cells as bits, a plane per digit of their states. */
typedef uint64_t run_plane[RUN_MAX_CELLS / 64 + 1];

/* Both take any type but bits. Packing returns false if a number is no state. */
typedef bool pack_run_fn(cw_cell_type type, const void *items, int64_t count, int states,
                         run_plane *planes);
typedef void unpack_run_fn(cw_cell_type type, run_plane *planes, int64_t count, int states,
                           void *items);

/* A rule as an array. A cell's index has the `cells` that it sees as digits. */
typedef struct flat_table {
    const uint8_t *entries; /* LOOKUP_SLACK more are readable */
    uint32_t size;
    uint16_t radix;                /* 1 for a sum */
    uint8_t cells, cells_per_byte; /* the second: how many digits always fit in one */
} flat_table;

/* Steps `count` cells of a byte each, whose digits lie at `offsets` from them. It may take
 * LOOKUP_SLACK more, so those must be states too. */
typedef void look_up_fn(const flat_table *table, const int64_t *offsets, const uint8_t *from,
                        int64_t count, uint8_t *to);

/* Transposes the 64x64 bits in each lane of 64 vectors. `to` may be `from`. */
typedef void transpose_fn(const uint64_t *from, uint64_t *to);
/* Steps a row of vectors in place, each bit of which is another world. It overwrites the vector
 * after the row. Each of the 8 vectors at `masks` has a digit of the worlds' elementary rules.
 * `number` is their only rule, or -1. */
typedef void step_slices_fn(uint64_t *cells, int64_t width, bool wraps, int number,
                            const uint64_t *masks, uint64_t generations);

typedef struct batch_kernels {
    int lanes;
    advance_states_fn *advance_states;
    step_strip_fn *step_life;
    step_strip_fn *step_life_like; /* its tables are of mixed_table_bits */
    /* Their tables are polynomials in the inputs of CIRCUIT_OF_CELLS and CIRCUIT_OF_COUNT. */
    step_strip_fn *step_any_rule, *step_3d;
    step_coded_strip_fn *step_coded;
    spread_table_fn *spread_table;
    make_polynomial_fn *make_polynomial;
    pack_run_fn *pack_run;
    unpack_run_fn *unpack_run;
    look_up_fn *look_up;
    transpose_fn *transpose;
    step_slices_fn *step_slices;
} batch_kernels;

DECLARE_PER_ISA(batch_kernels, batch_kernels);

#endif
