/* StreamLife against HashLife and the reference, on ships that pass, graze and hit each other. */
#include "support/worlds.h"

#include "engine/streamlife/state.h"
#include "support/random.h"
#include "world/world.h"

static const char EMPTY[] = "x = 0, y = 0\n!";

typedef struct ship {
    const char *rows;
    int x, y; /* its heading */
} ship;

static const ship GLIDER = {".o.$..o$ooo", 1, 1}, LWSS = {"o..o.$....o$o...o$.oooo", 1, 0},
                  HWSS = {"..oo...$o....o.$......o$o.....o$.oooooo", 1, 0}, BLOCK = {"oo$oo", 1, 1},
                  R_PENTOMINO = {".oo$oo.$.o.", 1, 1};

/* The same cells in two engines. */
typedef struct twins {
    cw_world *tested, *trusted;
    int64_t x, y;
    int symmetry; /* of the whole scene */
} twins;

static twins new_twins(dice *dice, const char *rule, cw_engine trusted, uint64_t cap) {
    cw_world_options options = options_for(rule, CW_ENGINE_STREAMLIFE, CW_DEVICE_CPU);
    options.max_memory = cap;
    options.threads = 1;
    twins made = {.tested = parsed_with(EMPTY, &options)};
    options.max_memory = 0;
    options.engine = trusted;
    made.trusted = parsed_with(EMPTY, &options);
    made.x = roll(dice, -99, 99), made.y = roll(dice, -99, 99);
    made.symmetry = (int)roll(dice, 0, 7);
    return made;
}

/* A `way` of -1 turns the ship round. */
static void put_ship(twins *twins, const ship *ship, int way, int64_t left, int64_t top) {
    int64_t x = 0, y = 0;
    for (const char *cell = ship->rows; *cell; cell++) {
        const int64_t u = (left + way * x) * (twins->symmetry & 1 ? -1 : 1);
        const int64_t v = (top + way * y) * (twins->symmetry & 2 ? -1 : 1);
        const cw_box box = {.x = twins->x + (twins->symmetry & 4 ? v : u),
                            .y = twins->y + (twins->symmetry & 4 ? u : v),
                            .width = 1,
                            .height = 1,
                            .depth = 1};
        if (*cell == 'o')
            assert_ok(cw_world_write_cells(twins->tested, &box, (uint8_t[]){1}, &error)
                          ?: cw_world_write_cells(twins->trusted, &box, (uint8_t[]){1}, &error));
        y += *cell == '$';
        x = *cell == '$' ? 0 : x + 1;
    }
}

/* Ships that head for row `lane` of column 0. */
static void put_stream(twins *twins, dice *dice, const ship *ship, int way, int lane, int count) {
    for (int64_t far = 0; count--;) {
        far += roll(dice, 12, 60);
        put_ship(twins, ship, way, -way * far * ship->x, lane - way * far * ship->y);
    }
}

static void step_both(twins *twins, int64_t generations) {
    assert_ok(cw_world_step(twins->tested, (uint64_t)generations, &error));
    assert_ok(cw_world_step(twins->trusted, (uint64_t)generations, &error));
    const cw_census got = census_of(twins->tested), expected = census_of(twins->trusted);
    assert_int_equal(got.population, expected.population);
    assert_int_equal(got.hash, expected.hash);
}

static void free_twins(twins *twins) {
    cw_world_free(twins->tested);
    cw_world_free(twins->trusted);
}

static void two_ships_meet_on_every_near_lane_and_phase(void **state) {
    (void)state;
    dice dice = {.seed = 1};
    const ship *const ships[] = {&GLIDER, &LWSS, &HWSS};
    for (size_t kind = 0; kind < COUNT_OF(ships); kind++)
        for (int lane = -14; lane <= 18; lane++)
            for (int phase = 0; phase < case_count(8); phase++) {
                const ship *ship = ships[kind];
                twins twins = new_twins(&dice, "Life", CW_ENGINE_SPARSE, 0);
                put_ship(&twins, ship, 1, -30 * ship->x, -30 * ship->y);
                step_both(&twins, phase);
                put_ship(&twins, ship, -1, 30 * ship->x, 30 * ship->y + lane);
                step_both(&twins, 256);
                free_twins(&twins);
            }
}

