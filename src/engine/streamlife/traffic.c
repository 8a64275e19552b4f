/* Proves that a square holds only ships, and finds the lanes that they use.
 *
 * Take the windows that start at every 16th row and column. If the centre of each has only moved
 * after 8 generations, and all in one heading, so has all that the square settles by then; and by
 * induction, at each later multiple of 8. The generations between repeat those of the windows,
 * further along the same lanes. So the windows show every lane that a cell will ever be on.
 *
 * A square's traffic is a list in the store. A link's children are a leaf that holds spans of lanes
 * in place of cells, the next link, 0, and a marker for the headings. */
#include <string.h>

#include "base/numbers.h"
#include "engine/streamlife/state.h"

/* A lane is a half diagonal, or half a row or column, counted from the square's corner. Its top two
 * bits are its axis. */
enum {
    AXIS_SHIFT = 30,
    MOST_LEVEL = 27, /* whose lanes fit under those bits */
    CLEARANCE = 5,   /* cells this many lanes apart have no neighbour in common */
    SPANS_PER_LEAF = 4,
    MOST_LINKS = 16,
    MOST_SPANS = MOST_LINKS * SPANS_PER_LEAF,
};

typedef struct span {
    uint32_t first, end;
} span;

/* The spans are in order and apart. A square that needs more has no headings. */
typedef struct traffic {
    unsigned headings;
    int count;
    span spans[MOST_SPANS];
} traffic;

static uint32_t lanes_across(int axis, int x, int y) {
    const offset travel = heading_travel(2 * axis);
    return (uint32_t)((travel.y * x - travel.x * y) / 2);
}

static int axis_of(span span) {
    return (int)(span.first >> AXIS_SHIFT);
}

static bool is_along(unsigned headings, int axis) {
    return headings >> 2 * axis & 3;
}

static void add_span(traffic *traffic, span added) {
    span *const spans = traffic->spans;
    int first = 0;
    while (first < traffic->count && spans[first].end < added.first)
        first++;
    int end = first;
    for (; end < traffic->count && spans[end].first <= added.end; end++)
        added = (span){MIN(added.first, spans[end].first), MAX(added.end, spans[end].end)};
    if (end == first && traffic->count == MOST_SPANS) {
        traffic->headings = 0;
        return;
    }
    if (end != first + 1)
        memmove(spans + first + 1, spans + end, (size_t)(traffic->count - end) * sizeof *spans);
    traffic->count += first + 1 - end;
    spans[first] = added;
}

/* Returns the count. */
static int read_spans(const store *store, node_id link, span spans[MOST_SPANS]) {
    int count = 0;
    for (; link; link = store_node(store, link)->children.of[1], count += SPANS_PER_LEAF)
        memcpy(spans + count, store_leaf(store, store_node(store, link)->children.of[0]),
               SPANS_PER_LEAF * sizeof *spans);
    while (count && !spans[count - 1].end)
        count--;
    return count;
}

/* It needs room for MOST_LINKS nodes and leaves. */
static node_id write_traffic(store *store, const traffic *traffic) {
    node_id link = 0;
    for (int end = traffic->headings ? traffic->count : 0; end > 0;) {
        const int first = (end - 1) / SPANS_PER_LEAF * SPANS_PER_LEAF;
        uint64_t words[LEAF_WORDS] = {0};
        memcpy(words, traffic->spans + first, (size_t)(end - first) * sizeof(span));
        quad key = {{0, link, 0, FIRST_MARKER + traffic->headings}};
        store_add_leaves(store, 1, words, key.of);
        link = store_join_one(store, key);
        end = first;
    }
    return link;
}

unsigned traffic_headings(const store *store, node_id traffic) {
    return traffic ? store_node(store, traffic)->children.of[3] - FIRST_MARKER : 0;
}

bool traffic_is_apart(const store *store, node_id first, node_id second, int axis) {
    span one[MOST_SPANS], other[MOST_SPANS];
    const int ones = read_spans(store, first, one), others = read_spans(store, second, other);
    for (int i = 0, k = 0; i < ones && k < others;)
        if (axis_of(one[i]) != axis || one[i].end <= other[k].first)
            i++;
        else if (other[k].end <= one[i].first)
            k++;
        else
            return false;
    return true;
}

