/* cellwarp: cellular automata on CPU vectors and CUDA, with the same cells on every back end.
 * Include this header for the whole API. common.h explains the conventions that all calls share. */
#ifndef CELLWARP_CELLWARP_H
#define CELLWARP_CELLWARP_H

#include <cellwarp/ant_files.h>
#include <cellwarp/ant_probe.h>
#include <cellwarp/ant_proofs.h>
#include <cellwarp/ant_tally.h>
#include <cellwarp/ant_world.h>
#include <cellwarp/ants.h>
#include <cellwarp/batch.h>
#include <cellwarp/checkpoint.h>
#include <cellwarp/common.h>
#include <cellwarp/cuda.h>
#include <cellwarp/dataset.h>
#include <cellwarp/device.h>
#include <cellwarp/frames.h>
#include <cellwarp/info.h>
#include <cellwarp/known.h>
#include <cellwarp/pattern.h>
#include <cellwarp/picture.h>
#include <cellwarp/record.h>
#include <cellwarp/rule_table.h>
#include <cellwarp/search.h>
#include <cellwarp/stable.h>
#include <cellwarp/survey.h>
#include <cellwarp/world.h>

#endif
