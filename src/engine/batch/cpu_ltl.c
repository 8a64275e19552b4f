/* Batches of Larger than Life on the CPU. Each world is packed into plain rows, and goes through
 * the dense stepper (engine/dense/cpu_ltl/stepper.h) while it is in the cache. Threads take whole
 * worlds, or share the bands of a large one, in tasks short enough for a call to be cancelled. */
#include <math.h>
#include <string.h>

#include "base/bits.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "engine/batch/cpu/kernels.h"
#include "engine/batch/flips.h"
#include "engine/batch/items.h"
#include "engine/dense/cpu_ltl/stepper.h"

static const double SHORTEST_TASK_SECONDS = 100e-6, LONGEST_TASK_SECONDS = 0.05;
static const int64_t CELLS_PER_ROW_STARTED = 256;
/* Asking the system what is free takes longer than a small job. */
static const double UNCHECKED_BYTES = 0x1p24;

typedef struct ltl_engine {
    batch_engine base;
    const ltl_kernels *kernels;
    int planes;
    int64_t plane_words, tile_words;
    double generation_seconds; /* of a world, under the slowest rule */
    /* A slot holds two generations of a world. Each thread has a scratch. */
    size_t generation_bytes, scratch_bytes;
    char *memory; /* the scratches, and then the slots */
    size_t bytes;
} ltl_engine;

/* A world goes through phases: it is loaded in the first, and each later one visits a generation.
 */
typedef struct ltl_call {
    const ltl_engine *engine;
    const cw_batch_job *job;
    int threads;
    uint64_t phases;
    int64_t bands;
    batch_flips flips;
    /* What the tasks are at. */
    uint64_t first_world, per_task, from, to;
} ltl_call;

static cw_status plan_rule(void *context, int64_t index, int worker, cw_error *error) {
    (void)worker;
    return ltl_plan_of(((const batch_setup *)context)->rules[index]) ? CW_OK : FAIL_MEMORY(error);
}

static cw_status reserve(ltl_engine *engine, int threads, int slots, cw_error *error) {
    const double bytes =
        (double)engine->scratch_bytes * threads + 2 * (double)engine->generation_bytes * slots;
    if (bytes <= (double)engine->bytes)
        return CW_OK;
    memory_unmap(engine->memory, engine->bytes);
    engine->memory = NULL;
    engine->bytes = 0;
    TRY(memory_check("stepping these worlds", bytes, "this machine",
                     bytes > UNCHECKED_BYTES ? memory_available() : UINT64_MAX,
                     engine->base.setup->max_memory, error));
    if (!(engine->memory = memory_map((size_t)bytes)))
        return FAIL_MEMORY(error);
    engine->bytes = (size_t)bytes;
    return CW_OK;
}

static cw_status create(batch_engine *base, cw_error *error) {
    ltl_engine *engine = (ltl_engine *)base;
    const batch_setup *setup = base->setup;
    TRY(pool_run(setup->pool,
                 &(pool_job){plan_rule, (void *)setup, .count = (int64_t)setup->rule_count},
                 error));
    engine->kernels = ltl_kernels_for(setup->isa, setup->width);
    engine->planes = rule_planes(setup->rules[0]);
    engine->plane_words = ceil_div(setup->width, 64);
    engine->tile_words = ltl_tile_words(LTL_MAX_RANGE, engine->plane_words);
    engine->generation_bytes =
        (size_t)round_up(8 * engine->plane_words * engine->planes * setup->height, 64);
    for (size_t i = 0; i < setup->rule_count; i++) {
        const ltl_plan *plan = ltl_plan_of(setup->rules[i]);
        const double cells = (double)(setup->width + CELLS_PER_ROW_STARTED) *
                             (double)(setup->height + plan->rule->range);
        engine->generation_seconds =
            fmax(engine->generation_seconds, cells * ltl_seconds_per_cell(plan, setup->isa));
        engine->scratch_bytes =
            MAX(engine->scratch_bytes, engine->kernels->scratch_bytes(plan, engine->tile_words));
    }
    return reserve(engine, 1, 1, error);
}

static void destroy(batch_engine *base) {
    memory_unmap(((ltl_engine *)base)->memory, ((ltl_engine *)base)->bytes);
}

