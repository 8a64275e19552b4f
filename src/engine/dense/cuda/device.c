#include <stdio.h>

#include "base/numbers.h"
#include "engine/dense/cost.h"
#include "engine/dense/cuda/forms.h"
#include "gpu/card.h"
#include "gpu/nvrtc.h"

/* Fitted to docs/performance.md. Cards since 2018 differ little in the logic that a multiprocessor
 * does in a cycle. */
static const double LIFE_UPDATES_PER_CYCLE = 190;
static const double SECONDS_PER_GENERATION = 0.25e-6, SECONDS_PER_PASS = 3e-6;

/* Efforts are times, with Life's as 1. */
static const double TOTALISTIC_EFFORT = 1.3, ANY_EFFORT = 3, VOLUME_EFFORT = 5.5;
static const double EFFORT_PER_PLANE = 0.7, EFFORT_OF_NOISE = 0.6, EFFORT_OF_REGIONS = 0.7;
/* A table goes by the cycles of rule_forms. Only a netlist with few is stepped in tiles; in
 * strips, each plane also goes to memory and back. */
static const double MOST_TILE_CYCLES = 50, EFFORT_PER_TILE_CYCLE = 0.28;
static const double EFFORT_PER_STRIP_CYCLE = 0.1, EFFORT_PER_PLANE_MOVED = 4.6;

static double effort_of_life(const engine_setup *setup) {
    const int more_planes = rule_planes(setup->rule) - 1;
    if (setup->topology.depth)
        return VOLUME_EFFORT * (1 + more_planes);
    return dense_effort(setup, TOTALISTIC_EFFORT, ANY_EFFORT, EFFORT_PER_PLANE) +
           (setup_most_noise(setup) > 0 ? EFFORT_OF_NOISE : 0) +
           (setup->region_count ? EFFORT_OF_REGIONS : 0);
}

double dense_cuda_seconds(const engine_setup *setup, double cells) {
    bool pass_per_generation = setup->topology.depth || topology_is_twisted(&setup->topology);
    double effort = effort_of_life(setup);
    bool has_form = rule_has_compiled_form(setup->rule);
    for (int i = 0; i < setup->region_count; i++)
        has_form |= rule_has_compiled_form(setup->regions[i].rule);
    if (has_form) {
        double cycles = forms_guess_cycles(setup->rule);
        for (int i = 0; i < setup->region_count; i++) {
            cycles = MAX(cycles, forms_guess_cycles(setup->regions[i].rule));
            pass_per_generation |= setup->regions[i].rule->digest != setup->rule->digest;
        }
        pass_per_generation |= cycles > MOST_TILE_CYCLES;
        effort = pass_per_generation ? effort + EFFORT_PER_STRIP_CYCLE * cycles +
                                           EFFORT_PER_PLANE_MOVED * rule_planes(setup->rule)
                                     : MAX(effort, EFFORT_PER_TILE_CYCLE * cycles);
    }
    const gpu_limits card = gpu_card_recall(setup->device_index).limits;
    return cells * effort / (LIFE_UPDATES_PER_CYCLE * card.multiprocessors * card.clock_hz) +
           (pass_per_generation ? SECONDS_PER_PASS : SECONDS_PER_GENERATION);
}

cw_status cw_device_count_cuda(int *count, cw_error *error) {
    TRY(gpu_count(count, error));
    /* Downwards, so that the message is the first GPU's. */
    cw_status status = CW_OK;
    for (int index = *count - 1; index >= 0; index--)
        if ((status = gpu_check(index, error)) == CW_OK)
            return CW_OK;
    *count = 0;
    return status;
}

static cw_status describe(int index, cw_device_info *info, cw_error *error) {
    gpu_limits limits;
    int version;
    TRY(gpu_check(index, error));
    TRY(gpu_get_limits(index, &limits, error));
    TRY(nvrtc_version(&version, error));
    snprintf(info->name, sizeof info->name, "%s", limits.name);
    snprintf(info->detail, sizeof info->detail, "sm_%d, NVRTC %d.%d", limits.architecture,
             version / 10, version % 10);
    info->processors = limits.multiprocessors;
    info->memory = limits.memory;
    return CW_OK;
}

static cw_status check(int index, cw_error *error) {
    gpu *gpu;
    TRY(gpu_open(index, &gpu, error));
    gpu_close(gpu);
    return CW_OK;
}

static double start_seconds(int index) {
    return gpu_card_recall(index).start_seconds;
}

const device cuda_device = {CW_DEVICE_CUDA, "cuda", .count = cw_device_count_cuda,
                            describe,       check,  start_seconds};
