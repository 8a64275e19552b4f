/* The ant world and its frames, against plain ants on a plain board. */
#include <math.h>

#include "ants/plain.h"
#include "cells/hash.h"
#include "support/ant_rolls.h"
#include "support/testing.h"

enum {
    MAX_STEPS = 3000,
    REACH = 300, /* a case ends before a plain ant passes it */
    SIDE = 2 * REACH + 1,
    MAX_ANTS = 5,
};

typedef struct plain_world {
    ant_job job;
    plain_ant ants[MAX_ANTS];
    size_t count;
    int64_t left, top, right, bottom;
    uint8_t cells[SIDE][SIDE]; /* one more than the colour; 0 where nothing was written */
    uint16_t visits[SIDE][SIDE], last_visits[SIDE][SIDE];
    bool keeps_visits;
} plain_world;

static int colour_at(const plain_world *plain, int64_t x, int64_t y) {
    int written = MAX(llabs(x), llabs(y)) <= REACH ? plain->cells[y + REACH][x + REACH] : 0;
    return written ? written - 1 : plain_background(&plain->job, x, y);
}

static bool counts(const plain_world *plain, int64_t x, int64_t y) {
    bool endless = plain->job.seeded && plain->job.patch < 0;
    return colour_at(plain, x, y) != (endless ? plain_background(&plain->job, x, y) : 0);
}

static void include(plain_world *plain, int64_t x, int64_t y) {
    plain->left = MIN(plain->left, x);
    plain->right = MAX(plain->right, x);
    plain->top = MIN(plain->top, y);
    plain->bottom = MAX(plain->bottom, y);
}

/* Returns the steps taken. */
static uint64_t step_plain(plain_world *plain, uint64_t steps) {
    for (uint64_t step = 0; step < steps; step++) {
        if (MAX(MAX(-plain->left, plain->right), MAX(-plain->top, plain->bottom)) >= REACH)
            return step;
        for (plain_ant *ant = plain->ants; ant < plain->ants + plain->count; ant++) {
            uint8_t *cell = &plain->cells[ant->y + REACH][ant->x + REACH];
            plain->visits[ant->y + REACH][ant->x + REACH]++;
            plain->last_visits[ant->y + REACH][ant->x + REACH] = (uint16_t)(ant->steps + 1);
            *cell = (uint8_t)(1 + plain_step(&plain->job, ant, colour_at(plain, ant->x, ant->y)));
            include(plain, ant->x, ant->y);
        }
    }
    return steps;
}

static cw_ant_world *roll_worlds(dice *dice, plain_world *plain) {
    char rule[ANT_RULE_TEXT_SIZE];
    static const int lengths[] = {1, 2, 3, 4, 7, 12, 65, 128};
    const cw_ant_lattice lattice = (cw_ant_lattice)roll(dice, 0, LATTICE_COUNT - 1);
    const int colours = PICK(dice, lengths);
    roll_ant_rule(dice, lattice, colours, MIN(ANT_MAX_STATES, ANT_MAX_ACTIONS / colours), rule);
    cw_ant_job job;
    cw_ant_job_init(&job, sizeof job);
    job.rule = rule;
    job.lattice = lattice;
    job.seeded = roll(dice, 0, 1);
    job.seed = job.noise_seed = roll_bits(dice);
    job.patch = job.seeded && roll(dice, 0, 1) ? roll(dice, 0, 70) : -1;
    job.turn_noise = roll(dice, 0, 3) ? 0 : 0.1;
    memset(plain, 0, sizeof *plain);
    assert_ok(ant_job_read(&job, &plain->job, &error));
    plain->left = plain->top = REACH;
    plain->right = plain->bottom = -REACH;
    if (job.patch >= 0) {
        include(plain, -job.patch, -job.patch);
        include(plain, job.patch, job.patch);
    }

    cw_ant ants[MAX_ANTS];
    cw_ant_world_options options;
    cw_ant_world_options_init(&options, sizeof options);
    options.ants = ants;
    options.visits = plain->keeps_visits = !roll(dice, 0, 2);
    options.ant_count = plain->count = roll(dice, 0, 1) ? 1 : (size_t)roll(dice, 2, MAX_ANTS);
    for (size_t i = 0; i < plain->count; i++) {
        ants[i].x = roll(dice, -2, 2);
        ants[i].y = roll(dice, -66, -62);
        ants[i].heading = roll_heading(dice, lattice, ants[i].x, ants[i].y);
        ants[i].state = (int)roll(dice, 0, plain->job.rule.states - 1);
        plain->ants[i] = (plain_ant){ants[i].x, ants[i].y, ants[i].heading, ants[i].state, 0};
        include(plain, ants[i].x, ants[i].y);
    }
    cw_ant_world *world;
    assert_ok(cw_ant_world_create(&job, &options, &world, &error));
    return world;
}