/* Packs `count` cells of a row from x on. False if a number is no state. */
static bool load_run(const ltl_engine *engine, const cw_batch_job *job, uint64_t world, int64_t y,
                     int64_t x, int64_t count, uint64_t *row) {
    const batch_setup *setup = engine->base.setup;
    const int64_t *strides = job->strides, size = batch_item_bytes(job->type);
    const int64_t items = batch_row_items(job->type, count);
    const uint8_t *from = (const uint8_t *)job->cells +
                          size * ((int64_t)world * strides[AXIS_WORLD] + y * strides[AXIS_ROW] +
                                  batch_row_items(job->type, x) * strides[AXIS_ITEM]);
    uint64_t gathered[RUN_MAX_CELLS];
    if (strides[AXIS_ITEM] != 1) {
        for (int64_t i = 0; i < items; i++)
            memcpy((uint8_t *)gathered + i * size, from + i * strides[AXIS_ITEM] * size,
                   (size_t)size);
        from = (const uint8_t *)gathered;
    }
    run_plane planes[8];
    if (job->type == CW_CELL_BIT)
        memcpy(planes[0], from, (size_t)items);
    else if (!FOR_ISA(batch_kernels, setup->isa)
                  ->pack_run(job->type, from, count, setup->rules[0]->states, planes))
        return false;
    for (int plane = 0; plane < engine->planes; plane++)
        for (int64_t i = 0; 64 * i < count; i++)
            row[plane * engine->plane_words + x / 64 + i] =
                planes[plane][i] & bits_low(count - 64 * i);
    return true;
}

static void store_run(const ltl_engine *engine, cw_cell_type type, const uint64_t *row, int64_t x,
                      int64_t count, uint8_t *items) {
    const batch_setup *setup = engine->base.setup;
    items += batch_row_items(type, x) * batch_item_bytes(type);
    run_plane planes[8];
    for (int plane = 0; plane < engine->planes; plane++)
        for (int64_t i = 0; 64 * i < count; i++)
            planes[plane][i] =
                row[plane * engine->plane_words + x / 64 + i] & bits_low(count - 64 * i);
    if (type == CW_CELL_BIT)
        memcpy(items, planes[0], (size_t)batch_row_items(type, count));
    else
        FOR_ISA(batch_kernels, setup->isa)
            ->unpack_run(type, planes, count, setup->rules[0]->states, items);
}

static uint64_t *cells_of(const ltl_call *call, int64_t slot, uint64_t generation) {
    const ltl_engine *engine = call->engine;
    return (uint64_t *)(engine->memory + engine->scratch_bytes * (size_t)call->threads +
                        engine->generation_bytes * (2 * (size_t)slot + generation % 2));
}

static cw_status load_band(const ltl_call *call, uint64_t world, const ltl_tile *band,
                           uint64_t *cells, cw_error *error) {
    const ltl_engine *engine = call->engine;
    for (int64_t y = band->top; y < band->bottom; y++)
        for (int64_t x = 0; x < band->right; x += RUN_MAX_CELLS)
            if (!load_run(engine, call->job, world, y, x, MIN(band->right - x, RUN_MAX_CELLS),
                          cells + y * engine->planes * engine->plane_words))
                return batch_read_world(engine->base.setup, call->job, world, NULL, error);
    return CW_OK;
}

static void store_band(const ltl_call *call, uint64_t world, uint64_t frame, const ltl_tile *band,
                       const uint64_t *cells) {
    const ltl_engine *engine = call->engine;
    const cw_batch_job *job = call->job;
    const int64_t height = engine->base.setup->height;
    const int64_t row_bytes = batch_row_items(job->type, band->right) * batch_item_bytes(job->type);
    uint8_t *items =
        (uint8_t *)job->result + (int64_t)(world * job->frames + frame) * height * row_bytes;
    for (int64_t y = band->top; y < band->bottom; y++)
        for (int64_t x = 0; x < band->right; x += RUN_MAX_CELLS)
            store_run(engine, job->type, cells + y * engine->planes * engine->plane_words, x,
                      MIN(band->right - x, RUN_MAX_CELLS), items + y * row_bytes);
}

static void step_band(const ltl_engine *engine, const ltl_plan *plan, const ltl_generation *cells,
                      ltl_tile tile, int worker) {
    for (; tile.left < cells->width; tile.left = tile.right) {
        tile.right = MIN(tile.left + 64 * engine->tile_words, cells->width);
        engine->kernels->step(plan, cells, &tile,
                              engine->memory + engine->scratch_bytes * (size_t)worker);
    }
}

typedef struct flipped_world {
    const ltl_engine *engine;
    uint64_t *cells;
} flipped_world;

static void flip_cell(void *context, int64_t x, int64_t y) {
    const flipped_world *world = context;
    const ltl_engine *engine = world->engine;
    batch_flip_planes(world->cells + y * engine->planes * engine->plane_words, engine->planes,
                      engine->plane_words, x);
}

