/* The kernel cache gives back what was put in, or nothing. */
#include <glob.h>
#include <unistd.h>

#include "gpu/cache.h"
#include "support/testing.h"

static char bytes[] = "an image";
static const gpu_image IMAGE = {bytes, sizeof bytes};
typedef struct kernel_key {
    const char *source;
    int architecture;
    nvrtc_build compiler;
} kernel_key;

static cache_entry *entry_of(kernel_key key) {
    static cache_entry entry;
    cache_locate_kernel(key.source, key.architecture, &key.compiler, &entry);
    return &entry;
}

static const kernel_key KEY = {"source", 90, {124, 1000}};

static bool holds_the_image(kernel_key key) {
    gpu_image image;
    if (!cache_read(entry_of(key), &image))
        return false;
    assert_int_equal(image.size, IMAGE.size);
    assert_memory_equal(image.bytes, IMAGE.bytes, IMAGE.size);
    free(image.bytes);
    return true;
}

static void flip_byte(const char *path, long at) {
    FILE *file = fopen(path, "r+b");
    fseek(file, at, SEEK_SET);
    int byte = fgetc(file);
    fseek(file, at, SEEK_SET);
    fputc(byte ^ 0x40, file);
    fclose(file);
}

static void damage_is_a_miss(void **state) {
    (void)state;
    char root[] = "/tmp/cellwarp-test-XXXXXX", folder[64], pattern[80];
    assert_non_null(mkdtemp(root));
    snprintf(folder, sizeof folder, "%s/new", root);
    snprintf(pattern, sizeof pattern, "%s/*", folder);
    setenv("CELLWARP_CACHE", folder, 1);
    assert_false(holds_the_image(KEY));
    cache_write(entry_of(KEY), &IMAGE);
    assert_true(holds_the_image(KEY));
    assert_false(holds_the_image((kernel_key){"source", 89, {124, 1000}}));
    assert_false(holds_the_image((kernel_key){"another source", 90, {124, 1000}}));
    assert_false(holds_the_image((kernel_key){"source", 90, {125, 1000}}));
    assert_false(holds_the_image((kernel_key){"source", 90, {124, 1001}}));

    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    const char *path = found.gl_pathv[0];
    for (long at = 0; at < 24 + (long)IMAGE.size; at++) {
        flip_byte(path, at);
        assert_false(holds_the_image(KEY));
        assert_int_equal(truncate(path, at), 0);
        assert_false(holds_the_image(KEY));
        cache_write(entry_of(KEY), &IMAGE);
        assert_true(holds_the_image(KEY));
    }
    assert_int_equal(unlink(path) || rmdir(folder) || rmdir(root), 0);
    globfree(&found);
}

static void an_unwritable_folder_is_a_miss(void **state) {
    (void)state;
    setenv("CELLWARP_CACHE", "/dev/null/cache", 1);
    cache_write(entry_of(KEY), &IMAGE);
    assert_false(holds_the_image(KEY));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damage_is_a_miss),
        cmocka_unit_test(an_unwritable_folder_is_a_miss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
