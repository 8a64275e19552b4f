#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "bench.h"

static cw_status list_kernels(settings settings, cw_error *error) {
    (void)settings, (void)error;
    for (cpu_isa isa = CPU_BASELINE; isa < CPU_ISA_COUNT; isa++)
        if (cpu_supports(isa))
            puts(cpu_isa_name(isa));
    int gpus;
    if (gpu_count(&gpus, NULL) == CW_OK && gpus)
        puts("cuda");
    return CW_OK;
}

static const struct {
    const char *name, *settings;
    cw_status (*measure)(settings settings, cw_error *error);
} measurements[] = {
    {"kernels", "", list_kernels},
    {"dense",
     "kernel=reference|sse2|neon|avx2|avx512|cuda width= height= generations= rule= wrap=0|1\n"
     "      layers= noise= regions= rule_of_region=\n"
     "      threads= repeats= patches= depth= band_rows= tile_rows= tile_threads= tile_lanes= "
     "skewed=0|1",
     measure_dense},
    {"frames", "kernel=cpu|cuda width= generations= every= spots= stats=0|1", measure_frames},
    {"slab",
     "kernel=sse2|neon|avx2|avx512|cuda width= height= rule= rounds= repeats=", measure_slab},
    {"batch",
     "kernel=cpu|sse2|neon|avx2|avx512|cuda count= width= height= layers= generations= frames= "
     "wrap=0|1\n"
     "      rule= rules= type=uint8|float32|bit|... on_device=0|1 threads= repeats=",
     measure_batch},
    {"logic-rate", "kernel=sse2|neon|avx2|avx512|cuda", measure_logic_rate},
    {"textbook-life", "kernel=c|cuda copy=0|1 generations=", measure_textbook_life},
    {"plain-ants", "kernel=c|cuda longest= steps=", measure_plain_ants},
    {"wgsl", "width= height= rule= wrap=0|1 noise= seed= region0=X,Y,W,H,NOISE,RULE ...",
     print_wgsl},
};

const char *setting_text(settings settings, const char *name, const char *otherwise) {
    size_t length = strlen(name);
    for (; *settings; settings++)
        if (strncmp(*settings, name, length) == 0 && (*settings)[length] == '=')
            return *settings + length + 1;
    return otherwise;
}

int64_t setting_number(settings settings, const char *name, int64_t otherwise) {
    const char *text = setting_text(settings, name, NULL);
    return text ? (int64_t)strtod(text, NULL) : otherwise;
}

cw_status setting_isa(settings settings, cpu_isa *isa, cw_error *error) {
    const char *name = setting_text(settings, "kernel", NULL);
    if (!name)
        return cpu_choose_isa(isa, error);
    for (*isa = CPU_BASELINE; *isa < CPU_ISA_COUNT; ++*isa)
        if (strcmp(name, cpu_isa_name(*isa)) == 0 && cpu_supports(*isa))
            return CW_OK;
    return FAIL(error, CW_ERROR_DEVICE, "this machine has no kernel %s", name);
}

int main(int count, char **words) {
    for (size_t i = 0; count > 1 && i < COUNT_OF(measurements); i++) {
        if (strcmp(words[1], measurements[i].name) != 0)
            continue;
        cw_error error;
        if (measurements[i].measure(words + 2, &error) == CW_OK)
            return 0;
        fprintf(stderr, "cellwarp-bench: %s\n", error.message);
        return 1;
    }
    for (size_t i = 0; i < COUNT_OF(measurements); i++)
        fprintf(stderr, "cellwarp-bench %s %s\n", measurements[i].name, measurements[i].settings);
    return 2;
}
