#include "ants/world/leap.h"

#include <stdlib.h>
#include <string.h>

#include "ants/world/world.h"
#include "base/error.h"

enum {
    LEAST_LEAP = 1 << 12, /* steps; a shorter one is not worth its trails */
};

typedef struct period_tile {
    int64_t x, y;
    ant_box box; /* of the cells that are visited, from the tile's corner */
    size_t visited_count;
    bool visited[BOARD_TILE_CELLS];
    uint8_t before[BOARD_TILE_CELLS], cells[BOARD_TILE_CELLS];
} period_tile;

static period_tile *find_period_tile(const ant_highway *highway, int64_t x, int64_t y) {
    return tile_map_find(&highway->tiles, x & -BOARD_TILE_SIDE, y & -BOARD_TILE_SIDE);
}

static period_tile *copy_tile(cw_ant_world *world, int64_t x, int64_t y) {
    period_tile *tile =
        tile_map_add(&world->highway.tiles, x & -BOARD_TILE_SIDE, y & -BOARD_TILE_SIDE);
    if (!tile)
        return NULL;
    const ant_box box = tile_box(tile->x, tile->y);
    board_read(world, &box, tile->before, BOARD_TILE_SIDE);
    memcpy(tile->cells, tile->before, sizeof tile->cells);
    tile->box = (ant_box){x - tile->x, y - tile->y, x - tile->x, y - tile->y};
    return tile;
}

/* Walks on within the first period. False if memory runs out, as it can only the first time. */
static bool walk_phase(cw_ant_world *world, uint64_t steps) {
    ant_highway *highway = &world->highway;
    const ant_rule *rule = &world->job.rule;
    cw_ant ant = highway->ant;
    int row = ant_row(rule, ant.state, ant.heading);
    period_tile *tile = NULL;
    for (uint64_t left = steps; left; left--) {
        if (!tile || !tile_holds(tile->x, tile->y, &ant))
            tile = find_period_tile(highway, ant.x, ant.y) ?: copy_tile(world, ant.x, ant.y);
        if (!tile)
            return false;
        const int at = place_in_tile(ant.x, ant.y);
        if (!tile->visited[at]) {
            tile->visited[at] = true;
            tile->visited_count++;
            ant_box_add(&tile->box, ant.x - tile->x, ant.y - tile->y);
        }
        const ant_move move = world->moves[0][row + tile->cells[at]];
        tile->cells[at] = move.write;
        row = move.next_row;
        ant.x += move.dx;
        ant.y += move.dy;
        ant_box_add(&highway->phase_box, ant.x, ant.y);
    }
    highway->ant = (cw_ant){ant.x, ant.y, ant_row_heading(rule, row), ant_row_state(rule, row)};
    highway->phase += steps;
    return true;
}

static void begin_period(ant_highway *highway) {
    for (size_t i = 0; i < highway->tiles.count; i++) {
        period_tile *tile = tile_map_at(&highway->tiles, i);
        memcpy(tile->cells, tile->before, sizeof tile->cells);
    }
    const cw_ant *ant = &highway->start;
    highway->phase = 0;
    highway->ant = *ant;
    highway->phase_box = (ant_box){ant->x, ant->y, ant->x, ant->y};
}

/* After so many periods, the ant has left every tile that the first one touches. */
static int64_t periods_to_leave(const ant_highway *highway) {
    const ant_box *box = &highway->box;
    if (llabs(highway->dx) > llabs(highway->dy))
        return (box->right - box->left + BOARD_TILE_SIDE) / llabs(highway->dx) + 1;
    return (box->bottom - box->top + BOARD_TILE_SIDE) / llabs(highway->dy) + 1;
}

static void stop_before(copy_range *clear, copy_range blocked) {
    if (blocked.first <= blocked.last)
        clear->last = blocked.first - 1;
}

static void stop_before_box(const ant_highway *highway, copy_range *clear, ant_box box) {
    copy_range blocked = *clear;
    copy_range_meet(&blocked, &highway->box, highway->dx, highway->dy, &box);
    stop_before(clear, blocked);
}

/* How far a point lies to the side of a trail's direction, in some unit. */
static __int128 across(const trail *trail, int64_t x, int64_t y) {
    return (__int128)x * trail->dy - (__int128)y * trail->dx;
}

static __int128 half_width(const trail *trail, const ant_box *box) {
    return (__int128)(box->right - box->left) * llabs(trail->dy) +
           (__int128)(box->bottom - box->top) * llabs(trail->dx);
}

