#include "kernel/kernel.h"

extern const kernels kernels_baseline, kernels_avx2, kernels_avx512;

const kernels *kernels_for(cpu_isa isa) {
#ifdef __x86_64__
    if (isa == CPU_AVX512)
        return &kernels_avx512;
    if (isa == CPU_AVX2)
        return &kernels_avx2;
#endif
    (void)isa;
    return &kernels_baseline;
}

step_rows_fn kernels_choose_step(const kernels *kernels, const rule *rule) {
    return rule_is_life(rule) ? kernels->step_life : kernels->step_totalistic;
}
