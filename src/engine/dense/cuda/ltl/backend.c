/* The CUDA back end for Larger than Life. A generation is painted in layers: the whole world, and
 * then each region over it, each followed by its noise. Of a setup's fixed choices, `band_rows` is
 * the rows of a strip. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "engine/dense/cuda/launch.cuh"
#include "engine/dense/cuda/ltl/source.h"
#include "engine/dense/cuda/ring.h"
#include "gpu/card.h"
#include "rule/ltl/from_life.h"

/* Fewer blocks make longer strips, which pays until their warm-up is a small part of them. */
static const int LEAST_BLOCKS_PER_MULTIPROCESSOR = 2, STRIP_ROWS_PER_WARM_UP_ROW = 4;
/* Past that, many short strips end more evenly than one wave of long ones. */
static const int LONG_STRIP_ROWS = 64, LONG_STRIP_WARM_UPS = 12;

/* The cost model. A warp that runs alone issues far less often than a full multiprocessor. */
static const double OPERATIONS_PER_CYCLE = 57, CYCLES_PER_LONE_OPERATION = 3;
static const double CYCLES_PER_LONE_ROW = 400, OPERATIONS_PER_FLIP = 1000;
static const double SECONDS_PER_LAUNCH = 4e-6;

typedef struct stepper {
    const rule *rule;
    int parity; /* of the generations that it leaves */
    gpu_kernel kernel;
    gpu_address lists;
    int halo, warm_up_rows;
    double operations;
} stepper;

typedef struct layer {
    cw_box box; /* from the grid's corner */
    const stepper *steppers[2];
    volume_noise noise;
} layer;

typedef struct ltl_grid {
    cuda_store store;
    ltl_world world;
    stepper steppers[2 * (CW_MAX_REGIONS + 1)];
    layer layers[CW_MAX_REGIONS + 1];
    int stepper_count, layer_count;
    gpu_kernel fill_seams, flip_cells;
    double seconds; /* of a generation */
} ltl_grid;

static double seconds_for(const gpu_limits *card, double operations, int warm_up_rows, double cells,
                          double noise) {
    const double all = cells * (operations / GROUP_CELLS + noise * OPERATIONS_PER_FLIP);
    const double alone = CYCLES_PER_LONE_OPERATION * operations + CYCLES_PER_LONE_ROW;
    return SECONDS_PER_LAUNCH +
           (all / OPERATIONS_PER_CYCLE / card->multiprocessors + (warm_up_rows + 1) * alone) /
               card->clock_hz;
}

static double seconds_per_generation(const engine_setup *setup, double cells) {
    const gpu_limits card = gpu_card_recall(setup->device_index).limits;
    double seconds = 0;
    for (int i = -1; i < setup->region_count; i++) {
        const engine_region *region = i < 0 ? NULL : &setup->regions[i];
        const double area = region ? (double)region->box.width * (double)region->box.height : cells;
        ltl_plan plan;
        seconds += ltl_plan_make(region ? region->rule : setup->rule, setup->rule, 0, &plan, NULL)
                       ? INFINITY
                       : seconds_for(&card, plan.operations, plan.warm_up_rows, MIN(area, cells),
                                     region ? region->noise : setup->noise);
        ltl_plan_free(&plan);
    }
    return seconds;
}

static cw_status allocate(ltl_grid *grid, size_t bytes, gpu_address *address, cw_error *error) {
    dense_grid *base = &grid->store.base;
    TRY(dense_check_memory(base, base->held_bytes + (double)bytes, "the GPU", UINT64_MAX, error));
    return gpu_allocate(grid->store.gpu, bytes, address, error);
}

static cw_status load_stepper(ltl_grid *grid, stepper *stepper, cw_error *error) {
    gpu *gpu = grid->store.gpu;
    const bool is_low = grid->world.height < stepper->rule->range + LOW_TORUS_MARGIN;
    const ltl_features features = {grid->world.wraps && is_low,
                                   grid->store.base.setup.region_count != 0};
    ltl_plan plan;
    ltl_program program = {0};
    cw_status status = ltl_plan_make(stepper->rule, grid->store.base.setup.rule,
                                     (uint64_t)stepper->parity, &plan, error)
                           ?: ltl_write_program(&plan, features, &program, error);
    const size_t bytes = program.list_length * sizeof *program.lists;
    if (status == CW_OK && bytes)
        status = allocate(grid, bytes, &stepper->lists, error)
                     ?: gpu_upload(gpu, stepper->lists, program.lists, bytes, error);
    status = status
                 ?: gpu_load_kernel(gpu, program.source, "step_ltl", LTL_THREADS, 0,
                                    &stepper->kernel, error);
    stepper->halo = plan.halo;
    stepper->warm_up_rows = plan.warm_up_rows;
    stepper->operations = plan.operations;
    grid->world.seam_halo = MAX(grid->world.seam_halo, plan.halo);
    free(program.source);
    free(program.lists);
    ltl_plan_free(&plan);
    return status;
}

