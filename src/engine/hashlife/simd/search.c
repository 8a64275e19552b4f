/* Finding or adding a batch of squares, on one thread or beside others. */
#include "base/numbers.h"
#include "engine/hashlife/index.h"
#include "engine/simd/vector.h"

/* x86 reads each word of a vector as an acquiring load would, but ThreadSanitizer cannot know. */
#if defined(__SSE4_1__) && !defined(__SANITIZE_THREAD__)
#define USES_VECTORS
#include <smmintrin.h>
#endif

enum {
    LEAD = 96, /* in keys: about as long as memory takes to answer */
};

/* A bucket as it was when read: the least of its slots less their tags, which is an item's number
 * if one has the tag, and how many slots were in use. */
#ifdef USES_VECTORS
typedef __m128i slots;

INLINE slots read_slots(const bucket *bucket) {
    return *(const volatile slots *)bucket;
}

INLINE uint32_t least_untagged(slots slots, uint32_t tag) {
    slots ^= _mm_set1_epi32((int)tag);
    slots = _mm_min_epu32(slots, _mm_shuffle_epi32(slots, _MM_SHUFFLE(1, 0, 3, 2)));
    slots = _mm_min_epu32(slots, _mm_shuffle_epi32(slots, _MM_SHUFFLE(2, 3, 0, 1)));
    return (uint32_t)_mm_cvtsi128_si32(slots);
}

INLINE int slots_used(slots slots) {
    const __m128i empty = _mm_cmpeq_epi32(slots, _mm_setzero_si128());
    return __builtin_ctz((unsigned)_mm_movemask_ps(_mm_castsi128_ps(empty)) | 1 << BUCKET_SLOTS);
}
#else
typedef bucket slots;

INLINE slots read_slots(const bucket *bucket) {
    return (slots){{load_shared(&bucket->slots[0]), load_shared(&bucket->slots[1]),
                    load_shared(&bucket->slots[2]), load_shared(&bucket->slots[3])}};
}

INLINE uint32_t least_untagged(slots slots, uint32_t tag) {
    const uint32_t *of = slots.slots;
    const uint32_t first = MIN(of[0] ^ tag, of[1] ^ tag), second = MIN(of[2] ^ tag, of[3] ^ tag);
    return MIN(first, second);
}

INLINE int slots_used(slots slots) {
    int used = 0, is_unbroken = 1;
    for (int k = 0; k < BUCKET_SLOTS; k++)
        used += is_unbroken &= slots.slots[k] != 0;
    return used;
}
#endif

/* Keys to find or add. What it has of the arena does not change, and can stay in registers. */
typedef struct batch {
    arena *arena, fixed;
    bool of_nodes;
    int words;
    const void *keys;
    node_id *ids, *results;
    bucket **homes;
    uint32_t *tags;
    uint16_t *wrong;
    size_t wrong_count;
} batch;

INLINE size_t key_bytes(const batch *batch) {
    return (size_t)batch->words * sizeof(uint64_t);
}

INLINE size_t item_bytes(const batch *batch) {
    return batch->of_nodes ? sizeof(node) : key_bytes(batch);
}

INLINE const void *key_at(const batch *batch, size_t i) {
    return (const char *)batch->keys + i * key_bytes(batch);
}

INLINE void *item_at(const batch *batch, uint32_t number) {
    return (char *)batch->fixed.items + number * item_bytes(batch);
}

INLINE bool matches(const batch *batch, size_t i, uint32_t number) {
    const void *key = key_at(batch, i), *item = item_at(batch, number);
#ifdef USES_VECTORS
    __m128i differences = _mm_setzero_si128();
    for (int k = 0; k < batch->words / 2; k++)
        differences |=
            _mm_loadu_si128((const __m128i *)key + k) ^ _mm_loadu_si128((const __m128i *)item + k);
    return _mm_testz_si128(differences, differences);
#else
    uint64_t differences = 0;
    for (int k = 0; k < batch->words; k++)
        differences |= word_at(key, k) ^ word_at(item, k);
    return !differences;
#endif
}

/* An item is written before a slot names it. Slots fill in order and never change, so two threads
 * with one key meet at the same slot. */
INLINE uint32_t probe(const batch *batch, size_t i) {
    arena *arena = batch->arena;
    const uint32_t tag = batch->tags[i];
    for (bucket *at = batch->homes[i];;) {
        const slots seen = read_slots(at);
        const int used = slots_used(seen);
        if (__builtin_expect(least_untagged(seen, tag) <= arena->number_mask, 0)) {
            for (int k = 0; k < used; k++) {
                const uint32_t number = load_shared(&at->slots[k]) ^ tag;
                if (number <= arena->number_mask && matches(batch, i, number))
                    return number;
            }
        }
        if (used == BUCKET_SLOTS) {
            at = next_bucket(arena, at);
            continue;
        }
        if (arena->count == arena->chunk_end)
            arena_take_chunk(arena);
        const uint32_t number = arena->count;
        memcpy(item_at(batch, number), key_at(batch, i), key_bytes(batch));
        if (batch->of_nodes)
            ((node *)item_at(batch, number))->result = RESULT_UNKNOWN;
        if (!arena->whole)
            at->slots[used] = tag | number;
        else if (!swap_shared(&at->slots[used], &(uint32_t){0}, tag | number))
            continue;
        arena->count = number + 1;
        return number;
    }
}

