/* Keeping the store under the cap: it grows while it may, and then garbage is collected. */
#include <string.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "engine/hashlife/marks.h"
#include "engine/hashlife/state.h"

enum {
    FIRST_CAPACITY = 256,
    MAX_CAPACITY = 1 << 30,
    MOST_QUADRUPLED_BYTES = 128 << 20,
    INDEXED_PER_REPORT = 1 << 20,
    LEAST_SHARED_ITEMS = 1 << 18,
    NODES_PER_TASK = 1 << 12,
    HELD_PER_TASK = 1 << 6,
    /* Each step between stats leaves squares that never come again. A store that has lasted for so
     * many steps is collected instead of grown, or memory would grow with the generations. */
    REMEMBERED_STEPS = 1024,
    LEAST_COLLECTED_BYTES = 8 << 20,
};

/* Shares of the cap. A collection keeps results only up to the first. Past the second, the store is
 * full; a pattern that needs that much would leave no time for anything but collections. */
static const double MOST_KEPT = 0.6, MOST_USED = 0.85;

typedef struct counts {
    uint64_t nodes, leaves;
} counts;

static double bytes_of(const store *store, counts counts) {
    return (double)(arena_bytes(&store->nodes, counts.nodes) +
                    arena_bytes(&store->leaves, counts.leaves));
}

static counts counts_with(const store *store, counts more) {
    return (counts){store->nodes.count + more.nodes, store->leaves.count + more.leaves};
}

static double budget(const hashlife *hashlife) {
    return (double)hashlife->base.setup.max_memory - (double)hashlife->set_aside -
           (double)hashlife_step_bytes(hashlife);
}

static bool fits(const hashlife *hashlife, counts counts, double share) {
    return bytes_of(&hashlife->store, counts) <= share * budget(hashlife) &&
           (double)MAX(counts.nodes, counts.leaves) <= share * MAX_CAPACITY;
}

/* Whether so many items are worth the threads. */
static bool is_shared(const hashlife *hashlife, uint32_t items) {
    return hashlife->pool &&
           (hashlife->team.fixed || (hashlife->team.usual.team > 1 && items > LEAST_SHARED_ITEMS));
}

/* A pass over the nodes from `first` to `end`, or over the places of a hold. */
typedef struct pass {
    void (*run)(const struct pass *pass, size_t first, size_t end);
    size_t first, end, per_task;
    marks *marks;
    const held *hold;
    bool with_results;
} pass;

static cw_status run_part(void *context, int64_t index, int worker, cw_error *error) {
    (void)worker, (void)error;
    const pass *pass = context;
    const size_t first = pass->first + (size_t)index * pass->per_task;
    pass->run(pass, first, MIN(first + pass->per_task, pass->end));
    return CW_OK;
}

static void run_pass(const hashlife *hashlife, pass pass) {
    const int64_t tasks = ceil_div((int64_t)(pass.end - pass.first), (int64_t)pass.per_task);
    if (pass.marks->is_shared && tasks > 1)
        (void)pool_run(hashlife->pool, &(pool_job){run_part, &pass, .count = tasks}, NULL);
    else
        pass.run(&pass, pass.first, pass.end);
}

static void mark_some(const pass *pass, size_t first, size_t end) {
    const held *hold = pass->hold;
    for (size_t i = first; i < end; i++)
        marks_add(pass->marks, hold ? hold->ids[i * hold->stride] : (node_id)i, pass->with_results);
}

/* The newest nodes are the likeliest to be wanted again. */
static void mark(const hashlife *hashlife, uint32_t newest, bool with_results, marks *marks) {
    const uint32_t count = hashlife->store.nodes.count;
    marks_clear(marks);
    run_pass(hashlife,
             (pass){mark_some, count - newest, count, NODES_PER_TASK, marks, NULL, with_results});
    for (const held *hold = hashlife->held; hold; hold = hold->next)
        run_pass(hashlife,
                 (pass){mark_some, 0, hold->count, HELD_PER_TASK, marks, hold, with_results});
    marks_add(marks, hashlife->cells.root, with_results);
    marks_add(marks, hashlife->kept.root, with_results);
    marks_number(marks);
}

static node_id new_id(const marks *marks, node_id id) {
    if (is_marker(id))
        return id;
    const uint32_t rank = marks_rank(marks, id);
    return id & LEAF_FLAG ? (rank - marks->nodes) | LEAF_FLAG : rank;
}

