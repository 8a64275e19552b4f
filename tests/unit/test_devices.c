/* Moves between devices under `auto`, with a mock device. It also runs under ThreadSanitizer. */
#include <stdlib.h>
#include <sys/wait.h>

#include "support/mock_device.h"
#include "support/worlds.h"

/* Far more than a test takes: each stops once it has seen what it waits for. */
static const uint64_t LONG_RUN = 30000;

/* B0, noise and an odd start all depend on the generation, which must move with the cells. */
static const char *const RULES[] = {"B026/S1:T70,50", "B3/S23:P70,50", "B2/S/4:T70,50"};

/* It is unbounded, but its grids are small. */
static const char TUBE[] = "B3/S23:T0,16";

/* There a trial has the last word, so the host must really be slower, in any build. */
static useconds_t delay_that_loses(void) {
    const cw_world_options options = options_for("B3/S23:T2200,16", CW_ENGINE_DENSE, CW_DEVICE_CPU);
    cw_world *like_the_mocks;
    assert_ok(cw_world_create(&options, &like_the_mocks, &error));
    assert_ok(cw_world_step(like_the_mocks, 8, &error));
    const double seconds = like_the_mocks->step_seconds;
    cw_world_free(like_the_mocks);
    return (useconds_t)(2000 + 1e6 * seconds);
}

typedef struct scene {
    cw_world *world, *plain;
    int reports_while_starting, reports_after; /* the device is released after some of the first */
    bool holds_back;
} scene;

static const char *device_of(const cw_world *world) {
    return world->selector.universe->engine->device->name;
}

static bool is_on_mock(const cw_world *world) {
    return strcmp(device_of(world), "mock") == 0;
}

/* Stops a little after the device has taken over, or been dropped; or while it is held back. */
static bool direct(void *user, const cw_progress *state) {
    scene *scene = user;
    if (!scene->world || strcmp(state->activity, "stepping") != 0)
        return true;
    if (mock.starts && ++scene->reports_while_starting == 5 && !scene->holds_back)
        mock.is_released = true;
    const bool is_dropped = !(scene->world->selector.allowed >> KIND_DENSE_DEVICE & 1);
    scene->reports_after += is_on_mock(scene->world) || is_dropped;
    return scene->holds_back ? scene->reports_while_starting < 5 : scene->reports_after < 3;
}

static void open_scene(scene *scene, const char *rule, double noise, uint64_t planned) {
    cw_world_options options = options_for(rule, CW_ENGINE_DENSE, CW_DEVICE_CPU);
    options.noise = noise;
    assert_ok(cw_world_create(&options, &scene->plain, &error));
    options.device = CW_DEVICE_AUTO;
    options.planned_generations = planned;
    options.progress = direct;
    options.progress_user = scene;
    cw_world *world;
    assert_ok(world_open(NULL, &options, mock_engines(), &world, &error));
    cw_soup_options soup;
    cw_soup_options_init(&soup, sizeof soup);
    if (rule == TUBE) {
        soup.shape = CW_SHAPE_RECT;
        soup.width = soup.height = 16;
        mock.host_delay = delay_that_loses();
    }
    assert_ok(cw_world_fill_soup(world, &soup, &error));
    assert_ok(cw_world_fill_soup(scene->plain, &soup, &error));
    scene->world = world;
}

static uint64_t generation_of(const cw_world *world) {
    return big_capped(&world->generation);
}

static void close_scene(scene *scene, const char *ends_on) {
    assert_string_equal(device_of(scene->world), ends_on);
    assert_ok(cw_world_step(scene->plain, generation_of(scene->world) - generation_of(scene->plain),
                            &error));
    assert_true(census_of(scene->plain).population > 0);
    assert_int_equal(census_of(scene->world).hash, census_of(scene->plain).hash);
    cw_world_free(scene->world);
    cw_world_free(scene->plain);
}

static void step_until_stopped(scene *scene) {
    assert_int_equal(cw_world_step(scene->world, LONG_RUN, NULL), CW_CANCELLED);
    assert_true(scene->reports_while_starting >= 5);
}

static void a_step_goes_on_until_the_first_device_that_works_is_ready(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(RULES); i++) {
        scene scene = {0};
        open_scene(&scene, RULES[i], i == 1 ? 0.01 : 0, 0);
        mock.start_seconds = 10;
        assert_ok(cw_world_step(scene.world, 3, &error));
        assert_null(scene.world->selector.device.start);
        mock.start_seconds = 1e-3;
        scene.world->selector.device.has_device_cost = false;
        step_until_stopped(&scene);
        close_scene(&scene, "mock");
    }
}

static void an_unbounded_world_moves_too(void **state) {
    (void)state;
    scene scene = {0};
    open_scene(&scene, TUBE, 0, 0);
    step_until_stopped(&scene);
    close_scene(&scene, "mock");
}

