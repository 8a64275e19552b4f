#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include <stdlib.h>

/* Returns the array, which may have moved, with room for one more item of `each` bytes. NULL leaves
 * it and its capacity as they were. */
static inline void *array_make_room(void *items, size_t count, size_t *capacity, size_t each) {
    if (count < *capacity)
        return items;
    void *grown = reallocarray(items, 2 * count + 64, each);
    if (grown)
        *capacity = 2 * count + 64;
    return grown;
}

#endif
