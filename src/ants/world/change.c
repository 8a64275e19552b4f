/* Reading and changing a world's cells, ants and visits. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "ants/world/world.h"
#include "base/error.h"
#include "base/sized.h"

enum {
    MAX_ANTS = 1 << 20
};

static bool is_span(int64_t start, int64_t length) {
    const int64_t reach = INT64_C(1) << 62;
    return length >= 0 && start > -reach && start <= reach - length;
}

static cw_status read_box(const cw_box *given, ant_box *box, cw_error *error) {
    if (!is_span(given->x, given->width) || !is_span(given->y, given->height))
        return FAIL(error, CW_ERROR_ARGUMENT, "a box lies within 2^62 cells of the origin");
    *box = (ant_box){given->x, given->y, given->x + given->width - 1, given->y + given->height - 1};
    return CW_OK;
}

/* The place of a cell in a box's array. */
static size_t place_in(const ant_box *box, int64_t x, int64_t y) {
    return (size_t)((y - box->top) * (box->right - box->left + 1) + (x - box->left));
}

cw_status cw_ant_world_read(const cw_ant_world *world, const cw_box *given, uint8_t *colours,
                            cw_error *error) {
    ant_box box;
    TRY(read_box(given, &box, error));
    board_read(world, &box, colours, (size_t)given->width);
    return CW_OK;
}

static cw_status check_colours(const cw_ant_world *world, const cw_box *box, const uint8_t *colours,
                               cw_error *error) {
    const int count = world->job.rule.colours;
    for (int64_t i = 0; i < box->width * box->height; i++)
        if (colours[i] >= count)
            return FAIL(error, CW_ERROR_INPUT,
                        "the cell at (%" PRId64 ", %" PRId64
                        ") has colour %d, but the rule's colours end at %d",
                        box->x + i % box->width, box->y + i / box->width, colours[i], count - 1);
    return CW_OK;
}

static bool part_differs(const cw_ant_world *world, const ant_box *box, const ant_box *part,
                         const uint8_t *colours) {
    uint8_t now[BOARD_TILE_CELLS];
    board_read(world, part, now, BOARD_TILE_SIDE);
    for (int64_t y = part->top; y <= part->bottom; y++)
        if (memcmp(now + (y - part->top) * BOARD_TILE_SIDE, colours + place_in(box, part->left, y),
                   (size_t)(part->right - part->left + 1)) != 0)
            return true;
    return false;
}

static void write_part(cw_ant_world *world, const ant_box *box, const ant_box *part,
                       const uint8_t *colours) {
    board_tile *tile = board_find(world, part->left, part->top);
    if (!tile)
        return;
    for (int64_t y = part->top; y <= part->bottom; y++)
        for (int64_t x = part->left; x <= part->right; x++) {
            uint8_t *cell = &tile->cells[place_in_tile(x, y)];
            if (*cell != colours[place_in(box, x, y)])
                ant_box_add(&world->box, x, y);
            *cell = colours[place_in(box, x, y)];
        }
    tile->is_counted = false;
}

cw_status cw_ant_world_write(cw_ant_world *world, const cw_box *given, const uint8_t *colours,
                             cw_error *error) {
    ant_box box, part;
    TRY(read_box(given, &box, error));
    TRY(check_colours(world, given, colours, error));
    /* All tiles first, so that nothing is left half written. */
    bool differs = false;
    for (bool more = first_part(&box, &part); more; more = next_part(&box, &part))
        if (part_differs(world, &box, &part, colours)) {
            board_tile *tile;
            differs = true;
            TRY(board_reach(world, part.left, part.top, &tile, error));
        }
    if (!differs)
        return CW_OK;
    leap_end(world);
    for (bool more = first_part(&box, &part); more; more = next_part(&box, &part))
        write_part(world, &box, &part, colours);
    return CW_OK;
}

static cw_status check_ant(const ant_rule *rule, const cw_ant *ant, size_t number,
                           cw_error *error) {
    const int headings = lattice_headings((int)rule->lattice);
    if (!is_span(ant->x, 1) || !is_span(ant->y, 1))
        return FAIL(error, CW_ERROR_ARGUMENT, "ant %zu is not within 2^62 cells of the origin",
                    number);
    if (ant->heading < 0 || ant->heading >= headings)
        return FAIL(error, CW_ERROR_ARGUMENT, "ant %zu needs a heading from 0 to %d", number,
                    headings - 1);
    if (!lattice_allows((int)rule->lattice, ant->x, ant->y, ant->heading))
        return FAIL(error, CW_ERROR_ARGUMENT,
                    "ant %zu has a heading that its triangle lacks: one that points %s", number,
                    ant->heading % 2 ? "up has N, SE and SW" : "down has NE, S and NW");
    if (ant->state < 0 || ant->state >= rule->states)
        return FAIL(error, CW_ERROR_ARGUMENT, "ant %zu is in a state that the rule lacks", number);
    return CW_OK;
}

