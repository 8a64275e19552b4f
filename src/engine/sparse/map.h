/* The sparse engine's tile map. A tile that is missing has an empty window. One that is neither
 * listed nor marked is asleep: its two copies are equal, and two generations would not change them.
 *
 * It is not a cells/tile_map.h. The kernels need a structure of arrays, to reach a neighbour's
 * cells with one multiplication and to read 64 marks at once, and a sweep deletes and renumbers
 * tiles. */
#ifndef ENGINE_SPARSE_MAP_H
#define ENGINE_SPARSE_MAP_H

#include "engine/sparse/kernels.h"

typedef struct tile_place {
    int64_t x, y;  /* of its top left cell */
    uint64_t hash; /* of that cell; 0 until the stats need it */
} tile_place;

extern const int NEIGHBOUR_X[NEIGHBOURS], NEIGHBOUR_Y[NEIGHBOURS];

typedef struct sparse_map {
    const sparse_kernels *kernels;
    int planes;
    const uint64_t *max_memory; /* its owner may raise it */
    uint32_t count, capacity;   /* NO_TILE included */
    int current;                /* which copy holds the cells */
    uint32_t listed;
    bool has_marks; /* that are yet to be listed */

    /* These share one mapping, and move when a tile is added. */
    uint32_t *cells;
    tile_place *places;
    tile_links *links;
    uint32_t *list; /* the tiles to step next */
    uint32_t *frontier;
    uint8_t *marks;
    uint32_t *table;
} sparse_map;

cw_status map_init(sparse_map *map, const sparse_kernels *kernels, int planes,
                   const uint64_t *max_memory, cw_error *error);
void map_free(sparse_map *map);
size_t map_bytes(const sparse_map *map);

static inline uint32_t *map_cells(const sparse_map *map, uint32_t tile, int copy) {
    return map->cells + (2 * (size_t)tile + (size_t)copy) * (size_t)map->planes * STEPPER_SIDE;
}

uint32_t map_find(const sparse_map *map, int64_t x, int64_t y);
/* Adds an empty tile where there is none. */
cw_status map_add(sparse_map *map, int64_t x, int64_t y, uint32_t *tile, cw_error *error);
/* Adds the missing neighbours that see these changes to a tile, and marks all who see them. */
cw_status map_spread(sparse_map *map, uint32_t tile, tile_outline changes, cw_error *error);

/* Both make a new list of the marked tiles, and clear the marks. The first keeps the listed ones.
 * The second is for the marks of a round, which are all on or beside listed tiles. */
void map_extend_list(sparse_map *map);
void map_replace_list(sparse_map *map);

/* Frees the tiles whose windows are empty, and numbers the others anew, neighbours together. `now`
 * is a round of no generations. */
void map_sweep(sparse_map *map, const sparse_round *now);

#endif
