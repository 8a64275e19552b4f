/* What a highway leaves behind, in closed form. Each period changes the board in the same way, a
 * little further on, so the board is what it was plus a row of shifted copies of one change.
 * Colours, populations and the hash are all sums over those copies. */
#ifndef ANTS_WORLD_TRAIL_H
#define ANTS_WORLD_TRAIL_H

#include "ants/box.h"

enum {
    TRAIL_SIDE = 128
};

typedef struct trail_cell {
    uint8_t x, y; /* from the corner of the first copy's box */
    uint8_t before, after;
} trail_cell;

/* A period's change is cut into trails whose boxes have sides of at most TRAIL_SIDE. */
typedef struct trail {
    ant_box box; /* of the first copy */
    int64_t dx, dy, copies;
    trail_cell *cells;
    size_t count, capacity;
} trail;

/* From first to last, both included; none if first is greater. */
typedef struct copy_range {
    int64_t first, last;
} copy_range;

/* Keeps the k for which start + k * step is from low to high. */
void copy_range_narrow(copy_range *range, __int128 start, __int128 step, __int128 low,
                       __int128 high);
/* Keeps the k for which `moving`, shifted by k * (dx, dy), meets `fixed`. */
void copy_range_meet(copy_range *range, const ant_box *moving, int64_t dx, int64_t dy,
                     const ant_box *fixed);

/* The box of all copies. */
ant_box trail_extent(const trail *trail);
/* False if no copy's box meets this one. */
bool trail_meets(const trail *trail, const ant_box *box);

/* What trails add to a census. The population wraps round when they take cells away. */
typedef struct trail_sums {
    uint64_t population, hash;
} trail_sums;

/* The hashes of one cell at each place along the sides of a tile or a trail's box. */
typedef struct tile_powers {
    uint64_t across[TRAIL_SIDE], down[TRAIL_SIDE];
} tile_powers;

void trail_add_sums(const trail *trail, const tile_powers *powers, trail_sums *sums);

/* Adds its changes within a box to that box's colours, whose rows are `stride` apart. */
void trail_add_colours(const trail *trail, const ant_box *box, uint8_t *colours, size_t stride);
/* The same within a tile's box, to its sums. */
void trail_add_tile_sums(const trail *trail, const ant_box *box, const tile_powers *powers,
                         trail_sums *sums);

typedef struct spot_sums {
    __int128 population, colours;
} spot_sums;

/* A box of spots, each 2^zoom cells a side. */
typedef struct spot_grid {
    ant_box box;
    int zoom; /* at most 63, where the plane has four spots */
    spot_sums *sums;
} spot_grid;

static inline spot_sums *spot_grid_at(const spot_grid *grid, int64_t x, int64_t y) {
    const ant_box *box = &grid->box;
    return grid->sums + ((y >> grid->zoom) - box->top) * (box->right - box->left + 1) +
           ((x >> grid->zoom) - box->left);
}

/* Adds `sign` times its changes within a box of cells, all of which the grid covers. */
void trail_add_spots(const trail *trail, const ant_box *box, int sign, const spot_grid *grid);

#endif
