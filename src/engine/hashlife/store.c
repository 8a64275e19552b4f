#include "engine/hashlife/store.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "engine/hashlife/index.h"

#define INLINE static inline __attribute__((always_inline))

DECLARE_PER_ISA(store_searches, store_searches);

enum {
    ITEMS_PER_BUCKET = BUCKET_SLOTS / 2,
    INDEX_BATCH = 64,
    INDEXED_PER_TASK = 1 << 14,
};

void store_join(store *store, int count, const quad *children, node_id *ids) {
    node_id results[STORE_MAX_BATCH];
    store_look_up(store, count, children, ids, results);
}

int store_recall(store *store, int count, const quad *children, node_id *results,
                 uint16_t *waiting) {
    node_id ids[STORE_MAX_BATCH];
    store_look_up(store, count, children, ids, results);
    int unknown = 0;
    for (int i = 0; i < count; i++) {
        if (results[i] == RESULT_UNKNOWN) {
            results[i] = ids[i];
            waiting[unknown++] = (uint16_t)i;
        }
    }
    return unknown;
}

INLINE bool is_full(const bucket *bucket) {
    return bucket->slots[BUCKET_SLOTS - 1];
}

INLINE void append(bucket *bucket, uint32_t slot) {
    size_t used = 0;
    for (int i = 0; i < BUCKET_SLOTS - 1; i++)
        used += bucket->slots[i] != 0;
    bucket->slots[used] = slot;
}

static bool is_gap(const arena *arena, int words, uint32_t number) {
    uint64_t any = 0;
    for (int k = 0; k < words; k++)
        any |= word_at((char *)arena->items + number * arena->item_bytes, k);
    return number && !any;
}

INLINE bool append_shared(bucket *bucket, uint32_t slot) {
    size_t used = 0;
    for (int i = 0; i < BUCKET_SLOTS; i++)
        used += load_shared(&bucket->slots[i]) != 0;
    for (; used < BUCKET_SLOTS; used++)
        if (swap_shared(&bucket->slots[used], &(uint32_t){0}, slot))
            return true;
    return false;
}

INLINE void index_items(const arena *of, int words, bool is_shared, uint32_t first, uint32_t end) {
    const arena arena = *of;
    for (; first < end; first += INDEX_BATCH) {
        const uint32_t count = MIN(INDEX_BATCH, end - first);
        uint64_t hashes[INDEX_BATCH];
        for (uint32_t i = 0; i < count; i++) {
            hashes[i] = hash_key((char *)arena.items + (first + i) * arena.item_bytes, words);
            __builtin_prefetch(home_of(&arena, hashes[i]));
        }
        for (uint32_t i = 0; i < count; i++) {
            if (!hashes[i] && is_gap(of, words, first + i))
                continue;
            const uint32_t slot = tag_of(&arena, hashes[i]) | (first + i);
            bucket *at = home_of(&arena, hashes[i]);
            while (is_shared ? !append_shared(at, slot) : is_full(at))
                at = next_bucket(&arena, at);
            if (!is_shared)
                append(at, slot);
        }
    }
}

/* Up to `most` more items of an arena. */
typedef struct indexing {
    arena *arena;
    int words;
    uint32_t first, end;
} indexing;

static indexing begin_indexing(arena *arena, int words, uint32_t most) {
    const uint32_t first = arena->count - arena->unindexed;
    arena->unindexed -= MIN(most, arena->unindexed);
    return (indexing){arena, words, first, arena->count - arena->unindexed};
}

INLINE void index_alone(indexing part) {
    if (!part.first && part.end)
        memset(part.arena->buckets, 0, part.arena->bucket_count * sizeof(bucket));
    index_items(part.arena, part.words, false, part.first, part.end);
}

void store_index(store *store, uint32_t most) {
    index_alone(begin_indexing(&store->nodes, KEY_WORDS, most));
    index_alone(begin_indexing(&store->leaves, store->leaf_words, most));
}

static cw_status clear_page(void *context, int64_t index, int worker, cw_error *error) {
    (void)worker, (void)error;
    const arena *arena = context;
    const size_t first = (size_t)index * HUGE_PAGE, skew = (uintptr_t)arena->buckets % HUGE_PAGE;
    const size_t start = MAX(first, skew) - skew;
    const size_t end = MIN(first + HUGE_PAGE - skew, arena->bucket_count * sizeof(bucket));
    if (start < end)
        memset((char *)arena->buckets + start, 0, end - start);
    return CW_OK;
}

static cw_status index_some(void *context, int64_t index, int worker, cw_error *error) {
    (void)worker, (void)error;
    const indexing *part = context;
    const uint32_t first = part->first + (uint32_t)index * INDEXED_PER_TASK;
    index_items(part->arena, part->words, true, first, MIN(first + INDEXED_PER_TASK, part->end));
    return CW_OK;
}

