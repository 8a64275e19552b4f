/* The CPU's back end for 1D rules: bit slicing with temporal blocking. The line is one plain row.
 * Each block of it is copied out with a halo, stepped in the cache for as many generations as the
 * halo lasts, and written to a second row. */
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "engine/dense/bands.h"
#include "engine/dense/cpu_line/circuit.h"
#include "generate/noise.h"

enum {
    BLOCK_WORDS = 1008,
    MAX_HALO_WORDS = 8,
    LOOKUP_GATES = 2 * LINE_MAX_GATES, /* that take as long as a lookup */
    LEAST_THREAD_WORK = 1 << 17,       /* in gates on a word */
    MOST_BLOCK_WORK = 1 << 27,
};

typedef struct line_grid {
    dense_grid base;
    const line_circuit *circuit;
    const line_kernel *kernel;
    uint64_t *cells, *next;
    size_t bytes;
    /* For each thread: a block, its next generation, and the circuit's values. */
    uint64_t *scratch;
    int threads;
    int64_t stride, scratch_words;
    int64_t generations, halo; /* of the round under way; the halo in words */
} line_grid;

static bool runs(const rule *rule) {
    return line_rule_of(rule);
}

/* For a word's generation, in gates. */
static int64_t work_of(const line_circuit *circuit) {
    return circuit->is_too_large ? LOOKUP_GATES : 1 + circuit->first_gate + circuit->gate_count;
}

static double seconds_per_generation(const engine_setup *setup, double cells) {
    const double cell_gates_per_second = 2e11;
    const line_circuit *circuit = line_circuit_of(setup->rule);
    return cells * (double)(circuit ? work_of(circuit) : 1) / cell_gates_per_second;
}

static cw_status create(dense_grid *base, cw_error *error) {
    line_grid *grid = (line_grid *)base;
    const line_circuit *circuit = grid->circuit = line_circuit_of(base->setup.rule);
    if (!circuit)
        return FAIL_MEMORY(error);
    grid->kernel = FOR_ISA(line_kernel, base->setup.isa);
    grid->threads = base->plane_words > BLOCK_WORDS ? pool_threads(base->setup.pool) : 1;
    /* A spare vector lies before and after each plane. */
    grid->stride =
        round_up(MIN(base->plane_words, BLOCK_WORDS) + 2L * MAX_HALO_WORDS, LINE_VECTOR_WORDS) +
        2L * LINE_VECTOR_WORDS;
    const int64_t values =
        circuit->is_too_large
            ? grid->stride * 8 /* a byte for each cell */
            : (int64_t)(circuit->first_gate + circuit->gate_count) * LINE_STRETCH_WORDS;
    grid->scratch_words = 2 * grid->stride * base->planes + values;
    const int64_t scratch_words = grid->threads * grid->scratch_words;
    const size_t bytes = (size_t)(scratch_words + 2 * base->row_words) * sizeof(uint64_t);
    TRY(dense_check_memory(base, (double)bytes + dense_band_bytes(base), "this machine",
                           memory_available(), error));
    if (!(grid->scratch = memory_map(grid->bytes = bytes)))
        return FAIL_MEMORY(error);
    grid->cells = grid->scratch + scratch_words;
    grid->next = grid->cells + base->row_words;
    return CW_OK;
}

static void destroy(dense_grid *base) {
    memory_unmap(((line_grid *)base)->scratch, ((line_grid *)base)->bytes);
}

static cw_status read_rows(dense_grid *base, int64_t first, int64_t count, uint64_t *rows,
                           cw_error *error) {
    (void)first, (void)error;
    memcpy(rows, ((line_grid *)base)->cells, (size_t)(count * base->row_words) * sizeof *rows);
    return CW_OK;
}

static cw_status write_rows(dense_grid *base, int64_t first, int64_t count, const uint64_t *rows,
                            cw_error *error) {
    (void)first, (void)error;
    memcpy(((line_grid *)base)->cells, rows, (size_t)(count * base->row_words) * sizeof *rows);
    return CW_OK;
}

/* The 64 cells from x on, round a ring. */
static uint64_t read_ring(const uint64_t *plane, int64_t width, int64_t x) {
    uint64_t word = 0;
    x = floor_mod(x, width);
    for (int64_t done = 0, count; done < 64; done += count, x = 0) {
        count = MIN(64 - done, width - x);
        word |= bits_read(plane, x, count) << done;
    }
    return word;
}

/* Copies out the line's words from `first` on, which may lie past its ends. */
static void gather(const line_grid *grid, int64_t first, int64_t words, uint64_t *block) {
    const dense_grid *base = &grid->base;
    const int64_t width = base->extent.width;
    const bool wraps = base->setup.topology.kind == TOPOLOGY_TORUS;
    for (int digit = 0; digit < base->planes; digit++, block += grid->stride) {
        const uint64_t *plane = grid->cells + digit * base->plane_words;
        for (int64_t i = 0, at = first; i < words; i++, at++)
            block[i] = at >= 0 && at < width / 64          ? plane[at]
                       : wraps                             ? read_ring(plane, width, 64 * at)
                       : at >= 0 && at < base->plane_words ? plane[at]
                                                           : 0;
    }
}

/* Clears the cells past each dead edge that the block holds, as far as the line's cells see. */
static void clear_beyond(const line_grid *grid, int64_t first, int64_t words, uint64_t *block) {
    const int64_t end = grid->base.extent.width - 64 * first;
    for (int digit = 0; digit < grid->base.planes; digit++, block += grid->stride) {
        if (first < 0)
            block[-first - 1] = 0;
        if (end < 64 * words) {
            block[end / 64] &= bits_low(end % 64);
            block[end / 64 + 1] = 0;
        }
    }
}

