/* Gosper's recursion, as stages of tasks. A round takes many tasks a stage further, whatever their
 * levels, so that all their look-ups are on their way from memory at once. */
#include <string.h>

#include "engine/hashlife/tasks.h"
#include "engine/simd/vector.h"

#ifdef __SSE4_1__
#include <smmintrin.h>
#endif

enum {
    TASK_WORDS = sizeof(task) / sizeof(node_id),
};

typedef node_id four_ids __attribute__((vector_size(16)));
typedef int32_t four_ints __attribute__((vector_size(16)));

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (four_ids){__VA_ARGS__})
#endif

typedef struct round_state {
    const step *step;
    worker *worker;
    store *store;
    node *nodes;
    task *tasks;
    bool is_shared;
    size_t batch, resumed, link_count;
} round_state;

INLINE four_ids load_four(const void *ids) {
    four_ids four;
    memcpy(&four, ids, sizeof four);
    return four;
}

INLINE void put_four(void *ids, four_ids four) {
    memcpy(ids, &four, sizeof four);
}

INLINE task_id task_of(node_id link) {
    return (link - FIRST_LINK) / TASK_WORDS;
}

INLINE node_id *part_at(const round_state *round, node_id link) {
    return (node_id *)((char *)round->tasks + offsetof(task, parts)) + ((size_t)link - FIRST_LINK);
}

/* A task that goes on with its next stage passes the queues by, if the next round has room. */
INLINE void resume_if(round_state *round, task_id id, bool is_ready) {
    if (__builtin_expect(round->resumed >= round->batch, 0)) {
        if (is_ready)
            worker_push(round->worker, round->tasks, id);
        return;
    }
    round->worker->resumed[round->resumed] = id;
    round->resumed += is_ready;
}

/* Gives a waiting part its result. */
INLINE void deliver(round_state *round, node_id link, node_id result) {
    uint32_t *missing = &round->tasks[task_of(link)].missing;
    *part_at(round, link) = result;
    resume_if(round, task_of(link),
              round->is_shared ? __atomic_sub_fetch(missing, 1, __ATOMIC_ACQ_REL) == 0
                               : --*missing == 0);
}

/* Ends tasks, and hands their results down the lists of waiting parts. Those are walked side by
 * side, since where one ends is hard to predict. */
INLINE void finish(round_state *round, int count, const task_id *ids, node_id *results) {
    worker *worker = round->worker;
    node_id *links = worker->links;
    task_id *spares = worker->spares + worker->spare_count;
    worker->spare_count += count;
    int lists = 0;
    for (int i = 0; i < count; i++) {
        node_id *memo = &round->nodes[round->tasks[ids[i]].node].result, link;
        if (round->is_shared) {
            link = __atomic_exchange_n(memo, results[i], __ATOMIC_ACQ_REL);
        } else {
            link = *memo;
            *memo = results[i];
        }
        round->tasks[ids[i]].node = 0;
        spares[i] = ids[i];
        links[lists] = link;
        results[lists] = results[i];
        lists += link != RESULT_UNKNOWN;
    }
    while (lists) {
        count = lists;
        lists = 0;
        for (int i = 0; i < count && round->is_shared; i++)
            __builtin_prefetch(part_at(round, links[i]), 1);
        for (int i = 0; i < count; i++) {
            const node_id next = *part_at(round, links[i]), result = results[i];
            deliver(round, links[i], result);
            links[lists] = next;
            results[lists] = result;
            lists += next != RESULT_UNKNOWN;
        }
    }
}

/* Has a part wait for a node's result. True for the first that does. */
INLINE bool await(round_state *round, node_id link, node_id node) {
    node_id *part = part_at(round, link), *memo = &round->nodes[node].result;
    if (!round->is_shared) {
        const node_id before = *part = *memo;
        *memo = link;
        return before == RESULT_UNKNOWN;
    }
    node_id before = load_shared(memo);
    while (is_marker(before)) {
        *part = before;
        if (swap_shared(memo, &before, link))
            return before == RESULT_UNKNOWN;
    }
    deliver(round, link, before);
    return false;
}

