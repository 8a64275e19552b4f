#include "ants/world/world.h"

#include <inttypes.h>
#include <stdlib.h>

#include "ants/turn_noise.cuh"
#include "base/error.h"
#include "base/memory.h"
#include "base/sized.h"
#include "cells/hash.h"

enum {
    LAST_IN_TILE = BOARD_TILE_SIDE - 1,
    /* The least that a watch lasts. A proof looks at each tile and trail, so those make it longer.
     */
    WATCH_STEPS = 1 << 10,
    WATCH_STEPS_PER_TILE = 1 << 4,
    WATCH_STEPS_PER_TRAIL = 1 << 10,
};

void cw_ant_world_options_init(cw_ant_world_options *options, size_t struct_size) {
    sized_init(options, struct_size, &(cw_ant_world_options){0}, sizeof *options);
}

void cw_ant_world_info_init(cw_ant_world_info *info, size_t struct_size) {
    sized_init(info, struct_size, &(cw_ant_world_info){0}, sizeof *info);
}

cw_status cw_ant_world_create(const cw_ant_job *job, const cw_ant_world_options *options,
                              cw_ant_world **world, cw_error *error) {
    static const cw_ant at_origin = {0};
    *world = NULL;
    ant_job checked;
    cw_ant_world_options ours = {.struct_size = sizeof ours};
    TRY(ant_job_read(job, &checked, error));
    TRY(sized_read(&ours, options, error));
    cw_ant_world *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    made->job = checked;
    made->memory.cap = ours.max_memory ?: memory_available() / 4 * 3;
    const size_t visits = ours.visits ? BOARD_TILE_CELLS * sizeof(cell_visits) : 0;
    made->board = (tile_map){.tile_bytes = sizeof(board_tile) + visits, .budget = &made->memory};
    made->keeps_visits = ours.visits;
    made->may_leap = !ours.walk;
    made->box = (ant_box){INT64_MAX, INT64_MAX, INT64_MIN, INT64_MIN};
    for (int i = 0; i < TRAIL_SIDE; i++) {
        made->powers.across[i] = hash_at(i, 0, 0);
        made->powers.down[i] = hash_at(0, i, 0);
    }
    made->progress = (progress){.callback = ours.progress, .user = ours.progress_user};
    ant_rule_spell(&checked.rule, made->rule);
    ant_moves_tabulate(&checked.rule, false, BOARD_TILE_SIDE, made->moves);
    ant_moves_tabulate(&checked.rule, true, BOARD_TILE_SIDE, made->moves + ANT_MAX_MOVES);
    for (int row = 0; row < ant_move_count(&checked.rule); row++)
        made->states[row] = (uint8_t)ant_row_state(&checked.rule, row);
    cw_status status = cw_ant_world_set_ants(made, ours.ant_count ? ours.ants : &at_origin,
                                             ours.ant_count ?: 1, error)
                           ?: board_lay_patch(made, error);
    if (status == CW_OK)
        *world = made;
    else
        cw_ant_world_free(made);
    return status;
}

void cw_ant_world_free(cw_ant_world *world) {
    if (!world)
        return;
    board_free_trails(world);
    leap_end(world);
    tile_map_free(&world->board);
    free(world->capture.spots);
    free(world->ants);
    free((void *)world->tiles);
    free(world->notes);
    free(world);
}

/* Stops early when the ant leaves its tile, or at the watch's mark. Unless it is `alone`, it takes
 * one step. */
static inline __attribute__((always_inline)) uint64_t
walk_in_tile(cw_ant_world *world, size_t index, size_t mirror, uint64_t steps, const bool alone) {
    cw_ant *ant = &world->ants[index];
    board_tile *tile = world->tiles[index];
    const ant_move *moves = world->moves, *move;
    const uint64_t mark = world->watch.mark;
    const int64_t left = tile->x, top = tile->y;
    int64_t x = ant->x, y = ant->y;
    ant_walker walker = {tile->cells + place_in_tile(x, y),
                         moves + ant_row(&world->job.rule, ant->state, ant->heading)};
    uint64_t columns = 0, rows = 0, to_go = steps, recent = world->watch.recent;
    do {
        columns |= UINT64_C(1) << (x & LAST_IN_TILE);
        rows |= UINT64_C(1) << (y & LAST_IN_TILE);
        move = walker_step(&walker, moves, mirror + *walker.cell);
        x += move->dx;
        y += move->dy;
        recent = 2 * recent + (uintptr_t)move;
    } while (--to_go && alone && (uint64_t)((x - left) | (y - top)) < BOARD_TILE_SIDE &&
             recent != mark);

    tile->is_counted = false;
    *ant = (cw_ant){x, y, move->heading, world->states[move->next_row]};
    ant_box_add(&world->box, x, y);
    if (alone) {
        world->watch.recent = recent;
        box_include(&world->box,
                    (ant_box){left + __builtin_ctzll(columns), top + __builtin_ctzll(rows),
                              left + LAST_IN_TILE - __builtin_clzll(columns),
                              top + LAST_IN_TILE - __builtin_clzll(rows)});
    }
    return steps - to_go;
}

/* Brings the ant's tile up to date. It is at most one move behind. */
static inline cw_status find_tile(cw_ant_world *world, size_t index, cw_error *error) {
    const cw_ant *ant = &world->ants[index];
    board_tile **tile = &world->tiles[index];
    if (!*tile)
        return board_reach(world, ant->x, ant->y, tile, error);
    if ((uint64_t)((ant->x - (*tile)->x) | (ant->y - (*tile)->y)) < BOARD_TILE_SIDE)
        return CW_OK;
    board_tile **next = &(*tile)->beside[1 + ((ant->y - (*tile)->y) >> BOARD_TILE_BITS)]
                                        [1 + ((ant->x - (*tile)->x) >> BOARD_TILE_BITS)];
    if (!*next)
        TRY(board_reach(world, ant->x, ant->y, next, error));
    *tile = *next;
    return CW_OK;
}