static cw_status find_stepper(ltl_grid *grid, const rule *rule, int parity, const stepper **found,
                              cw_error *error) {
    for (*found = grid->steppers; *found < grid->steppers + grid->stepper_count; ++*found)
        if ((*found)->rule->digest == rule->digest && (*found)->parity == parity)
            return CW_OK;
    stepper *made = &grid->steppers[grid->stepper_count++];
    *made = (stepper){.rule = rule, .parity = parity};
    return load_stepper(grid, made, error);
}

static cw_status add_layer(ltl_grid *grid, const engine_region *region, cw_error *error) {
    const dense_grid *base = &grid->store.base;
    const cw_box *all = &base->extent;
    cw_box box = {MAX(region->box.x, all->x), MAX(region->box.y, all->y), .depth = 1};
    box.width = MIN(region->box.x + region->box.width, all->x + all->width) - box.x;
    box.height = MIN(region->box.y + region->box.height, all->y + all->height) - box.y;
    if (box.width <= 0 || box.height <= 0)
        return CW_OK;
    layer *layer = &grid->layers[grid->layer_count++];
    layer->noise = volume_noise_over(&box, region->noise, base->setup.noise_seed);
    layer->box = box;
    layer->box.x -= all->x, layer->box.y -= all->y;
    for (int parity = 0; parity < 2; parity++)
        TRY(find_stepper(grid, region->rule, background_alternates(base->setup.rule) ? parity : 0,
                         &layer->steppers[parity], error));
    const stepper *first = layer->steppers[0];
    grid->seconds += seconds_for(&grid->store.limits, first->operations, first->warm_up_rows,
                                 (double)box.width * (double)box.height, region->noise);
    return CW_OK;
}

static int64_t seam_words(const ltl_grid *grid) {
    return (2 * grid->world.seam_halo + 1) * GROUP_WORDS * grid->store.base.rows *
           grid->store.base.planes;
}

static cw_status create(dense_grid *base, cw_error *error) {
    ltl_grid *grid = (ltl_grid *)base;
    const engine_setup *setup = &base->setup;
    if (topology_is_twisted(&setup->topology))
        return FAIL(error, CW_ERROR_UNSUPPORTED, "Larger than Life has no twisted edges");
    TRY(cuda_store_create(&grid->store, error));
    grid->world = (ltl_world){.width = (int)base->extent.width,
                              .height = (int)base->extent.height,
                              .groups = grid->store.groups,
                              .wraps = setup->topology.kind == TOPOLOGY_TORUS};
    TRY(add_layer(grid, &(engine_region){base->extent, setup->rule, .noise = setup->noise}, error));
    for (int i = 0; i < setup->region_count; i++)
        TRY(add_layer(grid, &setup->regions[i], error));

    gpu *gpu = grid->store.gpu;
    gpu_address seams = 0;
    cw_status status = CW_OK;
    if (grid->world.wraps && grid->world.width % GROUP_CELLS)
        status = allocate(grid, (size_t)seam_words(grid) * sizeof(uint32_t), &seams, error);
    grid->world.seams = seams;
    if (status != CW_OK || (!seams && setup_most_noise(setup) <= 0))
        return status;
    char *source;
    TRY(ltl_write_extras(setup->rule->states, &source, error));
    status = gpu_load_kernel(gpu, source, "fill_seams", LTL_THREADS, 0, &grid->fill_seams, error);
    free(source);
    return status
               ?: gpu_find_kernel(gpu, &grid->fill_seams, "flip_cells", LTL_THREADS, 0,
                                  &grid->flip_cells, error);
}

static void destroy(dense_grid *base) {
    ltl_grid *grid = (ltl_grid *)base;
    gpu *gpu = grid->store.gpu;
    gpu_release(gpu, grid->world.seams);
    for (int i = 0; i < grid->stepper_count; i++) {
        gpu_release(gpu, grid->steppers[i].lists);
        gpu_unload_kernel(gpu, &grid->steppers[i].kernel);
    }
    gpu_unload_kernel(gpu, &grid->fill_seams);
    cuda_store_free(&grid->store);
}

/* With its halos. */
static int64_t groups_across(const stepper *stepper, const ltl_launch *launch) {
    return ceil_div(launch->right, GROUP_CELLS) - launch->left / GROUP_CELLS + 2 * stepper->halo;
}

static int64_t groups_per_block(const stepper *stepper) {
    return (int64_t)LTL_THREADS / WARP * (WARP - 2 * stepper->halo);
}