/* Has the listed parts wait, and makes a task for each node that had none. */
INLINE void await_all(round_state *round) {
    worker *worker = round->worker;
    task_id *spare = worker->spares + worker->spare_count - 1;
    for (size_t i = 0; i < round->link_count; i++) {
        const node_id link = worker->links[i], node = *part_at(round, link);
        task *made = &round->tasks[*spare];
        made->level = round->tasks[task_of(link)].level - 1;
        const bool is_first = await(round, link, node);
        made->node = node & -(node_id)is_first;
        spare -= is_first;
    }
    const int left = (int)(spare + 1 - worker->spares), end = worker->spare_count;
    worker->spare_count = left;
    /* As worker_push, with the counts in registers. */
    const step step = *round->step;
    uint64_t filled = worker->filled;
    for (int i = left; i < end; i++) {
        const task_id id = worker->spares[i];
        task *made = &round->tasks[id];
        const uint32_t queue = MIN(made->level, QUEUES - 1);
        made->next = worker->queues[queue];
        worker->queues[queue] = id;
        filled |= UINT64_C(1) << queue;
        made->stage = first_stage(&step, made->level);
        if (made->stage == FIND_NINE_RESULTS)
            _Pragma("GCC unroll 4") for (int k = 0; k < 4; k++)
                prefetch_item(&round->nodes[round->nodes[made->node].children.of[k]], sizeof(node));
    }
    worker->filled = filled;
    worker->queued += end - left;
}

/* Sets a part to a node's result if that is known, or else to the node, and lists it to wait. */
INLINE void recall(round_state *round, task_id id, uint32_t part, node_id node, node_id result) {
    const bool is_unknown = is_marker(result);
    round->tasks[id].parts[part] = result ^ ((result ^ node) & -(node_id)is_unknown);
    round->worker->links[round->link_count] = FIRST_LINK + id * TASK_WORDS + part;
    round->link_count += is_unknown;
}

/* The same for four parts. */
INLINE void recall_four(round_state *round, task_id id, uint32_t first, four_ids nodes,
                        four_ids results) {
    static const four_ids SET_BITS[16] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t COUNTS[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    const four_ids unknown = (four_ids)((four_ints)results > (int32_t)FIRST_LINK - 1);
#ifdef __SSE4_1__
    const __m128 parts = _mm_blendv_ps((__m128)results, (__m128)nodes, (__m128)unknown);
    const size_t bits = (uint32_t)_mm_movemask_ps((__m128)unknown);
#else
    const four_ids parts = results ^ ((results ^ nodes) & unknown);
    const four_ids own = unknown & (four_ids){1, 2, 4, 8};
    const size_t bits = own[0] | own[1] | own[2] | own[3];
#endif
    const four_ids links = SET_BITS[bits] + (FIRST_LINK + id * TASK_WORDS + first);
    memcpy(round->tasks[id].parts + first, &parts, sizeof parts);
    put_four(round->worker->links + round->link_count, links);
    round->link_count += COUNTS[bits];
}

/* The children of the square that the task is for. */
INLINE quad children_of(const round_state *round, const task *task) {
    const quad children = round->nodes[task->node].children;
    return is_short(round->step, task->level) ? round->nodes[children.of[0]].children : children;
}

/* The five squares that straddle the children: north, west, east, south and central. */
INLINE void straddle(const node *nodes, const quad *square, quad *five) {
    const node_id *of = square->of;
    const four_ids nw = load_four(&nodes[of[0]]), ne = load_four(&nodes[of[1]]);
    const four_ids sw = load_four(&nodes[of[2]]), se = load_four(&nodes[of[3]]);
    const four_ids north = SHUFFLE(nw, ne, 1, 4, 3, 6), south = SHUFFLE(sw, se, 1, 4, 3, 6);
    put_four(five, north);
    put_four(five + 1, SHUFFLE(nw, sw, 2, 3, 4, 5));
    put_four(five + 2, SHUFFLE(ne, se, 2, 3, 4, 5));
    put_four(five + 3, south);
    put_four(five + 4, SHUFFLE(north, south, 2, 3, 4, 5));
}

/* The nine parts come as the five straddlers, and then the corners. */
INLINE void overlap(const node_id *nine, quad *four) {
    const four_ids sides = load_four(nine), corners = load_four(nine + 5);
    const four_ids centre = (four_ids){0} + nine[4];
    put_four(four, SHUFFLE(SHUFFLE(sides, centre, 0, 0, 1, 7), corners, 4, 1, 2, 3));
    put_four(four + 1, SHUFFLE(SHUFFLE(sides, centre, 0, 0, 6, 2), corners, 0, 5, 2, 3));
    put_four(four + 2, SHUFFLE(SHUFFLE(sides, centre, 1, 5, 3, 3), corners, 0, 1, 6, 3));
    put_four(four + 3, SHUFFLE(SHUFFLE(sides, centre, 4, 2, 3, 3), corners, 0, 1, 2, 7));
}

/* The centres of up to BATCH squares of four leaves. */
static void step_leaves(const step *step, worker *worker, int generations, int count,
                        const quad *squares, node_id *centres) {
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < 4; k++) {
            worker->quarters[4 * i + k] = store_leaf(worker->store, squares[i].of[k]);
            __builtin_prefetch(worker->quarters[4 * i + k]);
        }
    }
    step->hashlife->step_leaves(&step->hashlife->stepper, step->odd, generations, count,
                                worker->quarters, worker->centres);
    store_add_leaves(worker->store, count, worker->centres, centres);
}

