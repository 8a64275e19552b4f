/* Between a caller's arrays and a group's lines. A run lies within one world. */
#include <string.h>

#include "base/bits.h"
#include "base/error.h"
#include "engine/batch/cpu/group.h"
#include "engine/batch/cpu/runs.h"

#define INLINE static inline __attribute__((always_inline))

enum {
    TINY_WORLD_CELLS = 8 * BAND_LINES /* so that it has one band */
};

/* The run's items without gaps: where they lie, or else copied to `spare`. */
INLINE const void *find_items(const batch_setup *setup, const cw_batch_job *job, uint64_t world,
                              const run *run, uint8_t *spare) {
    const int64_t *strides = job->strides, size = batch_item_bytes(job->type);
    const int64_t row_items = batch_row_items(job->type, setup->width);
    const uint8_t *first = (const uint8_t *)job->cells +
                           size * ((int64_t)world * strides[AXIS_WORLD] +
                                   batch_row_items(job->type, run->x) * strides[AXIS_ITEM]);
    if (strides[AXIS_ITEM] == 1 && strides[AXIS_ROW] == row_items &&
        strides[AXIS_LAYER] == row_items * setup->height)
        return first + run->line * row_items * size;
    const int64_t items = batch_row_items(job->type, run->width);
    int64_t z = run->line / setup->height, y = run->line % setup->height;
    for (int64_t row = 0; row < run->rows; row++) {
        const uint8_t *from = first + (z * strides[AXIS_LAYER] + y * strides[AXIS_ROW]) * size;
        if (strides[AXIS_ITEM] == 1)
            memcpy(spare + row * items * size, from, (size_t)(items * size));
        else
            copy_pieces(size, from, strides[AXIS_ITEM] * size, spare + row * items * size, size,
                        items);
        if (++y == setup->height) {
            y = 0;
            z++;
        }
    }
    return spare;
}

/* `first` is the first byte of the run in the lines. */
INLINE void scatter_rows(const group_plan *plan, const run *run, const void *bits, uint8_t *first) {
    if (run->spacing % 8 == 0) {
        copy_pieces(run->spacing / 8, bits, run->spacing / 8, first, 8 * plan->stride, run->rows);
        return;
    }
    for (int64_t x = 0; x < run->width; x += 64) {
        uint64_t words[BAND_LINES];
        for (int64_t row = 0; row < run->rows; row++)
            words[row] = bits_read(bits, row * run->width + x, MIN(run->width - x, 64));
        copy_pieces(MIN(plan->pitch / 8, 8), words, 8, first + x / 8, 8 * plan->stride, run->rows);
    }
}

INLINE void gather_rows(const group_plan *plan, const run *run, const uint8_t *first, void *bits) {
    if (run->spacing % 8 == 0) {
        const int64_t bytes = run->spacing / 8;
        copy_pieces(bytes, first, 8 * plan->stride, bits, bytes, run->rows);
        for (int64_t row = 1; run->width % 8 && row <= run->rows; row++)
            ((uint8_t *)bits)[row * bytes - 1] &= (uint8_t)bits_low(run->width % 8);
        return;
    }
    uint64_t *to = bits, waiting = 0;
    int64_t filled = 0;
    for (int64_t row = 0; row < run->rows; row++)
        for (int64_t x = 0; x < run->width; x += 64) {
            const uint8_t *at = first + 8 * row * plan->stride + x / 8;
            const size_t within = (uintptr_t)at % 8;
            const int64_t count = MIN(run->width - x, 64);
            const uint64_t cells = *(const uint64_t *)(at - within) >> 8 * within & bits_low(count);
            waiting |= cells << filled;
            filled += count;
            if (filled >= 64) {
                *to++ = waiting;
                filled -= 64;
                waiting = cells >> 1 >> (count - filled - 1);
            }
        }
    *to = waiting;
}

INLINE uint8_t *place_of_run(const group_plan *plan, uint64_t *band_plane, int64_t world,
                             const run *run) {
    return (uint8_t *)(band_plane + run->line % BAND_LINES * plan->stride) +
           (world * plan->pitch + run->x) / 8;
}

static void find_alive(const group *group, int64_t band, int64_t words) {
    const uint64_t *states = states_of_band(group, band, 0);
    uint64_t *alive = group->alive[0] + band * BAND_LINES * group->plan->stride;
    memcpy(alive, states, (size_t)words * sizeof *alive);
    for (int plane = 1; plane < group->plan->planes; plane++)
        for (int64_t i = 0; i < words; i++)
            alive[i] &= ~states[plane * words + i];
}

/* Tiny worlds without gaps go several to a run, as each run has a cost of its own. */
static int64_t tiny_worlds_per_run(const group_plan *plan, const cw_batch_job *job) {
    const int64_t width = plan->setup->width, cells = width * plan->lines;
    const bool tiny = width % 8 == 0 && cells <= TINY_WORLD_CELLS;
    return tiny && job->type != CW_CELL_BIT ? RUN_MAX_CELLS / cells : 0;
}

