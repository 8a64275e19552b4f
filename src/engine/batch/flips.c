#include "engine/batch/flips.h"

#include "base/numbers.h"

batch_flips batch_flips_of(const batch_setup *setup, const cw_batch_job *job) {
    noise noise = job->noise > 0 ? noise_make(job->noise, job->noise_seed) : (struct noise){0};
    /* Tiles keep their area, but take a shape that a narrow or low world does not mostly miss. */
    while (noise.width_log2 > 0 && setup->width <= 1 << (noise.width_log2 - 1))
        noise.width_log2--, noise.height_log2++;
    while (noise.height_log2 > 0 && setup->height <= 1 << (noise.height_log2 - 1))
        noise.height_log2--, noise.width_log2++;
    return (batch_flips){noise, setup, job->noise_first_world, job->noise_first_generation};
}

typedef struct layer_visit {
    batch_flip_fn *flip;
    void *context;
    int64_t row;
} layer_visit;

static void flip_in_layer(void *context, int64_t x, int64_t y) {
    const layer_visit *visit = context;
    visit->flip(visit->context, x, visit->row + y);
}

void batch_visit_flips(const batch_flips *flips, uint64_t world, uint64_t generation,
                       int64_t first_row, int64_t rows, batch_flip_fn *flip, void *context) {
    if (!batch_has_flips(flips))
        return;
    noise own = flips->noise;
    own.seed = seed_of_world(own.seed, flips->first_world + world);
    const int64_t height = flips->setup->height, end = first_row + rows;
    for (layer_visit visit = {flip, context, first_row}; visit.row < end;) {
        const int64_t y = visit.row % height;
        const cw_box box = {.y = y,
                            .z = visit.row / height,
                            .width = flips->setup->width,
                            .height = MIN(height - y, end - visit.row),
                            .depth = 1};
        noise_visit_flips(&own, flips->first_generation + generation, &box, flip_in_layer, &visit);
        visit.row += box.height;
    }
}

typedef struct byte_world {
    uint8_t *states;
    int64_t row_stride;
} byte_world;

static void flip_byte(void *context, int64_t x, int64_t row) {
    const byte_world *world = context;
    uint8_t *state = &world->states[row * world->row_stride + x];
    *state = !*state;
}

void batch_flip_bytes(const batch_flips *flips, uint64_t world, uint64_t generation,
                      uint8_t *states, int64_t row_stride) {
    batch_visit_flips(flips, world, generation, 0, flips->setup->height * flips->setup->depth,
                      flip_byte, &(byte_world){states, row_stride});
}
