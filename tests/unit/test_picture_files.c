/* Pictures written as PNG and GIF. */
#include <png.h>
#include <unistd.h>

#include "support/sample_frames.h"

static void assert_png_holds(const char *path, const cw_picture *picture) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&png, path));
    assert_int_equal(png.width, picture->width);
    assert_int_equal(png.height, picture->height);
    png.format = PNG_FORMAT_RGB;
    uint8_t(*read)[3] = calloc((size_t)png.width * png.height, 3);
    assert_true(png_image_finish_read(&png, NULL, read, 0, NULL));
    for (int64_t at = 0; at < picture->width * picture->height; at++)
        assert_memory_equal(read[at], picture->colours[picture->pixels[at]], 3);
    free(read);
    assert_int_equal(unlink(path), 0);
}

static cw_picture *random_picture(int states) {
    dice dice = {.seed = 3};
    sample sample;
    clear_sample(&sample, 61, 59, 0, states);
    sow(&sample, &dice);
    cw_picture *picture = NULL;
    assert_ok(cw_frame_draw(&sample.frame, NULL, &picture, &error));
    return picture;
}

static void a_png_keeps_its_pixels_at_each_depth(void **state) {
    (void)state;
    static const int state_counts[] = {2, 3, 4, 5, 16, 17, 256};
    for (size_t i = 0; i < COUNT_OF(state_counts); i++) {
        cw_picture *picture = random_picture(state_counts[i]);
        assert_ok(cw_picture_save(picture, "a.png", &error));
        assert_png_holds("a.png", picture);
        cw_picture_free(picture);
    }
}

static void a_world_is_saved_as_a_fitted_picture(void **state) {
    (void)state;
    const char glider[] = "x = 3, y = 3\nbo$2bo$3o!";
    cw_world *world;
    assert_ok(cw_world_parse(glider, strlen(glider), NULL, &world, &error));
    assert_fails(cw_world_check_save(world, "missing/a.png", &error), CW_ERROR_IO, "No such file");
    assert_ok(cw_world_check_save(world, "a.PNG", &error));
    assert_ok(cw_world_save(world, "a.PNG", &error));
    cw_world_free(world);

    sample sample;
    clear_sample(&sample, 3, 3, 0, 2);
    for (int spot = 0; spot < 9; spot++)
        set_spot(&sample, spot, ".o...oooo"[spot] == 'o');
    cw_style style = styled(CW_PALETTE_PLAIN, 32);
    cw_picture *picture = NULL;
    assert_ok(cw_frame_draw(&sample.frame, &style, &picture, &error));
    assert_png_holds("a.PNG", picture);
    cw_picture_free(picture);
}

static void a_gif_appears_only_when_finished(void **state) {
    (void)state;
    cw_picture *picture = random_picture(2), *other = random_picture(3);
    cw_gif *gif;
    assert_fails(cw_gif_start("a.gif", 60, &gif, &error), CW_ERROR_ARGUMENT, "0.01 to 50");
    for (int finishes = 0; finishes < 2; finishes++) {
        assert_ok(cw_gif_start("a.gif", 30, &gif, &error));
        assert_fails(cw_gif_finish(gif, &error), CW_ERROR_ARGUMENT, "at least one");
        assert_ok(cw_gif_add(gif, picture, &error));
        assert_ok(cw_gif_add(gif, picture, &error));
        assert_fails(cw_gif_add(gif, other, &error), CW_ERROR_ARGUMENT, "of the first");
        if (finishes) {
            assert_ok(cw_gif_finish(gif, &error));
            assert_fails(cw_gif_add(gif, picture, &error), CW_ERROR_ARGUMENT, "finished");
        }
        cw_gif_free(gif);
        assert_int_equal(unlink("a.gif") == 0, finishes);
    }
    cw_picture_free(picture);
    cw_picture_free(other);
}

static void a_full_disk_is_named(void **state) {
    (void)state;
    cw_picture *picture = random_picture(256);
    assert_fails(cw_picture_save(picture, "/dev/full", &error), CW_ERROR_IO, "No space left");
    cw_gif *gif;
    assert_ok(cw_gif_start("/dev/full", 30, &gif, &error));
    int added = 0;
    while (added < 1000 && cw_gif_add(gif, picture, NULL) == CW_OK) {
        picture->pixels[0] ^= 1;
        picture->pixels[picture->width * picture->height - 1] ^= 1;
        added++;
    }
    assert_true(added < 1000);
    assert_fails(cw_gif_finish(gif, &error), CW_ERROR_IO, "No space left");
    cw_gif_free(gif);
    cw_picture_free(picture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_png_keeps_its_pixels_at_each_depth),
        cmocka_unit_test(a_world_is_saved_as_a_fitted_picture),
        cmocka_unit_test(a_gif_appears_only_when_finished),
        cmocka_unit_test(a_full_disk_is_named),
    };
    char folder[] = "/tmp/cellwarp-test-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return EXIT_FAILURE;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    /* It fails if a test left a file. */
    return failures + (rmdir(folder) != 0);
}
