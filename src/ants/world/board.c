#include <stdlib.h>
#include <string.h>

#include "ants/world/world.h"
#include "base/error.h"

cw_status board_check_memory(const cw_ant_world *world, const char *what, double bytes,
                             cw_error *error) {
    if ((double)world->memory.used + bytes <= (double)world->memory.cap)
        return CW_OK;
    return FAIL(error, CW_ERROR_MEMORY, "%s outgrows the memory cap of %.5g MiB", what,
                (double)world->memory.cap / (1 << 20));
}

static bool part_from(const ant_box *box, int64_t x, int64_t y, ant_box *part) {
    *part = (ant_box){x, y, MIN(x | (BOARD_TILE_SIDE - 1), box->right),
                      MIN(y | (BOARD_TILE_SIDE - 1), box->bottom)};
    return !box_is_empty(part);
}

bool first_part(const ant_box *box, ant_box *part) {
    return part_from(box, box->left, box->top, part);
}

bool next_part(const ant_box *box, ant_box *part) {
    return part->right < box->right ? part_from(box, part->right + 1, part->top, part)
                                    : part_from(box, box->left, part->bottom + 1, part);
}

static int64_t first_cell(int64_t spot, int zoom) {
    const __int128 cell = spot * ((__int128)1 << zoom), reach = INT64_C(1) << 62;
    return (int64_t)MAX(-reach, MIN(cell, reach));
}

ant_box cells_of_spots(const ant_box *spots, int zoom) {
    return (ant_box){first_cell(spots->left, zoom), first_cell(spots->top, zoom),
                     first_cell(spots->right + 1, zoom) - 1,
                     first_cell(spots->bottom + 1, zoom) - 1};
}

static void add_trail_to_tile(const cw_ant_world *world, const trail *trail, board_tile *tile) {
    const ant_box box = tile_box(tile->x, tile->y);
    if (!trail_meets(trail, &box))
        return;
    trail_add_colours(trail, &box, tile->cells, BOARD_TILE_SIDE);
    trail_add_tile_sums(trail, &box, &world->powers, &tile->of_trails);
    tile->is_counted = false;
}

static void fill_background(const ant_job *job, board_tile *tile) {
    for (int i = 0; i < BOARD_TILE_CELLS; i++)
        tile->cells[i] = (uint8_t)plain_background(job, tile->x + i % BOARD_TILE_SIDE,
                                                   tile->y + i / BOARD_TILE_SIDE);
}

cw_status board_reach(cw_ant_world *world, int64_t x, int64_t y, board_tile **tile,
                      cw_error *error) {
    if ((*tile = board_find(world, x, y)))
        return CW_OK;
    TRY(board_check_memory(world, "the board", (double)tile_map_bytes_each(&world->board), error));
    if (!(*tile = tile_map_add(&world->board, x & -BOARD_TILE_SIDE, y & -BOARD_TILE_SIDE)))
        return FAIL_MEMORY(error);
    if (board_is_endless(world))
        fill_background(&world->job, *tile);
    for (size_t i = 0; i < world->settled_trails; i++)
        add_trail_to_tile(world, &world->trails[i], *tile);
    return CW_OK;
}

cw_status board_lay_patch(cw_ant_world *world, cw_error *error) {
    const int64_t reach = world->job.patch, first = -reach & -BOARD_TILE_SIDE;
    if (reach < 0)
        return CW_OK;
    const double across = (double)ceil_div(reach + 1 - first, BOARD_TILE_SIDE);
    TRY(board_check_memory(world, "the patch", across * across * sizeof(board_tile), error));
    for (int64_t y = first; y <= reach; y += BOARD_TILE_SIDE)
        for (int64_t x = first; x <= reach; x += BOARD_TILE_SIDE) {
            board_tile *tile;
            TRY(board_reach(world, x, y, &tile, error));
            fill_background(&world->job, tile);
        }
    ant_box_add(&world->box, -reach, -reach);
    ant_box_add(&world->box, reach, reach);
    return CW_OK;
}

