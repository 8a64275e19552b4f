#include "engine/sparse/sparse.h"

#include "engine/sparse/state.h"

DECLARE_PER_ISA(sparse_kernels, sparse_kernels);

static cw_status create(universe *universe, cw_error *error) {
    sparse_universe *sparse = (sparse_universe *)universe;
    sparse->kernels = FOR_ISA(sparse_kernels, universe->setup.isa);
    for (int row = 0; row < SPARSE_SIDE; row++)
        sparse->word_of_row[row] = (uint8_t)stepper_word(sparse->kernels->lanes, HALO + row);
    TRY(tile_stepper_make(universe->setup.rule, universe->setup.isa, TREE_MAX_ENTRIES,
                          &sparse->stepper, error));
    sparse_prepare_stats(sparse);
    return map_init(&sparse->map, sparse->kernels, universe->planes, &universe->setup.max_memory,
                    error);
}

static void destroy(universe *universe) {
    tile_stepper_free(&((sparse_universe *)universe)->stepper);
    map_free(&((sparse_universe *)universe)->map);
}

static uint64_t held_bytes(const universe *universe) {
    return map_bytes(&((const sparse_universe *)universe)->map);
}

static engine_cost cost(const engine *engine, const engine_setup *setup, double width,
                        double height) {
    (void)engine, (void)setup, (void)width, (void)height;
    return (engine_cost){.seconds_per_generation = 50e-9};
}

const engine_ops sparse_ops = {
    .size = sizeof(sparse_universe),
    .supports = engine_supports_tiles,
    .cost = cost,
    .create = create,
    .destroy = destroy,
    .put_tile = sparse_put_tile,
    .get_tile = sparse_get_tile,
    .send_tiles = sparse_send_tiles,
    .advance = sparse_advance,
    .take_stats = sparse_take_stats,
    .count_cells = sparse_count_cells,
    .capture = sparse_capture,
    .held_bytes = held_bytes,
};
