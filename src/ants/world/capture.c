/* Frames of an ant world. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "ants/world/world.h"
#include "base/error.h"
#include "base/sized.h"
#include "cells/hash.h"

enum {
    MAX_ZOOM = 4096,
    BLOCK_SIDE = 256, /* so many spots a side are summed at a time */
};

static int planes_of(const cw_ant_world *world) {
    return 32 - __builtin_clz((unsigned)MAX(world->job.rule.colours - 1, 1));
}

static bool is_in_reach(int64_t start, int64_t length) {
    const int64_t reach = INT64_C(1) << 62;
    return length >= 0 && start >= -reach && start <= reach - length;
}

cw_status board_check_view(const cw_view *view, cw_error *error) {
    const cw_box *box = &view->box;
    if (view->activity)
        return FAIL(error, CW_ERROR_UNSUPPORTED, "a frame of ants tells no activity");
    if (view->zoom < 0 || view->zoom > MAX_ZOOM)
        return FAIL(error, CW_ERROR_ARGUMENT, "a view's zoom is from 0 to %d", MAX_ZOOM);
    if (!is_in_reach(box->x, box->width) || !is_in_reach(box->y, box->height))
        return FAIL(error, CW_ERROR_ARGUMENT, "a view is a box within 2^62 spots of the origin");
    return CW_OK;
}

/* They come before a zoomed frame's means. */
static size_t block_spots(const cw_box *box) {
    return (size_t)(MIN(box->width, BLOCK_SIDE) * MIN(box->height, BLOCK_SIDE));
}

/* Checks the view, and takes the memory that its frames need. */
static cw_status prepare(cw_ant_world *world, const cw_view *view, cw_error *error) {
    ant_capture *capture = &world->capture;
    const cw_box *box = &view->box;
    TRY(board_check_view(view, error));
    double row = view->zoom
                     ? (double)box->width * 2 * sizeof(float)
                     : (double)ceil_div(box->width, 64) * planes_of(world) * sizeof(uint64_t);
    const size_t sums = view->zoom ? block_spots(box) * sizeof(spot_sums) : 0;
    double size = fmax(row * (double)box->height + (double)sums, 1);
    if (size <= (double)capture->size)
        return CW_OK;
    TRY(board_check_memory(world, "the frame", size - (double)capture->size, error));
    void *spots = size < (double)SIZE_MAX
                      ? budget_grow(&world->memory, capture->spots, capture->size, (size_t)size)
                      : NULL;
    if (!spots)
        return FAIL_MEMORY(error);
    capture->spots = spots;
    capture->size = (size_t)size;
    return CW_OK;
}

static void put_cells(const cw_ant_world *world, const cw_frame *frame, const ant_box *part,
                      uint64_t *words) {
    uint8_t colours[BOARD_TILE_SIDE][BOARD_TILE_SIDE];
    board_read(world, part, &colours[0][0], BOARD_TILE_SIDE);
    for (int64_t y = part->top; y <= part->bottom; y++) {
        uint64_t *row = words + (size_t)((y - frame->box.y) * frame->planes) * frame->row_words;
        for (int64_t x = part->left; x <= part->right; x++) {
            int colour = colours[y - part->top][x - part->left];
            size_t at = (size_t)(x - frame->box.x);
            for (size_t plane = 0; colour; plane++, colour >>= 1)
                row[plane * frame->row_words + at / 64] |= (uint64_t)(colour & 1) << at % 64;
        }
    }
}

static bool may_be_painted(const cw_ant_world *world, const ant_box *part) {
    for (size_t i = 0; i < world->trail_count; i++)
        if (trail_meets(&world->trails[i], part))
            return true;
    return board_is_endless(world) || board_find(world, part->left, part->top);
}

static void take_cells(const cw_ant_world *world, cw_frame *frame, uint64_t *words) {
    const cw_box *box = &frame->box;
    const ant_box cells = {box->x, box->y, box->x + box->width - 1, box->y + box->height - 1};
    memset(words, 0, (size_t)(box->height * frame->planes) * frame->row_words * sizeof *words);
    ant_box part;
    for (bool more = first_part(&cells, &part); more; more = next_part(&cells, &part))
        if (may_be_painted(world, &part))
            put_cells(world, frame, &part, words);
    frame->cells = words;
}

