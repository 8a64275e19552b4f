#include "engine/sparse/map.h"

#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"

enum {
    GROUP = MARK_GROUP, /* the capacity is a whole number of these */
    SLOTS_PER_TILE = 2,
    /* Reading this many marks costs about as much as following one tile's links. */
    MARKS_PER_TILE = 128,
};
static const uint32_t MAX_TILES = UINT32_C(1) << 31;
static const uint32_t UNNUMBERED = UINT32_MAX;

const int NEIGHBOUR_X[NEIGHBOURS] = {-SPARSE_SIDE, SPARSE_SIDE, -ROW_SHIFT,
                                     ROW_SHIFT,    ROW_SHIFT,   -ROW_SHIFT};
const int NEIGHBOUR_Y[NEIGHBOURS] = {0, 0, -SPARSE_SIDE, SPARSE_SIDE, -SPARSE_SIDE, SPARSE_SIDE};

static size_t cell_bytes(const sparse_map *map) {
    return 2 * (size_t)map->planes * STEPPER_SIDE * sizeof *map->cells;
}

static size_t tile_bytes(const sparse_map *map) {
    return cell_bytes(map) + sizeof *map->places + sizeof *map->links + sizeof *map->list +
           sizeof *map->frontier + sizeof *map->marks + SLOTS_PER_TILE * sizeof *map->table;
}

size_t map_bytes(const sparse_map *map) {
    return (size_t)map->capacity * tile_bytes(map);
}

/* The slot of the tile at this place, or the free one where it belongs. */
static uint32_t *find_slot(const sparse_map *map, int64_t x, int64_t y) {
    const size_t slots = SLOTS_PER_TILE * (size_t)map->capacity;
    uint64_t mixed = (uint64_t)x * 0x9e3779b97f4a7c15 + (uint64_t)y * 0xc2b2ae3d27d4eb4f;
    mixed = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93;
    for (size_t slot = (size_t)((mixed >> 32) * slots >> 32);;
         slot = slot + 1 < slots ? slot + 1 : 0) {
        const uint32_t tile = map->table[slot];
        if (tile == NO_TILE || (map->places[tile].x == x && map->places[tile].y == y))
            return &map->table[slot];
    }
}

uint32_t map_find(const sparse_map *map, int64_t x, int64_t y) {
    return *find_slot(map, x, y);
}

static void fill_table(sparse_map *map) {
    memset(map->table, 0, SLOTS_PER_TILE * sizeof *map->table * map->capacity);
    for (uint32_t tile = 1; tile < map->count; tile++)
        *find_slot(map, map->places[tile].x, map->places[tile].y) = tile;
}

/* Moves the arrays to where another capacity has them. The mapping must be large enough for both.
 */
static void arrange(sparse_map *map, uint32_t capacity) {
    const size_t sizes[] = {sizeof *map->places, sizeof *map->links, sizeof *map->list,
                            sizeof *map->frontier, sizeof *map->marks};
    size_t starts[COUNT_OF(sizes) + 1] = {cell_bytes(map)};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        starts[i + 1] = starts[i] + sizes[i];
    char *memory = (char *)map->cells;
    for (size_t moved = 0; moved < COUNT_OF(sizes); moved++) {
        const size_t i = capacity > map->capacity ? COUNT_OF(sizes) - 1 - moved : moved;
        memmove(memory + starts[i] * capacity, memory + starts[i] * map->capacity,
                sizes[i] * map->count);
    }
    map->capacity = capacity;
    map->places = (tile_place *)(memory + starts[0] * capacity);
    map->links = (tile_links *)(memory + starts[1] * capacity);
    map->list = (uint32_t *)(memory + starts[2] * capacity);
    map->frontier = (uint32_t *)(memory + starts[3] * capacity);
    map->marks = (uint8_t *)(memory + starts[4] * capacity);
    map->table = (uint32_t *)(memory + starts[5] * capacity);
    memset(map->marks + map->count, 0, capacity - map->count);
    fill_table(map);
}

static cw_status grow(sparse_map *map, cw_error *error) {
    const size_t bytes = tile_bytes(map), least = (size_t)map->capacity + GROUP;
    const uint64_t cap = MIN(*map->max_memory, (uint64_t)MAX_TILES * bytes);
    if (least * bytes > cap)
        return FAIL(error, CW_ERROR_MEMORY,
                    "the pattern needs more memory than the cap of %.4g MiB in the sparse engine",
                    (double)cap / (1 << 20));
    const size_t wanted = MAX(least, 2 * (size_t)map->capacity);
    const size_t capacity = (size_t)MIN(wanted, cap / bytes / GROUP * GROUP);
    uint32_t *memory = map->cells ? memory_remap(map->cells, map_bytes(map), capacity * bytes)
                                  : memory_map(capacity * bytes);
    if (!memory)
        return FAIL_MEMORY(error);
    map->cells = memory;
    arrange(map, (uint32_t)capacity);
    return CW_OK;
}

