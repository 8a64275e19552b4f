#include "support/counting_check.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/bits.h"
#include "support/worlds.h"

static void keep_a_box(dense_grid *grid, dice *dice) {
    const int64_t left = roll(dice, 0, grid->extent.width - 1), top = roll(dice, 0, grid->rows - 1);
    const int64_t right = MIN(left + roll(dice, 1, 40), grid->extent.width);
    const int64_t bottom = top + roll(dice, 1, 12);
    uint64_t *row = calloc((size_t)grid->row_words, sizeof *row);
    for (int64_t y = 0; y < grid->rows; y++) {
        assert_ok(grid->backend->read_rows(grid, y, 1, row, &error));
        for (int plane = 0; plane < grid->planes; plane++)
            for (int64_t x = 0; x < grid->extent.width; x++)
                if (x < left || x >= right || y < top || y >= bottom)
                    bits_put(row + plane * grid->plane_words, x, false);
        assert_ok(grid->backend->write_rows(grid, y, 1, row, &error));
    }
    free(row);
}

static void compare_row_sums(dense_grid *const grids[2], int64_t column) {
    const int64_t rows = grids[0]->rows;
    uint64_t *sums = calloc(4 * (size_t)rows, sizeof *sums);
    for (int i = 0; i < 2; i++) {
        assert_ok(dense_count_rows(grids[i], sums + 2 * rows * i, NULL, &error));
        assert_ok(
            dense_hash_rows(grids[i], 0, rows, column, sums + 2 * rows * i + rows, NULL, &error));
    }
    assert_memory_equal(sums, sums + 2 * rows, 2 * (size_t)rows * sizeof *sums);
    free(sums);
}

void check_counting(const dense_backend *backend, const dense_case *test, dice *dice, bool thins) {
    dense_grid *plain, *fast;
    assert_ok(dense_create(&dense_reference, &test->setup, &plain, &error));
    assert_ok(dense_create(backend, &test->setup, &fast, &error));
    assert_ok(dense_fill_soup(plain, &test->soup, NULL, &error));
    if (thins)
        keep_a_box(plain, dice);
    plain->generation = test->first_generation;
    assert_ok(dense_copy(fast, plain, NULL, &error));
    static cell_stats counted[DENSE_MOST_COUNTED];
    cell_stats expected, found;
    for (uint64_t left = test->calls[1], taken; left; left -= taken) {
        assert_ok(backend->advance_counting(fast, left, &taken, counted, NULL, &error));
        fast->generation += taken;
        for (uint64_t i = 0; i < taken; i++) {
            assert_ok(dense_step(plain, 1, NULL, &error));
            assert_ok(dense_take_stats(plain, &expected, NULL, &error));
            assert_int_equal(counted[i].population, expected.population);
            assert_memory_equal(&counted[i].bounds, &expected.bounds, sizeof(cw_box));
        }
    }
    assert_ok(dense_take_stats(plain, &expected, NULL, &error));
    assert_ok(dense_take_stats(fast, &found, NULL, &error));
    assert_memory_equal(&found, &expected, sizeof found);
    compare_row_sums((dense_grid *[]){plain, fast}, roll(dice, 0, plain->extent.width - 1));
    dense_destroy(plain);
    dense_destroy(fast);
}

typedef struct ending {
    cw_stability found;
    uint64_t generation, hash;
} ending;

/* A limit on the populations, however high, has every generation looked at. */
static ending run_until_stable(cw_device device, int seed, uint64_t limit, bool looks_at_all) {
    static const char *const rules[] = {"B3/S23",  "B3/S23",   "B36/S125",    "B2/S",
                                        "345/2/4", "B013/S23", "B1357/S1357", "B35/S23"};
    static const char *const shapes[] = {"P%d,%d", "T%d,%d", "T%d,%d", "T%d+1,%d", "K%d*,%d"};
    dice dice = {.seed = (uint64_t)seed};
    char rule[64], shape[32];
    const int side = seed % 4 ? 14 : 70, width = (int)roll(&dice, 3, side);
    snprintf(shape, sizeof shape, PICK(&dice, shapes), width, (int)roll(&dice, 3, side));
    snprintf(rule, sizeof rule, "%s:%s", PICK(&dice, rules), shape);
    cw_world_options options = options_for(rule, CW_ENGINE_DENSE, device);
    options.threads = 1;
    options.generation = seed % 3 ? "0" : "7";
    cw_world *world;
    assert_ok(cw_world_create(&options, &world, &error));
    cw_soup_options soup;
    cw_soup_options_init(&soup, sizeof soup);
    soup.seed = (uint64_t)seed;
    soup.density = 0.3;
    assert_ok(cw_world_fill_soup(world, &soup, &error));
    cw_stable_options stable;
    cw_stable_options_init(&stable, sizeof stable);
    stable.max_generations = limit;
    stable.max_population_sum = looks_at_all ? UINT64_MAX : 0;
    ending end;
    cw_stability_init(&end.found, sizeof end.found);
    assert_ok(cw_world_step_until_stable(world, &stable, &end.found, &error));
    end.generation = info_of(world).generation;
    end.hash = census_of(world).hash;
    cw_world_free(world);
    return end;
}

static uint64_t compare_endings(cw_device device, int seed, uint64_t limit) {
    const ending expected = run_until_stable(CW_DEVICE_CPU, seed, limit, true);
    const ending end = run_until_stable(device, seed, limit, false);
    assert_int_equal(end.found.generations, expected.found.generations);
    assert_int_equal(end.found.period, expected.found.period);
    assert_int_equal(end.found.since, expected.found.since);
    assert_int_equal(end.found.dx, expected.found.dx);
    assert_int_equal(end.found.dy, expected.found.dy);
    assert_int_equal(end.generation, expected.generation);
    assert_int_equal(end.hash, expected.hash);
    return end.found.period ? end.found.generations : 0;
}

void check_until_stable(cw_device device, int seed) {
    const uint64_t first_repeat = compare_endings(device, seed, 1500);
    if (!first_repeat)
        return;
    assert_int_equal(compare_endings(device, seed, first_repeat), first_repeat);
    assert_int_equal(compare_endings(device, seed, first_repeat - 1), 0);
}
