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
    for (int i = 0; i < BOARD_TILE_SIDE; i++) {
        made->powers.across[i] = hash_at(i, 0, 0);
        made->powers.down[i] = hash_at(0, i, 0);
    }
    made->progress = (progress){.callback = ours.progress, .user = ours.progress_user};
    ant_rule_spell(&checked.rule, made->rule);
    ant_moves_tabulate(&checked.rule, false, BOARD_TILE_SIDE, made->moves[0]);
    ant_moves_tabulate(&checked.rule, true, BOARD_TILE_SIDE, made->moves[1]);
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

/* The most common case: one ant, no noise. Stops early when it leaves the tile, or at the watch's
 * mark. */
static uint64_t walk_in_tile(cw_ant_world *world, board_tile *tile, uint64_t steps) {
    cw_ant *ant = world->ants;
    const ant_rule *rule = &world->job.rule;
    const ant_move *moves = world->moves[0], *move;
    const ant_move *row = moves + ant_row(rule, ant->state, ant->heading);
    const uint64_t mark = world->watch.mark;
    int64_t x = ant->x - tile->x, y = ant->y - tile->y, at = y * BOARD_TILE_SIDE + x;
    uint64_t columns = 0, rows = 0, left = steps, recent = world->watch.recent;
    do {
        columns |= UINT64_C(1) << x;
        rows |= UINT64_C(1) << y;
        move = &row[tile->cells[at]];
        int64_t next = at + move->offset;
        row = moves + move->next_row;
        x += move->dx;
        y += move->dy;
        recent = 2 * recent + (uintptr_t)move;
        tile->cells[at] = move->write;
        at = next;
    } while (--left && (uint64_t)(x | y) < BOARD_TILE_SIDE && recent != mark);

    world->watch.recent = recent;
    tile->is_counted = false;
    *ant = (cw_ant){tile->x + x, tile->y + y, move->heading, world->states[move->next_row]};
    ant_box_add(&world->box, tile->x + __builtin_ctzll(columns), tile->y + __builtin_ctzll(rows));
    ant_box_add(&world->box, tile->x + LAST_IN_TILE - __builtin_clzll(columns),
                tile->y + LAST_IN_TILE - __builtin_clzll(rows));
    return steps - left;
}

/* Brings the ant's tile up to date. It is at most one move behind. */
static inline cw_status find_tile(cw_ant_world *world, size_t index, cw_error *error) {
    const cw_ant *ant = &world->ants[index];
    board_tile **tile = &world->tiles[index];
    if (!*tile)
        return board_reach(world, ant->x, ant->y, tile, error);
    if (tile_holds((*tile)->x, (*tile)->y, ant))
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
    cw_status status = CW_OK;
    while (world->steps != end && !watch_is_over(world) &&
           (status = find_tile(world, 0, error)) == CW_OK) {
        world->steps += walk_in_tile(world, world->tiles[0], end - world->steps);
        if (watch->recent == watch->mark)
            watch_log(watch, world->steps, &world->memory);
    }
    ant_box_add(&world->box, world->ants->x, world->ants->y);
    return status;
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

static void move_each(cw_ant_world *world, const ant_move *moves) {
    for (size_t i = 0; i < world->ant_count; i++) {
        cw_ant *ant = &world->ants[i];
        board_tile *tile = world->tiles[i];
        const int at = place_in_tile(ant->x, ant->y);
        ant_move move =
            moves[ant_row(&world->job.rule, ant->state, ant->heading) + tile->cells[at]];
        tile->cells[at] = move.write;
        tile->is_counted = false;
        if (world->keeps_visits)
            tile->visits[at] = (cell_visits){tile->visits[at].count + 1, world->steps + 1};
        *ant = (cw_ant){ant->x + move.dx, ant->y + move.dy, move.heading,
                        world->states[move.next_row]};
        ant_box_add(&world->box, ant->x, ant->y);
    }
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
        move_each(world, world->moves[swaps >> step % STEPS_PER_DRAW & 1]);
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
