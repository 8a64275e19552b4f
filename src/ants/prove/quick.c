#include "ants/prove/quick.h"

#include "ants/slot.cuh"

#define INLINE static inline __attribute__((always_inline))

void quick_rule_init(quick_rule *quick, const ant_rule *rule, const ant_start *start) {
    quick->start = *start;
    quick->first_row = quick->moves + ant_row(rule, start->state, start->heading);
    ant_moves_tabulate(rule, false, QUICK_STRIDE, quick->moves);
    for (int i = 0; i < ant_move_count(rule); i++) {
        const int action = ant_row_state(rule, i) * rule->colours + i % rule->colours;
        quick->moves[i].write |= QUICK_READ;
        quick->hashes[i] = split_mix((uint64_t)action + 1) << 8 | quick->moves[i].write;
    }
    quick->colours = ant_rule_is_classic(rule) && rule->colours <= 64 ? rule->colours : 0;
    quick->rights = 0;
    for (int colour = 0; colour < quick->colours; colour++) {
        quick->rights |= (uint64_t)(rule->actions[colour].turn == TURN_RIGHT) << colour;
        quick->hashes_by_cell[colour] = quick->hashes[colour];
        quick->hashes_by_cell[colour | QUICK_READ] = quick->hashes[colour];
    }
}

static bool put_on(quick_ant *ant, quick_tile *tile, ptrdiff_t index) {
    ant->tile = tile;
    ant->at.cell = tile ? tile->cells + index : NULL;
    return tile != NULL;
}

void quick_end(quick_ant *ant) {
    quick_board_free(&ant->board);
    *ant = (quick_ant){0};
}

bool quick_begin(quick_ant *ant, const quick_rule *rule, double reach, memory_budget *memory) {
    quick_end(ant);
    const ant_start *start = &rule->start;
    *ant = (quick_ant){.rule = rule, .at.row = rule->first_row};
    return put_on(ant, quick_board_begin(&ant->board, start, reach, memory),
                  quick_index(start->x, start->y));
}

bool quick_copy(quick_ant *copy, const quick_ant *ant) {
    quick_end(copy);
    *copy = *ant;
    return put_on(copy, quick_board_copy(&copy->board, &ant->board, ant->tile),
                  ant->at.cell - ant->tile->cells);
}

static bool drop_distant_tiles(quick_ant *ant) {
    const ptrdiff_t index = ant->at.cell - ant->tile->cells;
    return put_on(ant, quick_board_drop(&ant->board, ant->tile), index);
}

/* From a cell of the rim to the one that it stands for, or NULL. The last of 128 colours looks like
 * the rim too, and stands for itself. */
static __attribute__((noinline)) uint8_t *cross_rim(quick_ant *ant, const uint8_t *cell) {
    const int index = (int)(cell - ant->tile->cells);
    const int x = index % QUICK_STRIDE, y = index / QUICK_STRIDE;
    const int dx = (x > QUICK_SIDE) - !x, dy = (y > QUICK_SIDE) - !y;
    ant->tile = quick_board_cross(&ant->board, ant->tile, dx, dy);
    return ant->tile ? ant->tile->cells + (index - (dx + dy * QUICK_STRIDE) * QUICK_SIDE) : NULL;
}

/* Returns the move made, or NULL. */
INLINE const ant_move *step(quick_ant *ant, const ant_move *moves, ant_walker *walker) {
    const ant_move *move = walker_step(walker, moves, *walker->cell & QUICK_COLOUR);
    if (__builtin_expect(*walker->cell != QUICK_RIM, 1))
        return move;
    walker->cell = cross_rim(ant, walker->cell);
    return walker->cell ? move : NULL;
}

static bool walk_by_moves(quick_ant *ant, uint64_t steps, uint64_t wanted) {
    const quick_rule *rule = ant->rule;
    ant_walker walker = ant->at;
    uint64_t hash = ant->hash, taken = 0;
    do {
        const ant_move *move = step(ant, rule->moves, &walker);
        if (!move)
            return false;
        hash = 2 * hash + rule->hashes[move - rule->moves];
    } while (++taken < steps && hash != wanted);
    ant->at = walker;
    ant->steps += taken;
    ant->hash = hash;
    return true;
}

/* The part of an L/R ant that stays in registers. */
typedef struct cursor {
    uint8_t *cell;
    size_t value; /* of the cell */
    uint64_t row; /* a bit for each colour that sends the ant left or up */
} cursor;

/* The last step's write, which is not made yet, and the hash with it. */
typedef struct last_step {
    uint8_t *cell;
    uint64_t entry, hash;
} last_step;

/* An L/R ant alternates axes, so both cells to which it may go are loaded before the turn is known.
 * Neither is the cell that it came from, so that is written only now, which is twice as fast.
 * `row` is the next one if it goes right or down. */
