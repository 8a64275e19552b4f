#include "base/sized.h"

#include <string.h>

#include "base/error.h"
#include "base/numbers.h"

enum {
    MAX_STRUCT_BYTES = 4096
};

void sized_init(void *theirs, size_t size, const void *defaults, size_t our_size) {
    memset(theirs, 0, size);
    memcpy(theirs, defaults, MIN(size, our_size));
    *(size_t *)theirs = size;
}

cw_status sized_read(void *ours, const void *theirs, cw_error *error) {
    if (!theirs)
        return CW_OK;
    size_t size = *(const size_t *)theirs;
    if (size <= sizeof(size_t) || size > MAX_STRUCT_BYTES)
        return FAIL(error, CW_ERROR_ARGUMENT, "a struct was not set up with its _init call");
    for (size_t i = *(size_t *)ours; i < size; i++)
        if (((const char *)theirs)[i])
            return FAIL(error, CW_ERROR_UNSUPPORTED,
                        "an option is set that cellwarp " CELLWARP_VERSION " does not have yet");
    sized_copy(ours, theirs);
    return CW_OK;
}

void sized_copy(void *to, const void *from) {
    size_t shared = MIN(*(size_t *)to, *(const size_t *)from);
    if (shared > sizeof(size_t))
        memcpy((size_t *)to + 1, (const size_t *)from + 1, shared - sizeof(size_t));
}
