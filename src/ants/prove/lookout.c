#include "ants/prove/lookout.h"

#include <string.h>

bool lookout_begin(lookout *self, quick_ant *ant) {
    *self = (lookout){.steps = ant->steps,
                      .hash = ant->hash,
                      .tile = ant->tile,
                      .at = ant->at,
                      .periods = INT64_MAX};
    quick_place(ant->tile, ant->at.cell, &self->x, &self->y);
    return quick_board_begin_notes(&ant->board, ant->tile) != NULL;
}

static inline int read_cell(void *context, int64_t x, int64_t y) {
    quick_reader *reader = context;
    return ant_box_has(&reader->board->written, x, y) ? quick_read(reader, x, y) : RAY_OUTSIDE;
}

static check_verdict follow_ray(const lookout *self, quick_reader *reader, ray *ray) {
    return ray_follow(ray, self->dx, self->dy, self->periods, read_cell, reader);
}

/* Whether the ray that comes to this cell, if there is one, is known to fail there. An obstacle far
 * ahead is met by another ray at each multiple of a period. */
static bool fails_a_ray(const lookout *self, quick_reader *reader, int64_t x, int64_t y) {
    const int found = quick_read(reader, x, y);
    for (int cell = found; cell != QUICK_UNKNOWN && (self->dx || self->dy);) {
        x -= self->dx;
        y -= self->dy;
        if (!ant_box_has(&reader->board->written, x, y))
            break;
        cell = quick_read(reader, x, y);
        if (cell != QUICK_UNKNOWN && cell & QUICK_READ)
            return quick_colour_before(reader->tile, quick_index(x, y)) != (found & QUICK_COLOUR);
    }
    return false;
}

static check_verdict put_first(lookout *self, int place, ray first) {
    memmove(self->witnesses + 1, self->witnesses, (size_t)place * sizeof first);
    self->witnesses[0] = first;
    return CHECK_FAILS;
}

static check_verdict follow_all_rays(lookout *self, quick_board *board) {
    /* Forgotten cells were blank, so their rays pass if they leave what was written at once. */
    bool unknown = boxes_meet(box_shifted(&board->forgotten, self->dx, self->dy), board->written);
    quick_reader reader = {.board = board};
    for (size_t number = 0; number < board->tiles.count; number++) {
        const quick_tile *tile = tile_map_at(&board->tiles, number);
        for (ptrdiff_t y = 1; y <= QUICK_SIDE && tile->noted == board->notes; y++) {
            const uint8_t *row = tile->cells + y * QUICK_STRIDE + 1;
            uint8_t any = 0;
            for (int x = 0; x < QUICK_SIDE; x++)
                any |= row[x];
            for (int x = 0; any & QUICK_READ && x < QUICK_SIDE; x++) {
                if (!(row[x] & QUICK_READ))
                    continue;
                ray ray = {.colour = quick_colour_before(tile, row + x - tile->cells)};
                quick_place(tile, row + x, &ray.x, &ray.y);
                const check_verdict verdict = follow_ray(self, &reader, &ray);
                if (verdict == CHECK_FAILS) {
                    self->witness_count = MIN(self->witness_count + 1, LOOKOUT_WITNESSES);
                    return put_first(self, self->witness_count - 1, ray);
                }
                unknown |= verdict == CHECK_STUCK;
            }
        }
    }
    board->lost = unknown;
    return unknown ? CHECK_STUCK : CHECK_HOLDS;
}

check_verdict lookout_check(lookout *self, quick_ant *ant) {
    if (ant->at.row != self->at.row)
        return CHECK_FAILS;
    quick_place(ant->tile, ant->at.cell, &self->dx, &self->dy);
    self->dx -= self->x;
    self->dy -= self->y;
    quick_reader reader = {&ant->board, ant->tile, ant->tile->key, true};
    for (int i = 0; i < self->witness_count; i++) {
        ray ray = self->witnesses[i];
        if (follow_ray(self, &reader, &ray) == CHECK_FAILS)
            return put_first(self, i, ray);
    }
    for (int i = 0; i < self->witness_count; i++)
        if (fails_a_ray(self, &reader, self->witnesses[i].end_x, self->witnesses[i].end_y))
            return put_first(self, i, self->witnesses[i]);
    return follow_all_rays(self, &ant->board);
}

check_verdict lookout_walk(lookout *self, quick_ant *ant, uint64_t steps) {
    check_verdict verdict = CHECK_FAILS;
    for (const uint64_t end = ant->steps + steps; verdict == CHECK_FAILS && ant->steps < end;) {
        if (!quick_walk_to_hash(ant, end - ant->steps, self->hash, self->steps))
            return CHECK_STUCK;
        if (ant->hash == self->hash)
            verdict = lookout_check(self, ant);
    }
    return verdict;
}

void lookout_rewind(const lookout *self, quick_ant *ant) {
    const quick_board *board = &ant->board;
    for (size_t number = 0; number < board->tiles.count; number++) {
        quick_tile *tile = tile_map_at(&board->tiles, number);
        if (tile->noted == board->notes && tile->before)
            memcpy(tile->cells, tile->before, QUICK_CELLS);
        else if (tile->noted == board->notes)
            for (ptrdiff_t y = 1; y <= QUICK_SIDE; y++)
                memset(tile->cells + y * QUICK_STRIDE + 1, 0, QUICK_SIDE);
    }
    ant->tile = self->tile;
    ant->at = self->at;
    ant->steps = self->steps;
    ant->hash = self->hash;
}
