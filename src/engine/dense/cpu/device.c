#include <stdio.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "engine/dense/cost.h"
#include "engine/rule_code.h"

/* Once one rule needs a code, all have one, and each is run over whole rows. */
static double effort_of_codes(const engine_setup *setup) {
    bool needs_codes = !life_of(setup->rule);
    for (int i = 0; i < setup->region_count; i++)
        needs_codes |= !life_of(setup->regions[i].rule);
    double effort = needs_codes ? rule_code_cost(setup->rule, setup->isa) : 0;
    for (int i = 0; needs_codes && i < setup->region_count; i++)
        if (setup->regions[i].rule->digest != setup->rule->digest)
            effort += rule_code_cost(setup->regions[i].rule, setup->isa);
    return effort;
}

double dense_cpu_seconds(const engine_setup *setup, double cells) {
    static const double updates_per_thread_second[CPU_ISA_COUNT] = {5e10, 1.2e11, 2e11};
    const double least_cells_per_thread = 1 << 20;
    const double codes = effort_of_codes(setup);
    const double threads = MAX(
        1, MIN(pool_threads_at_once(setup->pool), cells * (1 + codes) / least_cells_per_thread));
    return cells * (dense_effort(setup, 2, 5, 2) + codes) /
           (threads * updates_per_thread_second[setup->isa]);
}

static cw_status count(int *count, cw_error *error) {
    (void)error;
    *count = 1;
    return CW_OK;
}

static cw_status describe(int index, cw_device_info *info, cw_error *error) {
    if (index != 0)
        return FAIL(error, CW_ERROR_ARGUMENT, "the CPU has index 0");
    cpu_isa isa;
    TRY(cpu_choose_isa(&isa, error));
    cpu_model_name(info->name, sizeof info->name);
    snprintf(info->detail, sizeof info->detail, "%s", cpu_isa_name(isa));
    info->processors = cpu_count();
    info->memory = memory_installed();
    return CW_OK;
}

const device cpu_device = {CW_DEVICE_CPU, "cpu", .is_host = true, .count = count,
                           .describe = describe};
