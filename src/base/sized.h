/* Public structs begin with their own size, so that they can grow without breaking callers. */
#ifndef BASE_SIZED_H
#define BASE_SIZED_H

#include <cellwarp/common.h>

/* Sets up a caller's struct of `size` bytes from ours, and records that size in it. */
void sized_init(void *theirs, size_t size, const void *defaults, size_t our_size);

/* Reads a caller's struct, unless that is NULL, over our defaults. It refuses one that was never
 * set up, and one that uses fields of a later release. */
cw_status sized_read(void *ours, const void *theirs, cw_error *error);

/* Copies the fields that both structs have. Each keeps its size. */
void sized_copy(void *to, const void *from);

#endif
