/* What can be told of a GPU before CUDA starts, which takes as long as many a run. The cache
 * remembers each card that has been seen, until the machine starts again. */
#ifndef GPU_CARD_H
#define GPU_CARD_H

#include "gpu/gpu.h"

typedef struct gpu_card {
    gpu_limits limits;
    double start_seconds; /* from now until it can take work, if its kernels are in the cache */
} gpu_card;

/* A card that has not been seen is taken to be a fast one, so that it gets seen: gpu_check and
 * gpu_open do that. */
gpu_card gpu_card_recall(int index);

/* For those two. `start_seconds` is how long the card took to open; 0 if it has not been. */
void gpu_card_note(int index, const gpu_limits *limits, double start_seconds);

#endif
