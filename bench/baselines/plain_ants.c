/* The ant baselines: the stepping alone of a census, with no box, trail or detector. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/progress.h"
#include "bench.h"

extern const char baselines_plain_ants_cu[];

enum {
    GRID = 8192,
    STRIDE = GRID + 64,     /* a power of two would put a whole column in one cache set */
    THREADS_PER_BLOCK = 32, /* spreads a few thousand ants over all multiprocessors */
    SLICE = 1 << 21,
    POOL_TILES = 3 << 20,
};

/* As in plain_ants.cu. */
typedef struct plain_ant {
    uint64_t turns_right, steps;
    int colours, x, y, dx, dy, escaped;
} plain_ant;

typedef struct plain_sweep {
    gpu_address ants, directories, tiles_taken, tiles;
    uint64_t stop_at;
    int count, grid;
    unsigned pool_tiles;
} plain_sweep;

/* One branch-free ant on a flat array. */
static void walk_flat(plain_ant *ant, uint64_t budget, uint8_t *board) {
    static const int across[] = {0, 1, 0, -1}, down[] = {-1, 0, 1, 0};
    static const ptrdiff_t onward[] = {-STRIDE, 1, STRIDE, -1};
    uint8_t turn[64], next[64];
    for (int colour = 0; colour < ant->colours; colour++) {
        turn[colour] = ant->turns_right >> colour & 1 ? 1 : 3;
        next[colour] = (uint8_t)((colour + 1) % ant->colours);
    }
    size_t x = GRID / 2, y = GRID / 2, heading = 0;
    uint8_t *cell = board + y * STRIDE + x;
    uint64_t steps = 0;
    for (; steps < budget && (x | y) < GRID; steps++) {
        uint8_t colour = *cell;
        *cell = next[colour];
        heading = (heading + turn[colour]) % 4;
        cell += onward[heading];
        x += (size_t)across[heading];
        y += (size_t)down[heading];
    }
    ant->steps = steps;
}

static cw_status walk_on_cpu(plain_ant *ants, int count, uint64_t budget, double *seconds,
                             cw_error *error) {
    double start = clock_seconds();
    for (int i = 0; i < count; i++) {
        uint8_t *board = calloc(GRID, STRIDE);
        if (!board)
            return FAIL_MEMORY(error);
        walk_flat(&ants[i], budget, board);
        free(board);
    }
    *seconds = clock_seconds() - start;
    return CW_OK;
}

static cw_status launch_slices(gpu *gpu, const gpu_kernel *kernel, plain_sweep *sweep,
                               plain_ant *ants, uint64_t budget, double *seconds, cw_error *error) {
    size_t bytes = (size_t)sweep->count * sizeof *ants;
    TRY(gpu_upload(gpu, sweep->ants, ants, bytes, error));
    double start = clock_seconds();
    while (sweep->stop_at < budget) {
        sweep->stop_at = MIN(budget, sweep->stop_at + SLICE);
        TRY(gpu_launch(gpu, kernel, (int)ceil_div(sweep->count, THREADS_PER_BLOCK), false, sweep,
                       error));
    }
    TRY(gpu_download(gpu, ants, sweep->ants, bytes, error));
    *seconds = clock_seconds() - start;
    unsigned taken;
    TRY(gpu_download(gpu, &taken, sweep->tiles_taken, sizeof taken, error));
    return taken <= POOL_TILES ? CW_OK
                               : FAIL(error, CW_ERROR_MEMORY, "the baseline's pool ran dry");
}

static cw_status walk_on_gpu(plain_ant *ants, int count, uint64_t budget, double *seconds,
                             cw_error *error) {
    gpu *gpu;
    TRY(gpu_open(0, &gpu, error));
    gpu_kernel kernel;
    plain_sweep sweep = {.count = count, .grid = GRID, .pool_tiles = POOL_TILES};
    size_t directory = (size_t)(GRID / 64) * (GRID / 64) * sizeof(unsigned);
    cw_status status = gpu_load_kernel(gpu, baselines_plain_ants_cu, "walk_plainly",
                                       THREADS_PER_BLOCK, 0, &kernel, error);
    status = status ?: gpu_allocate(gpu, (size_t)count * sizeof *ants, &sweep.ants, error);
    status = status ?: gpu_allocate(gpu, (size_t)count * directory, &sweep.directories, error);
    status = status ?: gpu_allocate(gpu, sizeof(unsigned), &sweep.tiles_taken, error);
    status = status ?: gpu_allocate(gpu, (size_t)POOL_TILES * 4096, &sweep.tiles, error);
    status = status ?: launch_slices(gpu, &kernel, &sweep, ants, budget, seconds, error);
    const gpu_address arrays[] = {sweep.ants, sweep.directories, sweep.tiles_taken, sweep.tiles};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        gpu_release(gpu, arrays[i]);
    gpu_unload_kernel(gpu, &kernel);
    gpu_close(gpu);
    return status;
}

cw_status measure_plain_ants(settings settings, cw_error *error) {
    int longest = (int)setting_number(settings, "longest", 12), count = 0;
    if (longest < 2 || longest > 16)
        return FAIL(error, CW_ERROR_ARGUMENT, "the longest rule has 2 to 16 letters");
    plain_ant *ants = calloc((size_t)1 << longest, sizeof *ants);
    if (!ants)
        return FAIL_MEMORY(error);
    for (int colours = 2; colours <= longest; colours++)
        for (uint64_t rule = 1; rule < (UINT64_C(1) << colours) - 1; rule += 2)
            ants[count++] = (plain_ant){rule, 0, colours, GRID / 2, GRID / 2, 0, -1, false};
    uint64_t budget = (uint64_t)setting_number(settings, "steps", 100000000), steps = 0;
    bool on_gpu = strcmp(setting_text(settings, "kernel", "c"), "cuda") == 0;
    double seconds = 0;
    cw_status status = (on_gpu ? walk_on_gpu : walk_on_cpu)(ants, count, budget, &seconds, error);
    for (int i = 0; i < count; i++)
        steps += ants[i].steps;
    free(ants);
    if (status == CW_OK)
        printf("{\"seconds\": %.6g, \"steps\": %" PRIu64 "}\n", seconds, steps);
    return status;
}
