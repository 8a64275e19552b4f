/* The sparse engine's kernels. One tile is a long chain of steps that wait for each other, so a
 * batch of them goes through each stage in turn, and the processor overlaps them. */
#include "engine/sparse/kernels.h"

#include "base/numbers.h"
#include "engine/simd/life_cell.h"
#include "engine/sparse/simd/marks.h"
#include "engine/sparse/simd/window.h"

enum {
    BATCH = STEPPER_MAX_VECTORS / TILE_VECTORS, /* tiles */
    MAX_PLANES = 8,
};

INLINE void step_life_window(vector *window) {
    column_sum sums[TILE_VECTORS + 2];
    UNROLLED for (int k = 0; k < TILE_VECTORS; k++) {
        const vector own = window[k], west = west_of(own);
        sums[k + 1] = sum_column(own, west, own ^ west, east_of(own));
    }
    /* The two digits of a sum have other names with other instruction sets. */
    typedef union {
        column_sum sum;
        vector digits[2];
    } any_sum;
    const any_sum first = {sums[1]}, last = {sums[TILE_VECTORS]};
    sums[0] = (column_sum){rows_above(last.digits[0]), rows_above(last.digits[1])};
    sums[TILE_VECTORS + 1] = (column_sum){rows_below(first.digits[0]), rows_below(first.digits[1])};
    UNROLLED for (int k = 0; k < TILE_VECTORS; k += 2) {
        window[k] = step_cell(sums[k + 1], sums[k + 2], sums[k], window[k]);
        window[k + 1] = step_cell(sums[k + 1], sums[k + 2], sums[k + 3], window[k + 1]);
    }
}

INLINE size_t tile_stride(int planes) {
    return 2 * (size_t)STEPPER_SIDE * (size_t)planes;
}

/* In a batch, each plane is the windows of all its tiles. */
INLINE void load_batch(const sparse_round *round, int planes, const uint32_t *tiles, int count,
                       vector *batch) {
    for (int i = 0; i < count; i++) {
        const uint32_t tile = tiles[i];
        const tile_links links = round->links[tile];
        for (int plane = 0; plane < planes; plane++)
            load_window(round->from + (ptrdiff_t)plane * STEPPER_SIDE, tile_stride(planes), tile,
                        &links, batch + (ptrdiff_t)(plane * count + i) * TILE_VECTORS);
    }
}

/* Asks for the cache lines of the first plane that load_window and store_window will touch. */
INLINE void prefetch_tile(const sparse_round *round, size_t stride, uint32_t tile) {
    for (size_t line = 0; line < STEPPER_SIDE; line += STEPPER_SIDE / 2) {
        __builtin_prefetch(round->from + tile * stride + line);
        __builtin_prefetch(round->to + tile * stride + line, 1);
        UNROLLED for (int side = 0; side < NEIGHBOURS; side++) {
            const bool north = side == SIDE_NW || side == SIDE_NE;
            const size_t halo = (size_t)stepper_word(LANES, north ? LAST_ROW : FIRST_ROW);
            if (side <= SIDE_E || halo - line < STEPPER_SIDE / 2)
                __builtin_prefetch(round->from + round->links[tile].to[side] * stride + line);
        }
    }
}

/* Both fetch the next batch meanwhile, which is no larger. Life does so between its tiles, as a
 * burst of fetches would itself have to wait. */
INLINE void step_life_batch(const sparse_round *round, int count, vector *batch,
                            const uint32_t *next, int next_count) {
    for (int i = 0; i < count; i++) {
        if (i < next_count)
            prefetch_tile(round, tile_stride(1), next[i]);
        step_life_window(&batch[(ptrdiff_t)i * TILE_VECTORS]);
    }
}

static void step_batch(const sparse_round *round, int count, vector *batch, const uint32_t *next,
                       int next_count) {
    if (round->stepper->is_conway) {
        for (int generation = 0; generation < round->generations; generation++)
            step_life_batch(round, count, batch, next, generation ? 0 : next_count);
        return;
    }
    for (int i = 0; i < next_count; i++)
        prefetch_tile(round, tile_stride(round->planes), next[i]);
    PER_ISA(step_tiles)(round->stepper, round->odd, round->generations, count, batch);
}

/* Life's first generation is taken as each window is loaded, while it is still in registers. */
INLINE void load_and_step_life(const sparse_round *round, const uint32_t *tiles, int count,
                               vector *batch) {
    for (int i = 0; i < count; i++) {
        vector window[TILE_VECTORS];
        load_window(round->from, tile_stride(1), tiles[i], &round->links[tiles[i]], window);
        step_life_window(window);
        UNROLLED for (int k = 0; k < TILE_VECTORS; k++) batch[i * TILE_VECTORS + k] = window[k];
    }
}