INLINE void run_base_cases(round_state *round, int count) {
    const step *step = round->step;
    worker *worker = round->worker;
    const task_id *ids = worker->round[STEP_LEAVES];
    for (int i = 0; i < count; i++)
        worker->keys[i] = children_of(round, &round->tasks[ids[i]]);
    const int generations = 1 << MIN(step->exponent, step->base_level - 2);
    step_leaves(step, worker, generations, count, worker->keys, worker->ids);
    finish(round, count, ids, worker->ids);
}

/* The centres of the squares just above the leaves are cut from cells, and the rest are joined. */
static void find_nine_centres(round_state round, int count, const task_id *ids) {
    worker *worker = round.worker;
    for (int of_leaves = 0; of_leaves < 2; of_leaves++) {
        task *tasks[BATCH];
        int taken = 0;
        for (int i = 0; i < count; i++) {
            task *task = &round.tasks[ids[i]];
            if (((int)task->level - 1 == round.step->base_level) != of_leaves)
                continue;
            const quad children = children_of(&round, task);
            quad *nine = worker->keys + PARTS * taken;
            tasks[taken++] = task;
            straddle(round.nodes, &children, nine);
            for (int k = 0; k < 4; k++)
                nine[5 + k] = round.nodes[children.of[k]].children;
        }
        const int keys = PARTS * taken;
        if (of_leaves) {
            for (int i = 0; i < keys; i += BATCH)
                step_leaves(round.step, worker, 0, MIN(BATCH, keys - i), worker->keys + i,
                            worker->ids + i);
        } else {
            for (int i = 0; i < keys; i++)
                for (int k = 0; k < 4; k++)
                    worker->keys[i].of[k] = round.nodes[worker->keys[i].of[k]].children.of[3 - k];
            store_join(round.store, keys, worker->keys, worker->ids);
        }
        for (int i = 0; i < taken; i++)
            memcpy(tasks[i]->parts, worker->ids + PARTS * i, sizeof tasks[i]->parts);
    }
    for (int i = 0; i < count; i++) {
        round.tasks[ids[i]].stage = FIND_FOUR_RESULTS;
        worker_push(worker, round.tasks, ids[i]);
    }
}

/* Where the tasks' four squares take a short step, swaps them for the nodes that hold its results.
 */
static void key_short_steps(round_state round, int count, const task_id *ids) {
    worker *worker = round.worker;
    int keys = 0;
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < 4 && is_short(round.step, round.tasks[ids[i]].level - 1); k++) {
            worker->links[keys] = (node_id)(4 * i + k);
            worker->keys[keys++] = short_step_key(round.step, worker->ids[4 * i + k]);
        }
    }
    node_id *holders = worker->links + keys;
    store_join(round.store, keys, worker->keys, holders);
    for (int i = 0; i < keys; i++) {
        worker->ids[worker->links[i]] = holders[i];
        worker->results[worker->links[i]] = load_shared(&round.nodes[holders[i]].result);
    }
}

INLINE void go_on(round_state *round, task_id id, task_stage stage, size_t missing) {
    round->tasks[id].missing = (uint32_t)missing;
    round->tasks[id].stage = stage;
    resume_if(round, id, !missing);
}

