/* StreamLife (A. P. Goucher, lifelib, 2018): HashLife for streams of ships that pass each other.
 *
 * Two such streams meet in a new arrangement at every moment, so HashLife's work grows with the
 * product of their lengths. Here a step splits the cells into two layers: ships that head north or
 * due west, and all the rest. Gosper's recursion then runs on pairs of squares, one from each layer
 * (step.c). Where both hold only ships, on lanes that lie apart (traffic.c), each is simply moved.
 * Any other pair is divided further, and at 32x32 cells is joined, stepped and split again
 * (window.c). So the cells are right however they are split.
 *
 * The layers are joined at the end of each step. Between steps the universe is HashLife's, and
 * HashLife also takes the steps that layers cannot: those under 8 generations, and those of rules
 * that alternate or have more than two states. */
#ifndef ENGINE_STREAMLIFE_STREAMLIFE_H
#define ENGINE_STREAMLIFE_STREAMLIFE_H

#include "engine/engine.h"

/* As hashlife_ops. The second takes each step with whichever of the two has been faster. */
extern const engine_ops streamlife_ops, hashlife_or_streamlife_ops;

#endif