/* The first marked node from this one on, or one from `end` on if there is none before that. */
static size_t next_marked(const marks *marks, size_t id, size_t end) {
    for (; id < end; id = id / 64 * 64 + 64)
        if (marks->bits[id / 64] >> id % 64)
            return id + (size_t)__builtin_ctzll(marks->bits[id / 64] >> id % 64);
    return end;
}

static void renumber_some(const pass *pass, size_t first, size_t end) {
    const marks *marks = pass->marks;
    for (size_t id = first; (id = next_marked(marks, id, end)) < end; id++) {
        node *kept = store_node(marks->store, (node_id)id);
        for (int i = 0; i < 4; i++)
            kept->children.of[i] = new_id(marks, kept->children.of[i]);
        const bool is_lost = !is_marker(kept->result) && !marks_has(marks, kept->result);
        kept->result = is_lost ? RESULT_UNKNOWN : new_id(marks, kept->result);
    }
}

/* Slides the marked squares together, in their order. */
static void compact(hashlife *hashlife, marks *marks) {
    store *store = &hashlife->store;
    const size_t end = store->nodes.count;
    run_pass(hashlife, (pass){renumber_some, 1, end, NODES_PER_TASK, .marks = marks});
    node *to = store_node(store, 1);
    for (size_t id = 1; (id = next_marked(marks, id, end)) < end; id++)
        *to++ = *store_node(store, (node_id)id);
    char *const leaves = store->leaves.items;
    const size_t leaf_bytes = store->leaves.item_bytes;
    for (uint32_t number = 1, kept = 1; number < store->leaves.count; number++)
        if (marks_has(marks, number | LEAF_FLAG))
            memmove(leaves + kept++ * leaf_bytes, leaves + number * leaf_bytes, leaf_bytes);
    store->nodes.count = marks->nodes;
    store->leaves.count = marks->leaves;
    arena_forget_index(&store->nodes);
    arena_forget_index(&store->leaves);

    hashlife->cells.root = new_id(marks, hashlife->cells.root);
    hashlife->kept.root = new_id(marks, hashlife->kept.root);
    for (const held *hold = hashlife->held; hold; hold = hold->next)
        for (size_t i = 0; i < hold->count; i++)
            hold->ids[i * hold->stride] = new_id(marks, hold->ids[i * hold->stride]);
}

static cw_status collect(hashlife *hashlife, counts more, cw_error *error) {
    marks marks;
    TRY(marks_init(&marks, &hashlife->store, error));
    marks.is_shared = is_shared(hashlife, hashlife->store.nodes.count);
    const struct {
        uint32_t newest;
        bool with_results;
    } tries[] = {{hashlife->store.nodes.count / 4, true}, {0, true}, {0, false}};
    for (size_t i = 0; i < COUNT_OF(tries); i++) {
        mark(hashlife, tries[i].newest, tries[i].with_results, &marks);
        if (fits(hashlife, (counts){marks.nodes + more.nodes, marks.leaves + more.leaves},
                 MOST_KEPT))
            break;
    }
    compact(hashlife, &marks);
    marks_free(&marks);
    hashlife->collections++;
    return CW_OK;
}

/* What is needed, and the rest of the cap shared out in the proportions of `use`. */
static counts share_out(const hashlife *hashlife, counts needed, counts use) {
    const store *store = &hashlife->store;
    const double spare = MAX(budget(hashlife) - bytes_of(store, needed), 0);
    const double scale = MIN(spare / bytes_of(store, use), 2);
    return (counts){MIN(needed.nodes + (uint64_t)(scale * (double)use.nodes), MAX_CAPACITY),
                    MIN(needed.leaves + (uint64_t)(scale * (double)use.leaves), MAX_CAPACITY)};
}

/* An arena that shrinks goes first, or the two would pass the cap for a moment. */
static cw_status resize(store *store, counts capacities, cw_error *error) {
    arena *const arenas[] = {&store->nodes, &store->leaves};
    const uint64_t wanted[] = {capacities.nodes, capacities.leaves};
    const int first = capacities.leaves < store->leaves.capacity;
    for (int turn = 0; turn < 2; turn++) {
        const int i = turn ^ first;
        if (wanted[i] != arenas[i]->capacity && !arena_resize(arenas[i], (uint32_t)wanted[i]))
            return FAIL_MEMORY(error);
    }
    return CW_OK;
}