static void check_census(const plain_world *plain, const cw_frame *frame) {
    uint64_t population = 0, hash = 0;
    for (int64_t y = plain->top; y <= plain->bottom; y++)
        for (int64_t x = plain->left; x <= plain->right; x++)
            if (counts(plain, x, y)) {
                population++;
                hash = hash_add(hash,
                                hash_multiply(hash_at(x, y, 0), (uint8_t)colour_at(plain, x, y)));
            }
    const cw_box box = {plain->left,
                        plain->top,
                        0,
                        plain->right - plain->left + 1,
                        plain->bottom - plain->top + 1,
                        1};
    assert_memory_equal(&frame->census->bounds, &box, sizeof box);
    assert_int_equal(frame->census->population, population);
    assert_int_equal(frame->census->hash, hash);
    assert_int_equal(frame->ant_count, plain->count);
    for (size_t i = 0; i < plain->count; i++) {
        const plain_ant *ant = &plain->ants[i];
        const cw_ant expected = {ant->x, ant->y, ant->heading, ant->state};
        assert_memory_equal(&frame->ants[i], &expected, sizeof expected);
        assert_int_equal(frame->generation, ant->steps);
    }
}

static void check_spots(const plain_world *plain, const cw_frame *frame) {
    static uint8_t states[SIDE * SIDE];
    const cw_box *box = &frame->box;
    const int64_t side = INT64_C(1) << frame->zoom;
    if (frame->zoom == 0)
        cw_frame_unpack(frame, states);
    for (int64_t spot = 0; spot < box->width * box->height; spot++) {
        int64_t left = (box->x + spot % box->width) * side;
        int64_t top = (box->y + spot / box->width) * side, population = 0, sum = 0;
        if (frame->zoom == 0) {
            assert_int_equal(states[spot], colour_at(plain, left, top));
            continue;
        }
        for (int64_t i = 0; i < side * side; i++)
            if (counts(plain, left + i % side, top + i / side)) {
                population++;
                sum += colour_at(plain, left + i % side, top + i / side);
            }
        assert_int_equal(lroundf(frame->densities[spot] * (float)(side * side)), population);
        assert_int_equal(lroundf(frame->mean_states[spot] * (float)(side * side)), sum);
    }
}

static void check_visits(const plain_world *plain, const cw_ant_world *world, const cw_view *view) {
    static uint64_t visits[SIDE * SIDE], last_visits[SIDE * SIDE];
    const cw_box *box = &view->box;
    const int64_t side = INT64_C(1) << view->zoom;
    assert_ok(cw_ant_world_read_visits(world, view, visits, last_visits, &error));
    for (int64_t spot = 0; spot < box->width * box->height; spot++) {
        uint64_t count = 0, last = 0;
        for (int64_t i = 0; i < side * side; i++) {
            const int64_t x = (box->x + spot % box->width) * side + i % side + REACH;
            const int64_t y = (box->y + spot / box->width) * side + i / side + REACH;
            count += plain->visits[y][x];
            last = MAX(last, plain->last_visits[y][x]);
        }
        assert_int_equal(visits[spot], count);
        assert_int_equal(last_visits[spot], last);
    }
}

/* Writes a few cells across a tile's corner, and reads them back with those round them. */
static void change_cells(dice *dice, plain_world *plain, cw_ant_world *world) {
    uint8_t colours[9 * 9];
    const cw_box box = {roll(dice, -5, 0), roll(dice, -69, -64), .width = 7, .height = 5};
    for (int i = 0; i < 7 * 5; i++) {
        const int64_t x = box.x + i % 7, y = box.y + i / 7;
        colours[i] = (uint8_t)roll(dice, 0, plain->job.rule.colours - 1);
        if (colours[i] != colour_at(plain, x, y))
            include(plain, x, y);
        plain->cells[y + REACH][x + REACH] = (uint8_t)(colours[i] + 1);
    }
    assert_ok(cw_ant_world_write(world, &box, colours, &error));
    assert_ok(
        cw_ant_world_read(world, &(cw_box){box.x - 1, box.y - 1, 0, 9, 9, 1}, colours, &error));
    for (int i = 0; i < 9 * 9; i++)
        assert_int_equal(colours[i], colour_at(plain, box.x - 1 + i % 9, box.y - 1 + i / 9));
}