/* These jobs cannot fail. */
static void index_together(indexing part, pool *pool) {
    if (part.first == part.end)
        return;
    const int64_t pages = (int64_t)(part.arena->bucket_count * sizeof(bucket) / HUGE_PAGE) + 2;
    const int64_t tasks = ceil_div(part.end - part.first, INDEXED_PER_TASK);
    if (!part.first)
        (void)pool_run(pool, &(pool_job){clear_page, part.arena, .count = pages}, NULL);
    (void)pool_run(pool, &(pool_job){index_some, &part, .count = tasks}, NULL);
}

void store_index_together(store *store, pool *pool, uint32_t most) {
    index_together(begin_indexing(&store->nodes, KEY_WORDS, most), pool);
    index_together(begin_indexing(&store->leaves, store->leaf_words, most), pool);
}

store store_open_view(store *whole) {
    store view = *whole;
    view.nodes.whole = &whole->nodes;
    view.nodes.chunk_end = view.nodes.count;
    view.leaves.whole = &whole->leaves;
    view.leaves.chunk_end = view.leaves.count;
    return view;
}

/* All views write near the end of the items, and would all wait there for each new page. So the one
 * that enters a page has a later one made. */
void arena_take_chunk(arena *view) {
    view->count = __atomic_fetch_add(&view->whole->count, VIEW_CHUNK, __ATOMIC_RELAXED);
    view->chunk_end = view->count + VIEW_CHUNK;
    const uintptr_t start = (uintptr_t)view->items + view->count * view->item_bytes;
    const uintptr_t page = (start + VIEW_CHUNK * view->item_bytes) / HUGE_PAGE * HUGE_PAGE;
    const size_t ahead = page + 4 * (size_t)HUGE_PAGE - (uintptr_t)view->items;
    if (page > start && ahead + HUGE_PAGE <= view->capacity * view->item_bytes)
        memory_populate((char *)view->items + ahead, HUGE_PAGE);
}

static void clear_rest_of_chunk(arena *view) {
    memset((char *)view->items + view->count * view->item_bytes, 0,
           (view->chunk_end - view->count) * view->item_bytes);
}

void store_close_view(store *view) {
    clear_rest_of_chunk(&view->nodes);
    clear_rest_of_chunk(&view->leaves);
}

static size_t index_offset(const arena *arena) {
    return (size_t)round_up((int64_t)(arena->capacity * arena->item_bytes), sizeof(bucket));
}

static size_t mapped_bytes(const arena *arena) {
    return index_offset(arena) + arena->bucket_count * sizeof(bucket);
}

/* The index follows the items in one mapping, so new items take over the old index's pages. */
bool arena_resize(arena *arena, uint32_t capacity) {
    struct arena made = *arena;
    made.capacity = capacity;
    made.bucket_count = (capacity + ITEMS_PER_BUCKET - 1) / ITEMS_PER_BUCKET;
    const size_t old_bytes = mapped_bytes(arena), bytes = mapped_bytes(&made);
    made.items = arena->items ? memory_remap(arena->items, old_bytes, bytes) : memory_map(bytes);
    if (!made.items)
        return false;
    made.buckets = (bucket *)((char *)made.items + index_offset(&made));
    made.number_mask = UINT32_MAX >> __builtin_clz(capacity - 1);
    *arena = made;
    arena_forget_index(arena);
    return true;
}

void arena_forget_index(arena *arena) {
    arena->unindexed = arena->count;
}

uint64_t arena_bytes(const arena *arena, uint64_t capacity) {
    return capacity * (arena->item_bytes + sizeof(bucket) / ITEMS_PER_BUCKET);
}

uint64_t store_bytes(const store *store) {
    return arena_bytes(&store->nodes, store->nodes.capacity) +
           arena_bytes(&store->leaves, store->leaves.capacity);
}

void store_init(store *store, int planes, int leaf_level, cpu_isa isa) {
    const int words = leaf_level == LEAF_LEVEL ? planes * LEAF_WORDS : SMALL_LEAF_WORDS;
    *store = (struct store){
        .nodes = {.item_bytes = sizeof(node), .count = 1},
        .leaves = {.item_bytes = (size_t)words * sizeof(uint64_t), .count = 1},
        .searches = FOR_ISA(store_searches, isa),
        .planes = planes,
        .leaf_level = leaf_level,
        .leaf_words = words,
    };
}

static void free_arena(arena *arena) {
    memory_unmap(arena->items, mapped_bytes(arena));
}

void store_free(store *store) {
    free_arena(&store->nodes);
    free_arena(&store->leaves);
}
