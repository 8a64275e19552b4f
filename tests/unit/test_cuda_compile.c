/* Every kernel compiles, for desktop and data-centre cards. Needs NVRTC, but no GPU. */
#include "ants/cuda/source.h"
#include "cuda/nvrtc.h"
#include "dense/cuda/plan.h"
#include "dense/cuda/source.h"
#include "support/testing.h"

static void compile_and_free(char *source, int architecture) {
    gpu_image image;
    assert_ok(nvrtc_compile(source, architecture, &image, &error));
    assert_memory_equal(image.bytes, "\177ELF", 4);
    free(image.bytes);
    free(source);
}

static void dense_kernels(void **state) {
    int architecture = *(int *)*state;
    static const char *const rules[] = {"B3/S23", "B368/S0245"};
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        rule rule = parsed_rule(rules[i]);
        circuit circuit;
        circuit_compile(&rule, CIRCUIT_OF_ROW_SUMS, &circuit);
        char *source;
        assert_ok(dense_warp_source(&circuit, &source, &error));
        compile_and_free(source, architecture);
        for (int shape = 0; shape < (i ? 1 : case_count(plan_shape_count)); shape++) {
            assert_ok(dense_tiles_source(&circuit, &plan_shapes[shape], &source, &error));
            compile_and_free(source, architecture);
        }
    }
}

static void ant_kernels(void **state) {
    char *source;
    assert_ok(ant_kernel_source(&source, &error));
    compile_and_free(source, *(int *)*state);
}

static void a_card_newer_than_the_compiler_gets_ptx(void **state) {
    (void)state;
    gpu_image image;
    assert_ok(nvrtc_compile("extern \"C\" __global__ void nothing() {}", 990, &image, &error));
    assert_non_null(strstr(image.bytes, ".entry nothing"));
    free(image.bytes);
}

static void failures_say_why(void **state) {
    (void)state;
    gpu_image image;
    assert_fails(nvrtc_compile("nonsense", 90, &image, &error), CW_ERROR_DEVICE, "error");
    assert_fails(nvrtc_compile("", 20, &image, &error), CW_ERROR_DEVICE, "capability 2.0");
}

int main(void) {
    int version;
    cw_error error;
    if (nvrtc_version(&version, &error) != CW_OK) {
        printf("skipped: %s\n", error.message);
        return EXIT_SKIPPED;
    }
    printf("NVRTC %d.%d\n", version / 10, version % 10);
    int turing = 75, ada = 89, hopper = 90;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(dense_kernels, &turing),
        cmocka_unit_test_prestate(dense_kernels, &ada),
        cmocka_unit_test_prestate(dense_kernels, &hopper),
        cmocka_unit_test_prestate(ant_kernels, &turing),
        cmocka_unit_test_prestate(ant_kernels, &ada),
        cmocka_unit_test_prestate(ant_kernels, &hopper),
        cmocka_unit_test(a_card_newer_than_the_compiler_gets_ptx),
        cmocka_unit_test(failures_say_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
