#include "hashlife/store.h"

#include <string.h>

#include "base/memory.h"
#include "base/numbers.h"

#define INLINE static inline __attribute__((always_inline))

enum {
    SLOTS_PER_ITEM = 2,
    KEY_WORDS = sizeof(quad) / sizeof(uint64_t),
    INDEX_BATCH = 64,
};

INLINE uint64_t word_at(const void *key, int i) {
    uint64_t word;
    memcpy(&word, (const char *)key + (size_t)i * sizeof word, sizeof word);
    return word;
}

INLINE uint64_t hash_key(const void *key, int words) {
    uint64_t hash = 0;
    for (int i = 0; i < words; i++) {
        hash = (hash ^ word_at(key, i)) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return hash;
}

INLINE uint32_t home_of(const shelf *shelf, uint64_t hash) {
    return (uint32_t)((hash >> 32) * shelf->slot_count >> 32);
}

INLINE uint32_t tag_of(const shelf *shelf, uint64_t hash) {
    return (uint32_t)hash & ~shelf->number_mask;
}

INLINE uint32_t next_slot(const shelf *shelf, uint32_t at) {
    return at + 1 == shelf->slot_count ? 0 : at + 1;
}

INLINE bool same_key(const void *a, const void *b, int words) {
    uint64_t differences = 0;
    for (int i = 0; i < words; i++)
        differences |= word_at(a, i) ^ word_at(b, i);
    return !differences;
}

typedef struct search {
    uint32_t at, tag;
    int key;
} search;

/* Each loop asks memory for what the next one reads. */
INLINE void find_or_add(shelf *into, const bool of_nodes, const int words, int count,
                        const void *keys, square *names) {
    const size_t key_bytes = (size_t)words * sizeof(uint64_t);
    const size_t item_bytes = of_nodes ? sizeof(node) : key_bytes;
    shelf shelf = *into;
    char *const items = shelf.items;

    search searches[STORE_MAX_BATCH], *end = searches;
    for (int i = 0; i < count; i++) {
        const char *key = (const char *)keys + (size_t)i * key_bytes;
        uint64_t any = 0;
        for (int k = 0; k < words; k++)
            any |= word_at(key, k);
        const uint64_t hash = hash_key(key, words);
        *end = (search){home_of(&shelf, hash), tag_of(&shelf, hash), i};
        __builtin_prefetch(&shelf.slots[end->at]);
        end += any != 0;
        names[i] = 0;
    }
    for (search *search = searches; search < end; search++) {
        uint32_t at = search->at;
        while (shelf.slots[at] && (shelf.slots[at] ^ search->tag) > shelf.number_mask)
            at = next_slot(&shelf, at);
        search->at = at;
        prefetch_item(items + (shelf.slots[at] & shelf.number_mask) * item_bytes, item_bytes);
    }
    for (const search *search = searches; search < end; search++) {
        const char *key = (const char *)keys + (size_t)search->key * key_bytes;
        uint32_t number;
        for (uint32_t at = search->at;; at = next_slot(&shelf, at)) {
            if (!shelf.slots[at]) {
                number = shelf.count++;
                shelf.slots[at] = search->tag | number;
                memcpy(items + number * item_bytes, key, key_bytes);
                if (of_nodes)
                    ((node *)shelf.items)[number].result = RESULT_UNKNOWN;
                break;
            }
            number = shelf.slots[at] ^ search->tag;
            if (number <= shelf.number_mask && same_key(items + number * item_bytes, key, words))
                break;
        }
        names[search->key] = of_nodes ? number : number | LEAF_FLAG;
    }
    into->count = shelf.count;
}

void store_join(store *store, int count, const quad *children, square *names) {
    find_or_add(&store->nodes, true, KEY_WORDS, count, children, names);
}

void store_add_leaves(store *store, int count, const uint64_t *words, square *names) {
    if (store->leaf_words == LEAF_WORDS)
        find_or_add(&store->leaves, false, LEAF_WORDS, count, words, names);
    else
        find_or_add(&store->leaves, false, store->leaf_words, count, words, names);
}

INLINE void index_items(shelf *of, const int words, uint32_t most) {
    const shelf shelf = *of;
    of->unindexed -= MIN(most, shelf.unindexed);
    const uint32_t end = shelf.count - of->unindexed;
    for (uint32_t first = shelf.count - shelf.unindexed; first < end; first += INDEX_BATCH) {
        const uint32_t count = MIN(INDEX_BATCH, end - first);
        uint64_t hashes[INDEX_BATCH];
        for (uint32_t i = 0; i < count; i++) {
            hashes[i] = hash_key((char *)shelf.items + (first + i) * shelf.item_bytes, words);
            __builtin_prefetch(&shelf.slots[home_of(&shelf, hashes[i])]);
        }
        for (uint32_t i = 0; i < count; i++) {
            uint32_t at = home_of(&shelf, hashes[i]);
            while (shelf.slots[at])
                at = next_slot(&shelf, at);
            shelf.slots[at] = tag_of(&shelf, hashes[i]) | (first + i);
        }
    }
}

void store_index(store *store, uint32_t most) {
    index_items(&store->nodes, KEY_WORDS, most);
    index_items(&store->leaves, store->leaf_words, most);
}

bool shelf_resize(shelf *shelf, uint32_t capacity) {
    const uint32_t slot_count = SLOTS_PER_ITEM * capacity;
    const size_t bytes = capacity * shelf->item_bytes;
    uint32_t *slots = memory_map(slot_count * sizeof *slots);
    if (!slots)
        return false;
    void *items = shelf->items
                      ? memory_remap(shelf->items, shelf->capacity * shelf->item_bytes, bytes)
                      : memory_map(bytes);
    if (!items) {
        memory_unmap(slots, slot_count * sizeof *slots);
        return false;
    }
    memory_unmap(shelf->slots, shelf->slot_count * sizeof *slots);
    shelf->items = items;
    shelf->capacity = capacity;
    shelf->slots = slots;
    shelf->slot_count = slot_count;
    shelf->number_mask = UINT32_MAX >> __builtin_clz(capacity - 1);
    shelf->unindexed = shelf->count - 1;
    return true;
}

void shelf_forget_index(shelf *shelf) {
    memset(shelf->slots, 0, shelf->slot_count * sizeof *shelf->slots);
    shelf->unindexed = shelf->count - 1;
}

uint64_t shelf_bytes(const shelf *shelf, uint64_t capacity) {
    return capacity * (shelf->item_bytes + SLOTS_PER_ITEM * sizeof *shelf->slots);
}

uint64_t store_bytes(const store *store) {
    return shelf_bytes(&store->nodes, store->nodes.capacity) +
           shelf_bytes(&store->leaves, store->leaves.capacity);
}

void store_init(store *store, int planes) {
    *store = (struct store){
        .nodes = {.item_bytes = sizeof(node), .count = 1},
        .leaves = {.item_bytes = (size_t)planes * LEAF_WORDS * sizeof(uint64_t), .count = 1},
        .leaf_words = planes * LEAF_WORDS,
    };
}

static void free_shelf(shelf *shelf) {
    memory_unmap(shelf->items, shelf->capacity * shelf->item_bytes);
    memory_unmap(shelf->slots, shelf->slot_count * sizeof *shelf->slots);
}

void store_free(store *store) {
    free_shelf(&store->nodes);
    free_shelf(&store->leaves);
}
