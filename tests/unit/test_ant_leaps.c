/* Ant worlds that leap, against ones that walk. */
#include <cellwarp/ant_world.h>

#include "support/ant_rolls.h"
#include "support/testing.h"

static const uint64_t FAR = UINT64_C(1000000000000000000);

static cw_ant_world_info info_of(const cw_ant_world *world) {
    cw_ant_world_info info = {.struct_size = sizeof info};
    cw_ant_world_describe(world, &info);
    return info;
}

static cw_ant_world *make_world(const cw_ant_job *job, bool walk) {
    const cw_ant_world_options options = {sizeof options, .max_memory = 1 << 28, .walk = walk};
    cw_ant_world *world;
    assert_ok(cw_ant_world_create(job, &options, &world, &error));
    return world;
}

static const cw_frame *look(cw_ant_world *world, uint64_t steps, cw_view view) {
    const cw_frame *frame;
    view.struct_size = sizeof view;
    view.census = true;
    assert_ok(cw_ant_world_step_to_frame(world, steps, &view, &frame, &error));
    return frame;
}

static void assert_alike(const cw_frame *a, const cw_frame *b) {
    const size_t spots = (size_t)(a->box.width * a->box.height);
    assert_int_equal(a->generation, b->generation);
    assert_memory_equal(a->ants, b->ants, sizeof *a->ants);
    assert_memory_equal(&a->census->bounds, &b->census->bounds, sizeof(cw_box));
    assert_int_equal(a->census->population, b->census->population);
    assert_int_equal(a->census->hash, b->census->hash);
    if (a->cells)
        assert_memory_equal(a->cells, b->cells,
                            a->row_words * (size_t)(a->planes * a->box.height) * sizeof *a->cells);
    if (a->densities) {
        assert_memory_equal(a->densities, b->densities, spots * sizeof(float));
        assert_memory_equal(a->mean_states, b->mean_states, spots * sizeof(float));
    }
}

static cw_view view_round(int64_t x, int64_t y, int zoom, int64_t side) {
    return (cw_view){.box = {(x >> zoom) - side / 2, (y >> zoom) - side / 2, 0, side, side, 1},
                     .zoom = zoom};
}

/* A place behind the ant, on it or ahead of it. */
static cw_ant roll_place(dice *dice, const cw_ant_world *world) {
    const cw_ant_world_info info = info_of(world);
    const int64_t reach = roll(dice, 0, 1) ? 2 : 200, periods = roll(dice, -reach, reach);
    return (cw_ant){.x = info.ants->x + periods * info.dx + roll(dice, -2, 2),
                    .y = info.ants->y + periods * info.dy + roll(dice, -2, 2)};
}

static bool pass_over(void *user, const cw_box *box, const uint8_t *colours) {
    (void)box;
    for (int i = 0; i < 64 * 64; i++)
        *(uint64_t *)user += colours[i] != 0;
    return true;
}

static void change_both(dice *dice, cw_ant_lattice lattice, cw_ant_world *worlds[2]) {
    cw_ant place = roll_place(dice, worlds[0]);
    place.heading = roll_heading(dice, lattice, place.x, place.y);
    uint8_t colours[4];
    for (int i = 0; i < 4; i++)
        colours[i] = (uint8_t)roll(dice, 0, info_of(worlds[0]).colours - 1);
    const cw_box box = {place.x, place.y, .width = 2, .height = 2};
    const int64_t kind = roll(dice, 0, 9);
    uint64_t painted[2] = {0};
    for (int i = 0; i < 2; i++)
        if (kind == 0)
            assert_ok(cw_ant_world_list_tiles(worlds[i], pass_over, &painted[i], &error));
        else if (kind < 4)
            assert_ok(cw_ant_world_write(worlds[i], &box, colours, &error));
        else if (kind < 7)
            assert_ok(cw_ant_world_set_ants(worlds[i], &place, 1, &error));
    assert_int_equal(painted[0], painted[1]);
}

static void leaps_equal_walking(void **state) {
    (void)state;
    static const char *const builders[] = {"RL", "RL", "LLLR", "RRRL", "LLRRRLRLRLLR"};
    static const int zooms[] = {0, 0, 0, 1, 2, 5, 6, 7, 10, 40, 63};
    static const int64_t lengths[] = {3, 200, 12000, 12000, 12000};
    int highways[LATTICE_COUNT] = {0}, cycles = 0;
    for (int seed = 0; seed < MAX(case_count(240), 60); seed++) {
        dice dice = {.seed = (uint64_t)seed};
        char rule[ANT_RULE_TEXT_SIZE];
        cw_ant_job job = {sizeof job, rule, .seed = dice.seed,
                          .lattice = (cw_ant_lattice)(seed % LATTICE_COUNT)};
        roll_ant_rule(&dice, job.lattice, (int)roll(&dice, 2, 4), 3, rule);
        if (seed % 12 == 0)
            job.rule = PICK(&dice, builders);
        job.seeded = roll(&dice, 0, 1);
        job.patch = roll(&dice, -1, 8);
        cw_ant_world *worlds[] = {make_world(&job, false), make_world(&job, true)};
        for (int round = 0; round < 8; round++) {
            const uint64_t steps =
                (uint64_t)roll(&dice, 0, PICK(&dice, lengths) * (job.rule == rule ? 1 : 20));
            assert_alike(look(worlds[0], steps, (cw_view){0}),
                         look(worlds[1], steps, (cw_view){0}));
            const cw_ant place = roll_place(&dice, worlds[0]);
            const cw_view view = view_round(place.x, place.y, PICK(&dice, zooms), round ? 70 : 270);
            assert_alike(look(worlds[0], 0, view), look(worlds[1], 0, view));
            const cw_ant_world_info info = info_of(worlds[0]);
            highways[job.lattice] += info.dx || info.dy;
            cycles += info.period && !info.dx && !info.dy;
            assert_int_equal(info_of(worlds[1]).period, 0);
            change_both(&dice, job.lattice, worlds);
        }
        cw_ant_world_free(worlds[0]);
        cw_ant_world_free(worlds[1]);
    }
    assert_true(highways[0] && highways[1] && highways[2] && cycles);
}