static bool watch_is_over(const cw_ant_world *world) {
    return world->may_leap && !world->highway.period &&
           (world->steps >= world->watch.ends || world->board.count > world->watch.most_tiles);
}

static cw_status try_guess(cw_ant_world *world, cw_error *error) {
    const uint64_t period = watch_guess(&world->watch, world->steps);
    watch_begin(&world->watch, world->steps,
                WATCH_STEPS + WATCH_STEPS_PER_TILE * (uint64_t)world->board.count +
                    WATCH_STEPS_PER_TRAIL * (uint64_t)world->trail_count,
                world->board.count);
    return period ? leap_prove(world, period, error) : CW_OK;
}

/* Stops early at the end of a watch. */
static cw_status walk_alone(cw_ant_world *world, uint64_t end, cw_error *error) {
    period_watch *watch = &world->watch;
    if (watch->ends > world->steps)
        end = MIN(end, watch->ends);
    while (world->steps != end && !watch_is_over(world)) {
        TRY(find_tile(world, 0, error));
        world->steps += walk_in_tile(world, 0, 0, end - world->steps, true);
        if (watch->recent == watch->mark)
            watch_log(watch, world->steps, &world->memory);
    }
    return CW_OK;
}

/* Takes some of the steps, or looks for a highway. */
static cw_status step_alone(cw_ant_world *world, uint64_t steps, cw_error *error) {
    const ant_highway *highway = &world->highway;
    if (watch_is_over(world))
        return try_guess(world, error);
    if (highway_moves(highway)) {
        leap_along(world, steps, ANT_WORLD_STRIDE);
        return CW_OK;
    }
    if (highway->period && steps >= highway->period) {
        world->steps += steps - steps % highway->period;
        box_include(&world->box, highway->box);
        return CW_OK;
    }
    return walk_alone(world, world->steps + MIN(steps, ANT_WORLD_STRIDE), error);
}

static cw_status step_in_turn(cw_ant_world *world, uint64_t end, cw_error *error) {
    const uint64_t threshold = turn_noise_threshold(world->job.turn_noise), first = world->steps;
    unsigned swaps = 0;
    for (uint64_t step = first; step != end; world->steps = ++step) {
        /* All tiles first, so that a step is never left half taken. */
        for (size_t i = 0; i < world->ant_count; i++)
            TRY(find_tile(world, i, error));
        if (threshold && (step == first || step % STEPS_PER_DRAW == 0))
            swaps = turn_noise_draw(threshold, world->job.noise_seed, step / STEPS_PER_DRAW);
        const size_t mirror = (size_t)(swaps >> step % STEPS_PER_DRAW & 1) * ANT_MAX_MOVES;
        for (size_t i = 0; i < world->ant_count; i++) {
            if (world->keeps_visits) {
                cell_visits *visits =
                    &world->tiles[i]->visits[place_in_tile(world->ants[i].x, world->ants[i].y)];
                *visits = (cell_visits){visits->count + 1, step + 1};
            }
            walk_in_tile(world, i, mirror, 1, false);
        }
    }
    return CW_OK;
}

static cw_status step_some(cw_ant_world *world, uint64_t steps, cw_error *error) {
    if (world->steps == ANT_WORLD_MAX_STEPS)
        return FAIL(error, CW_ERROR_ARGUMENT, "a world ends at step 2^62");
    for (const cw_ant *ant = world->ants; ant < world->ants + world->ant_count; ant++)
        if (!box_is_in_reach(&(ant_box){ant->x, ant->y, ant->x, ant->y}))
            return FAIL(error, CW_ERROR_ARGUMENT,
                        "an ant nears the end of the plane, 2^62 cells from the origin");
    steps = MIN(steps, ANT_WORLD_MAX_STEPS - world->steps);
    world->laid.period = 0;
    if (world->ant_count == 1 && world->job.turn_noise == 0 && !world->keeps_visits)
        return step_alone(world, steps, error);
    const uint64_t stride = ANT_WORLD_STRIDE / (world->ant_count + 1) + 1;
    return step_in_turn(world, world->steps + MIN(steps, stride), error);
}

cw_status cw_ant_world_step(cw_ant_world *world, uint64_t steps, cw_error *error) {
    const uint64_t first = world->steps;
    progress_begin(&world->progress, "stepping", "steps", (double)steps);
    for (uint64_t done = 0; done < steps; done = world->steps - first) {
        TRY(progress_report(&world->progress, (double)done, error));
        double start = clock_seconds();
        cw_status status = step_some(world, steps - done, error);
        world->step_seconds += clock_seconds() - start;
        if (status != CW_OK && status != CW_CANCELLED)
            error_prefix(error, "after %" PRIu64 " steps, ", world->steps);
        TRY(status);
    }
    return CW_OK;
}

void cw_ant_world_describe(const cw_ant_world *world, cw_ant_world_info *info) {
    const bool is_laid = world->laid.period != 0;
    sized_copy(info, &(cw_ant_world_info){
                         .struct_size = sizeof *info,
                         .rule = world->rule,
                         .colours = world->job.rule.colours,
                         .steps = world->steps,
                         .box = board_box(world, 0),
                         .ants = world->ants,
                         .ant_count = world->ant_count,
                         .step_seconds = world->step_seconds,
                         .period = is_laid ? world->laid.period : world->highway.period,
                         .dx = is_laid ? world->laid.dx : world->highway.dx,
                         .dy = is_laid ? world->laid.dy : world->highway.dy,
                     });
}
