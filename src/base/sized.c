#include "base/sized.h"

#include <string.h>

#include "base/numbers.h"

void sized_init(void *theirs, size_t size, const void *defaults, size_t our_size) {
    memset(theirs, 0, size);
    memcpy(theirs, defaults, MIN(size, our_size));
    *(size_t *)theirs = size;
}

void sized_copy(void *to, const void *from) {
    size_t shared = MIN(*(size_t *)to, *(const size_t *)from);
    if (shared > sizeof(size_t))
        memcpy((size_t *)to + 1, (const size_t *)from + 1, shared - sizeof(size_t));
}
