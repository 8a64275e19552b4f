/* The sparse engine against the dense reference, in a world too large for its edges to matter. */
#include "cells/hash.h"
#include "engine/dense/cells.h"
#include "engine/sparse/sparse.h"
#include "engine/sparse/state.h"
#include "support/families.h"
#include "support/forms.h"
#include "support/testing.h"

enum {
    SIDE = 4 * TILE_SIDE, /* of the reference, whose middle four blocks get cells */
    MAX_GENERATIONS = TILE_SIDE - 1,
};

static const uint64_t PLENTY = UINT64_C(1) << 30;

static universe *make_plane(const rule *rule, cpu_isa isa, int threads, uint64_t max_memory) {
    engine_setup setup = {.rule = rule, .isa = isa, .max_memory = max_memory};
    universe *made;
    assert_ok(pool_create(threads, &setup.pool, &error));
    assert_ok(
        universe_create(engine_for(CW_ENGINE_SPARSE, CW_DEVICE_CPU, rule), &setup, &made, &error));
    return made;
}

static universe *make_plain(const char *rule, int threads, uint64_t max_memory) {
    cpu_isa isa;
    assert_ok(cpu_choose_isa(&isa, &error));
    return make_plane(parsed_rule(rule), isa, threads, max_memory);
}

static void free_plane(universe *universe) {
    pool *pool = universe->setup.pool;
    universe_destroy(universe);
    pool_destroy(pool);
}

/* Counts `left` down by the generations that were taken. */
static cw_status try_step(universe *universe, uint64_t *left, cw_error *error) {
    mp_int wanted, taken;
    assert_int_equal(mp_init_multi(&wanted, &taken, NULL), MP_OKAY);
    cw_status status = CW_OK;
    while (*left && status == CW_OK) {
        mp_set_u64(&wanted, *left);
        status = universe_advance(universe, &wanted, &taken, NULL, error);
        if (status == CW_OK) {
            assert_in_range(mp_get_mag_u64(&taken), 1, *left);
            *left -= mp_get_mag_u64(&taken);
        }
    }
    mp_clear_multi(&wanted, &taken, NULL);
    return status;
}

static void step(universe *universe, uint64_t generations) {
    assert_ok(try_step(universe, &generations, &error));
}

static cell_stats census_of(universe *universe) {
    big_stats census;
    assert_ok(big_stats_init(&census, &error));
    assert_ok(sparse_ops.take_stats(universe, &census, &error));
    const cell_stats plain = {mp_get_mag_u64(&census.population),
                              {mp_get_i64(&census.x), mp_get_i64(&census.y), 0,
                               mp_get_i64(&census.width), mp_get_i64(&census.height), 0},
                              census.hash};
    big_stats_free(&census);
    return plain;
}

static void assert_same_census(cell_stats got, cell_stats expected) {
    assert_int_equal(got.population, expected.population);
    assert_int_equal(got.hash, expected.hash);
    assert_int_equal(got.bounds.x, expected.bounds.x);
    assert_int_equal(got.bounds.y, expected.bounds.y);
    assert_int_equal(got.bounds.width, expected.bounds.width);
    assert_int_equal(got.bounds.height, expected.bounds.height);
}

static void put_rows(universe *universe, int64_t x, int64_t y, uint64_t a, uint64_t b, uint64_t c) {
    const cell_tile block = {x, y, {{a, b, c}}};
    assert_ok(sparse_ops.put_tile(universe, &block, &error));
}

static cw_status put_soup(universe *universe, int64_t side, cw_error *error) {
    dice dice = {.seed = 7};
    cell_tile block = {0};
    for (block.y = 0; block.y < side; block.y += TILE_SIDE) {
        for (block.x = 0; block.x < side; block.x += TILE_SIDE) {
            for (int row = 0; row < TILE_SIDE; row++)
                block.rows[0][row] = roll_bits(&dice);
            TRY(sparse_ops.put_tile(universe, &block, error));
        }
    }
    return CW_OK;
}

/* A plane and a reference whose top left cell is the plane's (x, y). */
typedef struct twins {
    universe *universe;
    dense_grid *grid;
    int64_t x, y;
    uint8_t sent[SIDE][SIDE];
} twins;

static uint8_t state_in(const cell_tile *block, int planes, int x, int y) {
    unsigned state = 0;
    for (int plane = 0; plane < planes; plane++)
        state |= (unsigned)(block->rows[plane][y] >> x & 1) << plane;
    return (uint8_t)state;
}

