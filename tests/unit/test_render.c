/* What pictures of frames show. */
#include <math.h>

#include "render/colours.h"
#include "support/sample_frames.h"

static void flat_pictures_show_each_spot(void **state) {
    (void)state;
    static const int64_t widths[] = {1, 2, 63, 64, 65, 129};
    static const int state_counts[] = {2, 3, 4, 17, 256};
    dice dice = {.seed = 1};
    sample sample;
    cw_picture *picture = NULL;
    for (int i = 0; i < case_count(200); i++) {
        int64_t width = PICK(&dice, widths), height = roll(&dice, 1, 9), scale = roll(&dice, 1, 5);
        clear_sample(&sample, width, height, roll(&dice, 0, 1), PICK(&dice, state_counts));
        sow(&sample, &dice);
        cw_style style = styled((cw_palette)roll(&dice, 0, CW_PALETTE_STATES), scale);
        style.upright = sample.frame.hexagonal = roll(&dice, 0, 1);
        assert_ok(cw_frame_draw(&sample.frame, &style, &picture, &error));
        assert_int_equal(picture->width, width * scale);
        assert_int_equal(picture->height, height * scale);
        for (int64_t at = 0; at < picture->width * picture->height; at++) {
            int spot =
                sample.states[at / picture->width / scale * width + at % picture->width / scale];
            assert_int_equal(picture->pixels[at],
                             style.palette == CW_PALETTE_PLAIN ? spot != 0 : spot);
            assert_in_range(picture->pixels[at], 0, picture->colour_count - 1);
        }
    }
    cw_picture_free(picture);
}

static void channels_tell_the_activity(void **state) {
    (void)state;
    sample sample;
    clear_sample(&sample, 8, 1, 0, 3);
    for (int x = 0; x < 8; x++)
        set_spot(&sample, x, x % 2 ? 1 : x & 2);
    cw_style style = styled(CW_PALETTE_ACTIVITY, 1);
    cw_picture *picture = NULL;
    assert_fails(cw_frame_draw(&sample.frame, &style, &picture, &error), CW_ERROR_ARGUMENT,
                 "asks for activity");
    sample.changed[0] = 0xcc;
    sample.crowded[0] = 0xf0;
    sample.frame.changed = sample.changed;
    sample.frame.crowded = sample.crowded;
    assert_ok(cw_frame_draw(&sample.frame, &style, &picture, &error));
    for (int x = 0; x < 8; x++)
        for (int channel = 0; channel < 3; channel++)
            assert_int_equal(picture->colours[picture->pixels[x]][channel] >= 128,
                             x >> channel & 1);
    cw_picture_free(picture);
}

static int brightness(const cw_picture *picture, int64_t at) {
    const uint8_t *colour = picture->colours[picture->pixels[at]];
    return 3 * colour[0] + 6 * colour[1] + colour[2];
}

static void denser_is_brighter_and_the_faintest_shows(void **state) {
    (void)state;
    static const int zooms[] = {2, 5, 15, 60, 4096};
    cw_picture *picture = NULL;
    for (size_t i = 0; i < COUNT_OF(zooms); i++) {
        float least = ldexpf(1, -MIN(2 * zooms[i], 149));
        const float densities[] = {0, least, sqrtf(least), 0.35f, 1};
        cw_frame frame = {.box = {.width = COUNT_OF(densities), .height = 1, .depth = 1},
                          .zoom = zooms[i],
                          .states = 2,
                          .dimensions = 2,
                          .densities = densities};
        assert_ok(cw_frame_draw(&frame, NULL, &picture, &error));
        assert_true(brightness(picture, 1) > 3 * brightness(picture, 0));
        assert_true(brightness(picture, 2) > brightness(picture, 1));
        assert_true(brightness(picture, 3) > brightness(picture, 2));
        assert_true(brightness(picture, 4) >= brightness(picture, 3));
    }
    cw_picture_free(picture);
}

static void six_neighbours_touch_a_hexagonal_cell(void **state) {
    (void)state;
    sample sample;
    clear_sample(&sample, 3, 3, 0, 10);
    sample.frame.hexagonal = true;
    for (int spot = 0; spot < 9; spot++)
        set_spot(&sample, spot, spot + 1);
    cw_picture *picture = NULL;
    for (int scale = 2; scale < 8; scale++) {
        cw_style style = styled(CW_PALETTE_STATES, scale);
        assert_ok(cw_frame_draw(&sample.frame, &style, &picture, &error));
        const int64_t steps[] = {-1, 1, -picture->width, picture->width};
        unsigned touched = 0;
        for (int64_t at = 0; at < picture->width * picture->height; at++)
            for (size_t i = 0; i < COUNT_OF(steps) && picture->pixels[at] == 5; i++)
                touched |= 1U << picture->pixels[at + steps[i]];
        assert_int_equal(touched, 0x3fe & ~(1U << 3 | 1U << 7));
    }
    cw_picture_free(picture);
}

static int voxel_state(uint8_t pixel) {
    return pixel < FIRST_VOXEL_COLOUR ? 0 : 1 + (pixel - FIRST_VOXEL_COLOUR) / VOXEL_SHADES;
}

