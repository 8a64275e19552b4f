#include "base/cpu.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/error.h"

#ifdef __x86_64__
#define BASELINE_NAME "sse2"
#else
#define BASELINE_NAME "neon"
#endif

bool cpu_supports(cpu_isa isa) {
#ifdef __x86_64__
    if (isa == CPU_AVX512)
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
               __builtin_cpu_supports("avx512vl") && cpu_supports(CPU_AVX2);
    if (isa == CPU_AVX2)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
               __builtin_cpu_supports("popcnt");
#endif
    return isa == CPU_BASELINE;
}

const char *cpu_isa_name(cpu_isa isa) {
    static const char *const names[CPU_ISA_COUNT] = {BASELINE_NAME, "avx2", "avx512"};
    return names[isa];
}

cw_status cpu_choose_isa(cpu_isa *chosen, cw_error *error) {
    const char *wanted = getenv("CELLWARP_ISA");
    for (int isa = CPU_ISA_COUNT - 1; isa >= 0; isa--) {
        *chosen = (cpu_isa)isa;
        if (cpu_supports(*chosen) &&
            (!wanted || !*wanted || strcasecmp(wanted, cpu_isa_name(*chosen)) == 0))
            return CW_OK;
    }
    return FAIL(error, CW_ERROR_ARGUMENT, "CELLWARP_ISA is \"%s\", but this CPU has only %s%s%s",
                wanted, BASELINE_NAME, cpu_supports(CPU_AVX2) ? ", avx2" : "",
                cpu_supports(CPU_AVX512) ? ", avx512" : "");
}

int cpu_count(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

int64_t cpu_cache_bytes(int level) {
    long bytes = sysconf(level == 1 ? _SC_LEVEL1_DCACHE_SIZE : _SC_LEVEL2_CACHE_SIZE);
    if (bytes > 0)
        return bytes;
    return level == 1 ? 32 << 10 : 512 << 10; /* Arm does not tell */
}

void cpu_model_name(char *name, size_t size) {
    snprintf(name, size, "CPU");
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return;
    char line[256], model[128];
    while (fgets(line, sizeof line, file)) {
        if (sscanf(line, "model name : %127[^\n]", model) == 1) {
            snprintf(name, size, "%s", model);
            break;
        }
    }
    fclose(file);
}
