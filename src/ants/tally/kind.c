#include "ants/tally/kind.h"

#include <inttypes.h>

#include "ants/prove/plain_walk.h"
#include "base/error.h"

/* A word that is read round and round, through a table that may swap left and right. */
typedef struct necklace {
    const uint8_t *turns;
    uint64_t length;
    uint8_t reading[MAX_HEADINGS];
} necklace;

/* `place` is below twice the length. */
static int turn_at(const necklace *word, uint64_t place) {
    return word->reading[word->turns[place < word->length ? place : place - word->length]];
}

/* Y. Shiloach, "Fast canonization of circular strings", J. Algorithms 2, 1981. */
static uint64_t least_shift(const necklace *word) {
    uint64_t best = 0;
    for (uint64_t rival = 1, matched = 0; rival < word->length && matched < word->length;) {
        const int order = turn_at(word, best + matched) - turn_at(word, rival + matched);
        if (order > 0) {
            best = MAX(best + matched + 1, rival);
            rival = best + 1;
        } else if (order < 0) {
            rival += matched + 1;
        }
        matched = order ? 0 : matched + 1;
    }
    return best;
}

static uint64_t kind_of_turns(const uint8_t *turns, uint64_t length, int lattice) {
    necklace words[2] = {{turns, length, {0}}, {turns, length, {0}}};
    for (int turn = 0; turn < lattice_headings(lattice); turn++) {
        words[0].reading[turn] = (uint8_t)turn;
        words[1].reading[turn] = (uint8_t)lattice_mirrored(lattice, turn);
    }
    const uint64_t shifts[] = {least_shift(&words[0]), least_shift(&words[1])};
    int order = 0;
    for (uint64_t i = 0; i < length && !order; i++)
        order = turn_at(&words[0], shifts[0] + i) - turn_at(&words[1], shifts[1] + i);
    uint64_t hash = UINT64_C(0xcbf29ce484222325); /* FNV-1a */
    for (uint64_t i = 0; i < length; i++)
        hash = (hash ^ (uint64_t)('0' + turn_at(&words[order > 0], shifts[order > 0] + i))) *
               UINT64_C(0x100000001b3);
    return hash;
}

static uint8_t turn_between(const ant_job *job, int from, int to) {
    return (uint8_t)(to < from ? to - from + lattice_headings(job->rule.lattice) : to - from);
}

/* Only `verify` makes the whole check. This catches a row that is about another job. */
static cw_status check_period(const cw_ant_proof *proof, const plain_ant *start,
                              const plain_ant *end, cw_error *error) {
    if (end->x - start->x == proof->dx && end->y - start->y == proof->dy &&
        end->heading == start->heading && end->state == start->state)
        return CW_OK;
    return FAIL(error, CW_ERROR_INPUT,
                "the ant does not repeat with the period %" PRIu64 " and the displacement (%" PRId64
                ", %" PRId64 ") from step %" PRIu64,
                proof->period, proof->dx, proof->dy, proof->proved_at);
}

static plain_ant ant_in_log(const short_walk *walk, int steps) {
    const int row = short_walk_row(walk, steps);
    return (plain_ant){short_walk_x(walk, steps), short_walk_y(walk, steps),
                       ant_row_heading(&walk->rule, row), ant_row_state(&walk->rule, row),
                       (uint64_t)steps};
}

static cw_status read_turns(const ant_job *job, const cw_ant_proof *proof, kind_space *space,
                            cw_error *error) {
    const short_walk *walk = &space->walk;
    const int from = (int)proof->proved_at;
    const plain_ant start = ant_in_log(walk, from), end = ant_in_log(walk, walk->steps);
    for (int step = from, before = start.heading; step < walk->steps; step++) {
        const int heading = walk->moves[walk->made[step]].heading;
        space->turns[step - from] = turn_between(job, before, heading);
        before = heading;
    }
    return check_period(proof, &start, &end, error);
}

static cw_status walk_for_turns(plain_walk *walk, const cw_ant_proof *proof, uint8_t *turns,
                                cw_error *error) {
    while (walk->ant.steps < proof->proved_at)
        TRY(plain_walk_step(walk, error));
    const plain_ant start = walk->ant;
    for (uint64_t i = 0; i < proof->period; i++) {
        const int before = walk->ant.heading;
        TRY(plain_walk_step(walk, error));
        turns[i] = turn_between(walk->job, before, walk->ant.heading);
    }
    return check_period(proof, &start, &walk->ant, error);
}

cw_status kind_of_proof(const ant_job *job, const cw_ant_proof *proof, kind_space *space,
                        memory_budget *memory, progress *progress, uint64_t *kind,
                        cw_error *error) {
    const uint64_t steps = proof->proved_at + proof->period;
    if (space && steps <= SHORT_MOST_STEPS && short_walk_begin(&space->walk, job) &&
        short_walk_to(&space->walk, (int)steps)) {
        TRY(read_turns(job, proof, space, error));
        *kind = kind_of_turns(space->turns, proof->period, job->rule.lattice);
        return CW_OK;
    }
    uint8_t *turns = budget_allocate(memory, proof->period);
    if (!turns)
        return FAIL(error, CW_ERROR_MEMORY,
                    "the turns of its period need more than the %" PRIu64 " bytes of memory",
                    memory->cap);
    plain_walk walk = plain_walk_begin(job, memory, progress);
    const cw_status status = walk_for_turns(&walk, proof, turns, error);
    tile_map_free(&walk.board.tiles);
    if (status == CW_OK)
        *kind = kind_of_turns(turns, proof->period, job->rule.lattice);
    budget_free(memory, turns, proof->period);
    return status;
}
