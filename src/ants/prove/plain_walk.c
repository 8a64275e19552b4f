#include "ants/prove/plain_walk.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/numbers.h"

enum {
    STEPS_BETWEEN_REPORTS = 1 << 20
};

plain_board plain_board_empty(allowance *memory) {
    return (plain_board){.pieces = {.memory = memory, .piece_bytes = sizeof(plain_piece)}};
}

plain_walk plain_walk_begin(const ant_job *job, allowance *memory, progress *progress) {
    return (plain_walk){.job = job, .progress = progress, .board = plain_board_empty(memory)};
}

int plain_board_read(const plain_board *board, int64_t x, int64_t y) {
    const plain_piece *piece =
        patchwork_find(&board->pieces, floor_div(x, PLAIN_SIDE), floor_div(y, PLAIN_SIDE));
    return piece ? piece->cells[floor_mod(y, PLAIN_SIDE)][floor_mod(x, PLAIN_SIDE)] - 1 : -1;
}

cw_status plain_board_cell(plain_board *board, int64_t x, int64_t y, uint8_t **cell,
                           cw_error *error) {
    int64_t across = x & (PLAIN_SIDE - 1), down = y & (PLAIN_SIDE - 1);
    int64_t column = (x - across) / PLAIN_SIDE, row = (y - down) / PLAIN_SIDE;
    if (!board->recent || board->recent->place.column != column || board->recent->place.row != row)
        board->recent = patchwork_find(&board->pieces, column, row)
                            ?: patchwork_add(&board->pieces, column, row);
    if (!board->recent)
        return FAIL(error, CW_ERROR_MEMORY,
                    "the reference walker needs more than its %" PRIu64 " bytes of memory",
                    board->pieces.memory->cap);
    *cell = &board->recent->cells[down][across];
    return CW_OK;
}

cw_status plain_walk_step(plain_walk *walk, cw_error *error) {
    plain_ant *ant = &walk->ant;
    uint8_t *cell;
    TRY(plain_board_cell(&walk->board, ant->x, ant->y, &cell, error));
    walk->colour_read = *cell ? *cell - 1 : plain_background(walk->job, ant->x, ant->y);
    *cell = (uint8_t)(plain_step(walk->job, ant, walk->colour_read) + 1);
    if (ant->steps % STEPS_BETWEEN_REPORTS)
        return CW_OK;
    return progress_poll(walk->progress, error);
}
