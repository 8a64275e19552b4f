/* Compiling a kernel for each case takes most of a GPU test's time, so the arguments `I N` run the
 * I-th of N shares of the cases. */
#ifndef SUPPORT_SHARDS_H
#define SUPPORT_SHARDS_H

#include <stdlib.h>

static int shard = 0, shards = 1;

static inline void read_shard(int count, char **words) {
    if (count == 3) {
        shard = (int)strtol(words[1], NULL, 10);
        shards = (int)strtol(words[2], NULL, 10);
    }
}

#endif
