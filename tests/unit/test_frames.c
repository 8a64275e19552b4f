#include <malloc.h>

#include "support/frame_cases.h"

static void bounded_frames_equal_the_reference(void **state) {
    (void)state;
    check_frames(CW_ENGINE_DENSE, CW_DEVICE_CPU, true, case_count(60));
    check_frames(CW_ENGINE_REFERENCE, CW_DEVICE_CPU, true, case_count(6));
}

static void frames_of_the_plane_equal_the_reference(void **state) {
    (void)state;
    for (cw_engine engine = CW_ENGINE_AUTO; engine <= CW_ENGINE_HASHLIFE; engine++)
        check_frames(engine, CW_DEVICE_CPU, false, case_count(engine >= CW_ENGINE_SPARSE ? 16 : 4));
}

/* These worlds give bands of odd heights, which end inside a row of spots. */
static void frames_on_many_threads_equal_the_reference(void **state) {
    (void)state;
    static const char *const rules[] = {"B3/S23:P2111,1499", "B2/S/4:P67,7001",
                                        "3D4..7/6..8:P33,301,37"};
    for (int seed = 0; seed < (int)COUNT_OF(rules); seed++) {
        frame_case test = {.seed = seed};
        snprintf(test.rule, sizeof test.rule, "%s", rules[seed]);
        cw_world_options options = options_for(test.rule, CW_ENGINE_DENSE, CW_DEVICE_CPU);
        options.threads = 7;
        cw_soup_options soup;
        cw_soup_options_init(&soup, sizeof soup);
        soup.seed = (uint64_t)seed;
        assert_ok(cw_world_create(&options, &test.tested, &error));
        assert_ok(cw_world_fill_soup(test.tested, &soup, &error));
        test.reference = sown_world(test.rule, CW_ENGINE_REFERENCE, CW_DEVICE_CPU, 0, seed);
        for (int64_t spots = 8192; spots > 4; spots /= 6) {
            const cw_frame *frame;
            cw_view_init(&test.view, sizeof test.view);
            assert_ok(cw_world_fit_view(test.tested, spots, spots, &test.view, &error));
            assert_ok(cw_world_step_to_frame(test.tested, 0, &test.view, &frame, &error));
            check_frame(&test, frame, 0);
        }
        close_frame_case(&test);
    }
}

static cw_view fitted_view(cw_world *world, int64_t width, int64_t height) {
    cw_view view;
    cw_view_init(&view, sizeof view);
    assert_ok(cw_world_fit_view(world, width, height, &view, &error));
    return view;
}

static cw_stream_options stream_of(uint64_t generations, uint64_t every, cw_frame_fn take_frame,
                                   void *user) {
    return (cw_stream_options){sizeof(cw_stream_options), generations, every,
                               .take_frame = take_frame, .user = user};
}

static double cells_in(const cw_frame *frame) {
    double sum = 0;
    for (int64_t i = 0; i < box_volume(&frame->box); i++)
        sum += ldexp(frame->densities[i], 2 * frame->zoom);
    return sum;
}

static const char GLIDER[] = "x = 3, y = 3\nbo$2bo$3o!";

static void a_view_fits_at_the_least_zoom(void **state) {
    (void)state;
    cw_world *world = sown_world("B3/S23:T101,40", CW_ENGINE_AUTO, CW_DEVICE_CPU, 0, 1);
    assert_int_equal(fitted_view(world, 101, INT64_MAX).zoom, 0);
    assert_int_equal(fitted_view(world, 51, 40).zoom, 1);
    cw_view view = fitted_view(world, 50, 40);
    assert_int_equal(view.zoom, 2);
    assert_memory_equal(&view.box, (&(cw_box){-13, -5, 0, 26, 10, 1}), sizeof view.box);
    assert_fails(cw_world_fit_view(world, 1, 1, &view, &error), CW_ERROR_ARGUMENT, "need 2");
    assert_fails(cw_world_fit_view(world, 0, 9, &view, &error), CW_ERROR_ARGUMENT, "one spot");
    cw_world_free(world);

    world = parsed_world("x = 0, y = 0\n!", NULL, CW_ENGINE_AUTO);
    view = fitted_view(world, 9, 9);
    assert_memory_equal(&view.box, (&(cw_box){0, 0, 0, 1, 1, 1}), sizeof view.box);
    cw_world_free(world);
}

