/* Rounds, in each of which the tiles that are awake take two generations. */
#include <string.h>

#include "base/numbers.h"
#include "engine/sparse/state.h"

static const double CALL_SECONDS = 0.02;

/* Work is counted in tiles of Life. */
enum {
    WORK_PER_THREAD = 512, /* less is over before a thread has joined in */
    TASKS_PER_THREAD = 4,
    MAX_TASK_WORK = 1 << 16,
    WORK_BETWEEN_CLOCKS = 1 << 13,
    WORK_TO_REPORT = 1 << 19,
    /* Empty tiles are freed late, as moving patterns often need them again. */
    VISITS_BETWEEN_SWEEPS = 512, /* per tile */
    SPARE_TILES = 16,
};

sparse_round sparse_plan_round(const sparse_universe *sparse, int generations) {
    const sparse_map *map = &sparse->map;
    return (sparse_round){
        .from = map_cells(map, 0, map->current),
        .to = map_cells(map, 0, !map->current),
        .links = map->links,
        .stepper = &sparse->stepper,
        .odd = sparse->tiles_are_odd,
        .planes = map->planes,
        .generations = generations,
        .marks = map->marks,
        .frontier = map->frontier,
    };
}

void sparse_sweep(sparse_universe *sparse) {
    const sparse_round now = sparse_plan_round(sparse, 0);
    map_sweep(&sparse->map, &now);
    sparse->count_after_sweep = sparse->map.count;
    sparse->visits_since_sweep = 0;
}

typedef struct shared_round {
    const sparse_universe *sparse;
    const sparse_round *round;
    size_t task_tiles;
} shared_round;

static cw_status step_share(void *context, int64_t index, int worker, cw_error *error) {
    (void)worker, (void)error;
    const shared_round *shared = context;
    const sparse_map *map = &shared->sparse->map;
    const size_t first = (size_t)index * shared->task_tiles;
    shared->sparse->kernels->step_round(shared->round, map->list + first,
                                        MIN(shared->task_tiles, map->listed - first));
    return CW_OK;
}

static cw_status step_listed(const sparse_universe *sparse, const sparse_round *round,
                             progress *progress, cw_error *error) {
    const int64_t count = sparse->map.listed, work = count * sparse->stepper.cost;
    pool *pool = sparse->base.setup.pool;
    const int64_t threads = MIN(work / WORK_PER_THREAD, pool_threads(pool));
    if (threads < 2 && work < WORK_TO_REPORT) {
        sparse->kernels->step_round(round, sparse->map.list, (size_t)count);
        return CW_OK;
    }
    const int64_t task_tiles =
        MIN(ceil_div(count, threads * TASKS_PER_THREAD), MAX_TASK_WORK / sparse->stepper.cost);
    shared_round shared = {sparse, round, (size_t)task_tiles};
    const pool_job job = {
        .task = step_share,
        .context = &shared,
        .count = ceil_div(count, task_tiles),
        .max_threads = (int)threads,
        .progress = work < WORK_TO_REPORT ? NULL : progress,
    };
    return pool_run(pool, &job, error);
}

static tile_outline changes_of(const sparse_universe *sparse, uint32_t tile) {
    const uint32_t *one = map_cells(&sparse->map, tile, 0);
    const uint32_t *other = map_cells(&sparse->map, tile, 1);
    tile_outline changes = {0};
    for (int plane = 0; plane < sparse->map.planes;
         plane++, one += STEPPER_SIDE, other += STEPPER_SIDE) {
        for (int word = 0; word < STEPPER_SIDE; word++)
            changes.all |= one[word] ^ other[word];
        for (int row = 0; row < HALO; row++) {
            const int top = sparse->word_of_row[row],
                      bottom = sparse->word_of_row[SPARSE_SIDE - 1 - row];
            changes.top |= one[top] ^ other[top];
            changes.bottom |= one[bottom] ^ other[bottom];
        }
    }
    return changes;
}

