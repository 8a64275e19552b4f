/* HashLife against the reference, and at sizes that only it can reach. */
#include "support/testing.h"

#include "cells/hash.h"
#include "cells/quadtree_runs.h"
#include "engine/hashlife/state.h"
#include "support/families.h"
#include "support/forms.h"

enum {
    SIDE = 3 * TILE_SIDE,
    AMPLE = 1 << 30,
};

typedef uint8_t picture[SIDE][SIDE];

static const char GLIDER[] = ".o.$..o$ooo", R_PENTOMINO[] = ".oo$oo.$.o.";

static universe *new_plane(const rule *rule, cpu_isa isa, uint64_t max_memory) {
    universe *made;
    const engine_setup setup = {.rule = rule, .isa = isa, .max_memory = max_memory};
    assert_ok(universe_create(engine_for(CW_ENGINE_HASHLIFE, CW_DEVICE_CPU, rule), &setup, &made,
                              &error));
    return made;
}

static universe *new_life(const char *cells, uint64_t max_memory) {
    cpu_isa isa;
    assert_ok(cpu_choose_isa(&isa, &error));
    universe *life = new_plane(parsed_rule("Life"), isa, max_memory);
    cell_tile block = {0};
    for (int x = 0, y = 0; *cells; cells++) {
        block.rows[0][y] |= (uint64_t)(*cells == 'o') << x;
        y += *cells == '$';
        x = *cells == '$' ? 0 : x + 1;
    }
    assert_ok(hashlife_ops.put_tile(life, &block, &error));
    return life;
}

static cw_status run(universe *universe, const char *generations, progress *progress,
                     cw_error *error) {
    mp_int left, taken;
    assert_int_equal(mp_init_multi(&left, &taken, NULL) ?: mp_read_radix(&left, generations, 10),
                     0);
    cw_status status = CW_OK;
    while (status == CW_OK && !mp_iszero(&left)) {
        status = universe_advance(universe, &left, &taken, progress, error);
        assert_int_equal(mp_sub(&left, &taken, &left), MP_OKAY);
        assert_false(mp_isneg(&left));
    }
    mp_clear_multi(&left, &taken, NULL);
    return status;
}

typedef struct census_text {
    char text[400]; /* population, x, y, width, height */
    uint64_t hash;
} census_text;

static census_text census_of(universe *universe) {
    big_stats census;
    assert_ok(big_stats_init(&census, &error));
    assert_ok(hashlife_ops.take_stats(universe, &census, &error));
    census_text made = {.hash = census.hash};
    const mp_int *numbers[] = {&census.population, &census.x, &census.y, &census.width,
                               &census.height};
    for (size_t i = 0, length = 0; i < COUNT_OF(numbers); i++, length = strlen(made.text)) {
        if (i)
            made.text[length++] = ' ';
        assert_int_equal(
            mp_to_radix(numbers[i], made.text + length, sizeof made.text - length, NULL, 10), 0);
    }
    big_stats_free(&census);
    return made;
}

static void assert_census(universe *universe, census_text expected) {
    const census_text got = census_of(universe);
    assert_string_equal(got.text, expected.text);
    assert_int_equal(got.hash, expected.hash);
}

static void put_picture(universe *universe, const cw_box *box, picture cells) {
    for (int top = 0; top < SIDE; top += TILE_SIDE) {
        for (int left = 0; left < SIDE; left += TILE_SIDE) {
            cell_tile block = {.x = box->x + left, .y = box->y + top};
            for (int p = 0; p < universe->planes; p++)
                for (int y = 0; y < TILE_SIDE; y++)
                    for (int x = 0; x < TILE_SIDE; x++)
                        block.rows[p][y] |= (uint64_t)(cells[top + y][left + x] >> p & 1) << x;
            assert_ok(hashlife_ops.put_tile(universe, &block, &error));
        }
    }
}

typedef struct canvas {
    universe *universe;
    cw_box box;
    picture cells;
} canvas;