static void a_large_soup_goes_straight_to_the_device(void **state) {
    (void)state;
#ifdef __SANITIZE_THREAD__
    skip(); /* it would take minutes */
#endif
    cw_world_options options = options_for("B3/S23", CW_ENGINE_AUTO, CW_DEVICE_AUTO);
    options.planned_generations = LONG_RUN;
    cw_soup_options soup;
    cw_soup_options_init(&soup, sizeof soup);
    soup.shape = CW_SHAPE_RECT;
    soup.width = soup.height = 8192;
    scene scene = {0};
    const engine *engines = mock_engines();
    mock.is_released = true;
    assert_ok(world_open(NULL, &options, engines + 2, &scene.world, &error));
    options.device = CW_DEVICE_CPU;
    assert_ok(cw_world_create(&options, &scene.plain, &error));
    assert_ok(cw_world_fill_soup(scene.world, &soup, &error));
    assert_ok(cw_world_fill_soup(scene.plain, &soup, &error));
    assert_non_null(scene.world->selector.device.start);
    while (selector_is_starting_device(&scene.world->selector))
        usleep(100);
    assert_ok(cw_world_step(scene.world, 2, &error));
    close_scene(&scene, "mock");
}

static void short_steps_move_if_a_long_run_is_planned(void **state) {
    (void)state;
    scene scene = {0};
    open_scene(&scene, RULES[0], 0, LONG_RUN);
    while (cw_world_step(scene.world, 1, NULL) == CW_OK)
        assert_true(generation_of(scene.world) < LONG_RUN);
    close_scene(&scene, "mock");
}

static bool compare_frame(void *user, const cw_frame *frame) {
    scene *scene = user;
    assert_ok(cw_world_step(scene->plain, frame->generation ? 3 : 0, &error));
    assert_int_equal(frame->generation, generation_of(scene->plain));
    assert_int_equal(frame->census->hash, census_of(scene->plain).hash);
    return true;
}

static void a_stream_moves_and_loses_no_frame(void **state) {
    (void)state;
    scene scene = {0};
    open_scene(&scene, RULES[0], 0, 0);
    cw_view view;
    cw_view_init(&view, sizeof view);
    view.census = true;
    cw_stream_options options;
    cw_stream_options_init(&options, sizeof options);
    options.generations = LONG_RUN;
    options.every = 3;
    options.take_frame = compare_frame;
    options.user = &scene;
    assert_int_equal(cw_world_stream_frames(scene.world, &view, &options, NULL), CW_CANCELLED);
    assert_true(generation_of(scene.plain) + 3 >= generation_of(scene.world));
    close_scene(&scene, "mock");
}

static void a_device_that_fails_to_take_the_cells_is_dropped(void **state) {
    (void)state;
    const char *const rules[] = {RULES[0], TUBE};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        scene scene = {0};
        open_scene(&scene, rules[i], 0, 0);
        mock.refuses_cells = true;
        step_until_stopped(&scene);
        close_scene(&scene, "host");
    }
}

static void a_slow_device_is_not_started(void **state) {
    (void)state;
    scene scene = {0};
    open_scene(&scene, RULES[0], 0, 0);
    mock.pace = 1e3;
    assert_ok(cw_world_step(scene.world, 20, &error));
    assert_null(scene.world->selector.device.start);
    assert_string_equal(scene.world->selector.engines[KIND_DENSE_DEVICE]->device->name, "broken");
    close_scene(&scene, "host");
}

static void a_run_that_ends_first_stops_the_start(void **state) {
    (void)state;
    scene scene = {.holds_back = true};
    open_scene(&scene, RULES[0], 0, 0);
    step_until_stopped(&scene);
    close_scene(&scene, "host");
    assert_true(mock.was_stopped);
}

static void assert_succeeds(pid_t child) {
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void a_forked_child_goes_on_with_the_host(void **state) {
    (void)state;
    scene scene = {.holds_back = true};
    open_scene(&scene, RULES[0], 0, 0);
    step_until_stopped(&scene);
    scene.holds_back = false;
    scene.reports_while_starting = 5;
    const pid_t child = fork();
    if (child == 0) {
        step_until_stopped(&scene);
        close_scene(&scene, "host");
        _exit(0);
    }
    assert_succeeds(child);
    mock.is_released = true;
    step_until_stopped(&scene);
    close_scene(&scene, "mock");
}

static cw_world *left_at_exit;

static void tell_if_stopped(void) {
    const bool was_stopped = mock.was_stopped;
    cw_world_free(left_at_exit);
    _exit(!was_stopped);
}

/* First, so that the handler here is older than the library's, and runs after it. */
static void an_exit_stops_the_start_of_a_world_that_was_not_freed(void **state) {
    (void)state;
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        atexit(tell_if_stopped);
        scene scene = {.holds_back = true};
        open_scene(&scene, RULES[0], 0, 0);
        step_until_stopped(&scene);
        left_at_exit = scene.world;
        exit(1);
    }
    assert_succeeds(child);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_exit_stops_the_start_of_a_world_that_was_not_freed),
        cmocka_unit_test(a_step_goes_on_until_the_first_device_that_works_is_ready),
        cmocka_unit_test(an_unbounded_world_moves_too),
        cmocka_unit_test(a_large_soup_goes_straight_to_the_device),
        cmocka_unit_test(short_steps_move_if_a_long_run_is_planned),
        cmocka_unit_test(a_stream_moves_and_loses_no_frame),
        cmocka_unit_test(a_device_that_fails_to_take_the_cells_is_dropped),
        cmocka_unit_test(a_slow_device_is_not_started),
        cmocka_unit_test(a_run_that_ends_first_stops_the_start),
        cmocka_unit_test(a_forked_child_goes_on_with_the_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