static void every_engine_shows_cells_at_the_edge_of_reach(void **state) {
    (void)state;
    const int64_t far = (INT64_C(1) << 62) - 5000;
    for (cw_engine engine = CW_ENGINE_DENSE; engine <= CW_ENGINE_HASHLIFE; engine++) {
        cw_world *world = parsed_world("x = 0, y = 0\n!", NULL, engine);
        const cw_box block = {-far, far, 0, 2, 2, 1};
        assert_ok(cw_world_write_cells(world, &block, (uint8_t[]){1, 1, 1, 1}, &error));
        for (int zoom = 1; zoom <= 63; zoom++) {
            const cw_view view = {
                sizeof view, {-far >> zoom, far >> zoom, 0, 2, 2, 1}, .zoom = zoom};
            const cw_frame *frame;
            assert_ok(cw_world_step_to_frame(world, 1, &view, &frame, &error));
            assert_true(cells_in(frame) == 4 && frame->densities[0] > 0);
        }
        cw_world_free(world);
    }
}

static void hashlife_is_seen_far_beyond_64_bits(void **state) {
    (void)state;
    cw_world *world = parsed_world(GLIDER, NULL, CW_ENGINE_HASHLIFE);
    const cw_frame *frame;
    assert_ok(cw_world_step_text(world, "1000000000000000000000000000000", &error));
    cw_view view = fitted_view(world, 8, 8);
    assert_int_equal(view.zoom, 36); /* it has gone 2^97.7 cells */
    assert_ok(cw_world_step_to_frame(world, 0, &view, &frame, &error));
    assert_true(cells_in(frame) == 5);

    view = (cw_view){sizeof view, {-4, -4, 0, 8, 8, 1}, .zoom = 96};
    assert_ok(cw_world_step_to_frame(world, 0, &view, &frame, &error));
    for (int i = 0; i < 64; i++)
        assert_true(frame->densities[i] == (i == 63 ? FLT_MIN : 0));
    cw_world_free(world);
}

static bool note_generation(void *user, const cw_frame *frame) {
    sprintf(strchr(user, '\0'), "%s%s ", frame->generation_text,
            frame->generation == UINT64_MAX ? "+" : "");
    return true;
}

static void generations_pass_64_bits(void **state) {
    (void)state;
    char seen[200] = "";
    cw_stream_options options = stream_of(0, 0, note_generation, seen);
    options.generations_text = "50000000000000000000";
    options.every_text = "20000000000000000000";
    cw_world *world = parsed_world(GLIDER, NULL, CW_ENGINE_HASHLIFE);
    assert_ok(cw_world_stream_frames(world, NULL, &options, &error));
    assert_string_equal(seen, "0 20000000000000000000+ 40000000000000000000+ ");
    assert_string_equal(info_of(world).generation_text, options.generations_text);
    cw_world_free(world);

    world = parsed_world("#CXRLE Gen=99999999999999999990\nx = 1, y = 1, rule = B3/S23:T8,8\no!",
                         NULL, CW_ENGINE_AUTO);
    seen[0] = '\0';
    assert_fails(cw_world_stream_frames(world, NULL, &options, &error), CW_ERROR_ARGUMENT, "2^64");
    options = stream_of(15, 7, note_generation, seen);
    assert_ok(cw_world_stream_frames(world, NULL, &options, &error));
    assert_string_equal(seen,
                        "99999999999999999990+ 99999999999999999997+ 100000000000000000004+ ");
    assert_string_equal(info_of(world).generation_text, "100000000000000000005");
    cw_world_free(world);
}

static bool ignore_frame(void *user, const cw_frame *frame) {
    (void)user;
    return frame;
}

typedef struct listener {
    double done, limit;
} listener;

static bool hear_progress(void *user, const cw_progress *progress) {
    listener *heard = user;
    assert_string_equal(progress->activity, "stepping");
    assert_true(progress->total == 103 && progress->done >= heard->done);
    heard->done = progress->done;
    return heard->done < heard->limit;
}

static void progress_counts_the_whole_run(void **state) {
    (void)state;
    for (int bounded = 0; bounded < 2; bounded++) {
        listener heard = {0, INFINITY};
        cw_world_options options;
        cw_world_options_init(&options, sizeof options);
        options.width = options.height = bounded ? 40 : 0;
        options.progress = hear_progress;
        options.progress_user = &heard;
        cw_world *world;
        assert_ok(cw_world_create(&options, &world, &error));
        const cw_view view = {sizeof view, {0, 0, 0, 9, 9, 1}, .activity = true, .census = true};
        const cw_stream_options stream = stream_of(103, 10, ignore_frame, NULL);
        assert_ok(cw_world_stream_frames(world, &view, &stream, &error));
        assert_true(heard.done == 103);
        heard = (listener){0, 50};
        assert_fails(cw_world_stream_frames(world, &view, &stream, &error), CW_CANCELLED,
                     "stepping");
        assert_in_range(info_of(world).generation, 103 + 49, 103 + 50);
        cw_world_free(world);
    }
}

