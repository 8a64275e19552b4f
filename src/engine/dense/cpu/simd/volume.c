/* The 3D kernel (../volume.h). It counts for a whole tile, and then runs the rule's circuit on
 * that.
 *
 * A tile's arrays are its rows one after the other, so that the later stages are each one long loop
 * even where a row is a single vector. */
#include "engine/dense/cpu/volume.h"

#include <stddef.h>

#include "engine/dense/cpu/simd/steps.h"
#include "engine/simd/adders.h"

enum {
    TILE = VOLUME_TILE_VECTORS,
    TILE_AND_HALO = TILE + 2 * VOLUME_TILE_ACROSS,
    COUNT_DIGITS = 5,
    MAX_PLANES = 8,
};

/* What a layer gives to a count. Leaving a carry unadded saves about what it costs later. */
typedef struct layer_sum {
    vector one, two, other_two;
    union {
        vector four;   /* with 26 neighbours, of the nine cells around one */
        vector centre; /* with 6, of a cell and the four beside it */
    };
} layer_sum;

typedef struct scratch {
    layer_sum layer_sums[2][TILE]; /* of the last two layers */
    vector alive[2][TILE_AND_HALO];
    column_sum row_sums[TILE_AND_HALO];
    vector count[COUNT_DIGITS][TILE];
    vector states[MAX_PLANES * TILE];
    vector lives[TILE];
} scratch;

_Static_assert(sizeof(scratch) <= VOLUME_SCRATCH_VECTORS * sizeof(vector), "scratch must fit");

/* For a place up to one step outside. Beyond a dead edge it is -1. */
INLINE int64_t wrap_once(int64_t place, int64_t size, bool wraps) {
    if (place >= 0 && place < size)
        return place;
    return !wraps ? -1 : place < 0 ? size - 1 : 0;
}

/* One word of the live cells, in every lane. */
INLINE vector alive_word(const vector *row, int64_t word, int planes, int64_t vectors) {
    const uint64_t *words = (const uint64_t *)row + word;
    uint64_t alive = words[0];
    for (int plane = 1; plane < planes; plane++)
        alive &= ~words[plane * vectors * LANES];
    return (vector){0} + alive;
}

/* Sums the tile's rows in one layer, and a row on either side. A tile holds only a part of a row,
 * so what ghosts would hold is made in registers. */
INLINE void sum_rows_of(const int planes, const int64_t vectors, const volume *world,
                        const volume_march *march, const vector *layer, ptrdiff_t ahead,
                        vector *restrict alive, column_sum *restrict sums) {
    const row_layout layout = world->layout;
    const int64_t left = vectors == 1 ? 0 : march->left, height = world->height;
    const int64_t right = vectors == 1 ? 1 : left + march->across;
    const int64_t last_vector = vectors == 1 ? 0 : layout.last_word / LANES;
    const vector first_lane = {1}, last_lane = PERMUTE(first_lane, LANES_ROTATED_DOWN);
    vector last_cell = {0};
    last_cell[layout.last_word % LANES] = UINT64_C(1) << layout.last_bit;

    for (int64_t y = march->top - 1, bottom = march->top + march->rows; y <= bottom; y++) {
        const int64_t source = wrap_once(y, height, layout.wraps);
        if (!layer || source < 0) {
            for (int64_t x = left; x < right; x++) {
                *alive++ = (vector){0};
                *sums++ = (column_sum){{0}, {0}};
            }
            continue;
        }
        const vector *row = layer + source * planes * vectors;
        vector own = alive_vector(row, left, planes, vectors);
        vector west = alive_vector(row, (left ?: vectors) - 1, planes, vectors);
        if (left == 0) {
            west = PERMUTE(west, LANES_ROTATED_UP) << first_lane;
            if (layout.wraps)
                west |= alive_word(row, layout.last_word, planes, vectors) >> layout.last_bit &
                        first_lane;
        }
        for (int64_t x = left; x < right; x++) {
            for (int plane = 0; plane < planes; plane++)
                __builtin_prefetch(row + ahead + plane * vectors + x);
            vector next = alive_vector(row, x + 1 < vectors ? x + 1 : 0, planes, vectors);
            vector east = x + 1 < vectors ? next : PERMUTE(next, LANES_ROTATED_DOWN) >> last_lane;
            if (x == last_vector) {
                east &= ~last_cell;
                if (layout.wraps)
                    east |= alive_word(row, 0, planes, vectors) << layout.last_bit & last_cell;
            }
            *alive++ = own;
            *sums++ = add3(west, own, east);
            west = own;
            own = next;
        }
    }
}

static void sum_rows(const volume *world, const volume_march *march, const vector *cells, int64_t z,
                     vector *alive, column_sum *sums) {
    const int64_t vectors = world->layout.vectors;
    const ptrdiff_t layer_vectors = (ptrdiff_t)(world->height * world->planes * vectors);
    z = wrap_once(z, world->depth, world->layout.wraps);
    const vector *layer = z < 0 ? NULL : cells + z * layer_vectors;
    const ptrdiff_t ahead = z + 1 < world->depth ? layer_vectors : 0;
    if (world->planes == 1 && vectors == 1)
        sum_rows_of(1, 1, world, march, layer, ahead, alive, sums);
    else if (world->planes == 1)
        sum_rows_of(1, vectors, world, march, layer, ahead, alive, sums);
    else if (world->planes == 2)
        sum_rows_of(2, vectors, world, march, layer, ahead, alive, sums);
    else
        sum_rows_of(world->planes, vectors, world, march, layer, ahead, alive, sums);
}