INLINE void store_batch(const sparse_round *round, int planes, const uint32_t *tiles, int count,
                        const vector *batch) {
    side_vector marked[BATCH];
    int changed = 0;
    for (int i = 0; i < count; i++) {
        const uint32_t tile = tiles[i];
        vector changes[TILE_VECTORS] = {0};
        for (int plane = 0; plane < planes; plane++) {
            const size_t start = tile * tile_stride(planes) + (size_t)plane * STEPPER_SIDE;
            store_window(&batch[(ptrdiff_t)(plane * count + i) * TILE_VECTORS], round->from + start,
                         round->to + start, changes);
        }
        changed += find_whom_to_mark(round, tile, changes, &marked[changed]);
    }
    set_marks(round->marks, marked, changed);
}

INLINE void step_round_of(const int planes, const sparse_round *shared_round, const uint32_t *tiles,
                          size_t count) {
    const sparse_round round = *shared_round;
    const bool is_life_twice = planes == 1 && round.stepper->is_conway && round.generations == 2;
    for (const uint32_t *end = tiles + count; tiles < end;) {
        const int size = (int)MIN(BATCH, end - tiles),
                  next_size = (int)MIN(BATCH, end - tiles - size);
        vector batch[MAX_PLANES * STEPPER_MAX_VECTORS];
        if (is_life_twice) {
            load_and_step_life(&round, tiles, size, batch);
            step_life_batch(&round, size, batch, tiles + size, next_size);
        } else {
            load_batch(&round, planes, tiles, size, batch);
            step_batch(shared_round, size, batch, tiles + size, next_size);
        }
        store_batch(&round, planes, tiles, size, batch);
        tiles += size;
    }
}

static void step_round(const sparse_round *round, const uint32_t *tiles, size_t count) {
    if (round->planes == 1)
        step_round_of(1, round, tiles, count);
    else
        step_round_of(round->planes, round, tiles, count);
}

static bool view_tile(const sparse_round *round, uint32_t tile, uint32_t *rows) {
    vector windows[MAX_PLANES * TILE_VECTORS], any = {0};
    load_batch(round, round->planes, &tile, 1, windows);
    for (int x = 0; x < round->planes * TILE_VECTORS; x++)
        any |= windows[x];
    uint64_t occupied = 0;
    for (int lane = 0; lane < LANES; lane++)
        occupied |= any[lane];
    if (!occupied || !rows)
        return occupied;
    step_batch(round, 1, windows, NULL, 0);
    for (int plane = 0; plane < round->planes; plane++) {
        const row_vector *window = (row_vector *)&windows[(ptrdiff_t)plane * TILE_VECTORS];
        for (int row = FIRST_ROW; row <= LAST_ROW; row++)
            *rows++ = (window[row % TILE_VECTORS][row / TILE_VECTORS] & INNER_COLUMNS) >> HALO;
    }
    return true;
}

/* Planes are `stride` vectors apart. */
INLINE uint64_t count_window(const vector *window, int planes, ptrdiff_t stride) {
    uint64_t population = 0;
    UNROLLED for (int k = 0; k < TILE_VECTORS; k++) {
        vector cells = window[k];
        for (int plane = 1; plane < planes; plane++)
            cells |= window[plane * stride + k];
        cells &= inside_halo(k);
        UNROLLED for (int lane = 0; lane < LANES; lane++) population +=
            (uint64_t)__builtin_popcountll(cells[lane]);
    }
    return population;
}

INLINE uint64_t count_cells_of(const int planes, const sparse_round *round, uint32_t count) {
    uint64_t population = 0;
    if (!round->generations) {
        for (uint32_t tile = 1; tile < count; tile++)
            population += count_window((const vector *)(round->from + tile * tile_stride(planes)),
                                       planes, TILE_VECTORS);
        return population;
    }
    for (uint32_t tile = 1; tile < count;) {
        uint32_t tiles[BATCH];
        vector batch[MAX_PLANES * STEPPER_MAX_VECTORS];
        int size = 0;
        while (size < BATCH && tile < count)
            tiles[size++] = tile++;
        load_batch(round, planes, tiles, size, batch);
        step_batch(round, size, batch, NULL, 0);
        for (int i = 0; i < size; i++)
            population += count_window(&batch[(ptrdiff_t)i * TILE_VECTORS], planes,
                                       (ptrdiff_t)size * TILE_VECTORS);
    }
    return population;
}

static uint64_t count_cells(const sparse_round *round, uint32_t count) {
    return round->planes == 1 ? count_cells_of(1, round, count)
                              : count_cells_of(round->planes, round, count);
}

const sparse_kernels PER_ISA(sparse_kernels) = {LANES, step_round, view_tile, count_cells,
                                                list_marks};