/* The reference stamps every cube, hidden or not, in order of its distance. */
static uint8_t *stamp_all_cubes(const sample *sample, const cw_picture *cube, int64_t width,
                                int64_t height) {
    const cw_box *box = &sample->frame.box;
    uint8_t *states = calloc((size_t)width, (size_t)height);
    for (int64_t nearness = 0; nearness < box->width + box->height + box->depth; nearness++)
        for (int64_t spot = 0; spot < box->width * box->height * box->depth; spot++) {
            int64_t x = spot % box->width, y = spot / box->width % box->height;
            int64_t z = spot / box->width / box->height;
            if (x + y + z != nearness || !sample->states[spot])
                continue;
            int64_t left = (x - y + box->height - 1) * cube->width / 2;
            int64_t top = (x + y + 2 * (box->depth - 1 - z)) * cube->height / 6;
            for (int64_t at = 0; at < cube->width * cube->height; at++)
                if (voxel_state(cube->pixels[at]))
                    states[(top + at / cube->width) * width + left + at % cube->width] =
                        sample->states[spot];
        }
    return states;
}

static void voxels_hide_what_lies_behind(void **state) {
    (void)state;
    static const int64_t widths[] = {1, 2, 7, 64, 65};
    dice dice = {.seed = 2};
    sample sample;
    cw_picture *picture = NULL, *cube = NULL;
    for (int i = 0; i < case_count(100); i++) {
        cw_style style = styled(CW_PALETTE_STATES, roll(&dice, 1, 9));
        clear_sample(&sample, 1, 1, 2, 2);
        set_spot(&sample, 1, 1);
        assert_ok(cw_frame_draw(&sample.frame, &style, &cube, &error));

        clear_sample(&sample, PICK(&dice, widths), roll(&dice, 1, 7), roll(&dice, 2, 7), 9);
        sow(&sample, &dice);
        assert_ok(cw_frame_draw(&sample.frame, &style, &picture, &error));
        uint8_t *expected = stamp_all_cubes(&sample, cube, picture->width, picture->height);
        for (int64_t at = 0; at < picture->width * picture->height; at++) {
            assert_int_equal(voxel_state(picture->pixels[at]), expected[at]);
            assert_in_range(picture->pixels[at], 0, picture->colour_count - 1);
        }
        free(expected);
    }
    cw_picture_free(picture);
    cw_picture_free(cube);
}

static void a_solid_block_has_three_lit_faces_and_no_gaps(void **state) {
    (void)state;
    sample sample;
    clear_sample(&sample, 4, 4, 4, 2);
    for (int spot = 0; spot < 64; spot++)
        set_spot(&sample, spot, 1);
    cw_picture *picture = NULL;
    for (int scale = 1; scale < 20; scale++) {
        cw_style style = styled(CW_PALETTE_STATES, scale);
        assert_ok(cw_frame_draw(&sample.frame, &style, &picture, &error));
        int64_t width = picture->width, height = picture->height, covered = 0;
        for (int64_t at = 0; at < width * height; at++)
            covered += voxel_state(picture->pixels[at]);
        assert_int_equal(4 * covered, 3 * width * height);
        int64_t left = height * 5 / 8 * width + width / 4;
        assert_true(brightness(picture, height / 4 * width + width / 2) >
                    brightness(picture, left));
        assert_true(brightness(picture, left) > brightness(picture, left + width / 2));
    }
    cw_picture_free(picture);
}

static void sizes_are_chosen_and_limited(void **state) {
    (void)state;
    sample sample;
    cw_picture *picture = NULL;
    clear_sample(&sample, 100, 30, 0, 2);
    cw_style style = styled(CW_PALETTE_AUTO, 0);
    assert_ok(cw_frame_draw(&sample.frame, &style, &picture, &error));
    assert_int_equal(picture->width, 800);

    static const cw_box too_large[] = {
        {.width = 65536, .height = 1, .depth = 1},
        {.width = 16384, .height = 16385, .depth = 1},
        {.width = INT64_MAX, .height = INT64_MAX, .depth = 1},
        {.width = 1, .height = 1, .depth = INT64_MAX},
    };
    sample.frame.dimensions = 3;
    for (size_t i = 0; i < COUNT_OF(too_large); i++) {
        sample.frame.box = too_large[i];
        assert_fails(cw_frame_draw(&sample.frame, &style, &picture, &error), CW_ERROR_MEMORY,
                     "too large");
    }
    sample.frame.box = (cw_box){0};
    assert_fails(cw_frame_draw(&sample.frame, &style, &picture, &error), CW_ERROR_ARGUMENT,
                 "empty");
    cw_picture_free(picture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flat_pictures_show_each_spot),
        cmocka_unit_test(channels_tell_the_activity),
        cmocka_unit_test(denser_is_brighter_and_the_faintest_shows),
        cmocka_unit_test(six_neighbours_touch_a_hexagonal_cell),
        cmocka_unit_test(voxels_hide_what_lies_behind),
        cmocka_unit_test(a_solid_block_has_three_lit_faces_and_no_gaps),
        cmocka_unit_test(sizes_are_chosen_and_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
