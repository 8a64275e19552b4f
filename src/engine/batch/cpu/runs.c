#include "engine/batch/cpu/runs.h"

#include <string.h>

#include "base/bits.h"
#include "base/error.h"

static inline __attribute__((always_inline)) void copy_spaced(size_t size, const uint8_t *from,
                                                              int64_t from_step, uint8_t *to,
                                                              int64_t to_step, int64_t count) {
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; i++)
        memcpy(to + i * to_step, from + i * from_step, size);
}

void copy_pieces(int64_t size, const void *from, int64_t from_step, void *to, int64_t to_step,
                 int64_t count) {
#define WITH_CONSTANT(bytes)                                                                       \
    case bytes:                                                                                    \
        copy_spaced(bytes, from, from_step, to, to_step, count);                                   \
        break
    switch (size) {
        WITH_CONSTANT(1);
        WITH_CONSTANT(2);
        WITH_CONSTANT(4);
        WITH_CONSTANT(8);
        WITH_CONSTANT(16);
        WITH_CONSTANT(32);
    default:
        copy_spaced((size_t)size, from, from_step, to, to_step, count);
    }
#undef WITH_CONSTANT
}

static void gather_items(const batch_setup *setup, const cw_batch_job *job, const uint8_t *first,
                         const run *run, uint8_t *to) {
    const int64_t *strides = job->strides, size = batch_item_bytes(job->type);
    const int64_t items = batch_row_items(job->type, run->width);
    int64_t world = run->line / setup->height, y = run->line % setup->height;
    for (int64_t row = 0; row < run->rows; row++, to += items * size) {
        const uint8_t *from = first + size * (world * strides[AXIS_WORLD] + y * strides[AXIS_ROW]);
        if (strides[AXIS_ITEM] == 1)
            memcpy(to, from, (size_t)(items * size));
        else
            copy_pieces(size, from, strides[AXIS_ITEM] * size, to, size, items);
        if (++y == setup->height) {
            y = 0;
            world++;
        }
    }
}

cw_status read_run(const batch_setup *setup, const cw_batch_job *job, uint64_t first_world,
                   const run *run, run_plane *planes, cw_error *error) {
    const int64_t *strides = job->strides, size = batch_item_bytes(job->type);
    const int64_t row_items = batch_row_items(job->type, setup->width);
    const uint8_t *items = (const uint8_t *)job->cells +
                           size * ((int64_t)first_world * strides[AXIS_WORLD] +
                                   batch_row_items(job->type, run->x) * strides[AXIS_ITEM]);
    uint8_t spare[RUN_MAX_CELLS * sizeof(uint64_t)];
    if (strides[AXIS_ITEM] == 1 && strides[AXIS_ROW] == row_items &&
        strides[AXIS_WORLD] == row_items * setup->height) {
        items += run->line * row_items * size;
    } else {
        gather_items(setup, job, items, run, spare);
        items = spare;
    }
    if (job->type == CW_CELL_BIT) {
        memcpy(planes[0], items, (size_t)(run->rows * run->spacing / 8));
        return CW_OK;
    }
    if (FOR_ISA(batch_kernels, setup->isa)
            ->pack_run(job->type, items, run->rows * run->width, setup->rules[0]->states, planes))
        return CW_OK;
    for (int64_t world = run->line / setup->height; world * setup->height < run->line + run->rows;
         world++)
        TRY(batch_read_world(setup, job, first_world + (uint64_t)world, NULL, error));
    return FAIL(error, CW_ERROR_INPUT, "the cells changed while they were read");
}

void write_run(const batch_setup *setup, const cw_batch_job *job, uint64_t first_world,
               uint64_t frame, const run *run, run_plane *planes) {
    const int64_t size = batch_item_bytes(job->type), height = setup->height;
    const int64_t row_bytes = batch_row_items(job->type, setup->width) * size;
    const int64_t run_row_bytes = batch_row_items(job->type, run->width) * size;
    const int64_t world_bytes = (int64_t)job->frames * height * row_bytes;
    const uint64_t world = first_world + (uint64_t)(run->line / height);
    int64_t y = run->line % height;
    uint8_t *to = (uint8_t *)job->result + (int64_t)world * world_bytes +
                  (int64_t)frame * height * row_bytes + batch_row_items(job->type, run->x) * size;
    uint8_t spare[RUN_MAX_CELLS * sizeof(uint64_t)], *items = spare;
    if (job->type == CW_CELL_BIT) {
        items = (uint8_t *)planes[0];
        for (int64_t row = 1; run->width % 8 && row <= run->rows; row++)
            items[row * run_row_bytes - 1] &= (uint8_t)bits_low(run->width % 8);
    } else {
        const bool is_unbroken = job->frames == 1 || y + run->rows <= height;
        FOR_ISA(batch_kernels, setup->isa)
            ->unpack_run(job->type, planes, run->rows * run->width, setup->rules[0]->states,
                         is_unbroken ? to + y * row_bytes : spare);
        if (is_unbroken)
            return;
    }
    if (height == 1) {
        copy_pieces(run_row_bytes, items, run_row_bytes, to, world_bytes, run->rows);
        return;
    }
    for (int64_t done = 0, rows; done < run->rows; done += rows, y = 0, to += world_bytes) {
        rows = MIN(height - y, run->rows - done);
        memcpy(to + y * row_bytes, items + done * run_row_bytes, (size_t)(rows * run_row_bytes));
    }
}