cw_status map_init(sparse_map *map, const sparse_kernels *kernels, int planes,
                   const uint64_t *max_memory, cw_error *error) {
    *map = (struct sparse_map){.kernels = kernels, .planes = planes, .max_memory = max_memory};
    TRY(grow(map, error));
    map->count = 1;
    return CW_OK;
}

void map_free(sparse_map *map) {
    memory_unmap(map->cells, map_bytes(map));
}

/* For each side, the next one clockwise and the next one anticlockwise. */
static const uint8_t SIDES_BESIDE[NEIGHBOURS][2] = {
    [SIDE_W] = {SIDE_NW, SIDE_SW}, [SIDE_NW] = {SIDE_NE, SIDE_W}, [SIDE_NE] = {SIDE_E, SIDE_NW},
    [SIDE_E] = {SIDE_SE, SIDE_NE}, [SIDE_SE] = {SIDE_SW, SIDE_E}, [SIDE_SW] = {SIDE_W, SIDE_SE},
};

static cw_status add_unlinked(sparse_map *map, int64_t x, int64_t y, uint32_t *added,
                              cw_error *error) {
    if (map->count == map->capacity)
        TRY(grow(map, error));
    const uint32_t tile = *added = map->count++;
    *find_slot(map, x, y) = tile;
    map->places[tile] = (tile_place){x, y, 0};
    memset(map_cells(map, tile, 0), 0, cell_bytes(map));
    return CW_OK;
}

static void link_tiles(sparse_map *map, uint32_t tile, int side, uint32_t beside) {
    map->links[tile].to[side] = beside;
    map->links[beside].to[side ^ 1] = beside == NO_TILE ? NO_TILE : tile;
}

static void look_up_link(sparse_map *map, uint32_t tile, int side) {
    const tile_place place = map->places[tile];
    link_tiles(map, tile, side,
               map_find(map, place.x + NEIGHBOUR_X[side], place.y + NEIGHBOUR_Y[side]));
}

cw_status map_add(sparse_map *map, int64_t x, int64_t y, uint32_t *added, cw_error *error) {
    TRY(add_unlinked(map, x, y, added, error));
    for (int side = 0; side < NEIGHBOURS; side++)
        look_up_link(map, *added, side);
    return CW_OK;
}

/* Three of the new tile's neighbours are `tile` and two of its own, and need no search. */
static cw_status add_beside(sparse_map *map, uint32_t tile, int side, cw_error *error) {
    const tile_place place = map->places[tile];
    uint32_t added;
    TRY(add_unlinked(map, place.x + NEIGHBOUR_X[side], place.y + NEIGHBOUR_Y[side], &added, error));
    link_tiles(map, tile, side, added);
    look_up_link(map, added, side);
    for (int turn = 0; turn < 2; turn++) {
        const int ahead = SIDES_BESIDE[side][turn];
        look_up_link(map, added, ahead);
        link_tiles(map, added, SIDES_BESIDE[ahead][turn], map->links[tile].to[ahead]);
    }
    return CW_OK;
}

cw_status map_spread(sparse_map *map, uint32_t tile, tile_outline changes, cw_error *error) {
    map->has_marks = true;
    map->marks[tile] = 1;
    unsigned sides = 0;
    for (int side = 0; side < NEIGHBOURS; side++)
        sides |= (unsigned)outline_reaches(changes, side) << side;
    for (; sides; sides &= sides - 1) {
        const int side = __builtin_ctz(sides);
        if (map->links[tile].to[side] == NO_TILE)
            TRY(add_beside(map, tile, side, error));
        map->marks[map->links[tile].to[side]] = 1;
    }
    return CW_OK;
}

/* The list comes out in the order of memory, which the processor fetches ahead by itself. */
static void list_all_marks(sparse_map *map) {
    map->marks[NO_TILE] = 0;
    map->listed = map->kernels->list_marks(map->marks, map->count, map->list);
    map->has_marks = false;
}

static void mark_listed(sparse_map *map) {
    for (uint32_t i = 0; i < map->listed; i++)
        map->marks[map->list[i]] = 1;
}

