/* Where the index keeps an item. */
#ifndef ENGINE_HASHLIFE_INDEX_H
#define ENGINE_HASHLIFE_INDEX_H

#include <string.h>

#include "engine/hashlife/store.h"

enum {
    KEY_WORDS = sizeof(quad) / sizeof(uint64_t), /* of a node */
    HUGE_PAGE = 2 << 20,
};

static inline uint64_t word_at(const void *key, int i) {
    uint64_t word;
    memcpy(&word, (const char *)key + (size_t)i * sizeof word, sizeof word);
    return word;
}

static inline uint64_t hash_key(const void *key, int words) {
    uint64_t hash = 0;
    for (int i = 0; i < words; i++)
        hash = ((hash << 32 | hash >> 32) ^ word_at(key, i)) * UINT64_C(0x9e3779b97f4a7c15);
    return hash;
}

static inline bucket *home_of(const arena *arena, uint64_t hash) {
    return arena->buckets + ((hash >> 32) * arena->bucket_count >> 32);
}

/* Inverted, so that the slot of item 0, whose hash is 0, does not look free. */
static inline uint32_t tag_of(const arena *arena, uint64_t hash) {
    return ~(uint32_t)hash & ~arena->number_mask;
}

static inline bucket *next_bucket(const arena *arena, bucket *at) {
    return at + 1 == arena->buckets + arena->bucket_count ? arena->buckets : at + 1;
}

/* Gives a view a new chunk of its whole. */
void arena_take_chunk(arena *view);

#endif
