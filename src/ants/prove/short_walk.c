#include "ants/prove/short_walk.h"

#include <string.h>

#include "ants/plain.h"

enum {
    RIM = 0xff,
    START = SHORT_SIDE / 2 * (SHORT_SIDE + 1),
    MOST_PATCH = SHORT_SIDE / 2 - 2,
};

static void tabulate(short_walk *walk, const ant_rule *rule) {
    walk->rule = *rule;
    ant_moves_tabulate(rule, false, SHORT_SIDE, walk->moves);
    for (int move = 0; move < ant_move_count(rule); move++)
        walk->colours[move] = (uint8_t)(move % rule->colours);
}

static void clear_board(short_walk *walk) {
    uint8_t *board = walk->board;
    if (board[0] != RIM)
        for (ptrdiff_t i = 0; i < SHORT_SIDE; i++)
            board[i] = board[SHORT_CELLS - 1 - i] = board[i * SHORT_SIDE] =
                board[SHORT_CELLS - 1 - i * SHORT_SIDE] = RIM;
    for (int step = walk->steps; step--;)
        board[walk->places[step]] = 0;
    for (int y = -walk->patch; y <= walk->patch; y++)
        memset(&board[START + y * SHORT_SIDE - walk->patch], 0, 2 * (size_t)walk->patch + 1);
}

bool short_walk_begin(short_walk *walk, const ant_job *job) {
    if (job->patch > MOST_PATCH)
        return false;
    if (!ant_rules_agree(&walk->rule, &job->rule))
        tabulate(walk, &job->rule);
    clear_board(walk);
    walk->steps = 0;
    walk->places[0] = START;
    const int patch = walk->patch = (int)job->patch;
    for (int y = -patch; y <= patch; y++)
        for (int x = -patch; x <= patch; x++)
            walk->board[START + y * SHORT_SIDE + x] = (uint8_t)plain_background(job, x, y);
    return true;
}

bool short_walk_to(short_walk *walk, int steps) {
    int step = walk->steps;
    ant_walker walker = {walk->board + walk->places[step],
                         walk->moves + short_walk_row(walk, step)};
    while (step < steps && *walker.cell != RIM) {
        walk->made[step++] =
            (uint16_t)(walker_step(&walker, walk->moves, *walker.cell) - walk->moves);
        walk->places[step] = (uint16_t)(walker.cell - walk->board);
    }
    walk->steps = step;
    return step == steps;
}
