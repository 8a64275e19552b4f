/* The reference stepper as a back end: a world at a time. */
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "engine/batch/flips.h"
#include "engine/batch/items.h"
#include "engine/reference.h"

static void step_row(const batch_setup *setup, const rule *rule, const uint8_t *from, int64_t row,
                     uint8_t *to) {
    const reference_world world = {from,
                                   {setup->wraps ? TOPOLOGY_TORUS : TOPOLOGY_DEAD_EDGES,
                                    setup->width, setup->height, .depth = setup->depth},
                                   .background = false};
    for (int64_t x = 0; x < setup->width; x += REFERENCE_RUN)
        reference_next_states(&world, rule, x, row % setup->height, row / setup->height,
                              (int)MIN(REFERENCE_RUN, setup->width - x),
                              to + row * setup->width + x);
}

static cw_status step_world(const batch_setup *setup, const cw_batch_job *job, uint64_t world,
                            uint8_t *now, uint8_t *next, progress *progress, cw_error *error) {
    const int64_t rows = setup->depth * setup->height;
    const uint64_t frame_bytes = (uint64_t)batch_world_bytes(setup, job->type);
    const rule *rule = batch_rule_of(setup, job, world);
    TRY(batch_read_world(setup, job, world, now, error));
    const batch_flips flips = batch_flips_of(setup, job);
    for (uint64_t frame = 0, generation = 0; frame < job->frames; frame++) {
        for (uint64_t left = frame ? job->every : job->generations; left > 0; left--) {
            for (int64_t row = 0; row < rows; row++) {
                if (row % MAX(256 / rule->range, 1) == 0)
                    TRY(progress_report(progress, (double)world, error));
                step_row(setup, rule, now, row, next);
            }
            batch_flip_bytes(&flips, world, generation++, next, setup->width);
            uint8_t *before = now;
            now = next;
            next = before;
        }
        batch_write_world(setup, job->type, now,
                          (uint8_t *)job->result + (world * job->frames + frame) * frame_bytes);
    }
    return progress_report(progress, (double)world + 1, error);
}

static size_t cells_of(const batch_setup *setup) {
    return (size_t)(setup->width * setup->height * setup->depth);
}

static cw_status create(batch_engine *engine, cw_error *error) {
    return memory_check("a world of the reference engine", 2 * (double)cells_of(engine->setup),
                        "this machine", memory_available(), engine->setup->max_memory, error);
}

static void destroy(batch_engine *engine) {
    (void)engine;
}

static cw_status step(batch_engine *engine, const cw_batch_job *job, progress *progress,
                      cw_error *error) {
    const size_t cells = cells_of(engine->setup);
    uint8_t *states = calloc(2, cells);
    cw_status status = states ? CW_OK : FAIL_MEMORY(error);
    for (uint64_t world = 0; world < job->count && status == CW_OK; world++)
        status = step_world(engine->setup, job, world, states, states + cells, progress, error);
    free(states);
    return status;
}

const batch_backend batch_reference = {sizeof(batch_engine), create, destroy, step};
