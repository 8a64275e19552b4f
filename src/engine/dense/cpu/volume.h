/* The 3D engine, on either device: 2.5D blocking (Nguyen et al., "3.5-D Blocking Optimization for
 * Stencil Computations on Modern CPUs and GPUs", 2010), a generation a pass. A thread takes a tile
 * of a layer and marches it through the layers, keeping only the sums of the last two. On the CPU
 * the tile fits the core's cache; on a GPU, the thread's registers (cuda/volume.cu).
 *
 * The count is separable. Bit-sliced carry-save adders sum the cells along a row, those sums over
 * three rows, and those over three layers, so each partial sum serves three cells. */
#ifndef ENGINE_DENSE_CPU_VOLUME_H
#define ENGINE_DENSE_CPU_VOLUME_H

#include "engine/dense/cpu/kernels.h"

enum {
    VOLUME_TILE_VECTORS = 64, /* at most, in all its rows */
    VOLUME_TILE_ACROSS = 16,  /* at most, in one row */
    VOLUME_SCRATCH_VECTORS = 32 * VOLUME_TILE_VECTORS,
};

struct volume {
    row_layout layout;
    int64_t height, depth;
    int states, planes;
    bool cube;      /* 26 neighbours, not 6 */
    gate_code code; /* base 0 is the cells, and base 1 a tile for each digit of their counts */
};

struct volume_march {
    int64_t left, across; /* in vectors */
    int64_t top, rows;
    int64_t front, layers;
};

#endif
