/* The CPU back end for 3D worlds: it cuts a generation into marches (engine/dense/cpu/volume.h) for
 * the threads. Of a setup's fixed choices, `band_rows` is the layers of a march. */
#include "engine/dense/cpu/volume.h"

#include <stdatomic.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "engine/dense/cost.h"
#include "engine/dense/cpu/store.h"
#include "engine/dense/volume_noise.h"

/* With less than this each, threads spend more time meeting than they save. */
static const int64_t MIN_VECTORS_PER_THREAD = 1024;
/* Spare marches let a fast thread go on while a slow one finishes, */
static const int64_t MARCHES_PER_THREAD = 4;
/* but each sums two layers more than it steps. */
static const int64_t MIN_MARCH_LAYERS = 16, MAX_MARCH_LAYERS = 1024;
static const int64_t NOISE_TILES_PER_TASK = 512;
static const int64_t AVX2_VECTOR_CELLS = 256;

typedef struct cpu_volume {
    cpu_store store;
    volume world;
    volume_noise noise;
    int threads;
    int64_t tiles_across, tiles_down, slabs;
    char *scratch; /* for each thread */
    size_t scratch_bytes;
} cpu_volume;

static void plan(cpu_volume *grid) {
    const dense_grid *base = &grid->store.base;
    const int64_t vectors = grid->store.layout.vectors, depth = base->extent.depth;
    grid->tiles_across = ceil_div(vectors, VOLUME_TILE_ACROSS);
    grid->tiles_down =
        ceil_div(base->extent.height, VOLUME_TILE_VECTORS / ceil_div(vectors, grid->tiles_across));

    int64_t threads = base->setup.band_rows ? pool_threads(base->setup.pool)
                                            : pool_threads_at_once(base->setup.pool);
    if (!base->setup.band_rows && base->rows < threads * MIN_VECTORS_PER_THREAD)
        threads = MAX(1, MIN(threads, base->rows * vectors / MIN_VECTORS_PER_THREAD));
    grid->threads = (int)threads;

    int64_t slabs = ceil_div(threads > 1 ? threads * MARCHES_PER_THREAD : 1,
                             grid->tiles_across * grid->tiles_down);
    slabs = MAX(MIN(slabs, depth / MIN_MARCH_LAYERS), ceil_div(depth, MAX_MARCH_LAYERS));
    grid->slabs = base->setup.band_rows ? ceil_div(depth, base->setup.band_rows) : slabs;
}

static cw_status create(dense_grid *base, cw_error *error) {
    cpu_volume *grid = (cpu_volume *)base;
    const life_rule *rule = life_of(base->setup.rule);
    if (base->setup.isa == CPU_AVX512 && base->extent.width <= AVX2_VECTOR_CELLS)
        base->setup.isa = CPU_AVX2; /* half-empty vectors would take twice the time and memory */
    cpu_store_plan(&grid->store);
    plan(grid);
    grid->scratch_bytes =
        VOLUME_SCRATCH_VECTORS * (size_t)grid->store.layout.lanes * sizeof(uint64_t);
    TRY(cpu_store_allocate(&grid->store, (double)grid->scratch_bytes * grid->threads, error));
    grid->scratch = memory_map(grid->scratch_bytes * (size_t)grid->threads);
    if (!grid->scratch)
        return FAIL_MEMORY(error);

    grid->noise = volume_noise_make(base);
    grid->world = (volume){
        .layout = grid->store.layout,
        .height = base->extent.height,
        .depth = base->extent.depth,
        .states = rule->states,
        .planes = base->planes,
        .cube = rule->neighbourhood == NEIGHBOURS_CUBE,
    };
    gate_place inputs[CIRCUIT_MAX_INPUTS] = {{0, 0}};
    for (int64_t i = 1; i < CIRCUIT_MAX_INPUTS; i++)
        inputs[i] = (gate_place){1, (i - 1) * VOLUME_TILE_VECTORS};
    return gate_code_of_rule(rule, CIRCUIT_OF_COUNT, inputs, base->setup.isa, &grid->world.code,
                             error);
}