/* False if they are not tiny, have gaps, or hold a bad number. */
static bool load_tiny_worlds(const group *group, const cw_batch_job *job, run_plane *planes) {
    const group_plan *plan = group->plan;
    const int64_t width = plan->setup->width, cells = width * plan->lines,
                  per_run = tiny_worlds_per_run(plan, job);
    const int64_t packed[AXIS_COUNT] = {cells, width * plan->setup->height, width, 1};
    if (!per_run || memcmp(job->strides, packed, sizeof packed) != 0)
        return false;
    for (int64_t world = 0; world < group->worlds; world += per_run) {
        const int64_t count = MIN(per_run, group->worlds - world);
        const int64_t first = ((int64_t)group->first_world + world) * cells;
        if (!plan->kernels->pack_run(
                job->type, (const uint8_t *)job->cells + first * batch_item_bytes(job->type),
                count * cells, plan->states, planes))
            return false;
        uint64_t *line = states_of_band(group, 0, 0);
        for (int plane = 0; plane < plan->planes; plane++)
            for (int64_t y = 0; y < plan->lines; y++, line += plan->stride)
                copy_pieces(width / 8, (uint8_t *)planes[plane] + y * width / 8, cells / 8,
                            (uint8_t *)line + world * plan->pitch / 8, plan->pitch / 8, count);
    }
    return true;
}

/* False if they are not tiny, or have other frames between them. */
static bool store_tiny_worlds(const group *group, const cw_batch_job *job, uint64_t generation,
                              run_plane *planes) {
    const group_plan *plan = group->plan;
    const int64_t width = plan->setup->width, cells = width * plan->lines,
                  per_run = tiny_worlds_per_run(plan, job);
    if (!per_run || job->frames > 1)
        return false;
    for (int64_t world = 0; world < group->worlds; world += per_run) {
        const int64_t count = MIN(per_run, group->worlds - world);
        const int64_t first = ((int64_t)group->first_world + world) * cells;
        const uint64_t *line = states_of_band(group, 0, generation);
        for (int plane = 0; plane < plan->planes; plane++)
            for (int64_t y = 0; y < plan->lines; y++, line += plan->stride)
                copy_pieces(width / 8, (const uint8_t *)line + world * plan->pitch / 8,
                            plan->pitch / 8, (uint8_t *)planes[plane] + y * width / 8, cells / 8,
                            count);
        plan->kernels->unpack_run(job->type, planes, count * cells, plan->states,
                                  (uint8_t *)job->result + first * batch_item_bytes(job->type));
    }
    return true;
}

cw_status group_load_band(const group *group, const cw_batch_job *job, int64_t band,
                          cw_error *error) {
    const group_plan *plan = group->plan;
    const int64_t first = band * BAND_LINES, lines = lines_of_band(plan, band),
                  words = lines * plan->stride;
    uint64_t *states = states_of_band(group, band, 0);
    uint8_t spare[RUN_MAX_CELLS * sizeof(uint64_t)];
    run_plane planes[8];
    const bool loaded = load_tiny_worlds(group, job, planes);
    for (int64_t world = 0; !loaded && world < group->worlds; world++)
        for (run run = {.line = first}; next_run(plan->setup, job->type, first + lines, &run);) {
            const uint64_t number = group->first_world + (uint64_t)world;
            const void *items = find_items(plan->setup, job, number, &run, spare);
            const bool bits = job->type == CW_CELL_BIT;
            if (!bits && !plan->kernels->pack_run(job->type, items, run.rows * run.width,
                                                  plan->states, planes))
                return batch_read_world(plan->setup, job, number, NULL, error)
                           ?: FAIL(error, CW_ERROR_INPUT, "the cells changed while they were read");
            for (int plane = 0; plane < plan->planes; plane++)
                scatter_rows(plan, &run, bits ? items : planes[plane],
                             place_of_run(plan, states + plane * words, world, &run));
        }
    if (plan->has_states)
        find_alive(group, band, words);
    return CW_OK;
}

void group_store_band(const group *group, const cw_batch_job *job, int64_t band,
                      uint64_t generation, uint64_t frame) {
    const group_plan *plan = group->plan;
    const int64_t first = band * BAND_LINES, lines = lines_of_band(plan, band),
                  words = lines * plan->stride;
    const int64_t size = batch_item_bytes(job->type),
                  row_items = batch_row_items(job->type, plan->setup->width);
    uint64_t *states = states_of_band(group, band, generation);
    run_plane planes[8];
    if (store_tiny_worlds(group, job, generation, planes))
        return;
    for (int64_t world = 0; world < group->worlds; world++)
        for (run run = {.line = first}; next_run(plan->setup, job->type, first + lines, &run);) {
            const int64_t picture =
                (int64_t)((group->first_world + (uint64_t)world) * job->frames + frame);
            void *items =
                (uint8_t *)job->result + size * ((picture * plan->lines + run.line) * row_items +
                                                 batch_row_items(job->type, run.x));
            const bool bits = job->type == CW_CELL_BIT;
            for (int plane = 0; plane < plan->planes; plane++)
                gather_rows(plan, &run, place_of_run(plan, states + plane * words, world, &run),
                            bits ? items : planes[plane]);
            if (!bits)
                plan->kernels->unpack_run(job->type, planes, run.rows * run.width, plan->states,
                                          items);
        }
}