/* An endless background is left out, or no sum would be finite. */
static inline bool cell_counts(const cw_ant_world *world, const board_tile *tile, int x, int y) {
    int untouched =
        board_is_endless(world) ? plain_background(&world->job, tile->x + x, tile->y + y) : 0;
    return tile->cells[y * BOARD_TILE_SIDE + x] != untouched;
}

static void count_tile(const cw_ant_world *world, board_tile *tile) {
    const tile_powers *powers = &world->powers;
    uint32_t population = 0, colour_sum = 0;
    uint64_t hash = 0;
    for (int y = 0; y < BOARD_TILE_SIDE; y++) {
        uint64_t row = 0;
        for (int x = 0; x < BOARD_TILE_SIDE; x++) {
            if (!cell_counts(world, tile, x, y))
                continue;
            uint8_t colour = tile->cells[y * BOARD_TILE_SIDE + x];
            population++;
            colour_sum += colour;
            row = hash_add(row, hash_multiply(powers->across[x], colour));
        }
        hash = hash_add(hash, hash_multiply(row, powers->down[y]));
    }
    tile->population = population;
    tile->colour_sum = colour_sum;
    tile->hash = hash_multiply(hash, hash_at(tile->x, tile->y, 0));
    tile->is_counted = true;
}

/* The settled trails are counted whole, so their part in each tile is taken off. */
static void count_board(const cw_ant_world *world, cw_census *census) {
    trail_sums sums = {0};
    for (size_t i = 0; i < world->trail_count; i++)
        trail_add_sums(&world->trails[i], &world->powers, &sums);
    for (size_t i = 0; i < world->board.count; i++) {
        board_tile *tile = tile_map_at(&world->board, i);
        if (!tile->is_counted)
            count_tile(world, tile);
        sums.population += tile->population - tile->of_trails.population;
        sums.hash = hash_add(sums.hash, hash_add(tile->hash, HASH_MODULUS - tile->of_trails.hash));
    }
    *census = (cw_census){.struct_size = sizeof *census};
    census->population = sums.population;
    census->hash = sums.hash;
}

static int64_t spot_of(int64_t cell, int zoom) {
    return cell >> MIN(zoom, 63);
}

cw_box board_box(const cw_ant_world *world, int zoom) {
    cw_box box = {spot_of(world->box.left, zoom), spot_of(world->box.top, zoom), .depth = 1};
    box.width = spot_of(world->box.right, zoom) - box.x + 1;
    box.height = spot_of(world->box.bottom, zoom) - box.y + 1;
    return box;
}

/* `cells` are those of the grid. */
static void add_tile(const cw_ant_world *world, const board_tile *tile, const ant_box *cells,
                     const spot_grid *grid) {
    const ant_box whole = tile_box(tile->x, tile->y), part = box_overlap(&whole, cells);
    if (box_is_empty(&part))
        return;
    for (size_t i = 0; i < world->settled_trails; i++)
        trail_add_spots(&world->trails[i], &part, -1, grid);
    const int side = 1 << MIN(grid->zoom, BOARD_TILE_BITS);
    const bool is_whole = side == BOARD_TILE_SIDE;
    for (int top = (int)(part.top - tile->y); top <= part.bottom - tile->y; top += side)
        for (int left = (int)(part.left - tile->x); left <= part.right - tile->x; left += side) {
            uint32_t population = is_whole ? tile->population : 0;
            uint32_t colour_sum = is_whole ? tile->colour_sum : 0;
            for (int y = top; y < top + side && !is_whole; y++)
                for (int x = left; x < left + side; x++) {
                    uint32_t counts = cell_counts(world, tile, x, y);
                    population += counts;
                    colour_sum += counts * tile->cells[y * BOARD_TILE_SIDE + x];
                }
            spot_sums *sums = spot_grid_at(grid, tile->x + left, tile->y + top);
            sums->population += population;
            sums->colours += colour_sum;
        }
}

/* `part` is one over a spot's cells. */
static float mean_of(__int128 sum, double part) {
    if (!sum)
        return 0;
    const double total = (double)(uint64_t)(sum >> 64) * 0x1p64 + (double)(uint64_t)sum;
    return (float)MAX(total * part, FLT_MIN);
}