INLINE bool classic_step(quick_ant *ant, const uint64_t *hashes, cursor *at, last_step *last,
                         const ptrdiff_t stride, uint64_t row, uint64_t other_row) {
    cursor to = {at->cell + stride, at->cell[stride], row};
    const cursor other = {at->cell - stride, at->cell[-stride], other_row};
    *last->cell = (uint8_t)last->entry;
    const uint64_t entry = hashes[at->value];
    *last = (last_step){at->cell, entry, 2 * last->hash + entry};
#ifdef __x86_64__
    /* Compilers make a branch of this, which is a toss of a coin. */
    __asm__("bt %3, %4; cmovc %5, %0; cmovc %6, %1; cmovc %7, %2"
            : "+&r"(to.cell), "+&r"(to.value), "+&r"(to.row)
            : "r"(at->value), "r"(at->row), "r"(other.cell), "r"(other.value), "r"(other.row)
            : "cc");
#else
    const uint64_t mask = -(at->row >> at->value % 64 & 1);
    to.cell -= (uint64_t)(2 * stride) & mask;
    to.value ^= (to.value ^ other.value) & mask;
    to.row ^= (to.row ^ other.row) & mask;
#endif
    *at = to;
    if (__builtin_expect(at->value != QUICK_RIM, 1))
        return true;
    at->cell = cross_rim(ant, at->cell);
    if (at->cell)
        at->value = *at->cell;
    return at->cell != NULL;
}

INLINE bool walk_in_pairs(quick_ant *ant, uint64_t pairs, uint64_t wanted, const bool upright) {
    const quick_rule *rule = ant->rule;
    /* Rows of the moves, and of the cursor, for an ant that has gone right or down. */
    const int forward = (upright ? 2 : 1) * rule->colours, back = (upright ? 0 : 3) * rule->colours;
    const uint64_t row = upright ? rule->rights : ~rule->rights, other_row = ~row;
    const uint64_t *hashes = rule->hashes_by_cell;
    cursor at = {ant->at.cell, *ant->at.cell, quick_row(ant) == forward ? row : other_row};
    last_step last = {at.cell, at.value, ant->hash};
    uint64_t left = pairs;
    do {
        if (!classic_step(ant, hashes, &at, &last, upright ? 1 : QUICK_STRIDE, other_row, row) ||
            !classic_step(ant, hashes, &at, &last, upright ? QUICK_STRIDE : 1, row, other_row))
            return false;
    } while (--left && last.hash != wanted);
    *last.cell = (uint8_t)last.entry;
    ant->at = (ant_walker){at.cell, rule->moves + (at.row == row ? forward : back)};
    ant->steps += 2 * (pairs - left);
    ant->hash = last.hash;
    return true;
}

bool quick_walk_to_hash(quick_ant *ant, uint64_t steps, uint64_t hash, uint64_t since) {
    const int colours = ant->rule->colours;
    const uint64_t end = ant->steps + steps;
    bool walked = drop_distant_tiles(ant);
    while (walked && ant->steps < end) {
        const uint64_t left = end - ant->steps;
        if (!colours || left == 1 || (ant->steps - since) % 2)
            walked = walk_by_moves(ant, colours ? 1 : left, hash);
        else if (quick_row(ant) == 0 || quick_row(ant) == 2 * colours)
            walked = walk_in_pairs(ant, left / 2, hash, true);
        else
            walked = walk_in_pairs(ant, left / 2, hash, false);
        if (ant->hash == hash)
            break;
    }
    return walked;
}

bool quick_walk(quick_ant *ant, uint64_t steps) {
    const uint64_t end = ant->steps + steps, unlikely = UINT64_C(0x9e3779b97f4a7c15);
    while (ant->steps < end)
        if (!quick_walk_to_hash(ant, end - ant->steps, unlikely, ant->steps))
            return false;
    return true;
}

bool quick_walk_both(quick_ant *first, quick_ant *second, uint64_t steps, quick_differences *last) {
    if (!drop_distant_tiles(first) || !drop_distant_tiles(second))
        return false;
    const ant_move *moves = first->rule->moves;
    ant_walker one = first->at, other = second->at;
    uint64_t in_anything = last->in_anything, in_direction = last->in_direction;
    for (uint64_t taken = first->steps + 1, end = first->steps + steps; taken <= end; taken++) {
        const ant_move *a = step(first, moves, &one), *b = step(second, moves, &other);
        if (!a || !b)
            return false;
        /* Masks, as a branch here would be a toss of a coin. */
        uint64_t if_other_move = taken & -(uint64_t)(a != b);
        uint64_t if_other_way = taken & -(uint64_t)(a->heading != b->heading);
        in_anything = MAX(in_anything, if_other_move);
        in_direction = MAX(in_direction, if_other_way);
    }
    *last = (quick_differences){in_anything, in_direction};
    first->at = one;
    second->at = other;
    first->steps += steps;
    second->steps += steps;
    return true;
}