static void put_random_block(twins *both, dice *dice) {
    const int64_t x = TILE_SIDE * roll(dice, 1, 2), y = TILE_SIDE * roll(dice, 1, 2);
    cell_tile block = {.x = both->x + x, .y = both->y + y};
    uint8_t states[TILE_SIDE][TILE_SIDE] = {0};
    for (int64_t patches = roll(dice, 0, 4); patches > 0; patches--) {
        const int64_t size = roll(dice, 0, 4) ? roll(dice, 1, 7) : roll(dice, 8, TILE_SIDE);
        const int64_t left = roll(dice, 0, TILE_SIDE - size), top = roll(dice, 0, TILE_SIDE - size);
        for (int64_t i = 0; i < size * size; i++)
            states[top + i / size][left + i % size] = (uint8_t)roll(
                dice, 0, roll(dice, 0, 3) ? 1 : both->universe->setup.rule->states - 1);
    }
    for (int plane = 0; plane < both->universe->planes; plane++)
        for (int row = 0; row < TILE_SIDE; row++)
            for (int column = 0; column < TILE_SIDE; column++)
                block.rows[plane][row] |= (uint64_t)(states[row][column] >> plane & 1) << column;
    const cw_box box = {
        both->grid->extent.x + x, both->grid->extent.y + y, 0, TILE_SIDE, TILE_SIDE, 1};
    assert_ok(dense_write_box(both->grid, &box, states[0], &error));
    assert_ok(sparse_ops.put_tile(both->universe, &block, &error));
}

static cw_status receive_block(void *context, const cell_tile *block, cw_error *error) {
    twins *both = context;
    const int64_t left = block->x - both->x, top = block->y - both->y;
    assert_in_range(left, 0, SIDE - TILE_SIDE);
    assert_in_range(top, 0, SIDE - TILE_SIDE);
    unsigned any = 0, sent_before = 0;
    for (int y = 0; y < TILE_SIDE; y++) {
        for (int x = 0; x < TILE_SIDE; x++) {
            sent_before |= both->sent[top + y][left + x];
            any |= both->sent[top + y][left + x] = state_in(block, both->universe->planes, x, y);
        }
    }
    assert_true(any && !sent_before);
    cell_tile read = {.x = block->x, .y = block->y};
    TRY(sparse_ops.get_tile(both->universe, &read, error));
    assert_memory_equal(read.rows, block->rows,
                        (size_t)both->universe->planes * sizeof read.rows[0]);
    return CW_OK;
}

static void compare(twins *both) {
    static uint8_t expected[SIDE][SIDE];
    const cw_box *extent = &both->grid->extent;
    assert_ok(dense_read_box(both->grid, extent, expected[0], &error));
    memset(both->sent, 0, sizeof both->sent);
    assert_ok(
        sparse_ops.send_tiles(both->universe, &(tile_sink){.put = receive_block, both}, &error));
    if (memcmp(both->sent, expected, sizeof expected) != 0)
        fail_msg("%s differs at generation %lu", both->universe->setup.rule->name,
                 both->grid->generation);
    cell_stats census;
    assert_ok(dense_take_stats(both->grid, &census, NULL, &error));
    if (census.population) {
        census.bounds.x += both->x - extent->x;
        census.bounds.y += both->y - extent->y;
        census.hash =
            hash_multiply(census.hash, hash_at(both->x - extent->x, both->y - extent->y, 0));
    }
    assert_same_census(census_of(both->universe), census);
}

static void check_random_case(dice *dice, const rule *rule, cpu_isa isa) {
    static const int64_t far[] = {0, 0, INT64_C(1) << 40, TILE_REACH - 1024, 1024 - TILE_REACH};
    static twins both;
    both.universe = make_plane(rule, isa, (int)roll(dice, 1, 3), PLENTY);
    both.x = PICK(dice, far) + TILE_SIDE * roll(dice, -8, 4);
    both.y = PICK(dice, far) + TILE_SIDE * roll(dice, -8, 4);
    const engine_setup setup = {
        .rule = rule,
        .topology = {.kind = TOPOLOGY_DEAD_EDGES, .width = SIDE, .height = SIDE},
        .pool = both.universe->setup.pool};
    assert_ok(dense_create(&dense_reference, &setup, &both.grid, &error));
    for (int64_t left = roll(dice, 4, roll(dice, 0, 3) ? 20 : MAX_GENERATIONS), call = 0; left > 0;
         call++) {
        if (call == 0 || roll(dice, 0, 5) == 0) {
            both.grid->generation = (uint64_t)roll(dice, 0, 1);
            both.universe->generation = both.grid->generation;
        }
        for (int64_t puts = call ? roll(dice, -2, 1) : 4; puts > 0; puts--)
            put_random_block(&both, dice);
        const int64_t generations = roll(dice, 1, roll(dice, 0, 2) ? left : MIN(left, 2));
        step(both.universe, (uint64_t)generations);
        assert_ok(dense_step(both.grid, (uint64_t)generations, NULL, &error));
        compare(&both);
        left -= generations;
    }
    dense_destroy(both.grid);
    free_plane(both.universe);
}

