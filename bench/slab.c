/* What a slab's ends add to a round. Ranks that share a GPU take turns on it, which hides the cost
 * that a rank with a GPU of its own would see. So one slab is its own neighbour here, with memcpy
 * for a network. That makes it a torus, which its grid also steps alone, to the same cells. */
#include "engine/dense/slab.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/progress.h"
#include "bench.h"
#include "engine/dense/cells.h"
#include "support/rules.h"

typedef struct loopback {
    slab slab;
    const uint64_t *outgoing[SLAB_ENDS];
    uint64_t *incoming[SLAB_ENDS];
} loopback;

static void start(void *context, int end, const uint64_t *outgoing, uint64_t *incoming) {
    loopback *loop = context;
    loop->outgoing[end] = outgoing;
    loop->incoming[end] = incoming;
}

static void deliver(void *context) {
    loopback *loop = context;
    for (int end = 0; end < SLAB_ENDS; end++)
        memcpy(loop->incoming[end], loop->outgoing[!end],
               (size_t)(loop->slab.depth * loop->slab.slice_words) * sizeof(uint64_t));
}

/* A network that takes no time. The halos are stale, and the work is the same. */
static void deliver_nothing(void *context) {
    (void)context;
}

/* The seconds of a round in the quickest repeat. Without `finish`, the grid steps alone. */
static cw_status time_rounds(loopback *loop, void (*finish)(void *context), settings settings,
                             double *seconds, cw_error *error) {
    const int64_t rounds = setting_number(settings, "rounds", 64);
    const uint64_t generations = (uint64_t)(rounds * loop->slab.round_generations);
    const halo_exchange exchange = {start, finish, NULL, loop};
    *seconds = INFINITY;
    for (int64_t left = setting_number(settings, "repeats", 3); left > 0; left--) {
        const double begun = clock_seconds();
        TRY(finish ? slab_step(&loop->slab, generations, &exchange, error)
                   : dense_step(loop->slab.grid, generations, NULL, error));
        *seconds = fmin(*seconds, (clock_seconds() - begun) / (double)rounds);
    }
    return CW_OK;
}

static cw_status check_and_time(loopback *loop, settings settings, cw_error *error) {
    dense_grid *grid = loop->slab.grid;
    const soup soup = soup_make(0.5, 1);
    double seconds[2], without_network;
    cell_stats stats[2];
    for (int with_ends = 0; with_ends < 2; with_ends++) {
        grid->generation = 0;
        TRY(dense_fill_soup(grid, &soup, NULL, error));
        TRY(time_rounds(loop, with_ends ? deliver : NULL, settings, &seconds[with_ends], error));
        TRY(dense_take_stats(grid, &stats[with_ends], NULL, error));
    }
    if (stats[0].hash != stats[1].hash)
        return FAIL(error, CW_ERROR_INPUT, "the slab's cells are wrong");
    TRY(time_rounds(loop, deliver_nothing, settings, &without_network, error));
    printf("{\"generations\": %" PRId64 ", \"alone\": %.6g, \"with_memcpy\": %.6g, "
           "\"with_ends\": %.6g}\n",
           loop->slab.round_generations, seconds[0], seconds[1], without_network);
    return CW_OK;
}

cw_status measure_slab(settings settings, cw_error *error) {
    engine_setup world = {.topology = {.kind = TOPOLOGY_TORUS,
                                       .width = setting_number(settings, "width", 65536),
                                       .height = 2 * setting_number(settings, "height", 8192)}};
    const char *rule = setting_text(settings, "rule", "B3/S23");
    TRY(rule_parse(rule, strlen(rule), &world.rule, error));
    if (world.rule->dimensions != 2 || slab_count(&world, 2) != 2)
        return FAIL(error, CW_ERROR_UNSUPPORTED,
                    "that needs a 2D rule, and rows for twice its range");
    const bool on_gpu = strcmp(setting_text(settings, "kernel", ""), "cuda") == 0;
    if (!on_gpu)
        TRY(setting_isa(settings, &world.isa, error));
    const engine *engine =
        engine_for(CW_ENGINE_DENSE, on_gpu ? CW_DEVICE_CUDA : CW_DEVICE_CPU, world.rule);
    TRY(pool_create(on_gpu ? 0 : 1, &world.pool, error));
    loopback loop = {0};
    const cw_status status = slab_create(engine, &world, 2, 0, &loop.slab, error)
                                 ?: check_and_time(&loop, settings, error);
    slab_free(&loop.slab);
    pool_destroy(world.pool);
    return status;
}
