/* Public structs begin with their own size, so that they can grow without breaking callers. */
#ifndef BASE_SIZED_H
#define BASE_SIZED_H

#include <stddef.h>

/* Sets up a caller's struct of `size` bytes from ours, and records that size in it. */
void sized_init(void *theirs, size_t size, const void *defaults, size_t our_size);

/* Copies the fields that both structs have. Each keeps its size. */
void sized_copy(void *to, const void *from);

#endif