static void bad_requests_leave_the_world_alone(void **state) {
    (void)state;
    static const struct {
        cw_view view;
        cw_status status;
        const char *words;
    } cases[] = {
        {{.zoom = -1}, CW_ERROR_ARGUMENT, "zoom"},
        {{.zoom = 4097}, CW_ERROR_ARGUMENT, "zoom"},
        {{.box = {0, 0, 0, -1, 1, 1}}, CW_ERROR_ARGUMENT, "negative"},
        {{.box = {0, 0, 0, 1, 1, 0}}, CW_ERROR_ARGUMENT, "depth"},
        {{.box = {0, 0, 0, 1, 1, 2}}, CW_ERROR_ARGUMENT, "flat world"},
        {{.box = {INT64_C(1) << 62, 0, 0, 1, 1, 1}}, CW_ERROR_ARGUMENT, "2^62"},
        {{.box = {0, 0, 0, 1 << 30, 1 << 30, 1}}, CW_ERROR_MEMORY, "4 GiB"},
        {{.box = {0, 0, 0, 1 << 18, (1 << 17) + 1, 1}}, CW_ERROR_MEMORY, "may take 4 GiB"},
        {{.box = {0, 0, 0, 1 << 15, 1 << 15, 1}}, CW_ERROR_MEMORY, "the cap"},
    };
    cw_world_options options;
    cw_world_options_init(&options, sizeof options);
    options.max_memory = 1 << 24;
    cw_world *world;
    assert_ok(cw_world_create(&options, &world, &error));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cw_view view = cases[i].view;
        view.struct_size = sizeof view;
        const cw_frame *frame;
        assert_fails(cw_world_step_to_frame(world, 1, &view, &frame, &error), cases[i].status,
                     cases[i].words);
    }
    cw_stream_options stream = stream_of(5, 0, ignore_frame, NULL);
    assert_fails(cw_world_stream_frames(world, NULL, &stream, &error), CW_ERROR_ARGUMENT, "apart");
    stream.every_text = "1e3";
    assert_fails(cw_world_stream_frames(world, NULL, &stream, &error), CW_ERROR_ARGUMENT, "digits");
    assert_fails(cw_world_stream_frames(world, NULL, NULL, &error), CW_ERROR_ARGUMENT,
                 "take_frame");
    assert_int_equal(info_of(world).generation, 0);
    cw_world_free(world);
}

static bool watch_heap(void *user, const cw_frame *frame) {
    size_t *early = user;
    if (frame->generation % 500)
        return true;
    const struct mallinfo2 heap = mallinfo2();
    if (frame->generation <= 500)
        *early = heap.uordblks + heap.hblkhd;
    assert_in_range(heap.uordblks + heap.hblkhd, 0, *early + 4096);
    return true;
}

static void memory_does_not_grow_with_the_frames(void **state) {
    (void)state;
    if (!mallinfo2().uordblks)
        skip(); /* a sanitizer has replaced the heap */
    const char *const blinkers[] = {"x = 3, y = 1\n3o!", "x = 3, y = 1, rule = B3/S23:T32,32\n3o!"};
    for (int i = 0; i < 4; i++) {
        cw_world *world =
            parsed_world(blinkers[i % 2], NULL, i ? CW_ENGINE_DENSE : CW_ENGINE_HASHLIFE);
        const cw_view view = {sizeof view, {-8, -8, 0, 16, 16, 1}, i < 3 ? 4 : 0, true, true};
        size_t early;
        const cw_stream_options stream = stream_of(3000, 1, watch_heap, &early);
        assert_ok(cw_world_stream_frames(world, &view, &stream, &error));
        cw_world_free(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounded_frames_equal_the_reference),
        cmocka_unit_test(frames_of_the_plane_equal_the_reference),
        cmocka_unit_test(frames_on_many_threads_equal_the_reference),
        cmocka_unit_test(a_view_fits_at_the_least_zoom),
        cmocka_unit_test(every_engine_shows_cells_at_the_edge_of_reach),
        cmocka_unit_test(hashlife_is_seen_far_beyond_64_bits),
        cmocka_unit_test(generations_pass_64_bits),
        cmocka_unit_test(progress_counts_the_whole_run),
        cmocka_unit_test(bad_requests_leave_the_world_alone),
        cmocka_unit_test(memory_does_not_grow_with_the_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