/* From beside a trail and from beyond its end, with each heading, so that some run into it. */
static void leaps_stop_at_old_trails(void **state) {
    (void)state;
    const cw_ant_job job = {sizeof job, .rule = "RL"};
    for (int i = 0; i < 16; i++) {
        cw_ant_world *worlds[] = {make_world(&job, false), make_world(&job, true)};
        const cw_frame *frames[2];
        for (int way = 0; way < 2; way++) {
            cw_ant ant = look(worlds[way], 400000, (cw_view){0})->ants[0];
            /* The second highway may run on the line of the first. */
            ant = i < 4 ? (cw_ant){ant.x / 2 + 2000, ant.y / 2 + 2000, i, 0}
                        : (cw_ant){ant.x - 2000 + (i / 4 - 3) * 22, ant.y + 2000, i % 4, 0};
            assert_ok(cw_ant_world_set_ants(worlds[way], &ant, 1, &error));
            frames[way] = look(worlds[way], 300000, view_round(0, 0, 8, 64));
        }
        assert_alike(frames[0], frames[1]);
        cw_ant_world_free(worlds[0]);
        cw_ant_world_free(worlds[1]);
    }
}

static void a_far_leap_is_exact(void **state) {
    (void)state;
    const cw_ant_job job = {sizeof job, .rule = "RL"};
    cw_ant_world *far = make_world(&job, false), *near = make_world(&job, true);
    const uint64_t periods = FAR / 104 - 200;
    const int64_t shift = 2 * (int64_t)periods;
    const cw_frame *end = look(near, FAR - 104 * periods, (cw_view){0});
    const cw_ant ant = end->ants[0];
    end = look(near, 0, view_round(ant.x, ant.y, 0, 64));
    const cw_frame *frame = look(far, FAR, view_round(ant.x - shift, ant.y + shift, 0, 64));
    assert_int_equal(info_of(far).period, 104);
    assert_memory_equal(frame->cells, end->cells, 64 * sizeof *end->cells);
    const uint64_t population = end->census->population + 12 * periods;
    assert_int_equal(frame->census->population, population);
    assert_int_equal(frame->census->bounds.width, end->census->bounds.width + shift);

    frame = look(far, 0, view_round(0, 0, 50, 64));
    double sum = 0;
    for (int i = 0; i < 64 * 64; i++)
        sum += frame->densities[i] * 0x1p100;
    assert_in_range((uint64_t)sum, population - population / 1000000,
                    population + population / 1000000);
    assert_fails(cw_ant_world_list_tiles(far, pass_over, NULL, &error), CW_ERROR_MEMORY, "highway");
    cw_ant_world_free(far);
    cw_ant_world_free(near);
}

/* Langton's ant undoes its steps if it is turned round, so here it leaps along its own trail. */
static void a_far_ant_that_turns_round_clears_the_board(void **state) {
    (void)state;
    const cw_ant_job job = {sizeof job, .rule = "RL"};
    cw_ant_world *world = make_world(&job, false), *early = make_world(&job, true);
    cw_ant ant = look(world, FAR, (cw_view){0})->ants[0];
    ant.heading ^= 2;
    ant.x += lattice_dx(LATTICE_SQUARE, ant.heading);
    ant.y += lattice_dy(LATTICE_SQUARE, ant.heading);
    assert_ok(cw_ant_world_set_ants(world, &ant, 1, &error));
    assert_int_equal(look(world, FAR - 50000, (cw_view){0})->census->hash,
                     look(early, 50000, (cw_view){0})->census->hash);
    const cw_frame *frame = look(world, 50000, view_round(0, 0, 60, 2));
    assert_int_equal(frame->census->population, 0);
    assert_int_equal(frame->census->hash, 0);
    assert_memory_equal(frame->densities, (float[4]){0}, 4 * sizeof(float));
    cw_ant_world_free(world);
    cw_ant_world_free(early);
}

static void a_leap_ends_at_a_far_cell(void **state) {
    (void)state;
    const cw_ant_job job = {sizeof job, .rule = "{{{0,1,0},{1,2,0}}}"};
    const int64_t far = (int64_t)FAR;
    cw_ant_world *world = make_world(&job, false);
    assert_ok(cw_ant_world_write(world, &(cw_box){0, -far, 0, 1, 1, 1}, &(uint8_t){1}, &error));
    const cw_ant expected = {far, -far, 1, 0};
    assert_memory_equal(look(world, 2 * FAR, (cw_view){0})->ants, &expected, sizeof expected);
    assert_fails(cw_ant_world_step(world, UINT64_MAX, &error), CW_ERROR_ARGUMENT, "step 2^62");
    assert_ok(cw_ant_world_set_steps(world, 0, &error));
    assert_fails(cw_ant_world_step(world, 2 * FAR, &error), CW_ERROR_ARGUMENT, "end of the plane");
    cw_ant_world_free(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(leaps_equal_walking),
        cmocka_unit_test(leaps_stop_at_old_trails),
        cmocka_unit_test(a_far_leap_is_exact),
        cmocka_unit_test(a_far_ant_that_turns_round_clears_the_board),
        cmocka_unit_test(a_leap_ends_at_a_far_cell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