/* One generation a cell at a time, with an index that slides along. */
static void look_up(const line_grid *grid, const uint64_t *from, uint64_t *to, int64_t words,
                    uint8_t *states) {
    const line_rule line = *line_rule_of(grid->base.setup.rule);
    const int planes = grid->base.planes, span = 2 * line.range;
    const int radix = line.is_totalistic ? 1 : line.states;
    const int highest = line.is_totalistic ? 1 : (int)(line_entry_count(&line) / radix);
    uint8_t *cells = states + line.range;
    memset(states, 0, (size_t)(64 * words + span));
    for (int digit = 0; digit < planes; digit++)
        for (int64_t x = 0; x < 64 * words; x++)
            cells[x] |= (uint8_t)(bits_test(from + digit * grid->stride, x) << digit);
    int index = 0;
    for (int i = 0; i < span; i++)
        index = index * radix + states[i];
    for (int64_t word = 0; word < words; word++, states += 64) {
        uint8_t next[64];
        for (int i = 0; i < 64; i++) {
            index = index * radix + states[i + span];
            next[i] = line.entries[index];
            index -= states[i] * highest;
        }
        for (int digit = 0; digit < planes; digit++) {
            uint64_t bits = 0;
            for (int i = 0; i < 64; i++)
                bits |= (uint64_t)(next[i] >> digit & 1) << i;
            to[digit * grid->stride + word] = bits;
        }
    }
}

static cw_status step_block(void *context, int64_t index, int worker, cw_error *error) {
    (void)error;
    const line_grid *grid = context;
    const dense_grid *base = &grid->base;
    const int64_t own = MIN(BLOCK_WORDS, base->plane_words - index * BLOCK_WORDS);
    const int64_t first = index * BLOCK_WORDS - grid->halo, words = own + 2 * grid->halo;
    const int64_t block_words = grid->stride * base->planes;
    uint64_t *scratch = grid->scratch + worker * grid->scratch_words;
    uint64_t *now = scratch + LINE_VECTOR_WORDS, *next = now + block_words;
    uint64_t *values = scratch + 2 * block_words;
    gather(grid, first, words, now);
    for (int64_t left = grid->generations; left > 0; left--) {
        if (grid->circuit->is_too_large)
            look_up(grid, now, next, words, (uint8_t *)values);
        else
            grid->kernel->step(grid->circuit, now, next, words, grid->stride, values);
        if (base->setup.topology.kind != TOPOLOGY_TORUS)
            clear_beyond(grid, first, words, next);
        uint64_t *before = now;
        now = next;
        next = before;
    }
    for (int digit = 0; digit < base->planes; digit++)
        memcpy(grid->next + digit * base->plane_words + index * BLOCK_WORDS,
               now + digit * grid->stride + grid->halo, (size_t)own * sizeof *now);
    return CW_OK;
}

static void flip(void *context, int64_t x, int64_t y) {
    (void)y;
    line_grid *grid = context;
    const bool was_empty = !plain_get(&grid->base, grid->cells, x);
    for (int digit = 0; digit < grid->base.planes; digit++)
        bits_put(grid->cells + digit * grid->base.plane_words, x, was_empty && digit == 0);
}

static cw_status advance(dense_grid *base, uint64_t wanted, uint64_t *taken, progress *progress,
                         cw_error *error) {
    line_grid *grid = (line_grid *)base;
    const engine_setup *setup = &base->setup;
    const int64_t range = setup->rule->range, work = work_of(grid->circuit);
    const int64_t widest_halo = MIN(MAX(base->plane_words / 16, 1), MAX_HALO_WORDS);
    const int64_t most = MIN(64 * widest_halo / range, MOST_BLOCK_WORK / (work * BLOCK_WORDS));
    grid->generations = setup->noise > 0 ? 1 : (int64_t)MIN(wanted, (uint64_t)most);
    grid->halo = ceil_div(grid->generations * range, 64);
    const int64_t threads = base->plane_words * work * grid->generations / LEAST_THREAD_WORK;
    const pool_job job = {step_block,
                          grid,
                          ceil_div(base->plane_words, BLOCK_WORDS),
                          (int)MIN(MAX(threads, 1), grid->threads),
                          progress,
                          .done_by_job = (double)grid->generations};
    TRY(job.count == 1 ? step_block(grid, 0, 0, error) : pool_run(setup->pool, &job, error));
    uint64_t *stepped = grid->next;
    grid->next = grid->cells;
    grid->cells = stepped;
    for (int digit = 1; digit <= base->planes; digit++)
        stepped[digit * base->plane_words - 1] &= bits_low((base->extent.width - 1) % 64 + 1);
    if (setup->noise > 0) {
        const noise noise = noise_make(setup->noise, setup->noise_seed);
        noise_visit_flips(&noise, base->generation, &base->extent, flip, grid);
    }
    *taken = (uint64_t)grid->generations;
    return CW_OK;
}

const dense_backend dense_cpu_line = {
    .grid_size = sizeof(line_grid),
    .runs = runs,
    .seconds_per_generation = seconds_per_generation,
    .create = create,
    .destroy = destroy,
    .read_rows = read_rows,
    .write_rows = write_rows,
    .advance = advance,
};