/* Takes a band through the call's phases. */
static cw_status visit_band(const ltl_call *call, uint64_t world, int64_t slot, int64_t number,
                            int worker, cw_error *error) {
    const batch_setup *setup = call->engine->base.setup;
    const cw_batch_job *job = call->job;
    const ltl_plan *plan = ltl_plan_of(batch_rule_of(setup, job, world));
    const ltl_tile band = {0, setup->height * number / call->bands, setup->width,
                           setup->height * (number + 1) / call->bands};
    if (call->from == 0)
        TRY(load_band(call, world, &band, cells_of(call, slot, 0), error));
    for (uint64_t generation = MAX(call->from, 1) - 1; generation + 1 < call->to; generation++) {
        const ltl_generation cells = {cells_of(call, slot, generation),
                                      cells_of(call, slot, generation + 1), setup->width,
                                      setup->height, .wraps = setup->wraps};
        if (generation >= job->generations && (generation - job->generations) % job->every == 0)
            store_band(call, world, (generation - job->generations) / job->every, &band,
                       cells.cells);
        if (generation + 2 == call->phases)
            break;
        step_band(call->engine, plan, &cells, band, worker);
        batch_visit_flips(&call->flips, world, generation, band.top, band.bottom - band.top,
                          flip_cell,
                          &(flipped_world){call->engine, cells_of(call, slot, generation + 1)});
    }
    return CW_OK;
}

static cw_status run_whole_worlds(void *context, int64_t task, int worker, cw_error *error) {
    const ltl_call *call = context;
    const uint64_t first = (uint64_t)task * call->per_task;
    for (uint64_t world = first; world < MIN(first + call->per_task, call->job->count); world++)
        TRY(visit_band(call, world, worker, 0, worker, error));
    return CW_OK;
}

static cw_status run_band(void *context, int64_t task, int worker, cw_error *error) {
    const ltl_call *call = context;
    const int64_t slot = task / call->bands;
    return visit_band(call, call->first_world + (uint64_t)slot, slot, task % call->bands, worker,
                      error);
}

/* The tasks take `worlds` worlds, from the call's first, through its phases. */
static cw_status run_tasks(ltl_call *call, pool_task task, int64_t tasks, uint64_t worlds,
                           progress *progress, cw_error *error) {
    const double per_phase = (double)worlds / (double)call->phases;
    const pool_job job = {task,
                          call,
                          tasks,
                          call->threads,
                          progress,
                          (double)call->first_world + (double)call->from * per_phase,
                          (double)(call->to - call->from) * per_phase};
    TRY(pool_run(call->engine->base.setup->pool, &job, error));
    /* The calling thread may have got no task, and so no turn to ask. */
    return tasks > 1 ? progress_report(progress, job.done_before + job.done_by_job, error) : CW_OK;
}

static cw_status step(batch_engine *base, const cw_batch_job *job, progress *progress,
                      cw_error *error) {
    ltl_engine *engine = (ltl_engine *)base;
    const batch_setup *setup = base->setup;
    const double seconds = engine->generation_seconds;
    ltl_call call = {engine,
                     job,
                     pool_threads(setup->pool),
                     job->generations + (job->frames - 1) * job->every + 2,
                     .bands = 1,
                     .flips = batch_flips_of(setup, job)};
    if (seconds > LONGEST_TASK_SECONDS || job->count < (uint64_t)call.threads)
        call.bands = (int64_t)fmin((double)setup->height,
                                   ceil(fmax(seconds / LONGEST_TASK_SECONDS,
                                             fmin(call.threads, seconds / SHORTEST_TASK_SECONDS))));
    const bool shares_worlds = call.bands > 1;
    call.threads =
        (int)MIN((uint64_t)call.threads, shares_worlds ? (uint64_t)call.bands : job->count);
    if (setup->max_memory) {
        const size_t slot = 2 * engine->generation_bytes, shared = shares_worlds ? slot : 0;
        call.threads =
            (int)MIN((uint64_t)call.threads,
                     (setup->max_memory - shared) / (engine->scratch_bytes + slot - shared));
    }
    const int slots = shares_worlds ? 1 : call.threads;
    TRY(reserve(engine, call.threads, slots, error));

    const uint64_t slice = shares_worlds ? 1 : 1 + (uint64_t)(LONGEST_TASK_SECONDS / seconds);
    if (slice >= call.phases) {
        call.per_task = 1 + (uint64_t)(SHORTEST_TASK_SECONDS / (seconds * (double)call.phases));
        call.to = call.phases;
        return run_tasks(&call, run_whole_worlds,
                         ceil_div((int64_t)job->count, (int64_t)call.per_task), job->count,
                         progress, error);
    }
    for (; call.first_world < job->count; call.first_world += (uint64_t)slots) {
        const uint64_t worlds = MIN((uint64_t)slots, job->count - call.first_world);
        for (call.from = 0; call.from < call.phases; call.from = call.to) {
            call.to = MIN(call.from + slice, call.phases);
            TRY(run_tasks(&call, run_band, (int64_t)worlds * call.bands, worlds, progress, error));
        }
    }
    return CW_OK;
}

double batch_cpu_ltl_seconds(const batch_engine *engine) {
    return ((const ltl_engine *)engine)->generation_seconds /
           (double)(engine->setup->width * engine->setup->height);
}

const batch_backend batch_cpu_ltl = {sizeof(ltl_engine), create, destroy, step};