/* Trails add and take away, so the sums are whole numbers until the end. */
static void take_block(const cw_ant_world *world, const cw_frame *frame, const spot_grid *grid,
                       float *densities, float *means) {
    const ant_box *box = &grid->box, cells = cells_of_spots(box, grid->zoom);
    const spot_sums *sums = grid->sums;
    memset(grid->sums, 0, block_spots(&frame->box) * sizeof *sums);
    for (size_t i = 0; i < world->trail_count; i++)
        trail_add_spots(&world->trails[i], &cells, 1, grid);
    for (size_t i = 0; i < world->board.count; i++)
        add_tile(world, tile_map_at(&world->board, i), &cells, grid);
    const double part = ldexp(1, -2 * frame->zoom);
    for (int64_t y = box->top; y <= box->bottom; y++)
        for (int64_t x = box->left; x <= box->right; x++, sums++) {
            const int64_t at = (y - frame->box.y) * frame->box.width + (x - frame->box.x);
            densities[at] = mean_of(sums->population, part);
            means[at] = mean_of(sums->colours, part);
        }
}

static void take_means(const cw_ant_world *world, cw_frame *frame, spot_sums *sums) {
    const cw_box *box = &frame->box;
    const int64_t right = box->x + box->width - 1, bottom = box->y + box->height - 1;
    float *densities = (float *)(sums + block_spots(box));
    float *means = densities + box->width * box->height;
    for (int64_t y = box->y; y <= bottom; y += BLOCK_SIDE)
        for (int64_t x = box->x; x <= right; x += BLOCK_SIDE) {
            const ant_box block = {x, y, MIN(x + BLOCK_SIDE - 1, right),
                                   MIN(y + BLOCK_SIDE - 1, bottom)};
            take_block(world, frame, &(spot_grid){block, MIN(frame->zoom, 63), sums}, densities,
                       means);
        }
    frame->densities = densities;
    frame->mean_states = means;
}

static void spell_stats(ant_capture *capture, const cw_ant_world *world) {
    cw_census *census = &capture->census;
    cw_box box = census->bounds = board_box(world, 0);
    snprintf(capture->population, sizeof capture->population, "%" PRIu64, census->population);
    snprintf(capture->bounds, sizeof capture->bounds,
             "%" PRId64 ", %" PRId64 ", %" PRId64 ", %" PRId64, box.x, box.y, box.width,
             box.height);
    census->population_text = capture->population;
    census->bounds_text = capture->bounds;
    capture->frame.census = census;
}

static void take(cw_ant_world *world, const cw_view *view) {
    ant_capture *capture = &world->capture;
    const cw_box *box = &view->box;
    cw_frame *frame = &capture->frame;
    snprintf(capture->generation, sizeof capture->generation, "%" PRIu64, world->steps);
    *frame = (cw_frame){
        .generation = world->steps,
        .generation_text = capture->generation,
        .zoom = view->zoom,
        .states = world->job.rule.colours,
        .dimensions = 2,
        .planes = planes_of(world),
        .ants = world->ants,
        .ant_count = world->ant_count,
        .lattice = world->job.rule.lattice,
    };
    if (view->census || view->zoom >= BOARD_TILE_BITS)
        count_board(world, &capture->census);
    if (view->census)
        spell_stats(capture, world);
    if (box->width == 0 || box->height == 0)
        return;
    frame->box = (cw_box){box->x, box->y, 0, box->width, box->height, 1};
    frame->row_words = (size_t)ceil_div(box->width, 64);
    if (view->zoom == 0)
        take_cells(world, frame, capture->spots);
    else
        take_means(world, frame, capture->spots);
}

cw_status cw_ant_world_fit_view(const cw_ant_world *world, int64_t max_width, int64_t max_height,
                                cw_view *view, cw_error *error) {
    cw_view ours = {.struct_size = sizeof ours};
    TRY(sized_read(&ours, view, error));
    if (max_width < 2 || max_height < 2)
        return FAIL(error, CW_ERROR_ARGUMENT, "a view needs at least 2x2 spots to fit into");
    ours.zoom = 0;
    ours.box = board_box(world, 0);
    while (ours.box.width > max_width || ours.box.height > max_height)
        ours.box = board_box(world, ++ours.zoom);
    sized_copy(view, &ours);
    return CW_OK;
}

cw_status cw_ant_world_step_to_frame(cw_ant_world *world, uint64_t steps, const cw_view *view,
                                     const cw_frame **frame, cw_error *error) {
    cw_view ours = {.struct_size = sizeof ours};
    TRY(sized_read(&ours, view, error));
    TRY(prepare(world, &ours, error));
    TRY(cw_ant_world_step(world, steps, error));
    take(world, &ours);
    *frame = &world->capture.frame;
    return CW_OK;
}