static void frames_match_plain_ants(void **state) {
    (void)state;
    static plain_world plain;
    static const int zooms[] = {0, 0, 0, 1, 3, 5, 6, 7};
    for (int seed = 0; seed < case_count(100); seed++) {
        dice dice = {.seed = (uint64_t)seed};
        cw_ant_world *world = roll_worlds(&dice, &plain);
        for (int look = 0; look < 3; look++) {
            cw_view view;
            cw_view_init(&view, sizeof view);
            view.census = true;
            view.zoom = PICK(&dice, zooms);
            view.box.x = roll(&dice, -70, 0) >> view.zoom;
            view.box.y = roll(&dice, -130, -60) >> view.zoom;
            view.box.width = 1 + (roll(&dice, 60, 130) >> view.zoom);
            view.box.height = 1 + (roll(&dice, 60, 130) >> view.zoom);
            uint64_t steps = step_plain(&plain, (uint64_t)roll(&dice, 0, MAX_STEPS));
            const cw_frame *frame;
            assert_ok(cw_ant_world_step_to_frame(world, steps, &view, &frame, &error));
            check_census(&plain, frame);
            check_spots(&plain, frame);
            if (plain.keeps_visits)
                check_visits(&plain, world, &view);
            if (roll(&dice, 0, 1))
                change_cells(&dice, &plain, world);
        }
        cw_ant_world_free(world);
    }
}

static bool refuse_to_go_on(void *user, const cw_progress *progress) {
    (void)user;
    return progress->done == 0;
}

static void a_stopped_world_stands_at_a_whole_step(void **state) {
    (void)state;
    const cw_ant ants[] = {{.heading = 1}, {.y = 20, .heading = 2}};
    cw_ant_job job;
    cw_ant_job_init(&job, sizeof job);
    cw_ant_world_options options;
    cw_ant_world_options_init(&options, sizeof options);
    options.ants = ants;
    options.ant_count = 2;
    options.max_memory = 1 << 16;
    options.progress = refuse_to_go_on;
    cw_ant_world *world;
    cw_ant_world_info info;
    cw_ant_world_info_init(&info, sizeof info);

    job.rule = "N";
    assert_ok(cw_ant_world_create(&job, &options, &world, &error));
    assert_fails(cw_ant_world_step(world, 100000, &error), CW_ERROR_MEMORY, "memory cap");
    cw_ant_world_describe(world, &info);
    assert_in_range(info.steps, 64, 1000);
    assert_int_equal(info.ants[0].x, info.steps);
    assert_int_equal(info.ants[1].y, info.steps + 20);
    cw_ant_world_free(world);

    job.rule = "R";
    assert_ok(cw_ant_world_create(&job, &options, &world, &error));
    assert_fails(cw_ant_world_step(world, UINT64_MAX, &error), CW_CANCELLED, "cancelled");
    cw_ant_world_free(world);

    options.ants = (const cw_ant[]){{0}, {.state = 1}};
    assert_fails(cw_ant_world_create(&job, &options, &world, &error), CW_ERROR_ARGUMENT, "ant 2");
    options.ant_count = (1 << 20) + 1;
    assert_fails(cw_ant_world_create(&job, &options, &world, &error), CW_ERROR_ARGUMENT, "2^20");
    assert_null(world);
}

static void bad_changes_are_refused(void **state) {
    (void)state;
    const cw_ant_job job = {sizeof job, .rule = "RL", .lattice = CW_ANT_TRIANGULAR};
    const cw_view view = {sizeof view, .box = {5, -3, 0, 2, 2, 1}};
    uint8_t colours[4] = {1, 1, 1, 2};
    cw_ant_world *world;
    assert_ok(cw_ant_world_create(&job, NULL, &world, &error));
    assert_fails(cw_ant_world_write(world, &view.box, colours, &error), CW_ERROR_INPUT,
                 "(6, -2) has colour 2");
    assert_ok(cw_ant_world_read(world, &view.box, colours, &error));
    assert_memory_equal(colours, (uint8_t[4]){0}, 4);
    assert_fails(cw_ant_world_read(world, &(cw_box){INT64_MAX, .width = 1}, colours, &error),
                 CW_ERROR_ARGUMENT, "2^62");
    assert_fails(cw_ant_world_set_ants(world, &(cw_ant){.x = 1}, 1, &error), CW_ERROR_ARGUMENT,
                 "its triangle lacks");
    assert_fails(cw_ant_world_set_steps(world, UINT64_MAX, &error), CW_ERROR_ARGUMENT, "2^62");
    assert_fails(cw_ant_world_read_visits(world, &view, NULL, NULL, &error), CW_ERROR_ARGUMENT,
                 "without a map of visits");
    cw_ant_world_free(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_match_plain_ants),
        cmocka_unit_test(bad_changes_are_refused),
        cmocka_unit_test(a_stopped_world_stands_at_a_whole_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