static void read_part(const cw_ant_world *world, const ant_box *part, uint8_t *colours,
                      size_t stride) {
    const board_tile *tile = board_find(world, part->left, part->top);
    const size_t width = (size_t)(part->right - part->left + 1);
    uint8_t *row = colours;
    for (int64_t y = part->top; y <= part->bottom; y++, row += stride)
        if (tile)
            memcpy(row, &tile->cells[place_in_tile(part->left, y)], width);
        else if (!board_is_endless(world))
            memset(row, 0, width);
        else
            for (int64_t x = part->left; x <= part->right; x++)
                row[x - part->left] = (uint8_t)plain_background(&world->job, x, y);
    for (size_t i = tile ? world->settled_trails : 0; i < world->trail_count; i++)
        trail_add_colours(&world->trails[i], part, colours, stride);
}

void board_read(const cw_ant_world *world, const ant_box *box, uint8_t *colours, size_t stride) {
    ant_box part;
    for (bool more = first_part(box, &part); more; more = next_part(box, &part))
        read_part(world, &part,
                  colours + (size_t)(part.top - box->top) * stride + (part.left - box->left),
                  stride);
}

trail *board_add_trail(cw_ant_world *world, size_t cells) {
    if (world->trail_count == world->trail_capacity) {
        const size_t capacity = 2 * world->trail_capacity + 8;
        trail *trails =
            budget_grow(&world->memory, world->trails, world->trail_capacity * sizeof *trails,
                        capacity * sizeof *trails);
        if (!trails)
            return NULL;
        world->trails = trails;
        world->trail_capacity = capacity;
    }
    trail *added = &world->trails[world->trail_count];
    *added = (trail){.cells = budget_allocate(&world->memory, cells * sizeof(trail_cell)),
                     .capacity = cells};
    if (!added->cells)
        return NULL;
    world->trail_count++;
    return added;
}

static void free_trail(cw_ant_world *world, const trail *trail) {
    budget_free(&world->memory, trail->cells, trail->capacity * sizeof *trail->cells);
}

void board_settle_trails(cw_ant_world *world) {
    for (size_t i = world->settled_trails; i < world->trail_count; i++) {
        const trail trail = world->trails[i];
        if (!trail.copies || !trail.count) {
            free_trail(world, &trail);
            continue;
        }
        for (size_t number = 0; number < world->board.count; number++)
            add_trail_to_tile(world, &trail, tile_map_at(&world->board, number));
        world->trails[world->settled_trails++] = trail;
    }
    world->trail_count = world->settled_trails;
}

void board_free_trails(cw_ant_world *world) {
    for (size_t i = 0; i < world->trail_count; i++)
        free_trail(world, &world->trails[i]);
    budget_free(&world->memory, world->trails, world->trail_capacity * sizeof *world->trails);
    world->trails = NULL;
    world->trail_count = world->settled_trails = world->trail_capacity = 0;
}

static cw_status check_trail_fits(const cw_ant_world *world, const trail *trail, cw_error *error) {
    const int64_t pace = MIN(MAX(llabs(trail->dx), llabs(trail->dy)), BOARD_TILE_SIDE);
    const double tiles = trail->count ? (double)(trail->copies * pace) / BOARD_TILE_SIDE : 0;
    return board_check_memory(world, "the highway, cell by cell,",
                              (tiles - (double)world->board.count) * sizeof(board_tile), error);
}

static cw_status reach_along(cw_ant_world *world, const trail *trail, cw_error *error) {
    for (int64_t copy = 0; copy < trail->copies; copy++) {
        const ant_box box = box_shifted(&trail->box, copy * trail->dx, copy * trail->dy);
        ant_box part;
        board_tile *tile;
        for (bool more = first_part(&box, &part); more; more = next_part(&box, &part))
            TRY(board_reach(world, part.left, part.top, &tile, error));
        if (copy % (1 << 12) == 0)
            TRY(progress_poll(&world->progress, error));
    }
    return CW_OK;
}

cw_status board_lay_trails(cw_ant_world *world, cw_error *error) {
    if (!world->trail_count)
        return CW_OK;
    for (size_t i = 0; i < world->trail_count; i++)
        TRY(check_trail_fits(world, &world->trails[i], error));
    const ant_highway highway = world->highway;
    leap_end(world);
    world->laid.period = highway.period;
    world->laid.dx = highway.dx;
    world->laid.dy = highway.dy;
    for (size_t i = 0; i < world->trail_count; i++)
        TRY(reach_along(world, &world->trails[i], error));
    board_free_trails(world);
    for (size_t i = 0; i < world->board.count; i++)
        ((board_tile *)tile_map_at(&world->board, i))->of_trails = (trail_sums){0};
    return CW_OK;
}