static void every_family_matches_the_reference(void **state) {
    (void)state;
    static const char *const rules[] = {
        "B3/S23", "B3/S23", "B3/S23", "B36/S23", "23/3/3", "B03/S2", "B0123478/S01234678"};
    dice dice = {.seed = 1};
    for (cpu_isa isa = CPU_BASELINE; isa < CPU_ISA_COUNT; isa++) {
        for (int i = 0; cpu_supports(isa) && i < case_count(14); i++) {
            family_case test;
            random_family_case(&dice, i % 4, SIDE, SIDE, &test);
            check_random_case(&dice, test.dense.setup.rule, isa);
            check_random_case(&dice, parsed_rule(rules[(size_t)i % COUNT_OF(rules)]), isa);
        }
    }
}

static void check_on(dice *dice, const rule *rule, int isa) {
    check_random_case(dice, rule, (cpu_isa)isa);
}

static void tables_match_the_reference_in_every_form(void **state) {
    (void)state;
    dice dice = {.seed = 19};
    for (cpu_isa isa = CPU_BASELINE; isa < CPU_ISA_COUNT; isa++)
        for (int i = 0; cpu_supports(isa) && i < FORM_CHOICES * case_count(4); i++)
            with_random_form(&dice, i, check_on, (int)isa);
}

static void methuselahs_settle_as_published(void **state) {
    (void)state;
    universe *pentomino = make_plain("B3/S23", 1, PLENTY), *acorn = make_plain("B3/S23", 1, PLENTY);
    put_rows(pentomino, 0, 0, 6, 3, 2);
    for (int generation = 0; generation < 1103; generation++)
        step(pentomino, 1);
    assert_int_equal(census_of(pentomino).population, 116);
    put_rows(acorn, -64, -64, 0x02, 0x08, 0x73);
    step(acorn, 5206);
    assert_int_equal(census_of(acorn).population, 633);
    free_plane(pentomino);
    free_plane(acorn);
}

static void threads_do_not_change_the_result(void **state) {
    (void)state;
    static const char *const rules[] = {"B3/S23", "/2/3"};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        universe *alone = make_plain(rules[i], 1, PLENTY),
                 *shared = make_plain(rules[i], 3, PLENTY);
        assert_ok(put_soup(alone, 1280, &error));
        assert_ok(put_soup(shared, 1280, &error));
        step(alone, 61);
        step(shared, 61);
        assert_same_census(census_of(shared), census_of(alone));
        free_plane(alone);
        free_plane(shared);
    }
}

static void a_sleeping_world_takes_any_count_at_once(void **state) {
    (void)state;
    universe *universe = make_plain("B3/S23", 1, PLENTY);
    put_rows(universe, 0, 0, 0, 7, 0);
    mp_int wanted, taken;
    assert_int_equal(mp_init_multi(&wanted, &taken, NULL), MP_OKAY);
    assert_int_equal(mp_2expt(&wanted, 200), MP_OKAY);
    assert_int_equal(mp_add_d(&wanted, 1, &wanted), MP_OKAY);
    for (int call = 0; call < 3; call++) {
        assert_ok(universe_advance(universe, &wanted, &taken, NULL, &error));
        assert_int_equal(mp_cmp(&taken, &wanted), MP_EQ);
        assert_int_equal(census_of(universe).bounds.width, call % 2 ? 3 : 1);
    }
    mp_clear_multi(&wanted, &taken, NULL);
    free_plane(universe);
}

static void a_glider_flies_among_sleepers(void **state) {
    (void)state;
    universe *universe = make_plain("B3/S23", 1, PLENTY);
    for (int64_t i = 1; i <= 2000; i++)
        put_rows(universe, -TILE_SIDE * i, 0, 3, 3, 0);
    put_rows(universe, 0, 0, 2, 4, 7);
    step(universe, 40000);
    const cell_stats census = census_of(universe);
    assert_int_equal(census.population, 8005);
    assert_int_equal(census.bounds.height, 10003);
    assert_true(((sparse_universe *)universe)->map.listed < 10);
    free_plane(universe);
}

static void empty_tiles_are_freed(void **state) {
    (void)state;
    universe *glider = make_plain("B3/S23", 1, 32 << 10), *dying = make_plain("B/S", 1, PLENTY);
    put_rows(glider, 0, 0, 2, 4, 7);
    step(glider, 100000);
    assert_int_equal(census_of(glider).bounds.x, 25000);
    const uint64_t bytes_when_empty = sparse_ops.held_bytes(dying);
    assert_ok(put_soup(dying, 512, &error));
    step(dying, 10);
    assert_int_equal(sparse_ops.held_bytes(dying), bytes_when_empty);
    assert_same_census(census_of(dying), (cell_stats){0});
    free_plane(glider);
    free_plane(dying);
}

