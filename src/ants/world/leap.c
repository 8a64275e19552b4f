#include "ants/world/leap.h"

#include <stdlib.h>

#include "ants/world/world.h"
#include "base/error.h"

enum {
    LEAST_LEAP = 1 << 12, /* steps; a shorter one is not worth its trails */
};

_Static_assert((int)QUICK_SIDE <= (int)TRAIL_SIDE, "a trail holds a tile's changes");

static void read_world(const void *world, ant_box part, uint8_t *colours) {
    board_read(world, &part, colours, QUICK_STRIDE);
}

/* False if memory runs out. */
static bool begin_period(cw_ant_world *world) {
    ant_highway *highway = &world->highway;
    const cw_ant *ant = world->ants;
    const int64_t far = INT64_C(1) << 61;
    const ant_box plane = {ant->x - far, ant->y - far, ant->x + far, ant->y + far};
    const ant_start start = {ant->heading, ant->state, plane, read_world, world, ant->x, ant->y};
    quick_rule_init(&world->highway_rule, &world->job.rule, &start);
    if (!quick_begin(&highway->ant, &world->highway_rule, 0, &world->memory))
        return false;
    highway->ant.board.drop_at = SIZE_MAX;
    return lookout_begin(&highway->lookout, &highway->ant);
}

/* Finds the cells of a tile, within a box, that the ant has read: adds them to `read`, and returns
 * their number. If there is a trail, it lists their changes in it. */
static size_t survey(const quick_tile *tile, ant_box box, ant_box *read, trail *trail) {
    size_t count = 0;
    for (int y = 0; y <= box.bottom - box.top; y++)
        for (int x = 0; x <= box.right - box.left; x++) {
            const ptrdiff_t at = quick_index(box.left, box.top + y) + x;
            if (!(tile->cells[at] & QUICK_READ))
                continue;
            count++;
            ant_box_add(read, box.left + x, box.top + y);
            const trail_cell cell = {(uint8_t)x, (uint8_t)y, (uint8_t)quick_colour_before(tile, at),
                                     tile->cells[at] & QUICK_COLOUR};
            if (trail && cell.before != cell.after)
                trail->cells[trail->count++] = cell;
        }
    return count;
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

static cw_status check_period(cw_ant_world *world, uint64_t period, bool *holds, cw_error *error) {
    ant_highway *highway = &world->highway;
    quick_ant *ant = &highway->ant;
    *holds = false;
    if (!begin_period(world))
        return CW_OK;
    while (ant->steps < period) {
        TRY(progress_poll(&world->progress, error));
        if (!quick_walk(ant, MIN(period - ant->steps, ANT_WORLD_STRIDE)))
            return CW_OK;
    }
    if (ant->at.row != highway->lookout.at.row)
        return CW_OK;
    int64_t x, y;
    quick_place(ant->tile, ant->at.cell, &x, &y);
    highway->dx = x - world->ants->x;
    highway->dy = y - world->ants->y;
    highway->box = (ant_box){x, y, x, y};
    for (size_t i = 0; i < ant->board.tiles.count; i++) {
        const quick_tile *tile = tile_map_at(&ant->board.tiles, i);
        survey(tile, quick_tile_box(tile->key), &highway->box, NULL);
    }
    if (!box_is_in_reach(&highway->box))
        return CW_OK;
    if (highway_moves(highway)) {
        if (board_is_endless(world) && world->job.rule.colours > 1)
            return CW_OK;
        const int64_t near = highway->lookout.periods = periods_to_leave(highway);
        highway->clear_periods = find_clear_periods(world, near).last;
        if (highway->clear_periods < near + (int64_t)(LEAST_LEAP / period))
            return CW_OK;
    }
    *holds = lookout_check(&highway->lookout, ant) == CHECK_HOLDS;
    return CW_OK;
}

/* Each tile that was read gets one for the whole periods, and then one for the part. */
static bool add_trails(cw_ant_world *world) {
    const ant_highway *highway = &world->highway;
    for (size_t i = 0; i < highway->ant.board.tiles.count; i++) {
        const quick_tile *tile = tile_map_at(&highway->ant.board.tiles, i);
        ant_box box = NO_BOX;
        const size_t count = survey(tile, quick_tile_box(tile->key), &box, NULL);
        for (int made = 0; count && made < 2; made++) {
            trail *trail = board_add_trail(world, count);
            if (!trail)
                return false;
            trail->box = box;
            trail->dx = highway->dx;
            trail->dy = highway->dy;
            survey(tile, box, &box, trail);
        }
    }
    return true;
}

static void forget_highway(cw_ant_world *world) {
    board_settle_trails(world);
    quick_end(&world->highway.ant);
    world->highway = (ant_highway){0};
}

cw_status leap_prove(cw_ant_world *world, uint64_t period, cw_error *error) {
    ant_highway *highway = &world->highway;
    bool holds;
    const cw_status status = check_period(world, period, &holds, error);
    if (status != CW_OK || !holds || (highway_moves(highway) && !add_trails(world))) {
        forget_highway(world);
        return status;
    }
    highway->period = period;
    lookout_rewind(&highway->lookout, &highway->ant);
    return CW_OK;
}

/* Brings the ant, the box and the trails up to the highway's periods and phase. */
static void show_progress(cw_ant_world *world) {
    const ant_highway *highway = &world->highway;
    const int64_t dx = highway->periods * highway->dx, dy = highway->periods * highway->dy;
    const quick_ant *ant = &highway->ant;
    int64_t x, y;
    quick_place(ant->tile, ant->at.cell, &x, &y);
    world->ants[0] = (cw_ant){x + dx, y + dy, ant_row_heading(&world->job.rule, quick_row(ant)),
                              ant_row_state(&world->job.rule, quick_row(ant))};
    world->tiles[0] = NULL;
    if (highway->periods) {
        box_include(&world->box, highway->box);
        box_include(&world->box, box_shifted(&highway->box, dx - highway->dx, dy - highway->dy));
    }
    ant_box read = {x, y, x, y};
    for (size_t i = world->settled_trails; i < world->trail_count; i += 2) {
        trail *whole = &world->trails[i], *part = whole + 1;
        whole->copies = highway->periods;
        part->box = box_shifted(&whole->box, dx, dy);
        part->copies = 1;
        part->count = 0;
        const tile_key key = quick_key(whole->box.left, whole->box.top);
        survey(tile_map_find(&ant->board.tiles, key.x, key.y), whole->box, &read, part);
    }
    box_include(&world->box, box_shifted(&read, dx, dy));
}

void leap_along(cw_ant_world *world, uint64_t steps, uint64_t stride) {
    ant_highway *highway = &world->highway;
    if (steps >= highway->period) {
        const int64_t periods =
            MIN((int64_t)(steps / highway->period), highway->clear_periods - highway->periods);
        highway->periods += periods;
        steps = (uint64_t)periods * highway->period;
    } else {
        steps = MIN(MIN(steps, stride), highway->period - highway->ant.steps);
        quick_walk(&highway->ant, steps); /* which cannot fail, as it has all its tiles */
    }
    world->steps += steps;
    if (highway->ant.steps == highway->period) {
        highway->periods++;
        lookout_rewind(&highway->lookout, &highway->ant);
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