/* Each growth indexes all items anew, so an arena quadruples while that wastes little memory. */
static uint64_t grown(const hashlife *hashlife, const arena *arena, uint64_t needed) {
    const uint64_t little = MIN(MOST_QUADRUPLED_BYTES, hashlife->base.setup.max_memory / 4);
    uint64_t capacity = arena->capacity ?: FIRST_CAPACITY;
    while (capacity < needed)
        capacity *= arena_bytes(arena, 4 * capacity) <= little ? 4 : 2;
    return capacity;
}

static cw_status grow_or_collect(hashlife *hashlife, counts more, cw_error *error) {
    store *store = &hashlife->store;
    hashlife_forget_summaries(hashlife);
    const bool is_mostly_past =
        hashlife->regular_counts >= REMEMBERED_STEPS && store_bytes(store) >= LEAST_COLLECTED_BYTES;
    hashlife->regular_counts = 0;
    if (is_mostly_past) {
        TRY(collect(hashlife, more, error));
        if (store_has_capacity(store, (uint32_t)more.nodes, (uint32_t)more.leaves))
            return CW_OK;
    }
    const counts use = counts_with(store, more);
    const counts larger = {grown(hashlife, &store->nodes, use.nodes),
                           grown(hashlife, &store->leaves, use.leaves)};
    if (fits(hashlife, larger, 1))
        return resize(store, larger, error);
    if (fits(hashlife, use, MOST_USED))
        return resize(store, share_out(hashlife, use, use), error);

    if (store->nodes.capacity)
        TRY(collect(hashlife, more, error));
    const counts needed = counts_with(store, more);
    if (!fits(hashlife, needed, MOST_KEPT))
        hashlife->set_aside = 0;
    if (fits(hashlife, needed, MOST_USED))
        return resize(store, share_out(hashlife, needed, use), error);
    TRY(memory_check("the pattern",
                     bytes_of(store, needed) / MOST_USED + (double)hashlife_step_bytes(hashlife),
                     "", UINT64_MAX, hashlife->base.setup.max_memory, error));
    return FAIL(error, CW_ERROR_MEMORY, "the pattern has too many distinct squares for HashLife");
}

cw_status hashlife_set_aside(universe *universe, uint64_t bytes, cw_error *error) {
    hashlife *self = (hashlife *)universe;
    if (hashlife_held_bytes(self) + bytes > universe->setup.max_memory) {
        hashlife_forget_summaries(self);
        hashlife_free_workspace(self);
    }
    if (store_bytes(&self->store) + bytes <= universe->setup.max_memory)
        return CW_OK;
    self->set_aside = bytes;
    TRY(collect(self, (counts){0}, error));
    const counts needed = counts_with(&self->store, (counts){0});
    return resize(&self->store, share_out(self, needed, needed), error);
}

static cw_status mark_cells(const hashlife *hashlife, marks *marks, cw_error *error) {
    TRY(marks_init(marks, &hashlife->store, error));
    marks_add(marks, hashlife->cells.root, false);
    marks_number(marks);
    return CW_OK;
}

cw_status hashlife_mark_cells(hashlife *hashlife, size_t each, marks *marks, cw_error *error) {
    TRY(mark_cells(hashlife, marks, error));
    const uint64_t bytes = each * ((uint64_t)marks->nodes + marks->leaves);
    if (hashlife_held_bytes(hashlife) + bytes <= hashlife->base.setup.max_memory)
        return CW_OK;
    marks_free(marks);
    return hashlife_set_aside(&hashlife->base, bytes, error) ?: mark_cells(hashlife, marks, error);
}

cw_status hashlife_ensure_capacity(hashlife *hashlife, uint32_t nodes, uint32_t leaves,
                                   cw_error *error) {
    store *store = &hashlife->store;
    if (!store_has_capacity(store, nodes, leaves))
        TRY(grow_or_collect(hashlife, (counts){nodes, leaves}, error));
    /* A large store takes seconds to index. If that is cancelled, the next call goes on with it. */
    for (;;) {
        if (is_shared(hashlife, store->nodes.unindexed + store->leaves.unindexed))
            store_index_together(store, hashlife->pool, 4 * INDEXED_PER_REPORT);
        else
            store_index(store, INDEXED_PER_REPORT);
        if (store_is_indexed(store))
            return CW_OK;
        TRY(progress_report(hashlife->progress, 0, error));
    }
}
