/* Domain decomposition into slabs, with a deep halo exchange that overlaps the stepping (Kjolstad
 * and Snir, "Ghost Cell Pattern", 2010). A slice is a row or, in 3D, a layer.
 *
 * A slab's grid holds only its own slices. After a round of generations it is wrong for `depth`
 * slices from each end that has a neighbour. So each such end is also stepped in a strip, of the
 * neighbour's `depth` slices (the halo) and twice as many of its own, whose middle third is right
 * and is copied back. Only the strips need the halos, which travel while the grid steps.
 *
 * On a GPU the strips stay on the device, each with a stream of its own, and only the halos cross
 * the bus. The host queues a round's work while the round before still runs. */
#ifndef ENGINE_DENSE_SLAB_H
#define ENGINE_DENSE_SLAB_H

#include "engine/dense/grid.h"

enum {
    SLAB_ENDS = 2 /* 0 is the end with the lower coordinates */
};

/* How many slabs a world has if `wanted` are wanted. Each needs slices for twice the rules' range.
 */
int slab_count(const engine_setup *world, int wanted);
/* The world's row, from 0, at which a slab begins; `index` may be `count`. */
int64_t slab_first_row(const engine_setup *world, int count, int index);

typedef struct slab_end {
    int neighbour; /* a slab's index, or -1 at a dead edge */
    /* Across a torus's seam, noise and regions have the coordinates of the world's other end. If
     * there are any, the halo steps apart from the rest of the strip, in `beyond`, unless a round
     * is one generation. */
    dense_grid *strip, *beyond;
    /* One block of host memory: the halo, and then the slab's own slices as the round found them.
     * Of those, a GPU hands over only the half that is sent. */
    uint64_t *halo, *own;
} slab_end;

/* Starts as {0}. */
typedef struct slab {
    dense_grid *grid;
    slab_end ends[SLAB_ENDS];
    int64_t depth, round_generations; /* the same in all slabs */
    int64_t slice_rows, slice_words;
} slab;

/* Carries `depth * slice_words` words to and from each neighbour. */
typedef struct halo_exchange {
    void (*start)(void *context, int end, const uint64_t *outgoing, uint64_t *incoming);
    /* Waits for all that was started. */
    void (*finish)(void *context);
    /* Called now and then while the grid steps. May be NULL. */
    void (*poll)(void *context);
    void *context;
} halo_exchange;

/* Roughly the bytes that a slab takes, strips included. */
double slab_bytes(const engine *engine, const engine_setup *world, int count, int index);

/* Call slab_free also if it fails. */
cw_status slab_create(const engine *engine, const engine_setup *world, int count, int index,
                      slab *slab, cw_error *error);
void slab_free(slab *slab);

/* All slabs take the same generations at once. After a failure the cells are lost. */
cw_status slab_step(slab *slab, uint64_t generations, const halo_exchange *exchange,
                    cw_error *error);

#endif
