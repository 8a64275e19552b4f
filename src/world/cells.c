/* The public calls that read and write a world's cells. */
#include "dense/cells.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/sized.h"
#include "world/world.h"

static cw_status count_box_cells(const cw_box *box, int64_t *cells, cw_error *error) {
    const int64_t reach = INT64_C(1) << 62;
    const int64_t corner[] = {box->x, box->y, box->z},
                  size[] = {box->width, box->height, box->depth};
    *cells = 1;
    for (int axis = 0; axis < 3; axis++)
        if (size[axis] < 0 || size[axis] >= reach || corner[axis] < -reach ||
            corner[axis] > reach || __builtin_mul_overflow(*cells, size[axis], cells))
            return FAIL(error, CW_ERROR_ARGUMENT, "the box has a negative size, or is too large");
    if (*cells == 0 && box->width && box->height)
        return FAIL(error, CW_ERROR_ARGUMENT, "the box has a depth of 0; in 2D it is 1");
    return CW_OK;
}

cw_status cw_world_read_cells(cw_world *world, const cw_box *box, uint8_t *states,
                              cw_error *error) {
    int64_t cells;
    TRY(count_box_cells(box, &cells, error));
    if (cells == 0)
        return CW_OK;
    memset(states, 0, (size_t)cells);
    return dense_read_box(world->grid, box, states, error);
}

typedef struct spelling {
    char text[68];
} spelling;

/* As many of the three numbers as the world has dimensions. */
static spelling spell(const cw_world *world, int64_t x, int64_t y, int64_t z) {
    spelling spelt;
    if (rule_dimensions(&world->setup.rule) == 3)
        snprintf(spelt.text, sizeof spelt.text, "%" PRId64 ", %" PRId64 ", %" PRId64, x, y, z);
    else
        snprintf(spelt.text, sizeof spelt.text, "%" PRId64 ", %" PRId64, x, y);
    return spelt;
}

static bool within(int64_t value, int64_t first, int64_t count) {
    return value >= first && value < first + count;
}

static cw_status check_states(const cw_world *world, const cw_box *box, const uint8_t *states,
                              cw_error *error) {
    const cw_box *extent = &world->grid->extent;
    const rule *rule = &world->setup.rule;
    for (int64_t z = box->z; z < box->z + box->depth; z++) {
        for (int64_t y = box->y; y < box->y + box->height; y++) {
            bool row_inside =
                within(y, extent->y, extent->height) && within(z, extent->z, extent->depth);
            for (int64_t x = box->x; x < box->x + box->width; x++, states++) {
                if (*states >= rule->states)
                    return FAIL(error, CW_ERROR_ARGUMENT,
                                "cell (%s) has state %d, but rule %s has states 0..%d",
                                spell(world, x, y, z).text, *states, rule->name, rule->states - 1);
                if (!(row_inside && within(x, extent->x, extent->width)) && *states)
                    return FAIL(error, CW_ERROR_ARGUMENT, "live cell (%s) lies outside the world",
                                spell(world, x, y, z).text);
            }
        }
    }
    return CW_OK;
}

cw_status cw_world_write_cells(cw_world *world, const cw_box *box, const uint8_t *states,
                               cw_error *error) {
    int64_t cells;
    TRY(count_box_cells(box, &cells, error));
    if (cells == 0)
        return CW_OK;
    TRY(check_states(world, box, states, error));
    return dense_write_box(world->grid, box, states, error);
}

void cw_census_init(cw_census *census, size_t struct_size) {
    sized_init(census, struct_size, &(cw_census){0}, sizeof *census);
}

cw_status cw_world_take_census(cw_world *world, cw_census *census, cw_error *error) {
    dense_census counted;
    TRY(dense_take_census(world->grid, &counted, &world->progress, error));
    const cw_box *bounds = &counted.bounds;
    snprintf(world->population_text, sizeof world->population_text, "%" PRIu64, counted.population);
    snprintf(world->bounds_text, sizeof world->bounds_text, "%s, %s",
             spell(world, bounds->x, bounds->y, bounds->z).text,
             spell(world, bounds->width, bounds->height, bounds->depth).text);
    cw_census ours = {
        .struct_size = sizeof ours,
        .population = counted.population,
        .population_text = world->population_text,
        .bounds = *bounds,
        .bounds_text = counted.population ? world->bounds_text : NULL,
        .hash = counted.hash,
    };
    sized_copy(census, &ours);
    return CW_OK;
}
