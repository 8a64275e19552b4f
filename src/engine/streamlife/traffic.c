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

/* The headings that fit all of a square's parts. */
static unsigned common_headings(const store *store, int count, const node_id *parts,
                                const node_id *traffic) {
    for (int i = 0; i < count; i++)
        if (parts[i] && !traffic[i])
            return 0;
    unsigned headings = ~0U;
    for (int i = 0; i < count; i++)
        if (parts[i])
            headings &= traffic_headings(store, traffic[i]);
    return headings;
}

/* It needs room for a node, and a leaf for each axis. */
static node_id add_traffic(store *store, unsigned headings, road roads[AXES]) {
    quad traffic = {0};
    for (int axis = 0; axis < AXES; axis++)
        if ((roads[axis].headings = headings & both_ways(axis)))
            store_add_leaves(store, 1, (const uint64_t *)&roads[axis], &traffic.of[axis]);
    return store_join_one(store, traffic);
}

/* Not inlined, since the recursion may be thousands of levels deep. */
__attribute__((noinline)) static cw_status find_in_windows(stream_step *step, memo_batch *batch) {
    TRY(step_reserve(step, batch->count, AXES * batch->count));
    for (int i = 0; i < batch->count; i++) {
        window_history history;
        memset(history[0], 0, sizeof history[0]);
        square_read(step->store, memo_square(step, batch, i, 0), history[0]);
        window_follow(&step->hashlife->stepper, step->hashlife->base.setup.isa, 1, history);
        const unsigned headings = window_headings(history);
        road roads[AXES] = {0};
        for (int axis = 0; axis < AXES; axis++)
            if (headings & both_ways(axis))
                add_window(&roads[axis], axis, history);
        batch->results[i] = add_traffic(step->store, headings, roads);
    }
    return CW_OK;
}

static cw_status find_in_parts(stream_step *step, memo_batch *batch, int each) {
    for (int i = 0; i < each * batch->count; i++)
        step->keys[i] = memo_key(batch->parts[i], 0, MEMO_TRAFFIC);
    return memo_recall(step, batch->level - 1, traffic_find, each * batch->count, batch->answers);
}

static cw_status find_in_ninths(stream_step *step, memo_batch *batch) {
    store *store = step->store;
    TRY(step_reserve(step, (5 + 9) * batch->count, 0));
    square_ninths(step, batch, 1);
    TRY(find_in_parts(step, batch, 9));
    TRY(step_reserve(step, batch->count, AXES * batch->count));
    for (int i = 0; i < batch->count; i++) {
        const node_id *traffic = batch->answers + 9 * i;
        const unsigned headings = common_headings(store, 9, batch->parts + 9 * i, traffic);
        road roads[AXES] = {0};
        for (int axis = 0; axis < AXES; axis++)
            for (int k = 0; k < 9 && headings & both_ways(axis); k++)
                if (traffic[k])
                    add_ninth(&roads[axis], axis, batch->level, k,
                              road_of(store, traffic[k], axis));
        batch->results[i] = add_traffic(store, headings, roads);
    }
    return CW_OK;
}

cw_status traffic_find(stream_step *step, memo_batch *batch) {
    if (batch->level == WINDOW_LEVEL)
        return find_in_windows(step, batch);
    /* The children alone rule most squares out. */
    TRY(step_reserve(step, 4 * batch->count, 0));
    for (int i = 0; i < batch->count; i++)
        memcpy(batch->parts + 4 * i,
               &store_node(step->store, memo_square(step, batch, i, 0))->children, sizeof(quad));
    TRY(find_in_parts(step, batch, 4));
    for (int i = batch->count; i--;)
        if (!common_headings(step->store, 4, batch->parts + 4 * i, batch->answers + 4 * i))
            memo_settle(batch, i, 0);
    return find_in_ninths(step, batch);
}