/* Both of these sum the newest layer in place of the oldest, and count for the one between. */
static void count_cube(const column_sum *restrict rows, int64_t across, int64_t size,
                       layer_sum *restrict oldest, const layer_sum *restrict middle,
                       vector (*restrict count)[TILE]) {
    for (int64_t i = 0; i < size; i++) {
        const column_sum *north = &rows[i], *own = north + across, *south = own + across;
        const column_sum low = add3(north->parity, own->parity, south->parity);
        const column_sum ones = add3(oldest[i].one, middle[i].one, low.parity);
        const column_sum twos_a = add3(oldest[i].two, middle[i].two, low.majority);
        oldest[i].one = low.parity;
        oldest[i].two = low.majority;
        count[0][i] = ones.parity;
        const column_sum high = add3(north->majority, own->majority, south->majority);
        const column_sum twos_b = add3(oldest[i].other_two, middle[i].other_two, high.parity);
        const column_sum fours_a = add3(oldest[i].four, middle[i].four, high.majority);
        oldest[i].other_two = high.parity;
        oldest[i].four = high.majority;
        const column_sum twos = add3(ones.majority, twos_a.parity, twos_b.parity);
        const column_sum fours_b = add3(twos_a.majority, twos_b.majority, twos.majority);
        const column_sum eights =
            add3(fours_a.majority, fours_b.majority, fours_a.parity & fours_b.parity);
        count[1][i] = twos.parity;
        count[2][i] = fours_a.parity ^ fours_b.parity;
        count[3][i] = eights.parity;
        count[4][i] = eights.majority;
    }
}

static void count_faces(const column_sum *restrict rows, const vector *restrict alive,
                        int64_t across, int64_t size, layer_sum *restrict oldest,
                        const layer_sum *restrict middle, vector (*restrict count)[TILE]) {
    for (int64_t i = 0; i < size; i++) {
        const column_sum own = rows[i + across];
        const column_sum low = add3(alive[i], own.parity, alive[i + 2 * across]);
        const column_sum ones = add3(oldest[i].centre, middle[i].one, alive[i + across]);
        const column_sum twos = add3(ones.majority, middle[i].two, middle[i].other_two);
        oldest[i].one = low.parity;
        oldest[i].two = low.majority;
        oldest[i].other_two = own.majority;
        oldest[i].centre = alive[i + across];
        count[0][i] = ones.parity;
        count[1][i] = twos.parity;
        count[2][i] = twos.majority;
    }
}

/* Copies one plane of the tile, between places whose rows are so many vectors apart. */
INLINE void copy_plane(const volume_march *march, const vector *from, int64_t from_stride,
                       vector *to, int64_t to_stride) {
    const int64_t rows = march->rows, across = march->across;
    for (int64_t x = 0; x < across; x++)
        for (int64_t y = 0; y < rows; y++)
            to[y * to_stride + x] = from[y * from_stride + x];
}

/* `from` and `to` are the tile's first vector in the layer. */
static void apply_rule(const volume *world, const volume_march *march, vector *alive, scratch *work,
                       const vector *from, vector *to) {
    const int64_t vectors = world->layout.vectors, stride = world->planes * vectors;
    const int64_t across = march->across, size = march->rows * across;
    if (across == stride) {
        gate_code_run(&world->code, alive, work->count, alive, to, size);
        return;
    }
    uint64_t *lives = (uint64_t *)work->lives, *states = (uint64_t *)work->states;
    gate_code_run(&world->code, alive, work->count, alive, world->planes == 1 ? states : lives,
                  size);
    if (world->planes > 1) {
        for (int plane = 0; plane < world->planes; plane++)
            copy_plane(march, from + plane * vectors, stride, work->states + plane * size, across);
        PER_ISA(advance_states)(world->states, size, states, lives, states);
    }
    for (int plane = 0; plane < world->planes; plane++)
        copy_plane(march, work->states + plane * size, across, to + plane * vectors, stride);
}

void PER_ISA(step_volume)(const volume *world, const volume_march *march, const uint64_t *from,
                          uint64_t *to, void *scratch_vectors) {
    scratch *work = scratch_vectors;
    const int64_t across = march->across, size = march->rows * across;
    const int64_t stride = world->planes * world->layout.vectors;
    /* The first two layers only leave their sums. */
    for (int64_t z = march->front - 1; z <= march->front + march->layers; z++) {
        const int64_t newest = z & 1, middle = !newest;
        sum_rows(world, march, (const vector *)from, z, work->alive[newest], work->row_sums);
        if (world->cube)
            count_cube(work->row_sums, across, size, work->layer_sums[newest],
                       work->layer_sums[middle], work->count);
        else
            count_faces(work->row_sums, work->alive[newest], across, size, work->layer_sums[newest],
                        work->layer_sums[middle], work->count);
        if (z > march->front) {
            const int64_t start = ((z - 1) * world->height + march->top) * stride + march->left;
            apply_rule(world, march, work->alive[middle] + across, work,
                       (const vector *)from + start, (vector *)to + start);
        }
    }
}