static void stop_before_trail(const ant_highway *highway, copy_range *clear, const trail *trail) {
    const int64_t dx = highway->dx, dy = highway->dy, last = trail->copies - 1;
    if (across(trail, dx, dy) == 0 && (dx ? dx % trail->dx : dy % trail->dy) == 0) {
        /* Between its ends, this trail looks the same from each period. */
        const ant_box *box = &trail->box;
        const ant_box end = {box->left - llabs(dx), box->top - llabs(dy), box->right + llabs(dx),
                             box->bottom + llabs(dy)};
        stop_before_box(highway, clear, end);
        stop_before_box(highway, clear, box_shifted(&end, last * trail->dx, last * trail->dy));
        return;
    }
    const ant_box extent = trail_extent(trail), *box = &highway->box;
    const __int128 middle = across(trail, trail->box.left, trail->box.top);
    const __int128 reach = half_width(trail, &trail->box) + half_width(trail, box);
    copy_range blocked = *clear;
    copy_range_meet(&blocked, box, dx, dy, &extent);
    copy_range_narrow(&blocked, across(trail, box->left, box->top), across(trail, dx, dy),
                      middle - reach, middle + reach);
    stop_before(clear, blocked);
}

/* The periods, from `first` on, that all meet the same cells ahead of them. */
static copy_range find_clear_periods(const cw_ant_world *world, int64_t first) {
    const ant_highway *highway = &world->highway;
    const ant_box *box = &highway->box;
    copy_range clear = {first, ANT_WORLD_MAX_STEPS};
    copy_range_narrow(&clear, 0, highway->dx, -(__int128)ANT_WORLD_REACH - box->left,
                      (__int128)ANT_WORLD_REACH - box->right);
    copy_range_narrow(&clear, 0, highway->dy, -(__int128)ANT_WORLD_REACH - box->top,
                      (__int128)ANT_WORLD_REACH - box->bottom);
    for (size_t i = 0; i < world->board.count; i++) {
        const board_tile *tile = tile_map_at(&world->board, i);
        stop_before_box(highway, &clear, tile_box(tile->x, tile->y));
    }
    for (size_t i = 0; i < world->trail_count; i++)
        stop_before_trail(highway, &clear, &world->trails[i]);
    return clear;
}

/* True if the next periods, up to `last`, will find this colour where the first did. */
static bool ray_holds(const cw_ant_world *world, int64_t x, int64_t y, int colour, int64_t last) {
    const ant_highway *highway = &world->highway;
    for (int64_t k = 1; k <= last; k++) {
        x += highway->dx;
        y += highway->dy;
        const period_tile *tile = find_period_tile(highway, x, y);
        const int at = place_in_tile(x, y);
        uint8_t found = tile ? tile->cells[at] : 0;
        if (!tile)
            board_read(world, &(ant_box){x, y, x, y}, &found, 1);
        if (found != colour)
            return false;
        if (tile && tile->visited[at])
            break;
    }
    return true;
}

static cw_status check_rays(cw_ant_world *world, int64_t last, bool *hold, cw_error *error) {
    const tile_map *tiles = &world->highway.tiles;
    *hold = true;
    for (size_t i = 0; i < tiles->count && *hold; i++) {
        const period_tile *tile = tile_map_at(tiles, i);
        TRY(progress_poll(&world->progress, error));
        for (int at = 0; at < BOARD_TILE_CELLS && *hold; at++)
            *hold = !tile->visited[at] ||
                    ray_holds(world, tile->x + at % BOARD_TILE_SIDE, tile->y + at / BOARD_TILE_SIDE,
                              tile->before[at], last);
    }
    return CW_OK;
}

static cw_status check_period(cw_ant_world *world, uint64_t period, bool *holds, cw_error *error) {
    ant_highway *highway = &world->highway;
    const cw_ant *start = &highway->start, *end = &highway->ant;
    *holds = false;
    for (begin_period(highway); highway->phase < period;) {
        TRY(progress_poll(&world->progress, error));
        if (!box_is_in_reach(&highway->phase_box) ||
            !walk_phase(world, MIN(period - highway->phase, ANT_WORLD_STRIDE)))
            return CW_OK;
    }
    if (end->heading != start->heading || end->state != start->state)
        return CW_OK;
    highway->dx = end->x - start->x;
    highway->dy = end->y - start->y;
    highway->box = highway->phase_box;
    if (!highway_moves(highway))
        return check_rays(world, 1, holds, error);
    if (board_is_endless(world) && world->job.rule.colours > 1)
        return CW_OK;
    const int64_t near = periods_to_leave(highway);
    highway->clear_periods = find_clear_periods(world, near).last;
    if (highway->clear_periods < near + (int64_t)(LEAST_LEAP / period))
        return CW_OK;
    return check_rays(world, near, holds, error);
}