/* A failure leaves the cells and the list as they were, and some tiles needlessly marked. */
static cw_status try_round(sparse_universe *sparse, int generations, progress *progress,
                           cw_error *error) {
    sparse_map *map = &sparse->map;
    if (map->has_marks)
        map_extend_list(map);
    atomic_uint frontier_count = 0;
    sparse_round round = sparse_plan_round(sparse, generations);
    round.frontier_count = &frontier_count;
    map->has_marks = true;
    TRY(step_listed(sparse, &round, progress, error));
    for (uint32_t i = 0, count = frontier_count; i < count; i++)
        TRY(map_spread(map, map->frontier[i], changes_of(sparse, map->frontier[i]), error));
    sparse->visits_since_sweep += map->listed;
    map->current = !map->current;
    map_replace_list(map);
    return CW_OK;
}

static cw_status take_round(sparse_universe *sparse, int generations, progress *progress,
                            cw_error *error) {
    const sparse_map *map = &sparse->map;
    cw_status status = try_round(sparse, generations, progress, error);
    if (status == CW_ERROR_MEMORY) {
        sparse_sweep(sparse);
        status = try_round(sparse, generations, progress, error);
    }
    TRY(status);
    /* When the last tile falls asleep, no later round will do it. */
    if (map->count > 2 * (uint64_t)sparse->count_after_sweep + SPARE_TILES ||
        sparse->visits_since_sweep >
            (uint64_t)map->count * (map->listed ? VISITS_BETWEEN_SWEEPS : 1))
        sparse_sweep(sparse);
    return CW_OK;
}

static void wake_all(sparse_map *map) {
    memset(map->marks, 1, map->count);
    map->has_marks = true;
}

cw_status sparse_catch_up(sparse_universe *sparse, cw_error *error) {
    if (!sparse->lags)
        return CW_OK;
    wake_all(&sparse->map);
    TRY(take_round(sparse, 1, NULL, error));
    wake_all(&sparse->map);
    sparse->lags = false;
    sparse->tiles_are_odd = !sparse->tiles_are_odd;
    return CW_OK;
}

/* The owner may have set another generation since the last call. */
static cw_status follow_parity(sparse_universe *sparse, cw_error *error) {
    if (!sparse->stepper.alternates ||
        sparse->base.generation % 2 == (sparse->tiles_are_odd != sparse->lags))
        return CW_OK;
    TRY(sparse_catch_up(sparse, error));
    wake_all(&sparse->map);
    sparse->tiles_are_odd = sparse->base.generation % 2;
    return CW_OK;
}

cw_status sparse_advance(universe *universe, const mp_int *wanted, mp_int *taken,
                         progress *progress, cw_error *error) {
    sparse_universe *sparse = (sparse_universe *)universe;
    sparse_map *map = &sparse->map;
    TRY(follow_parity(sparse, error));
    if (map->has_marks)
        map_extend_list(map);
    /* Copied first, as nothing may fail once the cells have changed. */
    TRY(big_check(mp_copy(wanted, taken), error));
    const uint64_t goal = mp_count_bits(wanted) < 63 ? mp_get_mag_u64(wanted) : INT64_MAX;
    const uint64_t rounds = (goal + sparse->lags) / 2;
    double deadline = 0;
    uint64_t round = 0, work = 0;
    for (; round < rounds && map->listed; round++) {
        if (work >= WORK_BETWEEN_CLOCKS) {
            const double now = clock_seconds();
            deadline = deadline > 0 ? deadline : now + CALL_SECONDS;
            if (now > deadline)
                break;
            work = 0;
        }
        /* Only the first round may fail the call; the next call meets a later one's failure. */
        const cw_status status = take_round(sparse, 2, round ? NULL : progress, error);
        if (status != CW_OK && round == 0)
            return status;
        if (status != CW_OK)
            break;
        work += (uint64_t)map->listed * (uint64_t)sparse->stepper.cost;
    }
    if (round < rounds && map->listed)
        mp_set_u64(taken, 2 * round - sparse->lags);
    sparse->lags ^= mp_isodd(taken);
    return CW_OK;
}