INLINE void run_branches(round_state *round, size_t nines, size_t fours, size_t joins) {
    worker *worker = round->worker;
    task *tasks = round->tasks;
    const node *nodes = round->nodes;
    const task_id *nine = worker->round[FIND_NINE_RESULTS], *join = worker->round[JOIN_RESULTS];
    const task_id *four = worker->round[FIND_FOUR_RESULTS];
    const size_t first_join = 4 * fours, first_nine = first_join + joins;
    uint32_t highest = 1;
    for (size_t i = 0; i < fours; i++) {
        const task *task = &tasks[four[i]];
        highest = MAX(highest, task->level);
        overlap(task->parts, worker->keys + 4 * i);
    }
    for (size_t i = 0; i < joins; i++)
        put_four(&worker->keys[first_join + i], load_four(tasks[join[i]].parts));
    for (size_t i = 0; i < nines; i++) {
        const quad *children = &nodes[tasks[nine[i]].node].children;
        put_four(tasks[nine[i]].parts + 5, load_four(children));
        straddle(nodes, children, worker->keys + first_nine + 5 * i);
    }
    store_look_up(round->store, (int)(first_nine + 5 * nines), worker->keys, worker->ids,
                  worker->results);
    if (is_short(round->step, highest - 1))
        key_short_steps(*round, (int)fours, four);

    const node_id *ids = worker->ids, *results = worker->results;
    for (size_t i = 0; i < fours; i++, ids += 4, results += 4) {
        const task_id id = four[i];
        const size_t before = round->link_count;
        recall_four(round, id, 0, load_four(ids), load_four(results));
        go_on(round, id, JOIN_RESULTS, round->link_count - before);
    }
    ids += joins;
    results += joins;
    for (size_t i = 0; i < nines; i++, ids += 5, results += 5) {
        const task_id id = nine[i];
        const size_t before = round->link_count;
        const node_id *corners = tasks[id].parts + 5;
        const four_ids of_corners = {
            load_shared(&nodes[corners[0]].result), load_shared(&nodes[corners[1]].result),
            load_shared(&nodes[corners[2]].result), load_shared(&nodes[corners[3]].result)};
        recall_four(round, id, 5, load_four(corners), of_corners);
        recall_four(round, id, 0, load_four(ids), load_four(results));
        recall(round, id, 4, ids[4], results[4]);
        go_on(round, id, FIND_FOUR_RESULTS, round->link_count - before);
    }
    await_all(round);
    finish(round, (int)joins, join, worker->ids + first_join);
}

/* Resumed tasks come first, and then the lowest, which keeps few in progress. */
INLINE int take_tasks(const round_state *round, int count, bool is_crowded) {
    worker *worker = round->worker;
    int taken = worker->resumed_count;
    const uint64_t lowest = worker->filled & -worker->filled;
    const uint64_t allowed = !is_crowded ? UINT64_MAX : taken ? 0 : lowest;
    while (taken < count && worker->filled & allowed) {
        const int queue = __builtin_ctzll(worker->filled);
        task_id id = worker->queues[queue];
        for (; id && taken < count; id = round->tasks[id].next)
            worker->resumed[taken++] = id;
        worker->queues[queue] = id;
        worker->filled ^= (uint64_t)!id << queue;
    }
    worker->queued -= taken - worker->resumed_count;
    worker->done += taken;
    return taken;
}

INLINE void run_round(round_state round, int count, bool is_crowded) {
    worker *worker = round.worker;
    count = take_tasks(&round, count, is_crowded);
    /* Each stage's count has a field of one register. */
    enum {
        FIELD_BITS = 12,
        FIELD = (1 << FIELD_BITS) - 1
    };
    uint64_t fields = 0;
    for (int i = 0; i < count; i++) {
        const task *task = &round.tasks[worker->resumed[i]];
        const uint32_t shift = FIELD_BITS * task->stage;
        worker->round[task->stage][fields >> shift & FIELD] = worker->resumed[i];
        fields += UINT64_C(1) << shift;
    }
    int counts[TASK_STAGES];
    for (int stage = 0; stage < TASK_STAGES; stage++)
        counts[stage] = fields >> FIELD_BITS * stage & FIELD;

    if (counts[STEP_LEAVES])
        run_base_cases(&round, counts[STEP_LEAVES]);
    if (counts[FIND_NINE_CENTRES])
        find_nine_centres(round, counts[FIND_NINE_CENTRES], worker->round[FIND_NINE_CENTRES]);
    run_branches(&round, (size_t)counts[FIND_NINE_RESULTS], (size_t)counts[FIND_FOUR_RESULTS],
                 (size_t)counts[JOIN_RESULTS]);
    worker->resumed_count = (int)round.resumed;
}

static void run_either_round(const step *step, worker *worker, int count, bool is_crowded) {
    round_state round = {step,
                         worker,
                         worker->store,
                         .nodes = store_node(worker->store, 0),
                         .tasks = step->work->tasks,
                         .batch = (size_t)step->batch};
    if (store_is_view(worker->store)) {
        round.is_shared = true;
        run_round(round, count, is_crowded);
    } else {
        run_round(round, count, is_crowded);
    }
}

const round_kernel PER_ISA(round_kernel) = run_either_round;