/* States add up, so a block that comes twice shows. */
static cw_status paint_block(void *context, const cell_tile *block, cw_error *error) {
    canvas *canvas = context;
    const int64_t left = block->x - canvas->box.x, top = block->y - canvas->box.y;
    assert_in_range(left, 0, SIDE - TILE_SIDE);
    assert_in_range(top, 0, SIDE - TILE_SIDE);
    cell_tile read = {.x = block->x, .y = block->y};
    TRY(hashlife_ops.get_tile(canvas->universe, &read, error));
    uint64_t any = 0;
    for (int p = 0; p < canvas->universe->planes; p++) {
        assert_memory_equal(read.rows[p], block->rows[p], sizeof read.rows[p]);
        for (int y = 0; y < TILE_SIDE; y++) {
            any |= block->rows[p][y];
            for (int x = 0; x < TILE_SIDE; x++)
                canvas->cells[top + y][left + x] += (uint8_t)((block->rows[p][y] >> x & 1) << p);
        }
    }
    assert_true(any);
    return CW_OK;
}

static void assert_matches(universe *universe, const cw_box *box, dense_grid *reference) {
    picture expected;
    assert_ok(dense_read_box(reference, &reference->extent, *expected, &error));
    canvas got = {.universe = universe, .box = *box};
    assert_ok(hashlife_ops.send_tiles(universe, &(tile_sink){.put = paint_block, &got}, &error));
    if (memcmp(got.cells, expected, sizeof expected) != 0)
        fail_msg("%s differs at generation %d", universe->setup.rule->name,
                 (int)reference->generation);

    cell_stats dense;
    assert_ok(dense_take_stats(reference, &dense, NULL, &error));
    const int64_t dx = box->x - reference->extent.x, dy = box->y - reference->extent.y;
    census_text census = {"0 0 0 0 0", hash_multiply(dense.hash, hash_at(dx, dy, 0))};
    if (dense.population)
        sprintf(census.text, "%lu %ld %ld %ld %ld", dense.population, dense.bounds.x + dx,
                dense.bounds.y + dy, dense.bounds.width, dense.bounds.height);
    assert_census(universe, census);
}

static cw_status add_leaf(void *tree, const uint64_t *words, uint32_t *number, cw_error *error) {
    return quadtree_add_leaf(tree, words, number, error);
}

static cw_status add_node(void *tree, uint32_t level, const uint32_t children[4], uint32_t *number,
                          cw_error *error) {
    return quadtree_add_node(tree, level, children, number, error);
}

static void save_tree(universe *from, quadtree *tree) {
    const pattern cells = universe_export(from, UINT64_MAX);
    assert_ok(pattern_send_nodes(&cells, &(node_sink){add_leaf, add_node, tree}, &error));
}

static cw_status copy_tree(const pattern *pattern, quadtree *copy, cw_error *error) {
    const quadtree *tree = pattern->source;
    for (uint32_t i = 1, number; i < tree->count; i++)
        TRY(tree->nodes[i].level == QUADTREE_LEAF_LEVEL
                ? quadtree_add_leaf(copy, quadtree_leaf_words(tree, i), &number, error)
                : quadtree_add_node(copy, tree->nodes[i].level, tree->nodes[i].children, &number,
                                    error));
    return CW_OK;
}

static cw_status load_tree(universe *to, quadtree *tree, cw_error *error) {
    return hashlife_ops.import(to, &(pattern){tree, tree->planes, .read_tree = copy_tree}, error);
}

static universe *through_a_tree(universe *from) {
    quadtree tree = {.planes = from->planes};
    save_tree(from, &tree);
    universe *to = new_plane(from->setup.rule, from->setup.isa, from->setup.max_memory);
    to->generation = from->generation;
    assert_ok(load_tree(to, &tree, &error));
    quadtree_free(&tree);
    universe_destroy(from);
    return to;
}

