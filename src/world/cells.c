/* The public calls that read and write a world's cells. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/sized.h"
#include "engine/dense/bands.h"
#include "world/world.h"

enum {
    PIECE_CELLS = 1 << 20
};

static bool has_live_background(const cw_world *world) {
    return rule_background(world->setup.rule, (bool)mp_isodd(&world->generation));
}

/* The part of a box that lies in a 2D world; all 0 if there is none. */
static cw_box part_inside(const cw_world *world, const cw_box *box) {
    const cw_box all = topology_extent_round(&world->setup.topology, box), *extent = &all;
    cw_box part = {MAX(box->x, extent->x), MAX(box->y, extent->y), .depth = 1};
    int64_t right = MIN(box->x + box->width, extent->x + extent->width);
    int64_t bottom = MIN(box->y + box->height, extent->y + extent->height);
    if (right <= part.x || bottom <= part.y || box->z > 0 || box->z + box->depth <= 0)
        return (cw_box){0};
    part.width = right - part.x;
    part.height = bottom - part.y;
    return part;
}

static int64_t offset_in(const cw_box *box, int64_t x, int64_t y) {
    return (-box->z * box->height + (y - box->y)) * box->width + (x - box->x);
}

cw_status cw_world_read_cells(cw_world *world, const cw_box *box, uint8_t *states,
                              cw_error *error) {
    int64_t cells;
    TRY(world_count_box_cells(box, &cells, error));
    if (cells == 0)
        return CW_OK;
    memset(states, 0, (size_t)cells);
    TRY(selector_copy_box(&world->selector, box, states, false, error));
    const cw_box part = has_live_background(world) ? part_inside(world, box) : (cw_box){0};
    for (int64_t y = part.y; y < part.y + part.height; y++)
        invert_states(states + offset_in(box, part.x, y), part.width);
    return CW_OK;
}

typedef struct spelling {
    char text[68];
} spelling;

/* As many of the three numbers as the world has dimensions. */
static spelling spell(const cw_world *world, int64_t x, int64_t y, int64_t z) {
    spelling spelt;
    if (world->setup.rule->dimensions == 3)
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
    const cw_box all = topology_extent_round(&world->setup.topology, box), *extent = &all;
    const rule *rule = world->setup.rule;
    for (int64_t z = box->z; z < box->z + box->depth; z++) {
        for (int64_t y = box->y; y < box->y + box->height; y++) {
            bool row_inside =
                within(y, extent->y, extent->height) && within(z, extent->z, extent->depth);
            for (int64_t x = box->x; x < box->x + box->width; x++, states++) {
                if (*states >= rule->states)
                    return FAIL(error, CW_ERROR_ARGUMENT,
                                "cell (%s) has state %d, but rule %s has states 0..%d",
                                spell(world, x, y, z).text, *states, BRIEF(rule->name),
                                rule->states - 1);
                if (!(row_inside && within(x, extent->x, extent->width)) && *states)
                    return FAIL(error, CW_ERROR_ARGUMENT, "live cell (%s) lies outside the world",
                                spell(world, x, y, z).text);
            }
        }
    }
    return CW_OK;
}

/* The caller's states stay as they are, so they are inverted a piece at a time. */
static cw_status write_inverted(cw_world *world, const cw_box *box, const uint8_t *states,
                                uint8_t *inverted, cw_error *error) {
    const cw_box part = part_inside(world, box);
    const int64_t width = MIN(part.width, PIECE_CELLS), height = PIECE_CELLS / MAX(width, 1);
    for (int64_t y = 0; y < part.height; y += height)
        for (int64_t x = 0; x < part.width; x += width) {
            const cw_box piece = {
                part.x + x, part.y + y, 0, MIN(width, part.width - x), MIN(height, part.height - y),
                1};
            for (int64_t row = 0; row < piece.height; row++)
                memcpy(inverted + row * piece.width,
                       states + offset_in(box, piece.x, piece.y + row), (size_t)piece.width);
            invert_states(inverted, piece.width * piece.height);
            TRY(selector_copy_box(&world->selector, &piece, inverted, true, error));
        }
    return CW_OK;
}

cw_status cw_world_write_cells(cw_world *world, const cw_box *box, const uint8_t *states,
                               cw_error *error) {
    int64_t cells;
    TRY(world_count_box_cells(box, &cells, error));
    if (cells == 0)
        return CW_OK;
    TRY(check_states(world, box, states, error));
    if (!has_live_background(world))
        return selector_copy_box(&world->selector, box, (uint8_t *)states, true, error);
    uint8_t *inverted = malloc((size_t)MIN(cells, PIECE_CELLS));
    cw_status status =
        inverted ? write_inverted(world, box, states, inverted, error) : FAIL_MEMORY(error);
    free(inverted);
    return status;
}

static cw_status clear_band(void *context, const band *band, cw_error *error) {
    (void)context, (void)error;
    memset(band->rows, 0, (size_t)(band->count * band->grid->row_words) * sizeof *band->rows);
    return CW_OK;
}

cw_status world_clear_cells(cw_world *world, cw_error *error) {
    selector *selector = &world->selector;
    if (!setup_is_bounded(&selector->setup))
        return selector_clear(selector, error);
    dense_grid *grid = dense_grid_of(selector->universe);
    const band_visit visit = {clear_band, .count = grid->rows, .write = true,
                              .progress = selector->universe->progress, .activity = "clearing"};
    return dense_visit_bands(grid, &visit, error);
}

void cw_census_init(cw_census *census, size_t struct_size) {
    sized_init(census, struct_size, &(cw_census){0}, sizeof *census);
}

static cw_status spell_bounds(cw_world *world, const big_stats *counted, const cw_box *bounds,
                              cw_error *error) {
    if (world->setup.rule->dimensions < 3)
        return world_spell_numbers(
            (const mp_int *[]){&counted->x, &counted->y, &counted->width, &counted->height}, 4,
            &world->bounds_text, error);
    char *text;
    if (asprintf(&text, "%s, %s", spell(world, bounds->x, bounds->y, bounds->z).text,
                 spell(world, bounds->width, bounds->height, bounds->depth).text) < 0)
        return FAIL_MEMORY(error);
    free(world->bounds_text);
    world->bounds_text = text;
    return CW_OK;
}

cw_status world_take_stats(cw_world *world, big_stats *stats, cw_error *error) {
    return big_stats_init(stats, error) ?: selector_take_stats(&world->selector, stats, error);
}

static cw_status spell_stats(cw_world *world, const big_stats *counted, cw_census *census,
                             cw_error *error) {
    cw_census ours = {.struct_size = sizeof ours, .bounds = big_stats_capped(counted).bounds};
    TRY(world_spell_numbers((const mp_int *[]){&counted->population}, 1, &world->population_text,
                            error));
    TRY(spell_bounds(world, counted, &ours.bounds, error));
    ours.population = big_capped(&counted->population);
    ours.population_text = world->population_text;
    ours.bounds_text = ours.population ? world->bounds_text : NULL;
    ours.hash = counted->hash;
    sized_copy(census, &ours);
    return CW_OK;
}

cw_status cw_world_take_census(cw_world *world, cw_census *census, cw_error *error) {
    big_stats counted;
    cw_status status =
        world_take_stats(world, &counted, error) ?: spell_stats(world, &counted, census, error);
    big_stats_free(&counted);
    return status;
}
