/* Proves that a square holds only ships, and finds the lanes that they use.
 *
 * Take the windows that start at every 16th row and column. If the centre of each has only moved
 * after 8 generations, and all in one heading, so has all that the square settles by then; and by
 * induction, at each later multiple of 8. The generations between repeat those of the windows,
 * further along the same lanes. So the windows show every lane that a cell will ever be on.
 *
 * A square's traffic is a node with a leaf for each axis, or 0 where it does not move along that.
 * The leaf holds no cells, but a `road`. */
#include <string.h>

#include "engine/streamlife/state.h"

/* A bit stands for two half diagonals, or a row or column, counted from the square's corner and
 * wrapping round. Lanes that wrap on to each other cost only speed. */
enum {
    LANE_WORDS = LEAF_WORDS - 1,
    LANE_BITS = 64 * LANE_WORDS,
    /* Cells further apart than this many half diagonals have no neighbour in common. */
    CLEARANCE = 4,
};

typedef struct road {
    uint64_t headings, lanes[LANE_WORDS];
} road;

static int lane_of(int axis, int x, int y) {
    const offset travel = heading_travel(2 * axis);
    return (travel.y * x - travel.x * y) / 2;
}

static unsigned both_ways(int axis) {
    return 3U << 2 * axis;
}

static road road_of(const store *store, node_id traffic, int axis) {
    road road;
    memcpy(&road, store_leaf(store, store_node(store, traffic)->children.of[axis]), sizeof road);
    return road;
}

unsigned traffic_headings(const store *store, node_id traffic) {
    uint64_t headings = 0;
    for (int axis = 0; axis < AXES; axis++)
        headings |= road_of(store, traffic, axis).headings;
    return (unsigned)headings;
}

bool traffic_is_apart(const store *store, node_id first, node_id second, int axis) {
    const road one = road_of(store, first, axis), other = road_of(store, second, axis);
    uint64_t shared = 0;
    for (int i = 0; i < LANE_WORDS; i++)
        shared |= one.lanes[i] & other.lanes[i];
    return !shared;
}

static void add_window(road *road, int axis, window_history history) {
    for (int generation = 0; generation < WINDOW_GENERATIONS; generation++)
        for (int y = generation; y < WINDOW_SIDE - generation; y++)
            for (uint32_t row = history[generation][y] & window_valid(generation); row;
                 row &= row - 1) {
                const int first = (lane_of(axis, __builtin_ctz(row), y) + 2 * LANE_BITS) / 2;
                for (int bit = first; bit <= first + CLEARANCE / 2; bit++)
                    road->lanes[bit / 64 % LANE_WORDS] |= UINT64_C(1) << bit % 64;
            }
}

static void add_ninth(road *whole, int axis, int level, int ninth, road part) {
    /* Ninths are 2^(level - 2) cells apart. Modulo LANE_BITS, large powers of 2 alternate. */
    const int apart = 1 << (level < 9 ? level - 3 : 7 - level % 2);
    const int shift = (lane_of(axis, ninth % 3, ninth / 3) * apart + 4 * LANE_BITS) % LANE_BITS;
    for (int i = 0; i < LANE_WORDS; i++) {
        whole->lanes[(i + shift / 64) % LANE_WORDS] |= part.lanes[i] << shift % 64;
        whole->lanes[(i + shift / 64 + 1) % LANE_WORDS] |= part.lanes[i] >> 1 >> (63 - shift % 64);
    }
}

/* Leaves the traffic of the parts in `answers`, and keeps the headings that fit them all. */
static cw_status find_in_parts(stream_step *step, int level, int count, scratch *scratch,
                               unsigned *headings) {
    quad keys[9];
    for (int i = 0; i < count; i++)
        keys[i] = memo_key(scratch->parts[i], 0, MEMO_TRAFFIC);
    TRY(memo_recall(step, level - 1, traffic_find, count, keys, scratch->answers));
    for (int i = 0; i < count && *headings; i++)
        if (scratch->parts[i])
            *headings &= traffic_headings(step->store, scratch->answers[i]);
    return CW_OK;
}

/* The children alone rule most squares out. */
static cw_status find_in_ninths(stream_step *step, int level, scratch *scratch,
                                unsigned *headings) {
    TRY(hashlife_reserve(step->hashlife, 4, 0, step->error));
    memcpy(scratch->parts, &store_node(step->store, *scratch->given)->children, sizeof(quad));
    TRY(find_in_parts(step, level, 4, scratch, headings));
    if (!*headings)
        return CW_OK;
    TRY(hashlife_reserve(step->hashlife, 5 + 9, 0, step->error));
    square_ninths(step->store, *scratch->given, scratch->parts);
    return find_in_parts(step, level, 9, scratch, headings);
}

cw_status traffic_find(stream_step *step, int level, scratch *scratch) {
    store *store = step->store;
    unsigned headings = ~0U;
    window_history history;
    if (level == WINDOW_LEVEL) {
        memset(history[0], 0, sizeof history[0]);
        square_read(store, *scratch->given, history[0]);
        window_follow(&step->hashlife->stepper, step->hashlife->base.setup.isa, history);
        headings = window_headings(history);
    } else {
        TRY(find_in_ninths(step, level, scratch, &headings));
    }
    TRY(hashlife_reserve(step->hashlife, 1, AXES, step->error));
    quad roads = {0};
    for (int axis = 0; axis < AXES; axis++) {
        road road = {.headings = headings & both_ways(axis)};
        if (!road.headings)
            continue;
        if (level == WINDOW_LEVEL)
            add_window(&road, axis, history);
        for (int i = 0; level > WINDOW_LEVEL && i < 9; i++)
            if (scratch->answers[i])
                add_ninth(&road, axis, level, i, road_of(store, scratch->answers[i], axis));
        store_add_leaves(store, 1, (const uint64_t *)&road, &roads.of[axis]);
    }
    *scratch->answers = headings ? store_join_one(store, roads) : 0;
    return CW_OK;
}
