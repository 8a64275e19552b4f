#include "ants/world/trail.h"

#include "cells/hash.h"

static __int128 divide_down(__int128 a, __int128 b) {
    return a / b - (a % b < 0);
}

void copy_range_narrow(copy_range *range, __int128 start, __int128 step, __int128 low,
                       __int128 high) {
    if (step < 0) {
        copy_range_narrow(range, -start, -step, -high, -low);
        return;
    }
    __int128 first = range->first, last = range->last;
    if (step) {
        const __int128 enters = -divide_down(start - low, step);
        const __int128 leaves = divide_down(high - start, step);
        first = MAX(first, enters);
        last = MIN(last, leaves);
    }
    const bool is_none = first > last || (!step && (start < low || start > high));
    *range = is_none ? (copy_range){0, -1} : (copy_range){(int64_t)first, (int64_t)last};
}

void copy_range_meet(copy_range *range, const ant_box *moving, int64_t dx, int64_t dy,
                     const ant_box *fixed) {
    copy_range_narrow(range, 0, dx, (__int128)fixed->left - moving->right,
                      (__int128)fixed->right - moving->left);
    copy_range_narrow(range, 0, dy, (__int128)fixed->top - moving->bottom,
                      (__int128)fixed->bottom - moving->top);
}

ant_box trail_extent(const trail *trail) {
    const int64_t last = trail->copies - 1;
    ant_box extent = trail->box;
    box_include(&extent, box_shifted(&trail->box, last * trail->dx, last * trail->dy));
    return extent;
}

bool trail_meets(const trail *trail, const ant_box *box) {
    if (!boxes_meet(trail_extent(trail), *box))
        return false;
    copy_range range = {0, trail->copies - 1};
    copy_range_meet(&range, &trail->box, trail->dx, trail->dy, box);
    return range.first <= range.last;
}

/* The copies of one cell that lie in a box. */
typedef struct cell_run {
    int64_t x, y, count;
    int population, colour; /* what each adds */
} cell_run;

static cell_run run_within(const trail *trail, trail_cell cell, const ant_box *box) {
    const int64_t x = trail->box.left + cell.x, y = trail->box.top + cell.y;
    copy_range range = {0, trail->copies - 1};
    if (trail->copies == 1)
        range.last -= !ant_box_has(box, x, y);
    else
        copy_range_meet(&range, &(ant_box){x, y, x, y}, trail->dx, trail->dy, box);
    return (cell_run){x + range.first * trail->dx, y + range.first * trail->dy,
                      range.last - range.first + 1, !!cell.after - !!cell.before,
                      cell.after - cell.before};
}

static void pass(const trail *trail, cell_run *run, int64_t copies) {
    run->x += copies * trail->dx;
    run->y += copies * trail->dy;
    run->count -= copies;
}

static uint64_t hash_of_change(const tile_powers *powers, int64_t x, int64_t y, int change) {
    return hash_multiply(hash_multiply(powers->across[x], powers->down[y]),
                         (uint64_t)floor_mod(change, (int64_t)HASH_MODULUS));
}

/* 1 + ratio + ratio^2 and so on, for so many terms. */
static uint64_t geometric_sum(uint64_t ratio, int64_t terms) {
    uint64_t sum = 0, block = 1; /* the sum of the first 2^i terms */
    for (; terms; terms >>= 1) {
        if (terms & 1)
            sum = hash_add(hash_multiply(sum, ratio), block);
        block = hash_multiply(block, hash_add(ratio, 1));
        ratio = hash_multiply(ratio, ratio);
    }
    return sum;
}

void trail_add_sums(const trail *trail, const tile_powers *powers, trail_sums *sums) {
    uint64_t population = 0, hash = 0;
    for (const trail_cell *cell = trail->cells; cell < trail->cells + trail->count; cell++) {
        population += (uint64_t)(!!cell->after - !!cell->before);
        hash = hash_add(hash, hash_of_change(powers, cell->x, cell->y, cell->after - cell->before));
    }
    hash = hash_multiply(hash, hash_at(trail->box.left, trail->box.top, 0));
    hash = hash_multiply(hash, geometric_sum(hash_at(trail->dx, trail->dy, 0), trail->copies));
    sums->population += population * (uint64_t)trail->copies;
    sums->hash = hash_add(sums->hash, hash);
}

