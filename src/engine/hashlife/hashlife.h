/* HashLife (R. W. Gosper, "Exploiting regularities in large cellular spaces", Physica D 10, 1984;
 * T. Rokicki explains it in "An algorithm for compressing space and time", Dr. Dobb's, 2006).
 *
 * The pattern is a quadtree. A node of level n is a square of 2^n cells a side, made of four nodes
 * of level n - 1. Nodes are hash-consed (store.h): each distinct square is stored once, so equal
 * squares have equal ids. Nothing travels faster than a cell a generation, so a node settles its
 * own central half 2^(n - 2) generations on. That is its result, and it is memoised in the node.
 *
 * A result comes from those of the level below. Nine overlapping squares of level n - 1 give nine
 * results, halfway there in time. These are joined into four overlapping squares, whose results are
 * the quarters of the answer. A pattern that repeats in space or in time asks for the same nodes
 * again, so a step of 2^n generations may cost only some look-ups a level. The recursion ends at
 * 32x32 cells, which go 8 generations in vectors (leaf.h).
 *
 * Nearly all the time goes on look-ups that miss the cache. So the recursion has no stack: a node
 * whose result is wanted gets a task, which waits until the results of its parts are there
 * (tasks.h). A worker takes up to 128 ready tasks, from any places, levels and times, and makes
 * their look-ups together (simd/round.c).
 *
 * Threads share one store without locks, and hand ready tasks to those that have none (workers.c).
 * No result is found twice, and no thread waits for a particular one. A node's id depends on the
 * race, but its cells do not, and nothing that leaves the engine depends on an id. Patterns that
 * change in few places have few ready tasks, so threads are used only while they are measured to be
 * faster than one (team.h).
 *
 * At the memory cap, a mark-compact collector keeps the newest results, also in the middle of a
 * step (collector.c). The workers stop for that, and the threads share it. */
#ifndef ENGINE_HASHLIFE_HASHLIFE_H
#define ENGINE_HASHLIFE_HASHLIFE_H

#include "engine/engine.h"

extern const engine_ops hashlife_ops;

/* A second pattern costs only the squares in which it differs. One is kept, may change places with
 * the cells, and in the end takes their place. Equal patterns that a step has made have one root.
 */
void hashlife_keep(universe *universe);
void hashlife_swap(universe *universe);
bool hashlife_is_as_kept(const universe *universe);
void hashlife_go_back(universe *universe);

#endif