static void put_scene(twins *twins, dice *dice, int most_ships) {
    const ship *ship = roll(dice, 0, 2) ? &GLIDER : &LWSS;
    for (int stream = (int)roll(dice, 2, 4); stream--;) {
        const int lane = (int)roll(dice, -30, 30);
        put_stream(twins, dice, ship, stream % 2 ? 1 : -1, lane, (int)roll(dice, 1, most_ships));
        step_both(twins, roll(dice, 0, 3));
    }
    const struct ship *const others[] = {&BLOCK, &R_PENTOMINO, &GLIDER, &HWSS};
    for (int64_t other = roll(dice, -2, 3); other-- > 0;) {
        twins->symmetry = (int)roll(dice, 0, 7);
        put_ship(twins, PICK(dice, others), 1, roll(dice, -150, 150), roll(dice, -150, 150));
    }
}

static void streams_match_hashlife_under_any_cap(void **state) {
    (void)state;
    for (int i = 0; i < case_count(100); i++) {
        dice dice = {.seed = (uint64_t)i};
        const uint64_t cap = i % 3 ? 0 : (uint64_t)roll(&dice, 200, 600) << 10;
        twins twins = new_twins(&dice, i % 4 ? "Life" : "B38/S238", CW_ENGINE_HASHLIFE, cap);
        put_scene(&twins, &dice, 12);
        step_both(&twins, INT64_C(1) << roll(&dice, 3, 10));
        step_both(&twins, roll(&dice, 0, 1000));
        free_twins(&twins);
    }
}

static void soups_and_other_rules_match_the_reference(void **state) {
    (void)state;
    /* Under the second, lines and the edges of blocks look as if they moved. */
    const char *const rules[] = {"Life",    "B3/S012345678",      "B2/S",    "B2-a/S12", "B36/S23",
                                 "B03/S23", "B0123478/S01234678", "345/2/4", "B2/S34H"};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        dice dice = {.seed = i};
        twins twins = new_twins(&dice, rules[i], CW_ENGINE_REFERENCE, 0);
        for (int k = 0; k < 12; k++)
            put_ship(&twins, k % 2 ? &GLIDER : &LWSS, k % 3 ? 1 : -1, roll(&dice, 0, 40),
                     roll(&dice, 0, 40));
        step_both(&twins, 64 + roll(&dice, 0, 31));
        free_twins(&twins);
    }
}

static double pairs_for_passing(const ship *ship, int symmetry, int exponent) {
    dice dice = {.seed = 2};
    twins twins = new_twins(&dice, "Life", CW_ENGINE_HASHLIFE, 0);
    twins.symmetry = symmetry;
    put_stream(&twins, &dice, ship, 1, 0, 1 << (exponent - 8));
    put_stream(&twins, &dice, ship, -1, 24, 1 << (exponent - 8));
    pair_counts pairs;
    assert_ok(streamlife_step((hashlife *)twins.tested->selector.universe, exponent, &pairs, NULL,
                              &error));
    assert_true(pairs.passing > 0);
    assert_ok(cw_world_step(twins.trusted, UINT64_C(1) << exponent, &error));
    assert_int_equal(census_of(twins.tested).hash, census_of(twins.trusted).hash);
    free_twins(&twins);
    return pairs.all;
}

static void work_grows_with_the_sum_of_the_streams_not_their_product(void **state) {
    (void)state;
    for (int symmetry = 0; symmetry < 8; symmetry += 5)
        for (int kind = 0; kind < 2; kind++) {
            const ship *ship = kind ? &GLIDER : &LWSS;
            assert_true(pairs_for_passing(ship, symmetry, 15) <
                        5 * pairs_for_passing(ship, symmetry, 13));
        }
}