void trail_add_colours(const trail *trail, const ant_box *box, uint8_t *colours, size_t stride) {
    if (!trail_meets(trail, box))
        return;
    for (size_t i = 0; i < trail->count; i++)
        for (cell_run run = run_within(trail, trail->cells[i], box); run.count;
             pass(trail, &run, 1))
            colours[(size_t)(run.y - box->top) * stride + (size_t)(run.x - box->left)] +=
                (uint8_t)run.colour;
}

void trail_add_tile_sums(const trail *trail, const ant_box *box, const tile_powers *powers,
                         trail_sums *sums) {
    uint64_t hash = 0;
    for (size_t i = 0; i < trail->count; i++)
        for (cell_run run = run_within(trail, trail->cells[i], box); run.count;
             pass(trail, &run, 1)) {
            sums->population += (uint64_t)run.population;
            hash = hash_add(
                hash, hash_of_change(powers, run.x - box->left, run.y - box->top, run.colour));
        }
    sums->hash = hash_add(sums->hash, hash_multiply(hash, hash_at(box->left, box->top, 0)));
}

/* How many steps from a place, up to `most`, leave its spot. */
static int64_t steps_in_spot(int64_t place, int64_t step, int zoom, int64_t most) {
    if (!step || most == 1)
        return most;
    const uint64_t room = (uint64_t)(step > 0 ? ~place : place) & ((UINT64_C(1) << zoom) - 1);
    const uint64_t steps = room / (uint64_t)(step > 0 ? step : -step) + 1;
    return (int64_t)MIN(steps, (uint64_t)most);
}

static void add_to_spot(const spot_grid *grid, int64_t x, int64_t y, int64_t times, int population,
                        int colour) {
    spot_sums *sums = spot_grid_at(grid, x, y);
    sums->population += (__int128)times * population;
    sums->colours += (__int128)times * colour;
}

static void add_cell_by_cell(const trail *trail, const ant_box *box, int sign,
                             const spot_grid *grid) {
    for (const trail_cell *cell = trail->cells; cell < trail->cells + trail->count; cell++)
        for (cell_run run = run_within(trail, *cell, box); run.count;) {
            int64_t copies = steps_in_spot(run.x, trail->dx, grid->zoom, run.count);
            copies = steps_in_spot(run.y, trail->dy, grid->zoom, copies);
            add_to_spot(grid, run.x, run.y, sign * copies, run.population, run.colour);
            pass(trail, &run, copies);
        }
}

/* Copies that lie whole in one spot are added at once. */
void trail_add_spots(const trail *trail, const ant_box *box, int sign, const spot_grid *grid) {
    if (!trail_meets(trail, box))
        return;
    const int zoom = grid->zoom;
    int population = 0, colour = 0;
    for (const trail_cell *cell = trail->cells; cell < trail->cells + trail->count; cell++) {
        population += !!cell->after - !!cell->before;
        colour += cell->after - cell->before;
    }
    copy_range range = {0, trail->copies - 1};
    copy_range_meet(&range, &trail->box, trail->dx, trail->dy, box);
    for (struct trail part = *trail; range.first <= range.last; range.first += part.copies) {
        part.box = box_shifted(&trail->box, range.first * trail->dx, range.first * trail->dy);
        part.copies = steps_in_spot(part.box.left, part.dx, zoom, range.last - range.first + 1);
        part.copies = steps_in_spot(part.box.right, part.dx, zoom, part.copies);
        part.copies = steps_in_spot(part.box.top, part.dy, zoom, part.copies);
        part.copies = steps_in_spot(part.box.bottom, part.dy, zoom, part.copies);
        const ant_box all = trail_extent(&part);
        if (all.left >> zoom == all.right >> zoom && all.top >> zoom == all.bottom >> zoom &&
            ant_box_has(box, all.left, all.top) && ant_box_has(box, all.right, all.bottom))
            add_to_spot(grid, all.left, all.top, sign * part.copies, population, colour);
        else
            add_cell_by_cell(&part, box, sign, grid);
    }
}