INLINE void locate(const batch *batch, size_t i) {
    const uint64_t hash = hash_key(key_at(batch, i), batch->words);
    batch->tags[i] = tag_of(&batch->fixed, hash);
    __builtin_prefetch(batch->homes[i] = home_of(&batch->fixed, hash));
}

/* Takes the item that has the key's tag in its home bucket, or else item 0, without a branch. */
INLINE void guess(const batch *batch, size_t i) {
    uint32_t number = least_untagged(read_slots(batch->homes[i]), batch->tags[i]);
    number &= -(uint32_t)(number < batch->fixed.capacity);
    prefetch_item(item_at(batch, number), item_bytes(batch));
    batch->ids[i] = number;
}

INLINE void give(const batch *batch, size_t i, uint32_t number) {
    if (batch->of_nodes)
        batch->results[i] = load_shared(&((node *)item_at(batch, number))->result);
    else
        batch->ids[i] = number ? number | LEAF_FLAG : 0;
}

/* Wrong guesses are only listed, since a branch here would be hard to predict. */
INLINE void confirm(batch *batch, size_t i) {
    const uint32_t number = batch->ids[i];
    batch->wrong[batch->wrong_count] = (uint16_t)i;
    batch->wrong_count += !matches(batch, i, number);
    give(batch, i, number);
}

#ifdef __wasm__
INLINE void touch(const void *memory) {
    (void)*(const volatile char *)memory;
}

/* WebAssembly cannot prefetch. There a loop does nothing but read, so that its misses overlap. */
INLINE void search(batch *batch, size_t count) {
    for (size_t i = 0; i < count; i++)
        locate(batch, i);
    for (size_t i = 0; i < count; i++)
        touch(batch->homes[i]);
    for (size_t i = 0; i < count; i++)
        guess(batch, i);
    for (size_t i = 0; i < count; i++) {
        const char *item = item_at(batch, batch->ids[i]);
        touch(item);
        touch(item + item_bytes(batch) - 1);
    }
    for (size_t i = 0; i < count; i++)
        confirm(batch, i);
}
#else
/* Each of three stages asks memory for what the next one reads, and runs LEAD keys ahead of it. */
INLINE void search(batch *batch, size_t count) {
    size_t i;
    for (i = 0; i < MIN(2 * LEAD, count); i++)
        locate(batch, i);
    for (i = 0; i < MIN(LEAD, count); i++)
        guess(batch, i);
    for (i = 0; i + 2 * LEAD < count; i++) {
        locate(batch, i + 2 * LEAD);
        guess(batch, i + LEAD);
        confirm(batch, i);
    }
    for (size_t later = i + LEAD; later < count; later++)
        guess(batch, later);
    for (; i < count; i++)
        confirm(batch, i);
}
#endif

INLINE void find_or_add(batch batch, int count) {
    bucket *homes[STORE_MAX_BATCH];
    uint32_t tags[STORE_MAX_BATCH];
    uint16_t wrong[STORE_MAX_BATCH];
    batch.wrong = wrong;
    batch.homes = homes;
    batch.tags = tags;
    batch.fixed = *batch.arena;
    search(&batch, (size_t)count);
    for (size_t k = 0; k < batch.wrong_count; k++)
        __builtin_prefetch(homes[wrong[k]] +
                           (load_shared(&homes[wrong[k]]->slots[BUCKET_SLOTS - 1]) != 0));
    for (size_t k = 0; k < batch.wrong_count; k++)
        give(&batch, wrong[k], batch.ids[wrong[k]] = probe(&batch, wrong[k]));
}

static void look_up(store *store, int count, const quad *children, node_id *ids, node_id *results) {
    find_or_add((batch){&store->nodes, .of_nodes = true, KEY_WORDS, children, ids, results}, count);
}

static void add_leaves(store *store, int count, const uint64_t *words, node_id *ids) {
    if (store->leaf_words == LEAF_WORDS)
        find_or_add((batch){&store->leaves, .words = LEAF_WORDS, words, ids}, count);
    else if (store->leaf_words == SMALL_LEAF_WORDS)
        find_or_add((batch){&store->leaves, .words = SMALL_LEAF_WORDS, words, ids}, count);
    else
        find_or_add((batch){&store->leaves, .words = store->leaf_words, words, ids}, count);
}

const store_searches PER_ISA(store_searches) = {look_up, add_leaves};