void map_extend_list(sparse_map *map) {
    mark_listed(map);
    list_all_marks(map);
}

void map_replace_list(sparse_map *map) {
    if (map->listed >= map->count / MARKS_PER_TILE) {
        list_all_marks(map);
        return;
    }
    uint32_t *found = map->frontier, count = 0;
    uint8_t *marks = map->marks;
    marks[NO_TILE] = 0;
    for (uint32_t i = 0; i < map->listed; i++) {
        const uint32_t listed = map->list[i];
        for (int side = -1; side < NEIGHBOURS; side++) {
            const uint32_t tile = side < 0 ? listed : map->links[listed].to[side];
            found[count] = tile;
            count += marks[tile];
            marks[tile] = 0;
        }
    }
    memcpy(map->list, found, count * sizeof *found);
    map->listed = count;
    map->has_marks = false;
}

static void shrink(sparse_map *map) {
    const size_t bytes = map_bytes(map);
    const uint32_t capacity = map->capacity;
    arrange(map, (uint32_t)round_up(2 * (int64_t)map->count, GROUP));
    if (!memory_remap(map->cells, bytes, map_bytes(map)))
        arrange(map, capacity);
}

/* Numbers the tiles that are UNNUMBERED breadth first, so that neighbours lie near each other in
 * memory. Returns the first number that is left. */
static uint32_t number_by_neighbourhood(const sparse_map *map, uint32_t *numbers) {
    uint32_t *queue = map->list, next = 1, done = 1;
    for (uint32_t start = 1; start < map->count; start++) {
        if (numbers[start] != UNNUMBERED)
            continue;
        queue[next] = start;
        numbers[start] = next++;
        for (; done < next; done++) {
            for (int side = 0; side < NEIGHBOURS; side++) {
                const uint32_t beside = map->links[queue[done]].to[side];
                if (numbers[beside] != UNNUMBERED)
                    continue;
                queue[next] = beside;
                numbers[beside] = next++;
            }
        }
    }
    return next;
}

static void copy_tile(sparse_map *map, uint32_t to, uint32_t from) {
    memcpy(map_cells(map, to, 0), map_cells(map, from, 0), cell_bytes(map));
    map->places[to] = map->places[from];
    map->links[to] = map->links[from];
    map->marks[to] = map->marks[from];
}

/* Fills the free place, then the one that this frees, and so on. */
static void fill_places(sparse_map *map, uint32_t *sources, uint32_t place, uint32_t kept) {
    while (place < kept && sources[place] != place) {
        const uint32_t source = sources[place];
        copy_tile(map, place, source);
        sources[place] = place;
        place = source;
    }
}

/* Moves each tile to its number. `list` has the tile for each number. */
static void move_tiles(sparse_map *map, const uint32_t *numbers, uint32_t kept) {
    uint32_t *sources = map->list;
    sources[NO_TILE] = NO_TILE;
    for (uint32_t place = 1; place < kept; place++)
        if (numbers[place] == NO_TILE)
            fill_places(map, sources, place, kept);
    /* The rest are cycles. NO_TILE holds one tile of each while the others move up. */
    for (uint32_t place = 1; place < kept; place++) {
        if (sources[place] == place)
            continue;
        copy_tile(map, NO_TILE, place);
        sources[numbers[place]] = NO_TILE;
        fill_places(map, sources, place, kept);
    }
    memset(map_cells(map, NO_TILE, 0), 0, cell_bytes(map));
    map->places[NO_TILE] = (tile_place){0};
    map->links[NO_TILE] = (tile_links){0};
}

void map_sweep(sparse_map *map, const sparse_round *now) {
    uint32_t *numbers = map->frontier;
    numbers[NO_TILE] = NO_TILE;
    for (uint32_t tile = 1; tile < map->count; tile++)
        numbers[tile] = map->kernels->view_tile(now, tile, NULL) ? UNNUMBERED : NO_TILE;
    mark_listed(map);
    const uint32_t kept = number_by_neighbourhood(map, numbers);
    move_tiles(map, numbers, kept);
    for (uint32_t tile = 1; tile < kept; tile++)
        for (int side = 0; side < NEIGHBOURS; side++)
            map->links[tile].to[side] = numbers[map->links[tile].to[side]];
    memset(map->marks + kept, 0, map->count - kept);
    map->count = kept;
    list_all_marks(map);
    if (map->capacity > GROUP && kept < map->capacity / 8)
        shrink(map);
    else
        fill_table(map);
}