/* Returns the number of collections. */
static uint64_t check_rule(dice *dice, const rule *rule, cpu_isa isa, uint64_t first_generation,
                           uint64_t cap) {
    engine_setup setup = {
        .rule = rule,
        .topology = {.kind = TOPOLOGY_DEAD_EDGES, .width = SIDE, .height = SIDE, .depth = 1}};
    universe *universe = new_plane(setup.rule, isa, cap);
    const int team = cap == AMPLE ? (int)roll(dice, 1, 3) : 1;
    assert_ok(pool_create(team, &setup.pool, &error));
    dense_grid *reference;
    assert_ok(dense_create(&dense_reference, &setup, &reference, &error));
    reference->generation = first_generation;
    universe->generation = reference->generation;

    picture cells = {0};
    const int64_t margin = roll(dice, 60, 90);
    for (int64_t y = margin; y < SIDE - margin; y++)
        for (int64_t x = margin; x < SIDE - margin; x++)
            cells[y][x] = (uint8_t)roll(dice, 0, roll(dice, 0, 3) ? 1 : setup.rule->states - 1);
    const int64_t far = TILE_REACH / TILE_SIDE - 3, places[] = {-3, -2, -1, 0, 77, far, -far - 3};
    const cw_box box = {.x = PICK(dice, places) * TILE_SIDE, PICK(dice, places) * TILE_SIDE};
    put_picture(universe, &box, cells);
    assert_ok(dense_write_box(reference, &reference->extent, *cells, &error));

    uint64_t collections = 0;
    for (int64_t left = margin, steps; left; left -= steps) {
        steps = roll(dice, 1, left);
        char text[24];
        sprintf(text, "%d", (int)steps);
        universe->setup.pool = setup.pool;
        ((hashlife *)universe)->team.fixed = team > 1 ? team : 0;
        assert_ok(run(universe, text, NULL, &error));
        assert_ok(dense_step(reference, (uint64_t)steps, NULL, &error));
        assert_true(hashlife_ops.held_bytes(universe) <= cap);
        if (roll(dice, 0, 3) == 0) {
            collections += ((hashlife *)universe)->collections;
            universe = through_a_tree(universe);
        }
        assert_matches(universe, &box, reference);
    }
    collections += ((hashlife *)universe)->collections;
    dense_destroy(reference);
    pool_destroy(setup.pool);
    universe_destroy(universe);
    return collections;
}

static uint64_t check_random_case(dice *dice, int features, bool tight) {
    family_case family;
    random_family_case(dice, features, SIDE, SIDE, &family);
    const rule *rule =
        !features && roll(dice, 0, 1) ? parsed_rule("Life") : family.dense.setup.rule;
    cpu_isa isa = (cpu_isa)roll(dice, 0, CPU_ISA_COUNT - 1);
    while (!cpu_supports(isa))
        isa--;
    const uint64_t cap = tight ? 20000 + 30000 * (uint64_t)rule_planes(rule) : AMPLE;
    return check_rule(dice, rule, isa, family.dense.first_generation, cap);
}

static void every_family_matches_the_reference(void **state) {
    (void)state;
    dice dice = {.seed = 1};
    for (int i = 0; i < case_count(32); i++)
        check_random_case(&dice, i % 4, false);
}

static void collections_change_no_cell(void **state) {
    (void)state;
    dice dice = {.seed = 2};
    uint64_t collections = 0;
    for (int i = 0; i < case_count(16); i++)
        collections += check_random_case(&dice, i % 4, true);
    assert_true(collections >= (uint64_t)case_count(16));
}

static uint64_t table_collections;

static void check_table(dice *dice, const rule *rule, int isa) {
    table_collections +=
        check_rule(dice, rule, (cpu_isa)isa, 0, roll(dice, 0, 1) ? AMPLE : 256 << 10);
}

static void tables_match_the_reference_in_every_form(void **state) {
    (void)state;
    dice dice = {.seed = 19};
    for (cpu_isa isa = CPU_BASELINE; isa < CPU_ISA_COUNT; isa++)
        for (int i = 0; cpu_supports(isa) && i < FORM_CHOICES * case_count(3); i++)
            with_random_form(&dice, i, check_table, (int)isa);
    assert_true(table_collections > 0);
}