cw_status cw_ant_world_set_ants(cw_ant_world *world, const cw_ant *ants, size_t count,
                                cw_error *error) {
    if (!ants || !count || count > MAX_ANTS)
        return FAIL(error, CW_ERROR_ARGUMENT, "a world needs a list of 1 to 2^20 ants");
    for (size_t i = 0; i < count; i++)
        TRY(check_ant(&world->job.rule, &ants[i], i + 1, error));
    cw_ant *copy = malloc(count * sizeof *copy);
    board_tile **tiles = (board_tile **)calloc(count, sizeof(board_tile *));
    if (!copy || !tiles) {
        free(copy);
        free((void *)tiles);
        return FAIL_MEMORY(error);
    }
    memcpy(copy, ants, count * sizeof *copy);
    leap_end(world);
    free(world->ants);
    free((void *)world->tiles);
    world->ants = copy;
    world->tiles = tiles;
    world->ant_count = count;
    for (size_t i = 0; i < count; i++)
        ant_box_add(&world->box, copy[i].x, copy[i].y);
    return CW_OK;
}

cw_status cw_ant_world_set_steps(cw_ant_world *world, uint64_t steps, cw_error *error) {
    if (steps > ANT_WORLD_MAX_STEPS)
        return FAIL(error, CW_ERROR_ARGUMENT, "a step count is at most 2^62");
    watch_reset(&world->watch, &world->memory);
    world->steps = steps;
    return CW_OK;
}

cw_status cw_ant_world_extend_box(cw_ant_world *world, const cw_box *given, cw_error *error) {
    ant_box box;
    TRY(read_box(given, &box, error));
    if (!box_is_empty(&box))
        box_include(&world->box, box);
    return CW_OK;
}

static cw_status check_visits(const cw_ant_world *world, cw_error *error) {
    if (world->keeps_visits)
        return CW_OK;
    return FAIL(error, CW_ERROR_ARGUMENT, "this world was made without a map of visits");
}

static void add_visits(const board_tile *tile, const ant_box *spots, int zoom, uint64_t *visits,
                       uint64_t *last_visits) {
    const ant_box cells = cells_of_spots(spots, zoom), whole = tile_box(tile->x, tile->y);
    const ant_box part = box_overlap(&cells, &whole);
    if (box_is_empty(&part))
        return;
    for (int64_t y = part.top; y <= part.bottom; y++)
        for (int64_t x = part.left; x <= part.right; x++) {
            const cell_visits *cell = &tile->visits[place_in_tile(x, y)];
            const size_t at = place_in(spots, x >> zoom, y >> zoom);
            if (visits)
                visits[at] += cell->count;
            if (last_visits)
                last_visits[at] = MAX(last_visits[at], cell->last);
        }
}

cw_status cw_ant_world_read_visits(const cw_ant_world *world, const cw_view *view, uint64_t *visits,
                                   uint64_t *last_visits, cw_error *error) {
    cw_view ours = {.struct_size = sizeof ours};
    ant_box spots;
    TRY(check_visits(world, error));
    TRY(sized_read(&ours, view, error));
    TRY(board_check_view(&ours, error));
    TRY(read_box(&ours.box, &spots, error));
    const size_t bytes = (size_t)(ours.box.width * ours.box.height) * sizeof(uint64_t);
    if (visits)
        memset(visits, 0, bytes);
    if (last_visits)
        memset(last_visits, 0, bytes);
    for (size_t i = 0; i < world->board.count && bytes; i++)
        add_visits(tile_map_at(&world->board, i), &spots, MIN(ours.zoom, 63), visits, last_visits);
    return CW_OK;
}

cw_status cw_ant_world_write_visits(cw_ant_world *world, const cw_box *given,
                                    const uint64_t *visits, const uint64_t *last_visits,
                                    cw_error *error) {
    ant_box box;
    board_tile *tile;
    TRY(check_visits(world, error));
    TRY(read_box(given, &box, error));
    const int64_t width = given->width, count = width * given->height;
    for (int64_t i = 0; i < count; i++)
        if (visits[i] || last_visits[i])
            TRY(board_reach(world, box.left + i % width, box.top + i / width, &tile, error));
    for (int64_t i = 0; i < count; i++) {
        const int64_t x = box.left + i % width, y = box.top + i / width;
        if ((tile = board_find(world, x, y)))
            tile->visits[place_in_tile(x, y)] = (cell_visits){visits[i], last_visits[i]};
    }
    return CW_OK;
}

static int in_reading_order(const void *a, const void *b) {
    const tile_key *first = a, *second = b;
    return (first->y > second->y) - (first->y < second->y)
               ?: (first->x > second->x) - (first->x < second->x);
}

cw_status cw_ant_world_list_tiles(cw_ant_world *world, cw_ant_tile_fn take_tile, void *user,
                                  cw_error *error) {
    TRY(board_lay_trails(world, error));
    const size_t count = world->board.count;
    tile_key *keys = malloc((count + 1) * sizeof *keys);
    if (!keys)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        keys[i] = *(const tile_key *)tile_map_at(&world->board, i);
    qsort(keys, count, sizeof *keys, in_reading_order);
    bool goes_on = true;
    for (const tile_key *key = keys; key < keys + count && goes_on; key++)
        goes_on = take_tile(user, &(cw_box){key->x, key->y, 0, BOARD_TILE_SIDE, BOARD_TILE_SIDE, 1},
                            board_find(world, key->x, key->y)->cells);
    free(keys);
    return goes_on ? CW_OK : FAIL(error, CW_CANCELLED, "cancelled");
}