static void sweeps_keep_the_cells_and_the_links(void **state) {
    (void)state;
    static const char *const rules[] = {"B3/S23", "345/2/4"};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        universe *universe = make_plain(rules[i], 1, PLENTY);
        sparse_universe *sparse = (sparse_universe *)universe;
        const sparse_map *map = &sparse->map;
        assert_ok(put_soup(universe, 3 * (int64_t)TILE_SIDE, &error));
        for (int sweep = 0; sweep < 12; sweep++) {
            step(universe, 51);
            const cell_stats before = census_of(universe);
            sparse_sweep(sparse);
            assert_same_census(census_of(universe), before);
            for (uint32_t tile = 1; tile < map->count; tile++)
                for (int side = 0; side < NEIGHBOURS; side++)
                    assert_int_equal(map->links[tile].to[side],
                                     map_find(map, map->places[tile].x + NEIGHBOUR_X[side],
                                              map->places[tile].y + NEIGHBOUR_Y[side]));
        }
        free_plane(universe);
    }
}

static void the_memory_cap_leaves_the_cells_whole(void **state) {
    (void)state;
    const uint64_t cap = 100 << 10, wanted = 10000;
    universe *capped = make_plain("B2/S", 1, cap), *roomy = make_plain("B2/S", 1, PLENTY);
    assert_ok(put_soup(capped, TILE_SIDE, &error));
    assert_ok(put_soup(roomy, TILE_SIDE, &error));
    uint64_t left = wanted;
    assert_fails(try_step(capped, &left, &error), CW_ERROR_MEMORY, "cap");
    assert_true(sparse_ops.held_bytes(capped) <= cap);
    step(roomy, wanted - left);
    assert_same_census(census_of(capped), census_of(roomy));

    cell_tile block = {0};
    memset(block.rows, 0xff, sizeof block.rows);
    for (block.x = 1 << 20; sparse_ops.put_tile(capped, &block, NULL) == CW_OK; block.x *= 2)
        assert_ok(sparse_ops.put_tile(roomy, &block, &error));
    assert_same_census(census_of(capped), census_of(roomy));
    free_plane(capped);
    free_plane(roomy);
}

static bool cancel(void *user, const cw_progress *state) {
    (void)user, (void)state;
    return false;
}

/* Only a round with much work reports progress, hence the large circuit and the long row. */
static void a_cancelled_round_leaves_the_cells_whole(void **state) {
    (void)state;
    universe *universe = make_plain("B2-a3ik4e5-jr/S1c2-k3nq4iwz5y6a/C3", 1, PLENTY);
    for (int64_t i = 0; i < 60000; i++)
        put_rows(universe, TILE_SIDE * i, 0, UINT64_MAX, 0, 0);
    const cell_stats before = census_of(universe);
    mp_int wanted, taken;
    assert_int_equal(mp_init_multi(&wanted, &taken, NULL), MP_OKAY);
    mp_set_u64(&wanted, 2);
    progress cancelling = {.callback = cancel};
    assert_int_equal(universe_advance(universe, &wanted, &taken, &cancelling, NULL), CW_CANCELLED);
    assert_same_census(census_of(universe), before);
    mp_clear_multi(&wanted, &taken, NULL);
    free_plane(universe);
}

static cw_status ignore_block(void *context, const cell_tile *block, cw_error *error) {
    (void)context, (void)block, (void)error;
    return CW_OK;
}

static void cells_past_the_reach_are_not_sent(void **state) {
    (void)state;
    universe *universe = make_plain("B3/S23", 1, PLENTY);
    put_rows(universe, TILE_REACH - TILE_SIDE, 0, 2, 4, 7);
    step(universe, 400);
    assert_int_equal(census_of(universe).bounds.x, TILE_REACH - TILE_SIDE + 100);
    assert_fails(sparse_ops.send_tiles(universe, &(tile_sink){.put = ignore_block, NULL}, &error),
                 CW_ERROR_UNSUPPORTED, "2^62");
    free_plane(universe);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_family_matches_the_reference),
        cmocka_unit_test(tables_match_the_reference_in_every_form),
        cmocka_unit_test(methuselahs_settle_as_published),
        cmocka_unit_test(threads_do_not_change_the_result),
        cmocka_unit_test(a_sleeping_world_takes_any_count_at_once),
        cmocka_unit_test(a_glider_flies_among_sleepers),
        cmocka_unit_test(empty_tiles_are_freed),
        cmocka_unit_test(sweeps_keep_the_cells_and_the_links),
        cmocka_unit_test(the_memory_cap_leaves_the_cells_whole),
        cmocka_unit_test(a_cancelled_round_leaves_the_cells_whole),
        cmocka_unit_test(cells_past_the_reach_are_not_sent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
