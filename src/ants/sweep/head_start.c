#include "ants/sweep/head_start.h"

#include <stdlib.h>

#include "base/error.h"

static void read_cells(const void *board, ant_box part, uint8_t *colours) {
    const head_start *self = board;
    for (int y = (int)part.top; y <= part.bottom; y++, colours += QUICK_STRIDE)
        for (int x = (int)part.left; x <= part.right; x++) {
            const size_t tile =
                self->directory[y / ANT_TILE_SIDE * self->tiles_across + x / ANT_TILE_SIDE];
            const int cell =
                quadrant_offset(x, y) + y % QUADRANT_SIDE * QUADRANT_SIDE + x % QUADRANT_SIDE;
            colours[x - part.left] =
                tile ? self->tiles[(tile - 1) * TILE_BYTES + (size_t)cell] & QUICK_COLOUR : 0;
        }
}

/* The slot stands on the cell that the ant had just left, so the ant is one move back from it. */
static void place_ant(head_start *self, const ant_slot *slot) {
    const unsigned move = (slot->steps % 2 ? 0 : MOVE_UPRIGHT) | (~slot->recent_moves & 1);
    int heading = 0;
    while (move_of_heading(LATTICE_SQUARE, heading) != move)
        heading++;
    const ant_box box = {slot->box.left, slot->box.top, slot->box.right, slot->box.bottom};
    self->start = (ant_start){
        heading, 0, box, read_cells, self, slot->x + move_dx(move), slot->y + move_dy(move)};
}

/* Overwrites the slot's `entries`. */
static cw_status copy_board(walkers *walkers, uint32_t *entries, memory_budget *memory,
                            head_start **copy, cw_error *error) {
    const size_t places = walkers_directory_bytes(walkers) / sizeof *entries;
    uint32_t count = 0;
    for (size_t i = 0; i < places; i++)
        count += entries[i] != 0;
    const size_t bytes = sizeof **copy + places * sizeof *entries + (size_t)count * TILE_BYTES;
    head_start *self = *copy = budget_allocate(memory, bytes);
    if (!self)
        return CW_OK;
    *self = (head_start){.memory = memory,
                         .bytes = bytes,
                         .tiles_across = walkers->tiles_across,
                         .tiles = (uint8_t *)(self->directory + places)};
    count = 0;
    for (size_t i = 0; i < places; i++) {
        if (entries[i]) {
            entries[count++] = entries[i];
            self->directory[i] = count;
        }
    }
    return walkers->backend->read_tiles(walkers, entries, count, self->tiles, error);
}

cw_status head_start_copy(walkers *walkers, int slot, uint64_t steps, memory_budget *memory,
                          head_start **copy, cw_error *error) {
    *copy = NULL;
    uint32_t *entries = malloc(walkers_directory_bytes(walkers));
    if (!entries)
        return CW_OK;
    const cw_status status = walkers->backend->read_directory(walkers, slot, entries, error)
                                 ?: copy_board(walkers, entries, memory, copy, error);
    free(entries);
    if (*copy) {
        (*copy)->steps = steps;
        place_ant(*copy, &walkers->slots[slot]);
    }
    return status;
}

void head_start_free(head_start *copy) {
    if (copy)
        budget_free(copy->memory, copy, copy->bytes);
}