static void add_window(traffic *traffic, int axis, window_history history) {
    const uint32_t corner = (2 * (uint32_t)axis + 1) << (AXIS_SHIFT - 1);
    for (int generation = 0; generation < WINDOW_GENERATIONS; generation++)
        for (int y = generation; y < WINDOW_SIDE - generation; y++)
            for (uint32_t row = history[generation][y] & window_valid(generation); row;
                 row &= row - 1) {
                const uint32_t lane = corner + lanes_across(axis, __builtin_ctz(row), y);
                add_span(traffic, (span){lane, lane + CLEARANCE});
            }
}

/* These two are not inlined, to keep their arrays off the recursion's stack. */

__attribute__((noinline)) static node_id window_traffic(stream_step *step, node_id square) {
    window_history history;
    memset(history[0], 0, sizeof history[0]);
    square_read(step->store, square, history[0]);
    window_follow(&step->hashlife->stepper, step->hashlife->base.setup.isa, 1, history);
    traffic traffic = {.headings = window_headings(history)};
    for (int axis = 0; axis < AXES; axis++)
        if (is_along(traffic.headings, axis))
            add_window(&traffic, axis, history);
    return write_traffic(step->store, &traffic);
}

__attribute__((noinline)) static node_id join_traffic(store *store, int level, unsigned headings,
                                                      const node_id ninths[9]) {
    traffic whole;
    whole.headings = headings;
    whole.count = 0;
    for (int i = 0; i < 9 && whole.headings; i++) {
        span spans[MOST_SPANS];
        const int count = read_spans(store, ninths[i], spans);
        for (int k = 0; k < count; k++) {
            const int axis = axis_of(spans[k]);
            const uint32_t shift = lanes_across(axis, i % 3, i / 3) << (level - 2);
            if (is_along(headings, axis))
                add_span(&whole, (span){spans[k].first + shift, spans[k].end + shift});
        }
    }
    return write_traffic(store, &whole);
}

/* The headings that fit all the parts of a memo, which has so many. */
static unsigned common_headings(const store *store, const memo_batch *batch, int memo, int each) {
    unsigned headings = ~0U;
    for (int i = each * memo; i < each * (memo + 1) && headings; i++)
        if (batch->parts[i])
            headings &= traffic_headings(store, batch->answers[i]);
    return headings;
}

static cw_status find_in_parts(stream_step *step, memo_batch *batch, int each) {
    for (int i = 0; i < each * batch->count; i++)
        step->keys[i] = memo_key(batch->parts[i], 0, MEMO_TRAFFIC);
    return memo_recall(step, batch->level - 1, traffic_find, each * batch->count, batch->answers);
}

/* One child alone rules most squares out, and then the others need not be looked into. */
static cw_status find_in_ninths(stream_step *step, memo_batch *batch) {
    for (int child = 0; child < 4; child++) {
        TRY(step_reserve(step, batch->count, 0));
        for (int i = 0; i < batch->count; i++)
            batch->parts[i] =
                store_node(step->store, memo_square(step, batch, i, 0))->children.of[child];
        TRY(find_in_parts(step, batch, 1));
        for (int i = batch->count; i--;)
            if (!common_headings(step->store, batch, i, 1))
                memo_settle(batch, i, 0);
    }
    TRY(step_reserve(step, (5 + 9) * batch->count, 0));
    square_ninths(step, batch, 1);
    return find_in_parts(step, batch, 9);
}

cw_status traffic_find(stream_step *step, memo_batch *batch) {
    if (batch->level > MOST_LEVEL)
        return CW_OK;
    if (batch->level > WINDOW_LEVEL)
        TRY(find_in_ninths(step, batch));
    for (int i = 0; i < batch->count; i++) {
        TRY(step_reserve(step, MOST_LINKS, MOST_LINKS));
        batch->results[i] =
            batch->level == WINDOW_LEVEL
                ? window_traffic(step, memo_square(step, batch, i, 0))
                : join_traffic(step->store, batch->level, common_headings(step->store, batch, i, 9),
                               batch->answers + 9 * i);
    }
    return CW_OK;
}