/* As many as fit in so many blocks for each multiprocessor. */
static int64_t strips_in(const ltl_grid *grid, const stepper *stepper, const ltl_launch *launch,
                         int64_t blocks) {
    return MAX(1, blocks * grid->store.limits.multiprocessors * groups_per_block(stepper) /
                      groups_across(stepper, launch));
}

static cw_status step_band(ltl_grid *grid, const stepper *stepper, ltl_launch *launch,
                           cw_error *error) {
    const int rows = launch->bottom - launch->top;
    int blocks = stepper->kernel.resident_blocks / gpu_limits_of(grid->store.gpu)->multiprocessors;
    do
        launch->strip_rows = (int)ceil_div(rows, strips_in(grid, stepper, launch, blocks));
    while (launch->strip_rows < STRIP_ROWS_PER_WARM_UP_ROW * stepper->warm_up_rows &&
           --blocks >= LEAST_BLOCKS_PER_MULTIPROCESSOR);
    const int longest = MAX(LONG_STRIP_ROWS, LONG_STRIP_WARM_UPS * stepper->warm_up_rows);
    launch->strip_rows = grid->store.base.setup.band_rows ?: MIN(launch->strip_rows, longest);
    launch->strips = (int)ceil_div(rows, launch->strip_rows);
    blocks =
        (int)ceil_div(launch->strips * groups_across(stepper, launch), groups_per_block(stepper));
    return gpu_launch(grid->store.gpu, &stepper->kernel, blocks, false, launch, error);
}

/* A generation that outlasts a launch's time goes in bands, with reports between them. */
static cw_status paint(ltl_grid *grid, int index, uint64_t generation, progress *progress,
                       cw_error *error) {
    gpu *gpu = grid->store.gpu;
    const layer *layer = &grid->layers[index];
    const stepper *stepper = layer->steppers[generation % 2];
    const cw_box *box = &layer->box;
    ltl_launch launch = {grid->world, stepper->lists, .left = (int)box->x,
                         .right = (int)(box->x + box->width), .keeps_others = index > 0};
    const double row_seconds = seconds_for(&grid->store.limits, stepper->operations, 0,
                                           (double)(box->width * box->height), 0) /
                               (double)box->height;
    const int64_t band_rows =
        MAX((int64_t)(CUDA_LAUNCH_SECONDS / row_seconds),
            strips_in(grid, stepper, &launch, 1) * MAX(stepper->warm_up_rows, 1));
    for (int64_t done = 0; done < box->height; done += band_rows) {
        const double share = (index + (double)done / (double)box->height) / grid->layer_count;
        if (share > 0 && grid->seconds > CUDA_LAUNCH_SECONDS)
            TRY(gpu_wait(gpu, error) ?: progress_report(progress, share, error));
        launch.top = (int)(box->y + done);
        launch.bottom = (int)(box->y + MIN(done + band_rows, box->height));
        TRY(step_band(grid, stepper, &launch, error));
    }
    if (!layer->noise.tiles)
        return CW_OK;
    ltl_flips flips = {grid->world, layer->noise, (int)box->x, (int)box->y, generation};
    const int64_t blocks = ceil_div(layer->noise.tiles, LTL_THREADS);
    return gpu_launch(gpu, &grid->flip_cells, (int)MIN(blocks, grid->flip_cells.resident_blocks),
                      false, &flips, error);
}

static cw_status advance(dense_grid *base, uint64_t wanted, uint64_t *taken, progress *progress,
                         cw_error *error) {
    ltl_grid *grid = (ltl_grid *)base;
    cuda_store *store = &grid->store;
    *taken = MIN(wanted, (uint64_t)MAX(1, CUDA_LAUNCH_SECONDS / grid->seconds));
    for (uint64_t done = 0; done < *taken; done++) {
        grid->world.from = done % 2 ? store->next : store->cells;
        grid->world.to = done % 2 ? store->cells : store->next;
        if (grid->world.seams)
            TRY(gpu_launch(store->gpu, &grid->fill_seams,
                           (int)ceil_div(seam_words(grid), LTL_THREADS), false, &grid->world,
                           error));
        for (int i = 0; i < grid->layer_count; i++)
            TRY(paint(grid, i, base->generation + done, progress, error));
    }
    TRY(cuda_store_settle(store, error));
    if (*taken % 2)
        cuda_store_swap(store);
    return CW_OK;
}

static bool runs(const rule *rule) {
    return ltl_rule_of(rule) != NULL;
}

const dense_backend dense_cuda_ltl = {
    .grid_size = sizeof(ltl_grid),
    .runs = runs,
    .runs_in_region = has_ltl_form,
    .seconds_per_generation = seconds_per_generation,
    .create = create,
    .destroy = destroy,
    .advance = advance,
    CUDA_STORE_CALLS,
};
