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

void row_rule_make(const kernels *kernels, const rule *rule, row_rule *made) {
    *made = (row_rule){kernels->step_life, rule->birth, rule->survival, .cost = 1};
    if (rule_is_life(rule))
        return;
    made->step = kernels->step_totalistic;
    made->cost = 2;
    if (rule_is_life_like(rule))
        return;
    circuit circuit;
    circuit_compile(rule, CIRCUIT_OF_CELLS, &circuit);
    program_make(&circuit, &made->program);
    made->step = kernels->step_any_rule;
    made->cost = 1 + circuit.gate_count / 2;
}
