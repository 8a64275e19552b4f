#include "engine/dense/cuda/tile_kernel.h"

#include <stdlib.h>

#include "base/error.h"
#include "gpu/background.h"

static const double SECONDS_BETWEEN_LOOKS = 0.05;

static void give_up(tile_upgrade *upgrade) {
    free(upgrade->source);
    upgrade->source = NULL;
}

cw_status tile_kernel_begin(const engine_setup *setup, const kernel_variant *variant,
                            const gpu_limits *limits, tile_plan *plan, tile_upgrade *upgrade,
                            cw_error *error) {
    *plan = upgrade->plan = plan_tiles(setup, variant, limits);
    upgrade->shared_bytes = plan_shared_bytes(variant, &plan->shape, plan->depth);
    TRY(variant_tiles_source(variant, &plan->shape, &upgrade->source, error));
    const tile_plan quick = plan_quick_tiles(setup, variant, limits);
    if (quick.depth && gpu_compiler_program() &&
        gpu_kernel_state(limits, upgrade->source) != KERNEL_CACHED) {
        char *source;
        TRY(variant_tiles_source(variant, &quick.shape, &source, error));
        const kernel_state state = gpu_compile_in_background(limits, source);
        free(source);
        if (state != KERNEL_MISSING) {
            *plan = quick;
            return CW_OK;
        }
    }
    gpu_compile_in_background(limits, upgrade->source);
    give_up(upgrade);
    return CW_OK;
}

void tile_kernel_upgrade(gpu *gpu, tile_upgrade *upgrade, tile_plan *plan, gpu_kernel *kernel) {
    if (!upgrade->source || clock_seconds() < upgrade->next_look)
        return;
    upgrade->next_look = clock_seconds() + SECONDS_BETWEEN_LOOKS;
    if (!upgrade->has_begun && gpu_background_is_busy())
        return;
    const kernel_state state = (upgrade->has_begun ? gpu_kernel_state : gpu_compile_in_background)(
        gpu_limits_of(gpu), upgrade->source);
    upgrade->has_begun = true;
    if (state == KERNEL_COMPILING)
        return;
    gpu_kernel best = {0};
    if (state == KERNEL_CACHED &&
        gpu_load_kernel(gpu, upgrade->source, "step_tiles", upgrade->plan.shape.threads,
                        upgrade->shared_bytes, &best, NULL) == CW_OK &&
        gpu_wait(gpu, NULL) == CW_OK) { /* launches of the old kernel may be queued */
        const gpu_kernel old = *kernel;
        *kernel = best;
        *plan = upgrade->plan;
        best = old;
    }
    gpu_unload_kernel(gpu, &best);
    give_up(upgrade);
}