/* More lanes than a square's traffic can list, of which one pair may be too close. */
static void interleaved_lanes_are_told_apart(void **state) {
    (void)state;
    for (int i = 0; i < case_count(8); i++) {
        dice dice = {.seed = (uint64_t)i};
        twins twins = new_twins(&dice, "Life", CW_ENGINE_HASHLIFE, 0);
        const ship *ship = i % 2 ? &GLIDER : &LWSS;
        const int64_t lanes = roll(&dice, 100, 200), close = roll(&dice, 0, lanes - 1);
        for (int k = 0, way = 1; k < lanes; k++, way = -way) {
            const int64_t far = -way * roll(&dice, 400, 500), lane = 14 * k + 12 * (k == close);
            put_ship(&twins, ship, way, far * ship->x, far * ship->y + lane);
        }
        step_both(&twins, 1 << 12);
        free_twins(&twins);
    }
}

static void ships_that_have_passed_go_on_for_2_to_the_62(void **state) {
    (void)state;
    dice dice = {.seed = 3};
    twins twins = new_twins(&dice, "Life", CW_ENGINE_HASHLIFE, 0);
    put_stream(&twins, &dice, &GLIDER, 1, 0, 5);
    put_stream(&twins, &dice, &GLIDER, -1, 20, 5);
    step_both(&twins, INT64_C(1) << 62);
    step_both(&twins, 8);
    free_twins(&twins);
}

/* Which engine takes which step depends on the clock, and the cells must not. */
static void auto_gives_the_same_cells(void **state) {
    (void)state;
    dice dice = {.seed = 5};
    twins twins = new_twins(&dice, "Life", CW_ENGINE_AUTO, 0);
    put_stream(&twins, &dice, &GLIDER, 1, 0, case_count(800));
    put_stream(&twins, &dice, &GLIDER, -1, 20, case_count(800));
    assert_ok(selector_move(&twins.trusted->selector, KIND_HASHLIFE, &error));
    step_both(&twins, 200001);
    free_twins(&twins);
}

static bool count_down(void *user, const cw_progress *progress) {
    (void)progress;
    return --*(int *)user > 0;
}

static void a_cancelled_step_leaves_the_cells_whole(void **state) {
    (void)state;
    dice dice = {.seed = 4};
    twins twins = new_twins(&dice, "Life", CW_ENGINE_HASHLIFE, 0);
    put_stream(&twins, &dice, &GLIDER, 1, 0, 40);
    put_stream(&twins, &dice, &GLIDER, -1, 3, 40);
    put_ship(&twins, &R_PENTOMINO, 1, 300, 0);
    for (int reports = 1; reports < 3; reports++) {
        int left = reports;
        progress progress = {count_down, .user = &left};
        progress_begin(&progress, "stepping", "generations", 1);
        assert_fails(streamlife_step((hashlife *)twins.tested->selector.universe, 11,
                                     &(pair_counts){0}, &progress, &error),
                     CW_CANCELLED, "stepping");
        step_both(&twins, 0);
    }
    step_both(&twins, 1 << 11);
    free_twins(&twins);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_ships_meet_on_every_near_lane_and_phase),
        cmocka_unit_test(streams_match_hashlife_under_any_cap),
        cmocka_unit_test(soups_and_other_rules_match_the_reference),
        cmocka_unit_test(work_grows_with_the_sum_of_the_streams_not_their_product),
        cmocka_unit_test(interleaved_lanes_are_told_apart),
        cmocka_unit_test(ships_that_have_passed_go_on_for_2_to_the_62),
        cmocka_unit_test(auto_gives_the_same_cells),
        cmocka_unit_test(a_cancelled_step_leaves_the_cells_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