static void a_long_step_survives_collections(void **state) {
    (void)state;
    universe *roomy = new_life(R_PENTOMINO, AMPLE), *tight = new_life(R_PENTOMINO, 64 << 10);
    assert_ok(run(roomy, "1103", NULL, &error));
    assert_string_equal(census_of(roomy).text, "116 -240 -258 501 525");
    assert_ok(run(roomy, "64433", NULL, &error));
    assert_ok(run(tight, "65536", NULL, &error));
    assert_true(((hashlife *)tight)->collections > 3);
    assert_census(tight, census_of(roomy));
    universe_destroy(roomy);
    universe_destroy(tight);
}

static void a_glider_keeps_its_place_for_2_to_the_100(void **state) {
    (void)state;
    universe *life = new_life(GLIDER, AMPLE);
    const uint64_t first_hash = census_of(life).hash;
    assert_ok(run(life, "1267650600228229401496703205375", NULL, &error));
    assert_ok(run(life, "1", NULL, &error));
    const int64_t moved = (int64_t)(((unsigned __int128)1 << 98) % (HASH_MODULUS - 1));
    const census_text expected = {
        "5 316912650057057350374175801344 316912650057057350374175801344 3 3",
        hash_multiply(first_hash, hash_at(moved, moved, 0))};
    assert_census(life, expected);
    life = through_a_tree(life);
    assert_census(life, expected);
    assert_fails(hashlife_ops.send_tiles(life, &(tile_sink){0}, &error), CW_ERROR_UNSUPPORTED,
                 "2^62");

    mp_int wanted, taken;
    assert_int_equal(mp_init_multi(&wanted, &taken, NULL) ?: mp_2expt(&wanted, 5000), MP_OKAY);
    assert_fails(universe_advance(life, &wanted, &taken, NULL, &error), CW_ERROR_UNSUPPORTED,
                 "no further");
    assert_census(life, expected);
    assert_int_equal(mp_2expt(&wanted, MAX_LEVEL - 3), MP_OKAY);
    assert_ok(universe_advance(life, &wanted, &taken, NULL, &error));
    mp_clear_multi(&wanted, &taken, NULL);
    universe_destroy(life);
}

/* A block in the corner of every 8x8 square. */
static void load_blocks(universe *life, uint32_t level) {
    quadtree tree = {.planes = 1};
    uint32_t last;
    assert_ok(quadtree_add_leaf(&tree, &(uint64_t){0x0303}, &last, &error));
    for (uint32_t above = QUADTREE_LEAF_LEVEL + 1; above <= level; above++)
        assert_ok(
            quadtree_add_node(&tree, above, (uint32_t[]){last, last, last, last}, &last, &error));
    assert_ok(load_tree(life, &tree, &error));
    quadtree_free(&tree);
}

static void trees_of_any_size_are_centred_and_counted(void **state) {
    (void)state;
    static const struct {
        uint32_t level;
        const char *census;
    } cases[] = {
        {3, "4 -4 -3 2 2"},
        {4, "16 -8 -7 10 10"},
        {5, "64 -16 -15 26 26"},
        {40, "75557863725914323419136 -549755813888 -549755813887 1099511627770 1099511627770"},
    };
    universe *life = new_life(GLIDER, AMPLE);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        load_blocks(life, cases[i].level);
        const census_text loaded = census_of(life);
        assert_string_equal(loaded.text, cases[i].census);
        assert_ok(run(life, "1000001", NULL, &error));
        assert_census(life, loaded);
    }
    assert_ok(load_tree(life, &(quadtree){.planes = 1}, &error));
    assert_ok(run(life, "12345678901234567890123", NULL, &error));
    life = through_a_tree(life);
    assert_census(life, (census_text){"0 0 0 0 0", 0});
    universe_destroy(life);
}

