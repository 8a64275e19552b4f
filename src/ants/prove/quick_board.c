#include "ants/prove/quick_board.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_TILES_TO_DROP = 32
};

static void read_job(const void *job, ant_box part, uint8_t *colours) {
    for (int64_t y = part.top; y <= part.bottom; y++, colours += QUICK_STRIDE)
        for (int64_t x = part.left; x <= part.right; x++)
            colours[x - part.left] = (uint8_t)plain_background(job, x, y);
}

ant_start ant_start_of_job(const ant_job *job) {
    const int64_t patch = job->seeded && job->rule.colours > 1 ? job->patch : 0;
    return (ant_start){.box = {-patch, -patch, patch, patch}, .read = read_job, .board = job};
}

static bool note(quick_board *board, quick_tile *tile) {
    tile->noted = board->notes;
    tile->before = tile->before ?: budget_allocate(board->tiles.budget, QUICK_CELLS);
    if (!tile->before)
        return false;
    for (ptrdiff_t y = 1; y <= QUICK_SIDE; y++)
        for (ptrdiff_t x = 1; x <= QUICK_SIDE; x++)
            tile->cells[y * QUICK_STRIDE + x] &= QUICK_COLOUR;
    memcpy(tile->before, tile->cells, QUICK_CELLS);
    return true;
}

static quick_tile *add_tile(quick_board *board, tile_key key) {
    const ant_box box = quick_tile_box(key), given = box_overlap(&box, &board->start->box);
    board->lost = boxes_meet(box, board->dropped);
    quick_tile *tile = board->lost ? NULL : tile_map_add(&board->tiles, key.x, key.y);
    if (!tile)
        return NULL;
    box_include(&board->written, box);
    memset(tile->cells, QUICK_RIM, QUICK_STRIDE);
    memset(tile->cells + QUICK_CELLS - QUICK_STRIDE, QUICK_RIM, QUICK_STRIDE);
    for (ptrdiff_t at = QUICK_STRIDE; at < QUICK_CELLS; at += QUICK_STRIDE)
        tile->cells[at - 1] = tile->cells[at] = QUICK_RIM;
    tile->noted = board->notes;
    if (!box_is_empty(&given)) {
        board->start->read(board->start->board, given,
                           tile->cells + quick_index(given.left, given.top));
        uint8_t colours = 0;
        for (int64_t y = given.top; y <= given.bottom; y++)
            for (int x = 0; x < QUICK_SIDE; x++)
                colours |= tile->cells[quick_index(box.left, y) + x];
        tile->noted = colours ? 0 : board->notes;
    }
    return tile;
}

static quick_tile *enter(quick_board *board, quick_tile *tile) {
    if (!tile)
        return NULL;
    const ant_box box = quick_tile_box(tile->key), *written = &board->written;
    ant_box *most = &board->retreats;
    most->left = MAX(most->left, box.right - written->left);
    most->top = MAX(most->top, box.bottom - written->top);
    most->right = MAX(most->right, written->right - box.left);
    most->bottom = MAX(most->bottom, written->bottom - box.top);
    return tile->noted == board->notes || note(board, tile) ? tile : NULL;
}

quick_tile *quick_board_begin(quick_board *board, const ant_start *start, double reach,
                              memory_budget *memory) {
    *board = (quick_board){.start = start,
                           .tiles = {.budget = memory, .tile_bytes = sizeof(quick_tile)},
                           .written = start->box,
                           .dropped = NO_BOX,
                           .reach = reach,
                           .drop_at = LEAST_TILES_TO_DROP,
                           .forgotten = NO_BOX};
    return enter(board, add_tile(board, quick_key(start->x, start->y)));
}

quick_tile *quick_board_cross(quick_board *board, quick_tile *from, int dx, int dy) {
    quick_tile **to = &from->neighbours[dy + 1][dx + 1];
    if (!*to) {
        const tile_key key = {from->key.x + dx, from->key.y + dy};
        *to = tile_map_find(&board->tiles, key.x, key.y) ?: add_tile(board, key);
    }
    return enter(board, *to);
}

quick_tile *quick_board_begin_notes(quick_board *board, quick_tile *tile) {
    board->notes++;
    board->notes_began = tile->key;
    board->forgotten = NO_BOX;
    return enter(board, tile);
}