/* Makes a trail of the changes to a tile since the period began. */
static void list_changes(const period_tile *tile, trail *trail) {
    const ant_box *box = &tile->box;
    trail->box = box_shifted(box, tile->x, tile->y);
    trail->count = 0;
    for (int64_t y = box->top; y <= box->bottom; y++)
        for (int64_t x = box->left; x <= box->right; x++) {
            const int at = place_in_tile(x, y);
            if (tile->before[at] != tile->cells[at])
                trail->cells[trail->count++] =
                    (trail_cell){(uint8_t)(x - box->left), (uint8_t)(y - box->top),
                                 tile->before[at], tile->cells[at]};
        }
}

/* Each tile gets one for the whole periods, and then one for the part. */
static bool add_trails(cw_ant_world *world) {
    const ant_highway *highway = &world->highway;
    for (size_t i = 0; i < 2 * highway->tiles.count; i++) {
        const period_tile *tile = tile_map_at(&highway->tiles, i / 2);
        trail *trail = board_add_trail(world, tile->visited_count);
        if (!trail)
            return false;
        trail->dx = highway->dx;
        trail->dy = highway->dy;
        list_changes(tile, trail);
    }
    return true;
}

static void forget_highway(cw_ant_world *world) {
    board_settle_trails(world);
    tile_map_free(&world->highway.tiles);
    world->highway = (ant_highway){0};
}

cw_status leap_prove(cw_ant_world *world, uint64_t period, cw_error *error) {
    ant_highway *highway = &world->highway;
    highway->tiles = (tile_map){.tile_bytes = sizeof(period_tile), .budget = &world->memory};
    highway->start = world->ants[0];
    bool holds;
    const cw_status status = check_period(world, period, &holds, error);
    if (status != CW_OK || !holds || (highway_moves(highway) && !add_trails(world))) {
        forget_highway(world);
        return status;
    }
    highway->period = period;
    begin_period(highway);
    return CW_OK;
}

/* Brings the ant, the box and the trails up to the highway's periods and phase. */
static void show_progress(cw_ant_world *world) {
    const ant_highway *highway = &world->highway;
    const int64_t dx = highway->periods * highway->dx, dy = highway->periods * highway->dy;
    const cw_ant *ant = &highway->ant;
    world->ants[0] = (cw_ant){ant->x + dx, ant->y + dy, ant->heading, ant->state};
    world->tiles[0] = NULL;
    box_include(&world->box, box_shifted(&highway->phase_box, dx, dy));
    if (highway->periods) {
        box_include(&world->box, highway->box);
        box_include(&world->box, box_shifted(&highway->box, dx - highway->dx, dy - highway->dy));
    }
    for (size_t i = 0; i < highway->tiles.count; i++) {
        trail *whole = &world->trails[world->settled_trails + 2 * i], *part = whole + 1;
        whole->copies = highway->periods;
        list_changes(tile_map_at(&highway->tiles, i), part);
        part->box = box_shifted(&part->box, dx, dy);
        part->copies = 1;
    }
}

void leap_along(cw_ant_world *world, uint64_t steps, uint64_t stride) {
    ant_highway *highway = &world->highway;
    if (steps >= highway->period) {
        const int64_t periods =
            MIN((int64_t)(steps / highway->period), highway->clear_periods - highway->periods);
        highway->periods += periods;
        steps = (uint64_t)periods * highway->period;
    } else {
        steps = MIN(MIN(steps, stride), highway->period - highway->phase);
        walk_phase(world, steps);
    }
    world->steps += steps;
    if (highway->phase == highway->period) {
        highway->periods++;
        begin_period(highway);
    }
    show_progress(world);
    if (highway->periods == highway->clear_periods)
        leap_end(world);
}

void leap_end(cw_ant_world *world) {
    world->laid.period = 0;
    forget_highway(world);
    watch_reset(&world->watch, &world->memory);
}
