/* The sparse engine: overlapping tiles with change tracking, the scheme of Adam P. Goucher's
 * apgsearch and lifelib. It steps only where the pattern changes.
 *
 * Tiles of 28x28 cells lie in rows that are shifted by half a tile, so each has six neighbours and
 * not eight. With a halo of two cells from those, a tile fills a window of 32 rows of 32 bits. That
 * is enough for two generations a visit (temporal blocking), in a few vectors.
 *
 *         | NW  | NE  |
 *      |  W  |     |  E  |
 *         | SW  | SE  |
 *
 * A round steps the listed tiles, and marks each tile whose window differs from two generations
 * before. The marks are the next list, so still lifes and period-2 oscillators sleep. A round reads
 * one copy of each tile and writes the other (double buffering): threads need no locks, and a round
 * that fails loses nothing. Tiles whose changes reach a missing neighbour are the frontier, and get
 * that neighbour after the round. Empty tiles are swept away from time to time, and the rest
 * are then put in an order that keeps neighbours together in the cache. */
#ifndef ENGINE_SPARSE_SPARSE_H
#define ENGINE_SPARSE_SPARSE_H

#include "engine/engine.h"

extern const engine_ops sparse_ops;

#endif