static void destroy(dense_grid *base) {
    cpu_volume *grid = (cpu_volume *)base;
    gate_code_free(&grid->world.code);
    cpu_store_free(&grid->store);
    memory_unmap(grid->scratch, grid->scratch_bytes * (size_t)grid->threads);
}

/* Takes one of `parts` even parts of `size`. */
static void cut(int64_t size, int64_t parts, int64_t part, int64_t *first, int64_t *count) {
    *first = size * part / parts;
    *count = size * (part + 1) / parts - *first;
}

static cw_status step_march(void *context, int64_t task, int worker, cw_error *error) {
    (void)error;
    const cpu_volume *grid = context;
    const volume *world = &grid->world;
    const int64_t line = task / grid->tiles_across;
    volume_march march;
    cut(world->layout.vectors, grid->tiles_across, task % grid->tiles_across, &march.left,
        &march.across);
    cut(world->height, grid->tiles_down, line % grid->tiles_down, &march.top, &march.rows);
    cut(world->depth, grid->slabs, line / grid->tiles_down, &march.front, &march.layers);
    grid->store.kernels->step_volume(world, &march, grid->store.cells, grid->store.next,
                                     grid->scratch + grid->scratch_bytes * (size_t)worker);
    return CW_OK;
}

/* 0 becomes 1, and any other state 0. Other threads may flip other cells of the same words. */
static void flip_cell(const cpu_store *store, int64_t row, int64_t x) {
    const bit_place place = row_locate(&store->layout, x);
    const uint64_t bit = UINT64_C(1) << place.bit;
    _Atomic uint64_t *word = (_Atomic uint64_t *)store->next + row * store->row_words + place.word;
    uint64_t digits = 0;
    for (int plane = 0; plane < store->base.planes; plane++)
        digits |= word[plane * store->plane_words];
    if (!(digits & bit))
        *word |= bit;
    else
        for (int plane = 0; plane < store->base.planes; plane++)
            word[plane * store->plane_words] &= ~bit;
}

static cw_status add_noise(void *context, int64_t task, int worker, cw_error *error) {
    (void)worker, (void)error;
    const cpu_volume *grid = context;
    const int64_t end = MIN((task + 1) * NOISE_TILES_PER_TASK, grid->noise.tiles);
    for (int64_t tile = task * NOISE_TILES_PER_TASK; tile < end; tile++) {
        volume_flips flips;
        volume_find_flips(&grid->noise, tile, grid->store.base.generation, &flips);
        for (int i = 0; i < flips.count; i++)
            flip_cell(&grid->store, flips.layer * grid->world.height + flips.row[i],
                      flips.column[i]);
    }
    return CW_OK;
}

static cw_status advance(dense_grid *base, uint64_t wanted, uint64_t *taken, progress *progress,
                         cw_error *error) {
    (void)wanted;
    cpu_volume *grid = (cpu_volume *)base;
    pool_job job = {
        .task = step_march,
        .context = grid,
        .count = grid->tiles_across * grid->tiles_down * grid->slabs,
        .max_threads = grid->threads,
        .progress = progress,
        .done_by_job = grid->noise.tiles ? 0.5 : 1,
    };
    TRY(pool_run(base->setup.pool, &job, error));
    if (grid->noise.tiles) {
        job.task = add_noise;
        job.count = ceil_div(grid->noise.tiles, NOISE_TILES_PER_TASK);
        job.done_before += job.done_by_job;
        TRY(pool_run(base->setup.pool, &job, error));
    }
    cpu_store_swap(&grid->store);
    *taken = 1;
    return CW_OK;
}

const dense_backend dense_cpu_3d = {
    .grid_size = sizeof(cpu_volume),
    .runs = dense_runs_life_3d,
    .create = create,
    .destroy = destroy,
    .advance = advance,
    CPU_STORE_CALLS,
};
