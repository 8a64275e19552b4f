/* The machine's limit: how many one-bit gates a second it can do when it does nothing else. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/progress.h"
#include "bench.h"

extern const char logic_rate_cu[];
double spin_logic_baseline(int64_t rounds), spin_logic_avx2(int64_t rounds),
    spin_logic_avx512(int64_t rounds);

enum {
    REPEATS = 5
};

static double cpu_rate(cpu_isa isa) {
#ifdef __x86_64__
    double (*const spin[])(int64_t) = {spin_logic_baseline, spin_logic_avx2, spin_logic_avx512};
#else
    double (*const spin[])(int64_t) = {spin_logic_baseline};
#endif
    double best = 0;
    for (int i = 0; i < REPEATS; i++) {
        double start = clock_seconds(), gates = spin[isa](4000000);
        best = fmax(best, gates / (clock_seconds() - start));
    }
    return best;
}

static cw_status time_spin(gpu *gpu, const gpu_kernel *kernel, gpu_address result, double *best,
                           cw_error *error) {
    struct {
        gpu_address result;
        int rounds;
    } spin = {result, 5000};
    double gates = 32.0 * 256 * spin.rounds * kernel->threads * kernel->resident_blocks;
    for (int i = 0; i < REPEATS; i++) {
        double start = clock_seconds();
        TRY(gpu_launch(gpu, kernel, kernel->resident_blocks, false, &spin, error));
        TRY(gpu_wait(gpu, error));
        *best = fmax(*best, gates / (clock_seconds() - start));
    }
    return CW_OK;
}

static cw_status gpu_rate(double *rate, cw_error *error) {
    gpu *gpu;
    TRY(gpu_open(0, &gpu, error));
    gpu_kernel kernel;
    gpu_address result = 0;
    cw_status status = gpu_load_kernel(gpu, logic_rate_cu, "spin_logic", 256, 0, &kernel, error)
                           ?: gpu_allocate(gpu, sizeof(unsigned), &result, error)
                              ?: time_spin(gpu, &kernel, result, rate, error);
    gpu_release(gpu, result);
    gpu_unload_kernel(gpu, &kernel);
    gpu_close(gpu);
    return status;
}

cw_status measure_logic_rate(settings settings, cw_error *error) {
    double rate = 0;
    if (strcmp(setting_text(settings, "kernel", ""), "cuda") == 0) {
        TRY(gpu_rate(&rate, error));
    } else {
        cpu_isa isa;
        TRY(setting_isa(settings, &isa, error));
        rate = cpu_rate(isa);
    }
    printf("{\"rate\": %.4g}\n", rate);
    return CW_OK;
}