static void results_outlive_other_steps_and_a_half_made_index(void **state) {
    (void)state;
    universe *life = new_life(R_PENTOMINO, AMPLE);
    quadtree start = {.planes = 1};
    save_tree(life, &start);
    uint32_t nodes[2];
    for (int round = 0; round < 2; round++) {
        assert_ok(load_tree(life, &start, &error));
        assert_ok(run(life, "1023", NULL, &error));
        store *store = &((hashlife *)life)->store;
        nodes[round] = store->nodes.count;
        /* As a step leaves it that is cancelled while the store grows. */
        arena_forget_index(&store->nodes);
        store_index(store, 100);
    }
    assert_int_equal(nodes[0], nodes[1]);
    quadtree_free(&start);
    universe_destroy(life);
}

static universe *new_explosion(uint64_t max_memory) {
    universe *seeds = new_plane(parsed_rule("B2/S"), CPU_BASELINE, max_memory);
    assert_ok(hashlife_ops.put_tile(seeds, &(cell_tile){.rows = {{11, 6, 9, 3}}}, &error));
    return seeds;
}

static void assert_unharmed(universe *seeds) {
    universe *fresh = new_explosion(AMPLE);
    assert_census(seeds, census_of(fresh));
    assert_ok(run(seeds, "64", NULL, &error));
    assert_ok(run(fresh, "64", NULL, &error));
    assert_census(seeds, census_of(fresh));
    universe_destroy(fresh);
    universe_destroy(seeds);
}

static void a_pattern_that_cannot_fit_is_left_whole(void **state) {
    (void)state;
    universe *seeds = new_explosion(100 << 10);
    assert_fails(run(seeds, "1048576", NULL, &error), CW_ERROR_MEMORY, "the cap is 100 KiB");
    assert_unharmed(seeds);
}

static bool refuse(void *user, const cw_progress *progress) {
    (void)user, (void)progress;
    return false;
}

static void a_cancelled_step_leaves_the_cells_whole(void **state) {
    (void)state;
    universe *seeds = new_explosion(AMPLE);
    progress progress = {.callback = refuse};
    progress_begin(&progress, "stepping", "generations", 1 << 20);
    assert_fails(run(seeds, "1048576", &progress, &error), CW_CANCELLED, "stepping");
    assert_unharmed(seeds);
}

/* Runs for ten seconds of a made-up clock, and gives the work done over that of one thread. */
static double speedup_of_policy(int most, double (*speedup)(int team)) {
    const double rate = 1e7, seconds = 5e-3;
    team_policy policy = team_policy_begin();
    double stages = 0;
    for (int i = 0; i < 2000; i++) {
        const int team = team_size(&policy, most);
        assert_in_range(team, 1, most);
        const double done = rate * seconds * (team > 1 ? speedup(team) : 1);
        team_note(&policy, (shift_record){team, done, seconds});
        stages += done;
    }
    return stages / (2000 * rate * seconds);
}

static double on_free_cores(int team) {
    return 0.6 * team;
}

static double on_four_cores(int team) {
    return team <= 4 ? 0.75 * team : 0.1;
}

static double on_one_core(int team) {
    return 0.2 / team;
}

static void a_team_is_kept_only_while_it_pays(void **state) {
    (void)state;
    assert_true(speedup_of_policy(16, on_free_cores) > 0.95 * on_free_cores(16));
    assert_true(speedup_of_policy(16, on_four_cores) > 0.9 * on_four_cores(4));
    assert_true(speedup_of_policy(16, on_one_core) > 0.96);
    assert_true(speedup_of_policy(1, on_one_core) > 0.999);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_family_matches_the_reference),
        cmocka_unit_test(collections_change_no_cell),
        cmocka_unit_test(tables_match_the_reference_in_every_form),
        cmocka_unit_test(a_long_step_survives_collections),
        cmocka_unit_test(a_glider_keeps_its_place_for_2_to_the_100),
        cmocka_unit_test(trees_of_any_size_are_centred_and_counted),
        cmocka_unit_test(results_outlive_other_steps_and_a_half_made_index),
        cmocka_unit_test(a_pattern_that_cannot_fit_is_left_whole),
        cmocka_unit_test(a_cancelled_step_leaves_the_cells_whole),
        cmocka_unit_test(a_team_is_kept_only_while_it_pays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