static void free_tiles(tile_map *tiles) {
    for (size_t i = 0; i < tiles->count; i++)
        budget_free(tiles->budget, ((quick_tile *)tile_map_at(tiles, i))->before, QUICK_CELLS);
    tile_map_free(tiles);
}

void quick_board_free(quick_board *board) {
    free_tiles(&board->tiles);
}

static quick_tile *copy_cells(tile_map *tiles, const quick_tile *from) {
    quick_tile *tile = tile_map_add(tiles, from->key.x, from->key.y);
    if (tile)
        memcpy(tile->cells, from->cells, QUICK_CELLS);
    return tile;
}

quick_tile *quick_board_copy(quick_board *copy, const quick_board *board, const quick_tile *tile) {
    *copy = *board;
    copy->tiles = (tile_map){.budget = board->tiles.budget, .tile_bytes = sizeof(quick_tile)};
    copy->notes = 0;
    for (size_t i = 0; i < board->tiles.count; i++)
        if (!copy_cells(&copy->tiles, tile_map_at(&board->tiles, i)))
            return NULL;
    return tile_map_find(&copy->tiles, tile->key.x, tile->key.y);
}

static bool is_near(tile_key a, tile_key b, double far) {
    return (double)MAX(llabs(a.x - b.x), llabs(a.y - b.y)) <= far;
}

static bool is_noted(const quick_board *board, const quick_tile *tile) {
    return board->notes && tile->noted == board->notes;
}

/* The check needs both ends of a period. */
static bool is_kept(const quick_board *board, const quick_tile *tile, tile_key ant, double far) {
    return is_near(tile->key, ant, far) ||
           (is_noted(board, tile) && (tile->before || is_near(tile->key, board->notes_began, far)));
}

quick_tile *quick_board_drop(quick_board *board, quick_tile *tile) {
    const size_t count = board->tiles.count;
    if (count < board->drop_at)
        return tile;
    const tile_key ant = tile->key;
    const double far =
        MAX(board->reach * sqrt((double)count), (double)board->least_far / QUICK_SIDE);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        kept += is_kept(board, tile_map_at(&board->tiles, i), ant, far);
    board->drop_at = count + count / 4;
    if (kept > count - count / 4)
        return tile;

    tile_map old = board->tiles;
    board->tiles = (tile_map){.budget = old.budget, .tile_bytes = old.tile_bytes};
    board->drop_at = MAX(2 * kept, LEAST_TILES_TO_DROP);
    for (size_t i = 0; i < count && tile; i++) {
        quick_tile *from = tile_map_at(&old, i);
        if (!is_kept(board, from, ant, far)) {
            box_include(&board->dropped, quick_tile_box(from->key));
            if (is_noted(board, from))
                box_include(&board->forgotten, quick_tile_box(from->key));
        } else if ((tile = copy_cells(&board->tiles, from))) {
            tile->noted = from->noted;
            tile->before = from->before;
            from->before = NULL;
        }
    }
    free_tiles(&old);
    return tile ? tile_map_find(&board->tiles, ant.x, ant.y) : NULL;
}

static bool tiles_recur(const quick_board *board, const quick_board *other, ant_box box, int64_t dx,
                        int64_t dy) {
    if (boxes_meet(box, board->dropped) || boxes_meet(box, board->start->box))
        return false;
    quick_reader reader = {.board = other};
    for (size_t i = 0; i < board->tiles.count; i++) {
        const quick_tile *tile = tile_map_at(&board->tiles, i);
        const ant_box whole = quick_tile_box(tile->key), part = box_overlap(&box, &whole);
        for (int64_t y = part.top; y <= part.bottom; y++)
            for (int64_t x = part.left; x <= part.right; x++)
                if ((tile->cells[quick_index(x, y)] ^ quick_read(&reader, x + dx, y + dy)) &
                    ~QUICK_READ)
                    return false;
    }
    return true;
}

bool quick_boards_agree(const quick_board *first, const quick_board *second, ant_box box,
                        int64_t dx, int64_t dy) {
    return tiles_recur(first, second, box, dx, dy) &&
           tiles_recur(second, first, box_shifted(&box, dx, dy), -dx, -dy);
}
